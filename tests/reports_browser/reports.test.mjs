// The HTML report in Chromium, and the Markdown one through a parser. FLANG_BIN names the binary.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import MarkdownIt from "markdown-it";
import { chromium } from "playwright-core";

const directory = mkdtempSync(join(tmpdir(), "flang-reports-"));
const candidates = (process.env.PATH ?? "").split(delimiter).map((it) => join(it, "chromium"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? candidates.find(existsSync) });
after(async () => {
  await browser.close();
  rmSync(directory, { recursive: true });
});

/** @param {string} name @param {string[]} args */
function report(name, ...args) {
  const file = join(directory, `${name}.html`);
  const flags = ["--proof", "--no-cache", "--markdown", "--html", file];
  const run = spawnSync(process.env.FLANG_BIN ?? "flang", ["check", ...args, ...flags], { encoding: "utf8" });
  assert.equal(run.status, 1, run.stderr);
  return { url: pathToFileURL(file).href, markdown: run.stdout };
}

/** @param {string} url @param {import("playwright-core").BrowserContextOptions} options */
async function open(url, options = {}) {
  const page = await browser.newPage(options);
  /** @type {string[]} */
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => request.url() === url || complaints.push(request.url()));
  await page.goto(url);
  return { page, complaints };
}

const shop = report("shop", join(import.meta.dirname, "shop"));

test("the language and the verdict are chosen without scripts", async () => {
  const { page, complaints } = await open(shop.url, { javaScriptEnabled: false });
  assert.equal(await page.innerText("h1"), "Claims violated: 1 of 7");
  assert.equal(await page.isVisible("#search"), false);
  await page.click("label:has(#ru)");
  assert.equal(await page.innerText("h1"), "Нарушено утверждений: 1 из 7");
  await page.click(".tile.grid");
  assert.deepEqual(await page.locator(".card:visible .title").allInnerTexts(), [
    "Receipt code › it is not the order itself",
  ]);
  assert.deepEqual(complaints, []);
});

test("the filter finds a folded claim, and a link shows what the filter hid", async () => {
  const { page, complaints } = await open(shop.url);
  await page.fill("#search input", "at most 35");
  assert.deepEqual(await page.locator(".card:visible .title").allInnerTexts(), ["Late bill › at most 35"]);
  await page.click(".card:visible .place");
  assert.match(await page.locator(".source :target:visible").innerText(), /«at most 35».*proved/s);
  await page.fill("#search input", "no such words");
  assert.equal(await page.isVisible("#nothing"), true);
  assert.deepEqual(complaints, []);
});

test("the page fits a phone, and follows the colour scheme", async () => {
  const backgrounds = new Set();
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    const { page } = await open(shop.url, { colorScheme, viewport: { width: 360, height: 700 } });
    await page.$$eval("details", (parts) => parts.map((part) => part.setAttribute("open", "")));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  }
  assert.equal(backgrounds.size, 2);
});

test("users' text stays text", async () => {
  const name = "</script><img src=x> **a** [b](c) `` | @someone &amp;";
  const file = join(directory, "a|`<img src=x>\n# @someone.flang");
  const claims = ["1", "0"].map((value) => `  ensures «${name}${value}» result equals ${value}\n`).join("");
  writeFileSync(file, `module «${name}»\n// ${name} \u202E\ntotal function «${name}»\n  returns nat\n${claims}  1\n`);
  const { url, markdown } = report("odd", file);

  const { page, complaints } = await open(url);
  assert.equal(await page.innerText(".card.violated .title"), `${name} › ${name}0`);
  assert.deepEqual([await page.locator("img").count(), await page.locator("script").count()], [0, 1]);
  assert.match(await page.innerText(".source"), /\\u202E/);
  assert.deepEqual(complaints, []);

  await page.goto("about:blank");
  await page.setContent(new MarkdownIt({ html: true, linkify: true }).render(markdown));
  assert.equal(await page.locator("img, a, h1").count(), 0);
  assert.equal(await page.locator("table:last-of-type td").count(), 4);
  assert.ok((await page.locator("code").allTextContents()).includes(`${name}0`));
  await page.$$eval("code", (spans) => spans.map((span) => span.remove()));
  assert.doesNotMatch((await page.textContent("body")) ?? "", /someone/);
});

test("the policy stops a script that is not the page's own", async () => {
  const { page } = await open(shop.url);
  const ran = await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
    return document.title === "ran";
  });
  assert.equal(ran, false);
});
