//! What is checked on the side of a run: contracts, declared types and termination guards.

use dashu_int::IBig;
use dashu_ratio::RBig;
use rustc_hash::FxHashSet;

use super::bytecode::{Operand, Register};
use super::calls::Cursor;
use super::machine::Machine;
use super::marshal::Way;
use super::meter::Limits;
use super::stop::{Halt, Stop, StopKind};
use crate::diagnostic::problem::RuntimeProblem;
use crate::diagnostic::{Bilingual, Lang};
use crate::ir::print::{number_text, type_source, value_excerpt};
use crate::ir::{Cast, ClaimId, DeclarationId, ExprId, Fuel, FunctionId, Name, Program, Type, Value};

/// Termination guards are part of a program's meaning, and so are on in every mode.
#[derive(Clone, Debug)]
pub enum Checks {
    Meaning,
    /// Also preconditions before each inner call, postconditions other than `skip` and the library's
    /// after each return, and refinements. A contract or a measure has only its own refinements checked. A
    /// postcondition that is undetermined stops the run.
    Contracts {
        skip: FxHashSet<ClaimId>,
    },
    /// Also the preconditions at this one call or application, or this one refinement, wherever it
    /// is reached from.
    Site(ExprId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Watch {
    Nothing,
    Everything,
    /// What is left of `Everything` within a contract or a measure.
    Clause,
    Site(ExprId),
}

/// A call whose result will be checked.
pub(super) struct Pending {
    function: FunctionId,
    /// For the postconditions, if those are checked. The body may use its own copy up.
    args: Option<Vec<Value>>,
    casts: Vec<Cast>,
    call: ExprId,
}

impl Checks {
    pub(super) fn watch(&self) -> Watch {
        match self {
            Checks::Meaning => Watch::Nothing,
            Checks::Contracts { .. } => Watch::Everything,
            Checks::Site(site) => Watch::Site(*site),
        }
    }

    fn includes(&self, program: &Program, claim: ClaimId) -> bool {
        matches!(self, Checks::Contracts { skip } if !skip.contains(&claim))
            && !program.is_from_library(claim.declaration())
    }
}

impl Watch {
    pub(super) fn within_clause(self) -> Watch {
        if self == Watch::Everything { Watch::Clause } else { self }
    }

    #[inline]
    pub(super) fn covers_calls(self) -> bool {
        matches!(self, Watch::Everything | Watch::Site(_))
    }

    pub(super) fn covers_refinement(self, site: ExprId) -> bool {
        self == Watch::Clause || self.covers(site)
    }

    fn covers(self, site: ExprId) -> bool {
        self == Watch::Everything || self == Watch::Site(site)
    }
}

impl Machine<'_> {
    pub(super) fn watching<R>(&mut self, watch: Watch, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.watch, watch);
        let outcome = work(self);
        self.watch = outer;
        outcome
    }

    pub(super) fn check_input(&mut self, declaration: DeclarationId, args: &[Value]) -> Result<(), Stop> {
        self.check_arity(declaration, args)?;
        let program = self.program();
        let scope = program.scope(declaration);
        let types = Value::types_for(program, args, scope);
        // A tree whose branches are shared can be small in memory and endless to walk. The walk is no part of the run.
        let limit = self.meter.limits.steps.max(Limits::default().steps);
        let fuel = &mut Fuel(limit);
        for ((param, arg), ty) in scope.params().iter().zip(args).zip(types) {
            let fits = arg.fits_within(program, &ty, fuel);
            if !fits.map_err(|_| Stop::new(RuntimeProblem::OutOfSteps { limit }, None))? {
                let cause = Box::new(outside_type(program, arg, &ty, &scope.type_params));
                let param = program.name(param.name).to_owned();
                return Err(Stop::new(RuntimeProblem::BadArgument { param, cause }, None));
            }
        }
        if scope.requires.is_empty() {
            return Ok(());
        }
        let args = self.marshal_all(Way::In, args)?;
        self.check_preconditions(declaration, &args, self.floor())
    }

