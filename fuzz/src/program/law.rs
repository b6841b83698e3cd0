//! Laws that hold of some types and fail at the edges of others.
//!
//! `$0`, `$1` and `$2` are values of the type, `$3` is a small positive constant, `$4` an index, and
//! `$5` an item of the list or the content of the sum.

use super::{Builder, Expr, Ty};

const ORDER: &[&str] = &[
    "($0 is at most $1 and also $1 is less than $2) implies $0 is less than $2",
    "$0 is at most $1 or $1 is less than $0",
    "($0 is at most $1 and also $1 is at most $0) implies $0 equals $1",
    "$0 equals $1 implies $0 is at least $1",
    "$0 is less than $1 implies $0 is not equal to $1",
    "$0 is greater than $3 implies ($0 minus $3) is greater than 0",
    "$0 is greater than $3 implies $0 is at least ($3 plus 1)",
    "($0 is at least 0 and also $0 is at most 20) implies ($0 plus $3) is greater than $0",
];

const ARITHMETIC: &[&str] = &[
    "($0 plus $3) is at least $0",
    "($0 plus 0) equals $0",
    "(($0 plus $3) minus $3) equals $0",
    "$0 is at most $1 implies ($0 plus $3) is at most ($1 plus $3)",
    "$0 is less than $1 implies ($0 plus $3) is less than ($1 plus $3)",
    "$0 is at least $1 implies ($0 minus $1) is at least 0",
    "($0 minus $0) equals 0",
    "($0 times 0) equals 0",
    "$0 is at least 0 implies ($0 times $3) is at least $0",
];

const REMAINDERS: &[&str] = &[
    "($0 modulo $3) is at least 0",
    "($0 modulo $3) is less than $3",
    "$0 is at most 0 implies ($0 modulo $3) is at most 0",
    "$0 is greater than 0 implies ($0 modulo $3) is at least 0",
    "(($0 plus $3) modulo $3) equals ($0 modulo $3)",
    "($0 modulo 2) equals 0 or ($0 modulo 2) equals 1",
    "$1 is greater than 0 implies (($0 plus $1) modulo $1) equals ($0 modulo $1)",
    "$1 is greater than 0 implies ((($0 modulo $1) times $2) modulo $1) equals (($0 times $2) modulo $1)",
    "($1 is greater than 0 and also $2 is greater than 0 and also ($1 modulo $2) equals 0) implies (($0 modulo $1) modulo $2) equals ($0 modulo $2)",
];

const DOUBLES: &[&str] = &[
    "$0 equals 0 or $0 is less than 0 or $0 is greater than 0",
    "$0 equals 0 implies (1 divided by $0) is greater than 0",
    "($0 times -1) equals (0 minus $0)",
    "($0 plus 0) is not equal to -0",
    "($0 times 0) is not equal to -0",
    "($0 plus 2) is greater than ($0 plus 1)",
    "(($0 plus 0.1) plus 0.2) equals ($0 plus 0.3)",
    "(($0 plus $1) plus $2) equals ($0 plus ($1 plus $2))",
    "(integer part $0) is at most $0",
    "(integer part $0) equals $0",
    "$0 is at least 0 implies ($0 divided by $3) is at most $0",
    "$0 is at least 0 implies (50 percent of $0) is at most $0",
    "($0 minus ($0 modulo 1)) equals (integer part $0)",
    "(($0 minus ($0 modulo $3)) modulo $3) is at most 0",
    "((integer part ($0 divided by $3)) times $3) is at most $0",
    "(($0 minus ($0 modulo $3)) divided by $3) equals (integer part ($0 divided by $3))",
    "(($0 times 1.5) minus ($0 divided by 2)) equals $0",
    "(($0 times -4) divided by -4) equals $0",
    "($0 minus $1) equals (0 minus ($1 minus $0))",
    "(($0 minus $1) plus $1) equals $0",
    "$0 is at most $1 implies (($0 plus $1) divided by 2) is at least $0",
    "$0 is at most $1 implies ($0 times $2) is at most ($1 times $2)",
    "$0 is at most $1 implies ($3 divided by $1) is at most ($3 divided by $0)",
];

const QUOTIENTS: &[&str] = &[
    "$0 is at least 0 implies ($0 divided by $3) is at most $0",
    "((($0 divided by $3) times $3) plus ($0 modulo $3)) equals $0",
    "(($0 divided by $3) times $3) is at most $0",
];

const FRACTIONS: &[&str] =
    &["(($0 divided by $3) times $3) equals $0", "(($0 divided by $3) plus $1) is at least $1"];

