//! Which declarations bear on which. It depends on what they mention, and never on their order.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::core::{ClaimId, ExprKind, FunctionId, Owner, Program};
use crate::diagnostic::FileId;
use crate::termination;

pub struct Relations<'p> {
    program: &'p Program,
    /// The functions that each declaration names, in its code or its contracts.
    mentions: FxHashMap<Owner, Vec<Owner>>,
}

impl<'p> Relations<'p> {
    pub fn of(program: &'p Program) -> Self {
        let mentions = |owner| {
            let exprs = termination::roots(program, owner).flat_map(|root| program.walk(root));
            let named = exprs.filter_map(|expr| match program[expr].kind {
                ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. } => {
                    Some(Owner::Function(function))
                }
                _ => None,
            });
            (owner, named.collect())
        };
        Self { program, mentions: program.owners().map(mentions).collect() }
    }

    /// The positions of `groups`, in layers that mention only earlier layers. A group follows all that it mentions.
    pub fn layers(&self, groups: &[Vec<Owner>]) -> Vec<Vec<usize>> {
        let (mut layers, mut layer_of) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
        for (position, group) in groups.iter().enumerate() {
            let below =
                group.iter().flat_map(|owner| &self.mentions[owner]).filter_map(|other| layer_of.get(other));
            let layer = below.max().map_or(0, |highest| highest + 1);
            layer_of.extend(group.iter().map(|owner| (*owner, layer)));
            layers.resize(layers.len().max(layer + 1), Vec::new());
            layers[layer].push(position);
        }
        layers
    }

    /// `owners` and all that they mention at any remove, nearest first.
    pub fn reach(&self, owners: &[Owner]) -> Vec<Owner> {
        let (mut reached, mut seen) = (owners.to_vec(), owners.iter().copied().collect::<FxHashSet<_>>());
        let mut next = 0;
        while let Some(owner) = reached.get(next) {
            reached.extend(self.mentions[owner].iter().filter(|other| seen.insert(**other)));
            next += 1;
        }
        reached
    }

    pub fn mentions(&self, owner: Owner) -> &[Owner] {
        &self.mentions[&owner]
    }

    /// What the root file answers for: its own declarations, the functions that those or `entry` reach, and
    /// the imported propositions that name one of these. The library answers for itself.
    pub fn of_root_file(&self, entry: Option<FunctionId>) -> Vec<Owner> {
        let program = self.program;
        let is_own = |owner: &Owner| program.span_of(*owner).file == FileId::ROOT;
        let entry = entry.map(Owner::Function).filter(|entry| !is_own(entry));
        let mut owners = self.reach(&program.owners().filter(is_own).chain(entry).collect::<Vec<_>>());
        owners.retain(|owner| !program.is_from_library(*owner));
        let reached: FxHashSet<_> = owners.iter().copied().collect();
        let speaks_of_them = |owner: &Owner| self.mentions[owner].iter().any(|other| reached.contains(other));
        let imported =
            program.owners().filter(|owner| matches!(owner, Owner::Statement(_)) && !is_own(owner));
        owners.extend(imported.filter(speaks_of_them));
        owners
    }

    /// Those whose claims may serve `owners` as lemmas: what they reach, and the statements about that.
    pub fn sources(&self, owners: &[Owner]) -> Vec<Owner> {
        let mut sources = self.reach(owners);
        let reached: FxHashSet<_> = sources.iter().copied().collect();
        let speaks_of_them = |owner: &Owner| {
            let mentions = &self.mentions[owner];
            mentions.is_empty() || mentions.iter().any(|other| reached.contains(other))
        };
        let statements = self
            .program
            .owners()
            .filter(|owner| matches!(owner, Owner::Statement(_)) && !reached.contains(owner));
        sources.extend(statements.filter(speaks_of_them));
        sources
    }

    /// The claims of `owners`, of their sources, of the sources of those, and so on.
    pub fn all_claims_behind(&self, owners: &[Owner]) -> Vec<ClaimId> {
        let (mut known, mut sources) = (0, owners.to_vec());
        while sources.len() > known {
            (known, sources) = (sources.len(), self.sources(&sources));
        }
        sources.into_iter().flat_map(|owner| self.program.claims_of(owner)).collect()
    }
}