    /// Checks a call whose arguments are at `args` on the stack, and says whether its result awaits a check.
    pub(super) fn check_call(
        &mut self,
        function: FunctionId,
        args: usize,
        casts: Vec<Cast>,
        at: Cursor,
    ) -> Result<bool, Halt> {
        let args = self.check_entry(function, args, at)?;
        let is_checked = args.is_some() || !casts.is_empty();
        if is_checked {
            self.pending.push(Pending { function, args, casts, call: self.site(at) });
        }
        Ok(is_checked)
    }

    /// Checks the preconditions, and gives a copy of the arguments if the postconditions will need one.
    fn check_entry(
        &mut self,
        function: FunctionId,
        args: usize,
        at: Cursor,
    ) -> Result<Option<Vec<Value>>, Halt> {
        let call = self.site(at);
        let scope = &self.program()[function].scope;
        let is_checked = self.has_live_postconditions(function);
        if !self.watch.covers(call) || scope.requires.is_empty() && !is_checked {
            return Ok(None);
        }
        let free = at.top.max(args + scope.arity);
        let args = self.copy_range(args, scope.arity);
        // The watched site may lie within the very precondition that is checked for it.
        let watch = if self.watch == Watch::Everything { Watch::Clause } else { Watch::Nothing };
        let callee = DeclarationId::Function(function);
        let checked = self.watching(watch, |machine| machine.check_preconditions(callee, &args, free));
        match checked {
            // A precondition that ends in an error is not met either.
            Err(stop) if matches!(stop.kind, StopKind::Contract | StopKind::Fault) => {
                return Err(Stop { site: Some(call), kind: StopKind::Contract, ..stop }.into());
            }
            other => other?,
        }
        if is_checked && self.compiled.writers.contains(&function) {
            return Ok(Some(self.marshal_all(Way::Aside, &args)?.into_owned()));
        }
        Ok(is_checked.then_some(args))
    }

    fn check_preconditions(&mut self, of: DeclarationId, args: &[Value], base: usize) -> Result<(), Stop> {
        let program = self.program();
        for required in &program.scope(of).requires {
            if !self.test_clause(required.condition, args, base)? {
                let clause = program.name(required.name).to_owned();
                let name = program.name_of(of).to_owned();
                let problem = match of {
                    DeclarationId::Function(_) => RuntimeProblem::Precondition { clause, function: name },
                    DeclarationId::Proposition(_) => {
                        RuntimeProblem::PropositionGuard { clause, proposition: name }
                    }
                };
                return Err(Stop::new(problem, Some(required.condition)));
            }
        }
        Ok(())
    }

    pub(super) fn has_live_postconditions(&self, function: FunctionId) -> bool {
        self.watch == Watch::Everything
            && (self.compiled.unjudged_postconditions.contains_key(&function)
                || (0..self.program()[function].ensures.len())
                    .any(|at| self.checks.includes(self.program(), ClaimId::Postcondition(function, at))))
    }

    /// Checks the postconditions of the call that is returning `result`, and gives the casts that await it.
    pub(super) fn check_return(&mut self, result: Operand, at: Cursor) -> Result<Vec<Cast>, Halt> {
        let Some(Pending { function, args, casts, call }) = self.pending.pop() else {
            return Ok(Vec::new());
        };
        if let Some(args) = args {
            let result = self.meter.copy(&self.stack[result.place(at.base)]);
            self.check_postconditions(function, &args, &result, Some(call), at.top)?;
        }
        Ok(casts)
    }

    pub(super) fn check_postconditions(
        &mut self,
        function: FunctionId,
        args: &[Value],
        result: &Value,
        call: Option<ExprId>,
        base: usize,
    ) -> Result<(), Stop> {
        let program = self.program();
        for (at, postcondition) in program[function].ensures.iter().enumerate() {
            if !self.checks.includes(program, ClaimId::Postcondition(function, at)) {
                continue;
            }
            let clause = &postcondition.clause;
            match self.test_clause(clause.condition, args.iter().chain([result]), base) {
                Ok(true) => {}
                Err(Stop { kind: StopKind::Undetermined, .. }) if self.runs_example => {}
                Ok(false) => {
                    let claim = program.name(clause.name).to_owned();
                    let function = self.name_of(function);
                    let site = call.or(Some(clause.condition));
                    return Err(Stop::new(RuntimeProblem::Postcondition { claim, function }, site));
                }
                Err(stop) => return Err(stop),
            }
        }
        match self.compiled.unjudged_postconditions.get(&function) {
            Some(text) => {
                let clause = text.to_string();
                let function = self.name_of(function);
                Err(Stop::new(RuntimeProblem::PostconditionNotJudged { clause, function }, call))
            }
            None => Ok(()),
        }
    }

