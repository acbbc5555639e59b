# shellcheck shell=bash
# Sourced by the other scripts. Finds cargo and a linker, and installs them if they are missing.

install_packages() {
    echo "Installing: $*" >&2
    if command -v apt-get >/dev/null; then
        local as_root=(env DEBIAN_FRONTEND=noninteractive)
        ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
        "${as_root[@]}" apt-get update -qq >&2 || echo "Going on with the old package lists." >&2
        "${as_root[@]}" apt-get install -qq --no-install-recommends "$@" >&2
    elif command -v brew >/dev/null; then
        brew install "$@" >&2
    else
        echo "There is no apt-get or brew: install these yourself, and run this again." >&2
        return 1
    fi
}

PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
command -v cc >/dev/null || install_packages gcc libc6-dev
if ! command -v cargo >/dev/null; then
    command -v curl >/dev/null || install_packages curl ca-certificates
    echo "Installing Rust for this user, with rustup." >&2
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2
fi
