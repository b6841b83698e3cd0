//! A stream of lines, none of which can fill the memory.

use std::io::{self, BufRead, BufReader, Read};

pub struct Lines<R> {
    input: BufReader<R>,
    limit: usize,
    line: Vec<u8>,
}

pub enum Line<'l> {
    /// Without its LF or CRLF.
    Whole(&'l [u8]),
    /// It was passed over to its end.
    TooLong,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R, limit: usize) -> Self {
        Self { input: BufReader::with_capacity(1 << 16, input), limit, line: Vec::new() }
    }

    pub fn read(&mut self) -> io::Result<Option<Line<'_>>> {
        self.line.clear();
        let count = self.input.by_ref().take(self.limit as u64 + 1).read_until(b'\n', &mut self.line)?;
        if count > self.limit && !self.line.ends_with(b"\n") {
            self.input.skip_until(b'\n')?;
            return Ok(Some(Line::TooLong));
        }
        let line = self.line.strip_suffix(b"\n").unwrap_or(&self.line);
        Ok((count > 0).then_some(Line::Whole(line.strip_suffix(b"\r").unwrap_or(line))))
    }

    /// The bytes that come next, as many as have arrived. It waits for the first.
    pub fn peek(&mut self) -> io::Result<&[u8]> {
        self.input.fill_buf()
    }

    /// Whether the next [`read`](Self::read) will return without waiting.
    pub fn has_line(&self) -> bool {
        self.input.buffer().contains(&b'\n')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_skipped_and_the_next_is_read() {
        let mut lines = Lines::new(&b"abc\r\nabcdefgh\nabcd\n\nz"[..], 4);
        let text = |line: Line| {
            if let Line::Whole(bytes) = line {
                String::from_utf8_lossy(bytes).into_owned()
            } else {
                "…".to_owned()
            }
        };
        let mut all = Vec::new();
        while let Some(line) = lines.read().unwrap() {
            all.push(text(line));
        }
        assert_eq!(all, ["abc", "…", "abcd", "", "z"]);
    }
}
