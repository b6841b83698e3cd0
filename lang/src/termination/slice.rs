//! What is known of a whole program, said of a part of it.
//!
//! A part is never analysed afresh: a cycle through a function value may run outside it, and guards are
//! part of what a function means.

use std::hash::{Hash, Hasher};

use super::{Argument, Component, Termination, TerminationKind};
use crate::ir::slice::{Numbering, Slice};
use crate::ir::{ExprId, FunctionId};

impl Termination {
    /// It has no proof order, open recursions or diagnostics.
    pub fn of_slice(&self, slice: &Slice) -> Termination {
        let mut part = Termination::default();
        let mut components = Numbering::default();
        for (function, original) in slice.program.function_ids().zip(slice.functions.items()) {
            let position = components.number(self.component_of[original.index()]) as usize;
            if position == part.components.len() {
                part.components.push(Component { members: Vec::new(), ..*self.component_with(*original) });
            }
            part.components[position].members.push(function);
            part.component_of.push(position);
            part.arguments.extend(self.argument(*original).map(|argument| (function, argument.clone())));
        }
        let guards = (0..).map(ExprId).zip(&slice.exprs);
        part.guards = guards.filter_map(|(call, original)| Some((call, self.guard(*original)?))).collect();
        part
    }

    /// For the same program with further functions, `count` in all, that call none by name.
    pub fn with_leaves(&self, count: usize) -> Termination {
        let mut extended = self.clone();
        let termination_kind = TerminationKind::Composition;
        for function in (self.component_of.len() as u32..count as u32).map(FunctionId) {
            extended.component_of.push(extended.components.len());
            extended.components.push(Component { members: vec![function], kind: Some(termination_kind) });
            let argument = Argument { termination_kind, params: Vec::new(), guard_sites: 0 };
            extended.arguments.insert(function, argument);
        }
        extended
    }

    /// Of all that [`Self::of_slice`] keeps.
    pub fn hash_facts(&self, state: &mut impl Hasher) {
        let functions = (0..self.component_of.len() as u32).map(FunctionId);
        let arguments: Vec<_> = functions.map(|function| self.argument(function)).collect();
        let mut guards: Vec<_> = self.guards.iter().collect();
        guards.sort_by_key(|(call, _)| **call);
        (&self.components, arguments, guards).hash(state);
    }
}
