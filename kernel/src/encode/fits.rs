//! Declared types as predicates on base types.

use flang_lang::ir::{Arithmetic, NumberKind, Program, Type};

use super::Encoded;
use crate::axioms::lists::MAX_INPUT_LENGTH;
use crate::logic::{Auxiliary, Callee, Ctor, Head, Logic, Op, Sort, Term, is_oversized};
use crate::unknown::UnknownReason;

/// Records nested deeper than this stay single variables.
const MAX_SPREAD_DEPTH: usize = 3;

/// That `value` belongs to `ty` and, if `bounded`, has no list or string of impossible length.
pub fn fits(logic: &Logic, value: Term, ty: &Type, bounded: bool) -> Term {
    let short = || match bounded {
        true => logic.at_most(logic.length(value), logic.integer(MAX_INPUT_LENGTH)),
        false => logic.bool(true),
    };
    match ty {
        Type::Number(kind) => logic.test(Op::FitsKind(*kind), &[value]),
        Type::ExactNatural | Type::Fraction => logic.at_most(logic.zero(&Sort::of(ty)), value),
        Type::Decimal(_) => super::decimal::fits(logic, value),
        Type::Text => short(),
        Type::List(item_type) => {
            let item = logic.item_variable(value);
            logic.and([short(), logic.for_all(value, item, fits(logic, item, item_type, bounded))])
        }
        Type::Data(..) if is_constrained(logic.program, ty, bounded) => {
            logic.call(logic.define(Callee::Fits { ty: ty.clone(), bounded }), &[value]).value
        }
        Type::Function(..) => logic.make(Head::FitsFunction(ty.clone()), vec![value], Sort::Bool),
        Type::BigInteger | Type::SignedExact | Type::BigDecimal(_) => logic.bool(true),
        Type::Data(..) | Type::Word(_) | Type::Bool | Type::Nothing | Type::Param(_) => logic.bool(true),
    }
}

/// The equation of [`Callee::Fits`].
pub fn define(logic: &Logic, ty: &Type, bounded: bool) -> Term {
    let value = logic.param(0, Sort::of(ty));
    let Type::Data(data, arguments) = ty else { return fits(logic, value, ty, bounded) };
    logic.and(logic.program[*data].constructors.iter().map(|constructor| {
        let ctor = Ctor::Declared(*constructor);
        let fields = logic.program[*constructor].fields.iter().enumerate().map(|(position, field)| {
            let held = logic.select(ctor, position, value);
            let ty = field.ty.instantiate(arguments);
            unless_null(logic, held, |held| fits(logic, held, &ty, bounded))
        });
        logic.implies(logic.is(ctor, value), logic.and(fields))
    }))
}

/// How many constructors a tree is made of, counted through the fields of its own type. `None` for any other value.
pub fn size(logic: &Logic, tree: Term) -> Option<Term> {
    let sort = Some(logic.sort(tree)).filter(|sort| matches!(sort, Sort::Data(..)))?;
    let mut size = Auxiliary { params: vec![sort.clone()], result: Sort::Integer, cases: Vec::new() };
    let whole = logic.param(0, sort.clone());
    for ctor in sort.constructors(logic.program) {
        let fields = (0..sort.fields(logic.program, ctor).len()).map(|at| logic.select(ctor, at, whole));
        let branches = fields.filter(|field| logic.sort(*field) == sort);
        let sizes = branches.map(|branch| logic.op(Op::Apply, &[size.itself(logic), branch], Sort::Integer));
        size.cases.push(sizes.fold(logic.integer(1), |sum, it| logic.arithmetic(Arithmetic::Add, sum, it)));
    }
    let branches = size.cases.iter().any(|case| *case != logic.integer(1));
    branches.then(|| logic.call(logic.define(Callee::Auxiliary(size)), &[tree]).value)
}

/// That `condition` is true of `value`, or of what it holds if it is optional and holds anything.
pub fn unless_null(logic: &Logic, value: Term, condition: impl FnOnce(Term) -> Term) -> Term {
    match logic.sort(value) {
        Sort::Optional(_) => {
            logic.or([logic.is(Ctor::Null, value), condition(logic.select(Ctor::Present, 0, value))])
        }
        _ => condition(value),
    }
}

/// Whether some value of the base type may fail to fit `ty`. Errs toward yes.
pub fn is_constrained(program: &Program, ty: &Type, bounded: bool) -> bool {
    let mut pending = vec![ty.clone()];
    let mut seen = Vec::new();
    while let Some(ty) = pending.pop() {
        match &ty {
            Type::Number(NumberKind::Any) | Type::BigInteger | Type::SignedExact | Type::BigDecimal(_) => {}
            Type::Word(_) | Type::Bool | Type::Nothing | Type::Param(_) => {}
            Type::Text if !bounded => {}
            Type::List(item) if !bounded => pending.push(Type::clone(item)),
            Type::Data(..) if seen.contains(&ty) => {}
            Type::Data(data, arguments) if !is_oversized(&ty) && seen.len() < 400 => {
                let fields = program[*data].constructors.iter().flat_map(|id| &program[*id].fields);
                pending.extend(fields.map(|field| field.ty.instantiate(arguments)));
                seen.push(ty);
            }
            _ => return true,
        }
    }
    false
}

/// Every sort has terms, if only the head of an empty list, so a type with no values cannot be one.
pub fn ensure_inhabited(program: &Program, sort: &Sort) -> Encoded<()> {
    let mut unproved = sort.parts(program).ok_or(UnknownReason::EndlessTypes)?;
    unproved.push(sort.clone());
    unproved.retain(|part| matches!(part, Sort::Data(..)));
    while !unproved.is_empty() {
        let before = unproved.clone();
        let can_build = |part: &Sort, ctor| part.fields(program, ctor).iter().all(|it| !before.contains(it));
        unproved.retain(|part| !part.constructors(program).into_iter().any(|ctor| can_build(part, ctor)));
        if unproved.len() == before.len() {
            return Err(UnknownReason::EmptyType);
        }
    }
    Ok(())
}

/// A term that can be any value of `ty`. A record is spread into a variable for each field, which
/// lets the number encodings see each field's range.
pub fn input(logic: &Logic, ty: &Type) -> Term {
    let term = spread(logic, ty, MAX_SPREAD_DEPTH);
    logic.input_types.borrow_mut().insert(term, ty.clone());
    term
}

fn spread(logic: &Logic, ty: &Type, depth: usize) -> Term {
    match ty {
        Type::Number(kind) => logic.number_variable(*kind),
        Type::Data(data, arguments) if depth > 0 && logic.program[*data].constructors.len() == 1 => {
            let constructor = logic.program[*data].constructors[0];
            let ctor = Ctor::Declared(constructor);
            let sort = Sort::of(ty);
            let fields = logic.program[constructor].fields.iter().zip(sort.fields(logic.program, ctor));
            let fields = fields.map(|(field, sort)| match field.optional {
                true => logic.variable(sort),
                false => spread(logic, &field.ty.instantiate(arguments), depth - 1),
            });
            logic.construct(ctor, fields.collect(), sort)
        }
        _ => logic.variable(Sort::of(ty)),
    }
}
