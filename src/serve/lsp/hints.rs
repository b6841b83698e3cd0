//! The verdict at the end of each claim's line.

use gen_lsp_types::Range;
use serde_json::{Value, json};

use super::workspace::View;
use crate::report::one_line;

/// The tooltip has the whole of a counterexample.
const LONGEST_LABEL: usize = 80;

pub fn verdicts(view: &View, range: Range) -> Value {
    let hints = view.own_claims().filter_map(|claim| {
        let position = view.lines.range(view.sources.line_of(claim.span)).end;
        let mut label = one_line(&claim.inlay_hint(view.lang));
        if let Some((cut, _)) = label.char_indices().nth(LONGEST_LABEL) {
            label.replace_range(cut.., "…");
        }
        let tooltip = one_line(&claim.sentence(view.lang));
        let hint = json!({ "position": position, "label": label, "tooltip": tooltip, "paddingLeft": true });
        (range.start.line..=range.end.line).contains(&position.line).then_some(hint)
    });
    hints.collect()
}
