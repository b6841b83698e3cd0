//! Who may call whom.
//!
//! An application is charged to the function that *took* the value, not to the one that applies it.
//! By induction on types, a function that returns whenever its functional arguments do yields only
//! values that return in the same sense, however they are composed and passed on. So a higher-order
//! function has no edges to what it is handed, and using it within itself makes no false cycle.
//!
//! That induction fails for a type that holds a function over itself (see `knots`): whoever opens
//! such a field is charged with every function value in the program.
//!
//! A function from which no application can be reached only builds values, as a generator of a lazy
//! stream does. It is charged with none of them; they pass to those of its users that can apply one.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::negative_occurrences::NegativeOccurrences;
use crate::ir::{DeclarationId, ExprId, ExprKind, FunctionId, Program};

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub caller: FunctionId,
    pub callee: FunctionId,
    pub site: ExprId,
    /// `site` is a call by name, rather than the source of a function value.
    pub is_direct: bool,
    pub in_measure: bool,
}

impl Edge {
    /// Of the caller and the callee.
    pub fn names(&self, program: &Program) -> (String, String) {
        let name = |function: FunctionId| program.name(program[function].name).to_owned();
        (name(self.caller), name(self.callee))
    }
}

pub struct CallGraph {
    /// By caller, in written order.
    edges: Vec<Vec<Edge>>,
}

impl CallGraph {
    pub fn new(program: &Program) -> CallGraph {
        let knots = NegativeOccurrences::new(program);
        // A theorem is never evaluated.
        let hints = program.hints.iter().flat_map(|theorem| theorem.facts.iter().chain(&theorem.measures));
        let hints: BTreeSet<_> = hints.flat_map(|root| program.walk(*root)).map(ExprId::index).collect();
        let all_values: BTreeSet<FunctionId> = (program.exprs.iter().enumerate())
            .filter(|(at, _)| !hints.contains(at))
            .filter_map(|(_, expr)| match expr.kind {
                ExprKind::FunctionValue { function, .. } => Some(function),
                _ => None,
            })
            .collect();

        let mut graph = CallGraph { edges: Vec::new() };
        let mut applies = Vec::new();
        for caller in program.function_ids() {
            let (mut edges, mut has_application) = (Vec::new(), false);
            for root in [program[caller].body].into_iter().chain(program[caller].measure) {
                for site in program.walk(root) {
                    let in_measure = root != program[caller].body;
                    let edge = |callee, is_direct| Edge { caller, callee, site, is_direct, in_measure };
                    match &program[site].kind {
                        ExprKind::Call { function, .. } => edges.push(edge(*function, true)),
                        ExprKind::FunctionValue { function, .. } => edges.push(edge(*function, false)),
                        ExprKind::Apply { .. } => has_application = true,
                        kind if knots.is_opened_by(kind) => {
                            edges.extend(all_values.iter().map(|callee| edge(*callee, false)));
                        }
                        _ => {}
                    }
                }
            }
            graph.edges.push(edges);
            applies.push(has_application);
        }
        graph.pass_on_unapplied_values(&applies);
        graph
    }

    pub fn edges_from(&self, caller: FunctionId) -> &[Edge] {
        &self.edges[caller.index()]
    }

    /// Callees first; each in rising order.
    pub fn components(&self) -> Vec<Vec<FunctionId>> {
        let pairs = self.edges.iter().flatten().map(|edge| (edge.caller.index(), edge.callee.index()));
        let components = strong_components(self.edges.len(), pairs).into_iter();
        components.map(|members| members.into_iter().map(|at| FunctionId(at as u32)).collect()).collect()
    }

    fn pass_on_unapplied_values(&mut self, applies: &[bool]) {
        // For each function that reaches no application, the values that it may hand out.
        let mut built: Vec<Option<BTreeSet<FunctionId>>> = vec![None; applies.len()];
        for members in self.components() {
            let edges = || members.iter().flat_map(|member| self.edges_from(*member));
            let only_builds = members.iter().all(|member| !applies[member.index()])
                && edges().all(|edge| {
                    built[edge.callee.index()].is_some() || members.binary_search(&edge.callee).is_ok()
                });
            let built_by = |edge: &Edge| built[edge.callee.index()].iter().flatten().copied();
            if only_builds {
                let own = edges().filter(|edge| !edge.is_direct).map(|edge| edge.callee);
                let values: BTreeSet<FunctionId> = own.chain(edges().flat_map(built_by)).collect();
                for member in &members {
                    self.edges[member.index()].retain(|edge| edge.is_direct);
                    built[member.index()] = Some(values.clone());
                }
            } else {
                let passed_on: Vec<Edge> = edges()
                    .flat_map(|edge| built_by(edge).map(|callee| Edge { callee, is_direct: false, ..*edge }))
                    .collect();
                for edge in passed_on {
                    self.edges[edge.caller.index()].push(edge);
                }
            }
        }
    }
}

pub fn proof_order(program: &Program) -> Vec<Vec<DeclarationId>> {
    // Functions come first among the declarations, so a function's index is its position here.
    let declarations: Vec<DeclarationId> = program.declarations().collect();
    let mentions = declarations.iter().enumerate().flat_map(|(at, declaration)| {
        roots(program, *declaration).flat_map(|root| program.walk(root)).filter_map(move |site| match program
            [site]
            .kind
        {
            ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. } => {
                Some((at, function.index()))
            }
            _ => None,
        })
    });
    let groups = strong_components(declarations.len(), mentions).into_iter();
    groups.map(|group| group.into_iter().map(|at| declarations[at]).collect()).collect()
}

/// The code and the contracts of `declaration`.
pub fn roots(program: &Program, declaration: DeclarationId) -> impl Iterator<Item = ExprId> {
    let code = match declaration {
        DeclarationId::Function(function) => [Some(program[function].body), program[function].measure],
        DeclarationId::Proposition(_) => [None, None],
    };
    let requires = program.scope(declaration).requires.iter().map(|clause| clause.condition);
    let claims = program.claims_of(declaration).into_iter().map(|claim| program.claim(claim).condition);
    code.into_iter().flatten().chain(requires).chain(claims)
}

/// The strongly connected components of a graph on `0..nodes`, each sorted, and each after those
/// that it points to. Apart from that, they keep the order of their first nodes.
pub fn strong_components(nodes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::new();
    for _ in 0..nodes {
        graph.add_node(());
    }
    graph.extend_with_edges(edges.into_iter().map(|(from, to)| (NodeIndex::new(from), NodeIndex::new(to))));

    // Unlike petgraph's Tarjan, its Kosaraju does not recurse.
    let components = kosaraju_scc(&graph);
    let mut component_of = vec![0; nodes];
    for (at, members) in components.iter().enumerate() {
        members.iter().for_each(|member| component_of[member.index()] = at);
    }

    // A component is due no later than the first node that depends on it.
    let mut due = vec![usize::MAX; components.len()];
    for (at, members) in components.iter().enumerate().rev() {
        due[at] = members.iter().map(|member| member.index()).fold(due[at], usize::min);
        for target in members.iter().flat_map(|member| graph.neighbors(*member)) {
            let target = component_of[target.index()];
            due[target] = due[target].min(due[at]);
        }
    }
    let mut ordered: Vec<_> = due.into_iter().zip(components).collect();
    ordered.sort_by_key(|(due, _)| *due);
    (ordered.into_iter())
        .map(|(_, members)| {
            let mut members: Vec<usize> = members.into_iter().map(NodeIndex::index).collect();
            members.sort_unstable();
            members
        })
        .collect()
}
