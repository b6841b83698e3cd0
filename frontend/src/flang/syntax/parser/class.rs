//! Classes and interfaces, their methods, and `поле станет …`.

use flang_lang::diagnostic::Lang;
use flang_lang::diagnostic::problem::SugarProblem;
use rustc_hash::FxHashSet;

use super::{Parsed, Parser, Role, fail};
use crate::flang::syntax::keyword::Keyword;
use crate::flang::syntax::lexer::{Token, TokenKind};
use crate::flang::syntax::sugar::{Class, Interface, Method, naming_language, receiver};
use crate::flang::syntax::tree::{ExprKind, Name};

impl Parser<'_> {
    pub(super) fn class(&mut self) -> Parsed<Class> {
        let start = self.here();
        let (name, lang) = self.owner(Keyword::Class)?;
        let type_params = self.type_params()?;
        let interface = if self.eat_contextual(Keyword::Implements) { Some(self.name()?) } else { None };
        let span = self.since(start);
        let mut fields = Vec::new();
        let mut invariants = Vec::new();
        let mut methods = Vec::new();
        self.context.class = Some(lang);
        self.context.reserved_fields = self.reserved_fields();
        self.lines(|parser| {
            let start = parser.here();
            if parser.at_field(0) {
                fields.push(parser.record_field()?);
            } else if parser.eat_contextual(Keyword::Always) {
                invariants.push(parser.named_condition(start)?);
            } else if parser.token().contextual() == Some(Keyword::Method) {
                methods.push(parser.method()?);
            } else {
                return parser
                    .suggesting(&[Keyword::Always, Keyword::Method], fail(SugarProblem::BadMember, start));
            }
            Ok(())
        })?;
        Ok(Class { name, lang, type_params, interface, fields, invariants, methods, span })
    }

    pub(super) fn interface(&mut self) -> Parsed<Interface> {
        let start = self.here();
        let (name, lang) = self.owner(Keyword::Interface)?;
        let span = self.since(start);
        let mut methods = Vec::new();
        self.lines(|parser| {
            if parser.at_field(0) || parser.token().contextual() != Some(Keyword::Method) {
                return parser.suggesting(&[Keyword::Method], fail(SugarProblem::NotAMethod, parser.here()));
            }
            parser.method().map(|method| methods.push(method))
        })?;
        Ok(Interface { name, lang, methods, span })
    }

    /// The keyword and the name of a class or an interface.
    fn owner(&mut self, keyword: Keyword) -> Parsed<(Name, Lang)> {
        let word = self.token();
        self.eat_contextual(keyword);
        if self.token().value.is_ascii() {
            // Its language decides names that callers use, so the formatter must not translate it.
            self.trace_as(Role::Name);
        }
        let name = self.name()?;
        let lang = naming_language(&word.value, &name);
        Ok((name, lang))
    }

    /// A method may come before the field that it reads, so the class's lines are looked through first.
    fn reserved_fields(&self) -> FxHashSet<Box<str>> {
        let mut depth = 0;
        let mut fields = FxHashSet::default();
        for (ahead, token) in self.tokens[self.at..].iter().enumerate() {
            depth += i32::from(token.kind == TokenKind::Indent) - i32::from(token.kind == TokenKind::Dedent);
            if depth == 1 && token.starts_line && token.keyword().is_some() && self.at_field(ahead) {
                fields.insert(Box::from(&*token.value));
            }
        }
        fields
    }

    /// Whether the keyword `ahead` names a field, which needs no guillemets in its own class.
    pub(super) fn at_reserved_field(&self, ahead: usize) -> bool {
        self.context.reserved_fields.contains(&*self.peek(ahead).value)
    }

    fn at_field(&self, ahead: usize) -> bool {
        self.at_typed_name(ahead)
            || self.after_name(ahead).is_some_and(|next| next.keyword() == Some(Keyword::MayBe))
            || self.peek(ahead).contextual() == Some(Keyword::Nested)
    }

    fn method(&mut self) -> Parsed<Method> {
        let start = self.here();
        self.eat_contextual(Keyword::Method);
        let (name, type_params) = (self.name()?, self.type_params()?);
        let (clauses, span) = self.clauses(start)?;
        let changed = std::mem::take(&mut self.context.changed);
        Ok(Method { name, type_params, clauses, changed, span })
    }

    pub(super) fn at_changes(&self) -> bool {
        self.context.class.is_some()
            && self.context.in_body
            && self.at_branch_start()
            && self.at_update(0)
            && self.starts_expr(self.name_width(0) + 1)
    }

    /// Changes that start a line go on in the lines below it; those after `то` or `иначе` do not.
    pub(super) fn changes(&mut self) -> Parsed<ExprKind> {
        let first = self.token();
        let this = receiver(self.context.class.unwrap_or_default(), first.span);
        self.previous = first.span;
        let record = Box::new(self.node(ExprKind::Name(this), first.span)?);
        let mut inits = self.updates()?;
        while first.starts_line && self.at_update(usize::from(self.at_kind(TokenKind::Newline))) {
            self.eat_kind(TokenKind::Newline);
            inits.append(&mut self.updates()?);
        }
        self.context.changed.extend(inits.iter().map(|init| init.name.clone()));
        Ok(ExprKind::Update { record, inits })
    }
}

/// The interface that the header of a class names, though the class was not read.
pub(super) fn interface_of_broken_class(tokens: &[Token]) -> Option<Box<str>> {
    let [word, _, rest @ ..] = tokens else { return None };
    let mut header = rest.iter().take_while(|token| !token.kind.is_layout());
    header.find(|token| token.contextual() == Some(Keyword::Implements))?;
    let interface = header.next().filter(|_| word.contextual() == Some(Keyword::Class))?;
    Some(Box::from(&*interface.value))
}
