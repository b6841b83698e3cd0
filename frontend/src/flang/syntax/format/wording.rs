//! Which of a keyword's spellings reads naturally where it stands.

use flang_lang::diagnostic::Lang;

use super::document::Declaration;
use crate::flang::syntax::keyword::Keyword;
use crate::flang::syntax::parser::Role;

/// The Russian case of a type.
#[derive(Clone, Copy)]
enum NounCase {
    Nominative,
    Genitive,
    Accusative,
    Instrumental,
}

pub struct Wording<'d> {
    declaration: &'d Declaration<'d>,
    lang: Lang,
    /// For each word, the nearest before it that is not inside an operand: `элемент` for its `в`.
    leads: Vec<Option<usize>>,
}

impl<'d> Wording<'d> {
    pub fn new(declaration: &'d Declaration<'d>, lang: Lang) -> Self {
        let mut open: Vec<usize> = Vec::new();
        let words = &declaration.words;
        let lead = |at: usize| {
            open.truncate(open.partition_point(|&earlier| words[earlier].depth <= words[at].depth));
            let lead = open.last().copied();
            open.push(at);
            lead
        };
        Self { declaration, lang, leads: (0..words.len()).map(lead).collect() }
    }

    /// How to write `keyword` as word number `at`.
    pub fn spell(&self, keyword: Keyword, at: usize) -> &'static str {
        let special = match self.declaration.words[at].in_type {
            true => self.in_type(keyword, at),
            false => self.connective(keyword, at).or_else(|| self.copula(keyword, at)),
        };
        special.unwrap_or(keyword.spelling(self.lang))
    }

    /// The keyword that leads to word `at` in so many steps.
    fn lead(&self, at: usize, steps: usize) -> Option<Keyword> {
        self.declaration.keyword((0..steps).try_fold(at, |at, _| self.leads[at])?)
    }

    fn connective(&self, keyword: Keyword, at: usize) -> Option<&'static str> {
        use Keyword::*;
        let (russian, english) = match (self.lead(at, 1), keyword) {
            (Some(Item | Char), To) => ("в", "in"),
            (Some(Add | Prepend), To) => ("к", "to"),
            (Some(Join), To) => ("с", "with"),
            (Some(Split), With) => ("по", "by"),
            (Some(Substring), With | From) => ("с", "from"),
            (Some(With | From), By | To) => ("по", "to"),
            (None, To) if matches!(self.lead(at, 2), Some(ForAll | ForEach | ThereIs)) => ("из", "from"),
            (_, To | UpTo) => ("до", "to"),
            // Inside an expression these follow `есть такой`.
            (_, SuchThat | That) if self.declaration.words[at].depth > 0 => ("что", "such that"),
            (_, String) => ("строки", "string"),
            _ => return None,
        };
        Some(self.lang.pick(russian, english))
    }

    fn copula(&self, keyword: Keyword, at: usize) -> Option<&'static str> {
        use Keyword::*;
        let declaration = self.declaration;
        let previous = declaration.words.get(at.checked_sub(1)?)?;
        let follows_name = previous.role == Role::Name && previous.depth == declaration.words[at].depth;
        let declares_alias = || {
            let header = &declaration.tokens[1..declaration.words[at].tokens.start];
            declaration.keyword(0) == Some(Type) && !header.iter().any(|token| token.starts_line)
        };
        let (russian, english) = match (keyword, self.lead(at, 2).filter(|_| follows_name)) {
            (Equals, Some(With | Contains | And)) => ("равным", "equal to"),
            (Equals, _) if follows_name || previous.in_type => ("равно", "equals"),
            (Is, Some(Let)) => ("равно", "equals"),
            (Is, _) if declaration.keyword(at + 1) == Some(Variant) || declares_alias() => ("это", "is"),
            (ItIs, _) => ("это", "is"),
            _ => return None,
        };
        Some(self.lang.pick(russian, english))
    }

    /// Only the forms that the original compiler knows too, for the types that it has.
    fn in_type(&self, keyword: Keyword, at: usize) -> Option<&'static str> {
        use Keyword::*;
        let forms = match (self.lang, keyword) {
            (lang, List | ListOf | OfList) => return Some(lang.pick("список", "list of")),
            (Lang::En, _) => return None,
            (_, Number) => ["число", "числа", "число", "числом"],
            (_, String) => ["строка", "строки", "строку", "строкой"],
            (_, Boolean) => ["признак", "признака", "признак", "признаком"],
            (_, Money) => ["деньги", "деньги", "деньги", "деньгами"],
            (_, Date) => ["дата", "даты", "дату", "датой"],
            (_, BigInteger) => ["большое целое", "большого целого", "большое целое", "большим целым"],
            (_, BigDecimal) => {
                ["большое десятичное", "большого десятичного", "большое десятичное", "большим десятичным"]
            }
            (_, Decimal) => ["десятичное", "десятичного", "десятичное", "десятичным"],
            _ => return None,
        };
        Some(forms[self.case(at) as usize])
    }

    fn case(&self, at: usize) -> NounCase {
        use Keyword::*;
        let words = &self.declaration.words;
        let adjoins = |before: &usize| words[*before].tokens.end == words[at].tokens.start;
        let Some(before) = at.checked_sub(1).filter(adjoins) else { return NounCase::Nominative };
        match (self.declaration.keyword(before), words[before].in_type) {
            (Some(List | ListOf | OfList | From | Of | And), true) => NounCase::Genitive,
            (Some(To), true) => NounCase::Accusative,
            (Some(MayBe), _) => NounCase::Instrumental,
            (Some(Is), _) if self.copula(Is, before).is_none() => NounCase::Instrumental,
            _ => NounCase::Nominative,
        }
    }
}
