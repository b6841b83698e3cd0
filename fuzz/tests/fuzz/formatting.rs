//! However a program is spaced, it is formatted the same; in either language it is the same program.

use flang_verify::testbed::{format, translate, tree};

/// The same lines with other indentation, spaces and line ends, chosen by `seed`.
fn disarranged(source: &str, seed: usize) -> String {
    let indent = ["\t", " ", "    ", "\t \u{A0}"][seed % 4];
    let mut text = String::new();
    for (number, line) in source.lines().enumerate() {
        let code = line.trim_start_matches(' ');
        text.push_str(&indent.repeat(line.len() - code.len()));
        // Only up to the first literal, quoted name or comment is every space free.
        let (free, rest) = code.split_at(code.find(['"', '\'', '«', '/']).unwrap_or(code.len()));
        text.push_str(&match (seed + number) % 3 {
            0 => free.replace(' ', " \t").replace('(', "( ").replace(',', " ,"),
            1 => free.replace(", ", "，").replace(": ", "："),
            _ => free.to_owned(),
        });
        text.extend([rest, if code.is_empty() { "\n \n\n" } else { "  \n" }]);
    }
    text
}

fn assert_formatting(source: &str, seed: usize) {
    let succeeded =
        |result: Result<String, String>| result.unwrap_or_else(|error| panic!("{error}\n{source}"));
    let tidy = succeeded(format(source));
    assert_eq!(tree(&tidy), tree(source), "{source}");
    assert_eq!(succeeded(format(&tidy)), tidy);
    assert_eq!(succeeded(format(&disarranged(&tidy, seed))), tidy);

    let russian = succeeded(translate(&tidy, false));
    let english = succeeded(translate(&russian, true));
    assert_ne!(russian, english);
    assert_eq!(usual_tree(&succeeded(translate(&english, false))), usual_tree(&russian), "{source}");
}

/// English has one name for a type that has several in Russian, and no case forms.
fn usual_tree(source: &str) -> String {
    let synonyms = [("неотрицательное", "нат"), ("натуральное", "нат"), ("результата", "результат")];
    let replace =
        |tree: String, (other, usual)| tree.replace(&format!("\"{other}\""), &format!("\"{usual}\""));
    synonyms.into_iter().fold(tree(source).unwrap(), replace)
}

#[test]
fn generated_programs_survive_formatting() {
    crate::generated(500).enumerate().for_each(|(seed, source)| assert_formatting(&source, seed));
}

#[test]
fn written_programs_survive_formatting() {
    let has_text_block = |source: &&String| source.contains("\"\"\"");
    for (seed, source) in crate::written().iter().filter(|it| !has_text_block(it)).enumerate() {
        assert_formatting(source, seed);
    }
}
