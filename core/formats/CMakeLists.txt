# Manifests, camera files and accuracy figures. The client links this, so: no OpenCV, Eigen or FFTW.
find_package(yaml-cpp REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(bearings_formats STATIC
  accuracy.cc camera.cc camera_choice.cc camera_file.cc csv.cc episodes.cc files.cc image_list.cc
  manifest.cc manifest_header.cc timed_lines.cc)
target_include_directories(bearings_formats PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(bearings_formats
  PUBLIC absl::statusor absl::strings absl::str_format
  PRIVATE ${YAML_CPP_LIBRARIES} ${CSV_LIBRARY})
