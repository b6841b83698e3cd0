//! Names. A declaration may have two, a Russian and an English one, and then it answers to both.

use std::hash::{Hash, Hasher};

use lasso::{Rodeo, Spur};

use super::Program;
use crate::diagnostic::Lang;

/// An interned name. Most are spelt alike in both languages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    russian: Spur,
    english: Spur,
}

impl Name {
    fn of(spelling: Spur) -> Name {
        Name { russian: spelling, english: spelling }
    }

    pub fn is_bilingual(self) -> bool {
        self.russian != self.english
    }

    pub fn without_english(self) -> Name {
        Name::of(self.russian)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Names {
    spellings: Rodeo,
    has_bilingual: bool,
    /// Which of two names messages give.
    pub reader: Lang,
    /// Which of two names JSON values and their schemas give. It follows the source, and never the reader.
    pub json: Lang,
    /// That of the root's keywords, which decides the key for the name of a variant.
    pub source: Lang,
}

impl Names {
    pub fn new(reader: Lang) -> Names {
        Names { reader, ..Names::default() }
    }

    pub fn get_or_intern(&mut self, text: impl AsRef<str>) -> Name {
        Name::of(self.spellings.get_or_intern(text))
    }

    pub fn bilingual(&mut self, russian: &str, english: &str) -> Name {
        self.has_bilingual |= russian != english;
        Name {
            russian: self.spellings.get_or_intern(russian),
            english: self.spellings.get_or_intern(english),
        }
    }

    /// What is `name` in `other`.
    pub fn copy(&mut self, other: &Names, name: Name) -> Name {
        let [russian, english] = [name.russian, name.english].map(|it| other.spellings.resolve(&it));
        if name.is_bilingual() { self.bilingual(russian, english) } else { self.get_or_intern(russian) }
    }
}

/// Tables that hash alike word their messages alike.
impl Hash for Names {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.spellings.strings().collect::<Vec<_>>().hash(state);
        self.has_bilingual.then_some(self.reader).hash(state);
    }
}

impl Program {
    /// For a message.
    pub fn name(&self, name: Name) -> &str {
        self.name_in(name, self.names.reader)
    }

    pub fn name_in(&self, name: Name, lang: Lang) -> &str {
        self.names.spellings.resolve(&lang.pick(name.russian, name.english))
    }

    /// For a JSON value or its schema.
    pub fn json_name(&self, name: Name) -> &str {
        self.name_in(name, self.names.json)
    }

    /// For a file that is read again, perhaps by a reader of the other language.
    pub fn stored_name(&self, name: Name) -> &str {
        self.name_in(name, Lang::Ru)
    }

    /// One or two, that of JSON first.
    pub fn spellings(&self, name: Name) -> impl Iterator<Item = &str> {
        let other = self.names.json.pick(Lang::En, Lang::Ru);
        [self.json_name(name)].into_iter().chain(name.is_bilingual().then(|| self.name_in(name, other)))
    }

    pub fn is_called(&self, name: Name, text: &str) -> bool {
        self.spellings(name).any(|spelling| spelling == text)
    }
}
