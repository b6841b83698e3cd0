//! What stands at the top of a file, and types.

use crate::burxt::syntax::rounding_name;
use flang_lang::diagnostic::problem::Expectation;
use flang_lang::ir::Rounding;

use super::function::Home;
use super::{DECLARATION_WORDS, Parsed, Parser};
use crate::burxt::syntax::lexer::{Kind, MAX_SCALE};
use crate::burxt::syntax::normal;
use crate::burxt::syntax::tree::{
    Const, Data, Digest, Field, File, Generic, Implementation, Interface, Item, Marks, Name, Type, Variant,
};

impl Parser<'_> {
    pub(super) fn top_level(&mut self, file: &mut File) -> Parsed<()> {
        if self.peek().is("use")
            && let Kind::Text { text, last: true, .. } = &self.ahead(1).kind
        {
            if !file.items.is_empty() || !file.statements.is_empty() {
                return Err(self.unexpected(Expectation::UseFirst));
            }
            file.uses.push(Name { text: text.clone(), span: self.ahead(1).span });
            self.at += 2;
            return self.expect(";");
        }
        if !self.is_at_any(&DECLARATION_WORDS) {
            return self.nested(Self::statement).map(|statement| file.statements.push(statement));
        }
        let is_public = self.eat("public");
        let item = if self.eat("class") {
            return self.class(is_public, file);
        } else if self.eat("implement") {
            return self.implementation(file);
        } else if self.eat("enum") {
            Item::Data(self.enumeration(is_public)?)
        } else if self.eat("interface") {
            Item::Interface(self.interface(is_public)?)
        } else if self.eat("const") {
            Item::Const(self.constant(is_public)?)
        } else {
            Item::Function(Box::new(self.function(Marks { is_public, ..Marks::default() }, None)?))
        };
        file.items.push(item);
        Ok(())
    }

    fn class(&mut self, is_public: bool, file: &mut File) -> Parsed<()> {
        let (name, generics) = (self.name()?, self.generics()?);
        let mut has_interface = self.eat("implements");
        while has_interface {
            file.implementations.push(Implementation {
                class: name.clone(),
                generics: generics.clone(),
                interface: self.ty()?,
            });
            has_interface = self.eat(",");
        }
        self.expect("{")?;
        let mut fields = Vec::new();
        let mut functions = Vec::new();
        while !self.eat("}") {
            let is_private = self.eat("private");
            if self.is_at_any(&["pure", "function"]) {
                let home = Home { name: &name.text, generics: &generics, is_interface: false };
                let function = self.function(Marks { is_private, ..Marks::default() }, Some(home))?;
                functions.push(Item::Function(Box::new(function)));
            } else {
                let name = self.name()?;
                fields.push(Field { name, ty: self.annotation()?, is_private });
            }
            self.eat(",");
        }
        let variants = vec![Variant { name: name.clone(), fields }];
        file.items.push(Item::Data(Data { name, is_public, is_class: true, generics, variants }));
        file.items.extend(functions);
        Ok(())
    }

    fn implementation(&mut self, file: &mut File) -> Parsed<()> {
        let interface = self.ty()?;
        self.expect("for")?;
        let (name, generics) = (self.name()?, self.generics()?);
        self.expect("{")?;
        while !self.eat("}") {
            let home = Home { name: &name.text, generics: &generics, is_interface: false };
            file.items.push(Item::Function(Box::new(self.function(Marks::default(), Some(home))?)));
        }
        file.implementations.push(Implementation { class: name, generics, interface });
        Ok(())
    }

    fn enumeration(&mut self, is_public: bool) -> Parsed<Data> {
        let (name, generics) = (self.name()?, self.generics()?);
        self.expect("{")?;
        let variants = self.list("}", |parser| {
            let name = parser.name()?;
            let payloads = if parser.eat("(") { parser.list(")", Self::ty)? } else { Vec::new() };
            let position = |at: usize| Name { text: at.to_string(), span: name.span };
            let field = |(at, ty)| Field { name: position(at), ty, is_private: false };
            Ok(Variant { fields: payloads.into_iter().enumerate().map(field).collect(), name })
        })?;
        Ok(Data { name, is_public, is_class: false, generics, variants })
    }

    fn interface(&mut self, is_public: bool) -> Parsed<Interface> {
        let (name, generics) = (self.name()?, self.generics()?);
        self.expect("{")?;
        let mut methods = Vec::new();
        while !self.eat("}") {
            let home = Home { name: &name.text, generics: &generics, is_interface: true };
            methods.push(self.function(Marks::default(), Some(home))?);
        }
        Ok(Interface { name, is_public, generics, methods })
    }

    fn constant(&mut self, is_public: bool) -> Parsed<Const> {
        let name = self.name()?;
        let ty = self.annotation()?;
        self.expect("=")?;
        let start = self.at;
        let value = self.expression()?;
        let names = normal::names_in(&self.tokens[start..self.at]);
        self.expect(";")?;
        let digest = Digest { normal: normal::of_expr(&value, &[]), names };
        Ok(Const { name, is_public, ty, value, digest })
    }

    pub(super) fn generics(&mut self) -> Parsed<Vec<Generic>> {
        if !self.eat("<") {
            return Ok(Vec::new());
        }
        self.list(">", |parser| {
            let name = parser.name()?.text;
            Ok(Generic { name, bound: parser.eat(":").then(|| parser.ty()).transpose()? })
        })
    }

    /// `: Type`. What `as scaled` says concerns only calls into C.
    pub(super) fn annotation(&mut self) -> Parsed<Type> {
        self.expect(":")?;
        let ty = self.ty()?;
        if self.eat("as") {
            self.expect("scaled")?;
        }
        Ok(ty)
    }

    pub(super) fn ty(&mut self) -> Parsed<Type> {
        self.nested(|parser| {
            if parser.eat("dynamic") {
                Ok(Type::Dynamic(Box::new(parser.ty()?)))
            } else if parser.eat("Decimal") {
                parser.decimal_type()
            } else if parser.eat("(") {
                Ok(Type::Tuple(parser.list(")", Self::ty)?))
            } else if parser.eat("[") {
                let item = Box::new(parser.ty()?);
                let length =
                    parser.eat(";").then(|| parser.natural(i64::MAX, Expectation::Length)).transpose()?;
                parser.expect("]").map(|()| Type::Array(item, length))
            } else if parser.is_at_name() {
                let name = parser.name()?.text;
                Ok(Type::Named(name, if parser.eat("<") { parser.list(">", Self::ty)? } else { Vec::new() }))
            } else {
                Err(parser.unexpected(Expectation::Type))
            }
        })
    }

    fn decimal_type(&mut self) -> Parsed<Type> {
        self.expect("<")?;
        let scale = self.natural(MAX_SCALE as i64, Expectation::Scale)? as u8;
        let mut mode = None;
        if self.eat(",") {
            let written =
                [Rounding::HalfEven, Rounding::HalfUp].into_iter().find(|it| self.eat(rounding_name(*it)));
            mode = Some(written.ok_or_else(|| self.unexpected(Expectation::Rounding))?);
        }
        if !self.eat_closer(">") {
            return Err(self.unexpected(Expectation::Sign { sign: ">" }));
        }
        Ok(Type::Decimal(scale, mode))
    }

    fn natural(&mut self, greatest: i64, wanted: Expectation) -> Parsed<i64> {
        match self.peek().kind {
            Kind::Int(value) if (0..=i128::from(greatest)).contains(&value) => {
                self.at += 1;
                Ok(value as i64)
            }
            _ => Err(self.unexpected(wanted)),
        }
    }
}
