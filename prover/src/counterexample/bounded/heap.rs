//! Symbolic values. Each is a set of cases, of which the circuit picks one.

use std::rc::Rc;

use dashu_int::IBig;
use dashu_ratio::RBig;
use flang_lang::ir::{BigDecimal, Decimal, Value, WordType, with_stack};
use rustc_hash::FxHashMap;

use super::circuit::{Assignment, Bit, Circuit};
use super::input::{Bounds, Hole};
use crate::inputs::{Builder, Grammar, cons};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sym(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct HeadId(u32);

/// The outermost layer of a value.
pub enum Head {
    Scalar(Value),
    Nil,
    Cons,
    Built(Builder),
}

#[derive(PartialEq, Eq, Hash)]
enum HeadKey {
    Number(u64),
    Bool(bool),
    Word(WordType, i128),
    Decimal(Decimal),
    BigDecimal(BigDecimal),
    Integer(IBig),
    Fraction(RBig),
    Text(Vec<char>),
    Nothing,
    Built(Builder),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Case {
    pub guard: Bit,
    pub head: HeadId,
    pub parts: Rc<[Sym]>,
}

/// Sorted by head. Wherever the value is computed without failing, exactly one guard holds.
pub type Cases = Rc<[Case]>;

/// Merges and inputs are worked out only as deep as something looks into them.
enum Node {
    Ready(Cases),
    Merge(Rc<[(Bit, Sym)]>),
    Hole(Hole),
}

pub struct Heap<'g> {
    pub circuit: Circuit,
    pub(super) grammar: &'g Grammar,
    pub(super) bounds: Bounds,
    /// Some input was kept from being deeper or from holding a larger number.
    pub is_bound_reached: bool,
    /// Something looked at a number or a string of the input.
    pub has_scalars: bool,
    /// Units of work so far.
    pub work: u64,
    nodes: Vec<Node>,
    heads: Vec<Head>,
    head_index: FxHashMap<HeadKey, HeadId>,
    ready_index: FxHashMap<Cases, Sym>,
    merge_index: FxHashMap<Rc<[(Bit, Sym)]>, Sym>,
    no_parts: Rc<[Sym]>,
}

impl HeadId {
    pub const NIL: HeadId = HeadId(0);
    pub const CONS: HeadId = HeadId(1);
    pub const FALSE: HeadId = HeadId(2);
    pub const TRUE: HeadId = HeadId(3);
}

impl Sym {
    /// What a computation that always fails gives. It has no cases.
    pub const NONE: Sym = Sym(0);
}

impl<'g> Heap<'g> {
    pub fn new(grammar: &'g Grammar, bounds: Bounds) -> Self {
        let mut heap = Heap {
            circuit: Circuit::new(),
            grammar,
            bounds,
            is_bound_reached: false,
            has_scalars: false,
            work: 0,
            nodes: Vec::new(),
            heads: vec![Head::Nil, Head::Cons],
            head_index: FxHashMap::default(),
            ready_index: FxHashMap::default(),
            merge_index: FxHashMap::default(),
            no_parts: Rc::from([]),
        };
        heap.union(Vec::new());
        heap.lift(&Value::Bool(false));
        heap.lift(&Value::Bool(true));
        heap
    }

    pub fn head(&self, head: HeadId) -> &Head {
        &self.heads[head.0 as usize]
    }

    pub fn built(&mut self, builder: Builder) -> HeadId {
        self.intern(HeadKey::Built(builder.clone()), || Head::Built(builder))
    }

    fn intern(&mut self, key: HeadKey, head: impl FnOnce() -> Head) -> HeadId {
        *self.head_index.entry(key).or_insert_with(|| {
            self.heads.push(head());
            HeadId(self.heads.len() as u32 - 1)
        })
    }

    fn push(&mut self, node: Node) -> Sym {
        self.nodes.push(node);
        Sym(self.nodes.len() as u32 - 1)
    }

    pub fn hole(&mut self, hole: Hole) -> Sym {
        self.push(Node::Hole(hole))
    }

    pub fn construct(&mut self, head: HeadId, parts: &[Sym]) -> Sym {
        self.union(vec![Case { guard: Bit::TRUE, head, parts: parts.into() }])
    }

    pub fn lift(&mut self, value: &Value) -> Sym {
        let case = self.case_of(Bit::TRUE, value);
        self.union(vec![case])
    }

    pub fn case_of(&mut self, guard: Bit, value: &Value) -> Case {
        let mut composite = |builder, parts: Vec<&Value>| Case {
            guard,
            head: self.built(builder),
            parts: parts.into_iter().map(|part| with_stack(|| self.lift(part))).collect(),
        };
        let key = match value {
            Value::Data(data) => {
                return composite(Builder::Data(data.constructor), data.fields().iter().collect());
            }
            Value::Array(_) => unreachable!("no array leaves a machine"),
            Value::Closure(closure) => {
                let (positions, captures) = closure.captures().iter().map(|(at, value)| (*at, value)).unzip();
                return composite(Builder::Closure(closure.function, positions), captures);
            }
            Value::List(list) => {
                let Some((head, tail)) = list.split_first() else { return self.bare(guard, HeadId::NIL) };
                let parts = [head, &Value::List(tail)].map(|part| with_stack(|| self.lift(part)));
                return Case { guard, head: HeadId::CONS, parts: parts.into() };
            }
            Value::Number(number) if number.is_nan() => HeadKey::Number(f64::NAN.to_bits()),
            Value::Number(number) => HeadKey::Number(number.to_bits()),
            Value::Bool(flag) => HeadKey::Bool(*flag),
            Value::Decimal(decimal) => HeadKey::Decimal(*decimal),
            Value::BigDecimal(decimal) => HeadKey::BigDecimal(BigDecimal::clone(decimal)),
            Value::Word(word) => HeadKey::Word(word.ty(), word.value()),
            Value::Integer(integer) => HeadKey::Integer(integer.clone()),
            Value::Fraction(fraction) => HeadKey::Fraction(RBig::clone(fraction)),
            Value::Text(text) => HeadKey::Text(text.chars().to_vec()),
            Value::Nothing | Value::Absent => HeadKey::Nothing,
        };
        let head = self.intern(key, || Head::Scalar(value.clone()));
        self.bare(guard, head)
    }

    fn bare(&self, guard: Bit, head: HeadId) -> Case {
        Case { guard, head, parts: Rc::clone(&self.no_parts) }
    }

    pub fn flag(&mut self, bit: Bit) -> Sym {
        self.union(vec![self.bare(!bit, HeadId::FALSE), self.bare(bit, HeadId::TRUE)])
    }

    /// The condition under which `value` has this head.
    pub fn is(&mut self, head: HeadId, value: Sym) -> Bit {
        self.cases(value).iter().find(|case| case.head == head).map_or(Bit::FALSE, |case| case.guard)
    }

    /// The value with these cases, in which a head may repeat.
    pub fn union(&mut self, cases: Vec<Case>) -> Sym {
        let cases: Cases = self.gather(cases).into();
        self.ready_index.get(&cases).copied().unwrap_or_else(|| {
            let sym = self.push(Node::Ready(Rc::clone(&cases)));
            self.ready_index.insert(cases, sym);
            sym
        })
    }

    pub(super) fn gather(&mut self, mut cases: Vec<Case>) -> Vec<Case> {
        self.work += 1 + cases.len() as u64;
        cases.retain(|case| case.guard != Bit::FALSE);
        cases.sort_by_key(|case| case.head);
        let is_only = cases.first().map(|case| case.head) == cases.last().map(|case| case.head);
        let gathered = cases.chunk_by(|a, b| a.head == b.head).map(|alike| Case {
            guard: if is_only { Bit::TRUE } else { self.circuit.any(alike.iter().map(|case| case.guard)) },
            head: alike[0].head,
            parts: match alike {
                [first, ..] if alike.len() == 1 || first.parts.is_empty() => Rc::clone(&first.parts),
                _ => (0..alike[0].parts.len())
                    .map(|at| self.merge(alike.iter().map(|case| (case.guard, case.parts[at])).collect()))
                    .collect(),
            },
        });
        gathered.collect()
    }

    /// The one of `options` whose guard holds.
    pub fn merge(&mut self, mut options: Vec<(Bit, Sym)>) -> Sym {
        self.work += options.len() as u64;
        options.retain(|(guard, value)| *guard != Bit::FALSE && *value != Sym::NONE);
        let Some((_, first)) = options.first() else { return Sym::NONE };
        if options.iter().all(|(_, value)| value == first) {
            return *first;
        }
        self.merge_index.get(&options[..]).copied().unwrap_or_else(|| {
            let options: Rc<[_]> = options.into();
            let sym = self.push(Node::Merge(Rc::clone(&options)));
            self.merge_index.insert(options, sym);
            sym
        })
    }

    pub fn ready_cases(&self, value: Sym) -> Option<&Cases> {
        if let Node::Ready(cases) = &self.nodes[value.0 as usize] { Some(cases) } else { None }
    }

    pub fn cases(&mut self, value: Sym) -> Cases {
        let cases: Cases = match &self.nodes[value.0 as usize] {
            Node::Ready(cases) => return Rc::clone(cases),
            Node::Hole(hole) => self.open(&hole.clone()).into(),
            Node::Merge(options) => {
                let mut cases = Vec::new();
                for (guard, option) in Rc::clone(options).iter() {
                    for case in with_stack(|| self.cases(*option)).iter() {
                        cases.push(Case { guard: self.circuit.and(*guard, case.guard), ..case.clone() });
                    }
                }
                let mut cases = self.gather(cases);
                if let [first, second] = &mut cases[..] {
                    first.guard = !second.guard;
                }
                cases.into()
            }
        };
        self.nodes[value.0 as usize] = Node::Ready(Rc::clone(&cases));
        cases
    }

    pub fn assemble(&self, head: HeadId, parts: Vec<Value>) -> Option<Value> {
        Some(match self.head(head) {
            Head::Scalar(value) => value.clone(),
            Head::Nil => Value::list([]),
            Head::Built(builder) => builder.build(parts),
            Head::Cons => cons(parts)?,
        })
    }

    /// What an input is under `assignment`. A part that nothing looked at is as small as can be.
    pub fn read(&self, input: Sym, assignment: &Assignment) -> Option<Value> {
        match &self.nodes[input.0 as usize] {
            Node::Hole(hole) => Some(self.grammar.least_value(hole.symbol)),
            Node::Merge(options) => {
                self.read(options.iter().find(|(guard, _)| assignment.holds(*guard))?.1, assignment)
            }
            Node::Ready(cases) => {
                let case = cases.iter().find(|case| assignment.holds(case.guard))?;
                let parts = case.parts.iter().map(|part| with_stack(|| self.read(*part, assignment)));
                self.assemble(case.head, parts.collect::<Option<_>>()?)
            }
        }
    }
}
