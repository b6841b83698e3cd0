//! The input types of a declaration as a tree grammar: a finite table of the ways to make their values.

use dashu_int::IBig;
use dashu_ratio::RBig;
use flang_lang::ir::{Decimal, DeclarationId, Program, Type, Value, Word, with_stack};
use flang_lang::termination::Termination;
use rustc_hash::FxHashMap;

use super::domain::{Builder, Domain, Size, cons};

/// Polymorphic recursion makes types without end. Those past this many get no values.
const MOST_SYMBOLS: usize = 300;
const MOST_TYPE_NODES: usize = 60;
/// Records of records can make even the smallest value of a type astronomical.
const MOST_LEAST_SIZE: usize = 5000;

pub type NonterminalId = usize;

pub struct Grammar {
    symbols: Vec<Nonterminal>,
    /// One for each parameter.
    pub inputs: Vec<NonterminalId>,
}

/// A type, or the same type as that of an optional field.
pub struct Nonterminal {
    pub ty: Type,
    /// Plainest first. Each can be completed to a finite value.
    pub productions: Vec<Production>,
    /// The production of a smallest value, and that value's size.
    least: Option<(usize, usize)>,
}

pub struct Production {
    pub maker: Maker,
    pub parts: Vec<NonterminalId>,
    /// What the production adds to the size of a value.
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

impl Production {
    fn blank(value: Value) -> Self {
        Self { maker: Maker::Blank(value), parts: Vec::new(), cost: 0 }
    }
}

impl Maker {
    pub fn make(&self, parts: Vec<Value>) -> Value {
        match self {
            Maker::Scalar(value) | Maker::Blank(value) => value.clone(),
            Maker::Built(builder) => builder.build(parts),
            Maker::Cons => cons(parts).unwrap_or_else(|| unreachable!("a list is made of a head and a list")),
        }
    }
}

impl Nonterminal {
    /// The number `offset` away from the one that `production` makes, if this type has it.
    pub fn near_edge(&self, production: usize, offset: i32) -> Option<Value> {
        let Maker::Scalar(edge) = &self.productions[production].maker else { return None };
        match (edge, &self.ty) {
            (Value::Number(edge), Type::Number(kind)) => {
                Some(edge + f64::from(offset)).filter(|near| kind.admits(*near)).map(Value::Number)
            }
            (Value::Integer(edge), ty) => Some(edge + offset)
                .filter(|near| *ty != Type::ExactNatural || *near >= IBig::ZERO)
                .map(Value::Integer),
            (Value::Decimal(edge), _) => {
                Some(Value::Decimal(Decimal { count: edge.count.checked_add(offset.into())?, ..*edge }))
            }
            (Value::BigDecimal(edge), _) => Some(Value::big_decimal(&edge.count + offset, edge.scale)),
            (Value::Word(it), _) => Some(Value::Word(Word::new(it.ty(), it.value() + i128::from(offset)))),
            _ => None,
        }
    }

    /// `count` as a value of this type, if it is numeric and has one.
    pub fn counted(&self, count: usize) -> Option<Value> {
        match self.ty {
            Type::Number(_) | Type::Param(_) => Some(Value::Number(count as f64)),
            Type::BigInteger | Type::SignedExact | Type::ExactNatural => Some(Value::Integer(count.into())),
            Type::Fraction => Some(Value::fraction(RBig::from(count))),
            Type::Decimal(_) | Type::BigDecimal(_) => Value::decimal_in(&self.ty, count.into()),
            Type::Word(ty) if ty.admits(count as i128) => Some(Value::Word(Word::new(ty, count as i128))),
            _ => None,
        }
    }
}

impl std::ops::Index<NonterminalId> for Grammar {
    type Output = Nonterminal;

    fn index(&self, symbol: NonterminalId) -> &Nonterminal {
        &self.symbols[symbol]
    }
}

impl Grammar {
    /// `None` if no value can be made for some parameter.
    pub fn new(program: &Program, termination: &Termination, declaration: DeclarationId) -> Option<Grammar> {
        let mut domain = Domain::new(program, termination, declaration);
        let mut table = SymbolTable::default();
        let inputs = program.scope(declaration).params().iter().map(|it| table.id(&it.ty, false)).collect();
        let mut symbols = Vec::new();
        while let Some((ty, is_optional)) = table.types.get(symbols.len()).cloned() {
            let is_followed = symbols.len() < MOST_SYMBOLS && !ty.is_larger_than(MOST_TYPE_NODES);
            let mut productions =
                if is_followed { productions(&mut domain, &mut table, &ty) } else { Vec::new() };
            if is_optional {
                productions.splice(0..0, [Value::Absent, Value::Nothing].map(Production::blank));
            }
            symbols.push(Nonterminal { ty, productions, least: None });
        }
        let mut grammar = Grammar { symbols, inputs };
        grammar.keep_finite_productions();
        grammar.inputs.iter().all(|symbol| grammar[*symbol].least.is_some()).then_some(grammar)
    }

