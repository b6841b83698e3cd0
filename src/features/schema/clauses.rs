//! Preconditions read by their structure. Whatever is taken from a clause follows from it, and a
//! clause counts as expressed only if it follows from what was taken.

use flang_lang::eval::apply_prim;
use flang_lang::ir::{
    Comparison, Connective, ConstructorId, EachKind, ExprId, ExprKind, FunctionId, Imperative, Literal, Prim,
    Program, Slot, Type, Value, from_bytes, with_stack,
};
use rustc_hash::FxHashMap;

use super::limits::{Amount, Limits, Range};

/// Helpers are read through, and may be recursive.
const MAX_VISITS: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    Whole,
    Part,
    Nothing,
}

/// Adds what `condition` says to `limits`, whose parts are the parameters of `function`.
pub fn read(program: &Program, function: FunctionId, condition: ExprId, limits: &mut Limits) -> Coverage {
    let parameter = |at: usize| (Slot(at as u32), Operand::Place(vec![Step::Part(at)]));
    let known = (0..program[function].scope.arity).map(parameter).collect();
    let reading = Reader { program, visits: 0 }.condition(condition, true, &known);
    let coverage = match (reading.is_whole, reading.facts.is_empty()) {
        (true, _) => Coverage::Whole,
        (false, false) => Coverage::Part,
        (false, true) => Coverage::Nothing,
    };
    reading.facts.into_iter().for_each(|fact| fact.add_to(limits));
    coverage
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Part(usize),
    EveryItem,
}

type Path = Vec<Step>;
type Known = FxHashMap<Slot, Operand>;

#[derive(Clone)]
enum Operand {
    Constant(Value),
    Place(Path),
    Length(Path),
    /// Of a string in UTF-8.
    Bytes(Path),
}

struct Fact {
    path: Path,
    rule: Rule,
    /// "All are 1 or all are 2" is not "each is 1 or 2", so such a fact joins no choice.
    is_quantified: bool,
}

enum Rule {
    Bound { comparison: Comparison, amount: Amount, is_ordered: bool },
    Length(Comparison, Amount),
    Among(Vec<Value>),
    Except(Vec<Value>),
    Variants(Vec<ConstructorId>),
}

impl Fact {
    fn add_to(self, root: &mut Limits) {
        let limits = self.path.iter().fold(root, |limits, step| match step {
            Step::Part(position) => limits.parts.entry(*position).or_default(),
            Step::EveryItem => limits.items.get_or_insert_default(),
        });
        match self.rule {
            Rule::Bound { comparison, amount, is_ordered } => {
                limits.range.narrow(comparison, amount);
                limits.is_ordered |= is_ordered;
            }
            Rule::Length(comparison, amount) => limits.length.narrow(comparison, amount),
            Rule::Among(values) => intersect(&mut limits.among, values),
            Rule::Except(values) => limits.except.extend(values),
            Rule::Variants(variants) => intersect(&mut limits.variants, variants),
        }
    }
}

fn intersect<T: PartialEq>(choice: &mut Option<Vec<T>>, other: Vec<T>) {
    match choice {
        Some(choice) => choice.retain(|option| other.contains(option)),
        None => *choice = Some(other),
    }
}

#[derive(Default)]
struct Reading {
    facts: Vec<Fact>,
    is_whole: bool,
}

impl Reading {
    fn of(path: Path, rule: Rule) -> Reading {
        Reading { facts: vec![Fact { path, rule, is_quantified: false }], is_whole: true }
    }

    fn and(mut self, other: Reading) -> Reading {
        self.facts.extend(other.facts);
        Reading { facts: self.facts, is_whole: self.is_whole && other.is_whole }
    }

    /// Only two choices for one place make a choice again.
    fn or(self, other: Reading) -> Option<Reading> {
        let ([left], [right]) = (&self.facts[..], &other.facts[..]) else { return None };
        if left.path != right.path || left.is_quantified || right.is_quantified {
            return None;
        }
        let rule = match (&left.rule, &right.rule) {
            (Rule::Among(left), Rule::Among(right)) => Rule::Among([&left[..], right].concat()),
            (Rule::Variants(left), Rule::Variants(right)) => Rule::Variants([&left[..], right].concat()),
            _ => return None,
        };
        Some(Reading { is_whole: self.is_whole && other.is_whole, ..Reading::of(left.path.clone(), rule) })
    }
}

struct Reader<'p> {
    program: &'p Program,
    visits: usize,
}

