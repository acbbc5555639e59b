#!/usr/bin/env python3
"""Measures the page in Chromium: its download, its speed beside the program's, and `stop`.

Build it with web.sh, and run this with a Python that has playwright, on a quiet machine.
"""

import argparse
import contextlib
import functools
import importlib
import os
import shutil
import threading
from collections.abc import Iterator
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from benchmark import (
    ROOT,
    SECONDS_PER_POSITION,
    TABLE_BITS,
    find,
    hub_positions,
    our_speed,
    print_delay,
    print_ratio,
    program,
    this_build,
)

# Sends lines to the worker. Returns its answers, up to the one that starts with `closing`, and the
# milliseconds that they took.
ASK = """([lines, closing]) => new Promise((resolve) => {
  globalThis.timed ??= new Worker("damengine.js");
  const [answers, began] = [[], performance.now()];
  timed.onmessage = ({ data }) => {
    answers.push(data);
    if (data.startsWith(closing)) resolve([answers, performance.now() - began]);
  };
  timed.postMessage(lines);
})"""


class Counting(SimpleHTTPRequestHandler):
    sent = 0

    def send_header(self, keyword: str, value: str) -> None:
        Counting.sent += int(value) if keyword == "Content-Length" else 0
        super().send_header(keyword, value)

    def log_message(self, *_: object) -> None:
        pass


@contextlib.contextmanager
def served_to_chromium(folder: Path) -> Iterator[tuple[Any, str]]:
    """Gives a function that launches a browser, and the address of the page in `folder`."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Counting, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with importlib.import_module("playwright.sync_api").sync_playwright() as playwright:
        path = shutil.which("chromium")
        launch = functools.partial(playwright.chromium.launch, executable_path=path)
        yield launch, f"http://127.0.0.1:{server.server_port}/"


def worker_speed(page: Any, positions: list[str]) -> float:
    nodes = seconds = 0.0
    limit = f"set-param name=tt-size value={TABLE_BITS}\nlevel move-time={SECONDS_PER_POSITION}"
    page.evaluate(ASK, [f"{limit}\ngo analyze", "done"])
    for position in positions:
        info = page.evaluate(ASK, [f"new-game\npos pos={position}\ngo analyze", "done"])[0][-2]
        nodes += int(find(r" nodes=(\d+)", info))
        seconds += float(find(r" time=(\S+)", info))
    return nodes / seconds / 1e6


def first_speed(launch: Any, address: str, position: str) -> float:
    """The search after `init` in a new browser, which has not optimised any of the engine yet."""
    with launch() as browser:
        page = browser.new_page()
        page.goto(f"{address}empty")
        page.evaluate(ASK, [f"set-param name=tt-size value={TABLE_BITS}\ninit", "ready"])
        search = f"pos pos={position}\ngo analyze move-time={SECONDS_PER_POSITION}"
        return float(find(r" nps=(\S+)", page.evaluate(ASK, [search, "done"])[0][-2]))


def stop_to_done(page: Any) -> float:
    page.evaluate(ASK, ["new-game\npos\nlevel infinite\ngo analyze", "info depth=16"])
    return float(page.evaluate(ASK, ["stop", "done"])[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", type=program, help="the build to compare; default: this one")
    parser.add_argument("--page", type=Path, default=ROOT / "target/web")
    options = parser.parse_args()
    if not (options.page / "index.html").is_file():
        parser.error(f"{options.page} holds no page; web.sh builds one")
    os.environ["DAMENGINE_TABLES"] = ""
    engine = str(options.engine or this_build())
    positions = hub_positions(engine)
    with served_to_chromium(options.page) as (launch, address):
        page = launch().new_page()
        page.goto(address)
        page.fill("#move", "32-28")
        page.keyboard.press("Enter")
        page.locator(".moves button").nth(1).wait_for()
        print(f"Loaded up to the engine's first move: {Counting.sent / 1e6:.2f} MB")
        speeds = lambda: worker_speed(page, positions), lambda: our_speed(engine, positions)
        print_ratio("The worker against the program", 3, *speeds)
        print_delay("Stop to done", lambda: stop_to_done(page))
        firsts = functools.partial(first_speed, launch, address, positions[0])
        print_ratio("A first search", 5, firsts, lambda: our_speed(engine, positions[:1]))


if __name__ == "__main__":
    main()
