// Asks the binary and the module the same thing.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

import { load } from "../flang.mjs";

assert.ok(process.env.FLANG_BIN, "set FLANG_BIN to the path of the binary to compare with");
export const BINARY = resolve(process.env.FLANG_BIN);
export const flang = await load();

/** @param {string} path From the top of the repository. */
export const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

const COMMANDS = { check: ["check", "--fast"], test: ["test"], run: ["run", "--trust"], facts: ["facts", "--facts=-"] };

/** @typedef {keyof typeof COMMANDS} Command */
/** @typedef {import("../flang.mjs").Program & Record<string, any>} Request */

/**
 * @param {Command} command
 * @param {Request} request
 */
export function native(command, { source, path = "main.flang", files, facts = "{}", ...options }) {
  const scratch = mkdtempSync(join(tmpdir(), "flang-wasm-"));
  try {
    const cwd = join(scratch, "project");
    for (const [name, text] of Object.entries({ ...files, [path]: source })) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    }
    const flags = Object.entries(options).map(([name, value]) => {
      const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
      return value === true ? flag : `${flag}=${name === "claims" ? JSON.stringify(value) : value}`;
    });
    const { status, stdout, stderr } = spawnSync(BINARY, [...COMMANDS[command], path, "--no-cache", ...flags], {
      cwd,
      env: { HOME: scratch },
      input: facts,
      encoding: "utf8",
      maxBuffer: 1 << 29,
    });
    return { exitCode: status, stdout, stderr };
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/**
 * Asserts that both print the same bytes and exit alike, and returns that answer.
 *
 * @param {Command} command
 * @param {Request} request
 */
export function both(command, request) {
  const answer = flang[command](/** @type {any} */ (request));
  const expected = native(command, request);
  // The module has no clock.
  if (command === "test") expected.stdout = expected.stdout.replace(/"ms":\d+/, '"ms":null');
  assert.deepEqual({ exitCode: answer.exitCode, stdout: answer.stdout, stderr: answer.stderr }, expected);
  return answer;
}
