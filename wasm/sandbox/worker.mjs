// Keeps the page alive while a program runs, and can be ended if that takes too long.

import { load } from "../flang.mjs";

/** @type {import("../flang.mjs").Flang | undefined} */
let flang;

self.onmessage = async ({ data: { command, request } }) => {
  try {
    flang ??= await load(undefined, { lang: request.lang });
    self.postMessage({ answer: flang[/** @type {"probe" | "run" | "facts"} */ (command)](request) });
  } catch (error) {
    self.postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
};
