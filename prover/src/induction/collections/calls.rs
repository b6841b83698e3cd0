//! The calls that contracts are about, and the normal form in which only recursions are left as calls.

use std::rc::Rc;

use flang_kernel::encode::{MAX_INPUT_LENGTH, Property};
use flang_kernel::logic::{Callee, Ctor, Def, Head, ListFunction, Logic, LoopKind, Op, Outcome, Sort, Term};
use flang_lang::ir::{FunctionId, NumberKind, with_stack};

use super::Search;
use super::observers::Observer;
use super::shapes::{Component, Kind};
use crate::induction::cases::Form;
use crate::induction::lemmas::{Mask, only_bounds_lengths};

/// A call with a parameter for each argument, or for what a function value among them captures.
pub struct Pattern {
    pub call: Term,
    pub params: Vec<Term>,
    /// Where its contracts apply, apart from that it `returns`.
    pub premises: Vec<Term>,
    pub returns: Term,
    /// The samples that meet the premises, and on which it returns.
    pub admissible: Mask,
    /// What the parameters consist of.
    pub inputs: Vec<Term>,
    pub results: Vec<Component>,
    /// The numbers among the inputs that count something.
    pub counters: Vec<Term>,
}

/// Binds the parameters of `pattern` so that it is `term`, if that can be done.
pub fn matches(logic: &Logic, pattern: Term, term: Term, bound: &mut [Option<Term>]) -> bool {
    let (wanted, found) = (logic.node(pattern), logic.node(term));
    wanted.sort == found.sort
        && match wanted.head {
            Head::Param(position) => *bound[position].get_or_insert(term) == term,
            _ => {
                wanted.head == found.head
                    && wanted.args.len() == found.args.len()
                    && wanted
                        .args
                        .iter()
                        .zip(&found.args)
                        .all(|(part, arg)| matches(logic, *part, *arg, bound))
            }
        }
}

/// `call` with parameters for its arguments, which are noted in `originals`. Equal ones get one if it `shares`.
pub fn generalise(logic: &Logic, call: Term, shares: bool, originals: &mut Vec<Term>) -> Term {
    // A loop captures only the field that it reads, but its contracts may compare with the whole item. It also
    // captures literals, which are kept.
    let mut operands = match def_of(logic, call).map(|def| logic.callee(def)) {
        Some(Callee::Loop(each)) => 0..1 + usize::from(each.kind == LoopKind::Fold),
        _ => 0..usize::MAX,
    };
    logic.rebuild(call, |arg| {
        let is_captured = operands.next().is_none();
        let head = &logic.node(arg).head;
        if is_captured && logic.is_template(arg, &[]) {
            return arg;
        }
        if matches!(head, Head::Closure(..))
            || (is_captured && matches!(head, Head::Select(Ctor::Declared(_), _)))
        {
            return generalise(logic, arg, shares, originals);
        }
        let position = originals.iter().position(|it| shares && *it == arg).unwrap_or_else(|| {
            originals.push(arg);
            originals.len() - 1
        });
        logic.param(position, logic.sort(arg))
    })
}

pub fn def_of(logic: &Logic, call: Term) -> Option<Def> {
    if let Head::Call(def) | Head::Returns(def) = logic.node(call).head { Some(def) } else { None }
}

impl Search<'_, '_> {
    pub fn function_of(&self, call: Term) -> Option<FunctionId> {
        if let Callee::Function(function, _) = self.logic.callee(def_of(self.logic, call)?) {
            Some(function)
        } else {
            None
        }
    }

    pub fn form(&self, term: Term) -> Form {
        if let Head::Call(def) = self.logic.node(term).head { self.view.form(def) } else { Form::Other }
    }

    /// Whether each of two calls may lead to the other.
    pub fn are_in_one_cycle(&self, one: Term, other: Term) -> bool {
        match self.function_of(one).zip(self.function_of(other)) {
            Some((one, other)) => self.view.encoder.theory().termination().component(one).contains(&other),
            None => def_of(self.logic, one) == def_of(self.logic, other),
        }
    }

    /// The kernel inlines the same calls.
    pub fn inline(&mut self, term: Term) -> Term {
        if let Some(known) = self.inlined.get(&term) {
            return *known;
        }
        let logic = self.logic;
        self.view.charge(20);
        let rebuilt = logic.rebuild(term, |arg| self.inline(arg));
        let replacement = self.replacement(rebuilt).filter(|_| !self.view.is_spent());
        let normal = replacement.map_or(rebuilt, |it| with_stack(|| self.inline(it)));
        self.inlined.insert(term, normal);
        normal
    }

