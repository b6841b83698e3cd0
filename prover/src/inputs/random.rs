//! A proptest strategy for every type, leaning toward edges and coincidences.

use std::cmp::Ordering;
use std::fmt::Debug;

use dashu_ratio::RBig;
use flang_lang::ir::{Decimal, MAX_SAFE_INTEGER, NumberKind, Type, Value, Word, with_stack};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::Union;

use super::domain::{Domain, Part, Size};

impl Domain<'_> {
    /// Values for all of `parts`. Many claims turn on two of them being equal, or on one being an
    /// item of another, so now and then that is arranged.
    pub fn random_row(&mut self, parts: &[Part]) -> Option<BoxedStrategy<Vec<Value>>> {
        let columns: Vec<_> = parts.iter().map(|part| self.strategy_of_part(part)).collect::<Option<_>>()?;
        let pairs = (0..parts.len()).flat_map(|from| (0..parts.len()).map(move |to| (from, to)));
        let links: Vec<(usize, usize, bool)> = pairs
            .filter(|(from, to)| from != to && !parts[*from].is_optional)
            .filter_map(|(from, to)| match (&parts[from].ty, &parts[to].ty) {
                (source, target) if source == target => Some((from, to, false)),
                (Type::List(item), target) if **item == *target => Some((from, to, true)),
                _ => None,
            })
            .collect();
        if links.is_empty() {
            return Some(columns.boxed());
        }
        let row = (columns, 0..4, select(links), any::<Index>());
        let linked = row.prop_map(|(mut row, chance, (from, to, takes_item), index)| {
            let copy = match &row[from] {
                _ if chance > 0 => None,
                Value::List(list) if takes_item => list.get(index.index(list.len().max(1))),
                whole => Some(whole),
            };
            if let Some(copy) = copy.cloned() {
                row[to] = copy;
            }
            row
        });
        Some(linked.boxed())
    }

    fn strategy_of_part(&mut self, part: &Part) -> Option<BoxedStrategy<Value>> {
        let present = self.strategy(&part.ty, part.size);
        if !part.is_optional {
            return present;
        }
        let missing = select(vec![Value::Absent, Value::Nothing]).boxed();
        Some(Union::new([missing].into_iter().chain(present)).boxed())
    }

    /// `None` if no value of this size can be made.
    pub fn strategy(&mut self, ty: &Type, size: Size) -> Option<BoxedStrategy<Value>> {
        let key = (ty.clone(), size);
        if let Some(known) = self.known_strategies.get(&key) {
            return known.clone();
        }
        let strategy = with_stack(|| match ty {
            Type::List(item) => Some(self.list(item, size)),
            Type::Data(..) | Type::Function(..) => {
                let built = self.builders(ty, size).into_iter().filter_map(|(builder, parts)| {
                    // Favouring the variants with fields keeps trees from being mostly leaves.
                    let weight = 1 + u32::from(!parts.is_empty());
                    Some((weight, self.random_row(&parts)?.prop_map(move |row| builder.build(row)).boxed()))
                });
                let options: Vec<_> = built.collect();
                (!options.is_empty()).then(|| Union::new_weighted(options).boxed())
            }
            _ => Some(self.scalar(ty, size)),
        });
        self.known_strategies.insert(key, strategy.clone());
        strategy
    }

    fn list(&mut self, item_type: &Type, size: Size) -> BoxedStrategy<Value> {
        let Some(item) = self.strategy(item_type, size.saturating_sub(1)) else {
            return Just(Value::list([])).boxed();
        };
        if matches!(item_type, Type::List(_) | Type::Data(..) | Type::Function(..)) {
            return vec(item, 0..=2 + size / 2).prop_map(Value::list).boxed();
        }
        let items = self.sequence(item, size);
        prop_oneof![2 => items.clone(), 1 => items.prop_map(sorted)].prop_map(Value::list).boxed()
    }

    /// Mostly short, and sometimes as long as a number in the code.
    fn sequence<T: Debug + 'static>(&self, item: BoxedStrategy<T>, size: Size) -> BoxedStrategy<Vec<T>> {
        let short = vec(item.clone(), 0..=2 + size).boxed();
        let lengths = self.literals.lengths();
        if lengths.is_empty() {
            return short;
        }
        prop_oneof![15 => short, 1 => select(lengths).prop_flat_map(move |it| vec(item.clone(), it))].boxed()
    }

    fn scalar(&self, ty: &Type, size: Size) -> BoxedStrategy<Value> {
        let edge = select(self.literals.edges(ty));
        let other = match *ty {
            Type::Number(kind) => number().prop_map(move |it| Value::Number(within(kind, it))).boxed(),
            Type::Param(_) => (0..6).prop_map(|number| Value::Number(f64::from(number))).boxed(),
            Type::BigInteger | Type::SignedExact => {
                integer().prop_map(|integer| Value::Integer(integer.into())).boxed()
            }
            Type::ExactNatural => integer().prop_map(|it| Value::Integer(it.unsigned_abs().into())).boxed(),
            Type::Decimal(scale) => (integer(), prop_oneof![2 => 0..1u32, 1 => 0..=u32::from(scale)])
                .prop_map(|(digits, zeros)| (digits as i64).saturating_mul(10_i64.pow(zeros)))
                .prop_map(move |count| Value::Decimal(Decimal { count, scale }))
                .boxed(),
            Type::BigDecimal(scale) => (integer(), prop_oneof![2 => 0..1usize, 1 => 0..=usize::from(scale)])
                .prop_map(move |(digits, zeros)| Value::big_decimal(Decimal::unit(zeros) * digits, scale))
                .boxed(),
            Type::Word(word) => integer().prop_map(move |it| Value::Word(Word::new(word, it))).boxed(),
            Type::Fraction => (integer(), integer())
                .prop_map(|(a, b)| RBig::from_parts(a.unsigned_abs().into(), b.unsigned_abs().max(1).into()))
                .prop_map(Value::fraction)
                .boxed(),
            Type::Text => self.text(size),
            _ => return edge.boxed(),
        };
        prop_oneof![1 => edge, 2 => other].boxed()
    }

    fn text(&self, size: Size) -> BoxedStrategy<Value> {
        let char = prop_oneof![
            6 => select(vec!['a', 'b', 'c']),
            3 => select(" 019AZz.,-_@/\nяЁ🙂".chars().collect::<Vec<_>>()),
            1 => any::<char>(),
        ];
        let loose = self.sequence(char.boxed(), size).prop_map(|chars| Value::Text(chars.into()));
        let pieces = self.literals.pieces();
        let assembled = vec(select(pieces), 1..=2 + size / 2).prop_map(|it| Value::text(&it.concat()));
        prop_oneof![2 => loose, 1 => assembled].boxed()
    }
}

