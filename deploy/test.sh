#!/usr/bin/env bash
# test.sh [CMAKE_OPTION...]: installs what is missing, builds everything and runs the tests.
set -euo pipefail
cd "$(dirname "$0")/.."

deploy/install-packages.sh build test browser
cmake --preset release -DBEARINGS_TESTS=ON "$@"
cmake --build --preset release --parallel "$(nproc)"
ctest --preset release --parallel "$(nproc)" --no-tests=error
