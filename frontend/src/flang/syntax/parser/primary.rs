//! Literals, names, constructors and the built-in forms.

use flang_lang::diagnostic::problem::{SyntaxProblem, Wanted};
use flang_lang::ir::EachKind;

use super::{Parsed, Parser, Role, fail};
use crate::flang::syntax::keyword::Keyword;
use crate::flang::syntax::lexer::TokenKind;
use crate::flang::syntax::names::word_type;
use crate::flang::syntax::tree::{BuildKind, Builtin, Expr, ExprKind, Init, Literal, Operator};

/// What a reserved keyword does at the start of an operand.
#[derive(Clone, Copy)]
enum Opening {
    Variable,
    /// The form if an operand follows, else a variable.
    FormOrVariable(Builtin),
    /// The form, and the words that may stand before each further operand.
    Form(Builtin, &'static [&'static [Keyword]]),
    Build(BuildKind),
    Other,
}

fn opening(keyword: Keyword) -> Option<Opening> {
    use Keyword::*;
    Some(match keyword {
        Number | String | Boolean | Money | Date | Total | Result | HeadAndTail => Opening::Variable,
        Length => Opening::FormOrVariable(Builtin::Length),
        Head => Opening::FormOrVariable(Builtin::Head),
        Tail => Opening::FormOrVariable(Builtin::Tail),
        ToNumber => Opening::FormOrVariable(Builtin::ToNumber),
        ToText => Opening::FormOrVariable(Builtin::ToText),
        ToNumberOrFailure => Opening::Form(Builtin::TryToNumber, &[]),
        CharacterCode => Opening::Form(Builtin::CharacterCode, &[]),
        CharacterByCode => Opening::Form(Builtin::CharacterByCode, &[]),
        Hash256 => Opening::Form(Builtin::Sha256, &[]),
        IntegerPart => Opening::Form(Builtin::Floor, &[]),
        SignedExact => Opening::Form(Builtin::ToSignedExact, &[]),
        Decompose => Opening::Form(Builtin::Characters, &[]),
        Item => Opening::Form(Builtin::Item, &[&[To]]),
        Char => Opening::Form(Builtin::Character, &[&[To]]),
        Add => Opening::Form(Builtin::Append, &[&[To]]),
        Prepend => Opening::Form(Builtin::Prepend, &[&[To]]),
        Substring => Opening::Form(Builtin::Substring, &[&[With, From], &[By, To]]),
        Join => Opening::Form(Builtin::Concat, &[&[With, To, By]]),
        Split => Opening::Form(Builtin::Split, &[&[By, With]]),
        Record => Opening::Build(BuildKind::Record),
        Variant => Opening::Build(BuildKind::Variant),
        Function => Opening::Build(BuildKind::Function),
        True | False | Null | Empty | EmptyList | ListOf | Field => Opening::Other,
        Let | If | Match | Map | Filter | Fold | ForAll | ThereIs => Opening::Other,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn starts_operand(&self, ahead: usize) -> bool {
        let token = self.peek(ahead);
        match (token.keyword(), token.contextual()) {
            // In `добавить голова к строке` the phrase is a connective and a variable.
            (Some(Keyword::ToNumber | Keyword::ToText), _) => self.may_start_operand(ahead + token.width()),
            (None, Some(Keyword::Implies)) => {
                !self.may_start_operand(ahead + 1) && self.peek(ahead + 1).keyword() != Some(Keyword::Not)
            }
            (None, Some(Keyword::UpTo)) => !self.at_target_scale(ahead),
            (None, Some(keyword)) => Operator::from_keyword(keyword).is_none(),
            _ => self.may_start_operand(ahead),
        }
    }

    pub(super) fn starts_expr(&self, ahead: usize) -> bool {
        self.starts_operand(ahead) || self.peek(ahead).keyword() == Some(Keyword::Not)
    }

    fn may_start_operand(&self, ahead: usize) -> bool {
        let token = self.peek(ahead);
        match token.keyword() {
            Some(keyword) => opening(keyword).is_some() || self.at_reserved_field(ahead),
            None => {
                token.is_name() || matches!(token.kind, TokenKind::Number | TokenKind::Punctuation('(' | '['))
            }
        }
    }

    /// Whether a word that is not reserved opens a form here.
    pub(super) fn at_contextual_form(&self) -> bool {
        let token = self.token();
        match token.contextual() {
            Some(Keyword::BitwiseNot) => true,
            Some(Keyword::Round) => self.at_rounding(),
            Some(Keyword::Update) => self.starts_operand(1),
            Some(Keyword::BigInteger | Keyword::BigDecimal) => self.starts_operand(2),
            Some(Keyword::Loop) => self.at_loop(),
            Some(Keyword::Assert) => self.at_assertion(),
            _ => token.kind == TokenKind::Word && word_type(&token.value).is_some() && self.starts_operand(1),
        }
    }

    pub(super) fn primary(&mut self) -> Parsed<Expr> {
        let token = self.token();
        let kind = if let Some(literal) = self.literal().or_else(|| self.non_finite()) {
            ExprKind::Literal(literal)
        } else if self.eat_sign('(') {
            let inner = self.expr()?;
            self.expect_sign(')')?;
            ExprKind::Parens(Box::new(inner))
        } else if self.eat_sign('[') {
            self.bracketed_list()?
        } else if self.eat_contextual(Keyword::InMonad) {
            self.monad_block()?
        } else if self.at_changes() {
            self.changes()?
        } else if self.at_next_round() {
            self.next_round()?
        } else if let Some(keyword) = token.keyword() {
            self.keyword_primary(keyword)?
        } else if self.at_contextual_form() {
            self.contextual_form()?
        } else if token.is_name() {
            let name = self.name()?;
            if name.is_capitalised() && self.at_inits(0) {
                ExprKind::Build { kind: BuildKind::Variant, name, inits: self.inits()? }
            } else {
                ExprKind::Name(name)
            }
        } else {
            return self.unexpected(Wanted::Expression);
        };
        if matches!(&kind, ExprKind::Name(name) if name.span.end == self.previous.end) {
            self.trace_as(Role::Variable);
        }
        self.node(kind, token.span)
    }

    pub(super) fn literal(&mut self) -> Option<Literal> {
        let token = self.token();
        let literal = match (token.kind, token.keyword()) {
            (TokenKind::Number, _) => Literal::Number(Box::from(&*token.value)),
            (TokenKind::Text, _) => Literal::Text(Box::from(&*token.value)),
            (_, Some(Keyword::True)) => Literal::Bool(true),
            (_, Some(Keyword::False)) => Literal::Bool(false),
            (_, Some(Keyword::Null)) => Literal::Nothing,
            _ => return None,
        };
        self.bump();
        Some(literal)
    }

    fn non_finite(&mut self) -> Option<Literal> {
        let keyword = self.token().contextual().filter(|_| self.in_value)?;
        let number = match keyword {
            Keyword::NotANumber => f64::NAN,
            Keyword::Infinity => f64::INFINITY,
            Keyword::MinusInfinity => f64::NEG_INFINITY,
            _ => return None,
        };
        self.eat_contextual(keyword).then_some(Literal::NonFinite(number))
    }

    fn bracketed_list(&mut self) -> Parsed<ExprKind> {
        let mut items = Vec::new();
        loop {
            while self.eat_kind(TokenKind::Newline) {}
            if self.eat_sign(']') {
                return Ok(ExprKind::List(items));
            }
            items.push(self.expr()?);
            let broke_line = self.eat_kind(TokenKind::Newline);
            if !(self.eat_comma_or_and() || broke_line || self.at_sign(']')) {
                return self.unexpected(Wanted::ListSeparator);
            }
        }
    }

    fn keyword_primary(&mut self, keyword: Keyword) -> Parsed<ExprKind> {
        let width = self.token().width();
        let has_operand = self.starts_operand(width);
        match opening(keyword) {
            Some(Opening::FormOrVariable(form)) if has_operand => self.builtin(form, &[]),
            Some(Opening::Variable | Opening::FormOrVariable(_)) => self.name().map(ExprKind::Name),
            Some(Opening::Form(form, connectives)) if has_operand => self.builtin(form, connectives),
            Some(Opening::Build(kind)) if self.at_declared_name(width) => {
                self.bump();
                let name = self.name()?;
                let inits = if self.at_inits(0) { self.inits()? } else { Vec::new() };
                Ok(ExprKind::Build { kind, name, inits })
            }
            Some(Opening::Other) if keyword != Keyword::Field || self.at_declared_name(width) => {
                self.bump();
                self.form(keyword)
            }
            None if matches!(keyword, Keyword::Then | Keyword::Else | Keyword::Not | Keyword::Case) => {
                self.unexpected(Wanted::Expression)
            }
            _ if self.at_reserved_field(0) => self.name().map(ExprKind::Name),
            None if keyword == Keyword::Minus => fail(SyntaxProblem::NoUnaryMinus, self.here()),
            _ => {
                let span = self.here().to(self.peek(width - 1).span);
                fail(SyntaxProblem::ReservedWord { word: self.written(width) }, span)
            }
        }
    }

    /// Any keyword may be a name, but after `запись` an operator shows that `запись` was meant as one.
    fn at_declared_name(&self, ahead: usize) -> bool {
        let token = self.peek(ahead);
        token.is_name() && token.keyword().and_then(Operator::from_keyword).is_none()
            || token.value.starts_with(char::is_uppercase)
    }

    /// What follows `keyword`, which has been read.
    fn form(&mut self, keyword: Keyword) -> Parsed<ExprKind> {
        match keyword {
            Keyword::Let => self.binding(),
            Keyword::If => self.conditional(),
            Keyword::Match => self.matching(),
            Keyword::Map => self.map_or_filter(EachKind::Map, Keyword::As),
            Keyword::Filter => self.map_or_filter(EachKind::Filter, Keyword::Where),
            Keyword::Fold => self.fold(),
            Keyword::ForAll => self.for_all(),
            Keyword::ThereIs => self.exists(),
            Keyword::ListOf => self.separated(Self::sum, Self::eat_comma_or_and).map(ExprKind::List),
            Keyword::Field => {
                let field = self.name()?;
                Ok(match self.eat(Keyword::At) || self.eat(Keyword::From) {
                    true => ExprKind::Field { record: Box::new(self.operand()?), field },
                    false => ExprKind::Name(field),
                })
            }
            Keyword::Empty if self.starts_operand(0) => self.operands(Builtin::IsEmpty, &[]),
            _ => Ok(ExprKind::List(Vec::new())),
        }
    }

    fn contextual_form(&mut self) -> Parsed<ExprKind> {
        let token = self.token();
        if let Some(word) = word_type(&token.value) {
            self.builtin(Builtin::ToWord(word), &[])
        } else if self.eat_contextual(Keyword::BitwiseNot) {
            self.operands(Builtin::BitNot, &[])
        } else if self.eat_contextual(Keyword::BigInteger) {
            self.operands(Builtin::ToBigInteger, &[])
        } else if self.eat_contextual(Keyword::BigDecimal) {
            self.operands(Builtin::ToBigDecimal, &[])
        } else if self.eat_contextual(Keyword::Round) {
            self.rounding()
        } else if self.at_loop() {
            self.loop_form()
        } else if self.at_assertion() {
            self.assertion()
        } else {
            self.bump();
            self.update()
        }
    }

    fn update(&mut self) -> Parsed<ExprKind> {
        // A capitalised name followed by fields would otherwise be read as a variant.
        let record = if self.token().is_name() && self.token().keyword().is_none() && self.at_inits(1) {
            let name = self.name()?;
            let span = name.span;
            self.node(ExprKind::Name(name), span)?
        } else {
            self.operand()?
        };
        Ok(ExprKind::Update { record: Box::new(record), inits: self.inits()? })
    }

    fn builtin(&mut self, form: Builtin, connectives: &[&[Keyword]]) -> Parsed<ExprKind> {
        self.bump();
        self.operands(form, connectives)
    }

    fn operands(&mut self, mut form: Builtin, connectives: &[&[Keyword]]) -> Parsed<ExprKind> {
        let mut args = vec![self.operand()?];
        for words in connectives {
            if self.expect_word(words)? == Keyword::By && form == Builtin::Concat {
                form = Builtin::Join;
            }
            args.push(self.operand()?);
        }
        if form == Builtin::Characters {
            self.expect(Keyword::IntoCharacters)?;
        }
        Ok(ExprKind::Builtin { form, args })
    }

    fn at_inits(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead).readings.alone, Some(Keyword::With | Keyword::Contains))
            && self.at_init(ahead + 1)
    }

    fn at_init(&self, ahead: usize) -> bool {
        self.after_name(ahead).is_some_and(|next| next.keyword() == Some(Keyword::Equals))
    }

    fn inits(&mut self) -> Parsed<Vec<Init>> {
        self.expect_word(&[Keyword::With, Keyword::Contains])?;
        let init = |parser: &mut Self| {
            let name = parser.name()?;
            parser.expect(Keyword::Equals)?;
            Ok(Init { name, value: parser.sum()? })
        };
        self.separated(init, |parser| parser.at_init(1) && parser.eat(Keyword::And))
    }
}
