// From the module's answers to what the page says. Only what was seen to hold is "good".

/** @typedef {"good" | "plain" | "doubt" | "bad"} Tone */
/** @typedef {{ tone: Tone, text: string, place?: import("../flang.mjs").Place }} Finding */
/** @typedef {{ tone: Tone, status: string, findings?: Finding[], json?: string }} Result */
/** @typedef {typeof import("./wording.mjs").WORDING.en} Words */
/** @typedef {import("../flang.mjs").Probe} Probe */
/** @typedef {import("../flang.mjs").Answer} Answer */

/** @type {(probe: Probe, words: Words) => Result} */
export function ofCheck({ diagnostics, unending }, words) {
  /** @type {Finding[]} */
  const findings = diagnostics.map(({ severity, message, place }) => ({
    tone: severity === "error" ? "bad" : "doubt",
    text: message,
    place,
  }));
  if (findings.some(isBad)) return { tone: "bad", status: words.hasErrors, findings };
  for (const { function: name, place } of unending) {
    const isTold = findings.some((it) => it.place?.line === place?.line);
    if (!isTold) findings.push({ tone: "doubt", text: words.mayNotEnd(name), place });
  }
  if (unending.length > 0) return { tone: "doubt", status: words.typesButNotEnding, findings };
  return { tone: findings.length > 0 ? "doubt" : "plain", status: words.typesAndEnding, findings };
}

/** @type {(probe: Probe, words: Words) => Result} */
export function ofExamples(probe, words) {
  const checked = ofCheck(probe, words);
  if (checked.tone === "bad") return checked;
  const total = probe.examples.length;
  const findings = failedExamples(probe, words);
  if (total === 0) return { tone: "doubt", status: words.noExamples };
  if (findings.length > 0) return { tone: "bad", status: words.examplesFailed(findings.length, total), findings };
  const tone = probe.unending.length > 0 ? "doubt" : "good";
  return { tone, status: words.examplesPassed(total), findings: checked.findings };
}

/** @type {(probe: Probe, words: Words) => Result} */
export function ofSearch(probe, words) {
  const checked = ofCheck(probe, words);
  if (checked.tone === "bad") return checked;
  /** @type {Finding[]} */
  const claims = probe.claims.map(({ title, tried, counterexample, place }) => {
    if (counterexample) return { tone: "bad", text: words.broken(title, counterexample), place };
    return {
      tone: tried > 0 ? "plain" : "doubt",
      text: tried > 0 ? words.unbroken(title, tried) : words.untried(title),
      place,
    };
  });
  /** @type {Finding[]} */
  const faults = probe.faults.map((it) => ({
    tone: "bad",
    text: words.stops(it.function, it.input, it.message),
    place: it.place,
  }));
  const all = [...claims, ...faults, ...failedExamples(probe, words), ...(checked.findings ?? [])];
  const findings = [...all.filter(isBad), ...all.filter((it) => !isBad(it))];
  if (findings.some(isBad))
    return { tone: "bad", status: claims.some(isBad) ? words.foundCounterexample : words.foundError, findings };
  return { tone: "doubt", status: claims.length > 0 ? words.foundNothing : words.noClaimsInProgram, findings };
}

/** @type {(answer: Answer, words: Words) => Result} */
export function ofCall({ exitCode, stdout, diagnostics }, words) {
  if (exitCode === 0)
    return { tone: "plain", status: words.result, findings: [{ tone: "plain", text: stdout.trim() }] };
  return { tone: "bad", status: words.noResult, findings: errors(diagnostics, words) };
}

/** @type {(answer: Answer, words: Words) => Result} */
export function ofDecision({ stdout, diagnostics }, words) {
  if (!stdout) return { tone: "doubt", status: words.refused, findings: errors(diagnostics, words) };
  /** @type {{ ok: boolean, results: import("../flang.mjs").Decision["results"] }} */
  const { ok, results } = JSON.parse(stdout);
  const tones = /** @type {const} */ ({ verified: "good", refuted: "bad", refused: "doubt" });
  const findings = results.map(({ status, why, steps }) => {
    const { line } = /** @type {{ line?: number }} */ (steps.at(-1) ?? {});
    const place = line ? { line, column: 1, endLine: line, endColumn: Infinity } : null;
    return { tone: tones[status], text: why.replace(/ \[FLANG_\w+\]$/, ""), place };
  });
  if (ok) return { tone: "good", status: words.yes, findings, json: stdout };
  const isRefused = results.some(({ status }) => status === "refused");
  return { tone: isRefused ? "doubt" : "bad", status: isRefused ? words.refused : words.no, findings, json: stdout };
}

/** @param {Finding} finding */
const isBad = (finding) => finding.tone === "bad";

/** @type {(probe: Probe, words: Words) => Finding[]} */
const failedExamples = ({ examples }, words) =>
  examples.flatMap(({ name, failure, place }) =>
    failure === null ? [] : [{ tone: "bad", text: words.exampleFailed(name, failure), place }],
  );

/** @type {(diagnostics: Answer["diagnostics"], words: Words) => Finding[]} */
const errors = (diagnostics, words) =>
  diagnostics.map(({ message, file, line, column }) => ({
    tone: "bad",
    // The module names the flags of the commands that it stands in for.
    text: message.replace(/^--args/, words.args).replace(/^--facts/, words.snapshot),
    place: file === "main.flang" && line && column ? { line, column, endLine: line, endColumn: Infinity } : null,
  }));
