#!/usr/bin/env python3
"""Builds compact endgame tables, and measures their cost and what they do to the search's speed.

Run it on a quiet Linux machine. The folder should start empty, or only the rest is built.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmark import Engine, find, program, this_build

ROUNDS = 3
SECONDS_PER_POSITION = 0.3
TIMED_POSITIONS = 40
LEAD = (0.2, 1.0)


def run(*command: str) -> str:
    """Its time and its peak memory."""
    began = time.monotonic()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status != 0:
        sys.exit(f"benchmark_tables.py: this failed: {' '.join(command)}")
    return f"{time.monotonic() - began:.0f} s, {usage.ru_maxrss * 1024 / 1e9:.2f} GB of memory"


def ending(engine: Engine, seed: int) -> str | None:
    """A position of self-play with 8 to 12 pieces and a small lead, if the game has one."""
    engine.ask(f"set-param name=seed value={seed}\nnew-game\nping", "pong")
    moves: list[str] = []
    while True:
        position = f'pos moves="{" ".join(moves)}"'
        status = engine.ask(f"{position}\nstatus", "status")[-1]
        fen = find(r'fen="(.*)"', status)
        pieces = fen.count(",") + 2
        if pieces < 8 or "result=none" not in status or len(moves) > 300:
            return None
        *_, info, done = engine.ask("level nodes=1000\ngo think", "done")
        moves.append(find(r"move=(\S+)", done))
        has_lead = LEAD[0] <= abs(float(find(r"score=(\S+)", info))) <= LEAD[1]
        if pieces <= 8 + seed % 5 and has_lead and "x" not in moves[-1]:
            return fen


def endings(command: list[str], count: int) -> list[str]:
    found: dict[str, None] = {}
    with Engine(*command, "--tables=", "--tt-size=14", "--variety=true") as engine:
        seed = 0
        while len(found) < count:
            seed += 1
            if fen := ending(engine, seed):
                found[fen] = None
    return list(found)


def speed(engine: Engine, fen: str) -> float:
    level = f"level move-time={SECONDS_PER_POSITION}"
    info = engine.ask(f"new-game\npos fen={fen}\n{level}\ngo analyze", "done")[-2]
    return float(find(r"nps=(\S+)", info))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the tables")
    parser.add_argument("--engine", type=program, help="the build to measure; default: this one")
    parser.add_argument("--variant", default="normal")
    parser.add_argument("--pieces", default="5")
    parser.add_argument("--verify", action="store_true", help="also time `tables verify`")
    parser.add_argument("--endings", type=Path, help="save 500 endings here, for `match`")
    options = parser.parse_args()
    engine, variant = str(options.engine or this_build()), f"--variant={options.variant}"
    tables = [variant, f"--dir={options.folder}", f"--pieces={options.pieces}"]

    cost = run(engine, "tables", "build", *tables, "--distances=4")
    size = sum(path.stat().st_size for path in options.folder.glob(f"{options.variant}-*"))
    print(f"Build: {cost}, {size / 1e6:.0f} MB of disk", flush=True)
    if options.verify:
        print(f"Verify: {run(engine, 'tables', 'verify', *tables)}", flush=True)

    fens = endings([engine, variant], 500 if options.endings else TIMED_POSITIONS)
    if options.endings:
        options.endings.write_text("".join(f"{fen}\n" for fen in fens))
    ratios = []
    for _ in range(ROUNDS):
        # Each round starts with an empty cache of its own.
        with (
            Engine(engine, variant, f"--tables={options.folder}") as aided,
            Engine(engine, variant, "--tables=") as plain,
        ):
            pairs = [(speed(aided, fen), speed(plain, fen)) for fen in fens[:TIMED_POSITIONS]]
        ratios.append(sum(pair[0] for pair in pairs) / sum(pair[1] for pair in pairs))
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(f"Nodes a second, against no tables: {statistics.median(ratios):.2f} ({spread})")


if __name__ == "__main__":
    main()
