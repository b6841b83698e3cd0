//! What a name or a claim is, in a few lines.

use flang_frontend::flang::syntax::tree::{
    Definition, Field, Function, Name, Type, TypeDeclaration, TypeKind,
};
use flang_frontend::flang::syntax::{quoted_name, variable_source};
use flang_lang::diagnostic::{Localize, Span, inline_source};
use flang_lang::ir::with_stack;
use gen_lsp_types::Position;
use serde_json::{Value, json};

use super::declarations::{self, Declaration};
use super::library::{self, Text};
use super::mentions::{Meaning, Mention, Mentions, Variable};
use super::typing;
use super::workspace::{View, covers};
use crate::report::comment_above;
use crate::report::{Claim, fence, one_line};

#[derive(Default)]
struct Card {
    code: Vec<String>,
    paragraphs: Vec<String>,
}

pub fn hover(view: &View, position: Position) -> Option<Value> {
    let cursor = view.cursor(position);
    let of_name = view.linked.root().and_then(|root| {
        let mentions = Mentions::of(root, view.sources, cursor);
        mentions.at_cursor().and_then(|it| Some((it.name.span, of_mention(view, &mentions, &it)?)))
    });
    let of_name = of_name.or_else(|| {
        let meaning = view.linked.language.meaning_at(view.linked, cursor)?;
        let comment = comment_above(view.sources, meaning.definition);
        let paragraphs = comment.into_iter().chain(verdicts(view, &meaning.claims)).collect();
        // Inside a claim, its verdict is what the reader is after.
        let is_in_claim = view.own_claims().any(|claim| covers(claim.span, cursor));
        (!is_in_claim).then_some((meaning.span, Card { code: meaning.code, paragraphs }))
    });
    let (span, card) = of_name.or_else(|| {
        let span = view.own_claims().find(|claim| covers(claim.span, cursor))?.span;
        Some((span, Card { code: Vec::new(), paragraphs: verdicts(view, &[span]) }))
    })?;
    let contents = match view.workspace.abilities.markdown {
        true => json!({ "kind": "markdown", "value": card.markdown() }),
        false => json!({ "kind": "plaintext", "value": card.joined(card.code.join("\n"), str::to_owned) }),
    };
    Some(json!({ "contents": contents, "range": view.lines.range(span) }))
}

fn of_mention(view: &View, mentions: &Mentions, mention: &Mention) -> Option<Card> {
    let typed = |name: &str, ty: String| Card { code: vec![format!("{name}: {ty}")], ..Card::default() };
    match mention.meaning {
        Meaning::Variable(it) => {
            Some(typed(&variable_source(&it.name.text), variable_type(view, mentions, it)?))
        }
        Meaning::Result(function) => Some(typed(
            view.sources.snippet(mention.name.span),
            printed(Text::of(view.linked), &function.returns),
        )),
        Meaning::TypeParameter(_) => None,
        Meaning::Module(import) => {
            let head = declarations::head_of(view.linked, view.linked.file_of(import)?);
            let path = view.sources.path(head.file).to_owned();
            let in_library = library::translated(view.linked, head.file, view.lang);
            let shown = in_library.and_then(|(text, tree)| Some((text.sources, tree.name.as_ref()?.span)));
            let (sources, head) = shown.unwrap_or((view.sources, head));
            let paragraphs = comment_above(sources, head).into_iter().chain([path]).collect();
            Some(Card { code: vec![sources.snippet(sources.line_of(head)).to_owned()], paragraphs })
        }
        _ => declarations::meant(view, mention).map(|declaration| of_declaration(view, declaration)),
    }
}

fn variable_type(view: &View, mentions: &Mentions, variable: Variable) -> Option<String> {
    let inferred = || {
        let is_use = |mention: &&Mention| matches!(mention.meaning, Meaning::Variable(other) if other.name.span == variable.name.span);
        let uses: Vec<_> = mentions.all.iter().filter(is_use).map(|mention| mention.name.span).collect();
        typing::variable_type(view.analysis.module.declared()?, variable.name, &uses, view.linked.lang)
    };
    variable.written_type.map(|ty| printed(Text::of(view.linked), ty)).or_else(inferred)
}

fn of_declaration(view: &View, written: Declaration) -> Card {
    let (text, declaration) = library::shown(view.linked, written, view.lang);
    let source = |span| inline_source(text.sources.snippet(span));
    let code = match declaration {
        Declaration::Function(function) => {
            let clauses = function.requires.iter().chain(function.ensures.iter().map(|claim| &claim.clause));
            let clauses = clauses.map(|clause| clause.span).filter(|span| *span != function.body.span);
            [header(text, function), signature(text, function)]
                .into_iter()
                .chain(clauses.map(source))
                .collect()
        }
        Declaration::Type(ty) | Declaration::Variant(ty, _) => type_lines(text, ty),
        Declaration::Field(_, field) => vec![field_line(text, field)],
        Declaration::Proposition(proposition) => {
            let whole = text.sources.snippet(proposition.span.to(proposition.claim.span));
            whole.lines().map(|line| line.trim().to_owned()).collect()
        }
        Declaration::Postcondition(clause) => vec![source(clause.span)],
    };
    let claims = match written {
        Declaration::Function(function) => function.ensures.iter().map(|claim| claim.clause.span).collect(),
        Declaration::Proposition(proposition) => vec![proposition.span],
        Declaration::Postcondition(clause) => vec![clause.span],
        _ => Vec::new(),
    };
    let indented = |(at, line): (usize, String)| if at == 0 { line } else { format!("  {line}") };
    let comment = comment_above(text.sources, declaration.name().span);
    Card {
        code: code.into_iter().enumerate().map(indented).collect(),
        paragraphs: comment.into_iter().chain(verdicts(view, &claims)).collect(),
    }
}

