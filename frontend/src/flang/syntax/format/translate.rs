//! Keywords, built-in types and `результат` in the other language. The author's names stay.

use flang_lang::diagnostic::{Lang, Localize};
use rustc_hash::FxHashSet;

use super::document::{Declaration, Document};
use super::lines::Respellings;
use super::wording::Wording;
use crate::flang::syntax::keyword::{self, Keyword};
use crate::flang::syntax::lexer::TokenKind;
use crate::flang::syntax::names::{builtin_type, keyword_type, stem, variable_key};
use crate::flang::syntax::parser::{Role, Taken};
use crate::flang::syntax::tree::{Module, Name, Scalar};

const RESULT: &str = "результат";

/// Translated words can run together: `добавить equal к с` becomes `add equal to с`. Most such phrases
/// do no harm, so a declaration gets more caution only once it has been misread.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Caution {
    None,
    /// A name that forms a phrase with a neighbour gets guillemets.
    QuoteJoinedNames,
    /// So does every name that is a word of some keyword, and of two keywords that form a phrase, the
    /// first is not translated.
    Utmost,
}

impl Caution {
    /// Says whether there was a higher one.
    pub fn raise(&mut self) -> bool {
        let raised = if *self == Self::None { Self::QuoteJoinedNames } else { Self::Utmost };
        std::mem::replace(self, raised) != raised
    }
}

pub struct Translator<'d> {
    document: &'d Document<'d>,
    lang: Lang,
    imported: &'d FxHashSet<Box<str>>,
    declared: FxHashSet<&'d str>,
    /// Some name such as `результаты` shares the case forms of `результат`.
    has_rival_result: bool,
}

impl<'d> Translator<'d> {
    pub fn new(document: &'d Document<'d>, lang: Lang, imported: &'d FxHashSet<Box<str>>) -> Self {
        let mut binders = document.declarations.iter().flat_map(possible_binders);
        let has_rival_result = binders.any(|it| variable_key(&it) != RESULT && stem(&it.text) == RESULT);
        Self { document, lang, imported, declared: declared_names(&document.module), has_rival_result }
    }

    fn is_declared(&self, name: &str) -> bool {
        self.declared.contains(name) || self.imported.contains(name)
    }

    /// What a type's name stands for, if it is built in.
    pub fn builtin_type(&self, name: &str) -> Option<Scalar> {
        builtin_type(name).filter(|_| !self.is_declared(name))
    }

    /// Whether a name in an expression can only mean the variable `результат`.
    pub fn is_result(&self, name: &Name) -> bool {
        let is_inflected = || !self.has_rival_result && !name.is_capitalised() && stem(&name.text) == RESULT;
        (variable_key(name) == RESULT || is_inflected()) && !self.is_declared(&name.text)
    }

    /// `cautions` has one for each declaration.
    pub fn respell(&self, cautions: &[Caution]) -> Respellings {
        let mut respellings = Respellings::default();
        for (declaration, &caution) in self.document.declarations.iter().zip(cautions) {
            let mut spellings = self.translate(declaration);
            if caution > Caution::None {
                keep_apart(declaration, &mut spellings, caution);
            }
            for (word, spelling) in declaration.words.iter().zip(spellings) {
                let Some(spelling) = spelling else { continue };
                let starts = declaration.tokens[word.tokens.clone()].iter().map(|token| token.span.start);
                respellings
                    .extend(starts.zip([spelling].into_iter().chain(std::iter::repeat(String::new()))));
            }
        }
        respellings
    }

    /// The new spelling of each word that gets one.
    fn translate(&self, declaration: &Declaration) -> Vec<Option<String>> {
        let wording = Wording::new(declaration, self.lang);
        let result = Keyword::Result.spelling(self.lang);
        // A variable that the author has declared is one of the author's names.
        let keeps_result = self.is_declared(result)
            || possible_binders(declaration).any(|name| !name.quoted && variable_key(&name) == RESULT);
        let translate = |(at, word): (usize, &Taken)| {
            if declaration.first_token(word).value.is_ascii() == (self.lang == Lang::En) {
                return None;
            }
            match word.role {
                Role::Keyword(Keyword::Null) if word.in_type && !self.is_declared("nothing") => {
                    Some(Scalar::Nothing.localize(self.lang))
                }
                Role::Keyword(keyword) => Some(wording.spell(keyword, at).to_owned()),
                Role::Variable if !keeps_result && self.is_result(&name_of(declaration, word)) => {
                    Some(result.to_owned())
                }
                Role::Name if word.in_type && declaration.keyword(at + 1) != Some(Keyword::Of) => {
                    self.type_name(&name_of(declaration, word).text, &wording, at)
                }
                Role::Variable | Role::Name => None,
            }
        };
        declaration.words.iter().enumerate().map(translate).collect()
    }

