#!/usr/bin/env bash
# deployments.sh [UNITTEST_FLAG...]: checks deploy/ with the programs in build/bin. .ci/run lists the tools.
set -euo pipefail
cd "$(dirname "$0")"
PATH=$(realpath ../../build/bin):$PATH:/usr/sbin

promtool check rules --lint-fatal ../../deploy/monitoring/alerts.yml
promtool test rules alerts_test.yml
unshare --net --map-root-user sh -c 'ip link set lo up && exec "$@"' - \
  /usr/bin/python3 -B -m unittest discover --pattern '*_test.py' --verbose "$@"
