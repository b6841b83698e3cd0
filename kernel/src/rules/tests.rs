//! Each rule used rightly once, and then in the ways in which a faulty search could misuse it.

use flang_frontend::testing::{function, program};
use flang_lang::ir::{Arithmetic, ClaimId, DeclarationId, ExprKind, FunctionId, Program};
use flang_lang::termination::{Measured, analyse};
use flang_solver::InProcess;

use super::*;
use crate::Theory;
use crate::encode::{Encoder, Execution, Goal, Inlining, Property, Statement};
use crate::logic::{Sort, Term};
use crate::smt::NumberEncoding;

const BUDGET: u32 = 2_000_000;

const SOURCE: &str = "
total function «Same»
  accepts x: big integer
  returns big integer
  ensures «is its argument» result equals x
  ensures «is zero» result equals 0
  x

total function «Through»
  accepts x: big integer
  returns big integer
  ensures «is zero» result equals 0
  «Same» of x

total function «Count»
  accepts items: list boolean
  returns big integer
  ensures «is not negative» result is at least 0
  ensures «is at most five» result is at most 5
  match items
    case empty
      then 0
    case head first and tail rest
      then 1 plus («Count» of rest)

total function «Sum»
  accepts items: list big integer and start: big integer
  returns big integer
  ensures «never falls» result is at least start
  fold items starting with start as sum and one → sum plus one

function «Up»
  accepts n: big integer
  returns big integer
  if n is at least 10 then n else «Up» of (n plus 1)

function «Forever»
  accepts n: big integer
  returns big integer
  «Forever» of (n plus 1)

total function «First»
  accepts items: list boolean
  returns boolean
  head items
";

fn with_theory(test: impl FnOnce(Theory, &Program)) {
    let program = program(SOURCE);
    test(Theory::new(&program, &analyse(&program)), &program);
}

fn claim(program: &Program, name: &str, position: usize) -> Property {
    Property::Claim(ClaimId::Postcondition(function(program, name), position))
}

/// With no call of a function opened, so that only `lemmas` say anything of one.
fn unfold(encoder: &Encoder, goal: &Goal, lemmas: &[Property]) -> Option<Valid> {
    let about = |function: FunctionId| {
        lemmas.iter().copied().filter(|it| it.declaration() == DeclarationId::Function(function)).collect()
    };
    let mut unfolding = Unfolding::new(encoder, &about, goal, Inlining::Modular).ok()?;
    unfolding.saturate().ok()?;
    unfolding
        .negation()
        .refute(NumberEncoding::Integers, &[], BUDGET, &mut InProcess::default(), &|| false)
        .ok()
}

fn conditional(
    theory: Theory,
    property: Property,
    hypotheses: &[Property],
    lemmas: &[Property],
) -> Option<Conditional> {
    let encoder = &Encoder::of(theory);
    let condition = VerificationCondition::of_property(encoder, property, hypotheses).unwrap();
    condition.conclude(&unfold(encoder, condition.goal(), lemmas)?)
}

fn outright(theory: Theory, conditional: Conditional) -> Option<Theorem> {
    discharge(theory, &[conditional], &|_| None)?.pop()
}

fn truism(encoder: &Encoder) -> Valid {
    unfold(encoder, &Goal::that(&encoder.logic, &[], Vec::new(), encoder.logic.bool(true)), &[]).unwrap()
}

#[test]
fn a_true_claim_becomes_a_theorem_and_a_false_one_does_not() {
    with_theory(|theory, program| {
        let property = claim(program, "Same", 0);
        let theorem = outright(theory, conditional(theory, property, &[], &[]).unwrap()).unwrap();
        assert!(theorem.proves(theory, Assertion::Property(property)));
        assert!(!theorem.rests_on(Assumption::Library) && !theorem.rests_on(Assumption::Cache));
        assert!(conditional(theory, claim(program, "Same", 1), &[], &[]).is_none());
    });
}

#[test]
fn a_proof_counts_only_for_its_own_goal_in_its_own_arena() {
    with_theory(|theory, program| {
        let [encoder, twin] = [(); 2].map(|()| Encoder::of(theory));
        let condition =
            |encoder| VerificationCondition::of_property(encoder, claim(program, "Same", 0), &[]).unwrap();
        let (own, foreign) = (condition(&encoder), condition(&twin));
        assert_eq!(own.goal(), foreign.goal());
        assert!(own.conclude(&unfold(&twin, foreign.goal(), &[]).unwrap()).is_none());
        assert!(own.conclude(&truism(&encoder)).is_none());
    });
}

