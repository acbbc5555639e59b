#!/usr/bin/env bash
# Fuzzes parsers with libFuzzer: `fuzz.sh SECONDS hub fen moves pdn dxp stored checkpoint`. It
# needs a C++ compiler. An input that fails is saved in target/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
work=${CARGO_TARGET_DIR:-$PWD/target}/fuzz
host=$(rustc --print host-tuple)
coverage=-Cllvm-args=-sanitizer-coverage

cp Cargo.lock fuzz
RUSTFLAGS="-Cpasses=sancov-module $coverage-level=3 $coverage-inline-8bit-counters $coverage-pc-table $coverage-trace-compares" \
    cargo build --release --features link --manifest-path fuzz/Cargo.toml --target "$host" --target-dir "$work"

for parser in "${@:2}"; do
    mkdir -p "$work/$parser"
    case $parser in
    hub) grep '^> ' protocol.md | cut -c 3- | split -l 4 - "$work/hub/seed" ;;
    fen) grep -rhoE '[WB]:[WB][^" ]*' tests/suite | sort -u | split -l 1 -a 3 - "$work/fen/seed" ;;
    moves) printf '%s\n' W:WK2:B7,8,17,18 2x13x22x11x2 32-28 c3-d4 cd4 11-15 >"$work/moves/seed" ;;
    pdn) find tests/data -name '*.pdn' -exec cp {} "$work/pdn" \; ;;
    dxp) printf 'R01%32sW001000A\nM00003212021828\nE11\nB012Z\n' '' | split -l 1 - "$work/dxp/seed" ;;
    stored) cp tests/data/formats/*.{table,wdl,games,net,book} "$work/stored" ;;
    checkpoint) head -c 200 /dev/zero >"$work/checkpoint/seed" ;;
    esac
    PARSER=$parser "$work/$host/release/damengine-fuzz" -max_total_time="$1" -timeout=10 \
        -artifact_prefix="$work/$parser-" "$work/$parser"
done
