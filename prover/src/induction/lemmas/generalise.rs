//! Lemmas that close an open case: a few of its literals, with variables for as many subterms as
//! the samples allow.

use std::cmp::Reverse;

use flang_kernel::logic::{Head, Op, Sort, Term};

use super::conjecturer::{Conjecture, Conjecturer};
use super::samples::Mask;
use super::subgoal::Subgoal;
use crate::induction::cases::is_call;

/// On fewer samples than this, a condition says too little to go by.
pub const MIN_SUPPORT: u32 = 3;
/// How many counterexamples chance alone should have given, for their absence to mean something.
const MIN_SURPRISE: u32 = 3;
const MAX_FORMS: usize = 3;
const MAX_LITERAL_SIZE: usize = 120;
const MAX_OCCURRENCES: usize = 6;

/// Literals that should not all be true.
#[derive(Clone)]
pub struct Clause {
    pub principal: Term,
    /// Those of these that are needed become premises.
    pub context: Vec<Term>,
    pub typing: Vec<Term>,
    /// What each parameter stands for in the case.
    pub originals: Vec<Term>,
}

impl Conjecturer<'_, '_> {
    pub fn generalisations(&mut self, subgoal: &Subgoal, with_conditions: bool) -> Vec<Conjecture> {
        let clause = |principal, own: Option<&Term>| Clause {
            principal,
            context: subgoal.context.iter().filter(|other| Some(*other) != own).copied().collect(),
            typing: subgoal.typing.clone(),
            originals: subgoal.params.clone(),
        };
        let mut clauses = Vec::new();
        for forms in &subgoal.principals {
            let mut ranked = forms.clone();
            ranked.sort_by_cached_key(|form| self.skeleton_size(*form));
            clauses.extend(ranked.into_iter().take(MAX_FORMS).map(|form| clause(form, forms.first())));
        }
        // The case itself may be impossible, whatever the conclusion.
        let is_principal = |literal: &Term| subgoal.principals.iter().any(|forms| forms[0] == *literal);
        for literal in subgoal.context.iter().filter(|literal| !is_principal(literal)) {
            let mut impossible = clause(*literal, Some(literal));
            impossible.context.retain(|other| !is_principal(other));
            if self.has_call(*literal) && self.premises(&impossible).is_some() {
                clauses.push(impossible);
            }
        }

        let mut conjectures = Vec::new();
        for (position, whole) in clauses.iter().enumerate() {
            if self.view.is_exhausted() {
                break;
            }
            let core = self.cancel(whole);
            for clause in core.iter().chain([whole]) {
                let alone = Clause { context: self.premises(clause).unwrap_or_default(), ..clause.clone() };
                for start in [&alone, clause] {
                    let general = self.generalise_subterms(start);
                    let apart = general.as_ref().and_then(|general| self.generalise_apart(general));
                    conjectures
                        .extend([apart, general].iter().flatten().filter_map(|it| self.conjecture(it, 0)));
                }
            }
            if with_conditions && position < 2 {
                conjectures.extend(self.with_condition(whole).iter().filter_map(|it| self.conjecture(it, 0)));
            }
            conjectures.extend(self.conjecture(whole, 6));
        }
        conjectures
    }

    fn has_call(&self, term: Term) -> bool {
        self.logic.subterms(&[term]).into_iter().any(|part| is_call(self.view, part))
    }

    fn conjecture(&mut self, clause: &Clause, penalty: usize) -> Option<Conjecture> {
        let premises = self.premises(clause)?;
        let literals = [premises.as_slice(), &[clause.principal]].concat();
        if !literals.iter().any(|literal| self.has_call(*literal)) {
            return None;
        }
        let premises = [self.typing_of(clause, &literals), premises].concat();
        let statement = self.state(&premises, self.logic.not(clause.principal));
        Some(Conjecture { rank: self.rank(&statement) + penalty, statement, closes_case: true })
    }

    pub fn typing_of(&self, clause: &Clause, literals: &[Term]) -> Vec<Term> {
        let parts = if clause.typing.is_empty() { Vec::new() } else { self.params(literals) };
        let is_about_them =
            |it: &&Term| self.logic.node(**it).args.first().is_some_and(|arg| parts.contains(arg));
        clause.typing.iter().filter(is_about_them).copied().collect()
    }

