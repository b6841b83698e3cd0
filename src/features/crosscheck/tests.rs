//! A sound prover gives no mismatch to look at, so these use solvers that lie.

use flang_lang::diagnostic::problem::Discrepancy;
use flang_lang::diagnostic::{Lang, Localize};
use flang_solver::{Answer, InProcess, Query, Solver};

use super::{Options, Target};
use crate::driver::Module;

struct Always(Answer);

impl Solver for Always {
    fn solve(&mut self, _: &Query, _: &dyn Fn() -> bool) -> Answer {
        self.0.clone()
    }
}

/// The claim is false only on a word that no search finds, and which is therefore given.
fn mismatches(prover: &mut dyn Solver, checker: &mut dyn Solver) -> Vec<(Discrepancy, String)> {
    let source = "proposition «p»\n  for all word: string and n: nat\n  \
                  claim (n plus 1) is greater than n and also not ((hash256 (join word with \"bar\")) begins with \"c3ab8ff137\")";
    let target = Target::new(Module::from_text(source), &|_, _| true, 1.0, prover, &|| false).unwrap();
    let saved = [vec![("word".to_owned(), "\"foo\"".to_owned()), ("n".to_owned(), "41".to_owned())]];
    let report = target.fuzz(
        target.declarations[0],
        &saved,
        Options { seed: 1, cases: 8, out_of_time: &|| false, on_failure: &|_| {} },
        checker,
    );
    report.mismatches.into_iter().map(|it| (it.discrepancy, it.input.localize(Lang::En))).collect()
}

#[test]
fn an_honest_solver_gives_none() {
    assert_eq!(mismatches(&mut InProcess::default(), &mut InProcess::default()), []);
}

#[test]
fn a_false_proof_is_caught_and_shrunk() {
    let found = mismatches(&mut Always(Answer::Unsatisfiable), &mut InProcess::default());
    assert_eq!(found, [(Discrepancy::ProvedButViolated, "word = \"foo\", n = 0".to_owned())]);
}

#[test]
fn an_encoding_that_excludes_the_result_is_caught() {
    let found = mismatches(&mut InProcess::default(), &mut Always(Answer::Unsatisfiable));
    assert!(matches!(found[..], [(Discrepancy::ResultExcluded { .. }, _)]), "{found:?}");
}

#[test]
fn an_exact_encoding_that_admits_more_is_caught() {
    let module = Module::from_text("function «F»\n  accepts n: nat\n  returns number\n  n plus 1");
    let target = Target::new(module, &|_, _| true, 1.0, &mut InProcess::default(), &|| false).unwrap();
    let options = Options { seed: 1, cases: 8, out_of_time: &|| false, on_failure: &|_| {} };
    let report =
        target.fuzz(target.declarations[0], &[], options, &mut Always(Answer::Satisfiable(Vec::new())));
    assert!(matches!(report.mismatches[0].discrepancy, Discrepancy::OtherResultAdmitted { .. }));
}

#[test]
fn a_counterexample_with_helpers_replays_and_can_be_saved() {
    let source = "proposition «p»\n  for all f: (string -> string) and a: string and b: string\n  \
                  claim (f of a) equals (f of b)";
    let (module, solver) = (Module::from_text(source), &mut InProcess::default());
    let mut target = Target::new(module, &|_, _| true, 1.0, solver, &|| false).unwrap();
    let mut failure = |target: &Target, saved: &[_]| {
        let options = Options { seed: 1, cases: 8, out_of_time: &|| false, on_failure: &|_| {} };
        let mut report = target.fuzz(target.declarations[0], saved, options, solver);
        assert!(report.mismatches.is_empty() && report.stale.is_empty());
        report.claims.remove(0).failure.map(|it| it.input.in_language(Lang::En))
    };
    let input = failure(&target, &[]).unwrap();
    assert!(input[0].1.contains("«helper except 1»"), "{input:?}");

    target.verdicts.claims.clear();
    assert_eq!(failure(&target, &[]), None);
    assert_eq!(failure(&target, std::slice::from_ref(&input)), Some(input));
}
