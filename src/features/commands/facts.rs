//! From the claims of `facts` to a question.

use flang_lang::diagnostic::Lang;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::eval::{Limits, json};

use super::Console;
use crate::driver::Module;
use crate::features::facts::Question;

pub fn parse_claims(text: &str) -> Result<Vec<String>, CallProblem> {
    let text = json::with_plain_spaces(text);
    match serde_json::from_str::<Vec<String>>(&text) {
        Ok(claims) if !claims.is_empty() => Ok(claims),
        Err(error) if !error.is_data() => Err(json::not_json("--claims", &text, error.to_string())),
        _ => Err(CallProblem::NotClaims),
    }
}

/// If the module did not type-check, there is no question, and `console` is told why.
pub fn question<'m>(
    (module, lang): (&'m Module, Lang),
    claims: Vec<String>,
    limits: Limits,
    console: &mut dyn Console,
) -> Option<Question<'m>> {
    let Some(typed) = module.typed() else {
        console.diagnostics(&module.diagnostics(), &module.linked.sources, lang);
        return None;
    };
    Some(Question::new((typed.program, typed.termination, typed.sources), claims, lang, limits))
}
