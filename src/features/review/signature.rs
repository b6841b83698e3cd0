//! Two versions of one declaration over the same inputs.

use flang_lang::diagnostic::Lang;
use flang_lang::ir::{DeclarationId, ExprId, FunctionId, Local, Program, Scope, Slot, Type};

use super::copying::{Callee, Callees, Place};
use super::correspondence::{Pair, Side};
use super::names::{Names, namesake};
use super::question::Question;
use super::{Review, Version};

/// An input or the result, and what each side calls it and declares it to be.
pub struct Variable<'s> {
    pub name: &'s str,
    pub old: Option<(Slot, &'s Type)>,
    pub new: Option<(Slot, &'s Type)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Pairing {
    ByPosition,
    /// As a caller who writes the names of this language.
    ByName(Lang),
}

pub struct Signature<'s> {
    pub pair: Pair<'s>,
    versions: [Version<'s>; 2],
    declarations: [DeclarationId; 2],
    pairing: Pairing,
    /// The parameters, and then the result of a function.
    pub variables: Vec<Variable<'s>>,
}

impl<'r> Review<'r, '_> {
    /// The ways in which an old call can reach the new parameters; the first is the main one. Code passes
    /// them by position, and JSON by name.
    pub(super) fn pairings(&self, old: DeclarationId, new: DeclarationId) -> Vec<Signature<'r>> {
        let paired = |pairing| Signature::new([self.old, self.new], [old, new], pairing);
        let mut by_name = Vec::from([Lang::Ru, Lang::En].map(|lang| paired(Pairing::ByName(lang))));
        by_name.dedup_by_key(|it| it.slots(Side::Old));
        if self.pair.old.scope(old).arity != self.pair.new.scope(new).arity {
            return by_name;
        }
        by_name.retain(Signature::is_permuted);
        let by_position = paired(Pairing::ByPosition);
        // Otherwise no old call by position gets past the types.
        if by_name.is_empty() || by_position.params().iter().all(|it| by_position.is_shared(it)) {
            by_name.push(by_position);
        }
        by_name
    }

    pub(super) fn signature(&self, old: DeclarationId, new: DeclarationId) -> Signature<'r> {
        self.pairings(old, new).swap_remove(0)
    }
}

fn param_names(program: &Program, declaration: DeclarationId) -> Vec<Names<'_>> {
    Names::all(program, program.scope(declaration).params().iter().map(|it| it.name))
}

impl<'s> Signature<'s> {
    fn new(versions: [Version<'s>; 2], declarations: [DeclarationId; 2], pairing: Pairing) -> Self {
        let pair = Pair::of(versions[0].program, versions[1].program);
        let old_params = pair.old.scope(declarations[0]).params();
        let slot = |position: usize, local: &'s Local| (Slot(position as u32), &local.ty);
        let old_names = param_names(pair.old, declarations[0]);
        let new_names = param_names(pair.new, declarations[1]);
        let mut variables = Vec::new();
        for (position, param) in pair.new.scope(declarations[1]).params().iter().enumerate() {
            let name = pair.new.name(param.name);
            let earlier = match pairing {
                Pairing::ByPosition => Some(position),
                Pairing::ByName(lang) => namesake(&new_names, &old_names, position, lang),
            };
            let old = earlier.map(|at| slot(at, &old_params[at]));
            variables.push(Variable { name, old, new: Some(slot(position, param)) });
        }
        for (position, param) in old_params.iter().enumerate() {
            if !variables.iter().any(|it| it.old.is_some_and(|(slot, _)| slot.index() == position)) {
                let name = pair.old.name(param.name);
                variables.push(Variable { name, old: Some(slot(position, param)), new: None });
            }
        }
        if let [DeclarationId::Function(old), DeclarationId::Function(new)] = declarations {
            let old = &pair.old[old];
            let new = &pair.new[new];
            variables.push(Variable {
                name: pair.new.name(new.scope.locals[new.result.index()].name),
                old: Some((old.result, &old.returns)),
                new: Some((new.result, &new.returns)),
            });
        }
        Self { pair, versions, declarations, pairing, variables }
    }

    /// The comparison in which `side` is the old version.
    pub fn from(&self, side: Side) -> Self {
        let order = if side == Side::Old { [0, 1] } else { [1, 0] };
        Self::new(order.map(|at| self.versions[at]), order.map(|at| self.declarations[at]), self.pairing)
    }

    pub fn version(&self, side: Side) -> Version<'s> {
        self.versions[usize::from(side == Side::New)]
    }

    pub fn declaration(&self, side: Side) -> DeclarationId {
        self.declarations[usize::from(side == Side::New)]
    }

