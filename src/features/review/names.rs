//! Which old name is which new one. A declaration may have two, and either of them identifies it.

use flang_lang::diagnostic::Lang;
use flang_lang::ir::{Name, Program};

/// The names of one declaration. One that has a single name has it in both languages.
#[derive(Clone, Copy, PartialEq)]
pub struct Names<'n> {
    russian: &'n str,
    english: &'n str,
}

impl<'n> Names<'n> {
    pub fn of(program: &'n Program, name: Name) -> Self {
        Self { russian: program.name_in(name, Lang::Ru), english: program.name_in(name, Lang::En) }
    }

    pub fn all(program: &'n Program, names: impl Iterator<Item = Name>) -> Vec<Self> {
        names.map(|name| Self::of(program, name)).collect()
    }

    pub fn single(name: &'n str) -> Self {
        Self { russian: name, english: name }
    }

    pub fn get(self, lang: Lang) -> &'n str {
        lang.pick(self.russian, self.english)
    }

    fn has(self, name: &str) -> bool {
        self.russian == name || self.english == name
    }

    pub fn overlaps(self, other: Names) -> bool {
        other.has(self.russian) || other.has(self.english)
    }

    /// One of these names that `new` lacks.
    pub fn lost_in(self, new: Names) -> Option<&'n str> {
        [self.russian, self.english].into_iter().find(|name| !new.has(name))
    }

    /// One of these names that has gone from `new` to another of the `siblings`.
    pub fn moved_from(self, new: Names, siblings: &[Names]) -> Option<&'n str> {
        let has_moved = |name: &&str| !new.has(name) && siblings.iter().any(|it| it.has(name));
        [self.russian, self.english].into_iter().find(has_moved).filter(|_| self.overlaps(new))
    }

    pub fn text(self) -> String {
        match self.russian == self.english {
            true => self.english.to_owned(),
            false => format!("{} / {}", self.english, self.russian),
        }
    }
}

/// The place in `new` of what has a name of `old[position]`. Where its two names part ways, that of `first`
/// decides. Imported modules may each keep a declaration of one name to themselves, so those pair off in order.
pub fn namesake(old: &[Names], new: &[Names], position: usize, first: Lang) -> Option<usize> {
    let paired = |from: &[Names], to: &[Names], at: usize, lang| {
        let is_alike = |it: &Names| it.get(lang) == from[at].get(lang);
        let earlier = from[..at].iter().filter(|it| is_alike(it)).count();
        (0..to.len()).filter(|at| is_alike(&to[*at])).nth(earlier)
    };
    let by_second = || paired(old, new, position, first.pick(Lang::En, Lang::Ru));
    paired(old, new, position, first)
        .or_else(|| by_second().filter(|at| paired(new, old, *at, first).is_none()))
}
