// Rules to call, and the commands of flang that need no solver, for Node.js and browsers. See docs/webassembly.md.

/** @typedef {string | Uint8Array} Text Bytes are read as a file is: UTF-8, or UTF-16 with a BOM. */

/**
 * @typedef {object} Program
 * @property {Text} source
 * @property {string} [path] For messages and relative imports. The default is `main.flang`; `.bx` is Burxt.
 * @property {Record<string, Text>} [files] What imports may read besides the standard library, by path.
 * @property {"ru" | "en"} [lang] Of messages. The default is that of the module's first keyword.
 * @property {number} [stepLimit]
 * @property {number} [depthLimit]
 * @property {number} [memoryLimit] In bytes; 0 is no limit.
 * @property {boolean} [strictKeys] Refuses a key that names no field.
 */

/**
 * @typedef {object} Diagnostic
 * @property {string} code
 * @property {string} message
 * @property {string | null} file
 * @property {number | null} line
 * @property {number | null} column
 */

/**
 * What the native command would have printed, and how it would have exited.
 *
 * @typedef {object} Answer
 * @property {number} exitCode
 * @property {string} stdout
 * @property {string} stderr
 * @property {Diagnostic[]} diagnostics Those in `stderr`, without warnings.
 */

/**
 * The answer on one snapshot of facts.
 *
 * @typedef {object} Decision
 * @property {boolean} allowed
 * @property {{ claim: string, holds: boolean, status: "verified" | "refuted" | "refused", why: string, steps: object[] }[]} results
 * @property {string} json The line that `flang facts` prints, with its hashes.
 */

/**
 * What evaluation shows of a program's own declarations. A `place` is null outside the root file, and its columns count
 * code points from 1.
 *
 * @typedef {{ line: number, column: number, endLine: number, endColumn: number } | null} Place
 * @typedef {{ input: string, result: string | null, hasNan: boolean }} Counterexample
 * @typedef {object} Probe
 * @property {{ severity: "error" | "warning", code: string, message: string, place: Place }[]} diagnostics
 * @property {{ function: string, place: Place }[]} unending The functions that are not shown to end.
 * @property {{ function: string, name: string, failure: string | null, place: Place }[]} examples
 * @property {{ title: string, tried: number, counterexample: Counterexample | null, place: Place }[]} claims
 * @property {{ function: string, input: string, message: string, place: Place }[]} faults
 */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} flang_add_part
 * @property {() => void} flang_execute
 * @property {() => void} flang_load_rule
 * @property {() => void} flang_ask_rule
 * @property {(part: number) => number} flang_answer_start
 * @property {(part: number) => number} flang_answer_length
 */

/** An instance never gives memory back, so one that has grown past this is dropped. */
const MOST_KEPT_BYTES = 256 * 1024 * 1024;

const MESSAGES = {
  FLANG_WASM_LOAD: {
    en: "cannot load the WebAssembly module; build it with wasm/build.sh",
    ru: "не удалось загрузить модуль WebAssembly; соберите его командой wasm/build.sh",
  },
  FLANG_WASM_TRAP: {
    en: "the WebAssembly module stopped without an answer, most likely for lack of stack or memory",
    ru: "модуль WebAssembly остановился без ответа: скорее всего, не хватило стека или памяти",
  },
};

/** There is no answer: the module could not be loaded, or it trapped. */
export class FlangError extends Error {
  /**
   * @param {keyof typeof MESSAGES} code
   * @param {unknown} cause
   * @param {"ru" | "en"} [lang]
   */
  constructor(code, cause, lang) {
    super(`${MESSAGES[code][lang === "ru" ? "ru" : "en"]} (${cause})`, { cause });
    this.name = "FlangError";
    this.code = code;
  }
}

/** Why a rule could not be loaded, or a call has no result. */
export class RuleError extends Error {
  /** @type {"load" | "input" | "precondition" | "postcondition" | "assertion" | "fault" | "limit"} */
  kind = "input";
  /** The same in every language. */
  code = "FLANG_TYPE";
  /** @type {string | null} */
  file = null;
  /** @type {number | null} */
  line = null;
  /** @type {number | null} */
  column = null;
  name = this.constructor.name;
}

