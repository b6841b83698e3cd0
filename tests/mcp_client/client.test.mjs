// Both of our servers, driven by the official TypeScript SDK. FLANG_BIN names the binary.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/**
 * @param {import("node:test").TestContext} context
 * @param {string[]} args
 */
async function connect(context, ...args) {
  const client = new Client({ name: "test", version: "1" });
  const command = process.env.FLANG_BIN ?? "flang";
  await client.connect(new StdioClientTransport({ command, args: [...args, "--no-cache"], stderr: "ignore" }));
  context.after(() => client.close());
  return client;
}

test("the example of the instructions is proved by the service that gave them", async (context) => {
  const client = await connect(context, "--mcp-mode", "--no-files", "--with-docs");
  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map(({ name }) => name),
    ["flang_check", "flang_prove", "flang_docs"],
  );
  const source = client.getInstructions()?.match(/```flang\n(.*?)```/s)?.[1];
  const { content } = await client.callTool({ name: "flang_check", arguments: { source, format: "json" } });
  const report = JSON.parse(content[0].type === "text" ? content[0].text : "");
  assert.deepEqual([report.exitCode, report.totals.claims.proved], [0, 3]);
  assert.equal((await client.callTool({ name: "flang_docs", arguments: {} })).isError, true);
});

for (const flags of [[], ["--portable"]]) {
  test(`a served function answers within its output schema ${flags}`, async (context) => {
    const client = await connect(context, "serve", join(import.meta.dirname, "../../examples/pricing.flang"), ...flags);
    // The client validates a result against the schema that it has listed.
    assert.equal((await client.listTools()).tools.length, 4);
    const quote = (/** @type {string} */ region) =>
      client.callTool({ name: "Quote", arguments: { line: { unit: "10", quantity: 2 }, region } });
    assert.deepEqual((await quote("south")).structuredContent, {
      result: { net: "20.00", tax: "1.00", total: "21.00" },
    });
    assert.equal((await quote("west")).isError, true);
  });
}
