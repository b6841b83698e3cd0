//! Which numbers a numeric type has, so that any two such types can be compared.

use dashu_int::IBig;
use dashu_ratio::RBig;
use flang_lang::ir::{
    BigDecimal, Comparison, Connective, Decimal, ExprId, ExprKind, Literal, MAX_SAFE_INTEGER, NumberKind,
    Prim, Rounding, Slot, Type,
};

use super::question::Question;

/// `None` is no limit.
struct Numbers {
    least: Option<RBig>,
    greatest: Option<RBig>,
    places: Option<u8>,
}

impl Numbers {
    fn of(ty: &Type) -> Option<Numbers> {
        let safe = MAX_SAFE_INTEGER as i128;
        let (least, greatest, places) = match *ty {
            Type::Number(NumberKind::Any) => (None, None, None),
            Type::Number(NumberKind::Weight) | Type::Fraction => (Some(0), None, None),
            Type::Number(NumberKind::Integer) => (Some(-safe), Some(safe), Some(0)),
            Type::Number(_) => (Some(0), Some(safe), Some(0)),
            Type::ExactNatural => (Some(0), None, Some(0)),
            Type::BigInteger | Type::SignedExact => (None, None, Some(0)),
            Type::BigDecimal(scale) => (None, None, Some(scale)),
            Type::Decimal(scale) => (Some(i64::MIN.into()), Some(i64::MAX.into()), Some(scale)),
            Type::Word(word) => (Some(word.least()), Some(word.greatest()), Some(0)),
            _ => return None,
        };
        let amount = |count: i128| RBig::from(count) * step(places.unwrap_or(0));
        Some(Numbers { least: least.map(amount), greatest: greatest.map(amount), places })
    }
}

fn step(places: u8) -> RBig {
    RBig::ONE / RBig::from(Decimal::unit(places.into()))
}

/// What one numeric type asks of a value that another does not.
#[derive(PartialEq)]
pub enum Limit {
    Bound(Comparison, RBig),
    Places(u8),
    Finite,
}

/// The limits that `wanted` has and `known` lacks. `None` unless both are numeric.
pub fn extra_limits(wanted: &Type, known: &Type) -> Option<Vec<Limit>> {
    let own = Numbers::of(wanted)?;
    let other = Numbers::of(known)?;
    let mut limits = Vec::new();
    // Any two decimals differ in range, but a scale is chosen for its places.
    if !matches!((wanted, known), (Type::Decimal(_), Type::Decimal(_))) {
        let least = own.least.filter(|own| other.least.is_none_or(|other| other < *own));
        let greatest = own.greatest.filter(|own| other.greatest.is_none_or(|other| other > *own));
        limits.extend(least.map(|end| Limit::Bound(Comparison::AtLeast, end)));
        limits.extend(greatest.map(|end| Limit::Bound(Comparison::AtMost, end)));
    }
    limits.extend(own.places.filter(|own| other.places.is_none_or(|other| other > *own)).map(Limit::Places));
    if matches!(known, Type::Number(kind) if !kind.is_integral()) && !matches!(wanted, Type::Number(_)) {
        limits.push(Limit::Finite);
    }
    Some(limits)
}

impl Question<'_> {
    /// That the number in `slot` keeps to `limit`. `is_exact` is cleared if the condition asks less.
    pub fn keeps_to(&mut self, slot: Slot, limit: &Limit, is_exact: &mut bool) -> ExprId {
        let known = self.type_of(slot);
        match (limit, &known) {
            (Limit::Bound(comparison, end), _) => self.bounded(slot, *comparison, end, is_exact),
            (Limit::Finite, _) => {
                let ends = [(Comparison::AtLeast, f64::MIN), (Comparison::AtMost, f64::MAX)];
                let conditions =
                    ends.map(|(comparison, end)| self.compare(slot, comparison, Literal::Number(end)));
                self.all(conditions.into())
            }
            (Limit::Places(0), Type::Number(_)) => {
                let args = vec![self.read(slot)];
                let floor = self.add(ExprKind::Prim { op: Prim::Floor, args }, Type::NUMBER);
                let args = vec![floor, self.read(slot)];
                self.test(Prim::Compare(Comparison::AtLeast), args)
            }
            (Limit::Places(places), Type::Decimal(_) | Type::BigDecimal(_)) => {
                let of_size =
                    if matches!(known, Type::Decimal(_)) { Type::Decimal } else { Type::BigDecimal };
                let op = Prim::Round(Rounding::HalfEven);
                let mut rounded = self.read(slot);
                for ty in [of_size(*places), known.clone()] {
                    rounded = self.add(ExprKind::Prim { op, args: vec![rounded] }, ty);
                }
                let args = vec![rounded, self.read(slot)];
                self.test(Prim::Equal, args)
            }
            // No form counts the places of these types, so only what lies below the first step is ruled out.
            (Limit::Places(places), _) => {
                *is_exact = false;
                let left = self.bounded(slot, Comparison::AtMost, &RBig::ZERO, is_exact);
                let right = self.bounded(slot, Comparison::AtLeast, &step(*places), is_exact);
                self.add(ExprKind::Logic { connective: Connective::Or, left, right }, Type::Bool)
            }
        }
    }

    fn bounded(&mut self, slot: Slot, comparison: Comparison, end: &RBig, is_exact: &mut bool) -> ExprId {
        let count = |places: u8| -> IBig {
            let steps = end / step(places);
            if comparison == Comparison::AtLeast { steps.ceil() } else { steps.floor() }
        };
        // An extra bound lies inside the range of the type, so its count fits.
        let literal = match self.type_of(slot) {
            Type::Number(_) => {
                let nearest = end.to_f64().value();
                *is_exact &= RBig::try_from(nearest).as_ref() == Ok(end);
                Literal::Number(nearest)
            }
            Type::Fraction => Literal::Fraction(end.clone()),
            Type::Decimal(scale) => {
                Literal::Decimal { count: count(scale).try_into().unwrap_or_default(), scale }
            }
            Type::BigDecimal(scale) => Literal::BigDecimal(BigDecimal { count: count(scale), scale }),
            Type::Word(word) => Literal::Word(word, count(0).try_into().unwrap_or_default()),
            _ => Literal::Integer(count(0)),
        };
        self.compare(slot, comparison, literal)
    }

    fn compare(&mut self, slot: Slot, comparison: Comparison, literal: Literal) -> ExprId {
        let args = vec![self.read(slot), self.add(ExprKind::Literal(literal), self.type_of(slot).erase())];
        self.test(Prim::Compare(comparison), args)
    }
}
