//! Every declaration as plain data, whether or not it reached the ir.

use flang_lang::diagnostic::Span;
use flang_lang::ir::outline::{Declaration, DeclarationKind, Outline, WrittenClause};
use flang_lang::ir::{FunctionId, Literal, from_bytes};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::burxt::declared::declarations::{Declarations, Signature};
use crate::burxt::declared::failure::Lowered;
use crate::burxt::declared::ty::Ty;
use crate::burxt::sharing::Summary;
use crate::burxt::syntax::tree::{
    Clause, Const, Data, Digest, Field, File, Function, Interface, Item, Type, Variant,
};
use crate::burxt::typed;

pub fn describe(
    files: &[File],
    declarations: &Declarations,
    functions: &[typed::Function],
    summaries: &[Summary],
) -> Outline {
    let items = || files.iter().flat_map(|file| &file.items);
    let mut describer = Describer {
        declarations,
        functions,
        summaries,
        meanings: FxHashMap::default(),
        public_types: FxHashSet::default(),
    };
    items().for_each(|item| describer.learn(item));
    let describe = |item: &Item| match item {
        Item::Function(function) => vec![describer.function(function)],
        Item::Data(data) if data.is_class => describer.class(data),
        Item::Data(data) => vec![describer.enumeration(data)],
        Item::Interface(interface) => vec![describer.interface(interface)],
        Item::Const(constant) => vec![describer.constant(constant)],
    };
    Outline { declarations: items().flat_map(describe).collect() }
}

struct Describer<'a> {
    declarations: &'a Declarations<'a>,
    functions: &'a [typed::Function],
    summaries: &'a [Summary],
    /// What a word may name. With no types to go by, `.member` may be that of any class.
    meanings: FxHashMap<String, Vec<String>>,
    public_types: FxHashSet<String>,
}

