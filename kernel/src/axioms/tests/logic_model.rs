//! The value of a term of the logic, with every form, loop and call run by the evaluator.

use dashu_int::IBig;
use dashu_ratio::RBig;
use flang_frontend::testing::{function, program};
use flang_lang::eval::{Checks, Compiled, Limits, Machine};
use flang_lang::ir::{
    Arithmetic, Comparison, DeclarationId, EachKind, FunctionId, Imperative, Prim, PropositionId, Type,
    Value, Word, WordType,
};
use flang_lang::termination::analyse;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Sampler, as_number, evaluate};
use crate::logic::{
    Callee, Constant, Ctor, Def, Head, ListFunction, Logic, LoopKind, Op, Outcome, Sort, Term,
};

const SAMPLES: usize = 500;
pub const BYTE: WordType = WordType { signed: false, bits: 8 };
/// Few, so that lists repeat them. «Step» fails on −∞.
const ITEMS: [f64; 8] =
    [0.0, -0.0, 1.0, -1.0, 9_007_199_254_740_992.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];

/// The loops over numbers are these three. A map or a filter over texts is run round by round.
const SOURCE: &str = "
function «Square»
  accepts x: number
  returns number
  x times x

function «Step»
  accepts x: number
  returns number
  if x is less than -5 then (item 2 in [x]) else x times x

function «Test»
  accepts x: number
  returns boolean
  («Step» of x) is at most 1

function «Map»
  accepts xs: list of number
  returns list of number
  map xs as x -> «Step» of x

function «Filter»
  accepts xs: list of number
  returns list of number
  filter xs where x -> «Test» of x

proposition «All»
  for all xs: list of number
  claim for all x from xs: «Test» of x
";

pub fn with_logic(test: impl FnOnce(&Logic)) {
    test(&Logic::new(&program(SOURCE)));
}

pub fn named(logic: &Logic, name: &str) -> Def {
    logic.function(function(logic.program, name), &[])
}

/// The value of the loop of this kind on `list`.
pub fn each(logic: &Logic, kind: EachKind, list: Term) -> Term {
    let item = logic.item_variable(list);
    let step = logic.call(named(logic, if kind == EachKind::Map { "Step" } else { "Test" }), &[item]);
    let (def, args) = logic.close_loop(LoopKind::Each(kind), &[list], &[item], step);
    logic.call(def, &args).value
}

/// Asserts that `facts` are true on every sample. Returns how many conclusions in them were put to the test,
/// by a sample that met their premises.
pub fn confirmed(logic: &Logic, facts: &[Term]) -> usize {
    confirmed_on(logic, facts, |_| Vec::new())
}

/// The same, with the values of some variables drawn by `draw`.
pub fn confirmed_on(
    logic: &Logic,
    facts: &[Term],
    draw: impl Fn(&mut Sampler) -> Vec<(Term, Value)>,
) -> usize {
    let termination = analyse(logic.program);
    let compiled = Compiled::new(logic.program, &termination);
    let mut machine = Machine::new(&compiled, Limits::default(), Checks::Meaning);
    let mut sampler = Sampler::new();
    let mut conclusions = FxHashSet::default();
    let variables = logic.variables(facts);
    for turn in 0..SAMPLES {
        let mut known: FxHashMap<_, _> = draw(&mut sampler).into_iter().collect();
        for variable in &variables {
            known.entry(*variable).or_insert_with(|| sample(logic, &mut sampler, &logic.sort(*variable)));
        }
        let input: Vec<_> = variables.iter().map(|variable| known[variable].clone()).collect();
        let mut model = Model { logic, machine: &mut machine, known, params: Vec::new(), turn };
        for (position, fact) in facts.iter().enumerate() {
            assert!(model.holds(*fact), "fact {position} is false of {input:?}");
            conclusions.extend(model.conclusions(*fact).into_iter().map(|part| (position, part)));
        }
    }
    conclusions.len()
}

fn sample(logic: &Logic, sampler: &mut Sampler, sort: &Sort) -> Value {
    match sort {
        Sort::Bool => Value::Bool(sampler.pick(&[false, true])),
        Sort::Number => Value::Number(sampler.pick(&ITEMS)),
        Sort::Integer => Value::Integer(sampler.pick(&[-1, 0, 0, 1, 1, 2, 3]).into()),
        Sort::Word(word) => Value::Word(Word::new(*word, sampler.pick(&[0, 1, 2, 7, 128, 254, 255]))),
        Sort::Text => {
            let length = sampler.pick(&[0, 0, 1, 1, 2, 3, 5]);
            Value::text(&(0..length).map(|_| sampler.pick(&['a', ',', ',', 'я', '😀'])).collect::<String>())
        }
        Sort::List(item) => Value::list((0..sampler.draw(0..4)).map(|_| sample(logic, sampler, item))),
        _ => Value::closure(function(logic.program, sampler.pick(&["Square", "Step"])), Vec::new()),
    }
}