impl Reader<'_> {
    /// What it takes for `expr` to give `holds`.
    fn condition(&mut self, expr: ExprId, holds: bool, known: &Known) -> Reading {
        self.visit(|reader| reader.try_condition(expr, holds, known)).unwrap_or_default()
    }

    fn visit<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.visits += 1;
        (self.visits <= MAX_VISITS).then(|| with_stack(|| work(self)))?
    }

    fn try_condition(&mut self, expr: ExprId, holds: bool, known: &Known) -> Option<Reading> {
        match &self.program[expr].kind {
            ExprKind::Logic { connective, left, right } => {
                let left = self.condition(*left, holds != (*connective == Connective::Implies), known);
                let right = self.condition(*right, holds, known);
                if holds == (*connective == Connective::And) { Some(left.and(right)) } else { left.or(right) }
            }
            ExprKind::Prim { op: Prim::Not, args } => Some(self.condition(args[0], !holds, known)),
            ExprKind::Prim { op, args } => {
                let operands = self.operands(args, known)?;
                self.test(*op, operands, holds)
            }
            ExprKind::Is { value, constructor } => {
                let path = self.place(*value, known)?;
                Some(self.variant(path, *constructor, holds))
            }
            ExprKind::Each { kind: EachKind::ForAll, list, item, body } if holds => {
                self.for_all(*list, *item, *body, known)
            }
            ExprKind::Let { .. } | ExprKind::Call { .. } => {
                let (body, known) = self.enter(expr, known)?;
                Some(self.condition(body, holds, &known))
            }
            _ => match self.operand(expr, known)? {
                Operand::Place(path) => Some(Reading::of(path, Rule::Among(vec![Value::Bool(holds)]))),
                Operand::Constant(value) => {
                    Some(Reading { facts: Vec::new(), is_whole: value == Value::Bool(holds) })
                }
                _ => None,
            },
        }
    }

    fn for_all(&mut self, list: ExprId, item: Slot, body: ExprId, known: &Known) -> Option<Reading> {
        let items = [self.place(list, known)?, vec![Step::EveryItem]].concat();
        // Two items of one list would be taken for the same.
        if known.values().any(|other| matches!(other, Operand::Place(path) if path.starts_with(&items))) {
            return None;
        }
        let mut known = known.clone();
        known.insert(item, Operand::Place(items.clone()));
        let Reading { mut facts, is_whole } = self.condition(body, true, &known);
        // What is said of anything else need not hold if the list is empty.
        let said = facts.len();
        facts.retain(|fact| fact.path.starts_with(&items));
        facts.iter_mut().for_each(|fact| fact.is_quantified = true);
        Some(Reading { is_whole: is_whole && facts.len() == said, facts })
    }

    fn test(&self, op: Prim, operands: Vec<Operand>, holds: bool) -> Option<Reading> {
        use Operand::{Constant, Place};
        match (op, &operands[..]) {
            (Prim::Compare(order), [subject, Constant(value)]) => bound(subject, order, value, holds),
            (Prim::Compare(order), [Constant(value), subject]) => {
                bound(subject, mirrored(order), value, holds)
            }
            (Prim::Equal | Prim::NotEqual, [subject, Constant(value)] | [Constant(value), subject]) => {
                self.equality(subject, value, holds == (op == Prim::Equal))
            }
            (Prim::IsEmpty, [Place(path)]) => Some(emptiness(path, holds)),
            (Prim::Contains, [Constant(Value::List(list)), subject @ Place(_)]) => {
                let mut each = list.iter().map(|value| self.equality(subject, value, holds));
                let first = each.next()??;
                each.try_fold(first, |all, next| if holds { all.or(next?) } else { Some(all.and(next?)) })
            }
            _ => None,
        }
    }

    fn equality(&self, subject: &Operand, value: &Value, holds: bool) -> Option<Reading> {
        match (subject, value) {
            (Operand::Place(path), Value::List(list)) if list.is_empty() => Some(emptiness(path, holds)),
            (Operand::Place(path), Value::Data(data)) if data.fields().is_empty() => {
                Some(self.variant(path.clone(), data.constructor, holds))
            }
            (Operand::Place(path), _) => choice(path, value, holds),
            _ if holds => {
                let end = |comparison| bound(subject, comparison, value, true);
                Some(end(Comparison::AtLeast)?.and(end(Comparison::AtMost)?))
            }
            _ if Amount::of(value)?.exact.is_zero() => bound(subject, Comparison::Greater, value, true),
            _ => None,
        }
    }

    fn variant(&self, path: Path, constructor: ConstructorId, holds: bool) -> Reading {
        let all = self.program[self.program[constructor].data].constructors.iter().copied();
        Reading::of(path, Rule::Variants(all.filter(|other| (*other == constructor) == holds).collect()))
    }

    /// The body of a binding or of a called function, and what is known there.
    fn enter(&mut self, expr: ExprId, known: &Known) -> Option<(ExprId, Known)> {
        match &self.program[expr].kind {
            ExprKind::Let { slot, value, body } => {
                let mut inner = known.clone();
                inner.insert(*slot, self.operand(*value, known)?);
                Some((*body, inner))
            }
            ExprKind::Call { function, args, .. } if self.program[*function].scope.requires.is_empty() => {
                let inner = (0..).map(Slot).zip(self.operands(args, known)?).collect();
                Some((self.program[*function].body, inner))
            }
            _ => None,
        }
    }

    fn place(&mut self, expr: ExprId, known: &Known) -> Option<Path> {
        if let Operand::Place(path) = self.operand(expr, known)? { Some(path) } else { None }
    }

    fn operands(&mut self, exprs: &[ExprId], known: &Known) -> Option<Vec<Operand>> {
        exprs.iter().map(|expr| self.operand(*expr, known)).collect()
    }

    fn operand(&mut self, expr: ExprId, known: &Known) -> Option<Operand> {
        self.visit(|reader| reader.try_operand(expr, known))
    }

    fn try_operand(&mut self, expr: ExprId, known: &Known) -> Option<Operand> {
        let program = self.program;
        Some(match &program[expr].kind {
            ExprKind::Literal(Literal::Text(bytes)) if program.dialect.conventions().is_imperative => {
                Operand::Constant(Value::text(&from_bytes(bytes.chars())))
            }
            ExprKind::Literal(literal) => Operand::Constant(literal.into()),
            ExprKind::Local(slot) => known.get(slot)?.clone(),
            ExprKind::Refine { value } => self.operand(*value, known)?,
            ExprKind::Let { .. } | ExprKind::Call { .. } => {
                let (body, known) = self.enter(expr, known)?;
                self.operand(body, &known)?
            }
            ExprKind::Field { record, constructor, position } => {
                let constructor = &program[*constructor];
                if !program[constructor.data].is_record || constructor.fields[*position].optional {
                    return None;
                }
                Operand::Place([self.place(*record, known)?, vec![Step::Part(*position)]].concat())
            }
            ExprKind::Construct { constructor, .. } if program[*constructor].fields.is_empty() => {
                Operand::Constant(Value::data(*constructor, Vec::new()))
            }
            ExprKind::List(items) => Operand::Constant(Value::list(constants(self.operands(items, known)?)?)),
            ExprKind::Prim { op, args } => match (op, &self.operands(args, known)?[..]) {
                (Prim::Length, [Operand::Place(path)]) => Operand::Length(path.clone()),
                (Prim::Imperative(Imperative::Length), [Operand::Place(path)]) => match program[args[0]].ty {
                    Type::Text => Operand::Bytes(path.clone()),
                    _ => Operand::Length(path.clone()),
                },
                // A schema may refuse the strings that are equal to a literal only up to a zero byte.
                (Prim::Imperative(Imperative::Key), [value @ Operand::Place(_)]) => value.clone(),
                (Prim::Imperative(_), _) => return None,
                (Prim::ToWord(word), [length @ Operand::Length(_)]) if word.bits == 64 => length.clone(),
                (_, operands) => {
                    let types: Vec<_> = args.iter().map(|arg| program[*arg].ty.clone()).collect();
                    Operand::Constant(apply_prim(*op, &types, &constants(operands.to_vec())?)?)
                }
            },
            _ => return None,
        })
    }
}

