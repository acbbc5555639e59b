#!/usr/bin/env bash
# Makes a net from nothing. The first generation plays by material alone, and each later one plays
# with the net that was fitted to the games before it. Run it again to resume after a kill.
#
# usage: make-net.sh [STEP...] VARIANT FOLDER [GENERATIONS [GAMES [PARAMETER...]]]
#
# GAMES is the size of the first generation, which doubles up to the sixth. Parameters such as
# --hill=28 set house rules. The steps follow the generations, in the order given:
#   --relative=NET  fits a better-trained NET of a related game gently to quick games, three times as
#                   many as the last generation's
#   --polish=N      does so N times with the net itself
#   --long-polish   does so once, with twice the games and larger steps
#   --branched=N    polishes N times with two thirds of the games, branches off them and larger steps
#   --rounds=N      N times plays as many games as that generation, and adjusts the net a little
# The result is FOLDER/VARIANT.net.
set -euo pipefail

usage="usage: make-net.sh [--relative=NET] [--polish=N] [--long-polish] [--branched=N] [--rounds=N] VARIANT FOLDER [GENERATIONS [GAMES [PARAMETER...]]]"
refuse() {
    echo "make-net.sh: $1" >&2
    exit 2
}

steps=()
while [[ ${1:-} == --* ]]; do
    case $1 in
    --polish=* | --branched=* | --rounds=*) [[ ${1#*=} =~ ^(0|[1-9][0-9]*)$ ]] || refuse "${1%%=*} must be a whole number" ;;
    --relative=*) [[ -f ${1#*=} ]] || refuse "--relative must name a net's file" ;;
    --long-polish) ;;
    *) refuse "$usage" ;;
    esac
    steps+=("$1")
    shift
done
variant=${1:?$usage} folder=${2:?$usage} generations=${3:-7} first_games=${4:-1000}
if [[ ! $generations$first_games =~ ^[0-9]+$ || $generations == 0* || $first_games == 0* ]]; then
    refuse "GENERATIONS and GAMES must be whole numbers above 0"
fi
rules=(--variant "$variant" "${@:5}")
# shellcheck source=scripts/engine.sh
source "$(dirname "$0")/engine.sh"

tables=$folder/tables
size_of() { echo $((first_games << ($1 < 6 ? $1 - 1 : 5))); }

player=(--eval basic)
start=()
for ((generation = 1; generation <= generations; generation++)); do
    net=$folder/$variant-$generation.net
    # The older half of the generations played too weakly to learn from.
    data=() total=0
    for ((used = generation; used >= generation - generation / 2; used--)); do
        data+=("$folder/$variant-games-$used")
        total=$((total + $(size_of "$used")))
    done
    # Results correct what the scores get wrong, but it takes many games to drown their noise.
    fit=(--epochs 3)
    ((total < 500000)) || fit+=(--hindsight 0.93 --batch 16384 --rate 0.006)
    if [[ ! -e $net ]]; then
        echo "Generation $generation of $generations"
        # Larger tables cost minutes and half a gigabyte, which only a long run earns back.
        pieces=$((generation >= 10 && total >= 500000 ? 5 : 4))
        "$engine" tables build --variant "$variant" --pieces "$pieces" --dir "$tables"
        "$engine" selfplay "${rules[@]}" "${player[@]}" --seed "$generation" --tables "$tables" \
            --games "$(size_of "$generation")" --nodes $((100 + 50 * generation)) --out "${data[0]}"
        "$engine" train "${data[@]}" ${start[@]+"${start[@]}"} "${fit[@]}" --out "$net"
    fi
    player=(--net "$net")
    start=(--from "$net")
done

# Plays $3 times the last generation's games with the current net, from the seed $4 at $5 nodes a move.
# Fits the net $1 to them with the remaining arguments. The result, $2, becomes the current one.
refit() {
    if [[ ! -e $2 ]]; then
        echo "Making $2"
        "$engine" selfplay "${rules[@]}" --net "$net" --seed "$4" --tables "$tables" \
            --games $(($3 * $(size_of "$generations"))) --nodes "$5" --out "${2%.net}-games"
        "$engine" train "${2%.net}-games" --from "$1" "${@:6}" --out "$2"
    fi
    net=$2
}

# These games are few beside those that made the net, so larger steps would forget too much.
gently=(--epochs 2 --rate 0.001)
seed=100
for step in ${steps[@]+"${steps[@]}"}; do
    stem=${net%.net} value=${step#*=}
    case $step in
    --relative=*) refit "$value" "$stem-adopted.net" 3 $((seed++)) 200 "${gently[@]}" ;;
    --long-polish) refit "$net" "$stem-long.net" 6 $((seed++)) 200 --epochs 2 --rate 0.002 --hindsight 0.7 ;;
    --polish=*)
        for ((pass = 1; pass <= value; pass++)); do
            refit "$net" "$stem-polished-$pass.net" 3 $((seed++)) 200 "${gently[@]}"
        done
        ;;
    --branched=*)
        # The branches remind the net of what it knew, so it can take larger steps.
        for ((pass = 1; pass <= value; pass++)); do
            refit "$net" "$stem-branched-$pass.net" 2 $((seed++)) 200 \
                --epochs 4 --rate 0.005 --hindsight 0.75 --branches 50
        done
        ;;
    --rounds=*)
        for ((round = 1; round <= value; round++)); do
            refit "$net" "$stem-round-$round.net" 1 $((generations + round)) 650 --epochs 1 --batch 16384 --rate 0.0007
        done
        ;;
    esac
done
cp "$net" "$folder/$variant.net"
echo "The net is $folder/$variant.net"
