// Answers the calls of test_agreement.py with the npm package, a line for each program.

import { createInterface } from "node:readline";

import { load, RuleError } from "flang-verify";

const flang = await load();

/** @type {(key: string, value: unknown) => unknown} */
const exactly = (_, value) => {
  if (typeof value === "bigint") return { $bigint: `${value}` };
  return typeof value === "number" ? { $number: Object.is(value, -0) ? "-0" : `${value}` } : value;
};

for await (const line of createInterface({ input: process.stdin })) {
  const { path, files, calls, stepLimit } = JSON.parse(line);
  const rule = flang.rule({ path, source: files[path], files, stepLimit });
  const answers = calls.map((/** @type {string} */ call) => {
    const { function: name, args } = JSON.parse(call);
    try {
      return { result: rule.call(name, args) };
    } catch (error) {
      if (!(error instanceof RuleError)) throw error;
      return { error: { ...error, message: error.message } };
    }
  });
  console.log(JSON.stringify(answers, exactly));
}
