#!/usr/bin/env python3
"""Holds `solve` and `analyze` against the tables in a folder, on seeded random endings.

Each runs with those tables and with the built-in ones alone. A wrong verdict makes the status 1.
"""

import argparse
import itertools
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmark import Engine, find, output, program, this_build
from finish_endings import board_squares, random_fens


def known_endings(oracle: Engine, pieces: int, seed: int) -> Iterator[tuple[str, str, bool]]:
    """Each has its value, and whether that is sure to outlast the move counts."""
    for fen in random_fens(pieces, board_squares(oracle), seed):
        answers = oracle.ask(f"pos fen={fen}\nstatus\nprobe\nping", "pong")
        if "result=none" not in answers[0] or "value=unknown" in answers[-2]:
            continue
        value, is_sure = find(r"value=(\w+)", answers[-2]), False
        if "plies=" in answers[-2]:
            score = float(find(r"score=(\S+)", oracle.ask("go analyze nodes=1000000", "done")[-2]))
            value, is_sure = "draw" if score == 0 else value, not 80 < abs(score) < 90
        yield fen, value, is_sure or value == "draw"


def verdicts(command: list[str], is_analysis: bool) -> Iterator[tuple[str | None, bool]]:
    """Each with whether it is called proven. An estimate of `analyze` is no verdict."""
    for row in map(json.loads, output(*command).splitlines()):
        if not is_analysis:
            yield row["verdict"], row["proven"]
        elif abs(score := row["position"]["score"]) > 80:
            yield "win" if score > 0 else "loss", abs(score) > 90
        else:
            yield ("draw", True) if row["position"]["wdl"] == [0, 1000, 0] else (None, False)


def grade(verdict: str | None, is_proven: bool, value: str, is_sure: bool) -> str:
    if verdict is None:
        return "estimated"
    if verdict == value:
        return "right"
    if verdict == "draw" and not is_sure:
        return "drawn, perhaps by a count"
    return "wrong" if is_proven or verdict != "draw" else "win not found"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", help="the folder of the tables")
    parser.add_argument("--engine", type=program, help="the build to check; default: this one")
    parser.add_argument("--variant", default="normal")
    parser.add_argument("--pieces", type=int, nargs="+", default=[3, 4, 5])
    parser.add_argument("--count", type=int, default=100, help="for each number of pieces")
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    engine, variant = str(options.engine or this_build()), f"--variant={options.variant}"
    with Engine(engine, variant, f"--tables={options.tables}") as oracle:
        groups = (known_endings(oracle, pieces, options.seed) for pieces in options.pieces)
        endings = [ending for group in groups for ending in itertools.islice(group, options.count)]

    wrong = 0
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "endings.fen")
        listing.write_text("".join(f"{fen}\n" for fen, _, _ in endings))
        for name, tables in itertools.product(["solve", "analyze"], [options.tables, ""]):
            form = "--json" if name == "solve" else "--json-lines"
            limits = [f"--nodes={options.nodes}", "--tt-size=18", f"--tables={tables}"]
            found = verdicts([engine, name, str(listing), variant, form, *limits], name != "solve")
            tally = Counter[str]()
            for (fen, value, is_sure), (verdict, is_proven) in zip(endings, found, strict=True):
                tally[mark := grade(verdict, is_proven, value, is_sure)] += 1
                if mark not in ("right", "estimated"):
                    print(f"  {mark}: {fen} is a {value}, and called a {verdict}")
            wrong += tally["wrong"]
            counts = ", ".join(f"{count} {mark}" for mark, count in tally.most_common())
            print(f"{options.variant}, {name} with{'' if tables else 'out'} tables: {counts}")
    sys.exit(wrong > 0)


if __name__ == "__main__":
    main()
