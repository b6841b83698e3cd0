mod bilingual;
mod declarations;
mod expressions;
mod modules;
mod monads;
mod plans;

use std::path::{Component, Path, PathBuf};

use flang_lang::diagnostic::{Bilingual, Diagnostic};
use flang_lang::ir::{ExprId, ExprKind, Literal, Program, Type};

use crate::{Checked, Linked, ModuleSource, link};

/// Paths with their contents. The first is the root, and `/lib` is an extra directory.
struct Files<'a>(&'a [(&'a str, &'a str)]);

impl ModuleSource for Files<'_> {
    fn read(&self, path: &Path) -> Result<String, Bilingual> {
        let file = self.0.iter().find(|(name, _)| Path::new(name) == self.identify(path));
        file.map(|(_, text)| text.to_string()).ok_or_else(|| Bilingual::new("нет файла", "no such file"))
    }

    fn programs_in(&self, directory: &Path) -> Vec<PathBuf> {
        let paths = self.0.iter().map(|(name, _)| PathBuf::from(name));
        paths.filter(|path| path.parent() == Some(&self.identify(directory))).collect()
    }

    fn identify(&self, path: &Path) -> PathBuf {
        let mut plain = PathBuf::new();
        for component in path.components() {
            match component {
                Component::ParentDir => _ = plain.pop(),
                _ => plain.push(component),
            }
        }
        plain
    }

    fn extra_directories(&self) -> Vec<PathBuf> {
        vec!["/lib".into()]
    }
}

fn linked(files: &[(&str, &str)]) -> Linked {
    link(Path::new(files[0].0), files[0].1, &Files(files))
}

fn checked(text: &str) -> (Linked, Checked) {
    let linked = linked(&[("/m.flang", text)]);
    let checked = linked.check();
    (linked, checked)
}

/// Each diagnostic as its code, the first line of the text that it points at, and its suggestion.
fn problems(linked: &Linked, diagnostics: &[Diagnostic]) -> String {
    let show = |diagnostic: &Diagnostic| {
        let text =
            diagnostic.span.and_then(|span| linked.sources.snippet(span).lines().next()).unwrap_or_default();
        let suggestion = diagnostic.suggestion.as_ref().map(|name| format!(" ?{name}")).unwrap_or_default();
        format!("{}({text}){suggestion}", diagnostic.code()).replace("FLANG_", "")
    };
    diagnostics.iter().map(show).collect::<Vec<_>>().join(" ")
}

/// The diagnostics, or else the expressions whose range is left to the prover, or else `ok`.
fn outcome(linked: &Linked) -> String {
    let Checked { program, diagnostics, .. } = linked.check();
    assert_eq!(program.is_none(), diagnostics.iter().any(Diagnostic::is_error));
    let Some(program) = program.filter(|_| diagnostics.is_empty()) else {
        return problems(linked, &diagnostics);
    };
    let deferred = program.exprs.iter().filter(|expr| matches!(expr.kind, ExprKind::Refine { .. }));
    let deferred: Vec<String> =
        deferred.map(|expr| format!("prove({})", linked.sources.snippet(expr.span))).collect();
    if deferred.is_empty() { "ok".to_owned() } else { deferred.join(" ") }
}

fn show_type(program: &Program, ty: &Type) -> String {
    let each =
        |types: &[Type]| types.iter().map(|ty| format!(" {}", show_type(program, ty))).collect::<String>();
    match ty {
        Type::Number(kind) => format!("{kind:?}"),
        Type::Word(word) => word.to_string(),
        Type::List(item) => format!("[{}]", show_type(program, item)),
        Type::Data(data, args) => format!("<{}{}>", program.name(program[*data].name), each(args)),
        Type::Function(params, result) => format!("(fn{} → {})", each(params), show_type(program, result)),
        other => format!("{other:?}"),
    }
}

/// A literal's value and type; for any other expression, its type.
fn show(program: &Program, expr: ExprId) -> String {
    let ty = show_type(program, &program[expr].ty);
    match &program[expr].kind {
        ExprKind::Literal(Literal::Number(value)) => format!("{value}: {ty}"),
        ExprKind::Literal(Literal::Integer(value)) => format!("{value}: {ty}"),
        ExprKind::Literal(Literal::Fraction(value)) => format!("{value}: {ty}"),
        ExprKind::Literal(Literal::Decimal { count, .. }) => format!("{count}: {ty}"),
        ExprKind::Literal(Literal::Word(_, value)) => format!("{value}: {ty}"),
        _ => ty,
    }
}
