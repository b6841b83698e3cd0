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

#[test]
fn written_programs_survive_printing() {
    crate::written().iter().for_each(|source| assert_round_trip(source));
}
