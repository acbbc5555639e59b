"""The Python package, as it is installed."""

import _thread
import copy
import doctest
import io
import pickle
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path
from xml.etree import ElementTree

import damengine
from damengine import Engine, Game, read_pdn

PROGRAM = Path(sys.executable).with_name("damengine")
GAMES = """[White "Zoë"] [GameType "20"]
1. 32-28 {mine} (1. 31-27) 19-23 *

[GameType "20"] 1. 32-22 *
"""


def load_tests(_loader, tests, _pattern):
    tests.addTests(doctest.DocTestSuite(damengine))
    manual = Path(__file__).parents[2] / "docs/python.md"
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    tests.addTests(doctest.DocFileSuite(str(manual), module_relative=False, optionflags=flags))
    return tests


class Package(unittest.TestCase):
    def test_every_game_is_played_out_written_and_read_back(self):
        engine = Engine(tt_size=12, eval="basic")
        for variant in [*damengine.VARIANTS, "continental hill=23,28"]:
            game = Game(variant)
            while game.result() is None and len(game.moves) < 120:
                game.play(engine.search(game, depth=1).best)
            (read,) = read_pdn(io.StringIO(game.pdn()))
            for other in read, copy.deepcopy(game), pickle.loads(pickle.dumps(game)):
                self.assertEqual(
                    (other.variant, other.moves, other.fen()), (variant, game.moves, game.fen())
                )

    def test_a_search_is_that_of_the_program_that_comes_with_it(self):
        said = subprocess.run([PROGRAM], input="go depth=6", capture_output=True, text=True).stdout
        answer = Engine().search(Game(), depth=6)
        self.assertIn(f" nodes={answer.nodes} ", said.splitlines()[-2])
        self.assertIn(f'pv="{" ".join(answer.pv)}"', said)

    def test_bad_input_raises_with_its_cause(self):
        game, engine = Game(), Engine(tt_size=10)
        for cause, call in [
            ("unknown variant", lambda: Game("chess")),
            ("no square '51'", lambda: Game(fen="W:W51:B1")),
            ("illegal move '32-22'", lambda: game.play("32-22")),
            ("no square", lambda: game.piece(10**30)),
            ("depth must be", lambda: engine.search(game, depth=-1)),
            ("time must be", lambda: engine.search(game, time=float("nan"))),
            ("multi-pv must be", lambda: engine.search(game, lines=0)),
            ("illegal move", lambda: engine.search(game, moves=["1-2"])),
            ("unknown parameter", lambda: Engine(thread=1)),
            ("tt-size", lambda: Engine(tt_size=36)),
            ("game 2, line 4", lambda: list(read_pdn(io.StringIO(GAMES)))),
        ]:
            self.assertRaisesRegex(ValueError, cause, call)
        self.assertRaises(IndexError, game.undo)
        self.assertRaises(FileNotFoundError, read_pdn, "missing.pdn")
        self.assertRaises(ZeroDivisionError, engine.search, game, callback=lambda _: 1 / 0)
        self.assertRaises(RuntimeError, engine.search, game, callback=lambda _: engine.new_game())

    def test_notes_and_users_text_survive(self):
        good, bad = read_pdn(io.BytesIO(GAMES.encode()), strict=False)
        good.tags["Black"] = 'a"] 1. 31-26 [x\\'
        self.assertIn("{mine} ( 1. 31-27 )", good.pdn())
        (again,) = read_pdn(io.StringIO(good.pdn()))
        self.assertEqual(
            [again.tags[side] for side in ("White", "Black")], ["Zoë", good.tags["Black"]]
        )
        self.assertIn("32-22", bad.error)
        self.assertEqual(len(ElementTree.fromstring(good._repr_svg_()).findall(".//{*}circle")), 40)

    def test_another_thread_runs_during_a_search_and_can_interrupt_it(self):
        began = threading.Event()
        threading.Thread(target=lambda: began.wait() and _thread.interrupt_main()).start()
        engine = Engine(tt_size=10)
        with self.assertRaises(KeyboardInterrupt):
            engine.search(Game(), time=1e6, callback=lambda _: began.set())
        self.assertLess(
            engine.search(Game(), time=1e6, callback=lambda line: line.depth < 2).depth, 50
        )

    def test_tables_are_probed(self):
        with tempfile.TemporaryDirectory() as folder:
            build = ["tables", "build", "--variant=english", "--pieces=2", "--dir", folder]
            subprocess.run([PROGRAM, *build], check=True, capture_output=True)
            engine = Engine(tables=Path(folder))
            self.assertEqual(engine.probe(Game("english", "B:W18:B14")), ("win", 1))
            self.assertIsNone(engine.probe(Game("english")))


if __name__ == "__main__":
    unittest.main()
