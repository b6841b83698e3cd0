//! Digests that are equal for code that means the same by its form, whatever its names and layout.

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::correspondence::{Pair, Renaming, Side};
use crate::core::{ExprId, ExprKind, FunctionId, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint([u8; 32]);

/// Of a function that is to be known by what it is called, and not by its body.
pub type Alias<'a> = &'a dyn Fn(FunctionId) -> Option<String>;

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
        let mut printer = Printer {
            pair: self,
            side,
            alias,
            digest: Sha256::new(),
            slots: FxHashMap::default(),
            functions: Vec::new(),
        };
        printer.enter(inputs);
        printer.expr(root)?;
        printer.finish()
    }

    pub fn fingerprint_of_body(self, side: Side, function: FunctionId) -> Option<Fingerprint> {
        let (digest, slots, functions) = (Sha256::new(), FxHashMap::default(), vec![function]);
        Printer { pair: self, side, alias: &|_| None, digest, slots, functions }.finish()
    }
}

impl Printer<'_> {
    fn write(&mut self, item: impl std::fmt::Debug) {
        self.digest.update(format!("{item:?};"));
    }

    fn enter(&mut self, inputs: &[Option<Slot>]) {
        let numbered =
            inputs.iter().enumerate().filter_map(|(at, slot)| Some(((*slot)?, Slot(u32::MAX - at as u32))));
        self.slots = numbered.collect();
    }

    fn finish(mut self) -> Option<Fingerprint> {
        let (program, mut next) = (self.pair.side(self.side), 0);
        while let Some(id) = self.functions.get(next).copied() {
            next += 1;
            if let Some(name) = (self.alias)(id) {
                self.write(name);
                continue;
            }
            let function = &program[id];
            // The core does not have such a body, and only its text can tell whether it changed.
            let stand_in =
                program.outline.declarations.iter().find(|it| it.function == Some(id) && !it.is_body_judged);
            self.write(stand_in.map(|declaration| {
                super::outline::closure_text(&program.outline, std::slice::from_ref(&declaration.name))
            }));
            for param in function.scope.params() {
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

impl Renaming for Printer<'_> {
    fn expr(&mut self, expr: ExprId) -> Option<ExprId> {
        let (pair, side) = (self.pair, self.side);
        let node = &pair.side(side)[expr];
        if let ExprKind::Refine { value } = node.kind {
            return self.expr(value);
        }
        let carried = (pair.carry(side, &node.kind, self)?, pair.ty(side, &node.ty)?.erase());
        self.write(carried);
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
