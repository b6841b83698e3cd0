//! The syntax of other languages in a declaration that does not parse, and what flang has in its place.

use flang_lang::diagnostic::Bilingual;
use flang_lang::diagnostic::problem::Habit;

use crate::flang::syntax::quoted::find_closer;

/// A declaration that starts so is taken for one outside the core, like any with an unknown word.
pub const OPENERS: [&str; 12] =
    ["def", "fn", "func", "const", "var", "struct", "enum", "import", "export", "public", "pub", "async"];

const MAX_HABITS: usize = 8;

/// Each with its Russian and its English form. A longer sign comes before its beginning.
const FORMS: [(&str, &str, &str); 27] = [
    ("===", "равен", "equals"),
    ("!==", "не равен", "is not equal to"),
    ("==>", "влечёт", "implies"),
    ("==", "равен", "equals"),
    ("!=", "не равен", "is not equal to"),
    ("<=", "не больше", "is at most"),
    (">=", "не меньше", "is at least"),
    ("&&", "и притом", "and also"),
    ("||", "или", "or"),
    (" < ", "меньше", "is less than"),
    (" > ", "больше", "is greater than"),
    (" - ", "минус", "minus"),
    ("+", "плюс", "plus"),
    ("*", "умножить на", "times"),
    ("%", "остаток от", "modulo"),
    ("!", "не", "not"),
    ("?:", "поле может быть нат", "field may be nat"),
    ("#", "// комментарий", "// comment"),
    (".length", "длина х", "length x"),
    ("len(", "длина х", "length x"),
    ("import ", "использует «Модуль»", "uses «Module»"),
    ("Array<", "список нат", "list nat"),
    ("List<", "список нат", "list nat"),
    // The rest are flang too in other places, so they count only where parsing failed.
    ("[]", "список нат", "list nat"),
    ("[", "элемент 1 в список", "item 1 in items"),
    ("/", "делить на", "divided by"),
    ("and ", "и притом", "and also"),
];
const SURE_FORMS: usize = 23;

/// `declaration` failed at the offset `failed`. What stands there comes first.
pub fn habits(declaration: &str, failed: usize) -> Vec<Habit> {
    let code = without_literals(declaration);
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(letter) = code[at..].chars().next() {
        let (before, rest) = code.split_at(at);
        let is_in_word = letter.is_alphanumeric() && before.ends_with(is_word_letter);
        let (length, habit) =
            if is_in_word { (0, None) } else { habit_at(before, rest, failed.checked_sub(at)) };
        found.extend(habit.map(|habit| (!(at..at + length.max(1)).contains(&failed), habit)));
        at += length.max(letter.len_utf8());
    }
    found.sort_by_key(|(is_elsewhere, _)| *is_elsewhere);
    let mut habits = Vec::new();
    for (_, habit) in found {
        if habits.len() < MAX_HABITS && !habits.contains(&habit) {
            habits.push(habit);
        }
    }
    habits
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || "_-".contains(letter)
}

/// Whether a sign of [`FORMS`] is flang after all. `line` is what stands before it on its line.
fn is_native(sign: &str, line: &str, after: &str) -> bool {
    match sign {
        "+" => line.strip_suffix(['e', 'E']).is_some_and(|it| it.ends_with(|it: char| it.is_ascii_digit())),
        "%" => [" of ", " от "].iter().any(|word| after.starts_with(word)),
        "[" => !line.ends_with(is_word_letter),
        "and " => line.contains("fold "),
        _ => false,
    }
}

