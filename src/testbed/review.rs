//! `review` on two texts, and what running both says of them. The second shares no code with the first.

use flang_lang::diagnostic::Lang;
use flang_lang::eval::json::{Json, NESTED_FIELDS, NESTED_NAME, from_json};
use flang_lang::eval::{Checks, Compiled, Judgement, Machine, StopKind, judge};
use flang_lang::ir::print::number_text;
use flang_lang::ir::{ClaimId, Decimal, DeclarationId, ExprId, ExprKind, FunctionId, Program, Type, Value};
use flang_prover::Worker;
use flang_prover::inputs::Inputs;
use flang_solver::Solver;
use serde_json::json;

use super::{CAMPAIGN_EFFORT, Capped, SMALL_LIMITS};
use crate::driver::{Module, PoolProver, Typed};
use crate::features::review::report::ReviewReport;
use crate::features::review::{self, Options};

/// For each declaration, from the types of each version.
const INPUTS: usize = 60;
/// Decimals are compared by their places, so none is tried near the end of its range.
const LARGEST_COUNT: u64 = 1 << 40;

/// The exit code of `flang review` at a small effort, and what it prints.
pub fn review(old: &str, new: &str, solver: &mut dyn Solver) -> (u8, String) {
    let [mut old, mut new] = [old, new].map(Module::from_text);
    if old.declared().and(new.declared()).is_none() {
        return (2, String::new());
    }
    let pool = &mut Worker { solver: &mut Capped(solver), interrupted: &|| false };
    let options = Options { behaviour: false, is_elsewhere: &|_, _| false };
    let prover = &mut PoolProver { pool, effort: CAMPAIGN_EFFORT };
    let findings = review::review(Some(&mut old), Some(&mut new), options, prover);
    let report = ReviewReport::new(findings, Lang::En);
    (report.status().code(), report.text())
}

/// A call or a proposition, with an input on which a clause of `old` fails in `new`.
pub fn lost_claim(old: &str, new: &str) -> Option<String> {
    search(
        old,
        new,
        |_| true,
        |old, new, input| {
            let args = [old.admitted(input), new.admitted(input)];
            match (old.declaration, new.declaration, args) {
                (DeclarationId::Function(_), _, [None, Some(_)]) => Some("admits"),
                (
                    DeclarationId::Function(was),
                    DeclarationId::Function(is),
                    [Some(old_args), Some(new_args)],
                ) => {
                    let before = old.machine.call(was, &old_args).ok()?;
                    match new.machine.call(is, &new_args) {
                        Err(stop) => (stop.kind == StopKind::Fault).then_some("faults on"),
                        Ok(after) => {
                            old.broken_by(was, &old_args, &before, &written(new.machine.program(), &after)?)
                        }
                    }
                }
                (DeclarationId::Proposition(_), _, [Some(_), None]) => Some("no longer covers"),
                _ => None,
            }
        },
    )
}

/// A proposition that both texts have, with an input on which it holds in `old` and not in `new`.
pub fn broken_proposition(old: &str, new: &str) -> Option<String> {
    let is_proposition = |declaration: &DeclarationId| declaration.as_function().is_none();
    search(old, new, is_proposition, |old, new, input| {
        let [before, after] = [old, new].map(|caller| {
            let DeclarationId::Proposition(proposition) = caller.declaration else { return None };
            let args = caller.admitted(input)?;
            Some(judge(&mut caller.machine, ClaimId::Proposition(proposition), &args))
        });
        (before? == Judgement::Holds && matches!(after?, Judgement::Violated { .. })).then_some("fails on")
    })
}

/// The JSON of each argument, with the name of its parameter if it is passed by name.
type Input = [(Option<String>, String)];

/// One version of one declaration.
struct Caller<'c> {
    machine: Machine<'c>,
    declaration: DeclarationId,
}

fn search(
    old: &str,
    new: &str,
    is_wanted: fn(&DeclarationId) -> bool,
    loss: impl for<'c> Fn(&mut Caller<'c>, &mut Caller<'c>, &Input) -> Option<&'static str>,
) -> Option<String> {
    let modules = [old, new].map(Module::from_text);
    let typed = [modules[0].typed()?, modules[1].typed()?];
    let compiled = typed.map(Typed::compile);
    typed[0].program.declarations().filter(is_wanted).find_map(|old| {
        let name = typed[0].program.name_of(old);
        let new = typed[1].program.declarations().find(|new| typed[1].program.name_of(*new) == name)?;
        let mut callers = [Caller::new(&compiled[0], old), Caller::new(&compiled[1], new)];
        let drawn = typed.into_iter().zip([old, new]).flat_map(|(typed, declaration)| {
            let values = Inputs::new(typed.program, typed.termination, declaration, 1)
                .with_edges(INPUTS, 0)
                .take(INPUTS);
            values.filter_map(move |values| {
                values.iter().map(|it| written(typed.program, it)).collect::<Option<Vec<_>>>()
            })
        });
        let [names, new_names] =
            [(typed[0].program, old), (typed[1].program, new)].map(|(program, declaration)| {
                program.scope(declaration).params().iter().map(|it| program.name(it.name)).collect::<Vec<_>>()
            });
        // Nobody passes values to a proposition by position.
        let ways: &[bool] =
            if names == new_names || old.as_function().is_none() { &[true] } else { &[true, false] };
        drawn.flat_map(|args| ways.iter().map(move |way| (args.clone(), *way))).find_map(
            |(args, is_by_name)| {
                let named = |name: &&str| is_by_name.then(|| name.to_string());
                let input: Vec<_> = names.iter().map(named).zip(args).collect();
                let [old, new] = &mut callers;
                loss(old, new, &input).map(|loss| format!("«{name}» {loss} {input:?}"))
            },
        )
    })
}

