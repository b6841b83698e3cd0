//! The old program's types in terms of the new one's, and expressions carried from either side.

use flang_lang::diagnostic::Lang;
use flang_lang::ir::{
    Arm, ConstructorId, DataId, ExprId, ExprKind, FunctionId, Pattern, Prim, Program, Slot, Type,
};

use super::names::{Names, namesake};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Old,
    New,
}

impl Side {
    pub fn other(self) -> Side {
        if self == Side::Old { Side::New } else { Side::Old }
    }
}

/// Everything is asked in one direction, with the types of `new`. A [reversed](Pair::reversed) pair
/// serves for the other.
#[derive(Clone, Copy)]
pub struct Pair<'p> {
    pub old: &'p Program,
    pub new: &'p Program,
    /// Forms are compared only on the values that both sides have, so a type matters only where it
    /// changes an operation. No code may be carried by such a pair.
    pub on_common_values: bool,
}

/// The place in `new` of the name at `position` in `old`. A name that is gone has been renamed if
/// its place is taken by one that is new.
fn place(old: &[Names], new: &[Names], position: usize) -> Option<usize> {
    let is_renamed = || old.len() == new.len() && namesake(new, old, position, Lang::Ru).is_none();
    namesake(old, new, position, Lang::Ru).or_else(|| is_renamed().then_some(position))
}

pub fn type_names(program: &Program) -> Vec<Names<'_>> {
    Names::all(program, program.data.iter().map(|it| it.name))
}

pub fn variant_names(program: &Program, data: DataId) -> Vec<Names<'_>> {
    Names::all(program, program[data].constructors.iter().map(|it| program[*it].name))
}

pub fn field_names(program: &Program, constructor: ConstructorId) -> Vec<Names<'_>> {
    Names::all(program, program[constructor].fields.iter().map(|field| field.name))
}

impl<'p> Pair<'p> {
    pub fn of(old: &'p Program, new: &'p Program) -> Self {
        Self { old, new, on_common_values: false }
    }

    pub fn reversed(self) -> Self {
        Self { old: self.new, new: self.old, ..self }
    }

