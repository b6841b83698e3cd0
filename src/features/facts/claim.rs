//! The small language of `--claims`: two terms and a comparison.

use flang_lang::diagnostic::Lang;
use flang_lang::eval::json::{Json, Numeral};
use flang_lang::ir::Comparison;

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub left: Term,
    pub operator: Operator,
    pub right: Term,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Equal,
    NotEqual,
    Order(Comparison),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Literal(Literal),
    Fact(String),
    Field { field: String, fact: String },
    Call { function: String, facts: Vec<String> },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Number(String),
    Bool(bool),
    Nothing,
    Text(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unparsed {
    NoOperator,
    Term(String),
}

/// The first that a claim contains is its operator, so a phrase comes before its own last word.
const OPERATORS: [(&str, Operator); 16] = [
    ("не равно", Operator::NotEqual),
    ("не равен", Operator::NotEqual),
    ("не равна", Operator::NotEqual),
    ("не больше", Operator::Order(Comparison::AtMost)),
    ("не меньше", Operator::Order(Comparison::AtLeast)),
    ("равно", Operator::Equal),
    ("равен", Operator::Equal),
    ("равна", Operator::Equal),
    ("больше", Operator::Order(Comparison::Greater)),
    ("меньше", Operator::Order(Comparison::Less)),
    ("does not equal", Operator::NotEqual),
    ("is at most", Operator::Order(Comparison::AtMost)),
    ("is at least", Operator::Order(Comparison::AtLeast)),
    ("is greater than", Operator::Order(Comparison::Greater)),
    ("is less than", Operator::Order(Comparison::Less)),
    ("equals", Operator::Equal),
];

impl Operator {
    pub fn spelling(self, lang: Lang) -> &'static str {
        let is_wanted =
            |(words, it): &(&str, Operator)| *it == self && words.is_ascii() == (lang == Lang::En);
        OPERATORS.into_iter().find(is_wanted).map_or("", |(words, _)| words)
    }
}

impl Literal {
    pub fn to_json(&self) -> Json<'_> {
        match self {
            Literal::Number(digits) => Json::Number(Numeral(digits)),
            Literal::Bool(flag) => Json::Bool(*flag),
            Literal::Nothing => Json::Null,
            Literal::Text(text) => Json::String(text.clone().into()),
        }
    }
}

