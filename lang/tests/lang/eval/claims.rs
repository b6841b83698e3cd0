//! Contracts, examples and the judging of claims.

use super::*;
use flang_lang::diagnostic::{Code, Localize};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, ExprKind, PropositionId};

const CONTRACTS: &str = "
функция «Половина»
  принимает х: число
  возвращает число
  требует «не ноль» х не равен 0
  обеспечивает «меньше» результат меньше х
  обеспечивает «повторяется» результат равен («Половина» от х)
  обеспечивает «обратима» есть такой двойник, что (двойник делить на 2) равен результат
  х делить на 2

функция «Четверть»
  принимает х: число
  возвращает число
  «Половина» от («Половина» от х)

функция «Разность»
  принимает а: нат, б: нат
  возвращает нат
  а минус б
";

fn find(program: &Program, declaration: &str, wanted: impl Fn(&ExprKind) -> bool) -> Vec<ExprId> {
    program
        .walk(program[function(program, declaration)].body)
        .filter(|expr| wanted(&program[*expr].kind))
        .collect()
}

#[test]
fn contracts_are_checked_only_when_asked_for() {
    let program = program(CONTRACTS);
    let checked = |name, args: &[f64]| call(&program, Limits::default(), contracts(), name, args);
    assert_eq!(checked("Четверть", &[8.0]), "FLANG_UNDETERMINED");
    assert_eq!(checked("Четверть", &[0.0]), "FLANG_PRECONDITION");
    assert_eq!(checked("Четверть", &[-8.0]), "FLANG_PROPERTY");
    assert_eq!(checked("Половина", &[-8.0]), "FLANG_PROPERTY");
    assert_eq!(checked("Разность", &[1.0, 2.0]), "FLANG_TYPE");

    assert_eq!(run(&program, "Четверть", &[0.0]), "0");
    assert_eq!(run(&program, "Разность", &[1.0, 2.0]), "-1");
    let skip =
        [0, 2].map(|at| ClaimId::Postcondition(function(&program, "Половина"), at)).into_iter().collect();
    assert_eq!(call(&program, Limits::default(), Checks::Contracts { skip }, "Четверть", &[-8.0]), "-2");
}

#[test]
fn one_site_can_be_watched_alone() {
    let program = program(CONTRACTS);
    let [outer, inner] = find(&program, "Четверть", |kind| matches!(kind, ExprKind::Call { .. }))[..]
    else {
        panic!()
    };
    let stop = |site, input| {
        let quarter =
            |machine: &mut Machine| machine.call(function(&program, "Четверть"), &numbers(&[input]));
        with_machine(&program, Limits::default(), Checks::Site(site), quarter)
            .err()
            .map(|stop| (stop.kind, stop.site))
    };
    // Half of the least positive number is zero.
    assert_eq!(stop(outer, 5e-324), Some((StopKind::Contract, Some(outer))));
    assert_eq!(stop(inner, 5e-324), None);
    assert_eq!(stop(inner, -8.0), None);
}

#[test]
fn the_boundary_checks_types_and_then_preconditions() {
    let program = program(CONTRACTS);
    with_machine(&program, Limits::default(), Checks::Meaning, |machine| {
        let mut call =
            |name, args: &[Value]| show(&program, machine.call_checked(function(&program, name), args));
        assert_eq!(call("Разность", &numbers(&[-0.0, 0.0])), "-0");
        assert_eq!(call("Разность", &numbers(&[2.5, 1.0])), "FLANG_TYPE");
        assert_eq!(call("Разность", &numbers(&[1.0])), "FLANG_TYPE");
        assert_eq!(call("Половина", &[Value::text("0")]), "FLANG_TYPE");
        assert_eq!(call("Половина", &numbers(&[0.0])), "FLANG_PRECONDITION");

        let half = function(&program, "Половина");
        let declaration = DeclarationId::Function(half);
        let args = numbers(&[4.0]);
        assert_eq!(machine.admits(declaration, &args), Ok(()));
        let smaller = program[half].ensures[0].clause.condition;
        assert_eq!(
            machine.condition(declaration, smaller, &args, Some(&Value::Number(5.0))),
            Ok(Value::Bool(false))
        );
    });
}

