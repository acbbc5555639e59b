#!/usr/bin/env python3
"""Measures the figures of docs/performance.md, apart from the matches against other engines.

Timings on a shared machine drift, so the two sides of a ratio alternate, and each figure is the
median of its rounds. Run it on a quiet Linux machine.
"""

import argparse
import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

ROOT = Path(__file__).resolve().parent.parent
SECONDS_PER_POSITION = 0.5
# Scan's table entries are as large as ours, so this gives both 64 MB.
TABLE_BITS = 22
THREADS_DEPTH = 22


class Engine:
    """A program that speaks in lines."""

    def __init__(self, *command: str, folder: Path | None = None) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=folder
        )

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def ask(self, lines: str, closing: str) -> list[str]:
        """Sends lines, and returns the answers up to the one that starts with `closing`."""
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(lines + "\n")
        self.process.stdin.flush()
        answers = []
        for line in self.process.stdout:
            answers.append(line.strip())
            if line.startswith(closing):
                return answers
        sys.exit(f"benchmark.py: {self.process.args!r} ended before it said {closing}")

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return float(find(r"VmHWM:\s*(\d+)", status)) / 1024


def find(pattern: str, text: str) -> str:
    found = re.findall(pattern, text)
    if not found:
        sys.exit(f"benchmark.py: expected {pattern} in: {text}")
    return str(found[-1])


def output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def report(engine: str, *arguments: str) -> Any:
    return json.loads(output(engine, *arguments, "--json"))


def hub_positions(engine: str) -> list[str]:
    """The positions of `bench` as Hub strings."""
    strings = []
    with Engine(engine) as ours:
        for position in report(engine, "bench", "--depth=1")["positions"]:
            status = ours.ask(f"pos fen={position['fen']}\nstatus", "status")[-1]
            turn, *sides = find(r'fen="(.*)"', status).split(":")
            squares = ["e"] * 50
            for side in sides:
                for piece in side[1:].split(","):
                    letter = side[0] if piece[0] == "K" else side[0].lower()
                    squares[int(piece.lstrip("K")) - 1] = letter
            strings.append(turn + "".join(squares))
    return strings


def our_speed(engine: str, positions: list[str], *options: str) -> float:
    """Millions of nodes a second."""
    nodes = seconds = 0.0
    with Engine(engine, f"--tt-size={TABLE_BITS}", "--table-pieces=0", *options) as ours:
        ours.ask(f"level move-time={SECONDS_PER_POSITION}\ngo analyze", "done")
        for position in positions:
            info = ours.ask(f"new-game\npos pos={position}\ngo analyze", "done")[-2]
            nodes += int(find(r" nodes=(\d+)", info))
            seconds += float(find(r" time=(\S+)", info))
    return nodes / seconds / 1e6


def scan_speed(scan: Path, positions: list[str]) -> float:
    nodes = seconds = 0.0
    with Engine(str(scan), "hub", folder=scan.parent) as peer:
        peer.ask("hub", "wait")
        peer.ask(f"set book false\nset bb-size 0\nset tt-size {TABLE_BITS}\ninit", "ready")
        for position in positions:
            setup = f"new\npos {position[0].lower()}{position[1:]}"
            lines = peer.ask(f"{setup}\ntime {SECONDS_PER_POSITION * 1000:.0f}\ngo", "move")
            words = lines[-2].split()
            nodes += int(words[4])
            seconds += float(words[5])
    return nodes / seconds / 1e6


def game_starts(engine: str, count: int) -> list[str]:
    """The first 10 to 59 plies of quick games, each different and not yet over."""
    starts: list[str] = []
    with Engine(engine) as ours:
        for seed in itertools.count(1):
            moves = ""
            ours.ask(f"set-param name=seed value={seed}\nnew-game\npos\nping", "pong")
            for _ in range(10 + seed % 50):
                answer = ours.ask(f"level depth={3 + seed % 3}\ngo think", "done")[-1]
                moves += " " + find(r"move=([-x0-9]+)", answer)
                if "result=none" not in ours.ask(f'pos moves="{moves}"\nstatus', "status")[-1]:
                    break
            else:
                starts += [] if moves in starts else [moves]
            if len(starts) == count:
                break
    return starts


def seconds_to_depth(ours: Engine, moves: str) -> float:
    ours.ask(f'new-game\npos moves="{moves}"\nlevel depth={THREADS_DEPTH}\nping', "pong")
    began = time.perf_counter()
    ours.ask("go analyze", "done")
    return time.perf_counter() - began


def our_perft(engine: str) -> float:
    counted = report(engine, "perft", "--depth=10")
    return float(counted["nodes"] / counted["time"] / 1e6)


def moby_dam_perft(perft: Path) -> float:
    return float(find(r"(\d+) kN/s", output(str(perft), "-b", "-c", "10"))) / 1000


def start_to_ready(engine: str) -> float:
    began = time.perf_counter()
    with Engine(engine) as ours:
        ours.ask("hub", "wait")
        ours.ask("init", "ready")
        return (time.perf_counter() - began) * 1000