fn items(list: &Value) -> Vec<Value> {
    if let Value::List(list) = list { list.iter().cloned().collect() } else { panic!("{list:?} is no list") }
}

fn integer(value: &Value) -> IBig {
    match value {
        Value::Integer(integer) => integer.clone(),
        Value::Word(word) => word.value().into(),
        _ => RBig::try_from(as_number(Some(value.clone()))).map_or(IBig::ZERO, |it| it.floor()),
    }
}

fn number(integer: IBig) -> Value {
    Value::Number(integer.to_f64().value())
}

fn length(sequence: &Value) -> IBig {
    integer(&evaluate(Prim::Length, std::slice::from_ref(sequence)).unwrap())
}

fn slice(text: &Value, offset: IBig, count: IBig) -> Option<Value> {
    let end = (&offset + count).min(length(text));
    match IBig::ZERO <= offset && offset < end {
        true => evaluate(Prim::Substring, &[text.clone(), number(offset + 1), number(end)]),
        false => Some(Value::text("")),
    }
}

struct Model<'m, 'c, 'p> {
    logic: &'m Logic<'p>,
    machine: &'m mut Machine<'c>,
    known: FxHashMap<Term, Value>,
    params: Vec<Value>,
    /// Varies what the logic leaves unspecified.
    turn: usize,
}

