//! Which declarations bear on which. It depends on what they mention, and never on their order.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::FileId;
use crate::ir::{ClaimId, DeclarationId, ExprKind, FunctionId, Program};
use crate::termination;

pub struct Relations<'p> {
    program: &'p Program,
    /// The functions that each declaration names, in its code or its contracts.
    mentions: FxHashMap<DeclarationId, Vec<DeclarationId>>,
}

impl<'p> Relations<'p> {
    pub fn of(program: &'p Program) -> Self {
        let mentions = |declaration| {
            let exprs = termination::roots(program, declaration).flat_map(|root| program.walk(root));
            let named = exprs.filter_map(|expr| match program[expr].kind {
                ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. } => {
                    Some(DeclarationId::Function(function))
                }
                _ => None,
            });
            (declaration, named.collect())
        };
        Self { program, mentions: program.declarations().map(mentions).collect() }
    }

    /// The positions of `groups`, in layers that mention only earlier layers. A group follows all that it mentions.
    pub fn layers(&self, groups: &[Vec<DeclarationId>]) -> Vec<Vec<usize>> {
        let (mut layers, mut layer_of) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
        for (position, group) in groups.iter().enumerate() {
            let below = group
                .iter()
                .flat_map(|declaration| &self.mentions[declaration])
                .filter_map(|other| layer_of.get(other));
            let layer = below.max().map_or(0, |highest| highest + 1);
            layer_of.extend(group.iter().map(|declaration| (*declaration, layer)));
            layers.resize(layers.len().max(layer + 1), Vec::new());
            layers[layer].push(position);
        }
        layers
    }

    /// `declarations` and all that they mention at any remove, nearest first.
    pub fn reach(&self, declarations: &[DeclarationId]) -> Vec<DeclarationId> {
        let (mut reached, mut seen) =
            (declarations.to_vec(), declarations.iter().copied().collect::<FxHashSet<_>>());
        let mut next = 0;
        while let Some(declaration) = reached.get(next) {
            reached.extend(self.mentions[declaration].iter().filter(|other| seen.insert(**other)));
            next += 1;
        }
        reached
    }

    pub fn mentions(&self, declaration: DeclarationId) -> &[DeclarationId] {
        &self.mentions[&declaration]
    }

    /// What the root file answers for: its own declarations, the functions that those or `entry` reach, and
    /// the imported propositions that name one of these. The library answers for itself.
    pub fn of_root_file(&self, entry: Option<FunctionId>) -> Vec<DeclarationId> {
        let program = self.program;
        let is_own = |declaration: &DeclarationId| program.span_of(*declaration).file == FileId::ROOT;
        let entry = entry.map(DeclarationId::Function).filter(|entry| !is_own(entry));
        let mut declarations =
            self.reach(&program.declarations().filter(is_own).chain(entry).collect::<Vec<_>>());
        declarations.retain(|declaration| !program.is_from_library(*declaration));
        let reached: FxHashSet<_> = declarations.iter().copied().collect();
        let speaks_of_them = |declaration: &DeclarationId| {
            self.mentions[declaration].iter().any(|other| reached.contains(other))
        };
        let imported = program.declarations().filter(|declaration| {
            matches!(declaration, DeclarationId::Proposition(_)) && !is_own(declaration)
        });
        declarations.extend(imported.filter(speaks_of_them));
        declarations
    }

    /// Those whose claims may serve `declarations` as lemmas: what they reach, and the propositions about that.
    pub fn sources(&self, declarations: &[DeclarationId]) -> Vec<DeclarationId> {
        let mut sources = self.reach(declarations);
        let reached: FxHashSet<_> = sources.iter().copied().collect();
        let speaks_of_them = |declaration: &DeclarationId| {
            let mentions = &self.mentions[declaration];
            mentions.is_empty() || mentions.iter().any(|other| reached.contains(other))
        };
        let propositions = self.program.declarations().filter(|declaration| {
            matches!(declaration, DeclarationId::Proposition(_)) && !reached.contains(declaration)
        });
        sources.extend(propositions.filter(speaks_of_them));
        sources
    }

    /// The claims of `declarations`, of their sources, of the sources of those, and so on.
    pub fn all_claims_behind(&self, declarations: &[DeclarationId]) -> Vec<ClaimId> {
        let (mut known, mut sources) = (0, declarations.to_vec());
        while sources.len() > known {
            (known, sources) = (sources.len(), self.sources(&sources));
        }
        sources.into_iter().flat_map(|declaration| self.program.claims_of(declaration)).collect()
    }
}
