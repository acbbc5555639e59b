#!/usr/bin/env python3
"""Counts how many random won endings the engine wins against a defence from the tables."""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from benchmark import Engine, find, program, this_build


def board_squares(engine: Engine) -> int:
    """Each square's name stands once in the diagram, and every name has a number."""
    rows = [line for line in engine.ask("board\nping", "pong") if "row=" in line]
    return len(re.findall(r"\d+", " ".join(rows)))


def random_fens(pieces: int, squares: int, seed: int) -> Iterator[str]:
    """Some have a man on its last row, which the engine refuses."""
    chance = random.Random(seed)
    while True:
        placed = chance.sample(range(1, squares + 1), pieces)
        named = [chance.choice(["", "K"]) + str(square) for square in placed]
        white = chance.randrange(1, pieces)
        yield f"W:W{','.join(named[:white])}:B{','.join(named[white:])}"


def is_won(fen: str, attacker: Engine, defender: Engine, limit: str) -> bool:
    attacker.ask("new-game\nping", "pong")
    moves: list[str] = []
    while True:
        position = f'pos fen={fen} moves="{" ".join(moves)}"'
        result = find(r"result=(\w+)", defender.ask(f"{position}\nstatus", "status")[-1])
        if result != "none":
            return result == "white"
        player = defender if len(moves) % 2 else attacker
        answer = player.ask(f"{position}\nlevel {limit}\ngo think", "done")[-1]
        moves.append(find(r"move=(\S+)", answer))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", help="the folder of the tables")
    parser.add_argument("--engine", type=program, help="the build to measure; default: this one")
    parser.add_argument("--variant", default="normal")
    parser.add_argument("--pieces", type=int, default=4, choices=range(2, 9))
    parser.add_argument("--count", type=int, default=1000, help="of wins that no count can spoil")
    parser.add_argument("--unaided", action="store_true", help="attack without the tables")
    parser.add_argument("--attack-with", metavar="FOLDER", help="attack with these other tables")
    parser.add_argument("--move-time", type=float, default=0.1)
    parser.add_argument("--nodes", type=int, help="for each move, in place of a time")
    parser.add_argument("--concurrency", type=int, default=1, choices=range(1, 65), metavar="N")
    options = parser.parse_args()
    engine = [str(options.engine or this_build()), f"--variant={options.variant}"]
    limit = f"nodes={options.nodes}" if options.nodes else f"move-time={options.move_time}"
    aided = [*engine, f"--tables={options.tables}"]
    attackers_tables = options.tables if options.attack_with is None else options.attack_with
    most_pieces = 0 if options.unaided else options.pieces
    attacking = [*engine, f"--tables={attackers_tables}", f"--table-pieces={most_pieces}"]

    # A score above 90 says that the win comes before any move count runs out.
    endings: list[tuple[str, bool]] = []
    counted = 0
    with Engine(*aided) as oracle:
        for fen in random_fens(options.pieces, board_squares(oracle), 1):
            if counted >= options.count:
                break
            value = oracle.ask(f"pos fen={fen}\nprobe\nping", "pong")[-2]
            if "value=unknown" in value:
                parser.error(f"the tables do not hold {fen}")
            if "value=win" in value and "plies=" not in value:
                # Without a distance, nobody can tell.
                endings.append((fen, False))
                counted += 1
            elif "value=win" in value:
                score = float(find(r"score=(\S+)", oracle.ask("go think", "done")[-2]))
                endings.append((fen, score > 90))
                counted += score > 90

    def play(share: int) -> Counter[tuple[bool, bool]]:
        with Engine(*attacking) as attacker, Engine(*aided) as defender:
            return Counter(
                (is_certain, is_won(fen, attacker, defender, limit))
                for fen, is_certain in endings[share :: options.concurrency]
            )

    with ThreadPoolExecutor(options.concurrency) as pool:
        tally = sum(pool.map(play, range(options.concurrency)), Counter[tuple[bool, bool]]())
    for is_certain, title in (True, "that no count can spoil"), (False, "that a count might spoil"):
        won, missed = tally[is_certain, True], tally[is_certain, False]
        print(f"Wins {title}: won {won} of {won + missed}")


if __name__ == "__main__":
    main()
