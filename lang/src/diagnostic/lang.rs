//! The two languages of messages and keywords.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Lang {
    #[default]
    Ru,
    En,
}

impl Lang {
    /// Russian if it has a Cyrillic letter.
    pub fn of_name(name: &str) -> Lang {
        if name.contains(|letter| matches!(letter, '\u{400}'..='\u{4FF}')) { Lang::Ru } else { Lang::En }
    }

    pub fn pick<T>(self, russian: T, english: T) -> T {
        match self {
            Lang::Ru => russian,
            Lang::En => english,
        }
    }
}

/// Anything that can be worded for a reader of either language.
pub trait Localize {
    fn localize(&self, lang: Lang) -> String;
}

/// A fragment worded in advance, such as a type or a value in source syntax.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Bilingual {
    russian: String,
    english: String,
}

impl Bilingual {
    pub fn new(russian: impl Into<String>, english: impl Into<String>) -> Self {
        Self { russian: russian.into(), english: english.into() }
    }

    pub fn from_fn(word: impl Fn(Lang) -> String) -> Self {
        Self::new(word(Lang::Ru), word(Lang::En))
    }
}

impl Localize for Bilingual {
    fn localize(&self, lang: Lang) -> String {
        lang.pick(&self.russian, &self.english).clone()
    }
}

impl<T: Localize> Localize for Box<T> {
    fn localize(&self, lang: Lang) -> String {
        T::localize(self, lang)
    }
}

macro_rules! same_in_both_languages {
    ($($ty:ty),*) => {$(
        impl Localize for $ty {
            fn localize(&self, _: Lang) -> String {
                self.to_string()
            }
        }
    )*};
}

same_in_both_languages!(String, &'static str, char, usize, u8, u32, u64, i64);

/// Formats the wording that `lang` calls for.
#[macro_export]
macro_rules! say {
    ($lang:expr, $russian:literal, $english:literal $(,)?) => {
        match $lang {
            $crate::diagnostic::Lang::Ru => format!($russian),
            $crate::diagnostic::Lang::En => format!($english),
        }
    };
}
