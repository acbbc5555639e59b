"""`play` and `analyze` on a real terminal: completion, colours and progress."""

import faulthandler
import fcntl
import os
import pty
import struct
import tempfile
import termios
import unittest
from pathlib import Path

ENGINE = os.environ["DAMENGINE"]
COLOUR = b"\x1b[48;5;"


class Terminal(unittest.TestCase):
    def start(self, *arguments, **variables):
        inherited = {key: value for key, value in os.environ.items() if "COLOR" not in key}
        self.process, self.terminal = pty.fork()
        if self.process == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 40, 80, 0, 0))
            os.execve(ENGINE, [ENGINE, *arguments], {**inherited, "TERM": "xterm", **variables})
        self.addCleanup(os.close, self.terminal)

    def type(self, keys, awaited):
        os.write(self.terminal, keys)
        seen = b""
        while awaited not in seen:
            seen += os.read(self.terminal, 4096)
        return seen

    def assert_exits_well(self):
        self.assertEqual(os.waitpid(self.process, 0)[1], 0)

    def test_tab_completes_moves_and_an_interrupt_loses_nothing(self):
        self.start("play", "--depth=2")
        self.assertIn(COLOUR, self.type(b"", b"white> "))
        self.assertIn(b"32-27", self.type(b"32-2\t", b"32-28"))
        self.type(b"\x1535\t", b"-30")
        self.type(b"\r", b"damengine plays")
        self.wait_for_the_prompt()
        self.type(b"\x03", b"1. 35-30")
        self.assert_exits_well()

    def wait_for_the_prompt(self):
        """The line editor has taken the terminal once that no longer makes signals."""
        while termios.tcgetattr(self.terminal)[3] & termios.ISIG:
            pass

    def test_no_color_leaves_a_board_of_letters(self):
        self.start("play", "--variant=english", NO_COLOR="1")
        board = self.type(b"", b"black> ")
        self.assertNotRegex(board, rb"\x1b\[[\d;]*m")
        self.assertIn(b"b     b     b     b", board)
        os.write(self.terminal, b"\x04")
        self.assert_exits_well()

    def test_analysis_shows_its_progress(self):
        with tempfile.TemporaryDirectory() as folder:
            game = Path(folder, "a.pdn")
            game.write_text("1. 32-28 18-23 2. 37-32 *")
            self.start("analyze", str(game))
            self.assertRegex(self.type(b"", b"are marked"), rb"Searching.*\d/4")
            self.assert_exits_well()


if __name__ == "__main__":
    faulthandler.dump_traceback_later(200, exit=True)
    unittest.main()
