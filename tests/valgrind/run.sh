#!/bin/sh
# Runs the `unsafe` code under memcheck: run.sh WEFT
#
# Memcheck sees Rust's memory, buffers and shared strings. V8's heap is one mapping to it, so a misread there
# shows only as a wrong value, which the programs check for.
set -eu
weft=$1
here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# V8 writes the code that it runs, and without fair scheduling a spinning thread starves the one that would stop it.
check() {
  echo "valgrind: $*"
  valgrind --quiet --error-exitcode=99 --suppressions="$here/v8.supp" --num-callers=30 \
    --leak-check=full --show-leak-kinds=definite --errors-for-leak-kinds=definite \
    --smc-check=all-non-file --fair-sched=yes "$weft" --expose-gc "$@"
}

check "$here/programs/clone.mjs"
check "$here/programs/threads.mjs"
check "$here/programs/system.mjs"
check --cpu-prof --cpu-prof-dir="$scratch" --trace="$scratch/trace.json" "$here/programs/bytes.mjs"
