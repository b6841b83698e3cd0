//! The ways into an evaluation.

use rustc_hash::FxHashSet;

use super::bytecode::{Compiled, Routine};
use super::calls::Frame;
use super::checks::{Checks, Pending, Watch};
use super::marshal::Way;
use super::meter::{Limits, Meter};
use super::stop::{Halt, Stop};
use super::world::{Printer, World};
use crate::diagnostic::problem::RuntimeProblem;
use crate::ir::{DeclarationId, ExprId, FunctionId, Program, Value};

/// The operands of one test of order, equality or containment.
#[derive(Clone)]
pub struct Compared {
    pub site: ExprId,
    pub left: Value,
    pub right: Value,
}

/// The literals and tables of a program as values, which may take longer to build than a call takes.
pub struct Constants(Vec<Value>);

/// Room that is kept beside the constants, so that a small call need not move them.
const KEPT_REGISTERS: usize = 1024;

/// Runs any number of evaluations, one after another. Each starts afresh, with the full limits.
pub struct Machine<'c> {
    pub(super) compiled: &'c Compiled<'c>,
    pub(super) checks: Checks,
    /// The part of `checks` that is in force at this point of the run.
    pub(super) watch: Watch,
    /// An example is about its value, so it passes over the parts of a postcondition that are undetermined.
    pub(super) runs_example: bool,
    pub(super) meter: Meter,
    pub(super) world: World<'c>,
    /// The constants, and then the registers of the calls in progress.
    pub(super) stack: Vec<Value>,
    pub(super) frames: Vec<Frame>,
    /// One for each frame that `is_checked`.
    pub(super) pending: Vec<Pending>,
    /// The part of a claim that was entered last.
    pub(super) focus: Option<ExprId>,
    /// The traced branches that any run has entered since this was last emptied.
    pub entered: FxHashSet<ExprId>,
    /// By the latest evaluation, if the code is [observing](Compiled::observing).
    pub compared: Vec<Compared>,
    /// The first values with functions in them that the one watched site has cast since this was last emptied.
    pub cast_values: Vec<Value>,
}

