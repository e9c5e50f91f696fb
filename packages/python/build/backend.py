"""maturin's build backend, with the `pagegate` command added to the wheel.

maturin packs either an extension module or a program. This builds the program first, and leaves
it among the wheel's scripts.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import maturin

SCRIPTS = Path("target/wheel-data/scripts")

get_requires_for_build_wheel = maturin.get_requires_for_build_wheel


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    shutil.rmtree(SCRIPTS, ignore_errors=True)
    SCRIPTS.mkdir(parents=True)
    # `cargo xtask package` names the program that it has built, so that all packages have one.
    shutil.copy(os.environ.get("PAGEGATE_BUILT_PROGRAM") or build_program(), SCRIPTS)
    return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: dict[str, Any] | None = None
) -> str:
    SCRIPTS.mkdir(parents=True, exist_ok=True)
    return str(maturin.prepare_metadata_for_build_wheel(metadata_directory, config_settings))


def build_program() -> str:
    command = ["cargo", "build", "--locked", "--release", "--package", "pagegate"]
    command.append("--message-format=json-render-diagnostics")
    messages = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    programs = (json.loads(message).get("executable") for message in messages)
    return str(next(program for program in programs if program))
