//! One walk over a function: it finds what each name means, reads fields from the receiver and lowers loops.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::SugarProblem;
use flang_lang::ir::with_stack;

use super::build::{self, node};
use super::forms::{PART_MARK, is_mark, is_next_round, is_receiver, made_up};
use super::parts::{Part, Place, parts};
use super::{Lowered, Lowering, fail};
use crate::flang::syntax::tree::{
    BuildKind, Clause, Expr, ExprKind, Field, Function, Init, Name, Param, Postcondition, Type, TypeKind,
};
use crate::flang::syntax::{stem, variable_key};

/// What `этот` and the bare name of a field stand for.
pub struct Receiver<'a> {
    pub variable: Name,
    pub fields: &'a [Field],
    /// The variant and its field, where a class's object must be seen as its interface.
    pub wrapper: Option<(&'a Name, Name)>,
}

pub struct Variable {
    pub name: Name,
    /// Only a variable with a written type can become a parameter of a loop.
    pub ty: Option<Type>,
}

impl From<&Param> for Variable {
    fn from(param: &Param) -> Self {
        Self { name: param.name.clone(), ty: Some(param.ty.clone()) }
    }
}

pub struct Body<'a> {
    pub lowering: &'a mut Lowering,
    receiver: Option<Receiver<'a>>,
    pub type_params: &'a [Name],
    /// Of the function or loop that encloses what is being lowered.
    pub returns: Type,
    /// Innermost last. The parameters come first.
    pub scope: Vec<Variable>,
    arity: usize,
    /// Each use of a variable: its position in `scope`, and where it is written.
    pub uses: Vec<(usize, Span)>,
    /// Names that are no field, and that no variable in scope is spelled like.
    loose: Vec<(Name, Place)>,
    /// The variables met so far that are spelled like a name that a loop makes up.
    pub like_parts: Vec<Name>,
}

impl Lowering {
    pub(super) fn function(&mut self, mut function: Function, this: Option<Receiver>) -> Lowered<Function> {
        let Function { type_params, params, returns, requires, ensures, measure, body: root, .. } =
            &mut function;
        let mut body = Body::new(self, this, type_params, params, returns);
        let lowered = body
            .contract(requires, ensures)
            .and_then(|()| measure.iter_mut().chain([root]).try_for_each(|expr| body.value(expr)));
        if lowered.is_err() {
            self.broken.claims.extend(function.ensures.iter().map(|it| it.clause.name.text.clone()));
        }
        lowered.map(|()| function)
    }
}

impl<'a> Body<'a> {
    pub fn new(
        lowering: &'a mut Lowering,
        receiver: Option<Receiver<'a>>,
        type_params: &'a [Name],
        params: &[Param],
        returns: &Type,
    ) -> Self {
        let mut body = Self {
            lowering,
            receiver,
            type_params,
            returns: returns.clone(),
            scope: Vec::new(),
            arity: params.len(),
            uses: Vec::new(),
            loose: Vec::new(),
            like_parts: Vec::new(),
        };
        params.iter().for_each(|param| body.bind(param.into()));
        body
    }

    pub fn bind(&mut self, variable: Variable) {
        self.like_parts.extend(variable.name.text.contains(PART_MARK).then(|| variable.name.clone()));
        self.scope.push(variable);
    }

    pub fn contract(&mut self, requires: &mut [Clause], ensures: &mut [Postcondition]) -> Lowered<()> {
        requires.iter_mut().try_for_each(|clause| self.value(&mut clause.condition))?;
        ensures.iter_mut().try_for_each(|Postcondition { clause, guard, .. }| {
            self.within(vec![&made_up("результат", clause.span)], |body| {
                guard.iter_mut().chain([&mut clause.condition]).try_for_each(|expr| body.value(expr))
            })
        })
    }

    /// Lowers an expression in which no round of a loop can end.
    pub fn value(&mut self, expr: &mut Expr) -> Lowered<()> {
        self.lower(expr, Place::Operand)
    }

    /// `place` is [`Place::Result`] only where `дальше` may stand.
    pub fn lower(&mut self, expr: &mut Expr, place: Place) -> Lowered<()> {
        if is_next_round(expr) && place != Place::Result {
            return fail(SugarProblem::MisplacedNext, expr.span);
        }
        *expr = with_stack(|| match build::take(expr) {
            ExprKind::Name(name) => match self.lowering.loops.remove(&name.span).filter(|_| is_mark(&name)) {
                Some(written) => self.lower_loop(written, place),
                None => self.name(name, place),
            },
            mut kind => {
                for Part { expr, binds, place: inner } in parts(&mut kind) {
                    let inner =
                        if inner == Place::Result && place != Place::Result { Place::Operand } else { inner };
                    self.within(binds, |body| body.lower(expr, inner))?;
                }
                node(kind, expr.span)
            }
        })?;
        Ok(())
    }

