bearings_test(sim_test SOURCES renderer_test.cc robot_test.cc LIBRARIES bearings_sim)

find_package(benchmark REQUIRED)
add_executable(sim_benchmark sim_benchmark.cc)
target_link_libraries(sim_benchmark PRIVATE bearings_sim benchmark::benchmark_main)
set_target_properties(sim_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
