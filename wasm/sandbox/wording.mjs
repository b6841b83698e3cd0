/** @typedef {import("../flang.mjs").Counterexample} Counterexample */

const en = {
  title: "flang sandbox",
  example: "Example",
  reset: "Reset",
  confirmReset: "Drop your changes to this example?",
  language: "Language",
  provesNothing: "This page proves nothing.",
  notice: "It has no solver, and only tries inputs: a claim that survives them may still be false.",
  installLink: "Install flang to prove it.",
  kept: "What you type is kept in this browser, and sent nowhere.",
  notKept: "This browser is not keeping what you type: copy it before you leave.",
  installTitle: "Installing",
  install:
    "The flang command proves a claim for all inputs. With Python 3.11 and Rust, run these in a copy of the " +
    "flang-verify repository. The second starts a project, and says how to prove its first rule.",
  source: "Program",
  search: "Find counterexamples",
  check: "Check types",
  test: "Run the examples",
  stop: "Stop",
  function: "Function",
  args: "Arguments, as JSON",
  run: "Call",
  claims: "Claims, one a line",
  snapshot: "Facts, as JSON",
  facts: "Decide",
  json: "The whole answer, as JSON",
  idle: "Try “Find counterexamples”. In the program, typing << gives «».",
  changed: "Something has changed since the last result. Run it again.",
  working: "Working…",
  stopped: "Stopped.",
  noAnswer: "No answer.",
  noClaims: "Refused: write at least one claim.",
  noWorker: "The browser could not run the worker.",
  hasErrors: "The program has errors.",
  typesAndEnding:
    "The types are right, and every function ends. Claims, preconditions and the ranges of numbers were not looked at.",
  typesButNotEnding: "The types are right, but a function is not shown to end.",
  noExamples: "The program has no examples, so nothing was run.",
  foundCounterexample: "A claim is false.",
  foundError: "The program goes wrong.",
  foundNothing: "No counterexample was found. That is not a proof.",
  noClaimsInProgram: "The program makes no claims.",
  result: "The result:",
  noResult: "There is no result.",
  yes: "Yes.",
  no: "No.",
  refused: "Refused: the question could not be answered.",
  cut: "… (the rest is not shown)",
  /** @type {(number: number) => string} */
  line: (number) => `Line ${number}`,
  /** @type {(name: string) => string} */
  mayNotEnd: (name) => `function «${name}» may never end`,
  /** @type {(total: number) => string} */
  examplesPassed: (total) => `Examples passed: ${total} of ${total}. That is not a proof.`,
  /** @type {(count: number, total: number) => string} */
  examplesFailed: (count, total) => `Examples failed: ${count} of ${total}.`,
  /** @type {(name: string, why: string) => string} */
  exampleFailed: (name, why) => `example «${name}» fails: ${why}`,
  /** @type {(title: string, counterexample: Counterexample) => string} */
  broken: (title, { input, result, hasNan }) =>
    `${title} is false${input && `\non the input ${input}`}${result === null ? "" : `\nwhere the result is ${result}`}` +
    (hasNan ? "\n(0 divided by 0) is NaN. It is a number, and is neither less nor greater than any other." : ""),
  /** @type {(title: string, count: number) => string} */
  unbroken: (title, count) => `${title} held on the inputs that were tried (${count})`,
  /** @type {(title: string) => string} */
  untried: (title) => `${title} was not tested: no input was found on which it could be evaluated`,
  /** @type {(name: string, input: string, why: string) => string} */
  stops: (name, input, why) => `function «${name}» stops${input && ` on the input ${input}`}: ${why}`,
};

/** @type {typeof en} */
const ru = {
  title: "Песочница flang",
  example: "Пример",
  reset: "Сбросить",
  confirmReset: "Отменить ваши изменения в этом примере?",
  language: "Язык",
  provesNothing: "Эта страница ничего не доказывает.",
  notice: "В ней нет решателя, она лишь пробует входы: утверждение, которое на них устояло, всё же может быть ложным.",
  installLink: "Чтобы доказать его, установите flang.",
  kept: "Введённый текст хранится в этом браузере и никуда не отправляется.",
  notKept: "Этот браузер не сохраняет введённый текст: скопируйте его, прежде чем уйти.",
  installTitle: "Установка",
  install:
    "Команда flang доказывает утверждение для всех входов. Если у вас есть Python 3.11 и Rust, выполните эти команды " +
    "в копии репозитория flang-verify. Вторая заводит проект и говорит, как доказать его первое правило.",
  source: "Программа",
  search: "Найти контрпримеры",
  check: "Проверить типы",
  test: "Запустить примеры",
  stop: "Остановить",
  function: "Функция",
  args: "Аргументы в JSON",
  run: "Вызвать",
  claims: "Утверждения, по одному в строке",
  snapshot: "Факты в JSON",
  facts: "Решить",
  json: "Весь ответ в JSON",
  idle: "Попробуйте «Найти контрпримеры». В программе << превращается в «».",
  changed: "После последнего результата что-то изменилось. Запустите ещё раз.",
  working: "Выполняется…",
  stopped: "Остановлено.",
  noAnswer: "Ответа нет.",
  noClaims: "Отказ: напишите хотя бы одно утверждение.",
  noWorker: "Браузер не смог запустить фоновый поток.",
  hasErrors: "В программе есть ошибки.",
  typesAndEnding:
    "Типы верны, и все функции завершаются. Утверждения, предусловия и диапазоны чисел не рассматривались.",
  typesButNotEnding: "Типы верны, но завершение одной из функций не показано.",
  noExamples: "В программе нет примеров, и запускать нечего.",
  foundCounterexample: "Утверждение ложно.",
  foundError: "Программа даёт сбой.",
  foundNothing: "Контрпример не найден. Это не доказательство.",
  noClaimsInProgram: "В программе нет утверждений.",
  result: "Результат:",
  noResult: "Результата нет.",
  yes: "Да.",
  no: "Нет.",
  refused: "Отказ: на вопрос ответить не удалось.",
  cut: "… (остальное не показано)",
  line: (number) => `Строка ${number}`,
  mayNotEnd: (name) => `функция «${name}» может не завершиться`,
  examplesPassed: (total) => `Прошло примеров: ${total} из ${total}. Это не доказательство.`,
  examplesFailed: (count, total) => `Не прошло примеров: ${count} из ${total}.`,
  exampleFailed: (name, why) => `пример «${name}» не прошёл: ${why}`,
  broken: (title, { input, result, hasNan }) =>
    `${title} ложно${input && `\nна входе ${input}`}${result === null ? "" : `\nс результатом ${result}`}` +
    (hasNan ? "\n(0 делить на 0) — это NaN. Это число, и оно не меньше и не больше никакого другого." : ""),
  unbroken: (title, count) => `${title} устояло на испробованных входах (${count})`,
  untried: (title) => `${title} не испытано: не нашлось входа, на котором его можно вычислить`,
  stops: (name, input, why) => `функция «${name}» останавливается${input && ` на входе ${input}`}: ${why}`,
};

export const WORDING = { en, ru };
