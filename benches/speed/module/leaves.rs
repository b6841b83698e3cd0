//! Functions that call nothing: arithmetic, decimals, sums, strings and records.

use super::{Callee, Writer};

impl Writer {
    /// A price list by tiers. Each `revision` moves the last threshold.
    pub(super) fn tariff(&mut self, revision: u64) -> Callee {
        let n = self.number;
        let (base, rate, free) = (self.own(100), self.dice.roll(2..=9), self.dice.roll(5..=50));
        let mut edge = free + self.dice.roll(20..=200);
        let mut price = base + (edge - free) * rate;
        let mut body = format!(
            "if grams is at most {free} then {base}
  else if grams is at most {edge} then {base} plus (grams minus {free}) times {rate}"
        );
        for remaining in (0..self.dice.roll(1..=4)).rev() {
            edge += self.dice.roll(100..=900) + if remaining == 0 { revision } else { 0 };
            price += self.dice.roll(10..=300);
            body += &format!("\n  else if grams is less than {edge} then {price}");
        }
        let cap = price + self.dice.roll(10..=300);
        self.declare(format!(
            "// The price of a parcel by its weight.
total function «Tariff {n}»
  accepts grams: nat
  returns nat
  ensures «never below the base price» result is at least {base}
  ensures «never above the top tier» result is at most {cap}
  example «just past the allowance»
    given grams equals {}
    expected {}
  {body}
  else {cap}

proposition «a heavier parcel is never cheaper {n}»
  for all light: nat and heavy: nat such that light is at most heavy
  claim («Tariff {n}» of light) is at most («Tariff {n}» of heavy)",
            free + 2,
            base + 2 * rate
        ));
        Callee { number: n, bound: cap }
    }

    pub(super) fn clamp(&mut self) -> Callee {
        let (n, low, high) = (self.number, self.dice.roll(1..=40), self.own(500));
        let body = self.dice.pick(&[
            format!("if reading is less than {low} then {low}\n  else if reading is greater than {high} then {high}\n  else reading"),
            format!("if reading is at least {high} then {high}\n  else if reading is at least {low} then reading\n  else {low}"),
            format!("let raised equals if reading is at most {low} then {low} else reading\n  if raised is at most {high} then raised else {high}"),
        ]);
        self.declare(format!(
            "total function «Clamp {n}»
  accepts reading: integer
  returns nat
  ensures «at least the floor» result is at least {low}
  ensures «at most the ceiling» result is at most {high}
  ensures «a reading in range is kept» (reading is at least {low} and also reading is at most {high}) implies result equals reading
  example «a negative reading»
    given reading equals -3
    expected {low}
  {body}"
        ));
        Callee { number: n, bound: high }
    }

    pub(super) fn share(&mut self) -> Callee {
        let (n, limit) = (self.number, self.own(1000) * 1000);
        let (whole, most) = self.dice.pick(&[(100, 60), (100, 100), (1000, 450), (10_000, 2500)]);
        self.declare(format!(
            "// A part of an amount, rounded down.
total function «Share {n}»
  accepts amount: nat, rate: nat
  returns nat
  requires «a plausible amount» amount is at most {limit}
  requires «a permitted rate» rate is at most {most}
  ensures «a part is no more than the whole» result is at most amount
  ensures «no rate, no share» rate equals 0 implies result is at most 0
  example «an even share»
    given amount equals {}
    given rate equals 7
    expected 21
  integer part (amount times rate divided by {whole})",
            3 * whole
        ));
        Callee { number: n, bound: limit }
    }

    pub(super) fn tax(&mut self) -> Callee {
        let (n, limit, exempt) = (self.number, self.own(2000) * 10_000, self.dice.roll(1..=90));
        let tie = self.dice.pick(&["half even", "half up"]);
        let body = self.dice.pick(&[
            format!("round subtotal times rate to 2 {tie}"),
            format!("if subtotal is less than {exempt}.50 then 0 else round subtotal times rate to 2 {tie}"),
        ]);
        self.declare(format!(
            "total function «Tax {n}»
  accepts subtotal: decimal 2, rate: decimal 4
  returns decimal 2
  requires «a subtotal that we handle» subtotal is at least 0 and also subtotal is at most {limit}
  requires «the rate is a share» rate is at least 0 and also rate is at most 1
  ensures «the tax is never a refund» result is at least 0
  ensures «the tax does not exceed the subtotal» result is at most subtotal
  example «a usual rate»
    given subtotal equals 200.00
    given rate equals 0.0825
    expected 16.50
  {body}"
        ));
        Callee { number: n, bound: limit }
    }

    pub(super) fn rounding(&mut self) {
        let (n, step) = (self.number, self.own(0));
        let ty = self.dice.pick(&["big integer", "nat"]);
        self.declare(format!(
            "// Goods leave in whole packs.
total function «Whole packs {n}»
  accepts units: {ty}
  returns {ty}
  requires «an order of a sane size» units is at least 1 and also units is at most 1000000
  ensures «covers the order» result is at least units
  ensures «wastes less than a pack» (result minus units) is less than {step}
  ensures «no pack is opened» (result modulo {step}) equals 0
  example «one unit»
    given units equals 1
    expected {step}
  let loose equals units modulo {step}
  if loose equals 0 then units else units minus loose plus {step}"
        ));
    }

