// The HTML report in Chromium and Firefox, and the Markdown one through a parser. FLANG_BIN names the binary.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import MarkdownIt from "markdown-it";
import playwright from "playwright-core";

import { BROWSERS } from "../browsers.mjs";

const directory = mkdtempSync(join(tmpdir(), "flang-reports-"));
const [browser, firefox] = await Promise.all(BROWSERS.map(([name, options]) => playwright[name].launch(options)));
after(async () => {
  await Promise.all([browser.close(), firefox.close()]);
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
async function open(url, options = {}, by = browser) {
  const page = await by.newPage(options);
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

const broken = join(directory, "broken.flang");
writeFileSync(broken, "module «Broken»\ntotal function «F» returns nat\n  absent\n");
const faulty = join(directory, "faulty.flang");
writeFileSync(faulty, "module «Warehouse»\ntotal function «First» accepts l: list nat returns nat\n  head l\n");
const mixed = report("mixed", join(import.meta.dirname, "shop"), broken, faulty);

for (const [name, by] of Object.entries({ Chromium: browser, Firefox: firefox })) {
  /** @param {import("playwright-core").Page} page */
  const titles = (page) => page.locator(".card:visible .title").allInnerTexts();

  test(`${name}: faults and rejected files have tiles, and links to their lines`, async () => {
    const { page } = await open(mixed.url, { viewport: { width: 390, height: 700 } }, by);
    for (const [tile, title, line] of [
      ["fault", "First", /head l/],
      ["rejected", "FLANG_UNKNOWN_NAME", /absent/],
    ]) {
      await page.click(`label:has(#only-${tile})`);
      const card = page.locator(".card:visible").filter({ hasText: title }).last();
      assert.deepEqual(await page.locator(`.card:visible:not(.${tile})`).count(), 0);
      await card.locator(".place").click();
      assert.match(await page.locator(".source :target:visible").innerText(), /** @type {RegExp} */ (line));
    }
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 390);
  });

  test(`${name}: Back returns to the card with the filter kept, also after a reload`, async () => {
    const { page } = await open(shop.url, {}, by);
    await page.click(".tile.proved");
    await page.fill("#search input", "at most 35");
    await page.click(".card:visible .place");
    assert.equal(await page.inputValue("#search input"), "");
    await page.evaluate(() => history.back());
    for (const _ of ["back", "reloaded"]) {
      await page.waitForSelector("body.searching");
      assert.deepEqual(await titles(page), ["Late bill › at most 35"]);
      assert.ok(await page.isChecked("#only-proved"));
      const box = await page.locator(".card:visible").boundingBox();
      assert.ok(box && box.y >= 0 && box.y < 720);
      await page.reload();
    }
  });

  test(`${name}: the filter knows modules and verdicts`, async () => {
    const { page } = await open(mixed.url, {}, by);
    await page.fill("#search input", "warehouse");
    assert.deepEqual(await titles(page), ["First"]);
    await page.fill("#search input", "Not  proved");
    assert.deepEqual(await titles(page), ["Receipt code › it is not the order itself"]);
    await page.fill("#search input", "proved");
    assert.equal(await page.locator(".card:visible:not(.proved)").count(), 0);
    assert.equal((await titles(page)).length, 5);
  });

  test(`${name}: the title and the document follow the language`, async () => {
    const { page } = await open(shop.url, {}, by);
    await page.click("label:has(#ru)");
    assert.deepEqual(
      [await page.title(), await page.getAttribute("html", "lang")],
      ["flang: Нарушено утверждений: 1 из 7", "ru"],
    );
  });
}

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
