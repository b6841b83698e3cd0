"""Maturin's build backend, after it has been given the `flang` command and the licences to pack."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import maturin  # type: ignore[import-untyped]
from maturin import build_sdist, get_requires_for_build_wheel

__all__ = ["build_sdist", "build_wheel", "get_requires_for_build_wheel"]

PACKAGE = Path("python/flang_verify")
# A `flang` that is already built from these sources, to be packed as it is.
PREBUILT = "FLANG_WHEEL_BINARY"


def build_command() -> str:
    """Links against the z3-solver among the build's requirements, and remembers no path to it."""
    z3 = importlib.util.find_spec("z3")
    assert z3 and z3.origin, "z3-solver is needed to build the wheel"
    settings = {
        "FLANG_Z3_LIB_DIR": str(Path(z3.origin).with_name("lib")),
        "FLANG_RELOCATABLE": "1",
    }
    # This binary runs only inside the wheel, so it must not replace target/release/flang.
    target = Path(os.environ.get("CARGO_TARGET_DIR", "target"), "wheel-command")
    cargo = ["cargo", "rustc", "--locked", "--release", "--bin", "flang"]
    cargo += ["--target-dir", str(target)]
    cargo += ["--message-format=json-render-diagnostics", "--", "-Cstrip=symbols"]
    output = subprocess.check_output(cargo, env=os.environ | settings)
    messages = map(json.loads, output.splitlines())
    return str(next(it["executable"] for it in messages if it.get("executable")))


def build_wheel(
    wheel_directory: str,
    config_settings: Mapping[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    if not shutil.which("cargo"):
        sys.exit("Building flang-verify needs Rust 1.88 or later: https://rustup.rs")
    (PACKAGE / "bin").mkdir(exist_ok=True)
    shutil.copy(os.environ.get(PREBUILT) or build_command(), PACKAGE / "bin/flang")
    notices = [sys.executable, "scripts/licences.py", "flang-verify", "flang-python"]
    (PACKAGE / "THIRD-PARTY-LICENSES.txt").write_bytes(subprocess.check_output(notices))
    name = maturin.build_wheel(wheel_directory, config_settings, metadata_directory)
    return str(name)
