# shellcheck shell=bash
# Sourced by the other scripts. Sets `engine` to $DAMENGINE, or else builds this checkout.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
if [[ -n ${DAMENGINE:-} ]]; then
    engine=$DAMENGINE
else
    # shellcheck source=scripts/toolchain.sh
    source "$root/scripts/toolchain.sh"
    cargo build --quiet --release --locked --manifest-path "$root/Cargo.toml"
    engine=${CARGO_TARGET_DIR:-$root/target}/release/damengine
fi
export engine
