find_package(nlohmann_json REQUIRED)

add_executable(bearings
  main.cc frames.cc locate.cc models.cc output.cc replay.cc results.cc sessions.cc target.cc
  load/course.cc load/fleet.cc load/load.cc load/tally.cc)
target_link_libraries(bearings PRIVATE
  bearings::client bearings_proto bearings_terminal nlohmann_json::nlohmann_json)
set_source_files_properties(main.cc PROPERTIES COMPILE_OPTIONS -O1)  # CLI11 compiles slowly.
