find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_program(GRPC_PYTHON_PLUGIN grpc_python_plugin REQUIRED)
find_program(HAPROXY haproxy PATHS /usr/sbin REQUIRED)
find_program(REDIS_SERVER redis-server REQUIRED)
find_program(GRPCURL grpcurl)  # Not in Debian; .ci/run provides it.

add_library(bearings_test_site STATIC support/site.cc)
target_link_libraries(bearings_test_site PUBLIC bearings_core bearings_sim PRIVATE TBB::tbb)

bearings_test(backend_test SOURCES scheduler_test.cc session_table_test.cc
  LIBRARIES bearings_backend bearings_test_site)
bearings_test(fuzz_test SOURCES fuzz_test.cc LIBRARIES bearings_backend bearings_test_site PkgConfig::xxhash)
bearings_test(library_test SOURCES library_test.cc LIBRARIES bearings::client bearings_decode)

# Real processes over real sockets.
add_library(bearings_test_processes STATIC
  support/bad_link.cc support/process.cc support/robots.cc support/servers.cc)
target_link_libraries(bearings_test_processes
  PUBLIC bearings::client bearings_proto bearings_test_site GTest::gmock nlohmann_json::nlohmann_json
  PRIVATE OpenSSL::SSL PkgConfig::httplib)
target_compile_options(bearings_test_processes PRIVATE -O1)
target_compile_definitions(bearings_test_processes PUBLIC
  BEARINGS_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" BEARINGS_SOURCE="${PROJECT_SOURCE_DIR}"
  GRPC_PYTHON_PLUGIN="${GRPC_PYTHON_PLUGIN}" HAPROXY="${HAPROXY}" PROTOC="${PROTOC}"
  REDIS_SERVER="${REDIS_SERVER}")
add_dependencies(bearings_test_processes bearings bearings-server)
if(GRPCURL)
  set_source_files_properties(commands_test.cc PROPERTIES COMPILE_DEFINITIONS GRPCURL="${GRPCURL}")
endif()

bearings_test(service_test
  SOURCES commands_test.cc frames_test.cc health_test.cc links_test.cc load_test.cc models_test.cc
          security_test.cc sessions_test.cc
  LIBRARIES bearings_test_processes)
bearings_test(drill_test SOURCES drill_test.cc LIBRARIES bearings_test_processes)
