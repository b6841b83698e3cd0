//! The search for proofs by induction.

mod cases;
pub mod lemmas;
