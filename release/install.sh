#!/usr/bin/env bash
# The Action's first step: puts ralph-book and ralph on the PATH of a job's later steps.
# It takes a release of the Action's own repository, and compiles the Action's own source where
# there is none. action.yml sets ACTION_REPOSITORY, ACTION_REF and VERSION.
set -euo pipefail

source_folder=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d "$RUNNER_TEMP/ralph-book.XXXXXX")

fail() {
  echo "::error title=ralph-book::$1"
  exit 1
}

# Prints nothing for a runner that no release is built for.
target_of_runner() {
  case $RUNNER_OS-$RUNNER_ARCH in
    Linux-X64) echo x86_64-unknown-linux-musl ;;
    Linux-ARM64) echo aarch64-unknown-linux-musl ;;
    macOS-X64) echo x86_64-apple-darwin ;;
    macOS-ARM64) echo aarch64-apple-darwin ;;
    Windows-X64) echo x86_64-pc-windows-msvc ;;
  esac
}

is_version() {
  [[ $1 =~ ^v?[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.]+)?$ ]]
}

# download TAG FILE
download() {
  curl --fail --silent --show-error --location --retry 3 --output "$scratch/$2" \
    "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$1/$2"
}

# macOS has only shasum.
checksum_of() {
  if command -v sha256sum >/dev/null; then
    sha256sum <"$1"
  else
    shasum -a 256 <"$1"
  fi | cut -d ' ' -f 1
}

compile() {
  # The Action's source is the version of its ref, and may not be the one that was asked for.
  if [ -n "$VERSION" ] && [ "${VERSION#v}" != "${ACTION_REF#v}" ]; then
    fail "cannot fetch $VERSION. $1"
  fi
  echo "::notice title=ralph-book::$1, so it is compiled, which takes some minutes"
  command -v cargo >/dev/null || fail "there is no release to fetch, and no cargo to compile with"
  cargo install --locked --path "$source_folder" --root "$scratch"
  echo "$scratch/bin" >>"$GITHUB_PATH"
}

if [ -n "$VERSION" ] && ! is_version "$VERSION"; then
  fail "the input 'version' has to name a release, as v1.2.3 does"
fi
version=${VERSION:-$ACTION_REF}
target=$(target_of_runner)
if [ -z "$ACTION_REPOSITORY" ]; then
  compile "The Action is a local folder, with no releases"
  exit
fi
if ! is_version "$version"; then
  compile "Neither the Action's ref nor the input 'version' names a release"
  exit
fi
if [ -z "$target" ]; then
  compile "No release is built for $RUNNER_OS on $RUNNER_ARCH"
  exit
fi

tag=v${version#v}
name=ralph-book-$target-$tag
case $target in
  *-windows-*) archive=$name.zip ;;
  *) archive=$name.tar.gz ;;
esac
if ! download "$tag" "$archive"; then
  compile "The release $tag did not give $archive"
  exit
fi

download "$tag" "$archive.sha256" || fail "the release $tag has no checksum for $archive"
expected=$(cut -d ' ' -f 1 "$scratch/$archive.sha256")
[ "$(checksum_of "$scratch/$archive")" = "$expected" ] || fail "$archive has the wrong checksum"
case $archive in
  *.zip) unzip -q "$scratch/$archive" -d "$scratch" ;;
  *) tar -xzf "$scratch/$archive" -C "$scratch" ;;
esac
echo "$scratch/$name" >>"$GITHUB_PATH"
