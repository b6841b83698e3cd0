//! Codes of claims and theorems.

use flang_lang::diagnostic::Code;

use super::{Entry, Text, checked, run_by};

pub const ENTRIES: &[Entry] = &[
    Entry {
        code: Code::Property,
        title: Text("обещание нарушено", "a claim is violated"),
        meaning: Text(
            "На допустимом входе постусловие или утверждение дало ложь или ошибку. Этот вход \
             действительно вычислен. Тот же код останавливает вычисление, когда точное число делится на \
             ноль или уходит ниже нуля.",
            "On an admissible input, a postcondition or a proposition gave false or an error. That input \
             has really been run. The same code stops an evaluation in which an exact number is divided \
             by zero or falls below zero.",
        ),
        remedy: Text(
            "Повторите вход командой `flang replay` из отчёта `flang check --proof` и решите, что \
             неверно: тело, обещание или круг допустимых входов. Для двух последних отчёт предлагает \
             проверенные поправки.",
            "Run the input with the `flang replay` command that `flang check --proof` prints, and decide \
             what is wrong: the body, the claim, or the inputs that are admitted. For the last two, the \
             report offers checked repairs.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Сдача» принимает внесено: нат, цена: нат возвращает число
  обеспечивает «не меньше нуля» результат не меньше 0
  внесено минус цена",
            "\
total function «Change» accepts paid: nat, price: nat returns number
  ensures «not negative» result is at least 0
  paid minus price",
        )),
    },
    Entry {
        code: Code::BoundOnNan,
        title: Text("обещание о порядке нарушает NaN", "NaN breaks a claim about order"),
        meaning: Text(
            "В тип `число` входит NaN, который пишется как `0 делить на 0`. Любое сравнение по порядку с \
             ним ложно, поэтому он проходит мимо проверок в теле и нарушает границу.",
            "The type `number` includes NaN, written `0 divided by 0`. Every comparison of order with it \
             is false, so it slips past the tests in the body and breaks the bound.",
        ),
        remedy: Text(
            "Возьмите тип без NaN (`целое`, `нат`, `вес`, `десятичное 2`), исключите NaN через `требует` \
             или поверните условие так, чтобы NaN попал в безопасную ветвь.",
            "Take a type without NaN (`integer`, `nat`, `weight`, `decimal 2`), rule NaN out with \
             `requires`, or turn the test round so that NaN takes the safe branch.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Не ниже нуля» принимает х: число возвращает число
  обеспечивает «не меньше нуля» результат не меньше 0
  если х меньше 0 то 0 иначе х",
            "\
total function «At least zero» accepts x: number returns number
  ensures «not negative» result is at least 0
  if x is less than 0 then 0 else x",
        )),
    },
    Entry {
        code: Code::PreconditionCall,
        title: Text("вызов не устанавливает предусловие", "a call does not establish a precondition"),
        meaning: Text(
            "Не доказано, что в этом месте выполнено `требует` вызываемой функции. Если нашёлся вход, на \
             котором оно нарушено, он показан. Функция, взятая значением, должна допускать любые \
             аргументы.",
            "The callee's `requires` is not shown to hold at this call. If an input breaks it, that input \
             is given. A function that is taken as a value must admit every argument.",
        ),
        remedy: Text(
            "Проверьте условие через `если` перед вызовом или потребуйте его и в вызывающей функции. Если \
             аргумент вычисляет другая функция, пусть она пообещает нужное.",
            "Test the condition with `if` before the call, or require it in the caller too. If another \
             function computes the argument, have it promise what is needed.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Доля» принимает людей: нат возвращает число
  требует «кто-то есть» людей больше 0
  100 делить на людей

тотальная функция «Чаевые» принимает гостей: нат возвращает число
  «Доля» от гостей",
            "\
total function «Share» accepts people: nat returns number
  requires «somebody is there» people is greater than 0
  100 divided by people

total function «Tip» accepts guests: nat returns number
  «Share» of guests",
        )),
    },
    Entry {
        code: Code::Contradiction,
        title: Text("условия несовместны", "clauses contradict each other"),
        meaning: Text(
            "Ни один вход не выполняет предусловия, так что любое обещание было бы верно впустую, либо ни \
             один результат не выполняет все постусловия сразу.",
            "No input meets the preconditions, so any promise would hold for no reason; or no result can \
             meet all the postconditions at once.",
        ),
        remedy: Text(
            "Ослабьте или уберите одно из названных условий. Ищите перевёрнутое сравнение или `и притом` \
             на месте `или`.",
            "Weaken or remove one of the clauses that are named. Look for a reversed comparison, or `and \
             also` in place of `or`.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Тариф» принимает возраст: нат возвращает нат
  требует «ребёнок» возраст меньше 7
  требует «пенсионер» возраст больше 65
  0",
            "\
total function «Fare» accepts age: nat returns nat
  requires «a child» age is less than 7
  requires «a pensioner» age is greater than 65
  0",
        )),
    },
    Entry {
        code: Code::Fault,
        title: Text("функция может остановиться с ошибкой", "a function can stop with an error"),
        meaning: Text(
            "На допустимом входе тело останавливается: неверный номер, переполнение, точное деление на \
             ноль. Обещания говорят лишь о входах, на которых функция возвращает значение, поэтому \
             простой `check` только предупреждает. `check --proof` выходит с кодом 3, даже если \
             остановка лишь не исключена. С `--deny-faults` достижимая остановка даёт код 1.",
            "The body stops on an admissible input, at a bad position, an overflow or an exact division \
             by zero. Claims speak only of inputs on which the function returns, so plain `check` only \
             warns. `check --proof` exits 3, even if the fault is merely not ruled out. With \
             `--deny-faults` a reachable one exits 1.",
        ),
        remedy: Text(
            "Обработайте этот вход в теле или исключите его через `требует`. Отложить это позволяет \
             `flang baseline`.",
            "Handle that input in the body, or rule it out with `requires`. `flang baseline` accepts it \
             for now.",
        ),
        sample: run_by(
            Text("flang check sample.flang --deny-faults", "flang check sample.flang --deny-faults"),
            Text(
                "\
тотальная функция «Первый» принимает цены: список числа возвращает число
  голова цены",
                "\
total function «First» accepts prices: list number returns number
  head prices",
            ),
        ),
    },
    Entry {
        code: Code::ProofNoGoal,
        title: Text("теореме нечего доказывать", "a theorem has nothing to prove"),
        meaning: Text(
            "Теорема — это подсказка к постусловию или утверждению с тем же именем, а такого нет.",
            "A theorem is a hint for the postcondition or proposition of the same name, and there is \
             none.",
        ),
        remedy: Text(
            "Назовите теорему в точности как обещание. Самостоятельный факт объявляется словом \
             `утверждение`.",
            "Name the theorem exactly as its claim. A fact that stands alone is declared as a \
             `proposition`.",
        ),
        sample: checked(Text(
            "\
утверждение «не меньше нуля»
  для всех н: нат
  утверждаем н не меньше 0

теорема «неотрицательно»
  утверждаем н не меньше 0
  следовательно доказано",
            "\
proposition «not negative»
  for all n: nat
  claim n is at least 0

theorem «never negative»
  claim n is at least 0
  therefore proved",
        )),
    },
    Entry {
        code: Code::ProofAmbiguous,
        title: Text("теорема подходит к нескольким обещаниям", "a theorem fits several claims"),
        meaning: Text(
            "Имя теоремы носят несколько обещаний, и неясно, к какому она относится.",
            "Several claims have the theorem's name, so it is not clear which one it is for.",
        ),
        remedy: Text(
            "Дайте нужному обещанию и его теореме отдельное имя.",
            "Give the intended claim and its theorem a name of their own.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Один» возвращает число
  обеспечивает «положительно» результат больше 0
  1

тотальная функция «Два» возвращает число
  обеспечивает «положительно» результат больше 0
  2

теорема «положительно»
  утверждаем результат больше 0
  следовательно доказано",
            "\
total function «One» returns number
  ensures «positive» result is greater than 0
  1

total function «Two» returns number
  ensures «positive» result is greater than 0
  2

theorem «positive»
  claim result is greater than 0
  therefore proved",
        )),
    },
    Entry {
        code: Code::ProofDuplicate,
        title: Text("у обещания две теоремы", "a claim has two theorems"),
        meaning: Text(
            "У одного обещания может быть только одна теорема.",
            "A claim can have only one theorem.",
        ),
        remedy: Text(
            "Соберите шаги в одной теореме и удалите другую.",
            "Gather the steps in one theorem, and delete the other.",
        ),
        sample: checked(Text(
            "\
утверждение «не меньше нуля»
  для всех н: нат
  утверждаем н не меньше 0

теорема «не меньше нуля»
  утверждаем н не меньше 0
  следовательно доказано

теорема «не меньше нуля»
  утверждаем н не меньше 0
  следовательно доказано",
            "\
proposition «not negative»
  for all n: nat
  claim n is at least 0

theorem «not negative»
  claim n is at least 0
  therefore proved

theorem «not negative»
  claim n is at least 0
  therefore proved",
        )),
    },
    Entry {
        code: Code::ProofClaimMismatch,
        title: Text(
            "теорема утверждает не то, что обещано",
            "a theorem claims something other than its goal",
        ),
        meaning: Text(
            "Строка `утверждаем` в теореме должна повторять обещание. Равносильной записи недостаточно.",
            "The theorem's `claim` line must repeat the claim. An equivalent wording is not enough.",
        ),
        remedy: Text(
            "Перенесите в теорему текст из сообщения. Другую запись можно дать шагом теоремы.",
            "Copy the text from the message into the theorem. Another wording can be a step after `next`.",
        ),
        sample: checked(Text(
            "\
утверждение «не меньше нуля»
  для всех н: нат
  утверждаем н не меньше 0

теорема «не меньше нуля»
  утверждаем 0 не больше н
  следовательно доказано",
            "\
proposition «not negative»
  for all n: nat
  claim n is at least 0

theorem «not negative»
  claim 0 is at most n
  therefore proved",
        )),
    },
    Entry {
        code: Code::ProofUnknownVar,
        title: Text("теорема называет чужую переменную", "a theorem names a variable that its claim lacks"),
        meaning: Text(
            "Переменной из строки `дано` или из индукции нет среди параметров функции или переменных \
             утверждения.",
            "A variable after `given` or `induction on` is not among the function's parameters or the \
             proposition's variables.",
        ),
        remedy: Text(
            "Назовите переменную так же, как в обещании. Строки `дано` можно и опустить.",
            "Name the variable as the claim does. The `given` lines can also be left out.",
        ),
        sample: checked(Text(
            "\
утверждение «не меньше нуля»
  для всех н: нат
  утверждаем н не меньше 0

теорема «не меньше нуля»
  дано к: нат
  утверждаем н не меньше 0
  следовательно доказано",
            "\
proposition «not negative»
  for all n: nat
  claim n is at least 0

theorem «not negative»
  given k: nat
  claim n is at least 0
  therefore proved",
        )),
    },
    Entry {
        code: Code::ProofVarType,
        title: Text("теорема даёт переменной другой тип", "a theorem gives a variable another type"),
        meaning: Text(
            "Тип в строке `дано` не совпадает с тем, с которым переменная объявлена.",
            "The type in a `given` line is not the one that the variable is declared with.",
        ),
        remedy: Text(
            "Повторите объявленный тип или уберите строку `дано`.",
            "Repeat the declared type, or remove the `given` line.",
        ),
        sample: checked(Text(
            "\
утверждение «не меньше нуля»
  для всех н: нат
  утверждаем н не меньше 0

теорема «не меньше нуля»
  дано н: строка
  утверждаем н не меньше 0
  следовательно доказано",
            "\
proposition «not negative»
  for all n: nat
  claim n is at least 0

theorem «not negative»
  given n: string
  claim n is at least 0
  therefore proved",
        )),
    },
    Entry {
        code: Code::ProofUnfinished,
        title: Text("теорема не закончена", "a theorem is not finished"),
        meaning: Text("У теоремы нет заключительной строки.", "The theorem lacks its closing line."),
        remedy: Text(
            "Закончите её строкой `следовательно доказано`. Сама эта строка ничего не доказывает: \
             обещание всё равно проверяется.",
            "End it with `therefore proved`. That line proves nothing by itself: the claim is checked all \
             the same.",
        ),
        sample: checked(Text(
            "\
утверждение «не меньше нуля»
  для всех н: нат
  утверждаем н не меньше 0

теорема «не меньше нуля»
  утверждаем н не меньше 0",
            "\
proposition «not negative»
  for all n: nat
  claim n is at least 0

theorem «not negative»
  claim n is at least 0",
        )),
    },
    Entry {
        code: Code::SolverMismatch,
        title: Text("решатель и вычислитель расходятся", "the solver and the evaluator disagree"),
        meaning: Text(
            "`flang fuzz` нашёл вход, на котором нарушено доказанное обещание, не повторяется контрпример \
             или формула для решателя расходится с вычислением. Это ошибка в самом flang, поэтому примера \
             здесь нет. Код выхода равен 6.",
            "`flang fuzz` found an input on which a proved claim fails, a counterexample does not replay, \
             or the solver's formula differs from the evaluation. It is a bug in flang itself, so there \
             is no sample. The exit code is 6.",
        ),
        remedy: Text(
            "Не полагайтесь на вердикты об этой функции. Передайте разработчикам flang файл, сохранённый \
             в `flang-mismatches/` или в каталоге `--corpus`; учтите, что в нём есть ваши исходники.",
            "Do not rely on the verdicts about that function. Send flang's maintainers the file that was \
             saved in `flang-mismatches/` or the `--corpus` directory; note that it holds your sources.",
        ),
        sample: None,
    },
];
