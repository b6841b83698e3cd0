//! Facts that would close a case, and that no sample refutes.

use flang_kernel::encode::{Property, Statement};
use flang_kernel::logic::{Callee, Head, Op, Sort, Term};
use flang_lang::diagnostic::Bilingual;
use flang_lang::ir::print::value_source;
use flang_lang::ir::{Decimal, DeclarationId, ExprKind, FunctionId, Literal, NumberKind, Type, Value};
use rustc_hash::FxHashMap;

use super::Inquiry;
use crate::induction::invariants::{Call, literals, mentions, substitute};
use crate::induction::lemmas::print;

const MOST_CONJECTURES: usize = 5;
const MAX_SIZE: usize = 90;

/// A condition in source syntax.
#[derive(Clone, Debug, PartialEq)]
pub struct Conjecture {
    pub home: Home,
    pub condition: Bilingual,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Home {
    Postcondition(FunctionId),
    /// With its binders.
    Proposition(Vec<(String, Type)>),
    /// It is one more part of the open claim.
    Claim,
}

impl Inquiry<'_, '_, '_> {
    /// What `case` asks of each of its calls, and what its recursions may do to each other.
    pub(super) fn conjecture(&mut self, case: &Statement) {
        let own = self.claim.declaration().as_function();
        for call in self.calls(case.conclusion) {
            let Callee::Function(function, _) = call.callee else { continue };
            if Some(function) != own
                && let Some(contract) = self.contract(&call, function, case)
            {
                self.propose(&contract);
            }
        }
        for effect in self.engine.conjecture_effects(case) {
            self.propose(&effect);
        }
    }

    /// `case` as a statement about any call of `function`, with only the premises that it needs.
    fn contract(&mut self, call: &Call, function: FunctionId, case: &Statement) -> Option<Statement> {
        let logic = self.logic;
        let Callee::Function(_, type_args) = &call.callee else { return None };
        // Variables, so that what is left of the case's own parameters shows.
        let args: Vec<_> = call.args.iter().map(|arg| logic.variable(logic.sort(*arg))).collect();
        let result = logic.call(call.def, &args);
        let varying = call.args.iter().copied().zip(args.iter().copied());
        let varying = varying.filter(|(arg, _)| logic.as_constant(*arg).is_none());
        let pairs: Vec<_> = [(call.value(logic), result.value)].into_iter().chain(varying).collect();
        let is_general = |term: Term| logic.nodes(&[term]).all(|node| !matches!(node.head, Head::Param(_)));
        let premises = case.premises.iter().flat_map(|premise| self.supposed(*premise));
        let premises: Vec<_> = premises.map(|it| substitute(logic, it, &pairs)).collect();
        let mut conclusion = substitute(logic, case.conclusion, &pairs);
        // With `size so far <= n` given, `size after <= n + 1` is said of the size so far.
        for node in premises.iter().map(|premise| logic.node(*premise)) {
            if let (Head::Op(Op::Equal | Op::AtMost), &[one, other]) = (&node.head, node.args.as_slice()) {
                for (special, general) in [(one, other), (other, one)] {
                    if !is_general(special) && is_general(general) {
                        conclusion = logic.replace(conclusion, special, general);
                    }
                }
            }
        }
        // A fact about the claim's own function would only be the claim again, at another address.
        let own = self.claim.declaration().as_function();
        let is_own = |it: &Call| matches!(it.callee, Callee::Function(function, _) if Some(function) == own);
        let is_circular = self.calls(conclusion).iter().any(is_own);
        (is_general(conclusion) && !is_circular && mentions(logic, conclusion, &[result.value]))
            .then_some(())?;

        let admissible = self.view.encoder.statement(Property::Returns(function), type_args).ok()?;
        let renaming: Vec<_> =
            args.iter().copied().zip(logic.params(admissible.params.iter().cloned())).collect();
        let closed = |term| substitute(logic, term, &renaming);
        let fixed = call.args.iter().zip(&args).filter(|(arg, _)| logic.as_constant(**arg).is_some());
        let premises = premises.into_iter().chain(fixed.map(|(arg, it)| logic.equal(*it, *arg)));
        let mut needed: Vec<_> =
            premises.filter(|it| is_general(*it) && self.view.is_informative(*it)).map(closed).collect();
        let given = [admissible.premises.as_slice(), &[closed(result.returns)]].concat();
        let state = |needed: &[Term]| {
            Statement::new(logic, admissible.params.clone(), &[&given, needed].concat(), closed(conclusion))
        };
        if self.engine.samples.refute(&state(&needed)) {
            return None;
        }
        for premise in needed.clone().into_iter().rev() {
            let others: Vec<_> = needed.iter().copied().filter(|it| *it != premise).collect();
            if !self.engine.samples.refute(&state(&others)) {
                needed = others;
            }
        }
        Some(Statement::new(logic, admissible.params.clone(), &needed, closed(conclusion)))
    }

