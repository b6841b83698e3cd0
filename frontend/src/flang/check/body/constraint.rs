//! Rules that allow several types, and so cannot be stated by unification.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::{Class, TypeProblem};
use flang_lang::ir::{Arithmetic, ExprId};

use super::flow::worded;
use super::{Body, Cause};
use crate::flang::check::ty::Ty;
use crate::flang::syntax::tree::{Builtin, Modifier, Operator};

#[derive(Clone, Copy)]
pub enum Constraint {
    /// The operands' type has this operator.
    Operator(Operator, Option<Modifier>),
    /// The operand of this form is one of its class.
    Operand(Builtin, Class),
    /// Values of the type can be compared by a running program.
    Comparable,
}

fn is_in(class: Class, ty: &Ty) -> bool {
    match class {
        Class::Sequence => matches!(ty, Ty::List(_) | Ty::Text),
        Class::Scalar => ty.is_numeric() || matches!(ty, Ty::Text | Ty::Bool | Ty::Nothing),
        Class::Word => matches!(ty, Ty::Word(_)),
        Class::TextOrWord => matches!(ty, Ty::Text | Ty::Word(_)),
        Class::Convertible => matches!(ty, Ty::Text | Ty::Word(_) | Ty::Number(_) | Ty::Numeral(..)),
        Class::Count => matches!(ty, Ty::Word(_) | Ty::Number(_) | Ty::Numeral(..)),
        Class::Whole => ty.is_numeric() && ty.places().is_none() && *ty != Ty::Fraction,
        Class::Fractional => matches!(ty, Ty::Fraction | Ty::Number(_) | Ty::Numeral(..)),
    }
}

fn has_operator(ty: &Ty, operator: Operator, modifier: Option<Modifier>) -> bool {
    match (operator, modifier, ty) {
        (Operator::Arithmetic(Arithmetic::Multiply), Some(Modifier::DoubleWidth), Ty::Word(word)) => {
            !word.signed
        }
        (_, Some(Modifier::DoubleWidth), _) => false,
        (Operator::Percent, _, _) => modifier.is_none() && ty.range().is_some(),
        (_, Some(Modifier::Wrapping), _) | (Operator::Bitwise(_) | Operator::Shift(_), ..) => {
            matches!(ty, Ty::Word(_))
        }
        // Products of decimals are typed apart, since their scales add up.
        (Operator::Arithmetic(op), _, Ty::Decimal(_) | Ty::BigDecimal(_)) => {
            matches!(op, Arithmetic::Add | Arithmetic::Subtract)
        }
        (Operator::Arithmetic(Arithmetic::Divide), _, Ty::ExactNatural) => false,
        (Operator::Arithmetic(Arithmetic::Remainder), _, Ty::Fraction) => false,
        _ => true,
    }
}

impl Body<'_, '_> {
    /// Applies `constraint` to the type of `value`: now if that is known, or else once it is.
    pub(super) fn constrain(&mut self, constraint: Constraint, value: ExprId) -> bool {
        let ty = self.head(value);
        let span = self.node(value).span;
        if matches!(ty, Ty::Var(_) | Ty::Numeral(..)) || matches!(constraint, Constraint::Comparable) {
            self.constraints.push((constraint, ty, span));
            return true;
        }
        self.judge(constraint, &ty, span)
    }

    pub(super) fn solve_constraints(&mut self) {
        let constraints = std::mem::take(&mut self.constraints);
        // A type that nothing has decided becomes one that the form takes.
        for (constraint, ty, _) in &constraints {
            if let (Constraint::Operand(_, class), Ty::Var(_)) = (constraint, self.unifier.head(ty)) {
                let default = match class {
                    Class::Sequence | Class::Scalar | Class::TextOrWord => Ty::Text,
                    Class::Word | Class::Convertible | Class::Count | Class::Whole | Class::Fractional => {
                        Ty::NUMBER
                    }
                };
                self.unifier.unify(ty, &default);
            }
        }
        for (constraint, ty, span) in constraints {
            let ty = self.unifier.resolve(&ty).unwrap_or(Ty::Error);
            self.judge(constraint, &ty, span);
        }
    }

    fn judge(&mut self, constraint: Constraint, ty: &Ty, span: Span) -> bool {
        let is_decimal = ty.places().is_some();
        let problem = match constraint {
            _ if *ty == Ty::Error => return false,
            Constraint::Operand(form, class) if !is_in(class, ty) => {
                Cause::Operand(form, 1).mismatch(worded(class), self.print(ty))
            }
            Constraint::Operator(Operator::Arithmetic(Arithmetic::Multiply), None) if is_decimal => {
                TypeProblem::UnscaledProduct { ty: self.print(ty) }
            }
            Constraint::Operator(Operator::Arithmetic(Arithmetic::Divide), None) if is_decimal => {
                TypeProblem::UnroundedQuotient
            }
            Constraint::Operator(operator, modifier) if !has_operator(ty, operator, modifier) => {
                let operator = worded(operator);
                let ty = self.print(ty);
                match modifier {
                    Some(Modifier::Wrapping) => TypeProblem::CannotWrap { operator, ty },
                    Some(Modifier::DoubleWidth) => TypeProblem::CannotWiden { operator, ty },
                    None => TypeProblem::NoSuchOperator { operator, ty },
                }
            }
            Constraint::Comparable if ty.contains(&|part| matches!(part, Ty::Function(..))) => {
                TypeProblem::ComparesFunctions
            }
            _ => return true,
        };
        self.report(problem, span);
        false
    }
}
