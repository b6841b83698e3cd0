//! Lines back to text: spaces, blank lines, and the pieces that span lines.

use super::document::Document;
use super::indent;
use super::lines::{self, Line, Piece, Respellings, is_blank};
use crate::flang::syntax::lexer::BLOCK_QUOTES;
use crate::flang::syntax::quoted::text_block;

const INDENT: &str = "  ";

/// `None` if the text would be longer than `limit`: deep brackets can multiply it by thousands.
pub fn render(document: &Document, respellings: &Respellings, limit: usize) -> Option<String> {
    let lines = lines::split(document, respellings);
    let levels = indent::levels(&lines);
    let blanks = match document.cites_lines() {
        true => lines.iter().map(|line| line.blanks_before).collect(),
        false => blank_lines(&lines, &levels),
    };
    let mut text = String::with_capacity(document.text.len());
    for ((line, level), blanks) in lines.iter().zip(levels).zip(blanks) {
        text.extend(std::iter::repeat_n('\n', blanks));
        let margin = INDENT.repeat(level);
        if text.len() + margin.len().saturating_mul(line.movable_breaks()) > limit {
            return None;
        }
        write_line(&mut text, line, &margin);
    }
    (text.len() <= limit).then_some(text)
}

/// How many stand before each line. The author's are kept, one at most and none at the start of a
/// block. A declaration that has a block is set apart from its neighbours.
fn blank_lines(lines: &[Line], levels: &[usize]) -> Vec<usize> {
    let closes = |at: usize| matches!(lines[at].code(), Some(Piece::Sign(')' | ']')));
    let is_kept = |at: usize| at > 0 && levels[at] <= levels[at - 1] && !closes(at);
    let mut blanks: Vec<_> =
        (0..lines.len()).map(|at| usize::from(lines[at].blanks_before > 0 && is_kept(at))).collect();
    let is_header = |at: &usize| levels[*at] == 0 && lines[*at].code().is_some() && !closes(*at);
    let is_loose_comment = |at: &usize| levels[*at] == 0 && lines[*at].code().is_none();
    let headers: Vec<_> = (0..lines.len()).filter(is_header).collect();
    for (number, pair) in headers.windows(2).enumerate() {
        let above = pair[0];
        let header = pair[1];
        let start = (above + 1..header).rev().take_while(is_loose_comment).last().unwrap_or(header);
        let end = headers.get(number + 2).copied().unwrap_or(lines.len());
        let has_block = |range: std::ops::Range<usize>| levels[range].iter().any(|level| *level > 0);
        // What is kept verbatim may end with the comment on the next declaration.
        let is_open_ended = matches!(lines[above].code(), Some(Piece::Verbatim(_)));
        if (has_block(above..start) || has_block(header..end))
            && !is_open_ended
            && !blanks[start..=header].contains(&1)
        {
            blanks[start] = 1;
        }
    }
    blanks
}

fn write_line(text: &mut String, line: &Line, margin: &str) {
    text.push_str(margin);
    let mut previous = None;
    for &piece in &line.pieces {
        if previous.is_some_and(|previous| is_spaced(previous, piece)) {
            text.push(' ');
        }
        match piece {
            Piece::Word(word) | Piece::LineComment(word) | Piece::Verbatim(word) => text.push_str(word),
            Piece::Sign(sign) => text.push(sign),
            Piece::BlockComment(comment) => text.push_str(&moved_comment(comment, line.margin, margin)),
            Piece::TextBlock(inside) => {
                text.extend([BLOCK_QUOTES, &moved_block(inside, &format!("{margin}{INDENT}")), BLOCK_QUOTES]);
            }
        }
        previous = Some(piece);
    }
    text.push('\n');
}

fn is_spaced(left: Piece, right: Piece) -> bool {
    match (left, right) {
        (_, Piece::LineComment(_)) => true,
        (Piece::Sign('(' | '[' | '.'), _) | (_, Piece::Sign(')' | ']' | ',' | ':' | '.')) => false,
        _ => true,
    }
}

/// The further lines of a comment move with its first, if all of them were indented with it.
fn moved_comment(comment: &str, from: &str, to: &str) -> String {
    let mut lines = comment.split('\n').map(|line| line.trim_end_matches(is_blank));
    let mut moved = lines.next().unwrap_or_default().to_owned();
    let moves = lines.clone().all(|line| line.is_empty() || line.starts_with(from));
    for line in lines {
        match line.strip_prefix(from).filter(|_| moves && !line.is_empty()) {
            Some(rest) => moved.extend(["\n", to, rest]),
            None => moved.extend(["\n", line]),
        }
    }
    moved
}

/// The inside of a text block, with `margin` in place of the indentation that its value omits.
fn moved_block(inside: &str, margin: &str) -> String {
    let lines: Vec<_> = inside.split('\n').skip(1).collect();
    let indentation = |line: &&str| line.chars().take_while(|letter| is_blank(*letter)).count();
    let filled = lines.iter().filter(|line| !line.chars().all(is_blank));
    let omitted = filled.chain(lines.last()).map(indentation).min().unwrap_or(0);
    let mut moved = String::with_capacity(inside.len());
    for (at, line) in lines.iter().enumerate() {
        let rest = line.char_indices().nth(omitted).map_or("", |(start, _)| &line[start..]);
        match rest.trim_start_matches([' ', '\t']) {
            "" if at + 1 == lines.len() => moved.extend(["\n", margin]),
            "" => moved.push('\n'),
            _ => moved.extend(["\n", margin, rest]),
        }
    }
    if text_block(&moved) == text_block(inside) { moved } else { inside.to_owned() }
}