fn constants(operands: Vec<Operand>) -> Option<Vec<Value>> {
    let value = |operand| if let Operand::Constant(value) = operand { Some(value) } else { None };
    operands.into_iter().map(value).collect()
}

fn bound(subject: &Operand, comparison: Comparison, value: &Value, holds: bool) -> Option<Reading> {
    let comparison = if holds { comparison } else { negated(comparison) };
    let amount = Amount::of(value)?;
    match subject {
        Operand::Place(path) => {
            Some(Reading::of(path.clone(), Rule::Bound { comparison, amount, is_ordered: holds }))
        }
        Operand::Length(path) => Some(Reading::of(path.clone(), Rule::Length(comparison, amount))),
        // JSON Schema counts characters, which agrees with bytes only on whether there are any.
        Operand::Bytes(path) => {
            let mut range = Range::default();
            range.narrow(comparison, amount.clone());
            let (least, greatest) = range.counts(0);
            (least <= Some(1) && greatest <= Some(0))
                .then(|| Reading::of(path.clone(), Rule::Length(comparison, amount)))
        }
        Operand::Constant(_) => None,
    }
}

fn emptiness(path: &Path, is_empty: bool) -> Reading {
    let comparison = if is_empty { Comparison::AtMost } else { Comparison::Greater };
    Reading::of(path.clone(), Rule::Length(comparison, Amount::whole(0)))
}

fn choice(path: &Path, value: &Value, holds: bool) -> Option<Reading> {
    if !matches!(value, Value::Text(_) | Value::Bool(_) | Value::Number(_)) {
        Amount::of(value)?;
    }
    // The language tells 0 from −0, and JSON Schema does not.
    let is_whole = !matches!(value, Value::Number(0.0));
    match holds {
        true => Some(Reading { is_whole, ..Reading::of(path.clone(), Rule::Among(vec![value.clone()])) }),
        false => is_whole.then(|| Reading::of(path.clone(), Rule::Except(vec![value.clone()]))),
    }
}

/// With the operands swapped.
fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::Greater => Comparison::Less,
        Comparison::AtLeast => Comparison::AtMost,
    }
}

fn negated(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::AtLeast,
        Comparison::AtMost => Comparison::Greater,
        Comparison::Greater => Comparison::AtMost,
        Comparison::AtLeast => Comparison::Less,
    }
}
