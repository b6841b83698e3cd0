// Decides whether an order may be shipped. It ships nothing: the caller does, if `allowed` is true.
//
//   node guard.mjs ORDER_NUMBER [ORDERS_FILE]
//
// Exits 0 if allowed and 1 otherwise. FLANG_BIN names the binary; the default is `flang` on the PATH.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";

/** Fixed here and reviewed with the code. Whoever could choose it could ask "… равно нет". */
export const CLAIM = "«Отгрузка разрешена» от заказы, номер равно да";

const RULE = fileURLToPath(new URL("rule.flang", import.meta.url));
const SAMPLE_ORDERS = new URL("orders.json", import.meta.url);
const MAX_ANSWER_BYTES = 512 * 1024 * 1024;

/**
 * @typedef {object} Decision
 * @property {boolean} allowed
 * @property {string} claim
 * @property {string} why
 * @property {unknown[]} [steps]
 * @property {string} [programSha256] Store both hashes with the snapshot, to audit the decision later.
 * @property {string} [factsSha256]
 */

/**
 * Never rejects: whatever goes wrong is a decision that does not allow.
 *
 * @param {string} orderNumber It may come from anywhere, since it travels only as a fact.
 * @param {unknown} orders
 * @param {{ binary?: string, timeoutMs?: number }} [options]
 * @returns {Promise<Decision>}
 */
export async function decideShipment(orderNumber, orders, options = {}) {
  const { binary = process.env.FLANG_BIN || "flang", timeoutMs = 10_000 } = options;
  try {
    const snapshot = JSON.stringify({ заказы: orders, номер: orderNumber });
    const { exitedZero, stdout } = await askFlang(binary, snapshot, timeoutMs);
    const { ok, results, programSha256, factsSha256 } = JSON.parse(stdout);
    const [{ claim, holds, status, why, steps }] = results;
    if (results.length !== 1 || claim !== CLAIM || factsSha256 !== sha256(snapshot)) {
      throw new Error("the answer is to another question");
    }
    const allowed = exitedZero && ok === true && holds === true && status === "verified";
    return { allowed, claim, why, steps, programSha256, factsSha256 };
  } catch (error) {
    return refusal(error);
  }
}

/**
 * Exit 1 is an answer, "no". Any other failure is not one.
 *
 * @param {string} binary
 * @param {string} snapshot
 * @param {number} timeout
 * @returns {Promise<{ exitedZero: boolean, stdout: string }>}
 */
function askFlang(binary, snapshot, timeout) {
  const args = ["facts", RULE, "--facts", "-", "--claims", JSON.stringify([CLAIM])];
  return new Promise((resolve, reject) => {
    const child = execFile(
      binary,
      args,
      { timeout, killSignal: "SIGKILL", maxBuffer: MAX_ANSWER_BYTES },
      (error, stdout) => {
        if (child.killed) reject(new Error(`flang gave no whole answer within ${timeout} ms`));
        else if (error && error.code !== 1) reject(error);
        else resolve({ exitedZero: !error, stdout });
      },
    );
    // A process that dies before it reads is reported by the callback.
    child.stdin?.on("error", () => {}).end(snapshot);
  });
}

/** @param {string} text */
function sha256(text) {
  return createHash("sha256").update(text).digest("hex");
}

/**
 * @param {unknown} error
 * @returns {Decision}
 */
function refusal(error) {
  return { allowed: false, claim: CLAIM, why: `no decision: ${error instanceof Error ? error.message : error}` };
}

/** @param {string[]} args */
async function decideFromCommandLine([orderNumber, ordersFile]) {
  if (orderNumber === undefined) throw new Error("usage: node guard.mjs ORDER_NUMBER [ORDERS_FILE]");
  return decideShipment(orderNumber, JSON.parse(await readFile(ordersFile ?? SAMPLE_ORDERS, "utf8")));
}

// Through a symbolic link the paths differ, and doing nothing would exit 0.
if (process.argv[1] && realpathSync(process.argv[1]) === realpathSync(fileURLToPath(import.meta.url))) {
  process.exitCode = 1;
  const decision = await decideFromCommandLine(process.argv.slice(2)).catch(refusal);
  console.log(JSON.stringify(decision));
  if (decision.allowed) process.exitCode = 0;
}