/// With how many bytes to pass over. `to_failure` is how far ahead parsing failed.
fn habit_at(before: &str, rest: &str, to_failure: Option<usize>) -> (usize, Option<Habit>) {
    if rest.starts_with("->") || rest.starts_with("=>") {
        return (2, None);
    }
    let has_failed = to_failure == Some(0);
    let so_far = || before.rsplit('\n').next().unwrap_or_default();
    let follows = |words: [&str; 2]| so_far().split_whitespace().any(|word| words.contains(&word));
    let operator =
        |written, russian, english| Habit::Operator { written, form: Bilingual::new(russian, english) };
    let forms = if has_failed { &FORMS[..] } else { &FORMS[..SURE_FORMS] };
    if let Some(&(sign, russian, english)) = forms.iter().find(|(sign, ..)| rest.starts_with(sign)) {
        let is_foreign = !is_native(sign, so_far(), &rest[sign.len()..]);
        return (sign.len(), is_foreign.then(|| operator(sign.trim(), russian, english)));
    }
    let (word, after) = rest.split_at(rest.find(|letter| !is_word_letter(letter)).unwrap_or(rest.len()));
    let opens_line = || matches!(before.trim_end_matches([' ', '\t']).chars().next_back(), None | Some('\n'));
    let line = || after.lines().next().unwrap_or_default().trim();
    let is_header = || line().trim_start_matches(is_word_letter).starts_with(['(', '<']);
    let habit = match (word, rest.chars().next()) {
        ("function" | "def" | "fn" | "func", _) if before.len() < 32 && is_header() => {
            return (word.len() + after.find(['(', '<']).map_or(0, |at| at + 1), Some(Habit::Header));
        }
        ("interface" | "struct" | "class", _) if opens_line() && line().ends_with(['{', '}', ':']) => {
            Habit::Record
        }
        ("enum", _) if opens_line() => Habit::Sum,
        ("switch", _) if opens_line() => Habit::Match,
        ("const" | "var", _) if opens_line() => Habit::Binding,
        ("return", _) if (opens_line() || follows(["then", "else"])) && !before.contains("monad") => {
            Habit::Return
        }
        ("for" | "while", _)
            if opens_line() && line().ends_with(['{', ':']) && !line().starts_with("all ") =>
        {
            Habit::Loop
        }
        ("if" | "elif" | "else", _) if opens_line() && (word == "elif" || line().ends_with(['{', ':'])) => {
            Habit::Condition
        }
        ("requires" | "ensures" | "требует" | "обеспечивает", _)
            if opens_line()
                && !line().starts_with('«')
                && to_failure.is_some_and(|it| it <= rest.find('\n').unwrap_or(rest.len())) =>
        {
            Habit::Clause
        }
        (_, Some('(')) if has_failed && before.ends_with(|it| it == '»' || is_word_letter(it)) => {
            if follows(["variant", "вариант"]) { Habit::Sum } else { Habit::Call }
        }
        (_, Some('{' | '}')) => Habit::Braces,
        (_, Some(';')) => Habit::Semicolon,
        (_, Some('=')) if follows(["with", "с"]) => operator("=", "равным", "equal to"),
        (_, Some(':')) if has_failed && follows(["with", "с"]) => operator(":", "равным", "equal to"),
        (_, Some('`')) if rest.starts_with("```") => Habit::Fence,
        (_, Some('=')) => Habit::Binding,
        (_, Some('?')) => Habit::Condition,
        (_, Some('|')) => Habit::Sum,
        _ => return (0, None),
    };
    (word.len(), Some(habit))
}

/// With blanks for comments and for the insides of strings and quoted names, at the same offsets.
fn without_literals(text: &str) -> String {
    let pairs = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'"), ("«", "»")];
    let mut code = String::with_capacity(text.len());
    while let Some(letter) = text[code.len()..].chars().next() {
        let rest = &text[code.len()..];
        let Some((opener, closer)) = pairs.into_iter().find(|(opener, _)| rest.starts_with(opener)) else {
            code.push(letter);
            continue;
        };
        let inside = &rest[opener.len()..];
        let is_comment = opener.starts_with('/');
        let length = if is_comment { inside.find(closer) } else { find_closer(inside, closer) };
        let blanks = |count| " ".repeat(count);
        code += &match length {
            Some(length) if closer == "*/" => blanks(length + 4),
            Some(length) if is_comment => blanks(length + 2),
            Some(length) => [opener, &blanks(length), closer].concat(),
            None => blanks(rest.len()),
        };
    }
    code
}

#[cfg(test)]
mod tests {
    use flang_lang::diagnostic::{Lang, Localize, Sources};

    use crate::flang::syntax::parse;

    fn notes(text: &str) -> String {
        let mut sources = Sources::default();
        let file = sources.add("", text);
        let (_, diagnostics) = parse(&sources, file);
        assert!(!diagnostics.is_empty(), "{text}");
        Vec::from_iter(diagnostics.iter().flat_map(|it| &it.notes).map(|it| it.localize(Lang::En))).join("\n")
    }

    #[test]
    fn foreign_syntax_is_answered_with_its_flang_form() {
        let body = |body: &str| format!("total function «F» accepts a: nat, b: nat returns nat\n  {body}\n");
        for (text, forms) in [
            (
                "function fee(a: number): number {\n  return a * 2;\n}".to_owned(),
                &["`total function «Name»", "no braces", "no `return`", "`times`", "semicolon"][..],
            ),
            (
                "def fee(a):\n    if a >= 1:\n        return 0".to_owned(),
                &["`total function «Name»", "`is at least`", "`if a then b"],
            ),
            ("interface Order {\n  total: number\n}".to_owned(), &["`object «Name»`"]),
            (body("if a is at most 1 and b is at most 1 then 1 else 0"), &["`and also`"]),
            (body("«G»(a, b)"), &["`«Name» of a and b`"]),
            (body("record «R» with n = 1"), &["`equal to`"]),
            (body("if true then return a else b"), &["no `return`"]),
            ("type «T»\n  variant «A»(n: nat)".to_owned(), &["`type «Name»`"]),
            ("object «R»\n  n?: nat".to_owned(), &["may be"]),
            (format!("```flang\n{}```", body("a")), &["code fence"]),
            (body("a / b"), &["`divided by`"]),
            (body("let c = a - b\n  c"), &["`let x equals 1`", "`minus`"]),
            (body("ensures result equals a\n  a"), &["`ensures «name» condition`"]),
        ] {
            let notes = notes(&text);
            assert!(forms.iter().all(|form| notes.contains(form)), "{text}\n{notes}");
        }
    }

    #[test]
    fn strings_names_comments_and_flang_itself_are_not_foreign() {
        let text = "total function «a + b» / «я» accepts f: nat -> nat, a: nat and b: nat returns nat // a == b\n  \
                    /* { */ if \"\\\" && \" equals '?' then length [] else 1e+9 else\n";
        assert_eq!(notes(text), "");
    }
}
