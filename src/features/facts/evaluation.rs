//! One claim on one snapshot, with a record of each step.

use std::borrow::Cow;
use std::ops::Range;

use flang_lang::diagnostic::problem::InputProblem;
use flang_lang::diagnostic::{Bilingual, FileId, Lang, Localize, Problem, Sources, Span};
use flang_lang::eval::json::{Decoder, Form, Json, Object, shorten, to_json_text};
use flang_lang::eval::{Machine, StopKind};
use flang_lang::ir::{FunctionId, Type, Value};

use super::alongside::alongside;
use super::answer::{Fields, amend, object};
use super::claim::{Claim, Term};
use super::compare::{self, Incomparable, Operand, SHOWN_CHARACTERS};
use super::refusal::Refusal;
use super::typing::TypeArguments;

/// The function that a term calls, or why it may not.
pub type Callee = Option<Result<FunctionId, Refusal>>;

pub struct Evaluation<'a, 'm> {
    pub machine: &'m mut Machine<'a>,
    pub decoder: Decoder<'a>,
    pub sources: &'a Sources,
    pub facts: &'a Object<'a>,
    /// Of the snapshot, in bytes.
    pub size: usize,
    pub lang: Lang,
    /// The steps are appended to this, as the items of a JSON array.
    pub steps: &'m mut String,
}

struct Argument<'a> {
    param: &'a str,
    ty: &'a Type,
    fact: &'a str,
    json: &'a Json<'a>,
}

/// Why a call has no value.
struct Failure {
    problem: Problem,
    is_limit: bool,
    site: Option<Span>,
}

impl<'a> Evaluation<'a, '_> {
    /// Whether the claim holds, and a sentence that says why.
    pub fn judge(&mut self, claim: &'a Claim, callees: &[Callee; 2]) -> Result<(bool, String), Refusal> {
        let lang = self.lang;
        let operator = claim.operator.spelling(Lang::Ru);
        step(self.steps, "разбор", |step| {
            _ = step.term("left", &claim.left).text("operator", operator).term("right", &claim.right)
        });
        let left = self.resolve(&claim.left, &callees[0])?;
        let right = self.resolve(&claim.right, &callees[1])?;
        let (found, wanted) = (left.describe(lang), right.describe(lang));
        let holds = compare::holds(self.machine.program(), self.decoder, &left, claim.operator, &right)
            .map_err(|why| {
                let (left, right) = (found.clone(), wanted.clone());
                let Incomparable::DifferentTypes(mismatch) = why else {
                    return Refusal::NotNumbers { left, right };
                };
                let given = if matches!(claim.left, Term::Call { .. }) { &claim.right } else { &claim.left };
                let cause =
                    mismatch.map(|it| format!(" ({})", it.problem(&self.describe(given)).localize(lang)));
                Refusal::DifferentTypes { left, right, cause: cause.unwrap_or_default() }
            })?;
        step(self.steps, "сравнение", |step| {
            step.text("operator", operator).json("left", &left.json());
            step.json("right", &right.json()).flag("holds", holds);
        });

        let subject = self.describe(&claim.left);
        let operator = claim.operator.spelling(lang);
        if holds {
            let why = say!(
                lang,
                "{subject} = {found}; требование «{operator} {wanted}» выполнено",
                "{subject} = {found}; the requirement «{operator} {wanted}» is met"
            );
            return Ok((true, why));
        }
        let mut why = say!(
            lang,
            "{subject} = {found}, а утверждение требует «{operator} {wanted}»",
            "{subject} = {found}, but the claim requires «{operator} {wanted}»"
        );
        if !matches!(claim.right, Term::Literal(_)) {
            let source = self.describe(&claim.right);
            why += &say!(lang, "; правая часть — {source}", "; the right side is {source}");
        }
        Ok((false, why + &self.describe_facts(claim)))
    }

    fn resolve(&mut self, term: &'a Term, callee: &Callee) -> Result<Operand<'a>, Refusal> {
        let facts = self.facts;
        let lookup = |fact: &String| facts.get(fact).ok_or_else(|| Refusal::NoFact { fact: fact.clone() });
        match term {
            Term::Literal(literal) => Ok(Operand::Given(Cow::Owned(literal.to_json()))),
            Term::Fact(fact) => {
                let value = lookup(fact)?;
                take(self.steps, fact, value);
                Ok(Operand::Given(Cow::Borrowed(value)))
            }
            Term::Field { field, fact } => {
                let value = lookup(fact)?.as_object().and_then(|record| record.get(field));
                let value =
                    value.ok_or_else(|| Refusal::NoField { fact: fact.clone(), field: field.clone() })?;
                step(self.steps, "поле факта", |step| {
                    value.write(step.text("fact", fact).text("field", field).key("value"), usize::MAX)
                });
                Ok(Operand::Given(Cow::Borrowed(value)))
            }
            Term::Call { function, facts } => {
                let callee =
                    callee.clone().unwrap_or_else(|| Err(Refusal::NoFunction { function: function.clone() }));
                let reason = callee.as_ref().err().map(|refusal| refusal.localize(self.lang));
                step(self.steps, "тотальность", |step| {
                    step.text("function", function).flag("ok", reason.is_none());
                    reason.iter().for_each(|reason| _ = step.text("reason", reason));
                });
                self.call(callee?, function, facts)
            }
        }
    }

    fn call(&mut self, id: FunctionId, function: &str, names: &[String]) -> Result<Operand<'a>, Refusal> {
        let program = self.machine.program();
        let lang = self.lang;
        let params = program[id].scope.params();
        let ty = &program[id].returns;
        if params.len() != names.len() {
            let function = function.to_owned();
            return Err(Refusal::Arity { function, takes: params.len(), given: names.len() });
        }
        let mut given = Vec::new();
        for (param, fact) in params.iter().zip(names) {
            let ty = &param.ty;
            let param = program.name(param.name);
            let Some(json) = self.facts.get(fact) else {
                given.iter().for_each(|Argument { fact, json, .. }| _ = take(self.steps, fact, json));
                return Err(Refusal::NoArgument { fact: fact.clone(), param: param.to_owned() });
            };
            given.push(Argument { param, ty, fact, json });
        }
        let record = || record_call(self.steps, function, &given);
        let ((), outcome) = alongside(self.size, record, || evaluate(self.machine, self.decoder, id, &given));
        let outcome = outcome.and_then(|value| match to_json_text(program, &value, ty, Form::Quoted) {
            Ok(json) => Ok(Operand::Computed { value, ty, json }),
            Err(too_large) => Err(Failure { problem: too_large.into(), is_limit: true, site: None }),
        });
        amend(self.steps, |step| {
            match &outcome {
                Ok(operand) => step.json("value", &operand.json()),
                Err(Failure { problem, site, .. }) => {
                    if let Some(site) = site.filter(|it| it.file == FileId::ROOT) {
                        step.json("line", &self.sources.position(site).line.to_string());
                    }
                    step.text("error", &problem.localize(lang)).text("code", &problem.code().to_string())
                }
            };
        });
        outcome.map_err(|Failure { problem, is_limit, .. }| {
            let function = function.to_owned();
            let message = Bilingual::from_fn(|lang| problem.localize(lang));
            if is_limit {
                Refusal::Limit { function, message }
            } else {
                Refusal::Stopped { function, message, code: problem.code().to_string() }
            }
        })
    }

    fn describe(&self, term: &Term) -> String {
        let lang = self.lang;
        match term {
            Term::Literal(literal) => compare::describe(&literal.to_json(), lang),
            Term::Fact(fact) => say!(lang, "факт «{fact}»", "fact «{fact}»"),
            Term::Field { field, fact } => {
                say!(lang, "поле «{field}» факта «{fact}»", "field «{field}» of fact «{fact}»")
            }
            Term::Call { function, facts } => {
                let facts = facts.iter().map(|fact| say!(lang, "факта «{fact}»", "fact «{fact}»"));
                let facts = facts.collect::<Vec<_>>().join(", ");
                say!(lang, "«{function}» от {facts}", "«{function}» of {facts}")
            }
        }
    }

    /// The facts that a refuted claim read.
    fn describe_facts(&self, claim: &Claim) -> String {
        let lang = self.lang;
        let mut described = Vec::new();
        for name in claim.left.facts().iter().chain(claim.right.facts()) {
            let shown = match self.facts.get(name) {
                Some(Json::Object(record)) => {
                    let fields = record.0.iter().take(SHOWN_CHARACTERS);
                    let fields =
                        fields.map(|(field, it)| format!("{field} = {}", compare::describe(it, lang)));
                    shorten(fields.collect::<Vec<_>>().join(", "), SHOWN_CHARACTERS)
                }
                other => other.map(|fact| compare::describe(fact, lang)).unwrap_or_default(),
            };
            let line = format!("«{name}»: {shown}");
            if !described.contains(&line) {
                described.push(line);
            }
        }
        let facts = described.join("; ");
        if facts.is_empty() {
            facts
        } else {
            say!(lang, ". Исходные факты — {facts}", ". The facts — {facts}")
        }
    }
}

