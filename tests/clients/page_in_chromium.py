"""The page and its worker, from a plain web server and in a real browser."""

import contextlib
import functools
import http.server
import json
import os
import re
import shutil
import subprocess
import threading
import unittest
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ENGINE, PAGE = os.environ["DAMENGINE"], os.environ["DAMENGINE_PAGE"]
DATA = Path(__file__).parent.parent / "data"
# Sends lines to a new worker, and returns its answers up to `done`. If `stops` is set, it sends
# `ping` and `stop` after the first answer.
ASK = """([lines, stops]) => new Promise((resolve) => {
  const [worker, answers] = [new Worker("damengine.js"), []];
  worker.onmessage = ({ data }) => {
    if (answers.push(data) === 1 && stops) worker.postMessage("ping\\nstop");
    if (data.startsWith("done")) resolve(answers);
  };
  for (const line of lines) worker.postMessage(line);
})"""
expect.set_options(timeout=120_000)


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle(self):
        # A reload cuts off any download that is under way.
        with contextlib.suppress(ConnectionError):
            super().handle()


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        server = http.server.ThreadingHTTPServer(
            ("127.0.0.1", 0), functools.partial(Quiet, directory=PAGE)
        )
        threading.Thread(target=server.serve_forever, daemon=True).start()
        cls.url = f"http://127.0.0.1:{server.server_port}/"
        playwright = sync_playwright().start()
        cls.addClassCleanup(playwright.stop)
        program = next(
            filter(None, map(shutil.which, ["chromium", "google-chrome", "Google Chrome"]))
        )
        cls.browser = playwright.chromium.launch(executable_path=program)

    def open(self, link="", **device):
        page, troubles = self.browser.new_page(**device), []
        for event in "dialog", "pageerror":
            page.on(event, lambda trouble: troubles.append(trouble))
        page.on("request", lambda request: self.url in request.url or troubles.append(request))
        self.addCleanup(self.assertEqual, troubles, [])
        self.addCleanup(page.close)
        page.goto(self.url + link)
        expect(page.locator("#status")).to_contain_text("to move")
        return page

    def square(self, page, name):
        box = (
            page.locator("#board g", has=page.locator(f"text='{name}'"))
            .locator("rect")
            .bounding_box()
        )
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def load(self, page, text):
        page.fill("#text", text)
        page.click("#load")

    def saved(self, page):
        with page.expect_download() as download:
            page.click("#save-pdn")
        return " ".join(download.value.path().read_text(encoding="utf-8").split())

    def annotate(self, page):
        page.click("#annotate")
        expect(page.locator("#annotate")).not_to_have_text("Annotate the game")
        expect(page.locator("#annotate")).to_have_text("Annotate the game")
        expect(page.locator("#error")).to_be_empty()

    def test_the_worker_searches_as_the_program_does_and_stops(self):
        page = self.open()
        for variant in "normal", "russian":
            lines = [f"set-param name=variant value={variant}", "level depth=8", "go think"]
            native = subprocess.run(
                [ENGINE], input="\n".join(lines), capture_output=True, text=True
            ).stdout
            texts = "\n".join(page.evaluate(ASK, [lines, False])), native.strip()
            self.assertEqual(*(re.sub(r"time=\S+ nps=\S+", "", text) for text in texts))
        answers = page.evaluate(ASK, [["go analyze"], True])
        self.assertTrue("pong" in answers and answers[-1].startswith("done move="))

    def test_a_game_is_played_by_click_drag_and_keys_and_outlives_a_reload(self):
        page = self.open()
        moves, status = page.locator("#moves button"), page.locator("#status")
        for name in "35", "30":
            page.mouse.click(*self.square(page, name))
        expect(moves).to_have_count(2)
        page.click("#undo")
        expect(moves).to_have_count(0)
        # From the start, since the engine's random reply may leave a capture due.
        page.fill("#move", "46-41")
        page.keyboard.press("Enter")
        expect(page.locator("#error")).to_contain_text("41 is occupied")
        page.mouse.move(*self.square(page, "31"))
        page.mouse.down()
        page.mouse.move(*self.square(page, "26"), steps=3)
        page.mouse.up()
        expect(moves).to_have_count(2)
        page.fill("#move", page.locator("#legal option").first.text_content())
        page.keyboard.press("Enter")
        expect(moves).to_have_count(4)
        played = page.inner_text("#moves")
        page.reload()
        expect(status).to_contain_text("White to move")
        self.assertEqual((page.inner_text("#moves"), played[:8]), (played, "1. 31-26"))
        page.select_option("#variant", "english")
        page.select_option("#colour", "White")
        expect(moves).to_have_count(1)
        expect(page.locator("#board rect")).to_have_count(32)

    def test_captures_with_the_same_ends_are_chosen_by_touch_on_a_phone(self):
        link = "#variant=english&fen=W:W27:B15,16,23,24"
        page = self.open(
            link, viewport={"width": 360, "height": 700}, has_touch=True, color_scheme="dark"
        )
        for name in "27", "11":
            page.touchscreen.tap(*self.square(page, name))
        page.locator("#choices").get_by_text("27x20x11").tap()
        expect(page.locator("#fen")).to_have_value("B:W11:B15,23")
        self.assertEqual(page.evaluate("document.documentElement.scrollWidth"), 360)

    def test_a_pasted_game_is_analysed_annotated_and_given_back_with_its_notes(self):
        page = self.open()
        self.load(page, '[White "<img src=x> \\"Я\\""] 1. 32-28 {<b>mine</b>} 18-23 2. 37-32 *')
        page.click("#last")
        expect(page.locator("#lines li").first).to_contain_text(
            re.compile(r"-\d.* 23-29.*Black \d+%")
        )
        page.click("#back")
        page.fill("#move", "2. 33-29")
        page.keyboard.press("Enter")
        self.load(page, "1. 32-22")
        expect(page.locator("#error")).to_contain_text("illegal move '32-22'")
        page.click("#annotate")
        expect(page.locator(".better")).to_contain_text("Blunder")
        saved = self.saved(page)
        for part in '<img src=x> \\"Я\\"', "{<b>mine</b>}", "37-32??", "( 2. 33-29 )":
            self.assertIn(part, saved)
        expect(page.locator("img, b")).to_have_count(0)
        shown = page.inner_text("#moves"), page.inner_html("#graph")
        page.reload()
        expect(page.locator(".better")).to_contain_text("Blunder")
        self.assertEqual((page.inner_text("#moves"), page.inner_html("#graph")), shown)

    def test_a_variation_with_an_illegal_move_is_saved_as_the_program_rewrites_it(self):
        file = DATA / "page/typo-in-variation.pdn"
        page = self.open()
        page.set_input_files("#file", file)
        expect(page.locator(".variation .faulty")).to_contain_text("33-22")
        rewritten = subprocess.run([ENGINE, "pdn", "rewrite", file], capture_output=True, text=True)
        page.reload()
        expect(page.locator("#moves .comment")).to_have_text(["key idea", "second"])
        saved = self.saved(page)
        self.assertEqual(saved, " ".join(rewritten.stdout.split()))
        self.assertRegex(saved, r"33-22 {key idea} .*19-23 .*31-27 {second}")

    def test_a_game_that_version_1_of_the_page_stored_opens_whole(self):
        stored = json.loads((DATA / "formats/v1-page-storage.json").read_text(encoding="utf-8"))
        page = self.open()
        page.evaluate(
            "(old) => { localStorage.clear(); Object.assign(localStorage, old); }", stored
        )
        page.reload()
        expect(page.locator("[aria-current=step]")).to_have_text("2. 36-31")
        expect(page.locator("#analyse")).to_have_attribute("aria-pressed", "true")
        expect(page.locator("#moves .comment")).to_have_text(
            ["Before the game", "Calm", "Or", "Тоже"]
        )
        expect(page.locator(".better")).to_contain_text("Blunder. Better (+0.01)")
        expect(page.locator(".better button")).to_have_count(6)
        expect(page.locator("#graph circle")).to_have_count(1)
        self.assertLess(self.square(page, "46")[1], self.square(page, "1")[1], "it was flipped")
        saved = self.saved(page)
        for part in '"Ann \\"A\\""', "Борис", "32-28!", "[%clk 0:09:58]", "17-21?", "37-32??":
            self.assertIn(part, saved)
        # The old notes are still known as ours, so new ones replace them.
        self.annotate(page)
        self.assertEqual(self.saved(page).count("Blunder"), 1)
        page.click("#earlier")
        expect(page.locator("#moves")).to_have_text("1. b2-a3")
        expect(page.locator("#rules")).to_have_value("men-rows=2")

    def test_a_stored_game_that_cannot_be_opened_is_reported_and_not_overwritten(self):
        key, damaged = (
            "damengine game, version 2",
            '{"game": {"pdn": "1. 32-22", "evaluations": []}}',
        )
        page = self.open()
        page.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, damaged])
        page.reload()
        expect(page.locator("#error")).to_contain_text("illegal move '32-22'")
        expect(page.locator("#status")).to_contain_text("White to move")
        self.assertIn(damaged, page.evaluate("Object.values(localStorage)"))

    def test_analysis_says_that_a_draw_is_proven(self):
        page = self.open("#variant=normal&fen=W:WK4,K16,K49:BK46")
        expect(page.locator("#lines li").first).to_contain_text("Proven draw")

    def test_a_route_written_in_full_is_taken_though_a_longer_capture_passes_it(self):
        page = self.open("#variant=russian&fen=W:WKa1:Bb2,d4,d6,f6,b6,b4")
        page.fill("#move", "a1xc3xe5xh8")
        page.keyboard.press("Enter")
        expect(page.locator("#moves button")).to_have_count(1)
        expect(page.locator("#board .black")).to_have_count(3)

    def test_a_move_that_ends_the_game_sets_the_result_and_taking_it_back_clears_it(self):
        page = self.open("#variant=normal&fen=W:W28:B23")
        page.click("#play")
        page.fill("#move", "28x19")
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_contain_text("A win for white")
        self.assertRegex(self.saved(page), r'Result "2-0".* 28x19')
        page.click("#undo")
        self.assertRegex(self.saved(page), r'Result "\*".*\] \*$')

    def test_house_rules_are_played_and_named_in_the_pdn(self):
        page = self.open()
        page.fill("#rules", "men-rows=2 kings=short")
        page.keyboard.press("Enter")
        expect(page.locator("#board .white")).to_have_count(10)
        page.fill("#move", "41-36")
        page.keyboard.press("Enter")
        expect(page.locator("#moves button")).to_have_count(2)
        expect(page.locator("#notice")).to_contain_text("that of normal plays")
        page.click("#copy-pdn")
        self.assertIn('[Rules "men-rows=2 kings=short"]', page.input_value("#text"))

    def test_every_variant_comes_back_after_a_reload_with_its_house_rules(self):
        page = self.open()
        page.click("#analyse")
        names = page.locator("#variant option").all_text_contents()
        for name, rules in [(name, "") for name in names] + [("russian", "kings=short")]:
            page.select_option("#variant", name)
            page.fill("#rules", rules)
            page.click("#new")
            page.fill("#move", page.locator("#legal option").first.text_content())
            page.keyboard.press("Enter")
            expect(page.locator("#moves button")).to_have_count(1)
            link = page.input_value("#link")
            page.reload()
            expect(page.locator("#link")).to_have_value(link)

    def test_a_position_is_set_up_and_has_a_link(self):
        page = self.open()
        for button in "#analyse", "#set-up", "#clear":
            page.click(button)
        for piece, name in ("w", "28"), ("B", "23"):
            page.select_option("#piece", piece)
            page.mouse.click(*self.square(page, name))
        page.click("#accept")
        expect(page.locator("#lines")).to_contain_text("White wins")
        other = self.open(page.input_value("#link").removeprefix(self.url))
        expect(other.locator("#fen")).to_have_value("W:W28:BK23")


if __name__ == "__main__":
    unittest.main()
