//! Which declaration a line starts; module headers, imports and type declarations.

use flang_lang::diagnostic::problem::{SyntaxProblem, Wanted};
use flang_lang::diagnostic::{Diagnostic, Lang, Severity, Span, closest};

use super::{Parsed, Parser, fail};
use crate::flang::syntax::keyword::Keyword;
use crate::flang::syntax::lexer::TokenKind;
use crate::flang::syntax::sugar::Sugar;
use crate::flang::syntax::tree::{
    Definition, Field, Import, Module, Name, Type, TypeDeclaration, TypeKind, Variant,
};

/// Whether a word that is not reserved does.
pub(super) fn opens_declaration(contextual: Option<Keyword>) -> bool {
    matches!(contextual, Some(Keyword::Class | Keyword::Interface | Keyword::Plan | Keyword::Monad))
}

fn unjudged<T>(problem: SyntaxProblem, span: Span) -> Parsed<T> {
    Err(Box::new(Diagnostic::error(problem, span).with_severity(Severity::Unjudged)))
}

impl Parser<'_> {
    /// Stops at a declaration from outside the core language, whose lines need not even lex.
    pub(super) fn refuse_unjudged(&self) -> Parsed<()> {
        let word = self.token();
        let name = self.peek(1);
        let is_unjudged = match word.keyword() {
            Some(Keyword::Theorem) => {
                !self.tokens.iter().any(|token| token.keyword() == Some(Keyword::Claim))
            }
            Some(_) => false,
            None if opens_declaration(word.contextual()) => false,
            None if word.contextual() == Some(Keyword::Unjudged) => true,
            None => {
                word.kind == TokenKind::Word && name.keyword().is_none() && self.meant_declaration().is_none()
            }
        };
        if !(is_unjudged && name.is_name()) {
            return Ok(());
        }
        let span = word.span.to(name.span);
        let name = name.value.to_string();
        match word.keyword() {
            Some(_) => unjudged(SyntaxProblem::UnjudgedTheorem { name }, span),
            None => unjudged(SyntaxProblem::UnjudgedDeclaration { word: word.value.to_string(), name }, span),
        }
    }

    fn meant_declaration(&self) -> Option<String> {
        let spellings = |keyword: &Keyword| keyword.spellings(Lang::Ru).chain(keyword.spellings(Lang::En));
        closest(&self.token().value, Keyword::DECLARATIONS.iter().flat_map(spellings))
    }

    pub(super) fn declaration(&mut self, module: &mut Module, sugar: &mut Sugar) -> Parsed<()> {
        match self.token().keyword() {
            Some(Keyword::Module) => self.header(module),
            Some(Keyword::Exports | Keyword::Uses | Keyword::Note) => {
                self.module_line(module).and_then(|()| self.end_declaration())
            }
            Some(Keyword::Object | Keyword::Record | Keyword::Type) => {
                self.whole(Self::type_declaration, &mut module.types)
            }
            Some(Keyword::Total | Keyword::Function) => {
                self.whole(Self::function, &mut module.functions)?;
                if !self.context.loops.is_empty() {
                    sugar.functions.extend(module.functions.pop());
                }
                Ok(())
            }
            Some(Keyword::Proposition) => self.whole(Self::proposition, &mut module.propositions),
            Some(Keyword::Theorem | Keyword::Follows) => self.whole(Self::theorem, &mut module.theorems),
            None if self.token().contextual() == Some(Keyword::Plan) => {
                self.whole(Self::plan, &mut module.plans)
            }
            None if self.token().contextual() == Some(Keyword::Monad) => {
                self.whole(Self::monad, &mut module.monads)
            }
            None if self.token().contextual() == Some(Keyword::Class) => {
                self.whole(Self::class, &mut sugar.classes)
            }
            None if self.token().contextual() == Some(Keyword::Interface) => {
                self.whole(Self::interface, &mut sugar.interfaces)
            }
            None if self.at_kind(TokenKind::Word) && self.meant_declaration().is_some() => {
                let problem = SyntaxProblem::UnknownDeclaration { word: self.written(1) };
                let error = Diagnostic::error(problem, self.here());
                Err(Box::new(error.with_suggestion(self.meant_declaration())))
            }
            _ => self.unexpected(Wanted::Declaration),
        }?;
        module.second_names.append(&mut self.second_names);
        sugar.loops.append(&mut self.context.loops);
        Ok(())
    }

    /// Keeps a declaration only if nothing is left over after it.
    fn whole<T>(&mut self, rule: fn(&mut Self) -> Parsed<T>, declared: &mut Vec<T>) -> Parsed<()> {
        let declaration = rule(self)?;
        self.end_declaration()?;
        declared.push(declaration);
        Ok(())
    }

    fn end_declaration(&mut self) -> Parsed<()> {
        self.end_line()?;
        if self.at_kind(TokenKind::End) { Ok(()) } else { self.unexpected(Wanted::Declaration) }
    }

    fn header(&mut self, module: &mut Module) -> Parsed<()> {
        let start = self.here();
        self.bump();
        let name = self.name()?;
        if module.name.is_some() {
            return fail(SyntaxProblem::SecondHeader, self.since(start));
        }
        module.name = Some(name);
        self.lines(|parser| parser.module_line(module))?;
        self.end_declaration()
    }

    fn module_line(&mut self, module: &mut Module) -> Parsed<()> {
        let start = self.here();
        if self.eat(Keyword::Exports) {
            module.exports.extend(self.names()?);
        } else if self.eat(Keyword::Uses) {
            let name = self.name()?;
            let path = if self.eat(Keyword::From) { Some(self.text()?) } else { None };
            let only = if self.eat(Keyword::Only) { Some(self.names()?) } else { None };
            module.imports.push(Import { module: name, path, only, span: self.since(start) });
        } else if self.eat(Keyword::Note) {
            self.text()?;
        } else {
            return self.unexpected(Wanted::ModuleLine);
        }
        Ok(())
    }

    fn names(&mut self) -> Parsed<Vec<Name>> {
        self.separated(Self::name, |parser| parser.eat_sign(','))
    }

    fn text(&mut self) -> Parsed<Box<str>> {
        let token = self.token();
        if self.eat_kind(TokenKind::Text) || self.eat_kind(TokenKind::Quoted) {
            Ok(Box::from(&*token.value))
        } else {
            self.unexpected(Wanted::Text)
        }
    }

    pub(super) fn type_params(&mut self) -> Parsed<Vec<Name>> {
        if self.eat(Keyword::Of) {
            self.separated(Self::name, |parser| parser.eat(Keyword::And))
        } else {
            Ok(Vec::new())
        }
    }

    fn type_declaration(&mut self) -> Parsed<TypeDeclaration> {
        let start = self.here();
        let is_record = !self.at(Keyword::Type);
        self.bump();
        let (name, params) = (self.declared_name()?, self.type_params()?);
        let span = self.since(start);
        let definition = if is_record {
            let mut fields = Vec::new();
            self.lines(|parser| parser.record_field().map(|field| fields.push(field)))?;
            Definition::Record(fields)
        } else if self.eat(Keyword::ItIs) || self.eat(Keyword::Is) || self.eat_sign('=') {
            Definition::Alias(self.ty()?)
        } else {
            Definition::Sum(self.block_of(Wanted::Variants, Self::variant)?)
        };
        Ok(TypeDeclaration::new(name, params, definition, span))
    }

    pub(super) fn record_field(&mut self) -> Parsed<Field> {
        if self.eat_contextual(Keyword::Nested) {
            let name = self.name()?;
            let ty = Type { span: name.span, kind: TypeKind::Named { name: name.clone(), args: Vec::new() } };
            return Ok(Field { name, ty, optional: false });
        }
        let name = self.declared_name()?;
        let optional = self.eat(Keyword::MayBe);
        Ok(Field { name, ty: if optional { self.ty()? } else { self.annotation()? }, optional })
    }

    fn variant(&mut self) -> Parsed<Variant> {
        self.expect(Keyword::Variant)?;
        let name = self.declared_name()?;
        let field = |parser: &mut Self| {
            Ok(Field { name: parser.declared_name()?, ty: parser.annotation()?, optional: false })
        };
        let fields = match self.eat_word(&[Keyword::Contains, Keyword::With]) {
            Some(_) => self.separated(field, Self::eat_comma_or_and)?,
            None => Vec::new(),
        };
        Ok(Variant { name, fields })
    }
}