#[test]
fn the_lenient_encoder_proves_no_claim() {
    with_theory(|theory, program| {
        let encoder = &Encoder::lenient(theory);
        let condition = VerificationCondition::of_property(encoder, claim(program, "Same", 0), &[]).unwrap();
        assert!(condition.conclude(&unfold(encoder, condition.goal(), &[]).unwrap()).is_none());
    });
}

#[test]
fn a_lemma_is_discharged_only_by_its_own_theorem() {
    with_theory(|theory, program| {
        let falsehood = claim(program, "Same", 1);
        let group = [conditional(theory, claim(program, "Through", 0), &[], &[falsehood]).unwrap()];
        let other = outright(theory, conditional(theory, claim(program, "Same", 0), &[], &[]).unwrap());
        assert!(discharge(theory, &group, &|_| None).is_none());
        assert!(discharge(theory, &group, &|_| other.clone()).is_none());
    });
}

#[test]
fn a_theorem_or_a_conditional_of_one_theory_is_nothing_in_another() {
    with_theory(|theory, program| {
        let other = Theory::new(program, theory.termination);
        let property = claim(program, "Same", 0);
        let proved = conditional(theory, property, &[], &[]).unwrap();
        assert!(outright(other, proved.clone()).is_none());
        assert!(!outright(theory, proved).unwrap().proves(other, Assertion::Property(property)));
    });
}

#[test]
fn an_induction_hypothesis_must_be_proved_along_with_what_uses_it() {
    with_theory(|theory, program| {
        let recursive = claim(program, "Count", 0);
        assert!(conditional(theory, recursive, &[], &[]).is_none());
        assert!(outright(theory, conditional(theory, recursive, &[recursive], &[]).unwrap()).is_some());

        let leaning = conditional(theory, claim(program, "Through", 0), &[claim(program, "Same", 1)], &[]);
        assert!(outright(theory, leaning.unwrap()).is_none());
    });
}

#[test]
fn a_claim_is_never_its_own_lemma() {
    with_theory(|theory, program| {
        let property = claim(program, "Count", 0);
        assert!(outright(theory, conditional(theory, property, &[], &[property]).unwrap()).is_none());
    });
}

#[test]
fn only_the_library_is_assumed_and_an_assumption_shows_in_all_that_rests_on_it() {
    with_theory(|theory, program| {
        assert!(assume_library(theory, ClaimId::Postcondition(function(program, "Same"), 0)).is_none());

        let lemma = claim(program, "Same", 1);
        let cached = assume_cached(theory, Assertion::Property(lemma));
        let group = [conditional(theory, claim(program, "Through", 0), &[], &[lemma]).unwrap()];
        assert!(discharge(theory, &group, &|_| Some(cached.clone())).unwrap()[0].rests_on(Assumption::Cache));
    });
}

#[test]
fn a_fold_keeps_only_what_holds_at_the_start_and_after_each_round() {
    with_theory(|theory, program| {
        let encoder = &Encoder::of(theory);
        let logic = &encoder.logic;
        let (goal, _) = encoder.goal(claim(program, "Sum", 0), &[]).unwrap();
        let unfolding = Unfolding::new(encoder, &|_| Vec::new(), &goal, Inlining::Eager).unwrap();
        let fold =
            logic.subterms(&[goal.conclusion.value]).into_iter().find(|it| Fold::of(logic, *it).is_some());
        let gives_facts = |invariant: Term, tactic: &mut dyn FnMut(&Goal) -> Option<Valid>| {
            let mut strengthening = unfolding.strengthen();
            strengthening.add_invariants(fold.unwrap(), vec![invariant], tactic);
            strengthening.has_facts()
        };
        let honest = &mut |goal: &Goal| unfold(encoder, goal, &[]);
        let [sum, done, stray] = [0, 1, 2].map(|position| logic.param(position, Sort::Integer));
        let never_falls = logic.at_most(goal.inputs[1], sum);

        assert!(gives_facts(logic.at_most(logic.integer(0), done), honest));
        assert!(!gives_facts(logic.less(logic.integer(0), done), honest), "false at the start");
        assert!(!gives_facts(never_falls, honest), "a negative item breaks it");
        assert!(!gives_facts(logic.at_most(stray, stray), honest), "not about the fold");
        assert!(!gives_facts(never_falls, &mut |_| Some(truism(encoder))), "a proof of something else");
        assert!(unfolding.strengthen().conclude(truism(encoder)).is_none());
    });
}

