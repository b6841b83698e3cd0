//! The examples of two versions of a function, compared by their values.

use flang_lang::diagnostic::{Bilingual, Lang};
use flang_lang::eval;
use flang_lang::ir::print::{value_excerpt, value_source};
use flang_lang::ir::{Example, ExprId, FunctionId, Program, Value};
use rustc_hash::FxHashMap;

use super::correspondence::{Pair, Side};
use super::finding::{Bump, Change, Class, Notes};
use super::signature::Signature;

/// Those that can be computed.
fn values_in(program: &Program, function: FunctionId) -> FxHashMap<ExprId, Value> {
    let roots: Vec<_> = program[function].examples.iter().flat_map(Example::values).collect();
    let values = eval::example_values(program, &roots);
    roots.into_iter().zip(values).filter_map(|(root, value)| Some((root, value?))).collect()
}

pub fn compare_examples(pair: Pair, signature: &Signature, [old, new]: [FunctionId; 2], notes: &mut Notes) {
    let old_values = values_in(pair.old, old);
    let new_values = values_in(pair.new, new);
    let value = |side, expr: ExprId| if side == Side::Old { &old_values } else { &new_values }.get(&expr);
    let show = |side, example: &Example| {
        let excerpt = |lang| value(side, example.expected).map(|it| value_excerpt(pair.side(side), it, lang));
        Bilingual::from_fn(|lang| excerpt(lang).unwrap_or_else(|| "…".to_owned()))
    };
    let print = |side, expr| pair.fingerprint(side, expr, &[], &|_| None);
    let whole = |side, expr| value(side, expr).map(|it| value_source(pair.side(side), it, Lang::default()));
    // The form survives a renaming of types, and the text a reordering of fields.
    let is_same = |old: ExprId, new: ExprId| {
        print(Side::Old, old).is_some_and(|it| Some(it) == print(Side::New, new))
            || whole(Side::Old, old).is_some_and(|it| Some(it) == whole(Side::New, new))
    };
    for old in &pair.old[old].examples {
        let mut alike = pair.new[new].examples.iter().filter(|new| {
            signature.params().iter().all(|param| match (param.old, param.new) {
                (Some((was, _)), Some((is, _))) => is_same(old.args[was.index()], new.args[is.index()]),
                (was, _) => was.is_none(),
            })
        });
        if !alike.clone().any(|new| is_same(old.expected, new.expected)) {
            let example = pair.old.name(old.name).to_owned();
            let change = match alike.next() {
                Some(new) => {
                    Change::ExampleChanged { example, old: show(Side::Old, old), new: show(Side::New, new) }
                }
                None => Change::ExampleGone { example },
            };
            notes.add(Class::Weakened, Bump::Patch, change);
        }
    }
}
