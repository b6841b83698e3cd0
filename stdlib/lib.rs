//! The standard library, as it is embedded in the binary.
//!
//! The tests prove every claim of these texts. That is why an importer may rely on them unproved, and
//! why nothing but the very same text gets that trust.
//!
//! They are written in English. Each declaration has its Russian name too, and the comment on an exported one
//! is followed by its Russian version.

use std::path::{Path, PathBuf};

/// Stands for the directory of the embedded files in messages.
const DIRECTORY: &str = "<stdlib>";

/// The faults that are not ruled out in the library's own functions.
pub const BASELINE: &str = include_str!("flang.baseline");

pub struct LibraryModule {
    pub file: &'static str,
    /// The one that it declares, and the Russian one.
    pub names: [&'static str; 2],
    pub text: &'static str,
}

macro_rules! modules {
    ($($file:literal: $english:literal, $russian:literal;)*) => {
        pub const LIBRARY: &[LibraryModule] = &[$(LibraryModule {
            file: $file,
            names: [$english, $russian],
            text: include_str!($file),
        },)*];
    };
}

modules! {
    "lists.flang": "Lists", "Списки";
    "strings.flang": "Strings", "Строки";
    "strlists.flang": "String lists", "Списки строк";
    "numbers.flang": "Numbers", "Числа";
    "money.flang": "Money", "Деньги";
    "optional.flang": "Optional", "Опциональное значение";
    "result.flang": "Result", "Результат";
    "logic.flang": "Logic", "Логика";
    "sets.flang": "String sets", "Множество строк";
    "dictionary.flang": "Dictionary", "Словарь";
    "generic-sets.flang": "Sets", "Множества";
    "maps.flang": "Maps", "Отображения";
    "aggregates.flang": "Aggregates", "Итоги";
    "bounds.flang": "Bounds", "Границы";
    "higher-order.flang": "Higher order", "Высший порядок";
    "datetime.flang": "Date and time", "Дата и время";
    "plans.flang": "Plans", "Планы";
}

impl LibraryModule {
    pub fn named(name: &str) -> Option<&'static LibraryModule> {
        LIBRARY.iter().find(|module| module.names.contains(&name))
    }

    /// The module that a path ending in `stdlib/NAME.flang` means.
    pub fn at(path: &Path) -> Option<&'static LibraryModule> {
        LIBRARY.iter().find(|module| path.ends_with(Path::new("stdlib").join(module.file)))
    }

    pub fn with_text(text: &str) -> Option<&'static LibraryModule> {
        LIBRARY.iter().find(|module| module.text == text)
    }

    /// The module that messages call `path`.
    pub fn shown_as(path: &str) -> Option<&'static LibraryModule> {
        LIBRARY.iter().find(|module| module.path() == Path::new(path))
    }

    pub fn path(&self) -> PathBuf {
        Path::new(DIRECTORY).join(self.file)
    }
}
