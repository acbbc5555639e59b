"""The HTML report of `analyze`, in a real browser."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ENGINE = os.environ["DAMENGINE"]
DATA = Path(__file__).parent.parent / "data"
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
"""


class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        in_order = (DATA / "page/notes-in-order.pdn").read_text(encoding="utf-8")
        Path(folder.name, "a.pdn").write_text(f"{GAMES}\n{in_order}", encoding="utf-8")
        command = [ENGINE, "analyze", "a.pdn", "--nodes=20000", "--html=a.html"]
        subprocess.run(command, cwd=folder.name, capture_output=True)
        cls.url = Path(folder.name, "a.html").as_uri()
        playwright = sync_playwright().start()
        cls.addClassCleanup(playwright.stop)
        names = ["chromium", "google-chrome", "Google Chrome"]
        program = next(filter(None, map(shutil.which, names)))
        cls.browser = playwright.chromium.launch(executable_path=program)

    def open(self, width):
        page, troubles = self.browser.new_page(viewport={"width": width, "height": 740}), []
        for event in "dialog", "pageerror", "console":
            page.on(event, lambda trouble: troubles.append(trouble))
        page.on("request", lambda request: request.url == self.url or troubles.append(request))
        self.addCleanup(self.assertEqual, troubles, [])
        page.goto(self.url)
        return page

    def test_the_board_follows_keys_buttons_the_graph_and_the_better_line(self):
        page = self.open(1200)
        white, note = page.locator("#board .white"), page.locator("#note")
        expect(white).to_have_count(20)
        page.keyboard.press("ArrowRight")
        expect(note).to_contain_text("1. 32-28")
        page.click("#fault")
        expect(note).to_contain_text("Blunder by White")
        expect(page.locator("#graph circle")).to_have_count(2)
        width = page.locator("#graph").bounding_box()["width"]
        page.click("#graph", position={"x": width - 5, "y": 20})
        expect(note).to_contain_text("Missed combination by Black")
        page.locator(".better").last.get_by_role("button", name="23-29").click()
        for _ in range(4):
            page.click("#forward")
        expect(white).to_have_count(17)
        page.click("#leave")
        expect(note).to_contain_text("2... 12-18")
        expect(page.locator("#leave")).to_be_hidden()
        page.click("#first")
        expect(white).to_have_count(20)

    def test_names_and_comments_stay_text(self):
        page = self.open(1200)
        page.click("#forward")
        expect(page.locator("h1")).to_have_text(f"{NAME} – Zoë")
        expect(page.locator("#note")).to_contain_text(COMMENT)
        expect(page.locator("img, b")).to_have_count(0)

    def test_a_bad_game_is_shown_as_far_as_it_goes(self):
        page = self.open(1200)
        page.select_option("#games", index=1)
        expect(page.locator("#error")).to_contain_text("99")
        page.select_option("#games", label="4. White – Black (error)")
        expect(page.locator("#board rect")).to_have_count(32)
        expect(page.locator("#board .crown")).to_have_count(1)
        expect(page.locator("#moves button")).to_have_count(2)
        expect(page.locator("#error")).to_contain_text("c1-c3")

    def test_the_users_notes_stand_beside_ours_and_can_be_copied(self):
        page = self.open(1200)
        expect(page.locator("#moves")).to_contain_text("1. 32-28!")
        expect(page.locator("#moves .variation .comment")).to_have_text("Тоже")
        expect(page.locator("#moves .clock")).to_have_text("09:58")
        expect(page.locator("#counts tr").last.locator("td").nth(1)).to_have_text("1")
        page.get_by_role("button", name="17-21?").click()
        expect(page.locator("#line")).to_have_value("1. 31-27 17-21")
        self.assertRegex(page.input_value("#fen"), "^W:W27,32,.*,21$")
        page.keyboard.press("Escape")
        expect(page.locator("#note")).to_contain_text("1. 32-28")

    def test_comments_and_variations_are_shown_in_the_order_in_which_they_were_written(self):
        page = self.open(1200)
        page.select_option("#games", label="5. Петров – Иванов")
        written = ["Зевок! Надо было", "2. 38-32", "с равной игрой, или", "2. 33-29", "с разменом."]
        parts = page.locator("#moves > .comment, #moves > .variation > button:first-child")
        expect(parts).to_have_text(written)

    def test_the_selector_follows_back_and_leaves_the_arrows_to_the_game(self):
        page = self.open(1200)
        page.focus("#games")
        page.select_option("#games", index=2)
        expect(page.locator("#facts")).to_contain_text("1-0, Анна (Black) won")
        page.keyboard.press("ArrowRight")
        expect(page.locator("#note")).to_contain_text("31. 14x23 Black wins")
        expect(page.locator("h1")).to_have_text("Анна – Bob")
        page.go_back()
        expect(page.locator("h1")).to_contain_text("Zoë")
        expect(page.locator("#games")).to_have_value(f"1. {NAME} – Zoë")

    def test_it_fits_a_phone(self):
        for width in 320, 375:
            page = self.open(width)
            page.click("#last")
            self.assertEqual(page.evaluate("document.documentElement.scrollWidth"), width)
            expect(page.locator("#board")).to_be_in_viewport(ratio=1)
            expect(page.locator("[aria-current]")).to_be_in_viewport(ratio=0.9)
            self.assertGreater(page.locator("#board").bounding_box()["width"], width - 40)
            self.assertGreaterEqual(page.locator("#forward").bounding_box()["height"], 44)


if __name__ == "__main__":
    unittest.main()
