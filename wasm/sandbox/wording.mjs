const en = {
  title: "flang sandbox",
  example: "Example",
  language: "Language",
  provesNothing: "This page proves nothing.",
  notice:
    "It has no solver: a claim is tested only on the inputs that you run, and may be false for others. " +
    "To prove it, install flang and run “flang check --proof”. What you type stays in this browser.",
  source: "Program",
  check: "Check types and termination",
  test: "Run the examples",
  stop: "Stop",
  function: "Function",
  args: "Arguments, as JSON",
  run: "Call",
  claims: "Claims, one a line",
  snapshot: "Facts, as JSON",
  facts: "Decide",
  working: "Working…",
  stopped: "Stopped.",
  noAnswer: "No answer.",
  noClaims: "Write at least one claim.",
  noWorker: "The browser could not run the worker.",
  passed: "Passed",
  failed: "Failed",
  exitCode: "exit code",
  nothingProved: "Nothing was proved.",
  cut: "… (the rest is not shown)",
};

/** @type {typeof en} */
const ru = {
  title: "Песочница flang",
  example: "Пример",
  language: "Язык",
  provesNothing: "Эта страница ничего не доказывает.",
  notice:
    "В ней нет решателя: утверждение проверяется только на тех входах, которые вы запустили, и на других может " +
    "оказаться ложным. Чтобы доказать его, установите flang и выполните «flang check --proof». " +
    "Введённый текст остаётся в этом браузере.",
  source: "Программа",
  check: "Проверить типы и завершаемость",
  test: "Запустить примеры",
  stop: "Остановить",
  function: "Функция",
  args: "Аргументы в JSON",
  run: "Вызвать",
  claims: "Утверждения, по одному в строке",
  snapshot: "Факты в JSON",
  facts: "Решить",
  working: "Выполняется…",
  stopped: "Остановлено.",
  noAnswer: "Ответа нет.",
  noClaims: "Напишите хотя бы одно утверждение.",
  noWorker: "Браузер не смог запустить фоновый поток.",
  passed: "Прошло",
  failed: "Не прошло",
  exitCode: "код возврата",
  nothingProved: "Ничего не доказано.",
  cut: "… (остальное не показано)",
};

export const WORDING = { en, ru };
