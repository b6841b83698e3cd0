//! How many levels deep each line stands.

use super::lines::{Line, Piece};

pub fn levels(lines: &[Line]) -> Vec<usize> {
    let mut nesting = Nesting::default();
    let mut levels = Vec::with_capacity(lines.len());
    for (at, line) in lines.iter().enumerate() {
        let Some(code) = line.code() else { continue };
        let comments = &lines[levels.len()..at];
        let in_blocks: Vec<_> = comments.iter().map(|it| nesting.block_of(it, line.width())).collect();
        let closes = matches!(code, Piece::Sign(')' | ']'));
        let level = nesting.enter(line.width(), closes);
        // A comment goes with the line below it, unless it was indented as the end of a block above.
        levels.extend(in_blocks.into_iter().map(|in_block| in_block.max(level + usize::from(closes))));
        levels.push(level);
        nesting.follow_brackets(line, level);
    }
    let last_comments = &lines[levels.len()..];
    levels.extend(last_comments.iter().map(|comment| nesting.block_of(comment, 0)));
    levels
}

#[derive(Default)]
struct Nesting {
    /// The written indentation of each open block.
    blocks: Vec<usize>,
    brackets: Vec<Bracket>,
}

struct Bracket {
    is_list: bool,
    /// Of the line that it belongs to.
    level: usize,
    /// Indentation means nothing in parentheses, but the author's shows what belongs to what.
    steps: Vec<usize>,
}

impl Nesting {
    /// The level of the open block that a comment was written in, if the next line is outside it.
    fn block_of(&self, comment: &Line, next_width: usize) -> usize {
        let width = comment.width();
        let is_deeper = self.brackets.is_empty() && width > next_width;
        if is_deeper { self.blocks.partition_point(|&block| block <= width) } else { 0 }
    }

    fn enter(&mut self, width: usize, closes: bool) -> usize {
        match self.brackets.last_mut() {
            None if width == 0 => {
                self.blocks.clear();
                0
            }
            None => step_to(&mut self.blocks, width),
            Some(bracket) if closes => bracket.level,
            Some(bracket) if bracket.is_list => bracket.level + 1,
            Some(bracket) => bracket.level + step_to(&mut bracket.steps, width),
        }
    }

    fn follow_brackets(&mut self, line: &Line, mut level: usize) {
        for piece in &line.pieces {
            match piece {
                Piece::Sign(sign @ ('(' | '[')) => {
                    self.brackets.push(Bracket { is_list: *sign == '[', level, steps: Vec::new() });
                }
                Piece::Sign(')' | ']') => level = self.brackets.pop().map_or(level, |closed| closed.level),
                _ => {}
            }
        }
    }
}

/// Makes `width` the last of the rising `steps`, and says how many there are.
fn step_to(steps: &mut Vec<usize>, width: usize) -> usize {
    steps.truncate(steps.partition_point(|&step| step < width));
    steps.push(width);
    steps.len()
}
