//! Tables that are long enough for the rule of tables, in each way of writing one, and now and then with a wrong row.

use super::Builder;

/// A type of keys, how the key of a row is written, and whether keys have an order.
type Keys = (&'static str, fn(usize) -> String, bool);

const KEYS: [Keys; 6] = [
    ("nat", |at| (3 * at).to_string(), true),
    ("integer", |at| at.to_string(), true),
    ("number", |at| format!("{at}.5"), true),
    ("big integer", |at| at.to_string(), true),
    ("decimal 2", |at| format!("{at}.25"), true),
    ("string", |at| format!("\"k{at}\""), false),
];

impl Builder {
    pub(super) fn table(&mut self) {
        let (ty, key, is_ordered) = self.tape.pick(&KEYS);
        let count = 25 + self.tape.below(12);
        let is_tiered = is_ordered && self.tape.chance(50);
        let mut values: Vec<_> = (0..count).map(|at| (10 + 2 * at).to_string()).collect();
        if self.tape.chance(45) {
            let wrong = self.tape.pick(&["12", "3", "500", "10.5", "(0 divided by 0)", "(0 times -1)"]);
            values[self.tape.below(count)] = wrong.to_owned();
        }
        let mut rows: Vec<_> = (0..count).map(key).zip(values).collect();
        let probe = rows[self.tape.below(count)].clone();
        let test = match is_tiered {
            true => self.tape.pick(&["is at least", "is greater than"]),
            false => "equals",
        };
        rows.reverse();
        let name = self.name("T");
        let lookup = self.lookup(&name, ty, test, &rows);
        self.program.written.push(lookup);

        let [a, b] = ["a", "b"].map(|key| format!("(«{name}» of {key})"));
        let top = 8 + 2 * count - self.tape.below(2);
        let mut claims = vec![
            format!("(a equals {}) implies ({a} equals {})", probe.0, probe.1),
            format!("{a} is at least 0 and also {a} is at most {top}"),
            format!("({a} equals {b} and also {a} is greater than 0) implies (a equals b)"),
            format!("({a} times n) is at most ({top} times n) or n is greater than 1000"),
            format!("(a equals b) implies ({a} is at most {b})"),
        ];
        if is_ordered {
            let last = key(count - 1);
            claims.extend([
                format!("(a is at most b) implies ({a} is at most {b})"),
                format!("(a is less than b and also n is at most 9) implies (({a} plus n) is at most ({b} plus n))"),
                format!("(a is greater than {} and also a is at most {last}) implies ({a} is at least 10)", key(0)),
                format!("not (a is less than b) or {b} is greater than {a} or {b} is at least 0"),
            ]);
        }
        for _ in 0..3 {
            let claim = self.tape.pick(&claims);
            let title = self.name("P");
            let binders = format!("a: {ty} and b: {ty} and n: nat");
            self.program
                .written
                .push(format!("proposition «{title}»\n  for all {binders}\n  claim {claim}\n"));
        }
    }

    /// A function from a key to the value of the first of `rows` that passes `test`, or to 0.
    fn lookup(&mut self, name: &str, ty: &str, test: &str, rows: &[(String, String)]) -> String {
        let record = |(key, value): &(String, String)| {
            format!("(record «{name} row» with key equal to {key} and price equal to {value})")
        };
        let listed = |rows: Vec<String>| format!("[{}]", rows.join(", "));
        let forward = listed(rows.iter().map(record).collect());
        let body = match self.tape.below(5) {
            0 => {
                rows.iter()
                    .map(|(key, value)| format!("if k {test} {key} then {value} else "))
                    .collect::<String>()
                    + "0"
            }
            1 => format!("«{name} search» of {forward} and k"),
            2 => format!(
                "fold {} starting with 0 as found and r -> if k {test} r.key then r.price else found",
                listed(rows.iter().rev().map(record).collect())
            ),
            3 if test == "equals" && ty != "decimal 2" => {
                let arms: String =
                    rows.iter().map(|(key, value)| format!("\n    case {key} then {value}")).collect();
                format!("match k{arms}\n    case any then 0")
            }
            _ => {
                format!("head (add 0 to (map (filter {forward} where r -> k {test} r.key) as r -> r.price))")
            }
        };
        format!(
            "object «{name} row»\n  key: {ty}\n  price: number\n
total function «{name} search» accepts rows: list of «{name} row», k: {ty} returns number
  match rows
    case empty then 0
    case head r and tail rest then if k {test} r.key then r.price else «{name} search» of rest and k\n
total function «{name}» accepts k: {ty} returns number\n  {body}\n"
        )
    }
}
