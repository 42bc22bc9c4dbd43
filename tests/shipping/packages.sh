#!/usr/bin/env bash
# Makes the Debian packages from build/ and unpacks them. Then it builds client/example outside the checkout,
# with find_package and with FetchContent from HEAD, and runs the main job with each.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cpack --config "$source/build/CPackConfig.cmake" -B . >/dev/null
for package in bearings-{client,server}_*.deb; do dpkg-deb --extract "$package" root; done
PATH=$work/root/usr/bin:$PATH
cp -r "$source/client/example" .

# robot NAME CMAKE_OPTION...
robot() {
  cmake -S example -B "$1" -G Ninja --log-level WARNING "${@:2}" >/dev/null
  cmake --build "$1" --parallel "$(nproc)" -- --quiet
  "$source/tests/shipping/main-job.sh" "$work/$1/robot"
}
robot found -DCMAKE_PREFIX_PATH="$work/root/usr"
robot fetched -DBEARINGS_GIT_URL="file://$source" -DBEARINGS_GIT_TAG="$(git -C "$source" rev-parse HEAD)"
if grep -iE 'eigen|fftw|opencv|yaml' {found,fetched}/CMakeCache.txt; then
  echo "A robot's build looked for more than the client's dependencies." >&2
  exit 1
fi

# As for a ROS 2 component.
g++ -shared -o component.so -Wl,--whole-archive "$(find root -name 'libbearings_client.a' -printf %h)"/*.a \
  -Wl,--no-whole-archive
protoc --proto_path root/usr/include --descriptor_set_out /dev/null root/usr/include/bearings/v1/*.proto
