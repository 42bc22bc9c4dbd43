# Debian's own Python, which is the one that apt installs modules for. The bag tests run from .ci/run.
find_program(DEBIAN_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)

add_test(NAME python_test COMMAND ${DEBIAN_PYTHON} -B -m unittest --buffer client_test package_test
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python_test PROPERTIES TIMEOUT 600
  ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/client/python;BEARINGS_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
