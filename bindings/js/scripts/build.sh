#!/bin/sh
# Builds the WebAssembly module into src/wasm/, and then the package into dist/.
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
    -- --emit=obj="$builds/pick3d_wasm.o" -Clink-args='--export=__stack_pointer --compress-relocations' \
    -Clink-args='--import-memory --initial-memory=2097152'

# Linking the same object again, with only what `Raycaster` calls, tells which functions that needs. One that is
# missing from this list would trap, and reach users as `out_of_memory`.
exports='allocate deallocate release new_scene free_scene scene_bounds add_geometry remove_geometry set_vertices set_rig
    index_range add_object set_object cast_faces cast_near face_hits'
rustc - --crate-type cdylib --target $wasm_target -o "$builds/raycaster.wasm" -Cstrip=debuginfo \
    -Clink-arg="$builds/pick3d_wasm.o" -Clink-args='--import-memory --allow-multiple-definition' \
    $(printf ' -Clink-arg=--export=%s' $exports) </dev/null
node scripts/embed.js "$builds/$wasm_target/release/pick3d_wasm.wasm" "$builds/raycaster.wasm"

rm -rf dist
tsc --project tsconfig.build.json --emitDeclarationOnly
tsc --project tsconfig.build.json --declaration false --removeComments
mkdir dist/wasm
cp src/wasm/*.js dist/wasm/
cp ../../LICENSE-* .
