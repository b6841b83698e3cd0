//! Types and typed names.

use flang_lang::diagnostic::problem::Wanted;

use super::{Parsed, Parser};
use crate::flang::syntax::keyword::Keyword;
use crate::flang::syntax::lexer::TokenKind;
use crate::flang::syntax::names::keyword_type;
use crate::flang::syntax::tree::{Param, Scalar, Type, TypeKind};

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> Parsed<Type> {
        let was_in_type = std::mem::replace(&mut self.in_type, true);
        let ty = self.nested(|parser| {
            let start = parser.here();
            let first = parser.type_atom()?;
            if !parser.eat_kind(TokenKind::Arrow) {
                return Ok(first);
            }
            let kind = TypeKind::Function { params: vec![first], result: Box::new(parser.ty()?) };
            Ok(Type { kind, span: parser.since(start) })
        });
        self.in_type = was_in_type;
        ty
    }

    fn type_atom(&mut self) -> Parsed<Type> {
        let token = self.token();
        let kind = if self.eat_sign('(') {
            let inner = self.ty()?;
            self.expect_sign(')')?;
            inner.kind
        } else if self.eat(Keyword::List) || self.eat(Keyword::ListOf) || self.eat_inflected_list() {
            TypeKind::List(Box::new(self.ty()?))
        } else if self.eat(Keyword::Function) {
            let params = if self.eat(Keyword::From) { self.type_arguments()? } else { Vec::new() };
            self.expect_word(&[Keyword::To])?;
            TypeKind::Function { params, result: Box::new(self.ty()?) }
        } else if self.eat_contextual(Keyword::BigInteger) {
            TypeKind::Scalar(Scalar::BigInteger)
        } else if self.eat_contextual(Keyword::BigDecimal) {
            TypeKind::Scalar(Scalar::BigDecimal(self.scale()?))
        } else if self.peek(1).kind == TokenKind::Number && self.eat_contextual(Keyword::Decimal) {
            TypeKind::Scalar(Scalar::Decimal(self.scale()?))
        } else if let Some(scalar) = token.keyword().and_then(keyword_type) {
            self.bump();
            TypeKind::Scalar(scalar)
        } else if token.is_name() {
            let name = self.name()?;
            let args = if self.eat(Keyword::Of) { self.type_arguments()? } else { Vec::new() };
            TypeKind::Named { name, args }
        } else {
            return self.unexpected(Wanted::Type);
        };
        Ok(Type { kind, span: self.since(token.span) })
    }

    /// `список списка числа`: the word is a type's own name unless another type follows it.
    fn eat_inflected_list(&mut self) -> bool {
        let next = self.peek(1);
        let starts_type = match next.keyword() {
            Some(Keyword::List | Keyword::ListOf | Keyword::Function) => true,
            Some(keyword) => keyword_type(keyword).is_some(),
            None => next.is_name() || next.kind == TokenKind::Punctuation('('),
        };
        starts_type && self.eat_contextual(Keyword::OfList)
    }

    fn type_arguments(&mut self) -> Parsed<Vec<Type>> {
        self.separated(Self::ty, |parser| !parser.at_typed_name(1) && parser.eat(Keyword::And))
    }

    pub(super) fn at_typed_name(&self, ahead: usize) -> bool {
        self.after_name(ahead).is_some_and(|next| {
            next.kind == TokenKind::Punctuation(':') || next.keyword() == Some(Keyword::Is)
        }) || self.at_two_names(ahead)
    }

    pub(super) fn at_two_names(&self, ahead: usize) -> bool {
        self.after_name(ahead).is_some_and(|next| next.kind == TokenKind::Punctuation('/'))
    }

    /// `: type` or `является type`.
    pub(super) fn annotation(&mut self) -> Parsed<Type> {
        if !self.eat(Keyword::Is) {
            self.expect_sign(':')?;
        }
        self.ty()
    }

    pub(super) fn typed_name(&mut self) -> Parsed<Param> {
        Ok(Param { name: self.declared_name()?, ty: self.annotation()? })
    }

    /// A parameter without a type is named after its type.
    pub(super) fn param(&mut self) -> Parsed<Param> {
        if self.at_typed_name(0) {
            return self.typed_name();
        }
        let scalar = self.token().keyword().and_then(keyword_type);
        let name = self.name()?;
        let kind =
            scalar.map_or_else(|| TypeKind::Named { name: name.clone(), args: Vec::new() }, TypeKind::Scalar);
        Ok(Param { ty: Type { kind, span: name.span }, name })
    }
}
