//! What the ways of conjecturing a lemma share: the samples, the vocabulary, and the form of a conjecture.

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Def, Head, Logic, Op, Sort, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::enumerator::{Enumerator, Symbol};
use super::interpreter::Interpreter;
use super::samples::Samples;
use super::vocabulary::Vocabulary;
use crate::induction::cases::View;

/// A statement that no sample refutes.
#[derive(Clone, Debug)]
pub struct Conjecture {
    pub statement: Statement,
    /// The lower, the sooner it is tried.
    pub rank: usize,
    /// It was made from a case, and closes it.
    pub closes_case: bool,
}

pub struct Conjecturer<'g, 'p> {
    pub view: &'g View<'g, 'p>,
    pub logic: &'g Logic<'p>,
    pub samples: Samples<'g, 'p>,
    pub symbols: Vec<Symbol>,
    /// What the goal supposes of its parameters of function type.
    function_types: Vec<(Sort, Head)>,
    /// The definitions that are shown to return on all arguments.
    pub total: FxHashSet<Def>,
    pub enumerators: FxHashMap<Vec<Sort>, Enumerator>,
}

impl<'g, 'p> Conjecturer<'g, 'p> {
    /// `goal` is in normal form.
    pub fn new(view: &'g View<'g, 'p>, goal: &Statement) -> Self {
        let logic = view.logic;
        let Vocabulary { symbols, literals } = Vocabulary::of(view, goal);
        let premises = goal.premises.iter().map(|premise| logic.node(*premise));
        let function_types = premises.filter(|node| matches!(node.head, Head::FitsFunction(_)));
        Self {
            view,
            logic,
            samples: Samples::new(Interpreter::new(view, literals)),
            symbols,
            function_types: function_types.map(|it| (logic.sort(it.args[0]), it.head.clone())).collect(),
            total: FxHashSet::default(),
            enumerators: FxHashMap::default(),
        }
    }

    /// Grows the enumerator of terms over `params` to `size`, if that takes at most `most` terms a level.
    pub fn enumerate(&mut self, params: &[Sort], size: usize, most: usize) {
        let Self { samples, symbols, enumerators, .. } = self;
        let entry = enumerators.entry(params.to_vec());
        entry.or_insert_with(|| Enumerator::new(samples, symbols, params)).grow(samples, symbols, size, most);
    }

    /// In the order of their first occurrence.
    pub fn params(&self, terms: &[Term]) -> Vec<Term> {
        let mut parts = self.logic.subterms(terms);
        self.view.charge(2 * parts.len() as u64);
        parts.retain(|part| matches!(self.logic.node(*part).head, Head::Param(_)));
        parts
    }

    /// What must be supposed before the calls in `terms` can be unfolded.
    pub fn side_conditions(&self, terms: &[Term]) -> Vec<Term> {
        let logic = self.logic;
        let side_condition = |term| {
            let node = logic.node(term);
            match node.head {
                Head::Param(_) => {
                    let (_, head) = self.function_types.iter().find(|(sort, _)| *sort == node.sort)?;
                    Some(logic.make(head.clone(), vec![term], Sort::Bool))
                }
                Head::Call(def) if !self.total.contains(&def) && self.view.definition(def)?.is_guarded => {
                    Some(logic.call(def, &node.args).returns)
                }
                _ => None,
            }
        };
        logic.subterms(terms).into_iter().filter_map(side_condition).collect()
    }

    /// The statement with its side conditions, written so that most renamings of it come out the same.
    pub fn state(&self, premises: &[Term], mut conclusion: Term) -> Statement {
        let Self { view, logic, .. } = *self;
        let mut premises = premises.to_vec();
        let is_negative = |literal: &Term| logic.operands(Op::Not, *literal).is_some();
        if let Some(other) = premises.iter_mut().find(|it| is_negative(it) && is_negative(&conclusion)) {
            (*other, conclusion) = (logic.not(conclusion), logic.not(*other));
        }
        if let Some(&[left, right]) = logic.operands(Op::Equal, conclusion).as_deref()
            && (view.size(left), view.symbol(left)) < (view.size(right), view.symbol(right))
        {
            conclusion = logic.equal(right, left);
        }
        let formulas = [vec![conclusion], premises].concat();
        let params = self.params(&formulas);
        let mut rename =
            |term| params.iter().position(|it| *it == term).map(|at| logic.param(at, logic.sort(term)));
        let formulas: Vec<_> = formulas.iter().map(|formula| logic.rewrite(*formula, &mut rename)).collect();
        let premises = [&self.side_conditions(&formulas), &formulas[1..]].concat();
        view.charge(200);
        Statement::new(logic, params.iter().map(|param| logic.sort(*param)).collect(), &premises, formulas[0])
    }

    /// `goal` as it would be stated if it were a conjecture.
    pub fn restate(&self, goal: &Statement) -> Statement {
        let logic = self.logic;
        let goal = self.view.normalise_statement(goal);
        let is_kept = |part: &Term| !matches!(logic.node(*part).head, Head::Returns(_));
        let conclusion = logic.and(logic.conjuncts(goal.conclusion).into_iter().filter(is_kept));
        let mut options = logic.operands(Op::Or, conclusion).unwrap_or_else(|| vec![conclusion]);
        let last = options.pop().unwrap_or(conclusion);
        let premises: Vec<_> =
            goal.premises.into_iter().chain(options.into_iter().map(|it| logic.not(it))).collect();
        self.state(&premises, last)
    }

    /// A conjecture is the likelier to be of use, the smaller it is and the fewer constructors it needs.
    pub fn rank(&self, statement: &Statement) -> usize {
        let Self { view, logic, .. } = *self;
        let premises = statement.premises.iter().filter(|it| view.is_informative(**it));
        let premises: usize = premises.map(|it| view.size(*it)).sum();
        let parts = logic.subterms(&statement.formulas());
        let constructions = parts.into_iter().filter_map(|it| logic.as_construction(it)).count();
        let repeats = self.repeated(statement.conclusion).len();
        premises * 2 / 3 + view.size(statement.conclusion) + constructions / 2 + 2 * repeats
    }
}
