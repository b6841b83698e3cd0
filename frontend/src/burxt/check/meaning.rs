//! What the name under a cursor stands for.

use flang_lang::diagnostic::Span;

use super::function;
use crate::burxt::declared::MAIN;
use crate::burxt::declared::declarations::{Declarations, Signature};
use crate::burxt::declared::ty::Ty;
use crate::burxt::syntax::tree::Generic;
use crate::burxt::trees::Trees;
use crate::burxt::typed::{self, Expr, Operation, Variable};
use crate::language::Meaning;

pub fn meaning_at(trees: &Trees, cursor: Span) -> Option<Meaning> {
    let declarations = &Declarations::new(&trees.files, trees.main.as_ref(), &mut Vec::new());
    let covers = |span: Span| span.file == cursor.file && (span.start..span.end).contains(&cursor.start);
    let own = || declarations.signatures.iter().filter(|it| it.written.span.file == cursor.file);
    // The statements outside functions may stand anywhere.
    let nearest = own().filter(|it| it.written.name != MAIN && it.written.span.start <= cursor.start);
    let nearest = nearest.max_by_key(|it| it.written.span.start);
    if let Some(signature) = nearest.filter(|it| covers(it.written.span)) {
        return Some(of_function(signature, signature.written.span));
    }
    nearest.into_iter().chain(own().filter(|it| it.written.name == MAIN)).find_map(|signature| {
        let function = function::check(declarations, signature);
        let scene = Scene { declarations, generics: &signature.generics, variables: &function.variables };
        let binder = function.variables.iter().find(|it| it.span.is_some_and(covers));
        binder.and_then(|it| scene.of_variable(it, it.span?)).or_else(|| {
            let clauses =
                function.requires.iter().chain(&function.ensures).flatten().chain(&function.measure);
            let exprs =
                clauses.flat_map(Expr::walk).chain(function.body.iter().flat_map(|it| typed::exprs(it)));
            let around: Vec<_> = exprs.filter(|it| covers(it.span)).collect();
            let least = around.iter().map(|it| it.span.end - it.span.start).min()?;
            around.iter().filter(|it| it.span.end - it.span.start == least).find_map(|it| scene.of_expr(it))
        })
    })
}

fn of_function(Signature { written, .. }: &Signature, span: Span) -> Meaning {
    let params =
        written.params.iter().map(|it| format!("{}{}: {}", mutable(it.is_mutable), it.name.text, it.ty));
    let header = format!(
        "function {}({}) -> {}",
        written.name,
        params.collect::<Vec<_>>().join(", "),
        written.returns
    );
    let clauses = [("requires", &written.requires), ("ensures", &written.ensures)];
    let clauses =
        clauses.into_iter().flat_map(|(word, all)| all.iter().map(move |it| format!("  {word} {}", it.text)));
    Meaning {
        span,
        definition: written.span,
        code: [header].into_iter().chain(clauses).collect(),
        claims: written.ensures.iter().map(|it| it.span).collect(),
    }
}

fn mutable(is_mutable: bool) -> &'static str {
    if is_mutable { "mutable " } else { "" }
}

struct Scene<'s> {
    declarations: &'s Declarations<'s>,
    generics: &'s [Generic],
    variables: &'s [Variable],
}

impl Scene<'_> {
    fn typed(&self, name: &str, ty: &Ty, span: Span, definition: Span) -> Meaning {
        let code = vec![format!("{name}: {}", ty.print(self.declarations, self.generics))];
        Meaning { span, definition, code, claims: Vec::new() }
    }

    fn of_variable(
        &self,
        Variable { name, ty, is_mutable, span: definition, .. }: &Variable,
        span: Span,
    ) -> Option<Meaning> {
        Some(self.typed(&format!("{}{name}", mutable(*is_mutable)), ty, span, (*definition)?))
    }

    fn of_expr(&self, expr: &Expr) -> Option<Meaning> {
        let declarations = self.declarations;
        match (&expr.operation, expr.operands.first().map(|it| &it.ty)) {
            (Operation::Variable(variable), _) => self.of_variable(&self.variables[variable.0], expr.span),
            (Operation::Call(function, _), _) => {
                Some(of_function(&declarations.signatures[function.index()], expr.span))
            }
            (Operation::Field(position), Some(Ty::Data(class, _))) => {
                let name = &declarations.data[class.index()].variants[0].fields[*position].name;
                Some(self.typed(&name.text, &expr.ty, expr.span, name.span))
            }
            (Operation::Construct(Some(constructor)), _) => {
                let name = &declarations.constructors[constructor.index()].written.name;
                Some(self.typed(&name.text, &expr.ty, expr.span, name.span))
            }
            _ => None,
        }
    }
}
