//! The names of operators and types in a record. They never change within a version of the format.

use flang_lang::ir::{Arithmetic, Bitwise, EachKind, Imperative, NumberKind, Prim, Shift, Type, WordType};

use flang_kernel::logic::{Ctor, ListFunction, LoopKind, Op};

pub struct Names<T: 'static>(&'static [(&'static str, T)]);

impl<T: Clone + PartialEq> Names<T> {
    pub fn name(&self, item: &T) -> Option<&'static str> {
        self.0.iter().find(|(_, known)| known == item).map(|(name, _)| *name)
    }

    pub fn item(&self, name: &str) -> Option<T> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, item)| item.clone())
    }
}

pub const OPERATORS: Names<Op> = Names(&[
    ("not", Op::Not),
    ("and", Op::And),
    ("or", Op::Or),
    ("if", Op::Ite),
    ("=", Op::Equal),
    ("<", Op::Less),
    ("<=", Op::AtMost),
    ("+", Op::Arithmetic(Arithmetic::Add)),
    ("-", Op::Arithmetic(Arithmetic::Subtract)),
    ("*", Op::Arithmetic(Arithmetic::Multiply)),
    ("/", Op::Arithmetic(Arithmetic::Divide)),
    ("%", Op::Arithmetic(Arithmetic::Remainder)),
    ("floor", Op::Floor),
    ("is-whole", Op::IsWhole),
    ("integer-of", Op::IntegerOf),
    ("number-of", Op::NumberOf),
    ("sum-overflows", Op::Overflows(Arithmetic::Add)),
    ("difference-overflows", Op::Overflows(Arithmetic::Subtract)),
    ("product-overflows", Op::Overflows(Arithmetic::Multiply)),
    ("multiply-high", Op::MultiplyHigh),
    ("bit-and", Op::Bitwise(Bitwise::And)),
    ("bit-or", Op::Bitwise(Bitwise::Or)),
    ("bit-xor", Op::Bitwise(Bitwise::Xor)),
    ("bit-not", Op::BitNot),
    ("shift-left", Op::Shift(Shift::Left)),
    ("shift-right", Op::Shift(Shift::Right)),
    ("rotate-left", Op::Shift(Shift::RotateLeft)),
    ("rotate-right", Op::Shift(Shift::RotateRight)),
    ("text-length", Op::TextLength),
    ("concat", Op::Concat),
    ("slice", Op::Slice),
    ("text-contains", Op::TextContains),
    ("starts-with", Op::StartsWith),
    ("index-of", Op::IndexOf),
    ("code", Op::Code),
    ("from-code", Op::FromCode),
    ("range", Op::Range),
    ("apply", Op::Apply),
    ("apply-returns", Op::ApplyReturns),
]);

/// Of the built-in forms that stay uninterpreted.
pub const FORMS: Names<Prim> = Names(&[
    ("to-text", Prim::ToText),
    ("to-number", Prim::ToNumber),
    ("hash256", Prim::Sha256),
    ("key", Prim::Imperative(Imperative::Key)),
    ("order", Prim::Imperative(Imperative::Order)),
    ("hash", Prim::Imperative(Imperative::Hash)),
    ("shared", Prim::Imperative(Imperative::Shared)),
    ("unknown", Prim::Imperative(Imperative::Unknown)),
    ("from-digits", Prim::FromDigits),
]);

pub const SCALARS: Names<Type> = Names(&[
    ("number", Type::Number(NumberKind::Any)),
    ("weight", Type::Number(NumberKind::Weight)),
    ("integer", Type::Number(NumberKind::Integer)),
    ("nat", Type::Number(NumberKind::Nat)),
    ("hundredths", Type::Number(NumberKind::Hundredths)),
    ("thousandths", Type::Number(NumberKind::Thousandths)),
    ("exact integer", Type::ExactNatural),
    ("big integer", Type::BigInteger),
    ("signed exact integer", Type::SignedExact),
    ("exact fraction", Type::Fraction),
    ("string", Type::Text),
    ("boolean", Type::Bool),
    ("nothing", Type::Nothing),
    ("u8", word(false, 8)),
    ("u16", word(false, 16)),
    ("u32", word(false, 32)),
    ("u64", word(false, 64)),
    ("i8", word(true, 8)),
    ("i16", word(true, 16)),
    ("i32", word(true, 32)),
    ("i64", word(true, 64)),
]);

const fn word(signed: bool, bits: u8) -> Type {
    Type::Word(WordType { signed, bits })
}

pub const CONSTRUCTORS: Names<Ctor> = Names(&[
    ("nil", Ctor::Nil),
    ("cons", Ctor::Cons),
    ("null", Ctor::Null),
    ("absent", Ctor::Null),
    ("present", Ctor::Present),
]);

pub const LOOPS: Names<LoopKind> = Names(&[
    ("map", LoopKind::Each(EachKind::Map)),
    ("filter", LoopKind::Each(EachKind::Filter)),
    ("for-all", LoopKind::Each(EachKind::ForAll)),
    ("fold", LoopKind::Fold),
]);

pub const LIST_FUNCTIONS: Names<ListFunction> = Names(&[
    ("length", ListFunction::Length),
    ("append", ListFunction::Append),
    ("contains", ListFunction::Contains),
    ("item", ListFunction::Item),
    ("prefix", ListFunction::Prefix),
    ("store", ListFunction::Store),
    ("nondecreasing", ListFunction::NonDecreasing),
    ("join", ListFunction::Join),
    ("characters", ListFunction::Characters),
    ("split", ListFunction::Split),
]);
