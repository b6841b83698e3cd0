"""What `flang types` prints, as mypy, tsc and Python take it.

`NODE_PROJECT` names a directory in which the npm package and TypeScript are installed.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

KINDS = Path(__file__).with_name("kinds.flang")

PYTHON = """\
import sys
from decimal import Decimal
from flang_verify import Rule
from kinds import KindsRule, Tree
rule = KindsRule(Rule.open(sys.argv[1]))
leaf: Tree = {"variant": "Leaf"}
node: Tree = {"variant": "Node", "left": leaf, "value": Decimal(1), "right": leaf}
tree = rule.zerkalo(node, {"variant": "Picked", "fields": {"variant": ""}}, {"variant": "None"})
print(tree["variant"] == "Node" and tree["value"], rule.list_([["Standard"]]))
def wrong() -> None:
    rule.square("1")
    rule.list_([["Tin"]])
    rule.same({"count": 1})
    print(tree["value"])
"""

TYPESCRIPT = """\
import { readFileSync } from "node:fs";
import { load } from "flang-verify";
import { KindsRule, type Tree } from "./kinds.mjs";
const rule = new KindsRule((await load()).rule({ source: readFileSync(process.argv[2]) }));
const leaf: Tree = { variant: "Leaf" };
const node: Tree = { variant: "Node", left: leaf, value: "1", right: leaf };
const tree = rule.zerkalo(node, { variant: "Picked", fields: { variant: "" } }, { variant: "None" });
console.log(tree.variant === "Node" && tree.value, rule.square(3n));
export function wrong() {
  rule.square("1");
  rule.list([["Tin"]]);
  rule.same({ count: 1 });
  console.log(tree.value);
}
"""


class WrappersTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(dir=os.environ["NODE_PROJECT"])
        self.directory = Path(self.enterContext(scratch))

    def output(self, *command: str | Path) -> str:
        run = subprocess.run(
            command, cwd=self.directory, stdout=subprocess.PIPE, text=True, check=False
        )
        return run.stdout

    def write(self, target: str, suffix: str, use: str) -> None:
        flang = [sys.executable, "-m", "flang_verify"]
        wrappers = self.output(*flang, "types", KINDS, "--target", target)
        (self.directory / f"kinds.{suffix}").write_text(wrappers)
        (self.directory / f"use.{suffix}").write_text(use)

    def assert_errors(self, report: str, lines: range) -> None:
        places = set(re.findall(r"^(\w+)\.\w+[:(](\d+).*error", report, re.MULTILINE))
        self.assertEqual(places, {("use", str(line)) for line in lines}, report)

    def test_python(self) -> None:
        self.write("python", "py", PYTHON)
        report = self.output(sys.executable, "-m", "mypy", "--strict", "use.py")
        self.assert_errors(report, range(11, 15))
        printed = self.output(sys.executable, "-W", "error", "use.py", KINDS)
        self.assertEqual(printed, "1.00 [['Standard']]\n")

    def test_typescript(self) -> None:
        self.write("typescript", "mts", TYPESCRIPT)
        flags = "--ignoreConfig --strict --module nodenext --target es2022 --types node"
        report = self.output("npx", "tsc", *flags.split(), "use.mts")
        self.assert_errors(report, range(10, 14))
        self.assertEqual(self.output("node", "use.mjs", KINDS), "1.00 9n\n")
