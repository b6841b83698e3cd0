//! Typed expressions. Operands are listed in written order, which is the order of evaluation.

use std::hash::{Hash, Hasher};

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::{BigDecimal, ConstructorId, ExprId, FunctionId, Imperative, Slot, Type, WordType};
use crate::diagnostic::Span;

/// One node of a tree: no expression has two parents.
#[derive(Clone, Debug, Hash)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum ExprKind {
    Literal(Literal),
    Local(Slot),
    Let {
        slot: Slot,
        value: ExprId,
        body: ExprId,
    },
    If {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Short-circuits.
    Logic {
        connective: Connective,
        left: ExprId,
        right: ExprId,
    },
    /// Exhaustive; the first matching arm is taken.
    Match {
        scrutinee: ExprId,
        arms: Vec<Arm>,
    },
    Call {
        function: FunctionId,
        type_args: Vec<Type>,
        args: Vec<ExprId>,
    },
    /// `captures` pairs a parameter's position with its value, in rising order.
    FunctionValue {
        function: FunctionId,
        type_args: Vec<Type>,
        captures: Vec<(usize, ExprId)>,
    },
    Apply {
        callee: ExprId,
        args: Vec<ExprId>,
    },
    /// `fields` pairs a field's position with its value. An optional field may be left out, or be
    /// given an expression of type `ничто`.
    Construct {
        constructor: ConstructorId,
        fields: Vec<(usize, ExprId)>,
    },
    /// A copy of `record`, whose type has one constructor, with `fields` replaced.
    Update {
        record: ExprId,
        constructor: ConstructorId,
        fields: Vec<(usize, ExprId)>,
    },
    /// A value of another constructor is a fault.
    /// An optional field may give `ничто`; see [`Program::null_checks`](super::Program::null_checks).
    Field {
        record: ExprId,
        constructor: ConstructorId,
        position: usize,
    },
    Is {
        value: ExprId,
        constructor: ConstructorId,
    },
    List(Vec<ExprId>),
    Prim {
        op: Prim,
        args: Vec<ExprId>,
    },
    Each {
        kind: EachKind,
        list: ExprId,
        item: Slot,
        body: ExprId,
    },
    Fold {
        list: ExprId,
        start: ExprId,
        accumulator: Slot,
        item: Slot,
        body: ExprId,
    },
    /// `state` is `start`, and then what `body` makes of it for as long as `condition` holds. It need not end.
    While {
        start: ExprId,
        state: Slot,
        condition: ExprId,
        body: ExprId,
    },
    Exists {
        slot: Slot,
        witness: Option<ExprId>,
        body: ExprId,
    },
    /// `value` unchanged, with the deferred obligation that it fits this node's type. A function value
    /// fits by what it does when it is applied.
    Refine {
        value: ExprId,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Number(f64),
    /// Of any unbounded integer type.
    Integer(IBig),
    Fraction(RBig),
    Decimal {
        count: i64,
        scale: u8,
    },
    BigDecimal(BigDecimal),
    Word(WordType, i128),
    Text(Box<str>),
    Bool(bool),
    Nothing,
}

/// By bits, so that 0 and −0 differ.
impl Hash for Literal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Literal::Number(number) => number.to_bits().hash(state),
            Literal::Integer(integer) => integer.to_string().hash(state),
            Literal::Fraction(fraction) => fraction.to_string().hash(state),
            Literal::Decimal { count, scale } => (count, scale).hash(state),
            Literal::BigDecimal(decimal) => decimal.to_string().hash(state),
            Literal::Word(ty, value) => (ty, value).hash(state),
            Literal::Text(text) => text.hash(state),
            Literal::Bool(flag) => flag.hash(state),
            Literal::Nothing => {}
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Connective {
    And,
    Or,
    Implies,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EachKind {
    Map,
    Filter,
    /// Stops at the first item that gives `нет`.
    ForAll,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Arm {
    pub pattern: Pattern,
    pub body: ExprId,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Pattern {
    /// The empty list or string.
    Empty,
    /// A list or string that is not empty.
    Cons {
        head: Slot,
        tail: Slot,
    },
    Literal(Literal),
    /// `binds` pairs a field's position with the slot that receives it.
    Variant {
        constructor: ConstructorId,
        binds: Vec<(usize, Slot)>,
    },
    Any(Option<Slot>),
}

/// A strict operator or built-in form. The types of its operands say which overload is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prim {
    /// On two numbers, or two values of one exact or word type.
    ///
    /// Decimals add and subtract at one scale. Their product is exact and adds the scales; either
    /// factor may be of any integer type instead. It is big if a factor is. Overflow is a fault, and
    /// they do not divide here.
    Arithmetic(Arithmetic),
    /// The exact product of one or more factors, rounded once to the scale of this node's type. Each
    /// is a decimal or of an integer type. Only the result must fit its type, so Burxt's rounded
    /// `a * b` is this on `[a, b]`.
    Round(Rounding),
    /// Dividend, divisor: their exact quotient, rounded once as by `Round`, which is Burxt's `a / b`.
    /// The dividend may be given as several factors. A zero divisor is a fault.
    RoundQuotient(Rounding),
    /// A decimal as a big one of the same scale, or any integer as one that is unbounded and signed.
    Widen,
    /// `с переполнением`: adds, subtracts or multiplies words modulo their width.
    Wrapping(Arithmetic),
    /// `с двойной разрядностью`: builds this record from the high half and then the low half.
    WideMultiply(ConstructorId),
    Percent,
    Bitwise(Bitwise),
    BitNot,
    /// A word, and a count that is a word of any type or a number.
    Shift(Shift),
    Compare(Comparison),
    /// On one base type, or on anything and `ничто`.
    Equal,
    NotEqual,
    Not,
    Length,
    IsEmpty,
    Head,
    Tail,
    /// Index, list.
    Item,
    /// Index, string.
    Character,
    /// String, from, to.
    Substring,
    /// Item, list.
    Append,
    /// Item, list.
    Prepend,
    /// String, string.
    Concat,
    /// List of strings, separator.
    Join,
    /// String, separator.
    Split,
    Characters,
    /// List and item, or string and substring.
    Contains,
    StartsWith,
    NonDecreasing,
    CharacterCode,
    CharacterByCode,
    /// Of a string or a word.
    ToNumber,
    /// `к числу или беда`: `parsed` holds the number; `failed` the code and then the message.
    TryToNumber {
        parsed: ConstructorId,
        failed: ConstructorId,
    },
    ToText,
    Sha256,
    /// Of a number (giving a number) or a fraction (giving an exact integer).
    Floor,
    /// Of a number, a word or a string of digits.
    ToWord(WordType),
    /// A computed list of base 2^22 digits as an exact integer, or two such lists as a fraction.
    FromDigits,
    Imperative(Imperative),
    /// A condition, and a string that says what it is: `да`, or a fault if the condition is false.
    Require,
    /// The same of an assertion that the author wrote, and its name.
    Assert,
    /// The whole body of a function that is not judged, whose name is the operand. Evaluating it is
    /// undetermined, and it has no encoding.
    Unjudged,
}

impl From<Imperative> for Prim {
    fn from(op: Imperative) -> Prim {
        Prim::Imperative(op)
    }
}

impl Prim {
    /// For the two rounding forms: the mode, the factors, and the divisor if there is one.
    pub fn as_rounding<T>(self, args: &[T]) -> Option<(Rounding, &[T], &[T])> {
        match self {
            Prim::Round(rounding) => Some((rounding, args, &[])),
            Prim::RoundQuotient(rounding) => {
                let (factors, divisor) = args.split_at(args.len().checked_sub(1)?);
                Some((rounding, factors, divisor))
            }
            _ => None,
        }
    }

    pub fn rounds(self) -> bool {
        matches!(self, Prim::Round(_) | Prim::RoundQuotient(_))
    }
}

/// Both round to the nearest count, and differ only in where a tie goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    HalfEven,
    /// Away from zero.
    HalfUp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bitwise {
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shift {
    Left,
    Right,
    RotateLeft,
    RotateRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl ExprKind {
    /// The function that this node names, by calling it or by taking it as a value.
    pub fn function(&self) -> Option<FunctionId> {
        match self {
            Self::Call { function, .. } | Self::FunctionValue { function, .. } => Some(*function),
            _ => None,
        }
    }

    /// The direct subexpressions, in written order.
    pub fn children(&self) -> Vec<ExprId> {
        let mut children = Vec::new();
        self.push_children(&mut children);
        children
    }

    pub(super) fn push_children(&self, out: &mut Vec<ExprId>) {
        let value = |(_, value): &(usize, ExprId)| *value;
        match self {
            Self::Literal(_) | Self::Local(_) => {}
            Self::Let { value, body, .. } => out.extend([*value, *body]),
            Self::If { condition, then, otherwise } => out.extend([*condition, *then, *otherwise]),
            Self::Logic { left, right, .. } => out.extend([*left, *right]),
            Self::Match { scrutinee, arms } => {
                out.push(*scrutinee);
                out.extend(arms.iter().map(|arm| arm.body));
            }
            Self::Call { args, .. } | Self::Prim { args, .. } | Self::List(args) => out.extend(args),
            Self::FunctionValue { captures: pairs, .. } | Self::Construct { fields: pairs, .. } => {
                out.extend(pairs.iter().map(value));
            }
            Self::Apply { callee, args } => {
                out.push(*callee);
                out.extend(args);
            }
            Self::Update { record, fields, .. } => {
                out.push(*record);
                out.extend(fields.iter().map(value));
            }
            Self::Field { record: value, .. } | Self::Is { value, .. } | Self::Refine { value } => {
                out.push(*value);
            }
            Self::Each { list, body, .. } => out.extend([*list, *body]),
            Self::Fold { list, start, body, .. } => out.extend([*list, *start, *body]),
            Self::While { start, condition, body, .. } => out.extend([*start, *condition, *body]),
            Self::Exists { witness, body, .. } => out.extend(witness.iter().chain([body])),
        }
    }

    /// The variable that this node reads, or those that it binds.
    pub fn slots_mut(&mut self) -> Vec<&mut Slot> {
        match self {
            Self::Local(slot)
            | Self::Let { slot, .. }
            | Self::Exists { slot, .. }
            | Self::While { state: slot, .. }
            | Self::Each { item: slot, .. } => vec![slot],
            Self::Fold { accumulator, item, .. } => vec![accumulator, item],
            Self::Match { arms, .. } => (arms.iter_mut())
                .flat_map(|arm| match &mut arm.pattern {
                    Pattern::Cons { head, tail } => vec![head, tail],
                    Pattern::Variant { binds, .. } => binds.iter_mut().map(|(_, slot)| slot).collect(),
                    Pattern::Any(slot) => slot.iter_mut().collect(),
                    Pattern::Empty | Pattern::Literal(_) => Vec::new(),
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    /// As [`children`](Self::children).
    pub fn children_mut(&mut self) -> Vec<&mut ExprId> {
        match self {
            Self::Literal(_) | Self::Local(_) => Vec::new(),
            Self::Let { value: first, body: last, .. }
            | Self::Logic { left: first, right: last, .. }
            | Self::Each { list: first, body: last, .. } => vec![first, last],
            Self::If { condition, then, otherwise } => vec![condition, then, otherwise],
            Self::Match { scrutinee, arms } => {
                std::iter::once(scrutinee).chain(arms.iter_mut().map(|arm| &mut arm.body)).collect()
            }
            Self::Call { args, .. } | Self::Prim { args, .. } | Self::List(args) => args.iter_mut().collect(),
            Self::FunctionValue { captures: pairs, .. } | Self::Construct { fields: pairs, .. } => {
                pairs.iter_mut().map(|(_, value)| value).collect()
            }
            Self::Apply { callee, args } => std::iter::once(callee).chain(args).collect(),
            Self::Update { record, fields, .. } => {
                std::iter::once(record).chain(fields.iter_mut().map(|(_, value)| value)).collect()
            }
            Self::Field { record: value, .. } | Self::Is { value, .. } | Self::Refine { value } => {
                vec![value]
            }
            Self::Fold { list, start, body, .. } => vec![list, start, body],
            Self::While { start, condition, body, .. } => vec![start, condition, body],
            Self::Exists { witness, body, .. } => witness.iter_mut().chain([body]).collect(),
        }
    }
}
