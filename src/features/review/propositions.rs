//! Propositions, compared by implication.
//!
//! Two true propositions imply each other, however little one says. So in a claim the calls of the
//! program's functions stand for any values. Guards, constants and changed predicates are looked into.

use flang_lang::callgraph::named;
use flang_lang::diagnostic::{Bilingual, Lang};
use flang_lang::ir::{Connective, DeclarationId, ExprId, ExprKind, FunctionId, PropositionId, Type};

use super::Review;
use super::copying::Callee;
use super::correspondence::Side;
use super::finding::{Bump, Change, Class, Finding, Notes};
use super::names::{self, Names};
use super::question::{Answer, Question};
use super::signature::Signature;

/// Two versions of a proposition.
pub struct Restatement {
    pub old: PropositionId,
    pub new: PropositionId,
    /// The new one has a finding for saying less.
    pub is_weaker: bool,
}

/// The ways to hide the functions of a proposition. It is enough for one to show an implication.
#[derive(Clone, Copy, PartialEq)]
enum Hiding {
    Values,
    /// Sees through respelt arguments, but does not know that a call returns.
    Functions,
    /// The unchanged functions of the guards too, which lets a condition move into the claim.
    ValuesInGuards,
}

impl Signature<'_> {
    /// The guards of a proposition, with what stands before its `влечёт`, and the rest of its claim.
    pub fn parts(&self, side: Side) -> (Vec<ExprId>, ExprId) {
        let program = self.pair.side(side);
        let mut guards: Vec<_> = self.scope(side).requires.iter().map(|it| it.condition).collect();
        let mut claim = program.claim(self.declaration(side).claim(0)).condition;
        while let ExprKind::Logic { connective: Connective::Implies, left, right } = program[claim].kind {
            guards.push(left);
            claim = right;
        }
        (guards, claim)
    }

    /// The proposition of `side` as one condition. `callee` is told whether a call is in a guard.
    pub fn formula(
        &self,
        question: &mut Question,
        side: Side,
        callee: &dyn Fn(FunctionId, bool) -> Callee,
    ) -> Option<ExprId> {
        let (guards, claim) = self.parts(side);
        let claim = self.at(side, &|it| callee(it, false), |place| question.copy(place, claim))?;
        guards.into_iter().rev().try_fold(claim, |right, guard| {
            let left = self.at(side, &|it| callee(it, true), |place| question.copy(place, guard))?;
            Some(question.implies(left, right))
        })
    }

    pub fn has_changed(&self, side: Side, function: FunctionId) -> bool {
        self.versions_of(side, function).is_some_and(|(old, new)| !self.pair.have_same_body(old, new))
    }

    /// Whether the claim calls a function with parameters. If not, it is about the constants that it names.
    fn has_calls(&self, side: Side) -> bool {
        let program = self.pair.side(side);
        named(program, [self.parts(side).1]).any(|it| program[it].scope.arity > 0)
    }

    /// Whether a call of `function` stands for what the proposition is about, and not for a mere value.
    pub fn is_subject(&self, side: Side, function: FunctionId) -> bool {
        self.pair.side(side)[function].scope.arity > 0
            || !(self.has_calls(Side::Old) || self.has_calls(Side::New))
    }

    fn hidden(&self, side: Side, function: FunctionId, in_guard: bool, hiding: Hiding) -> Callee {
        let Some((_, new)) = self.versions_of(side, function) else { return Callee::Own };
        let has_changed = self.has_changed(side, function);
        match hiding {
            _ if !self.is_subject(side, function) => Callee::Own,
            _ if in_guard && (has_changed || hiding != Hiding::ValuesInGuards) => Callee::Own,
            _ if has_changed && self.version(side).is_plain_predicate(function) => Callee::Inlined,
            _ if has_changed && self.pair.new[new].returns == Type::Bool => Callee::Own,
            Hiding::Functions => Callee::AnyFunction(new),
            Hiding::Values | Hiding::ValuesInGuards => Callee::AnyValue(new),
        }
    }

    fn is_restated_word_for_word(&self) -> bool {
        let (old_guards, old_claim) = self.parts(Side::Old);
        let (new_guards, new_claim) = self.parts(Side::New);
        let is_same = |old, new, in_guard| {
            self.have_same_form(old, new, &|side, it| self.hidden(side, it, in_guard, Hiding::Values))
        };
        old_guards.len() == new_guards.len()
            && old_guards.into_iter().zip(new_guards).all(|(old, new)| is_same(old, new, true))
            && is_same(old_claim, new_claim, false)
    }

    /// Whether the old binders take every value that the new ones do.
    fn has_no_wider_binder(&self) -> bool {
        let mut types = self.variables.iter().filter_map(|it| it.old.zip(it.new));
        types.all(|((_, old), (_, new))| self.pair.holds_all(old, new))
    }
}

