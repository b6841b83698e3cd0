// The page in headless Chromium: the one that CHROMIUM names, or `chromium` on the PATH.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

import { EXAMPLES } from "../sandbox/examples.mjs";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".css": "text/css", ".mjs": "text/javascript", ".wasm": "application/wasm" };
let isBuilt = true;

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url ?? "/", "http://localhost");
  const body = await readFile(new URL(`..${pathname}`, import.meta.url)).catch(() => undefined);
  if (!body || (!isBuilt && pathname.endsWith(".wasm"))) response.writeHead(404).end();
  else response.writeHead(200, { "content-type": TYPES[extname(pathname)] ?? "text/plain" }).end(body);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

const onPath = (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, "chromium"));
const executablePath = process.env.CHROMIUM || onPath.find(existsSync);
assert.ok(executablePath, "install Chromium, or set CHROMIUM to its path");
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(async () => {
  await browser.close();
  server.close();
});

/** @param {import("node:test").TestContext} context */
async function open(context, locale = "en-GB") {
  const page = await browser.newPage({ locale });
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  context.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(`http://127.0.0.1:${port}/sandbox/index.html`);
  /** @param {string} button */
  const press = async (button) => {
    await page.click(`#${button}`);
    const status = page.locator('#status:not([data-state="working"])');
    const state = await status.getAttribute("data-state");
    return { state, status: await status.innerText(), output: await page.innerText("#output") };
  };
  return { page, press };
}

test("every example passes every command, and none says that anything is proved", async (context) => {
  const { page, press } = await open(context);
  assert.match(await page.innerText("#notice"), /^This page proves nothing\. It has no solver/);
  for (const { title } of EXAMPLES) {
    await page.selectOption("#example", { label: title });
    for (const button of ["check", "test", "run", "facts"]) {
      const { state, status, output } = await press(button);
      assert.equal(state, "passed", `${title}, ${button}: ${output}`);
      assert.match(status, /Nothing was proved/);
    }
  }
  assert.match((await press("run")).output, /\[57,60,64\]/);
});

test("a violated claim is shown, and edits outlive a look at another example", async (context) => {
  const { page, press } = await open(context);
  await page.selectOption("#example", "1");
  await page.fill("#args", '{"price": 5, "coupon": 8}');
  await page.selectOption("#example", "0");
  await page.selectOption("#example", "1");
  const { state, output } = await press("run");
  assert.equal(state, "failed");
  assert.match(output, /«we never pay the customer»/);
  await page.fill("#claims", "\n");
  assert.equal((await press("facts")).state, "failed");
});

test("the page and the messages come in Russian and in English", async (context) => {
  const { page, press } = await open(context, "ru-RU");
  assert.match(await page.innerText("#notice"), /^Эта страница ничего не доказывает/);
  assert.match((await press("test")).output, /примеров 1, прошло 1/);
  await page.selectOption("#lang", "en");
  assert.match((await press("test")).output, /examples 1, passed 1/);
  assert.equal(await page.getAttribute("html", "lang"), "en");
});

test("users' text stays text", async (context) => {
  const { page, press } = await open(context);
  const markup = "<b id=injected>bold</b>";
  await page.fill("#source", `total function «${markup}»\n  returns string\n  "</pre>${markup}"\n`);
  await page.fill("#function", markup);
  await page.fill("#args", "{}");
  await page.fill("#claims", `fact ${markup} equals 1`);
  for (const button of ["run", "facts"]) {
    assert.ok((await press(button)).output.includes(markup));
    assert.equal(await page.locator("#injected").count(), 0);
  }
});

test("a long run can be stopped, and the page goes on", async (context) => {
  const { page, press } = await open(context);
  const examples = Array.from({ length: 300 }, (_, n) => `  example «${n}»\n    given n equals ${n}\n    expected 0\n`);
  await page.fill(
    "#source",
    `function «Spin»\n  accepts n: number\n  returns number\n${examples.join("")}  «Spin» of n\n`,
  );
  await page.click("#test");
  assert.equal((await press("stop")).status, "Stopped.");
  assert.equal((await press("check")).state, "passed");
});

test("a module that is not built is named as the cause", async (context) => {
  const { press } = await open(context);
  isBuilt = false;
  assert.match((await press("check")).output, /build it with wasm\/build\.sh/);
  isBuilt = true;
  assert.equal((await press("check")).state, "passed");
});
