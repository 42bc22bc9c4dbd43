#!/usr/bin/env bash
# Trains and serves with Buildah's image `bearings`, as its own user, with no capabilities and a read-only
# root. image.sh runs this in new mount, network and process namespaces.
set -euo pipefail
ip link set lo up
rm -rf data && install -d -o 10001 -g 10001 data
container=$(buildah from --pull-never bearings)
root=$(buildah mount "$container")
export container data=$PWD/data

megabytes=$(du --summarize --block-size MB "$root" | cut -dM -f1)
echo "The image has $megabytes MB."
((megabytes < 250))
[[ $(cd "$root/usr/bin" && echo *) == "bearings bearings-server bearings-sim" ]]
grep --quiet GPL "$root/usr/share/doc/libfftw3-double3/copyright" "$root/usr/share/doc/bearings-server/licences.md"

in_image() { buildah run --cap-drop ALL --volume "$data:/data" "$container" -- "$@"; }
bearings-sim() { in_image bearings-sim "$@"; }
bearings-server() { in_image bearings-server "$@"; }
export -f in_image bearings-sim bearings-server
# setting FIELD: the words of a list in the image's configuration.
setting() { buildah inspect --format "{{range .Docker.Config.$1}}{{.}} {{end}}" "$container"; }
read -ra serve <<<"$(setting Entrypoint) $(setting Cmd)"
read -ra health < <(setting Healthcheck.Test | cut -d' ' -f2-)

# Buildah has no flag for a read-only root, and cannot make its mount points in one.
mkdir -p "$root"/{dev,proc,run,sys}
touch "$root"/etc/{hostname,hosts,resolv.conf}
mount --bind -o ro "$root" "$root"
mount -t tmpfs -o mode=755 tmpfs "$root/run"  # For Buildah's own file. Only root can write there.
"$(dirname "$0")/../shipping/make-site.sh" data
(! in_image "${serve[@]}" 2>&1) | grep --only-matching 'refusing to listen on .* without TLS and authentication'
(! in_image "${health[@]}" 2>&1) | grep 'no answer'

in_image "${serve[@]}" --credentials server &
until in_image "${health[@]}"; do
  kill -0 $!
  sleep 1
done
server=$(pgrep --exact bearings-server)
grep --perl-regexp '^Uid:\t10001\t' "/proc/$server/status"
grep --perl-regexp '^CapEff:\t0+$' "/proc/$server/status"
(! touch "/proc/$server/root/file" 2>&1) | grep 'Read-only file system'

in_image bearings locate drive/000030.jpg --model site --credentials clients/cart | grep localized
in_image bearings load drive.csv --model site --credentials clients/cart --robots 4 --seconds 3 \
  --min-localized-pct 50 --max-wrong-pct 0
kill -TERM "$server"
wait $!
