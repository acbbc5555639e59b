"""Whole games through pydraughts, whose own rules check every move."""

import faulthandler
import json
import os
import re
import subprocess
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from draughts import Board, Move
from draughts.engine import DXPEngine, HubEngine, Limit
from draughts.PDN import PDNReader
from written_games import annotated_games, last_positions, run

ENGINE = os.environ["DAMENGINE"]
ENGLISH = {"variant": "english", "numbering": "pydraughts"}


class Hub(unittest.TestCase):
    def start(self, options):
        engine = HubEngine([ENGINE, "hub"])
        self.addCleanup(lambda: engine.p.poll() is None and engine.kill_process())
        engine.configure({"tt-size": 18, "book": False, **options})
        engine.init()
        return engine

    def play_pondering(self, variant, options):
        """One engine ponders on a clock, while a weaker one thinks."""
        ponderer, other = self.start({**options, "ponder": True}), self.start(options)
        board, clock, hits, misses = Board(variant), Limit(time=0.3, inc=0.01), 0, 0
        result = ponderer.play(board, clock, ponder=False)
        while True:
            self.assertIn("score", result.info)
            board.push(result.move)
            if board.is_over():
                break
            expected, pondering = result.ponder, None
            if expected is not None:
                ahead = board.copy()
                ahead.push(expected)
                if ahead.legal_moves():
                    pondering = self.pool.submit(ponderer.play, ahead, clock, True)
                    while ponderer._last_sent != "go ponder" and not pondering.done():
                        time.sleep(0.001)
            reply = other.play(board, Limit(depth=3), ponder=False).move
            board.push(reply)
            is_hit = pondering is not None and reply.board_move == expected.board_move
            if pondering is not None:
                ponderer.ponderhit() if is_hit else ponderer.stop()
                result = pondering.result()
            if board.is_over():
                break
            if not is_hit:
                result = ponderer.play(board, clock, ponder=False)
            hits, misses = hits + is_hit, misses + (not is_hit)
        self.assertGreater(min(hits, misses), 0)
        ponderer.ping()
        ponderer.quit()
        self.assertEqual(ponderer.p.wait(), 0)

    def setUp(self):
        self.pool = ThreadPoolExecutor(1)

    def test_international_with_clocks_and_pondering(self):
        self.play_pondering("standard", {})

    def test_english_with_clocks_and_pondering(self):
        self.play_pondering("english", ENGLISH)

    def test_every_kind_of_limit(self):
        engine, board = self.start({}), Board()
        for limit in Limit(movetime=0.01), Limit(nodes=500), Limit(depth=4), Limit(time=1, inc=2):
            board.push(engine.play(board, limit, ponder=False).move)
        self.assertEqual(len(board.move_stack), 4)


class Dxp(unittest.TestCase):
    def test_a_whole_game_as_either_colour(self):
        for engine_opens in True, False:
            command = [ENGINE, "dxp", "--listen", "0", "--depth", "6"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
                self.addCleanup(process.kill)
                port = process.stdout.readline().strip().rsplit(":", 1)[1]
                engine, board = DXPEngine(options={"port": port}, initial_time=60), Board()
                while not board.is_over():
                    if (len(board.move_stack) % 2 == 0) == engine_opens:
                        board.push(engine.play(board).move)
                    else:
                        board.push(board.legal_moves()[0])
                engine.quit()
                self.assertEqual(process.wait(), 0)
                self.assertIn("game 1: win", process.stdout.read())


class Pdn(unittest.TestCase):
    def read_back(self, variant, *options):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "set-up.fen").write_text("W:W21-28:B5-12\nB:W21-28:B5-12\n")
            engines = ["--engine", "depth=3", "--engine", "name='a \"b\" (c' depth=1"]
            play = [ENGINE, "match", "--variant", variant, "--games=4", "--pdn=a.pdn", *engines]
            subprocess.run([*play, *options], cwd=folder, check=True, capture_output=True)
            check = [ENGINE, "pdn", "check", "--json", "a.pdn"]
            ours = subprocess.check_output(check, cwd=folder, text=True).splitlines()
            theirs = PDNReader(filename=str(Path(folder, "a.pdn"))).games
        self.assertEqual(len(theirs), 4)
        for checked, game in zip(map(json.loads, ours), theirs, strict=True):
            board = Board(game.variant, game.tags.get("FEN", "startpos"))
            if game.tags.get("FEN", "").startswith("B"):
                # It then lists the first move twice, even in files that it wrote itself.
                self.assertEqual(game.moves.pop(0), game.moves[0])
            for move in game.moves:
                # Its Move knows only x, where PDN has a colon in Russian.
                board.push(Move(board, pdn_move=move))
            self.assertEqual(len(game.moves), checked["plies"])
            self.assertEqual(pieces(board.fen), pieces(checked["fen"]))
            self.assertEqual((game.game_ending, game.tags["Result"]), ("*", checked["result"]))

    def test_our_games_are_read_back(self):
        for variant in "standard", "english", "italian", "russian", "brazilian", "frisian":
            self.read_back(variant)
        for variant in "standard", "english":
            self.read_back(variant, "--openings", "set-up.fen")


def pieces(fen):
    def number(name):
        return str((8 - int(name[2])) * 4 + "abcdefgh".index(name[1]) // 2 + 1)

    fen = re.sub("([a-h])([1-8])", number, fen)
    return [sorted(side[1:].split(",")) for side in fen.split(":")[1:]]


class WrittenGames(unittest.TestCase):
    def check(self, text: str) -> None:
        games = PDNReader(pdn_text=text).games
        for game, (plies, _) in zip(games, last_positions(text), strict=True):
            board = Board(game.variant, game.tags.get("FEN", "startpos"))
            for move in game.moves:
                board.push(Move(board, pdn_move=move))
            self.assertEqual(len(board.move_stack), plies, game.pdn_text)

    def test_annotated_games_open_whole(self) -> None:
        for variant in ["normal", "english", "italian", "russian", "brazilian", "frisian"]:
            self.check(annotated_games(variant, count=2))

    def test_any_comment_and_numbering_opens_when_written_for_it(self) -> None:
        games = """[GameType "20"] 1. 32-28 {a 2-0 lead} (1. 33-28 {1) calm} 18-23) 19-23 2. 28x19 *
            [GameType "21"] [FEN "W:W23:B3"] 1... 23-18 2. 3-8 18-14 3. 8-11 *"""
        self.check(run("pdn", "rewrite", "--for", "pydraughts", "-", text=games))


if __name__ == "__main__":
    # The client waits for ever when a dialogue goes wrong.
    faulthandler.dump_traceback_later(400, exit=True)
    unittest.main(warnings="ignore")
