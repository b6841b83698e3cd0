//! Digests that are equal for code that means the same by its form, whatever its names and layout.

use dashu_ratio::RBig;
use flang_lang::ir::{Decimal, ExprId, ExprKind, FunctionId, Literal, Prim, Slot, Type};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::correspondence::{Pair, Renaming, Side};
use super::outline::closure_text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint([u8; 32]);

/// The new version of a function that is to be known by that, and not by its body.
pub type Alias<'a> = &'a dyn Fn(FunctionId) -> Option<FunctionId>;

struct Printer<'f> {
    pair: Pair<'f>,
    side: Side,
    alias: Alias<'f>,
    digest: Sha256,
    slots: FxHashMap<Slot, Slot>,
    /// In the order met.
    functions: Vec<FunctionId>,
}

impl Pair<'_> {
    /// Of `root` and all that it calls. `inputs` are its free variables, in an order that both sides share.
    pub fn fingerprint(
        self,
        side: Side,
        root: ExprId,
        inputs: &[Option<Slot>],
        alias: Alias,
    ) -> Option<Fingerprint> {
        let mut printer = Printer::new(self, side, alias, Vec::new());
        printer.enter(inputs);
        printer.expr(root)?;
        printer.finish()
    }

    pub fn fingerprint_of_body(self, side: Side, function: FunctionId) -> Option<Fingerprint> {
        Printer::new(self, side, &|_| None, vec![function]).finish()
    }

    /// Whether two functions, with all that they call, have one form.
    pub fn have_same_body(self, old: FunctionId, new: FunctionId) -> bool {
        let print = self.fingerprint_of_body(Side::Old, old);
        print.is_some() && print == self.fingerprint_of_body(Side::New, new)
    }
}

impl<'f> Printer<'f> {
    fn new(pair: Pair<'f>, side: Side, alias: Alias<'f>, functions: Vec<FunctionId>) -> Self {
        Self { pair, side, alias, digest: Sha256::new(), slots: FxHashMap::default(), functions }
    }

    fn write(&mut self, item: impl std::fmt::Debug) {
        self.digest.update(format!("{item:?};"));
    }

    fn enter(&mut self, inputs: &[Option<Slot>]) {
        let numbered = (0..).zip(inputs).filter_map(|(at, slot)| Some(((*slot)?, Slot(u32::MAX - at))));
        self.slots = numbered.collect();
    }

    fn finish(mut self) -> Option<Fingerprint> {
        let pair = self.pair;
        let program = pair.side(self.side);
        let mut next = 0;
        while let Some(id) = self.functions.get(next).copied() {
            next += 1;
            if let Some(version) = (self.alias)(id) {
                self.write(version);
                continue;
            }
            let function = &program[id];
            // The core does not have such a body, and only its text can tell whether it changed.
            let outline = &program.outline;
            let stand_in =
                outline.declarations.iter().find(|it| it.function == Some(id) && !it.is_body_judged);
            self.write(stand_in.map(|it| closure_text(outline, std::slice::from_ref(&it.name))));
            for param in function.scope.params().iter().filter(|_| !pair.on_common_values) {
                self.write(self.pair.ty(self.side, &param.ty)?.erase());
            }
            self.enter(&(0..function.scope.arity as u32).map(|at| Some(Slot(at))).collect::<Vec<_>>());
            // A measure is a guard at run time, and so part of what the function does.
            for root in function.measure.into_iter().chain([function.body]) {
                self.expr(root)?;
            }
            self.write("end");
        }
        Some(Fingerprint(self.digest.finalize().into()))
    }
}

/// Of a numeric literal, whatever its type.
fn amount(kind: &ExprKind) -> Option<RBig> {
    match kind {
        ExprKind::Literal(Literal::Number(number)) if number.to_bits() != (-0.0_f64).to_bits() => {
            RBig::try_from(*number).ok()
        }
        ExprKind::Literal(Literal::Integer(integer)) => Some(integer.clone().into()),
        ExprKind::Literal(Literal::Fraction(fraction)) => Some(fraction.clone()),
        &ExprKind::Literal(Literal::Decimal { count, scale }) => Some(Decimal { count, scale }.value()),
        ExprKind::Literal(Literal::BigDecimal(decimal)) => Some(decimal.value()),
        ExprKind::Literal(Literal::Word(_, value)) => Some((*value).into()),
        _ => None,
    }
}

/// Order and length mean the same at every type. So does equality, but that a `число` has two zeros.
fn types_that_matter(pair: Pair, side: Side, expr: ExprId) -> Vec<Option<Type>> {
    let program = pair.side(side);
    let ExprKind::Prim { op, args } = &program[expr].kind else { return Vec::new() };
    let is_exact = |arg: &ExprId| {
        use Type::{BigDecimal, BigInteger, Decimal, ExactNatural, Fraction, SignedExact, Word};
        matches!(
            program[*arg].ty,
            ExactNatural | BigInteger | SignedExact | Fraction | Decimal(_) | BigDecimal(_) | Word(_)
        )
    };
    match op {
        Prim::Compare(_) | Prim::Length | Prim::IsEmpty => Vec::new(),
        Prim::Equal | Prim::NotEqual if args.iter().all(is_exact) => Vec::new(),
        _ => args.iter().chain([&expr]).map(|it| Some(pair.ty(side, &program[*it].ty)?.erase())).collect(),
    }
}

impl Renaming for Printer<'_> {
    fn expr(&mut self, expr: ExprId) -> Option<ExprId> {
        let pair = self.pair;
        let side = self.side;
        let node = &pair.side(side)[expr];
        if let ExprKind::Refine { value } = node.kind {
            return self.expr(value);
        }
        let kind = pair.carry(side, &node.kind, self)?;
        if !pair.on_common_values {
            self.write((kind, pair.ty(side, &node.ty)?.erase()));
        } else if let Some(amount) = amount(&kind) {
            self.write(amount);
        } else {
            self.write((kind, types_that_matter(pair, side, expr)));
        }
        Some(ExprId(0))
    }

    fn slot(&mut self, slot: Slot) -> Option<Slot> {
        let bound = self.slots.values().filter(|it| it.0 < u32::MAX / 2).count();
        Some(*self.slots.entry(slot).or_insert(Slot(bound as u32)))
    }

    fn function(&mut self, function: FunctionId) -> Option<FunctionId> {
        let position = self.functions.iter().position(|known| *known == function).unwrap_or_else(|| {
            self.functions.push(function);
            self.functions.len() - 1
        });
        Some(FunctionId(position as u32))
    }
}
