//! Functions to use as inputs when none of the program's own will do.
//!
//! A constant under any number of exceptions makes every finite table. `replay` knows these by name,
//! so that a counterexample needs no change to the file.

use std::sync::Arc;

use flang_lang::diagnostic::{Lang, Localize, Span};
use flang_lang::ir::{
    Connective, DeclarationId, Expr, ExprId, ExprKind, Function, Local, Prim, Program, Scope, Slot, Type,
};
use flang_lang::say;

use super::domain::types_within;

const MOST_ARGUMENTS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Helper {
    /// It gives its `value` only on its keys, and asks another function about the rest.
    is_exception: bool,
    arguments: usize,
}

impl Helper {
    pub fn all() -> impl Iterator<Item = Helper> {
        let constants = (0..=MOST_ARGUMENTS).map(|arguments| Helper { is_exception: false, arguments });
        constants.chain((1..=MOST_ARGUMENTS).map(|arguments| Helper { is_exception: true, arguments }))
    }

    /// The same in both languages.
    pub fn name(self) -> String {
        format!("helper {} {}", if self.is_exception { "except" } else { "always" }, self.arguments)
    }

    fn numbered(self, stem: &str) -> impl Iterator<Item = String> {
        (1..=self.arguments).map(move |number| format!("{stem}{number}"))
    }

    /// The type of the result is the last type parameter.
    fn params(self) -> Vec<(String, Type)> {
        let types: Vec<_> = (0..self.arguments as u32).map(Type::Param).collect();
        let result = Type::Param(self.arguments as u32);
        let mut params = vec![("gives".to_owned(), result.clone())];
        if self.is_exception {
            params.splice(0..0, self.numbered("key").zip(types.clone()));
            params.push(("rest".to_owned(), Type::Function(types.clone().into(), Arc::new(result))));
        }
        params.extend(self.numbered("x").zip(types));
        params
    }

    fn add_to(self, program: &mut Program) {
        let span = Span::default();
        let returns = Type::Param(self.arguments as u32);
        let params = self.params();
        let mut push = |kind, ty: &Type| {
            program.exprs.push(Expr { kind, ty: ty.clone(), span });
            ExprId(program.exprs.len() as u32 - 1)
        };
        let mut read = |slot: usize| push(ExprKind::Local(Slot(slot as u32)), &params[slot].1);
        let count = self.arguments;
        let body = if self.is_exception {
            let then = read(count);
            let callee = read(count + 1);
            let args = (0..count).map(|at| read(count + 2 + at)).collect();
            let pairs: Vec<_> = (0..count).map(|at| vec![read(count + 2 + at), read(at)]).collect();
            let otherwise = push(ExprKind::Apply { callee, args }, &returns);
            let equal = |args| push(ExprKind::Prim { op: Prim::Equal, args }, &Type::Bool);
            let tests: Vec<_> = pairs.into_iter().map(equal).collect();
            let condition = tests[1..].iter().fold(tests[0], |left, right| {
                push(ExprKind::Logic { connective: Connective::And, left, right: *right }, &Type::Bool)
            });
            push(ExprKind::If { condition, then, otherwise }, &returns)
        } else {
            read(0)
        };

        let mut intern = |name: &str| program.names.get_or_intern(name);
        let arity = params.len();
        let result = ("результат".to_owned(), returns.clone());
        let locals =
            params.into_iter().chain([result]).map(|(name, ty)| Local { name: intern(&name), ty }).collect();
        let type_params = self.numbered("A").chain(["R".to_owned()]).map(|name| intern(&name)).collect();
        let name = intern(&self.name());
        program.functions.push(Function {
            name,
            total: true,
            opaque: false,
            scope: Scope { type_params, arity, locals, ..Scope::default() },
            returns,
            body,
            result: Slot(arity as u32),
            ensures: Vec::new(),
            measure: None,
            examples: Vec::new(),
            span,
        });
    }
}

/// Its declaration.
impl Localize for Helper {
    fn localize(&self, lang: Lang) -> String {
        let name = self.name();
        let and = lang.pick(" и ", " and ");
        let types: Vec<_> =
            self.numbered("A").chain(["R".to_owned()]).map(|name| format!("«{name}»")).collect();
        let declared = |(name, ty): (String, Type)| match ty {
            Type::Param(position) => format!("{name}: {}", types[position as usize]),
            _ => {
                let from = types[..self.arguments].join(and);
                say!(lang, "{name}: (функция из {from} в «R»)", "{name}: (function from {from} to «R»)")
            }
        };
        let params = self.params().into_iter().map(declared).collect::<Vec<_>>().join(", ");
        let tests = (1..=self.arguments).map(|at| say!(lang, "x{at} равен key{at}", "x{at} equals key{at}"));
        let test = tests.collect::<Vec<_>>().join(lang.pick(" и притом ", " and also "));
        let types = types.join(and);
        let args = self.numbered("x").collect::<Vec<_>>().join(and);
        let body = match self.is_exception {
            true => say!(
                lang,
                "если {test} то gives иначе rest от {args}",
                "if {test} then gives else rest of {args}"
            ),
            false => "gives".to_owned(),
        };
        say!(
            lang,
            "функция «{name}» от {types}\n  принимает {params}\n  возвращает «R»\n  {body}",
            "function «{name}» of {types}\n  accepts {params}\n  returns «R»\n  {body}"
        )
    }
}

/// `program` and the helpers that the inputs of `declaration` can hold; `None` if they can hold none. Every
/// id keeps its meaning.
pub fn with_helpers(program: &Program, declaration: DeclarationId) -> Option<Program> {
    let params = program.scope(declaration).params().iter().map(|param| &param.ty);
    let types = types_within(program, params.collect(), true);
    let is_wanted = |helper: &Helper| {
        types.iter().any(|ty| matches!(ty, Type::Function(params, _) if params.len() == helper.arguments))
            && program.function_named(&helper.name()).is_none()
    };
    let wanted: Vec<_> = Helper::all().filter(is_wanted).collect();
    (!wanted.is_empty()).then(|| {
        let mut extended = program.clone();
        wanted.into_iter().for_each(|helper| helper.add_to(&mut extended));
        extended
    })
}

/// The helpers that `sources` mention and `program` does not declare.
pub fn helpers_in<'s>(program: &Program, sources: impl Iterator<Item = &'s str> + Clone) -> Vec<Helper> {
    let is_mentioned = |name: &str| sources.clone().any(|source| source.contains(&format!("«{name}»")));
    let is_missing = |name: &str| is_mentioned(name) && program.function_named(name).is_none();
    Helper::all().filter(|helper| is_missing(&helper.name())).collect()
}
