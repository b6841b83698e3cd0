//! To declare a monad is to claim its three laws, so each becomes a proposition.

use flang_lang::diagnostic::{Lang, Span};

use super::Lowered;
use super::build::{at, binding, call, named_type, node, variable};
use super::forms::made_up;
use crate::flang::syntax::tree::{
    Expr, ExprKind, Module, Monad, Name, Operator, Param, Proposition, Type, TypeKind,
};

/// A monad without its type gets none, and the checker reports it.
pub fn add_laws(module: &mut Module) {
    for at in 0..module.monads.len() {
        let monad = &module.monads[at];
        let is_named = |name: &Name| {
            [name].into_iter().chain(module.second_name(name)).any(|it| it.text == monad.name.text)
        };
        let ty = module.types.iter().find(|ty| is_named(&ty.name));
        let laws = ty.and_then(|ty| Laws { monad, params: &ty.params }.all().ok());
        module.monads[at].laws = laws.unwrap_or_default();
    }
}

struct Laws<'m> {
    monad: &'m Monad,
    params: &'m [Name],
}

impl Laws<'_> {
    /// Each has the place of another name in the declaration.
    fn all(&self) -> Lowered<Vec<Proposition>> {
        let Monad { name, param, unit, flatten, span, .. } = self.monad;
        let lang = Lang::of_name(&name.text);
        let subject = made_up(lang.pick("м", "m"), *span);
        let value = || variable(&subject, *span);
        let apply = |function, argument| call(function, vec![argument], *span);
        let law = |title: &str, layers, place: Span, [left, right]: [Expr; 2]| {
            let [left, right] = [left, right].map(Box::new);
            node(ExprKind::Binary { operator: Operator::Equal, modifier: None, left, right }, *span).map(
                |claim| Proposition {
                    name: made_up(format!("{}: {title}", name.text), place),
                    type_params: self.params.iter().map(|it| at(it, place)).collect(),
                    binders: vec![Param { name: subject.clone(), ty: self.layered(layers) }],
                    guards: Vec::new(),
                    claim,
                    span: place,
                },
            )
        };
        let wrapped_whole = [apply(flatten, apply(unit, value()?)?)?, value()?];
        let wrapped_inside = [self.opened(&subject, 1)?, value()?];
        let regrouped = [self.opened(&subject, 3)?, apply(flatten, apply(flatten, value()?)?)?];
        Ok(vec![
            law(lang.pick("левая единица", "left identity"), 1, param.span, wrapped_whole)?,
            law(lang.pick("правая единица", "right identity"), 1, unit.span, wrapped_inside)?,
            law(lang.pick("ассоциативность", "associativity"), 3, flatten.span, regrouped)?,
        ])
    }

    /// The monad's type within itself, so many times.
    fn layered(&self, layers: usize) -> Type {
        let Monad { name, param, span, .. } = self.monad;
        (0..layers).fold(named_type(param, &[], *span), |inner, _| {
            let argument =
                |it: &Name| if it.text == param.text { inner.clone() } else { named_type(it, &[], *span) };
            let args = self.params.iter().map(argument).collect();
            Type { kind: TypeKind::Named { name: name.clone(), args }, span: *span }
        })
    }

    /// A block that takes so many layers off `subject`, and returns what is inside.
    fn opened(&self, subject: &Name, binds: usize) -> Lowered<Expr> {
        let value = variable(subject, subject.span)?;
        let body = (0..binds).try_fold(value.clone(), |rest, _| binding(subject, value.clone(), rest))?;
        node(ExprKind::InMonad { monad: self.monad.name.clone(), binds, body: Box::new(body) }, subject.span)
    }
}
