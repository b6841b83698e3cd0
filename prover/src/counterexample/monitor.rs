//! Running a declaration with the obligation at one place checked.

use flang_lang::diagnostic::problem::RuntimeProblem;
use flang_lang::eval::{Checks, Limits, Machine, Stop, StopKind};
use flang_lang::ir::{DeclarationId, ExprId, Type, Value};

use super::REPLAY_STEPS;
use crate::ProgramContext;
use crate::inputs::Inputs;

const GENERATED_APPLICATIONS: usize = 100;

pub struct Monitor<'a> {
    context: ProgramContext<'a>,
    pub declaration: DeclarationId,
    site: ExprId,
    machine: Machine<'a>,
}

/// How the obligation was seen to fail.
pub enum ObligationFailure {
    InRun,
    /// The run made a function value there, which leaves its type on these arguments.
    OnArguments(Vec<Value>),
}

impl<'a> Monitor<'a> {
    pub fn new(context: ProgramContext<'a>, declaration: DeclarationId, site: ExprId) -> Self {
        let limits = Limits { steps: REPLAY_STEPS, ..Limits::default() };
        let machine = Machine::new(context.compiled, limits, Checks::Site(site));
        Self { context, declaration, site, machine }
    }

    /// Runs the declaration and its claims on `input`. Each function value that passes the site is then applied to
    /// every stretch of `suggested` that fits it.
    pub fn check(&mut self, input: &[Value], suggested: &[Value]) -> Option<ObligationFailure> {
        self.probe(input, |params| {
            (params.len()..=suggested.len()).map(|end| suggested[end - params.len()..end].to_vec()).collect()
        })
    }

    /// The same, with generated arguments.
    pub fn search(&mut self, input: &[Value]) -> Option<ObligationFailure> {
        let ProgramContext { program, termination, .. } = self.context;
        let declaration = self.declaration;
        let generated = |params: &[Type]| Inputs::of_types(program, termination, declaration, params, 1);
        self.probe(input, |params| generated(params).take(GENERATED_APPLICATIONS).collect())
    }

    fn probe(
        &mut self,
        input: &[Value],
        arguments: impl Fn(&[Type]) -> Vec<Vec<Value>>,
    ) -> Option<ObligationFailure> {
        self.machine.cast_values.clear();
        if self.run(input).is_err_and(|stop| self.is_failure(&stop)) {
            return Some(ObligationFailure::InRun);
        }
        // An application may give further function values.
        let mut next = 0;
        while let Some(value) = self.machine.cast_values.get(next).cloned() {
            next += 1;
            for leaf in Value::leaves(&[value]) {
                let Value::Closure(closure) = leaf else { continue };
                let cast = closure.casts().last().filter(|cast| cast.site == self.site);
                let Some(Type::Function(params, _)) = cast.map(|cast| &cast.to) else { continue };
                for args in arguments(params) {
                    if args.iter().zip(&**params).all(|(arg, ty)| arg.fits(self.context.program, ty))
                        && self.machine.apply(closure, &args).is_err_and(|stop| self.is_failure(&stop))
                    {
                        return Some(ObligationFailure::OnArguments(args));
                    }
                }
            }
        }
        None
    }

    fn is_failure(&self, stop: &Stop) -> bool {
        stop.site == Some(self.site)
            && (stop.kind == StopKind::Contract || stop.problem == RuntimeProblem::NullValue)
    }

    fn run(&mut self, input: &[Value]) -> Result<(), Stop> {
        let program = self.context.program;
        let declaration = self.declaration;
        self.machine.admits(declaration, input)?;
        let result = declaration.as_function().map(|it| self.machine.call(it, input)).transpose()?;
        for claim in program.claims_of(declaration) {
            self.machine.condition(declaration, program.claim(claim).condition, input, result.as_ref())?;
        }
        Ok(())
    }
}
