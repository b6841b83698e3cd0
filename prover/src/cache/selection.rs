//! The declarations that a job needs, and the way from their ids in its slice back to the program's.
//!
//! Each declaration is digested once. A selection is described by those digests and by how they refer
//! to each other, so a job that is in the cache costs no copy of its code.

use std::cell::OnceCell;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use flang_kernel::derivation::{Aim, Derivation};
use flang_kernel::encode::Property;
use flang_kernel::verdict::{ClaimStatus, Verdicts};
use flang_lang::diagnostic::Span;
use flang_lang::ir::slice::{Numbering, Origin, Slice};
use flang_lang::ir::{ClaimId, DataId, DeclarationId, ExprId, FunctionId, Program, PropositionId};
use flang_lang::termination::Termination;

use super::store::Key;
use crate::inputs;
use crate::job::{Finding, Job, JobKind};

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
    /// For each function and then each proposition: as others see it, and with its examples and theorems.
    pieces: Vec<[OnceLock<Piece>; 2]>,
}

pub struct Selection<'c> {
    catalogue: &'c Catalogue<'c>,
    /// The job's focus comes first.
    declarations: Vec<DeclarationId>,
    focused: usize,
    functions: Numbering<FunctionId>,
    propositions: Numbering<PropositionId>,
}

impl<'p> Catalogue<'p> {
    pub fn new(program: &'p Program, termination: &'p Termination) -> Self {
        Self { program, termination, pieces: program.declarations().map(|_| Default::default()).collect() }
    }

    fn piece(&self, declaration: DeclarationId, is_focused: bool) -> &Piece {
        let position = match declaration {
            DeclarationId::Function(function) => function.index(),
            DeclarationId::Proposition(proposition) => self.program.functions.len() + proposition.index(),
        };
        self.pieces[position][usize::from(is_focused)].get_or_init(|| {
            let slice = Slice::new(self.program, &[declaration], is_focused.into());
            let digest = Key::of(|state| {
                slice.hash(state);
                self.termination.of_slice(&slice).hash_facts(state);
            });
            let (functions, data) = (slice.functions.items().to_vec(), slice.data.items().to_vec());
            Piece { digest, functions, data, exprs: slice.exprs }
        })
    }

    /// What `job` needs, and the job in the ids of that.
    pub fn select(&self, job: &Job) -> (Selection<'_>, Job) {
        let (functions, propositions) = Default::default();
        let mut selection = Selection {
            catalogue: self,
            declarations: Vec::new(),
            focused: job.focus.len(),
            functions,
            propositions,
        };
        let focus = selection.take(job.focus.iter().copied());
        let mut properties = |all: &[Property]| {
            let declarations = selection.take(all.iter().map(|property| property.declaration()));
            all.iter()
                .zip(declarations)
                .filter_map(|(property, declaration)| property.of(declaration))
                .collect()
        };
        let (known, open) = (properties(&job.known), properties(&job.open));
        let runs_inputs = match &job.kind {
            JobKind::Survey(briefs) => briefs.iter().any(|brief| brief.needs_trial),
            _ => true,
        };
        for declaration in job.focus.iter().filter(|_| runs_inputs) {
            let inputs = inputs::function_inputs(self.program, self.termination, *declaration);
            selection.take(inputs.into_iter().map(DeclarationId::Function));
        }
        (selection, Job { focus, kind: job.kind.clone(), known, open })
    }
}

