"""Prints the licences of the crates that are compiled into some of our packages."""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NOTICE = re.compile(r"(licen[cs]e|copying|copyright|notice|unlicense)", re.IGNORECASE)
RULE = "\n" + "=" * 100 + "\n"


def shipped(packages: list[str], target: str) -> list[dict[str, Any]]:
    """Not those that only run during the build."""
    cargo = ["cargo", "metadata", "--locked", "--format-version=1"]
    output = subprocess.check_output([*cargo, "--filter-platform", target], cwd=ROOT)
    metadata = json.loads(output)
    crates = {crate["id"]: crate for crate in metadata["packages"]}
    edges = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    ours = {crates[key]["name"]: key for key in metadata["workspace_members"]}
    pending, found = [ours[name] for name in packages], set()
    while pending:
        key = pending.pop()
        is_macro = any("proc-macro" in it["kind"] for it in crates[key]["targets"])
        if key not in found and not is_macro:
            found.add(key)
            for edge in edges[key]:
                if any(use["kind"] is None for use in edge["dep_kinds"]):
                    pending.append(edge["pkg"])
    others = (crates[key] for key in found - set(ours.values()))
    return sorted(others, key=lambda crate: (crate["name"], crate["version"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+")
    parser.add_argument("--target", help="the default is this machine")
    arguments = parser.parse_args()
    host = ["rustc", "--print", "host-tuple"]
    target = arguments.target or subprocess.check_output(host, text=True).strip()

    lines = ["Rust's standard library: MIT OR Apache-2.0, https://www.rust-lang.org"]
    holders: dict[str, list[str]] = {}
    for crate in shipped(arguments.packages, target):
        name = f"{crate['name']} {crate['version']}"
        origin = crate["repository"] or ", ".join(crate["authors"])
        lines.append(f"{name}: {crate['license']}, {origin}")
        for path in sorted(Path(crate["manifest_path"]).parent.rglob("*")):
            if NOTICE.match(path.name) and path.is_file() and path.suffix != ".rs":
                text = path.read_text(encoding="utf-8", errors="replace").strip()
                holders.setdefault(text, []).append(name)
    parts = ["This package holds code from:\n\n" + "\n".join(lines)]
    parts += [f"{', '.join(names)}\n\n{text}" for text, names in holders.items()]
    sys.stdout.buffer.write((RULE.join(parts) + "\n").encode())


if __name__ == "__main__":
    main()
