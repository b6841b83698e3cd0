// How the browser tests start the system's own Chromium and Firefox.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/**
 * The program that the variable names, or else the first of `names` on the PATH.
 *
 * @param {string} variable
 * @param {string[]} names
 */
function find(variable, names) {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((it) => names.map((name) => join(it, name)));
  const path = process.env[variable] || onPath.find(existsSync);
  assert.ok(path, `install ${names[0]}, or set ${variable} to its path`);
  return path;
}

/** Playwright's options for launching each. It drives a stock Firefox through WebDriver BiDi. */
export const BROWSERS = /** @type {const} */ ([
  ["chromium", { executablePath: find("CHROMIUM", ["chromium"]), args: ["--disable-gpu", "--disable-quic"].slice() }],
  ["firefox", { executablePath: find("FIREFOX", ["firefox", "firefox-esr"]), channel: "moz-firefox" }],
]);
