//! Following a derivation. **Trusted:** each goal comes from the program, and the derivation only says
//! which rules to apply to it.

use flang_lang::ir::{DeclarationId, FunctionId, Program, Type};
use flang_lang::termination::Termination;
use flang_solver::{Answer, Solver};

use super::read::Reader;
use super::{Aim, Argued, Derivation, Fact, Lemma, Measure, Method, Order, UnfoldingTrace};
use crate::encode::{Encoder, Expansion, Goal, Property, Statement};
use crate::logic::{Def, Head, Logic, Sort, Term};
use crate::rules::descent;
use crate::rules::{self, Argument, Fold, InductionChecker, InductionScheme, LemmaId};
use crate::smt::Layer;

/// The search stays far below this.
const MOST_UNFOLDINGS: usize = 64;

struct Checker<'c, 'p> {
    encoder: &'c Encoder<'p>,
    lemmas: &'c dyn Fn(FunctionId) -> Vec<Property>,
    solver: &'c mut dyn Solver,
    budget: u32,
}

impl Derivation {
    /// Whether the aim follows from the hypotheses and the lemmas, by what `solver` answers.
    pub fn check(
        &self,
        program: &Program,
        termination: &Termination,
        solver: &mut dyn Solver,
        budget: u32,
    ) -> bool {
        let encoder = &Encoder::new(program, termination);
        let lemmas = &|function| {
            self.lemmas
                .iter()
                .copied()
                .filter(|it| it.declaration() == DeclarationId::Function(function))
                .collect()
        };
        let checker = Checker { encoder, lemmas, solver, budget };
        match (&self.method, self.aim) {
            (Method::Unfolding { trace, terms }, Aim::Property(property)) => {
                self.check_unfolding(checker, property, trace, Reader::new(&encoder.logic, self, terms))
            }
            (Method::Induction(steps), Aim::Property(property)) => {
                self.check_induction(checker, property, steps)
            }
            (Method::Descent(traces), Aim::Termination(function)) => {
                check_descent(checker, termination, function, traces)
            }
            _ => None,
        }
        .is_some()
    }

    fn check_unfolding(
        &self,
        mut checker: Checker,
        aim: Property,
        trace: &UnfoldingTrace<usize>,
        mut reader: Reader,
    ) -> Option<()> {
        let (goal, _) = checker.encoder.goal(aim, &self.hypotheses).ok()?;
        reader.inputs = checker.encoder.logic.variables(&goal.inputs);
        checker.follow(&goal, &trace.try_map(&mut |position| reader.term(position))?)
    }

    fn check_induction(&self, checker: Checker, aim: Property, steps: &[Lemma]) -> Option<()> {
        let (Checker { encoder, lemmas, solver, budget }, no_terms) = (checker, Vec::new());
        let (logic, mut checker, mut ids) =
            (&encoder.logic, InductionChecker::new(encoder, solver, &|| false, lemmas), Vec::new());
        let type_count = |property: Property| logic.program.scope(property.declaration()).type_params.len();
        for step in steps {
            ids.push(match step {
                Lemma::Given { lemma, types } => {
                    let (property, types) =
                        (*self.lemmas.get(*lemma)?, Reader::new(logic, self, &no_terms).types(types)?);
                    (types.len() == type_count(property)).then(|| checker.give(property, &types).ok())??
                }
                Lemma::Argued(argued) => {
                    checker.enter(argument(logic, Reader::new(logic, self, &argued.terms), argued, &ids)?)
                }
            });
        }
        let generic: Vec<_> = (0..type_count(aim) as u32).map(Type::Param).collect();
        checker.confirm(*ids.last()?, &encoder.statement(aim, &generic).ok()?, budget).map(drop)
    }
}

fn check_descent(
    mut checker: Checker,
    termination: &Termination,
    function: FunctionId,
    traces: &[Option<UnfoldingTrace<usize>>],
) -> Option<()> {
    let open = termination.open_recursions().iter().find(|open| open.members[0] == function)?;
    let mut traces = traces.iter();
    let encoder = checker.encoder;
    let mut proves = |goal: &Goal| {
        let trace = traces.next()?.as_ref()?;
        checker.follow(goal, &trace.try_map(&mut |_| None)?)
    };
    descent(encoder, open, &mut |goal| proves(goal).is_some()).map(drop)
}

