//! A file as the formatter sees it: its tree, its tokens, and what each word was taken for.

use std::ops::Range;

use flang_lang::diagnostic::{Diagnostic, FileId, Sources};

use crate::flang::syntax::keyword::Keyword;
use crate::flang::syntax::lexer::{Token, lex_declaration};
use crate::flang::syntax::parser::{Role, Taken, TracedDeclaration, parse_traced};
use crate::flang::syntax::tree::Module;

pub struct Document<'a> {
    pub text: &'a str,
    pub module: Module,
    pub diagnostics: Vec<Diagnostic>,
    pub declarations: Vec<Declaration<'a>>,
}

pub struct Declaration<'a> {
    pub bytes: Range<usize>,
    /// One that did not parse has neither tokens nor words.
    pub is_parsed: bool,
    pub tokens: Vec<Token<'a>>,
    pub words: Vec<Taken>,
}

impl<'a> Document<'a> {
    pub fn read(sources: &'a Sources) -> Self {
        let text = sources.text(FileId::ROOT);
        let (module, diagnostics, traced) = parse_traced(sources, FileId::ROOT);
        let declaration = |TracedDeclaration { bytes, taken }| Declaration {
            tokens: match taken {
                Some(_) => lex_declaration(FileId::ROOT, text, bytes.start).tokens,
                None => Vec::new(),
            },
            bytes,
            is_parsed: taken.is_some(),
            words: taken.unwrap_or_default(),
        };
        Self { text, module, diagnostics, declarations: traced.into_iter().map(declaration).collect() }
    }

    /// Whether a proof has `из строки 12`, so that no line may move.
    pub fn cites_lines(&self) -> bool {
        let mut words = self.declarations.iter().flat_map(|declaration| &declaration.words);
        words.any(|word| word.role == Role::Keyword(Keyword::String) && !word.in_type)
    }
}

impl<'a> Declaration<'a> {
    pub fn first_token(&self, word: &Taken) -> &Token<'a> {
        &self.tokens[word.tokens.start]
    }

    /// The keyword that is word number `at`.
    pub fn keyword(&self, at: usize) -> Option<Keyword> {
        match self.words.get(at)?.role {
            Role::Keyword(keyword) => Some(keyword),
            Role::Variable | Role::Name => None,
        }
    }
}
