//! An interpreter of terms, for testing conjectures. Values are interned and calls remembered, so
//! that thousands of small terms can be run on the same samples cheaply.

use std::hash::BuildHasher;
use std::rc::Rc;

use flang_kernel::logic::{Constant, Ctor, Def, Head, Op, Sort, Term, fold};
use flang_lang::ir::{Arithmetic, Imperative, Prim, Value, with_stack};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::induction::cases::View;
use crate::inputs::{Distribution, Shape, SmallSampler};

/// For one outermost call.
const MAX_STEPS: usize = 20_000;
const MAX_DEPTH: usize = 400;
/// A `while` loop is given this many.
const SAMPLED_ROUNDS: usize = 24;
const LONGEST_RANGE: i128 = 130;

/// Equal values have equal numbers.
pub type ValueId = u32;

pub const NO: ValueId = 0;
pub const YES: ValueId = 1;
/// Evaluation took too long, or met something that only the solver knows.
pub const UNKNOWN: ValueId = ValueId::MAX;

#[derive(Clone)]
enum Contents {
    Scalar(Constant),
    Built(Ctor, Rc<[ValueId]>),
    Closure(Def, Rc<[usize]>, Rc<[ValueId]>),
    /// A value of an opaque type, or a function whose results are drawn at random.
    Atom,
}

type ByArguments = FxHashMap<Rc<[ValueId]>, ValueId>;

/// Gives each distinct value its number.
#[derive(Default)]
struct Interner {
    contents: Vec<Contents>,
    scalars: FxHashMap<Constant, ValueId>,
    built: FxHashMap<Ctor, ByArguments>,
    others: FxHashMap<(Head, Vec<ValueId>), ValueId>,
}

impl Interner {
    fn push(&mut self, contents: Contents) -> ValueId {
        self.contents.push(contents);
        self.contents.len() as ValueId - 1
    }

    fn scalar(&mut self, constant: Constant) -> ValueId {
        self.scalars.get(&constant).copied().unwrap_or_else(|| {
            let id = self.push(Contents::Scalar(constant.clone()));
            *self.scalars.entry(constant).or_insert(id)
        })
    }

    fn build(&mut self, ctor: Ctor, fields: &[ValueId]) -> ValueId {
        if fields.contains(&UNKNOWN) {
            return UNKNOWN;
        }
        self.built.get(&ctor).and_then(|known| known.get(fields)).copied().unwrap_or_else(|| {
            let fields: Rc<[ValueId]> = fields.into();
            let id = self.push(Contents::Built(ctor, fields.clone()));
            *self.built.entry(ctor).or_default().entry(fields).or_insert(id)
        })
    }

    fn other(&mut self, head: &Head, args: &[ValueId], contents: Contents) -> ValueId {
        let key = (head.clone(), args.to_vec());
        self.others.get(&key).copied().unwrap_or_else(|| {
            let id = self.push(contents);
            *self.others.entry(key).or_insert(id)
        })
    }
}

pub struct Interpreter<'m, 'p> {
    pub view: &'m View<'m, 'p>,
    pub sampler: SmallSampler<'p>,
    values: Interner,
    /// By definition, and by whether the value is asked for or only whether it returns.
    calls: FxHashMap<(Def, bool), ByArguments>,
    steps: usize,
    depth: usize,
}

impl<'m, 'p> Interpreter<'m, 'p> {
    pub fn new(view: &'m View<'m, 'p>, literals: Vec<Constant>) -> Self {
        let mut values = Interner::default();
        values.scalar(Constant::Bool(false));
        values.scalar(Constant::Bool(true));
        let sampler = SmallSampler::new(view.logic.program, literals);
        Self { view, sampler, values, calls: FxHashMap::default(), steps: 0, depth: 0 }
    }

