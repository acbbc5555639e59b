"""The HTML report of `analyze`, in a real browser."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from browser import DATA, PHONE, BrowserTest, Tab
from playwright.sync_api import expect

ENGINE = os.environ["DAMENGINE"]
NAME = "</script><img src=x onerror=alert(1)>" + "W" * 100
COMMENT = "<!-- <b>bold</b> & <script>alert(2)</script>"
GAMES = f"""[White "{NAME}"] [Black "Zoë"] [GameType "20"]
1. 32-28! {{{COMMENT}}} (1. 31-27 {{Тоже}} 19-23 (1... 17-21?)) 18-23 {{[%clk 0:09:58]}}
2. 37-32 12-18 *

[FEN "W:W99:B1"] *

[GameType "21"] [Black "Анна"] [White "Bob"] [FEN "B:W18:B14"]
31. 14x23 1-0

[GameType "25"] [FEN "W:WKa1,c1:Bh8,a7"]
1. a1-b2 a7-b6 2. c1-c3 *

[GameType "20"] [Result "0-0"]
1. 32-28 $14 {{One.

Two.}} *
"""


class Report(BrowserTest):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        files = [DATA / f"page/{name}.pdn" for name in ("notes-in-order", "typo-in-variation")]
        texts = [GAMES, *(file.read_text(encoding="utf-8") for file in files)]
        (cls.folder / "a.pdn").write_text("\n".join(texts), encoding="utf-8")
        cls.analyze("a.pdn --html=a.html")

    @classmethod
    def analyze(cls, arguments: str, text: str = "") -> str:
        command = [ENGINE, "analyze", "--nodes=20000", *arguments.split()]
        done = subprocess.run(command, cwd=cls.folder, input=text.encode(), capture_output=True)
        return done.stdout.decode()

    def report(self, game: int = 1, file: str = "a.html", **device: Any) -> Tab:
        url = (self.folder / file).as_uri()
        page = self.watched(self.context(**device), lambda other: other == url)
        page.goto(f"{url}#{game}")
        return Tab(page)

    def test_the_board_follows_keys_buttons_the_graph_and_the_better_line(self) -> None:
        tab = self.report()
        white, verdict = tab.pieces("White"), tab.find(".verdict")
        expect(white).to_have_count(20)
        tab.press("ArrowRight")
        expect(verdict).to_contain_text("1. 32-28")
        tab.click("Next ?")
        expect(verdict).to_contain_text("Blunder by White")
        expect(tab.find(".graph circle")).to_have_count(2)
        graph = tab.find(".graph")
        graph.click(position={"x": graph.evaluate("(it) => it.clientWidth") - 5, "y": 20})
        expect(verdict).to_contain_text("Missed combination by Black")
        tab.find(".better").last.get_by_role("button", name="23-29").click()
        tab.click(*4 * ["Forward"])
        expect(white).to_have_count(17)
        tab.click("Back to the game")
        expect(verdict).to_contain_text("2... 12-18")
        tab.click("Start")
        expect(white).to_have_count(20)

    def test_the_users_notes_stand_beside_ours_and_stay_text(self) -> None:
        tab = self.report()
        expect(tab.find("h1")).to_have_text(f"{NAME} – Zoë")
        expect(tab.comments).to_have_text([COMMENT, "Тоже"])
        expect(tab.find("img, b, script:visible")).to_have_count(0)
        expect(tab.main_line.first).to_have_text("32-28!")
        expect(tab.find(".moves .clock")).to_have_text("09:58")
        expect(tab.find(".performances tr").last.locator("td").last).to_have_text("1")
        tab.click("1... 17-21?")
        tab.press("Escape")
        expect(tab.current).to_have_text("32-28!")

    def test_a_bad_game_or_variation_is_shown_as_far_as_it_goes(self) -> None:
        tab = self.report(2)
        expect(tab.page.get_by_role("alert")).to_contain_text("99")
        tab.page.select_option("select", label="4. White – Black (error)")
        expect(tab.find("[data-square]")).to_have_count(32)
        expect(tab.pieces("White king")).to_have_count(1)
        expect(tab.main_line).to_have_count(2)
        expect(tab.page.get_by_role("alert")).to_contain_text("c1-c3")
        tab.page.select_option("select", index=6)
        rest = ["1. 33-22", "key idea", "1... 19-23", "2. 31-27", "second"]
        expect(tab.find(".variation :is(.unplayed, .comment)")).to_have_text(rest)

    def test_comments_and_variations_are_shown_in_the_order_written(self) -> None:
        written = ["Зевок! Надо было", "2. 38-32", "с равной игрой, или", "2. 33-29", "с разменом."]
        parts = self.report(6).find(".notes > .comment, .notes > .variation > button:first-child")
        expect(parts).to_have_text(written)

    def test_glyphs_paragraphs_a_double_forfeit_and_a_game_without_mistakes(self) -> None:
        tab = self.report(5)
        expect(tab.page.get_by_title("White is slightly better")).to_have_text("+=")
        self.assertEqual(tab.comments.inner_text(), "One.\n\nTwo.")
        expect(tab.find(".facts")).to_contain_text("0-0, lost by both")
        tab.click("Next ?")
        expect(tab.find(".verdict")).to_contain_text("No move of this game is marked")

    def test_what_is_copied_replays_as_the_same_game_and_the_keys_go_on(self) -> None:
        for number, variant, first in (3, "english", "14x23"), (4, "russian", "a1-b2"):
            tab = self.report(number, permissions=["clipboard-read", "clipboard-write"])
            for label, moves in ("FEN", []), ("Moves", [first]):
                tab.click(f"Copy {label}")
                expect(tab.button(f"Copy {label}")).to_have_text("Copied")
                copied = tab.page.evaluate("navigator.clipboard.readText()")
                game = json.loads(self.analyze("- --json", copied))["games"][0]
                played = [move["move"] for move in game["moves"][:1]]
                self.assertEqual((game["variant"], game["error"], played), (variant, None, moves))
            tab.page.get_by_role("textbox", name="Moves").focus()
            tab.press("ArrowRight")
            expect(tab.current).to_contain_text(first)

    def test_a_reload_and_back_return_to_the_move_that_was_shown(self) -> None:
        tab = self.report()
        tab.click("1... 17-21?")
        tab.page.reload()
        expect(tab.current).to_have_text("1... 17-21?")
        tab.page.focus("select")
        tab.page.select_option("select", index=2)
        expect(tab.find(".facts")).to_contain_text("1-0, Анна (Black) won")
        tab.press("ArrowRight")
        expect(tab.find(".verdict")).to_contain_text("31. 14x23 Black wins")
        expect(tab.find("h1")).to_have_text("Анна – Bob")
        tab.page.go_back()
        expect(tab.current).to_have_text("1... 17-21?")
        expect(tab.find("select")).to_have_value("0")

    def test_judged_variations_and_the_lines_of_a_position_are_shown(self) -> None:
        self.analyze("- --variations --html=b.html", "1. 32-28 18-23 2. 38-32 (2. 37-32) *")
        tab = self.report(file="b.html")
        tab.variations.get_by_text("37-32??").click()
        expect(tab.find(".verdict")).to_contain_text("Blunder by White")
        expect(tab.find(".variation .better")).to_contain_text("Better")
        self.analyze("--moves=32-28 --html=c.html")
        tab = self.report(file="c.html")
        expect(tab.find(".verdict")).to_contain_text("1. 32-28")
        expect(tab.find(".verdict")).to_contain_text("draw")
        expect(tab.find(".variation")).to_have_count(2)
        expect(tab.find(".graph, .performances").or_(tab.button("Next ?"))).to_have_count(0)

    def test_a_phone_shows_the_board_the_verdict_and_the_move_together(self) -> None:
        for width in 320, 390:
            tab = self.report(**{**PHONE, "viewport": {"width": width, "height": 720}})
            tab.click("End")
            self.assertEqual(tab.page.evaluate("document.documentElement.scrollWidth"), width)
            for part in tab.find(".board"), tab.find(".verdict"), tab.current:
                expect(part).to_be_in_viewport(ratio=0.99)
            board, forward = tab.find(".board").bounding_box(), tab.button("Forward").bounding_box()
            assert board and forward
            self.assertGreater(board["width"], width - 40)
            self.assertGreaterEqual(forward["height"], 44)


if __name__ == "__main__":
    unittest.main()
