import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { load } from "../flang.mjs";

const built = readFileSync(new URL("../flang.wasm", import.meta.url));
const flang = await load(built);
const source = "total function «One»\n  returns number\n  1\n";
const one = () => flang.run({ source, function: "One" }).stdout;

test("the module imports nothing, so it can reach nothing", async () => {
  const module = await WebAssembly.compile(built);
  assert.deepEqual(WebAssembly.Module.imports(module), []);
  assert.equal((await load(module)).check({ source }).exitCode, 4);
});

test("a stack overflow is an error, and the next call is answered", () => {
  // Dropping a value recurses as deep as it is nested, which no limit on calls bounds.
  const deep = `type «Chain»
  variant «End»
  variant «Link» contains next: «Chain»
function «Grow»
  accepts n: number, chain: «Chain»
  returns number
  if n is at most 0 then 0 else «Grow» of (n minus 1) and (variant «Link» with next equal to chain)
function «Start»
  accepts n: number
  returns number
  «Grow» of n and variant «End»
`;
  /** @param {number} n */
  const start = (n) => flang.run({ source: deep, function: "Start", args: JSON.stringify({ n }), lang: "ru" });
  assert.equal(start(100).stdout, "0\n");
  // An instance that was kept would lose some of its stack and memory each time.
  for (let round = 0; round < 3; round++) {
    assert.throws(() => start(500_000), { name: "FlangError", code: "FLANG_WASM_TRAP", message: /без ответа/ });
    assert.equal(one(), "1\n");
  }
});

test("an instance serves many calls, but none after a trap", async (context) => {
  const own = await load(built);
  const instances = context.mock.method(WebAssembly, "Instance");
  own.check({ source });
  own.check({ source });
  assert.equal(instances.mock.callCount(), 0);
  context.mock.method(Uint8Array.prototype, "set", () => assert.fail("a trap"), { times: 1 });
  assert.throws(() => own.check({ source }), { code: "FLANG_WASM_TRAP" });
  assert.equal(own.check({ source }).exitCode, 4);
  assert.equal(instances.mock.callCount(), 1);
});

test("a bad request is refused, and never given a default", () => {
  /** @param {object} change */
  const check = (change) => flang.check({ source, ...change });
  for (const change of [{ source: 1 }, { files: { a: null } }, { stepLimit: Number.NaN }, { stepLimit: -1 }]) {
    assert.throws(() => check(change), TypeError);
  }
  for (const change of [{ steplimit: 1 }, { stepLimit: "1" }, { lang: "de" }, { path: 1 }]) {
    assert.deepEqual([check(change).exitCode, check(change).diagnostics[0].code], [2, "FLANG_CLI"]);
  }
  assert.equal(flang.facts(/** @type {any} */ ({ source })).exitCode, 2);
  assert.equal(one(), "1\n");
});

test("what is not the module is not loaded", async () => {
  for (const from of [new URL("absent.wasm", import.meta.url), built.subarray(0, 8), Uint8Array.of(1)]) {
    await assert.rejects(load(from), { code: "FLANG_WASM_LOAD", message: /wasm\/build\.sh/ });
  }
});
