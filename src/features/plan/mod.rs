//! Running a plan: its steps are calls, and a [`Host`] carries out the orders between them.

mod vocabulary;

use flang_lang::diagnostic::problem::{CallProblem, PlanProblem};
use flang_lang::diagnostic::{Diagnostic, FileId};
use flang_lang::eval::Machine;
use flang_lang::eval::json::{Form, to_json_text};
use flang_lang::ir::{Plan, Program, Type, Value};
use serde_json::json;

use super::call::Runner;
use crate::report::unquoted;
pub use vocabulary::{Answer, Variant};

/// The log is printed at the end, and so is held until then.
const MAX_LOG_BYTES: usize = 1 << 30;

pub trait Host {
    fn perform(&mut self, order: Variant) -> Answer;
}

pub enum Ending {
    /// With the line of JSON that has the result and the log.
    Finished(String),
    Failed {
        code: String,
        message: String,
    },
    NotChecked {
        code: String,
        message: String,
    },
}

/// Without a name, the only plan of the root, or else of the whole program.
pub fn choose<'p>(program: &'p Program, name: Option<&str>) -> Result<&'p Plan, Diagnostic> {
    let name = name.map(unquoted);
    let mut plans: Vec<_> = program
        .plans
        .iter()
        .filter(|it| name.as_ref().is_none_or(|name| program.is_called(it.name, name)))
        .collect();
    if plans.iter().any(|it| it.span.file == FileId::ROOT) {
        plans.retain(|it| it.span.file == FileId::ROOT);
    }
    let known =
        Vec::from_iter(program.plans.iter().map(|it| format!("«{}»", program.name(it.name)))).join(", ");
    let problem = match (&plans[..], name) {
        ([only], _) => return Ok(only),
        _ if program.plans.is_empty() => PlanProblem::NoPlan,
        (_, Some(name)) => PlanProblem::NoSuchPlan { name, known },
        (_, None) => PlanProblem::SeveralPlans { known },
    };
    Err(Diagnostic::error(problem, None))
}

/// The error is ours, or that of a step which stopped. Each step has the full limits.
pub fn run(runner: &Runner, plan: &Plan, max_orders: u64, host: &mut dyn Host) -> Result<Ending, Diagnostic> {
    runner.with_machine(|machine| run_on(machine, plan, max_orders, host))
}

fn run_on(
    machine: &mut Machine,
    plan: &Plan,
    max_orders: u64,
    host: &mut dyn Host,
) -> Result<Ending, Diagnostic> {
    let program = machine.program();
    let name = program.name(plan.name);
    let [state_type, answer_type] = [0, 1].map(|at| &program[plan.handler].scope.params()[at].ty);
    let mut call =
        |function, args: &[Value]| machine.call_checked(function, args).map_err(|it| it.diagnostic(program));
    let written = |value: &Value, ty: &Type| {
        to_json_text(program, value, ty, Form::Nested)
            .map_err(|problem| Diagnostic::error(problem, plan.span))
    };
    let mut state = call(plan.start, &[])?;
    let mut answer = Answer::bare("Nothing yet").into_value(program, answer_type);
    let (mut orders, mut log) = (0, String::new());
    loop {
        let continuation = call(plan.handler, &[state, answer])?;
        let next = Variant::of(program, &continuation);
        let code =
            |default: &str| Some(next.text("code")).filter(|it| !it.is_empty()).unwrap_or(default.to_owned());
        match next.name() {
            "Do" if orders == max_orders => {
                let problem = PlanProblem::TooManyOrders { plan: name.to_owned(), limit: max_orders };
                return Err(Diagnostic::error(problem, plan.span));
            }
            "Do" if log.len() > MAX_LOG_BYTES => {
                return Err(Diagnostic::error(CallProblem::ResultTooLarge, plan.span));
            }
            "Do" => {}
            "Finish" => {
                let (value, ty) = next.field("value");
                let (plan, result) = (json!(name), written(value, ty)?);
                return Ok(Ending::Finished(format!(
                    r#"{{"plan":{plan},"result":{result},"orders":{orders},"log":[{log}]}}"#
                )));
            }
            "Fail" => {
                return Ok(Ending::Failed { code: code("FLANG_IO_FAILED"), message: next.text("message") });
            }
            _ => {
                return Ok(Ending::NotChecked {
                    code: code("FLANG_IO_NOT_CHECKED"),
                    message: next.text("message"),
                });
            }
        }
        let (order, order_type) = next.field("order");
        let order_text = written(order, order_type)?;
        answer = host.perform(Variant::of(program, order)).into_value(program, answer_type);
        log.extend((orders > 0).then_some(','));
        log += &format!(r#"{{"поручение":{order_text},"отклик":{}}}"#, written(&answer, answer_type)?);
        orders += 1;

        let (held, _) = next.field("state");
        let takes_any = matches!(state_type, Type::Data(data, _) if program[*data].is_wildcard);
        state = program.unwrapped(held).filter(|_| !takes_any).map_or(held, |(value, _)| value).clone();
    }
}
