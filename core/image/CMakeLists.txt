# Bytes to grey images. The simulator links this, so: no OpenCV, Eigen or FFTW.
pkg_check_modules(spng REQUIRED IMPORTED_TARGET GLOBAL spng)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)

add_library(bearings_decode STATIC decode.cc jpeg.cc orientation.cc png.cc shrinker.cc)
target_link_libraries(bearings_decode
  PUBLIC bearings_formats
  PRIVATE PkgConfig::turbojpeg PkgConfig::spng PkgConfig::exif)
