//! The one typed, resolved program that every later stage reads, and its values.
//!
//! A [`Program`] exists only if it type-checked, and is `Send + Sync`. Base types are trusted.
//! Numeric refinements ([`NumberKind`]) hold as far as each [`ExprKind::Refine`] does, which no proof of a claim assumes.

mod cast;
mod dialect;
mod expr;
mod fits;
mod frozen;
mod ids;
mod imperative;
mod names;
mod optional;
pub mod outline;
pub mod print;
mod program;
pub mod slice;
mod subtype;
mod types;
mod validate;
mod value;
mod wildcard;

pub use cast::CastError;
pub use dialect::{Conventions, Dialect};
pub use expr::*;
pub use frozen::Frozen;
pub use ids::*;
pub use imperative::{INT, Imperative, REFERENCE, Stream, from_bytes, to_bytes};
pub use names::{Name, Names};
pub use program::*;
pub use subtype::Variance;
pub use types::*;
pub use value::*;

/// Runs `work`, first growing the stack if little is left. Every recursion over user input goes
/// through here.
#[inline]
pub fn with_stack<R>(work: impl FnOnce() -> R) -> R {
    stack::maybe_grow(128 * 1024, 4 * 1024 * 1024, work)
}

#[cfg(not(target_family = "wasm"))]
pub use stacker as stack;

/// The stack that runs out in WebAssembly is the engine's, which cannot be grown. The call then traps.
#[cfg(target_family = "wasm")]
pub mod stack {
    pub fn grow<R>(_bytes: usize, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    pub fn maybe_grow<R>(_least_left: usize, _bytes: usize, work: impl FnOnce() -> R) -> R {
        work()
    }
}
