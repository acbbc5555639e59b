"""The jobs of benchmark_interfaces.py, through the Python package: benchmark_jobs.py JOB INPUT."""

import sys
from pathlib import Path

import damengine

NODES = 20_000


def main(job: str, given: str) -> None:
    engine = damengine.Engine(tt_size=20)
    match job:
        case "search":
            print(engine.search(damengine.Game(), nodes=int(given)).score)
        case "read":
            print(sum(1 for _ in damengine.read_records(given)))
        case "rewrite":
            sys.stdout.writelines(record.pdn() for record in damengine.read_records(given))
        case "review":
            for record in damengine.read_records(given):
                engine.review(record, nodes=NODES)
        case "solve":
            for fen in Path(given).read_text().splitlines():
                engine.solve(damengine.Game("normal", fen), nodes=NODES)
        case _:
            sys.exit(f"benchmark_jobs.py: there is no job {job}")


if __name__ == "__main__":
    main(*sys.argv[1:])