def first_start_to_ready(engine: str) -> float:
    """With an empty cache, `init` has to solve the built-in tables."""
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, XDG_CACHE_HOME=cache):
        return start_to_ready(engine)


def games_checked_a_second(engine: str) -> float:
    """Quick games of about 100 plies, with a comment on every move."""
    games, copies = 1000, 25
    with tempfile.TemporaryDirectory() as folder:
        played, long = Path(folder, "played.pdn"), Path(folder, "long.pdn")
        engines = "--engine=name=a", "--engine=name=b", "--each=depth=1", "--tt-size=12"
        output(engine, "match", f"--games={games}", *engines, f"--pdn={played}")
        long.write_text(played.read_text() * copies)
        began = time.perf_counter()
        output(engine, "pdn", "check", str(long))
        return games * copies / (time.perf_counter() - began)


def stop_to_done(engine: str) -> float:
    with Engine(engine) as ours:
        ours.ask("level infinite\ngo analyze", "info depth=16")
        began = time.perf_counter()
        ours.ask("stop", "done")
        return (time.perf_counter() - began) * 1000


def peak_megabytes(engine: str) -> float:
    moves = ""
    with Engine(engine) as ours:
        for _ in range(1000):
            answer = ours.ask(f'pos moves="{moves}"\nlevel move-time=0.01\ngo think', "done")[-1]
            is_over = "result=none" not in ours.ask("status", "status")[-1]
            moves = "" if is_over else f"{moves} {find(r'move=([-x0-9]+)', answer)}"
        return ours.megabytes()


def print_ratio(
    title: str, rounds: int, first: Callable[[], float], second: Callable[[], float]
) -> None:
    pairs = [(first(), second()) for _ in range(rounds)]
    ratios = sorted(one / other for one, other in pairs)
    one, other = (statistics.median(side) for side in zip(*pairs, strict=True))
    print(
        f"{title}: {one:.1f} against {other:.1f} million a second, "
        f"ratio {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})",
        flush=True,
    )


def print_speed_up(engine: str, count: int) -> None:
    """One thread grows much the same tree each time, so only many positions even out its luck."""
    starts = game_starts(engine, count)
    with Engine(engine) as single, Engine(engine, "--threads=2") as team:
        for ours in single, team:
            ours.ask("init", "ready")
        pairs = [
            (seconds_to_depth(single, moves), seconds_to_depth(team, moves)) for moves in starts
        ]
    one, two = (statistics.mean(side) for side in zip(*pairs, strict=True))
    error = 2 * statistics.stdev(alone - one / two * paired for alone, paired in pairs)
    print(
        f"To depth {THREADS_DEPTH}: {one:.2f} s with one thread and {two:.2f} s with two, "
        f"ratio {one / two:.2f} ± {error / two / count**0.5:.2f}",
        flush=True,
    )


def print_delay(title: str, measure: Callable[[], float]) -> None:
    delays = [measure() for _ in range(30)]
    print(f"{title}: {statistics.median(delays):.2f} ms, worst of 30 {max(delays):.2f} ms")


def this_build() -> str:
    script = 'set -e && source "$0" && echo "$engine"'
    return output("bash", "-c", script, str(ROOT / "scripts/engine.sh")).strip()


def program(path: str) -> Path:
    if not Path(path).is_file():
        raise argparse.ArgumentTypeError(f"{path} is not a file")
    return Path(path).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", type=program, help="the build to measure; default: this one")
    parser.add_argument("--scan", type=program, help="Scan 2.0, in the folder with its data")
    parser.add_argument("--moby-dam-perft", type=program, help="Moby Dam's perft, optimised")
    parser.add_argument("--rounds", type=int, default=5, choices=range(1, 100), metavar="N")
    options = parser.parse_args()
    os.environ["DAMENGINE_TABLES"] = ""
    engine, rounds = str(options.engine or this_build()), options.rounds
    positions = hub_positions(engine)

    def speed(*parameters: str) -> Callable[[], float]:
        return lambda: our_speed(engine, positions, *parameters)

    if options.scan:
        print_ratio("Against Scan", rounds, speed(), lambda: scan_speed(options.scan, positions))
    print_speed_up(engine, 40 * rounds)
    if options.moby_dam_perft:
        ours_and_theirs = lambda: our_perft(engine), lambda: moby_dam_perft(options.moby_dam_perft)
        print_ratio("Perft 10 against Moby Dam", rounds, *ours_and_theirs)
    else:
        print(f"Perft 10: {our_perft(engine):.1f} million a second")

    print_delay("Start to ready", lambda: start_to_ready(engine))
    print_delay("The same with an empty cache", lambda: first_start_to_ready(engine))
    print_delay("Stop to done", lambda: stop_to_done(engine))
    print(f"Peak memory over 1,000 plies: {peak_megabytes(engine):.0f} MB")
    print(f"pdn check: {games_checked_a_second(engine):,.0f} games a second")
    print(output(engine, "tactics"))


if __name__ == "__main__":
    main()
