//! Which declarations bear on which. It depends on what they name, and never on their order.
//!
//! To take a function as a value is to name it, as to call it is. A [`CallGraph`] serves many questions about
//! one program. The functions here serve one question, and look only at the code that it reaches.

pub(crate) mod may_call;
mod negative_occurrences;
mod search;

use std::collections::{BTreeSet, VecDeque};

use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

pub use negative_occurrences::has_negative_occurrences;
pub use search::{breadth_first, strong_components};

use crate::diagnostic::FileId;
use crate::ir::{ClaimId, DeclarationId, ExprId, FunctionId, Program, ProofHint};

/// The functions that `roots` name, in written order and as often as they are named.
pub fn named(program: &Program, roots: impl IntoIterator<Item = ExprId>) -> impl Iterator<Item = FunctionId> {
    roots.into_iter().flat_map(|root| program.walk(root)).filter_map(|expr| program[expr].kind.function())
}

/// The expressions below `roots` and in the bodies that they lead to, nearest first.
pub fn reachable(program: &Program, roots: impl IntoIterator<Item = ExprId>) -> impl Iterator<Item = ExprId> {
    let mut pending = VecDeque::from_iter(roots);
    let mut seen: FxHashSet<ExprId> = pending.iter().copied().collect();
    let mut walk = pending.pop_front().map(|root| program.walk(root));
    std::iter::from_fn(move || {
        let expr =
            walk.as_mut()?.next().or_else(|| walk.insert(program.walk(pending.pop_front()?)).next())?;
        let body = program[expr].kind.function().map(|function| program[function].body);
        pending.extend(body.filter(|body| seen.insert(*body)));
        Some(expr)
    })
}

/// The same from the contracts of `declaration`, and then from its body.
pub fn reachable_from(program: &Program, declaration: DeclarationId) -> Vec<ExprId> {
    reachable(program, program.contracts(declaration).chain(program.body(declaration))).collect()
}

/// The functions that `roots` lead to through bodies, at any depth.
pub fn reached(program: &Program, roots: impl IntoIterator<Item = ExprId>) -> BTreeSet<FunctionId> {
    reachable(program, roots).filter_map(|expr| program[expr].kind.function()).collect()
}

/// The shortest chain of calls from `entry` to a function that `is_sought`, with both of its ends.
pub fn chain_to(
    program: &Program,
    entry: FunctionId,
    is_sought: impl Fn(FunctionId) -> bool,
) -> Option<Vec<FunctionId>> {
    let mut caller_of = FxHashMap::from_iter([(entry, None)]);
    let reached = breadth_first(vec![entry], |caller| {
        let callees: Vec<_> = named(program, [program[caller].body]).collect();
        callees.iter().for_each(|callee| _ = caller_of.entry(*callee).or_insert(Some(caller)));
        callees
    });
    let found = reached.into_iter().find(|function| is_sought(*function))?;
    let mut chain: Vec<_> = std::iter::successors(Some(found), |function| caller_of[function]).collect();
    chain.reverse();
    Some(chain)
}

/// The parts of a declaration in which naming a function counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parts {
    Body,
    /// The body, the measure and the contracts.
    Specification,
    /// The examples and the proof hints too.
    All,
}

pub struct CallGraph<'p> {
    program: &'p Program,
    /// A node for each declaration in order, and an edge for each time that it names a function.
    graph: DiGraph<DeclarationId, ()>,
}

impl<'p> CallGraph<'p> {
    /// As proofs see it.
    pub fn of(program: &'p Program) -> Self {
        Self::counting(program, Parts::Specification)
    }

    pub fn counting(program: &'p Program, parts: Parts) -> Self {
        let mut graph = DiGraph::new();
        program.declarations().for_each(|declaration| _ = graph.add_node(declaration));
        for (caller, declaration) in graph.node_indices().zip(program.declarations()) {
            let mut roots = Vec::from_iter(program.body(declaration));
            if parts != Parts::Body {
                roots.extend(program.measure(declaration).into_iter().chain(program.contracts(declaration)));
            }
            if parts == Parts::All {
                let examples = declaration.as_function().into_iter().flat_map(|it| &program[it].examples);
                roots.extend(examples.flat_map(|it| it.args.iter().chain([&it.expected])));
                let hints = program.hints.iter().filter(|hint| hint.goal.declaration() == declaration);
                roots.extend(hints.flat_map(ProofHint::roots));
            }
            named(program, roots).for_each(|it| _ = graph.add_edge(caller, NodeIndex::new(it.index()), ()));
        }
        Self { program, graph }
    }

    /// In written order.
    pub fn callees(&self, declaration: DeclarationId) -> Vec<DeclarationId> {
        self.neighbours(declaration, Direction::Outgoing)
    }

    /// In the order of the declarations.
    pub fn callers(&self, declaration: DeclarationId) -> Vec<DeclarationId> {
        self.neighbours(declaration, Direction::Incoming)
    }

    fn neighbours(&self, declaration: DeclarationId, direction: Direction) -> Vec<DeclarationId> {
        let mut neighbours: Vec<_> = self.latest_first(declaration, direction).collect();
        neighbours.reverse();
        neighbours
    }