impl<'c> Machine<'c> {
    pub fn new(compiled: &'c Compiled<'c>, limits: Limits, checks: Checks) -> Machine<'c> {
        let constants = compiled.constants.iter().map(|constant| constant.value(compiled.program));
        Machine::with_constants(compiled, limits, checks, Constants(constants.collect()))
    }

    /// `constants` are those of an earlier machine for the same code.
    pub fn with_constants(
        compiled: &'c Compiled<'c>,
        limits: Limits,
        checks: Checks,
        constants: Constants,
    ) -> Machine<'c> {
        assert_eq!(constants.0.len(), compiled.constants.len());
        Machine {
            compiled,
            checks,
            watch: Watch::Nothing,
            runs_example: false,
            meter: Meter::new(limits),
            world: World::default(),
            stack: constants.0,
            frames: Vec::new(),
            pending: Vec::new(),
            focus: None,
            entered: FxHashSet::default(),
            compared: Vec::new(),
            cast_values: Vec::new(),
        }
    }

    pub fn into_constants(mut self) -> Constants {
        self.stack.truncate(self.floor());
        self.stack.shrink_to(self.floor() + KEPT_REGISTERS);
        Constants(self.stack)
    }

    pub fn program(&self) -> &'c Program {
        self.compiled.program
    }

    pub fn print_to(&mut self, printer: Printer<'c>) {
        self.world.printer = Some(printer);
    }

    /// For each evaluation from now on.
    pub fn limit_steps(&mut self, steps: u64) {
        self.meter = Meter::new(Limits { steps, ..self.meter.limits });
    }

    /// The part of a claim that the latest evaluation entered last.
    pub fn last_sub_claim(&self) -> Option<ExprId> {
        self.focus
    }

    /// By the latest evaluation.
    pub fn steps_used(&self) -> u64 {
        self.meter.steps_used()
    }

    /// Runs the body, whatever the types and the preconditions say of `args`.
    pub fn call(&mut self, function: FunctionId, args: &[Value]) -> Result<Value, Stop> {
        self.start(self.checks.watch());
        self.run_body(function, args)
    }

    /// A call from outside the program: [`admits`](Self::admits), and then [`call`](Self::call).
    pub fn call_checked(&mut self, function: FunctionId, args: &[Value]) -> Result<Value, Stop> {
        self.start(self.checks.watch());
        self.check_input(DeclarationId::Function(function), args)?;
        self.run_body(function, args)
    }

    /// Checks `args` against the declared types, and then against the preconditions or guards.
    pub fn admits(&mut self, declaration: DeclarationId, args: &[Value]) -> Result<(), Stop> {
        self.start(self.checks.watch());
        self.check_input(declaration, args)
    }

    /// Evaluates a whole precondition, claim or measure of `declaration`. A postcondition needs `result`.
    pub fn condition(
        &mut self,
        declaration: DeclarationId,
        root: ExprId,
        args: &[Value],
        result: Option<&Value>,
    ) -> Result<Value, Stop> {
        self.start(self.checks.watch());
        self.check_arity(declaration, args)?;
        let args = self.marshal_all(Way::In, args)?;
        let result = result.map(|result| self.marshal(Way::In, result.clone())).transpose()?;
        self.run_clause(root, args.iter().chain(&result), self.floor())
    }

    pub(super) fn start(&mut self, watch: Watch) {
        self.watch = watch;
        self.meter = Meter::new(self.meter.limits);
        self.stack.truncate(self.floor());
        self.pending.clear();
        self.world.forget();
        self.compared.clear();
        self.focus = None;
    }

    /// Where the outermost frame starts.
    pub(super) fn floor(&self) -> usize {
        self.compiled.constants.len()
    }

    pub(super) fn run_body(&mut self, function: FunctionId, args: &[Value]) -> Result<Value, Stop> {
        let result = self.run_body_within(function, args)?;
        self.marshal(Way::Out, result)
    }

    /// The result is as the program has it.
    pub(super) fn run_body_within(&mut self, function: FunctionId, args: &[Value]) -> Result<Value, Stop> {
        self.check_arity(DeclarationId::Function(function), args)?;
        let own = self.marshal_all(Way::In, args)?;
        let result = self.run_with(self.compiled.bodies[function.index()], own.iter(), self.floor())?;
        if self.has_live_postconditions(function) {
            let args = self.marshal_all(Way::In, args)?;
            self.check_postconditions(function, &args, &result, None, self.floor())?;
        }
        Ok(result)
    }

    /// The stack must be free from `base` on.
    pub(super) fn run_clause<'v>(
        &mut self,
        root: ExprId,
        args: impl IntoIterator<Item = &'v Value>,
        base: usize,
    ) -> Result<Value, Stop> {
        let watch = self.watch.within_clause();
        self.watching(watch, |machine| machine.run_with(machine.compiled.clauses[&root], args, base))
    }

    /// Like [`run_clause`](Self::run_clause), for a clause that must give `да` or `нет`.
    pub(super) fn test_clause<'v>(
        &mut self,
        root: ExprId,
        args: impl IntoIterator<Item = &'v Value>,
        base: usize,
    ) -> Result<bool, Stop> {
        match self.run_clause(root, args, base)? {
            Value::Bool(holds) => Ok(holds),
            _ => Err(self.stop(Halt::wrong_operand(), root)),
        }
    }

    pub(super) fn run_with<'v>(
        &mut self,
        routine: Routine,
        args: impl IntoIterator<Item = &'v Value>,
        base: usize,
    ) -> Result<Value, Stop> {
        for (place, arg) in (base..).zip(args) {
            self.reserve(place + 1);
            self.stack[place] = self.meter.copy(arg);
        }
        self.run(routine, base)
    }

    pub(super) fn check_arity(&self, declaration: DeclarationId, args: &[Value]) -> Result<(), Stop> {
        let (expected, given) = (self.program().scope(declaration).arity, args.len());
        match expected == given {
            true => Ok(()),
            false => Err(Stop::new(RuntimeProblem::ArgumentCount { expected, given }, None)),
        }
    }

    pub(super) fn stop(&self, halt: Halt, site: ExprId) -> Stop {
        match halt {
            Halt::OutOfSteps => {
                Stop::new(RuntimeProblem::OutOfSteps { limit: self.meter.limits.steps }, Some(site))
            }
            Halt::Problem(problem) => Stop::new(*problem, Some(site)),
            Halt::Stop(stop) => *stop,
        }
    }
}
