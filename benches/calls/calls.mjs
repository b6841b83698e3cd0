// Times calls of the example pricing rule from Node.js. It needs wasm/flang.wasm built.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { load } from "../../wasm/flang.mjs";

const TARGET = 50_000;

/** @param {bigint} cents */
const text = (cents) => `${cents / 100n}.${`${cents % 100n}`.padStart(2, "0")}`;

/** @param {{ price: string, quantity: number, tier: string }} order */
function byHand({ price, quantity, tier }) {
  const [whole, places = ""] = price.split(".");
  const cents = BigInt(whole + places.padEnd(2, "0"));
  if (cents <= 0n || cents > 100_000_000n || quantity < 1 || quantity > 10_000) throw new RangeError("not a sale");
  const net = cents * BigInt(quantity);
  const exact = net * (tier === "Gold" ? 10n : quantity >= 10 ? 5n : 0n);
  const discount = (exact + 49n + ((exact / 100n) % 2n)) / 100n;
  return { net: text(net), discount: text(discount), total: text(net - discount) };
}

/** @type {(call: () => unknown, count: number) => number} */
const seconds = (call, count) => {
  const start = performance.now();
  for (let done = 0; done < count; done++) assert.ok(call());
  return (performance.now() - start) / 1000;
};

/** @param {() => unknown} call */
function perSecond(call) {
  const times = Array.from({ length: 7 }, () => seconds(call, 100_000));
  return Math.round(100_000 / times.sort((a, b) => a - b)[3]);
}

const source = readFileSync(new URL("../../examples/pricing-service/pricing.flang", import.meta.url));
const rule = (await load()).rule({ source });
const order = { price: "19.99", quantity: 3, tier: "Gold" };
const call = () => rule.call("Quote", order);

assert.deepEqual(call(), byHand(order));
const [ours, theirs] = [call, () => byHand(order)].map(perSecond);
const before = process.resourceUsage().maxRSS;
seconds(call, 1_000_000);
const growth = process.resourceUsage().maxRSS - before;
console.log(`Node.js: ${ours.toLocaleString("en")} calls a second; by hand ${theirs.toLocaleString("en")}`);
console.log(`peak memory ${before} KiB, and ${growth} KiB more after a million calls`);
process.exitCode = Number(ours < TARGET || growth > 4096);
