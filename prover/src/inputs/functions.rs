//! The program's own functions as values of a function type.
//!
//! An input of such a type stands for a function that always returns. One that could fail would
//! refute true claims, so only those that plainly cannot are offered.

use flang_lang::callgraph;
use flang_lang::ir::{
    Arithmetic, DeclarationId, ExprId, ExprKind, Function, FunctionId, Prim, Program, Type,
};
use flang_lang::termination::Termination;
use rustc_hash::{FxHashMap, FxHashSet};

use super::helpers::Helper;

const MOST_CANDIDATES: usize = 24;
const MOST_PARAMS: usize = 8;
/// How far the types of an input are searched for function types.
const MOST_TYPES: usize = 500;
/// A type may repeat itself at ever larger arguments.
const MOST_TYPE_PARTS: usize = 63;

/// The position and the type of each parameter that must be captured.
type Captures = Vec<(usize, Type)>;

pub struct Functions<'p> {
    program: &'p Program,
    termination: &'p Termination,
    always_returns: FxHashMap<FunctionId, bool>,
}

impl<'p> Functions<'p> {
    pub fn new(program: &'p Program, termination: &'p Termination) -> Self {
        Functions { program, termination, always_returns: FxHashMap::default() }
    }

    /// Those with the fewest captures come first.
    pub fn with_signature(&mut self, params: &[Type], result: &Type) -> Vec<(FunctionId, Captures)> {
        let program = self.program;
        let params: Vec<Type> = params.iter().map(with_numbers_for_params).collect();
        let result = with_numbers_for_params(result);
        let mut found = Vec::new();
        let helpers = Vec::from_iter(Helper::all().map(Helper::name));
        let is_usable = |function: &FunctionId| {
            program[*function].scope.arity <= MOST_PARAMS && !program.shadowed.contains(function)
        };
        for function in program.function_ids().filter(is_usable) {
            // Each bit says that a parameter is left open. The last ones are preferred.
            let choices = (0..1u32 << program[function].scope.arity).rev();
            let choices = choices.filter(|open| open.count_ones() as usize == params.len());
            // A helper is meant to leave only its last parameters open.
            let is_helper = helpers.iter().any(|name| name == program.name(program[function].name));
            let most = if is_helper { 1 } else { usize::MAX };
            for open in choices.take(most) {
                if let Some(captures) = self.fit(&program[function], open, &params, &result)
                    && self.always_returns(function)
                {
                    found.push((function, captures));
                }
            }
        }
        found.sort_by_key(|(_, captures)| captures.len());
        found.truncate(MOST_CANDIDATES);
        found
    }

    /// What `function` must capture to have this signature with the parameters in `open` left open.
    fn fit(&self, function: &Function, open: u32, params: &[Type], result: &Type) -> Option<Captures> {
        let program = self.program;
        let declared = function.scope.params().iter().map(|param| &param.ty).enumerate();
        let (open, captured): (Vec<_>, Vec<_>) = declared.partition(|(at, _)| open >> at & 1 == 1);
        let mut open = open.iter().map(|(_, ty)| *ty).zip(params);

        let mut arguments = vec![None; function.scope.type_params.len()];
        for (declared, wanted) in open.clone().chain([(&function.returns, result)]) {
            infer(declared, wanted, &mut arguments);
        }
        let arguments: Vec<Type> = arguments.into_iter().map(|it| it.unwrap_or(Type::NUMBER)).collect();

        let accepts =
            open.all(|(declared, wanted)| program.is_subtype(wanted, &declared.instantiate(&arguments)));
        (accepts && program.is_subtype(&function.returns.instantiate(&arguments), result))
            .then(|| captured.into_iter().map(|(at, ty)| (at, ty.instantiate(&arguments))).collect())
    }

    fn always_returns(&mut self, function: FunctionId) -> bool {
        let Self { program, termination, .. } = *self;
        *self.always_returns.entry(function).or_insert_with(|| {
            let is_unconditional =
                |function| termination.terminates(function) && program[function].scope.requires.is_empty();
            is_unconditional(function)
                && callgraph::reachable(program, [program[function].body]).all(|expr| {
                    !may_fail(program, expr)
                        && termination.guard(expr).is_none()
                        && program[expr].kind.function().is_none_or(is_unconditional)
                })
        })
    }
}