/** The program cannot be read, or does not type-check. */
export class LoadError extends RuleError {
  /** @type {Diagnostic[]} */
  diagnostics = [];
}

/** There is no such function, or an argument is missing, unknown or of another type. */
export class InputError extends RuleError {}

/** The `requires`, `ensures` or `assert` named `clause` does not hold. */
export class ContractError extends RuleError {
  clause = "";
  /** @type {string | null} */
  function = null;
}

/** `function` is the one that was called, or one that it calls. */
export class PreconditionError extends ContractError {}

/** The rule is wrong on this input, and its result is withheld. */
export class PostconditionError extends ContractError {}

/** The program stopped, as on an overflow. */
export class FaultError extends RuleError {}

/** Steps, depth or memory ran out. */
export class LimitError extends RuleError {}

/** @type {Record<string, typeof RuleError>} */
const ERRORS = {
  load: LoadError,
  input: InputError,
  precondition: PreconditionError,
  postcondition: PostconditionError,
  assertion: ContractError,
  fault: FaultError,
  limit: LimitError,
};

/**
 * @param {URL | BufferSource | WebAssembly.Module} [from] The default is `flang.wasm` beside this file.
 * @param {{ lang?: "ru" | "en" }} [options] The language of the error, if it fails.
 * @returns {Promise<Flang>}
 */
export async function load(from = new URL("flang.wasm", import.meta.url), { lang } = {}) {
  try {
    if (from instanceof WebAssembly.Module) return new Flang(from);
    return new Flang(await WebAssembly.compile(from instanceof URL ? await read(from) : from));
  } catch (error) {
    throw new FlangError("FLANG_WASM_LOAD", error, lang);
  }
}

/**
 * @param {URL} url
 * @returns {Promise<BufferSource>}
 */
