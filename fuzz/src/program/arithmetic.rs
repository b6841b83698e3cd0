//! Masks against remainders, rounded shares, a small calendar, and counts that are held in binary64.
//!
//! `#` makes a name unique to its scene, `@` is a type of words, and `{usual|other}` offers a variation.

use super::Builder;

const WORDS: [&str; 4] = ["u16", "u64", "i16", "i64"];

/// Each is some declarations, and claims of which one is made.
const SUBJECTS: &[(&str, &[&str])] = &[
    (
        "proposition «P#»
  for all x: @ and k: @ and d: @ such that k is at least 0 and also k is less than {15|16} and also d is greater than 0 and also (d bitwise and (d minus 1)) {equals|is at least} 0
  claim ",
        &[
            "(x bitwise and (d minus {1|0})) equals (x modulo d)",
            "((x bitwise and (bitwise not (d minus 1))) modulo {d|(d times 2)}) equals 0",
            "(x shifted {right|left} by k) equals (x divided by ((@ 1) shifted left by k))",
            "(x shifted left by k) equals (x times ((@ {1|2}) shifted left by k) with wrapping)",
            "((x bitwise and d) equals 0) equals (((x divided by d) modulo 2) equals {0|1})",
            "((x {bitwise or|exclusive or} 7) modulo 8) equals 7",
            "(x shifted right by 4) is at most (x divided by {10|20})",
        ],
    ),
    (
        "total function «Share#»
  accepts sum: big decimal 2, part: big integer, whole: big integer
  returns big decimal 2
  round sum times part divided by whole to 2 half {even|up}

proposition «P#»
  for all a: big decimal 2 and b: big decimal 2 and p: big integer and n: big integer such that a is at least {0|-1} and also a is at most b and also p is at least {0|-1} and also p is at most {n|(n plus 1)} and also n is greater than 0
  claim ",
        &[
            "(«Share#» of a and p and n) {is at most|is less than} («Share#» of b and p and n)",
            "(«Share#» of a and p and n) is at most («Share#» of a and (p {plus|minus} 1) and n)",
            "(a minus («Share#» of a and p and n)) is at most (b minus («Share#» of b and p and n))",
            "((«Share#» of a and p and n) plus («Share#» of a and (n minus p) and n)) is at most (a plus {0.01|0})",
        ],
    ),
    (
        "total function «Start#»
  accepts year: number
  returns number
  ensures «comes back» (year is at least 0 and also year is at most 999 and also (integer part year) equals year) implies («Year#» of result) equals (year plus 0)
  year times 10 plus (integer part (year divided by 2)) minus (integer part (year divided by 6)) plus (integer part (year divided by {12|3}))

total function «Year#»
  accepts day: number
  returns number
  ensures «has begun» (day is at least 0 and also day is at most 9999) implies («Start#» of result) {is at most|is less than} day
  let guess equals integer part ((day plus 1) times 12 divided by 125)
  if day is less than guess times 10 plus (integer part (guess divided by 2)) minus (integer part (guess divided by 6)) plus (integer part (guess divided by 12)) then guess minus 1 else guess

proposition «P#»
  for all y: nat and z: nat such that y is less than z and also z is at most 900
  claim ",
        &[
            "(«Year#» of («Start#» of z)) is greater than {y|z}",
            "((«Start#» of (y plus 1)) minus («Start#» of y)) is at most {11|10}",
            "(«Start#» of y) is less than («Start#» of {z|(z minus 1)})",
        ],
    ),
    (
        "total function «Both#»
  accepts xs: list of boolean, ys: list of boolean
  returns list of boolean
  match xs
    case empty then ys
    case head h and tail t then prepend h to («Both#» of t and ys)

total function «Tally#»
  accepts xs: list of boolean
  returns number
  match xs
    case empty then {0|-0}
    case head h and tail t then (if h then {2|0.1} else {-1|3000000000000001}) plus («Tally#» of t)

proposition «P#»
  for all xs: list of boolean and ys: list of boolean
  claim ",
        &[
            "(«Tally#» of («Both#» of xs and ys)) equals ((«Tally#» of xs) plus («Tally#» of {ys|xs}))",
            "(«Tally#» of («Both#» of xs and ys)) equals («Tally#» of («Both#» of ys and xs))",
            "(«Tally#» of xs) is at most ((length xs) times {2|1})",
        ],
    ),
    (
        "total function «Repeat#»
  accepts piece: string, count: nat
  returns string
  if count is at most {0|1} then \"\" else join piece with («Repeat#» of piece and (count minus 1))

proposition «P#»
  for all s: string and n: nat such that n is at most 50
  claim ",
        &[
            "(length («Repeat#» of \"ab\" and n)) equals (n times {2|1} plus 0)",
            "(length («Repeat#» of s and (n plus 1))) {is at least|is greater than} (length s)",
        ],
    ),
];

impl Builder {
    pub(super) fn arithmetic(&mut self) {
        let (declarations, claims) = self.tape.pick(SUBJECTS);
        let template = format!("{declarations}{}\n", self.tape.pick(claims));
        let text =
            self.vary(&template, 50).replace('@', self.tape.pick(&WORDS)).replace('#', &self.name(" "));
        self.program.written.push(text);
    }
}