    /// What `premise` says outright. An induction hypothesis says its conclusion where it applies.
    fn supposed(&self, premise: Term) -> Vec<Term> {
        let logic = self.logic;
        let Some(options) = logic.operands(Op::Or, premise) else { return literals(logic, premise) };
        let is_informative = |option: &Term| {
            literals(logic, logic.not(*option)).iter().any(|it| self.view.is_informative(*it))
        };
        literals(logic, logic.or(options.into_iter().filter(is_informative)))
    }

    /// As a postcondition if `statement` is about one call of a function of the root file, and else as a proposition.
    fn propose(&mut self, statement: &Statement) {
        let logic = self.logic;
        let program = logic.program;
        let params = logic.params(statement.params.iter().cloned());
        let premises = statement.premises.iter().copied().filter(|it| self.view.is_informative(*it));
        let parts =
            logic.conjuncts(statement.conclusion).into_iter().filter(|it| self.view.is_informative(*it));
        let (premises, conclusion) = (logic.and(premises), logic.and(parts));
        if logic.as_bool(conclusion).is_some()
            || self.view.size(premises) + self.view.size(conclusion) > MAX_SIZE
        {
            return;
        }
        let calls = self.calls(logic.and([premises, conclusion]));
        let function_of =
            |call: &Call| if let Callee::Function(function, _) = call.callee { Some(function) } else { None };
        let is_subject = |call: &&Call| {
            call.args.len() == params.len()
                && params.iter().all(|param| call.args.contains(param))
                && function_of(call).is_some_and(|it| program.is_own(DeclarationId::Function(it)))
        };
        let mut names = self.decimals();
        let subject = self.calls(conclusion).iter().rev().find(is_subject).cloned();
        let home = match subject.and_then(|call| Some((function_of(&call)?, call))) {
            Some((function, call)) => {
                names.insert(call.value(logic), Bilingual::new("результат", "result"));
                for (param, arg) in program[function].scope.params().iter().zip(&call.args) {
                    names.insert(
                        *arg,
                        Bilingual::from_fn(|lang| program.name_in(param.name, lang).to_owned()),
                    );
                }
                Home::Postcondition(function)
            }
            None => {
                let mut binders: Vec<(String, Type)> = Vec::new();
                for param in params
                    .iter()
                    .copied()
                    .filter(|it| mentions(logic, logic.and([premises, conclusion]), &[*it]))
                {
                    let declared = calls.iter().find_map(|call| {
                        let Callee::Function(function, type_args) = &call.callee else { return None };
                        let local = &program[*function].scope.params()
                            [call.args.iter().position(|arg| *arg == param)?];
                        Some((program.name(local.name).to_owned(), local.ty.instantiate(type_args)))
                    });
                    let Some((name, ty)) =
                        declared.or_else(|| Some(("x".to_owned(), type_of(&logic.sort(param))?)))
                    else {
                        return;
                    };
                    let is_taken = binders.iter().any(|(other, _)| *other == name);
                    let name = if is_taken { format!("{name}{}", binders.len()) } else { name };
                    names.insert(param, Bilingual::new(&name, &name));
                    binders.push((name, ty));
                }
                Home::Proposition(binders)
            }
        };
        self.offer(home, print::implication(self.view, premises, conclusion, &names));
    }

    /// `formula` is over the parameters of the claim's function, and over `result`.
    pub(super) fn promise_more(&mut self, formula: Term, result: Term) {
        let mut names = self.names.clone();
        names.insert(result, Bilingual::new("результат", "result"));
        self.offer(Home::Claim, print::named(self.view, formula, &names));
    }

    fn offer(&mut self, home: Home, condition: Bilingual) {
        let conjecture = Conjecture { home, condition };
        if self.conjectures.len() < MOST_CONJECTURES && !self.conjectures.contains(&conjecture) {
            self.conjectures.push(conjecture);
        }
    }

    /// The logic knows a decimal only as its count. The program's literals give it back its scale.
    pub(super) fn decimals(&self) -> FxHashMap<Term, Bilingual> {
        let program = self.logic.program;
        let spell = |expr: &flang_lang::ir::Expr| match expr.kind {
            ExprKind::Literal(Literal::Decimal { count, scale }) if count.unsigned_abs() > 1 => {
                let value = Value::Decimal(Decimal { count, scale });
                Some((
                    self.logic.integer(count),
                    Bilingual::from_fn(|lang| value_source(program, &value, lang)),
                ))
            }
            _ => None,
        };
        program.exprs.iter().filter_map(spell).collect()
    }
}

/// The widest type of this sort.
fn type_of(sort: &Sort) -> Option<Type> {
    Some(match sort {
        Sort::Bool => Type::Bool,
        Sort::Text => Type::Text,
        Sort::Number => Type::Number(NumberKind::Any),
        Sort::Integer => Type::BigInteger,
        Sort::List(item) => Type::list_of(type_of(item)?),
        Sort::Data(data, arguments) => Type::Data(*data, (**arguments).into()),
        _ => return None,
    })
}