/// Runs `test` with a checker, and the statement of one claim of «Count».
fn with_checker(position: usize, test: impl FnOnce(&mut InductionChecker, &Encoder, Property, Statement)) {
    with_theory(|theory, program| {
        let encoder = &Encoder::of(theory);
        let property = claim(program, "Count", position);
        let solver = &mut InProcess::default();
        let checker = &mut InductionChecker::new(encoder, solver, &|| false, &|_| Vec::new());
        test(checker, encoder, property, encoder.statement(property, &[]).unwrap());
    });
}

/// By the equation of «Count», and the hypothesis at what `smaller` makes of the list.
fn by_parts(encoder: &Encoder, statement: &Statement, smaller: impl Fn(Term) -> Term) -> InductionProof {
    let logic = &encoder.logic;
    let scheme = InductionScheme::open(logic, statement, Order::Descending(vec![Measure::Part(0)]));
    let list = scheme.variables()[0];
    let count = logic.function(function(logic.program, "Count"), &[]);
    let facts = vec![Fact::Equation(count, vec![list]), Fact::Hypothesis(vec![smaller(list)])];
    InductionProof { scheme, cases: Vec::new(), facts }
}

#[test]
fn an_induction_proves_its_own_statement_and_no_other() {
    with_checker(0, |checker, encoder, property, statement| {
        let lemma = checker.enter(by_parts(encoder, &statement, |list| encoder.logic.tail(list)));
        assert!(
            outright(encoder.theory(), checker.prove_property(lemma, property, BUDGET).unwrap().0).is_some()
        );
        assert!(checker.prove_property(lemma, claim(encoder.logic.program, "Count", 1), BUDGET).is_none());
    });
}

#[test]
fn a_false_statement_follows_from_no_misuse_of_induction() {
    with_checker(1, |checker, encoder, property, statement| {
        let logic = &encoder.logic;
        let on_itself = by_parts(encoder, &statement, |list| list);
        let citing = |lemma| {
            let facts = vec![Fact::Instance(lemma, on_itself.scheme.variables().to_vec())];
            InductionProof { facts, ..on_itself.clone() }
        };
        let supposed = checker.suppose(&statement);
        let one_case = Case {
            conditions: vec![logic.is_empty(on_itself.scheme.variables()[0])],
            facts: on_itself.facts.clone(),
        };
        let misuses = [
            on_itself.clone(),
            by_parts(encoder, &statement, |list| logic.cons(logic.bool(true), list)),
            InductionProof { cases: vec![one_case], ..on_itself.clone() },
            citing(supposed),
        ];
        for misuse in misuses {
            let lemma = checker.enter(misuse);
            assert!(checker.prove_property(lemma, property, BUDGET).is_none());
        }
        assert!(checker.prove_property(supposed, property, BUDGET).is_none());

        let given = checker.give(property, &[]).unwrap();
        let lemma = checker.enter(citing(given));
        let (circular, _) = checker.prove_property(lemma, property, BUDGET).unwrap();
        assert!(outright(encoder.theory(), circular).is_none());
    });
}

#[test]
fn a_lemma_cannot_cite_itself() {
    with_checker(1, |checker, encoder, property, statement| {
        // Another checker gives out the id that the next lemma will get.
        let next = InductionChecker::new(encoder, &mut InProcess::default(), &|| false, &|_| Vec::new())
            .suppose(&statement);
        let mut proof = by_parts(encoder, &statement, |list| list);
        proof.facts = vec![Fact::Instance(next, proof.scheme.variables().to_vec())];
        assert_eq!(checker.enter(proof), next);
        assert!(checker.prove_property(next, property, BUDGET).is_none());
    });
}

