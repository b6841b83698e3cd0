//! Which functions are tools, and what each declares, whichever language it is written in.

use flang_lang::diagnostic::{FileId, Lang, Sources, Span, inline_source};
use flang_lang::ir::outline::{Declaration, DeclarationKind};
use flang_lang::ir::print::type_source;
use flang_lang::ir::{Connective, DeclarationId, ExprId, ExprKind, FunctionId, Program};

use crate::report::comment_above;

pub struct Signature {
    pub name: String,
    /// Each name with the text of its type.
    pub params: Vec<(String, String)>,
    pub returns: String,
    pub requires: Vec<Precondition>,
    /// Each as [`quoted`] gives it.
    pub ensures: Vec<String>,
    /// The one above the function.
    pub comment: Option<String>,
    /// Absent if the core has no types for it.
    pub function: Option<FunctionId>,
    /// Whether the evaluator has its body and all of its preconditions.
    pub is_runnable: bool,
}

pub struct Precondition {
    /// Burxt's clauses have none.
    pub name: Option<String>,
    pub text: String,
    /// Absent if the core has no expression for it.
    pub condition: Option<ExprId>,
}

impl Precondition {
    pub fn quoted(&self) -> String {
        quoted(self.name.as_deref(), &self.text)
    }
}

fn quoted(name: Option<&str>, text: &str) -> String {
    match name {
        Some(name) => format!("«{name}» (`{text}`)"),
        None => format!("`{text}`"),
    }
}

/// The name of a postcondition stands between its guard and its claim, so those are joined anew.
fn claim_source(program: &Program, sources: &Sources, claim: ExprId, lang: Lang) -> String {
    let text = |id: ExprId| inline_source(sources.snippet(program[id].span));
    if let ExprKind::Logic { connective: Connective::Implies, left, right } = program[claim].kind
        && let (guard, end) = (program[left].span, program[right].span.start)
        && guard.end <= end
        && sources.snippet(Span { start: guard.end, end, ..guard }).contains('«')
    {
        return format!("({}) {} ({})", text(left), lang.pick("влечёт", "implies"), text(right));
    }
    text(claim)
}

/// The functions that the root module exports, in source order.
pub fn of_exports(
    program: &Program,
    sources: &Sources,
    is_exported: &dyn Fn(&str) -> bool,
    lang: Lang,
) -> Vec<Signature> {
    if program.dialect.conventions().has_outline {
        return of_outline(program, sources);
    }
    let is_tool = |id: &FunctionId| {
        let declaration = DeclarationId::Function(*id);
        program.is_own(declaration) && is_exported(program.name_of(declaration))
    };
    let signature = |id: FunctionId| {
        let function = &program[id];
        let scope = &program[id].scope;
        let print = |ty| type_source(program, ty, &scope.type_params, lang);
        let params =
            scope.params().iter().map(|param| (program.json_name(param.name).to_owned(), print(&param.ty)));
        let requires = scope.requires.iter().map(|clause| {
            let text = inline_source(sources.snippet(program[clause.condition].span));
            let name = Some(program.name(clause.name).to_owned());
            Precondition { name, text, condition: Some(clause.condition) }
        });
        let ensures = function.ensures.iter().map(|it| {
            quoted(
                Some(program.name(it.clause.name)),
                &claim_source(program, sources, it.clause.condition, lang),
            )
        });
        Signature {
            name: program.name(function.name).to_owned(),
            params: params.collect(),
            returns: print(&function.returns),
            requires: requires.collect(),
            ensures: ensures.collect(),
            comment: comment_above(sources, function.span),
            function: Some(id),
            is_runnable: true,
        }
    };
    program.function_ids().filter(is_tool).map(signature).collect()
}

/// The root file's functions and constructors that are not generic.
fn of_outline(program: &Program, sources: &Sources) -> Vec<Signature> {
    let is_tool = |declared: &&Declaration| {
        matches!(declared.kind, DeclarationKind::Function | DeclarationKind::Constructor)
            && !declared.is_generic
            && declared.span.file == FileId::ROOT
    };
    let signature = |declared: &Declaration| {
        let requires = declared.requires.iter().map(|clause| {
            let in_core = declared.function.zip(clause.position);
            let condition = in_core.map(|(function, at)| program[function].scope.requires[at].condition);
            Precondition { name: None, text: clause.text.clone(), condition }
        });
        // The length of a fixed array is a precondition in the core alone.
        let in_core = declared.function.iter().flat_map(|function| &program[*function].scope.requires);
        let is_implied = |at: &usize| declared.requires.iter().all(|clause| clause.position != Some(*at));
        let implied = in_core.enumerate().filter(|(at, _)| is_implied(at)).map(|(_, clause)| Precondition {
            name: None,
            text: program.name(clause.name).to_owned(),
            condition: Some(clause.condition),
        });
        Signature {
            name: declared.name.clone(),
            params: declared.params.clone(),
            returns: declared.returns.clone(),
            requires: implied.chain(requires).collect(),
            ensures: declared.ensures.iter().map(|clause| quoted(None, &clause.text)).collect(),
            comment: comment_above(sources, declared.span),
            function: declared.function,
            is_runnable: declared.is_runnable,
        }
    };
    program.outline.declarations.iter().filter(is_tool).map(signature).collect()
}
