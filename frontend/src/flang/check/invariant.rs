//! The invariants of classes.

use flang_lang::ir::{DataId, Invariant};

use super::Checker;
use super::body::Body;
use crate::flang::syntax::tree::{self, Definition};

impl Checker<'_> {
    pub(super) fn check_invariants(&mut self) {
        let mut declarations = self.judged.types.clone();
        declarations.retain(|it| !matches!(it.definition, Definition::Alias(_)));
        for (data, declaration) in (0..).map(DataId).zip(declarations) {
            for tree::Invariant { object, clause } in &declaration.invariants {
                let ty = self.generic_type(data);
                let mut body = Body::new(self, &declaration.params, std::slice::from_ref(object), &[ty]);
                let condition = body.claim(&clause.condition, None);
                let clause = body.clause(&clause.name, condition, clause.span);
                let scope = body.commit();
                self.program.data[data.index()].invariants.push(Invariant { scope, clause });
            }
        }
    }
}