    fn replacement(&self, term: Term) -> Option<Term> {
        let Self { logic, view, .. } = *self;
        let node = logic.node(term);
        let def = def_of(logic, term)?;
        let is_value = node.head == Head::Call(def);
        if !is_value && view.encoder.is_infallible(def) {
            return Some(logic.bool(true));
        }
        let is_recursive = view.encoder.theory().termination().is_recursive(self.function_of(term)?);
        (!is_recursive && !view.encoder.is_guarded(def)).then_some(())?;
        let body = view.encoder.definition(def).ok()?;
        Some(logic.instantiate(if is_value { body.value } else { body.returns }, &node.args))
    }

    /// The right-hand side of the equation of `call`.
    pub fn body(&mut self, call: Term) -> Option<Outcome> {
        let logic = self.logic;
        let body = self.view.encoder.definition(def_of(logic, call)?).ok()?;
        Some(body.map(|term| self.inline(logic.instantiate(term, &logic.node(call).args))))
    }

    pub fn pattern(&mut self, call: Term) -> Rc<Pattern> {
        let logic = self.logic;
        let mut originals = Vec::new();
        let call = generalise(logic, call, false, &mut originals);
        if let Some(known) = self.patterns.get(&call) {
            return known.clone();
        }
        let params = logic.params(originals.iter().map(|it| logic.sort(*it)));
        let components: Vec<_> = params.iter().flat_map(|param| self.components(*param)).collect();
        let inputs: Vec<_> =
            components.iter().filter(|it| it.guard == logic.bool(true)).map(|it| it.term).collect();
        let def = def_of(logic, call).expect("a pattern is a call");
        let returns = self.inline(logic.call(def, &logic.node(call).args).returns);
        let counters = self.counters(call, &inputs);
        let premises = self.premises(call, &inputs, &counters, returns);
        let admissible = self.samples.mask_of_all(&premises) & self.samples.mask(returns);
        let results = self.components(call);
        let pattern =
            Rc::new(Pattern { call, params, premises, returns, admissible, inputs, results, counters });
        self.patterns.insert(call, pattern.clone());
        pattern
    }

    /// The premises of the contracts of `call`, said of its own arguments.
    pub fn premises_at(&mut self, call: Term) -> Vec<Term> {
        let pattern = self.pattern(call);
        let mut args = Vec::new();
        generalise(self.logic, call, false, &mut args);
        let premises = pattern.premises.iter().chain([&pattern.returns]);
        premises.map(|premise| self.logic.instantiate(*premise, &args)).collect()
    }

    /// The numbers that the body both calculates with and compares, what it compares those with, and the integers
    /// that cannot be items.
    fn counters(&mut self, call: Term, inputs: &[Term]) -> Vec<Term> {
        let logic = self.logic;
        let body = self.body(call).map(|body| body.value);
        let operands = |is_wanted: fn(Op) -> bool| {
            let nodes =
                logic.nodes(body.as_slice()).filter(|it| matches!(it.head, Head::Op(op) if is_wanted(op)));
            Vec::from_iter(nodes.map(|node| node.args.clone()))
        };
        let calculated = operands(|op| matches!(op, Op::Arithmetic(_))).concat();
        let mut compared = operands(|op| matches!(op, Op::Less | Op::AtMost | Op::Equal));
        compared.retain(|sides| sides.iter().any(|side| inputs.contains(side) && calculated.contains(side)));
        let is_counter = |input: &Term| match logic.sort(*input) {
            Sort::Integer if !self.shapes.items.contains(&Sort::Integer) => true,
            Sort::Integer | Sort::Number => compared.concat().contains(input),
            _ => false,
        };
        inputs.iter().copied().filter(is_counter).collect()
    }

