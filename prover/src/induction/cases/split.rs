//! Case analysis.

use flang_kernel::logic::{Head, Op, Sort, Term};
use flang_kernel::rules::{Case, InductionChecker, InductionProof, InductionScheme, Measure, Order};
use rustc_hash::FxHashSet;

use super::View;
use super::egraph::{EGraph, Explanation, Id, Reason};
use super::instances::Hypothesis;
use super::relevancy::{OpenCondition, Relevancy};
use super::rule::Rule;

/// What one query costs apart from the solver's own count, and what a unit of that count costs.
pub const QUERY_WORK: u64 = 250_000;
pub const SOLVER_UNIT_WORK: u64 = 15;
const MAX_DEPTH: usize = 40;
const MAX_SOLVER_FAILURES: usize = 5;

/// How far a case analysis goes.
#[derive(Clone, Copy, Debug)]
pub struct SplitLimits {
    /// For the splits on the way to any one case. The cheapest split costs 1.
    pub cost: usize,
    pub cases: usize,
    /// For each query. Zero keeps the solver out.
    pub solver: u32,
}

struct Analysis<'a, 'g, 'l, 'p> {
    checker: &'a mut InductionChecker<'l, 'p>,
    rules: &'a [Rule],
    hypothesis: Hypothesis<'a>,
    limits: SplitLimits,
    path: Vec<Term>,
    cases: Vec<Case>,
    /// How much the solver had to go on, each time that it failed on the way to this case.
    solver_failures: Vec<usize>,
    stuck: Vec<EGraph<'g, 'p>>,
}

struct Split {
    conditions: Vec<Term>,
    cost: usize,
}

/// A proof of the statement of `scheme`; or the graphs on the way to a case that stayed open.
pub fn prove_by_cases<'g, 'p>(
    view: &'g View<'g, 'p>,
    checker: &mut InductionChecker<'_, 'p>,
    rules: &[Rule],
    scheme: InductionScheme,
    limits: SplitLimits,
) -> Result<InductionProof, Vec<EGraph<'g, 'p>>> {
    let logic = view.logic;
    let statement = view.normalise_statement(scheme.statement());
    let mut graph = EGraph::new(view);
    for supposed in [logic.not(statement.conclusion)].iter().chain(&statement.premises) {
        let id = graph.add(logic.instantiate(*supposed, scheme.variables()), 0);
        graph.roots.push(id);
        graph.decide(id, true, Reason::default);
    }
    for rule in rules.iter().filter(|rule| rule.is_step && rule.statement.params == statement.params) {
        graph.assume_at(rule, scheme.variables().to_vec(), 0);
    }
    let hypothesis = Hypothesis::new(view, &scheme, &statement);
    let mut analysis = Analysis {
        checker,
        rules,
        hypothesis,
        limits,
        path: Vec::new(),
        cases: Vec::new(),
        solver_failures: Vec::new(),
        stuck: Vec::new(),
    };
    let closed = analysis.close(graph);
    let Analysis { cases, mut stuck, .. } = analysis;
    stuck.reverse();
    let mut facts = closed.ok_or(stuck)?.facts;
    let mut seen = FxHashSet::default();
    facts.retain(|fact| seen.insert(fact.clone()));
    Ok(InductionProof { scheme, cases, facts })
}

impl<'g, 'p> Analysis<'_, 'g, '_, 'p> {
    fn close(&mut self, mut graph: EGraph<'g, 'p>) -> Option<Explanation> {
        graph.saturate(&self.hypothesis, self.rules);
        if let Some(explanation) = graph.explanation() {
            return Some(explanation);
        }
        let solver_failures = self.solver_failures.len();
        let closed = self.split(&graph);
        self.solver_failures.truncate(solver_failures);
        if closed.is_none() {
            self.stuck.push(graph);
        }
        closed
    }

    fn split(&mut self, graph: &EGraph<'g, 'p>) -> Option<Explanation> {
        let relevancy = Relevancy::of(graph);
        let depth = self.path.len();
        if graph.view.is_exhausted() || depth > MAX_DEPTH {
            return None;
        }
        let first_split = (depth == 0).then(|| self.first_split(graph)).flatten();
        let open = relevancy.open_conditions.iter();
        let cheapest = || open.filter_map(|need| split_for(graph, need)).min_by_key(|it| it.cost);
        let is_first_split = first_split.is_some();
        let split =
            first_split.or_else(cheapest).filter(|split| graph.split_cost + split.cost <= self.limits.cost);
        // A query costs as much as many splits, so it waits until the cheap ones are made.
        let is_due = split.as_ref().is_none_or(|split| split.cost > 1 || graph.split_cost % 4 == 3);
        if !is_first_split && is_due && self.solver_closes(graph, &relevancy) {
            return Some(Explanation { facts: Vec::new(), decisions: (1 << depth) - 1 });
        }
        let split = split?;

        let mut all = Explanation::default();
        let cases_before = self.cases.len();
        for condition in split.conditions {
            self.limits.cases = self.limits.cases.checked_sub(1)?;
            let mut case = graph.clone();
            let first_case = self.cases.len();
            graph.view.charge(3 * graph.enodes.len() as u64);
            case.split_cost += split.cost;
            let id = case.add(condition, 0);
            case.roots.push(id);
            case.decide(id, true, || Reason { decision: Some(depth), ..Reason::default() });
            self.retire_whole(&mut case, condition);
            self.path.push(condition);
            let closed = self.close(case);
            self.path.pop();
            let closed = closed?;
            // A contradiction that does not use this split holds in the other cases too.
            if closed.decisions >> depth & 1 == 0 {
                self.cases.drain(cases_before..first_case);
                return Some(closed);
            }
            all.facts.extend(closed.facts);
            all.decisions |= closed.decisions & !(1 << depth);
        }
        Some(all)
    }

