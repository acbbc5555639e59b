#!/usr/bin/env python3
"""Times `pdn find`, `check`, `rewrite` and `book import` on a large collection.

The collection is 500 games of the engine against itself, cut to 100 plies and repeated with other
names and dates. A million games take 0.9 GB.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
import textwrap
import time
from pathlib import Path

PLIES = 100
PLAYERS = 2000


def engine_games(program: str) -> list[list[str]]:
    command = [program, "playtest", "--rules=normal", "--games=500", "--nodes=100", "--pdn=-"]
    text = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
    move_texts = (part for part in text.split("\n\n") if part.startswith("1."))
    return [re.findall(r"\d+(?:[-x]\d+)+", part)[:PLIES] for part in move_texts]


def write_collection(path: Path, games: list[list[str]], count: int) -> None:
    def numbered(moves: list[str]) -> str:
        words = (move if ply % 2 else f"{ply // 2 + 1}. {move}" for ply, move in enumerate(moves))
        return textwrap.fill(" ".join(words), 80, break_on_hyphens=False)

    texts, pick = [numbered(moves) for moves in games], random.Random(1).randrange
    with path.open("w", encoding="utf-8") as out:
        for number in range(count):
            out.write(
                f'[Event "Open {number // 1000}"]\n[Site "Utrecht"]\n'
                f'[Date "{1950 + pick(75)}.05.01"]\n[Round "{number % 9 + 1}"]\n'
                f'[White "Player{pick(PLAYERS)}, Ann"]\n[Black "Player{pick(PLAYERS)}, Zoë"]\n'
                f'[Result "*"]\n[GameType "20"]\n\n{texts[number % len(texts)]} *\n\n'
            )


def measure(title: str, command: list[str]) -> None:
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{title} has failed")
    wall, cpu = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
    print(f"{title:36} {wall:6.2f} s, {cpu:6.2f} s of CPU, {usage.ru_maxrss / 1024:4.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the damengine program")
    parser.add_argument("--games", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="keep the collection here, and use it again")
    options = parser.parse_args()
    program, games = options.program, engine_games(options.program)
    longest = " ".join(next(moves for moves in games if len(moves) == PLIES))
    shown = subprocess.check_output([program, "book", "show", "--json", "--moves", longest])
    with tempfile.TemporaryDirectory() as folder:
        path = options.keep or Path(folder, "games.pdn")
        if not path.exists():
            write_collection(path, games, options.games)
        find = ["pdn", "find", str(path)]
        for title, arguments in {
            "find a player": [*find, "--player", "zoe player77"],
            "find an early position": [*find, "--moves", " ".join(games[0][:8])],
            "find a position at ply 100": [*find, "--fen", json.loads(shown)["fen"]],
            "find a pattern in either colour": [*find, "--either-color", "--pattern=WK3:E8"],
            "count a pattern that all games have": [*find, "--count", "--pattern=E25"],
            "find and print every game": find,
            "check": ["pdn", "check", str(path)],
            "rewrite": ["pdn", "rewrite", str(path)],
            "book import": ["book", "import", str(path), "--out", f"{folder}/games.book"],
        }.items():
            measure(title, [program, *arguments])


if __name__ == "__main__":
    main()
