//! Sorts: base types with no type parameters left to fill in.

use std::rc::Rc;

use flang_lang::ir::{ConstructorId, DataId, Program, Type, WordType};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Bool,
    Nothing,
    /// Every binary64. Refinements are predicates, never sorts.
    Number,
    Integer,
    Rational,
    Word(WordType),
    Text,
    List(Rc<Sort>),
    /// What an optional field holds: `ничто` or a value.
    Optional(Rc<Sort>),
    /// The arguments are base types.
    Data(DataId, Rc<[Type]>),
    Function(Rc<[Sort]>, Rc<Sort>),
    /// A type parameter of the claim being proved: any set of values.
    Opaque(u32),
}

/// A constructor of a list, an optional field or a declared type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ctor {
    Nil,
    Cons,
    Null,
    Present,
    Declared(ConstructorId),
}

impl Sort {
    pub fn of(ty: &Type) -> Sort {
        match ty {
            Type::Number(_) => Sort::Number,
            // A decimal is its count.
            Type::Decimal(_) | Type::BigDecimal(_) => Sort::Integer,
            Type::ExactNatural | Type::BigInteger | Type::SignedExact => Sort::Integer,
            Type::Fraction => Sort::Rational,
            Type::Word(word) => Sort::Word(*word),
            Type::Text => Sort::Text,
            Type::Bool => Sort::Bool,
            Type::Nothing => Sort::Nothing,
            Type::List(item) => Sort::of(item).list(),
            Type::Data(data, arguments) => Sort::Data(*data, arguments.iter().map(Type::erase).collect()),
            Type::Function(params, result) => {
                Sort::Function(params.iter().map(Sort::of).collect(), Rc::new(Sort::of(result)))
            }
            Type::Param(position) => Sort::Opaque(*position),
        }
    }

    pub fn list(self) -> Sort {
        Sort::List(Rc::new(self))
    }

    pub fn item(&self) -> Option<&Sort> {
        if let Sort::List(item) = self { Some(item) } else { None }
    }

    /// Empty unless the sort is a datatype.
    pub fn constructors(&self, program: &Program) -> Vec<Ctor> {
        match self {
            Sort::List(_) => vec![Ctor::Nil, Ctor::Cons],
            Sort::Optional(_) => vec![Ctor::Null, Ctor::Present],
            Sort::Data(data, _) => program[*data].constructors.iter().copied().map(Ctor::Declared).collect(),
            _ => Vec::new(),
        }
    }

    pub fn has(&self, program: &Program, ctor: Ctor) -> bool {
        match (self, ctor) {
            (Sort::Data(data, _), Ctor::Declared(id)) => {
                program.constructors.get(id.index()).is_some_and(|it| it.data == *data)
            }
            (Sort::List(_), Ctor::Nil | Ctor::Cons) | (Sort::Optional(_), Ctor::Null | Ctor::Present) => true,
            _ => false,
        }
    }

    pub fn field(&self, program: &Program, ctor: Ctor, position: usize) -> Option<Sort> {
        match (self, ctor, position) {
            (Sort::List(it), Ctor::Cons, 0) | (Sort::Optional(it), Ctor::Present, 0) => Some(Sort::clone(it)),
            (Sort::List(_), Ctor::Cons, 1) => Some(self.clone()),
            (Sort::Data(_, args), Ctor::Declared(id), _) if self.has(program, ctor) => {
                let field = program[id].fields.get(position)?;
                let sort = Sort::of(&field.ty.instantiate(args));
                Some(if field.optional { Sort::Optional(Rc::new(sort)) } else { sort })
            }
            _ => None,
        }
    }

    pub fn fields(&self, program: &Program, ctor: Ctor) -> Vec<Sort> {
        (0..).map_while(|position| self.field(program, ctor, position)).collect()
    }

    /// Whether its type arguments have grown too large for us to look at its fields.
    pub fn is_oversized(&self) -> bool {
        matches!(self, Sort::Data(_, arguments) if arguments.iter().any(is_oversized))
    }

    /// The sorts of the values that one of this sort can hold at any depth, or `None` if there is
    /// no end to them, as with a type that nests itself at ever larger arguments.
    pub fn parts(&self, program: &Program) -> Option<Vec<Sort>> {
        const MAX_PARTS: usize = 400;
        let mut parts: Vec<Sort> = Vec::new();
        let mut pending = vec![self.clone()];
        while let Some(whole) = pending.pop() {
            for part in whole.constructors(program).into_iter().flat_map(|ctor| whole.fields(program, ctor)) {
                if part.is_oversized() {
                    return None;
                }
                if !parts.contains(&part) {
                    parts.push(part.clone());
                    pending.push(part);
                }
            }
            if parts.len() > MAX_PARTS {
                return None;
            }
        }
        Some(parts)
    }
}

/// Polymorphic recursion makes types without bound; this is where we stop following it.
pub fn is_oversized(ty: &Type) -> bool {
    ty.is_larger_than(40)
}
