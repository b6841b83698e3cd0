//! The ways to build a value of each type, which the edge values and the random ones share.

use std::rc::Rc;

use flang_lang::callgraph;
use flang_lang::ir::{ConstructorId, DataId, DeclarationId, Field, FunctionId, Program, Type, Value};
use flang_lang::termination::Termination;
use proptest::strategy::BoxedStrategy;
use rustc_hash::{FxHashMap, FxHashSet};

use super::functions::Functions;
use super::scalars::Literals;

/// Bounds the length of lists, and how deeply recursive types and captures nest.
pub type Size = usize;

/// A recursive type may hold itself at new arguments in each field. Those past this many get no values.
const MOST_INSTANCES: usize = 64;

pub struct Domain<'p> {
    program: &'p Program,
    functions: Functions<'p>,
    is_recursive: FxHashMap<DataId, bool>,
    instances: FxHashMap<DataId, FxHashSet<Type>>,
    pub literals: Literals,
    pub known_edges: FxHashMap<(Type, Size), Rc<[Value]>>,
    pub known_strategies: FxHashMap<(Type, Size), Option<BoxedStrategy<Value>>>,
}

/// A place for a value: a parameter, a field or a capture.
#[derive(Clone)]
pub struct Part {
    pub ty: Type,
    pub size: Size,
    pub is_optional: bool,
}

/// A constructor, or a function with the positions of the parameters that it captures.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Builder {
    Data(ConstructorId),
    Closure(FunctionId, Vec<usize>),
}

impl Part {
    pub fn required(ty: Type, size: Size) -> Part {
        Part { ty, size, is_optional: false }
    }
}

impl Builder {
    pub fn build(&self, parts: Vec<Value>) -> Value {
        match self {
            Builder::Data(constructor) => Value::data(*constructor, parts),
            Builder::Closure(function, captured) => {
                Value::closure(*function, captured.iter().copied().zip(parts).collect())
            }
        }
    }
}

/// The list with this head and this tail. `None` if the tail is no list.
pub fn cons(parts: Vec<Value>) -> Option<Value> {
    let Ok([head, Value::List(mut list)]) = <[Value; 2]>::try_from(parts) else { return None };
    list.prepend(head);
    Some(Value::List(list))
}

impl<'p> Domain<'p> {
    pub fn new(program: &'p Program, termination: &'p Termination, declaration: DeclarationId) -> Self {
        Domain {
            program,
            functions: Functions::new(program, termination),
            is_recursive: FxHashMap::default(),
            instances: FxHashMap::default(),
            literals: Literals::among(program, &callgraph::reachable_from(program, declaration)),
            known_edges: FxHashMap::default(),
            known_strategies: FxHashMap::default(),
        }
    }

    /// For a record, a sum or a function type, with the fewest parts first. Whatever can nest
    /// without end has parts of a smaller size, and none at size 0.
    pub fn builders(&mut self, ty: &Type, size: Size) -> Vec<(Builder, Vec<Part>)> {
        let program = self.program;
        let mut builders = Vec::new();
        match ty {
            _ if ty.is_overgrown() => {}
            Type::Data(data, arguments) => {
                let is_recursive =
                    *self.is_recursive.entry(*data).or_insert_with(|| is_recursive(program, *data));
                let Some(size) = size.checked_sub(is_recursive.into()) else { return builders };
                if is_recursive && !self.follows(*data, ty) {
                    return builders;
                }
                for constructor in &program[*data].constructors {
                    let part = |it: &Field| Part {
                        ty: it.ty.instantiate(arguments),
                        size,
                        is_optional: it.optional,
                    };
                    let parts = program[*constructor].fields.iter().map(part).collect();
                    builders.push((Builder::Data(*constructor), parts));
                }
            }
            Type::Function(params, result) => {
                for (function, captures) in self.functions.with_signature(params, result) {
                    let (positions, types): (Vec<usize>, Vec<Type>) = captures.into_iter().unzip();
                    let parts = types.into_iter().map(|ty| Some(Part::required(ty, size.checked_sub(1)?)));
                    let parts: Option<_> = parts.collect();
                    builders.extend(parts.map(|parts| (Builder::Closure(function, positions), parts)));
                }
            }
            _ => {}
        }
        builders.sort_by_key(|(_, parts): &(_, Vec<Part>)| parts.len());
        builders
    }

    fn follows(&mut self, data: DataId, instance: &Type) -> bool {
        let followed = self.instances.entry(data).or_default();
        followed.contains(instance) || followed.len() < MOST_INSTANCES && followed.insert(instance.clone())
    }
}

pub fn is_recursive(program: &Program, data: DataId) -> bool {
    let held = types_within(program, program.field_types(data).collect(), false);
    held.iter().any(|ty| matches!(ty, Type::Data(inner, _) if *inner == data))
}

/// `types`, their parts, and the fields of the records and sums among them, as those are declared.
pub fn types_within<'p>(program: &'p Program, mut types: Vec<&'p Type>, in_functions: bool) -> Vec<&'p Type> {
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    while let Some(ty) = types.pop() {
        found.push(ty);
        match ty {
            Type::Function(..) if !in_functions => continue,
            Type::Data(data, _) if seen.insert(*data) => types.extend(program.field_types(*data)),
            _ => {}
        }
        types.extend(ty.parts());
    }
    found
}
