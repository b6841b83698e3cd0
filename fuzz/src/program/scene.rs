//! The scenes without recursion.

use super::expression::FOLD;
use super::literal::numeral;
use super::tree::{Body, Function};
use super::{Builder, Expr, Ty};

impl Builder {
    pub(super) fn scene(&mut self) {
        match self.tape.below(33) {
            0..=4 => self.laws(),
            5 => self.arithmetic(),
            6..=11 => self.random_function(),
            12 => self.matching_function(),
            13 => self.clamp(),
            14..=16 => self.guarded_lemma(),
            17 => self.list_loop(),
            20 => self.measured_recursion(),
            19 if self.tape.chance(70) => self.table(),
            21..=23 => self.texts(),
            24 | 25 => self.machine(),
            26.. => self.induction(),
            _ => self.recursion(),
        }
    }

    /// Declares a function of all the variables in scope.
    fn function(&mut self, returns: &Ty, body: Body) -> Function {
        Function::new(self.name("F"), &self.scope.iter().collect::<Vec<_>>(), returns, body)
    }

    fn random_function(&mut self) {
        let theme = Ty::any(&mut self.tape);
        let other = match (&theme, self.tape.below(10)) {
            (Ty::List(part) | Ty::Maybe(part), 0..=6) => Ty::clone(part),
            (_, 0..=6) => theme.clone(),
            (Ty::Nat | Ty::Integer | Ty::Number, 9) => Ty::Step,
            _ => Ty::any(&mut self.tape),
        };
        self.bind(&theme);
        self.bind(&other);
        let returns = match self.tape.below(10) {
            0..=5 => theme.widened(),
            6 | 7 if other != Ty::Step => other.widened(),
            8 => Ty::Number,
            _ => Ty::Bool,
        };
        let projected = if self.tape.chance(40) { self.projection(&returns, 1) } else { None };
        let value = projected.unwrap_or_else(|| match self.tape.below(4) {
            0 | 1 => self.expression(&returns, 1),
            2 => self.conditional(&returns, 1),
            _ => self.expression(&returns, 2),
        });
        let body = if self.tape.chance(15) {
            let variable = Expr::atom(&returns, self.name("x"));
            Body::Let { rest: self.rewrite(&variable), variable, value: value.clone() }
        } else {
            Body::Value(value.clone())
        };
        let mut function = self.function(&returns, body);
        function.requires = self.tape.chance(25).then(|| self.condition());
        function.ensures = (0..2).map(|_| self.claim_about(&function.result(), &value)).collect();
        self.program.functions.push(function);
    }

    /// A `match`, promised to agree with the tests that its patterns stand for.
    fn matching_function(&mut self) {
        let part = Ty::any_scalar(&mut self.tape);
        let ty = self.tape.pick(&[part.maybe(), part.list(), part.clone()]);
        let returns = part.widened();
        let subject = self.bind(&ty);
        let fallback = self.bind(&part);
        let (first, test) = match &ty {
            Ty::Maybe(_) => ("variant «None»".to_owned(), "$0 is variant «None»".to_owned()),
            Ty::List(_) | Ty::Text => ("empty".to_owned(), "empty $0".to_owned()),
            _ => {
                let literals: &[&str] = match ty {
                    Ty::Bool => &["true", "false"],
                    _ if ty.is_double() => &["0", "1", "-0"],
                    _ => &["0", "1"],
                };
                let literal = self.tape.pick(literals);
                (literal.to_owned(), format!("$0 equals {literal}"))
            }
        };
        let second = self.scoped(|this| {
            let bound = this.bind(&part);
            let pattern = match &ty {
                Ty::Maybe(_) => format!("variant «Some» with value as {bound}"),
                Ty::List(_) | Ty::Text => format!("head {bound} and tail {}", this.bind(&ty)),
                _ => format!("any {bound}"),
            };
            (pattern, this.expression(&returns, 1))
        });
        let test = Expr::test(test, &[&subject]);
        let mut function =
            self.function(&returns, Body::Match { subject, cases: vec![(first, fallback.clone()), second] });
        for form in ["$0 implies ($1 equals $2)", "$0 equals ($1 equals $2)"] {
            function.ensures.push(self.endanger(Expr::test(form, &[&test, &function.result(), &fallback])));
        }
        self.program.functions.push(function);
    }

