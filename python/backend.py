"""Maturin's backend, with the `damengine` program added to the wheel.

Maturin packs either a module or a program, but it takes any file as data.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import maturin  # type: ignore[import-not-found]

HERE = Path(__file__).parent
SCRIPTS = HERE / "damengine.data/scripts"
PROFILE = os.environ.get("DAMENGINE_PROFILE", "python")


def build_program() -> str:
    # Both packages are named so that they get the same features, and the library is compiled once.
    packages = ["--package=damengine", "--package=damengine-python", "--bin=damengine"]
    command = ["cargo", "build", "--locked", f"--profile={PROFILE}", *packages]
    built = subprocess.run(
        [*command, "--message-format=json-render-diagnostics"],
        cwd=HERE,
        check=True,
        stdout=subprocess.PIPE,
    )
    programs = [json.loads(line).get("executable") for line in built.stdout.splitlines()]
    return str(next(filter(None, programs)))


@contextmanager
def data_folder() -> Iterator[None]:
    if not shutil.which("cargo"):
        raise SystemExit("Building damengine needs Rust, which rustup installs.")
    SCRIPTS.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        shutil.rmtree(SCRIPTS.parent)


def settings(given: Any) -> dict[str, Any]:
    # With no value, `--compatibility` takes the oldest manylinux that fits. Without it the tag
    # would be plain `linux`, which PyPI refuses.
    return {"build-args": f"--compatibility --profile={PROFILE} --strip", **(given or {})}


def build_wheel(
    wheel_directory: str, config_settings: Any = None, metadata_directory: Any = None
) -> str:
    with data_folder():
        shutil.copy(build_program(), SCRIPTS)
        return str(
            maturin.build_wheel(wheel_directory, settings(config_settings), metadata_directory)
        )


def build_editable(
    wheel_directory: str, config_settings: Any = None, metadata_directory: Any = None
) -> str:
    with data_folder():
        shutil.copy(build_program(), SCRIPTS)
        return str(
            maturin.build_editable(wheel_directory, settings(config_settings), metadata_directory)
        )


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    with data_folder():
        return str(maturin.build_sdist(sdist_directory, config_settings))
