# A part of check.sh. It cross-compiles the client's package and the example as docs/deployment.md says, and
# runs that robot under qemu against this machine's server.
# shellcheck shell=bash disable=SC2154
new_root arm64
in_root arm64 <<'END'
add() { apt-get install -y -qq --no-install-recommends "$@" >/dev/null; }
dpkg --add-architecture arm64
apt-get update -qq
add ccache cmake g++-aarch64-linux-gnu ninja-build protobuf-compiler protobuf-compiler-grpc \
  {libabsl-dev,libgrpc++-dev,libprotobuf-dev,libturbojpeg0-dev,pkgconf}:arm64

cd /src
cmake --preset arm64 >/dev/null
cmake --build --preset arm64 --target package -- --quiet
add ./build-arm64/packages/bearings-client_*_arm64.deb
cmake -S client/example -B /robot -G Ninja --toolchain /src/deploy/packaging/arm64.cmake >/dev/null
cmake --build /robot
END
build_programs
PATH=$source/build/bin:$PATH "$source/tests/shipping/main-job.sh" \
  qemu-aarch64 -L "$work/arm64" "$work/arm64/robot/robot"
