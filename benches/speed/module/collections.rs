//! Functions over lists and trees: folds, filters, maps and recursion.

use super::{Callee, Writer};

impl Writer {
    pub(super) fn folds(&mut self, tariff: Callee, clamp: Callee) {
        let (n, heavy, handling, tare) = (self.number, self.own(2000), self.own(0), self.own(0));
        let (tariff, clamp, ceiling) = (tariff.number, clamp.number, clamp.bound);
        let extras = self.dice.some(0, &["\n  fragile: boolean", "\n  address: string"]).concat();
        let is_heavy = self.dice.pick(&[
            format!("parcel.grams is greater than {heavy}"),
            format!("(parcel.express and also parcel.grams is at least {heavy})"),
            format!("(parcel.express or parcel.grams is at least {heavy})"),
        ]);
        self.declare(format!(
            "object «Parcel {n}»
  grams: nat
  express: boolean{extras}

total function «Postage {n}»
  accepts parcels: list «Parcel {n}»
  returns number
  ensures «handling is always paid» result is at least {handling}
  ensures «an empty batch costs only that» (empty parcels) implies result equals {handling}
  fold parcels starting with {handling} as sum and parcel -> sum plus («Tariff {tariff}» of parcel.grams)

total function «Heavy count {n}»
  accepts parcels: list «Parcel {n}»
  returns number
  ensures «a count is not negative» result is at least 0
  ensures «no more than there are» result is at most (length parcels)
  example «no parcels»
    given parcels equals []
    expected 0
  fold parcels starting with 0 as count and parcel -> if {is_heavy} then count plus 1 else count

// Faulty scales report nonsense, which is dropped; the rest is brought into range.
total function «Clean readings {n}»
  accepts readings: list integer
  returns list nat
  ensures «nothing is invented» (length result) is at most (length readings)
  ensures «all are in range» for all reading from result: reading is at most {ceiling}
  let plausible equals filter readings where reading -> reading is at least {tare}
  map plausible as reading -> «Clamp {clamp}» of reading"
        ));
    }

    pub(super) fn recursion(&mut self) {
        let (n, limit, wrapping, cap) = (self.number, self.own(3000), self.own(0), self.own(5000));
        let (smaller, larger) = (self.dice.roll(1..=900), limit + self.dice.roll(1..=900));
        let (weekly, longest) = (self.dice.roll(2..=60), self.dice.roll(20..=200));
        let (gift, gift_case) = self.dice.pick(&[
            (String::new(), String::new()),
            (
                format!("\n  variant «Gift {n}» contains inner: «Bundle {n}»"),
                format!("\n    case variant «Gift {n}» with inner as inner then («Bundle price {n}» of inner) plus {weekly}"),
            ),
        ]);
        self.declare(format!(
            "// Requests are taken in turn, and one that does not fit is passed over.
total function «Allot {n}»
  accepts requests: list nat, room: nat
  returns list nat
  ensures «no more than were asked for» (length result) is at most (length requests)
  ensures «each one fits» for all request from result: request is at most room
  ensures «none is oversized» for all request from result: request is at most {limit}
  example «the oversized one is passed over»
    given requests equals [{larger}, {smaller}]
    given room equals 100000
    expected [{smaller}]
  match requests
    case empty then []
    case head request and tail rest
      if request is at most room and also request is at most {limit}
        then prepend request to («Allot {n}» of rest and (room minus request))
        else «Allot {n}» of rest and room

type «Bundle {n}»
  variant «Single {n}» contains price: nat
  variant «Pair {n}» contains left: «Bundle {n}», right: «Bundle {n}»{gift}

total function «Bundle price {n}»
  accepts bundle: «Bundle {n}»
  returns number
  ensures «a price is not negative» result is at least 0
  ensures «a pair pays for its wrapping» bundle is variant «Pair {n}» implies result is at least {wrapping}
  match bundle
    case variant «Single {n}» with price as price then price
    case variant «Pair {n}» with left as left and right as right
      then («Bundle price {n}» of left) plus («Bundle price {n}» of right) plus {wrapping}{gift_case}

total function «Late fee {n}»
  accepts weeks: nat
  returns nat
  requires «not yet written off» weeks is at most {longest}
  ensures «the fee is capped» result is at most {cap}
  ensures «at most the weekly rate» result is at most (weeks times {weekly})
  ensures «a late payer pays something» weeks is at least 1 implies result is at least {weekly}
  example «three weeks»
    given weeks equals 3
    expected {}
  if weeks is at most 0 then 0
  else
    let owed equals («Late fee {n}» of (weeks minus 1)) plus {weekly}
    if owed is greater than {cap} then {cap} else owed",
            3 * weekly
        ));
    }
}
