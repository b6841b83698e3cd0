//! What an author wrote about a declaration.

use flang_lang::diagnostic::{Sources, Span};

/// The `//` lines or the `/* */` comment that end on the line before `span`.
pub fn comment_above(sources: &Sources, span: Span) -> Option<String> {
    let before = sources.text(span.file)[..sources.line_of(span).start as usize].strip_suffix('\n')?;
    let lines: Vec<_> = match before.trim_end_matches([' ', '\t']).strip_suffix("*/") {
        Some(inside) => {
            let (earlier, comment) = inside.rsplit_once("/*")?;
            earlier.rsplit('\n').next().filter(|start| start.trim().is_empty())?;
            comment.lines().map(|line| line.trim().trim_start_matches('*').trim()).collect()
        }
        None => {
            let comments = before.rsplit('\n').map_while(|line| line.trim().strip_prefix("//"));
            let upwards: Vec<_> = comments.map(|line| line.trim_start_matches('/').trim()).collect();
            upwards.into_iter().rev().collect()
        }
    };
    Some(lines.join("\n").trim().to_owned()).filter(|comment| !comment.is_empty())
}
