//! The input types of a declaration as a finite table of the ways to make their values.

use dashu_int::IBig;
use dashu_ratio::RBig;
use flang_lang::ir::{Decimal, DeclarationId, Program, Type, Value, Word, with_stack};
use flang_lang::termination::Termination;
use rustc_hash::FxHashMap;

use super::domain::{Builder, Domain, Size};

/// Polymorphic recursion makes types without end. Those past this many get no values.
const MOST_KINDS: usize = 300;
const MOST_TYPE_NODES: usize = 60;
/// Records of records can make even the smallest value of a type astronomical.
const MOST_LEAST_SIZE: usize = 5000;

pub type KindId = usize;

pub struct Grammar {
    kinds: Vec<Kind>,
    /// One for each parameter.
    pub inputs: Vec<KindId>,
}

pub struct Kind {
    pub ty: Type,
    /// Plainest first. Each can be completed to a finite value.
    pub forms: Vec<Form>,
    /// The form of a smallest value, and that value's size.
    least: Option<(usize, usize)>,
}

pub struct Form {
    pub maker: Maker,
    pub parts: Vec<KindId>,
    /// What the form adds to the size of a value.
    pub cost: usize,
}

pub enum Maker {
    /// One of the edge values of a scalar type.
    Scalar(Value),
    /// The empty list, or an optional field that holds no value.
    Blank(Value),
    /// From a head and a tail.
    Cons,
    Built(Builder),
}

impl Maker {
    pub fn make(&self, parts: Vec<Value>) -> Value {
        match self {
            Maker::Scalar(value) | Maker::Blank(value) => value.clone(),
            Maker::Built(builder) => builder.build(parts),
            Maker::Cons => match <[Value; 2]>::try_from(parts) {
                Ok([head, Value::List(mut list)]) => {
                    list.prepend(head);
                    Value::List(list)
                }
                _ => unreachable!("a list is made of a head and a list"),
            },
        }
    }
}

impl Kind {
    /// The number `offset` away from the one that `form` makes, if this type has it.
    pub fn near_edge(&self, form: usize, offset: i32) -> Option<Value> {
        let Maker::Scalar(edge) = &self.forms[form].maker else { return None };
        match (edge, &self.ty) {
            (Value::Number(edge), Type::Number(kind)) => {
                Some(edge + f64::from(offset)).filter(|near| kind.admits(*near)).map(Value::Number)
            }
            (Value::Integer(edge), ty) => Some(edge + offset)
                .filter(|near| *ty == Type::BigInteger || *near >= IBig::ZERO)
                .map(Value::Integer),
            (Value::Decimal(edge), _) => {
                Some(Value::Decimal(Decimal { count: edge.count.checked_add(offset.into())?, ..*edge }))
            }
            (Value::Word(edge), _) => {
                Some(Value::Word(Word::new(edge.ty(), edge.value() + i128::from(offset))))
            }
            _ => None,
        }
    }

    /// `count` as a value of this type, if it is numeric and has one.
    pub fn counted(&self, count: usize) -> Option<Value> {
        match self.ty {
            Type::Number(_) | Type::Param(_) => Some(Value::Number(count as f64)),
            Type::BigInteger | Type::ExactNatural => Some(Value::Integer(count.into())),
            Type::Fraction => Some(Value::fraction(RBig::from(count))),
            Type::Decimal(scale) => Some(Value::Decimal(Decimal { count: count.try_into().ok()?, scale })),
            Type::Word(word) if word.admits(count as i128) => {
                Some(Value::Word(Word::new(word, count as i128)))
            }
            _ => None,
        }
    }
}

impl std::ops::Index<KindId> for Grammar {
    type Output = Kind;

    fn index(&self, kind: KindId) -> &Kind {
        &self.kinds[kind]
    }
}

