find_package(Eigen3 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)

bearings_test(papers_test
  SOURCES eigenspace_test.cc evaluation_test.cc methods_test.cc panorama_test.cc risk_test.cc
  LIBRARIES bearings_evaluation bearings_sim Eigen3::Eigen hwy::hwy)
