// The commands of flang that need no solver, for Node.js and browsers. See docs/webassembly.md.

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
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} flang_add_part
 * @property {() => void} flang_execute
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
  if (url.protocol === "file:") return (await import("node:fs/promises")).readFile(url);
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
   * `flang check --fast`: parsing, types and termination. Success is exit code 4, since nothing is proved.
   *
   * @param {Program} program
   */
  check(program) {
    return this.#ask(program, { check: {} });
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
   * @param {Uint8Array[]} [parts] The request is part 0, and these follow it.
   * @returns {Answer}
   */
  #ask({ source, path = "main.flang", files = {}, ...options }, command, parts = []) {
    for (const [name, value] of Object.entries(options)) {
      // JSON would turn NaN and Infinity into null, which asks for the default.
      if (typeof value === "number" && !(Number.isSafeInteger(value) && value >= 0)) {
        throw new TypeError(`${name}: 0 … ${Number.MAX_SAFE_INTEGER}`);
      }
    }
    const request = {
      ...options,
      command,
      path,
      source: parts.push(bytes(source, "source")),
      files: Object.entries(files).map(([name, text]) => [name, parts.push(bytes(text, name))]),
    };
    parts.unshift(bytes(JSON.stringify(request), "request"));
    try {
      // The instance is put back only after a whole answer, so one that trapped is never used again.
      const instance = this.#idle ?? instantiate(this.#module);
      this.#idle = undefined;
      const answer = exchange(instance, parts);
      if (instance.memory.buffer.byteLength <= MOST_KEPT_BYTES) this.#idle = instance;
      return answer;
    } catch (error) {
      throw new FlangError("FLANG_WASM_TRAP", error, options.lang);
    }
  }
}

/** @param {WebAssembly.Module} module */
function instantiate(module) {
  const { exports } = new WebAssembly.Instance(module);
  if (typeof exports.flang_execute !== "function") throw new TypeError("flang_execute is not exported");
  return /** @type {Exports} */ (/** @type {unknown} */ (exports));
}

/**
 * @param {Exports} instance
 * @param {Uint8Array[]} parts
 * @returns {Answer}
 */
function exchange(instance, parts) {
  // Addresses past 2 GiB arrive negative, and any call may replace the buffer.
  /** @type {(start: number, length: number) => Uint8Array} */
  const view = (start, length) => new Uint8Array(instance.memory.buffer, start >>> 0, length >>> 0);
  for (const part of parts) view(instance.flang_add_part(part.length), part.length).set(part);
  instance.flang_execute();
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const [head, stdout] = [0, 1].map((part) =>
    decoder.decode(view(instance.flang_answer_start(part), instance.flang_answer_length(part))),
  );
  return { ...JSON.parse(head), stdout };
}

/**
 * @param {Text} text
 * @param {string} name
 */
function bytes(text, name) {
  if (typeof text === "string") return new TextEncoder().encode(text);
  if (text instanceof Uint8Array) return text;
  throw new TypeError(`${name}: string | Uint8Array`);
}
