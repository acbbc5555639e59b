#!/usr/bin/env python3
"""Prints an SVG chart of the first engine's score against the time odds that it gives."""

import argparse
import json
import math
import subprocess
from collections import defaultdict

from benchmark import program, this_build

WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 560, 340, 60, 20, 540, 285
COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7"]
LOWEST, HIGHEST = 0.3, 0.9

Point = tuple[float, float, float]


def score_of(engine: str, record: str) -> tuple[float, float]:
    """The first engine's score and its 95% error, from the counts of pairs."""
    output = subprocess.check_output([engine, "match", "--json", "--merge", record])
    pairs: list[int] = json.loads(output)["players"][0]["pentanomial"]
    total = sum(pairs)
    mean = sum(count * points / 4 for points, count in enumerate(pairs)) / total
    variance = sum(count * (points / 4 - mean) ** 2 for points, count in enumerate(pairs)) / total
    return mean, 1.96 * math.sqrt(variance / total)


def draw(series: dict[float, list[Point]]) -> str:
    ticks = sorted({odds for points in series.values() for odds, _, _ in points})

    def x(odds: float) -> float:
        share = math.log(odds / ticks[0]) / (math.log(ticks[-1] / ticks[0]) or 1)
        return round(LEFT + 40 + share * (RIGHT - LEFT - 80), 1)

    def y(score: float) -> float:
        return round(BOTTOM - (score - LOWEST) / (HIGHEST - LOWEST) * (BOTTOM - TOP), 1)

    def text(across: float, down: float, words: str, color: str = "black") -> str:
        return f'<text x="{across}" y="{down}" fill="{color}" text-anchor="middle">{words}</text>'

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for percent in range(round(100 * LOWEST), round(100 * HIGHEST) + 1, 10):
        level, color = y(percent / 100), "black" if percent == 50 else "#ddd"
        parts.append(f'<path d="M{LEFT} {level}H{RIGHT}" stroke="{color}"/>')
        parts.append(text(LEFT - 25, level + 5, f"{percent}%"))
    parts += [text(x(odds), BOTTOM + 20, f"{round(odds, 1):g}") for odds in ticks]
    parts.append(text(WIDTH / 2, BOTTOM + 42, "The opponent's time, as a multiple of ours"))
    for place, (theirs, points) in enumerate(sorted(series.items())):
        color, shift = COLORS[place % len(COLORS)], 6 * place - 3 * (len(series) - 1)
        parts.append(text(RIGHT - 90, TOP + 18 * (place + 1), f"Opponent at {theirs:g} ms", color))
        line = " ".join(f"{x(odds) + shift},{y(score)}" for odds, score, _ in sorted(points))
        parts.append(f'<polyline points="{line}" fill="none" stroke="{color}"/>')
        for odds, score, error in points:
            across, bar = x(odds) + shift, f"{y(score - error)}V{y(score + error)}"
            parts.append(f'<path d="M{across} {bar}" stroke="{color}" stroke-width="2"/>')
            parts.append(f'<circle cx="{across}" cy="{y(score)}" r="4" fill="{color}"/>')
    style = f'width="{WIDTH}" height="{HEIGHT}" font-family="sans-serif" font-size="14"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {style}>', *parts, "</svg>"])


def timed_match(argument: str) -> tuple[float, float, str]:
    ours, theirs, record = argument.split(":", 2)
    if min(float(ours), float(theirs)) <= 0:
        raise ValueError
    return float(ours), float(theirs), record


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", nargs="+", type=timed_match, metavar="OUR_MS:THEIR_MS:PDN")
    parser.add_argument("--engine", type=program, help="reads the records; default: this build")
    options = parser.parse_args()
    engine = str(options.engine or this_build())
    series: dict[float, list[Point]] = defaultdict(list)
    for ours, theirs, record in options.matches:
        try:
            series[theirs].append((theirs / ours, *score_of(engine, record)))
        except subprocess.CalledProcessError:
            raise SystemExit(1) from None
    print(draw(series))


if __name__ == "__main__":
    main()
