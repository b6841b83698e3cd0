//! The declarations that a job needs, and the way from their ids in its excerpt back to the program's.
//!
//! Each declaration is digested once. A selection is described by those digests and by how they refer
//! to each other, so a job that is in the cache costs no copy of its code.

use std::cell::OnceCell;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use super::store::Key;
use crate::core::excerpt::{Excerpt, Numbering, Origin};
use crate::core::{ClaimId, DataId, ExprId, FunctionId, Owner, Program, StatementId};
use crate::diagnostic::Span;
use crate::generate;
use crate::prove::derivation::{Aim, Derivation};
use crate::prove::encode::Property;
use crate::prove::job::{Errand, Finding, Job};
use crate::termination::Termination;
use crate::verdict::{Standing, Verdicts};

/// One declaration by itself.
struct Piece {
    digest: Key,
    /// What its own numbers stand for.
    functions: Vec<FunctionId>,
    data: Vec<DataId>,
    exprs: Vec<ExprId>,
}

pub struct Catalogue<'p> {
    program: &'p Program,
    termination: &'p Termination,
    /// For each function and then each statement: as others see it, and with its examples and theorems.
    pieces: Vec<[OnceLock<Piece>; 2]>,
}

pub struct Selection<'c> {
    catalogue: &'c Catalogue<'c>,
    /// The job's focus comes first.
    owners: Vec<Owner>,
    focused: usize,
    functions: Numbering<FunctionId>,
    statements: Numbering<StatementId>,
}

impl<'p> Catalogue<'p> {
    pub fn new(program: &'p Program, termination: &'p Termination) -> Self {
        Self { program, termination, pieces: program.owners().map(|_| Default::default()).collect() }
    }

    fn piece(&self, owner: Owner, is_focused: bool) -> &Piece {
        let position = match owner {
            Owner::Function(function) => function.index(),
            Owner::Statement(statement) => self.program.functions.len() + statement.index(),
        };
        self.pieces[position][usize::from(is_focused)].get_or_init(|| {
            let excerpt = Excerpt::new(self.program, &[owner], is_focused.into());
            let digest = Key::of(|state| {
                excerpt.hash(state);
                self.termination.of_excerpt(&excerpt).hash_facts(state);
            });
            let (functions, data) = (excerpt.functions.items().to_vec(), excerpt.data.items().to_vec());
            Piece { digest, functions, data, exprs: excerpt.exprs }
        })
    }

    /// What `job` needs, and the job in the ids of that.
    pub fn select(&self, job: &Job) -> (Selection<'_>, Job) {
        let (functions, statements) = Default::default();
        let mut selection = Selection {
            catalogue: self,
            owners: Vec::new(),
            focused: job.focus.len(),
            functions,
            statements,
        };
        let focus = selection.take(job.focus.iter().copied());
        let mut properties = |all: &[Property]| {
            let owners = selection.take(all.iter().map(|property| property.owner()));
            all.iter().zip(owners).filter_map(|(property, owner)| property.of(owner)).collect()
        };
        let (known, open) = (properties(&job.known), properties(&job.open));
        let runs_inputs = match &job.errand {
            Errand::Survey(briefs) => briefs.iter().any(|brief| brief.needs_trial),
            _ => true,
        };
        for owner in job.focus.iter().filter(|_| runs_inputs) {
            let inputs = generate::function_inputs(self.program, self.termination, *owner);
            selection.take(inputs.into_iter().map(Owner::Function));
        }
        (selection, Job { focus, errand: job.errand.clone(), known, open })
    }
}

