#!/usr/bin/env bash
# Makes a net from nothing. The first generation plays by material alone, and each later one plays
# with the net that was fitted to the games before it. Run it again to resume after a kill.
#
# usage: make-net.sh [--relative=NET] [--polish=N] [--rounds=N] VARIANT FOLDER [GENERATIONS [GAMES [PARAMETER...]]]
#
# GAMES is the size of the first generation, which doubles up to the sixth. Parameters such as
# --hill=28 set house rules. --relative then fits a better-trained NET of a related game gently to quick
# games, three times as many as the last generation's. --polish does so N times with the net itself.
# Each of N rounds then plays as many as that generation, and adjusts the net a little. The result is
# FOLDER/VARIANT.net.
set -euo pipefail

usage="usage: make-net.sh [--relative=NET] [--polish=N] [--rounds=N] VARIANT FOLDER [GENERATIONS [GAMES [PARAMETER...]]]"
refuse() {
    echo "make-net.sh: $1" >&2
    exit 2
}

rounds=0 polish=0 relative=
while [[ ${1:-} == --* ]]; do
    case $1 in
    --polish=* | --rounds=*)
        [[ ${1#*=} =~ ^(0|[1-9][0-9]*)$ ]] || refuse "${1%%=*} must be a whole number"
        declare "${1#--}"
        ;;
    --relative=*)
        relative=${1#*=}
        [[ -f $relative ]] || refuse "--relative must name a net's file"
        ;;
    *) refuse "$usage" ;;
    esac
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

# Fits the net $1 to quick games of the current one. The result, $2, becomes the current one.
fit_gently() {
    if [[ ! -e $2 ]]; then
        echo "Fitting $1"
        "$engine" selfplay "${rules[@]}" --net "$net" --seed "$seed" --tables "$tables" \
            --games $((3 * $(size_of "$generations"))) --nodes 200 --out "${2%.net}-games"
        "$engine" train "${2%.net}-games" --from "$1" --epochs 2 --rate 0.001 --out "$2"
    fi
    net=$2 seed=$((seed + 1))
}

seed=100
[[ -z $relative ]] || fit_gently "$relative" "${net%.net}-adopted.net"
stem=${net%.net}
for ((pass = 1; pass <= polish; pass++)); do
    fit_gently "$net" "$stem-polished-$pass.net"
done

stem=${net%.net}
for ((round = 1; round <= rounds; round++)); do
    earlier=$net net=$stem-round-$round.net
    if [[ ! -e $net ]]; then
        echo "Round $round of $rounds"
        "$engine" selfplay "${rules[@]}" --net "$earlier" --seed $((generations + round)) --tables "$tables" \
            --games "$(size_of "$generations")" --nodes 650 --out "${net%.net}-games"
        # These games are few beside those that made the net, so larger steps would forget too much.
        "$engine" train "${net%.net}-games" --from "$earlier" --epochs 1 --batch 16384 --rate 0.0007 --out "$net"
    fi
done
cp "$net" "$folder/$variant.net"
echo "The net is $folder/$variant.net"
