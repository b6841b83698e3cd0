//! Laws of texts that are cut, searched, split, mapped and joined. Each holds for some of the literals, bodies and
//! guards that fill it, and fails for others.
//!
//! `$0`, `$1` and `$2` are texts, `$3` and `$4` indices, `$5` is a literal, `$6` a table, and `$7` is what a
//! function makes of `$0`.

use super::{Builder, Expr, Ty};

const LITERALS: &[&str] = &["\",\"", "\"a\"", "\",\"", "\"aa\"", "\"a,\"", "\",a,\"", "\"я\""];
const TABLES: &[&str] = &["\"abc\"", "\"abcd,\"", "\"abca\"", "\"acb\"", "\"abcdefghijklmnopqrstuvwxyz\""];

const POSITIONS: &[&str] = &[
    "(length $0) equals 1 implies ($6 contains $0) equals ((character code $0) is at least 97 and also (character code $0) is less than (97 plus (length $6)))",
    "((length $0) equals 1 and also $6 contains $0) implies (character code $0) equals (97 plus (length (head (split $6 by $0))))",
    "($3 is at least 1 and also $3 is at most (length $6)) implies ((length (head (split $6 by (char $3 in $6)))) plus 1) equals $3",
    "(empty $1) or ((empty (head (split $0 by $1))) equals ($0 begins with $1))",
    "$0 contains $5 implies $0 begins with (join (head (split $0 by $5)) with $5)",
    "(join $0 with $1) contains $5 implies ($0 contains $5 or $1 contains $5)",
    "($0 contains $1 and also $1 contains $2) implies $0 contains $2",
    "($0 begins with $1 and also $0 contains $2) implies ($1 begins with $2 or $2 begins with $1)",
    "($3 is at most $4 and also $4 is at most (length $0)) implies (substring (substring $0 from 1 to $4) from 1 to $3) equals (substring $0 from 1 to $3)",
    "($3 is at most $4 and also $4 is at most (length $0)) implies (join (substring $0 from 1 to $3) with (substring $0 from ($4 plus 1) to (length $0))) equals $0",
    "(char ((length $0) plus 1) in (join (join $0 with $5) with $1)) equals $5",
];

const PIECES: &[&str] = &[
    "(length (filter (decompose $0 into characters) where one -> ($5 contains one))) equals ((length (split $0 by $5)) minus 1)",
    "$0 contains (join (join $5 with $1) with $5) implies ($1 contains $5 or (split $0 by $5) contains $1)",
    "$0 contains \",a,\" implies (split $0 by $5) contains \"a\"",
    "(for all piece from (split $0 by $5): not (piece contains \"a\")) implies not ($0 contains \"a\")",
    "(length (split (join $0 with $1) by $5)) equals ((length (split $0 by $5)) plus (length (split $1 by $5)) minus 1)",
    "(empty $0) or (length (split (tail $0) by $5)) is at most (length (split $0 by $5))",
    "(empty $0) or (head $0) equals $5 or (length (split (tail $0) by $5)) equals (length (split $0 by $5))",
    "$0 contains (join $5 with (item (length (split $0 by $5)) in (split $0 by $5)))",
    "(split (join (split $0 by \",\") by $5) by $5) equals (split $0 by \",\")",
];

/// Of `$0`, with a literal `$1`.
const FUNCTIONS: &[&str] = &[
    "(join (split $0 by $1) by \"\")",
    "(join (split $0 by \",\") by $1)",
    "(join (decompose $0 into characters) by $1)",
    "(join (filter (decompose $0 into characters) where one -> (one is not equal to $1)) by \"\")",
    "(join (map (decompose $0 into characters) as one -> (if one equals \",\" then $1 else one)) by \"\")",
    "(join (map (decompose $0 into characters) as one -> (if one equals $1 then \"\" else \"a\")) by \"\")",
    "(join (filter (split $0 by \",\") where one -> (one contains $1)) by \",\")",
    "(join (map (split $0 by \",\") as one -> (if one contains \"a\" then $1 else one)) by \",\")",
];

/// `$8` is what the function makes of `$7`, `$9` of `$1`, and `$2` here of the two joined.
const IMAGES: &[&str] = &[
    "(length $7) is at most (length $0)",
    "(length $7) is at least (length $0)",
    "(length $7) is at most ((length $0) times 2)",
    "not ($7 contains $5)",
    "$0 contains $5 implies $7 contains $5",
    "$7 contains $5 implies $0 contains $5",
    "$0 contains $5 or $7 equals $0",
    "$0 begins with $5 implies $7 begins with $5",
    "($3 is at least 1 and also $3 is at most (length $0)) implies ((char $3 in $0) equals \",\" or (char $3 in $7) equals (char $3 in $0))",
    "$7 equals (join (split $0 by $5) by \"\")",
    "$8 equals $7",
    "$2 equals (join $7 with $9)",
];

impl Builder {
    pub(super) fn texts(&mut self) {
        let [a, b, c, i, j] = [Ty::Text, Ty::Text, Ty::Text, Ty::Nat, Ty::Nat].map(|ty| self.bind(&ty));
        for _ in 0..2 {
            let [literal, table, other] =
                [LITERALS, TABLES, LITERALS].map(|it| Expr::atom(&Ty::Text, self.tape.pick(it)));
            let function = self.tape.pick(FUNCTIONS);
            let image = |text: &Expr| Expr::new(&Ty::Text, function, &[text, &other]);
            let laws = self.tape.pick(&[POSITIONS, PIECES, IMAGES, IMAGES]);
            let joined = image(&Expr::new(&Ty::Text, "(join $0 with $1)", &[&a, &b]));
            let third = if laws == IMAGES { &joined } else { &c };
            let parts = [&a, &b, third, &i, &j, &literal, &table, &image(&a), &image(&image(&a)), &image(&b)];
            let law = Expr::test(self.tape.pick(laws), &parts);
            let claim = self.endanger(law);
            self.propose(None, claim);
        }
    }
}