#[test]
fn a_cycle_ends_only_by_proofs_of_the_goals_that_descent_asks() {
    with_theory(|theory, program| {
        let encoder = &Encoder::of(theory);
        let [up, forever] = ["Up", "Forever"].map(|name| function(program, name));
        let honest = &mut |goal: &Goal| unfold(encoder, goal, &[]);
        assert!(by_descent(encoder, forever, honest).is_none());
        assert!(by_descent(encoder, forever, &mut |_| Some(truism(encoder))).is_none());

        let theorem = outright(theory, by_descent(encoder, up, honest).unwrap().0).unwrap();
        let wished: Measured = [(up, Vec::new()), (forever, Vec::new())].into_iter().collect();
        let termination = theory.termination_given(&[theorem], &wished);
        assert!(termination.terminates(up) && !termination.terminates(forever));
    });
}

#[test]
fn a_cycle_ends_by_returning_only_if_its_own_members_return() {
    with_theory(|theory, program| {
        let encoder = &Encoder::of(theory);
        let logic = &encoder.logic;
        let solver = &mut InProcess::default();
        let mut checker = InductionChecker::new(encoder, solver, &|| false, &|_| Vec::new());
        let [up, forever] = ["Up", "Forever"].map(|name| function(program, name));
        let [of_up, of_forever] = [up, forever].map(|function| {
            let gap =
                logic.arithmetic(Arithmetic::Subtract, logic.integer(10), logic.param(0, Sort::Integer));
            let statement = encoder.statement(Property::Returns(function), &[]).unwrap();
            let scheme =
                InductionScheme::open(logic, &statement, Order::Descending(vec![Measure::Falling(gap)]));
            let n = scheme.variables()[0];
            let equation = Fact::Equation(logic.function(function, &[]), vec![n]);
            let facts = vec![equation, Fact::Hypothesis(vec![logic.offset(n, 1)])];
            checker.enter(InductionProof { scheme, cases: Vec::new(), facts })
        });
        let (conditional, _) = checker.prove_termination(up, &[of_up], BUDGET).unwrap();
        assert!(outright(theory, conditional).unwrap().proves(theory, Assertion::Termination(up)));
        for lemmas in [&[][..], &[of_up], &[of_forever]] {
            assert!(checker.prove_termination(forever, lemmas, BUDGET).is_none());
        }
    });
}

#[test]
fn that_an_endless_function_returns_rests_on_a_termination_that_nobody_proves() {
    with_theory(|theory, program| {
        let forever = function(program, "Forever");
        let returns = Property::Returns(forever);
        assert!(conditional(theory, returns, &[returns], &[]).is_none());
        let supposed =
            theory.supposing_termination(&[forever], |theory| conditional(theory, returns, &[returns], &[]));
        assert!(outright(theory, supposed.unwrap()).is_none());
    });
}

#[test]
fn a_reachable_fault_is_not_ruled_out() {
    with_theory(|theory, program| {
        let encoder = &Encoder::lenient(theory);
        let first = function(program, "First");
        let site =
            program.walk(program[first].body).find(|it| matches!(program[*it].kind, ExprKind::Prim { .. }));
        let execution = Execution::of(encoder, DeclarationId::Function(first)).unwrap();
        let condition = VerificationCondition::of_fault(&execution, site.unwrap()).unwrap();
        assert!(unfold(encoder, condition.goal(), &[]).is_none());
        assert!(condition.conclude(&truism(encoder)).is_none());
    });
}

#[test]
fn a_slice_trades_theorems_with_its_own_program_alone() {
    with_theory(|theory, program| {
        let property = claim(program, "Count", 0);
        let slice = Subtheory::new(theory, &[property.declaration()], 1);
        let inside = claim(&slice.slice().program, "Count", 0);
        let proved =
            outright(slice.theory(), conditional(slice.theory(), inside, &[inside], &[]).unwrap()).unwrap();
        let exported = slice.export(&proved).unwrap();
        assert!(exported.proves(theory, Assertion::Property(property)));
        assert!(slice.import(&exported).unwrap().proves(slice.theory(), Assertion::Property(inside)));

        assert!(slice.export(&exported).is_none() && slice.import(&proved).is_none());
        assert!(
            Subtheory::new(theory, &[claim(program, "Same", 0).declaration()], 1).export(&proved).is_none()
        );
    });
}

#[test]
#[should_panic(expected = "not closed")]
fn a_slice_must_hold_its_callees() {
    with_theory(|theory, program| {
        drop(Subtheory::new(theory, &[claim(program, "Through", 0).declaration()], 1))
    });
}
