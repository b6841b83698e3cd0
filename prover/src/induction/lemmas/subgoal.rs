//! What an open case says, as formulas over parameters. The literals cannot all be true, if the
//! statement is; a lemma is a few of them that cannot.

use flang_kernel::logic::{Head, Op, Sort, Term};
use rustc_hash::FxHashMap;

use super::lengths::lengths_as_integers;
use crate::induction::cases::{EGraph, Id, Relevancy};

/// How many ways to write a class are kept.
const MAX_FORMS: usize = 6;
const MAX_SIZE: usize = 48;
const MAX_CONTEXT: usize = 12;
const MAX_PRINCIPALS: usize = 3;

#[derive(Default)]
pub struct Subgoal {
    /// The literals that come from the negated conclusion, each in several forms.
    pub principals: Vec<Vec<Term>>,
    /// All the literals, apart from types.
    pub context: Vec<Term>,
    pub typing: Vec<Term>,
    /// The calls that are stuck.
    pub calls: Vec<Term>,
    /// The parameters that all these are over.
    pub params: Vec<Term>,
}

struct Reader<'r, 'g, 'p> {
    graph: &'r EGraph<'g, 'p>,
    /// By root, best first.
    forms: FxHashMap<Id, Vec<Term>>,
}

impl Subgoal {
    pub fn of(graph: &EGraph) -> Self {
        let view = graph.view;
        let logic = graph.view.logic;
        let relevancy = Relevancy::of(graph);
        let mut reader = Reader { graph, forms: FxHashMap::default() };
        let mut subgoal = Subgoal { params: reader.read_classes(&relevancy.live), ..Subgoal::default() };

        let mut equation = None;
        for (position, id) in relevancy.live.iter().copied().enumerate() {
            let enode = &graph.enodes[id];
            let is_of_goal = position < relevancy.of_goal;
            if reader.is_variable(id) || graph.value(id) == Some(id) {
                continue;
            }
            let forms = reader.forms_of(id);
            if is_of_goal && matches!(enode.node.head, Head::Call(_)) && !view.is_typing(&enode.node) {
                subgoal.calls.extend(forms.iter().take(2));
            }
            let mut literals = reader.literals(id, forms);
            literals.iter_mut().for_each(|literal| *literal = lengths_as_integers(logic, *literal));
            literals.retain(|literal| logic.as_bool(*literal).is_none());
            let Some(first) = literals.first().copied() else { continue };
            let is_returning = matches!(enode.node.head, Head::Returns(_) | Head::Op(Op::ApplyReturns));
            if graph.truth(id) == Some(true) && view.is_typing(&enode.node) {
                subgoal.typing.push(first);
            } else if !(is_returning && graph.truth(id) == Some(true) || subgoal.context.contains(&first)) {
                subgoal.context.push(first);
                if position < relevancy.of_conclusion && enode.node.sort == Sort::Bool {
                    subgoal.principals.push(literals);
                } else if position < relevancy.of_conclusion {
                    equation.get_or_insert(literals);
                }
            }
        }
        // A conclusion that two things differ leaves no literal but that they are in one class.
        if subgoal.principals.is_empty() {
            subgoal.principals.extend(equation);
        }
        subgoal.context.truncate(MAX_CONTEXT);
        subgoal.principals.truncate(MAX_PRINCIPALS);
        subgoal
    }
}

