//! The tool that `--with-docs` adds to `flang --mcp-mode`: a search of the library and the manual, by BM25.

use flang_lang::diagnostic::Lang;
use flang_lang::eval::json::shorten;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::mcp::{Arguments, Error, text_result};

pub const DOCS: &str = "flang_docs";

const PAGES: [&str; 8] = [
    include_str!("../../docs/language.md"),
    include_str!("../../docs/stdlib.md"),
    include_str!("../../docs/stdlib.ru.md"),
    include_str!("../../docs/proving.md"),
    include_str!("../../docs/theories.md"),
    include_str!("../../docs/counterexamples.md"),
    include_str!("../../docs/plans.md"),
    include_str!("../../docs/codes.md"),
];
const MOST_SECTIONS: usize = 6;
const MOST_CHARACTERS: usize = 12_000;
/// Words that begin alike count as one, which serves for the endings of both languages.
const STEM_LETTERS: usize = 6;
/// How many mentions in the text a word of a heading is worth.
const HEADING_WEIGHT: f64 = 5.0;

pub struct Manual {
    sections: Vec<Section>,
}

struct Section {
    /// The headings down to its own.
    path: String,
    text: String,
    weights: FxHashMap<String, f64>,
    length: f64,
}

pub fn description(lang: Lang) -> Value {
    let query = lang.pick(
        "Несколько слов, имя функции или код ошибки.",
        "A few words, the name of a function, or an error code.",
    );
    json!({
        "name": DOCS,
        "description": lang.pick(
            "Ищет в стандартной библиотеке flang и в описании языка. Над функцией библиотеки назван её модуль: подключите его строкой «использует».",
            "Searches flang's standard library and its manual. A library function is shown under its module: bring that in with a «uses» line.",
        ),
        "inputSchema": { "type": "object", "properties": { "query": { "type": "string", "description": query } }, "required": ["query"] },
        "annotations": { "readOnlyHint": true, "openWorldHint": false },
    })
}

fn stems(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word.to_lowercase().trim_end_matches('s').chars().take(STEM_LETTERS).collect())
}

impl Manual {
    pub fn embedded() -> Self {
        let mut sections = Vec::new();
        for page in PAGES {
            let mut headings = Vec::new();
            for part in format!("\n{page}").split("\n#").skip(1) {
                let (line, text) = part.split_once('\n').unwrap_or((part, ""));
                let heading = line.trim_start_matches('#');
                headings.truncate(line.len() - heading.len());
                headings.push(heading.trim().to_owned());
                let path = headings.join(" › ");
                let mut weights = FxHashMap::<_, f64>::default();
                stems(text).chain(stems(&path)).for_each(|stem| *weights.entry(stem).or_default() += 1.0);
                let length = weights.values().sum();
                stems(heading).for_each(|stem| *weights.entry(stem).or_default() += HEADING_WEIGHT);
                sections.push(Section { path, text: text.trim().to_owned(), weights, length });
            }
        }
        Self { sections }
    }

    pub(super) fn answer(&self, arguments: &Arguments, lang: Lang) -> Result<Value, Error> {
        let query = arguments.given("query").and_then(Value::as_str).filter(|it| !it.trim().is_empty());
        let missing =
            || say!(lang, "средству {DOCS} нужно поле «query» — строка", "{DOCS} needs «query», a string");
        let found = self.search(query.ok_or_else(|| Error::bad_input(missing()))?);
        let shown: Vec<_> = found.iter().map(|it| format!("# {}\n\n{}", it.path, it.text)).collect();
        Ok(match shown.is_empty() {
            true => text_result(
                lang.pick("Ничего не найдено: попробуйте другие слова.", "Nothing matches: try other words."),
            ),
            false => text_result(&shorten(shown.join("\n\n"), MOST_CHARACTERS)),
        })
    }

    fn search(&self, query: &str) -> Vec<&Section> {
        let count = self.sections.len() as f64;
        let usual_length = self.sections.iter().map(|it| it.length).sum::<f64>() / count;
        let mut scores = vec![0.0; self.sections.len()];
        for stem in FxHashSet::from_iter(stems(query).take(64)) {
            let holders = self.sections.iter().filter(|it| it.weights.contains_key(&stem)).count() as f64;
            let rarity = (1.0 + (count - holders + 0.5) / (holders + 0.5)).ln();
            for (score, section) in scores.iter_mut().zip(&self.sections) {
                let weight = section.weights.get(&stem).copied().unwrap_or_default();
                *score += rarity * weight / (weight + 0.6 + 0.6 * section.length / usual_length);
            }
        }
        let mut ranked: Vec<_> =
            scores.into_iter().zip(&self.sections).filter(|(score, _)| *score > 0.0).collect();
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        ranked.into_iter().take(MOST_SECTIONS).map(|(_, section)| section).collect()
    }
}
