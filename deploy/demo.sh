#!/usr/bin/env bash
# demo.sh [ROBOT_FLAG...]: installs what is missing and builds. Then it surveys a simulated warehouse, trains,
# serves, and shows a lost robot that turns until it is localized, and drives. Last, a few robots drive for
# BEARINGS_DEMO_SECONDS to be watched in a browser: 120 on a terminal, and otherwise 3.
set -euo pipefail
cd "$(dirname "$0")/.."

step() { printf '\n== %s\n' "$1"; }

step "Building"
deploy/install-packages.sh build test
cmake --preset release --log-level WARNING >/dev/null
cmake --build --preset release --parallel "$(nproc)" --target bearings-server bearings bearings-sim
PATH=$PWD/build/bin:$PATH
demo=build/demo
rm -rf "$demo"
site=(--layout warehouse --variety 0.2)
camera=(--mount "0,0,0.6,0,0,0")

step "Surveying: a drive through three aisles that look much alike, out and back"
bearings-sim route "$demo/survey.csv" "${site[@]}" "${camera[@]}"

step "Training"
bearings-server train "$demo/survey.csv" --out "$demo/models/warehouse.model" "${camera[@]}" \
  --html "$demo/report.html"

step "Serving"
: >"$demo/server.log"
bearings-server serve --models "$demo/models" --listen 127.0.0.1:0 --http 127.0.0.1:0 2>>"$demo/server.log" &
server=$!
robots=()
trap 'kill "${robots[@]}" "$server" 2>/dev/null || true; wait' EXIT
until address=$(grep serving "$demo/server.log" | grep -o -m 1 '127\.0\.0\.1:[0-9]*' | head -n 1); do
  kill -0 "$server" 2>/dev/null || { cat "$demo/server.log" >&2 && exit 1; }
  sleep 0.1
done
bearings models --server "$address"

step "A robot is switched on, facing a rack, on another day"
bearings-sim robot --server "$address" --model warehouse "${site[@]}" "${camera[@]}" \
  --seed 1 --passers-by 0.2 --start 8.3,6.2,1.4 --step-s 0.3 --frames 30 "$@"

if [[ -t 1 ]]; then seconds=${BEARINGS_DEMO_SECONDS:-120}; else seconds=${BEARINGS_DEMO_SECONDS:-3}; fi
step "Six robots drive for $seconds s or so, after someone has moved a rack (Ctrl-C stops them)"
echo "Watch them at     $(grep -o -m 1 'http://[0-9.:]*' "$demo/server.log")"
echo "The map's report: file://$PWD/$demo/report.html"
echo "The survey, the model and the server's log are in $demo."
for robot in 1 2 3 4 5 6; do
  bearings-sim robot --server "$address" --model warehouse "${site[@]}" "${camera[@]}" --move 'rack 0' 0 0.6 \
    --robot-id "cart-$robot" --seed "$((robot + 1))" --passers-by 0.2 --carry-every 250 \
    --step-s 0.2 --pause-s 0.1 --frames "$((10 * seconds + 10))" >"$demo/cart-$robot.log" &
  robots+=($!)
done
for robot in "${robots[@]}"; do wait "$robot"; done
tail --quiet --lines 1 "$demo"/cart-*.log
