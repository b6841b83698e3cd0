//! Edits that an author might make to a generated program. Most leave it well typed.

use proptest::prelude::{Strategy, any};
use proptest::sample::Index;

/// Either of a pair may stand for the other.
const ALTERNATIVES: [(&str, &str); 12] = [
    (" plus ", " minus "),
    (" times ", " plus "),
    (" is at most ", " is less than "),
    (" is at least ", " is greater than "),
    (" is at most ", " is at least "),
    (" and also ", " or "),
    ("true", "false"),
    (": nat", ": integer"),
    (": integer", ": number"),
    (" 0", " 1"),
    (" 0", " -0"),
    (" 1", " 2"),
];

#[derive(Clone, Debug)]
pub struct Edit {
    kind: Index,
    place: Index,
}

pub fn edits() -> impl Strategy<Value = Edit> {
    any::<(Index, Index)>().prop_map(|(kind, place)| Edit { kind, place })
}

impl Edit {
    pub fn apply(&self, source: &str) -> String {
        let mut lines: Vec<_> = source.lines().collect();
        let line = self.place.index(lines.len());
        match self.kind.index(8) {
            0 => lines.insert(line, "// A remark."),
            1 => {
                let is_clause =
                    |line: &str| ["  ensures ", "  requires "].iter().any(|it| line.starts_with(it));
                let clause = (line..lines.len()).chain(0..line).find(|at| is_clause(lines[*at]));
                clause.into_iter().for_each(|at| _ = lines.remove(at));
            }
            2 => {
                // Moves the declarations before this line to the end. The first line names the module.
                let starts = |at: &usize| lines[*at].starts_with(char::is_alphabetic);
                let next = (line.max(1)..lines.len()).find(starts).unwrap_or(1);
                lines[1..].rotate_left(next - 1);
            }
            _ => return self.replace(source),
        }
        lines.join("\n") + "\n"
    }

    fn replace(&self, source: &str) -> String {
        let both_ways = ALTERNATIVES.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
        let places: Vec<_> = both_ways
            .flat_map(|(old, new)| source.match_indices(old).map(move |(at, _)| (at, old, new)))
            .collect();
        match places.is_empty() {
            true => source.to_owned(),
            false => {
                let (at, old, new) = self.place.get(&places);
                [&source[..*at], new, &source[at + old.len()..]].concat()
            }
        }
    }
}
