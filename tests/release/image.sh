# A part of check.sh. It builds the Dockerfile on the clean root, with no daemon and no registry, and tries it.
# shellcheck shell=bash disable=SC2154
export CONTAINERS_STORAGE_CONF=$work/storage.conf BUILDAH_FORMAT=docker BUILDAH_ISOLATION=chroot
printf '[storage]\ndriver = "vfs"\ngraphroot = "%s/images"\nrunroot = "%s/images-run"\n' "$work" "$work" \
  >storage.conf
buildah rm --all >/dev/null
if ! buildah inspect --type image base &>/dev/null; then
  container=$(buildah from scratch)
  buildah add --quiet "$container" base / >/dev/null
  buildah config --env "LANG=${LANG-}" "$container"
  buildah commit --quiet --rm "$container" base >/dev/null
fi
buildah bud --pull-never --build-arg BASE=localhost/base --volume "$cache:/root/.cache/ccache" \
  --tag bearings src >image.log 2>&1 || { tail -n 40 image.log >&2 && exit 1; }
buildah rmi --prune >/dev/null
unshare --mount --net --pid --fork --kill-child --mount-proc "$here/try-image.sh"