    fn type_name(&self, name: &str, wording: &Wording, at: usize) -> Option<String> {
        let usual = self.builtin_type(name)?.localize(self.lang);
        let as_keyword = |name: &str| {
            let alone = keyword::read(name, std::iter::empty()).alone;
            alone.filter(|&keyword| keyword != Keyword::Null && keyword_type(keyword).is_some())
        };
        match as_keyword(name).or_else(|| as_keyword(&usual)) {
            Some(keyword) => Some(wording.spell(keyword, at).to_owned()),
            None => (!self.is_declared(&usual)).then_some(usual),
        }
    }
}

/// Functions, types, variants and type parameters.
fn declared_names(module: &Module) -> FxHashSet<&str> {
    let variants = module.types.iter().flat_map(|ty| ty.variants()).map(|variant| &variant.name);
    let types = module.types.iter().flat_map(|ty| ty.params.iter().chain([&ty.name])).chain(variants);
    let functions = module.functions.iter().flat_map(|it| it.type_params.iter().chain([&it.name]));
    let propositions = module.propositions.iter().flat_map(|proposition| &proposition.type_params);
    let names = types.chain(functions).chain(propositions).map(|name| &name.text);
    names.chain(&module.unjudged.items).map(|name| &**name).collect()
}

fn name_of(declaration: &Declaration, word: &Taken) -> Name {
    let tokens = &declaration.tokens[word.tokens.clone()];
    let text = tokens.iter().map(|token| &*token.value).collect::<Vec<_>>().join(" ");
    Name { text: text.into(), quoted: tokens[0].kind != TokenKind::Word, span: tokens[0].span }
}

fn possible_binders<'d>(declaration: &'d Declaration) -> impl Iterator<Item = Name> + 'd {
    let reads_field = |word: &Taken| {
        let before = declaration.tokens[..word.tokens.start].last();
        before.is_some_and(|it| it.kind == TokenKind::Punctuation('.'))
    };
    let names = declaration.words.iter().filter(move |word| word.role == Role::Name && !reads_field(word));
    names.map(|word| name_of(declaration, word))
}

fn keep_apart(declaration: &Declaration, spellings: &mut [Option<String>], caution: Caution) {
    let words = &declaration.words;
    let texts: Vec<String> = (words.iter().zip(&*spellings))
        .map(|(word, spelling)| spelling.clone().unwrap_or_else(|| name_of(declaration, word).text.into()))
        .collect();
    let is_bare = |at: usize| declaration.first_token(&words[at]).kind == TokenKind::Word;
    let is_bare_name = |at: usize| is_bare(at) && declaration.keyword(at).is_none();
    let continues = |at: &usize| {
        let adjoins = words[at - 1].tokens.end == words[*at].tokens.start;
        adjoins && is_bare(*at) && !declaration.first_token(&words[*at]).starts_line
    };
    let mut quoted = Vec::new();
    for at in (0..words.len()).filter(|&at| is_bare(at)) {
        let run = [at].into_iter().chain((at + 1..words.len()).take_while(continues));
        let mut parts = run.flat_map(|at| texts[at].split(' ').map(move |part| (at, part)));
        let first = parts.next().map_or("", |(_, part)| part);
        let readings = keyword::read(first, parts.clone().map(|(_, part)| part));
        let longest = [readings.reserved, readings.contextual].into_iter().flatten().map(|it| it.words).max();
        let last = parts.take(usize::from(longest.unwrap_or(1)) - 1).last().map_or(at, |(at, _)| at);
        match (at..=last).find(|&at| is_bare_name(at)) {
            Some(name) if last > at || (caution == Caution::Utmost && keyword::has_word(first)) => {
                quoted.push(name);
            }
            None if last > at && caution == Caution::Utmost => spellings[at] = None,
            _ => {}
        }
    }
    // `Result` is the variable `результат` only while it is bare.
    for at in quoted.into_iter().filter(|&at| !matches!(&*texts[at], "Result" | "Результат")) {
        spellings[at] = Some(format!("«{}»", texts[at]));
    }
}
