//! What has been proved so far.

use flang_kernel::encode::Property;
use flang_kernel::rules::{self, Conditional};
use flang_kernel::{Assertion, Theorem, Theory};
use flang_lang::ir::{DeclarationId, FunctionId};
use rustc_hash::FxHashMap;

/// The proved properties of each declaration, with the helpers that no report shows.
#[derive(Clone, Default)]
pub struct LemmaStore {
    /// Sorted by property.
    proved: FxHashMap<DeclarationId, Vec<(Property, Theorem)>>,
}

impl LemmaStore {
    pub fn theorems(&self) -> impl Iterator<Item = &Theorem> {
        self.proved.values().flatten().map(|(_, theorem)| theorem)
    }

    pub fn get(&self, property: Property) -> Option<&Theorem> {
        let known = self.proved.get(&property.declaration())?;
        known.iter().find(|(it, _)| *it == property).map(|(_, theorem)| theorem)
    }

    pub fn about(&self, declaration: DeclarationId) -> &[(Property, Theorem)] {
        self.proved.get(&declaration).map_or(&[], Vec::as_slice)
    }

    pub fn properties(&self, declarations: &[DeclarationId]) -> Vec<Property> {
        declarations.iter().flat_map(|it| self.about(*it)).map(|(property, _)| *property).collect()
    }

    pub fn of(&self, function: FunctionId) -> Vec<Property> {
        self.properties(&[DeclarationId::Function(function)])
    }

    /// The theorems of `group`, whose lemmas are here or among `more`.
    pub fn discharge(&self, theory: Theory, group: &[Conditional], more: &[Theorem]) -> Vec<Theorem> {
        let proved = |assertion: Assertion| {
            let stored = assertion.property().and_then(|property| self.get(property));
            stored.or_else(|| more.iter().find(|theorem| theorem.assertion() == assertion)).cloned()
        };
        rules::discharge(theory, group, &proved).expect("the search is offered only proved lemmas")
    }
}

impl Extend<Theorem> for LemmaStore {
    fn extend<T: IntoIterator<Item = Theorem>>(&mut self, theorems: T) {
        for theorem in theorems {
            let Some(property) = theorem.assertion().property() else { continue };
            let known = self.proved.entry(property.declaration()).or_default();
            if let Err(place) = known.binary_search_by_key(&property, |(it, _)| *it) {
                known.insert(place, (property, theorem));
            }
        }
    }
}

pub fn lemmas_about(function: FunctionId, properties: &[Property]) -> Vec<Property> {
    properties.iter().copied().filter(|it| it.declaration() == DeclarationId::Function(function)).collect()
}
