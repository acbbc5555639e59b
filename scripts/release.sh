#!/usr/bin/env bash
# Builds archives with their checksums in target/dist. `check-release.sh` then tries them.
#
#   release.sh [linux-x86_64] [linux-aarch64] [windows] [web] [crate]   on x86-64 Debian or Ubuntu; all by default
#   release.sh macos                                                    on a Mac, for both its kinds of CPU
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
target=${CARGO_TARGET_DIR:-$PWD/target}
dist=$target/dist
version=$(cargo pkgid | sed 's/.*[#@]//')
most_crate_bytes=10000000
host=$(rustc --print host-tuple)
(($# > 0)) || set -- linux-x86_64 linux-aarch64 windows web crate

missing=()
for part; do
    case $part in
    linux-aarch64) command -v aarch64-linux-gnu-gcc >/dev/null || missing+=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross) ;;
    windows) command -v x86_64-w64-mingw32-gcc >/dev/null || missing+=(gcc-mingw-w64-x86-64) ;;
    linux-x86_64 | macos | web | crate) ;;
    *) echo "release.sh: unknown part $part" >&2 && exit 2 ;;
    esac
done
command -v zip >/dev/null || missing+=(zip)
command -v shasum >/dev/null || missing+=(perl)
((${#missing[@]} == 0)) || install_packages "${missing[@]}"

export CARGO_PROFILE_RELEASE_STRIP=true
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export RUSTFLAGS="--remap-path-prefix=$HOME=~"

# Takes a target and cargo's arguments. A toolchain without that target builds its library too.
build() {
    local libraries
    libraries=$(rustc --print sysroot)/lib/rustlib
    if [[ ! -d $libraries/$1 && -d $libraries/src ]]; then
        RUSTC_BOOTSTRAP=1 cargo build -Zbuild-std=std,panic_abort --release --locked --target "$@"
    else
        [[ -d $libraries/$1 ]] || rustup target add "$1"
        cargo build --release --locked --target "$@"
    fi
}

# Builds this machine's program twice: once to count which branches the search takes, and once with
# the code laid out for those counts.
build_with_profile() {
    local profiles=$target/profiles merger variants variant
    # The counts can only be read by the version of LLVM that wrote them.
    merger=$(rustc --print sysroot)/lib/rustlib/$host/bin/llvm-profdata
    [[ -x $merger ]] || rustup component add llvm-tools
    rm -rf "$profiles"
    RUSTFLAGS="$RUSTFLAGS -Cprofile-generate=$profiles" build "$host"
    local program=$target/$host/release/damengine
    variants=$(echo hub | "$program" | sed -n 's/^param name=variant .*values="\(.*\)"/\1/p')
    for variant in ${variants:?}; do
        DAMENGINE_TABLES='' "$program" bench --variant "$variant" --depth 12 >/dev/null
    done
    # Without --sparse, code that did not run, such as that for other CPUs, is optimised for size.
    "$merger" merge --sparse --output "$profiles/merged.profdata" "$profiles"/*.profraw
    RUSTFLAGS="$RUSTFLAGS -Cprofile-use=$profiles/merged.profdata" build "$host"
}

# Takes a platform's name, its target and its program, and sets `folder` to a folder with all that
# every archive holds.
gather() {
    folder=damengine-$version-$1
    mkdir -p "$dist/$folder/completions"
    cp -r "$target/$2/release/$3" README.md CHANGELOG.md LICENSE protocol.md docs "$dist/$folder"
    mkdir "$dist/$folder/examples" && cp examples/sample.pdn "$dist/$folder/examples"
    cargo tree --locked --target "$2" --edges normal --prefix none --format '{p} {l}' |
        grep -v '^damengine ' | sed 's/ (\*)//' | sort -u >"$dist/$folder/CRATES.txt"
    for pair in bash:damengine.bash zsh:_damengine fish:damengine.fish powershell:damengine.ps1; do
        "$target/$host/release/damengine" completions "${pair%:*}" \
            >"$dist/$folder/completions/${pair#*:}"
    done
}

# These turn `folder` into an archive.
pack_tar() {
    tar --create --gzip --owner=0 --group=0 -C "$dist" -f "$dist/$folder.tar.gz" "$folder"
    rm -r "${dist:?}/$folder"
}
pack_zip() { (cd "$dist" && zip --quiet --recurse-paths --move "$folder.zip" "$folder"); }

rm -rf "$dist" && mkdir -p "$dist"
# This machine's own program writes the shell completions.
if [[ $* == *linux-x86_64* ]]; then build_with_profile; else build "$host"; fi
for part; do
    case $part in
    linux-*)
        [[ $part == linux-x86_64 ]] || build "${part#linux-}-unknown-linux-gnu"
        gather "$part" "${part#linux-}-unknown-linux-gnu" damengine
        pack_tar
        ;;
    macos)
        build aarch64-apple-darwin
        build x86_64-apple-darwin
        gather macos "$host" damengine
        lipo -create "$target"/{aarch64,x86_64}-apple-darwin/release/damengine -output "$dist/$folder/damengine"
        pack_zip
        ;;
    windows)
        windows=x86_64-pc-windows-gnu
        build $windows --package damengine --package damengine-checkerboard --lib --bins --example host
        gather windows-x86_64 $windows damengine.exe
        cp "$target/$windows/release/damengine_checkerboard.dll" "$dist/$folder/damengine-english.dll"
        printf '@"%%~dp0damengine.exe" play %%*\r\n@pause\r\n' >"$dist/$folder/play.cmd"
        pack_zip
        ;;
    web)
        scripts/web.sh
        folder=damengine-$version-web
        cp -r "$target/web" "$dist/$folder"
        pack_zip
        ;;
    crate)
        cargo package --quiet --locked --no-verify --allow-dirty
        if (($(wc -c <"$target/package/damengine-$version.crate") >= most_crate_bytes)); then
            echo "release.sh: the crate has $most_crate_bytes bytes or more, which crates.io refuses" >&2
            exit 1
        fi
        ;;
    esac
done
cd "$dist"
find . -name 'damengine-*' -exec shasum -a 256 {} + | sed 's#  \./#  #' | sort -k 2 | tee SHA256SUMS