impl Reader<'_, '_, '_> {
    /// A variable, or a field of one that has been taken apart.
    fn is_variable(&self, id: Id) -> bool {
        let enode = &self.graph.enodes[id];
        match enode.node.head {
            Head::Variable { .. } | Head::Op(Op::Witness(_)) => true,
            Head::Select(ctor, _) => {
                self.graph.construction(enode.args[0]).is_some_and(|(built, _)| built == ctor)
                    && self.graph.depth_in_variable(enode.args[0]).is_some()
            }
            _ => false,
        }
    }

    /// Whether `id` only puts together the fields of a call that was taken apart.
    fn is_reassembly(&self, id: Id) -> bool {
        let graph = self.graph;
        let enode = &self.graph.enodes[id];
        let is_own_field = |field: &Id| {
            let enode = &graph.enodes[*field];
            matches!(enode.node.head, Head::Select(..)) && graph.are_equal(enode.args[0], id)
        };
        matches!(enode.node.head, Head::Construct(_))
            && !enode.args.is_empty()
            && enode.args.iter().all(is_own_field)
            && graph.depth_in_variable(id).is_none()
    }

    fn read_classes(&mut self, live: &[Id]) -> Vec<Term> {
        let graph = self.graph;
        let view = self.graph.view;
        let mut params = Vec::new();
        for id in live.iter().copied() {
            if let Some(truth) = graph.truth(id) {
                self.forms.insert(graph.root(id), vec![view.logic.bool(truth)]);
            } else if self.is_variable(id)
                && graph.value(id).is_none()
                && !self.forms.contains_key(&graph.root(id))
            {
                let param = view.logic.param(params.len(), graph.enodes[id].node.sort.clone());
                self.forms.insert(graph.root(id), vec![param]);
                params.push(param);
            }
        }
        let is_compound =
            |id: &Id| !self.is_variable(*id) && !self.is_reassembly(*id) && graph.truth(*id).is_none();
        let compound: Vec<_> = live.iter().copied().filter(is_compound).rev().collect();

        for _ in 0..6 {
            let mut is_changed = false;
            for id in &compound {
                let found = self.forms_of(*id);
                let forms = self.forms.entry(graph.root(*id)).or_default();
                let before = forms.clone();
                forms.extend(found.into_iter().filter(|form| !before.contains(form)));
                // A constructor says more than any call.
                forms.sort_by_key(|form| (view.logic.as_construction(*form).is_none(), view.size(*form)));
                forms.truncate(MAX_FORMS);
                is_changed |= *forms != before;
            }
            if !is_changed {
                break;
            }
        }
        params
    }

    fn class(&self, id: Id) -> &[Term] {
        self.forms.get(&self.graph.root(id)).map_or(&[], Vec::as_slice)
    }

    /// The e-node with its arguments in their best forms, and then with one of them in another.
    fn forms_of(&self, id: Id) -> Vec<Term> {
        let view = self.graph.view;
        let enode = &self.graph.enodes[id];
        let best = enode.args.iter().map(|arg| self.class(*arg).first().copied()).collect::<Option<Vec<_>>>();
        let Some(best) = best else { return Vec::new() };
        let mut choices = vec![best.clone()];
        for (position, arg) in enode.args.iter().enumerate() {
            let with = |form: &Term| [&best[..position], &[*form], &best[position + 1..]].concat();
            choices.extend(self.class(*arg)[1..].iter().map(with));
        }
        view.charge(25 * choices.len() as u64);
        let make = |args| view.logic.make(enode.node.head.clone(), args, enode.node.sort.clone());
        choices.into_iter().map(make).filter(|form| view.size(*form) <= MAX_SIZE).collect()
    }

    /// What is known of the e-node, in several forms.
    fn literals(&self, id: Id, forms: Vec<Term>) -> Vec<Term> {
        let graph = self.graph;
        let logic = self.graph.view.logic;
        let enode = &self.graph.enodes[id];
        match (graph.truth(id), &enode.node.head, &enode.args[..]) {
            (_, Head::Op(Op::Not | Op::Ite), _) | (Some(true), Head::Op(Op::Equal), _) => Vec::new(),
            (_, Head::Is(_), &[subject]) if graph.value(subject).is_some() => Vec::new(),
            (Some(false), Head::Op(Op::Equal), &[left, right]) => {
                let equal =
                    |it: &Term| Vec::from_iter(self.class(right).iter().map(|to| logic.equal(*it, *to)));
                self.class(left).iter().flat_map(equal).map(|equal| logic.not(equal)).collect()
            }
            (Some(true), ..) => forms,
            (Some(false), ..) => forms.into_iter().map(|form| logic.not(form)).collect(),
            (None, ..) => {
                let Some((form, best)) = forms.first().zip(self.class(id).first()) else { return Vec::new() };
                vec![match graph.construction(id) {
                    Some((ctor, value)) if form == best && self.is_reassembly(value) => logic.is(ctor, *form),
                    _ => logic.equal(*form, *best),
                }]
            }
        }
    }
}
