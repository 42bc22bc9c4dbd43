#!/usr/bin/env bash
# make-site.sh FOLDER [CREDENTIALS_FLAG...]: a simulated room's survey.csv and drive.csv, its model in
# models/, and credentials for cart, prometheus and ops. It uses the programs on PATH.
set -euo pipefail
mkdir -p "$1" && cd "$1"

room=(--room-columns 1 --room-rows 1)
bearings-sim route survey.csv "${room[@]}"
bearings-sim drive drive.csv "${room[@]}" --seed 1 --frames 60
bearings-server train survey.csv --out models/site.model
bearings-server credentials . --robot cart --viewer prometheus --admin ops "${@:2}" >/dev/null
