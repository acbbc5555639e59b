"""lidraughts-bot plays each of its variants against random moves, from a server on loopback.

usage: DAMENGINE=PROGRAM python through_lidraughts_bot.py BOT_FOLDER
Run it with a Python that has the bot's requirements. `scripts/test.sh` does not, as it has no bot.
"""

import faulthandler
import json
import os
import queue
import random
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import draughts

ENGINE = Path(os.environ["DAMENGINE"]).resolve()
VARIANTS = [
    ("Standard", "startpos"),
    ("From Position", "B:W27,28,32,33,34,37,38,39,43,45,49:B7,8,11,12,13,15,16,18,19,24,25"),
    ("Breakthrough", "startpos"),
    ("Antidraughts", "startpos"),
    ("Frisian", "startpos"),
    ("Frysk!", "startpos"),
    ("Russian", "startpos"),
    ("Brazilian", "startpos"),
]
CLOCK = {"wtime": 3000, "btime": 3000, "winc": 0, "binc": 0}
events, states, hops = queue.Queue(), {}, queue.Queue()


class Site(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        if self.path == "/api/stream/event":
            self.stream(events)
        elif self.path.startswith("/api/bot/game/stream/"):
            self.stream(states[self.path.split("/")[-1]])
        else:
            self.answer({"id": "bot", "username": "bot", "title": "BOT", "nowPlaying": []})

    def do_POST(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if "/move/" in self.path:
            hops.put(self.path.split("/move/")[1][:4])
        self.answer({"ok": True})

    def answer(self, value):
        body = json.dumps(value).encode()
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def stream(self, source):
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for value in iter(source.get, None):
            line = json.dumps(value).encode() + b"\n"
            self.wfile.write(b"%x\r\n%s\r\n" % (len(line), line))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass


class Bot(unittest.TestCase):
    def setUp(self):
        site = ThreadingHTTPServer(("127.0.0.1", 0), Site)
        threading.Thread(target=site.serve_forever, daemon=True).start()
        folder = self.enterContext(tempfile.TemporaryDirectory())
        engine = {
            "dir": str(ENGINE.parent),
            "name": ENGINE.name,
            "engine_argument": "hub",
            "protocol": "hub",
            "ponder": True,
            "hub_options": {
                "variety": True,
                "book-ply": 20,
                "bb-size": "auto",
                # Without it the first move takes ten seconds.
                "go_commands": {"movetime": 100},
            },
        }
        url = f"http://127.0.0.1:{site.server_port}/"
        config = {"token": "none", "url": url, "engine": engine, "challenge": {"concurrency": 1}}
        Path(folder, "config.yml").write_text(json.dumps({**config, "move_overhead": 2000}))
        self.log = Path(folder, "log")
        command = [sys.executable, BOT / "lidraughts-bot.py", "-v", "--logfile", self.log]
        errors = self.enterContext(self.log.open("a"))
        bot = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors, start_new_session=True
        )
        self.addCleanup(bot.wait)
        self.addCleanup(os.killpg, bot.pid, signal.SIGKILL)

    def test_it_wins_every_variant(self):
        for number, (variant, fen) in enumerate(VARIANTS):
            with self.subTest(variant):
                side = [draughts.WHITE, draughts.BLACK][number % 2]
                self.assertEqual(self.play(f"game{number}", variant, fen, side), side)
        log = self.log.read_text()
        self.assertIn("go ponder", log)
        self.assertNotIn("error message", log)
        self.assertNotIn("Traceback", log)

    def play(self, name, variant, fen, side):
        board, moves, chance = draughts.Game(variant.lower(), fen), [], random.Random(1)
        players = [{"name": "bot"}, {"name": "random"}][:: 1 if side == draughts.WHITE else -1]
        state = {"type": "gameState", "moves": "", "status": "started", **CLOCK}
        states[name] = stream = queue.Queue()
        start = {"id": name, "variant": {"name": variant}, "initialFen": fen, "state": state}
        stream.put({**start, "white": players[0], "black": players[1]})
        events.put({"type": "gameStart", "game": {"id": name}})
        while not board.is_over():
            mover = board.whose_turn()
            own = iter(chance.choice(board.legal_moves()[0]))
            legal, turn = board.legal_moves()[0], []
            while board.whose_turn() == mover:
                hop = hops.get(timeout=30) if mover == side else "{:02}{:02}".format(*next(own))
                board.push_str_move(hop)
                moves.append(hop)
                turn.append([int(hop[:2]), int(hop[2:])])
            self.assertIn(turn, legal)
            stream.put({**state, "moves": " ".join(moves)})
        stream.put(None)
        return board.get_winner()


if __name__ == "__main__":
    BOT = Path(sys.argv.pop(1)).resolve()
    faulthandler.dump_traceback_later(600, exit=True)
    unittest.main()