    pub(super) fn check_refinement(&mut self, value: Operand, at: Cursor) -> Result<(), Halt> {
        let program = self.program();
        let site = self.site(at);
        let value = &self.stack[value.place(at.base)];
        let ty = &program[site].ty;
        // A `ничто` that gets here is on its way into an optional field.
        if !self.watch.covers_refinement(site)
            || matches!(value, Value::Nothing)
            || value.fits_within(program, ty, &mut self.meter.fuel)?
        {
            return Ok(());
        }
        Err(outside_type(program, value, ty, &[]).into())
    }

    #[cold]
    pub(super) fn failed_step(&self, caller: FunctionId, param: Operand, old: &Value, new: &Value) -> Halt {
        let program = self.program();
        // A parameter's register is its position.
        let param = program.name(program[caller].scope.locals[param.place(0)].name).to_owned();
        let (before, after) = (self.show_measure(old), self.show_measure(new));
        RuntimeProblem::StepDoesNotDescend { function: self.name_of(caller), param, before, after }.into()
    }

    pub(super) fn check_measure(
        &mut self,
        caller: FunctionId,
        callee: FunctionId,
        args: Register,
        at: Cursor,
    ) -> Result<(), Halt> {
        let after = self.measure(callee, at.place(args), at.top)?;
        let before = self.measure(caller, at.base, at.top)?;
        if descends(&before, &after) {
            return Ok(());
        }
        let (before, after) = (self.show_measure(&before), self.show_measure(&after));
        Err(RuntimeProblem::MeasureDoesNotDescend { function: self.name_of(caller), before, after }.into())
    }

    /// The measure of `function` on the arguments that are at `args` on the stack.
    fn measure(&mut self, function: FunctionId, args: usize, base: usize) -> Result<Value, Stop> {
        let function = &self.program()[function];
        let measure = function.measure.expect("a measure guard joins two measured functions");
        let args = self.copy_range(args, function.scope.arity);
        self.run_clause(measure, &args, base)
    }

    fn copy_range(&mut self, start: usize, count: usize) -> Vec<Value> {
        self.stack[start..start + count].iter().map(|value| self.meter.copy(value)).collect()
    }

    fn show_measure(&self, measure: &Value) -> String {
        match measure {
            Value::Number(number) => number_text(*number),
            other => value_excerpt(self.program(), other, Lang::En),
        }
    }

    fn name_of(&self, function: FunctionId) -> String {
        self.program().name(self.program()[function].name).to_owned()
    }
}

/// The functions of one cycle may measure in different types.
fn descends(before: &Value, after: &Value) -> bool {
    let exactly = |measure: &Value| match measure {
        Value::Number(number) => RBig::try_from(*number).ok(),
        Value::Integer(integer) => Some(RBig::from(integer.clone())),
        Value::Fraction(fraction) => Some(RBig::clone(fraction)),
        Value::Word(word) => Some(RBig::from(word.value())),
        _ => None,
    };
    match (before, after) {
        (Value::Number(before), Value::Number(after)) => {
            after < before && *after >= 0.0 && after.fract() == 0.0
        }
        (Value::Integer(before), Value::Integer(after)) => after < before && *after >= IBig::ZERO,
        _ => exactly(after).is_some_and(|after| {
            let is_below = *before == Value::Number(f64::INFINITY)
                || exactly(before).is_some_and(|before| after < before);
            is_below && after >= RBig::ZERO && after.is_int()
        }),
    }
}

pub(super) fn outside_type(program: &Program, value: &Value, ty: &Type, params: &[Name]) -> RuntimeProblem {
    RuntimeProblem::OutsideType {
        value: Bilingual::from_fn(|lang| value_excerpt(program, value, lang)),
        ty: Bilingual::from_fn(|lang| type_source(program, ty, params, lang)),
    }
}
