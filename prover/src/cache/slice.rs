//! The declarations that a job needs, and the way from their ids in its slice back to the program's.
//!
//! Each declaration is digested once. A slice is described by those digests and by how they refer
//! to each other, so a job that is in the cache costs no copy of its code.

use std::cell::OnceCell;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use flang_kernel::encode::Property;
use flang_kernel::rules::Subtheory;
use flang_kernel::verdict::{ClaimStatus, FaultStatus, Verdicts};
use flang_kernel::{Assertion, Theory};
use flang_lang::diagnostic::Span;
use flang_lang::eval::Compiled;
use flang_lang::ir::slice::{Numbering, Origin, Slice};
use flang_lang::ir::{
    ClaimId, ConstructorId, DataId, DeclarationId, ExprId, Frozen, FunctionId, Program, PropositionId,
};
use flang_lang::termination::Termination;

use crate::derivation::Derivation;
use crate::job::{Job, JobKind, JobResult};
use crate::store::Key;
use crate::{ProgramContext, inputs};

/// One declaration by itself.
struct Digested {
    digest: Key,
    /// What its own numbers stand for.
    functions: Vec<FunctionId>,
    data: Vec<DataId>,
    exprs: Vec<ExprId>,
}

pub struct Digests<'p> {
    program: &'p Program,
    termination: &'p Termination,
    theory: Theory<'p>,
    /// For each function and then each proposition: as others see it, and with its examples and hints.
    declarations: Vec<[OnceLock<Digested>; 2]>,
}

pub struct JobSlice<'c> {
    digests: &'c Digests<'c>,
    /// The job's focus comes first.
    declarations: Vec<DeclarationId>,
    focused: usize,
    pub functions: Numbering<FunctionId>,
    pub propositions: Numbering<PropositionId>,
    /// Made only if something is to be run.
    subtheory: OnceCell<Subtheory<'c>>,
}

impl<'p> Digests<'p> {
    pub fn new(ProgramContext { program, termination, .. }: ProgramContext<'p>, theory: Theory<'p>) -> Self {
        let declarations = program.declarations().map(|_| Default::default()).collect();
        Self { program, termination, theory, declarations }
    }

    fn digested(&self, declaration: DeclarationId, is_focused: bool) -> &Digested {
        let position = match declaration {
            DeclarationId::Function(function) => function.index(),
            DeclarationId::Proposition(proposition) => self.program.functions.len() + proposition.index(),
        };
        self.declarations[position][usize::from(is_focused)].get_or_init(|| {
            let slice = Slice::new(self.program, &[declaration], is_focused.into());
            let digest = Key::of(|state| {
                slice.hash(state);
                self.termination.of_slice(&slice).hash_facts(state);
            });
            let functions = slice.functions.items().to_vec();
            let data = slice.data.items().to_vec();
            Digested { digest, functions, data, exprs: slice.exprs }
        })
    }

    /// What `job` needs, and the job in the ids of that.
    pub fn slice(&self, job: &Job) -> (JobSlice<'_>, Job) {
        let mut slice = JobSlice {
            digests: self,
            declarations: Vec::new(),
            focused: job.focus.len(),
            functions: Numbering::default(),
            propositions: Numbering::default(),
            subtheory: OnceCell::new(),
        };
        let focus = slice.take(job.focus.iter().copied());
        let mut properties = |all: &[Property]| {
            let ids = slice.take(all.iter().map(|property| property.declaration()));
            all.iter().zip(ids).filter_map(|(property, id)| property.of(id)).collect()
        };
        let (known, open) = (properties(&job.known), properties(&job.open));
        let runs_inputs = match &job.kind {
            JobKind::FirstPass(obligations) => obligations.iter().any(|it| it.needs_test_run),
            _ => true,
        };
        for declaration in job.focus.iter().filter(|_| runs_inputs) {
            let inputs = inputs::function_inputs(self.program, self.termination, *declaration);
            slice.take(inputs.into_iter().map(DeclarationId::Function));
        }
        (slice, Job { focus, kind: job.kind.clone(), known, open })
    }
}