impl Review<'_, '_> {
    pub(super) fn compare_propositions(&mut self, findings: &mut Vec<Finding>) -> Vec<Restatement> {
        let pair = self.pair;
        let kind = || Bilingual::new("утверждение", "proposition");
        let all = |side| (0..pair.side(side).propositions.len() as u32).map(PropositionId);
        let name = |side, proposition| pair.side(side).name_of(DeclarationId::Proposition(proposition));
        let span = |side, proposition| pair.side(side).span_of(DeclarationId::Proposition(proposition));
        let [old_names, new_names] = [pair.old, pair.new]
            .map(|program| Names::all(program, program.propositions.iter().map(|it| it.claim.name)));
        let namesake = |side: Side, proposition: PropositionId| {
            let [from, to] =
                if side == Side::Old { [&old_names, &new_names] } else { [&new_names, &old_names] };
            names::namesake(from, to, proposition.index(), Lang::Ru).map(|at| PropositionId(at as u32))
        };
        let mut restatements = Vec::new();
        for old in all(Side::Old) {
            let mut new = namesake(Side::Old, old);
            if !self.covers(Some(span(Side::Old, old)), new.map(|new| span(Side::New, new))) {
                continue;
            }
            let mut notes = Notes::public(findings, name(Side::Old, old));
            if let Some(name) =
                new.and_then(|new| old_names[old.index()].moved_from(new_names[new.index()], &new_names))
            {
                notes.add(Class::Weakened, Bump::Major, Change::MovedName { name: name.to_owned() });
            }
            let mut doubt = None;
            for renamed in all(Side::New).filter(|new| namesake(Side::New, *new).is_none()) {
                match new.is_none().then(|| self.loss(old, renamed, Side::Old)) {
                    Some(None) => new = Some(renamed),
                    Some(Some((_, Answer::Unknown(why)))) if self.cut_short.is_some() => doubt = Some(why),
                    _ => {}
                }
            }
            let Some(new) = new else {
                match doubt {
                    Some(reason) => notes.doubt(Change::Gone { kind: kind() }, reason),
                    None => notes.add(Class::Weakened, Bump::Major, Change::Gone { kind: kind() }),
                }
                continue;
            };
            let loss = self.loss(old, new, Side::Old);
            restatements.push(Restatement { old, new, is_weaker: loss.is_some() });
            if let Some((change, answer)) = loss {
                notes.weakened_unless(change, answer);
            } else if let Some((_, answer)) = self.loss(old, new, Side::New) {
                notes.unless_yes((Class::Stricter, Bump::Minor, Change::StrongerProposition), answer);
            }
        }
        for new in all(Side::New).filter(|new| self.covers(None, Some(span(Side::New, *new)))) {
            if namesake(Side::New, new).is_none() && !restatements.iter().any(|it| it.new == new) {
                let mut notes = Notes::public(findings, name(Side::New, new));
                notes.add(Class::Added, Bump::Minor, Change::New { kind: kind() });
            }
        }
        restatements
    }

