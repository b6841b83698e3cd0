//! Sorts that recurse through a helper, subsets, windows and closures, with the laws of each.

/// Each names only itself, later ones, and those of the other laws.
pub const DEFINITIONS: &[&str] = &[
    "function «Quick#»
  accepts xs: list of @
  returns list of @
  match xs
    case empty then []
    case head h and tail t
      then «Append#» of («Quick#» of (filter {t|xs} where e -> e {is less than|is at most} h)) and (prepend h to («Quick#» of (filter t where e -> e {is at least|is greater than} h)))",
    "function «Halves#»
  accepts xs: list of @
  returns list of @
  let k equals («Size#» of xs) divided by 2
  if («Size#» of xs) is at most {1|2} then xs else «Merge#» of («Halves#» of («Take#» of k and xs)) and («Halves#» of («Drop#» of {k|(k plus 1)} and xs))",
    "function «Select#»
  accepts xs: list of @
  returns list of @
  match xs
    case empty then []
    case head h and tail t then prepend («Least#» of h and t) to («Select#» of («Delete#» of {(«Least#» of h and t)|h} and xs))",
    "function «Settle#»
  accepts xs: list of @
  returns list of @
  if («Sweep#» of xs) equals xs then xs else {(«Settle#» of («Sweep#» of xs))|(«Sweep#» of xs)}",
    "function «Sweep#»
  accepts xs: list of @
  returns list of @
  match xs
    case empty then []
    case head h and tail t
      then if (empty t) then xs else (if (h {is at most|is less than} (head t)) then (prepend h to («Sweep#» of t)) else (prepend (head t) to («Sweep#» of (prepend {h|(head t)} to (tail t)))))",
    "function «Drain#»
  accepts tree: «Tree#»
  returns list of @
  match tree
    case variant «Leaf#» then []
    case variant «Fork#» with lower as a and key as k and upper as b then prepend k to («Drain#» of («Meld#» of a and {b|a}))",
    "function «Heap#»
  accepts xs: list of @
  returns «Tree#»
  match xs
    case empty then variant «Leaf#»
    case head h and tail t
      then «Meld#» of (variant «Fork#» with lower equal to (variant «Leaf#») and key equal to h and upper equal to (variant «Leaf#»)) and («Heap#» of t)",
    "function «Meld#»
  accepts one: «Tree#», other: «Tree#»
  returns «Tree#»
  match one
    case variant «Leaf#» then other
    case variant «Fork#» with lower as a and key as k and upper as b
      match other
        case variant «Leaf#» then {one|other}
        case variant «Fork#» with lower as c and key as l and upper as d
          then if (k {is at most|is at least} l) then (variant «Fork#» with lower equal to («Meld#» of b and other) and key equal to k and upper equal to a) else (variant «Fork#» with lower equal to («Meld#» of d and one) and key equal to l and upper equal to c)",
    "total function «Least#»
  accepts x: @, xs: list of @
  returns @
  match xs
    case empty then x
    case head h and tail t then if (h is less than x) then («Least#» of h and t) else («Least#» of {x|h} and t)",
    "total function «Shuffles#»
  accepts xs: list of @, ys: list of @
  returns boolean
  match xs
    case empty then {(empty ys)|true}
    case head h and tail t then (ys contains h) and also («Shuffles#» of t and {(«Delete#» of h and ys)|ys})",
    "total function «Delete#»
  accepts x: @, xs: list of @
  returns list of @
  match xs
    case empty then []
    case head h and tail t then if (h equals x) then {t|(«Delete#» of x and t)} else (prepend h to («Delete#» of x and t))",
    "total function «Distinct#»
  accepts xs: list of @
  returns boolean
  match xs
    case empty then true
    case head h and tail t then (not (t contains h)) {and also|or} («Distinct#» of t)",
    "total function «Reach#»
  accepts xs: list of @, links: list of «Link#», n: nat
  returns list of @
  if (n is at most {0|1}) then xs else «Reach#» of («Spread#» of xs and links) and links and (n minus 1)",
    "total function «Spread#»
  accepts xs: list of @, links: list of «Link#»
  returns list of @
  «Append#» of {xs|(filter xs where e -> false)} and (map (filter links where e -> xs contains e.{source|target}) as e -> e.target)",
    "object «Link#»
  source: @
  target: @",
];

pub const FAMILIES: &[&[&str]] = &[QUICK, HALVES, SELECTING, SWEEPING, HEAPS, SUBSETS, WINDOWS, CLOSURES];

const QUICK: &[&str] = &[
    "(«Count#» of x and («Quick#» of xs)) equals («Count#» of {x|y} and xs)",
    "«Ordered#» of {(«Quick#» of xs)|(add x to («Quick#» of xs))}",
    "(«Quick#» of xs) equals («Sort#» of {xs|(«Delete#» of x and xs)})",
];

const HALVES: &[&str] = &[
    "«Shuffles#» of («Halves#» of xs) and {xs|(prepend x to xs)}",
    "«Ordered#» of {(«Halves#» of xs)|(«Merge#» of xs and xs)}",
    "(«Halves#» of xs) equals {(«Sort#» of xs)|xs}",
];

const SELECTING: &[&str] = &[
    "(«Size#» of («Select#» of xs)) {equals|is less than} («Size#» of xs)",
    "«Ordered#» of («Select#» of xs)",
    "«Shuffles#» of xs and («Select#» of {xs|(«Delete#» of x and xs)})",
];

const SWEEPING: &[&str] = &[
    "(«Count#» of x and («Settle#» of xs)) equals («Count#» of x and {xs|ys})",
    "«Ordered#» of {(«Settle#» of xs)|(«Sweep#» of xs)}",
];

const HEAPS: &[&str] = &[
    "«Shuffles#» of («Drain#» of («Heap#» of xs)) and xs",
    "«Ordered#» of («Drain#» of {(«Heap#» of xs)|tree})",
];

const SUBSETS: &[&str] = &[
    "({(«Distinct#» of xs)|true} and also (for all e from xs: ys contains e)) implies ((length xs) {is at most|is less than} (length ys))",
    "((«Distinct#» of xs) and also (for all e from xs: ys contains e) and also (ys contains x) and also {(not (xs contains x))|true}) implies ((length xs) is less than (length ys))",
    "(length (filter xs where e -> e is less than x {and also|or} e is less than y)) is at most (length (filter xs where e -> e is less than x))",
];

const WINDOWS: &[&str] = &[
    "{(i is at least 0 and also j is at least 0)|(i is at least 0)} implies ((«Drop#» of i and («Drop#» of j and xs)) equals («Drop#» of (i plus j) and xs))",
    "(i is at least 0) implies ((«Take#» of j and («Drop#» of i and xs)) equals («Drop#» of i and («Take#» of {(i plus j)|j} and xs)))",
];

const CLOSURES: &[&str] = &[
    "{(xs contains x)|(ys contains x)} implies ((«Reach#» of xs and links and (length links)) contains x)",
    "((«Reach#» of xs and links and (length links)) contains x) implies ((«Reach#» of {(prepend y to xs)|[y]} and links and (length links)) contains x)",
    "for all e from links: ((«Reach#» of xs and links and {(length links)|((length links) plus 1)}) contains e.source) implies ((«Reach#» of xs and links and (length links)) contains e.{target|source})",
];