    pub fn scope(&self, side: Side) -> &'s Scope {
        self.pair.side(side).scope(self.declaration(side))
    }

    pub fn params_text(&self, side: Side) -> String {
        let names = param_names(self.pair.side(side), self.declaration(side));
        names.into_iter().map(Names::text).collect::<Vec<_>>().join(", ")
    }

    /// Whether an old name stands at another position, while some parameter has no namesake.
    pub fn has_shifted(&self) -> bool {
        let is_shifted = |lang| {
            let by_name = Self::new(self.versions, self.declarations, Pairing::ByName(lang));
            let mut kept = by_name.params().iter().filter_map(|it| it.old.zip(it.new));
            kept.any(|((old, _), (new, _))| old != new) && !by_name.is_permuted()
        };
        self.scope(Side::Old).arity == self.scope(Side::New).arity
            && [Lang::Ru, Lang::En].into_iter().any(is_shifted)
    }

    pub fn functions(&self) -> Option<(FunctionId, FunctionId)> {
        self.declarations[0].as_function().zip(self.declarations[1].as_function())
    }

    /// The old and the new version of a function of `side`, if it has both.
    pub fn versions_of(&self, side: Side, function: FunctionId) -> Option<(FunctionId, FunctionId)> {
        let other = *self.version(side).counterparts.get(&function)?;
        Some(if side == Side::Old { (function, other) } else { (other, function) })
    }

    pub fn params(&self) -> &[Variable<'s>] {
        &self.variables[..self.variables.len() - usize::from(self.functions().is_some())]
    }

    /// Its local in a question, if the two sides agree on its base type.
    pub fn result(&self) -> Option<Slot> {
        let position = self.params().len();
        self.is_shared(self.variables.get(position)?).then_some(Slot(position as u32))
    }

    /// Otherwise its base type changed, and no old clause can be said of its new values.
    fn is_shared(&self, variable: &Variable) -> bool {
        variable.old.is_none_or(|(_, old)| {
            let carried = self.pair.ty(Side::Old, old);
            carried.is_some_and(|old| variable.new.is_none_or(|(_, new)| old.erase() == new.erase()))
        })
    }

    fn is_in_order(&self) -> bool {
        self.params().iter().all(|it| it.old.map(|(slot, _)| slot) == it.new.map(|(slot, _)| slot))
    }

    fn is_permuted(&self) -> bool {
        self.params().iter().all(|it| it.old.is_some() && it.new.is_some()) && !self.is_in_order()
    }

    /// Whether every old call still has the right base types.
    pub fn is_called_alike(&self) -> bool {
        self.is_in_order() && self.variables.iter().all(|it| self.is_shared(it))
    }

    fn slots(&self, side: Side) -> Vec<Option<Slot>> {
        let slot = |it: &Variable| Some(if side == Side::Old { it.old } else { it.new }?.0);
        self.variables.iter().map(slot).collect()
    }

    /// Whether an old and a new expression have one form, on the values that both sides have.
    pub fn have_same_form(
        &self,
        old: ExprId,
        new: ExprId,
        callee: &dyn Fn(Side, FunctionId) -> Callee,
    ) -> bool {
        let pair = Pair { on_common_values: true, ..self.pair };
        let print =
            |side, root| pair.fingerprint(side, root, &self.slots(side), &|it| callee(side, it).alias());
        print(Side::Old, old).is_some_and(|old| Some(old) == print(Side::New, new))
    }

    /// A question whose inputs are the first `count` variables, with their new types.
    pub fn question(&self, count: usize) -> Question<'s> {
        let arity = |side| self.scope(side).type_params.len();
        let span = self.pair.new.span_of(self.declaration(Side::New));
        let mut question = Question::new(self.pair, span, arity(Side::Old).max(arity(Side::New)));
        for (position, variable) in self.variables.iter().enumerate() {
            let carried = || self.pair.ty(Side::Old, variable.old?.1);
            let ty = variable.new.map(|(_, ty)| ty.clone()).or_else(carried).unwrap_or(Type::Nothing);
            let declare = if position < count { Question::input } else { Question::local };
            declare(&mut question, variable.name, ty);
        }
        question
    }

    /// That the first `count` variables are of their old types, as [`Question::fits`] has it.
    pub fn old_types(&self, question: &mut Question, count: usize, is_exact: &mut bool) -> ExprId {
        let typed = (0..).map(Slot).zip(&self.variables[..count]);
        let fits = typed.filter_map(|(slot, it)| Some(question.fits(it.new.and(it.old)?.1, slot, is_exact)));
        let conditions = fits.collect();
        question.all(conditions)
    }

    /// A call of the function of `side` on the inputs.
    pub fn call(&self, question: &mut Question, side: Side) -> Option<ExprId> {
        let function = self.declaration(side).as_function()?;
        self.at(side, &|_| Callee::Own, |place| question.call(place, function))
    }

    /// A copy of `root`, in which calls mean what they do on `side`.
    pub fn own_copy(&self, question: &mut Question, side: Side, root: ExprId) -> Option<ExprId> {
        self.at(side, &|_| Callee::Own, |place| question.copy(place, root))
    }

    /// Runs `work` with the place of `side`.
    pub fn at<T>(&self, side: Side, callee: Callees, work: impl FnOnce(Place) -> T) -> T {
        let mut inputs = self.slots(side);
        for (slot, variable) in inputs.iter_mut().zip(&self.variables) {
            *slot = slot.filter(|_| side == Side::New || self.is_shared(variable));
        }
        work(Place { side, scope: self.scope(side), inputs: &inputs, callee })
    }
}
