//! Who may call whom as the program runs, through function values too. Termination is judged on this.
//!
//! An application is charged to the function that *took* the value, not to the one that applies it.
//! By induction on types, a function that returns whenever its functional arguments do yields only
//! values that return in the same sense, however they are composed and passed on. So a higher-order
//! function has no edges to what it is handed, and using it within itself makes no false cycle.
//!
//! That induction fails for a type that holds a function over itself (a negative occurrence): whoever opens
//! such a field is charged with every function value in the program.
//!
//! A function from which no application can be reached only builds values, as a generator of a lazy
//! stream does. It is charged with none of them; they pass to those of its users that can apply one.

use std::collections::BTreeSet;

use super::negative_occurrences::NegativeOccurrences;
use super::search::strong_components;
use crate::ir::{ExprId, ExprKind, FunctionId, Program, ProofHint};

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

pub struct MayCall {
    /// By caller, in written order.
    edges: Vec<Vec<Edge>>,
}

impl MayCall {
    pub fn new(program: &Program) -> MayCall {
        let negative = NegativeOccurrences::new(program);
        // A proof hint is never evaluated.
        let hints = program.hints.iter().flat_map(ProofHint::roots);
        let hints: BTreeSet<_> = hints.flat_map(|root| program.walk(root)).map(ExprId::index).collect();
        let all_values: BTreeSet<FunctionId> = (program.exprs.iter().enumerate())
            .filter(|(at, _)| !hints.contains(at))
            .filter_map(|(_, expr)| match expr.kind {
                ExprKind::FunctionValue { function, .. } => Some(function),
                _ => None,
            })
            .collect();

        let mut graph = MayCall { edges: Vec::new() };
        let mut applies = Vec::new();
        for caller in program.function_ids() {
            let mut edges = Vec::new();
            let mut has_application = false;
            for root in [program[caller].body].into_iter().chain(program[caller].measure) {
                for site in program.walk(root) {
                    let in_measure = root != program[caller].body;
                    let edge = |callee, is_direct| Edge { caller, callee, site, is_direct, in_measure };
                    match &program[site].kind {
                        ExprKind::Call { function, .. } => edges.push(edge(*function, true)),
                        ExprKind::FunctionValue { function, .. } => edges.push(edge(*function, false)),
                        ExprKind::Apply { .. } => has_application = true,
                        kind if negative.is_opened_by(kind) => {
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