#[test]
fn a_claim_is_violated_only_by_no_or_by_its_own_error() {
    let program = program(
        "
функция «Петля»
  принимает н: нат
  возвращает признак
  «Петля» от н

функция «Выбор»
  принимает н: нат
  возвращает нат
  требует «не ноль» н больше 0
  обеспечивает «по таблице» если результат равен 4 то («Петля» от н) иначе элемент результат в [да, нет]
  элемент н в [1, 2, 3, 4]
",
    );
    let claim = ClaimId::Postcondition(function(&program, "Выбор"), 0);
    with_machine(&program, Limits { steps: 1000, ..Limits::default() }, contracts(), |machine| {
        let mut judge = |input| judge(machine, claim, &numbers(&[input]));
        assert!(matches!(judge(0.5), Judgement::Inadmissible(_)));
        assert!(matches!(judge(0.0), Judgement::Inadmissible(_)));
        assert_eq!(judge(1.0), Judgement::Holds);
        assert_eq!(judge(2.0), Judgement::Violated { result: Some(Value::Number(2.0)), error: None });
        assert!(matches!(judge(3.0), Judgement::Violated { error: Some(_), .. }));
        assert!(matches!(judge(4.0), Judgement::Unknown(_)));
        assert!(matches!(judge(5.0), Judgement::BodyStopped(_)));
    });
}

#[test]
fn a_missing_witness_decides_nothing() {
    let program = program(CONTRACTS);
    let claim = ClaimId::Postcondition(function(&program, "Половина"), 2);
    let judgement = with_machine(&program, Limits::default(), Checks::Meaning, |machine| {
        judge(machine, claim, &numbers(&[2.0]))
    });
    assert!(matches!(judgement, Judgement::Unknown(Stop { kind: StopKind::Undetermined, .. })));
}

#[test]
fn the_smallest_false_part_is_blamed() {
    let source = "
утверждение «всё сразу»
  для всех н: нат
  утверждаем н не равен 1 и притом (н больше 5 влечёт (для всех х из [9, 7]: н меньше х)) и притом (если н равен 2 то нет иначе н равен 0 или н равен 6)
";
    let program = program(source);
    with_machine(&program, Limits::default(), Checks::Meaning, |machine| {
        let mut blamed = |input| {
            let span = program
                [failing_part(machine, ClaimId::Proposition(PropositionId(0)), &numbers(&[input]))]
            .span;
            source[span.start as usize..span.end as usize].trim_matches(['(', ')'])
        };
        assert_eq!(blamed(1.0), "н не равен 1");
        assert_eq!(blamed(8.0), "н меньше х");
        assert_eq!(blamed(3.0), "н равен 0 или н равен 6");
        assert!(blamed(2.0).starts_with("если н равен 2"));
    });
}

#[test]
fn a_failed_example_says_how_it_failed() {
    let program = program(
        "
функция «Спуск»
  принимает н: число
  возвращает число
  пример «верный»
    дано н равно 2
    ожидается 0
  пример «неверный»
    дано н равно 2
    ожидается -0
  пример «вечный»
    дано н равно 0.5
    ожидается 0
  если н равен 0 то 0 иначе «Спуск» от (н минус 1)
",
    );
    let descent = function(&program, "Спуск");
    with_machine(&program, Limits { steps: 1000, ..Limits::default() }, contracts(), |machine| {
        let [right, wrong, endless] = &program[descent].examples[..] else { panic!() };
        assert_eq!(run_example(machine, descent, right), Ok(()));

        let failure = run_example(machine, descent, wrong).unwrap_err();
        let diagnostic = failure.diagnostic(&program, descent, wrong);
        assert_eq!((failure.code(), diagnostic.code()), (None, Code::Example));
        assert_eq!(
            diagnostic.problem.localize(Lang::Ru),
            "пример «неверный» функции «Спуск»: значение не совпало с ожидаемым: ожидалось -0, получено 0"
        );

        let failure = run_example(machine, descent, endless).unwrap_err();
        assert_eq!(failure.diagnostic(&program, descent, endless).code(), Code::StepLimit);
    });
}
