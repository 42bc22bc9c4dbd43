add_subdirectory(formats)
add_subdirectory(image)

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# Debian has OpenCV's CMake files only in the package that installs all of OpenCV.
find_path(OPENCV_INCLUDE opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE opencv_core REQUIRED)
find_library(OPENCV_IMGPROC opencv_imgproc REQUIRED)

# The mathematics: no gRPC, protobuf, Redis or command line.
add_library(bearings_core STATIC
  image/canvas.cc image/filters.cc image/fingerprint.cc image/lens.cc image/resize.cc
  logs/floor.cc logs/survey_source.cc logs/thinning.cc logs/trajectory.cc logs/trajectory_frame.cc
  map/same_frame.cc map/map.cc map/map_info.cc map/model.cc map/parallel.cc map/sections.cc map/survey.cc
  map/merge.cc map/region.cc map/revision.cc map/training.cc
  belief/adviser.cc belief/belief.cc belief/best_turn.cc belief/cameras.cc belief/claim.cc
  belief/estimate.cc belief/filter.cc belief/gaussian.cc belief/localizer.cc belief/looks.cc belief/memory.cc
  belief/motion.cc belief/odometer.cc belief/options.cc belief/update.cc
  features/methods.cc features/view_evidence.cc)
add_subdirectory(features/fast)
add_subdirectory(features/appearance)
add_subdirectory(features/eigenspace)
add_subdirectory(features/supervised)
add_subdirectory(assessment)

target_include_directories(bearings_core SYSTEM PRIVATE ${OPENCV_INCLUDE})
target_link_libraries(bearings_core
  PUBLIC bearings_formats bearings_decode
  PRIVATE Eigen3::Eigen hwy::hwy nlohmann_json::nlohmann_json TBB::tbb PkgConfig::xxhash ${OPENCV_IMGPROC} ${OPENCV_CORE})
# These let loops with square roots and comparisons become vector code, and change no result.
target_compile_options(bearings_core PRIVATE -fno-math-errno -fno-trapping-math)
# The kernels keep vectors in arrays, which instruction sets with no fixed width do not allow.
target_compile_definitions(bearings_core PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
