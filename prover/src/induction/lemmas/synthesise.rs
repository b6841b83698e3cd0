//! Equations for stuck calls: a prefix of a call on the left, and on the right any small term that
//! agrees with it on the samples. These are the laws of the functions involved, and the closed forms
//! of their accumulators.

use flang_kernel::logic::{Head, Sort, Term};
use rustc_hash::FxHashSet;

use super::conjecturer::{Conjecture, Conjecturer};
use super::enumerator::Symbol;
use super::samples::FINGERPRINT;
use super::subgoal::Subgoal;
use crate::induction::cases::is_call;

const MAX_VARIABLES: usize = 4;
const MAX_PATTERNS: usize = 60;

/// How large the two sides may be.
#[derive(Clone, Copy, Debug)]
pub struct EquationSizes {
    /// Not counting variables.
    pub left: usize,
    pub right: usize,
    /// How many terms of one size are worth trying for the right.
    pub terms: usize,
}

/// The top part of a term. Where it is cut off stands the subterm that was there.
#[derive(Clone)]
enum Prefix {
    Hole(Term),
    Kept(Term, Vec<Prefix>),
}

impl Conjecturer<'_, '_> {
    /// `done` holds the left sides that need not be looked at again.
    pub fn equations(
        &mut self,
        subgoal: &Subgoal,
        sizes: EquationSizes,
        done: &mut FxHashSet<Term>,
    ) -> Vec<Conjecture> {
        let mut patterns = Vec::new();
        for call in &subgoal.calls {
            for (prefix, _) in self.prefixes(*call, sizes.left).into_iter().filter(|(_, kept)| *kept > 0) {
                patterns.extend([true, false].into_iter().filter_map(|shares| self.pattern(&prefix, shares)));
            }
        }
        patterns.sort_by_key(|(pattern, _)| self.view.size(*pattern));
        let mut conjectures = Vec::new();
        for (left, holes) in patterns.into_iter().filter(|(it, _)| done.insert(*it)).take(MAX_PATTERNS) {
            if !self.view.is_exhausted() {
                conjectures.extend(self.equations_for(left, &holes, subgoal, sizes));
            }
        }
        conjectures
    }

    /// The prefixes of `term` with at most `budget` heads kept, each with how many it keeps.
    fn prefixes(&self, term: Term, budget: usize) -> Vec<(Prefix, usize)> {
        let node = self.logic.node(term);
        let mut prefixes = vec![(Prefix::Hole(term), 0)];
        if budget == 0 || matches!(node.head, Head::Param(_)) {
            return prefixes;
        }
        let mut partials = vec![(Vec::new(), 1)];
        for arg in &node.args {
            let extend = |(args, kept): (Vec<Prefix>, usize)| {
                let prefixes = self.prefixes(*arg, budget - kept).into_iter();
                prefixes.map(move |(prefix, more)| ([args.as_slice(), &[prefix]].concat(), kept + more))
            };
            partials = partials.into_iter().flat_map(extend).collect();
        }
        self.view.charge(10 * partials.len() as u64);
        prefixes.extend(partials.into_iter().map(|(args, kept)| (Prefix::Kept(term, args), kept)));
        prefixes
    }

    /// `prefix` over parameters, and what each stands for. Equal subterms get one parameter if it `shares`.
    fn pattern(&self, prefix: &Prefix, shares: bool) -> Option<(Term, Vec<Term>)> {
        let logic = self.logic;
        let mut holes = Vec::new();
        let pattern = self.fill(prefix, shares, &mut holes);
        // Parameters go in the order of their sorts, so that more patterns can share an enumerator.
        let mut order: Vec<_> = (0..holes.len()).collect();
        order.sort_by_key(|hole| self.view.symbol(logic.param(0, logic.sort(holes[*hole]))));
        let renamed =
            |hole| logic.param(order.iter().position(|it| *it == hole).unwrap_or(0), logic.sort(holes[hole]));
        let renaming: Vec<_> = (0..holes.len()).map(renamed).collect();
        self.view.charge(150);
        (1..=MAX_VARIABLES)
            .contains(&holes.len())
            .then(|| (logic.instantiate(pattern, &renaming), order.iter().map(|hole| holes[*hole]).collect()))
    }

