//! The search for proofs by induction. Nothing here is trusted: the kernel checks what it finds.
//!
//! Read `cases` first. It tries to prove one statement by one induction scheme, with the lemmas at hand.
//! `lemmas` calls it for each scheme, and conjectures new lemmas from the cases that stay open.

mod cases;
pub(crate) mod lemmas;
