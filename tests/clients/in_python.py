"""The Python package, as it is installed."""

import _thread
import copy
import doctest
import io
import json
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path
from xml.etree import ElementTree

import damengine
from damengine import Book, Engine, Game, Record, find, read_pdn, read_records, read_selfplay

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

    def test_a_tree_is_edited_and_keeps_what_is_not_legal(self):
        text = '[Site "x"] 1. 32-28 {[%clk 0:01] a} ({b} 1. 31-27) {c} (1. 33-22 {typo} 19-23) *'
        record = Record.from_pdn(text, "normal")
        main, other, typo = record.root.variations
        self.assertEqual((main.comment, other.starting_comment), ("a c", "b"))
        self.assertEqual((typo.move, typo.text, typo.comment), (None, "33-22", "typo"))
        self.assertIn("illegal move", typo.error)

        last = other.add_line(["19-23", "33-28"])
        last.promote_to_main()
        main.comment = "new"
        del record.tags["Site"]
        self.assertEqual([node.move for node in record.mainline()], last.game().moves)
        self.assertEqual((last.parent.parent, main.command("clk")), (other, "0:01"))
        self.assertIn("1. 33-22 {typo} 19-23 )", " ".join(record.pdn().split()))
        self.assertNotIn("Site", record.pdn())
        for twin in copy.deepcopy(record), pickle.loads(pickle.dumps(record)):
            self.assertEqual(twin.pdn(), record.pdn())

        other.delete()
        self.assertEqual(record.mainline(), [main])
        for cause, call in [
            ("deleted", lambda: last.comment),
            ("illegal move", lambda: main.add_line(["19-23", "1-2"])),
            ("not legal", lambda: typo.add_variation("19-23")),
            ("not a mark", lambda: setattr(main, "marks", "good")),
            ("cannot be deleted", record.root.delete),
        ]:
            self.assertRaisesRegex(ValueError, cause, call)
        self.assertEqual(main.variations, [])

    def test_a_review_and_a_solution_are_those_of_the_program(self):
        def run(*arguments, text):
            command = [PROGRAM, *arguments, "-", "--nodes=20000"]
            return subprocess.check_output(
                command, input=text, text=True, stderr=subprocess.DEVNULL
            )

        text = '[GameType "20"] 1. 32-28 {mine} 18-23 2. 37-32 12-18 *'
        (record,) = read_records(io.StringIO(text))
        review = Engine(threads=2).review(record, nodes=20_000)
        self.assertEqual(review.record.pdn(), run("analyze", "--pdn=-", text=text))
        self.assertEqual([player.blunders for player in review.players], [1, 1])
        self.assertEqual(review.moves[2].node.marks, "??")
        self.assertNotIn("%eval", record.pdn())

        fen = "W:W28,32,37:B10,17,19"
        solution = Engine().solve(Game(fen=fen), nodes=20_000)
        said = json.loads(run("solve", "--json", text=fen))
        self.assertEqual(
            (solution.verdict, solution.is_proven, solution.score, len(solution.moves)),
            (said["verdict"], said["proven"], said["score"], len(said["moves"])),
        )

    def test_an_endless_review_or_solution_can_be_interrupted(self):
        record = Record.from_pdn("1. 32-28 19-23 *")
        for call, subject in (Engine().review, record), (Engine().solve, Game()):
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.2, _thread.interrupt_main).start()
                call(subject, time=1e6)

    def test_the_best_known_draw_needs_no_set_up(self):
        game = Game(fen="W:WK4,K16,K49:BK46")
        solution = Engine().solve(game)
        self.assertEqual((solution.verdict, solution.is_proven), ("draw", True))
        self.assertEqual(Engine().search(game, depth=4).lines[0].wdl, (0, 1, 0))

    @unittest.skipUnless(sys.platform == "linux", "only Linux lets a test move the cache")
    def test_solved_tables_are_kept_for_the_next_process(self):
        code = "import damengine as d; d.Engine().probe(d.Game('english', 'W:WK29,K30,K31:BK1'))"
        with tempfile.TemporaryDirectory() as cache:
            environment = os.environ | {"XDG_CACHE_HOME": cache}
            subprocess.run([sys.executable, "-c", code], check=True, env=environment)
            self.assertTrue(Path(cache, "damengine/english.tables").is_file())

    def test_a_move_knows_its_squares_and_a_result_its_reason(self):
        game = Game(fen="W:W22:B8,18")
        (move,) = game.legal_move_objects()
        self.assertEqual((move.from_square, move.to_square, move.captures), (22, 2, [8, 18]))
        self.assertEqual((move.path, move.text, str(move)), ([22, 13, 2], "22x13x2", "22x2x8x18"))
        self.assertTrue(move.is_capture and move.is_promotion)
        twins = {move, game.parse_move("22x2"), copy.copy(move), pickle.loads(pickle.dumps(move))}
        self.assertEqual(len(twins), 1)
        self.assertRaisesRegex(ValueError, "illegal move", Game().play, move)
        self.assertRaises(TypeError, game.play, 22)
        self.assertEqual(Record(game).root.add_variation(move).move, str(move))
        self.assertIsNone(game.reason())
        game.play(move)
        self.assertEqual((game.result(), game.reason()), ("white", "no-move"))
        self.assertEqual(Game("russian").parse_move("22-18").text, "c3-d4")

    def test_a_listed_move_is_not_trusted_in_another_position(self):
        game = Game()
        first = game.legal_moves()[0]
        game.play(first)
        self.assertRaisesRegex(ValueError, "illegal move", game.play, first)
        reply = game.legal_moves()[0]
        game.undo()
        self.assertRaisesRegex(ValueError, "illegal move", game.play, reply)

    def test_games_are_found(self):
        (record,) = find(io.StringIO(GAMES), player="zoe", moves=["32-28"])
        self.assertEqual((record.found_ply, record.root.variations[0].comment), (1, "mine"))
        self.assertEqual(len(list(find(io.StringIO(GAMES), material="20:20", strict=False))), 2)
        for cause, text, conditions in [
            ("game 2, line 4", GAMES, {"material": "1:1"}),
            ("bad years", GAMES, {"year": 90}),
            ("winner must be", GAMES, {"winner": "me"}),
            ("no square", '[GameType "21"] 11-15 *', {"pattern": "W46"}),
        ]:
            with self.assertRaisesRegex(ValueError, cause):
                list(find(io.StringIO(text), **conditions))

    def test_variations_are_judged_on_request(self):
        record = Record.from_pdn("1. 32-28 18-23 2. 33-29 (2. 37-32 23-29) *")
        self.assertEqual(Engine().review(record, nodes=20_000).variations, [])
        ((blunder, _),) = Engine().review(record, nodes=20_000, variations=True).variations
        self.assertEqual((blunder.move, blunder.node.marks), ("37-32", "??"))

    def test_a_book_gives_the_moves_that_the_program_shows(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "a.book")
            games = b'[GameType "20"] 1. 32-28 2-0'
            subprocess.check_output([PROGRAM, "book", "import", "-", "--out", path], input=games)
            (known,) = Book(path).moves(Game())
            self.assertEqual((known.move, known.games, known.wins), ("32-28", 1, 1))
            self.assertRaisesRegex(ValueError, "for normal", Book(path).moves, Game("english"))
            self.assertRaises(FileNotFoundError, Book, Path(folder, "b.book"))
        shown = json.loads(subprocess.check_output([PROGRAM, "book", "show", "--json"]))["moves"]
        self.assertEqual(
            [(known.move, known.score) for known in Book().moves(Game())],
            [(known["move"], known["score"]) for known in shown],
        )

    def test_self_play_games_become_arrays_that_replay(self):
        with tempfile.TemporaryDirectory() as folder:
            play = ["selfplay", "--variant=italian", "--games=6", "--nodes=30", "--out", folder]
            subprocess.run([PROGRAM, *play], check=True, capture_output=True)
            arrays = read_selfplay(folder)
            self.assertRaises(FileNotFoundError, read_selfplay, Path(folder, "missing"))
        self.assertEqual({len(array) for array in arrays.values()}, {len(arrays["turn"])})
        self.assertEqual(set(arrays["game"]), set(range(6)))
        rows = zip(arrays["pieces"], arrays["turn"], arrays["move"].tolist(), strict=True)
        for pieces, turn, ends in rows:
            white, black = (
                ",".join(
                    f"{'K' * (abs(p) - 1)}{n}" for n, p in enumerate(pieces, 1) if p * sign > 0
                )
                for sign in (1, -1)
            )
            game = Game("italian", f"{'W' if turn > 0 else 'B'}:W{white}:B{black}")
            self.assertIn(ends, [[m.from_square, m.to_square] for m in game.legal_move_objects()])
        for number in range(6):
            for_white = (arrays["result"] * arrays["turn"])[arrays["game"] == number]
            self.assertEqual(len(set(for_white)), 1)
        # Scores and results are for the same side, so they agree where a game is decided.
        self.assertGreater((arrays["score"] * arrays["result"]).sum(), 0)

    def test_tables_are_probed(self):
        with tempfile.TemporaryDirectory() as folder:
            build = ["tables", "build", "--variant=english", "--pieces=2", "--dir", folder]
            subprocess.run([PROGRAM, *build], check=True, capture_output=True)
            engine = Engine(tables=Path(folder))
            self.assertEqual(engine.probe(Game("english", "B:W18:B14")), ("win", 1))
            self.assertIsNone(engine.probe(Game("english")))


if __name__ == "__main__":
    unittest.main()