    fn fill(&self, prefix: &Prefix, shares: bool, holes: &mut Vec<Term>) -> Term {
        match prefix {
            Prefix::Hole(term) => {
                let position = holes.iter().position(|hole| shares && hole == term).unwrap_or_else(|| {
                    holes.push(*term);
                    holes.len() - 1
                });
                self.logic.param(position, self.logic.sort(*term))
            }
            Prefix::Kept(term, args) => {
                let node = self.logic.node(*term);
                let args = args.iter().map(|arg| self.fill(arg, shares, holes));
                self.logic.make(node.head.clone(), args.collect(), node.sort.clone())
            }
        }
    }

    /// For a call on a combination of two values, each way to combine the calls on those values. Such
    /// laws are common, and their right sides too large for the enumerator.
    fn distributions(&mut self, left: Term) -> Vec<Term> {
        let logic = self.logic;
        let outer = self.logic.node(left);
        let mut rights = Vec::new();
        for inner in outer.args.iter().filter(|arg| is_call(self.view, **arg)) {
            let mut parts = logic.node(*inner).args.clone();
            parts.retain(|part| logic.sort(*part) == logic.sort(*inner));
            let [one, other] = parts[..] else { continue };
            let [one, other] = [one, other].map(|part| logic.replace(left, *inner, part));
            let combines =
                |it: &&Symbol| it.sort == outer.sort && it.params == [it.sort.clone(), it.sort.clone()];
            for symbol in self.symbols.iter().filter(combines) {
                let combine = |args| logic.make(symbol.head.clone(), args, outer.sort.clone());
                rights.extend([vec![one, other], vec![other, one]].map(combine));
            }
        }
        let samples = &mut self.samples;
        rights.retain(|right| samples.column(*right)[..FINGERPRINT] == samples.column(left)[..FINGERPRINT]);
        rights
    }

    fn equations_for(
        &mut self,
        left: Term,
        holes: &[Term],
        subgoal: &Subgoal,
        sizes: EquationSizes,
    ) -> Vec<Conjecture> {
        let Self { view, logic, .. } = *self;
        let sorts: Vec<Sort> = holes.iter().map(|hole| logic.sort(*hole)).collect();
        self.enumerate(&sorts, sizes.right, sizes.terms);
        let mut rights = self.enumerators[&sorts].like(&mut self.samples, left);
        rights.extend(self.distributions(left));
        let mut typing = Vec::new();
        for node in subgoal.typing.iter().map(|typing| logic.node(*typing)) {
            let alike = holes.iter().enumerate().filter(|(_, hole)| node.args == [**hole]);
            let of_param = |(at, hole): (_, &Term)| {
                logic.make(node.head.clone(), vec![logic.param(at, logic.sort(*hole))], Sort::Bool)
            };
            typing.extend(alike.map(of_param));
        }
        let mut conjectures = Vec::new();
        for right in rights.into_iter().filter(|right| !logic.subterms(&[*right]).contains(&left)) {
            let statements = [&[], typing.as_slice()].map(|it| self.state(it, logic.equal(left, right)));
            if let Some(statement) = statements.into_iter().find(|it| !self.samples.refute(it)) {
                let rank = self.rank(&statement).min(2 * view.size(left) + 2) + 2 + 3 * conjectures.len();
                conjectures.push(Conjecture { statement, rank, closes_case: false });
                // A smaller equal makes the larger ones beside the point.
                if view.size(right) < view.size(left) || conjectures.len() == 3 {
                    break;
                }
            }
        }
        conjectures
    }
}