    fn premises(&mut self, call: Term, inputs: &[Term], counters: &[Term], returns: Term) -> Vec<Term> {
        let logic = self.logic;
        let mut premises = self.declared_premises(call);
        let compares = match def_of(logic, call).map(|def| logic.callee(def)) {
            Some(Callee::List(function, _)) => function == ListFunction::NonDecreasing,
            callee => !matches!(callee, Some(Callee::Auxiliary(_))),
        };
        for input in inputs.iter().filter(|input| compares && !counters.contains(input)) {
            premises.extend(self.has_no_excluded_item(*input));
        }
        // A length is a number, and counting in numbers is exact, only so far.
        let reached = self.view.reached(&[call]).into_iter().filter_map(|def| self.view.definition(def));
        let bodies: Vec<_> = reached.map(|definition| definition.body.value).collect();
        let counts = |sort: &Sort| *sort == Sort::Number && !self.shapes.items.contains(sort);
        if counts(&logic.sort(call)) || logic.nodes(&bodies).any(|node| node.head == Head::Op(Op::NumberOf)) {
            let steps = self.recursive_calls(call).unwrap_or_default();
            for list in inputs.iter().filter(|input| logic.sort(**input).item().is_some()) {
                let length = logic.length(*list);
                let never_grows = |(args, path): &(Vec<Term>, Term)| {
                    logic.implies(*path, logic.at_most(logic.instantiate(length, args), length))
                };
                if self.holds(Mask::ALL, logic.and(steps.iter().map(never_grows))) {
                    premises.push(logic.at_most(length, logic.integer(MAX_INPUT_LENGTH)));
                }
            }
        }
        for counter in counters {
            if logic.sort(*counter) == Sort::Number {
                premises.push(logic.test(Op::FitsKind(NumberKind::Integer), &[*counter]));
                continue;
            }
            let is_natural = logic.at_most(logic.integer(0), *counter);
            let fails = self.samples.mask_of_all(&premises) & !self.samples.mask(returns);
            if !fails.is_empty() && (fails & self.samples.mask(is_natural)).is_empty() {
                premises.push(is_natural);
            }
        }
        premises
    }

    pub fn has_no_excluded_item(&mut self, value: Term) -> Vec<Term> {
        self.excluded.clone().iter().map(|test| self.none(test, value, None)).collect()
    }

    /// The types and preconditions of the function that need no lemma of their own.
    fn declared_premises(&mut self, call: Term) -> Vec<Term> {
        let logic = self.logic;
        let node = logic.node(call);
        let Some(Callee::Function(function, type_args)) = def_of(logic, call).map(|def| logic.callee(def))
        else {
            return Vec::new();
        };
        let statement = self.view.encoder.statement(Property::Returns(function), &type_args);
        let premises = statement.into_iter().flat_map(|statement| statement.premises);
        let mut premises: Vec<_> =
            premises.map(|it| self.inline(logic.instantiate(it, &node.args))).collect();
        premises.retain(|premise| {
            let is_simple = |term: Term| match logic.node(term).head {
                Head::Call(_) => self.observation(term).is_some_and(|it| it.observer == Observer::Size),
                Head::Returns(_) | Head::Closure(..) => false,
                _ => true,
            };
            !only_bounds_lengths(logic, *premise) && logic.subterms(&[*premise]).into_iter().all(is_simple)
        });
        premises
    }

    /// The sizes of the inputs, and the counters as integers.
    pub fn quantities(&mut self, pattern: &Pattern) -> Vec<Term> {
        let logic = self.logic;
        let mut quantities = Vec::new();
        for input in &pattern.inputs {
            quantities
                .extend([Observer::Size, Observer::InnerSize].map(|it| self.observe(&it, *input, None)));
        }
        quantities.retain(|quantity| *quantity != logic.integer(0));
        quantities.extend(pattern.counters.iter().map(|counter| as_integer(logic, *counter)));
        quantities
    }

    pub fn collections(&mut self, terms: &[Term]) -> Vec<Term> {
        terms.iter().copied().filter(|term| self.is_collection(*term)).collect()
    }

    /// Each collection among the inputs, with each input that could be an item of it.
    pub fn searches(&mut self, pattern: &Pattern) -> Vec<(Term, Term)> {
        let mut searches = Vec::new();
        for collection in &pattern.inputs {
            let items = self.items_of(&self.logic.sort(*collection));
            let is_item =
                |it: &&Term| items.contains(&self.logic.sort(**it)) && !pattern.counters.contains(it);
            searches.extend(pattern.inputs.iter().filter(is_item).map(|item| (*collection, *item)));
        }
        searches
    }

    /// The truths that can be read off the result.
    pub fn flags(&mut self, pattern: &Pattern) -> Vec<Term> {
        let logic = self.logic;
        let flags = pattern
            .results
            .iter()
            .map(|it| if logic.sort(it.term) == Sort::Bool { it.term } else { it.guard });
        let mut flags: Vec<_> = flags.filter(|flag| logic.as_bool(*flag).is_none()).collect();
        flags.dedup();
        flags
    }

    pub fn is_numeral(&mut self, term: Term) -> bool {
        self.kind(&self.logic.sort(term)) == Kind::Numeral
    }
}

pub fn as_integer(logic: &Logic, number: Term) -> Term {
    if logic.sort(number) == Sort::Number {
        logic.op(Op::IntegerOf, &[number], Sort::Integer)
    } else {
        number
    }
}
