//! Problems with how we were called.

use super::{BaselineProblem, Typo};
use crate::diagnostic::Bilingual;

problems! {
    pub enum CallProblem {
        Usage { detail: Bilingual } => Cli,
            "{detail}; справка: flang --help",
            "{detail}; see flang --help";
        Unreadable { path: String, reason: Bilingual } => Cli,
            "не удалось прочитать {path}: {reason}",
            "cannot read {path}: {reason}";
        OnlyFlang { language: &'static str } => Cli,
            "эта команда читает только файлы flang, а не {language}",
            "this command reads flang files only, not {language}";
        NotFormatted { path: String, language: &'static str } => Cli,
            "{path}: это файл {language}, а fmt форматирует только flang",
            "{path}: this is a {language} file, and fmt formats only flang";
        NoSources { pattern: String } => Cli,
            "в «{pattern}» нет ни одного файла flang",
            "there is no flang file in «{pattern}»";
        BadJson { flag: &'static str, detail: String } => Cli,
            "{flag}: это не JSON ({detail})",
            "{flag}: this is not JSON ({detail})";
        JsonTypo { flag: &'static str, detail: String, typo: Typo } => Cli,
            "{flag}: это не JSON ({detail}); {typo}",
            "{flag}: this is not JSON ({detail}); {typo}";
        BatchInUtf16 => Cli,
            "--batch читает строки в UTF-8, а вход записан в UTF-16: перекодируйте его командой \
             iconv -f utf-16 -t utf-8",
            "--batch reads lines of UTF-8, and the input is in UTF-16: convert it with iconv -f utf-16 -t utf-8";
        TreeTooLarge { limit: usize } => Memory,
            "в программе больше {limit} выражений: её дерево слишком велико, чтобы записать его в JSON",
            "the program has more than {limit} expressions: its tree is too large to write as JSON";
        NotAnObject { flag: &'static str } => Cli,
            "{flag}: нужен объект JSON с именами в ключах",
            "{flag}: a JSON object keyed by name is needed";
        JsonTooDeep { flag: &'static str, limit: usize } => Cli,
            "{flag}: JSON вложен глубже {limit} уровней",
            "{flag}: the JSON is nested more than {limit} deep";
        RepeatedKey { flag: &'static str, key: String } => Type,
            "{flag}: ключ «{key}» повторяется в одном объекте",
            "{flag}: the key «{key}» is repeated in one object";
        TooLong { flag: &'static str, limit: usize } => Cli,
            "{flag}: длиннее предела в {limit} МиБ",
            "{flag}: longer than the limit of {limit} MiB";
        Unwritable { path: String, detail: String } => Cli,
            "не удалось записать {path}: {detail}",
            "cannot write {path}: {detail}";
        ReportOverSource { path: String } => Cli,
            "{path}: ведомость не записывается на место исходного файла; выберите другое имя",
            "{path}: a report is never written in the place of a source file; choose another name";
        ReportsShareFile { path: String } => Cli,
            "{path}: для --html и --sarif нужны разные файлы",
            "{path}: --html and --sarif need different files";
        AlreadyExists { path: String } => Cli,
            "{path} уже существует, поэтому ничего не записано",
            "{path} already exists, so nothing is written";
        UnknownCode { code: String } => Cli,
            "кода «{code}» нет; все коды перечисляет flang explain",
            "there is no code «{code}»; flang explain lists them all";
        BadBaseline { path: String, flaw: BaselineProblem } => Cli,
            "{path} не читается как список известных замечаний: {flaw}",
            "{path} cannot be read as a baseline: {flaw}";
        BadCorpusEntry { path: String, detail: String } => Cli,
            "{path}: это не запись корпуса ({detail})",
            "{path}: this is not a corpus entry ({detail})";
        NewerCorpusEntry { path: String, format: u64 } => Cli,
            "{path}: запись корпуса в формате {format} сделана более новым flang",
            "{path}: this corpus entry, of format {format}, was made by a newer flang";
        BadRecord { path: String, flaw: Flaw } => Cli,
            "запись доказательств {path} отвергнута: {flaw}",
            "the proof record {path} is refused: {flaw}";
        NotARecordDirectory { path: String } => Cli,
            "--record: каталог {path} не пуст, и записи доказательств в нём нет; выберите другой",
            "--record: the directory {path} is not empty and holds no proof record; choose another";
        NotALogDirectory { path: String } => Cli,
            "--log-queries: в каталоге {path} есть другие файлы; выберите пустой",
            "--log-queries: the directory {path} holds other files; choose an empty one";
        NoSecondSolver { command: String, detail: String } => Cli,
            "решатель «{command}» не ответил верно на два пробных запроса ({detail}); установите cvc5 \
             (pip install cvc5) или укажите --solver",
            "the solver «{command}» did not answer two trial queries correctly ({detail}); install cvc5 \
             (pip install cvc5) or give --solver";
        NotClaims => Cli,
            "--claims: нужен массив строк JSON, хотя бы с одним утверждением",
            "--claims: a JSON array of strings is needed, with at least one claim";
        ResultTooLarge => Memory,
            "результат слишком велик, чтобы записать его в JSON",
            "the result is too large to write as JSON";
        ResultTooDeep => Memory,
            "результат вложен слишком глубоко, чтобы его передать",
            "the result is nested too deeply to be handed over";
        ResultNotADate { fields: String } => Type,
            "в результате есть дата, которой нет в календаре с 1 по 9999 год: {fields}",
            "the result holds a date that is not in the calendar of the years 1 to 9999: {fields}";
        NotACall { flag: &'static str } => Cli,
            "{flag}: нужен объект со строкой «function», и в нём могут быть только объект «args» и «id»",
            "{flag}: an object is needed with the string «function», and besides that only the object «args» and «id»";
        BadSetting { origin: String, value: String, allowed: &'static str } => Cli,
            "{origin}: значение «{value}» недопустимо; подходят {allowed}",
            "{origin}: «{value}» is not allowed; use {allowed}";
        NoSolver => Cli,
            "эта сборка flang не содержит Z3 и ничего не доказывает",
            "this build of flang has no Z3 and proves nothing";
        UnknownClaim { name: String, known: String } => UnknownName,
            "обещания «{name}» в программе нет; есть: {known}",
            "the program has no claim «{name}»; it has: {known}";
        AmbiguousClaim { name: String, places: Bilingual } => AmbiguousName,
            "имя «{name}» носят несколько обещаний ({places}); выберите одно через --of или --nth",
            "several claims are named «{name}» ({places}); choose one with --of or --nth";
        FewerClaims { name: String, count: usize } => UnknownName,
            "--nth больше числа обещаний с именем «{name}»: их {count}",
            "--nth is above the number of claims named «{name}», which is {count}";
        NoSuchFunction { name: String } => UnknownName,
            "функция «{name}» не найдена в программе",
            "function «{name}» is not in the program";
        MissingArgument { param: String, function: String } => Type,
            "не передан аргумент «{param}» функции «{function}»",
            "argument «{param}» of function «{function}» is missing";
        ExtraArgument { param: String, function: String } => Type,
            "у функции «{function}» нет параметра «{param}»",
            "function «{function}» has no parameter «{param}»";
    }
}

phrases! {
    /// Why a proof record is not checked at all.
    pub enum Flaw {
        Missing { file: String, reason: Bilingual } => "не читается {file} ({reason})", "{file} cannot be read ({reason})";
        Edited { file: String } => "файл {file} изменён после записи", "{file} was edited after it was written";
        Malformed { detail: String } => "она устроена неверно ({detail})", "it is malformed ({detail})";
        Newer { format: u64 } => "формат {format} записан более новым flang", "its format, {format}, is that of a newer flang";
        SourceChanged { file: String } =>
            "исходный файл {file} не тот, что был записан",
            "the source {file} is not the one that was recorded";
        Rejected { file: String } => "программа {file} не проходит проверку типов", "the program {file} does not type-check";
        Circular => "доказательство опирается само на себя", "a proof rests on itself";
        DoesNotFollow { step: String } =>
            "запросы шага {step} не выводятся из программы",
            "the queries of the step {step} do not follow from the program";
    }
}
