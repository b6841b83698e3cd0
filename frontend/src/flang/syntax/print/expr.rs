//! Expressions: operators, literals, constructors and the built-in forms.

use flang_lang::diagnostic::Localize;
use flang_lang::ir::{Arithmetic, Rounding, with_stack};

use super::control::Layout;
use super::{Gap, Keyword, Printer, reserved};
use crate::flang::syntax::tree::{BuildKind, Builtin, Expr, ExprKind, Init, Literal, Name, Operator};

impl Printer {
    pub(super) fn expr(&mut self, expr: &Expr) {
        self.laid_out(expr, Layout::Inline);
    }

    pub(super) fn after(&mut self, keyword: Keyword, expr: &Expr) {
        self.keyword(keyword);
        self.expr(expr);
    }

    pub(super) fn laid_out(&mut self, expr: &Expr, layout: Layout) {
        with_stack(|| match &expr.kind {
            ExprKind::Literal(literal) => self.literal(literal),
            ExprKind::Name(name) if is_variable(name) => self.name(name),
            ExprKind::Name(name) => self.named(Keyword::Field, name),
            ExprKind::Parens(inner) => self.bracketed("(", ")", |printer| printer.expr(inner)),
            ExprKind::List(items) => {
                self.bracketed("[", "]", |printer| printer.separated(items, Self::comma, Self::expr));
            }
            ExprKind::Let { name, value, body } => {
                self.defined(Keyword::Let, name);
                self.then_body(value, body, layout);
            }
            ExprKind::Assert { name, condition, body } => {
                self.named(Keyword::Assert, name);
                self.then_body(condition, body, layout);
            }
            ExprKind::If { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise, layout)
            }
            ExprKind::Match { scrutinee, cases } => {
                self.after(Keyword::Match, scrutinee);
                self.block(|printer| {
                    printer.lines(cases, |printer, case| {
                        printer.case(&case.pattern);
                        printer.keyword(Keyword::Then);
                        printer.branch(&case.body);
                    });
                });
            }
            ExprKind::Each { kind, list, item, body } => {
                self.each(*kind, list, item);
                self.part(body, layout);
            }
            ExprKind::Fold { list, start, accumulator, item, body } => {
                self.after(Keyword::Fold, list);
                self.after(Keyword::StartingWith, start);
                self.named(Keyword::As, accumulator);
                self.named(Keyword::And, item);
                self.word("→");
                self.part(body, layout);
            }
            ExprKind::Exists { name, witness, body } => {
                self.exists(name, witness.as_deref());
                self.part(body, layout);
            }
            ExprKind::AnyItem { list, item, body } => {
                self.named(Keyword::ThereIs, item);
                self.after(Keyword::From, list);
                self.sign(":");
                self.part(body, layout);
            }
            ExprKind::InMonad { monad, binds, body } => self.monad_block(monad, *binds, body),
            ExprKind::Call { callee, args } => {
                self.expr(callee);
                self.listed(Keyword::Of, args, Self::and, Self::expr);
            }
            ExprKind::Build { kind, name, inits } => {
                let keyword = match kind {
                    BuildKind::Record => Keyword::Record,
                    BuildKind::Variant => Keyword::Variant,
                    BuildKind::Function => Keyword::Function,
                };
                self.named(keyword, name);
                self.listed(Keyword::With, inits, Self::and, Self::init);
            }
            ExprKind::Update { record, inits } => {
                self.after(Keyword::Update, record);
                self.listed(Keyword::With, inits, Self::and, Self::init);
            }
            ExprKind::Field { record, field } if takes_dot(record) => {
                self.expr(record);
                self.sign(".");
                self.gap = Gap::None;
                self.name(field);
            }
            ExprKind::Field { record, field } => {
                self.named(Keyword::Field, field);
                self.after(Keyword::At, record);
            }
            ExprKind::Is { value, variant } => {
                self.expr(value);
                self.keyword(self.lang.pick(Keyword::ItIs, Keyword::Is));
                self.named(Keyword::Variant, variant);
            }
            ExprKind::Binary { operator, modifier, left, right } => {
                self.chain(*operator, left, right);
                if let Some(modifier) = modifier {
                    self.word(&modifier.localize(self.lang));
                }
            }
            ExprKind::Round { value, scale, rounding } => {
                self.after(Keyword::Round, value);
                self.keyword(self.lang.pick(Keyword::UpTo, Keyword::To));
                self.word(&scale.to_string());
                self.keyword(match rounding {
                    Rounding::HalfEven => Keyword::HalfEven,
                    Rounding::HalfUp => Keyword::HalfUp,
                });
            }
            ExprKind::Builtin { form, args } => self.builtin(*form, args),
        })
    }

    /// Operators of one level, without the modifier that they share.
    fn chain(&mut self, operator: Operator, left: &Expr, right: &Expr) {
        match &left.kind {
            ExprKind::Binary { operator: earlier, left, right, .. }
                if binding_power(operator).is_some()
                    && binding_power(operator) == binding_power(*earlier) =>
            {
                with_stack(|| self.chain(*earlier, left, right));
            }
            _ => self.expr(left),
        }
        self.word(&operator.localize(self.lang));
        if operator == Operator::Percent {
            self.keyword(Keyword::Of);
        }
        self.expr(right);
    }

    fn init(&mut self, init: &Init) {
        self.name(&init.name);
        self.inflected(Keyword::Equals, 3, 1);
        self.expr(&init.value);
    }

    pub(super) fn literal(&mut self, literal: &Literal) {
        match literal {
            Literal::Number(digits) => self.word(digits),
            Literal::NonFinite(number) if number.is_nan() => self.keyword(Keyword::NotANumber),
            Literal::NonFinite(number) if *number > 0.0 => self.keyword(Keyword::Infinity),
            Literal::NonFinite(_) => self.keyword(Keyword::MinusInfinity),
            Literal::Text(text) => self.string(text),
            Literal::Bool(true) => self.keyword(Keyword::True),
            Literal::Bool(false) => self.keyword(Keyword::False),
            Literal::Nothing => self.keyword(Keyword::Null),
        }
    }

    fn builtin(&mut self, form: Builtin, args: &[Expr]) {
        if form != Builtin::NonDecreasing {
            self.word(&form.localize(self.lang));
        }
        for (at, arg) in args.iter().enumerate() {
            match (form, at) {
                (_, 0) => {}
                (Builtin::Item | Builtin::Character, _) => self.inflected(Keyword::To, 0, 2),
                (Builtin::Append | Builtin::Prepend, _) => self.inflected(Keyword::To, 1, 0),
                (Builtin::Substring, 1) => self.keyword(self.lang.pick(Keyword::With, Keyword::From)),
                (Builtin::Substring, _) => self.keyword(self.lang.pick(Keyword::By, Keyword::To)),
                (Builtin::Concat, _) => self.keyword(Keyword::With),
                _ => self.keyword(Keyword::By),
            }
            self.expr(arg);
        }
        match form {
            Builtin::Characters => self.keyword(Keyword::IntoCharacters),
            Builtin::NonDecreasing => self.keyword(Keyword::NonDecreasing),
            _ => {}
        }
    }
}

/// The level of an operator that can take a modifier.
fn binding_power(operator: Operator) -> Option<u8> {
    match operator {
        Operator::Arithmetic(Arithmetic::Add | Arithmetic::Subtract)
        | Operator::Bitwise(_)
        | Operator::Shift(_) => Some(1),
        Operator::Arithmetic(_) | Operator::Percent => Some(2),
        _ => None,
    }
}

/// Whether a name can stand by itself; any other needs `поле` before it.
fn is_variable(name: &Name) -> bool {
    use Keyword::*;
    reserved(name).is_none_or(|keyword| {
        matches!(keyword, Number | String | Boolean | Money | Date | Total | Result)
            || matches!(keyword, Length | Head | Tail | ToNumber | ToText)
    })
}

/// Whether a dot after the expression reads a field of all of it, rather than of its last operand.
fn takes_dot(mut record: &Expr) -> bool {
    while let ExprKind::Field { record: inner, .. } = &record.kind {
        record = inner;
    }
    matches!(record.kind, ExprKind::Literal(_) | ExprKind::Name(_) | ExprKind::Parens(_) | ExprKind::List(_))
}
