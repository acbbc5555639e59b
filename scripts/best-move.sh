#!/usr/bin/env bash
# Prints the best move in a position.
#
# usage: best-move.sh [FEN [SECONDS [VARIANT]]]
set -euo pipefail
# shellcheck source=scripts/engine.sh
source "$(dirname "$0")/engine.sh"

# Hub has no escapes, so a quote or a line break would end the value and start a command.
fen=${1:-} seconds=${2:-1}
fen=${fen//[\"[:cntrl:]]/ } seconds=${seconds//[\"[:cntrl:]]/ }

"$engine" --variant="${3:-normal}" <<END |
pos ${fen:+fen=\"$fen\"}
level move-time="$seconds"
go think
END
    while read -r command first rest; do
        case $command:$first in
        error:*) echo "best-move.sh: $first $rest" >&2 && exit 1 ;;
        done:move=*) echo "${first#move=}" ;;
        done:) echo "best-move.sh: the game is over" >&2 && exit 1 ;;
        esac
    done