    /// What the proposition of `side` says and the other may not. Nobody calls a proposition, so its
    /// variables may change places or names.
    fn loss(&mut self, old: PropositionId, new: PropositionId, side: Side) -> Option<(Change, Answer)> {
        let mut first = None;
        for signature in self.pairings(DeclarationId::Proposition(old), DeclarationId::Proposition(new)) {
            let excess = self.excess(&signature.from(side.other()));
            first.get_or_insert(excess.or_else(|| self.lost_to_inner_guards(&signature.from(side)))?);
        }
        first
    }

    /// What the new proposition of `signature` says and the old one may not.
    fn excess(&mut self, signature: &Signature) -> Option<(Change, Answer)> {
        let is_word_for_word = signature.is_restated_word_for_word();
        if is_word_for_word && signature.has_no_wider_binder() {
            return None;
        }
        let covered = self.is_covered(signature);
        let is_evident = is_word_for_word && covered.is_yes();
        let mut implied = if is_evident { Answer::Yes } else { self.is_implied(signature, Hiding::Values) };
        let others = [Hiding::Functions, Hiding::ValuesInGuards];
        if !implied.is_yes() && others.into_iter().any(|hiding| self.is_implied(signature, hiding).is_yes()) {
            implied = Answer::Yes;
        }
        // A claim that calls nothing follows from anything, if it is true.
        let is_bare = named(signature.pair.new, [signature.parts(Side::New).1]).next().is_none();
        let clause = signature.pair.new.claim(signature.declaration(Side::New).claim(0));
        let claim = signature.version(Side::New).text_of(clause);
        match (covered, implied) {
            (Answer::Yes, Answer::Yes) => None,
            (_, Answer::Yes) if !is_bare => None,
            // A variable that only the other one has was tried at one value, and another might do.
            _ if signature.variables.iter().any(|variable| variable.new.is_none()) => {
                let reason = Bilingual::new("у него другие переменные", "it has other variables");
                Some((Change::WeakerProposition { claim }, Answer::Unknown(reason)))
            }
            (covered @ Answer::No(_), _) | (covered, Answer::Yes) => {
                Some((Change::NarrowerProposition, covered))
            }
            (_, implied) => Some((Change::WeakerProposition { claim }, implied)),
        }
    }

    /// Whether the old binders and guards let through every value that the new ones do.
    fn is_covered(&mut self, signature: &Signature) -> Answer {
        let count = signature.variables.len();
        let guards = |question: &mut Question, side| {
            let copies = signature.parts(side).0.into_iter().map(|it| signature.own_copy(question, side, it));
            let copies = copies.collect::<Option<_>>()?;
            Some(question.all(copies))
        };
        let mut question = signature.question(count);
        let Some(premise) = guards(&mut question, Side::New) else { return Answer::types_differ() };
        question.suppose(premise);
        let mut is_exact = true;
        let types = signature.old_types(&mut question, count, &mut is_exact);
        let mut whole = question.clone();
        let prepared = match guards(&mut whole, Side::Old) {
            Some(guards) => (whole.all(vec![types, guards]), whole),
            None => {
                is_exact &= signature.is_restated_word_for_word();
                (types, question)
            }
        };
        match self.ask(Some(prepared)) {
            Answer::Yes if !is_exact => Answer::types_differ(),
            answer => answer,
        }
    }

    /// Whether the new proposition follows from the old one.
    fn is_implied(&mut self, signature: &Signature, hiding: Hiding) -> Answer {
        let count = signature.variables.len();
        let mut question = signature.question(count);
        let mut is_exact = true;
        let types = signature.old_types(&mut question, count, &mut is_exact);
        let mut formula = |side| {
            let callee = |function, in_guard| signature.hidden(side, function, in_guard, hiding);
            signature.formula(&mut question, side, &callee)
        };
        let formulas = formula(Side::Old).and_then(|old| Some((old, formula(Side::New)?)));
        self.ask(formulas.filter(|_| is_exact).map(|(old, new)| {
            let premise = question.implies(types, old);
            question.suppose(premise);
            (new, question)
        }))
    }
}
