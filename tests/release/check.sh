#!/usr/bin/env bash
# check.sh WORK [image|packages|arm64]...: the checks that need a clean Debian 12 root. Run it as root, on a
# committed tree, before a release. WORK takes about 6 GB, and nothing stays mounted in it.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
source=$(realpath "$here/../..")
work=$(realpath --canonicalize-missing "${1:?usage: check.sh WORK [image|packages|arm64]...}")
checks=("${@:2}")
((${#checks[@]})) || checks=(image packages arm64)

"$source/deploy/install-packages.sh" build package release
mkdir -p "$work" && cd "$work"
if [[ ! -e base.complete ]]; then
  debootstrap --variant=minbase bookworm base >/dev/null
  touch base.complete
fi
echo force-unsafe-io >base/etc/dpkg/dpkg.cfg.d/scratch
echo 'Dpkg::Use-Pty "false";' >base/etc/apt/apt.conf.d/scratch
rm -rf src && git clone --quiet "$source" src

# Builds at /src share this machine's compiler cache, whose keys include LANG.
cache=$(ccache --get-config cache_dir)
mkdir -p "$cache" base/root/.config/ccache base/root/.cache/ccache
printf 'base_dir = /src\nhash_dir = false\nmax_size = %s\n' "$(ccache --get-config max_size)" \
  >base/root/.config/ccache/ccache.conf

build_programs() (
  cd "$source"
  cmake --preset release >/dev/null
  cmake --build --preset release --parallel "$(nproc)" --target bearings bearings-server bearings-sim -- --quiet
)

# new_root NAME: a clean root, with HEAD in /src.
new_root() {
  rm -rf --one-file-system "$1"
  cp -a base "$1"
  cp -a src "$1/src"
}

# in_root NAME: runs the script on standard input there. Its mounts and processes end with it.
in_root() {
  cat >"$1/script"
  # shellcheck disable=SC2016
  unshare --mount --pid --fork --kill-child --mount-proc="$1/proc" bash -ec '
    mount --bind "$2" "$1/root/.cache/ccache"
    exec env -i HOME=/root LANG="${LANG-}" PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
      chroot "$1" bash -euo pipefail /script' - "$1" "$cache" </dev/null
}

for check in "${checks[@]}"; do
  printf '\n== %s (at %d s)\n' "$check" "$SECONDS"
  # shellcheck source=/dev/null
  source "$here/$check.sh"
done
printf '\n== Every check passed (at %d s)\n' "$SECONDS"
