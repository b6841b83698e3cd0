//! Recursive functions, whose postconditions need induction and then serve as lemmas.

use super::tree::{Body, Function, call};
use super::{Builder, Expr, Ty};

/// What a round makes of `$0`, the result of the inner call, and `$1`, the value at the bottom; then a
/// claim that such rounds keep.
const ROUNDS: [(&str, &str); 5] = [
    ("$0", "$0 equals $1"),
    ("$0 plus 1", "$0 is at least $1"),
    ("if ($0 is less than 9) then 9 else $0", "$0 is at least $1"),
    ("if ($0 is greater than 3) then ($0 minus 1) else $0", "$0 is at most $1"),
    ("$0 plus 2", "$0 is at most ($1 plus 20)"),
];

impl Builder {
    pub(super) fn recursion(&mut self) {
        let shrinking = match self.tape.below(5) {
            0 | 1 => Ty::any_scalar(&mut self.tape).list(),
            2 => Ty::Text,
            _ => Ty::Nat,
        };
        let carried = self.tape.pick(&[Ty::Big, Ty::Big, Ty::Exact, Ty::Nat, Ty::Integer, Ty::Fraction]);
        let subject = self.bind(&shrinking);
        let base = self.bind(&carried);
        let returns = carried.widened();
        let (round, promise) = self.tape.pick(&ROUNDS);
        // Two calls in a round would take exponential time.
        let is_repeated = round.matches("$0").count() > 1;
        let floor = self.tape.chance(40).then(|| self.small(&carried));
        let promise = if floor.is_some() { "$0 is at least $2" } else { promise };
        let floor_or_base = floor.clone().unwrap_or_else(|| base.clone());
        let total = !self.tape.chance(15);
        let names: Vec<_> = (0..1 + usize::from(self.tape.chance(30))).map(|_| self.name("F")).collect();

        for (name, callee) in names.iter().zip(names.iter().rev()) {
            let smaller = match shrinking {
                Ty::Nat => Expr::new(&shrinking, "$0 minus 1", &[&subject]),
                _ => Expr::atom(&shrinking, self.name("x")),
            };
            let inner = call(callee, &returns, &[&smaller, &base]);
            let step = if is_repeated {
                let once = Expr::atom(&returns, self.name("x"));
                let round = Expr::new(&returns, round, &[&once]);
                Expr::new(&returns, "head (map [$0] as $1 -> $2)", &[&inner, &once, &round])
            } else {
                Expr::new(&returns, round, &[&inner])
            };
            let body = if shrinking == Ty::Nat {
                // The upper bound keeps a run on 2^53 from spending its whole step budget.
                let form = "if ($0 is at most 0 or $0 is greater than 40) then $1 else $2";
                Body::Value(Expr::new(&returns, form, &[&subject, &base, &step]))
            } else {
                let pattern = format!("head {} and tail {smaller}", self.name("x"));
                Body::Match {
                    subject: subject.clone(),
                    cases: vec![("empty".to_owned(), base.clone()), (pattern, step)],
                }
            };
            let mut function = Function::new(name.clone(), &[&subject, &base], &returns, body);
            function.total = total;
            function.requires = floor.as_ref().map(|floor| Expr::test("$0 is at least $1", &[&base, floor]));
            let claim = Expr::test(promise, &[&function.result(), &base, &floor_or_base]);
            function.ensures.push(self.endanger(claim));
            self.program.functions.push(function);
        }

        let called = call(&names[0], &returns, &[&subject, &base]);
        let claim = self.endanger(Expr::test(promise, &[&called, &base, &floor_or_base]));
        self.propose(None, claim);
    }
}
