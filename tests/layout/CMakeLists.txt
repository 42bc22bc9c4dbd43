find_program(PYTHON python3 REQUIRED)

add_executable(example_robot ${PROJECT_SOURCE_DIR}/client/example/robot.cc)
target_link_libraries(example_robot PRIVATE bearings::client)
set_target_properties(example_robot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_test(NAME layout_test COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/layout_test.py)
get_target_property(installed_headers bearings_client HEADER_SET)
list(JOIN installed_headers : installed_headers)
set_tests_properties(layout_test PROPERTIES
  ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR};INSTALLED_HEADERS=${installed_headers}")