impl<'c> JobSlice<'c> {
    fn digested(&self, position: usize) -> &'c Digested {
        self.digests.digested(self.declarations[position], position < self.focused)
    }

    fn all_digested(&self) -> impl Iterator<Item = (DeclarationId, &'c Digested)> {
        self.declarations.iter().enumerate().map(|(position, it)| (*it, self.digested(position)))
    }

    /// Adds `declarations` and all that they mention, and gives their ids in the slice.
    fn take(&mut self, declarations: impl Iterator<Item = DeclarationId>) -> Vec<DeclarationId> {
        let mut next = self.declarations.len();
        let taken = declarations.map(|declaration| self.add(declaration)).collect();
        while next < self.declarations.len() {
            for function in &self.digested(next).functions {
                self.add(DeclarationId::Function(*function));
            }
            next += 1;
        }
        taken
    }

    fn add(&mut self, declaration: DeclarationId) -> DeclarationId {
        let id = match declaration {
            DeclarationId::Function(id) => DeclarationId::Function(FunctionId(self.functions.number(id))),
            DeclarationId::Proposition(proposition) => {
                DeclarationId::Proposition(PropositionId(self.propositions.number(proposition)))
            }
        };
        if self.declarations.len() < self.functions.items().len() + self.propositions.items().len() {
            self.declarations.push(declaration);
        }
        id
    }

    pub fn whole(&self) -> Theory<'c> {
        self.digests.theory
    }

    pub fn subtheory(&self) -> &Subtheory<'c> {
        self.subtheory.get_or_init(|| Subtheory::new(self.whole(), &self.declarations, self.focused))
    }

    pub fn with_context<T>(&self, work: impl FnOnce(ProgramContext) -> T) -> T {
        let program = &self.subtheory().slice().program;
        let termination = self.subtheory().termination();
        work(ProgramContext { program, termination, compiled: &Compiled::new(program, termination) })
    }

    /// `result` in the ids of the whole program, which its theorems have already; `None` if it speaks of
    /// something that is not in the slice.
    pub fn restore(&self, mut result: JobResult) -> Option<JobResult> {
        let JobResult { learned: _, claims, stuck, safety, status, derivations } = &mut result;
        derivations.iter_mut().try_for_each(|derivation| self.restore_derivation(derivation))?;
        self.restore_claims(stuck)?;
        self.restore_verdicts(claims)?;
        self.restore_verdicts(&mut safety.verdicts)?;
        status.iter_mut().try_for_each(|status| self.restore_status(status))?;
        Some(result)
    }

    pub fn assertion(&self, assertion: Assertion) -> Option<Assertion> {
        match assertion {
            Assertion::Property(property) => self.property(property).map(Assertion::Property),
            Assertion::NoFault(function, site) => {
                Some(Assertion::NoFault(self.function(function)?, self.expr(site)?.1))
            }
            Assertion::Termination(_) => None,
        }
    }

    fn property(&self, property: Property) -> Option<Property> {
        match property {
            Property::Claim(claim) => self.claim(claim).map(Property::Claim),
            Property::Bounded(claim) => self.claim(claim).map(Property::Bounded),
            other => other.of(self.declaration(other.declaration())?),
        }
    }

    fn function(&self, function: FunctionId) -> Option<FunctionId> {
        self.functions.items().get(function.index()).copied()
    }

    fn restore_derivation(&self, derivation: &mut Derivation) -> Option<()> {
        let Derivation { assertion, hypotheses, lemmas, functions, data, method: _ } = derivation;
        *assertion = self.assertion(*assertion)?;
        for property in hypotheses.iter_mut().chain(lemmas) {
            *property = self.property(*property)?;
        }
        for function in functions {
            *function = self.function(*function)?;
        }
        for ty in data {
            *ty = *self.subtheory().slice().data.items().get(ty.index())?;
        }
        Some(())
    }

    fn restore_verdicts(&self, verdicts: &mut Verdicts) -> Option<()> {
        for verdict in &mut verdicts.claims {
            verdict.claim = self.claim(verdict.claim)?;
            self.restore_status(&mut verdict.status)?;
        }
        for fault in verdicts.faults.iter_mut().chain(&mut verdicts.faults_of_callers) {
            fault.function = self.function(fault.function)?;
            fault.site = self.expr(fault.site)?.1;
            if let FaultStatus::Reachable { values, .. } = &mut fault.status {
                self.restore_values(values);
            }
        }
        for span in verdicts.diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.span.as_mut()) {
            *span = self.span(*span)?;
        }
        Some(())
    }

    fn restore_status(&self, status: &mut ClaimStatus) -> Option<()> {
        match status {
            ClaimStatus::Proved(proof) => self.restore_claims(&mut proof.lemmas)?,
            ClaimStatus::Conditional { assumed, .. } => self.restore_claims(assumed)?,
            ClaimStatus::Violated(violation) => {
                for (name, _) in &mut violation.examples {
                    let written = self.subtheory().slice().program.name(*name);
                    let mut focus =
                        self.declarations[..self.focused].iter().filter_map(|it| it.as_function());
                    *name =
                        focus.find_map(|function| self.digests.program.example_named(function, written))?;
                }
                let examples = violation.examples.iter_mut().map(|(_, counterexample)| counterexample);
                for counterexample in violation.counterexamples.iter_mut().chain(examples) {
                    counterexample.failing_part = self.expr(counterexample.failing_part)?.1;
                    self.restore_values(&mut counterexample.values);
                }
            }
            ClaimStatus::Open(_) => {}
        }
        Some(())
    }

    /// A helper function keeps its place after the last function of the program.
    fn restore_values(&self, values: &mut Frozen) {
        let whole = self.digests.program;
        let slice = self.subtheory().slice();
        let constructor = |id: ConstructorId| {
            let data = slice.program[id].data;
            let position = slice.program[data].constructors.iter().take_while(|other| **other != id).count();
            whole[slice.data.items()[data.index()]].constructors[position]
        };
        let helper = |id: FunctionId| {
            FunctionId((id.index() - slice.program.functions.len() + whole.functions.len()) as u32)
        };
        values.renumber(constructor, |id| self.function(id).unwrap_or_else(|| helper(id)));
    }

    fn restore_claims(&self, claims: &mut [ClaimId]) -> Option<()> {
        claims.iter_mut().try_for_each(|claim| self.claim(*claim).map(|restored| *claim = restored))?;
        claims.sort();
        Some(())
    }

    fn declaration(&self, declaration: DeclarationId) -> Option<DeclarationId> {
        match declaration {
            DeclarationId::Function(id) => self.function(id).map(DeclarationId::Function),
            DeclarationId::Proposition(id) => {
                self.propositions.items().get(id.index()).copied().map(DeclarationId::Proposition)
            }
        }
    }

    fn claim(&self, claim: ClaimId) -> Option<ClaimId> {
        self.digests.program.claims_of(self.declaration(claim.declaration())?).get(claim.position()).copied()
    }

    /// With its declaration.
    fn expr(&self, expr: ExprId) -> Option<(DeclarationId, ExprId)> {
        let mut position = expr.index();
        for (declaration, digested) in self.all_digested() {
            match digested.exprs.get(position) {
                Some(original) => return Some((declaration, *original)),
                None => position -= digested.exprs.len(),
            }
        }
        None
    }

    fn span(&self, span: Span) -> Option<Span> {
        let program = self.digests.program;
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

/// Slices that hash alike have the same code.
impl Hash for JobSlice<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let mut data = Numbering::default();
        let mut cycles = Numbering::default();
        (self.declarations.len(), self.focused).hash(state);
        // A digest fixes the lengths of the lists that follow it.
        for (declaration, digested) in self.all_digested() {
            digested.digest.hash(state);
            digested.functions.iter().for_each(|function| self.functions.get(*function).hash(state));
            digested.data.iter().for_each(|ty| data.number(*ty).hash(state));
            let cycle = declaration.as_function().map(|it| self.digests.termination.component(it)[0]);
            cycles.number(cycle).hash(state);
        }
    }
}