impl<'c> Selection<'c> {
    fn piece(&self, position: usize) -> &'c Piece {
        self.catalogue.piece(self.owners[position], position < self.focused)
    }

    fn pieces(&self) -> impl Iterator<Item = &'c Piece> {
        (0..self.owners.len()).map(|position| self.piece(position))
    }

    /// Adds `owners` and all that they mention, and gives their ids in the excerpt.
    fn take(&mut self, owners: impl Iterator<Item = Owner>) -> Vec<Owner> {
        let mut next = self.owners.len();
        let taken = owners.map(|owner| self.add(owner)).collect();
        while next < self.owners.len() {
            for function in &self.piece(next).functions {
                self.add(Owner::Function(*function));
            }
            next += 1;
        }
        taken
    }

    fn add(&mut self, owner: Owner) -> Owner {
        let id = match owner {
            Owner::Function(function) => Owner::Function(FunctionId(self.functions.number(function))),
            Owner::Statement(statement) => Owner::Statement(StatementId(self.statements.number(statement))),
        };
        if self.owners.len() < self.functions.items().len() + self.statements.items().len() {
            self.owners.push(owner);
        }
        id
    }

    pub fn excerpt(&self) -> (Program, Termination) {
        let excerpt = Excerpt::new(self.catalogue.program, &self.owners, self.focused);
        let termination = self.catalogue.termination.of_excerpt(&excerpt);
        (excerpt.program, termination)
    }

    /// `finding` in the ids of the whole program; `None` if it speaks of something that is not selected.
    /// `excerpt` is needed if it names an example.
    pub fn restore(&self, mut finding: Finding, excerpt: Option<&Program>) -> Option<Finding> {
        let Finding { learned, claims, stuck, sites, standing, derivations } = &mut finding;
        self.restore_properties(learned)?;
        derivations.iter_mut().try_for_each(|derivation| self.restore_derivation(derivation))?;
        self.restore_claims(stuck)?;
        self.restore_verdicts(claims, excerpt)?;
        self.restore_verdicts(&mut sites.verdicts, excerpt)?;
        standing.iter_mut().try_for_each(|standing| self.restore_standing(standing, excerpt))?;
        Some(finding)
    }

    fn restore_properties(&self, properties: &mut [Property]) -> Option<()> {
        for property in properties {
            *property = match *property {
                Property::Claim(claim) => Property::Claim(self.claim(claim)?),
                other => other.of(self.owner(other.owner())?)?,
            };
        }
        Some(())
    }

    fn restore_derivation(&self, derivation: &mut Derivation) -> Option<()> {
        let Derivation { aim: Aim::Property(aim), hypotheses, lemmas, functions, data, .. } = derivation
        else {
            return None;
        };
        [std::slice::from_mut(aim), hypotheses, lemmas]
            .into_iter()
            .try_for_each(|all| self.restore_properties(all))?;
        for function in functions {
            *function = *self.functions.items().get(function.index())?;
        }
        let types = OnceCell::new();
        let selected = || Excerpt::new(self.catalogue.program, &self.owners, self.focused).data;
        for ty in data {
            *ty = *types.get_or_init(selected).items().get(ty.index())?;
        }
        Some(())
    }

    fn restore_verdicts(&self, verdicts: &mut Verdicts, excerpt: Option<&Program>) -> Option<()> {
        for verdict in &mut verdicts.claims {
            verdict.claim = self.claim(verdict.claim)?;
            self.restore_standing(&mut verdict.standing, excerpt)?;
        }
        for fault in verdicts.faults.iter_mut().chain(&mut verdicts.faults_of_callers) {
            fault.function = *self.functions.items().get(fault.function.index())?;
            fault.site = self.expr(fault.site)?.1;
        }
        for span in verdicts.diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.span.as_mut()) {
            *span = self.span(*span)?;
        }
        Some(())
    }

    fn restore_standing(&self, standing: &mut Standing, excerpt: Option<&Program>) -> Option<()> {
        match standing {
            Standing::Proved(proof) => self.restore_claims(&mut proof.lemmas)?,
            Standing::Conditional { assumed, .. } => self.restore_claims(assumed)?,
            Standing::Violated(violation) => {
                for (name, _) in &mut violation.examples {
                    *name = self.catalogue.program.names.get(excerpt?.name(*name))?;
                }
                let examples = violation.examples.iter_mut().map(|(_, counterexample)| counterexample);
                for counterexample in violation.counterexamples.iter_mut().chain(examples) {
                    counterexample.failing_part = self.expr(counterexample.failing_part)?.1;
                }
            }
            Standing::Open(_) => {}
        }
        Some(())
    }

    fn restore_claims(&self, claims: &mut [ClaimId]) -> Option<()> {
        claims.iter_mut().try_for_each(|claim| self.claim(*claim).map(|restored| *claim = restored))?;
        claims.sort();
        Some(())
    }

    fn owner(&self, owner: Owner) -> Option<Owner> {
        match owner {
            Owner::Function(id) => self.functions.items().get(id.index()).copied().map(Owner::Function),
            Owner::Statement(id) => self.statements.items().get(id.index()).copied().map(Owner::Statement),
        }
    }

    fn claim(&self, claim: ClaimId) -> Option<ClaimId> {
        self.catalogue.program.claims_of(self.owner(claim.owner())?).get(claim.position()).copied()
    }

    /// With its owner.
    fn expr(&self, expr: ExprId) -> Option<(Owner, ExprId)> {
        let mut position = expr.index();
        for (owner, piece) in self.owners.iter().zip(self.pieces()) {
            match piece.exprs.get(position) {
                Some(original) => return Some((*owner, *original)),
                None => position -= piece.exprs.len(),
            }
        }
        None
    }

    fn span(&self, span: Span) -> Option<Span> {
        let program = self.catalogue.program;
        match Origin::of(span) {
            Origin::Expr(expr) => Some(program[self.expr(expr)?.1].span),
            Origin::Clause(condition) => {
                let (owner, condition) = self.expr(condition)?;
                let claims = program.claims_of(owner).into_iter().map(|claim| program.claim(claim));
                let mut clauses = program.scope(owner).requires.iter().chain(claims);
                clauses.find(|clause| clause.condition == condition).map(|clause| clause.span)
            }
        }
    }
}

/// Selections that hash alike have the same excerpt.
impl Hash for Selection<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let (mut data, mut cycles) = (Numbering::default(), Numbering::default());
        (self.owners.len(), self.focused).hash(state);
        // A digest fixes the lengths of the lists that follow it.
        for (owner, piece) in self.owners.iter().zip(self.pieces()) {
            piece.digest.hash(state);
            piece.functions.iter().for_each(|function| self.functions.get(*function).hash(state));
            piece.data.iter().for_each(|ty| data.number(*ty).hash(state));
            let cycle = owner.as_function().map(|function| self.catalogue.termination.component(function)[0]);
            cycles.number(cycle).hash(state);
        }
    }
}
