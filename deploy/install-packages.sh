#!/usr/bin/env bash
# install-packages.sh PURPOSE...: installs those of packages.txt that are missing, as root or with sudo.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
  echo "This needs Debian 12. On another system, build the Dockerfile." >&2
  exit 1
fi

missing=()
while read -r -a words; do
  [[ " $* " == *" ${words[0]-} "* ]] || continue
  for package in "${words[@]:1}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
done <"$(dirname "$0")/packages.txt"
((${#missing[@]})) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
echo "Installing ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
