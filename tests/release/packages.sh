# A part of check.sh. A robot's computer gets the client's dependencies alone, and builds the example both
# ways. Then apt installs the server there too, and the main job runs from the packages.
# shellcheck shell=bash disable=SC2154
build_programs
new_root packages
cpack --config "$source/build/CPackConfig.cmake" -B packages/debs >/dev/null

in_root packages <<'END'
add() { apt-get install -y -qq --no-install-recommends "$@" >/dev/null; }
apt-get update -qq
cp -r /src/client/example /example

add cmake g++ make /debs/bearings-client_*.deb
cmake -S /example -B /found >/dev/null
cmake --build /found

add git protobuf-compiler protobuf-compiler-grpc
cmake -S /example -B /fetched -DBEARINGS_GIT_URL=file:///src -DBEARINGS_GIT_TAG="$(git -C /src rev-parse HEAD)" \
  >/dev/null
cmake --build /fetched --parallel "$(nproc)" >/dev/null
if dpkg-query --show | grep -E 'eigen|fftw|opencv|openblas'; then exit 1; fi

add /debs/bearings-server_*.deb
id bearings
for robot in /found/robot /fetched/robot; do /src/tests/shipping/main-job.sh "$robot"; done
apt-get purge -y -qq bearings-client bearings-server >/dev/null
END
du --apparent-size --si packages/debs/*.deb
