//! Propositions, compared by implication.
//!
//! Two true propositions imply each other, however little one says. So the calls of the program's
//! functions stand for any values, and only constants and changed predicates are looked into.

use super::Review;
use super::contracts::{note, types_differ};
use super::correspondence::Side;
use super::finding::{Bump, Change, Class, Finding, Notes};
use super::question::Answer;
use super::signature::Signature;
use crate::core::{Connective, ExprKind, FunctionId, Owner, Slot, StatementId, Type};
use crate::diagnostic::Bilingual;

impl Review<'_, '_> {
    /// Returns the pairs of propositions that are versions of one another.
    pub(super) fn compare_statements(
        &mut self,
        findings: &mut Vec<Finding>,
    ) -> Vec<(StatementId, StatementId)> {
        let (pair, kind) = (self.pair, || Bilingual::new("утверждение", "proposition"));
        let all = |side| (0..pair.side(side).statements.len() as u32).map(StatementId);
        let name = |side, statement| pair.side(side).name_of(Owner::Statement(statement));
        let namesake = |side: Side, statement| {
            all(side.other()).find(|other| name(side.other(), *other) == name(side, statement))
        };
        let mut pairs = Vec::new();
        for old in all(Side::Old).filter(|old| self.covers(pair.old[*old].claim.span)).collect::<Vec<_>>() {
            let mut unnamed = all(Side::New).filter(|new| namesake(Side::New, *new).is_none());
            let new = namesake(Side::Old, old).or_else(|| {
                unnamed.find(|new| {
                    matches!(
                        self.implied(
                            &Signature::of(self, Owner::Statement(old), Owner::Statement(*new)),
                            Side::Old
                        ),
                        Answer::Yes
                    )
                })
            });
            let mut notes = Notes { findings, name: name(Side::Old, old).to_owned(), is_public: true };
            let Some(new) = new else {
                notes.add(Class::Weakened, Bump::Major, Change::Gone { kind: kind() });
                continue;
            };
            pairs.push((old, new));
            let signature = Signature::of(self, Owner::Statement(old), Owner::Statement(new));
            let claim = self.old.text(pair.old[pair.old[old].claim.condition].span);
            if !note(
                &mut notes,
                (Class::Weakened, Bump::Major, Change::WeakerStatement { claim }),
                self.implied(&signature, Side::Old),
            ) {
                note(
                    &mut notes,
                    (Class::Stricter, Bump::Minor, Change::StrongerStatement),
                    self.implied(&signature, Side::New),
                );
            }
        }
        for new in all(Side::New)
            .filter(|new| self.covers(pair.new[*new].claim.span) && !pairs.iter().any(|(_, it)| it == new))
        {
            Notes { findings, name: name(Side::New, new).to_owned(), is_public: true }.add(
                Class::Added,
                Bump::Minor,
                Change::New { kind: kind() },
            );
        }
        pairs
    }

    /// The name in the new program of a function with parameters that both programs have.
    fn shared_name(&self, side: Side, function: FunctionId) -> Option<String> {
        let (_, new) = self
            .functions
            .iter()
            .find(|(old, new)| function == if side == Side::Old { *old } else { *new })?;
        (self.pair.new[*new].scope.arity > 0).then(|| self.pair.new.name(self.pair.new[*new].name).to_owned())
    }

    /// Whether the proposition of `side` follows from the other one.
    fn implied(&mut self, signature: &Signature, side: Side) -> Answer {
        let pair = self.pair;
        let is_changed_predicate = |(old, new): &&(FunctionId, FunctionId)| {
            pair.new[*new].returns == Type::Bool
                && pair.fingerprint_of_body(Side::Old, *old) != pair.fingerprint_of_body(Side::New, *new)
        };
        let changed: Vec<_> = self.functions.iter().filter(is_changed_predicate).copied().collect();
        match self.implied_with(signature, side, &[]) {
            Answer::Yes if !changed.is_empty() => self.implied_with(signature, side, &changed),
            answer => answer,
        }
    }

    /// Each side has its own body for the functions in `opened`.
    fn implied_with(
        &mut self,
        signature: &Signature,
        side: Side,
        opened: &[(FunctionId, FunctionId)],
    ) -> Answer {
        let pair = self.pair;
        let subject = |side, function| {
            let is_opened =
                opened.iter().any(|(old, new)| function == if side == Side::Old { *old } else { *new });
            self.shared_name(side, function).filter(|_| !is_opened)
        };
        let roots = |side: Side| {
            let (program, guards) = (pair.side(side), signature.scope(side).requires.iter());
            let claims =
                program.claims_of(signature.owner(side)).into_iter().map(|claim| program.claim(claim));
            guards.chain(claims).map(|clause| clause.condition).collect::<Vec<_>>()
        };
        let prints = |side| {
            let print = |root| {
                pair.fingerprint(side, root, &signature.slots(side), &|function| subject(side, function))
            };
            roots(side).into_iter().map(print).collect::<Option<Vec<_>>>()
        };
        let count = signature.variables.len();
        let is_covered = |position: usize| {
            let own = signature.variables[position].on(side.other());
            own.is_none_or(|(_, ty)| {
                pair.holds_all(side.other(), ty, &signature.input_type(position, side), &mut Vec::new())
            })
        };
        if !signature.retyped.is_empty() {
            return types_differ();
        } else if prints(side).is_some_and(|own| Some(own) == prints(side.other()))
            && (0..count).all(is_covered)
        {
            return Answer::Yes;
        }

        let (mut question, mut is_exact) = (signature.question(side, count), true);
        let mut formulas = Vec::new();
        for each in [side.other(), side] {
            let typed = signature
                .variables
                .iter()
                .enumerate()
                .filter_map(|(at, variable)| Some((at, variable.on(each)?.1)));
            let mut parts: Vec<_> = typed
                .map(|(at, ty)| {
                    Some(question.fits(
                        each,
                        ty,
                        (Slot(at as u32), &signature.input_type(at, side)),
                        &mut is_exact,
                    ))
                })
                .collect();
            parts.extend(
                roots(each)
                    .into_iter()
                    .map(|root| signature.at(each, &subject, |place| question.copy(place, root))),
            );
            let Some(parts) = parts.into_iter().collect::<Option<Vec<_>>>().filter(|_| is_exact) else {
                return types_differ();
            };
            let implies = |right, left| {
                question.add(ExprKind::Logic { connective: Connective::Implies, left, right }, Type::Bool)
            };
            formulas.extend(parts.into_iter().rev().reduce(implies));
        }
        question.suppose(formulas[0]);
        match question.ask(None, formulas[1], signature.type_params(), self.options.effort, self.crew) {
            // A variable that only the other one has was tried at one value, and another might do.
            Answer::No(_) if signature.variables.iter().any(|variable| variable.on(side).is_none()) => {
                Answer::Unknown(Bilingual::new("у него другие переменные", "it has other variables"))
            }
            answer => answer,
        }
    }
}
