//! The built-in forms, on symbolic values. Those on lists walk them; the evaluator does the rest.

use std::collections::BTreeSet;

use flang_lang::eval::apply_prim;
use flang_lang::ir::{Arithmetic, Comparison, Prim, Type, Value, digit_bytes, fraction_bytes, with_stack};

use super::circuit::Bit;
use super::heap::{Head, HeadId, Sym};
use super::run::{Failure, Outcome, Routine, Runner};

/// An operation is tried on no more combinations of operands than this.
const MOST_COMBINATIONS: usize = 5000;
const MOST_RESULTS: usize = 200;
/// In characters, or in bytes of digits. Larger results are not followed.
const LARGEST_SCALAR: usize = 128;

/// Concrete values, each with the condition under which they are the ones.
type Rows = Vec<(Bit, Vec<Value>)>;

impl Runner<'_> {
    /// `ty` is the type of the first operand.
    pub fn primitive(&mut self, op: Prim, ty: &Type, args: &[Sym]) -> Outcome {
        if args.contains(&Sym::NONE) {
            return Ok(Sym::NONE);
        }
        match (op, ty) {
            (Prim::Equal | Prim::NotEqual, _) => {
                let equal = self.equal(args[0], args[1])?;
                Ok(self.heap.flag(if op == Prim::Equal { equal } else { !equal }))
            }
            (Prim::Prepend, _) => Ok(self.heap.construct(HeadId::CONS, args)),
            (Prim::Item | Prim::Append, _)
            | (
                Prim::Length | Prim::IsEmpty | Prim::Head | Prim::Tail | Prim::Contains | Prim::NonDecreasing,
                Type::List(_),
            ) => {
                let list = if matches!(op, Prim::Item | Prim::Append) { args[1] } else { args[0] };
                self.once(Routine::Primitive(op), args, |runner| {
                    runner.uncons(list, |runner, parts| match parts {
                        None => Ok(runner.on_empty(op, args)),
                        Some((head, tail)) => runner.on_cons(op, ty, args, head, tail),
                    })
                })
            }
            _ => self.tabulate(op, ty, args),
        }
    }

    fn on_empty(&mut self, op: Prim, args: &[Sym]) -> Sym {
        match op {
            Prim::Length => self.heap.lift(&Value::Number(0.0)),
            Prim::IsEmpty | Prim::NonDecreasing => self.heap.flag(Bit::TRUE),
            Prim::Contains => self.heap.flag(Bit::FALSE),
            Prim::Append => {
                let nil = self.heap.construct(HeadId::NIL, &[]);
                self.heap.construct(HeadId::CONS, &[args[0], nil])
            }
            _ => self.fault(),
        }
    }

    fn on_cons(&mut self, op: Prim, ty: &Type, args: &[Sym], head: Sym, tail: Sym) -> Outcome {
        let one = self.heap.lift(&Value::Number(1.0));
        match op {
            Prim::Head => Ok(head),
            Prim::Tail => Ok(tail),
            Prim::Length => {
                let rest = self.primitive(op, ty, &[tail])?;
                self.tabulate(Prim::Arithmetic(Arithmetic::Add), &Type::NUMBER, &[rest, one])
            }
            Prim::Append => {
                let rest = self.primitive(op, ty, &[args[0], tail])?;
                Ok(self.heap.construct(HeadId::CONS, &[head, rest]))
            }
            Prim::Contains => {
                let here = self.equal(head, args[1])?;
                let rest = self.primitive(op, ty, &[tail, args[1]])?;
                let later = self.heap.is(HeadId::TRUE, rest);
                let anywhere = self.heap.circuit.or(here, later);
                Ok(self.heap.flag(anywhere))
            }
            Prim::Item => {
                let is_first = self.primitive(Prim::Equal, ty, &[args[0], one])?;
                self.decide(is_first, |runner, is_first| {
                    if is_first {
                        return Ok(head);
                    }
                    let index = runner.narrowed(args[0]);
                    let index = runner.tabulate(Prim::Arithmetic(Arithmetic::Subtract), ty, &[index, one])?;
                    runner.primitive(op, ty, &[index, tail])
                })
            }
            Prim::NonDecreasing => self.uncons(tail, |runner, parts| {
                let Some((second, _)) = parts else { return Ok(runner.heap.flag(Bit::TRUE)) };
                let rises = runner.tabulate(Prim::Compare(Comparison::AtMost), ty, &[head, second])?;
                runner.decide(rises, |runner, rises| match rises {
                    true => runner.primitive(op, ty, &[tail]),
                    false => Ok(runner.heap.flag(Bit::FALSE)),
                })
            }),
            _ => Ok(self.heap.flag(Bit::FALSE)),
        }
    }

    fn equal(&mut self, a: Sym, b: Sym) -> Outcome<Bit> {
        self.tick()?;
        if a == b {
            return Ok(Bit::TRUE);
        }
        if let Some(known) = self.equalities.get(&(a, b)) {
            return Ok(*known);
        }
        let left = self.heap.cases(a);
        let right = self.heap.cases(b);
        let mut ways = Vec::new();
        self.heap.work += left.len() as u64;
        for case in left.iter() {
            let Ok(at) = right.binary_search_by_key(&case.head, |other| other.head) else { continue };
            let mut conditions = vec![case.guard, right[at].guard];
            for (a, b) in case.parts.iter().zip(right[at].parts.iter()) {
                if !conditions.contains(&Bit::FALSE) {
                    conditions.push(with_stack(|| self.equal(*a, *b))?);
                }
            }
            ways.push(self.heap.circuit.all(conditions));
        }
        let equal = self.heap.circuit.any(ways);
        self.equalities.extend([((a, b), equal), ((b, a), equal)]);
        Ok(equal)
    }

    /// Runs the evaluator's own operation on each combination of operands.
    fn tabulate(&mut self, op: Prim, ty: &Type, args: &[Sym]) -> Outcome {
        let mut cases = Vec::new();
        let mut faults = Vec::new();
        let mut cuts = Vec::new();
        let mut heads = BTreeSet::new();
        for (guard, operands) in self.rows(args, &mut cuts)? {
            self.tick()?;
            match apply_prim(op, std::slice::from_ref(ty), &operands) {
                None => faults.push(guard),
                Some(result) if is_oversized(&result) => cuts.push(guard),
                Some(result) => {
                    let case = self.heap.case_of(guard, &result);
                    if heads.len() == MOST_RESULTS && !heads.contains(&case.head) {
                        cuts.push(guard);
                    } else {
                        heads.insert(case.head);
                        cases.push(case);
                    }
                }
            }
        }
        let failure = Failure { fault: self.heap.circuit.any(faults), cut: self.heap.circuit.any(cuts) };
        self.fail_if(Bit::TRUE, failure);
        Ok(self.heap.union(cases))
    }

    /// Adds to `cuts` the conditions of the rows that are left out.
    fn rows(&mut self, values: &[Sym], cuts: &mut Vec<Bit>) -> Outcome<Rows> {
        let mut rows: Rows = vec![(Bit::TRUE, Vec::new())];
        for value in values {
            let (mut column, mut left_out) = (Vec::new(), Vec::new());
            for case in self.heap.cases(*value).iter() {
                if let Head::Scalar(scalar) = self.heap.head(case.head) {
                    column.push((case.guard, scalar.clone()));
                    continue;
                }
                for (guard, parts) in with_stack(|| self.rows(&case.parts, &mut left_out))? {
                    let guard = self.heap.circuit.and(case.guard, guard);
                    column.extend(self.heap.assemble(case.head, parts).map(|whole| (guard, whole)));
                }
                cuts.extend(left_out.drain(..).map(|cut| self.heap.circuit.and(case.guard, cut)));
            }
            let mut longer = Vec::new();
            for (earlier, row) in rows {
                if longer.len() > MOST_COMBINATIONS {
                    cuts.push(earlier);
                    continue;
                }
                for (guard, value) in &column {
                    self.tick()?;
                    let row = [row.as_slice(), std::slice::from_ref(value)].concat();
                    longer.push((self.heap.circuit.and(earlier, *guard), row));
                }
            }
            rows = longer;
        }
        Ok(rows)
    }
}

fn is_oversized(value: &Value) -> bool {
    let size = match value {
        Value::Text(text) => text.len(),
        Value::Fraction(fraction) => fraction_bytes(fraction),
        Value::BigDecimal(decimal) => digit_bytes(&decimal.count),
        other => other.unshared_bytes(),
    };
    size > LARGEST_SCALAR
}
