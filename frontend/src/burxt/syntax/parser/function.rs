//! Functions, methods and signatures, with their contracts.

use flang_lang::diagnostic::problem::Expectation;
use flang_lang::ir::outline::DeclarationKind;

use super::{Parsed, Parser};
use crate::burxt::syntax::normal;
use crate::burxt::syntax::tree::{
    Clause, Digest, Expr, ExprKind, Function, Generic, Marks, Name, Operator, Param, Type,
};

/// The class, `implement` or interface that a function is written in.
#[derive(Clone, Copy)]
pub(super) struct Home<'h> {
    pub name: &'h str,
    pub generics: &'h [Generic],
    pub is_interface: bool,
}

impl Parser<'_> {
    pub(super) fn function(&mut self, marks: Marks, home: Option<Home>) -> Parsed<Function> {
        let start = self.peek().span;
        let is_external = self.eat("external");
        let is_pure = self.eat("pure");
        self.expect("function")?;
        let mut owner = home.map(|home| home.name.to_owned());
        let mut generics = home.map_or(Vec::new(), |home| home.generics.to_vec());
        let mut params = Vec::new();
        if self.eat("(") {
            params.push(self.receiver(&mut owner, &mut generics)?);
            self.expect(")")?;
        }
        let kind = match &owner {
            _ if is_external => DeclarationKind::External,
            None => DeclarationKind::Function,
            Some(_) if params.is_empty() => DeclarationKind::Constructor,
            Some(_) => DeclarationKind::Method,
        };
        let name = self.name()?.text;
        let span = self.since(start);
        generics.extend(self.generics()?);
        self.expect("(")?;
        let is_signature = home.is_some_and(|home| home.is_interface);
        if is_signature {
            params.push(self.receiver(&mut owner, &mut generics)?);
            self.eat(",");
        }
        let mut requires = Vec::new();
        params.extend(self.list(")", |parser| {
            let is_mutable = parser.eat("mutable");
            let name = parser.name()?;
            let ty = parser.annotation()?;
            requires.extend(parser.bracket(&name.text)?);
            Ok(Param { name, ty, is_mutable })
        })?);
        self.expect("->")?;
        let returns = self.ty()?;
        let ensures = self.bracket("result")?;
        // Burxt lets anyone call a constructor, however it is marked.
        let is_private = marks.is_private && kind != DeclarationKind::Constructor;
        let mut function = Function {
            kind,
            name: owner.as_ref().map_or_else(|| name.clone(), |owner| format!("{owner}.{name}")),
            owner,
            span,
            marks: Marks { is_pure, is_private, ..marks },
            generics,
            params,
            returns,
            effects: self.effects()?,
            requires,
            next_precondition: None,
            ensures,
            measure: None,
            body: None,
            digest: Digest::default(),
        };
        if is_external {
            self.expect(";")?;
        } else if !is_signature {
            self.clauses(&mut function)?;
            (function.body, function.digest) = self.body(&function.params)?;
        }
        Ok(function)
    }

    fn receiver(&mut self, owner: &mut Option<String>, generics: &mut Vec<Generic>) -> Parsed<Param> {
        let is_mutable = self.eat("mutable");
        let span = self.peek().span;
        self.expect("self")?;
        if self.eat(":") {
            (*owner, *generics) = (Some(self.name()?.text), self.generics()?);
        }
        let class = owner.clone().ok_or_else(|| self.unexpected(Expectation::Sign { sign: ":" }))?;
        let args = generics.iter().map(|it| Type::Named(it.name.clone(), Vec::new())).collect();
        Ok(Param { name: Name { text: "self".to_owned(), span }, ty: Type::Named(class, args), is_mutable })
    }

    fn effects(&mut self) -> Parsed<Vec<String>> {
        if self.eat("allocates") {
            self.eat("nothing");
        }
        let mut effects = Vec::new();
        let mut has_more = self.eat("touches");
        while has_more {
            effects.push(self.name()?.text);
            has_more = self.eat(",");
        }
        Ok(effects)
    }

    fn clauses(&mut self, function: &mut Function) -> Parsed<()> {
        loop {
            let start = self.peek().span;
            function.next_precondition.get_or_insert(start);
            let clause = |parser: &mut Self| {
                parser.clause(None).map(|clause| Clause { span: start.to(clause.span), ..clause })
            };
            if self.eat("requires") {
                function.requires.push(clause(self)?);
                function.next_precondition = None;
            } else if self.eat("ensures") {
                function.ensures.push(clause(self)?);
            } else if function.measure.is_none() && self.eat("decreases") {
                function.measure = Some(clause(self)?);
            } else {
                break;
            }
        }
        // A bracket may name a later parameter, so positions are known only now.
        for clause in function.requires.iter_mut().chain(&mut function.ensures).chain(&mut function.measure) {
            clause.digest.normal = normal::of_expr(&clause.condition, &function.params);
        }
        Ok(())
    }

    fn bracket(&mut self, subject: &str) -> Parsed<Vec<Clause>> {
        if self.eat("[") { self.list("]", |parser| parser.clause(Some(subject))) } else { Ok(Vec::new()) }
    }

    fn clause(&mut self, subject: Option<&str>) -> Parsed<Clause> {
        let first = self.at;
        let start = self.peek().span;
        let elided = subject.and_then(|subject| Some((subject, self.operator(Operator::COMPARISON_LEVEL)?)));
        self.subject = subject.map(str::to_owned);
        let mut condition = self.condition()?;
        self.subject = None;
        let tokens = &self.tokens[first..self.at];
        let span = self.since(start);
        let mut text = normal::as_written(tokens, subject);
        if let Some((subject, operator)) = elided {
            text =
                format!("{subject} {} {}", operator.sign(), normal::as_written(&tokens[1..], Some(subject)));
            let left = Expr { kind: ExprKind::Name(subject.to_owned()), span: start };
            condition = Expr { kind: ExprKind::Binary(operator, Box::new(left), Box::new(condition)), span };
        }
        let digest = Digest { normal: String::new(), names: normal::names_in(tokens) };
        Ok(Clause { text, condition, span, digest })
    }
}
