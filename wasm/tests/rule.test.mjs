// Rules that are loaded once and called.

import assert from "node:assert/strict";
import { test } from "node:test";

import { FaultError, FlangError, InputError, LimitError, LoadError, PreconditionError } from "../flang.mjs";
import { flang, read } from "./native.mjs";

const source = read("python/tests/kinds.flang");
const rule = flang.rule({ source });
const everything = {
  count: 3,
  ratio: -0,
  big: -(10n ** 30n),
  wide: 2n ** 64n - 1n,
  share: "1/3",
  price: "19.90",
  due: "2024-02-29",
  tier: "Standard",
  class: "n1",
  tags: ["", "NaN", '"\\\0😀', "я".repeat(20_000)],
};

test("every kind of value comes back as it went in", () => {
  for (const change of [{}, { note: null }, { ratio: Number.NaN }, { ratio: -Infinity }, { big: 1n }]) {
    const value = { ...everything, ...change };
    assert.deepEqual(rule.call("Same", { value }), value);
  }
});

test("nothing is coerced", () => {
  /** @type {unknown[]} */
  const loop = [];
  loop.push(loop);
  for (const change of [
    { class: Number.NaN },
    { class: 1n },
    { class: "\ud83d" },
    { count: "3" },
    { price: 0.1 + 0.2 },
    { big: 2 ** 60 },
    { due: new Date(0) },
    { note: () => "" },
    { note: new Map() },
    { note: new Date(Number.NaN) },
    { tags: loop },
    { tags: undefined },
  ]) {
    assert.throws(() => rule.call("Same", { value: { ...everything, ...change } }), InputError, Object.keys(change)[0]);
  }
});

test("each error has its class, and a contract its name", () => {
  assert.throws(() => rule.call("Risky", { n: -1 }), PreconditionError);
  assert.throws(() => rule.call("Risky", { n: 7 }), {
    name: "PostconditionError",
    function: "Risky",
    clause: "not 14",
  });
  assert.throws(() => rule.call("Risky", { n: 100 }), FaultError);
  assert.throws(() => flang.rule({ source, stepLimit: 500 }).call("Spin", { n: 1 }), LimitError);
  assert.throws(() => flang.rule({ source: "nonsense" }), LoadError);
  assert.throws(() => flang.rule(/** @type {any} */ ({ source, strictkeys: true })), LoadError);
  assert.equal(flang.rule({ source, trustPostconditions: true }).call("Risky", { n: 7 }), 14);
});

test("a decision is that of the command", () => {
  const claims = ["«Square» of n equals 4"];
  const { allowed, json } = rule.decide(claims, { n: 2n });
  assert.deepEqual([allowed, `${json}\n`], [true, flang.facts({ source, claims, facts: '{"n":2}' }).stdout]);
  assert.equal(rule.decide(claims, '{"n": 3}').results[0].status, "refuted");
  assert.equal(rule.decide([], {}).allowed, false);
  for (const n of [2 ** 60, Number.NaN]) {
    assert.equal(rule.decide(["«Square» of n is at least 0"], { n }).results[0].status, "refused");
  }
});

test("a bigint is no string, whatever it has been taught", (context) => {
  Object.defineProperty(BigInt.prototype, "toJSON", { value: () => "text", configurable: true });
  context.after(() => Reflect.deleteProperty(BigInt.prototype, "toJSON"));
  assert.equal(rule.decide(["fact n equals 2"], { n: 2n }).allowed, true);
});

test("a rule answers again after a trap", () => {
  const deep = `{"n": ${"[".repeat(4_900)}${"]".repeat(4_900)}}`;
  assert.throws(() => rule.decide(["fact n equals 1"], deep), FlangError);
  assert.equal(rule.call("Square", { n: 3 }), 9n);
});

test("a recursion that only the solver shows to end is run", () => {
  const climb = `total function «Climb» accepts low: nat, high: nat returns nat
  example «up»
    given low equals 1
    given high equals 5
    expected 5
  if low is at least high then low else «Climb» of (low plus 1) and high`;
  assert.deepEqual([flang.check({ source: climb }).exitCode, flang.test({ source: climb }).exitCode], [4, 0]);
  assert.equal(flang.rule({ source: climb }).call("Climb", { low: 1, high: 5 }), 5);
});
