// Decides whether an order may be shipped. It ships nothing: the caller does, if `allowed` is true.
//
//   node guard.mjs ORDER_NUMBER [ORDERS_FILE]
//
// Exits 0 if allowed and 1 otherwise. FLANG_BIN names a `flang` binary; without it the guard uses the
// WebAssembly module that wasm/build.sh builds.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";

/** Fixed here and reviewed with the code. Whoever could choose it could ask "… равно нет". */
export const CLAIM = "«Отгрузка разрешена» от заказы, номер равно да";

const RULE = fileURLToPath(new URL("rule.flang", import.meta.url));
const WASM = fileURLToPath(new URL("../../wasm/flang.wasm", import.meta.url));
const SAMPLE_ORDERS = new URL("orders.json", import.meta.url);
const MAX_ANSWER_BYTES = 512 * 1024 * 1024;
/** Enough for the most deeply nested JSON that flang reads. */
const STACK_MIB = 64;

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
 * @param {{ binary?: string, wasm?: string, timeoutMs?: number }} [options] `wasm` is used if `binary` is empty.
 * @returns {Promise<Decision>}
 */
export async function decideShipment(orderNumber, orders, options = {}) {
  const { binary = process.env.FLANG_BIN, wasm = WASM, timeoutMs = 10_000 } = options;
  try {
    const snapshot = JSON.stringify({ заказы: orders, номер: orderNumber });
    const { exitedZero, stdout } = await (binary
      ? askBinary(binary, snapshot, timeoutMs)
      : askWasm(wasm, snapshot, timeoutMs));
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
function askBinary(binary, snapshot, timeout) {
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

/**
 * The same question, with the same rule for what is an answer.
 *
 * @param {string} wasm
 * @param {string} snapshot
 * @param {number} timeout
 * @returns {Promise<{ exitedZero: boolean, stdout: string }>}
 */
function askWasm(wasm, snapshot, timeout) {
  const worker = new Worker(new URL("worker.mjs", import.meta.url), {
    workerData: { wasm, rule: RULE, claims: [CLAIM], snapshot },
    resourceLimits: { stackSizeMb: STACK_MIB },
    // Flags of the host, such as --input-type, may not suit a worker.
    execArgv: [],
  });
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  return new Promise((resolve, reject) => {
    // As for a process, 0 is no limit.
    if (timeout > 0) timer = setTimeout(reject, timeout, new Error(`flang gave no whole answer within ${timeout} ms`));
    worker.on("message", ({ exitCode, stdout, stderr }) => {
      if (exitCode === 0 || exitCode === 1) resolve({ exitedZero: exitCode === 0, stdout });
      else reject(new Error(stderr));
    });
    worker.on("error", reject);
    worker.on("exit", () => reject(new Error("flang ended without an answer")));
  }).finally(() => {
    clearTimeout(timer);
    worker.terminate();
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
