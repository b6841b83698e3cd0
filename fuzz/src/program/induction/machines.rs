//! Folds and loops with a state, and claims that need an invariant of it. Most variations break a claim.

/// Each is some definitions, and claims about them of which a scene takes a few.
pub const MACHINES: &[(&str, &[&str])] = &[
    (
        "object «Scan#»
  open: boolean
  kept: number
  dropped: number

total function «Step#» accepts scan: «Scan#», sign: string returns «Scan#»
  if sign equals \"a\" then update scan with open equal to {(not scan.open)|true} and dropped equal to scan.dropped plus {1|2}
  else if scan.open then update scan with kept equal to scan.kept plus {1|0.5}
  else update scan with dropped equal to scan.dropped {plus|minus} 1

total function «Run#» accepts line: string returns «Scan#»
  fold (decompose line into characters) starting with (record «Scan#» with open equal to {false|true} and kept equal to {0|-0} and dropped equal to {0|1}) as scan and sign -> «Step#» of scan and sign",
        &[
            "((«Run#» of s).kept plus («Run#» of s).dropped) equals (length s)",
            "(«Run#» of s).kept {is at most|is less than} (length s)",
            "(«Run#» of s).open implies («Run#» of s).dropped is at least {1|2}",
            "(«Run#» of s).kept is greater than 0 implies («Run#» of s).dropped is greater than {0|1}",
        ],
    ),
    (
        "total function «Pack#» accepts items: list of @, mark: @ returns string
  fold items starting with {\"\"|\"a\"} as out and one -> (if one equals mark then (join out with {\"ab\"|\"abc\"}) else {out|(join \"abcd\" with out)})",
        &[
            "((length («Pack#» of xs and x)) modulo {2|4}) equals 0",
            "(length («Pack#» of xs and x)) is at most ((length xs) times {2|1})",
            "(empty («Pack#» of xs and x)) equals ({not|} (xs contains x))",
            "(length («Pack#» of xs and x)) equals (2 times (length (filter xs where one -> one {equals|is at most} x)))",
        ],
    ),
    (
        "total function «Apart#» accepts items: list of @ returns boolean
  match items
    case empty then true
    case head one and tail others then (not (others contains one)) {and also|or} («Apart#» of others)

total function «Take#» accepts held: list of @, one: @, gone: @ returns list of @
  if one equals gone then (filter held where other -> other {is less than|is at least} one)
  else if {held contains one|false} then held else (add {one|gone} to held)

total function «Run#» accepts items: list of @, gone: @ returns list of @
  fold items starting with {[]|[gone, gone]} as held and one -> «Take#» of held and one and gone",
        &[
            "«Apart#» of («Run#» of xs and x)",
            "for all one from («Run#» of xs and x): xs contains one",
            "not ((«Run#» of xs and x) contains {x|y})",
            "(length («Run#» of xs and x)) {is at most|equals} (length xs)",
        ],
    ),
    (
        "total function «Total#» accepts cells: list of big integer returns big integer
  match cells
    case empty then 0
    case head one and tail others then one plus («Total#» of others)

total function «Put#» accepts cells: list of big integer, place: big integer, amount: big integer returns list of big integer
  match cells
    case empty then {[amount]|[]}
    case head one and tail others
      if place is at most 0 then prepend (one {plus|minus} amount) to others else prepend one to («Put#» of others and (place minus 1) and amount)

total function «Run#» accepts moves: list of big integer, source: big integer returns list of big integer
  fold moves starting with [] as cells and move -> «Put#» of («Put#» of cells and source and ({0|1} minus move)) and move and move",
        &[
            "(«Total#» of («Run#» of [i, j, i] and j)) equals 0",
            "(«Total#» of («Run#» of (map xs as one -> (if one equals x then i else j)) and j)) {equals|is greater than} 0",
            "(length («Run#» of (map xs as one -> i) and j)) is at most ((length xs) times {2|1})",
        ],
    ),
    (
        "total function «Walk#» accepts items: list of @, sought: @, seen: nat, found: number returns number
  decreases (length items) minus seen
  if not (seen is less than ((length items) minus {0|1})) then found
  else if (item (seen plus 1) in items) {equals|is at most} sought then «Walk#» of items and sought and (seen plus 1) and (found plus 1)
  else «Walk#» of items and sought and (seen plus {1|2}) and found

total function «Tally#» accepts items: list of @, sought: @ returns number
  «Walk#» of items and sought and {0|1} and 0",
        &[
            "(«Tally#» of xs and x) equals (length (filter xs where one -> one equals x))",
            "(«Tally#» of xs and x) {is at most|is less than} (length xs)",
            "((«Tally#» of xs and x) is greater than {0|1}) equals (xs contains x)",
        ],
    ),
];
