//! The twin of a counter: the same recursion on exact integers. Nothing is assumed of it. That it agrees with the
//! counter is a lemma like any other.

use dashu_ratio::RBig;
use flang_kernel::encode::Statement;
use flang_kernel::logic::{Auxiliary, Callee, Constant, Def, Head, Op, Sort, Term};
use flang_lang::ir::{Arithmetic, NumberKind};

use super::guesses::{Recursion, integer};
use crate::induction::cases::{View, Wording};

/// Of a term that is translated, written out as a tree.
const MAX_SIZE: usize = 400;
/// How many helpers are seen through, one inside another.
const MAX_DEPTH: usize = 4;

#[derive(Clone)]
struct Twin {
    counter: Def,
    /// For each of its parameters, the position of the counter's, and whether that is a number and this an integer.
    params: Vec<(usize, bool)>,
    /// Its definition, or while that is being made, the parameter that stands for it.
    function: Result<Def, Term>,
}

pub struct Twins<'t, 'p> {
    view: &'t View<'t, 'p>,
    twins: Vec<Twin>,
    /// The numbers that are known to be integers.
    wholes: Vec<Term>,
    pub wordings: Vec<(Def, Wording)>,
}

impl<'t, 'p> Twins<'t, 'p> {
    pub fn new(view: &'t View<'t, 'p>) -> Self {
        Self { view, twins: Vec::new(), wholes: Vec::new(), wordings: Vec::new() }
    }

    /// Defines the twin of `counter`, if that recurses on the parts of one argument and has at most one
    /// accumulator. Also gives the twin's value, over the counter's parameters.
    pub fn define(&mut self, counter: &Recursion) -> Option<(Def, Term)> {
        let numbers = counter.of_sort(&counter.changing, Sort::Number);
        let accumulators = [None].into_iter().chain(numbers.into_iter().map(Some));
        let mut choices = accumulators.flat_map(|it| counter.changing.iter().map(move |whole| (*whole, it)));
        choices.find_map(|(whole, accumulator)| self.define_on(counter, whole, accumulator))
    }

    fn define_on(
        &mut self,
        counter: &Recursion,
        whole: Term,
        accumulator: Option<Term>,
    ) -> Option<(Def, Term)> {
        let logic = self.view.logic;
        let own = &counter.params;
        let mut params: Vec<_> = (0..own.len()).map(|at| (at, Some(own[at]) == accumulator)).collect();
        params.sort_by_key(|(at, _)| own[*at] != whole);
        let sorts =
            params.iter().map(|(at, is_whole)| if *is_whole { Sort::Integer } else { logic.sort(own[*at]) });
        let mut auxiliary = Auxiliary { params: sorts.collect(), result: Sort::Integer, cases: Vec::new() };
        let new = logic.params(auxiliary.params.clone());
        let mut args = own.clone();
        for ((at, is_whole), param) in params.iter().zip(&new) {
            args[*at] = if *is_whole { logic.op(Op::NumberOf, &[*param], Sort::Number) } else { *param };
        }

        self.twins.push(Twin { counter: counter.def, params, function: Err(auxiliary.itself(logic)) });
        let body = self.view.definition(counter.def).map(|it| logic.instantiate(it.body.value, &args));
        let body = body.and_then(|body| self.integer(body, MAX_DEPTH));
        let twin = self.twins.pop()?;
        for ctor in logic.sort(whole).constructors(logic.program) {
            auxiliary.cases.push(logic.rewrite(body?, &mut |part| match logic.node(part).head {
                Head::Is(tested) if logic.node(part).args == new[..1] => Some(logic.bool(tested == ctor)),
                _ => None,
            }));
        }
        let def = logic.try_define(Callee::Auxiliary(auxiliary))?;
        let operands = vec![logic.call(counter.def, &args).value];
        self.wordings
            .push((def, Wording { russian: "_ без округления", english: "_ with no rounding", operands }));
        let arg =
            |(at, is_whole): &(usize, bool)| if *is_whole { integer(logic, own[*at]) } else { own[*at] };
        let value = logic.call(def, &twin.params.iter().map(arg).collect::<Vec<_>>()).value;
        self.twins.push(Twin { function: Ok(def), ..twin });
        Some((def, value))
    }

    /// `goal` with twins for counters, and integers compared wherever that makes both sides integers.
    pub fn restate(&mut self, goal: &Statement) -> Statement {
        let logic = self.view.logic;
        let kinds = [NumberKind::Nat, NumberKind::Integer].map(Op::FitsKind);
        let typed =
            goal.premises.iter().flat_map(|it| kinds.iter().filter_map(|kind| logic.operands(*kind, *it)));
        self.wholes = typed.flatten().collect();
        goal.map(logic, |formula| self.translate(formula, MAX_DEPTH))
    }

    fn twin_of(&self, def: Def) -> Option<&Twin> {
        self.twins.iter().find(|twin| twin.counter == def)
    }

    /// A term of the same sort.
    fn translate(&self, term: Term, depth: usize) -> Term {
        let logic = self.view.logic;
        logic.rewrite(term, &mut |part| {
            let node = logic.node(part);
            let is_count =
                |it: Term| matches!(logic.node(it).head, Head::Call(def) if self.twin_of(def).is_some());
            let compares_counts = || {
                let mut parts = logic.subterms(&node.args).into_iter();
                logic.sort(node.args[0]) == Sort::Number
                    && parts.any(|it| is_count(it) || logic.operands(Op::NumberOf, it).is_some())
            };
            match node.head {
                Head::Op(op @ (Op::Equal | Op::Less | Op::AtMost)) if compares_counts() => Some(
                    logic.test(op, &[self.integer(node.args[0], depth)?, self.integer(node.args[1], depth)?]),
                ),
                _ if is_count(part) => {
                    Some(logic.op(Op::NumberOf, &[self.integer(part, depth)?], Sort::Number))
                }
                _ => None,
            }
        })
    }

    /// What `number` would be if nothing in it were rounded, if that is plainly an integer.
    fn integer(&self, number: Term, depth: usize) -> Option<Term> {
        let Self { view, .. } = *self;
        let logic = view.logic;
        let node = Some(logic.node(number)).filter(|_| view.size(number) <= MAX_SIZE)?;
        let whole = |at: usize| self.integer(node.args[at], depth);
        let other = |at: usize| self.translate(node.args[at], depth);
        Some(match node.head {
            _ if self.wholes.contains(&number) => integer(logic, number),
            Head::Op(Op::NumberOf) => other(0),
            Head::Constant(Constant::Number(bits)) => {
                logic.integer(RBig::try_from(f64::from_bits(bits)).ok().filter(RBig::is_int)?.floor())
            }
            Head::Op(Op::Arithmetic(
                op @ (Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply),
            )) => logic.arithmetic(op, whole(0)?, whole(1)?),
            Head::Op(Op::Ite) => logic.ite(other(0), whole(1)?, whole(2)?),
            Head::Call(def) => {
                let Some(Twin { params, function, .. }) = self.twin_of(def) else {
                    let body = view.definition(def).filter(|_| !view.recurses(def))?.body.value;
                    return self.integer(logic.instantiate(body, &node.args), depth.checked_sub(1)?);
                };
                let args =
                    params.iter().map(|(at, is_whole)| if *is_whole { whole(*at) } else { Some(other(*at)) });
                let args = args.collect::<Option<Vec<_>>>()?;
                match *function {
                    Ok(def) => logic.call(def, &args).value,
                    Err(itself) => logic.op(Op::Apply, &[vec![itself], args].concat(), Sort::Integer),
                }
            }
            _ => return None,
        })
    }
}
