import assert from "node:assert/strict";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { after, test } from "node:test";

import { server } from "./service.js";

await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close());

async function get(query: string) {
  const response = await fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}/quote?${query}`);
  return [response.status, await response.json()];
}

test("a gold customer gets a tenth off", async () => {
  const bill = { net: "59.97", discount: "6.00", total: "53.97" };
  assert.deepEqual(await get("price=19.99&quantity=3&tier=Gold"), [200, bill]);
});

test("a broken precondition is named", async () => {
  assert.deepEqual(await get("price=19.99&quantity=0"), [422, { needed: "a quantity that we ship" }]);
});

test("bad input is refused", async () => {
  for (const query of ["price=NaN", "price=0.001", "price=x", "price=1&tier=Tin"]) {
    assert.equal((await get(`${query}&quantity=1`))[0], 400, query);
  }
});
