#!/usr/bin/env bash
# main-job.sh ROBOT_COMMAND...: with the programs on PATH, trains, serves over TLS and replays a drive. Then
# it runs a build of client/example on that drive, and compares its poses with the truth.
set -euo pipefail
site=$(mktemp -d)
trap 'jobs -p | xargs --no-run-if-empty kill; wait; rm -r "$site"' EXIT
"$(dirname "$0")/make-site.sh" "$site"
cd "$site"

: >log
bearings-server serve --models models --credentials server --listen 127.0.0.1:0 2>>log &
until address=$(grep serving log | grep -o '127\.0\.0\.1:[0-9]*'); do
  kill -0 $! || { cat log >&2 && exit 1; }
  sleep 0.1
done
export BEARINGS_CLIENT_CREDENTIALS=clients/cart
bearings replay drive.csv --server "$address" --model site --out results.csv

"$@" "$address" site drive/*.jpg | paste -d, - <(tail -n +2 drive.csv) | awk -F '[ ,]' '
  $1 == "localized" { if (($2 - $6) ^ 2 + ($3 - $7) ^ 2 < 0.5 ^ 2) ++right; else ++wrong }
  END {
    printf "The example robot: %d right and %d wrong claims in %d frames\n", right, wrong, NR
    exit wrong > 0 || right < NR / 2
  }'
