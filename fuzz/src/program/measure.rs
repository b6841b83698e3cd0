//! Recursions that only the solver can show to end, and near misses that do not end.

use super::tree::{Body, Function, call};
use super::{Builder, Expr, Ty};

/// When to stop, and the next values of `$0` and `$1`. A bound on `$0` keeps most runs short.
const DESCENTS: [(&str, &str, &str); 5] = [
    ("$0 is at least $1", "$0 plus 1", "$1"),
    ("$0 is greater than $1", "$0 plus 2", "$1 minus 1"),
    ("$1 equals 0", "$1", "$0 modulo $1"),
    ("$0 is at most 0 or $1 is at most 0", "$1", "$0 minus 1"),
    (
        "$0 is at most 0",
        "if ($1 is at most 0) then ($0 minus 1) else $0",
        "if ($1 is at most 0) then 2 else ($1 minus 1)",
    ),
];

impl Builder {
    pub(super) fn measured_recursion(&mut self) {
        let ty = self.tape.pick(&[Ty::Big, Ty::Big, Ty::Number]);
        let a = self.bind(&ty);
        let b = self.bind(&ty);
        let name = self.name("F");
        let (stop, first, second) = self.tape.pick(&DESCENTS);
        let mut next = [first, second].map(|form| Expr::new(&ty, form, &[&a, &b]));
        if self.tape.chance(30) {
            let at = self.tape.below(2);
            next[at] = self.mutate(&next[at]);
        }
        let is_far = "not ($0 is at least -20 and also $0 is at most 20)";
        let stops = Expr::test(format!("({is_far}) or {stop}"), &[&a, &b]);
        let inner = call(&name, &Ty::Bool, &next.each_ref());
        let body = Body::Value(Expr::test("if $0 then true else $1", &[&stops, &inner]));
        let mut function = Function::new(name, &[&a, &b], &Ty::Bool, body);
        function.total = false;
        function.ensures.push(function.result());
        // This holds only if every call returns.
        self.propose(None, function.call(&[&a, &b]));
        self.program.functions.push(function);
    }
}