    pub(super) fn status(&mut self) {
        let (n, top, due) = (self.number, self.own(50), self.own(900));
        let stages = self.dice.some(1, &["Packed", "Held", "Shipped", "Returned", "Disputed"]);
        let (mut variants, mut priorities, mut moves) = (String::new(), String::new(), String::new());
        for (index, stage) in stages.iter().enumerate() {
            let (priority, next) = (self.dice.roll(1..=50), stages.get(index + 1).unwrap_or(&"Closed"));
            variants += &format!("\n  variant «{stage} {n}»");
            priorities += &format!("\n    case variant «{stage} {n}» then {priority}");
            moves += &format!("\n    case variant «{stage} {n}» then variant «{next} {n}»");
        }
        let first = stages[0];
        self.declare(format!(
            "type «Status {n}»
  variant «Draft {n}»
  variant «Paying {n}» contains paid: nat{variants}
  variant «Closed {n}»

total function «Priority {n}»
  accepts status: «Status {n}»
  returns nat
  ensures «within the scale» result is at most {top}
  ensures «a closed order waits for nobody» status is variant «Closed {n}» implies result equals 0
  example «a draft»
    given status equals variant «Draft {n}»
    expected 1
  match status
    case variant «Draft {n}» then 1
    case variant «Paying {n}» with paid as paid then if paid is greater than {top} then {top} else paid{priorities}
    case variant «Closed {n}» then 0

total function «Advance {n}»
  accepts status: «Status {n}», payment: nat
  returns «Status {n}»
  requires «a payment within the card limit» payment is at most 100000
  ensures «closed is final» status is variant «Closed {n}» implies result is variant «Closed {n}»
  ensures «nothing goes back to a draft» not (result is variant «Draft {n}»)
  match status
    case variant «Draft {n}» then variant «Paying {n}» with paid equal to payment
    case variant «Paying {n}» with paid as paid
      if paid is at least {due} then variant «{first} {n}»
      else variant «Paying {n}» with paid equal to (paid plus payment){moves}
    case variant «Closed {n}» then status"
        ));
    }

    pub(super) fn strings(&mut self) {
        let (n, width) = (self.number, self.own(10));
        let prefix = format!("{}-{n}", self.dice.pick(&["INV", "ORDER", "REF", "TICKET"]));
        let separator = self.dice.pick(&["/", ": ", " - "]);
        let added = prefix.len() + separator.len();
        self.declare(format!(
            r#"total function «Label {n}»
  accepts memo: string
  returns string
  ensures «carries the prefix» result begins with "{prefix}"
  ensures «quotes the note» result contains memo
  ensures «adds a fixed length» (length result) equals ((length memo) plus {added})
  example «a short note»
    given memo equals "late"
    expected "{prefix}{separator}late"
  join (join "{prefix}" with "{separator}") with memo

total function «Shorten {n}»
  accepts title: string
  returns string
  ensures «fits the column» (length result) is at most {width}
  ensures «is how the title starts» title begins with result
  if (length title) is at most {width} then title else substring title from 1 to {width}"#
        ));
    }

    pub(super) fn customer(&mut self) {
        let (n, age, reserve) = (self.number, self.dice.roll(16..=25), self.own(0));
        let (fee, strikes) = (self.own(0), self.dice.roll(1..=5));
        let extras = self.dice.some(
            1,
            &[
                ("strikes: nat", format!("customer.strikes is at most {strikes}")),
                ("blocked: boolean", "not customer.blocked".to_owned()),
                (
                    "country: string",
                    r#"(customer.country equals "NL" or customer.country equals "DE")"#.to_owned(),
                ),
                ("orders: list nat", "(length customer.orders) is at least 1".to_owned()),
            ],
        );
        let fields: String = extras.iter().map(|(field, _)| format!("\n  {field}")).collect();
        let tests: String = extras.iter().map(|(_, test)| format!("\n    and also {test}")).collect();
        self.declare(format!(
            "object «Customer {n}»
  age: nat
  balance: nat
  verified: boolean{fields}

total function «Is eligible {n}»
  accepts customer: «Customer {n}»
  returns boolean
  ensures «minors are turned away» customer.age is less than {age} implies not result
  ensures «only the verified pass» result implies customer.verified
  (customer.verified and also customer.age is at least {age}
    and also customer.balance is at least {reserve}{tests})

total function «Withdraw {n}»
  accepts customer: «Customer {n}», amount: nat
  returns «Customer {n}»
  requires «the money is there» amount is at most customer.balance
  ensures «at least the amount leaves» result.balance is at most (customer.balance minus amount)
  ensures «the fee is bounded» result.balance is at least (customer.balance minus amount minus {fee})
  ensures «the person is the same» result.age equals customer.age and also result.verified equals customer.verified
  let rest equals customer.balance minus amount
  update customer with balance equal to (if rest is at least {fee} then rest minus {fee} else rest)"
        ));
    }
}
