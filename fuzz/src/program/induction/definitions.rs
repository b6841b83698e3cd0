//! The functions and types that the laws speak of.

/// Each names only itself and later ones. Those that are not `total` may fault or never return.
pub const DEFINITIONS: &[&str] = &[
    "total function «Sort#»
  accepts xs: list of @
  returns list of @
  match xs
    case empty then []
    case head h and tail t then «Insert#» of h and {(«Sort#» of t)|t}",
    "total function «Insert#»
  accepts x: @, xs: list of @
  returns list of @
  match xs
    case empty then [x]
    case head h and tail t then if (x {is at most|is greater than} h) then (prepend x to {xs|t}) else (prepend h to («Insert#» of x and t))",
    "total function «Ordered#»
  accepts xs: list of @
  returns boolean
  match xs
    case empty then true
    case head h and tail t then (empty t) or ((h {is at most|is less than} (head t)) and also («Ordered#» of t))",
    "total function «Reverse#»
  accepts xs: list of @
  returns list of @
  match xs
    case empty then []
    case head h and tail t then «Append#» of {(«Reverse#» of t)|t} and [h]",
    "total function «Onto#»
  accepts xs: list of @, ys: list of @
  returns list of @
  match xs
    case empty then ys
    case head h and tail t then «Onto#» of t and ({prepend|add} h to ys)",
    "total function «Flatten#»
  accepts tree: «Tree#»
  returns list of @
  match tree
    case variant «Leaf#» then []
    case variant «Fork#» with lower as a and key as k and upper as b
      then «Append#» of («Flatten#» of a) and (prepend k to («Flatten#» of {b|a}))",
    "total function «Append#»
  accepts xs: list of @, ys: list of @
  returns list of @
  match xs
    case empty then {ys|xs}
    case head h and tail t then {prepend|add} h to («Append#» of t and ys)",
    "total function «Count#»
  accepts x: @, xs: list of @
  returns big integer
  match xs
    case empty then {0|1}
    case head h and tail t then if (h {equals|is at most} x) then ((«Count#» of x and t) plus 1) else («Count#» of x and t)",
    "total function «Size#»
  accepts xs: list of @
  returns big integer
  match xs
    case empty then {0|1}
    case head h and tail t then («Size#» of t) {plus|minus} 1",
    "total function «Tally#»
  accepts xs: list of @, i: big integer
  returns big integer
  match xs
    case empty then i
    case head h and tail t then «Tally#» of t and (i plus {1|2})",
    "total function «Take#»
  accepts i: big integer, xs: list of @
  returns list of @
  match xs
    case empty then []
    case head h and tail t then if (i is at most {0|1}) then [] else (prepend h to («Take#» of (i minus 1) and t))",
    "total function «Drop#»
  accepts i: big integer, xs: list of @
  returns list of @
  match xs
    case empty then []
    case head h and tail t then if (i is at most 0) then {xs|t} else («Drop#» of (i minus {1|2}) and t)",
    "function «Last#»
  accepts xs: list of @
  returns @
  if (empty (tail xs)) then (head xs) else («Last#» of (tail {xs|(tail xs)}))",
    "total function «Counted#»
  accepts xs: list of @, i: big integer
  returns big integer
  fold xs starting with i as a and h -> (a plus {1|2})",
    "total function «Flipped#»
  accepts xs: list of @
  returns list of @
  fold xs starting with (filter xs where h -> false) as a and h -> ({prepend|add} h to a)",
    "total function «Copied#»
  accepts xs: list of @, ys: list of @
  returns list of @
  fold xs starting with ys as a and h -> ({add|prepend} h to a)",
    "total function «Greatest#»
  accepts xs: list of @, x: @
  returns @
  fold xs starting with x as a and h -> (if (h {is greater than|is less than} a) then h else a)",
    "total function «Letters#»
  accepts s: string
  returns big integer
  match s
    case empty then {0|1}
    case head h and tail t then («Letters#» of t) plus 1",
    "total function «Without#»
  accepts s: string
  returns string
  match s
    case empty then \"\"
    case head h and tail t then if (h equals \"a\") then {(«Without#» of t)|t} else (join h with («Without#» of t))",
    "total function «Double#»
  accepts p: «Peano#»
  returns «Peano#»
  match p
    case variant «Zero#» then p
    case variant «Next#» with before as b then variant «Next#» with before equal to {(variant «Next#» with before equal to («Double#» of b))|(«Double#» of b)}",
    "total function «Even#»
  accepts p: «Peano#»
  returns boolean
  match p
    case variant «Zero#» then {true|false}
    case variant «Next#» with before as b then not («Even#» of b)",
    "total function «Sum#»
  accepts p: «Peano#», q: «Peano#»
  returns «Peano#»
  match p
    case variant «Zero#» then {q|p}
    case variant «Next#» with before as b then variant «Next#» with before equal to («Sum#» of b and {q|b})",
    "total function «Shifted#»
  accepts p: «Peano#», q: «Peano#»
  returns «Peano#»
  match p
    case variant «Zero#» then q
    case variant «Next#» with before as b then «Shifted#» of b and {(variant «Next#» with before equal to q)|q}",
    "total function «Value#»
  accepts p: «Peano#»
  returns big integer
  match p
    case variant «Zero#» then {0|1}
    case variant «Next#» with before as b then («Value#» of b) plus 1",
    "total function «Mirror#»
  accepts tree: «Tree#»
  returns «Tree#»
  match tree
    case variant «Leaf#» then tree
    case variant «Fork#» with lower as a and key as k and upper as b
      then variant «Fork#» with lower equal to («Mirror#» of b) and key equal to k and upper equal to {(«Mirror#» of a)|a}",
    "total function «Nodes#»
  accepts tree: «Tree#»
  returns big integer
  match tree
    case variant «Leaf#» then {0|1}
    case variant «Fork#» with lower as a and key as k and upper as b
      then ((«Nodes#» of a) plus («Nodes#» of {b|a})) plus 1",
    "function «Down#»
  accepts i: big integer
  returns big integer
  if (i is at most 0 or i is greater than 40) then 0 else ((«Down#» of (i minus {1|2})) plus 2)",
    "function «Gather#»
  accepts i: big integer, j: big integer
  returns big integer
  if (i is at most 0 or i is greater than 40) then j else («Gather#» of (i minus 1) and (j plus {2|i}))",
    "function «Up#»
  accepts i: big integer, j: big integer
  returns big integer
  if (i is at least j or (j minus i) is greater than 40) then 0 else ((«Up#» of (i plus {1|2}) and j) plus 1)",
    "function «Fall#»
  accepts n: number, i: big integer
  returns big integer
  if (n is greater than 0 and also n is at most 40) then («Fall#» of (n minus {1|0.5}) and (i {plus|minus} 1)) else i",
    "function «Rise#»
  accepts n: number, i: big integer
  returns big integer
  if (n is at least 0 and also n is less than 20) then («Rise#» of (n plus {1|0}) and (i {plus|minus} 1)) else i",
    "function «Odometer#»
  accepts i: big integer, j: big integer
  returns big integer
  if (i is at most 0 or i is greater than 9 or j is greater than 9) then 0 else (if (j is at most 0) then («Odometer#» of (i minus {1|0}) and 2) else ((«Odometer#» of i and (j minus 1)) {plus|minus} 1))",
    "function «Merge#»
  accepts xs: list of @, ys: list of @
  returns list of @
  if (empty xs) then ys else (if (empty ys) then {xs|ys} else (if ((head xs) is at most (head ys)) then (prepend (head xs) to («Merge#» of (tail xs) and ys)) else (prepend (head ys) to («Merge#» of xs and (tail ys)))))",
    "function «Stall#»
  accepts i: big integer
  returns big integer
  if (i equals 3) then ((«Stall#» of {i|(i minus 1)}) plus 1) else (if (i is at most 0 or i is greater than 9) then 0 else («Stall#» of (i minus 1)))",
    "type «Peano#»
  variant «Zero#»
  variant «Next#» contains before: «Peano#»",
    "type «Tree#»
  variant «Leaf#»
  variant «Fork#» contains lower: «Tree#», key: @, upper: «Tree#»",
];
