# All that the client library needs. The build reads this, and so does find_package(bearings).
find_package(absl REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(GRPC REQUIRED IMPORTED_TARGET grpc++)
pkg_check_modules(PROTOBUF REQUIRED IMPORTED_TARGET protobuf)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg)
