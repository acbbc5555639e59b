#!/usr/bin/env bash
# Builds the engine if need be, and runs it with the given arguments.
set -euo pipefail
# shellcheck source=scripts/engine.sh
source "$(dirname "$0")/engine.sh" </dev/null
exec "$engine" "$@"
