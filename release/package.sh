#!/usr/bin/env bash
# Builds both programs for one target, and packs them with their completions, man pages and licence
# notices. The target has to run on this machine. Writes the archive and its checksum into FOLDER.
# Usage: release/package.sh TARGET FOLDER. Needs jq.
set -euo pipefail
target=$1
mkdir -p "$2"
out=$(cd "$2" && pwd)
cd "$(dirname "$0")/.."

# Nobody waits for this build, so it also optimises the code for diagrams.
cargo build --release --locked --target "$target" --bins --example grammar-notices \
  --config 'profile.release.package.merman-core.opt-level="s"' \
  --config 'profile.release.package.merman-render.opt-level="s"'
built=${CARGO_TARGET_DIR:-target}/$target/release
case $target in
  *-windows-*) ending=.exe ;;
  *) ending= ;;
esac

# This is the name that cargo-binstall looks for.
version=$("$built/ralph-book" --version | cut -d ' ' -f 2)
name=ralph-book-$target-v$version
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
folder=$scratch/$name
mkdir -p "$folder/completions" "$folder/man" "$folder/licences"

for program in ralph-book ralph; do
  cp "$built/$program$ending" "$folder/"
  "$built/$program" man >"$folder/man/$program.1"
  "$built/$program" completions bash >"$folder/completions/$program.bash"
  "$built/$program" completions zsh >"$folder/completions/_$program"
  "$built/$program" completions fish >"$folder/completions/$program.fish"
  "$built/$program" completions elvish >"$folder/completions/$program.elv"
  "$built/$program" completions powershell >"$folder/completions/$program.ps1"
done

cp README.md LICENSE "$folder/"
bash release/notices.sh "$target" >"$folder/licences/crates.md"
"$built/examples/grammar-notices" >"$folder/licences/grammars.md"
cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" "$folder/licences/rust.html"
case $target in
  *-musl) cp /usr/share/doc/musl/copyright "$folder/licences/musl.txt" ;;
esac

cd "$scratch"
case $target in
  *-windows-*)
    archive=$name.zip
    7z a "$archive" "$name" >/dev/null
    ;;
  *)
    archive=$name.tar.gz
    tar -czf "$archive" "$name"
    ;;
esac
# macOS has only shasum.
if command -v sha256sum >/dev/null; then
  sha256sum "$archive" >"$archive.sha256"
else
  shasum -a 256 "$archive" >"$archive.sha256"
fi
mv "$archive" "$archive.sha256" "$out/"
echo "$out/$archive"
