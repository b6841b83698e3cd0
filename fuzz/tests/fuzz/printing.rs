//! Printing a program and parsing it again gives the same tree, in either language.

use flang_verify::testbed::{reprint, tree};

fn assert_round_trip(source: &str) {
    let original = tree(source).unwrap_or_else(|error| panic!("{error}\n{source}"));
    let [russian, english] = [false, true].map(|english| reprint(source, english).unwrap());
    assert_ne!(russian, english);
    for printed in [russian, english] {
        assert!(tree(&printed).as_ref() == Ok(&original), "{source}\nwas printed as\n{printed}");
    }
}

#[test]
fn generated_programs_survive_printing() {
    crate::generated(1000).for_each(|source| assert_round_trip(&source));
}

/// The printer writes only the brackets that a tree has, and the call that a loop becomes has none around its
/// arguments. So it cannot print loops; `flang fmt`, which does not use it, is tested on them.
#[test]
fn written_programs_without_loops_survive_printing() {
    let has_loop = |source: &str| source.contains(" loop «") || source.contains(" цикл «");
    crate::written().iter().filter(|source| !has_loop(source)).for_each(|source| assert_round_trip(source));
}