fn verdicts(view: &View, spans: &[Span]) -> Vec<String> {
    let sentence = |claim: &Claim| one_line(&format!("{} {}", claim.sign(), claim.sentence(view.lang)));
    view.claims().filter(|claim| spans.contains(&claim.span)).map(sentence).collect()
}

/// From the tree, since a type that sugar made up has no source.
fn printed(text: Text, ty: &Type) -> String {
    let lang = text.lang;
    let operand = |ty: &Type| match &ty.kind {
        TypeKind::Function { .. } => format!("({})", printed(text, ty)),
        TypeKind::Named { args, .. } if !args.is_empty() => format!("({})", printed(text, ty)),
        _ => printed(text, ty),
    };
    let after = |word: &str, types: &[Type]| {
        let types: Vec<_> = types.iter().map(operand).collect();
        let and = lang.pick(" и ", " and ");
        if types.is_empty() { String::new() } else { format!(" {word} {}", types.join(and)) }
    };
    with_stack(|| match &ty.kind {
        TypeKind::Scalar(scalar) => scalar.localize(lang),
        TypeKind::List(item) => format!("{} {}", lang.pick("список", "list"), operand(item)),
        TypeKind::Function { params, result } => {
            let params = after(lang.pick("из", "from"), params);
            let result = operand(result);
            say!(lang, "функция{params} в {result}", "function{params} to {result}")
        }
        TypeKind::Named { name, args } => {
            let name = if name.quoted { quoted_name(&name.text) } else { name.text.to_string() };
            name + &after(lang.pick("от", "of"), args)
        }
    })
}

fn generic(text: Text, name: &Name, params: &[Name]) -> String {
    let (of, and) = text.lang.pick((" от ", " и "), (" of ", " and "));
    let params: Vec<_> = params.iter().map(|param| quoted_name(&param.text)).collect();
    quoted_name(&name.text) + if params.is_empty() { "" } else { of } + &params.join(and)
}

fn header(text: Text, function: &Function) -> String {
    let keyword = match function.total {
        true => text.lang.pick("тотальная функция", "total function"),
        false => text.lang.pick("функция", "function"),
    };
    format!("{keyword} {}", generic(text, &function.name, &function.type_params))
}

pub fn signature(text: Text, function: &Function) -> String {
    let params: Vec<_> = function.params.iter().map(|it| typed_name(text, &it.name, ":", &it.ty)).collect();
    let lang = text.lang;
    let params = params.join(", ");
    let returns = printed(text, &function.returns);
    match params.is_empty() {
        true => say!(lang, "возвращает {returns}", "returns {returns}"),
        false => say!(lang, "принимает {params} возвращает {returns}", "accepts {params} returns {returns}"),
    }
}

fn typed_name(text: Text, name: &Name, link: &str, ty: &Type) -> String {
    let name = variable_source(&name.text);
    format!("{name}{link} {}", printed(text, ty))
}

fn field_line(text: Text, field: &Field) -> String {
    let link = if field.optional { text.lang.pick(" иногда является", " may be") } else { ":" };
    typed_name(text, &field.name, link, &field.ty)
}

fn type_lines(text: Text, ty: &TypeDeclaration) -> Vec<String> {
    let lang = text.lang;
    let name = generic(text, &ty.name, &ty.params);
    let lines = |fields: &[Field]| fields.iter().map(|field| field_line(text, field)).collect::<Vec<_>>();
    match &ty.definition {
        Definition::Alias(aliased) => {
            let aliased = printed(text, aliased);
            vec![say!(lang, "тип {name} это {aliased}", "type {name} is {aliased}")]
        }
        Definition::Record(fields) => {
            [vec![say!(lang, "объект {name}", "object {name}")], lines(fields)].concat()
        }
        Definition::Sum(variants) => {
            let variants = variants.iter().map(|variant| {
                let name = quoted_name(&variant.name.text);
                let fields = lines(&variant.fields).join(", ");
                let variant = say!(lang, "вариант {name}", "variant {name}");
                let contains = lang.pick("содержит", "contains");
                if fields.is_empty() { variant } else { format!("{variant} {contains} {fields}") }
            });
            [say!(lang, "тип {name}", "type {name}")].into_iter().chain(variants).collect()
        }
    }
}

impl Card {
    /// Users' text can neither close the fence nor become a link or an image.
    fn markdown(&self) -> String {
        let code = self.code.join("\n");
        let fence = fence(&code, 3);
        self.joined(format!("{fence}flang\n{code}\n{fence}"), |text| {
            let escape =
                |letter| "\\`*_[]<>#&|~".contains(letter).then_some('\\').into_iter().chain([letter]);
            text.chars().flat_map(escape).collect()
        })
    }

    fn joined(&self, code: String, word: impl Fn(&str) -> String) -> String {
        let code = Some(code).filter(|_| !self.code.is_empty());
        code.into_iter().chain(self.paragraphs.iter().map(|text| word(text))).collect::<Vec<_>>().join("\n\n")
    }
}