const WORDS: &[&str] = &[
    "($0 bitwise and $1) is at most ($0 bitwise or $1)",
    "(($0 plus $1 with wrapping) minus $1 with wrapping) equals $0",
    "($0 plus $3 with wrapping) is greater than $0",
    "(($0 exclusive or $1) exclusive or $1) equals $0",
    "(($0 rotated left by $3) rotated right by $3) equals $0",
    "($0 shifted right by 1) equals ($0 divided by 2)",
    "($0 shifted left by 1) equals ($0 times 2 with wrapping)",
    "((bitwise not $0) plus 1 with wrapping) equals (0 minus $0 with wrapping)",
    "$0 is less than $1 implies (i64 $0) is less than (i64 $1)",
];

const NUMERALS: &[&str] = &[
    "(to text $0) equals (to text $1) implies $0 equals $1",
    "(length (to text $0)) is at most 2",
    "not ((to text $0) contains \"-\" or (to text $0) contains \".\")",
    "(to text $0) equals \"7\" or (character code (to text $0)) is not equal to 55",
    "(to number (to text $0)) is at most 100",
    "(u8 (to text $0)) is at most 100",
];

const SEQUENCES: &[&str] = &[
    "(empty $0) equals ((length $0) equals 0)",
    "(length $0) is at least 1 implies (length (tail $0)) is less than (length $0)",
    "(length $0) is less than (length $1) implies $0 is not equal to $1",
];

const TEXTS: &[&str] = &[
    "(join $0 with $1) begins with $0",
    "$0 begins with $1 implies $0 contains $1",
    "$0 contains $1 implies (length $0) is at least (length $1)",
    "($4 is at least 1 and also $4 is at most (length $0)) implies (length (char $4 in $0)) equals 1",
    "(length $0) is at least 1 implies $0 begins with (char 1 in $0)",
    "(length $0) is at least 2 implies (char 2 in $0) equals (head (tail $0))",
    "(length $0) is at least $3 implies $0 begins with (substring $0 from 1 to $3)",
    "(empty $0) or (character by code (character code $0)) equals (head $0)",
    "(join $0 with $1) equals (join $1 with $0)",
    "(char 2 in (join \"ab\" with $0)) equals \"b\"",
    "(length (split $0 by \",\")) is at most 1",
    "(length (decompose $0 into characters)) is at most 2",
    "(join (split $0 by $1) by $1) equals $0",
    "(head (split (join (join $0 with \",\") with $1) by \",\")) equals $0",
    "(head (split (join (join $0 with \"aa\") with $1) by \"aa\")) equals $0",
    "for all piece from (split $0 by \"a\"): ($0 contains piece and also not (piece contains \"a\"))",
    "(join (decompose $0 into characters) by $1) equals $0",
    "(for all one from (decompose $0 into characters): (one is not equal to \"a\")) or $0 contains \"a\"",
    "(item $4 in (decompose $0 into characters)) equals (char $4 in $0)",
    "(join (add $1 to (split $0 by \",\")) by \"a\") contains $1",
    "(join (join $0 with \",\") with $1) equals (join (join $2 with \",\") with $0) implies $0 equals $2",
    "(substring (join $0 with $1) from ((length $0) plus 1) to (length (join $0 with $1))) equals $1",
    "not ((hash256 $0) contains \"g\" or (length (hash256 $0)) is less than 64)",
    "$0 begins with $1 implies (there is rest, such that (join $1 with rest) equals $0)",
];

const LISTS: &[&str] = &[
    "(there is each from $0: each equals $5) equals ($0 contains $5)",
    "(item 1 in (prepend $5 to $0)) equals $5",
    "(length $0) is at least 1 implies (item 1 in $0) equals (head $0)",
    "(length $0) is at least 2 implies (item 2 in $0) equals (head (tail $0))",
    "($4 is at least 1 and also $4 is at most (length $0)) implies $0 contains (item $4 in $0)",
    "$4 is less than (length $0) implies $0 contains (item $4 in $0)",
    "(item (length $0) in (add $5 to $0)) equals $5",
    "(add $5 to $0) contains $5",
    "(item $4 in (add $5 to $0)) equals (item $4 in $0)",
    "(item $4 in (map $0 as one -> (one equals $5))) equals ((item $4 in $0) equals $5)",
    "$0 contains $5 or (filter $0 where one -> (one is not equal to $5)) equals $0",
    "(length (filter $0 where one -> (one is not equal to $5))) is less than (length $0)",
    "(empty (filter $0 where one -> (one equals $5))) equals (not ($0 contains $5))",
    "(empty $0) or (there is one, such that $0 contains one)",
    "(length (add $5 to $0)) is greater than (length $0)",
    "(add $5 to $0) equals (prepend $5 to $0)",
    "$0 contains $5 implies (length $0) is at least 1",
    "(empty $0) or («Or else» of («First» of $0) and $5) equals (head $0)",
];

const SORTED: &[&str] = &[
    "($0 is nondecreasing) implies (for all one from $0: ((head $0) is at most one))",
    "(($0 is nondecreasing) and also (length $0) is at least 3) implies (item 1 in $0) is at most (item 3 in $0)",
];

