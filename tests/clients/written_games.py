"""Games as we write them, for the tests of other programs' readers."""

import json
import os
import subprocess

ENGINE = os.environ["DAMENGINE"]


def run(*arguments: str, text: str = "") -> str:
    done = subprocess.run(
        [ENGINE, *arguments], input=text, capture_output=True, encoding="utf-8", check=True
    )
    return done.stdout


def annotated_games(variant: str, count: int = 4) -> str:
    """Games of a match between weak players, so that their analysis has many variations."""
    players = ["--engine", "name=a depth=2", "--engine", "name=b depth=1", "--each", "tc=600"]
    common = ["--variant", variant, "--tt-size", "12", "--table-pieces", "0", "--pdn", "-"]
    games = run("match", *players, "--games", str(count), *common)
    return run("analyze", "-", "--depth", "4", *common, text=games)


def last_positions(text: str) -> list[tuple[int, str]]:
    """The plies and the last FEN of each game, as we read them."""
    games = map(json.loads, run("pdn", "check", "--json", "-", text=text).splitlines())
    return [(game["plies"], game["fen"]) for game in games]