    fn keep_finite_productions(&mut self) {
        self.find_least();
        let is_finite: Vec<bool> = self.symbols.iter().map(|symbol| symbol.least.is_some()).collect();
        for symbol in &mut self.symbols {
            symbol.productions.retain(|production| production.parts.iter().all(|part| is_finite[*part]));
            symbol.least = None;
        }
        self.find_least();
    }

    fn find_least(&mut self) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for id in (0..self.symbols.len()).rev() {
                let is_finite = |it: &Production| it.parts.iter().all(|part| self[*part].least.is_some());
                let finite = self[id].productions.iter().enumerate().filter(|(_, it)| is_finite(it));
                let least = finite.map(|(at, it)| (at, self.least_size_of(it))).min_by_key(|(_, size)| *size);
                let least = least.filter(|(_, size)| *size <= MOST_LEAST_SIZE);
                has_changed |= std::mem::replace(&mut self.symbols[id].least, least) != least;
            }
        }
    }

    pub fn least_size(&self, symbol: NonterminalId) -> usize {
        self[symbol].least.map_or(usize::MAX, |(_, size)| size)
    }

    pub fn least_size_of(&self, production: &Production) -> usize {
        let sizes = production.parts.iter().map(|part| self.least_size(*part));
        sizes.fold(production.cost, usize::saturating_add)
    }

    pub fn least_value(&self, symbol: NonterminalId) -> Value {
        let Some((at, _)) = self[symbol].least else { unreachable!("only symbols with values are parts") };
        let Production { maker, parts, .. } = &self[symbol].productions[at];
        maker.make(parts.iter().map(|part| with_stack(|| self.least_value(*part))).collect())
    }

    pub fn has_recursion(&self) -> bool {
        let holds_itself =
            |(id, it): (usize, &Nonterminal)| it.productions.iter().any(|it| it.parts.contains(&id));
        self.symbols.iter().enumerate().any(holds_itself)
    }

    /// Whether values of `symbol` come in more than one size.
    pub fn can_grow(&self, symbol: NonterminalId) -> bool {
        self[symbol].productions.iter().any(|production| !production.parts.is_empty())
    }
}

#[derive(Default)]
struct SymbolTable {
    /// Each with whether it is that of an optional field.
    types: Vec<(Type, bool)>,
    ids: FxHashMap<(Type, bool), NonterminalId>,
}

impl SymbolTable {
    fn id(&mut self, ty: &Type, is_optional: bool) -> NonterminalId {
        *self.ids.entry((ty.clone(), is_optional)).or_insert_with(|| {
            self.types.push((ty.clone(), is_optional));
            self.types.len() - 1
        })
    }
}

fn productions(domain: &mut Domain, table: &mut SymbolTable, ty: &Type) -> Vec<Production> {
    match ty {
        Type::List(item) => {
            let parts = vec![table.id(item, false), table.id(ty, false)];
            vec![Production::blank(Value::list([])), Production { maker: Maker::Cons, parts, cost: 1 }]
        }
        Type::Data(..) | Type::Function(..) => (domain.builders(ty, Size::MAX).into_iter())
            .map(|(builder, parts)| Production {
                maker: Maker::Built(builder),
                cost: usize::from(!parts.is_empty()),
                parts: parts.iter().map(|part| table.id(&part.ty, part.is_optional)).collect(),
            })
            .collect(),
        _ => (domain.literals.edges(ty).into_iter().enumerate())
            .map(|(rank, edge)| Production {
                maker: Maker::Scalar(edge),
                parts: Vec::new(),
                // The rarer values come in batches, or the last of them would never be reached.
                cost: if *ty == Type::Bool { 0 } else { rank.min(2 + rank / 4) },
            })
            .collect(),
    }
}
