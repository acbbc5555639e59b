# shellcheck shell=bash
# Sourced by the other scripts. Finds cargo and a linker, and installs them if they are missing.

# Says what it installs, and how, before it does.
install_packages() {
    if command -v apt-get >/dev/null; then
        local as_root=(env DEBIAN_FRONTEND=noninteractive) how="apt-get"
        ((EUID == 0)) || as_root=(sudo "${as_root[@]}") how="sudo apt-get"
        echo "Installing for the whole system, with $how: $*" >&2
        "${as_root[@]}" apt-get update -qq >&2 || echo "Going on with the old package lists." >&2
        "${as_root[@]}" apt-get install -qq --no-install-recommends "$@" >&2
    elif command -v brew >/dev/null; then
        echo "Installing with Homebrew: $*" >&2
        brew install "$@" >&2
    else
        echo "There is no apt-get or brew. Install these, and run this again: $*" >&2
        return 1
    fi
}

# Whether cargo is there, and as new as Cargo.toml asks.
has_new_rust() {
    local found
    found=$(cargo --version 2>/dev/null | cut -d ' ' -f 2 | cut -d . -f 2)
    [[ $found ]] && ((found >= ${oldest_rust#*.}))
}

oldest_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$(dirname "${BASH_SOURCE[0]}")/../Cargo.toml")
rust_bin=${CARGO_HOME:-$HOME/.cargo}/bin
PATH=$PATH:$rust_bin
command -v cc >/dev/null || install_packages gcc libc6-dev
# The system's Rust may be old, and hide a newer one from rustup.
has_new_rust || PATH=$rust_bin:$PATH
if ! has_new_rust; then
    echo "Installing Rust for this user, with rustup: $oldest_rust or newer is needed." >&2
    if command -v rustup >/dev/null; then
        rustup toolchain install stable >&2 || true
        export RUSTUP_TOOLCHAIN=stable
    else
        command -v curl >/dev/null || install_packages curl ca-certificates
        curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2 || true
    fi
    hash -r
    if ! has_new_rust; then
        echo "There is still no Rust $oldest_rust or newer. Install it, and run this again." >&2
        exit 1
    fi
fi