impl Checker<'_, '_> {
    fn follow(&mut self, goal: &Goal, trace: &UnfoldingTrace<Term>) -> Option<()> {
        let (encoder, lemmas, logic) = (self.encoder, self.lemmas, &self.encoder.logic);
        let mut expansion = Expansion::within_size(encoder, lemmas, goal, trace.inlining).ok()?;
        if !trace.folds.is_empty() {
            let mut strengthened = expansion.goal(&goal.inputs);
            for written in &trace.folds {
                let fold = Fold::of(logic, written.fold)
                    .filter(|fold| fold.value() == written.fold)
                    .filter(|_| logic.has_only_params(written.fold, &[]))?;
                let is_invariant = |term: &Term| {
                    logic.sort(*term) == Sort::Bool
                        && logic.has_only_params(*term, &[logic.sort(written.fold), Sort::Integer])
                };
                written.invariants.iter().all(is_invariant).then_some(())?;
                let mut traces = written.traces.iter();
                let mut follows =
                    |goal: &Goal| traces.next().filter(|trace| self.follow(goal, trace).is_some()).cloned();
                let (facts, _) = fold.facts(logic, &strengthened, written.invariants.clone(), &mut follows);
                strengthened.assumptions.extend(facts);
            }
            expansion = Expansion::within_size(encoder, lemmas, &strengthened, trace.inlining).ok()?;
        }
        expansion.saturate().ok()?;
        for _ in 0..trace.unfoldings.min(MOST_UNFOLDINGS) {
            expansion.unfold().and_then(|()| expansion.saturate()).ok()?;
        }
        let formula = expansion.negation();
        let is_refuted = logic.as_bool(logic.and(formula.iter().copied())) == Some(false)
            || Layer::for_formula(logic, &formula).into_iter().any(|layer| {
                let query = layer.query(logic, &formula, &[], self.budget);
                query.is_ok_and(|query| self.solver.solve(&query, &|| false) == Answer::Unsatisfiable)
            });
        is_refuted.then_some(())
    }
}

/// `earlier` are the lemmas that it may cite.
fn argument(logic: &Logic, mut reader: Reader, argued: &Argued, earlier: &[LemmaId]) -> Option<Argument> {
    let params = reader.sorts(&argued.params)?;
    let is_formula = |term: &Term| logic.sort(*term) == Sort::Bool;
    let mut formula = |position: &usize| reader.template(*position, &params).filter(is_formula);
    let premises = argued.premises.iter().map(&mut formula).collect::<Option<_>>()?;
    let statement = Statement { conclusion: formula(&argued.conclusion)?, premises, params: params.clone() };
    let mut measure = |measure: &Measure| match *measure {
        Measure::Part(position) => params.get(position).map(|_| rules::Measure::Part(position)),
        Measure::Falling(term) => reader.template(term, &params).map(rules::Measure::Falling),
        Measure::Rising(term) => reader.template(term, &params).map(rules::Measure::Rising),
    };
    let order = match &argued.order {
        Order::Descending(all) => {
            rules::Order::Descending(all.iter().map(&mut measure).collect::<Option<_>>()?)
        }
        Order::FromEnd(position) => {
            params.get(*position)?.item().map(|_| rules::Order::FromEnd(*position))?
        }
    };
    let scheme = InductionScheme::open(logic, &statement, order);
    reader.inputs = scheme.all_variables(logic);

    let mut cases = Vec::new();
    for case in &argued.cases {
        let conditions = values(&mut reader, &case.conditions).filter(|all| all.iter().all(is_formula))?;
        cases.push(rules::Case { conditions, facts: facts(logic, &mut reader, &case.facts, earlier)? });
    }
    Some(Argument { scheme, cases, facts: facts(logic, &mut reader, &argued.facts, earlier)? })
}

fn values(reader: &mut Reader, positions: &[usize]) -> Option<Vec<Term>> {
    positions.iter().map(|position| reader.value(*position)).collect()
}

fn facts(
    logic: &Logic,
    reader: &mut Reader,
    written: &[Fact],
    earlier: &[LemmaId],
) -> Option<Vec<rules::Fact>> {
    let call = |term: Term| -> Option<(Def, Vec<Term>)> {
        let node = logic.node(term);
        if let Head::Call(def) = node.head { Some((def, node.args.clone())) } else { None }
    };
    let fact = |fact: &Fact| {
        Some(match fact {
            Fact::Equation(term) => {
                call(reader.value(*term)?).map(|(def, args)| rules::Fact::Equation(def, args))?
            }
            Fact::Membership { call: term, item } => {
                let (def, args) = call(reader.value(*term)?).filter(|(_, args)| !args.is_empty())?;
                rules::Fact::Membership(def, args, values(reader, item.as_slice())?.pop())
            }
            Fact::Instance { lemma, args } => {
                rules::Fact::Instance(*earlier.get(*lemma)?, values(reader, args)?)
            }
            Fact::Hypothesis(args) => rules::Fact::Hypothesis(values(reader, args)?),
        })
    };
    written.iter().map(fact).collect()
}
