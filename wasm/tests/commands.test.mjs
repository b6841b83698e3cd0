import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";

import { both, flang, read } from "./native.mjs";

const TWICE = "module «Twice»\ntotal function «Twice»\n  accepts n: number\n  returns number\n  n times 2\n";
/** @param {string} uses */
const importer = (uses) =>
  `module «Main»\n${uses}\ntotal function «Four»\n  returns number\n  example «four»\n    expected 4\n  «Twice» of 2\n`;

for (const directory of ["examples", "stdlib", "tests/programs"]) {
  test(`check and test agree with the binary on ${directory}`, () => {
    const names = readdirSync(new URL(`../../${directory}`, import.meta.url)).filter((it) => /\.(flang|bx)$/.test(it));
    assert.ok(names.length > 5);
    for (const path of names) {
      const program = { path, source: read(`${directory}/${path}`) };
      both("check", program);
      both("test", { ...program, noCheck: true, json: true });
    }
  });
}

test("test reports a failed example, as text and as JSON, in both languages", () => {
  const source = read("examples/parking.flang").replace("ожидается 90", "ожидается 91");
  for (const options of [{}, { json: true }, { lang: /** @type {const} */ ("en") }]) {
    assert.equal(both("test", { source, ...options }).exitCode, 1);
  }
});

test("run gives the same values and the same refusals", () => {
  const pricing = { source: read("examples/pricing.flang") };
  /** @type {[string, string, number][]} */
  const calls = [
    ["Quote", '{"line": {"unit": 19.99, "quantity": 3}, "region": "north"}', 0],
    ["«Discounted»", '{"price": 92233720368547758.07, "coupon": 0.01}', 0],
    ["Discounted", '{"price": 1, "coupon": 2}', 1],
    ["Discounted", '{"price": 1}', 1],
    ["Discounted", '{"price": 1, "cupon": 1}', 1],
    ["Discounted", "{price: 1}", 2],
    ["Discount", "{}", 1],
  ];
  for (const [name, args, exitCode] of calls) {
    assert.equal(both("run", { ...pricing, function: name, args }).exitCode, exitCode, `${name} ${args}`);
  }
});

test("what the solver would have ruled out is checked as the function runs", () => {
  const source = `total function «Half»
  accepts n: number
  returns number
  requires «positive» n is greater than 0
  ensures «small» result is less than 10
  n times 0.5
total function «Caller»
  accepts n: number
  returns number
  «Half» of n
`;
  /** @param {number} n */
  const call = (n) => flang.run({ source, function: "Caller", args: JSON.stringify({ n }) });
  assert.equal(call(4).stdout, "2\n");
  for (const [n, clause] of /** @type {const} */ ([
    [-1, /«positive»/],
    [40, /«small»/],
  ])) {
    assert.deepEqual([call(n).exitCode, call(n).stdout], [1, ""]);
    assert.match(call(n).stderr, clause);
  }
});

test("imports come from the files that are sent, by path and by name", () => {
  const byPath = { source: importer('uses «Twice» from "../lib/t.flang"'), path: "app/main.flang" };
  assert.equal(both("test", { ...byPath, files: { "lib/t.flang": TWICE } }).exitCode, 0);
  assert.equal(both("test", { source: importer("uses «Twice»"), files: { "t.flang": TWICE } }).exitCode, 0);
  const broken = both("check", { source: importer("uses «Twice»"), files: { "t.flang": TWICE.replace("2", '"2"') } });
  assert.match(broken.diagnostics[0].file ?? "", /t\.flang$/);
  const cyclic = { "t.flang": TWICE.replace("\n", "\nuses «Main»\n") };
  assert.equal(both("check", { source: importer("uses «Twice»"), files: cyclic }).exitCode, 1);
  for (const uses of ["uses «Twice»", 'uses «Twice» from "t.flang"']) {
    assert.equal(flang.check({ source: importer(uses) }).exitCode, 1);
  }
});

test("a source is read as a file is", () => {
  const source = read("examples/parking.flang");
  assert.equal(both("check", { source: Buffer.from(`\ufeff${source}`, "utf16le") }).exitCode, 4);
  assert.equal(both("check", { source: `\ufeff${source}` }).exitCode, 4);
  assert.equal(both("check", { source: Uint8Array.of(0xec, 0xee, 0xe4) }).exitCode, 2);
  assert.equal(both("check", { source: " ".repeat((16 << 20) + 1) }).exitCode, 2);
  both("check", { source: "" });
});