    /// A variable that hides a parameter enters a loop with that parameter's type.
    pub fn within<T>(&mut self, binds: Vec<&Name>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        for name in binds {
            let hidden = self.scope[..self.arity].iter().find(|param| is_same(&param.name, name));
            self.bind(Variable { name: name.clone(), ty: hidden.and_then(|param| param.ty.clone()) });
        }
        let lowered = lower(self);
        self.scope.truncate(outer);
        lowered
    }

    /// Lowers code that will be put where `around` are in scope too. Gives a name in it that one of them
    /// would take over.
    pub fn moved(
        &mut self,
        around: &[Variable],
        lower: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<Option<Name>> {
        let first = self.loose.len();
        lower(self)?;
        let is_taken = |(name, place): &&(Name, Place)| {
            let is_inflection = inflects(name);
            around.iter().any(|it| {
                (is_same(&it.name, name) || is_inflection(&it.name))
                    && (*place != Place::Callee || it.ty.as_ref().is_none_or(may_be_function))
            })
        };
        Ok(self.loose[first..].iter().find(is_taken).map(|(name, _)| name.clone()))
    }

    fn position(&self, name: &Name) -> Option<usize> {
        self.scope.iter().rposition(|variable| is_same(&variable.name, name))
    }

    /// An exact spelling wins over a case form, and of two equally good a variable wins over a field.
    fn name(&mut self, name: Name, place: Place) -> Lowered<Expr> {
        let span = name.span;
        if let Some(position) = self.position(&name) {
            self.uses.push((position, span));
            return node(ExprKind::Name(name), span);
        }
        if let Some(receiver) = self.receiver(span).filter(|_| is_receiver(&name)) {
            return self.read(receiver);
        }
        let may_be_meant = |field: &&Field| {
            place != Place::Callee
                || !name.is_capitalised()
                || matches!(field.ty.kind, TypeKind::Function { .. })
        };
        let fields = self.receiver.as_ref().map_or(&[][..], |it| it.fields).iter().filter(may_be_meant);
        let is_inflection = inflects(&name);
        let inflected = self.scope.iter().filter(|variable| is_inflection(&variable.name));
        let variables: Vec<_> = inflected.filter_map(|variable| self.position(&variable.name)).collect();
        let field = fields.clone().find(|field| field.name.text == name.text).or_else(|| {
            let mut forms = fields.filter(|field| variables.is_empty() && is_inflection(&field.name));
            forms.next().filter(|_| forms.next().is_none())
        });
        if let Some((field, receiver)) = field.zip(self.receiver(span)) {
            return build::field(self.read(receiver)?, &field.name);
        }
        self.loose.push((name.clone(), place));
        self.uses.extend(variables.into_iter().map(|position| (position, span)));
        node(ExprKind::Name(name), span)
    }

    fn receiver(&self, span: Span) -> Option<Name> {
        self.receiver.as_ref().map(|receiver| build::at(&receiver.variable, span))
    }

    fn read(&mut self, receiver: Name) -> Lowered<Expr> {
        let span = receiver.span;
        if let Some(position) = self.position(&receiver) {
            // In a clause that is carried to a method, the receiver is not in scope: this hides it.
            if !self.scope[..self.arity].first().is_some_and(|first| is_same(&first.name, &receiver)) {
                let hider = &self.scope[position].name;
                return fail(SugarProblem::HiddenName { name: hider.text.to_string() }, hider.span);
            }
            self.uses.push((position, span));
        }
        let value = node(ExprKind::Name(receiver), span)?;
        let Some((variant, field)) = self.receiver.as_ref().and_then(|it| it.wrapper.as_ref()) else {
            return Ok(value);
        };
        let inits = vec![Init { name: build::at(field, span), value }];
        node(ExprKind::Build { kind: BuildKind::Variant, name: build::at(variant, span), inits }, span)
    }
}

/// Any name, even a built-in type's, may be declared as an alias.
fn may_be_function(ty: &Type) -> bool {
    matches!(ty.kind, TypeKind::Function { .. } | TypeKind::Named { .. })
}

pub fn is_same(a: &Name, b: &Name) -> bool {
    variable_key(a) == variable_key(b)
}

/// Tells of a declared name whether `used` is one of its case forms, by the checker's rule.
fn inflects(used: &Name) -> impl Fn(&Name) -> bool + use<> {
    let written = (!used.is_capitalised()).then(|| stem(variable_key(used)));
    move |declared| written.as_ref().is_some_and(|written| *written == stem(variable_key(declared)))
}
