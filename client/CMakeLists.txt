# The robot's library. It links gRPC and TurboJPEG, and takes only plain structs from the core's headers.
add_library(bearings_client STATIC compress.cc link.cc outbox.cc reply.cc requests.cc robot.cc)
add_library(bearings::client ALIAS bearings_client)
target_compile_features(bearings_client PUBLIC cxx_std_20)
# robot.h and all that it includes. These are installed.
target_sources(bearings_client PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR} FILES
  robot.h reply.h ../proto/model_notice.h
  ../core/belief/answer.h ../core/belief/frame.h ../core/belief/options.h
  ../core/formats/camera.h ../core/formats/pose.h ../core/image/decode.h ../core/image/grey_image.h)
target_link_libraries(bearings_client
  PUBLIC absl::statusor
  PRIVATE bearings_proto PkgConfig::turbojpeg Threads::Threads)

# So that it can go into a shared library, such as a ROS 2 component.
set_target_properties(bearings_client bearings_proto bearings_api PROPERTIES POSITION_INDEPENDENT_CODE ON)
