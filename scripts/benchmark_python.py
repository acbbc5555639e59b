#!/usr/bin/env python3
"""Times one Python library on the jobs that scripts do most.

pydraughts and py-draughts share their import name, so run this once with each one's Python.
"""

import argparse
import copy
import importlib
import random
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SECONDS = 0.5
ROUNDS = 3
PLIES = 60
FEN = "W:W25,27,28,30,32,33,34,35,37,38:B12,13,14,16,18,19,21,23,24,26"


@dataclass
class Library:
    """How one library does each thing. `read` replays games, and returns their number."""

    new: Callable[[], Any]
    from_fen: Callable[[str], Any]
    legal: Callable[[Any], Any]
    play: Callable[[Any, Any], object]
    undo: Callable[[Any], object]
    is_over: Callable[[Any], object]
    fen: Callable[[Any], object]
    read: Callable[[], int] | None


def library(name: str, pdn: Path) -> Library:
    module: Any = importlib.import_module(
        {"damengine": "damengine", "dame-rs": "dame"}.get(name, "draughts")
    )
    games = ["[Event" + game for game in pdn.read_text().split("[Event")[1:]]
    if name == "damengine":
        game = module.Game
        return Library(
            game,
            lambda fen: game("normal", fen),
            game.legal_moves,
            game.play,
            game.undo,
            game.result,
            game.fen,
            lambda: sum(1 for _ in module.read_pdn(pdn)),
        )
    if name == "dame-rs":
        # It reads PDN only into an opening book.
        board = module.Board
        legal = board.legal_moves.__get__
        return Library(board, board, legal, board.push, board.pop, board.outcome, board.fen, None)
    if name == "pydraughts":
        board = module.Board
        reader: Any = importlib.import_module("draughts.PDN")

        def replay() -> int:
            game = board()
            for text in reader.PDNReader(pdn_text=random.choice(games)).games[0].moves:
                game.push(module.Move(game, pdn_move=text))
            return 1

        return Library(
            board,
            lambda fen: board(fen=fen),
            board.legal_moves,
            board.push,
            board.pop,
            board.is_over,
            board.fen.fget,
            replay,
        )
    board = module.StandardBoard
    return Library(
        board,
        board.from_fen,
        board.legal_moves.fget,
        board.push,
        board.pop,
        board.game_over.fget,
        board.fen.fget,
        lambda: int(board.from_pdn(random.choice(games)) is not None),
    )


def rate(work: Callable[[], int]) -> float:
    """By the CPU's time, so that other programs disturb it less."""

    def one_round() -> float:
        began, count = time.process_time(), 0
        while time.process_time() - began < SECONDS:
            count += work()
        return count / (time.process_time() - began)

    return statistics.median(one_round() for _ in range(ROUNDS))


def jobs(it: Library) -> dict[str, Callable[[], int]]:
    legal, play, undo, is_over, position = it.legal, it.play, it.undo, it.is_over, it.from_fen(FEN)

    def random_game() -> int:
        game, offset = it.new(), random.randrange(1 << 16)
        for ply in range(PLIES):
            if is_over(game):
                return ply
            moves = legal(game)
            play(game, moves[(offset + ply * ply) % len(moves)])
        return PLIES

    def walk(depth: int) -> int:
        count = 1
        for move in legal(position) if depth else ():
            play(position, move)
            count += walk(depth - 1)
            undo(position)
        return count

    def repeated(work: Callable[[Any], object], argument: object) -> Callable[[], int]:
        return lambda: len([work(argument) for _ in range(100)])

    found = {
        "plies of random games": random_game,
        "nodes of a tree, with undo": lambda: walk(3),
        "FENs read": repeated(it.from_fen, FEN),
        "FENs written": repeated(it.fen, position),
        "copies of a game": repeated(copy.copy, position),
    }
    return found | ({"games of PDN read": it.read} if it.read else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=["damengine", "dame-rs", "pydraughts", "py-draughts"])
    parser.add_argument("pdn", type=Path, help="games of normal, each of which starts with [Event")
    options = parser.parse_args()
    for job, work in jobs(library(options.library, options.pdn)).items():
        print(f"{options.library}: {rate(work):13,.1f} {job} a second")


if __name__ == "__main__":
    main()
