"""Maturin's backend, with the `damengine` program added to the wheel.

Maturin packs either a module or a program, but it takes any file as data.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import maturin  # type: ignore[import-not-found]

HERE = Path(__file__).parent
SCRIPTS = HERE / "damengine.data/scripts"
PROFILE = os.environ.get("DAMENGINE_PROFILE", "python")


def build_wheel(
    wheel_directory: str, config_settings: Any = None, metadata_directory: Any = None
) -> str:
    if not shutil.which("cargo"):
        raise SystemExit("Building damengine needs Rust, which rustup installs.")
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
    SCRIPTS.mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy(next(filter(None, programs)), SCRIPTS)
        settings = {"build-args": f"--profile={PROFILE} --strip", **(config_settings or {})}
        return str(maturin.build_wheel(wheel_directory, settings, metadata_directory))
    finally:
        shutil.rmtree(SCRIPTS.parent)