impl Model<'_, '_, '_> {
    fn holds(&mut self, formula: Term) -> bool {
        self.value(formula) == Value::Bool(true)
    }

    /// The parts of a true `formula` that its truth rests on. The last case of a disjunction is its conclusion.
    fn conclusions(&mut self, formula: Term) -> Vec<Term> {
        let node = self.logic.node(formula);
        match (&node.head, node.args.as_slice()) {
            (Head::Constant(_), _) => Vec::new(),
            (Head::Op(Op::And), parts) => parts.iter().flat_map(|part| self.conclusions(*part)).collect(),
            (Head::Op(Op::Or), [others @ .., _]) if others.iter().any(|it| self.holds(*it)) => Vec::new(),
            (Head::Op(Op::Or), [.., last]) => self.conclusions(*last),
            (Head::Op(Op::Ite), &[condition, then, otherwise]) => {
                let taken = if self.holds(condition) { then } else { otherwise };
                self.conclusions(taken)
            }
            _ => vec![formula],
        }
    }

    fn value(&mut self, term: Term) -> Value {
        if let Some(known) = self.known.get(&term) {
            return known.clone();
        }
        let node = self.logic.node(term);
        let args: Vec<_> = node.args.iter().map(|arg| self.value(*arg)).collect();
        let value = match &node.head {
            Head::Constant(Constant::Bool(flag)) => Some(Value::Bool(*flag)),
            Head::Constant(Constant::Number(bits)) => Some(Value::Number(f64::from_bits(*bits))),
            Head::Constant(Constant::Integer(integer)) => Some(Value::Integer(integer.clone())),
            Head::Constant(Constant::Word(word, value)) => Some(Value::Word(Word::new(*word, *value))),
            Head::Constant(Constant::Text(text)) => Some(Value::text(text)),
            Head::Param(position) => Some(self.params[*position].clone()),
            Head::Construct(Ctor::Nil) => Some(Value::list([])),
            Head::Construct(Ctor::Cons) => evaluate(Prim::Prepend, &args),
            Head::Is(Ctor::Nil) => evaluate(Prim::IsEmpty, &args),
            Head::Select(Ctor::Cons, position) => evaluate([Prim::Head, Prim::Tail][*position], &args),
            Head::Call(def) => self.call(*def, &args),
            Head::Returns(def) => Some(Value::Bool(self.call(*def, &args).is_some())),
            Head::Closure(def, _) => Some(Value::closure(self.function(*def), Vec::new())),
            Head::FitsFunction(Type::Function(params, result)) => {
                let program = self.logic.program;
                let mut inputs =
                    ITEMS.map(Value::Number).into_iter().filter(|it| it.fits(program, &params[0]));
                let fits =
                    |input| self.apply(&[args[0].clone(), input]).is_some_and(|it| it.fits(program, result));
                Some(Value::Bool(inputs.all(fits)))
            }
            Head::Op(op) => self.operator(*op, &args),
            head => panic!("no test gives {head:?} a meaning"),
        };
        let value = value.unwrap_or_else(|| self.unspecified(&node.sort));
        self.known.insert(term, value.clone());
        value
    }

    /// What a form or a call gives where it fails.
    fn unspecified(&self, sort: &Sort) -> Value {
        match sort {
            Sort::Bool => Value::Bool(self.turn.is_multiple_of(2)),
            Sort::Number => Value::Number(ITEMS[self.turn % ITEMS.len()]),
            Sort::Integer => Value::Integer((self.turn % 3).into()),
            Sort::Word(word) => Value::Word(Word::new(*word, (self.turn % 3) as i128)),
            Sort::List(item) => Value::list(vec![self.unspecified(item); self.turn % 5]),
            _ => Value::text(&"?".repeat(self.turn % 2)),
        }
    }

    fn function(&self, def: Def) -> FunctionId {
        if let Callee::Function(function, _) = self.logic.callee(def) {
            function
        } else {
            panic!("no function")
        }
    }

    fn apply(&mut self, operands: &[Value]) -> Option<Value> {
        let Value::Closure(closure) = &operands[0] else { panic!("no function value") };
        self.machine.call(closure.function, &operands[1..]).ok()
    }

    fn call(&mut self, def: Def, args: &[Value]) -> Option<Value> {
        let program = self.logic.program;
        match self.logic.callee(def) {
            Callee::Loop(each) if each.params[0] == Sort::Text.list() => {
                let mut made = Vec::new();
                for item in items(&args[0]) {
                    match self.run(each.step, [std::slice::from_ref(&item), &args[1..]].concat())? {
                        Value::Bool(passes) => made.extend(passes.then_some(item)),
                        image => made.push(image),
                    }
                }
                Some(Value::list(made))
            }
            Callee::Loop(each) if each.kind == LoopKind::Each(EachKind::ForAll) => {
                let all = DeclarationId::Proposition(PropositionId(0));
                self.machine.condition(all, program.claim(all.claim(0)).condition, args, None).ok()
            }
            Callee::Loop(each) => {
                let name = if each.kind == LoopKind::Each(EachKind::Map) { "Map" } else { "Filter" };
                self.machine.call(function(program, name), args).ok()
            }
            Callee::List(function, _) => match function {
                ListFunction::Length => Some(Value::Integer(length(&args[0]))),
                ListFunction::Append => evaluate(Prim::Append, &[args[1].clone(), args[0].clone()]),
                ListFunction::Contains => evaluate(Prim::Contains, args),
                ListFunction::Prefix => Some(Value::list(
                    items(&args[0]).into_iter().take(integer(&args[1]).try_into().unwrap_or(0)),
                )),
                ListFunction::Store => Some(Value::list((0..).zip(items(&args[0])).map(|(at, item)| {
                    if integer(&args[1]) == IBig::from(at) { args[2].clone() } else { item }
                }))),
                ListFunction::Item => evaluate(Prim::Item, &[number(integer(&args[1]) + 1), args[0].clone()]),
                ListFunction::NonDecreasing => evaluate(Prim::NonDecreasing, args),
                ListFunction::Join => evaluate(Prim::Join, args),
                ListFunction::Characters => evaluate(Prim::Characters, args),
                // The evaluator refuses an empty separator, which in the logic splits nothing.
                ListFunction::Split => {
                    evaluate(Prim::Split, args).or_else(|| Some(Value::list([args[0].clone()])))
                }
            },
            _ => self.machine.call(self.function(def), args).ok(),
        }
    }

    fn operator(&mut self, op: Op, args: &[Value]) -> Option<Value> {
        let truth = |truth| Some(Value::Bool(truth));
        match op {
            Op::Not => evaluate(Prim::Not, args),
            Op::And => truth(!args.contains(&Value::Bool(false))),
            Op::Or => truth(args.contains(&Value::Bool(true))),
            Op::Ite => Some(args[if args[0] == Value::Bool(true) { 1 } else { 2 }].clone()),
            Op::Equal => evaluate(Prim::Equal, args),
            Op::Less => evaluate(Prim::Compare(Comparison::Less), args),
            Op::AtMost => evaluate(Prim::Compare(Comparison::AtMost), args),
            Op::Arithmetic(op) if matches!(args[0], Value::Word(_)) => evaluate(Prim::Wrapping(op), args),
            Op::Arithmetic(op) => evaluate(Prim::Arithmetic(op), args),
            Op::Overflows(op) => truth(evaluate(Prim::Arithmetic(op), args).is_none()),
            Op::FitsKind(kind) => truth(args[0].fits(self.logic.program, &Type::Number(kind))),
            Op::IntegerOf => Some(Value::Integer(integer(&args[0]))),
            Op::NumberOf => Some(number(integer(&args[0]))),
            Op::WordOf(word) => Some(Value::Word(Word::new(word, integer(&args[0]).try_into().unwrap()))),
            Op::Range => evaluate(Imperative::Range.into(), args),
            Op::TextLength => Some(Value::Integer(length(&args[0]))),
            Op::Concat => evaluate(Prim::Concat, args),
            Op::Slice => slice(&args[0], integer(&args[1]), integer(&args[2])),
            Op::TextContains => evaluate(Prim::Contains, args),
            Op::Code => evaluate(Prim::CharacterCode, args).map(|code| Value::Integer(integer(&code))),
            Op::StartsWith => evaluate(Prim::StartsWith, args),
            Op::IndexOf => {
                let from = |at: i32| slice(&args[0], at.into(), length(&args[1]));
                let mut offsets = 0..=length(&args[0]).try_into().unwrap();
                Some(Value::Integer(
                    offsets.find(|at| from(*at).as_ref() == Some(&args[1])).unwrap_or(-1).into(),
                ))
            }
            Op::CodeAt => self.operator(Op::Code, &[slice(&args[0], integer(&args[1]), IBig::ONE)?]),
            Op::FromCode => {
                evaluate(Prim::CharacterByCode, &[number(integer(&args[0]))]).or(Some(Value::text("")))
            }
            Op::Mismatch => {
                let [left, right] =
                    [0, 1].map(|at| items(&evaluate(Prim::Characters, &args[at..=at]).unwrap()));
                Some(Value::Integer(left.iter().zip(&right).take_while(|(a, b)| a == b).count().into()))
            }
            Op::Apply => self.apply(args),
            Op::ApplyReturns => truth(self.apply(args).is_some()),
            Op::Uninterpreted(form) => evaluate(form, args),
            Op::UninterpretedReturns(form) => truth(evaluate(form, args).is_some()),
            Op::Exists(body) => truth(self.solution(body, args).is_some()),
            Op::Chosen(body) => self.solution(body, args),
            Op::Witness(def) => self.witness(def, args),
            _ => panic!("no test gives {op:?} a meaning"),
        }
    }

    /// What `body` returns on `params`, if it does.
    fn run(&mut self, body: Outcome, params: Vec<Value>) -> Option<Value> {
        let known = FxHashMap::default();
        let mut inner = Model { logic: self.logic, machine: self.machine, known, params, turn: self.turn };
        inner.holds(body.returns).then(|| inner.value(body.value))
    }

    /// The bodies of the tests have a solution among these candidates if they have any.
    fn solution(&mut self, body: Outcome, captured: &[Value]) -> Option<Value> {
        let seeks_text = self.logic.subterms(&[body.value]).contains(&self.logic.param(0, Sort::Text));
        let candidates: Vec<_> = match &captured[0] {
            list @ Value::List(_) if seeks_text => items(list),
            Value::Word(_) => {
                let pairs =
                    captured.iter().flat_map(|a| captured.iter().map(move |b| [a.clone(), b.clone()]));
                pairs.filter_map(|pair| evaluate(Prim::Wrapping(Arithmetic::Subtract), &pair)).collect()
            }
            Value::Text(_) => {
                let suffixes =
                    |text| (0..=5).filter_map(move |offset: i32| slice(text, offset.into(), 5.into()));
                captured.iter().flat_map(suffixes).collect()
            }
            _ => ITEMS.map(Value::Number).to_vec(),
        };
        let params = |candidate: &Value| [std::slice::from_ref(candidate), captured].concat();
        candidates.into_iter().find(|candidate| self.run(body, params(candidate)) == Some(Value::Bool(true)))
    }

    /// The choice that the facts about a loop ask for.
    fn witness(&mut self, def: Def, context: &[Value]) -> Option<Value> {
        let Callee::Loop(each) = self.logic.callee(def) else { panic!("only loops have witnesses") };
        let mut giving = |wanted: Option<Value>| {
            items(&context[0]).into_iter().find(|item| self.run(each.step, vec![item.clone()]) == wanted)
        };
        match context.get(1) {
            None => giving(None).or_else(|| giving(Some(Value::Bool(false)))),
            Some(kept @ Value::List(_)) => items(kept).pop(),
            Some(image) => giving(Some(image.clone())),
        }
    }
}