impl Term {
    pub fn facts(&self) -> &[String] {
        match self {
            Term::Literal(_) => &[],
            Term::Fact(fact) | Term::Field { fact, .. } => std::slice::from_ref(fact),
            Term::Call { facts, .. } => facts,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Word,
    Quoted,
    Comma,
    /// A quotation mark with no partner.
    Stray,
}

#[derive(Clone, Copy, Debug)]
struct Token<'t> {
    kind: Kind,
    /// Without its quotation marks.
    text: &'t str,
    start: usize,
    end: usize,
}

fn tokenize(claim: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = claim.trim_start();
    while let Some(first) = rest.chars().next() {
        let after_first = &rest[first.len_utf8()..];
        let closer = match first {
            '«' => Some('»'),
            '"' => Some('"'),
            _ => None,
        };
        let (kind, text, after) = match closer.and_then(|closer| after_first.split_once(closer)) {
            Some((inside, after)) => (Kind::Quoted, inside, after),
            None if first == ',' => (Kind::Comma, "", after_first),
            None if "«»\"".contains(first) => (Kind::Stray, "", after_first),
            None => {
                let end = rest.find(|it: char| it.is_whitespace() || ",«»\"".contains(it));
                let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
                (Kind::Word, word, after)
            }
        };
        tokens.push(Token { kind, text, start: claim.len() - rest.len(), end: claim.len() - after.len() });
        rest = after.trim_start();
    }
    tokens
}

pub fn parse(claim: &str) -> Result<Claim, Unparsed> {
    let tokens = tokenize(claim);
    let split = OPERATORS.iter().find_map(|(phrase, operator)| {
        let words: Vec<_> = phrase.split(' ').collect();
        let at = tokens.windows(words.len() + 2).position(|window| {
            let is_spaced = window.windows(2).all(|pair| pair[0].end < pair[1].start);
            is_spaced && window[1..].iter().zip(&words).all(|(token, word)| is_word(token, &[word]))
        })?;
        Some((&tokens[..=at], *operator, &tokens[at + 1 + words.len()..]))
    });
    let (left, operator, right) = split.ok_or(Unparsed::NoOperator)?;
    let side = |tokens: &[Token]| {
        term(tokens)
            .ok_or_else(|| Unparsed::Term(claim[tokens[0].start..tokens[tokens.len() - 1].end].to_owned()))
    };
    Ok(Claim { left: side(left)?, operator, right: side(right)? })
}

fn is_word(token: &Token, spellings: &[&str]) -> bool {
    token.kind == Kind::Word && spellings.contains(&token.text)
}

fn name(token: &Token) -> Option<String> {
    let is_name = matches!(token.kind, Kind::Word | Kind::Quoted) && !token.text.is_empty();
    is_name.then(|| flang_lang::eval::json::normalized(token.text.into()).into_owned())
}

fn term(tokens: &[Token]) -> Option<Term> {
    let is_field = |token| is_word(token, &["поле", "field"]);
    match tokens {
        [first, field, of, fact] if is_field(first) && is_word(of, &["факта"]) => {
            Some(Term::Field { field: name(field)?, fact: name(fact)? })
        }
        [first, field, of, word, fact]
            if is_field(first) && is_word(of, &["of"]) && is_word(word, &["fact"]) =>
        {
            Some(Term::Field { field: name(field)?, fact: name(fact)? })
        }
        [first, fact] if is_word(first, &["факт", "fact"]) => Some(Term::Fact(name(fact)?)),
        [function, of, arguments @ ..] if is_word(of, &["от", "of"]) => {
            let facts = arguments.split(|it| it.kind == Kind::Comma).map(argument).collect::<Option<_>>()?;
            Some(Term::Call { function: name(function)?, facts })
        }
        [only] => literal(only).map(Term::Literal),
        _ => None,
    }
}

/// A quoted name, or several bare words.
fn argument(tokens: &[Token]) -> Option<String> {
    let word = |token: &Token| name(token).filter(|_| token.kind == Kind::Word);
    match tokens {
        [] => None,
        [only] => name(only),
        _ => Some(tokens.iter().map(word).collect::<Option<Vec<_>>>()?.join(" ")),
    }
}

fn literal(token: &Token) -> Option<Literal> {
    match (token.kind, token.text) {
        (Kind::Quoted, text) => Some(Literal::Text(text.to_owned())),
        (_, "да" | "true") => Some(Literal::Bool(true)),
        (_, "нет" | "false") => Some(Literal::Bool(false)),
        (_, "ничто" | "nothing" | "null") => Some(Literal::Nothing),
        (_, text) => {
            let (sign, digits) = text.strip_prefix('-').map_or(("", text), |digits| ("-", digits));
            let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
            let is_numeral = digits.splitn(2, '.').all(is_digits);
            // JSON allows no leading zeros.
            let digits = digits.trim_start_matches('0');
            let zero = if digits.is_empty() || digits.starts_with('.') { "0" } else { "" };
            is_numeral.then(|| Literal::Number(format!("{sign}{zero}{digits}")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(text: &str) -> Term {
        Term::Literal(Literal::Text(text.to_owned()))
    }

    fn number(digits: &str) -> Term {
        Term::Literal(Literal::Number(digits.to_owned()))
    }

    #[test]
    fn every_kind_of_term_in_both_languages() {
        let call = Term::Call {
            function: "Не больше нормы".to_owned(),
            facts: ["вес груза", "а, б", "в"].map(str::to_owned).to_vec(),
        };
        let field = Term::Field { field: "sum".to_owned(), fact: "order".to_owned() };
        let rows = [
            (
                "«Не больше нормы» от вес груза, \"а, б\",в равно да",
                call,
                Operator::Equal,
                Term::Literal(Literal::Bool(true)),
            ),
            (
                "field sum of fact «order» is at most -007.50",
                field.clone(),
                Operator::Order(Comparison::AtMost),
                number("-7.50"),
            ),
            ("0 не меньше поле sum факта order", number("0"), Operator::Order(Comparison::AtLeast), field),
            (
                "  fact x\tequals \"a не равно b\" ",
                Term::Fact("x".to_owned()),
                Operator::Equal,
                text("a не равно b"),
            ),
            ("«» не равна null", text(""), Operator::NotEqual, Term::Literal(Literal::Nothing)),
        ];
        for (claim, left, operator, right) in rows {
            assert_eq!(parse(claim), Ok(Claim { left, operator, right }), "{claim}");
        }
    }

    #[test]
    fn what_does_not_parse_is_named() {
        for claim in ["", "равно да", "факт а равно", "факт а = 1", "«а»равно«б»"]
        {
            assert_eq!(parse(claim), Err(Unparsed::NoOperator), "{claim}");
        }
        for bad in ["да или да", "слово", "1e3", "1.", "«Ф» от", "«Ф» от а,,б", "\"а\" или да\"", "1 равно 1"]
        {
            assert_eq!(parse(&format!("1 равно {bad}")), Err(Unparsed::Term(bad.to_owned())));
        }
    }
}
