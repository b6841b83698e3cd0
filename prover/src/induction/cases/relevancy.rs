//! The part of a graph that bears on its goal: what is known there, and what is waited for.

use flang_kernel::logic::{Head, Op, Sort};
use flang_lang::ir::{EachKind, with_stack};

use super::egraph::{EGraph, Id};
use super::view::Form;

#[derive(Default)]
pub struct Relevancy {
    /// The e-nodes that are not reduced, in the order met.
    pub live: Vec<Id>,
    /// How many of them come from the conclusion.
    pub of_conclusion: usize,
    /// How many of them come from the conclusion, the premises and the decisions.
    pub of_goal: usize,
    pub(super) open_conditions: Vec<OpenCondition>,
    seen: Vec<bool>,
}

/// A condition that is not known.
pub(super) struct OpenCondition {
    pub atom: Id,
    /// The e-node that waits for it.
    pub by: Id,
    /// Only an instance of a lemma or of the hypothesis waits for it.
    pub is_remote: bool,
}

impl Relevancy {
    pub fn of(graph: &EGraph) -> Self {
        let mut relevancy =
            Self { seen: vec![false; graph.enodes.len()], of_goal: usize::MAX, ..Self::default() };
        relevancy.visit(graph, graph.roots[0]);
        relevancy.of_conclusion = relevancy.live.len();
        graph.roots[1..].iter().for_each(|root| relevancy.visit(graph, *root));
        relevancy.of_goal = relevancy.live.len();
        graph.instances.iter().for_each(|instance| relevancy.visit(graph, *instance));
        graph.view.charge(3 * relevancy.live.len() as u64);
        relevancy
    }

    /// How much there is of arithmetic and the like, which may decide what the graph cannot.
    pub(super) fn work_for_solver(&self, graph: &EGraph) -> usize {
        let operator = |id: &Id| match graph.enodes[*id].node.head {
            Head::Op(Op::Not | Op::Equal | Op::Ite | Op::Apply | Op::ApplyReturns | Op::Witness(_)) => None,
            Head::Op(op) => Some(op),
            _ => None,
        };
        let is_quantifier = |id: &Id| match graph.enodes[*id].node.head {
            Head::Call(def) | Head::Returns(def) => graph.view.form(def) == Form::Each(EachKind::ForAll),
            _ => false,
        };
        let of_conclusion = &self.live[..self.of_conclusion];
        if of_conclusion.iter().any(|id| operator(id).is_some() || is_quantifier(id)) {
            return self.live.len();
        }
        // Otherwise the solver can only find the case impossible, which takes more than one comparison.
        let weight = |id: &Id| match operator(id) {
            Some(Op::FitsKind(_)) => 2 * usize::from(graph.truth(*id) == Some(false)),
            Some(Op::Less | Op::AtMost) => {
                usize::from(graph.truth(*id).is_some()) * (1 + usize::from(graph.are_alike(*id)))
            }
            Some(_) => 2,
            None => 0,
        };
        self.live.iter().map(weight).sum::<usize>().saturating_sub(1)
    }

    fn visit(&mut self, graph: &EGraph, id: Id) {
        let id = graph.canonical(id);
        if !std::mem::replace(&mut self.seen[id], true) {
            with_stack(|| self.visit_anew(graph, id));
        }
    }

    fn visit_anew(&mut self, graph: &EGraph, id: Id) {
        let enode = &graph.enodes[id];
        let args = &enode.args;
        let is_boolean = enode.node.sort == Sort::Bool;
        match (enode.reduct, &enode.node.head) {
            (Some(reduct), _) => self.visit(graph, reduct),
            (None, Head::Op(op @ (Op::And | Op::Or))) => {
                let absorbing = Some(*op == Op::Or);
                match args.iter().find(|arg| graph.truth(**arg) == absorbing) {
                    Some(decisive) => self.visit(graph, *decisive),
                    None => {
                        if graph.truth(id).is_some() {
                            self.need_operand(graph, id, id);
                        }
                        args.iter().for_each(|arg| self.visit(graph, *arg));
                    }
                }
            }
            (None, Head::Op(Op::Ite)) => {
                self.live.push(id);
                self.need(graph, args[0], id);
                self.visit(graph, args[0]);
            }
            (None, head) => {
                self.live.push(id);
                if *head == Head::Op(Op::Equal) && graph.enodes[args[0]].node.sort == Sort::Bool {
                    self.need_operand(graph, id, id);
                }
                enode.blocker.iter().for_each(|blocker| self.need(graph, *blocker, id));
                args.iter().for_each(|arg| self.visit(graph, *arg));
                let undecided = enode.blocker.filter(|blocker| graph.truth(*blocker).is_none());
                undecided.iter().for_each(|blocker| self.visit(graph, *blocker));
            }
        }
        // All that is true is one class, so a truth does not lead to its other members.
        if !is_boolean || graph.truth(id).is_none() {
            graph.members(id).for_each(|member| self.visit(graph, member));
        }
    }

    fn need_operand(&mut self, graph: &EGraph, id: Id, by: Id) {
        if let Some(open) = graph.enodes[id].args.iter().find(|arg| graph.truth(**arg).is_none()) {
            self.need(graph, *open, by);
        }
    }

    fn need(&mut self, graph: &EGraph, condition: Id, by: Id) {
        let mut atom = graph.canonical(condition);
        // Bounded, since two e-nodes can each be the other's reduct.
        for _ in 0..64 {
            let enode = &graph.enodes[atom];
            let is_connective = matches!(enode.node.head, Head::Op(Op::Not | Op::And | Op::Or | Op::Ite));
            let open = enode.args.iter().copied().find(|arg| is_connective && graph.truth(*arg).is_none());
            match enode.reduct.or(open) {
                Some(inner) => atom = graph.canonical(inner),
                None => break,
            }
        }
        if graph.truth(atom).is_none() {
            self.open_conditions.push(OpenCondition { atom, by, is_remote: self.of_goal != usize::MAX });
        }
    }
}