    /// The fewest literals of the context, three at most, under which no sample makes the principal true.
    pub fn premises(&mut self, clause: &Clause) -> Option<Vec<Term>> {
        let given =
            [self.typing_of(clause, &[clause.principal]), self.side_conditions(&[clause.principal])].concat();
        let given = self.samples.mask_of_all(&given);
        let failing = given & self.samples.mask(clause.principal);
        let passing = given & self.samples.mask(self.logic.not(clause.principal));
        if failing.is_empty() {
            return (!passing.is_empty()).then(Vec::new);
        }
        let mut context = Vec::new();
        for literal in &clause.context {
            let typed = [self.typing_of(clause, &[*literal]), vec![*literal]].concat();
            context.push((*literal, self.samples.mask_of_all(&typed)));
        }
        context.retain(|(_, mask)| !(failing & !*mask).is_empty());
        context.sort_by_key(|(literal, _)| self.view.size(*literal));
        self.view.charge(context.len().pow(3) as u64 / 6);
        let needed = (1..=3).find_map(|count| cover(&context, count, failing, Mask::ALL, given))?;
        self.are_connected(clause.principal, &needed).then_some(needed)
    }

    /// A premise that shares no variable with the rest can have passed only by chance.
    fn are_connected(&self, principal: Term, premises: &[Term]) -> bool {
        let mut linked = self.params(&[principal]);
        let mut apart: Vec<_> = premises.iter().map(|premise| self.params(&[*premise])).collect();
        while let Some(next) = apart.iter().position(|params| params.iter().any(|it| linked.contains(it))) {
            linked.extend(apart.remove(next));
        }
        apart.is_empty()
    }

    pub fn replace(&self, clause: &Clause, subterm: Term) -> Clause {
        let variable = self.logic.param(clause.originals.len(), self.logic.sort(subterm));
        let replace = |literal: &Term| self.logic.replace(*literal, subterm, variable);
        let is_side =
            |it: &Term| self.logic.operands(Op::Equal, *it).is_some_and(|sides| sides.contains(&subterm));
        self.view.charge(150 * (1 + clause.context.len() + clause.typing.len()) as u64);
        Clause {
            principal: replace(&clause.principal),
            context: clause.context.iter().filter(|literal| !is_side(literal)).map(replace).collect(),
            typing: clause.typing.iter().map(replace).collect(),
            originals: [clause.originals.as_slice(), &[subterm]].concat(),
        }
    }

    /// The subterms of `literal` that a variable could stand for, largest first.
    fn candidates(&self, literal: Term) -> Vec<Term> {
        let mut parts = self.logic.subterms(&[literal]);
        // Samples seldom make a variable equal to anything, so such an equation could not be tested.
        let sides = self.logic.operands(Op::Equal, literal).unwrap_or_default();
        parts.retain(|part| {
            let node = self.logic.node(*part);
            node.sort != Sort::Bool
                && !sides.contains(part)
                && !matches!(node.head, Head::Param(_) | Head::Closure(..))
        });
        parts.sort_by_key(|part| Reverse(self.view.size(*part)));
        parts
    }

    fn occurrences(&self, part: Term, whole: Term) -> usize {
        usize::from(part == whole)
            + self.logic.node(whole).args.iter().map(|arg| self.occurrences(part, *arg)).sum::<usize>()
    }

    /// The largest calls that `literal` has more than once.
    pub fn repeated(&self, literal: Term) -> Vec<Term> {
        let mut repeated: Vec<Term> = Vec::new();
        if self.view.size(literal) > MAX_LITERAL_SIZE {
            return repeated;
        }
        for part in self.candidates(literal).into_iter().filter(|part| is_call(self.view, *part)) {
            let covered: usize =
                repeated.iter().map(|it| self.occurrences(part, *it) * self.occurrences(*it, literal)).sum();
            if self.occurrences(part, literal) >= covered + 2 {
                repeated.push(part);
            }
        }
        repeated
    }

    fn skeleton_size(&self, literal: Term) -> usize {
        let saving = |part: Term| (self.view.size(part) - 1) * self.occurrences(part, literal);
        self.view.charge(20 * self.view.size(literal) as u64);
        self.view.size(literal).saturating_sub(self.repeated(literal).into_iter().map(saving).sum())
    }

