//! Comparisons of `любое` with a literal.
//!
//! Nothing says which type such a literal has, so it stands for its value in every type that `любое` may hold:
//! `0` for the number and for the decimal, `[]` for each empty list.

use std::convert::identity;

use flang_lang::diagnostic::problem::PlanProblem;
use flang_lang::ir::{Connective, ConstructorId, Expr, ExprId, ExprKind, Prim, Program, Type, with_stack};
use rustc_hash::FxHashMap;

use super::Checker;
use super::body::numeral;
use super::wildcard::Comparisons;
use crate::emit;

/// They multiply with each literal in an operand.
const MAX_READINGS: usize = 256;

impl Checker<'_> {
    pub(super) fn compare_literals(&mut self) {
        let Comparisons { sites, numerals } = std::mem::take(&mut self.comparisons);
        for site in sites {
            if (Reader { program: &mut self.program, numerals: &numerals }).rewrite(site).is_none() {
                self.report(PlanProblem::TooManyReadings { limit: MAX_READINGS }, self.program[site].span);
            }
        }
    }
}

/// Gives `None` where there are too many readings. They share their parts until they are copied into place.
struct Reader<'r> {
    program: &'r mut Program,
    numerals: &'r FxHashMap<ExprId, &'r str>,
}

impl Reader<'_> {
    /// Makes the comparison ask whether one side has a reading among those of the other.
    fn rewrite(&mut self, site: ExprId) -> Option<()> {
        let Expr { kind: ExprKind::Prim { op, args }, span, .. } = self.program[site].clone() else {
            unreachable!("a comparison is a primitive")
        };
        let ty = self.program[args[1]].ty.erase();
        let mut sought = self.readings(args[1], &ty)?;
        let written = match &self.program[args[0]].kind {
            _ if op != Prim::Contains => Some(vec![args[0]]),
            ExprKind::List(items) => Some(items.clone()),
            _ => None,
        };
        let mut known = Vec::new();
        for item in written.iter().flatten() {
            known.extend(self.readings(*item, &ty)?);
        }
        if sought.len() <= 1 && known.len() <= written.as_ref().map_or(0, Vec::len) {
            return Some(());
        }
        if op != Prim::Contains && sought.len() > known.len() {
            std::mem::swap(&mut sought, &mut known);
        }
        let program = &mut *self.program;
        let list =
            written.map_or(args[0], |_| emit::expr(program, ExprKind::List(known), Type::list_of(ty), span));
        let mut found = None;
        for value in sought {
            let args = [list, value].map(|it| emit::copy(program, it, identity)).into();
            let right = emit::expr(program, ExprKind::Prim { op: Prim::Contains, args }, Type::Bool, span);
            let either = |left| ExprKind::Logic { connective: Connective::Or, left, right };
            found = Some(found.map_or(right, |left| emit::expr(program, either(left), Type::Bool, span)));
        }
        let found = found.expect("an operand can be read as it is written");
        program.exprs[site.index()].kind = match op {
            Prim::NotEqual => ExprKind::Prim { op: Prim::Not, args: vec![found] },
            _ => program[found].kind.clone(),
        };
        Some(())
    }

    /// The values of the base type `ty` that `expr` may stand for.
    fn readings(&mut self, expr: ExprId, ty: &Type) -> Option<Vec<ExprId>> {
        let Expr { kind, ty: own, span } = self.program[expr].clone();
        let program = &*self.program;
        let kinds = match (&kind, ty) {
            (ExprKind::Construct { constructor, fields }, _)
                if program.wrapped_type(*constructor).is_some() =>
            {
                return self.readings(fields[0].1, ty);
            }
            (_, Type::Data(data, _)) if program[*data].is_wildcard && own != *ty => {
                self.wrappings(expr, program[*data].constructors.clone())?
            }
            (ExprKind::List(items), Type::List(item)) => {
                self.combinations(&kind, vec![Type::clone(item); items.len()])?
            }
            (ExprKind::Construct { constructor, fields }, Type::Data(data, arguments))
                if program[*constructor].data == *data =>
            {
                let type_of =
                    |&(position, value): &(usize, ExprId)| match &program[*constructor].fields[position] {
                        field if field.optional && program[value].ty == Type::Nothing => Type::Nothing,
                        field => field.ty.instantiate(arguments).erase(),
                    };
                self.combinations(&kind, fields.iter().map(type_of).collect())?
            }
            _ if own.erase() == *ty => return Some(vec![expr]),
            (
                _,
                Type::Text | Type::Bool | Type::Nothing | Type::List(_) | Type::Data(..) | Type::Function(..),
            ) => Vec::new(),
            _ => {
                Vec::from_iter(self.numerals.get(&expr).and_then(|it| numeral(it, ty)).map(ExprKind::Literal))
            }
        };
        let readings = kinds.into_iter().map(|kind| emit::expr(self.program, kind, ty.clone(), span));
        (readings.len() <= MAX_READINGS).then(|| readings.collect())
    }

    fn wrappings(&mut self, held: ExprId, wrappers: Vec<ConstructorId>) -> Option<Vec<ExprKind>> {
        let mut kinds = Vec::new();
        for constructor in wrappers {
            let ty = self.program[constructor].fields[0].ty.erase();
            let wrap = |value| ExprKind::Construct { constructor, fields: vec![(0, value)] };
            kinds.extend(self.readings(held, &ty)?.into_iter().map(wrap));
        }
        Some(kinds)
    }

    /// `whole` with each choice of readings for its parts, which have these types.
    fn combinations(&mut self, whole: &ExprKind, types: Vec<Type>) -> Option<Vec<ExprKind>> {
        let mut choices = Vec::new();
        for (part, ty) in whole.children().into_iter().zip(types) {
            choices.push(with_stack(|| self.readings(part, &ty))?);
        }
        let count = choices.iter().map(Vec::len).fold(1, usize::saturating_mul);
        let combination = |mut number: usize| {
            let mut kind = whole.clone();
            for (part, readings) in kind.children_mut().into_iter().zip(&choices) {
                *part = readings[number % readings.len()];
                number /= readings.len();
            }
            kind
        };
        (count <= MAX_READINGS).then(|| (0..count).map(combination).collect())
    }
}
