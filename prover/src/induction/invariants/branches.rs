//! Takes a statement apart where a call is given one of several lists, so that no query has to speak of them all.

use flang_kernel::encode::{Inlining, Statement};
use flang_kernel::logic::{Op, Term};
use flang_kernel::rules::{Fact, LemmaId};

use super::engine::{DIRECT, Engine, Setting};
use super::pool::flatten;
use super::shapes::{Call, is_inductive, literals};

const MAX_BRANCHES: usize = 32;

impl Engine<'_, '_, '_> {
    /// With no induction of its own. The first parameters of `statement` are the goal's.
    pub fn prove_by_branches(&mut self, statement: &Statement, nesting: usize) -> Option<LemmaId> {
        let logic = self.logic;
        let mut pending = vec![statement.map(logic, |it| flatten(self.view, it))];
        let mut branches = Vec::new();
        while let Some(branch) = pending.pop() {
            let Some(condition) =
                self.choice(branch.conclusion).filter(|_| branches.len() + pending.len() < MAX_BRANCHES)
            else {
                branches.push(branch);
                continue;
            };
            for truth in [false, true] {
                let mut taken = branch.map(logic, |it| logic.replace(it, condition, logic.bool(truth)));
                taken.premises.extend(literals(logic, if truth { condition } else { logic.not(condition) }));
                pending.push(taken);
            }
        }
        if branches.len() == 1 {
            return self.prove(statement, &DIRECT, Setting::GOAL, nesting);
        }
        let mut facts = self.open(statement, DIRECT, Inlining::Flat);
        for branch in branches {
            let is_plain = logic.as_bool(branch.conclusion) == Some(true)
                || branch.premises.contains(&branch.conclusion);
            if !is_plain {
                let lemma = self.prove(&branch, &DIRECT, Setting::GOAL, nesting)?;
                facts.add(&self.checker, Fact::Instance(lemma, facts.scheme.variables().to_vec()), 0);
            }
        }
        self.conclude(facts)
    }

    /// A condition that decides which call made a list that another call in `formula` reads.
    fn choice(&self, formula: Term) -> Option<Term> {
        let logic = self.logic;
        let calls = logic.subterms(&[formula]).into_iter().rev().filter_map(|it| Call::of(logic, it));
        let mut read = calls.flat_map(|call| call.args).filter(|arg| is_inductive(logic, &logic.sort(*arg)));
        read.find_map(|arg| {
            let operands = logic.operands(Op::Ite, arg)?;
            let mut made =
                logic.subterms(&operands[1..]).into_iter().filter(|it| logic.sort(*it) == logic.sort(arg));
            made.any(|it| Call::of(logic, it).is_some()).then_some(operands[0])
        })
    }
}
