//! An edit in the syntax of its file, made from the author's own text.

use flang_lang::diagnostic::{FileId, Lang, Sources, inline_source};
use flang_lang::ir::print::{name_source, value_source};
use flang_lang::ir::{ExprId, ExprKind, FunctionId, Name, Prim, Program, Value};

use super::Change;
use super::edit::Edit;

pub struct Printer<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    pub function: FunctionId,
    pub lang: Lang,
}

impl Printer<'_> {
    /// `None` if the edit changes no text, or cannot be written.
    pub fn change(&self, site: ExprId, edit: &Edit) -> Option<Change> {
        let program = self.program;
        let lang = self.lang;
        let span = self.program[site].span;
        let node = &program[site].kind;
        let children = node.children();
        let operands = || children.iter().map(|child| self.operand(*child)).collect::<Vec<_>>();
        let mut before = self.text(site).to_owned();
        let (kind, after) = match (edit, node) {
            (Edit::Operator(Prim::Round(mode) | Prim::RoundQuotient(mode)), ExprKind::Prim { op, .. }) => {
                before = program.dialect.rounding(op.as_rounding(&children)?.0, lang)?.to_owned();
                ("rounding", program.dialect.rounding(*mode, lang)?.to_owned())
            }
            (Edit::Operator(op), _) => ("operator", program.dialect.operation(*op, &operands(), lang)?),
            (Edit::Connective(it), _) => {
                ("connective", operands().join(&format!(" {} ", program.dialect.connective(*it, lang)?)))
            }
            (Edit::Constant(literal), _) => {
                let kind = if matches!(node, ExprKind::Literal(_)) { "constant" } else { "condition" };
                (kind, value_source(program, &Value::from(literal), lang))
            }
            (Edit::Negate, _) => {
                ("condition", program.dialect.operation(Prim::Not, &[format!("({before})")], lang)?)
            }
            (Edit::Swap(one, other), _) => ("swap", self.swapped(site, children[*one], children[*other])?),
            (Edit::Keep(child), _) => ("drop", self.text(children[*child]).to_owned()),
            (Edit::Variable(slot), _) => {
                ("variable", self.name(program[self.function].scope.locals[slot.index()].name)?)
            }
            (Edit::Field(position), ExprKind::Field { record, constructor, .. }) => {
                let field = self.name(program[*constructor].fields[*position].name)?;
                ("field", format!("{}.{field}", self.operand(*record)))
            }
            (Edit::Variant(position), ExprKind::Construct { constructor, .. }) => {
                let other = program[program[*constructor].data].constructors[*position];
                ("variant", value_source(program, &Value::data(other, Vec::new()), lang))
            }
            _ => return None,
        };
        let (before, after) = (inline_source(&before), inline_source(&after));
        (before != after && span.file == FileId::ROOT).then_some(Change { kind, span, before, after })
    }

    fn text(&self, expr: ExprId) -> &str {
        self.sources.snippet(self.program[expr].span)
    }

    fn operand(&self, expr: ExprId) -> String {
        match self.program[expr].kind {
            ExprKind::Refine { value } => self.operand(value),
            ExprKind::Literal(_) | ExprKind::Local(_) | ExprKind::List(_) | ExprKind::Field { .. } => {
                self.text(expr).to_owned()
            }
            _ => format!("({})", self.text(expr)),
        }
    }

    /// `None` for one that lowering made up.
    fn name(&self, name: Name) -> Option<String> {
        let name = self.program.name(name);
        let is_word = name.chars().all(|it| it.is_alphanumeric() || it == '_');
        let written = if is_word { name.to_owned() } else { name_source(self.program, name) };
        (name != "_" && self.sources.texts().any(|text| text.contains(name))).then_some(written)
    }

    fn swapped(&self, site: ExprId, one: ExprId, other: ExprId) -> Option<String> {
        let span = |expr: ExprId| self.program[expr].span;
        let (first, second) = if span(one) < span(other) { (one, other) } else { (other, one) };
        let between = |from: u32, to: u32| self.sources.text(span(site).file).get(from as usize..to as usize);
        let lead = between(span(site).start, span(first).start)?;
        let middle = between(span(first).end, span(second).start)?;
        let rest = between(span(second).end, span(site).end)?;
        let placed = |expr, before: &str, after: &str| {
            let is_enclosed = before.ends_with('(') && after.starts_with(')');
            if is_enclosed { self.text(expr).to_owned() } else { self.operand(expr) }
        };
        (self.text(first) != self.text(second)).then(|| {
            format!("{lead}{}{middle}{}{rest}", placed(second, lead, middle), placed(first, middle, rest))
        })
    }
}