    /// An equation between calls that differ in one argument follows from one between those arguments.
    fn cancel(&mut self, clause: &Clause) -> Option<Clause> {
        let logic = self.logic;
        let sides = logic.operands(Op::Equal, logic.not(clause.principal))?;
        let (left, right) = (logic.node(sides[0]), logic.node(sides[1]));
        let differing: Vec<_> = left.args.iter().zip(&right.args).filter(|(a, b)| a != b).collect();
        let &[(left_arg, right_arg)] = differing.as_slice() else { return None };
        (left.head == right.head && logic.sort(*left_arg) == logic.sort(*right_arg)).then_some(())?;
        let inner = Clause { principal: logic.not(logic.equal(*left_arg, *right_arg)), ..clause.clone() };
        self.premises(&inner)?;
        self.cancel(&inner).or(Some(inner))
    }

    /// Puts a variable for each subterm in turn, where the samples allow it.
    fn generalise_subterms(&mut self, clause: &Clause) -> Option<Clause> {
        let mut needed = self.premises(clause)?;
        let mut clause = clause.clone();
        let mut tried = Vec::new();
        loop {
            let literals = std::iter::once(clause.principal).chain(needed.iter().copied());
            let part = literals.flat_map(|it| self.candidates(it)).find(|part| !tried.contains(part));
            let Some(part) = part else { return Some(clause) };
            tried.push(part);
            let wider = self.replace(&clause, part);
            if let Some(premises) = self.premises(&wider) {
                clause = wider;
                needed = premises;
            }
        }
    }

    /// Gives some occurrences of a variable or a constant a variable of their own.
    fn generalise_apart(&mut self, clause: &Clause) -> Option<Clause> {
        let logic = self.logic;
        let parts = logic.subterms(&[clause.principal]).into_iter();
        for leaf in parts.filter(|it| logic.node(*it).args.is_empty()) {
            let count = self.occurrences(leaf, clause.principal);
            if !(2..=MAX_OCCURRENCES).contains(&count) {
                continue;
            }
            let variable = logic.param(clause.originals.len(), logic.sort(leaf));
            let is_variable = matches!(logic.node(leaf).head, Head::Param(_));
            let subsets = (1..(1u32 << (count - usize::from(is_variable)))).filter(|it| it.count_ones() <= 3);
            for chosen in subsets {
                let copies = clause.typing.iter().map(|typing| logic.replace(*typing, leaf, variable));
                let new_typing = copies.filter(|it| !clause.typing.contains(it));
                let apart = Clause {
                    principal: self.replace_some(clause.principal, leaf, variable, &mut { chosen }),
                    context: clause.context.clone(),
                    typing: clause.typing.iter().copied().chain(new_typing).collect(),
                    originals: [clause.originals.as_slice(), &[leaf]].concat(),
                };
                if self.premises(&apart).is_some() {
                    return self.generalise_apart(&apart).or(Some(apart));
                }
            }
        }
        None
    }

    /// The bits of `chosen` say which occurrences of `leaf` to replace.
    fn replace_some(&self, term: Term, leaf: Term, variable: Term, chosen: &mut u32) -> Term {
        if term != leaf {
            self.view.charge(15);
            return self.logic.rebuild(term, |arg| self.replace_some(arg, leaf, variable, chosen));
        }
        let is_chosen = *chosen & 1 == 1;
        *chosen >>= 1;
        if is_chosen { variable } else { leaf }
    }
}

/// A literal, and the samples on which it is true.
type Tested = (Term, Mask);

/// `count` literals that are never true together on a `failing` sample, although by chance they would be.
fn cover(literals: &[Tested], count: usize, failing: Mask, so_far: Mask, given: Mask) -> Option<Vec<Term>> {
    let support = (so_far & given).count();
    if support < MIN_SUPPORT || support * failing.count() < MIN_SURPRISE * given.count() {
        return None;
    }
    if count == 0 {
        return (failing & so_far).is_empty().then(Vec::new);
    }
    literals.iter().enumerate().find_map(|(position, (literal, mask))| {
        let mut others = cover(&literals[position + 1..], count - 1, failing, so_far & *mask, given)?;
        others.insert(0, *literal);
        Some(others)
    })
}
