//! Repairs as changes to the source text.

use flang_frontend::Linked;
use flang_frontend::flang::syntax::tree::Param;
use flang_kernel::verdict::{Edit, Remedy, Repair};
use flang_lang::diagnostic::{FileId, Lang, Span};
use flang_lang::ir::print::{name_source, type_source};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, Program, Type};

/// A syntax error hides those after it, so dropping the bad conditions can take several rounds.
const PROBE_ROUNDS: usize = 4;

/// Knows where the parts of one claim's declaration are written.
pub struct Editor<'a> {
    linked: &'a Linked,
    program: &'a Program,
    declaration: DeclarationId,
    params: &'a [Param],
    /// The line before which a precondition or a guard goes.
    clause_line: Span,
    claim: Span,
    claim_name: &'a str,
}

impl<'a> Editor<'a> {
    pub fn new(linked: &'a Linked, program: &'a Program, claim: ClaimId) -> Option<Editor<'a>> {
        let declaration = claim.declaration();
        let root = linked.root()?;
        let claim_name = program.name(program.claim(claim).name);
        let (params, before, claim) = match claim {
            ClaimId::Postcondition(function, at) => {
                let written = root.functions.iter().find(|it| it.span == program[function].span)?;
                // A new precondition may rely on the others, which are evaluated in written order.
                let last = written.requires.last().map(|clause| clause.span);
                let first = written.ensures.first()?.clause.span;
                let next = written.ensures.iter().map(|it| it.clause.span).find(|span| Some(*span) > last);
                (&written.params, next.unwrap_or(first), written.ensures.get(at)?.clause.condition.span)
            }
            ClaimId::Proposition(_) => {
                let written = root.propositions.iter().find(|it| it.span == program.span_of(declaration))?;
                let text = linked.sources.text(FileId::ROOT).get(..written.claim.span.start as usize)?;
                let keyword = Span { start: text.trim_end().len() as u32, ..written.claim.span };
                (&written.binders, keyword, written.claim.span)
            }
        };
        let clause_line = linked.sources.line_of(before);
        Some(Editor { linked, program, declaration, params, clause_line, claim, claim_name })
    }

    pub fn lang(&self) -> Lang {
        self.linked.lang
    }

    pub fn snippet(&self, span: Span) -> &'a str {
        self.linked.sources.snippet(span)
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.linked.sources.text(FileId::ROOT).contains(text)
    }

    pub fn param_name(&self, position: usize) -> &'a str {
        let name = &self.params[position].name;
        // A method's `этот` is not written in its header.
        Some(self.snippet(name.span)).filter(|written| written.contains(&*name.text)).unwrap_or(&name.text)
    }

    pub fn conjunction<'c>(&self, conditions: impl Iterator<Item = &'c str>) -> String {
        conditions.collect::<Vec<_>>().join(self.lang().pick(" и притом ", " and also "))
    }

    /// `types` pairs the position of a parameter with its new type.
    pub fn narrow(&self, types: &[(usize, Type)]) -> Repair {
        let mut edits = Vec::new();
        let mut declarations = Vec::new();
        for (position, ty) in types {
            let param = &self.params[*position];
            let ty = type_source(self.program, ty, &[], self.lang());
            let declaration = format!("{}: {ty}", self.param_name(*position));
            let text = if param.ty.span == param.name.span { declaration.clone() } else { ty };
            edits.push(Edit { span: param.ty.span, text });
            declarations.push(declaration);
        }
        Repair { remedy: Remedy::NarrowerType, source: declarations.join(", "), edits, binds_callers: false }
    }

    pub fn require(&self, condition: &str) -> Repair {
        let name = self.claim_name;
        let source =
            self.clause(&say!(self.lang(), "чтобы {name}", "so that {name}"), without_parentheses(condition));
        let edits = vec![self.new_lines(std::slice::from_ref(&source))];
        Repair { remedy: Remedy::Precondition, source, edits, binds_callers: false }
    }

    pub fn qualify(&self, condition: &str) -> Repair {
        let text = say!(self.lang(), "{condition} влечёт ", "{condition} implies ");
        let source = format!("{text}…");
        let edits = vec![Edit { span: Span { end: self.claim.start, ..self.claim }, text }];
        Repair { remedy: Remedy::Qualification, source, edits, binds_callers: false }
    }

    fn clause(&self, name: &str, condition: &str) -> String {
        let name = name_source(self.program, name);
        let lang = self.lang();
        match self.declaration {
            DeclarationId::Function(_) => {
                say!(lang, "требует {name} {condition}", "requires {name} {condition}")
            }
            DeclarationId::Proposition(_) => say!(lang, "таких что {condition}", "such that {condition}"),
        }
    }

    fn new_lines(&self, clauses: &[String]) -> Edit {
        let line = self.snippet(self.clause_line);
        let indent = &line[..line.len() - line.trim_start().len()];
        let text = clauses.iter().map(|clause| format!("{indent}{clause}\n")).collect();
        Edit { span: Span { end: self.clause_line.start, ..self.clause_line }, text }
    }

    /// `edits` are in source order.
    pub fn apply(&self, edits: &[Edit]) -> Linked {
        let mut text = self.linked.sources.text(FileId::ROOT).to_owned();
        for Edit { span, text: new } in edits.iter().rev() {
            text.replace_range(span.start as usize..span.end as usize, new);
        }
        self.linked.with_root_text(&text)
    }

    /// The program with each of `conditions` as a precondition, so that the evaluator can run them;
    /// and those that the checker accepts, with their expressions.
    pub fn probe(&self, mut conditions: Vec<String>) -> Option<(Program, Vec<(String, ExprId)>)> {
        let first_line = self.linked.sources.position(self.clause_line).line;
        for _ in 0..PROBE_ROUNDS {
            let clauses =
                conditions.iter().enumerate().map(|(at, it)| self.clause(&format!("guess {at}"), it));
            let linked = self.apply(&[self.new_lines(&clauses.collect::<Vec<_>>())]);
            let position = |span: Span| {
                let line = linked.sources.position(span).line;
                line.checked_sub(first_line).filter(|_| span.file == FileId::ROOT)
            };
            let checked = linked.check();
            if let Some(program) = checked.program {
                let clauses = program.scope(self.declaration).requires.iter();
                let added = clauses
                    .filter_map(|it| Some((conditions.get(position(it.span)?)?.clone(), it.condition)));
                let added = added.collect();
                return Some((program, added));
            }
            let errors = checked.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
            let rejected: Vec<_> = errors.filter_map(|error| position(error.span?)).collect();
            let kept = conditions.into_iter().enumerate().filter(|(at, _)| !rejected.contains(at));
            conditions = kept.map(|(_, condition)| condition).collect();
        }
        None
    }
}

/// Drops a pair that encloses all of `condition`.
fn without_parentheses(condition: &str) -> &str {
    let stays_open = |inner: &&str| {
        let depth = |depth: usize, next| {
            depth.checked_add_signed(isize::from(next == '(') - isize::from(next == ')'))
        };
        inner.chars().try_fold(0, depth).is_some()
    };
    condition.strip_prefix('(').and_then(|it| it.strip_suffix(')')).filter(stays_open).unwrap_or(condition)
}
