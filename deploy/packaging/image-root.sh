#!/usr/bin/env bash
# image-root.sh BUILD ROOT: fills ROOT with the whole of the image. It takes only the libraries that the
# programs load, since their Debian packages would also bring Mesa and LLVM.
set -euo pipefail
build=$1 root=$2

cmake --install "$build" --prefix "$root/usr" --strip
rm -r "${root:?}"/usr/{include,lib}
mapfile -t libraries < <(ldd "$root"/usr/bin/* | awk '/^\t/' | grep -o '/[^ ]*' | sort -u)
cp --dereference --parents "${libraries[@]}" "$root"

# Each library's notices, and its package's record, which vulnerability scanners read.
mkdir -p "$root/var/lib/dpkg/status.d"
for library in "${libraries[@]}"; do
  file=$(realpath "$library")
  package=$(dpkg-query --search "*${file#/usr}" | cut -d: -f1)
  dpkg-query --status "$package" >"$root/var/lib/dpkg/status.d/$package"
  cp --dereference --parents "/usr/share/doc/$package/copyright" "$root"
done
cp --dereference --parents --recursive /usr/share/common-licenses /etc/os-release /etc/debian_version "$root"

echo 'bearings:x:10001:10001::/data:/nonexistent' >"$root/etc/passwd"
echo 'bearings:x:10001:' >"$root/etc/group"
install -d -o 10001 -g 10001 "$root/data" "$root/data/models"
