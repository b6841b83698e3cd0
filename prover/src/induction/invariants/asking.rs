//! Puts facts to the solver, and shows it less where they are too much for it.

use flang_kernel::encode::{Inlining, Statement};
use flang_kernel::logic::{Callee, Constant, Head, ListFunction, Logic, Op, Sort, Term};
use flang_kernel::rules::{Case, Fact, Order};
use flang_kernel::smt::NumberEncoding;
use flang_lang::ir::Arithmetic;
use flang_solver::{Answer, Datum};
use rustc_hash::FxHashSet;

use super::engine::{Engine, Setting};
use super::facts::Facts;
use super::pool::Entry;
use super::shapes::Call;
use crate::induction::cases::{QUERY_WORK, SOLVER_UNIT_WORK};

/// What it costs to put one term of a query to the solver.
const TERM_WORK: u64 = 800;
/// A query with more facts or terms is first asked without the claims of the program.
const MANY_FACTS: usize = 120;
const MANY_TERMS: usize = 400;
/// A query with so many costly terms is first asked with those hidden.
const MANY_COSTLY: usize = 8;
/// A longer literal is a table.
const MAX_PLAIN_TEXT: usize = 8;

pub enum Reply {
    Refuted,
    /// With the truth of each probe. The facts may allow more than the program does.
    Model(Vec<bool>),
    OverBudget,
}

impl<'e, 'p> Engine<'e, '_, 'p> {
    /// Whether `facts` contradict each other. `probes` are over the scheme's variables.
    ///
    /// An invariant about lengths does not care what is packed into a byte, so the costly terms may be hidden.
    /// If that is what settles it, `facts` say so afterwards.
    pub fn ask(&mut self, facts: &mut Facts, probes: &[Term]) -> Reply {
        let logic = self.logic;
        let flags: Vec<_> = probes.iter().map(|probe| logic.variable(logic.sort(*probe))).collect();
        let conditions = flags.iter().zip(probes).map(|(flag, probe)| logic.equal(*flag, *probe)).collect();
        let mut case = Case { conditions, facts: facts.facts.clone() };
        let Some(exact) = self.checker.negation(&facts.scheme, &case) else { return Reply::OverBudget };
        let costly = costly_terms(logic, &exact);
        let is_coarse_first = !costly.is_empty() && self.prefers_coarse || costly.len() >= MANY_COSTLY;
        if !is_coarse_first {
            match self.solve(&exact, &flags) {
                Reply::OverBudget if !costly.is_empty() => {}
                reply => return reply,
            }
        }
        case.facts.extend(costly.into_iter().map(Fact::Opaque));
        let coarse = self
            .checker
            .negation(&facts.scheme, &case)
            .map_or(Reply::OverBudget, |it| self.solve(&it, &flags));
        let reply = match coarse {
            Reply::Refuted => {
                facts.facts = case.facts;
                coarse
            }
            _ if !is_coarse_first || self.prefers_coarse && !probes.is_empty() => coarse,
            _ => match self.solve(&exact, &flags) {
                Reply::OverBudget => coarse,
                reply => return reply,
            },
        };
        self.prefers_coarse |= !matches!(reply, Reply::OverBudget);
        reply
    }

    fn solve(&mut self, formula: &[Term], flags: &[Term]) -> Reply {
        let Self { view, logic, .. } = *self;
        if logic.as_bool(logic.and(formula.iter().copied())) == Some(false) {
            return Reply::Refuted;
        }
        let mut encodings = NumberEncoding::for_formula(logic, formula);
        encodings.retain(|it| match it {
            NumberEncoding::Reals => NumberEncoding::has_fractions(logic, formula),
            other => *other != NumberEncoding::Floats,
        });
        let mut reply = Reply::OverBudget;
        for encoding in encodings.into_iter().filter(|_| !view.is_exhausted()) {
            let before = self.checker.solver.spent();
            let stops = || view.is_exhausted();
            // Once one encoding has a model, the next seldom has none.
            let budget = if matches!(reply, Reply::Model(_)) { self.budget / 3 } else { self.budget };
            let Ok(answer) = encoding.solve(logic, formula, flags, budget, self.checker.solver, &stops)
            else {
                break;
            };
            let size = logic.subterms(formula).len() as u64;
            view.charge(
                QUERY_WORK + TERM_WORK * size + (self.checker.solver.spent() - before) * SOLVER_UNIT_WORK,
            );
            match answer {
                Answer::Unsatisfiable => return Reply::Refuted,
                Answer::Satisfiable(values) => {
                    reply = Reply::Model(values.iter().map(|it| *it != Datum::Bool(false)).collect());
                }
                Answer::Unknown(_) => {}
            }
        }
        reply
    }

    /// Asks about `statement`, and gives the facts that were asked about. `probes` are over its parameters.
    ///
    /// The claims of the program can cost a proof only by making the query too large or too hard. Then it is
    /// also asked without them, and with them in place of the bodies.
    pub fn ask_with_care(
        &mut self,
        statement: &Statement,
        order: &Order,
        setting: Setting,
        probes: &[Term],
    ) -> (Facts<'e, 'p>, Reply) {
        let ask = |engine: &mut Self, mut facts: Facts<'e, 'p>| {
            let here = |probe: &Term| engine.logic.instantiate(*probe, facts.scheme.variables());
            let probes: Vec<_> = probes.iter().map(here).collect();
            let reply = engine.ask(&mut facts, &probes);
            (facts, reply)
        };
        let full = self.gather_with_laws(statement, order, setting);
        if !full.has_claims {
            return ask(self, full);
        }
        let without_claims =
            |it: &mut Self| ask(it, it.gather(statement, order, Setting { has_claims: false, ..setting }));
        let has_contracts = self.has_contracts(&full);
        // Where bodies multiply unknowns, their claims are much the cheaper thing to go by.
        let is_product = |it: &Entry| is_product(self.logic, it.term);
        if has_contracts && full.pool.entries.iter().any(is_product) {
            let closed = ask(
                self,
                self.gather(statement, order, Setting { inlining: Inlining::Contracts, ..setting }),
            );
            if matches!(closed.1, Reply::Refuted) || matches!(closed.1, Reply::Model(_)) && !probes.is_empty()
            {
                return closed;
            }
        }
        let is_large = full.facts.len() > MANY_FACTS || full.pool.entries.len() > MANY_TERMS;
        let mut lean = is_large.then(|| without_claims(self));
        if let Some(proved) = lean.take_if(|(_, reply)| matches!(reply, Reply::Refuted)) {
            return proved;
        }
        // A proof seldom costs much, while a model of so many facts takes all that it is given.
        let budget = self.budget;
        self.budget /= if lean.is_some() { 3 } else { 1 };
        let mut answer = ask(self, full);
        let is_open = |(facts, reply): &(Facts, Reply)| match reply {
            Reply::Refuted => false,
            Reply::Model(_) => facts.is_full(),
            Reply::OverBudget => true,
        };
        if is_open(&answer) && has_contracts {
            answer = ask(
                self,
                self.gather(statement, order, Setting { inlining: Inlining::Contracts, ..setting }),
            );
        }
        self.budget = budget;
        if !is_open(&answer) && (matches!(answer.1, Reply::Refuted) || answer.0.inlining() == Inlining::Flat)
        {
            return answer;
        }
        match lean.unwrap_or_else(|| without_claims(self)) {
            (_, Reply::OverBudget) => answer,
            lean => lean,
        }
    }

    /// Whether `facts` have a call that can be either inlined or left to its claims.
    pub fn has_contracts(&self, facts: &Facts) -> bool {
        let is_contracted =
            |call: &Call| matches!(call.callee, Callee::Function(it, _) if self.contracted.contains(&it));
        facts.calls(usize::MAX).iter().any(|(_, call)| is_contracted(call) && !self.view.recurses(call.def))
    }
}

