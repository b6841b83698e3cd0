// Whatever a user types or a program prints reaches the page only through `value` and `textContent`.

import { EXAMPLES } from "./examples.mjs";
import { WORDING } from "./wording.mjs";

const FIELDS = /** @type {const} */ (["source", "function", "args", "claims", "snapshot"]);
const COMMANDS = /** @type {const} */ (["check", "test", "run", "facts"]);
/** Laying out megabytes of text would freeze the page. */
const MOST_SHOWN_CHARACTERS = 100_000;

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const lang = () => (element("lang").value === "ru" ? "ru" : "en");
const words = () => WORDING[lang()];

/** @type {Worker | undefined} */
let worker;
/** What was typed over each example, so that picking another loses nothing. */
const drafts = EXAMPLES.map((example) => ({ ...example }));

/**
 * @param {"idle" | "working" | "passed" | "failed"} state
 * @param {string} [status]
 * @param {string} [output]
 */
function show(state, status = "", output = "") {
  element("status").dataset.state = state;
  element("status").textContent = status;
  const cut = output.length > MOST_SHOWN_CHARACTERS ? words().cut : "";
  element("output").textContent = output.slice(0, MOST_SHOWN_CHARACTERS) + cut;
  for (const id of [...COMMANDS, "example", "lang"]) element(id).disabled = state === "working";
  element("stop").disabled = state !== "working";
}

function endWorker() {
  if (worker) worker.onmessage = null;
  worker?.terminate();
  worker = undefined;
}

/** @param {(typeof COMMANDS)[number]} command */
function execute(command) {
  const [source, name, args, lines, facts] = FIELDS.map((id) => element(id).value);
  const claims = lines.split("\n").filter((line) => line.trim());
  // With no claims every snapshot is allowed, which would look like a yes.
  if (command === "facts" && claims.length === 0) return show("failed", words().noClaims);
  const rest = { check: {}, test: {}, run: { function: name.trim(), args }, facts: { claims, facts } }[command];

  show("working", words().working);
  worker ??= new Worker(new URL("worker.mjs", import.meta.url), { type: "module" });
  worker.onerror = () => {
    endWorker();
    show("failed", words().noAnswer, words().noWorker);
  };
  worker.onmessage = ({ data: { answer, error } }) => {
    if (!answer) return show("failed", words().noAnswer, error);
    const { exitCode, stdout, stderr } = answer;
    const state = exitCode === (command === "check" ? 4 : 0) ? "passed" : "failed";
    const reasons = command === "facts" && stdout ? `${reasonsIn(stdout)}\n\n` : "";
    const status = `${words()[state]}, ${words().exitCode} ${exitCode}. ${words().nothingProved}`;
    show(state, status, stderr + reasons + stdout);
  };
  worker.postMessage({ command, request: { source, lang: lang(), ...rest } });
}

/** @param {string} decision */
function reasonsIn(decision) {
  /** @type {{ results: { holds: boolean, why: string }[] }} */
  const { results } = JSON.parse(decision);
  return results.map(({ holds, why }) => `${holds ? "✓" : "✗"} ${why}`).join("\n");
}

const draft = () => drafts[Number(element("example").value)];

function showExample() {
  for (const id of FIELDS) element(id).value = draft()[id];
  show("idle");
}

function translate() {
  document.documentElement.lang = lang();
  document.title = words().title;
  for (const [key, text] of Object.entries(words())) {
    for (const node of document.querySelectorAll(`[data-say="${key}"]`)) node.textContent = text;
  }
  show("idle");
}

element("example").append(...EXAMPLES.map(({ title }, position) => new Option(title, String(position))));
element("example").onchange = showExample;
element("lang").onchange = translate;
for (const command of COMMANDS) element(command).onclick = () => execute(command);
for (const id of FIELDS) {
  element(id).oninput = () => {
    draft()[id] = element(id).value;
  };
}
element("stop").onclick = () => {
  endWorker();
  show("idle", words().stopped);
};

if (navigator.language.startsWith("ru")) {
  element("lang").value = "ru";
  element("example").value = String(EXAMPLES.findIndex(({ source }) => source.startsWith("модуль")));
}
translate();
showExample();