    pub fn sample(&mut self, sort: &Sort, distribution: Distribution, seed: u64) -> ValueId {
        self.sampler.sample(sort, distribution, seed, &mut |shape| {
            self.view.charge(6);
            match shape {
                Shape::Scalar(constant) => self.values.scalar(constant),
                Shape::Built(ctor, fields) => self.values.build(ctor, &fields),
                Shape::Opaque(at) | Shape::Function(at) => {
                    self.values.other(&Head::Param(at), &[], Contents::Atom)
                }
                Shape::GivenUp => UNKNOWN,
            }
        })
    }

    pub fn constant(&self, value: ValueId) -> Option<&Constant> {
        if let Contents::Scalar(constant) = self.values.contents.get(value as usize)? {
            Some(constant)
        } else {
            None
        }
    }

    /// A decimal comes as its count.
    pub fn value(&self, value: ValueId) -> Option<Value> {
        match self.values.contents.get(value as usize)? {
            Contents::Scalar(constant) => Shape::Scalar(constant.clone()).into_value(),
            Contents::Built(ctor, fields) => {
                Shape::Built(*ctor, fields.iter().map(|it| with_stack(|| self.value(*it))).collect())
                    .into_value()
            }
            Contents::Closure(..) | Contents::Atom => None,
        }
    }

    pub fn apply(&mut self, head: &Head, sort: &Sort, args: &[ValueId]) -> ValueId {
        self.view.charge(2);
        match head {
            Head::Op(Op::And) if args.contains(&NO) => NO,
            Head::Op(Op::Or) if args.contains(&YES) => YES,
            Head::Op(Op::Ite) if args[0] != UNKNOWN => args[if args[0] == YES { 1 } else { 2 }],
            _ if args.contains(&UNKNOWN) => UNKNOWN,
            Head::Op(Op::And) | Head::FitsFunction(_) => YES,
            Head::Op(Op::Or) => NO,
            Head::Op(Op::Not) => ValueId::from(args[0] == NO),
            Head::Op(Op::Equal) => ValueId::from(args[0] == args[1]),
            Head::Op(Op::Apply) => self.apply_function(true, sort, args),
            Head::Op(Op::ApplyReturns) => self.apply_function(false, sort, args),
            Head::Op(Op::Rounds(_)) => self.list(vec![NO; SAMPLED_ROUNDS]),
            Head::Op(Op::Range) => self.range(args[0], args[1]).unwrap_or(UNKNOWN),
            Head::Op(Op::UninterpretedReturns(Prim::Imperative(_))) => YES,
            Head::Op(Op::Uninterpreted(Prim::Imperative(Imperative::Shared | Imperative::Unknown))) => {
                self.sample(sort, Distribution::SMALL, FxBuildHasher.hash_one(args))
            }
            Head::Op(op) => {
                self.view.charge(6);
                let constant = |arg: &ValueId| match &self.values.contents[*arg as usize] {
                    Contents::Scalar(constant) => Some(constant.clone()),
                    _ => None,
                };
                let operands = args.iter().map(constant).collect::<Option<Vec<_>>>();
                operands
                    .and_then(|it| fold(*op, &it).or_else(|| on_words(*op, &it)))
                    .map_or(UNKNOWN, |value| self.values.scalar(value))
            }
            Head::Constant(constant) => self.values.scalar(constant.clone()),
            Head::Construct(ctor) => self.values.build(*ctor, args),
            Head::Is(ctor) => ValueId::from(
                matches!(self.values.contents[args[0] as usize], Contents::Built(it, _) if it == *ctor),
            ),
            Head::Select(ctor, position) => match &self.values.contents[args[0] as usize] {
                Contents::Built(built, fields) if built == ctor => fields[*position],
                _ => self.sample(sort, Distribution::SMALL, 0),
            },
            Head::Call(def) => self.call(*def, true, args),
            Head::Returns(def) => self.call(*def, false, args),
            Head::Closure(def, positions) => {
                self.values.other(head, args, Contents::Closure(*def, positions.clone(), args.into()))
            }
            Head::Variable { .. } | Head::Param(_) => UNKNOWN,
        }
    }

