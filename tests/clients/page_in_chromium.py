"""The page and its worker, from a plain web server and in a real browser."""

import functools
import http.server
import os
import re
import shutil
import subprocess
import threading
import unittest

from playwright.sync_api import expect, sync_playwright

ENGINE, PAGE = os.environ["DAMENGINE"], os.environ["DAMENGINE_PAGE"]
# Sends lines, and `stop` after the first answer if it is told to. Gives the answers up to `done`.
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
        page.fill("#text", '[White "<img src=x> \\"Я\\""] 1. 32-28 {<b>mine</b>} 18-23 2. 37-32 *')
        page.click("#load")
        page.click("#last")
        expect(page.locator("#lines li").first).to_contain_text(
            re.compile(r"-\d.* 23-29.*Black \d+%")
        )
        page.click("#back")
        page.fill("#move", "2. 33-29")
        page.keyboard.press("Enter")
        page.fill("#text", "1. 32-22")
        page.click("#load")
        expect(page.locator("#error")).to_contain_text("illegal move '32-22'")
        page.click("#annotate")
        expect(page.locator(".better")).to_contain_text("Blunder")
        with page.expect_download() as download:
            page.click("#save-pdn")
        saved = " ".join(download.value.path().read_text().split())
        for part in '<img src=x> \\"Я\\"', "{<b>mine</b>}", "37-32??", "( 2. 33-29 )":
            self.assertIn(part, saved)
        expect(page.locator("img, b")).to_have_count(0)

    def test_own_rules_are_played_and_named_in_the_pdn(self):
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
