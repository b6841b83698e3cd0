//! Repairs as changes to the source text.

use flang_frontend::Linked;
use flang_frontend::flang::syntax::tree::{Expr, Param, Theorem, TypeKind};
use flang_frontend::flang::syntax::{builtin_type, keyword_id, variable_key, variable_source};
use flang_kernel::verdict::{Edit, Remedy, Repair};
use flang_lang::diagnostic::{FileId, Lang, Span};
use flang_lang::ir::print::{name_source, type_for_edit};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, Name, Program, Type};

/// A syntax error hides those after it, so dropping the bad conditions can take several rounds.
const PROBE_ROUNDS: usize = 4;

/// Knows where the parts of one declaration of the root file are written.
pub struct Editor<'a> {
    linked: &'a Linked,
    pub program: &'a Program,
    pub declaration: DeclarationId,
    params: &'a [Param],
    /// The conditions of its claims. Those that the checker implies come later, and have none.
    claims: Vec<&'a Expr>,
    theorems: &'a [Theorem],
    /// The line before which a precondition or a guard goes.
    clause_line: Span,
    /// The line before which a further postcondition goes.
    promise_line: Span,
}

impl<'a> Editor<'a> {
    pub fn new(linked: &'a Linked, program: &'a Program, declaration: DeclarationId) -> Option<Editor<'a>> {
        let root = linked.root()?;
        let header = program.span_of(declaration);
        let mut after_claims = None;
        let (params, claims, before) = match declaration {
            DeclarationId::Function(_) => {
                let name = program.declared_name(declaration);
                let written = root
                    .functions
                    .iter()
                    .find(|it| it.span == header && program.is_called(name, &it.name.text))?;
                // A new precondition may rely on the others, which are evaluated in written order.
                let last = written.requires.last().map(|clause| clause.span);
                let mut later: Vec<_> = written.ensures.iter().map(|it| it.clause.span).collect();
                // The body of a loop or of an interface's method starts at its header, so it comes last of all.
                if later.is_empty() {
                    later.extend(written.examples.iter().map(|it| it.span).chain([written.body.span]));
                }
                let next = later.iter().filter(|span| Some(**span) > last).min().or(later.iter().min())?;
                let rest = written.examples.iter().map(|it| it.span).chain([written.body.span]);
                let last = written.ensures.last().map(|it| it.clause.span).max(last);
                after_claims = rest.filter(|span| Some(*span) > last).min();
                (&written.params, written.ensures.iter().map(|it| &it.clause.condition).collect(), *next)
            }
            DeclarationId::Proposition(_) => {
                let written = root.propositions.iter().find(|it| it.span == header)?;
                let text = linked.sources.text(FileId::ROOT).get(..written.claim.span.start as usize)?;
                let keyword = Span { start: text.trim_end().len() as u32, ..written.claim.span };
                (&written.binders, vec![&written.claim], keyword)
            }
        };
        let clause_line = line_with_comments(linked, before);
        let promise_line = after_claims.map_or(clause_line, |span| line_with_comments(linked, span));
        let theorems = &root.theorems;
        Some(Editor { linked, program, declaration, params, claims, theorems, clause_line, promise_line })
    }

    /// For an imperative program, which gets no repair but a precondition.
    pub fn of_outline(
        linked: &'a Linked,
        program: &'a Program,
        declaration: DeclarationId,
    ) -> Option<Editor<'a>> {
        let function = Some(declaration.as_function()?);
        let next =
            program.outline.declarations.iter().find(|it| it.function == function)?.next_precondition?;
        let line = linked.sources.line_of(next);
        let is_first = linked.sources.snippet(Span { end: next.start, ..line }).trim().is_empty();
        let clause_line = if is_first { line_with_comments(linked, next) } else { next };
        let (params, claims, theorems) = (&[], Vec::new(), &[]);
        Some(Editor {
            linked,
            program,
            declaration,
            params,
            claims,
            theorems,
            clause_line,
            promise_line: clause_line,
        })
    }

    pub fn is_imperative(&self) -> bool {
        self.program.dialect.conventions().is_imperative
    }

    pub fn lang(&self) -> Lang {
        self.linked.lang
    }

    /// As the file would write it.
    pub fn name(&self, name: Name) -> &'a str {
        self.program.json_name(name)
    }

    pub fn snippet(&self, span: Span) -> &'a str {
        self.linked.sources.snippet(span)
    }

    pub fn text_of(&self, file: FileId) -> &'a str {
        self.linked.sources.text(file)
    }

    pub fn param_name(&self, position: usize) -> String {
        let declared = || self.name(self.program.scope(self.declaration).params()[position].name).to_owned();
        self.params.get(position).map_or_else(declared, |it| variable_source(&it.name.text))
    }

    /// For the variable of a quantifier inside `depth` others. It hides no parameter.
    pub fn item_name(&self, depth: usize) -> String {
        let letter = self.lang().pick("э", "x");
        let names =
            (1..).map(|number| if number == 1 { letter.to_owned() } else { format!("{letter}{number}") });
        let mut free = names.filter(|name| self.params.iter().all(|param| *param.name.text != **name));
        free.nth(depth).unwrap_or_default()
    }

    /// Whether `narrower` only makes the numbers of this parameter whole, and its written type says nothing but a
    /// range. An alias or `money` says more.
    pub fn may_narrow_unasked(&self, position: usize, narrower: &Type) -> bool {
        let declared = &self.program.scope(self.declaration).params()[position].ty;
        let is_signed = |ty: &Type| {
            self.program.contents(ty).any(|it| matches!(it, Type::Number(kind) if kind.admits(-1.0)))
        };
        if is_signed(declared) != is_signed(narrower) {
            return false;
        }
        self.params[position].ty.walk().all(|ty| match &ty.kind {
            TypeKind::Named { name, .. } => builtin_type(&name.text).is_some(),
            _ => keyword_id(self.snippet(ty.span)) != keyword_id("money"),
        })
    }

    pub fn conjunction<'c>(&self, conditions: impl Iterator<Item = &'c str>) -> String {
        conditions.collect::<Vec<_>>().join(if self.is_imperative() {
            " && "
        } else {
            self.lang().pick(" и притом ", " and also ")
        })
    }

    /// `types` pairs the position of a parameter with its new type.
    pub fn narrow(&self, types: &[(usize, Type)]) -> Repair {
        let theorems =
            self.program.claims_of(self.declaration).into_iter().flat_map(|it| self.theorems_on(it));
        let restated: Vec<_> = theorems.flat_map(|theorem| &theorem.variables).collect();
        let mut edits = Vec::new();
        let mut declarations = Vec::new();
        for (position, ty) in types {
            let param = &self.params[*position];
            let ty = type_for_edit(self.program, ty, &[], self.lang());
            let declaration = format!("{}: {ty}", self.param_name(*position));
            let namesakes = restated.iter().filter(|it| variable_key(&it.name) == variable_key(&param.name));
            for Param { name, ty: written } in namesakes.copied().chain([param]) {
                let text = if written.span == name.span { &declaration } else { &ty };
                edits.push(Edit { span: written.span, text: text.clone() });
            }
            declarations.push(declaration);
        }
        repair(Remedy::NarrowerType, declarations.join(", "), edits)
    }

    /// `condition` as a precondition, and as a premise of `claim`. A guard is both to a proposition.
    pub fn assume(&self, claim: ClaimId, condition: &str) -> Vec<Repair> {
        let required = self.require(self.name(self.program.claim(claim).name), condition);
        let qualified = self.declaration.as_function().and_then(|_| self.qualify(claim, condition));
        [required].into_iter().chain(qualified).collect()
    }

    /// For the sake of the claim with this `name`.
    pub fn require(&self, name: &str, condition: &str) -> Repair {
        let source =
            self.clause(&say!(self.lang(), "чтобы {name}", "so that {name}"), without_parentheses(condition));
        let edits = vec![self.new_lines(std::slice::from_ref(&source))];
        repair(Remedy::Precondition, source, edits)
    }

    fn qualify(&self, claim: ClaimId, condition: &str) -> Option<Repair> {
        let text = say!(self.lang(), "{condition} влечёт ", "{condition} implies ");
        let restated = self.theorems_on(claim).map(|theorem| &theorem.claim);
        let places = restated.chain([*self.claims.get(claim.position())?]).map(|it| it.span);
        let edits = places.map(|span| Edit { span: Span { end: span.start, ..span }, text: text.clone() });
        Some(repair(Remedy::Qualification, format!("{text}…"), edits.collect()))
    }

    /// A postcondition, for the sake of the claim with this `name`.
    pub fn promise(&self, name: &str, condition: &str) -> Option<Repair> {
        let promiser = self.program.name(self.program[self.declaration.as_function()?].name).to_owned();
        let name = self.lemma_name(name);
        let source = say!(self.lang(), "обеспечивает {name} {condition}", "ensures {name} {condition}");
        let text = format!("{}{source}\n", indent(self.snippet(self.promise_line)));
        let edit = Edit { span: Span { end: self.promise_line.start, ..self.promise_line }, text };
        Some(Repair { promiser: Some(promiser), ..repair(Remedy::Lemma, source, vec![edit]) })
    }

    /// The same as a proposition.
    pub fn propose(&self, name: &str, binders: &[(String, Type)], condition: &str) -> Repair {
        let lang = self.lang();
        let name = self.lemma_name(name);
        let typed =
            |(name, ty): &(String, Type)| format!("{name}: {}", type_for_edit(self.program, ty, &[], lang));
        let binders = binders.iter().map(typed).collect::<Vec<_>>().join(lang.pick(" и ", " and "));
        let lines = say!(
            lang,
            "утверждение {name}\n  для всех {binders}\n  утверждаем {condition}",
            "proposition {name}\n  for all {binders}\n  claim {condition}"
        );
        repair(Remedy::Lemma, lines.replace("\n ", ""), vec![self.append(&format!("\n{lines}\n"))])
    }

    /// One that no claim has yet.
    fn lemma_name(&self, name: &str) -> String {
        let program = self.program;
        let lead = self.lang().pick("чтобы ", "so that ");
        let stem = format!("{lead}{}", name.strip_prefix(lead).unwrap_or(name));
        let claims: Vec<_> =
            program.declarations().flat_map(|declaration| program.claims_of(declaration)).collect();
        let mut names =
            (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem} {number}") });
        let free =
            names.find(|name| !claims.iter().any(|it| program.is_called(program.claim(*it).name, name)));
        name_source(program, &free.unwrap_or_default())
    }

    /// `claim`, and `condition` too.
    pub fn strengthen(&self, claim: ClaimId, condition: &str) -> Option<Repair> {
        let more = say!(self.lang(), " и притом ({condition})", " and also ({condition})");
        let restated = self.theorems_on(claim).map(|theorem| &theorem.claim);
        let edits = restated.chain([*self.claims.get(claim.position())?]).flat_map(|written| {
            let Span { start, end, .. } = written.span;
            let insert = |at, text| Edit { span: Span { start: at, end: at, ..written.span }, text };
            [insert(start, "(".to_owned()), insert(end, format!("){more}"))]
        });
        Some(repair(Remedy::Strengthening, format!("…{more}"), edits.collect()))
    }

    /// A theorem repeats its claim and perhaps the types of its parameters, so it changes with them.
    fn theorems_on(&self, claim: ClaimId) -> impl Iterator<Item = &'a Theorem> + use<'a> {
        let program = self.program;
        self.theorems.iter().filter(move |it| program.is_called(program.claim(claim).name, &it.name.text))
    }

    /// Puts `lines` at the end of the file.
    pub fn append(&self, lines: &str) -> Edit {
        let text = self.text_of(FileId::ROOT);
        let end = text.len() as u32;
        let line_end = if text.ends_with('\n') { "" } else { "\n" };
        Edit { span: Span { file: FileId::ROOT, start: end, end }, text: format!("{line_end}{lines}") }
    }

    fn clause(&self, name: &str, condition: &str) -> String {
        let name = name_source(self.program, name);
        let lang = self.lang();
        match self.declaration {
            _ if self.is_imperative() => format!("requires {condition}"),
            DeclarationId::Function(_) => {
                say!(lang, "требует {name} {condition}", "requires {name} {condition}")
            }
            DeclarationId::Proposition(_) => say!(lang, "таких что {condition}", "such that {condition}"),
        }
    }

    fn new_lines(&self, clauses: &[String]) -> Edit {
        let mut indent = indent(self.snippet(self.linked.sources.line_of(self.clause_line))).to_owned();
        // A clause stands deeper than the header and the brace of its function.
        if self.breaks_line()
            || self.is_imperative() && self.snippet(self.clause_line).trim_start().starts_with('{')
        {
            indent += "    ";
        }
        let lines = clauses.iter().map(|clause| format!("{indent}{clause}\n"));
        let text = self.breaks_line().then(|| "\n".to_owned()).into_iter().chain(lines).collect();
        Edit { span: Span { end: self.clause_line.start, ..self.clause_line }, text }
    }

    fn breaks_line(&self) -> bool {
        self.linked.sources.line_of(self.clause_line).start != self.clause_line.start
    }

    /// `edits` are in source order.
    pub fn apply(&self, edits: &[Edit]) -> Linked {
        self.linked.with_root_text(&edited(self.text_of(FileId::ROOT), edits))
    }

    /// The program with each of `conditions` as a precondition, so that the evaluator can run them;
    /// and those that the checker accepts, with their expressions.
    pub fn probe(&self, mut conditions: Vec<String>) -> Option<(Program, Vec<(String, ExprId)>)> {
        let first_line =
            self.linked.sources.position(self.clause_line).line + usize::from(self.breaks_line());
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

/// The first line of `span`, or of the comment above it, which stays with it.
fn line_with_comments(linked: &Linked, span: Span) -> Span {
    let mut line = linked.sources.line_of(span);
    while let Some(start) = line.start.checked_sub(1)
        && let above = linked.sources.line_of(Span { start, ..line })
        && linked.sources.snippet(above).trim_start().starts_with("//")
        && indent(linked.sources.snippet(above)) == indent(linked.sources.snippet(line))
    {
        line = above;
    }
    line
}

fn repair(remedy: Remedy, source: String, mut edits: Vec<Edit>) -> Repair {
    edits.sort_by_key(|edit| edit.span);
    Repair { remedy, source, edits, binds_callers: false, promiser: None }
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// `written` with `edits`, whose positions count each line end as one byte. Its own line ends stay as they are, and
/// a new line ends as the one before it does.
pub fn edited(written: &str, edits: &[Edit]) -> String {
    let mut rest = written.strip_prefix('\u{feff}').unwrap_or(written);
    let mut text = written[..written.len() - rest.len()].to_owned();
    let mut line_end = rest.find(['\r', '\n']).and_then(|at| line_end_at(&rest[at..])).unwrap_or("\n");
    let mut position = 0;
    for Edit { span, text: new } in edits {
        while position < span.end as usize
            && let Some(next) = rest.chars().next()
        {
            let ending = line_end_at(rest);
            line_end = ending.unwrap_or(line_end);
            let (piece, after) = rest.split_at(ending.map_or(next.len_utf8(), str::len));
            text.extend((position < span.start as usize).then_some(piece));
            position += next.len_utf8();
            rest = after;
        }
        text += &new.replace('\n', line_end);
    }
    text + rest
}

fn line_end_at(text: &str) -> Option<&'static str> {
    ["\r\n", "\n", "\r"].into_iter().find(|end| text.starts_with(end))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_keeps_the_line_ends_that_were_written() {
        let edit = |start, end, text: &str| Edit {
            span: Span { file: FileId::ROOT, start, end },
            text: text.into(),
        };
        // As `Sources` has it: "я\nb\nc\nd".
        let edits =
            [edit(0, 0, "0\n"), edit(3, 4, "B"), edit(5, 5, "x\n"), edit(7, 7, "y\n"), edit(8, 8, "\nz")];
        assert_eq!(edited("\u{feff}я\r\nb\nc\rd", &edits), "\u{feff}0\r\nя\r\nB\nx\nc\ry\rd\rz");
    }
}