    fn list(&mut self, items: Vec<ValueId>) -> ValueId {
        self.view.charge(items.len() as u64);
        let nil = self.values.build(Ctor::Nil, &[]);
        items.into_iter().rfold(nil, |tail, head| self.values.build(Ctor::Cons, &[head, tail]))
    }

    fn range(&mut self, from: ValueId, to: ValueId) -> Option<ValueId> {
        let (&Constant::Word(word, from), &Constant::Word(_, to)) =
            (self.constant(from)?, self.constant(to)?)
        else {
            return None;
        };
        (to - from <= LONGEST_RANGE).then_some(())?;
        let items = (from..to).map(|item| self.values.scalar(Constant::Word(word, item))).collect();
        Some(self.list(items))
    }

    fn apply_function(&mut self, for_value: bool, sort: &Sort, operands: &[ValueId]) -> ValueId {
        match self.values.contents[operands[0] as usize].clone() {
            Contents::Closure(def, positions, captured) => {
                let mut args = operands[1..].to_vec();
                positions.iter().zip(captured.iter()).for_each(|(at, value)| args.insert(*at, *value));
                self.call(def, for_value, &args)
            }
            _ if for_value => self.sample(sort, Distribution::SMALL, FxBuildHasher.hash_one(operands)),
            _ => YES,
        }
    }

    fn call(&mut self, def: Def, for_value: bool, args: &[ValueId]) -> ValueId {
        if let Some(known) = self.calls.get(&(def, for_value)).and_then(|known| known.get(args)) {
            return *known;
        }
        if self.depth == 0 {
            self.steps = 0;
        }
        let is_within_limits = self.steps < MAX_STEPS && self.depth < MAX_DEPTH;
        let Some(definition) = self.view.definition(def).filter(|_| is_within_limits) else { return UNKNOWN };
        self.view.charge(12);
        self.depth += 1;
        let body = if for_value { definition.body.value } else { definition.body.returns };
        let result = with_stack(|| self.evaluate(body, args));
        self.depth -= 1;
        if result != UNKNOWN || self.depth == 0 {
            self.calls.entry((def, for_value)).or_default().insert(args.into(), result);
        }
        result
    }

    fn evaluate(&mut self, term: Term, params: &[ValueId]) -> ValueId {
        self.steps += 1;
        let node = self.view.logic.node(term);
        match (&node.head, &node.args[..]) {
            _ if self.steps > MAX_STEPS => UNKNOWN,
            (Head::Param(position), _) => params[*position],
            (Head::Op(Op::Ite), &[condition, then, otherwise]) => match self.evaluate(condition, params) {
                UNKNOWN => UNKNOWN,
                truth => with_stack(|| self.evaluate(if truth == YES { then } else { otherwise }, params)),
            },
            (Head::Op(op @ (Op::And | Op::Or)), operands) => {
                let neutral = ValueId::from(*op == Op::And);
                let mut values = operands.iter().map(|it| with_stack(|| self.evaluate(*it, params)));
                values.find(|value| *value != neutral).unwrap_or(neutral)
            }
            (head, &[only]) => {
                let arg = with_stack(|| self.evaluate(only, params));
                self.apply(head, &node.sort, &[arg])
            }
            (head, args) => {
                let args: Vec<_> = args.iter().map(|it| with_stack(|| self.evaluate(*it, params))).collect();
                self.apply(head, &node.sort, &args)
            }
        }
    }
}

/// What the kernel leaves to the solver even for constants.
fn on_words(op: Op, operands: &[Constant]) -> Option<Constant> {
    let &[Constant::Word(word, a), Constant::Word(_, b)] = operands else { return None };
    let (Op::Arithmetic(arithmetic) | Op::Overflows(arithmetic)) = op else { return None };
    let exact = match arithmetic {
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::Divide => a.checked_div(b),
        Arithmetic::Remainder => a.checked_rem(b),
    }?;
    Some(if let Op::Overflows(_) = op {
        Constant::Bool(!word.admits(exact))
    } else {
        Constant::Word(word, word.wrap(exact))
    })
}
