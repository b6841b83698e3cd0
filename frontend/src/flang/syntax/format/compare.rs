//! Whether two texts are the same program, with the same comments.

use flang_lang::diagnostic::{Diagnostic, Span};

use super::document::{Declaration, Document};
use super::lines::{self, Piece, Respellings, is_blank};
use super::translate::Translator;
use crate::flang::syntax::outline::outline;
use crate::flang::syntax::parser::{Role, Taken};
use crate::flang::syntax::quoted::find_closer;
use crate::flang::syntax::tree::Name;

/// The numbers of the declarations in which the parser now takes some word for something else,
/// or which it does not reach.
pub fn misread<'d>(before: &'d Document, after: &'d Document) -> impl Iterator<Item = usize> + 'd {
    // A type that is a keyword in one language may be a name in the other.
    let shape = |word: &Taken| (word.depth, (!word.in_type).then_some(matches!(word.role, Role::Keyword(_))));
    let differs = move |old: &Declaration, new: &Declaration| {
        old.is_parsed != new.is_parsed || !old.words.iter().map(shape).eq(new.words.iter().map(shape))
    };
    // The parser gives up after many errors. Waiting for it to get further would take a round for each.
    (0..before.declarations.len()).filter(move |&at| {
        let old = &before.declarations[at];
        after.declarations.get(at).map_or(!old.words.is_empty(), |new| differs(old, new))
    })
}

pub fn is_same_program(before: &Document, after: &Document, translator: Option<&Translator>) -> bool {
    let tree = |document: &Document| {
        let written = outline(&document.module);
        translator.map(|translator| in_no_language(&written, translator)).unwrap_or(written)
    };
    !after.diagnostics.iter().any(Diagnostic::is_error)
        && outside_the_tree(before) == outside_the_tree(after)
        && tree(before) == tree(after)
}

/// The comments without their indentation, and the declarations that are not judged.
fn outside_the_tree(document: &Document) -> Vec<String> {
    let respellings = Respellings::default();
    let pieces = lines::split(document, &respellings).into_iter().flat_map(|line| line.pieces);
    let kept = |piece| match piece {
        Piece::LineComment(text) | Piece::BlockComment(text) => {
            Some(text.split('\n').map(|line| line.trim_matches(is_blank)).collect::<Vec<_>>().join("\n"))
        }
        Piece::Verbatim(text) => Some(text.to_owned()),
        Piece::Word(_) | Piece::Sign(_) | Piece::TextBlock(_) => None,
    };
    pieces.filter_map(kept).collect()
}

/// An outline without what translation may change: guillemets, and the spelling of built-in types and
/// of `результат`.
fn in_no_language(mut outline: &str, translator: &Translator) -> String {
    let mut neutral = String::with_capacity(outline.len());
    while let Some((before, from_text)) = outline.split_once("Name { text: \"") {
        let Some((name, after)) = read_name(from_text) else {
            neutral.push_str(&outline[..outline.len() - from_text.len()]);
            outline = from_text;
            continue;
        };
        let as_type = before.strip_suffix("Named { name: ").zip(after.strip_prefix(", args: [] }"));
        outline = match as_type.and_then(|around| Some((around, translator.builtin_type(&name.text)?))) {
            Some(((before, after), scalar)) => {
                neutral.extend([before, &format!("Scalar({scalar:?})")]);
                after
            }
            None => {
                let is_result = before.ends_with("Name(") && translator.is_result(&name);
                neutral.extend([before, "\"", if is_result { "\0" } else { &name.text }, "\""]);
                after
            }
        };
    }
    neutral + outline
}

/// Reads a name's outline from its text on, and gives what follows it too.
fn read_name(outline: &str) -> Option<(Name, &str)> {
    let (text, rest) = outline.split_at(find_closer(outline, "\"")?);
    let rest = rest.strip_prefix("\", quoted: ")?;
    let (quoted, after) = rest.split_once(", span: _\n }")?;
    Some((Name { text: text.into(), quoted: quoted.parse().ok()?, span: Span::default() }, after))
}
