"""The `flang` command inside the wheel. Only it loads Z3, in a process of its own."""

import importlib.util
import json
import os
import signal
import subprocess
import sys
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NoReturn

from flang_verify.errors import LoadError

BINARY = Path(__file__).with_name("bin") / "flang"
SEARCH_PATH = "DYLD_LIBRARY_PATH" if sys.platform == "darwin" else "LD_LIBRARY_PATH"


def environment() -> dict[str, str]:
    """Puts the library of z3-solver on the loader's path, if the binary cannot find it."""
    z3 = importlib.util.find_spec("z3")
    if not (z3 and z3.origin):
        raise ModuleNotFoundError("the flang command needs z3-solver", name="z3")
    # The children of `flang io` inherit the path, so it is left alone where it can be.
    if sys.platform == "linux" and Path(z3.origin).parents[1] == BINARY.parents[2]:
        return dict(os.environ)
    paths = [str(Path(z3.origin).with_name("lib")), os.environ.get(SEARCH_PATH)]
    return {**os.environ, SEARCH_PATH: os.pathsep.join(filter(None, paths))}


def main() -> NoReturn:
    # Python ignores it, and a child of `flang io` would inherit that.
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execve(BINARY, ["flang", *sys.argv[1:]], environment())


def check(
    path: str | PathLike[str],
    *,
    strict: bool = False,
    lang: Literal["ru", "en"] | None = None,
    timeout: float | None = None,
) -> dict[str, Any]:
    """The report of `flang check --proof --json` on one file.

    Its `exitCode` is 0 only if everything is proved. `timeout` is in seconds.
    """
    command = [str(BINARY), "check", "--proof", "--json", *["--strict"] * strict]
    for flag, value in [("--lang", lang), ("--timeout", timeout)]:
        command += [] if value is None else [f"{flag}={value}"]
    if Path(path).is_dir():
        raise IsADirectoryError(f"check takes one file, and {path} is a directory")
    run = subprocess.run(
        [*command, "--", path],
        env=environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    if not run.stdout:
        error = LoadError(run.stderr.decode(errors="replace").strip())
        error.code, error.diagnostics = "FLANG_CLI", []
        raise error
    return dict(json.loads(run.stdout))
