# shellcheck shell=bash
# Sourced by the other scripts. Finds cargo, and installs Rust with rustup if there is none.

PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
if ! command -v cargo >/dev/null; then
    echo "Rust is missing: installing it for this user with rustup." >&2
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2
fi