impl Grammar {
    /// `None` if no value can be made for some parameter.
    pub fn new(program: &Program, termination: &Termination, declaration: DeclarationId) -> Option<Grammar> {
        let mut domain = Domain::new(program, termination, declaration);
        let mut names = Names::default();
        let inputs =
            program.scope(declaration).params().iter().map(|param| names.id(&param.ty, false)).collect();
        let mut kinds = Vec::new();
        while let Some((ty, is_optional)) = names.types.get(kinds.len()).cloned() {
            let is_followed = kinds.len() < MOST_KINDS && !ty.is_larger_than(MOST_TYPE_NODES);
            let mut forms = if is_followed { forms(&mut domain, &mut names, &ty) } else { Vec::new() };
            if is_optional {
                let blank = |value| Form { maker: Maker::Blank(value), parts: Vec::new(), cost: 0 };
                forms.splice(0..0, [Value::Absent, Value::Nothing].map(blank));
            }
            kinds.push(Kind { ty, forms, least: None });
        }
        let mut grammar = Grammar { kinds, inputs };
        grammar.keep_finite_forms();
        grammar.inputs.iter().all(|kind| grammar[*kind].least.is_some()).then_some(grammar)
    }

    fn keep_finite_forms(&mut self) {
        self.find_least();
        let is_finite: Vec<bool> = self.kinds.iter().map(|kind| kind.least.is_some()).collect();
        for kind in &mut self.kinds {
            kind.forms.retain(|form| form.parts.iter().all(|part| is_finite[*part]));
            kind.least = None;
        }
        self.find_least();
    }

    fn find_least(&mut self) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for id in (0..self.kinds.len()).rev() {
                let finite = self[id].forms.iter().enumerate();
                let finite =
                    finite.filter(|(_, form)| form.parts.iter().all(|part| self[*part].least.is_some()));
                let least =
                    finite.map(|(at, form)| (at, self.least_size_of(form))).min_by_key(|(_, size)| *size);
                let least = least.filter(|(_, size)| *size <= MOST_LEAST_SIZE);
                has_changed |= std::mem::replace(&mut self.kinds[id].least, least) != least;
            }
        }
    }

    pub fn least_size(&self, kind: KindId) -> usize {
        self[kind].least.map_or(usize::MAX, |(_, size)| size)
    }

    pub fn least_size_of(&self, form: &Form) -> usize {
        form.parts.iter().fold(form.cost, |size, part| size.saturating_add(self.least_size(*part)))
    }

    pub fn least_value(&self, kind: KindId) -> Value {
        let Some((form, _)) = self[kind].least else { unreachable!("only kinds with values are parts") };
        let form = &self[kind].forms[form];
        form.maker.make(form.parts.iter().map(|part| with_stack(|| self.least_value(*part))).collect())
    }

    /// Whether values of `kind` come in more than one size.
    pub fn can_grow(&self, kind: KindId) -> bool {
        self[kind].forms.iter().any(|form| !form.parts.is_empty())
    }
}

#[derive(Default)]
struct Names {
    /// Each with whether it is that of an optional field.
    types: Vec<(Type, bool)>,
    ids: FxHashMap<(Type, bool), KindId>,
}

impl Names {
    fn id(&mut self, ty: &Type, is_optional: bool) -> KindId {
        *self.ids.entry((ty.clone(), is_optional)).or_insert_with(|| {
            self.types.push((ty.clone(), is_optional));
            self.types.len() - 1
        })
    }
}

fn forms(domain: &mut Domain, names: &mut Names, ty: &Type) -> Vec<Form> {
    match ty {
        Type::List(item) => vec![
            Form { maker: Maker::Blank(Value::list([])), parts: Vec::new(), cost: 0 },
            Form { maker: Maker::Cons, parts: vec![names.id(item, false), names.id(ty, false)], cost: 1 },
        ],
        Type::Data(..) | Type::Function(..) => (domain.builders(ty, Size::MAX).into_iter())
            .map(|(builder, parts)| Form {
                maker: Maker::Built(builder),
                cost: usize::from(!parts.is_empty()),
                parts: parts.iter().map(|part| names.id(&part.ty, part.is_optional)).collect(),
            })
            .collect(),
        _ => (domain.literals.edges(ty).into_iter().enumerate())
            .map(|(rank, edge)| Form {
                maker: Maker::Scalar(edge),
                parts: Vec::new(),
                // The rarer values come in batches, or the last of them would never be reached.
                cost: if *ty == Type::Bool { 0 } else { rank.min(2 + rank / 4) },
            })
            .collect(),
    }
}
