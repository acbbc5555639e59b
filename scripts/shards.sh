#!/usr/bin/env bash
# Runs `match` or `selfplay` in shards under GNU parallel, and merges the results in FOLDER.
# Run it again to resume. To use several machines that share FOLDER and the engine's path:
#
#   PARALLEL='--sshlogin one,two --workdir .' scripts/shards.sh 16 results match --engine ...
#
# usage: shards.sh COUNT FOLDER match|selfplay [OPTION...]
set -euo pipefail

if [[ ! ${1:-} =~ ^[1-9][0-9]*$ || ! ${3:-} =~ ^(match|selfplay)$ ]]; then
    echo "usage: shards.sh COUNT FOLDER match|selfplay [OPTION...]" >&2
    exit 2
fi
count=$1 folder=$2 job=$3
shift 3
# shellcheck source=scripts/engine.sh
source "$(dirname "$0")/engine.sh"
mkdir -p -- "$folder"

# The commands reach parallel fully quoted on its stdin, so it reads nothing in them as a pattern.
records=()
commands=()
for ((shard = 1; shard <= count; shard++)); do
    records+=("$folder/shard-$shard-of-$count.pdn")
    output=("--out=$folder")
    [[ $job == selfplay ]] || output=("--pdn=${records[shard - 1]}")
    commands+=("$(printf '%q ' "$engine" "$job" "$@" "--shard=$shard/$count" "${output[@]}")")
done

if [[ $job == match ]]; then
    printf '%s\n' "${commands[@]}" | PARALLEL_SHELL=bash parallel --halt soon,fail=1 >/dev/null
    "$engine" match --merge "${records[@]}"
else
    printf '%s\n' "${commands[@]}" | PARALLEL_SHELL=bash parallel --halt soon,fail=1
fi