async function read(url) {
  if (url.protocol === "file:") return (await import(/* webpackIgnore: true */ "node:fs/promises")).readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: HTTP ${response.status}`);
  return response.arrayBuffer();
}

/** Every call blocks until it has its answer, and remembers nothing of earlier calls. */
export class Flang {
  #module;
  /** @type {Exports | undefined} */
  #idle;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
    this.#idle = instantiate(module);
  }

  /**
   * Loads a program to be called many times. With `trustPostconditions`, no `ensures` is checked as it runs.
   *
   * @param {Program & { trustPostconditions?: boolean }} program
   */
  rule(program) {
    return new Rule(this.#module, program);
  }

  /**
   * `flang check --fast`: parsing, types and termination. Success is exit code 4, since nothing is proved.
   *
   * @param {Program} program
   */
  check(program) {
    return this.#ask(program, { check: {} });
  }

  /**
   * Checks the program, runs its own `examples` if asked, and tries so many `inputs` on each claim and function.
   *
   * @param {Program & { examples?: boolean, inputs?: number }} request
   * @returns {Probe}
   */
  probe({ examples = true, inputs = 2000, ...program }) {
    const { stdout, stderr, diagnostics } = this.#ask(program, { probe: { examples, inputs } });
    if (!stdout) throw Object.assign(new LoadError(stderr.trim()), { kind: "load", code: "FLANG_CLI", diagnostics });
    return JSON.parse(stdout);
  }

  /**
   * `flang test`.
   *
   * @param {Program & { json?: boolean, noCheck?: boolean }} request
   */
  test({ json = false, noCheck = false, ...program }) {
    return this.#ask(program, { test: { json, noCheck } });
  }

  /**
   * `flang run --trust`. `args` is JSON text, in which numbers may have more digits than JavaScript's.
   *
   * @param {Program & { function: string, args?: string, cost?: boolean }} request
   */
  run({ function: name, args = "{}", cost = false, ...program }) {
    return this.#ask(program, { run: { function: name, args, cost } });
  }

  /**
   * `flang facts`. `facts` is JSON text, and the answer has the hash of its very bytes.
   *
   * @param {Program & { claims: string[], facts?: Text }} request
   */
  facts({ claims, facts = "{}", ...program }) {
    return this.#ask(program, { facts: { claims: JSON.stringify(claims ?? null), facts: 1 } }, [bytes(facts, "facts")]);
  }

  /**
   * @param {Program} program
   * @param {object} command
   * @param {Uint8Array[]} [parts]
   * @returns {Answer}
   */
  #ask(program, command, parts = []) {
    const request = requestFor(program, command, parts);
    try {
      // The instance is put back only after a whole answer, so one that trapped is never used again.
      const instance = this.#idle ?? instantiate(this.#module);
      this.#idle = undefined;
      const [head, stdout] = exchange(instance, instance.flang_execute, request);
      if (instance.memory.buffer.byteLength <= MOST_KEPT_BYTES) this.#idle = instance;
      return { ...JSON.parse(head), stdout };
    } catch (error) {
      throw new FlangError("FLANG_WASM_TRAP", error, program.lang);
    }
  }
}

/** A program that type-checks, in an instance of its own. Nothing is proved: contracts are checked as it runs. */
export class Rule {
  #module;
  #request;
  #lang;
  /** @type {Exports | undefined} */
  #idle;
  /** Past this size the instance is replaced, which takes loading the program again. */
  #mostBytes = 0;

  /**
   * @param {WebAssembly.Module} module
   * @param {Program} program
   */
  constructor(module, program) {
    this.#module = module;
    // Copied, since the program may have to be loaded again after its caller has reused the bytes.
    this.#request = requestFor(program).map((part) => Uint8Array.from(part));
    this.#lang = program.lang;
    this.#idle = this.#load();
  }

  /**
   * Decimals, fractions and dates are strings. An integer that may pass 2^53 comes back as a `bigint`.
   *
   * @param {string} name
   * @param {object} [args] By the names of the parameters.
   * @returns {unknown}
   */
  call(name, args = {}) {
    return unmark(JSON.parse(this.#ask({ call: name }, mark(args))));
  }

  /**
   * Decides as `flang facts` does.
   *
   * @param {string[]} claims
   * @param {object | Text} facts Values as for `call`, or JSON text.
   * @returns {Decision}
   */
  decide(claims, facts) {
    const isText = typeof facts === "string" || facts instanceof Uint8Array;
    const json = isText ? this.#ask({ decideText: claims }, facts) : this.#ask({ decide: claims }, mark(facts));
    const { ok, results } = JSON.parse(json);
    return { allowed: ok, results, json };
  }

  #load() {
    const [instance, [error]] = this.#guarded(() => {
      const fresh = instantiate(this.#module);
      return /** @type {const} */ ([fresh, exchange(fresh, fresh.flang_load_rule, this.#request)]);
    });
    if (error) throw errorOf(error);
    this.#mostBytes = instance.memory.buffer.byteLength + MOST_KEPT_BYTES;
    return instance;
  }

  /**
   * @param {object} inquiry
   * @param {Text} values
   */
  #ask(inquiry, values) {
    const instance = this.#idle ?? this.#load();
    this.#idle = undefined;
    const parts = [JSON.stringify(inquiry), values];
    const [error, answer] = this.#guarded(() => exchange(instance, instance.flang_ask_rule, parts));
    if (instance.memory.buffer.byteLength <= this.#mostBytes) this.#idle = instance;
    if (error) throw errorOf(error);
    return answer;
  }

  /**
   * @template T
   * @param {() => T} work
   */
  #guarded(work) {
    try {
      return work();
    } catch (error) {
      throw new FlangError("FLANG_WASM_TRAP", error, this.#lang);
    }
  }
}

/** @param {string} json */
function errorOf(json) {
  const { message, ...details } = JSON.parse(json);
  return Object.assign(new ERRORS[details.kind](message), details);
}

/**
 * JSON in which each string starts with a letter for its kind, as `lang/src/eval/json/marks.rs` has it.
 *
 * @param {object} values
 */
function mark(values) {
  try {
    return JSON.stringify(values, function (key, converted) {
      // Services give BigInt a `toJSON`, and that of an invalid Date gives null.
      const given = this[key];
      const value = typeof given === "bigint" || converted === null ? given : converted;
      if (typeof value === "string") return `s${value}`;
      // Such a number has lost digits, so it may be a binary64 and nothing exact.
      if (Number.isInteger(value) && !Number.isSafeInteger(value)) return `~${value}`;
      if (typeof value === "number" || typeof value === "bigint") return Object.is(value, -0) ? "n-0" : `n${value}`;
      if (value === undefined || value === null || typeof value === "boolean" || Array.isArray(value)) return value;
      // JSON would make `{}` of a Map, and leave a function out.
      const kind = Object.prototype.toString.call(value).slice(8, -1);
      if (kind !== "Object") throw new TypeError(`a value of type ${kind} cannot be given to a rule`);
      return value;
    });
  } catch (cause) {
    throw new InputError(cause instanceof Error ? cause.message : String(cause), { cause });
  }
}

/**
 * In place, and with no recursion, since a result may be nested deeper than the stack allows.
 *
 * @param {unknown} parsed
 */
function unmark(parsed) {
  const root = { parsed };
  /** @type {Record<string, any>[]} */
  const pending = [root];
  for (let holder = pending.pop(); holder; holder = pending.pop()) {
    for (const key of Object.keys(holder)) {
      const value = holder[key];
      if (typeof value === "string") {
        const text = value.slice(1);
        holder[key] = value[0] === "n" ? Number(text) : value[0] === "i" ? BigInt(text) : text;
      } else if (typeof value === "object" && value) {
        pending.push(value);
      }
    }
  }
  return root.parsed;
}

/**
 * @param {Program} program
 * @param {object} [command]
 * @param {Uint8Array[]} [parts] The request is part 0, and these follow it.
 */
function requestFor({ source, path = "main.flang", files = {}, ...options }, command, parts = []) {
  for (const [name, value] of Object.entries(options)) {
    // JSON would turn NaN and Infinity into null, which asks for the default.
    if (typeof value === "number" && !(Number.isSafeInteger(value) && value >= 0)) {
      throw new TypeError(`${name}: 0 … ${Number.MAX_SAFE_INTEGER}`);
    }
  }
  const request = {
    options,
    command,
    path,
    source: parts.push(bytes(source, "source")),
    files: Object.entries(files).map(([name, text]) => [name, parts.push(bytes(text, name))]),
  };
  return [bytes(JSON.stringify(request), "request"), ...parts];
}

/** @param {WebAssembly.Module} module */
function instantiate(module) {
  const { exports } = new WebAssembly.Instance(module);
  if (typeof exports.flang_execute !== "function") throw new TypeError("flang_execute is not exported");
  return /** @type {Exports} */ (/** @type {unknown} */ (exports));
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
/** A short string is encoded into this, since a new buffer costs more than a small call does. */
const scratch = new Uint8Array(1 << 14);

/**
 * @param {Exports} instance
 * @param {() => void} entry
 * @param {Text[]} parts
 */
function exchange(instance, entry, parts) {
  // Addresses past 2 GiB arrive negative, and any call may replace the buffer.
  /** @type {(start: number, length: number) => Uint8Array} */
  const view = (start, length) => new Uint8Array(instance.memory.buffer, start >>> 0, length >>> 0);
  for (const text of parts) {
    const isShort = typeof text === "string" && text.length * 3 <= scratch.length;
    const part = isShort ? scratch.subarray(0, encoder.encodeInto(text, scratch).written) : bytes(text, "part");
    view(instance.flang_add_part(part.length), part.length).set(part);
  }
  entry();
  return [0, 1].map((part) => {
    const length = instance.flang_answer_length(part);
    return length ? decoder.decode(view(instance.flang_answer_start(part), length)) : "";
  });
}

/**
 * @param {Text} text
 * @param {string} name
 */
function bytes(text, name) {
  if (typeof text === "string") return encoder.encode(text);
  if (text instanceof Uint8Array) return text;
  throw new TypeError(`${name}: string | Uint8Array`);
}
