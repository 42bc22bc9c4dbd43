# Manifests, camera files and accuracy figures. The client links this, so: no OpenCV, Eigen or FFTW.
add_library(bearings_formats INTERFACE)
target_include_directories(bearings_formats INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(bearings_formats INTERFACE absl::statusor absl::strings absl::str_format)
