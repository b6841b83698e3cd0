//! What a program declares, including all that the ir has no expressions for.

use super::FunctionId;
use crate::diagnostic::Span;

/// Empty unless the language [has one](super::Conventions::has_outline).
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Of the root file and all that it uses, in source order.
    pub declarations: Vec<Declaration>,
}

impl Outline {
    /// The text of each, with its function.
    pub fn unjudged_postconditions(&self) -> impl Iterator<Item = (FunctionId, &str)> {
        self.declarations.iter().flat_map(|declared| {
            let unjudged = declared.ensures.iter().filter(|clause| clause.position.is_none());
            unjudged.filter_map(|clause| Some((declared.function?, clause.text.as_str())))
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DeclarationKind {
    #[default]
    Function,
    Constructor,
    Method,
    External,
    Field,
    Class,
    Enum,
    Interface,
    Const,
}

#[derive(Clone, Debug, Default)]
pub struct Declaration {
    pub kind: DeclarationKind,
    /// `Class.member` for a member.
    pub name: String,
    pub span: Span,
    /// A member is public if its class is.
    pub is_public: bool,
    pub is_private: bool,
    pub is_pure: bool,
    pub is_generic: bool,
    /// What follows `touches`.
    pub effects: Vec<String>,
    /// Normalised: `(Int, mutable [Int]) -> Bool`, a field's type, `Int = 5`, the variants of an enum.
    pub shape: String,
    /// Each name with its normalised type. A method's `self` comes first.
    pub params: Vec<(String, String)>,
    /// Normalised; empty for what is not callable.
    pub returns: String,
    pub requires: Vec<WrittenClause>,
    /// The token before which one more would go.
    pub next_precondition: Option<Span>,
    pub ensures: Vec<WrittenClause>,
    /// The body's tokens with parameters by position, so that equal bodies give equal text.
    pub body: String,
    /// The declarations that the body names.
    pub mentions: Vec<String>,
    /// In the ir, if the ir has types for its parameters and result.
    pub function: Option<FunctionId>,
    /// Otherwise the body of `function` only stands in for the real one, and says nothing of it.
    pub is_body_judged: bool,
    /// A call from outside can give it all of its arguments, and it calls nothing outside.
    pub is_runnable: bool,
    /// The logic takes some of what it computes for unknown.
    pub has_unknowns: bool,
    /// It prints, exits, or writes where its result does not show it.
    pub has_effects: bool,
}

#[derive(Clone, Debug)]
pub struct WrittenClause {
    /// As written, with a bracket's subject spelt out.
    pub text: String,
    /// The tree with parameters by position, so that clauses that differ only in spelling give equal text.
    pub normal: String,
    /// The declarations that it names.
    pub mentions: Vec<String>,
    /// Its position among the preconditions or the postconditions of the ir function, if it is there.
    pub position: Option<usize>,
}
