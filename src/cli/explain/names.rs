//! Codes of names and imports.

use flang_lang::diagnostic::Code;

use super::{Entry, Text, checked, importing, run_by};

pub const ENTRIES: &[Entry] = &[
    Entry {
        code: Code::UnknownName,
        title: Text("имя не объявлено или не видно", "a name is not declared, or not visible"),
        meaning: Text(
            "Такой переменной, функции, типа, варианта, поля или обещания нет, либо имя скрыто строкой \
             `экспортирует` или `только`.",
            "There is no such variable, function, type, variant, field or claim, or `exports` or `only` \
             hides it.",
        ),
        remedy: Text(
            "Проверьте написание: регистр важен, а латинские и русские буквы различаются. Объявите имя \
             или подключите его модуль через `использует`.",
            "Check the spelling: case matters, and Latin letters differ from Cyrillic ones that look the \
             same. Declare the name, or import its module with `uses`.",
        ),
        sample: checked(Text(
            "\
тотальная функция «Вдвое» принимает цена: число возвращает число
  цнеа умножить на 2",
            "\
total function «Double» accepts price: number returns number
  pirce times 2",
        )),
    },
    Entry {
        code: Code::DuplicateName,
        title: Text("одно имя объявлено в двух модулях", "two modules declare one name"),
        meaning: Text(
            "У всех связанных модулей одно пространство имён, и в нём видны две функции или два типа с \
             одним именем. В Burxt этот код даёт любое повторное имя.",
            "All linked modules share one namespace, and two functions or two types of one name are \
             visible in it. In Burxt, any repeated name gives this code.",
        ),
        remedy: Text(
            "Переименуйте одно из объявлений или скройте его: через `только` при импорте либо через \
             `экспортирует` в его модуле.",
            "Rename one of them, or hide it: with `only` on the import, or with `exports` in its module.",
        ),
        sample: importing(
            Text(
                "\
использует «Налоги»

тотальная функция «Ставка» возвращает число
  10",
                "\
uses «Taxes»

total function «Rate» returns number
  10",
            ),
            &[(
                "taxes.flang",
                Text(
                    "\
модуль «Налоги»

тотальная функция «Ставка» возвращает число
  20",
                    "\
module «Taxes»

total function «Rate» returns number
  20",
                ),
            )],
        ),
    },
    Entry {
        code: Code::AmbiguousName,
        title: Text("имя подходит к нескольким объявлениям", "a name fits several declarations"),
        meaning: Text(
            "Слово может быть падежной формой нескольких русских переменных, или `--claim` называет \
             обещание, которое есть у нескольких функций.",
            "A word could be a case form of several Russian variables, or `--claim` names a claim that \
             several functions have.",
        ),
        remedy: Text(
            "Напишите переменную так, как она объявлена. Для обещания укажите функцию через `--of`.",
            "Write the variable as it is declared. For a claim, name its function with `--of`.",
        ),
        sample: run_by(
            Text(
                "flang replay sample.flang --claim положительно",
                "flang replay sample.flang --claim positive",
            ),
            Text(
                "\
тотальная функция «Один» возвращает число
  обеспечивает «положительно» результат больше 0
  1

тотальная функция «Два» возвращает число
  обеспечивает «положительно» результат больше 0
  2",
                "\
total function «One» returns number
  ensures «positive» result is greater than 0
  1

total function «Two» returns number
  ensures «positive» result is greater than 0
  2",
            ),
        ),
    },
    Entry {
        code: Code::ImportNotFound,
        title: Text("модуль не найден", "a module is not found"),
        meaning: Text(
            "Ни в одном файле нет строки `модуль` с этим именем, файл не читается, или импортов больше \
             предела. Модуль ищется рядом с импортирующим файлом, выше него, в `FLANG_MODULE_DIR` и в \
             стандартной библиотеке.",
            "No file has a `module` line with this name, the file cannot be read, or the imports pass a \
             limit. A module is sought beside its importer, above it, in `FLANG_MODULE_DIR` and in the \
             standard library.",
        ),
        remedy: Text(
            "Проверьте имя, укажите путь через `из \"файл.flang\"` или добавьте каталог в \
             `FLANG_MODULE_DIR`.",
            "Check the name, give the path with `from \"file.flang\"`, or add the directory to \
             `FLANG_MODULE_DIR`.",
        ),
        sample: checked(Text("использует «Ставки» из \"rates.flang\"", "uses «Rates» from \"rates.flang\"")),
    },
    Entry {
        code: Code::ImportCycle,
        title: Text("модули используют друг друга", "modules use each other"),
        meaning: Text(
            "Цепочка строк `использует` возвращается в модуль, с которого началась.",
            "A chain of `uses` lines comes back to the module that it started from.",
        ),
        remedy: Text(
            "Вынесите общее в третий модуль. Взаимно рекурсивные функции держите в одном файле.",
            "Move what they share into a third module. Keep mutually recursive functions in one file.",
        ),
        sample: importing(
            Text(
                "\
модуль «Цены»
использует «Налоги»",
                "\
module «Prices»
uses «Taxes»",
            ),
            &[(
                "taxes.flang",
                Text(
                    "\
модуль «Налоги»
использует «Цены»",
                    "\
module «Taxes»
uses «Prices»",
                ),
            )],
        ),
    },
    Entry {
        code: Code::ImportAmbiguous,
        title: Text("модуль объявлен в нескольких файлах", "several files declare the module"),
        meaning: Text(
            "Там, где модуль нашёлся, его имя стоит в строке `модуль` нескольких файлов. Часто один из \
             них — забытая копия.",
            "Where the module was found, several files have its name in their `module` line. One is often \
             a forgotten copy.",
        ),
        remedy: Text(
            "Выберите файл через `из \"файл.flang\"` или переименуйте один из модулей.",
            "Choose a file with `from \"file.flang\"`, or rename one of the modules.",
        ),
        sample: importing(
            Text("использует «Налоги»", "uses «Taxes»"),
            &[
                ("taxes.flang", Text("модуль «Налоги»", "module «Taxes»")),
                ("taxes-old.flang", Text("модуль «Налоги»", "module «Taxes»")),
            ],
        ),
    },
    Entry {
        code: Code::ImportName,
        title: Text("в файле нет того, что импортируется", "the file lacks what is imported"),
        meaning: Text(
            "Файл после `из` объявляет другой модуль или никакого, либо `только` называет то, чего модуль \
             не объявляет или не экспортирует.",
            "The file after `from` declares another module or none, or `only` names something that the \
             module does not declare or export.",
        ),
        remedy: Text(
            "Сверьте имя со строкой `модуль` этого файла, а список `только` — с его строкой \
             `экспортирует`.",
            "Compare the name with that file's `module` line, and the `only` list with its `exports` \
             line.",
        ),
        sample: importing(
            Text("использует «Цены» из \"taxes.flang\"", "uses «Prices» from \"taxes.flang\""),
            &[("taxes.flang", Text("модуль «Налоги»", "module «Taxes»"))],
        ),
    },
];
