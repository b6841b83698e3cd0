//! The keywords of operators and built-in forms, for the parser and for messages.

use flang_lang::diagnostic::{Bilingual, Lang, Localize};
use flang_lang::ir::{Arithmetic, Bitwise, Comparison, Connective, EachKind, NumberKind, Shift};

use super::keyword::Keyword;
use crate::flang::syntax::tree::{Builtin, Modifier, Operator, Scalar};

macro_rules! operators {
    ($($keyword:ident = $variant:ident $(($inner:path))?,)*) => {
        impl Operator {
            pub(super) fn from_keyword(keyword: Keyword) -> Option<Self> {
                match keyword {
                    $(Keyword::$keyword => Some(Self::$variant $(($inner))?),)*
                    _ => None,
                }
            }

            fn keyword(self) -> Keyword {
                match self {
                    $(Self::$variant $(($inner))? => Keyword::$keyword,)*
                }
            }
        }
    };
}

operators! {
    Implies = Logic(Connective::Implies),
    Or = Logic(Connective::Or),
    AndAlso = Logic(Connective::And),
    Equals = Equal,
    NotEquals = NotEqual,
    Less = Compare(Comparison::Less),
    AtMost = Compare(Comparison::AtMost),
    Greater = Compare(Comparison::Greater),
    AtLeast = Compare(Comparison::AtLeast),
    Contains = Contains,
    BeginsWith = StartsWith,
    Plus = Arithmetic(Arithmetic::Add),
    Minus = Arithmetic(Arithmetic::Subtract),
    Times = Arithmetic(Arithmetic::Multiply),
    DividedBy = Arithmetic(Arithmetic::Divide),
    Modulo = Arithmetic(Arithmetic::Remainder),
    Percent = Percent,
    BitwiseAnd = Bitwise(Bitwise::And),
    BitwiseOr = Bitwise(Bitwise::Or),
    ExclusiveOr = Bitwise(Bitwise::Xor),
    ShiftLeft = Shift(Shift::Left),
    ShiftRight = Shift(Shift::Right),
    RotateLeft = Shift(Shift::RotateLeft),
    RotateRight = Shift(Shift::RotateRight),
}

impl Localize for Keyword {
    fn localize(&self, lang: Lang) -> String {
        self.spelling(lang).to_owned()
    }
}

impl Localize for Operator {
    fn localize(&self, lang: Lang) -> String {
        self.keyword().localize(lang)
    }
}

impl Localize for Modifier {
    fn localize(&self, lang: Lang) -> String {
        match self {
            Self::Wrapping => Keyword::Wrapping.localize(lang),
            Self::DoubleWidth => Keyword::DoubleWidth.localize(lang),
        }
    }
}

impl Localize for Builtin {
    fn localize(&self, lang: Lang) -> String {
        let keyword = match self {
            Self::Not => Keyword::Not,
            Self::BitNot => Keyword::BitwiseNot,
            Self::Length => Keyword::Length,
            Self::IsEmpty => Keyword::Empty,
            Self::Head => Keyword::Head,
            Self::Tail => Keyword::Tail,
            Self::Item => Keyword::Item,
            Self::Character => Keyword::Char,
            Self::Substring => Keyword::Substring,
            Self::Append => Keyword::Add,
            Self::Prepend => Keyword::Prepend,
            Self::Concat | Self::Join => Keyword::Join,
            Self::Split => Keyword::Split,
            Self::Characters => Keyword::Decompose,
            Self::NonDecreasing => Keyword::NonDecreasing,
            Self::CharacterCode => Keyword::CharacterCode,
            Self::CharacterByCode => Keyword::CharacterByCode,
            Self::ToNumber => Keyword::ToNumber,
            Self::TryToNumber => Keyword::ToNumberOrFailure,
            Self::ToText => Keyword::ToText,
            Self::Sha256 => Keyword::Hash256,
            Self::Floor => Keyword::IntegerPart,
            Self::ToBigInteger => Keyword::BigInteger,
            Self::ToSignedExact => Keyword::SignedExact,
            Self::ToBigDecimal => Keyword::BigDecimal,
            Self::ToWord(word) => return word.to_string(),
        };
        keyword.localize(lang)
    }
}

impl Localize for Scalar {
    fn localize(&self, lang: Lang) -> String {
        let spelling = match self {
            Self::Number(NumberKind::Any) => Keyword::Number.spelling(lang),
            Self::Number(NumberKind::Weight) => lang.pick("вес", "weight"),
            Self::Number(NumberKind::Integer) => lang.pick("целое", "integer"),
            Self::Number(NumberKind::Nat) => lang.pick("нат", "nat"),
            Self::Number(NumberKind::Hundredths) => lang.pick("сотых", "hundredths"),
            Self::Number(NumberKind::Thousandths) => lang.pick("тысячных", "thousandths"),
            Self::ExactNatural => Keyword::ExactInteger.spelling(lang),
            Self::BigInteger => Keyword::BigInteger.spelling(lang),
            Self::SignedExact => Keyword::SignedExact.spelling(lang),
            Self::BigDecimal(scale) => return format!("{} {scale}", Keyword::BigDecimal.spelling(lang)),
            Self::Fraction => Keyword::ExactFraction.spelling(lang),
            Self::Decimal(scale) => return format!("{} {scale}", Keyword::Decimal.spelling(lang)),
            Self::Word(word) => return word.to_string(),
            Self::Text => Keyword::String.spelling(lang),
            Self::Bool => Keyword::Boolean.spelling(lang),
            Self::Nothing => lang.pick("ничто", "nothing"),
        };
        spelling.to_owned()
    }
}

/// The keyword of a form that runs over a list; a fold has no [`EachKind`].
pub fn iteration_keyword(kind: Option<EachKind>) -> Bilingual {
    let keyword = match kind {
        Some(EachKind::Map) => Keyword::Map,
        Some(EachKind::Filter) => Keyword::Filter,
        Some(EachKind::ForAll) => Keyword::ForAll,
        None => Keyword::Fold,
    };
    Bilingual::from_fn(|lang| keyword.localize(lang))
}

pub fn search_keyword() -> Bilingual {
    Bilingual::from_fn(|lang| Keyword::ThereIs.localize(lang))
}
