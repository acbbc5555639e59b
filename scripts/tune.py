#!/usr/bin/env python3
"""Tunes the numbers in src/search/tuning.rs by SPSA, and writes the result into that file.

Each round moves every number up or down by its step at random, plays that engine against its
opposite, and shifts the numbers towards the winner. Confirm the result by SPRT.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmark import ROOT, program, report

NUMBER = re.compile(r"(\w+) = (-?\d+), step (\d+);")
GAMES_PER_ROUND = 8
# Games that are decided or dead say nothing more about the search.
ADJUDICATION = ["--resign=score=2 movecount=3", "--draw=score=0.04 movecount=4 movenumber=35"]


class Tuning:
    """The numbers so far. They are saved after each round, so that a run can resume."""

    def __init__(self, source: str, only: str, has_clock: bool, state: Path) -> None:
        listed = [row for row in NUMBER.findall(source) if int(row[2]) and re.search(only, row[0])]
        # Without a clock these do nothing, so they would only drift.
        listed = [row for row in listed if has_clock or not row[0].startswith("time_")]
        if not listed:
            sys.exit("tune.py: no number is left to tune; those of the clock need tc= in --each")
        self.steps = {name: int(step) for name, _, step in listed}
        self.values = {name: float(value) for name, value, _ in listed}
        self.state, self.rounds = state, 0
        if state.exists():
            self.rounds, saved = json.loads(state.read_text())
            self.values = {name: saved[name] for name in saved if name in self.steps}
            if self.values.keys() != self.steps.keys():
                sys.exit(f"tune.py: {state} belongs to other numbers; delete it or name another")

    def engine(self, signs: dict[str, int], side: int) -> str:
        return " ".join(
            f"option.{name}={round(self.values[name] + side * sign * self.steps[name])}"
            for name, sign in signs.items()
        )

    def learn(self, signs: dict[str, int], pull: float) -> None:
        for name, sign in signs.items():
            self.values[name] += pull * sign * self.steps[name]
        self.rounds += 1
        partial = self.state.with_suffix(".partial")
        partial.write_text(json.dumps([self.rounds, self.values]))
        partial.replace(self.state)

    def written_into(self, source: str) -> str:
        def replace(found: re.Match[str]) -> str:
            value = round(self.values.get(found[1], int(found[2])))
            return f"{found[1]} = {value}, step {found[3]};"

        return NUMBER.sub(replace, source)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", type=program, help="from `cargo build --release --features tune`")
    parser.add_argument("state", type=Path, help="the file from which a run resumes")
    parser.add_argument("--source", type=Path, default=ROOT / "src/search/tuning.rs")
    parser.add_argument("--only", default="", help="a pattern for the names to tune")
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--each", default="nodes=20000 option.tt-size=16", help="as in `match`")
    parser.add_argument("--variant", default="normal")
    parser.add_argument("--rate", type=float, default=0.03, help="steps for a game's lead at first")
    parser.add_argument("--concurrency", type=int, default=2, choices=range(1, 257), metavar="N")
    options = parser.parse_args()
    engine = str(options.engine)
    has_clock = any(pair.startswith("tc=") for pair in options.each.split())
    tuning = Tuning(options.source.read_text(), options.only, has_clock, options.state)
    rounds = options.games // GAMES_PER_ROUND

    def play(number: int) -> tuple[dict[str, int], int]:
        chance = random.Random(number)
        signs = {name: chance.choice([-1, 1]) for name in tuning.steps}
        match = [f"--variant={options.variant}", f"--games={GAMES_PER_ROUND}", f"--seed={number}"]
        sides = [f"--engine=name={side} {tuning.engine(signs, side)}" for side in (1, -1)]
        result = report(engine, "match", *match, *ADJUDICATION, *sides, f"--each={options.each}")
        raised = next(player for player in result["players"] if player["name"] == "1")
        return signs, raised["wins"] - raised["losses"]

    pool = ThreadPoolExecutor(options.concurrency)
    try:
        for signs, lead in pool.map(play, range(tuning.rounds, rounds)):
            tuning.learn(signs, lead * options.rate * (1 - 0.8 * tuning.rounds / rounds))
            if sys.stderr.isatty():
                print(f"\r{tuning.rounds} of {rounds} rounds", end="", file=sys.stderr)
    except subprocess.CalledProcessError as error:
        sys.exit(f"tune.py: {error.stderr.strip()}")
    finally:
        pool.shutdown(cancel_futures=True)
    options.source.write_text(tuning.written_into(options.source.read_text()))
    print("\n".join(f"{name} = {value:.1f}" for name, value in tuning.values.items()))


if __name__ == "__main__":
    main()
