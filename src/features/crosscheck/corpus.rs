//! A saved failure: one JSON file. `docs/fuzzing.md` describes the format.

use flang_kernel::verdict::Input;
use flang_lang::diagnostic::Lang;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::ir::DeclarationId;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Target;

const FORMAT: u64 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    format: u64,
    pub module: String,
    /// The name of a function or, if `proposition`, of a proposition.
    pub of: String,
    #[serde(rename = "statement")]
    pub proposition: bool,
    /// Parameter names and flang expressions.
    input: Map<String, Value>,
    /// For whoever reads the file; replaying needs none of it.
    #[serde(default)]
    pub about: Value,
}

impl Entry {
    pub fn new(target: &Target, declaration: DeclarationId, input: &Input) -> Self {
        let sources = input.in_language(Lang::En).into_iter();
        Self {
            format: FORMAT,
            module: target.module_name.clone(),
            of: target.program.stored_name(target.program.declared_name(declaration)).to_owned(),
            proposition: matches!(declaration, DeclarationId::Proposition(_)),
            input: sources.map(|(name, source)| (name, source.into())).collect(),
            about: Value::Null,
        }
    }

    pub fn parse(path: &str, text: &str) -> Result<Self, CallProblem> {
        let bad = |error: serde_json::Error| CallProblem::BadCorpusEntry {
            path: path.to_owned(),
            detail: error.to_string(),
        };
        let json: Value = serde_json::from_str(text).map_err(bad)?;
        match json["format"].as_u64() {
            Some(format) if format > FORMAT => {
                Err(CallProblem::NewerCorpusEntry { path: path.to_owned(), format })
            }
            _ => serde_json::from_value(json).map_err(bad),
        }
    }

    pub fn belongs_to(&self, target: &Target, declaration: DeclarationId) -> bool {
        self.module == target.module_name
            && target.program.is_called(target.program.declared_name(declaration), &self.of)
            && self.proposition == matches!(declaration, DeclarationId::Proposition(_))
    }

    pub fn input(&self) -> Vec<(String, String)> {
        let source = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.input.iter().map(|(name, value)| (name.clone(), source(value))).collect()
    }

    /// The same for the same input, so that a failure is saved once however often it is found.
    pub fn file_name(&self) -> String {
        let identity = serde_json::json!([self.module, self.of, self.proposition, self.input]).to_string();
        format!("{}.json", &crate::features::call::sha256(identity)[..16])
    }
}
