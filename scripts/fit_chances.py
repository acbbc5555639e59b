#!/usr/bin/env python3
"""Fits the chances of a win, a draw and a loss to self-play, and writes them into the source.

A third of the games is kept out of the fit, and the printed table is measured on those.
"""

import argparse
import math
import re
from collections import Counter
from pathlib import Path

from benchmark import ROOT, program, report, this_build

SOURCE = ROOT / "src/eval/chances.rs"
ROW = r'\("({})", \[.*\]\),'
MOVE = re.compile(r"(\w+(?:[-x:]\w+)+)(?:\s+\{([-+][\d.]+)/[^}]*\})?")
LARGEST_LEAD = 3.0
MEN_AT_START = {"frysk": 10, "thai": 16, "spantsiretti": 30, "turkish": 32, "canadian": 60}
MEN_AT_START |= dict.fromkeys(["normal", "continental", "killer", "bt", "losing", "frisian"], 40)

# The mover's score, how full the board is, and 0, 1 or 2 for the mover's win, draw or loss.
Samples = Counter[tuple[float, float, int]]


def samples_of(games: list[str], men: int) -> Samples:
    samples: Samples = Counter()
    for game in games:
        tags, moves = game.split("\n\n", 1)
        first, second = re.findall(r'\[Result "(.*)-(.*)"', tags)[0]
        outcome, pieces = 1 if first == second else 2 * (first == "0"), men
        for ply, (move, score) in enumerate(MOVE.findall(moves)):
            if score and abs(float(score)) <= LARGEST_LEAD:
                own = 2 - outcome if ply % 2 else outcome
                samples[round(float(score) * 25) / 25, round(8 * pieces / men) / 8, own] += 1
            pieces -= move.count("x") + move.count(":")
    return samples


def chances(model: list[float], score: float, fullness: float) -> list[float]:
    ends = model[:2], model[2:]
    lead, spread = (empty * (full / empty) ** fullness for empty, full in ends)
    win, loss = (1 / (1 + math.exp((lead - men) / spread)) for men in (score, -score))
    return [win, 1 - win - loss, loss]


def log_loss(model: list[float], samples: Samples) -> float:
    total = sum(
        count * math.log(max(chances(model, score, fullness)[outcome], 1e-9))
        for (score, fullness, outcome), count in samples.items()
    )
    return -total / samples.total()


def fit(samples: Samples) -> list[float]:
    """A compass search: four numbers need no more."""
    model, step = [0.6, 0.6, 0.25, 0.25], 0.128
    while step >= 0.001:
        near = [
            [value + change * (place == moved) for place, value in enumerate(model)]
            for moved in range(4)
            for change in (-step, step)
        ]
        allowed = [other for other in near if min(other[:2]) >= 0.001 and min(other[2:]) >= 0.05]
        best = min([model, *allowed], key=lambda other: log_loss(other, samples))
        model, step = best, step / 2 if best is model else step
    return model


def miss(model: list[float], samples: Samples) -> float:
    """The mean gap between a forecast and what came of it, over bins of ten percent."""
    gaps: dict[tuple[int, int], float] = {}
    for (score, fullness, outcome), count in samples.items():
        for kind, chance in enumerate(chances(model, score, fullness)):
            key = kind, int(chance * 10)
            gaps[key] = gaps.get(key, 0) + count * (chance - (kind == outcome))
    return sum(map(abs, gaps.values())) / samples.total() / 3


def log_loss_without_scores(fitted: Samples, unseen: Samples) -> float:
    draws = (1 + sum(count for key, count in fitted.items() if key[2] == 1)) / (2 + fitted.total())
    total = sum(
        n * math.log(draws if key[2] == 1 else (1 - draws) / 2) for key, n in unseen.items()
    )
    return -total / unseen.total()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the games; a run resumes from them")
    parser.add_argument("variants", nargs="*", help="default: all")
    parser.add_argument("--engine", type=program, help="the build that plays; default: this one")
    parser.add_argument("--games", type=int, default=600)
    parser.add_argument("--nodes", type=int, default=4000)
    parser.add_argument("--concurrency", type=int, default=2)
    options = parser.parse_args()
    engine, source = str(options.engine or this_build()), SOURCE.read_text()
    options.folder.mkdir(parents=True, exist_ok=True)
    print("| Game | Log loss | Without scores | Mean miss |")
    for variant in options.variants or re.findall(ROW.format(r"\w+"), source):
        pdn = options.folder / f"{variant}.pdn"
        report(
            *[engine, "match", f"--variant={variant}", f"--games={options.games}", f"--pdn={pdn}"],
            *["--engine=option.seed=1", "--engine=option.seed=2", "--resign=score=4 movecount=3"],
            f"--each=nodes={options.nodes} option.tt-size=14",
            f"--concurrency={options.concurrency}",
        )
        # The two games of an opening stay together.
        parts: list[list[str]] = [[], []]
        for game in pdn.read_text().split("[Event ")[1:]:
            parts[(int(re.findall(r'Round "(\d+)', game)[0]) - 1) // 2 % 3 == 0].append(game)
        fitted, unseen = (samples_of(part, MEN_AT_START.get(variant, 24)) for part in parts)
        model = fit(fitted)
        losses = f"{log_loss(model, unseen):.2f} | {log_loss_without_scores(fitted, unseen):.2f}"
        print(f"| `{variant}` | {losses} | {miss(model, unseen):.1%} |", flush=True)
        row = '("{}", [{:.3f}, {:.3f}], [{:.3f}, {:.3f}]),'.format(variant, *model)
        source = re.sub(ROW.format(variant), row, source)
        SOURCE.write_text(source)


if __name__ == "__main__":
    main()
