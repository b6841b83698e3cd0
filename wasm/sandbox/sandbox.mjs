// The page. Whatever a user types or a program prints reaches it only through `value` and `textContent`.

import { Editor } from "./editor.mjs";
import { EXAMPLES } from "./examples.mjs";
import { ofCall, ofCheck, ofDecision, ofExamples, ofSearch } from "./results.mjs";
import { keep, recall, watch } from "./storage.mjs";
import { WORDING } from "./wording.mjs";

const FIELDS = /** @type {const} */ (["source", "function", "args", "claims", "snapshot"]);
/** Laying out megabytes of text would freeze the page. */
const MOST_SHOWN_CHARACTERS = 20_000;
const MOST_SHOWN_FINDINGS = 200;
/** Errors are marked once typing has stopped for this many milliseconds. */
const PAUSE = 400;

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const lang = () => (element("lang").value === "ru" ? "ru" : "en");
const words = () => WORDING[lang()];
const example = () => EXAMPLES.find(({ id }) => id === element("example").value) ?? EXAMPLES[0];

/** A worker that answers one request at a time. A new request ends one that is under way. */
class Engine {
  /** @type {Worker | undefined} */
  #worker;
  isBusy = false;

  /**
   * @param {"probe" | "run" | "facts"} command
   * @param {object} request
   * @param {(reply: { answer?: any, error?: string }) => void} receive
   */
  ask(command, request, receive) {
    this.stop();
    this.isBusy = true;
    this.#worker ??= new Worker(new URL("worker.mjs", import.meta.url), { type: "module" });
    this.#worker.onerror = () => {
      this.stop();
      receive({ error: words().noWorker });
    };
    this.#worker.onmessage = ({ data }) => {
      this.isBusy = false;
      receive(data);
    };
    this.#worker.postMessage({ command, request: { source: editor.value, lang: lang(), ...request } });
  }

  stop() {
    if (!this.isBusy || !this.#worker) return;
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#worker = undefined;
    this.isBusy = false;
  }
}

const [runner, marker] = [new Engine(), new Engine()];
const editor = new Editor(element("source"), { onEdit: () => edited("source"), onRun: () => execute("search") });
/** @param {(typeof FIELDS)[number]} id */
const field = (id) => (id === "source" ? editor : element(id));
/** @type {ReturnType<typeof setTimeout> | undefined} */
let marking;

const COMMANDS = {
  search: () => /** @type {const} */ (["probe", {}, ofSearch]),
  check: () => /** @type {const} */ (["probe", { examples: false, inputs: 0 }, ofCheck]),
  test: () => /** @type {const} */ (["probe", { inputs: 0 }, ofExamples]),
  run: () =>
    /** @type {const} */ (["run", { function: element("function").value.trim(), args: element("args").value }, ofCall]),
  facts: () => /** @type {const} */ (["facts", { claims: claims(), facts: element("snapshot").value }, ofDecision]),
};

const claims = () =>
  element("claims")
    .value.split("\n")
    .filter((line) => line.trim());

/** @param {string} text */
const clipped = (text) =>
  text.slice(0, MOST_SHOWN_CHARACTERS) + (text.length > MOST_SHOWN_CHARACTERS ? words().cut : "");

/** @param {import("./results.mjs").Finding} finding */
function listed({ tone, text, place }) {
  const item = Object.assign(document.createElement("li"), { className: tone });
  if (place) {
    const link = Object.assign(document.createElement("button"), {
      type: "button",
      textContent: words().line(place.line),
    });
    link.onclick = () => editor.reveal(place);
    item.append(link, " ");
  }
  item.append(clipped(text));
  return item;
}

/**
 * No button is ever disabled, since that would take the keyboard's focus from it.
 *
 * @param {Omit<import("./results.mjs").Result, "tone"> & { tone: string }} result
 */
