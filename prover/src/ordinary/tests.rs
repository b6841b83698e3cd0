use flang_frontend::testing;
use flang_lang::eval::{self, Checks, Compiled, Judgement, Limits, Machine};
use flang_lang::ir::{ClaimId, PropositionId};
use flang_lang::termination;

use super::premise::Builder;
use crate::counterexample::special_numbers;
use crate::inputs::Inputs;

const TYPES: &str = "
object «Seat»
  row: nat
  price may be number
  guest: string

type «Tree» of «T»
  variant «Leaf»
  variant «Node» contains value: «T», size: weight, children: list («Tree» of «T»)
";

/// Under the premise, a claim that is always false fails on just the ordinary inputs.
#[test]
fn the_premise_is_true_of_ordinary_inputs_and_of_no_others() {
    let claim = ClaimId::Proposition(PropositionId(0));
    for binders in [
        "x: number",
        "w: weight and n: nat and s: string",
        "rows: list (list integer)",
        "seats: list «Seat»",
        "tree: «Tree» of «Seat»",
        "names: «Tree» of string and numbers: «Tree» of number",
    ] {
        let original =
            testing::program(&format!("{TYPES}proposition «p»\n  for all {binders}\n  claim false\n"));
        let before = termination::analyse(&original);
        let mut builder = Builder::new(&original);
        builder.add_premise(claim);
        let program = builder.finish();
        let termination = before.extended(&program);
        assert!(program.function_ids().all(|it| termination.descends_structurally(it)), "{binders}");

        let compiled = Compiled::new(&program, &termination);
        let mut machine = Machine::new(&compiled, Limits::default(), Checks::Meaning);
        let mut seen = [0, 0];
        for input in Inputs::new(&original, &before, claim.declaration(), 1).take(800) {
            let is_ordinary = special_numbers(&input).is_empty();
            let expected = match is_ordinary {
                true => Judgement::Violated { result: None, error: None },
                false => Judgement::Holds,
            };
            assert_eq!(eval::judge(&mut machine, claim, &input), expected, "{binders}: {input:?}");
            seen[usize::from(is_ordinary)] += 1;
        }
        assert!(seen[0] > 0 && seen[1] > 0, "{binders}: {seen:?}");
    }
}
