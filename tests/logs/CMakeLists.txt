find_package(Eigen3 REQUIRED NO_MODULE)

bearings_test(logs_test SOURCES thinning_test.cc trajectory_test.cc LIBRARIES core_test_support Eigen3::Eigen)
