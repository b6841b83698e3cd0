#!/usr/bin/env bash
# Builds wasm/flang.wasm with the Rust toolchain on the PATH. It installs nothing.
set -euo pipefail
cd "$(dirname "$0")/.."

target=wasm32-unknown-unknown
if [ ! -d "$("${RUSTC:-rustc}" --print target-libdir --target "$target")" ]; then
  cat >&2 <<END
This Rust toolchain cannot build for $target. Add the target, and run this script again:
  with rustup:       rustup target add $target
  with conda-forge:  install the packages rust and rust-std-$target, of one version
END
  exit 1
fi

flags=(
  # The hash tables of lasso link a source of randomness, which would otherwise make the module import JavaScript.
  '--cfg=getrandom_backend="unsupported"'
  # The stack lies below all data, and memory ends short of 4 GiB, so an overflow traps and overwrites nothing.
  -Clink-arg=--stack-first
  "-Clink-arg=-zstack-size=$((32 << 20))"
  "-Clink-arg=--max-memory=$((4032 << 20))"
)
directory=${CARGO_TARGET_DIR:-target}
RUSTFLAGS="${flags[*]}" cargo build --locked --package flang-wasm --profile wasm --target "$target" \
  --target-dir "$directory"
# Renamed into place, so that a running guard never reads half of it.
cp "$directory/$target/wasm/flang_wasm.wasm" wasm/flang.wasm.draft
mv wasm/flang.wasm.draft wasm/flang.wasm
echo "Built wasm/flang.wasm"
