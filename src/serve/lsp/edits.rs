//! Changes to a document: its layout, and the repairs that the prover has checked.

use flang_kernel::verdict::Edit;
use gen_lsp_types::{Range, TextEdit};
use serde_json::{Value, json};

use super::position::Lines;
use super::workspace::View;
use crate::report::{one_line, repair_sentence};

pub const QUICK_FIX: &str = "quickfix";

/// One edit, of the lines from the first that changes to the last. Nothing for a text that does not parse.
pub fn formatting(view: &View) -> Option<Value> {
    let old = &*view.document.text;
    let new = view.linked.language.format(old)?;
    let head = shared_bytes(old.split_inclusive('\n'), new.split_inclusive('\n'));
    let tail = shared_bytes(old[head..].split_inclusive('\n').rev(), new[head..].split_inclusive('\n').rev());
    let lines = Lines::new(old, view.workspace.abilities.encoding);
    let range = Range { start: lines.position(head), end: lines.position(old.len() - tail) };
    let edit = TextEdit { range, new_text: new[head..new.len() - tail].to_owned() };
    Some(json!(Vec::from_iter((old != new).then_some(edit))))
}

fn shared_bytes<'t>(old: impl Iterator<Item = &'t str>, new: impl Iterator<Item = &'t str>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
}

/// For the violated and the open claims on the lines of `range`.
pub fn quick_fixes(view: &View, range: Range) -> Value {
    let touched = view.own_claims().filter(|claim| {
        let lines = view.lines.range(claim.span);
        lines.start.line <= range.end.line && range.start.line <= lines.end.line
    });
    let fixes = touched.flat_map(|claim| claim.repairs()).map(|repair| {
        let title = one_line(&repair_sentence(repair, view.lang));
        json!({ "title": title, "kind": QUICK_FIX, "edit": workspace_edit(view, &repair.edits) })
    });
    fixes.collect()
}

/// It names the version if it can, so that the editor refuses it after another change.
fn workspace_edit(view: &View, edits: &[Edit]) -> Value {
    let has_crlf = view.document.text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    let convert = |edit: &Edit| TextEdit {
        range: view.lines.range(edit.span),
        new_text: edit.text.replace('\n', if has_crlf { "\r\n" } else { "\n" }),
    };
    let edits: Vec<_> = edits.iter().map(convert).collect();
    if view.workspace.abilities.versioned_edits {
        let document = json!({ "uri": view.uri, "version": view.document.version });
        json!({ "documentChanges": [{ "textDocument": document, "edits": edits }] })
    } else {
        json!({ "changes": { view.uri: edits } })
    }
}
