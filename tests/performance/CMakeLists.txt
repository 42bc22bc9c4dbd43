find_package(benchmark REQUIRED)
add_executable(upload_benchmark upload_benchmark.cc)
target_link_libraries(upload_benchmark PRIVATE bearings::client bearings_core bearings_sim benchmark::benchmark_main)
set_target_properties(upload_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
