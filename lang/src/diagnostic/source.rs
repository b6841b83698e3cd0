//! Source files and positions in them.

pub const MAX_SOURCE_MIB: usize = 16;
/// Code points are counted ahead in blocks of this many bytes, so a column costs little on any line.
const BLOCK_BYTES: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

impl FileId {
    /// The file that the user named; its imports follow it.
    pub const ROOT: FileId = FileId(0);

    /// Among the files of a program, in the order in which they were added.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A range of bytes in the text that [`Sources`] holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.end), ..self }
    }
}

/// Both count from 1; columns count code points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug)]
struct SourceFile {
    path: String,
    text: String,
    line_starts: Vec<u32>,
    /// How many code points start before each block.
    block_starts: Vec<usize>,
}

impl SourceFile {
    fn code_points_before(&self, offset: u32) -> usize {
        let offset = self.text.len().min(offset as usize);
        let block = offset / BLOCK_BYTES;
        self.block_starts[block] + code_points(&self.text.as_bytes()[block * BLOCK_BYTES..offset])
    }
}

fn code_points(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| !matches!(byte, 0x80..0xC0)).count()
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
}

impl Sources {
    /// Stores `text` without its BOM and with LF line ends. `path` is only ever shown.
    pub fn add(&mut self, path: impl Into<String>, text: &str) -> FileId {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        let totals = text.as_bytes().chunks(BLOCK_BYTES).scan(0, |total, block| {
            *total += code_points(block);
            Some(*total)
        });
        let block_starts = std::iter::once(0).chain(totals).collect();
        self.files.push(SourceFile { path: path.into(), text, line_starts, block_starts });
        FileId(self.files.len() as u32 - 1)
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].path
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].text
    }

    pub fn ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    /// Of every file, in the order in which they were added.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.text.as_str())
    }

    /// The path and the text of each.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|file| (file.path.as_str(), file.text.as_str()))
    }

    pub fn snippet(&self, span: Span) -> &str {
        self.text(span.file).get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    pub fn position(&self, span: Span) -> Position {
        let file = &self.files[span.file.0 as usize];
        let line = file.line_starts.partition_point(|&start| start <= span.start);
        let before =
            file.code_points_before(span.start) - file.code_points_before(file.line_starts[line - 1]);
        Position { line, column: before + 1 }
    }

    /// The line on which `span` starts, without its line end.
    pub fn line_of(&self, span: Span) -> Span {
        let file = &self.files[span.file.0 as usize];
        let line = file.line_starts.partition_point(|&start| start <= span.start);
        let end = file.line_starts.get(line).map_or(file.text.len() as u32, |next| next - 1);
        Span { start: file.line_starts[line - 1], end, ..span }
    }
}

/// Source text that may span lines, as a phrase.
pub fn inline_source(source: &str) -> String {
    source.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_code_points_after_line_ends_are_normalised() {
        let mut sources = Sources::default();
        let file = sources.add("a.flang", "\u{feff}а\r\nб\r🙂 в");
        assert_eq!(sources.text(file), "а\nб\n🙂 в");
        let start = sources.text(file).find('в').unwrap() as u32;
        assert_eq!(sources.position(Span { file, start, end: start + 2 }), Position { line: 3, column: 3 });
    }
}