function show({ tone, status, findings = [], json }) {
  element("result").className = tone;
  element("status").textContent = status;
  element("findings").replaceChildren(...findings.slice(0, MOST_SHOWN_FINDINGS).map(listed));
  if (findings.length > MOST_SHOWN_FINDINGS) element("findings").append(listed({ tone: "plain", text: words().cut }));
  Object.assign(element("json"), { hidden: !json, open: false });
  /** @type {Element} */ (element("json").lastElementChild).textContent = clipped(json ?? "");
  element("stop").ariaDisabled = String(tone !== "working");
}

/** @param {keyof typeof COMMANDS} name */
function execute(name) {
  /** @param {import("./results.mjs").Result} result */
  const finish = (result) => {
    show(result);
    element("result").scrollIntoView({ block: "nearest" });
  };
  runner.stop();
  if (name === "facts" && claims().length === 0) return finish({ tone: "doubt", status: words().noClaims });
  const [command, request, read] = COMMANDS[name]();
  show({ tone: "working", status: words().working });
  runner.ask(command, request, ({ answer, error = "" }) => {
    if (!answer) return finish({ tone: "bad", status: words().noAnswer, findings: [{ tone: "bad", text: error }] });
    const result = read(answer, words());
    if (result.findings?.some((it) => it.place)) {
      clearTimeout(marking);
      marker.stop();
      editor.mark(result.findings);
    }
    finish(result);
  });
}

/** A result is about the text that it was asked of, and so goes with that text. */
function forget(status = words().idle) {
  runner.stop();
  show({ tone: "idle", status });
}

function markSoon() {
  clearTimeout(marking);
  const [command, request] = COMMANDS.check();
  const source = editor.value;
  const mark = (/** @type {{ answer?: any }} */ { answer }) => {
    if (answer && editor.value === source) editor.mark(ofCheck(answer, words()).findings ?? []);
  };
  marking = setTimeout(() => marker.ask(command, request, mark), PAUSE);
}

/**
 * @param {string} key
 * @param {string | null} value
 */
function store(key, value) {
  element("storage").textContent = keep(key, value) ? words().kept : words().notKept;
}

/** @param {(typeof FIELDS)[number]} id */
function edited(id) {
  store(`draft/${example().id}/${id}`, field(id).value);
  if (element("result").className !== "idle") forget(words().changed);
  if (id === "source") markSoon();
}

function showExample() {
  store("example", example().id);
  showDraft();
}

function showDraft() {
  for (const id of FIELDS) field(id).value = recall(`draft/${example().id}/${id}`) ?? example()[id];
  editor.label(words().source);
  forget();
  markSoon();
}

function translate() {
  document.documentElement.lang = lang();
  document.title = words().title;
  for (const [key, text] of Object.entries(words())) {
    for (const node of document.querySelectorAll(`[data-say="${key}"]`)) node.textContent = String(text);
  }
  store("lang", lang());
  editor.label(words().source);
  forget();
  markSoon();
}

element("example").append(...EXAMPLES.map(({ title, id }) => new Option(title, id)));
element("example").onchange = showExample;
// Or the next key press here would undo all that was typed in the other tab.
watch((key) => key.startsWith(`draft/${example().id}/`) && showDraft());
element("lang").onchange = translate;
for (const name of /** @type {(keyof typeof COMMANDS)[]} */ (Object.keys(COMMANDS)))
  element(name).onclick = () => execute(name);
for (const id of FIELDS.slice(1)) element(id).oninput = () => edited(id);
element("stop").onclick = () => runner.isBusy && forget(words().stopped);
element("reset").onclick = () => {
  if (FIELDS.some((id) => field(id).value !== example()[id]) && !confirm(words().confirmReset)) return;
  for (const id of FIELDS) store(`draft/${example().id}/${id}`, null);
  showExample();
};

element("lang").value = recall("lang") ?? (navigator.language.startsWith("ru") ? "ru" : "en");
const wanted = [recall("example"), `thermostat-${lang()}`].find((it) => EXAMPLES.some(({ id }) => id === it));
element("example").value = wanted ?? EXAMPLES[0].id;
showExample();
translate();
