//! The parsed files of a program.

use std::sync::Arc;

use flang_lang::diagnostic::FileId;

use super::syntax::tree::{File, Function};
use crate::language::Linked;

pub struct Trees {
    /// The root, and then each file after those that it uses.
    pub files: Vec<File>,
    /// The statements outside functions, as one. Burxt lets no other have its name.
    pub main: Option<Function>,
    /// Where each of `files` is among the sources.
    pub ids: Vec<FileId>,
    /// How many of `files` the root reaches. The others are there only because it is a fragment.
    pub reached: usize,
}

pub fn trees(linked: &Linked) -> Arc<Trees> {
    Arc::clone(&linked.trees).downcast().expect("a program is checked by the language that linked it")
}