impl Describer<'_> {
    fn learn(&mut self, item: &Item) {
        let mut names = Vec::new();
        match item {
            Item::Function(function) => names.push(function.name.clone()),
            Item::Const(Const { name, .. }) | Item::Interface(Interface { name, .. }) => {
                names.push(name.text.clone())
            }
            Item::Data(data) => {
                names.push(data.name.text.clone());
                let fields = data.variants.iter().filter(|_| data.is_class).flat_map(|class| &class.fields);
                names.extend(fields.map(|field| format!("{}.{}", data.name.text, field.name.text)));
                self.public_types.extend(data.is_public.then(|| data.name.text.clone()));
            }
        }
        for name in names {
            let word = name[name.find('.').unwrap_or(0)..].to_owned();
            self.meanings.entry(word).or_default().push(name);
        }
    }

    fn mentions<'w>(&self, words: impl IntoIterator<Item = &'w str>) -> Vec<String> {
        let mut names: Vec<_> =
            words.into_iter().filter_map(|word| self.meanings.get(word)).flatten().cloned().collect();
        names.sort();
        names.dedup();
        names
    }

    fn mentions_of(&self, digest: &Digest) -> Vec<String> {
        self.mentions(digest.names.iter().map(String::as_str))
    }

    /// One that has no body, and so mentions what its shape does.
    fn shaped(&self, kind: DeclarationKind, name: &str, span: Span, shape: String) -> Declaration {
        let mentions = self.mentions(shape.split(|char: char| !char.is_alphanumeric() && char != '_'));
        Declaration { mentions, shape, ..bare(kind, name, span) }
    }

    fn function(&self, function: &Function) -> Declaration {
        let id = self.declarations.function_named.get(&*function.name).copied();
        let id = id.filter(|id| std::ptr::eq(self.declarations.signatures[id.index()].written, function));
        let typed = id.map(|id| &self.functions[id.index()]);
        let clauses = |clauses: &[Clause], typed: Option<&Vec<Lowered<typed::Expr>>>| {
            let mut positions = 0..;
            let written = |(at, clause): (usize, &Clause)| WrittenClause {
                text: clause.text.clone(),
                normal: clause.digest.normal.clone(),
                mentions: self.mentions_of(&clause.digest),
                position: typed.filter(|typed| typed[at].is_ok()).and_then(|_| positions.next()),
            };
            clauses.iter().enumerate().map(written).collect()
        };
        let is_body_judged = typed.is_some_and(|it| it.body.is_ok());
        let is_closed = |id: &FunctionId| {
            let Signature { params, returns, .. } = &self.declarations.signatures[id.index()];
            let is_reference = |ty: &Ty| matches!(ty, Ty::Dynamic(..) | Ty::Handle(_) | Ty::Pointer);
            !params.iter().chain([returns]).any(|ty| self.declarations.holds(ty, &is_reference))
        };
        let is_of_public_type = function.owner.as_ref().is_some_and(|it| self.public_types.contains(it));
        Declaration {
            is_public: function.marks.is_public || is_of_public_type,
            is_private: function.marks.is_private,
            is_pure: function.marks.is_pure,
            is_generic: !function.generics.is_empty(),
            effects: function.effects.clone(),
            shape: shape(function),
            params: function.params.iter().map(|it| (it.name.text.clone(), it.ty.to_string())).collect(),
            returns: function.returns.to_string(),
            requires: clauses(&function.requires, typed.map(|it| &it.requires)),
            ensures: clauses(&function.ensures, typed.map(|it| &it.ensures)),
            next_precondition: function.next_precondition,
            body: function.digest.normal.clone(),
            mentions: self.mentions_of(&function.digest),
            function: id,
            is_body_judged,
            has_unknowns: id.is_some_and(|id| self.summaries[id.index()].is_unknown),
            has_effects: id
                .zip(typed)
                .is_some_and(|(id, typed)| self.summaries[id.index()].has_effects(typed)),
            is_runnable: is_body_judged
                && function.effects.is_empty()
                && id.filter(is_closed).is_some_and(|id| !self.summaries[id.index()].is_external),
            ..bare(function.kind, &function.name, function.span)
        }
    }

    fn class(&self, class: &Data) -> Vec<Declaration> {
        let Data { name, is_public, .. } = class;
        let fields = &class.variants[0].fields;
        let member = |field: &Field| {
            let member = format!("{}.{}", name.text, field.name.text);
            let shaped = self.shaped(DeclarationKind::Field, &member, field.name.span, field.ty.to_string());
            Declaration { is_public: *is_public, is_private: field.is_private, ..shaped }
        };
        let members: Vec<_> = fields.iter().map(member).collect();
        let itself = Declaration {
            is_public: *is_public,
            is_generic: !class.generics.is_empty(),
            shape: format!("{} field(s)", fields.len()),
            mentions: members.iter().map(|member| member.name.clone()).collect(),
            ..bare(DeclarationKind::Class, &name.text, name.span)
        };
        [vec![itself], members].concat()
    }

    fn enumeration(&self, data: &Data) -> Declaration {
        let print = |variant: &Variant| {
            let payloads: Vec<_> = variant.fields.iter().map(|field| field.ty.clone()).collect();
            let name = &variant.name.text;
            if payloads.is_empty() { name.clone() } else { format!("{name}{}", Type::Tuple(payloads)) }
        };
        let shape = data.variants.iter().map(print).collect::<Vec<_>>().join(" | ");
        let shaped = self.shaped(DeclarationKind::Enum, &data.name.text, data.name.span, shape);
        Declaration { is_public: data.is_public, is_generic: !data.generics.is_empty(), ..shaped }
    }

    /// Its signatures stand for a body.
    fn interface(&self, interface: &Interface) -> Declaration {
        let Interface { name, is_public, generics, methods } = interface;
        let signatures: Vec<_> = methods.iter().map(|it| format!("{}{}", it.name, shape(it))).collect();
        Declaration {
            is_public: *is_public,
            is_generic: !generics.is_empty(),
            shape: format!("{} method(s)", methods.len()),
            body: signatures.join("; "),
            ..bare(DeclarationKind::Interface, &name.text, name.span)
        }
    }

    fn constant(&self, constant: &Const) -> Declaration {
        let value = match self.declarations.constants.get(&*constant.name.text) {
            Some((Literal::Word(_, value), _)) => value.to_string(),
            Some((Literal::Decimal { count, scale }, _)) => format!("{count}e-{scale}"),
            Some((Literal::Bool(value), _)) => value.to_string(),
            Some((Literal::Text(bytes), _)) => format!("{:?}", from_bytes(bytes.chars())),
            _ => constant.digest.normal.clone(),
        };
        Declaration {
            is_public: constant.is_public,
            shape: format!("{} = {value}", constant.ty),
            body: value,
            mentions: self.mentions_of(&constant.digest),
            ..bare(DeclarationKind::Const, &constant.name.text, constant.name.span)
        }
    }
}

fn shape(function: &Function) -> String {
    let params: Vec<_> = (function.params.iter())
        .map(|param| format!("{}{}", if param.is_mutable { "mutable " } else { "" }, param.ty))
        .collect();
    format!("({}) -> {}", params.join(", "), function.returns)
}

fn bare(kind: DeclarationKind, name: &str, span: Span) -> Declaration {
    Declaration { kind, name: name.to_owned(), span, ..Declaration::default() }
}
