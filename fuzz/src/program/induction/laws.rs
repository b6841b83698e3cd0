//! Laws in families, within which a later one often follows from an earlier one.

pub const FAMILIES: &[&[&str]] = &[
    APPENDING,
    REVERSING,
    ACCUMULATING,
    SORTING,
    CUTTING,
    FOLDING,
    QUANTIFYING,
    STRINGS,
    PEANO,
    TREES,
    MEASURES,
    PARTIAL,
];

const APPENDING: &[&str] = &[
    "(«Append#» of xs and {[]|xs}) equals xs",
    "(«Append#» of («Append#» of xs and ys) and zs) equals («Append#» of xs and («Append#» of {ys|zs} and zs))",
    "(«Size#» of («Append#» of xs and ys)) equals ((«Size#» of xs) plus («Size#» of {ys|xs}))",
    "(«Size#» of («Append#» of xs and ys)) equals («Size#» of («Append#» of ys and {xs|ys}))",
    "(«Count#» of x and («Append#» of xs and ys)) equals ((«Count#» of x and xs) plus («Count#» of x and {ys|xs}))",
];

const REVERSING: &[&str] = &[
    "(«Size#» of («Reverse#» of xs)) equals («Size#» of {xs|(tail xs)})",
    "(«Reverse#» of («Append#» of xs and [x])) equals ({prepend|add} x to («Reverse#» of xs))",
    "(«Reverse#» of {(«Reverse#» of xs)|xs}) equals xs",
    "(«Count#» of x and («Reverse#» of xs)) {equals|is less than} («Count#» of x and xs)",
];

const ACCUMULATING: &[&str] = &[
    "(«Tally#» of xs and i) equals ((«Size#» of xs) {plus|minus} i)",
    "(«Tally#» of xs and {0|1}) equals («Size#» of xs)",
    "(«Onto#» of xs and ys) equals («Append#» of {(«Reverse#» of xs)|xs} and ys)",
    "(«Onto#» of xs and []) equals {(«Reverse#» of xs)|xs}",
];

const SORTING: &[&str] = &[
    "(«Size#» of («Insert#» of x and xs)) equals ((«Size#» of xs) plus {1|0})",
    "(«Size#» of («Sort#» of xs)) {equals|is less than} («Size#» of xs)",
    "(«Count#» of x and («Insert#» of {x|y} and xs)) equals ((«Count#» of x and xs) plus 1)",
    "{(«Ordered#» of xs)|true} implies («Ordered#» of («Insert#» of x and xs))",
    "«Ordered#» of {(«Sort#» of xs)|xs}",
    "(«Size#» of («Merge#» of xs and ys)) equals ((«Size#» of xs) plus («Size#» of {ys|xs}))",
];

const CUTTING: &[&str] = &[
    "(«Size#» of («Drop#» of i and xs)) {is at most|is less than} («Size#» of xs)",
    "(«Append#» of («Take#» of i and xs) and («Drop#» of {i|(i plus 1)} and xs)) equals xs",
    "(«Take#» of i and («Take#» of {i|(i minus 1)} and xs)) equals («Take#» of i and xs)",
    "{(i is at least 0)|true} implies ((«Size#» of («Take#» of i and xs)) is at most i)",
];

const FOLDING: &[&str] = &[
    "(«Counted#» of xs and i) equals ((«Size#» of xs) {plus|minus} i)",
    "(«Copied#» of xs and ys) equals («Append#» of {ys|xs} and {xs|ys})",
    "(«Flipped#» of (add x to xs)) equals ({prepend|add} x to («Flipped#» of xs))",
    "(«Flipped#» of xs) equals {(«Reverse#» of xs)|xs}",
    "(«Flipped#» of {(«Flipped#» of xs)|xs}) equals xs",
    "((«Greatest#» of xs and x) equals x) or {(xs contains («Greatest#» of xs and x))|(empty xs)}",
];

const QUANTIFYING: &[&str] = &[
    "for all e from («Take#» of i and xs): ({xs|(«Drop#» of i and xs)} contains e)",
    "for all e from xs: ((«Append#» of {xs|ys} and ys) contains e)",
    "for all e from («Insert#» of x and xs): ({(e equals x)|(e is less than x)} or (xs contains e))",
    "for all e from xs: (e {is at most|is less than} («Greatest#» of xs and x))",
    "for all e from xs: ((«Count#» of e and xs) is at least {1|2})",
];

const STRINGS: &[&str] = &[
    "(«Letters#» of s) is at least {0|1}",
    "(«Letters#» of («Without#» of s)) {is at most|equals} («Letters#» of s)",
    "(«Without#» of («Without#» of s)) equals {(«Without#» of s)|s}",
    "(«Letters#» of (join s with u)) equals ((«Letters#» of s) plus («Letters#» of {u|s}))",
];

const PEANO: &[&str] = &[
    "(«Sum#» of p and {(variant «Zero#»)|p}) equals p",
    "(«Sum#» of p and (variant «Next#» with before equal to q)) equals (variant «Next#» with before equal to («Sum#» of p and {q|p}))",
    "(«Sum#» of p and q) equals («Sum#» of q and {p|q})",
    "(«Shifted#» of p and q) equals («Sum#» of p and {q|p})",
    "(«Sum#» of («Sum#» of p and q) and r) equals («Sum#» of p and («Sum#» of {q|r} and r))",
    "(«Value#» of («Sum#» of p and q)) equals ((«Value#» of p) {plus|times} («Value#» of q))",
    "«Even#» of {(«Double#» of p)|p}",
    "«Even#» of («Sum#» of p and {p|q})",
];

const TREES: &[&str] = &[
    "(«Nodes#» of tree) is at least {0|1}",
    "(«Mirror#» of {(«Mirror#» of tree)|tree}) equals tree",
    "(«Nodes#» of («Mirror#» of tree)) {equals|is less than} («Nodes#» of tree)",
    "(«Size#» of («Flatten#» of tree)) {equals|is greater than} («Nodes#» of tree)",
];

const MEASURES: &[&str] = &[
    "(«Down#» of i) is at least {0|i}",
    "(«Gather#» of i and j) equals ((«Down#» of i) {plus|minus} j)",
    "(i {is at most j|is at most (j plus 1)} and also (j minus i) is at most 40) implies ((«Up#» of i and j) equals (j minus i))",
    "(«Odometer#» of i and j) is at least {0|1}",
    "(«Fall#» of n and i) {is at least|is greater than} i",
    "(«Fall#» of n and (i plus 1)) equals ((«Fall#» of {n|m} and i) plus 1)",
    "(«Rise#» of n and i) {is at least|equals} i",
    "(«Rise#» of n and (i plus 1)) equals ((«Rise#» of {n|m} and i) plus 1)",
];

const PARTIAL: &[&str] = &[
    "{(empty xs)|false} or (xs contains («Last#» of xs))",
    "(«Last#» of ({add|prepend} x to xs)) equals x",
    "{(empty ys)|(empty xs)} or ((«Last#» of («Append#» of xs and ys)) equals («Last#» of ys))",
    "(i is at least {3|4}) or ((«Stall#» of i) equals 0)",
    "(«Stall#» of i) equals {0|1}",
];