    fn clamp(&mut self) {
        let ty = Ty::any_numeric(&mut self.tape);
        let [value, low] = [&ty; 2].map(|ty| self.bind(ty));
        let high = self.literal(&ty);
        let form = "if ($0 is less than $1) then $1 else (if ($0 is greater than $2) then $2 else $0)";
        let mut function = self.function(&ty, Body::Value(Expr::new(&ty, form, &[&value, &low, &high])));
        function.requires = self.tape.chance(70).then(|| Expr::test("$0 is at most $1", &[&low, &high]));
        for (form, bound) in [("$0 is at least $1", &low), ("$0 is at most $1", &high)] {
            function.ensures.push(self.endanger(Expr::test(form, &[&function.result(), bound])));
        }
        let clamped = function.call(&[&value, &low]);
        self.propose(None, Expr::test("$0 is at most $1", &[&clamped, &high]));
        self.program.functions.push(function);
    }

    /// A promise that holds only under its precondition, then callers that keep or ignore that.
    fn guarded_lemma(&mut self) {
        let ty = if self.tape.chance(15) { Ty::Text } else { Ty::any_numeric(&mut self.tape) };
        let input = self.bind(&ty);
        let (needs, body, promise) = if ty == Ty::Text {
            ("(length $0) is at least $1", "join $0 with \"a\"", "(length $0) is greater than $1")
        } else {
            self.tape.pick(&[
                ("$0 is greater than $1", "$0 plus 1", "$0 is greater than $1"),
                (
                    "$0 is at most $1",
                    if ty == Ty::Exact { "$0 modulo 200" } else { "$0 divided by 2" },
                    "$0 is at most $1",
                ),
                ("$0 is at least $1", "$0 times 2", "$0 is at least $1"),
                ("$0 is less than $1", "if ($0 is less than 1) then 0 else $0", "$0 is less than $1"),
                ("$0 is greater than $1", "$0 minus $1", "$0 is greater than 0"),
            ])
        };
        let limit = self.small(if ty == Ty::Text { &Ty::Nat } else { &ty });
        let returns = ty.widened();
        let mut lemma = self.function(&returns, Body::Value(Expr::new(&returns, body, &[&input, &limit])));
        let needs = Expr::test(needs, &[&input, &limit]);
        lemma.requires = Some(needs.clone());
        lemma.ensures.push(Expr::test(promise, &[&lemma.result(), &limit]));
        let called = lemma.call(&[&input]);
        self.program.functions.push(lemma);

        let kept = Expr::test(promise, &[&called, &limit]);
        match self.tape.below(5) {
            0 | 1 => self.propose(None, kept),
            2 => {
                let guard = self.mutate(&needs);
                self.propose(Some(guard), kept);
            }
            3 if matches!(ty, Ty::Integer | Ty::Big) => {
                // Only a solver meets this guard, so testing does not hide a false proof.
                let secret = numeral(&ty, self.tape.pick(&[-370_370_367, 370_370_367]));
                self.propose(Some(Expr::test("($0 times 3) equals $1", &[&input, &secret])), kept);
            }
            _ => {
                let test = self.endanger(needs.clone());
                let body = Expr::new(&returns, "if $0 then $1 else $2", &[&test, &called, &input]);
                let mut caller = self.function(&returns, Body::Value(body));
                let kept = Expr::test(promise, &[&caller.result(), &limit]);
                caller.ensures.push(Expr::test("$0 implies $1", &[&needs, &kept]));
                self.program.functions.push(caller);
            }
        }
    }

    /// A filter, a map or a fold, with what each is known to keep.
    fn list_loop(&mut self) {
        let item = Ty::any_numeric(&mut self.tape);
        let list = self.bind(&item.list());
        let limit = self.bind(&item);
        let wide = item.widened();
        let [each, so_far] = [&item, &wide].map(|ty| Expr::atom(ty, self.name("x")));
        let (body, claims) = match self.tape.below(3) {
            0 => (
                Expr::new(&list.ty, "filter $0 where $1 -> ($1 is at least $2)", &[&list, &each, &limit]),
                ["for all $3 from $0: ($3 is at least $2)", "(length $0) is at most (length $1)"],
            ),
            1 => {
                let form = "map $0 as $1 -> (if ($1 is greater than $2) then $2 else $1)";
                (
                    Expr::new(&wide.list(), form, &[&list, &each, &limit]),
                    ["for all $3 from $0: ($3 is at most $2)", "(length $0) equals (length $1)"],
                )
            }
            _ => {
                let rounds = ["if ($1 is greater than $0) then $1 else $0", "$0 plus $1", "$0 plus 1"];
                let round = Expr::new(&wide, self.tape.pick(&rounds), &[&so_far, &each]);
                (
                    Expr::new(&wide, FOLD, &[&list, &limit, &so_far, &each, &round]),
                    ["$0 is at least $2", "(empty $1) equals ($0 equals $2)"],
                )
            }
        };
        let mut function = self.function(&body.ty.clone(), Body::Value(body));
        for form in claims {
            function
                .ensures
                .push(self.endanger(Expr::test(form, &[&function.result(), &list, &limit, &each])));
        }
        self.program.functions.push(function);
    }
}
