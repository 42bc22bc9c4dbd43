find_package(hwy REQUIRED)

add_library(core_test_support STATIC ride.cc long_run.cc)
target_link_libraries(core_test_support PUBLIC bearings_core bearings_sim)
target_compile_options(core_test_support PRIVATE -O1)

bearings_test(core_test
  SOURCES belief_test.cc canvas_test.cc code_lists_test.cc gaussian_test.cc kernels_test.cc sections_test.cc
  LIBRARIES bearings_core bearings_sim hwy::hwy)
bearings_test(localizer_test
  SOURCES advice_test.cc field_failures_test.cc look_alikes_test.cc session_test.cc
  LIBRARIES core_test_support)
bearings_test(training_test SOURCES cameras_test.cc routes_test.cc training_test.cc
  LIBRARIES core_test_support bearings_assessment)
bearings_test(revision_test SOURCES revision_test.cc LIBRARIES core_test_support)

foreach(benchmark advice_benchmark long_run_benchmark recall_benchmark)
  add_executable(${benchmark} ${benchmark}.cc)
  target_link_libraries(${benchmark} PRIVATE core_test_support)
  set_target_properties(${benchmark} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endforeach()