/// Whether `term` multiplies two unknowns.
fn is_product(logic: &Logic, term: Term) -> bool {
    let factors = logic.operands(Op::Arithmetic(Arithmetic::Multiply), term);
    factors.is_some_and(|factors| factors.iter().all(|it| logic.as_constant(*it).is_none()))
}

/// The quotients, remainders, bit operations and searches in tables of `formula`, and the numbers worked out from
/// them; but none that is about a length.
fn costly_terms(logic: &Logic, formula: &[Term]) -> Vec<Term> {
    let is_table = |text: &Term| matches!(logic.as_constant(*text), Some(Constant::Text(it)) if it.len() > MAX_PLAIN_TEXT);
    let mut of_lengths = FxHashSet::default();
    let mut costly = Vec::new();
    for term in logic.subterms(formula) {
        let node = logic.node(term);
        let call = Call::of(logic, term);
        let is_length = node.head == Head::Op(Op::TextLength)
            || call.as_ref().is_some_and(|it| it.is(ListFunction::Length));
        let is_numeric = matches!(node.sort, Sort::Number | Sort::Integer);
        if is_length || is_numeric && node.args.iter().any(|arg| of_lengths.contains(arg)) {
            of_lengths.insert(term);
            continue;
        }
        let is_costly = match node.head {
            Head::Op(Op::Arithmetic(_) | Op::Floor)
                if node.sort == Sort::Number && node.args.iter().any(|it| costly.contains(it)) =>
            {
                true
            }
            Head::Op(
                Op::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder) | Op::Bitwise(_) | Op::Shift(_),
            ) => true,
            Head::Op(Op::Arithmetic(Arithmetic::Multiply)) => is_product(logic, term),
            Head::Op(Op::TextContains | Op::IndexOf) => is_table(&node.args[0]),
            _ => call.is_some_and(|it| it.is(ListFunction::Split) && is_table(&it.args[0])),
        };
        costly.extend(is_costly.then_some(term));
    }
    costly
}
