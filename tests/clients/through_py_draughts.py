"""Whole games through py-draughts, which hangs if the line it waits for arrives with others."""

import faulthandler
import os
import unittest

import draughts
from draughts import StandardBoard
from draughts.engines.hub import HubEngine
from written_games import annotated_games, last_positions, run

ENGINE = os.environ["DAMENGINE"]


class Hub(unittest.TestCase):
    def test_a_whole_game(self):
        with (
            HubEngine(ENGINE, depth_limit=10) as white,
            HubEngine(ENGINE, depth_limit=1) as black,
        ):
            board = StandardBoard()
            white.new_game()
            plies = 0
            while not board.game_over:
                move, score = (white, black)[plies % 2].get_best_move(board, with_evaluation=True)
                self.assertLess(abs(score), 100)
                board.push(move)
                plies += 1
            self.assertEqual(board.result, "1-0")
            self.assertTrue(white.ping())

    def test_a_time_limit(self):
        with HubEngine(ENGINE, time_limit=0.05) as engine:
            board = StandardBoard()
            self.assertIn(engine.get_best_move(board), list(board.legal_moves))

    def test_many_starts_and_bursts_of_output(self):
        for _ in range(20):
            with HubEngine(ENGINE, depth_limit=6) as engine:
                board = StandardBoard()
                for _ in range(20):
                    move = engine.get_best_move(board)
                    self.assertIn(move, list(board.legal_moves))
                    board.push(move)


class Pdn(unittest.TestCase):
    def check(self, board_type: type, text: str) -> None:
        games = text.split("*\n\n")[:-1]
        for game, (_, fen) in zip(games, last_positions(text), strict=True):
            self.assertEqual(board_type.from_pdn(game).fen, board_type.from_fen(fen).fen, game)

    def test_annotated_games_open_whole(self) -> None:
        for variant in ["standard", "russian", "brazilian", "frisian"]:
            self.check(getattr(draughts, f"{variant.title()}Board"), annotated_games(variant))
        english = run(
            "pdn", "rewrite", "--for", "py-draughts", "-", text=annotated_games("english")
        )
        self.check(draughts.AmericanBoard, english)

    def test_a_draw_with_a_move_that_looks_like_its_result(self) -> None:
        game = '[GameType "20"] [FEN "W:WK1:B5"] 1. 1-12 5-10 1-1'
        self.check(StandardBoard, run("pdn", "rewrite", "-", text=game))


if __name__ == "__main__":
    faulthandler.dump_traceback_later(400, exit=True)
    unittest.main(warnings="ignore")
