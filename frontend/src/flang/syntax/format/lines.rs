//! The written lines, each as its tokens and comments. The lexer drops comments, so they are found
//! in the gaps between tokens.

use rustc_hash::FxHashMap;

use super::document::Document;
use crate::flang::syntax::lexer::{BLOCK_QUOTES, Token, TokenKind, blank_width};

/// New text for the tokens that start at these offsets. An empty one drops its token.
pub type Respellings = FxHashMap<u32, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// A name, a keyword, an arrow, or a literal on which indentation has no effect.
    Word(&'a str),
    Sign(char),
    /// All that stands between the quotes.
    TextBlock(&'a str),
    LineComment(&'a str),
    BlockComment(&'a str),
    /// A whole declaration that is not judged.
    Verbatim(&'a str),
}

/// Never blank. A line break inside a piece does not end it.
#[derive(Default)]
pub struct Line<'a> {
    pub blanks_before: usize,
    /// The indentation as it was written.
    pub margin: &'a str,
    pub pieces: Vec<Piece<'a>>,
}

impl<'a> Line<'a> {
    pub fn width(&self) -> usize {
        self.margin.chars().filter_map(blank_width).sum()
    }

    /// How many lines inside its pieces are indented along with it.
    pub fn movable_breaks(&self) -> usize {
        let breaks = |piece: &Piece| match piece {
            Piece::TextBlock(text) | Piece::BlockComment(text) => {
                text.lines().skip(1).filter(|line| !line.chars().all(is_blank)).count()
            }
            _ => 0,
        };
        self.pieces.iter().map(breaks).sum()
    }

    /// The first piece that is not a comment.
    pub fn code(&self) -> Option<Piece<'a>> {
        self.pieces.iter().copied().find(|it| !matches!(it, Piece::LineComment(_) | Piece::BlockComment(_)))
    }
}

pub fn split<'a>(document: &'a Document, respellings: &'a Respellings) -> Vec<Line<'a>> {
    let mut splitter = Splitter { text: document.text, at: 0, lines: Vec::new(), line: Line::default() };
    splitter.start_line(0);
    for declaration in &document.declarations {
        if !declaration.is_parsed {
            splitter.verbatim(declaration.bytes.start, declaration.bytes.end);
        }
        for token in declaration.tokens.iter().filter(|token| !token.kind.is_layout()) {
            splitter.token(token, respellings.get(&token.span.start));
        }
    }
    splitter.gap(document.text.len());
    splitter.end_line();
    splitter.lines
}

struct Splitter<'a> {
    text: &'a str,
    at: usize,
    lines: Vec<Line<'a>>,
    line: Line<'a>,
}

impl<'a> Splitter<'a> {
    fn start_line(&mut self, start: usize) {
        let rest = &self.text[start..];
        let length = rest.len() - rest.trim_start_matches(is_blank).len();
        self.line.margin = &rest[..length];
    }

    fn end_line(&mut self) {
        if self.line.pieces.is_empty() {
            self.line.blanks_before += 1;
        } else {
            self.lines.push(std::mem::take(&mut self.line));
        }
    }

    /// Reads up to `end`, before which there are only blanks and comments.
    fn gap(&mut self, end: usize) {
        while let Some(letter) = self.text[self.at..end].chars().next() {
            let rest = &self.text[self.at..end];
            self.at += if letter == '\n' {
                self.end_line();
                self.start_line(self.at + 1);
                1
            } else if rest.starts_with("//") {
                let comment = rest.split('\n').next().unwrap_or(rest);
                self.line.pieces.push(Piece::LineComment(comment.trim_end_matches(is_blank)));
                comment.len()
            } else if let Some(inside) = rest.strip_prefix("/*") {
                let length = inside.find("*/").map_or(rest.len(), |length| length + "/**/".len());
                self.line.pieces.push(Piece::BlockComment(&rest[..length]));
                length
            } else {
                letter.len_utf8()
            };
        }
    }

    fn token(&mut self, token: &Token, respelling: Option<&'a String>) {
        let (start, end) = (token.span.start as usize, token.span.end as usize);
        self.gap(start);
        self.at = end;
        let written = respelling.map_or(&self.text[start..end], String::as_str);
        let block = written.strip_prefix(BLOCK_QUOTES).and_then(|rest| rest.strip_suffix(BLOCK_QUOTES));
        self.line.pieces.extend(match (token.kind, block) {
            (TokenKind::Punctuation(sign), _) => Some(Piece::Sign(sign)),
            (_, Some(inside)) => Some(Piece::TextBlock(inside)),
            _ => (!written.is_empty()).then_some(Piece::Word(written)),
        });
    }

    /// Takes the lines from `start` to `end`, but for the blank ones at either side.
    fn verbatim(&mut self, start: usize, end: usize) {
        let is_space = |letter| letter == '\n' || is_blank(letter);
        let whole = &self.text[start..end];
        let leading = &whole[..whole.len() - whole.trim_start_matches(is_space).len()];
        let start = start + leading.rfind('\n').map_or(0, |at| at + 1);
        self.gap(start);
        let kept = self.text[start..end].trim_end_matches(is_space);
        self.line.margin = "";
        self.line.pieces.push(Piece::Verbatim(kept));
        self.at = start + kept.len();
    }
}

pub fn is_blank(letter: char) -> bool {
    blank_width(letter).is_some()
}
