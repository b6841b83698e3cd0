// The packaged extension, and its snippets. FLANG_BIN names the binary. No test starts VS Code.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

/** @param {string} name */
const read = (name) => JSON.parse(readFileSync(new URL(name, import.meta.url), "utf8"));
const manifest = read("package.json");

test("the package holds every file that its manifest names, and the client", () => {
  const vsix = join(import.meta.dirname, `flang-${manifest.version}.vsix`);
  const listing = execFileSync("python3", ["-m", "zipfile", "--list", vsix], { encoding: "utf8" });
  const named = JSON.stringify(manifest).match(/(?<="\.\/)[^"]+/g) ?? [];
  assert.equal(named.length, 4);
  for (const path of [...named, "node_modules/vscode-languageclient/node.js", "LICENSE"]) {
    assert.ok(listing.includes(`extension/${path}`), path);
  }
});

test("the snippets of each language make a program that is proved", (context) => {
  const directory = mkdtempSync(join(tmpdir(), "flang-snippets-"));
  context.after(() => rmSync(directory, { recursive: true }));
  /** @type {{ prefix: string, body: string[] }[]} */
  const snippets = Object.values(read("snippets.json")).slice(1);
  for (const parity of [0, 1]) {
    const own = snippets.filter((_, at) => at % 2 === parity);
    const [head, uses, declared, requires, ensures, example, ...others] = own.map(({ body }) =>
      body.map((line) => line.replace(/\$\{\d:(.*?)\}/g, "$1")),
    );
    const clauses = [requires, ensures, example].flat().map((line) => `\t${line}`);
    const file = join(directory, `${parity}.flang`);
    writeFileSync(file, [head, uses, declared.slice(0, -1), clauses, declared.slice(-1), ...others].flat().join("\n"));
    const report = execFileSync(process.env.FLANG_BIN ?? "flang", ["check", file, "--proof", "--json", "--no-cache"]);
    assert.equal(JSON.parse(report.toString()).totals.claims.proved, 2);
  }
});
