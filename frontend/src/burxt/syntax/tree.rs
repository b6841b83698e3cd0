//! A Burxt file as it is written. The members of a class follow it as items of their own.

use flang_lang::diagnostic::Span;
use flang_lang::ir::outline::DeclarationKind;
use flang_lang::ir::{Arithmetic, Comparison, Connective, Rounding, Stream};

#[derive(Debug, Default)]
pub struct File {
    pub uses: Vec<Name>,
    pub items: Vec<Item>,
    pub implementations: Vec<Implementation>,
    /// Those that stand outside every function.
    pub statements: Block,
}

/// From `implements` or from `implement … for`.
#[derive(Debug)]
pub struct Implementation {
    pub class: Name,
    pub generics: Vec<Generic>,
    pub interface: Type,
}

#[derive(Clone, Debug)]
pub struct Generic {
    pub name: String,
    pub bound: Option<Type>,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub enum Item {
    Function(Box<Function>),
    Data(Data),
    Interface(Interface),
    Const(Const),
}

#[derive(Debug)]
pub struct Function {
    pub kind: DeclarationKind,
    /// The class or enum that it is a member of.
    pub owner: Option<String>,
    /// `Class.member` for a member.
    pub name: String,
    /// From its first word to its name.
    pub span: Span,
    pub marks: Marks,
    /// Those of its class come first.
    pub generics: Vec<Generic>,
    /// A method's `self` comes first.
    pub params: Vec<Param>,
    pub returns: Type,
    pub effects: Vec<String>,
    pub requires: Vec<Clause>,
    pub ensures: Vec<Clause>,
    pub measure: Option<Clause>,
    /// The token after the last `requires`.
    pub next_precondition: Option<Span>,
    /// An external function and a signature have none.
    pub body: Option<Block>,
    pub digest: Digest,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    pub is_public: bool,
    pub is_private: bool,
    pub is_pure: bool,
}

/// What can be said of a piece of source without resolving it.
#[derive(Debug, Default)]
pub struct Digest {
    /// Free of spacing, comments and the names of parameters.
    pub normal: String,
    /// Every name in it. One that follows a dot starts with that dot.
    pub names: Vec<String>,
}

#[derive(Debug)]
pub struct Param {
    pub name: Name,
    pub ty: Type,
    pub is_mutable: bool,
}

#[derive(Debug)]
pub struct Clause {
    /// With a bracket's subject spelt out.
    pub text: String,
    pub condition: Expr,
    pub span: Span,
    pub digest: Digest,
}

#[derive(Debug)]
pub struct Data {
    pub name: Name,
    pub is_public: bool,
    pub is_class: bool,
    pub generics: Vec<Generic>,
    /// A class has one, named as the class is.
    pub variants: Vec<Variant>,
}

#[derive(Debug)]
pub struct Variant {
    pub name: Name,
    pub fields: Vec<Field>,
}

/// The payloads of an enum are named by their positions.
#[derive(Debug)]
pub struct Field {
    pub name: Name,
    pub ty: Type,
    pub is_private: bool,
}

#[derive(Debug)]
pub struct Interface {
    pub name: Name,
    pub is_public: bool,
    pub generics: Vec<Generic>,
    pub methods: Vec<Function>,
}

#[derive(Debug)]
pub struct Const {
    pub name: Name,
    pub is_public: bool,
    pub ty: Type,
    pub value: Expr,
    pub digest: Digest,
}

#[derive(Clone, Debug)]
pub enum Type {
    Decimal(u8, Option<Rounding>),
    /// `Int`, `Bool` and `String` too.
    Named(String, Vec<Type>),
    Dynamic(Box<Type>),
    Array(Box<Type>, Option<i64>),
    Tuple(Vec<Type>),
}

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Let {
        name: Name,
        is_mutable: bool,
        ty: Option<Type>,
        value: Expr,
    },
    /// `operator` is that of `+=` and the like.
    Assign {
        target: Expr,
        operator: Option<Arithmetic>,
        value: Expr,
    },
    Call(Expr),
    Print {
        stream: Stream,
        ends_line: bool,
        value: Expr,
    },
    Return {
        value: Expr,
        is_tail: bool,
    },
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    Match {
        scrutinee: Expr,
        arms: Vec<Arm>,
    },
    While {
        condition: Expr,
        body: Block,
    },
    /// With an `end`, `over` is the start of a range.
    For {
        name: Name,
        over: Expr,
        end: Option<Expr>,
        body: Block,
    },
    Break,
    Continue,
    Region(Block),
}

#[derive(Debug)]
pub struct Arm {
    pub pattern: Pattern,
    pub span: Span,
    pub body: Block,
}

#[derive(Debug)]
pub enum Pattern {
    Variant(String, Vec<Name>),
    Literal(Expr),
    Any,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    /// A minus before a literal is part of it.
    Int(i64),
    Decimal {
        count: i64,
        scale: u8,
    },
    Bool(bool),
    Text(String),
    /// The pieces of a string with `{…}` in it.
    Interpolation(Vec<Expr>),
    Name(String),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Call(String, Vec<Expr>),
    /// Also `Enum.Variant`.
    Field(Box<Expr>, String),
    /// Also `Enum.Variant(…)` and `Class.constructor(…)`.
    Method(Box<Expr>, String, Vec<Expr>),
    Index(Box<Expr>, Box<Expr>),
    Try(Box<Expr>),
    Tuple(Vec<Expr>),
    Array(Vec<Expr>),
    Class(String, Vec<(Name, Expr)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Logic(Connective),
    Equal,
    NotEqual,
    Compare(Comparison),
    Arithmetic(Arithmetic),
}

impl Operator {
    /// With their signs, in groups from the loosest to the tightest.
    pub const LEVELS: [&[(&str, Operator)]; 5] = [
        &[("||", Self::Logic(Connective::Or))],
        &[("&&", Self::Logic(Connective::And))],
        &[
            ("==", Self::Equal),
            ("!=", Self::NotEqual),
            ("<", Self::Compare(Comparison::Less)),
            ("<=", Self::Compare(Comparison::AtMost)),
            (">", Self::Compare(Comparison::Greater)),
            (">=", Self::Compare(Comparison::AtLeast)),
        ],
        &[("+", Self::Arithmetic(Arithmetic::Add)), ("-", Self::Arithmetic(Arithmetic::Subtract))],
        &[("*", Self::Arithmetic(Arithmetic::Multiply)), ("/", Self::Arithmetic(Arithmetic::Divide))],
    ];
    pub const COMPARISON_LEVEL: usize = 2;

    pub fn sign(self) -> &'static str {
        let mut signs = Self::LEVELS.into_iter().flatten();
        signs.find(|(_, operator)| *operator == self).map_or("", |(sign, _)| sign)
    }
}