    /// The split with which the induction starts.
    fn first_split(&self, graph: &EGraph) -> Option<Split> {
        let logic = graph.view.logic;
        let scheme = self.hypothesis.scheme;
        let conditions = match scheme.order() {
            Order::FromEnd(_) => scheme.endings(logic)?.to_vec(),
            Order::Descending(measures) => match measures.first()? {
                Measure::Part(position) => constructor_cases(graph, scheme.variables()[*position]),
                _ => return None,
            },
        };
        Some(Split { conditions, cost: 0 })
    }

    /// A list that was taken apart from its end is from then on seen as its parts.
    fn retire_whole(&self, graph: &mut EGraph, condition: Term) {
        let scheme = self.hypothesis.scheme;
        if scheme.endings(graph.view.logic).is_some_and(|endings| endings[1] == condition)
            && let Some(id) = graph.find(condition)
            && let [list, parts] = graph.enodes[id].args[..]
        {
            graph.enodes[list].reduct = Some(parts);
        }
    }

    fn solver_work(&self) -> u64 {
        self.checker.queries * QUERY_WORK + self.checker.solver.spent() * SOLVER_UNIT_WORK
    }

    fn solver_closes(&mut self, graph: &EGraph, relevancy: &Relevancy) -> bool {
        let work = relevancy.work_for_solver(graph);
        if self.limits.solver == 0
            || self.solver_failures.len() >= MAX_SOLVER_FAILURES
            || work == 0
            || self.solver_failures.last() == Some(&work)
        {
            return false;
        }
        let facts = graph.facts.iter().filter_map(|reason| reason.fact.clone()).collect();
        let case = Case { conditions: self.path.clone(), facts };
        let before = self.solver_work();
        let is_closed = self.checker.rules_out(self.hypothesis.scheme, &case, self.limits.solver).is_some();
        graph.view.charge(self.solver_work() - before);
        self.solver_failures.extend((!is_closed).then_some(work));
        self.cases.extend(is_closed.then_some(case));
        is_closed
    }
}

fn constructor_cases(graph: &EGraph, scrutinee: Term) -> Vec<Term> {
    let logic = graph.view.logic;
    let sort = logic.sort(scrutinee);
    if sort == Sort::Text {
        return vec![logic.is_empty(scrutinee), logic.not(logic.is_empty(scrutinee))];
    }
    sort.constructors(logic.program).into_iter().map(|ctor| logic.is(ctor, scrutinee)).collect()
}

fn split_for(graph: &EGraph, need: &OpenCondition) -> Option<Split> {
    let logic = graph.view.logic;
    let atom = &graph.enodes[need.atom];
    let remoteness = usize::from(need.is_remote) * 2 + atom.generation.saturating_sub(1) * 2;
    let Head::Is(_) = atom.node.head else {
        let depth = atom.args.iter().map(|arg| text_depth(graph, *arg)).max().unwrap_or(0);
        let is_joined = |arg: &Id| graph.enodes[*arg].node.head == Head::Op(Op::Concat);
        let remoteness = remoteness + 4 * usize::from(atom.args.iter().any(is_joined));
        let conditions = vec![atom.term, logic.not(atom.term)];
        return Some(Split { conditions, cost: 1 + remoteness + 6 * depth });
    };
    let scrutinee = &graph.enodes[atom.args[0]];
    let is_recursive = match &scrutinee.node.sort {
        Sort::List(_) => true,
        sort => sort.parts(logic.program)?.contains(sort),
    };
    let has_begun = graph.enodes[need.by].args.iter().any(|arg| graph.value(*arg).is_some());
    let is_choice =
        |id: Id| graph.enodes[id].node.head == Head::Op(Op::Ite) && graph.enodes[id].reduct.is_none();
    let members = || graph.members(atom.args[0]);
    let cost = match graph.depth_in_variable(atom.args[0]) {
        // It is better to find out which way the choice goes.
        None if members().any(is_choice) => 12,
        None if is_recursive && is_choice(need.by) => 3,
        _ if !is_recursive => 1,
        Some(depth) if has_begun => 2 + 3 * depth,
        // A test whose outcome is known seldom needs its arguments taken apart as well.
        Some(depth) if graph.truth(need.by).is_some() && graph.split_cost > 0 => 6 + 3 * depth,
        Some(depth) => 3 + 3 * depth,
        None => 6 + 4 * members().map(|member| graph.selections(member).0).min().unwrap_or(0),
    };
    Some(Split { conditions: constructor_cases(graph, scrutinee.term), cost: cost + remoteness })
}

/// How many times a text has been cut.
fn text_depth(graph: &EGraph, id: Id) -> usize {
    let is_cut = |id: &Id| graph.enodes[*id].node.head == Head::Op(Op::Slice);
    std::iter::successors(Some(id).filter(is_cut), |it| Some(graph.enodes[*it].args[0]).filter(is_cut))
        .count()
}
