# What the executables share: the camera flags, exit codes and the progress line.
find_package(CLI11 REQUIRED)

add_library(bearings_terminal STATIC command_line.cc progress_line.cc)
target_link_libraries(bearings_terminal PUBLIC bearings_formats CLI11::CLI11 PRIVATE absl::synchronization)
target_compile_definitions(bearings_terminal PRIVATE BEARINGS_VERSION="${PROJECT_VERSION}")
target_compile_options(bearings_terminal PRIVATE -O1)  # CLI11 compiles slowly.
