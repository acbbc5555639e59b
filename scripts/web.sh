#!/usr/bin/env bash
# Builds the page as static files in target/web. Any web host can serve them, as in
#   python3 -m http.server --bind 127.0.0.1 --directory target/web
# With --debug the engine is optimised less, which is quicker to build.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
target=${CARGO_TARGET_DIR:-$PWD/target}
wasm=wasm32-unknown-unknown
case ${1-} in
"") profile=release folder=release site=$target/web ;;
--debug) profile=dev folder=debug site=$target/web-debug ;;
*) echo "usage: web.sh [--debug]" >&2 && exit 2 ;;
esac

if [[ ! -d $(rustc --print sysroot)/lib/rustlib/$wasm ]]; then
    echo "Installing with rustup: $wasm" >&2
    rustup target add $wasm
fi
command -v python3 >/dev/null || install_packages python3
if ! command -v npm >/dev/null; then
    if command -v apt-get >/dev/null; then install_packages npm; else install_packages node; fi
fi
if ! cmp -s web/package-lock.json web/node_modules/installed.json; then
    echo "Installing in web/node_modules, with npm: what web/package.json lists" >&2
    npm ci --prefix web --ignore-scripts --include=dev
    cp web/package-lock.json web/node_modules/installed.json
fi

files=(nets/*.net books/*.book)
# Starting from the main lock file gives these crates the same versions of their dependencies.
for crate in engine bindgen; do cp Cargo.lock web/$crate; done
# The search needs the same stack here as in the program.
DAMENGINE_FILES="${files[*]#*/}" RUSTFLAGS="-Ctarget-feature=+simd128 -Clink-arg=-zstack-size=8388608 --remap-path-prefix=$HOME=~" \
    cargo build --profile "$profile" --manifest-path web/engine/Cargo.toml --target $wasm --target-dir "$target/wasm"
cargo run --manifest-path web/bindgen/Cargo.toml --target-dir "$target/wasm" -- \
    "$target/wasm/$wasm/$folder/damengine_web.wasm" web/bindings

rm -rf "$site"
mkdir -p "$site"
deflate() { python3 -c 'import sys, zlib; sys.stdout.buffer.write(zlib.compress(sys.stdin.buffer.read(), 9))'; }
deflate <web/bindings/engine_bg.wasm >"$site/engine.wasm.z"
for file in "${files[@]}"; do deflate <"$file" >"$site/${file#*/}.z"; done
cp web/index.html LICENSE "$site"
node web/build.js page "$site"
echo "The page is in $site"
