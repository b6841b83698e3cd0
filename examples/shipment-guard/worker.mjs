// One `flang facts` in WebAssembly, on a thread that the guard can end.

import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { parentPort, workerData } from "node:worker_threads";

import { load } from "../../wasm/flang.mjs";

const { wasm, rule, claims, snapshot } = workerData;
const flang = await load(pathToFileURL(wasm));
parentPort?.postMessage(flang.facts({ path: rule, source: await readFile(rule), claims, facts: snapshot }));
