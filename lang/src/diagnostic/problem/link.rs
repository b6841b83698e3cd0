//! Problems of modules and imports.

use super::Kind;
use crate::diagnostic::Bilingual;

phrases! {
    pub enum LinkNote {
        InLibrary { name: String, module: Bilingual } =>
            "имя «{name}» есть в стандартной библиотеке: добавьте строку `использует «{module}»`",
            "the standard library has «{name}»: add the line `uses «{module}»`";
        DateIsText =>
            "встроенный тип `дата` — это строка; такое поле есть у типа «Календарный день», которому нужна строка \
             `использует «Дата и время»`",
            "the built-in type `date` is a string; the library's type with this field needs the line \
             `uses «Date and time»`, and is written «Date», with the quotes";
    }
}

problems! {
    pub enum LinkProblem {
        ImportNotFound { module: String, directories: String } => ImportNotFound,
            "не найден модуль «{module}»: нет файла со строкой «модуль «{module}»» в каталогах {directories}",
            "module «{module}» is not found: no file has the line «module «{module}»» in the directories \
             {directories}";
        ImportUnreadable { module: String, path: String, reason: Bilingual } => ImportNotFound,
            "не найден модуль «{module}»: {path} ({reason})",
            "module «{module}» is not found: {path} ({reason})";
        ImportAmbiguous { module: String, paths: String } => ImportAmbiguous,
            "модуль «{module}» объявлен в нескольких файлах ({paths}): выберите один через «из \"путь\"»",
            "module «{module}» is declared in several files ({paths}): choose one with «from \"path\"»";
        ImportCycle { chain: String } => ImportCycle,
            "модули используют друг друга по кругу: {chain}; вынесите общее в отдельный модуль",
            "modules use each other in a circle: {chain}; move what they share into a module of its own";
        ImportsTooDeep { module: String, limit: usize } => ImportNotFound,
            "модуль «{module}» не прочитан: цепочка импортов длиннее предела в {limit} файлов",
            "module «{module}» is not read: the chain of imports is longer than the limit of {limit} files";
        TooMuchImported { module: String, files: usize, size: usize } => ImportNotFound,
            "модуль «{module}» не прочитан: программа превысила бы предел в {files} файлов или {size} МиБ",
            "module «{module}» is not read: the program would pass the limit of {files} files or {size} MiB";
        OtherModule { module: String, path: String, declared: String } => ImportName,
            "в файле {path} объявлен модуль «{declared}», а не «{module}»",
            "the file {path} declares module «{declared}», not «{module}»";
        NotAModule { module: String, path: String } => ImportName,
            "в файле {path} нет строки «модуль «{module}»»",
            "the file {path} has no line «module «{module}»»";
        NotDeclared { module: String, name: String } => ImportName,
            "в модуле «{module}» нет объявления «{name}»",
            "module «{module}» declares no «{name}»";
        NotExported { module: String, name: String } => ImportName,
            "модуль «{module}» не экспортирует «{name}»: добавьте имя в его строку «экспортирует»",
            "module «{module}» does not export «{name}»: add the name to its «exports» line";
        DuplicateName { kind: Kind, name: String, path: String } => DuplicateName,
            "{kind} «{name}» есть и в файле {path}: переименуйте или сузьте импорт через «только»",
            "{kind} «{name}» is also declared in {path}: rename it, or narrow the import with «only»";
        Hidden { name: String, path: String } => UnknownName,
            "имя «{name}» объявлено в файле {path}, но отсюда не видно: добавьте его в «экспортирует» или \
             в «только»",
            "«{name}» is declared in {path} but is not visible here: add it to «exports» or to «only»";
        DependsOnUnjudged { name: String, cause: String } => Unsupported,
            "«{name}» не проверяется, так как опирается на непроверяемое «{cause}»",
            "«{name}» is not judged, because it depends on «{cause}», which is not";
    }
}
