#!/usr/bin/env python3
"""Tunes the numbers in src/search/tuning.rs by SPSA, and writes the result into that file.

Each round moves every number up or down by its step at random, plays that engine against its
opposite, and shifts the numbers towards the winner. Confirm the result by SPRT.

With --tactics, each combination that only one of the two solves counts as part of a game too. Games
alone say little about deep combinations, which are rare in them.

A game whose family has numbers of its own there, such as `english` or `italian`, tunes those of
pruning for that family alone. Any other tunes the numbers that all share.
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

NUMBER = re.compile(r"(\w+) = (-?\d+), step (\d+)((?:, \w+ -?\d+)*);")
OWN_VALUE = re.compile(r", (\w+) (-?\d+)")
# As in src/search/family.rs.
FAMILY_OF = {"italian": "english", "poddavki": "losing"} | dict.fromkeys(
    ["brazilian", "pool", "spanish", "czech", "thai"], "russian"
)
GAMES_PER_ROUND = 8
# Games that are decided or dead say nothing more about the search.
ADJUDICATION = ["--resign=score=2 movecount=3", "--draw=score=0.04 movecount=4 movenumber=35"]


def own_values(text: str) -> dict[str, str]:
    return dict(OWN_VALUE.findall(text))


class Tuning:
    """The numbers so far. They are saved after each round, so that a run can resume."""

    def __init__(self, source: str, variant: str, only: str, has_clock: bool, state: Path) -> None:
        by_family = NUMBER.findall(source.rpartition("by_family {")[2])
        self.family = FAMILY_OF.get(variant, variant).capitalize()
        self.has_own = any(self.family in own_values(row[3]) for row in by_family)
        rows = by_family if self.has_own else NUMBER.findall(source)
        listed = [row for row in rows if int(row[2]) and re.search(only, row[0])]
        # Without a clock these do nothing, so they would only drift.
        listed = [row for row in listed if has_clock or not row[0].startswith("time_")]
        if not listed:
            sys.exit("tune.py: no number is left to tune; those of the clock need tc= in --each")
        self.steps = {name: int(step) for name, _, step, _ in listed}
        self.values = {
            name: float(own_values(own).get(self.family, usual)) for name, usual, _, own in listed
        }
        self.state, self.rounds = state, 0
        if state.exists():
            self.rounds, saved = json.loads(state.read_text())
            self.values = {name: saved[name] for name in saved if name in self.steps}
            if self.values.keys() != self.steps.keys():
                sys.exit(f"tune.py: {state} belongs to other numbers; delete it or name another")

    def moved(self, signs: dict[str, int], side: int) -> dict[str, int]:
        steps = {name: side * sign * self.steps[name] for name, sign in signs.items()}
        return {name: round(self.values[name] + step) for name, step in steps.items()}

    def engine(self, signs: dict[str, int], side: int) -> str:
        return " ".join(f"option.{name}={value}" for name, value in self.moved(signs, side).items())

    def learn(self, signs: dict[str, int], pull: float) -> None:
        for name, sign in signs.items():
            self.values[name] += pull * sign * self.steps[name]
        self.rounds += 1
        partial = self.state.with_suffix(".partial")
        partial.write_text(json.dumps([self.rounds, self.values]))
        partial.replace(self.state)

    def written_into(self, source: str) -> str:
        def replace(found: re.Match[str]) -> str:
            name, usual, step, own = found[1], found[2], found[3], own_values(found[4])
            if name in self.values and self.has_own:
                own[self.family] = str(round(self.values[name]))
            elif name in self.values:
                usual = str(round(self.values[name]))
            others = "".join(f", {family} {value}" for family, value in own.items())
            return f"{name} = {usual}, step {step}{others};"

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
    parser.add_argument("--tactics", type=Path, metavar="LIST", help="as in `tactics`")
    parser.add_argument("--tactics-nodes", type=int, default=10_000, help="for each combination")
    parser.add_argument("--tactics-weight", type=float, default=0.05, help="in games, for each")
    parser.add_argument("--rate", type=float, default=0.03, help="steps for a game's lead at first")
    parser.add_argument("--concurrency", type=int, default=2, choices=range(1, 257), metavar="N")
    options = parser.parse_args()
    engine = str(options.engine)
    has_clock = any(pair.startswith("tc=") for pair in options.each.split())
    source = options.source.read_text()
    tuning = Tuning(source, options.variant, options.only, has_clock, options.state)
    rounds = options.games // GAMES_PER_ROUND

    def solved(numbers: dict[str, int]) -> int:
        limits = [f"--variant={options.variant}", f"--nodes={options.tactics_nodes}"]
        tuned = [word for name, value in numbers.items() for word in ("--tuned", name, str(value))]
        return int(report(engine, "tactics", str(options.tactics), *limits, *tuned)["solved"])

    def play(number: int) -> tuple[dict[str, int], float]:
        chance = random.Random(number)
        signs = {name: chance.choice([-1, 1]) for name in tuning.steps}
        match = [f"--variant={options.variant}", f"--games={GAMES_PER_ROUND}", f"--seed={number}"]
        sides = [f"--engine=name={side} {tuning.engine(signs, side)}" for side in (1, -1)]
        result = report(engine, "match", *match, *ADJUDICATION, *sides, f"--each={options.each}")
        raised = next(player for player in result["players"] if player["name"] == "1")
        lead = raised["wins"] - raised["losses"]
        if options.tactics:
            more = solved(tuning.moved(signs, 1)) - solved(tuning.moved(signs, -1))
            lead += options.tactics_weight * more
        return signs, lead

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
