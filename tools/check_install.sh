#!/usr/bin/env bash
# Installs the committed Weft in each way that users do. Then removes the checkout and all that was built, and
# runs the examples with each binary.
set -euo pipefail
scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT
git clone --quiet "$(dirname "$0")/.." "$scratch/checkout"

# Cargo keeps a copy of what it installs from git, which must go too. All else of its home is borrowed.
home=${CARGO_HOME:-$HOME/.cargo}
mkdir "$scratch/cargo"
for kept in registry config.toml .rusty_v8; do
  if [[ -e $home/$kept ]]; then ln --symbolic "$home/$kept" "$scratch/cargo"; fi
done
export CARGO_HOME="$scratch/cargo" CARGO_TARGET_DIR="$scratch/target"

cd "$scratch/checkout"
make dist
mkdir "$scratch/unpacked"
tar --extract --strip-components=1 --directory "$scratch/unpacked" --file "$CARGO_TARGET_DIR"/dist/*.tar.gz
cargo install --locked --git "file://$scratch/checkout" --root "$scratch/installed" weftjs
cargo package --locked --workspace

cd "$scratch"
rm -rf checkout target cargo
mkdir elsewhere
cd elsewhere
for weft in "$scratch"/{unpacked,installed}/bin/weft; do
  for example in mandelbrot "ray_tracer 200" "word_count 1" "n_body 200" "queens 10" "wasm_threads 1"; do
    read -r name size <<<"$example"
    "$weft" "$scratch/unpacked/examples/$name.mjs" ${size:+"$size"} | grep Speed-up
  done
  "$weft" check "$scratch/unpacked/examples/check/lost_update.mjs" fixed
  "$weft" types | cmp - "$scratch/unpacked/types/weft.d.ts"
done
echo "Both installations work."
