//! A lemma, with the patterns on which it is instantiated.

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Head, Op, Sort, Term};
use flang_kernel::rules::LemmaId;

use super::View;

#[derive(Clone, Debug)]
pub struct Trigger {
    /// All must be found, with one value for each parameter.
    pub patterns: Vec<Term>,
    /// An instance brings larger terms than those that it was found by.
    pub grows: bool,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub lemma: LemmaId,
    pub statement: Statement,
    pub formula: Term,
    pub triggers: Vec<Trigger>,
    /// It is an equation that works like a definition, from left to right.
    pub defines: bool,
    /// It is about the goal's own parameters, and so of use whether or not a trigger is found.
    pub is_step: bool,
}

impl Rule {
    pub fn new(view: &View, lemma: LemmaId, statement: &Statement) -> Self {
        let statement = view.normalise_statement(statement);
        let formula = statement.formula(view.logic);
        let triggers = triggers(view, &statement);
        Self { lemma, statement, formula, triggers, defines: false, is_step: false }
    }

    /// For a lemma that is of use wherever `pattern` is found.
    pub fn on(view: &View, lemma: LemmaId, statement: &Statement, pattern: Term) -> Self {
        let triggers = vec![Trigger { patterns: vec![pattern], grows: false }];
        Self { triggers, ..Self::new(view, lemma, statement) }
    }

    /// For an equation that is to be used only from left to right.
    pub fn defining(view: &View, lemma: LemmaId, statement: &Statement) -> Self {
        let mut rule = Self::new(view, lemma, statement);
        if let Some(sides) = view.logic.operands(Op::Equal, rule.statement.conclusion) {
            rule.triggers = vec![Trigger { patterns: vec![sides[0]], grows: false }];
            rule.defines = true;
        }
        rule
    }
}

/// A bit for each parameter in `term`.
pub fn params_in(view: &View, term: Term) -> u64 {
    let bit = |part| if let Head::Param(at) = view.logic.node(part).head { 1 << (at % 64) } else { 0 };
    view.logic.subterms(&[term]).into_iter().map(bit).fold(0, |all, bit| all | bit)
}

pub fn is_call(view: &View, term: Term) -> bool {
    matches!(view.logic.node(term).head, Head::Call(_) | Head::Returns(_) | Head::Op(Op::Apply))
}

/// The calls in `term` that are inside no other.
fn outer_calls(view: &View, term: Term) -> Vec<Term> {
    let mut calls = Vec::new();
    view.logic.rewrite(term, &mut |part| {
        is_call(view, part).then(|| {
            calls.push(part);
            part
        })
    });
    calls
}

fn triggers(view: &View, statement: &Statement) -> Vec<Trigger> {
    let logic = view.logic;
    let all = params_in(view, statement.formula(logic));
    let mut keys = outer_calls(view, statement.conclusion);
    let sides = logic.operands(Op::Equal, statement.conclusion);
    let is_comparison = |part: &Term| matches!(logic.node(*part).head, Head::Op(Op::Less | Op::AtMost));
    let is_rewrite = sides.as_ref().is_some_and(|sides| {
        !matches!(logic.sort(sides[0]), Sort::Integer | Sort::Number)
            && !logic.subterms(sides).iter().any(is_comparison)
    });
    if !is_rewrite {
        // A fact about a call is of use wherever that call is, whatever is asked of it.
        let inner = logic.subterms(&[statement.conclusion]).into_iter();
        let inner: Vec<_> =
            inner.filter(|part| is_call(view, *part) && params_in(view, *part) == all).collect();
        keys.extend(inner.first().filter(|first| !keys.contains(first)));
    }
    let of_premises = statement.premises.iter().filter(|premise| !view.is_typing(&logic.node(**premise)));
    let of_premises: Vec<_> = of_premises.flat_map(|premise| outer_calls(view, *premise)).collect();
    if keys.is_empty() || sides.is_none() {
        keys.extend(of_premises.iter().filter(|key| !matches!(logic.node(**key).head, Head::Returns(_))));
    }
    let mut spares = [keys.as_slice(), &of_premises].concat();
    spares.sort_by_key(|spare| std::cmp::Reverse(params_in(view, *spare).count_ones()));
    spares.extend(logic.subterms(&statement.formulas()).into_iter().filter(is_comparison));

    let mut triggers: Vec<Trigger> = Vec::new();
    for key in keys {
        let mut patterns = vec![key];
        let mut bound = params_in(view, key);
        for spare in &spares {
            if bound | params_in(view, *spare) != bound {
                bound |= params_in(view, *spare);
                patterns.push(*spare);
            }
        }
        let found: usize = patterns.iter().map(|pattern| view.size(*pattern)).sum();
        let grows = is_rewrite && sides.iter().flatten().any(|side| view.size(*side) > found);
        let is_covered = |other: &Trigger| other.patterns.iter().all(|pattern| patterns.contains(pattern));
        if bound == all && !triggers.iter().any(is_covered) {
            triggers.retain(|other| !patterns.iter().all(|pattern| other.patterns.contains(pattern)));
            triggers.push(Trigger { patterns, grows });
        }
    }
    triggers
}
