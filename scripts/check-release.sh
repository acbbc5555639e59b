#!/usr/bin/env bash
# Tries the archives of `release.sh`, and takes the same parts: natively, under qemu and under Wine. All must
# count the same nodes in `bench`, and the CheckerBoard DLL must play a legal game of each kind.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
target=${CARGO_TARGET_DIR:-$PWD/target}
native=$target/$(rustc --print host-tuple)/release/damengine
(($# > 0)) || set -- linux-x86_64 linux-aarch64 windows web

missing=()
[[ $* != *linux-* ]] || command -v qemu-aarch64 >/dev/null || missing+=(qemu-user)
[[ $* != *windows* ]] || command -v wine >/dev/null || missing+=(wine wine64)
command -v unzip >/dev/null || missing+=(unzip)
((${#missing[@]} == 0)) || install_packages "${missing[@]}"

fail() {
    echo "check-release.sh: $*" >&2
    exit 1
}

(cd "$target/dist" && shasum -a 256 --check SHA256SUMS)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
find "$target/dist" -name '*.tar.gz' -exec tar -xf {} \; -o -name '*.zip' -exec unzip -q {} \;
export DAMENGINE_TABLES=''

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

start_wine() {
    # The DLL's host needs a Western code page.
    export WINEPREFIX=$target/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
    wine wineboot &>/dev/null
    # Rust's library needs this function of Windows 10, and Wine 8 lacks it.
    local shim=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [[ -e $shim ]] || x86_64-w64-mingw32-gcc -shared -x c -o "$shim" - -ladvapi32 <<'C'
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) {
    return SystemFunction036(bytes, count);
}
C
}

check_windows() {
    start_wine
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
}

for part; do
    case $part in
    linux-x86_64)
        check '' ./*-linux-x86_64/damengine
        check portable qemu-x86_64 -cpu qemu64 ./*-linux-x86_64/damengine
        ;;
    linux-aarch64) check neon qemu-aarch64 -L /usr/aarch64-linux-gnu ./*-linux-aarch64/damengine ;;
    macos)
        lipo ./*-macos/damengine -verify_arch arm64 x86_64
        check '' ./*-macos/damengine
        ;;
    windows)
        cd ./*-windows-x86_64
        check_windows
        cd ..
        ;;
    web)
        for file in index.html damengine.js engine.wasm.z; do
            [[ -s $(echo ./*-web/"$file") ]] || fail "the page's archive lacks $file"
        done
        ;;
    crate) ;;
    *) fail "unknown part $part" ;;
    esac
done
echo "The release is sound"
