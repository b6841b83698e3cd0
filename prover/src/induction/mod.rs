//! The search for proofs by induction. Nothing here is trusted: the kernel checks what it finds.
//!
//! Read `cases` first. It tries to prove one statement by one induction scheme, with the lemmas at hand.
//! Then read `lemmas`, from its `explorer`, which calls `cases` for each of the `orders`. An open case
//! becomes a `subgoal`, from which `generalise` and `synthesise` make conjectures. Those that pass the
//! tests on `samples` are proved in the same way.
//!
//! `invariants` is another search, for code with many branches, and is tried first. `collections` is a
//! third, for the items, the sizes and the order of lists and trees.

pub(crate) mod cases;
pub(crate) mod collections;
pub(crate) mod invariants;
pub(crate) mod lemmas;
