//! The tests that start from source text. They need the front end, which depends on this crate.

#![allow(clippy::unwrap_used)]

mod eval;
mod termination;
mod validate;
