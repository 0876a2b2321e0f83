#!/bin/sh
# Builds the WebAssembly module into src/wasm.js, and then the package into dist/.
set -eu
cd "$(dirname "$0")/.."
# `npm pack` prints the tarball's name, and nothing else should.
exec >&2

builds=${CARGO_TARGET_DIR:-$PWD/../../target}/web
. ../../.ci/tools.sh
need_wasm_target

# The encoded form allows spaces in paths. They are remapped so that the package names none of the builder's folders.
CARGO_ENCODED_RUSTFLAGS=$(printf '%s\037%s\037%s' -Ctarget-feature=+simd128 \
    "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=" "--remap-path-prefix=$(cd ../.. && pwd)/crates=") \
    cargo rustc --quiet --locked --release --manifest-path wasm/Cargo.toml --target $wasm_target --target-dir "$builds" \
    -- -Clink-arg=--export=__stack_pointer -Clink-arg=--compress-relocations
node scripts/embed.js "$builds/$wasm_target/release/pick3d_wasm.wasm"

rm -rf dist
tsc --project tsconfig.build.json
cp src/wasm.js dist/
cp ../../LICENSE-* .
