//! The sugar as it was written, and the names that are made up for it.

use flang_lang::diagnostic::{Lang, Span};

use crate::flang::syntax::tree::{
    BuildKind, Clause, Example, Expr, ExprKind, Field, Init, Name, Param, Postcondition, Type,
};

pub struct Loop {
    pub name: Name,
    pub header: Span,
    pub returns: Option<Type>,
    pub lines: Lines,
    pub end: Expr,
    pub body: Expr,
}

/// The lines that a loop may lack. They come in any order.
#[derive(Default)]
pub struct Lines {
    pub each: Option<Each>,
    pub condition: Option<Expr>,
    pub measure: Option<Expr>,
    pub budget: Option<Budget>,
    pub kept: Vec<Kept>,
    pub invariants: Vec<Clause>,
    pub ensures: Vec<Postcondition>,
}

pub struct Each {
    pub item: Name,
    pub ty: Option<Type>,
    pub list: Expr,
    pub span: Span,
}

pub struct Budget {
    pub steps: Expr,
    pub otherwise: Expr,
    pub span: Span,
}

pub struct Kept {
    pub variable: Param,
    pub start: Expr,
}

pub struct Class {
    pub name: Name,
    /// See [`naming_language`].
    pub lang: Lang,
    pub type_params: Vec<Name>,
    pub interface: Option<Name>,
    pub fields: Vec<Field>,
    pub invariants: Vec<Clause>,
    pub methods: Vec<Method>,
    pub span: Span,
}

pub struct Interface {
    pub name: Name,
    /// See [`naming_language`].
    pub lang: Lang,
    pub methods: Vec<Method>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Method {
    pub name: Name,
    pub type_params: Vec<Name>,
    pub clauses: Clauses,
    /// Every field that stands before `станет`.
    pub changed: Vec<Name>,
    pub span: Span,
}

/// The lines of a function or a method, which come in any order.
#[derive(Clone, Default)]
pub struct Clauses {
    pub params: Vec<Param>,
    pub returns: Option<Type>,
    pub opaque: bool,
    pub requires: Vec<Clause>,
    pub ensures: Vec<Postcondition>,
    pub measure: Option<Expr>,
    pub examples: Vec<Example>,
    /// Only an interface's method may lack one.
    pub body: Option<Expr>,
}

/// A name that no source can spell marks the two forms that stand inside expressions until they are lowered.
fn mark(span: Span) -> Name {
    Name { text: "".into(), quoted: false, span }
}

pub fn is_mark(name: &Name) -> bool {
    name.text.is_empty() && !name.quoted
}

pub const PART_MARK: &str = " — ";

impl Loop {
    /// What holds its place in the tree.
    pub fn stand_in(&self) -> ExprKind {
        ExprKind::Name(mark(self.header))
    }

    /// `«Цикл — часть»`, in the language of the loop's own name.
    pub(super) fn part(&self, [ru, en]: [&'static str; 2], span: Span) -> Name {
        let part = if self.name.text.is_ascii() { en } else { ru };
        made_up(format!("{}{PART_MARK}{part}", self.name.text), span)
    }
}

/// `дальше`, which is written at `word`.
pub fn next_round(word: Span, updates: Vec<Init>) -> ExprKind {
    ExprKind::Build { kind: BuildKind::Function, name: mark(word), inits: updates }
}

pub fn is_next_round(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Build { name, .. } if is_mark(name))
}

/// The language of `этот`, `значение` and `после` in a class or an interface that `keyword` opens.
pub fn naming_language(keyword: &str, name: &Name) -> Lang {
    if keyword.is_ascii() && name.text.is_ascii() { Lang::En } else { Lang::Ru }
}

pub fn made_up(text: impl Into<Box<str>>, span: Span) -> Name {
    Name { text: text.into(), quoted: true, span }
}

/// The first parameter of a method.
pub fn receiver(lang: Lang, span: Span) -> Name {
    made_up(lang.pick("этот", "this"), span)
}

pub fn is_receiver(name: &Name) -> bool {
    matches!(&*name.text, "этот" | "this")
}

pub fn member(owner: &Name, method: &Name) -> Name {
    made_up(format!("{}: {}", owner.text, method.text), method.span)
}

/// A clause's name where it is carried between an interface and `class`.
pub fn of_class(clause: &Name, class: &Name) -> Name {
    made_up(format!("{} — {}", clause.text, class.text), clause.span)
}