impl<'c> Caller<'c> {
    fn new(compiled: &'c Compiled<'c>, declaration: DeclarationId) -> Self {
        Caller { machine: Machine::new(compiled, SMALL_LIMITS, Checks::Meaning), declaration }
    }

    fn read(&self, text: &str, ty: &Type) -> Option<Value> {
        from_json(self.machine.program(), &Json::parse(text).ok()?, ty).ok()
    }

    /// The arguments, if they get past the types and the preconditions.
    fn admitted(&mut self, input: &Input) -> Option<Vec<Value>> {
        let program = self.machine.program();
        let args = program.scope(self.declaration).params().iter().enumerate().map(|(position, param)| {
            let by_name = input.iter().find(|(name, _)| name.as_deref() == Some(program.name(param.name)));
            self.read(&by_name.or(input.get(position))?.1, &param.ty)
        });
        let args: Vec<_> = args.collect::<Option<_>>()?;
        self.machine.admits(self.declaration, &args).ok().map(|()| args)
    }

    /// What `result` breaks of the claims that this version's own result, `own`, keeps.
    fn broken_by(
        &mut self,
        id: FunctionId,
        args: &[Value],
        own: &Value,
        result: &str,
    ) -> Option<&'static str> {
        let program = self.machine.program();
        self.read(&written(program, own)?, &program[id].returns)?;
        let Some(result) = self.read(result, &program[id].returns) else { return Some("leaves its type on") };
        let calls_itself =
            |expr: ExprId| matches!(program[expr].kind, ExprKind::Call { function, .. } if function == id);
        let mut conditions = program[id].ensures.iter().map(|it| it.clause.condition);
        let is_broken = conditions.any(|condition| {
            let mut value =
                |result| self.machine.condition(self.declaration, condition, args, Some(result)).ok();
            !program.walk(condition).any(calls_itself)
                && value(own) == Some(Value::Bool(true))
                && value(&result) == Some(Value::Bool(false))
        });
        is_broken.then_some("breaks a postcondition on")
    }
}

/// As a caller who knows no types would write it: a number of any type is its plainest numeral.
fn written(program: &Program, value: &Value) -> Option<String> {
    Some(match value {
        Value::Number(number) if !number.is_finite() => json!(number_text(*number)).to_string(),
        Value::Number(number) => format!("{number}"),
        Value::Integer(integer) => integer.to_string(),
        Value::Word(word) => word.value().to_string(),
        Value::Fraction(fraction) => number_text(fraction.to_f64().value()),
        Value::Decimal(Decimal { count, scale }) if count.unsigned_abs() < LARGEST_COUNT => {
            number_text(Decimal::text(count, *scale).parse().ok()?)
        }
        Value::Bool(flag) => flag.to_string(),
        Value::Nothing => "null".to_owned(),
        Value::Text(text) => json!(text.to_string()).to_string(),
        Value::List(list) => {
            format!("[{}]", list.iter().map(|it| written(program, it)).collect::<Option<Vec<_>>>()?.join(","))
        }
        Value::Data(data) => {
            let constructor = &program[data.constructor];
            let given =
                constructor.fields.iter().zip(data.fields()).filter(|(_, it)| !matches!(it, Value::Absent));
            let fields = given.map(|(field, it)| {
                Some(format!("{}:{}", json!(program.name(field.name)), written(program, it)?))
            });
            let fields = format!("{{{}}}", fields.collect::<Option<Vec<_>>>()?.join(","));
            match program[constructor.data].is_record {
                true => fields,
                false => format!(
                    "{{\"{NESTED_NAME}\":{},\"{NESTED_FIELDS}\":{fields}}}",
                    json!(program.name(constructor.name))
                ),
            }
        }
        Value::Decimal(_) | Value::BigDecimal(_) | Value::Absent | Value::Array(_) | Value::Closure(_) => {
            return None;
        }
    })
}
