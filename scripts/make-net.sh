#!/usr/bin/env bash
# Makes a net from nothing. The first generation plays by material alone, and each later one plays
# with the net that was fitted to the games before it. Run it again to resume after a kill.
#
# usage: make-net.sh VARIANT FOLDER [GENERATIONS [GAMES]]
#
# GAMES is the size of the first generation; the Nth has 2N - 1 times as many. The result is
# FOLDER/VARIANT.net.
set -euo pipefail

usage="usage: make-net.sh VARIANT FOLDER [GENERATIONS [GAMES]]"
variant=${1:?$usage} folder=${2:?$usage} generations=${3:-6} first_games=${4:-10000}
if [[ ! $generations$first_games =~ ^[0-9]+$ || $generations == 0* || $first_games == 0* ]]; then
    echo "make-net.sh: GENERATIONS and GAMES must be whole numbers above 0" >&2
    exit 2
fi
# shellcheck source=scripts/engine.sh
source "$(dirname "$0")/engine.sh"

tables=$folder/tables
"$engine" tables build --variant "$variant" --pieces 4 --dir "$tables"

player=(--eval basic)
start=()
data=()
for ((generation = 1; generation <= generations; generation++)); do
    games=$folder/$variant-games-$generation
    net=$folder/$variant-$generation.net
    # Older games were played too weakly to learn from.
    data=("$games" "${data[@]:0:generation/2}")
    if [[ ! -e $net ]]; then
        echo "Generation $generation of $generations"
        "$engine" selfplay --variant "$variant" "${player[@]}" --seed "$generation" \
            --games $(((2 * generation - 1) * first_games)) --nodes $((100 * generation)) \
            --tables "$tables" --out "$games"
        "$engine" train "${data[@]}" ${start[@]+"${start[@]}"} --out "$net"
    fi
    player=(--net "$net")
    start=(--from "$net")
done
cp "$net" "$folder/$variant.net"
echo "The net is $folder/$variant.net"
