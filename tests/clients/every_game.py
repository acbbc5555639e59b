"""A whole game of each kind that pydraughts knows, in the frame of the installed version."""

import faulthandler
import os
import unittest
from importlib.metadata import version

import draughts
from draughts.engine import HubEngine, Limit

ENGINE = os.environ["DAMENGINE"]
IS_OLD = version("pydraughts") == "0.5.7"
VARIANTS = [
    "standard",
    "english",
    "italian",
    "russian",
    "brazilian",
    "frisian",
    "frysk!",
    "antidraughts",
    "breakthrough",
    "turkish",
]


class EveryGame(unittest.TestCase):
    def start(self, variant, **options):
        engine = HubEngine([ENGINE, "hub"])
        self.addCleanup(engine.kill_process)
        numbering = "index" if IS_OLD else "pydraughts"
        engine.configure({"variant": variant, "numbering": numbering, "tt-size": 16, **options})
        engine.init()
        return engine

    def test_the_stronger_side_wins_with_legal_moves(self):
        for variant in VARIANTS:
            with self.subTest(variant):
                weak = self.start(variant, eval="basic", search="alphabeta"), Limit(depth=2)
                sides = [weak, (self.start(variant), Limit(nodes=30000))]
                board = draughts.Game(variant) if IS_OLD else draughts.Board(variant)
                second_player = draughts.WHITE + draughts.BLACK - turn(board)
                while not board.is_over():
                    engine, limit = sides[turn(board) == second_player]
                    play(board, engine.play(board, limit, ponder=False).move)
                self.assertEqual(board.get_winner() if IS_OLD else board.winner(), second_player)


def turn(board):
    return board.whose_turn() if IS_OLD else board.turn


def play(board, move):
    legal = board.legal_moves()[0] if IS_OLD else [each.board_move for each in board.legal_moves()]
    if move.board_move not in legal:
        raise AssertionError(f"{move.board_move} is not among {legal}")
    board.push(move.board_move if IS_OLD else move)


if __name__ == "__main__":
    # The client waits for ever when a dialogue goes wrong.
    faulthandler.dump_traceback_later(400, exit=True)
    unittest.main(warnings="ignore")
