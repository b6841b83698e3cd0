//! The tool that `--with-review` adds to `flang --mcp-mode`.

use std::path::Path;

use flang_frontend::{LANGUAGES, suffix_for};
use flang_lang::diagnostic::Lang;
use serde_json::{Value, json};

use super::Verifier;
use super::mcp::{Arguments, Error, failure};
use crate::driver::Module;
use crate::features::review::report::ReviewReport;
use crate::features::review::{self, Options};
use crate::files::Confined;
use crate::report::render_diagnostics;

pub const REVIEW: &str = "flang_review";

pub fn description(lang: Lang) -> Value {
    let text = |russian, english| json!({ "type": "string", "description": lang.pick(russian, english) });
    json!({
        "name": REVIEW,
        "description": lang.pick(
            "Сравнивает две версии программы и говорит, ослабло ли какое-нибудь утверждение (WEAKENED) и что от изменения ломается. UNDECIDED не значит, что всё в порядке.",
            "Compares two versions of a program, and says whether any claim got weaker (WEAKENED) and what the change breaks. UNDECIDED is not a pass.",
        ),
        "inputSchema": {
            "type": "object",
            "properties": {
                "old": text("Полный текст прежней версии.", "The whole text of the old version."),
                "new": text("Полный текст новой версии.", "The whole text of the new version."),
                "language": { "type": "string", "enum": LANGUAGES.map(|language| language.id()) },
                "behaviour": { "type": "boolean", "description": lang.pick("Сравнить и то, что делают тела.", "Compare what the bodies do, too.") },
                "format": { "type": "string", "enum": ["text", "json"] },
            },
            "required": ["old", "new"],
        },
        "annotations": { "readOnlyHint": true, "openWorldHint": false },
    })
}

impl Verifier {
    pub(super) fn review(&self, arguments: &Arguments, cancelled: &dyn Fn() -> bool) -> Result<Value, Error> {
        let refusal = |key: &str| {
            let lang = self.lang.unwrap_or(Lang::En);
            let message = say!(
                lang,
                "у средства {REVIEW} нет поля «{key}» или оно не такое, как в схеме",
                "«{key}» of {REVIEW} is missing, or not what its schema says"
            );
            Error::bad_input(message)
        };

        let is_second = |key: &str, choices: [Value; 2]| {
            arguments.given(key).map_or(Ok(false), |value| {
                choices.iter().position(|it| it == value).map(|at| at == 1).ok_or_else(|| refusal(key))
            })
        };
        let extension =
            arguments.given("language").map_or(Some(String::new()), |id| suffix_for(id.as_str()?));
        let extension = extension.ok_or_else(|| refusal("language"))?;
        let behaviour = is_second("behaviour", [false, true].map(Value::from))?;
        let as_json = is_second("format", ["text", "json"].map(Value::from))?;
        let load = |key: &str| {
            let source = arguments.given(key).and_then(Value::as_str).ok_or_else(|| refusal(key))?;
            let path = format!("<{key}>{extension}");
            Ok(Module::load_for(self.lang, Path::new(&path), source, &Confined::new(&self.sandbox, [])))
        };
        let mut old = load("old")?;
        let mut new = load("new")?;
        let lang = self.lang.unwrap_or(new.linked.lang);
        if let Some(broken) = [&new, &old].into_iter().find(|module| module.declared().is_none()) {
            return Ok(failure(&render_diagnostics(
                &broken.checked.diagnostics,
                &broken.linked.sources,
                lang,
            )));
        }
        let options = Options { behaviour, is_elsewhere: &|_, _| false };
        let findings = self
            .with_prover(cancelled, |prover| review::review(Some(&mut old), Some(&mut new), options, prover));
        let report = ReviewReport::new(findings, lang);
        let text = if as_json { report.json(false).to_string() } else { report.text() };
        Ok(json!({ "content": [{ "type": "text", "text": text }], "isError": report.cut_short().is_some() }))
    }
}
