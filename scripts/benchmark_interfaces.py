#!/usr/bin/env python3
"""Times each job through each interface that has it, on a small input and on a large one.

A time is what a user waits on one core, from the start of a fresh process or worker. Run it on a
quiet Linux machine, with a Python that has damengine and playwright, after web.sh and
`cargo build --release --bins --example benchmark_jobs`.
"""

import argparse
import functools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmark import ROOT, Engine, output, report
from benchmark_page import ASK, served_to_chromium

ROUNDS = 3
INTERFACES = "program", "Hub", "Rust", "Python", "worker"
COMMANDS = {
    "perft": "perft --depth",
    "search": "analyze --fen=W:W31-50:B1-20 --multi-pv=1 --tt-size=20 --nodes",
    "read": "pdn check",
    "rewrite": "pdn rewrite",
    "review": "analyze --nodes=20000 --tt-size=20",
    "solve": "solve --nodes=20000 --tt-size=20",
}
# Each has its lines, and how the last answer starts.
HUB_JOBS = {
    "perft": ("perft depth={}", "perft"),
    "search": ("set-param name=tt-size value=20\ngo analyze nodes={}", "done"),
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def inputs(engine: str, folder: Path) -> list[tuple[str, str, str]]:
    """Each job with a description of its size, and its input."""

    def saved(name: str, parts: list[str], count: int) -> str:
        path = folder / f"{count}{name}"
        path.write_text("".join(parts[index % len(parts)] for index in range(count)))
        return str(path)

    players = "--engine=name=a", "--engine=name=b", "--each=nodes=200"
    output(engine, "match", "--games=100", *players, f"--pdn={folder / 'played.pdn'}")
    games = ["[Event" + game for game in (folder / "played.pdn").read_text().split("[Event")[1:]]
    fens = [position["fen"] + "\n" for position in report(engine, "tactics")["combinations"]]
    return [
        *(("perft", f"depth {depth}", str(depth)) for depth in (7, 10)),
        *(("search", f"{nodes:,} nodes", str(nodes)) for nodes in (100_000, 10_000_000)),
        *(
            (job, counted(count, "game"), saved(".pdn", games, count))
            for job, counts in (
                ("read", (10, 10_000)),
                ("rewrite", (10, 10_000)),
                ("review", (1, 10)),
            )
            for count in counts
        ),
        *(("solve", counted(count, "problem"), saved(".fen", fens, count)) for count in (1, 10)),
    ]


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", type=Path, default=ROOT / "target", help="cargo's folder")
    target = parser.parse_args().target.resolve()
    engine, library = target / "release/damengine", target / "release/examples/benchmark_jobs"
    for needed in engine, library, target / "web/index.html":
        if not needed.is_file():
            parser.error(f"{needed} has not been built")
    os.environ["DAMENGINE_TABLES"] = ""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    def run(*command: str | Path) -> Callable[[], object]:
        quiet = subprocess.DEVNULL
        return lambda: subprocess.run(command, check=True, stdout=quiet, stderr=quiet)

    def by_hub(lines: str, closing: str) -> None:
        with Engine(str(engine)) as ours:
            ours.ask(lines, closing)

    with tempfile.TemporaryDirectory() as folder, served_to_chromium(target / "web") as served:
        launch, address = served
        page = launch().new_page()

        def by_worker(lines: str, closing: str) -> None:
            page.goto(f"{address}empty")
            page.evaluate(ASK, [lines, closing])

        print(f"| Job | Size | {' | '.join(INTERFACES)} |\n|---|---|{'---:|' * len(INTERFACES)}")
        for job, size, given in inputs(str(engine), Path(folder)):
            ways = {"program": run(engine, *COMMANDS[job].split(), given)}
            ways["Rust"] = run(library, job, given)
            if job != "perft":
                ways["Python"] = run(sys.executable, ROOT / "scripts/benchmark_jobs.py", job, given)
            if job in HUB_JOBS:
                lines, closing = HUB_JOBS[job]
                ways["Hub"] = functools.partial(by_hub, lines.format(given), closing)
                ways["worker"] = functools.partial(by_worker, lines.format(given), closing)
            rounds = [{name: seconds(way) for name, way in ways.items()} for _ in range(ROUNDS)]
            medians = {name: statistics.median(times[name] for times in rounds) for name in ways}
            cells = (f"{medians[name]:.3f}" if name in ways else "" for name in INTERFACES)
            print(f"| {job} | {size} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
