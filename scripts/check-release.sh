#!/usr/bin/env bash
# Tries the archives of `release.sh`: natively, under qemu and under Wine. All must count the same
# nodes in `bench`, and the CheckerBoard DLL must play a legal game of each kind.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
target=${CARGO_TARGET_DIR:-$PWD/target}

missing=()
command -v qemu-aarch64 >/dev/null || missing+=(qemu-user)
command -v wine >/dev/null || missing+=(wine wine64)
command -v unzip >/dev/null || missing+=(unzip)
((${#missing[@]} == 0)) || install_packages "${missing[@]}"

fail() {
    echo "check-release.sh: $*" >&2
    exit 1
}

(cd "$target/dist" && sha256sum --check SHA256SUMS)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
for archive in "$target"/dist/*.tar.gz; do tar -xf "$archive"; done
for archive in "$target"/dist/*.zip; do unzip -q "$archive"; done
for file in index.html damengine.js engine.wasm.z; do
    [[ -s $(echo ./*-web/"$file") ]] || fail "the page's archive lacks $file"
done
native=$(echo "$scratch"/*-linux-x86_64/damengine) arm=$(echo "$scratch"/*-linux-aarch64/damengine)
cd ./*-windows-x86_64

export DAMENGINE_TABLES='' WINEPREFIX=$target/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
wine wineboot &>/dev/null
# Rust's library needs this function of Windows 10, and Wine 8 lacks it.
shim=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[[ -e $shim ]] || x86_64-w64-mingw32-gcc -shared -x c -o "$shim" - -ladvapi32 <<'C'
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) {
    return SystemFunction036(bytes, count);
}
C

count() { "$@" bench | tail -n 1 | cut -d ' ' -f 1; }
expected=$(count "$native")

# Takes the instruction set that must be chosen, or nothing for any, and a way to run the program.
check() {
    local simd nodes
    simd=$(echo hub | "${@:2}" | sed -n 's/^param name=simd value=\([a-z0-9]*\).*/\1/p')
    nodes=$(count "${@:2}")
    echo "$nodes nodes with $simd: ${*:2}"
    [[ $nodes == "$expected" && $simd == "${1:-$simd}" ]] || fail "expected $expected nodes with $1"
}
check '' "$native"
check portable qemu-x86_64 -cpu qemu64 "$native"
check neon qemu-aarch64 -L /usr/aarch64-linux-gnu "$arm"
check '' wine damengine.exe

wine damengine.exe match --games 2 --engine depth=6 --engine depth=2 --pdn games.pdn >/dev/null
[[ $(wine damengine.exe match --games 4 --engine depth=6 --engine depth=2 --pdn games.pdn --json) =~ \"games\":4 ]] ||
    fail "a match did not resume under Wine"
wine damengine.exe analyze games.pdn --depth 4 --pdn notes.pdn --html notes.html >/dev/null
printf '32-28\r\nsave mine.pdn\r\nquit\r\n' | wine cmd /c play.cmd >/dev/null
"$native" pdn check notes.pdn mine.pdn

for game in english italian spanish russian brazilian czech; do
    [[ -e damengine-$game.dll ]] || cp damengine-english.dll "damengine-$game.dll"
    wine "$target/x86_64-pc-windows-gnu/release/examples/host.exe" "./damengine-$game.dll" >"$game.pdn"
    report=$("$native" pdn check --json "$game.pdn")
    [[ $report =~ \"variant\":\"$game\".*\"plies\":([0-9]{2,}) ]] || fail "not a game of $game: $report"
    echo "The DLL played ${BASH_REMATCH[1]} legal plies of $game"
done
echo "The release is sound"
