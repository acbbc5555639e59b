"""What the browser tests share: the browser, a plain web server, and the page's controls."""

import contextlib
import functools
import http.server
import os
import re
import shutil
import threading
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

from playwright.sync_api import BrowserContext, Locator, Page, expect, sync_playwright

DATA = Path(__file__).parent.parent / "data"
LAPTOP: dict[str, Any] = {"viewport": {"width": 1366, "height": 625}}
PHONE: dict[str, Any] = {"viewport": {"width": 390, "height": 720}, "has_touch": True}
expect.set_options(timeout=int(os.environ.get("DAMENGINE_PATIENCE", 120_000)))


class Site(http.server.SimpleHTTPRequestHandler):
    """Serves the page, and an empty one. A test may hide files, or give the site a policy."""

    missing: tuple[str, ...] = ()
    policy = ""

    def do_GET(self) -> None:
        if self.path.endswith(self.missing):
            self.send_error(404)
        elif self.path == "/empty":
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
        else:
            super().do_GET()

    def end_headers(self) -> None:
        if self.policy:
            self.send_header("Content-Security-Policy", self.policy)
        super().end_headers()

    def log_message(self, *_: Any) -> None:
        pass

    def handle(self) -> None:
        # A reload cuts off any download that is under way.
        with contextlib.suppress(ConnectionError):
            super().handle()


@functools.cache
def chromium() -> Any:
    program = next(filter(None, map(shutil.which, ["chromium", "google-chrome", "Google Chrome"])))
    return sync_playwright().start().chromium.launch(executable_path=program)


@functools.cache
def site() -> str:
    handler = functools.partial(Site, directory=os.environ["DAMENGINE_PAGE"])
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"


class Tab:
    """A tab with the page or a report in it, and what a user does there."""

    def __init__(self, page: Page) -> None:
        self.page, self.find = page, page.locator
        self.status, self.messages = self.find(".status p"), self.find(".message")
        self.main_line = self.find(".moves .row .text")
        self.variations = self.find(".moves .variation .text")
        self.current = self.find(".move[aria-current] .text")
        self.comments = self.find(".moves .comment")

    def button(self, name: str | re.Pattern[str]) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, *names: str) -> None:
        for name in names:
            self.button(name).click()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def choose(self, *labels: str) -> None:
        for label in labels:
            self.page.get_by_role("radio", name=label, exact=True).check()

    def tab(self, name: str) -> None:
        self.page.get_by_role("tab", name=name).click()

    def pieces(self, words: str) -> Locator:
        return self.find(f"[data-piece^='{words}']")

    def centre(self, square: str) -> tuple[float, float]:
        box = self.find(f".playable [data-square='{square}']").bounding_box()
        assert box
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def touch(self, squares: str) -> None:
        for square in squares.split():
            self.page.mouse.click(*self.centre(square))

    def drag(self, start: str, end: str) -> None:
        self.page.mouse.move(*self.centre(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.centre(end), steps=3)
        self.page.mouse.up()

    def type_move(self, text: str) -> None:
        self.page.fill("#move", text)
        self.press("Enter")
        self.find("#move").evaluate_all("(fields) => fields[0]?.blur()")

    def legal(self) -> list[str]:
        return (self.find("#legal").text_content() or "").split(", ")

    def paste(self, text: str) -> None:
        self.click("Import")
        self.page.fill("dialog textarea", text)
        self.click("Open the text")
        expect(self.find("dialog")).to_have_count(0)

    def open_file(self, name: str, content: str | bytes) -> None:
        self.click("Import")
        data = content.encode() if isinstance(content, str) else content
        self.page.set_input_files("[type=file]", {"name": name, "mimeType": "", "buffer": data})
        expect(self.find("dialog")).to_have_count(0)

    def exported(self, label: str = "PDN") -> str:
        """On one line, with single spaces."""
        self.click("Export")
        text = self.page.get_by_role("textbox", name=label, exact=True).input_value()
        self.click("Close")
        return " ".join(text.split())

    def review(self) -> None:
        self.press("r")
        expect(self.find("progress")).to_have_count(1)
        expect(self.find(".performances")).to_be_visible()

    def reload(self) -> None:
        # A transaction that starts now ends after those that the page has begun.
        self.page.evaluate(SETTLE)
        self.page.reload()
        expect(self.find(".menu")).to_be_visible()


SETTLE = """async () => {
  const done = (asked) => new Promise((resolve) => (asked.onsuccess = () => resolve(asked.result)));
  const database = await done(indexedDB.open("damengine"));
  const tables = [...database.objectStoreNames];
  for (const table of tables) await done(database.transaction(tables).objectStore(table).count());
}"""


class BrowserTest(unittest.TestCase):
    def context(self, **device: Any) -> BrowserContext:
        context: BrowserContext = chromium().new_context(**(device or LAPTOP))
        self.addCleanup(context.close)
        return context

    def watched(self, context: BrowserContext, is_own: Callable[[str], bool]) -> Page:
        """A tab that fails the test on an uncaught error, an alert, or a request to elsewhere."""
        page = context.new_page()
        troubles: list[Any] = []
        page.on("dialog", lambda trouble: troubles.append(trouble))
        page.on("pageerror", lambda trouble: troubles.append(trouble))
        page.on("request", lambda sent: None if is_own(sent.url) else troubles.append(sent))
        self.addCleanup(self.assertEqual, troubles, [])
        return page

    def open(self, link: str = "", context: BrowserContext | None = None, **device: Any) -> Tab:
        tab = Tab(self.watched(context or self.context(**device), lambda url: site() in url))
        tab.page.goto(site() + link)
        expect(tab.find(".menu")).to_be_visible()
        return tab

    def analyse(self, fen: str = "", variant: str = "normal", **device: Any) -> Tab:
        """Opens a position with the engine's lines off, which would only take time."""
        context = self.context(**device)
        context.add_init_script("localStorage.setItem('damengine engine', 'false')")
        return self.open(f"#variant={variant}&fen={fen}", context)
