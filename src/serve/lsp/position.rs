//! Byte offsets to the protocol's positions, and back.

use flang_lang::diagnostic::Span;
use gen_lsp_types::{Position, Range};

pub const BOM: char = '\u{feff}';

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|encoding| encoding.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    fn width(self, letter: char) -> u32 {
        match self {
            Self::Utf8 => letter.len_utf8() as u32,
            Self::Utf16 => letter.len_utf16() as u32,
            Self::Utf32 => 1,
        }
    }
}

/// A text with any line ends, so that a buffer and its normalised source have the same lines.
pub struct Lines<'t> {
    text: &'t str,
    starts: Vec<usize>,
    encoding: Encoding,
    /// The columns that the editor has before the start of `text`.
    margin: u32,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str, encoding: Encoding) -> Self {
        let breaks = text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        let starts = std::iter::once(0).chain(breaks.map(|(at, _)| at + 1)).collect();
        Self { text, starts, encoding, margin: 0 }
    }

    /// For a source, which has lost the BOM that its `buffer` may have.
    pub fn shown_as(self, buffer: &str) -> Self {
        Self { margin: if buffer.starts_with(BOM) { self.encoding.width(BOM) } else { 0 }, ..self }
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        let start = self.starts[line];
        let before = self.text[start..].char_indices().take_while(|(at, _)| start + at < offset);
        let width: u32 = before.map(|(_, letter)| self.encoding.width(letter)).sum();
        Position { line: line as u32, character: self.margin_of(line) + width }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start as usize), end: self.position(span.end as usize) }
    }

    /// A column past the end of a line is its end, and one inside a character is that character's.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let mut column = self.margin_of(position.line as usize);
        let reaches = |(_, letter): &(usize, char)| {
            column += self.encoding.width(*letter);
            matches!(letter, '\n' | '\r') || column > position.character
        };
        self.text[start..].char_indices().find(reaches).map_or(self.text.len(), |(at, _)| start + at)
    }

    fn margin_of(&self, line: usize) -> u32 {
        if line == 0 { self.margin } else { 0 }
    }
}
