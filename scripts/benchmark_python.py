#!/usr/bin/env python3
"""Times one Python library on listing and playing moves, and on reading PDN.

pydraughts and py-draughts share their import name, so run this once with each one's Python.
"""

import argparse
import importlib
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

SECONDS = 1.0
ROUNDS = 3
PLIES = 60


def rate(work: Callable[[], int]) -> float:
    def one_round() -> float:
        began, count = time.perf_counter(), 0
        while time.perf_counter() - began < SECONDS:
            count += work()
        return count / (time.perf_counter() - began)

    return statistics.median(one_round() for _ in range(ROUNDS))


def random_game(game: Any, legal: Callable[[Any], Any], play: Callable[[Any], object]) -> int:
    offset = random.randrange(1 << 16)
    for ply in range(PLIES):
        moves = legal(game)
        if not moves:
            return ply
        play(moves[(offset + ply * ply) % len(moves)])
    return PLIES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=["damengine", "pydraughts", "py-draughts"])
    parser.add_argument("pdn", type=Path, help="games of normal, each of which starts with [Event")
    options = parser.parse_args()
    module: Any = importlib.import_module(
        "damengine" if options.library == "damengine" else "draughts"
    )
    games = ["[Event" + game for game in options.pdn.read_text().split("[Event")[1:]]

    def play() -> int:
        if options.library == "damengine":
            game = module.Game()
            return random_game(game, module.Game.legal_moves, game.play)
        if options.library == "pydraughts":
            game = module.Board()
            return random_game(game, module.Board.legal_moves, game.push)
        game = module.StandardBoard()
        return random_game(game, module.StandardBoard.legal_moves.fget, game.push)

    def read() -> int:
        """Each library reads and replays the games."""
        if options.library == "damengine":
            return sum(1 for _ in module.read_pdn(options.pdn))
        if options.library == "pydraughts":
            reader: Any = importlib.import_module("draughts.PDN")
            board = module.Board()
            for text in reader.PDNReader(pdn_text=random.choice(games)).games[0].moves:
                board.push(module.Move(board, pdn_move=text))
        else:
            module.StandardBoard.from_pdn(random.choice(games))
        return 1

    print(f"{options.library}: {rate(play):,.0f} plies a second, {rate(read):,.1f} games a second")


if __name__ == "__main__":
    main()