/// Of every order of magnitude, but mostly small.
fn integer() -> impl Strategy<Value = i128> {
    prop_oneof![
        5 => 0..=6i128,
        2 => -12..=12i128,
        2 => 0..=1000i128,
        2 => (any::<i128>(), 56..120u32).prop_map(|(bits, shift)| bits >> shift),
    ]
}

fn number() -> impl Strategy<Value = f64> {
    prop_oneof![
        12 => integer().prop_map(|integer| integer as f64),
        2 => (-1000..=1000, select(vec![2.0, 10.0, 100.0])).prop_map(|(count, unit)| f64::from(count) / unit),
        1 => (0..=1000).prop_map(|gap| MAX_SAFE_INTEGER - f64::from(gap)),
        1 => any::<u64>().prop_map(f64::from_bits),
    ]
}

/// A number of this kind that keeps what it can of `number`.
fn within(kind: NumberKind, number: f64) -> f64 {
    let whole = number.trunc() % (MAX_SAFE_INTEGER + 1.0);
    [number, number.abs(), whole, whole.abs()].into_iter().find(|number| kind.admits(*number)).unwrap_or(0.0)
}

fn sorted(mut items: Vec<Value>) -> Vec<Value> {
    items.sort_by(|a, b| match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.total_cmp(b),
        (Value::Integer(a), Value::Integer(b)) => a.cmp(b),
        (Value::Fraction(a), Value::Fraction(b)) => a.cmp(b),
        (Value::Decimal(a), Value::Decimal(b)) => a.count.cmp(&b.count),
        (Value::BigDecimal(a), Value::BigDecimal(b)) => a.count.cmp(&b.count),
        (Value::Word(a), Value::Word(b)) => a.value().cmp(&b.value()),
        _ => Ordering::Equal,
    });
    items
}
