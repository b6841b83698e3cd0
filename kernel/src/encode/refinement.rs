//! The obligation that a value of one type is also of another.

use flang_lang::ir::Type;

use super::fits::{fits, input, unless_null};
use crate::logic::{Ctor, Logic, Op, Sort, Term};

/// A type may hold functions at every depth. Past this many parts the obligation is taken to be false.
const MAX_PARTS: usize = 64;

/// A conclusion, whose new variables stand for any item of a list and any argument of a function.
#[derive(Clone, Debug)]
pub struct Refinement {
    pub holds: Term,
    /// Those that stand for arguments.
    pub arguments: Vec<Term>,
}

impl Refinement {
    pub fn new(logic: &Logic, value: Term, from: &Type, to: &Type) -> Self {
        let mut builder = Builder { logic, arguments: Vec::new(), parts_left: MAX_PARTS };
        let holds = unless_null(logic, value, |value| match logic.program.holds_functions(to) {
            true => builder.cast(value, from, to),
            false => fits(logic, value, to, false),
        });
        Self { holds, arguments: builder.arguments }
    }
}

struct Builder<'l, 'p> {
    logic: &'l Logic<'p>,
    arguments: Vec<Term>,
    parts_left: usize,
}

impl Builder<'_, '_> {
    /// That the evaluator's cast never fails. Like it, this takes `from` for granted: each way in which a
    /// value comes by that type is an obligation of its own.
    fn cast(&mut self, value: Term, from: &Type, to: &Type) -> Term {
        let logic = self.logic;
        let program = self.logic.program;
        if program.is_subtype(from, to) {
            return logic.bool(true);
        }
        if !program.holds_functions(to) {
            return logic.implies(fits(logic, value, from, false), fits(logic, value, to, false));
        }
        self.parts_left = self.parts_left.saturating_sub(1);
        match (from, to) {
            _ if self.parts_left == 0 => logic.bool(false),
            (Type::List(from), Type::List(to)) => {
                // The functions that are written out in the list can be opened, unlike an arbitrary item.
                let mut conditions = Vec::new();
                let mut rest = value;
                while let Some((Ctor::Cons, parts)) = logic.as_construction(rest) {
                    conditions.push(self.cast(parts[0], from, to));
                    rest = parts[1];
                }
                let item = logic.item_variable(rest);
                conditions.push(logic.implies(logic.contains(rest, item), self.cast(item, from, to)));
                logic.and(conditions)
            }
            (Type::Data(data, from), Type::Data(_, to)) => {
                let mut conditions = Vec::new();
                for constructor in &program[*data].constructors {
                    let ctor = Ctor::Declared(*constructor);
                    for (position, field) in program[*constructor].fields.iter().enumerate() {
                        let (from, to) = (field.ty.instantiate(from), field.ty.instantiate(to));
                        let held = logic.select(ctor, position, value);
                        let holds = unless_null(logic, held, |held| self.cast(held, &from, &to));
                        conditions.push(logic.implies(logic.is(ctor, value), holds));
                    }
                }
                logic.and(conditions)
            }
            (Type::Function(accepted, given), Type::Function(offered, wanted)) => {
                let args: Vec<_> = offered.iter().map(|ty| input(logic, ty)).collect();
                self.arguments.extend(&args);
                let typed =
                    logic.and(args.iter().zip(&**offered).map(|(arg, ty)| fits(logic, *arg, ty, false)));
                let mut conditions: Vec<_> =
                    (0..args.len()).map(|at| self.cast(args[at], &offered[at], &accepted[at])).collect();
                let operands = [&[value], args.as_slice()].concat();
                let result = self.cast(logic.op(Op::Apply, &operands, Sort::of(wanted)), given, wanted);
                conditions.push(logic.implies(logic.test(Op::ApplyReturns, &operands), result));
                logic.implies(typed, logic.and(conditions))
            }
            _ => logic.bool(false),
        }
    }
}