/// The functions that the inputs of `declaration` may hold, and those that have a helper's name.
pub fn function_inputs(
    program: &Program,
    termination: &Termination,
    declaration: DeclarationId,
) -> Vec<FunctionId> {
    let mut functions = Functions::new(program, termination);
    let mut found = Vec::new();
    let mut types = super::param_types(program, declaration);
    let is_small = |ty: &Type| !ty.is_larger_than(MOST_TYPE_PARTS);
    let mut seen = FxHashSet::default();
    let mut next = 0;
    while let Some(ty) = types.get(next).cloned().filter(|_| seen.len() < MOST_TYPES) {
        next += 1;
        if !seen.insert(ty.clone()) {
            continue;
        }
        types.extend(ty.parts().cloned());
        match &ty {
            Type::Data(data, arguments) => {
                types.extend(program.field_types(*data).map(|it| it.instantiate(arguments)).filter(is_small));
            }
            Type::Function(params, result) => {
                for (function, captures) in functions.with_signature(params, result) {
                    found.push(function);
                    types.extend(captures.into_iter().map(|(_, ty)| ty).filter(is_small));
                }
                found.extend(Helper::all().filter_map(|helper| program.function_named(&helper.name())));
            }
            _ => {}
        }
    }
    found
}

fn may_fail(program: &Program, expr: ExprId) -> bool {
    let is_decimal = matches!(program[expr].ty, Type::Decimal(_));
    match &program[expr].kind {
        ExprKind::Field { constructor, position, .. } => {
            let constructor = &program[*constructor];
            constructor.fields[*position].optional || program[constructor.data].constructors.len() > 1
        }
        ExprKind::Exists { witness, .. } => witness.is_none(),
        ExprKind::Refine { .. } | ExprKind::Prim { op: Prim::RoundQuotient(_), .. } => true,
        ExprKind::Prim { op: Prim::Arithmetic(_) | Prim::Round(_), .. } if is_decimal => true,
        ExprKind::Prim { op: Prim::Arithmetic(op), args } => match (&program[args[0]].ty, op) {
            (Type::Number(_), _)
            | (Type::BigInteger | Type::SignedExact | Type::BigDecimal(_), Arithmetic::Subtract) => false,
            (Type::Word(_), _) => true,
            _ => !matches!(op, Arithmetic::Add | Arithmetic::Multiply),
        },
        ExprKind::Prim { op: Prim::ToText, args } => {
            let ty = &program[args[0]].ty;
            matches!(ty, Type::List(_) | Type::Data(..) | Type::Function(..) | Type::Param(_))
        }
        ExprKind::Prim { op, .. } => matches!(
            op,
            Prim::Shift(_)
                | Prim::Head
                | Prim::Tail
                | Prim::Item
                | Prim::Character
                | Prim::Substring
                | Prim::Split
                | Prim::CharacterCode
                | Prim::CharacterByCode
                | Prim::ToNumber
                | Prim::ToWord(_)
                | Prim::FromDigits
        ),
        _ => false,
    }
}

/// Gives each type parameter of `declared` the first type that stands in its place in `wanted`.
fn infer(declared: &Type, wanted: &Type, arguments: &mut [Option<Type>]) {
    match declared {
        Type::Param(position) => _ = arguments[*position as usize].get_or_insert_with(|| wanted.clone()),
        _ => declared.parts().zip(wanted.parts()).for_each(|(part, other)| infer(part, other, arguments)),
    }
}

/// The inputs put numbers where any type will do.
fn with_numbers_for_params(ty: &Type) -> Type {
    fn count(ty: &Type) -> usize {
        match ty {
            Type::Param(position) => *position as usize + 1,
            _ => ty.parts().map(count).max().unwrap_or(0),
        }
    }
    ty.instantiate(&vec![Type::NUMBER; count(ty)])
}
