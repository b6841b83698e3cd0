//! Every problem that we can report, one file a stage. No other module words an error.

use super::{Code, Lang, Localize};

/// Declares an enum of phrases, each with its Russian and its English wording. Both must use every
/// field, so the compiler rejects a translation that drops one.
#[macro_export]
macro_rules! phrases {
    ($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$doc:meta])* $variant:ident $({ $($field:ident: $ty:ty),* })? => $ru:literal, $en:literal;)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub enum $name {
            $($(#[$doc])* $variant $({ $($field: $ty),* })?,)*
        }

        impl $crate::diagnostic::Localize for $name {
            fn localize(&self, lang: $crate::diagnostic::Lang) -> String {
                match self {
                    $(Self::$variant $({ $($field),* })? => match lang {
                        $crate::diagnostic::Lang::Ru => {
                            format!($ru $($(, $field = $crate::diagnostic::Localize::localize($field, lang))*)?)
                        }
                        $crate::diagnostic::Lang::En => {
                            format!($en $($(, $field = $crate::diagnostic::Localize::localize($field, lang))*)?)
                        }
                    },)*
                }
            }
        }
    };
}
pub use phrases;

/// Like `phrases!`, with a [`Code`] before the two wordings.
macro_rules! problems {
    ($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$doc:meta])* $variant:ident $({ $($field:ident: $ty:ty),* })? => $code:ident, $ru:literal, $en:literal;)*
    }) => {
        phrases! {
            $(#[$meta])* pub enum $name { $($(#[$doc])* $variant $({ $($field: $ty),* })? => $ru, $en;)* }
        }

        impl $name {
            pub fn code(&self) -> $crate::diagnostic::Code {
                match self {
                    $(Self::$variant { .. } => $crate::diagnostic::Code::$code,)*
                }
            }
        }
    };
}

mod burxt;
mod call;
mod input;
mod link;
mod monad;
mod outcome;
mod plan;
mod proof;
mod runtime;
mod sugar;
mod syntax;
mod termination;
mod types;

pub use burxt::*;
pub use call::*;
pub use input::*;
pub use link::*;
pub use monad::*;
pub use outcome::*;
pub use plan::*;
pub use proof::*;
pub use runtime::*;
pub use sugar::*;
pub use syntax::*;
pub use termination::*;
pub use types::*;

macro_rules! stages {
    ($($stage:ident($problem:ty),)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Problem {
            $($stage(Box<$problem>),)*
        }

        impl Problem {
            pub fn code(&self) -> Code {
                match self {
                    $(Problem::$stage(problem) => problem.code(),)*
                }
            }
        }

        impl Localize for Problem {
            fn localize(&self, lang: Lang) -> String {
                match self {
                    $(Problem::$stage(problem) => problem.localize(lang),)*
                }
            }
        }

        $(impl From<$problem> for Problem {
            fn from(problem: $problem) -> Self {
                Problem::$stage(Box::new(problem))
            }
        })*
    };
}

stages! {
    Syntax(SyntaxProblem),
    Sugar(SugarProblem),
    Burxt(BurxtProblem),
    Link(LinkProblem),
    Type(TypeProblem),
    Plan(PlanProblem),
    Monad(MonadProblem),
    Termination(TerminationProblem),
    Runtime(RuntimeProblem),
    Proof(ProofProblem),
    Outcome(OutcomeProblem),
    Call(CallProblem),
}
