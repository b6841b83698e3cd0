//! Which functions always return or fail, and which run-time guards that rests on.
//!
//! `callgraph` finds who may call whom. Each strongly connected component is then judged by
//! `component`, callees first: `descent` says what each recursive call makes smaller, and
//! `size_change` whether that rules out an endless chain of them. What is left is `open` to the solver.

mod component;
mod descent;
mod open;
mod size_change;
mod slice;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::callgraph::CallGraph;
use crate::callgraph::may_call::{Edge, MayCall};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::problem::TerminationProblem;
use crate::ir::{DeclarationId, ExprId, ExprKind, FunctionId, Program};
pub use open::{OpenRecursion, Step};

/// The functions whose cycles the solver showed to end, each with the parameters in its measure.
pub type Measured = FxHashMap<FunctionId, Vec<usize>>;

#[derive(Clone, Debug, Default)]
pub struct Termination {
    components: Vec<Component>,
    /// For each function, the position of its component.
    component_of: Vec<usize>,
    arguments: FxHashMap<FunctionId, Argument>,
    guards: FxHashMap<ExprId, Guard>,
    proof_order: Vec<Vec<DeclarationId>>,
    open: Vec<OpenRecursion>,
    diagnostics: Vec<Diagnostic>,
    /// Those of them that are about an open recursion.
    provisional: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Hash)]
struct Component {
    members: Vec<FunctionId>,
    /// Why its own cycles end, whatever is true of its callees.
    kind: Option<TerminationKind>,
}

/// A check before a recursive call. When it fails, the run stops with `FLANG_MEASURE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Guard {
    /// The call's `argument` must be IEEE-less than the caller's `param`; both are positions.
    Step { param: usize, argument: usize },
    /// The callee's measure on the arguments must be less than the caller's on its parameters, at
    /// least 0, and integral. The arguments are evaluated first, then those two, in that order.
    Measure,
}

/// The kinds of reason for a function to terminate, simplest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TerminationKind {
    /// It is not recursive.
    Composition,
    Structure,
    /// A whole step down a type that stops at zero.
    Exact,
    /// A step down toward a bound that the body tests.
    Step,
    /// A declared measure under guards, or with no guards one that the solver proved.
    Measure,
}

/// Why a function terminates.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    pub termination_kind: TerminationKind,
    /// The positions of the parameters that descend.
    pub params: Vec<usize>,
    /// How many calls in its body have a [`Guard`].
    pub guard_sites: usize,
}

pub fn analyse(program: &Program) -> Termination {
    analyse_with(program, &Measured::default())
}

/// `measured` changes no guard, and so no function's meaning.
pub fn analyse_with(program: &Program, measured: &Measured) -> Termination {
    let graph = MayCall::new(program);
    let mut termination = Termination {
        component_of: vec![0; program.functions.len()],
        proof_order: CallGraph::of(program).groups(),
        ..Termination::default()
    };
    for members in graph.components() {
        termination.add_component(program, &graph, members, measured);
    }
    termination.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    termination
}

