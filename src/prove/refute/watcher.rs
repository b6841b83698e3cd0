//! Running a declaration with the obligation at one place checked.

use super::{REPLAY_STEPS, machine};
use crate::core::{ExprId, Owner, Type, Value};
use crate::diagnostic::problem::RuntimeProblem;
use crate::eval::{Checks, Machine, Stop, StopKind};
use crate::generate::Inputs;
use crate::prove::Subject;

const GENERATED_APPLICATIONS: usize = 100;

pub struct Watcher<'a> {
    subject: Subject<'a>,
    owner: Owner,
    site: ExprId,
    machine: Machine<'a>,
}

/// How the obligation was seen to fail.
pub enum Breach {
    InRun,
    /// The run made a function value there, which leaves its type on these arguments.
    OnArguments(Vec<Value>),
}

impl<'a> Watcher<'a> {
    pub fn new(subject: Subject<'a>, owner: Owner, site: ExprId) -> Self {
        Self { subject, owner, site, machine: machine(subject, REPLAY_STEPS, Checks::Site(site)) }
    }

    /// Runs the owner and its claims on `input`. Each function value that passes the site is then applied to
    /// every stretch of `suggested` that fits it.
    pub fn breach(&mut self, input: &[Value], suggested: &[Value]) -> Option<Breach> {
        self.probe(input, |params| {
            (params.len()..=suggested.len()).map(|end| suggested[end - params.len()..end].to_vec()).collect()
        })
    }

    /// The same, with generated arguments.
    pub fn search(&mut self, input: &[Value]) -> Option<Breach> {
        let (Subject { program, termination, .. }, owner) = (self.subject, self.owner);
        self.probe(input, |params| {
            Inputs::of_types(program, termination, owner, params, 1).take(GENERATED_APPLICATIONS).collect()
        })
    }

    fn probe(&mut self, input: &[Value], arguments: impl Fn(&[Type]) -> Vec<Vec<Value>>) -> Option<Breach> {
        self.machine.cast_values.clear();
        if self.run(input).is_err_and(|stop| self.is_breach(&stop)) {
            return Some(Breach::InRun);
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
                    if args.iter().zip(&**params).all(|(arg, ty)| arg.fits(self.subject.program, ty))
                        && self.machine.apply(closure, &args).is_err_and(|stop| self.is_breach(&stop))
                    {
                        return Some(Breach::OnArguments(args));
                    }
                }
            }
        }
        None
    }

    fn is_breach(&self, stop: &Stop) -> bool {
        stop.site == Some(self.site)
            && (stop.kind == StopKind::Contract || stop.problem == RuntimeProblem::NullValue)
    }

    fn run(&mut self, input: &[Value]) -> Result<(), Stop> {
        let (program, owner) = (self.subject.program, self.owner);
        self.machine.admits(owner, input)?;
        let result = match owner {
            Owner::Function(function) => Some(self.machine.call(function, input)?),
            Owner::Statement(_) => None,
        };
        for claim in program.claims_of(owner) {
            self.machine.condition(owner, program.claim(claim).condition, input, result.as_ref())?;
        }
        Ok(())
    }
}