const ITEMS: &[&str] = &[
    "$0.void equals $1.void",
    "((update $0 with void equal to null) equals $0) implies $0.count is less than 1",
    "($0.count equals $1.count and also $0.label equals $1.label) implies $0 equals $1",
    "(update $0 with count equal to $4).count is at least $0.count or $4 is less than $0.count",
    "(update $0 with count equal to $4) equals $0 implies $0.count is at most $4",
    "(update $0 with bonus equal to null) equals $0",
    "$0.bonus is at most 9007199254740991",
    "($0.count plus $3) is greater than 0",
];

const SUMS: &[&str] = &[
    "$0 is variant «Some» implies $0 equals (variant «Some» with value equal to $0.value)",
    "$0 is variant «None» or $1 is variant «None» or $0.value equals $1.value",
    "$0 is variant «None» implies («Or else» of $0 and $5) equals $5",
    "(variant «Some» with value equal to («Or else» of $0 and $5)) equals $0",
    "($0 is variant «None» and also $1 is variant «None») implies $0 equals $1",
    "$0 equals (variant «Some» with value equal to $5) implies $0 is not equal to (variant «None»)",
];

const STEPS: &[&str] = &[
    "(«Twice» of $0 and $4) equals ($0 of $4)",
    "($0 of $4) equals $4 implies («Twice» of $0 and $4) equals $4",
    "((function «Shift» with offset equal to $3) of $4) is at least $4",
    "(«Twice» of (function «Shift» with offset equal to $4) and $3) is at least $3",
    "(«Twice» of (function «Negate») and $4) equals $4",
];

const DECIMALS: &[&str] = &[
    "(($0 plus $3) minus $3) equals $0",
    "($0 times 2) equals ($0 plus $0)",
    "(round $0 times $4 divided by $4 to 4 half up) equals (round $0 to 4 half up) or $4 is less than 1",
    "(round $0 to 0 half even) equals (round $0 to 0 half up)",
    "$0 is at most $1 implies (round $0 to 0 half even) is at most (round $1 to 0 half even)",
    "(round $0 times -1 to 1 half up) equals (0 minus (round $0 to 1 half up))",
    "(round $0 divided by -8 to 2 half even) equals (round $0 times -0.125 to 2 half even)",
    "$0 is at least 0 implies (round $0 divided by $3 to 1 half up) is at least 0",
    "(to text $0) begins with \"-\" implies $0 is less than 0",
];

const TRUTHS: &[&str] = &[
    "(($0 implies $1) and also ($1 implies $2)) implies ($0 implies $2)",
    "$0 equals $1 or $1 equals $2 or $0 equals $2",
];

impl Builder {
    pub(super) fn laws(&mut self) {
        let ty = if self.tape.chance(4) { Ty::Step } else { Ty::any(&mut self.tape) };
        let laws = match ty {
            Ty::Nat | Ty::Integer => [ORDER, ARITHMETIC, REMAINDERS, DOUBLES, NUMERALS].concat(),
            Ty::Weight | Ty::Number => [ORDER, ARITHMETIC, DOUBLES, NUMERALS].concat(),
            Ty::Exact => [ORDER, ARITHMETIC, REMAINDERS].concat(),
            Ty::Big | Ty::Signed => [ORDER, ARITHMETIC, REMAINDERS, QUOTIENTS, NUMERALS].concat(),
            Ty::Fraction => [ORDER, ARITHMETIC, FRACTIONS, NUMERALS].concat(),
            Ty::Word { .. } => [ORDER, WORDS, REMAINDERS, QUOTIENTS, NUMERALS].concat(),
            Ty::Decimal(_) | Ty::BigDecimal(_) => [ORDER, DECIMALS, DECIMALS].concat(),
            Ty::Text => [SEQUENCES, TEXTS].concat(),
            Ty::List(ref item) if item.is_double() => [SEQUENCES, LISTS, SORTED].concat(),
            Ty::List(_) => [SEQUENCES, LISTS].concat(),
            Ty::Item => ITEMS.to_vec(),
            Ty::Maybe(_) => SUMS.to_vec(),
            Ty::Step => STEPS.to_vec(),
            Ty::Bool => TRUTHS.to_vec(),
        };
        let part = match &ty {
            Ty::List(part) | Ty::Maybe(part) => Ty::clone(part),
            _ => ty.clone(),
        };
        let [a, b, c, index, part] = [&ty, &ty, &ty, &Ty::Nat, &part].map(|ty| self.bind(ty));
        for _ in 0..2 {
            let form = self.tape.pick(&laws);
            let constant = self.small(if ty.is_numeric() { &ty } else { &Ty::Nat });
            let b = if self.tape.chance(25) { self.expression(&ty.widened(), 1) } else { b.clone() };
            let law = Expr::test(form, &[&a, &b, &c, &constant, &index, &part]);
            let claim = self.endanger(law);
            self.propose(None, claim);
        }
    }
}
