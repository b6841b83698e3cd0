//! What can be read off a value: its numbers, its tests and its lists, through records and variants.

use flang_kernel::encode::fits;
use flang_kernel::logic::{Logic, Sort, Term};
use flang_lang::ir::Type;

use super::shapes::{integer_of, is_inductive, push_new};

const MAX_DEPTH: usize = 2;
const MAX_VARIANTS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub struct Feature {
    pub term: Term,
    /// The test for the variant that has it.
    pub variant: Option<Term>,
}

impl Feature {
    /// That `formula` is true whenever the feature is there.
    pub fn says(self, logic: &Logic, formula: Term) -> Term {
        self.variant.map_or(formula, |variant| logic.implies(variant, formula))
    }
}

#[derive(Default)]
pub struct Features {
    /// With lengths, and the values of words.
    pub integers: Vec<Feature>,
    pub numbers: Vec<Feature>,
    pub tests: Vec<Term>,
    /// The fields that are always there and are no records.
    pub leaves: Vec<Term>,
    /// That each record fits its declared type.
    pub typings: Vec<Term>,
}

impl Features {
    pub fn of(logic: &Logic, values: &[Term]) -> Self {
        let mut features = Self::default();
        values
            .iter()
            .for_each(|term| features.read(logic, Feature { term: *term, variant: None }, MAX_DEPTH));
        features
    }

    fn read(&mut self, logic: &Logic, feature: Feature, depth: usize) {
        let Feature { term, variant } = feature;
        let sort = logic.sort(term);
        let constructors = sort.constructors(logic.program);
        if variant.is_none() && constructors.len() != 1 {
            push_new(&mut self.leaves, [term]);
        }
        match &sort {
            Sort::Bool => push_new(&mut self.tests, [term]),
            Sort::Integer => push_new(&mut self.integers, [feature]),
            Sort::Word(_) => {
                push_new(&mut self.integers, [Feature { term: integer_of(logic, term), variant }])
            }
            Sort::Number => push_new(&mut self.numbers, [feature]),
            Sort::List(_) | Sort::Text => {
                push_new(&mut self.integers, [Feature { term: logic.length(term), variant }])
            }
            _ => {
                if let (Sort::Data(data, arguments), None) = (&sort, variant) {
                    self.typings.push(fits(logic, term, &Type::Data(*data, (**arguments).into()), false));
                }
                for ctor in constructors.iter().copied().take(MAX_VARIANTS) {
                    let test = (constructors.len() > 1).then(|| logic.is(ctor, term));
                    push_new(&mut self.tests, test);
                    if depth > 0 && !is_inductive(logic, &sort) && (test.is_none() || variant.is_none()) {
                        for position in 0..sort.fields(logic.program, ctor).len() {
                            let field = Feature {
                                term: logic.select(ctor, position, term),
                                variant: test.or(variant),
                            };
                            self.read(logic, field, depth - 1);
                        }
                    }
                }
            }
        }
    }
}
