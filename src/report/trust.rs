//! What a run took on trust: the claims of the library, and results from the cache.

use flang_lang::diagnostic::Lang;
use serde_json::{Value, json};

use super::Findings;
use super::claims::{claim_title, function_name};

impl Findings<'_> {
    pub(super) fn trust_lines(&self, lang: Lang) -> Vec<String> {
        let Some(program) = self.module.typed().map(|typed| typed.program) else { return Vec::new() };
        let of_library = self.verdicts.assumed.iter().map(|claim| {
            let title = claim_title(program, *claim, lang);
            say!(lang, "из библиотеки: {title}", "from the library: {title}")
        });
        let cached = self.verdicts.cached.iter().map(|owner| {
            let name = program.name_of(*owner);
            say!(lang, "из кеша: результаты для «{name}»", "from the cache: results for «{name}»")
        });
        of_library.chain(cached).collect()
    }

    pub(super) fn trust_json(&self) -> Vec<Value> {
        let Some(program) = self.module.typed().map(|typed| typed.program) else { return Vec::new() };
        let of_library = self.verdicts.assumed.iter().map(|claim| {
            let name = program.name(program.claim(*claim).name);
            json!({ "from": "library", "name": name, "of": function_name(program, *claim) })
        });
        let cached = self
            .verdicts
            .cached
            .iter()
            .map(|owner| json!({ "from": "cache", "name": program.name_of(*owner) }));
        of_library.chain(cached).collect()
    }
}
