find_package(Eigen3 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)

bearings_test(papers_test
  SOURCES eigenspace_test.cc evaluation_test.cc methods_test.cc panorama_test.cc risk_test.cc
  LIBRARIES bearings_evaluation bearings_sim Eigen3::Eigen hwy::hwy)

find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(risk_benchmark risk_benchmark.cc)
target_link_libraries(risk_benchmark PRIVATE bearings_core Eigen3::Eigen benchmark::benchmark_main)

add_executable(papers_experiments experiments.cc)
target_link_libraries(papers_experiments PRIVATE
  bearings_evaluation bearings_sim Eigen3::Eigen nlohmann_json::nlohmann_json)
target_compile_options(papers_experiments PRIVATE -O1)

set_target_properties(risk_benchmark papers_experiments PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
