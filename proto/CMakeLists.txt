find_program(PROTOC protoc REQUIRED)
find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)

# bearings_protoc(TARGET ROOT folder MESSAGES name... SERVICES name...): a library of the code for
# ROOT/name.proto. Its headers count as the system's, so warnings and clang-tidy leave them alone.
function(bearings_protoc target)
  cmake_parse_arguments(ARG "" "ROOT" "MESSAGES;SERVICES" ${ARGN})
  set(out ${PROJECT_BINARY_DIR}/generated)
  file(MAKE_DIRECTORY ${out})
  foreach(name ${ARG_MESSAGES} ${ARG_SERVICES})
    list(APPEND protos ${ARG_ROOT}/${name}.proto)
    list(APPEND files ${out}/${name}.pb.h ${out}/${name}.pb.cc)
  endforeach()
  foreach(name ${ARG_SERVICES})
    list(APPEND files ${out}/${name}.grpc.pb.h ${out}/${name}.grpc.pb.cc)
  endforeach()
  add_custom_command(
    OUTPUT ${files}
    COMMAND ${PROTOC} -I${ARG_ROOT} --cpp_out=${out} --grpc_out=${out}
            --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN} ${protos}
    DEPENDS ${protos})
  add_library(${target} STATIC ${files})
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
  target_link_libraries(${target} PUBLIC PkgConfig::GRPC PkgConfig::PROTOBUF)
  target_compile_options(${target} PRIVATE -w -O1)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

bearings_protoc(bearings_api ROOT ${CMAKE_CURRENT_SOURCE_DIR}
  MESSAGES bearings/v1/geometry bearings/v1/robot bearings/v1/answer
  SERVICES bearings/v1/localization bearings/v1/models bearings/v1/fleet)

# Between the API's messages and the core's plain structs, for the server and the client alike.
add_library(bearings_proto STATIC convert_answer.cc convert_geometry.cc convert_options.cc)
target_include_directories(bearings_proto PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(bearings_proto PUBLIC bearings_api absl::statusor absl::strings absl::str_format)
