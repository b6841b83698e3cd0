//! Types and typed names.

use flang_lang::diagnostic::Localize;
use flang_lang::ir::{NumberKind, with_stack};

use super::{Keyword, Printer};
use crate::flang::syntax::tree::{Name, Scalar, Type, TypeKind};

impl Printer {
    pub(super) fn typed_name(&mut self, name: &Name, ty: &Type) {
        self.name(name);
        self.sign(":");
        self.ty(ty);
    }

    pub(super) fn ty(&mut self, ty: &Type) {
        self.type_in_case(ty, false);
    }

    fn type_in_case(&mut self, ty: &Type, genitive: bool) {
        with_stack(|| match &ty.kind {
            TypeKind::Scalar(scalar @ (Scalar::Decimal(scale) | Scalar::BigDecimal(scale))) => {
                let keyword =
                    if matches!(scalar, Scalar::Decimal(_)) { Keyword::Decimal } else { Keyword::BigDecimal };
                self.inflected(keyword, genitive.into(), 0);
                self.word(&scale.to_string());
            }
            TypeKind::Scalar(scalar) => match scalar_keyword(*scalar) {
                Some(keyword) => self.inflected(keyword, genitive.into(), 0),
                None => self.word(&scalar.localize(self.lang)),
            },
            TypeKind::List(item) => {
                self.keyword(self.lang.pick(Keyword::List, Keyword::ListOf));
                self.type_in_case(item, true);
            }
            TypeKind::Function { params, result } => {
                self.keyword(Keyword::Function);
                self.listed(Keyword::From, params, Self::and, Self::type_argument);
                self.keyword(Keyword::To);
                self.ty(result);
            }
            TypeKind::Named { name, args } => {
                self.name(name);
                self.listed(Keyword::Of, args, Self::and, Self::type_argument);
            }
        })
    }

    /// The tree keeps no parentheses around types.
    fn type_argument(&mut self, ty: &Type) {
        if has_arguments(ty) {
            self.bracketed("(", ")", |printer| printer.ty(ty));
        } else {
            self.type_in_case(ty, true);
        }
    }
}

fn has_arguments(mut ty: &Type) -> bool {
    loop {
        match &ty.kind {
            TypeKind::List(item) => ty = item,
            TypeKind::Scalar(_) => return false,
            TypeKind::Function { .. } => return true,
            TypeKind::Named { args, .. } => return !args.is_empty(),
        }
    }
}

fn scalar_keyword(scalar: Scalar) -> Option<Keyword> {
    Some(match scalar {
        Scalar::Number(NumberKind::Any) => Keyword::Number,
        Scalar::ExactNatural => Keyword::ExactInteger,
        Scalar::BigInteger => Keyword::BigInteger,
        Scalar::SignedExact => Keyword::SignedExact,
        Scalar::Fraction => Keyword::ExactFraction,
        Scalar::Text => Keyword::String,
        Scalar::Bool => Keyword::Boolean,
        Scalar::Nothing => Keyword::Null,
        Scalar::Number(_) | Scalar::Decimal(_) | Scalar::BigDecimal(_) | Scalar::Word(_) => return None,
    })
}
