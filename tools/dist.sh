#!/usr/bin/env bash
# Usage: tools/dist.sh WEFT FOLDER
# Packs that binary, with the manual and the examples, as an archive in that folder, and prints the archive's path.
set -euo pipefail
weft=$(realpath "$1")
folder=$(realpath --canonicalize-missing "$2")
cd "$(dirname "$0")/.."

name="$("$weft" --version | tr ' ' -)-$(rustc --print host-tuple)"
root="$folder/$name"
rm -rf "$root"
mkdir -p "$root"/{bin,completions}

install --strip "$weft" "$root/bin/weft"
"$weft" completions bash >"$root/completions/weft.bash"
"$weft" completions fish >"$root/completions/weft.fish"
"$weft" completions zsh >"$root/completions/_weft"
cp --recursive --parents README.md CHANGELOG.md LICENSE docs examples types benches/README.md ext/sync/README.md "$root"
{
  echo "The binary includes V8 (BSD-3-Clause), ICU (Unicode-3.0) and these crates:"
  cargo tree --locked --edges normal,no-proc-macro --prefix none --no-dedupe --format '{p}: {l} {r}' |
    grep --invert-match '^weft' | sort --unique
} >"$root/THIRD_PARTY"

tar --create --gzip --owner=0 --group=0 --file "$root.tar.gz" --directory "$folder" "$name"
rm -r "$root"
echo "$root.tar.gz"
