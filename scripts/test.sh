#!/usr/bin/env bash
# Runs every linter and every test. It first installs what they need, and names each thing:
# system packages by sudo apt-get or by Homebrew, Rust by rustup, and Python's and npm's in caches.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
target=${CARGO_TARGET_DIR:-$PWD/target}

step() { printf '\n== %s\n' "$*"; }

# Makes a virtual environment with exactly these packages, unless it is there already.
environment() {
    local folder=$target/venvs/$1
    if [[ $(cat "$folder/packages" 2>/dev/null) != "${*:2}" ]]; then
        echo "Installing in $folder, with pip: ${*:2}"
        python3 -m venv --clear "$folder"
        "$folder/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
        echo "${*:2}" >"$folder/packages"
    fi
}

step "Installing what is missing"
missing=()
# Notes Debian's package, or else Homebrew's.
lacks() { if command -v apt-get >/dev/null; then missing+=("$1"); else missing+=("${2:-$1}"); fi; }
PATH="$PATH:/Applications/Google Chrome.app/Contents/MacOS"
command -v shellcheck >/dev/null || lacks shellcheck
command -v parallel >/dev/null || lacks parallel
command -v ps >/dev/null || lacks procps
command -v chromium google-chrome "Google Chrome" >/dev/null || lacks chromium google-chrome
command -v npm >/dev/null || lacks npm node
python3 -c 'import ensurepip, sys; assert sys.version_info >= (3, 10)' 2>/dev/null || lacks python3-venv python
((${#missing[@]} == 0)) || install_packages "${missing[@]}"
hash -r
if ! { cargo clippy --version && cargo fmt --version; } &>/dev/null; then
    echo "Installing with rustup: clippy rustfmt"
    rustup component add clippy rustfmt
fi
environment linters ruff==0.17.8 mypy==2.5.0 numpy==2.2.6
# The clients share the import name `draughts`.
environment pydraughts-old pydraughts==0.5.7
environment pydraughts pydraughts==0.6.7
environment py-draughts py-draughts==1.10.1
environment browser playwright==1.56.0

step "Linters"
cargo fmt --all --check
cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
cargo clippy --locked --all-targets --no-default-features -- -D warnings
rustfmt --edition 2024 --check {fuzz,tests/dependent,web/bindgen}/src/main.rs web/engine/src/lib.rs
for crate in fuzz tests/dependent web/engine; do
    cp Cargo.lock "$crate"
    # With our own profile, they share the dependencies that have just been checked.
    CARGO_PROFILE_DEV_OPT_LEVEL=2 CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_CODEGEN_UNITS=4 CARGO_PROFILE_DEV_LTO=off \
        cargo clippy --manifest-path "$crate/Cargo.toml" --target-dir "$target" -- -D warnings
done
shellcheck --external-sources .ci/run scripts/*.sh tests/suite/*.sh
"$target/venvs/linters/bin/ruff" check scripts tests python
"$target/venvs/linters/bin/ruff" format --check scripts tests python
"$target/venvs/linters/bin/mypy" --strict scripts python/backend.py python/damengine

step "Rust tests"
cargo test --locked --workspace
CARGO_PROFILE_DEV_DEBUG=false cargo run --quiet --manifest-path tests/dependent/Cargo.toml --target-dir "$target/dependent"

step "The page and the Python package"
scripts/web.sh --debug
# The types come from the bindings that were just built.
npm --prefix web run --silent lint
# The report's script and style are committed, because `cargo install` cannot run npm.
node web/build.js report "$target"
for file in report.js report.css; do
    if ! cmp -s "web/report/$file" "$target/$file"; then
        echo "web/report/$file is out of date. Run: npm --prefix web run report" >&2
        exit 1
    fi
done
environment python maturin==1.17.3 numpy==2.2.6
DAMENGINE_PROFILE=dev PATH=$target/venvs/python/bin:$PATH \
    pip install --quiet --disable-pip-version-check --no-build-isolation --force-reinstall ./python

step "Real clients, the terminal and the browser"
export DAMENGINE=$target/debug/damengine DAMENGINE_TABLES='' DAMENGINE_PAGE=$target/web-debug
parallel --quote --colsep ' ' "$target/venvs/{1}/bin/python" 'tests/clients/{2}.py' --verbose <<'TESTS'
pydraughts through_pydraughts
pydraughts every_game
pydraughts-old every_game
py-draughts through_py_draughts
browser report_in_chromium
browser board_in_chromium
browser play_in_chromium
browser analysis_in_chromium
browser storage_in_chromium
browser worker_in_chromium
python in_python
browser play_in_a_terminal
TESTS

step "All tests passed"
