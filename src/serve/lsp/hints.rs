//! The verdict at the end of each claim's line.

use gen_lsp_types::Range;
use serde_json::{Value, json};

use super::workspace::View;
use crate::report::one_line;

/// The tooltip has the whole of a counterexample.
const LONGEST_LABEL: usize = 80;

pub fn verdicts(view: &View, range: Range) -> Value {
    let hints = view.own_remarks().filter_map(|remark| {
        let position = view.lines.range(view.sources.line_of(remark.span)).end;
        let mut label = one_line(&remark.label);
        if let Some((cut, _)) = label.char_indices().nth(LONGEST_LABEL) {
            label.replace_range(cut.., "…");
        }
        let tooltip = one_line(&format!("{} — {}", remark.title, remark.sentence));
        let hint = json!({ "position": position, "label": label, "tooltip": tooltip, "paddingLeft": true });
        (range.start.line..=range.end.line).contains(&position.line).then_some(hint)
    });
    hints.collect()
}