    fn latest_first(&self, of: DeclarationId, direction: Direction) -> impl Iterator<Item = DeclarationId> {
        let position = match of {
            DeclarationId::Function(function) => function.index(),
            DeclarationId::Proposition(proposition) => self.program.functions.len() + proposition.index(),
        };
        self.graph.neighbors_directed(NodeIndex::new(position), direction).map(|node| self.graph[node])
    }

    fn names_any(&self, declaration: DeclarationId, is_sought: impl Fn(DeclarationId) -> bool) -> bool {
        self.latest_first(declaration, Direction::Outgoing).any(is_sought)
    }

    /// The groups of declarations that name each other. A group comes after all those that it names.
    pub fn groups(&self) -> Vec<Vec<DeclarationId>> {
        let edges = self.graph.raw_edges().iter().map(|edge| (edge.source().index(), edge.target().index()));
        let groups = strong_components(self.graph.node_count(), edges).into_iter();
        groups.map(|group| group.into_iter().map(|at| self.graph[NodeIndex::new(at)]).collect()).collect()
    }

    /// The positions of `groups`, in layers that name only earlier layers. A group follows all that it names.
    pub fn layers(&self, groups: &[Vec<DeclarationId>]) -> Vec<Vec<usize>> {
        let mut layers = Vec::<Vec<usize>>::new();
        let mut layer_of = FxHashMap::default();
        for (position, group) in groups.iter().enumerate() {
            let callees = group.iter().flat_map(|declaration| self.callees(*declaration));
            let below = callees.filter_map(|callee| layer_of.get(&callee));
            let layer = below.max().map_or(0, |highest| highest + 1);
            layer_of.extend(group.iter().map(|declaration| (*declaration, layer)));
            layers.resize(layers.len().max(layer + 1), Vec::new());
            layers[layer].push(position);
        }
        layers
    }

    /// `declarations` and all that they name at any remove, nearest first.
    pub fn reach(&self, declarations: &[DeclarationId]) -> Vec<DeclarationId> {
        breadth_first(declarations.to_vec(), |declaration| self.callees(declaration))
    }

    /// What the root file answers for: its own declarations, the functions that those, its plans or `entries`
    /// reach, and the imported propositions that name one of these. The library answers for itself.
    pub fn of_root_file(&self, entries: &[FunctionId]) -> Vec<DeclarationId> {
        let program = self.program;
        let is_own = |declaration: &DeclarationId| program.span_of(*declaration).file == FileId::ROOT;
        let plans = program.plans.iter().filter(|plan| plan.span.file == FileId::ROOT);
        let entries = entries.iter().copied().chain(plans.flat_map(|plan| [plan.start, plan.handler]));
        let entries = entries.map(DeclarationId::Function).filter(|entry| !is_own(entry));
        let mut declarations =
            self.reach(&program.declarations().filter(is_own).chain(entries).collect::<Vec<_>>());
        declarations.retain(|declaration| !program.is_from_library(*declaration));
        let reached: FxHashSet<_> = declarations.iter().copied().collect();
        let speaks_of_them = |it: &DeclarationId| self.names_any(*it, |callee| reached.contains(&callee));
        let imported = program.declarations().filter(|it| it.as_function().is_none() && !is_own(it));
        declarations.extend(imported.filter(speaks_of_them));
        declarations
    }

    /// Those whose claims may serve `declarations` as lemmas: what they reach, the propositions about that,
    /// and what their theorems cite.
    pub fn sources(&self, declarations: &[DeclarationId]) -> Vec<DeclarationId> {
        let mut sources = self.reach(declarations);
        let reached: FxHashSet<_> = sources.iter().copied().collect();
        let speaks_of_them = |it: &DeclarationId| {
            !self.names_any(*it, |_| true) || self.names_any(*it, |callee| reached.contains(&callee))
        };
        let propositions =
            self.program.declarations().filter(|it| it.as_function().is_none() && !reached.contains(it));
        sources.extend(propositions.filter(speaks_of_them));
        let program = self.program;
        for hint in &program.hints {
            if !hint.citations.is_empty() && declarations.contains(&hint.goal.declaration()) {
                let is_cited = |claim: &ClaimId| program.citations(hint.goal, *claim).next().is_some();
                let cited = program.declarations().filter(|it| program.claims_of(*it).iter().any(is_cited));
                let cited = self.reach(&cited.collect::<Vec<_>>());
                sources.extend(cited.into_iter().filter(|it| !sources.contains(it)).collect::<Vec<_>>());
            }
        }
        sources
    }

    /// The claims of `declarations`, of their sources, of the sources of those, and so on.
    pub fn all_claims_behind(&self, declarations: &[DeclarationId]) -> Vec<ClaimId> {
        let mut known = 0;
        let mut sources = declarations.to_vec();
        while sources.len() > known {
            known = sources.len();
            sources = self.sources(&sources);
        }
        sources.into_iter().flat_map(|declaration| self.program.claims_of(declaration)).collect()
    }
}