    pub fn side(self, side: Side) -> &'p Program {
        if side == Side::Old { self.old } else { self.new }
    }

    pub fn data(self, data: DataId) -> Option<DataId> {
        let [old, new] = [self.old, self.new].map(type_names);
        let same_name = namesake(&old, &new, data.index(), Lang::Ru);
        let arities = |program: &Program, at: usize| {
            program.data[at].constructors.iter().map(|it| program[*it].fields.len()).collect::<Vec<_>>()
        };
        let is_like = |program, others: &[Names], name: Names, at| {
            !others.iter().any(|it| it.overlaps(name))
                && arities(program, at) == arities(self.old, data.index())
        };
        let renamed = || {
            let rank = (0..data.index()).filter(|at| is_like(self.old, &new, old[*at], *at)).count();
            (0..new.len()).filter(|at| is_like(self.new, &old, new[*at], *at)).nth(rank)
        };
        same_name.or_else(renamed).map(|at| DataId(at as u32))
    }

    pub fn constructor(self, side: Side, constructor: ConstructorId) -> Option<ConstructorId> {
        if side == Side::New {
            return Some(constructor);
        }
        self.constructor_in(constructor, self.data(self.old[constructor].data)?)
    }

    /// What an old constructor is in the new type `data`.
    pub fn constructor_in(self, constructor: ConstructorId, data: DataId) -> Option<ConstructorId> {
        let old = &self.old[self.old[constructor].data];
        let new = &self.new[data];
        if old.is_record || new.is_record {
            return (old.is_record == new.is_record).then(|| new.constructors[0]);
        }
        let was = variant_names(self.old, self.old[constructor].data);
        let is = variant_names(self.new, data);
        let position = old.constructors.iter().position(|it| *it == constructor)?;
        let at = place(&was, &is, position)?;
        // The variants of `любое` are types, and another type is no renaming.
        Some(new.constructors[at]).filter(|_| !new.is_wildcard || was[position].overlaps(is[at]))
    }

    /// Where a field of the constructor `old` is in `new`, whatever its type there.
    pub fn field_in(self, old: ConstructorId, position: usize, new: ConstructorId) -> Option<usize> {
        place(&field_names(self.old, old), &field_names(self.new, new), position)
    }

    fn field(self, side: Side, constructor: ConstructorId, position: usize) -> Option<usize> {
        if side == Side::New {
            return Some(position);
        }
        let carried = self.constructor(side, constructor)?;
        let at = self.field_in(constructor, position, carried)?;
        let old = &self.old[constructor].fields[position];
        let new = &self.new[carried].fields[at];
        let is_alike = self.ty(side, &old.ty)?.erase() == new.ty.erase() && old.optional == new.optional;
        (is_alike || self.on_common_values).then_some(at)
    }

    pub fn ty(self, side: Side, ty: &Type) -> Option<Type> {
        let each = |types: &[Type]| types.iter().map(|ty| self.ty(side, ty)).collect::<Option<_>>();
        Some(match ty {
            _ if side == Side::New => ty.clone(),
            Type::List(item) => Type::list_of(self.ty(side, item)?),
            Type::Data(data, arguments) => Type::Data(self.data(*data)?, each(arguments)?),
            Type::Function(params, result) => Type::Function(each(params)?, self.ty(side, result)?.into()),
            _ => ty.clone(),
        })
    }

    /// Whether two functions take and return the same base types.
    pub fn are_called_alike(self, old: FunctionId, new: FunctionId) -> bool {
        let signature = |side, function: FunctionId| {
            let function = &self.side(side)[function];
            let types = function.scope.params().iter().map(|param| &param.ty).chain([&function.returns]);
            types.map(|ty| Some(self.ty(side, ty)?.erase())).collect::<Vec<_>>()
        };
        signature(Side::Old, old) == signature(Side::New, new)
    }

    /// One node of `side` over the new program's types. `None` if those cannot say the same.
    pub fn carry(self, side: Side, kind: &ExprKind, names: &mut dyn Renaming) -> Option<ExprKind> {
        let mut kind = kind.clone();
        match &mut kind {
            ExprKind::Match { arms, .. } => self.carry_patterns(side, arms)?,
            ExprKind::Call { function, type_args, .. }
            | ExprKind::FunctionValue { function, type_args, .. } => {
                *function = names.function(*function)?;
                for ty in type_args {
                    *ty = self.ty(side, ty)?;
                }
            }
            ExprKind::Construct { constructor, fields } => {
                self.carry_fields(side, constructor, fields)?;
                let is_given = |at| fields.iter().any(|(given, _)| *given == at);
                let mut declared = self.new[*constructor].fields.iter().enumerate();
                declared.all(|(at, field)| field.optional || is_given(at)).then_some(())?;
            }
            ExprKind::Update { constructor, fields, .. } => self.carry_fields(side, constructor, fields)?,
            ExprKind::Field { constructor, position, .. } => {
                *position = self.field(side, *constructor, *position)?;
                *constructor = self.constructor(side, *constructor)?;
            }
            ExprKind::Is { constructor, .. } | ExprKind::Prim { op: Prim::WideMultiply(constructor), .. } => {
                *constructor = self.constructor(side, *constructor)?;
            }
            ExprKind::Prim { op: Prim::TryToNumber { parsed, failed }, .. } => {
                *parsed = self.constructor(side, *parsed)?;
                *failed = self.constructor(side, *failed)?;
            }
            // Listed in full, so that a new kind that names a type or a function is not passed over.
            ExprKind::Literal(_) | ExprKind::Local(_) | ExprKind::List(_) | ExprKind::Prim { .. } => {}
            ExprKind::Let { .. } | ExprKind::If { .. } | ExprKind::Logic { .. } | ExprKind::Apply { .. } => {}
            ExprKind::Each { .. }
            | ExprKind::Fold { .. }
            | ExprKind::While { .. }
            | ExprKind::Exists { .. }
            | ExprKind::Refine { .. } => {}
        }
        for slot in kind.slots_mut() {
            *slot = names.slot(*slot)?;
        }
        for expr in kind.children_mut() {
            *expr = flang_lang::ir::with_stack(|| names.expr(*expr))?;
        }
        Some(kind)
    }

    fn carry_fields<T>(
        self,
        side: Side,
        constructor: &mut ConstructorId,
        fields: &mut [(usize, T)],
    ) -> Option<()> {
        for (position, _) in fields {
            *position = self.field(side, *constructor, *position)?;
        }
        *constructor = self.constructor(side, *constructor)?;
        Some(())
    }

    fn carry_patterns(self, side: Side, arms: &mut Vec<Arm>) -> Option<()> {
        // No value takes the arm of a variant that is gone.
        arms.retain(|arm| {
            !matches!(arm.pattern, Pattern::Variant { constructor, .. } if self.constructor(side, constructor).is_none())
        });
        arms.first()?;
        let mut variants = Vec::new();
        let mut takes_all = false;
        for arm in arms {
            takes_all |= matches!(arm.pattern, Pattern::Any(_));
            if let Pattern::Variant { constructor, binds } = &mut arm.pattern {
                self.carry_fields(side, constructor, binds)?;
                variants.push(*constructor);
            }
        }
        // A variant that is new has no arm.
        let covers = |one: &ConstructorId| self.new[self.new[*one].data].constructors.len() == variants.len();
        (takes_all || variants.first().is_none_or(covers)).then_some(())
    }
}

/// What a carried node refers to in its new place.
pub trait Renaming {
    fn expr(&mut self, expr: ExprId) -> Option<ExprId>;
    fn slot(&mut self, slot: Slot) -> Option<Slot>;
    fn function(&mut self, function: FunctionId) -> Option<FunctionId>;
}
