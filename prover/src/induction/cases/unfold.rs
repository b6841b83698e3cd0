//! Unfolds a call once the graph knows which way its body goes.

use flang_kernel::logic::{Def, Head, Op, Term};
use flang_kernel::rules::Fact;
use flang_lang::ir::with_stack;
use rustc_hash::FxHashMap;

use super::egraph::{EGraph, FALSE, Id, Reason, TRUE};
use super::view::Recursion;

/// Past this many e-nodes no call is unfolded.
const MAX_ENODES: usize = 2_500;
/// A recursion that is not structural is followed this far.
const MAX_GENERATION: usize = 8;

/// The condition that is not known yet.
type Blocked = Id;

struct Unfolding<'u, 'g, 'p> {
    graph: &'u mut EGraph<'g, 'p>,
    args: &'u [Term],
    recursion: Recursion,
    generation: usize,
    because: Vec<(Id, Id)>,
    done: FxHashMap<Term, Term>,
}

impl EGraph<'_, '_> {
    pub(super) fn is_full(&self) -> bool {
        self.enodes.len() > MAX_ENODES
    }

    pub(super) fn unfold(&mut self, id: Id, def: Def) {
        let view = self.view;
        let enode = &self.enodes[id];
        let is_waiting = enode.blocker.is_some_and(|blocker| self.truth(blocker).is_none());
        if is_waiting || self.is_full() || enode.generation > MAX_GENERATION {
            return;
        }
        let Some(definition) = view.definition(def).filter(|_| !view.encoder.is_hidden(def)) else { return };
        let node = enode.node.clone();
        let mut because = Vec::new();
        let generation = enode.generation + usize::from(definition.recursion == Recursion::Other);
        let is_value = matches!(node.head, Head::Call(_));
        if is_value && definition.is_guarded {
            let returns = self.add(view.logic.call(def, &node.args).returns, enode.generation);
            if self.truth(returns) != Some(true) {
                self.enodes[id].blocker = Some(returns);
                return;
            }
            because.push((returns, TRUE));
        }
        view.charge(20);
        let recursion = definition.recursion;
        let done = FxHashMap::default();
        let mut unfolding = Unfolding { graph: self, args: &node.args, recursion, generation, because, done };
        let body = if is_value { definition.body.value } else { definition.body.returns };
        match unfolding.evaluate(body) {
            Err(blocker) => self.enodes[id].blocker = Some(blocker),
            Ok(result) => {
                let equalities = unfolding.because;
                let fact = Some(Fact::Equation(def, node.args.clone()));
                let reduct = self.add(result, generation);
                self.learn(id, reduct, Reason { equalities, fact, decision: None });
                self.enodes[id].reduct = Some(reduct);
                self.enodes[id].blocker = None;
            }
        }
    }
}

impl Unfolding<'_, '_, '_> {
    fn evaluate(&mut self, template: Term) -> Result<Term, Blocked> {
        if let Some(known) = self.done.get(&template) {
            return Ok(*known);
        }
        self.graph.view.charge(8);
        let term = with_stack(|| self.evaluate_anew(template))?;
        self.done.insert(template, term);
        Ok(term)
    }

    fn evaluate_anew(&mut self, template: Term) -> Result<Term, Blocked> {
        let logic = self.graph.view.logic;
        let node = logic.node(template);
        match node.head {
            Head::Param(position) => return Ok(self.args[position]),
            Head::Op(Op::Ite) => {
                let condition = self.evaluate(node.args[0])?;
                match self.truth(condition) {
                    Ok(truth) => return self.evaluate(node.args[if truth { 1 } else { 2 }]),
                    Err(blocker) if self.recursion != Recursion::None => return Err(blocker),
                    Err(_) => {}
                }
            }
            Head::Op(op @ (Op::And | Op::Or)) => return self.junction(op, &node.args),
            Head::Is(_) | Head::Select(..) => {
                let scrutinee = self.evaluate(node.args[0])?;
                let id = self.graph.add(scrutinee, self.generation);
                if let Some((ctor, value)) = self.graph.construction(id)
                    && !matches!(node.head, Head::Select(wanted, _) if wanted != ctor)
                {
                    self.because.push((id, value));
                    let built = vec![self.graph.enodes[value].term];
                    return Ok(logic.make(node.head.clone(), built, node.sort.clone()));
                }
            }
            _ if node.args.is_empty() => return Ok(template),
            _ => {}
        }
        let args = node.args.iter().map(|arg| self.evaluate(*arg)).collect::<Result<_, _>>()?;
        let term = logic.make(node.head.clone(), args, node.sort.clone());
        let may_call = matches!(node.head, Head::Op(Op::Apply | Op::ApplyReturns));
        Ok(if may_call { self.graph.view.normalise(term) } else { term })
    }

    /// An operand that guards the recursion in later ones must be known. Others can wait.
    fn junction(&mut self, op: Op, operands: &[Term]) -> Result<Term, Blocked> {
        let logic = self.graph.view.logic;
        let absorbing = op == Op::Or;
        let mut open = Vec::new();
        for (position, template) in operands.iter().enumerate() {
            let operand = self.evaluate(*template)?;
            let atom = logic.operands(Op::Not, operand).map_or(operand, |inner| inner[0]);
            let is_guard = position + 1 < operands.len()
                && match (self.recursion, &logic.node(atom).head) {
                    (Recursion::None, _) | (_, Head::Returns(_)) => false,
                    (Recursion::Other, _) | (_, Head::Is(_)) => true,
                    _ => logic.operands(Op::Equal, atom).is_some_and(|sides| sides[1] == logic.text("")),
                };
            match if is_guard { Some(self.truth(operand)?) } else { logic.as_bool(operand) } {
                Some(truth) if truth == absorbing => return Ok(logic.bool(absorbing)),
                Some(_) => {}
                None => open.push(operand),
            }
        }
        Ok(logic.test(op, &open))
    }

    fn truth(&mut self, condition: Term) -> Result<bool, Blocked> {
        let id = self.graph.add(condition, self.generation);
        let truth = self.graph.truth(id).ok_or(id)?;
        self.because.push((id, if truth { TRUE } else { FALSE }));
        Ok(truth)
    }
}
