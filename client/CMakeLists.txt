# The robot's library. It links gRPC and TurboJPEG, and takes only plain structs from the core's headers.
find_package(Threads REQUIRED)

add_library(bearings_client STATIC compress.cc link.cc outbox.cc reply.cc requests.cc robot.cc)
add_library(bearings::client ALIAS bearings_client)
target_compile_features(bearings_client PUBLIC cxx_std_20)
target_include_directories(bearings_client PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(bearings_client
  PUBLIC absl::statusor
  PRIVATE bearings_proto PkgConfig::turbojpeg Threads::Threads)

add_subdirectory(terminal)
add_subdirectory(cli)
