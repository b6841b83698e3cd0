import assert from "node:assert/strict";
import { test } from "node:test";

import { CLAIM, decideShipment } from "../../examples/shipment-guard/guard.mjs";
import { BINARY, both, flang, read } from "./native.mjs";

const rule = { source: read("examples/shipment-guard/rule.flang"), claims: [CLAIM] };
const orders = JSON.parse(read("examples/shipment-guard/orders.json"));
const good = JSON.stringify({ заказы: orders, номер: "1" });
/** @param {number} depth */
const nested = (depth) => JSON.parse(`${"[".repeat(depth)}${"]".repeat(depth)}`);

test("the guard decides alike on the binary and on the module", async () => {
  const odd = '1" или да';
  const cases = [
    ...["1", "2", "3", "4", odd, "\ud800"].map((number) => [number, orders]),
    [odd, [{ ...orders[0], номер: odd }]],
    ["1", [{ ...orders[0], собран: "да" }]],
    ["1", [{ ...orders[0], лишнее: nested(2000) }]],
    ["1", undefined],
  ];
  for (const [number, given] of cases) {
    const [native, wasm] = await Promise.all([BINARY, ""].map((binary) => decideShipment(number, given, { binary })));
    assert.equal(wasm.allowed, native.allowed);
    // With no decision, the reason quotes the command line that failed.
    if (native.factsSha256) assert.equal(JSON.stringify(wasm), JSON.stringify(native));
    else assert.match(wasm.why, /^no decision: FLANG_/);
  }
});

test("snapshots, good and malformed, get the same bytes", () => {
  const many = Array.from({ length: 20_000 }, (_, number) => ({ ...orders[0], номер: String(number) }));
  /** @type {[string | Uint8Array, number][]} */
  const snapshots = [
    [good, 0],
    [`\ufeff${good}`, 0],
    [Buffer.from(`\ufeff${good}`, "utf16le"), 0],
    [Buffer.from(good, "utf16le"), 2],
    [good.replace(":", ":\u00a0"), 0],
    [JSON.stringify({ заказы: many, номер: "19999" }), 0],
    ["{}", 1],
    [good.replace("{", '{"номер":"2",'), 1],
    ...["-1", "0.5", "9007199254740993", "null", '"4900"'].map(
      (number) => /** @type {[string, number]} */ ([good.replace("4900", number), 1]),
    ),
    ["", 2],
    ["[]", 2],
    [good.slice(0, -1), 2],
    [`${good}x`, 2],
    [good.replace("4900", "NaN"), 2],
    [good.replace("4900", "1e400"), 2],
    [good.replace("4900", "1e4294967296"), 2],
    [good.replace("4900", "49,00"), 2],
    [Uint8Array.of(0x7b, 0xff, 0x7d), 2],
    [Buffer.alloc((256 << 20) + 1, " "), 2],
  ];
  for (const [position, [facts, exitCode]] of snapshots.entries()) {
    assert.equal(both("facts", { ...rule, facts }).exitCode, exitCode, `snapshot ${position}`);
  }
});

test("claims and programs, good and malformed, get the same bytes", () => {
  /** @type {[object, number][]} */
  const changes = [
    [{ lang: "en" }, 0],
    [{ claims: [] }, 2],
    [{ claims: [CLAIM, "факт номер равно «2»"] }, 1],
    [{ claims: ["nonsense", "«Нет» от номер равно да", "факт нет равно 1"] }, 1],
    [{ claims: [1] }, 2],
    [{ claims: CLAIM }, 2],
    [{ source: rule.source.replace("заказ.собран", "заказ.собрн") }, 2],
    [{ source: rule.source.replaceAll("тотальная ", "") }, 1],
  ];
  for (const [change, exitCode] of changes) {
    assert.equal(both("facts", { ...rule, facts: good, ...change }).exitCode, exitCode, JSON.stringify(change));
  }
});

/** Each part holds or walks what is smaller on a 32-bit machine: links, records, strings, long integers. */
const heavy = {
  source: `object «Box»
  big: exact integer
  digits: string
  items: list number
total function «Down»
  accepts n: nat
  returns list number
  if n is at most 0 then [] else prepend n to («Down» of (n minus 1))
total function «Boxes»
  accepts n: nat, seed: exact integer
  returns list «Box»
  if n is at most 0 then []
  else prepend (record «Box» with big equal to seed and digits equal to (to text seed) and items equal to («Down» of 3)) to («Boxes» of (n minus 1) and (seed times 1000003))
total function «Work»
  accepts n: nat, seed: exact integer
  returns number
  let boxes equals «Boxes» of n and seed
  let numbers equals «Down» of n
  (length boxes) plus (fold numbers starting with 0 as sum and position → sum plus (item position in numbers))
`,
  claims: ["«Work» of n, seed is greater than 0"],
  facts: '{"n": 120, "seed": 7}',
};

for (const [name, request] of Object.entries({ "the guard's rule": { ...rule, facts: good }, "heavy work": heavy })) {
  for (const limit of ["stepLimit", "depthLimit", "memoryLimit"]) {
    test(`${limit} stops ${name} at the same place`, () => {
      let [refused, allowed] = [limit === "memoryLimit" ? 1 : 0, 1 << 24];
      while (allowed - refused > 1) {
        const middle = (refused + allowed) >> 1;
        if (flang.facts({ ...request, [limit]: middle }).exitCode === 0) allowed = middle;
        else refused = middle;
      }
      assert.equal(both("facts", { ...request, [limit]: allowed }).exitCode, 0);
      assert.equal(both("facts", { ...request, [limit]: refused }).exitCode, 1);
    });
  }
}

test("limits beyond 32 bits do not wrap", () => {
  const limits = { stepLimit: 2 ** 32 + 1, depthLimit: 2 ** 32 + 1, memoryLimit: 2 ** 32 + 1 };
  assert.equal(both("facts", { ...heavy, ...limits }).exitCode, 0);
  assert.equal(both("facts", { ...heavy, memoryLimit: 0 }).exitCode, 0);
});

test("deep recursion needs no stack, and ends at the default limit", () => {
  const source = `total function «Count»
  accepts n: nat
  returns number
  if n is at most 0 then 0 else 1 plus («Count» of (n minus 1))
`;
  /** @param {number} n */
  const count = (n) => both("facts", { source, claims: [`«Count» of n equals ${n}`], facts: JSON.stringify({ n }) });
  assert.equal(count(19_000).exitCode, 0);
  assert.match(count(21_000).stdout, /"status":"refused"/);
});
