// Answers `GET /quote?price=19.99&quantity=3&tier=Gold` with the proved rule.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

import { InputError, load, PreconditionError } from "flang-verify";

import { PricingRule, type Tier } from "./pricing.js";

// This file runs from build/. The rule is loaded once.
const source = readFileSync(new URL("../../pricing.flang", import.meta.url));
const pricing = new PricingRule((await load()).rule({ source }));

function quote(query: URLSearchParams): [number, object] {
  // The rule refuses any other name, and a price or a quantity that is no number.
  const tier = (query.get("tier") ?? "Standard") as Tier;
  try {
    return [200, pricing.quote(query.get("price") ?? "", Number(query.get("quantity")), tier)];
  } catch (error) {
    if (error instanceof InputError) return [400, { error: error.message }];
    if (error instanceof PreconditionError) return [422, { needed: error.clause }];
    throw error;
  }
}

export const server = createServer((request, response) => {
  const [path, query] = (request.url ?? "").split("?");
  const [status, body] = path === "/quote" ? quote(new URLSearchParams(query)) : [404, { error: "not found" }];
  response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
});

if (process.argv[1] === fileURLToPath(import.meta.url)) server.listen(Number(process.argv[2] ?? 8000), "127.0.0.1");