fn step(steps: &mut String, kind: &str, fill: impl FnOnce(&mut Fields)) {
    object(steps, |fields| fill(fields.text("kind", kind)));
}

/// Records that a fact was taken, and says where in the steps its JSON stands.
fn take(steps: &mut String, name: &str, value: &Json) -> Range<usize> {
    let mut written = 0..0;
    step(steps, "факт", |step| {
        let out = step.text("name", name).key("value");
        written.start = out.len();
        value.write(out, usize::MAX);
        written.end = out.len();
    });
    written
}

/// The last step that this records still lacks the call's outcome.
fn record_call(steps: &mut String, function: &str, given: &[Argument]) {
    let written: Vec<_> = given.iter().map(|it| (it.param, take(steps, it.fact, it.json))).collect();
    step(steps, "вычисление", |step| {
        object(step.text("function", function).key("args"), |args| {
            written.into_iter().for_each(|(param, json)| args.key(param).extend_from_within(json));
        });
    });
}

fn evaluate(
    machine: &mut Machine,
    decoder: Decoder,
    id: FunctionId,
    given: &[Argument],
) -> Result<Value, Failure> {
    let program = machine.program();
    let mut type_arguments = TypeArguments::new(program);
    let read = given.iter().map(|Argument { fact, json, ty, .. }| {
        let value = decoder.read(json, ty).and_then(|value| {
            let is_admitted = program[id].scope.type_params.is_empty() || type_arguments.admit(&value, ty);
            if is_admitted { Ok(value) } else { Err(InputProblem::MixedTypes.into()) }
        });
        value.map_err(|mismatch| Failure {
            problem: mismatch.problem(fact).into(),
            is_limit: false,
            site: None,
        })
    });
    let args = read.collect::<Result<Vec<_>, _>>()?;
    machine.call_checked(id, &args).map_err(|stop| Failure {
        problem: stop.problem.into(),
        is_limit: stop.kind == StopKind::Limit,
        site: stop.site.map(|it| program[it].span),
    })
}
