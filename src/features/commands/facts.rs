//! What `facts` needs before it can put a question.

use flang_lang::diagnostic::Lang;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::eval::{Limits, json};

use super::Console;
use crate::driver::Module;
use crate::features::call::Runner;

pub fn parse_claims(text: &str) -> Result<Vec<String>, CallProblem> {
    let text = json::with_plain_spaces(text);
    match serde_json::from_str::<Vec<String>>(&text) {
        Ok(claims) if !claims.is_empty() => Ok(claims),
        Err(error) if !error.is_data() => Err(json::not_json("--claims", &text, error.to_string())),
        _ => Err(CallProblem::NotClaims),
    }
}

/// If the module did not type-check, there is none, and `console` is told why.
pub fn runner<'m>(
    (module, lang): (&'m Module, Lang),
    limits: Limits,
    has_strict_keys: bool,
    console: &mut dyn Console,
) -> Option<Runner<'m>> {
    let Some(typed) = module.typed() else {
        console.diagnostics(&module.diagnostics(), &module.linked.sources, lang);
        return None;
    };
    Some(Runner::new(typed, lang, limits, has_strict_keys))
}
