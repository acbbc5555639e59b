#!/usr/bin/env bash
# Referees one game between two Hub engines: prints each move, and then the final status.
# It is an example of the protocol; `damengine match` is the real referee.
#
# usage: referee.sh [VARIANT [LEVEL [FIRST-ENGINE [SECOND-ENGINE]]]]
set -euo pipefail
# shellcheck source=scripts/engine.sh
source "$(dirname "$0")/engine.sh"

variant=${1:-normal} level=${2:-move-time=0.1}
players=("${3:-$engine}" "${4:-$engine}")
moves=

# Puts commands about the present position to a program, and prints its last answer or first error.
ask() {
    printf '%s\n' "set-param name=variant value=$variant" "pos moves=\"$moves\"" "${@:2}" |
        "$1" hub | awk '!failed { line = $0 } /^error/ { failed = 1 } END { print line }'
}

for ((ply = 0; ; ply++)); do
    status=$(ask "$engine" status)
    [[ $status == "status result=none "* ]] || break
    status=$(ask "${players[ply % 2]}" "level $level" "go think")
    [[ $status =~ ^done\ move=([0-9x-]+) ]] || break
    echo "${BASH_REMATCH[1]}"
    moves+=" ${BASH_REMATCH[1]}"
done
echo "$status"
[[ $status == status* ]]
