//! **Slicing.** A slice that holds every function that it mentions means what those declarations mean in
//! the whole program, so the two have the same theorems about them.

use flang_lang::ir::DeclarationId::{self, Function, Proposition};
use flang_lang::ir::slice::{Numbering, Slice};
use flang_lang::ir::{FunctionId, PropositionId};
use flang_lang::termination::Termination;

use super::{Assertion, Theorem};
use crate::theory::{Stamp, Theory};

pub struct Subtheory<'p> {
    whole: Theory<'p>,
    stamp: Stamp,
    slice: Slice<'p>,
    termination: Termination,
    propositions: Numbering<PropositionId>,
}

impl<'p> Subtheory<'p> {
    /// The first `focused` of `declarations` bring their examples and hints. Panics if one is repeated, or
    /// mentions a function that is not among them.
    pub fn new(whole: Theory<'p>, declarations: &[DeclarationId], focused: usize) -> Self {
        let slice = Slice::new(whole.program, declarations, focused);
        let mut propositions = Numbering::default();
        for declaration in declarations {
            if let Proposition(proposition) = declaration {
                propositions.number(*proposition);
            }
        }
        let functions = declarations.iter().filter_map(|declaration| declaration.as_function());
        assert!(functions.eq(slice.functions.items().iter().copied()), "the slice is not closed");
        assert_eq!(propositions.items().len(), slice.program.propositions.len());
        assert!(whole.supposed.is_empty(), "a supposition cannot be sliced");
        let termination = whole.termination.of_slice(&slice);
        Self { whole, stamp: Stamp::fresh(), slice, termination, propositions }
    }

    pub fn slice(&self) -> &Slice<'p> {
        &self.slice
    }

    pub fn termination(&self) -> &Termination {
        &self.termination
    }

    pub fn theory(&self) -> Theory<'_> {
        Theory { stamp: self.stamp, ..Theory::new(&self.slice.program, &self.termination) }
    }

    /// A property of the whole as one of the slice.
    pub fn import(&self, theorem: &Theorem) -> Option<Theorem> {
        let property =
            theorem.assertion().property().filter(|_| theorem.proves(self.whole, theorem.assertion()))?;
        let declaration = match property.declaration() {
            Function(id) => Function(FunctionId(self.slice.functions.get(id)?)),
            Proposition(id) => Proposition(PropositionId(self.propositions.get(id)?)),
        };
        Some(theorem.renamed(self.theory(), Assertion::Property(property.of(declaration)?)))
    }

    /// A theorem of the slice as one of the whole.
    pub fn export(&self, theorem: &Theorem) -> Option<Theorem> {
        let function = |id: FunctionId| self.slice.functions.items()[id.index()];
        let assertion = match theorem.assertion() {
            assertion if !theorem.proves(self.theory(), assertion) => return None,
            Assertion::Property(property) => {
                Assertion::Property(property.of(match property.declaration() {
                    Function(id) => Function(function(id)),
                    Proposition(id) => Proposition(self.propositions.items()[id.index()]),
                })?)
            }
            Assertion::NoFault(id, site) => Assertion::NoFault(function(id), self.slice.exprs[site.index()]),
            // A cycle may run outside the slice.
            Assertion::Termination(_) => return None,
        };
        Some(theorem.renamed(self.whole, assertion))
    }
}
