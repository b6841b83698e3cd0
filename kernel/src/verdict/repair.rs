//! Changes to the source that were shown to make a violated claim true, or to give an open one its proof.

use flang_lang::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Repair {
    pub remedy: Remedy,
    /// What is new, in the language of the file.
    pub source: String,
    /// In the root file, in source order, and apart from each other.
    pub edits: Vec<Edit>,
    /// The function has calls, which were not shown to meet what it would now ask.
    pub binds_callers: bool,
    /// The function that a lemma is a postcondition of.
    pub promiser: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    NarrowerType,
    /// Or a guard, on a proposition.
    Precondition,
    /// A premise in the claim itself.
    Qualification,
    /// A further claim, as a postcondition or a proposition.
    Lemma,
    /// A further part of the claim itself.
    Strengthening,
}

/// Puts `text` in the place of `span`, which may be empty.
#[derive(Clone, Debug)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}
