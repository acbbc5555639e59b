#!/usr/bin/env bash
# Makes a net from nothing. The first generation plays by material alone, and each later one plays
# with the net that was fitted to the games before it. Run it again to resume after a kill.
#
# usage: make-net.sh VARIANT FOLDER [GENERATIONS [GAMES [PARAMETER...]]]
#
# GAMES is the size of the first generation, which doubles up to the sixth. Parameters such as
# --hill=28 set house rules. The result is FOLDER/VARIANT.net.
set -euo pipefail

usage="usage: make-net.sh VARIANT FOLDER [GENERATIONS [GAMES [PARAMETER...]]]"
variant=${1:?$usage} folder=${2:?$usage} generations=${3:-7} first_games=${4:-1000}
if [[ ! $generations$first_games =~ ^[0-9]+$ || $generations == 0* || $first_games == 0* ]]; then
    echo "make-net.sh: GENERATIONS and GAMES must be whole numbers above 0" >&2
    exit 2
fi
rules=(--variant "$variant" "${@:5}")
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
    # The older half of the generations played too weakly to learn from.
    data=("$games" "${data[@]:0:generation/2}")
    if [[ ! -e $net ]]; then
        echo "Generation $generation of $generations"
        "$engine" selfplay "${rules[@]}" "${player[@]}" --seed "$generation" \
            --games $((first_games << (generation < 6 ? generation - 1 : 5))) \
            --nodes $((100 + 50 * generation)) --tables "$tables" --out "$games"
        "$engine" train "${data[@]}" ${start[@]+"${start[@]}"} --epochs 3 --out "$net"
    fi
    player=(--net "$net")
    start=(--from "$net")
done
cp "$net" "$folder/$variant.net"
echo "The net is $folder/$variant.net"
