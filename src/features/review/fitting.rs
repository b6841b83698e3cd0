//! An old type as a set of values, and as a condition, so that `nat` can be compared with `integer` and a
//! precondition. Values are alike if a caller writes them alike: numbers by amount, records by field.

use flang_lang::ir::{
    Arm, ConstructorId, DataId, EachKind, ExprId, ExprKind, Literal, Pattern, Prim, Slot, Type, with_stack,
};
use rustc_hash::FxHashSet;

use super::correspondence::Pair;
use super::numbers::extra_limits;
use super::question::Question;

/// How many records and variants deep a condition looks.
const MAX_DEPTH: usize = 4;

#[derive(Default)]
struct Visited {
    /// What is being compared further up.
    open: Vec<(DataId, DataId)>,
    included: FxHashSet<(Type, Type)>,
}

impl Pair<'_> {
    /// Whether the old type `wanted` has every value of the new type `known`.
    pub fn holds_all(self, wanted: &Type, known: &Type) -> bool {
        self.includes(wanted, known, &mut [Visited::default(), Visited::default()])
    }

    /// The second of `visited` is for the reversed pair.
    fn includes(self, wanted: &Type, known: &Type, visited: &mut [Visited; 2]) -> bool {
        with_stack(|| match (wanted, known) {
            (Type::Param(_), _) => true,
            (Type::List(wanted), Type::List(known)) => self.includes(wanted, known, visited),
            (Type::Function(params, result), Type::Function(known_params, known_result)) => {
                // A function that takes less is the wider type.
                visited.reverse();
                let takes_all = params.len() == known_params.len()
                    && (known_params.iter().zip(params.iter()))
                        .all(|(known, wanted)| self.reversed().includes(known, wanted, visited));
                visited.reverse();
                takes_all && self.includes(result, known_result, visited)
            }
            (Type::Data(old, _), Type::Data(new, _))
                if self.old[*old].is_wildcard && self.new[*new].is_wildcard =>
            {
                true
            }
            (Type::Data(old, arguments), Type::Data(new, known_arguments)) => {
                let key = (wanted.clone(), known.clone());
                if visited[0].included.contains(&key) {
                    return true;
                }
                // The fields are compared further up. Opening them again need not end, as arguments can grow.
                if visited[0].open.contains(&(*old, *new)) {
                    let mut pairs = arguments.iter().zip(known_arguments.iter());
                    return pairs.all(|(wanted, known)| self.includes(wanted, known, visited));
                }
                visited[0].open.push((*old, *new));
                let mut is_covered = |part: &Part| {
                    !part.is_newly_optional && self.includes(&part.wanted, &part.known, visited)
                };
                let is_included = self.new[*new].constructors.iter().all(|constructor| {
                    let parts = self.parts(*old, *constructor, [arguments, known_arguments]);
                    parts.is_some_and(|parts| parts.iter().all(&mut is_covered))
                });
                visited[0].open.pop();
                visited[0].included.extend(is_included.then_some(key));
                is_included
            }
            _ => extra_limits(wanted, known).map_or(wanted == known, |limits| limits.is_empty()),
        })
    }

    /// What the old type `data` asks of the fields of the constructor `new`. `None` if it has no such values.
    /// `arguments` are those of the old type and of the new one.
    fn parts(self, data: DataId, new: ConstructorId, arguments: [&[Type]; 2]) -> Option<Vec<Part>> {
        let old = self.reversed().constructor_in(new, data)?;
        let mut parts = Vec::new();
        for (at, wanted) in self.old[old].fields.iter().enumerate() {
            let Some(position) = self.field_in(old, at, new) else {
                wanted.optional.then_some(())?;
                continue;
            };
            let known = &self.new[new].fields[position];
            parts.push(Part {
                position,
                wanted: wanted.ty.instantiate(arguments[0]),
                known: known.ty.instantiate(arguments[1]),
                is_newly_optional: known.optional && !wanted.optional,
            });
        }
        Some(parts)
    }
}

/// A field of a new constructor.
struct Part {
    position: usize,
    wanted: Type,
    known: Type,
    is_newly_optional: bool,
}

impl Question<'_> {
    /// That the value in `slot` is of the old type `wanted`. `is_exact` is cleared if the condition lets
    /// through more than the type does.
    pub fn fits(&mut self, wanted: &Type, slot: Slot, is_exact: &mut bool) -> ExprId {
        self.fits_within(wanted, slot, is_exact, MAX_DEPTH)
    }

    fn fits_within(&mut self, wanted: &Type, slot: Slot, is_exact: &mut bool, depth: usize) -> ExprId {
        let pair = self.pair;
        let known = self.type_of(slot);
        match (wanted, &known) {
            _ if pair.holds_all(wanted, &known) => self.truth(true),
            (Type::List(wanted), Type::List(known)) => {
                let list = self.read(slot);
                let item = self.local("item", Type::clone(known));
                let body = self.fits_within(wanted, item, is_exact, depth);
                self.add(ExprKind::Each { kind: EachKind::ForAll, list, item, body }, Type::Bool)
            }
            (Type::Data(old, arguments), Type::Data(new, known_arguments)) if depth > 0 => {
                let mut arms = Vec::new();
                for constructor in pair.new[*new].constructors.iter().copied() {
                    let mut binds = Vec::new();
                    let parts = pair.parts(*old, constructor, [arguments, known_arguments]);
                    let mut conditions = vec![self.truth(parts.is_some())];
                    for part in parts.into_iter().flatten() {
                        let bound = self.local("field", part.known.clone());
                        let fits = self.fits_within(&part.wanted, bound, is_exact, depth - 1);
                        if pair.new[constructor].fields[part.position].optional {
                            conditions.push(self.optional_fits(slot, constructor, &part, bound, fits));
                        } else {
                            binds.push((part.position, bound));
                            conditions.push(fits);
                        }
                    }
                    let body = self.all(conditions);
                    arms.push(Arm { pattern: Pattern::Variant { constructor, binds }, body });
                }
                let scrutinee = self.read(slot);
                self.add(ExprKind::Match { scrutinee, arms }, Type::Bool)
            }
            (Type::Data(..), Type::Data(..))
            | (Type::Function(..), Type::Function(..))
            | (_, Type::Param(_)) => {
                *is_exact = false;
                self.truth(true)
            }
            _ => {
                let Some(limits) = extra_limits(wanted, &known) else { return self.truth(false) };
                let conditions = limits.iter().map(|limit| self.keeps_to(slot, limit, is_exact)).collect();
                self.all(conditions)
            }
        }
    }

    /// `fits` is said of `bound`, which gets the field's value if it has one.
    fn optional_fits(
        &mut self,
        record: Slot,
        constructor: ConstructorId,
        part: &Part,
        bound: Slot,
        fits: ExprId,
    ) -> ExprId {
        let [tested, value] = [(); 2].map(|()| {
            let record = self.read(record);
            self.add(ExprKind::Field { record, constructor, position: part.position }, part.known.clone())
        });
        let args = vec![tested, self.add(ExprKind::Literal(Literal::Nothing), Type::Nothing)];
        let condition = self.test(Prim::Equal, args);
        let then = self.truth(!part.is_newly_optional);
        let otherwise = self.add(ExprKind::Let { slot: bound, value, body: fits }, Type::Bool);
        self.add(ExprKind::If { condition, then, otherwise }, Type::Bool)
    }
}