impl<'c> Selection<'c> {
    fn piece(&self, position: usize) -> &'c Piece {
        self.catalogue.piece(self.declarations[position], position < self.focused)
    }

    fn pieces(&self) -> impl Iterator<Item = &'c Piece> {
        (0..self.declarations.len()).map(|position| self.piece(position))
    }

    /// Adds `declarations` and all that they mention, and gives their ids in the slice.
    fn take(&mut self, declarations: impl Iterator<Item = DeclarationId>) -> Vec<DeclarationId> {
        let mut next = self.declarations.len();
        let taken = declarations.map(|declaration| self.add(declaration)).collect();
        while next < self.declarations.len() {
            for function in &self.piece(next).functions {
                self.add(DeclarationId::Function(*function));
            }
            next += 1;
        }
        taken
    }

    fn add(&mut self, declaration: DeclarationId) -> DeclarationId {
        let id = match declaration {
            DeclarationId::Function(function) => {
                DeclarationId::Function(FunctionId(self.functions.number(function)))
            }
            DeclarationId::Proposition(proposition) => {
                DeclarationId::Proposition(PropositionId(self.propositions.number(proposition)))
            }
        };
        if self.declarations.len() < self.functions.items().len() + self.propositions.items().len() {
            self.declarations.push(declaration);
        }
        id
    }

    pub fn slice(&self) -> (Program, Termination) {
        let slice = Slice::new(self.catalogue.program, &self.declarations, self.focused);
        let termination = self.catalogue.termination.of_slice(&slice);
        (slice.program, termination)
    }

    /// `finding` in the ids of the whole program; `None` if it speaks of something that is not selected.
    /// `slice` is needed if it names an example.
    pub fn restore(&self, mut finding: Finding, slice: Option<&Program>) -> Option<Finding> {
        let Finding { learned, claims, stuck, sites, status, derivations } = &mut finding;
        self.restore_properties(learned)?;
        derivations.iter_mut().try_for_each(|derivation| self.restore_derivation(derivation))?;
        self.restore_claims(stuck)?;
        self.restore_verdicts(claims, slice)?;
        self.restore_verdicts(&mut sites.verdicts, slice)?;
        status.iter_mut().try_for_each(|status| self.restore_status(status, slice))?;
        Some(finding)
    }

    fn restore_properties(&self, properties: &mut [Property]) -> Option<()> {
        for property in properties {
            *property = match *property {
                Property::Claim(claim) => Property::Claim(self.claim(claim)?),
                other => other.of(self.declaration(other.declaration())?)?,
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
        let selected = || Slice::new(self.catalogue.program, &self.declarations, self.focused).data;
        for ty in data {
            *ty = *types.get_or_init(selected).items().get(ty.index())?;
        }
        Some(())
    }

    fn restore_verdicts(&self, verdicts: &mut Verdicts, slice: Option<&Program>) -> Option<()> {
        for verdict in &mut verdicts.claims {
            verdict.claim = self.claim(verdict.claim)?;
            self.restore_status(&mut verdict.status, slice)?;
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

    fn restore_status(&self, status: &mut ClaimStatus, slice: Option<&Program>) -> Option<()> {
        match status {
            ClaimStatus::Proved(proof) => self.restore_claims(&mut proof.lemmas)?,
            ClaimStatus::Conditional { assumed, .. } => self.restore_claims(assumed)?,
            ClaimStatus::Violated(violation) => {
                for (name, _) in &mut violation.examples {
                    *name = self.catalogue.program.names.get(slice?.name(*name))?;
                }
                let examples = violation.examples.iter_mut().map(|(_, counterexample)| counterexample);
                for counterexample in violation.counterexamples.iter_mut().chain(examples) {
                    counterexample.failing_part = self.expr(counterexample.failing_part)?.1;
                }
            }
            ClaimStatus::Open(_) => {}
        }
        Some(())
    }

    fn restore_claims(&self, claims: &mut [ClaimId]) -> Option<()> {
        claims.iter_mut().try_for_each(|claim| self.claim(*claim).map(|restored| *claim = restored))?;
        claims.sort();
        Some(())
    }

    fn declaration(&self, declaration: DeclarationId) -> Option<DeclarationId> {
        match declaration {
            DeclarationId::Function(id) => {
                self.functions.items().get(id.index()).copied().map(DeclarationId::Function)
            }
            DeclarationId::Proposition(id) => {
                self.propositions.items().get(id.index()).copied().map(DeclarationId::Proposition)
            }
        }
    }

    fn claim(&self, claim: ClaimId) -> Option<ClaimId> {
        self.catalogue
            .program
            .claims_of(self.declaration(claim.declaration())?)
            .get(claim.position())
            .copied()
    }

    /// With its declaration.
    fn expr(&self, expr: ExprId) -> Option<(DeclarationId, ExprId)> {
        let mut position = expr.index();
        for (declaration, piece) in self.declarations.iter().zip(self.pieces()) {
            match piece.exprs.get(position) {
                Some(original) => return Some((*declaration, *original)),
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
                let (declaration, condition) = self.expr(condition)?;
                let claims = program.claims_of(declaration).into_iter().map(|claim| program.claim(claim));
                let mut clauses = program.scope(declaration).requires.iter().chain(claims);
                clauses.find(|clause| clause.condition == condition).map(|clause| clause.span)
            }
        }
    }
}

/// Selections that hash alike have the same slice.
impl Hash for Selection<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let (mut data, mut cycles) = (Numbering::default(), Numbering::default());
        (self.declarations.len(), self.focused).hash(state);
        // A digest fixes the lengths of the lists that follow it.
        for (declaration, piece) in self.declarations.iter().zip(self.pieces()) {
            piece.digest.hash(state);
            piece.functions.iter().for_each(|function| self.functions.get(*function).hash(state));
            piece.data.iter().for_each(|ty| data.number(*ty).hash(state));
            let cycle =
                declaration.as_function().map(|function| self.catalogue.termination.component(function)[0]);
            cycles.number(cycle).hash(state);
        }
    }
}
