//! Texts that stay the same when only spelling changes, for comparing two versions of a program.

use std::fmt::{self, Display};

use crate::burxt::syntax::rounding_name;
use flang_lang::ir::with_stack;

use super::lexer::{Kind, Token};
use super::tree::{Expr, ExprKind, Param, Type};

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = |types: &[Type]| types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ");
        with_stack(|| match self {
            Type::Decimal(scale, None) => write!(f, "Decimal<{scale}>"),
            Type::Decimal(scale, Some(mode)) => write!(f, "Decimal<{scale}, {}>", rounding_name(*mode)),
            Type::Named(name, args) if args.is_empty() => f.write_str(name),
            Type::Named(name, args) => write!(f, "{name}<{}>", listed(args)),
            Type::Dynamic(interface) => write!(f, "dynamic {interface}"),
            Type::Array(item, None) => write!(f, "[{item}]"),
            Type::Array(item, Some(length)) => write!(f, "[{item}; {length}]"),
            Type::Tuple(parts) => write!(f, "({})", listed(parts)),
        })
    }
}

fn by_position(name: &str, params: &[Param]) -> String {
    let position = params.iter().position(|param| param.name.text == name);
    position.map_or_else(|| name.to_owned(), |position| format!("#{position}"))
}

/// The tree, with every operation in parentheses.
pub fn of_expr(expr: &Expr, params: &[Param]) -> String {
    let one = |expr: &Expr| with_stack(|| of_expr(expr, params));
    let all = |exprs: &[Expr]| exprs.iter().map(one).collect::<Vec<_>>().join(", ");
    match &expr.kind {
        ExprKind::Int(value) => value.to_string(),
        ExprKind::Decimal { count, scale } => format!("{count}e-{scale}"),
        ExprKind::Bool(value) => value.to_string(),
        ExprKind::Text(text) => format!("{text:?}"),
        ExprKind::Interpolation(pieces) => format!("{{{}}}", all(pieces)),
        ExprKind::Name(name) => by_position(name, params),
        ExprKind::Negate(operand) => format!("(-{})", one(operand)),
        ExprKind::Not(operand) => format!("(!{})", one(operand)),
        ExprKind::Binary(operator, left, right) => {
            format!("({} {} {})", one(left), operator.sign(), one(right))
        }
        ExprKind::Call(name, args) => format!("{name}({})", all(args)),
        ExprKind::Field(record, name) => format!("{}.{name}", one(record)),
        ExprKind::Method(receiver, name, args) => format!("{}.{name}({})", one(receiver), all(args)),
        ExprKind::Index(array, index) => format!("{}[{}]", one(array), one(index)),
        ExprKind::Try(operand) => format!("{}?", one(operand)),
        ExprKind::Tuple(parts) => format!("({})", all(parts)),
        ExprKind::Array(items) => format!("[{}]", all(items)),
        ExprKind::Class(name, fields) => {
            let fields: Vec<_> =
                fields.iter().map(|(name, value)| format!("{}: {}", name.text, one(value))).collect();
            format!("{name} {{ {} }}", fields.join(", "))
        }
    }
}

/// The tokens of a block.
pub fn of_tokens(tokens: &[Token], params: &[Param]) -> String {
    let mut words = Vec::new();
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let is_among =
            |at: usize, signs: &[&str]| tokens.get(at).is_some_and(|it| signs.iter().any(|sign| it.is(sign)));
        let (before, after) = (at.wrapping_sub(1), at + 1);
        if is_among(at, &["(", "[", "{"]) {
            open.push(token.written);
        } else if is_among(at, &[")", "]", "}"]) {
            open.pop();
        }
        if token.kind != Kind::Word || is_among(before, &["."]) || is_among(after, &[":", "(", "=>"]) {
            words.push(token.written.to_owned());
            continue;
        }
        // In `Box { width }` the word names a field as well as a variable.
        if open.last() == Some(&"{") && is_among(before, &["{", ","]) && is_among(after, &[",", "}"]) {
            words.push(format!("{} :", token.written));
        }
        words.push(by_position(token.written, params));
    }
    words.join(" ")
}

/// Sorted, each once.
pub fn names_in(tokens: &[Token]) -> Vec<String> {
    let words = tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Word);
    let dot = |at: usize| if at > 0 && tokens[at - 1].is(".") { "." } else { "" };
    let mut names: Vec<_> = words.map(|(at, token)| format!("{}{}", dot(at), token.written)).collect();
    names.sort();
    names.dedup();
    names
}

/// As written but on one line, and with `subject` for `it`.
pub fn as_written(tokens: &[Token], subject: Option<&str>) -> String {
    let mut text = String::new();
    for (at, token) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map(|before| &tokens[before]);
        if before.is_some_and(|before| before.span.end < token.span.start) {
            text.push(' ');
        }
        let is_member = before.is_some_and(|before| before.is("."));
        text.push_str(subject.filter(|_| token.is("it") && !is_member).unwrap_or(token.written));
    }
    text
}