impl Termination {
    /// For the same program with further functions, which only contracts call.
    pub fn extended(&self, program: &Program) -> Termination {
        let graph = MayCall::new(program);
        let mut extended = Termination { proof_order: CallGraph::of(program).groups(), ..self.clone() };
        extended.component_of.resize(program.functions.len(), 0);
        for members in graph.components().into_iter().filter(|it| it[0].index() >= self.component_of.len()) {
            extended.add_component(program, &graph, members, &Measured::default());
        }
        extended
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether the solver may yet do away with this one of the [`diagnostics`](Self::diagnostics).
    pub fn is_provisional(&self, diagnostic: &Diagnostic) -> bool {
        self.provisional.contains(diagnostic)
    }

    /// With the guards on, no endless chain of calls starts at `function`, among calls whose
    /// arguments fit their declared types and preconditions. Functions among its inputs are assumed to return. A
    /// function value that it returns without applying need not terminate.
    pub fn terminates(&self, function: FunctionId) -> bool {
        self.arguments.contains_key(&function)
    }

    /// Present exactly when the function [`terminates`](Self::terminates).
    pub fn argument(&self, function: FunctionId) -> Option<&Argument> {
        self.arguments.get(&function)
    }

    /// The functions that may call `function` and be called by it, itself included, in order.
    pub fn component(&self, function: FunctionId) -> &[FunctionId] {
        &self.component_with(function).members
    }

    pub fn is_recursive(&self, function: FunctionId) -> bool {
        self.component_with(function).kind != Some(TerminationKind::Composition)
    }

    /// Its own component is not recursive, or descends by structure alone through direct calls, and
    /// so whatever the numbers are. Says nothing of its callees.
    pub fn descends_structurally(&self, function: FunctionId) -> bool {
        let kind = self.component_with(function).kind;
        matches!(kind, Some(TerminationKind::Composition | TerminationKind::Structure))
    }

    /// Nothing shows that the cycles of its own component end.
    pub fn has_open_cycle(&self, function: FunctionId) -> bool {
        self.component_with(function).kind.is_none()
    }

    /// Only direct calls in bodies have guards.
    pub fn guard(&self, call: ExprId) -> Option<Guard> {
        self.guards.get(&call).copied()
    }

    /// The groups of declarations that mention each other, in bodies, measures or contracts, by a
    /// call or as a value. A group comes after all those that it mentions.
    pub fn proof_order(&self) -> &[Vec<DeclarationId>] {
        &self.proof_order
    }

    pub fn open_recursions(&self) -> &[OpenRecursion] {
        &self.open
    }

    fn component_with(&self, function: FunctionId) -> &Component {
        &self.components[self.component_of[function.index()]]
    }

    fn add_component(
        &mut self,
        program: &Program,
        graph: &MayCall,
        members: Vec<FunctionId>,
        measured: &Measured,
    ) {
        let is_member = |function: &FunctionId| members.binary_search(function).is_ok();
        let all_edges = || members.iter().flat_map(|member| graph.edges_from(*member));
        let cycle: Vec<Edge> = all_edges().filter(|edge| is_member(&edge.callee)).copied().collect();
        let all_total = members.iter().all(|member| program[*member].total);
        let outcome = match members.iter().all(|member| measured.contains_key(member)) {
            true => Ok(component::Proof::by_solver(&members, measured)),
            false => component::judge(program, &members, &cycle, all_total),
        };
        if let Err(diagnostic) = &outcome
            && let Some(open) = OpenRecursion::new(&members, &cycle)
        {
            self.open.push(open);
            self.provisional.push(diagnostic.clone());
        }
        let kind = outcome.as_ref().ok().map(|proof| proof.kind);

        // A measure is not evaluated when something simpler shows the descent.
        let measures_run = matches!(kind, None | Some(TerminationKind::Measure));
        let edges: Vec<&Edge> = all_edges().filter(|edge| measures_run || !edge.in_measure).collect();
        self.report_ordinary_callees(program, &edges);

        match outcome {
            Ok(proof) => {
                let callees_end =
                    edges.iter().all(|edge| is_member(&edge.callee) || self.terminates(edge.callee));
                let may_go_on = |member: &FunctionId| {
                    let mut body = program.walk(program[*member].body);
                    program.is_stand_in(*member)
                        || body.any(|it| matches!(program[it].kind, ExprKind::While { .. }))
                };
                if callees_end && !members.iter().any(may_go_on) {
                    self.arguments.extend(members.iter().map(|member| (*member, proof.argument_of(*member))));
                }
                self.guards.extend(proof.guards.iter().map(|(edge, guard)| (edge.site, *guard)));
            }
            Err(diagnostic) if all_total => self.diagnostics.push(diagnostic),
            // A total member of such a cycle calls an ordinary one, which is reported above.
            Err(_) => {}
        }

        for member in &members {
            self.component_of[member.index()] = self.components.len();
        }
        self.components.push(Component { members, kind });
    }

    fn report_ordinary_callees(&mut self, program: &Program, edges: &[&Edge]) {
        let mut reported = FxHashSet::default();
        for edge in edges {
            let leaves_total = program[edge.caller].total && !program[edge.callee].total;
            if leaves_total && reported.insert((edge.caller, edge.callee)) {
                let (function, callee) = edge.names(program);
                let problem = if edge.is_direct {
                    TerminationProblem::CallsOrdinary { function, callee }
                } else {
                    TerminationProblem::MayApplyOrdinary { function, callee }
                };
                self.diagnostics.push(Diagnostic::error(problem, program[edge.site].span));
            }
        }
    }
}
