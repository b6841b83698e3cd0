//! Functions that combine others, up to five calls deep.

use super::{Callee, Writer};

impl Writer {
    pub(super) fn invoice(&mut self, tax: Callee) {
        let (n, dearest, most) = (self.number, self.own(100), self.dice.roll(50..=900));
        let (tax, home, abroad) = (tax.number, self.dice.roll(1000..=2500), self.dice.roll(1000..=2500));
        self.declare(format!(
            r#"object «Bill {n}»
  net: decimal 2
  tax: decimal 2
  gross: decimal 2

total function «Invoice {n}»
  accepts unit: decimal 2, quantity: i64, region: string
  returns «Bill {n}»
  requires «a price that we sell at» unit is greater than 0 and also unit is at most {dearest}
  requires «a quantity that we stock» quantity is at least 1 and also quantity is at most {most}
  ensures «the bill adds up» result.gross equals (result.net plus result.tax)
  ensures «tax only adds to it» result.gross is at least result.net
  ensures «at least one unit is paid for» result.net is at least unit
  let net equals unit times quantity
  let tax equals «Tax {tax}» of net and (if region equals "home" then 0.{home} else 0.{abroad})
  record «Bill {n}» with net equal to net and tax equal to tax and gross equal to (net plus tax)"#
        ));
    }

    pub(super) fn shipping(&mut self, tariff: Callee, clamp: Callee) -> Callee {
        let (n, free, factor) = (self.number, self.own(5000), self.dice.roll(2..=4));
        let bound = tariff.bound * factor + clamp.bound;
        let (tariff, clamp) = (tariff.number, clamp.number);
        self.declare(format!(
            "total function «Shipping {n}»
  accepts basket: nat, grams: nat, distance: integer, express: boolean
  returns nat
  ensures «shipping is capped» result is at most {bound}
  ensures «a large basket ships free» (basket is at least {free} and also not express) implies result equals 0
  ensures «express costs more than the tariff» express implies result is greater than («Tariff {tariff}» of grams)
  example «a large basket»
    given basket equals {free}
    given grams equals 700
    given distance equals 12
    given express equals false
    expected 0
  let carriage equals «Tariff {tariff}» of grams
  let mileage equals «Clamp {clamp}» of distance
  if express then carriage times {factor} plus mileage
  else if basket is at least {free} then 0
  else carriage plus mileage"
        ));
        Callee { number: n, bound }
    }

    pub(super) fn checkout(&mut self, share: Callee, shipping: Callee) {
        let (n, threshold, distance) = (self.number, self.own(700), self.own(0));
        let (high, low) = (self.dice.roll(20..=50), self.dice.roll(1..=19));
        let (limit, share, dearest, shipping) = (share.bound, share.number, shipping.bound, shipping.number);
        self.declare(format!(
            "total function «Discounted {n}»
  accepts customer: «Customer {n}», basket: nat
  returns nat
  requires «a plausible basket» basket is at most {limit}
  ensures «a discount never raises the price» result is at most basket
  ensures «strangers pay in full» not customer.verified implies result equals basket
  if not («Is eligible {n}» of customer) then basket
  else basket minus («Share {share}» of basket and (if basket is at least {threshold} then {high} else {low}))

total function «Checkout {n}»
  accepts customer: «Customer {n}», basket: nat, parcel: «Parcel {n}»
  returns nat
  requires «a plausible basket» basket is at most {limit}
  ensures «no hidden charges» result is at most (basket plus {dearest})
  ensures «the goods are paid for» result is at least («Discounted {n}» of customer and basket)
  ensures «express is never free» parcel.express implies result is greater than 0
  let goods equals «Discounted {n}» of customer and basket
  goods plus («Shipping {shipping}» of goods and parcel.grams and {distance} and parcel.express)"
        ));
    }

    pub(super) fn decision(&mut self, share: Callee) {
        let (n, review, deposit, smallest) = (self.number, self.own(40_000), self.own(0), self.own(0));
        let limit = share.bound;
        self.declare(format!(
            r#"type «Decision {n}»
  variant «Accepted {n}» contains charge: nat
  variant «Referred {n}» contains charge: nat
  variant «Declined {n}» contains reason: string

total function «Decide {n}»
  accepts customer: «Customer {n}», basket: nat, parcel: «Parcel {n}»
  returns «Decision {n}»
  ensures «only the verified are accepted» result is variant «Accepted {n}» implies customer.verified
  ensures «nobody is charged beyond their balance» («Charged {n}» of result) is at most customer.balance
  ensures «a huge basket is declined» basket is greater than {limit} implies result is variant «Declined {n}»
  if basket is greater than {limit} then variant «Declined {n}» with reason equal to («Label {n}» of "too large")
  else if not («Is eligible {n}» of customer) then variant «Declined {n}» with reason equal to "not eligible"
  else
    let due equals «Checkout {n}» of customer and basket and parcel
    if due is greater than customer.balance then variant «Declined {n}» with reason equal to "no funds"
    else if due is at least {review} then variant «Referred {n}» with charge equal to due
    else variant «Accepted {n}» with charge equal to due

// A referred order pays only a deposit.
total function «Charged {n}»
  accepts decision: «Decision {n}»
  returns nat
  ensures «a refusal is free» decision is variant «Declined {n}» implies result equals 0
  ensures «a deposit is small» decision is variant «Referred {n}» implies result is at most {deposit}
  example «an accepted order»
    given decision equals variant «Accepted {n}» with charge equal to 250
    expected 250
  match decision
    case variant «Accepted {n}» with charge as charge then charge
    case variant «Referred {n}» with charge as charge then if charge is at most {deposit} then charge else {deposit}
    case variant «Declined {n}» then 0

total function «Settle {n}»
  accepts customer: «Customer {n}», basket: nat, parcel: «Parcel {n}»
  returns «Customer {n}»
  ensures «buying never adds money» result.balance is at most customer.balance
  ensures «a stranger is left alone» not customer.verified implies result equals customer
  let charge equals «Charged {n}» of («Decide {n}» of customer and basket and parcel)
  if charge is less than {smallest} then customer else «Withdraw {n}» of customer and charge

proposition «a declined order changes nothing {n}»
  for all customer: «Customer {n}» and basket: nat and parcel: «Parcel {n}» such that («Decide {n}» of customer and basket and parcel) is variant «Declined {n}»
  claim («Settle {n}» of customer and basket and parcel) equals customer"#
        ));
    }
}
