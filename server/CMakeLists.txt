find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(spdlog REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
find_library(GRPC_REFLECTION grpc++_reflection REQUIRED)
find_path(GRPC_PROTOS grpc/health/v1/health.proto PATHS /usr/share/grpc-proto REQUIRED)

# Sessions, models, scheduling and access, with no gRPC or protobuf: ThreadSanitizer can follow all of it.
add_library(bearings_backend STATIC
  address.cc background.cc text.cc
  fleet/regions.cc
  models/model_folder.cc models/registry.cc
  security/access_list.cc security/certificates.cc security/gatekeeper.cc
  sessions/journal.cc sessions/recorder.cc sessions/recording_folder.cc sessions/redis_store.cc
  sessions/robot_setup.cc sessions/saved_session.cc sessions/scheduler.cc sessions/session.cc
  sessions/session_table.cc
  telemetry/log.cc telemetry/metrics.cc)
target_link_libraries(bearings_backend
  PUBLIC bearings_core
  PRIVATE absl::time nlohmann_json::nlohmann_json OpenSSL::Crypto spdlog::spdlog PkgConfig::hiredis
          PkgConfig::prometheus)

bearings_protoc(bearings_health ROOT ${GRPC_PROTOS} SERVICES grpc/health/v1/health)

add_subdirectory(evaluation)
add_subdirectory(pages)

add_executable(bearings-server
  main.cc
  commands/credentials.cc commands/evaluate.cc commands/health.cc commands/serve.cc commands/train.cc
  commands/inspect.cc commands/report.cc
  flags/model_flags.cc flags/serving_flags.cc
  http/fleet_page.cc http/http_server.cc http/monitoring.cc
  rpc/conversation.cc rpc/edge.cc rpc/fleet_service.cc rpc/health_service.cc rpc/messages.cc
  rpc/model_service.cc rpc/rpc_server.cc rpc/single_image_call.cc rpc/stream_call.cc rpc/worker.cc)
target_link_libraries(bearings-server PRIVATE
  bearings_backend bearings_evaluation bearings_pages
  bearings_health bearings_proto bearings_terminal ${GRPC_REFLECTION} OpenSSL::SSL hwy::hwy
  PkgConfig::httplib)
# CLI11 compiles slowly.
set_source_files_properties(flags/model_flags.cc flags/serving_flags.cc PROPERTIES COMPILE_OPTIONS -O1)
