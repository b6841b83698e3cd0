//! What a run amounts to when its solver dies.

use flang_lang::diagnostic::Lang;
use flang_lang::eval::Limits;
use flang_prover::{USUAL_EFFORT, Worker};
use flang_solver::{Answer, GaveUp, Query, Solver};

use super::{Criteria, Findings, Status};
use crate::driver::{Module, PoolProver, Request, examine};

struct Dead;

impl Solver for Dead {
    fn solve(&mut self, _: &Query, _: &dyn Fn() -> bool) -> Answer {
        Answer::Unknown(GaveUp::Failed("it was killed".to_owned()))
    }
}

#[test]
fn a_dead_solver_is_named_and_neither_passes_nor_rejects() {
    let sources = [
        "total function «Twice» accepts n: nat returns number\n  ensures «no less» result is at least n\n  n plus n",
        "total function «Next» accepts n: u8 returns u8\n  if n is less than 9 then n plus 1 else n",
        "total function «Gap» accepts a: nat, b: nat returns nat\n  if a is at least b then a minus b else 0",
        "total function «Up» accepts a: big integer, b: big integer returns nat
  if a is at least b then 0 else «Up» of (a plus 1) and b",
    ];
    for source in sources {
        let mut module = Module::from_text(source);
        let pool = &mut Worker { solver: &mut Dead, interrupted: &|| false };
        let prover = &mut PoolProver { pool, effort: USUAL_EFFORT };
        let examination = examine(&mut module, prover, Request::whole_file(Limits::default()));
        let findings = Findings::new(examination, Criteria::default());
        assert_eq!([findings.status(), findings.proof_status(false)], [Status::Unproved; 2], "{source}");
        assert!(
            findings
                .report(false)
                .mcp_answer(Lang::En)
                .contains("cut short: the solver failed (it was killed)"),
            "{source}"
        );
    }
}
