// The page in headless Chromium and Firefox.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, before, describe, test } from "node:test";

import playwright from "playwright-core";

import { BROWSERS } from "../../tests/browsers.mjs";
import { EXAMPLES } from "../sandbox/examples.mjs";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
};
let isBuilt = true;

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url ?? "/", "http://localhost");
  const body = await readFile(new URL(`..${pathname}`, import.meta.url)).catch(() => undefined);
  if (!body || (!isBuilt && pathname.endsWith(".wasm"))) response.writeHead(404).end();
  else response.writeHead(200, { "content-type": TYPES[extname(pathname)] ?? "text/plain" }).end(body);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

after(() => server.close());

const SPIN = "function «Spin» accepts n: number returns number\n  «Spin» of n\n";

for (const [name, options] of BROWSERS) {
  describe(name, () => {
    /** @type {import("playwright-core").Browser} */
    let browser;
    before(async () => {
      browser = await playwright[name].launch(options);
    });
    after(() => browser.close());

    /**
     * @param {import("node:test").TestContext} context
     * @param {import("playwright-core").BrowserContextOptions} [settings]
     */
    async function open(context, settings) {
      const page = await browser.newPage({ locale: "en-GB", ...settings });
      /** @type {string[]} */
      const errors = [];
      page.on("pageerror", (error) => errors.push(error.message));
      context.after(async () => {
        await page.close();
        assert.deepEqual(errors, []);
      });
      await page.goto(`http://127.0.0.1:${port}/sandbox/index.html`);
      const shown = async () => {
        const result = page.locator("#result:not(.working)");
        return { tone: await result.getAttribute("class"), text: await result.innerText() };
      };
      const press = (/** @type {string} */ button) => page.click(`#${button}`).then(shown);
      /** @param {string} text */
      const type = async (text) => {
        await page.click(".cm-content");
        await page.keyboard.press("Control+a");
        await page.evaluate((pasted) => document.execCommand("insertText", false, pasted), text);
        await page.waitForFunction((end) => Object.values(localStorage).some((it) => it.endsWith(end)), text.slice(-8));
      };
      return { page, shown, press, type };
    }

    test("the first press finds NaN, and marks the claim", async (context) => {
      const { page, press } = await open(context);
      assert.match(await page.innerText("#notice"), /^This page proves nothing\./);
      assert.ok(await page.isVisible(`${await page.getAttribute("#notice a", "href")} pre`));
      const { tone, text } = await press("search");
      assert.equal(tone, "bad");
      assert.match(text, /Line 7 .*«between 5 and 30 degrees».*requested = \(0 divided by 0\).*NaN/s);
      assert.match((await page.locator(".cm-lintRange-error").allInnerTexts()).join(""), /^ensures/);
      assert.ok((await page.locator(".tok-keyword").allInnerTexts()).includes("is at least"));
    });

    test("every example answers every button, in words without flags or exit codes", async (context) => {
      const { page, press } = await open(context);
      for (const { id } of EXAMPLES) {
        await page.selectOption("#example", id);
        const search = /thermostat|coupons/.test(id) ? "bad" : "doubt";
        for (const [button, expected] of Object.entries({
          search,
          check: "plain",
          test: "good",
          run: "plain",
          facts: "good",
        })) {
          const { tone, text } = await press(button);
          assert.equal(tone, expected, `${id}, ${button}: ${text}`);
          assert.doesNotMatch(text, /--|exit code|proved/);
          // The library's examples are not the user's.
          if (button === "test") assert.match(text, /1 of 1/);
        }
      }
      assert.doesNotMatch(await page.innerText("body"), /--/);
    });

    test("drafts and the language outlive a reload, until they are reset", async (context) => {
      const { page, type } = await open(context);
      await page.selectOption("#example", "coupons");
      await type("module «Mine»");
      await page.fill("#args", "{}");
      await page.selectOption("#lang", "ru");
      await page.reload();
      const seen = () => Promise.all([page.innerText(".cm-content"), page.inputValue("#args"), page.title()]);
      assert.deepEqual(await seen(), ["module «Mine»", "{}", "Песочница flang"]);
      page.once("dialog", (dialog) => dialog.accept());
      await page.click("#reset");
      await page.reload();
      assert.match((await seen()).join(), /«Coupons».*"price"/s);
    });

    test("a draft follows what is typed in another tab", async (context) => {
      const tabs = await browser.newContext({ locale: "en-GB" });
      context.after(() => tabs.close());
      const [one, other] = [await tabs.newPage(), await tabs.newPage()];
      for (const page of [one, other]) await page.goto(`http://127.0.0.1:${port}/sandbox/index.html`);
      await other.click(".cm-content");
      await other.keyboard.press("Control+a");
      await other.keyboard.type("module <<Mine>> // x");
      await one.getByText("// x").waitFor();
      assert.equal(await one.innerText(".cm-content"), "module «Mine» // x");
    });

    test("nothing looks green wrongly", async (context) => {
      const { page, shown, press, type } = await open(context);
      assert.equal((await press("test")).tone, "good");
      await type("total function «F» returns nat\n  absent");
      assert.equal((await shown()).tone, "idle");
      assert.equal(await page.innerText(".cm-lintRange-error"), "absent");
      for (const source of [SPIN, `total ${SPIN}`]) {
        await type(source);
        for (const button of ["check", "test", "search"]) assert.equal((await press(button)).tone, "doubt", button);
        assert.match((await press("check")).text, /not shown to end/);
      }
    });

    test("a failed example and a run-time error name their line", async (context) => {
      const { page, press, type } = await open(context);
      const first = "total function «F» accepts l: list nat returns nat\n";
      await type(`${first}  example «e»\n    given l equals [1]\n    expected 2\n  head l`);
      assert.match((await press("test")).text, /Line 2 example «e» fails/);
      await type(`${first}\n  head (l)`);
      await page.fill("#function", "F");
      await page.fill("#args", '{"l": []}');
      await page.fill("#claims", "«F» of l equals 1");
      await page.fill("#snapshot", '{"l": []}');
      for (const button of ["run", "search", "facts"])
        assert.match((await press(button)).text, /Line 3 .*an empty list/);
    });

    test("a decision is yes, no or refused, with its JSON folded away", async (context) => {
      const { page, press } = await open(context);
      for (const [facts, answer] of Object.entries({
        '{"requested": 20}': /^Yes/,
        '{"requested": 28}': /^No/,
        "{}": /^Refused.*«requested»/s,
        "{": /^Refused.*Facts, as JSON: this is not JSON/s,
      })) {
        await page.fill("#snapshot", facts);
        const { text } = await press("facts");
        assert.match(text, answer);
        assert.doesNotMatch(text, /Sha256/);
      }
      await page.fill("#claims", "\n");
      assert.match((await press("facts")).text, /^Refused/);
    });

    test("on a phone the result is on the screen, and the focus stays where it was", async (context) => {
      const { page, shown } = await open(context, { viewport: { width: 390, height: 700 } });
      for (const button of ["search", "facts"]) {
        await page.focus(`#${button}`);
        await page.keyboard.press("Enter");
        assert.notEqual((await shown()).tone, "idle");
        const box = await page.locator("#result").boundingBox();
        assert.ok(box && box.y >= 0 && box.y + box.height <= 700, JSON.stringify(box));
        assert.equal(await page.evaluate(() => document.activeElement?.id), button);
      }
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 390);
    });

    test("users' text stays text", async (context) => {
      const { page, press, type } = await open(context);
      const markup = "<b id=injected>bold</b>";
      await type(`total function «${markup}» returns string\n  ensures «${markup}» false\n  "</pre>${markup}"`);
      await page.fill("#function", markup);
      await page.fill("#args", "{}");
      await page.fill("#claims", `fact ${markup} equals 1`);
      for (const button of ["search", "run", "facts"]) {
        assert.ok((await press(button)).text.includes(markup));
        assert.equal(await page.locator("#injected").count(), 0);
      }
    });

    test("a long run can be stopped, and the page goes on", async (context) => {
      const { page, press, type } = await open(context);
      const examples = Array.from(
        { length: 60 },
        (_, n) => `  example «${n}»\n    given n equals ${n}\n    expected 0\n`,
      );
      await type(SPIN.replace("\n", `\n${examples.join("")}`));
      await page.click("#test");
      assert.equal((await press("stop")).text.trim(), "Stopped.");
      assert.match((await press("check")).text, /^The types are right/);
    });

    test("a module that is not built is named as the cause", async (context) => {
      isBuilt = false;
      const { press } = await open(context);
      assert.match((await press("check")).text, /build it with wasm\/build\.sh/);
      isBuilt = true;
      assert.equal((await press("check")).tone, "plain");
    });
  });
}
