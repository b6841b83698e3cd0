"""The binary, Python and WebAssembly agree on generated programs and inputs.

`CALLS` names the output of the `calls` example of the fuzz crate. `NODE_PROJECT` names a
directory in which the npm package is installed.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from flang_verify import FlangError, Rule

STEP_LIMIT = 20_000
DIGIT_BITS = 22
ERROR_KEYS = ["kind", "code", "message", "function", "clause", "line", "column"]
JUNK: list[object] = [None, True, "junk", -1, 0.5, [], {}]

Program = dict[str, Any]


def parse(text: str) -> Any:
    return json.loads(text, parse_int=lambda it: -0.0 if it == "-0" else int(it))


def damaged(call: str, chance: random.Random) -> str:
    request = parse(call)
    key = chance.choice([*request["args"], "extra"])
    request["args"][key] = chance.choice(JUNK)
    return json.dumps(request)


def integer(written: Any) -> int:
    if isinstance(written, list):
        return sum(digit << DIGIT_BITS * at for at, digit in enumerate(written))
    return int(written)


def same(value: Any, printed: Any, js: Any) -> bool:
    """Python's value says which kind it is, and so how the other two spell it."""
    match value:
        case None | bool():
            return printed is value and js is value
        case int():
            spelt = js.get("$bigint") or float(js["$number"])
            return value == integer(printed) == int(spelt)
        case float():
            return repr(value) == repr(float(printed)) == repr(float(js["$number"]))
        case Decimal():
            return bool(f"{value:f}" == printed == js)
        case Fraction():
            return value == Fraction(*map(integer, printed)) == Fraction(js)
        case str():
            spellings = [value, {"variant": value}, {"вариант": value}]
            return printed in spellings and js == value
        case list():
            return len(value) == len(printed) == len(js) and all(
                map(same, value, printed, js)
            )
    return list(value) == list(printed) == list(js) and all(
        same(value[key], printed[key], js[key]) for key in value
    )


def ask_binary(program: Program, directory: Path) -> list[Any]:
    for path, text in program["files"].items():
        (directory / path).write_text(text)
    flags = ["--batch", "--trust", f"--step-limit={STEP_LIMIT}"]
    run = subprocess.run(
        [Path(sys.executable).with_name("flang"), "run", program["path"], *flags],
        input="\n".join(program["calls"]).encode(),
        cwd=directory,
        capture_output=True,
        check=False,
    )
    return [parse(line.decode()) for line in run.stdout.splitlines()]


def ask_node(programs: list[Program], directory: Path) -> list[Any]:
    script = shutil.copy(Path(__file__).with_name("answer.mjs"), directory)
    lines = (json.dumps(it | {"stepLimit": STEP_LIMIT}) for it in programs)
    output = subprocess.check_output(["node", script], input="\n".join(lines).encode())
    return [json.loads(line) for line in output.splitlines()]


class AgreementTest(unittest.TestCase):
    def test_results_and_errors_are_equal(self) -> None:
        scratch = tempfile.TemporaryDirectory(dir=os.environ["NODE_PROJECT"])
        directory = Path(self.enterContext(scratch))
        lines = Path(os.environ["CALLS"]).read_bytes().splitlines()
        programs = [it for it in map(json.loads, lines) if it["calls"]]
        chance = random.Random(1)
        for program in programs:
            program["calls"] += [damaged(it, chance) for it in program["calls"][::8]]

        seen: Counter[str] = Counter()
        for program, by_node in zip(
            programs, ask_node(programs, directory), strict=True
        ):
            path, files = program["path"], program["files"]
            rule = Rule.from_source(
                files[path], path=path, files=files, step_limit=STEP_LIMIT
            )
            # The binary alone runs the examples first, and may reject the program.
            if by_binary := ask_binary(program, directory):
                seen["programs"] += 1
                for answers in zip(program["calls"], by_binary, by_node, strict=True):
                    seen[self.compare(rule, *answers)] += 1
        print(dict(seen), file=sys.stderr)
        self.assertGreater(seen["programs"], 0.8 * len(lines))
        for outcome in ["result", "input", "precondition", "postcondition", "fault"]:
            self.assertGreater(seen[outcome], 5, outcome)

    def compare(self, rule: Rule, call: str, binary: Any, node: Any) -> str:
        request = parse(call)
        try:
            value = rule.call(request["function"], request["args"])
        except FlangError as error:
            own = vars(error) | {"message": str(error)}
            for key in ERROR_KEYS:
                js = node["error"][key]
                js = int(js["$number"]) if isinstance(js, dict) else js
                self.assertEqual([binary["error"][key], js], [own[key]] * 2, call)
            return error.kind
        agree = same(value, binary["result"], node["result"])
        self.assertTrue(agree, f"{call}\n{value!r}\n{binary}\n{node}")
        return "result"
