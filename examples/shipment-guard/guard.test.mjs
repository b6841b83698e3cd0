// With FLANG_BIN these test the guard on that binary, and without it on the WebAssembly module.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { decideShipment } from "./guard.mjs";

const GUARD = fileURLToPath(new URL("guard.mjs", import.meta.url));
const orders = JSON.parse(readFileSync(new URL("orders.json", import.meta.url), "utf8"));
const scratch = mkdtempSync(join(tmpdir(), "guard-"));
after(() => rmSync(scratch, { recursive: true }));

const onBinary = { skip: !process.env.FLANG_BIN && "FLANG_BIN is not set" };
const onWasm = { skip: Boolean(process.env.FLANG_BIN) && "FLANG_BIN is set" };

/**
 * A stand-in for the binary, in which `real` runs the real one.
 *
 * @param {string} script
 */
function fakeFlang(script) {
  const path = join(mkdtempSync(join(scratch, "fake-")), "flang");
  writeFileSync(path, ["#!/bin/sh", 'real() { "$FLANG_BIN" "$@"; }', script].join("\n"), { mode: 0o755 });
  return path;
}

test("only a paid, packed order that is not held may go", async () => {
  const decisions = await Promise.all(["1", "2", "3", "4"].map((number) => decideShipment(number, orders)));
  assert.deepEqual(
    decisions.map((decision) => decision.allowed),
    [true, false, false, false],
  );
  assert.match(decisions[1].why, /= нет, а утверждение требует «равно да»/);
});

test("an order number stays data", async () => {
  const number = '1" или да';
  const absent = await decideShipment(number, orders);
  assert.equal(absent.allowed, false);
  assert.match(absent.why, /= нет/);
  assert.equal((await decideShipment(number, [{ ...orders[0], номер: number }])).allowed, true);
});

test("a fact of the wrong type is refused, with its path", async () => {
  const decision = await decideShipment("1", [{ ...orders[0], собран: "да" }]);
  assert.equal(decision.allowed, false);
  assert.match(decision.why, /заказы\[0\]\.собран/);
});

test("the stand-in itself changes nothing", onBinary, async () => {
  assert.equal((await decideShipment("1", orders, { binary: fakeFlang('real "$@"') })).allowed, true);
});

for (const [failure, script] of Object.entries({
  "a crash after a yes": 'real "$@"; kill -SEGV $$',
  "a failing exit after a yes": 'real "$@"; exit 1',
  "a hang after a yes": 'real "$@"; exec sleep 600',
  "no output": "exit 0",
  "cut-off output": 'real "$@" | head -c 60',
  "a bare ok": `echo '{"ok":true,"results":[]}'`,
  "a yes that is a string": `real "$@" | sed 's/"holds":true/"holds":"true"/g'`,
  "a yes to other facts": `sed 's/4900/1/g' | real "$@"`,
})) {
  test(`${failure} does not admit`, onBinary, async () => {
    assert.equal((await decideShipment("1", orders, { binary: fakeFlang(script), timeoutMs: 1000 })).allowed, false);
  });
}

test("a missing binary does not admit", async () => {
  assert.equal((await decideShipment("1", orders, { binary: join(scratch, "absent") })).allowed, false);
});

test("a module that is missing or damaged does not admit, and the reason says how to build it", onWasm, async () => {
  const built = readFileSync(new URL("../../wasm/flang.wasm", import.meta.url));
  writeFileSync(join(scratch, "cut.wasm"), built.subarray(0, built.length / 2));
  writeFileSync(join(scratch, "empty.wasm"), built.subarray(0, 8));
  for (const name of ["absent.wasm", "cut.wasm", "empty.wasm"]) {
    const { allowed, why } = await decideShipment("1", orders, { wasm: join(scratch, name) });
    assert.equal(allowed, false);
    assert.match(why, /^no decision: .* build it with wasm\/build\.sh/);
  }
});

test("a late answer does not admit", async () => {
  const many = Array.from({ length: 50_000 }, (_, number) => ({ ...orders[0], номер: String(number) }));
  const { allowed, why } = await decideShipment("1", many, { timeoutMs: 1 });
  assert.equal(allowed, false);
  assert.match(why, /within 1 ms/);
  assert.equal((await decideShipment("1", many, { timeoutMs: 120_000 })).allowed, true);
});

test("the command exits 0 only when it allows, also through a link", () => {
  const link = join(scratch, "link.mjs");
  symlinkSync(GUARD, link);
  const runs = [[GUARD, "1"], [GUARD, "2"], [GUARD], [GUARD, "1", join(scratch, "absent.json")], [link, "2"]];
  assert.deepEqual(
    runs.map((args) => spawnSync(process.execPath, args).status),
    [0, 1, 1, 1, 1],
  );
});
