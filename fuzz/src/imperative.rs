//! Burxt programs with loops, mutation and arrays that may share their items.

use proptest::collection::vec;
use proptest::prelude::{Strategy, any};

use crate::program::tape::Tape;

const CHOICES: usize = 200;
const MOST_DEPTH: usize = 2;

const PREDICATE: &str = "pure function capped(items: [Int], top: Int) -> Bool {
    for item in items { if item > top { return false; } }
    return true;
}
";
const HELPER: &str = "function raise(mutable items: [Int], by: Int) -> Int
    ensures len(items) == old(len(items))
{
    if len(items) > 0 { items[0] += by; }
    return len(items);
}
";

pub fn programs() -> impl Strategy<Value = String> {
    vec(any::<u32>(), CHOICES)
        .prop_map(|choices| Writer { tape: Tape::new(choices), ..Writer::default() }.program())
}

#[derive(Default)]
struct Writer {
    tape: Tape,
    /// The integers in scope.
    readable: Vec<String>,
    arrays: Vec<&'static str>,
    mutable_arrays: Vec<&'static str>,
    loops: usize,
    counters: usize,
}

impl Writer {
    fn program(mut self) -> String {
        let is_mutable = self.tape.chance(40);
        self.readable = vec!["a".into(), "b".into()];
        self.arrays = vec!["xs"];
        let claims: String = (0..=self.tape.below(2))
            .map(|_| self.claim(is_mutable))
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect();
        let mut body =
            format!("let mutable x: Int = {};\nlet mutable y: Int = {};\n", self.atom(), self.atom());
        self.readable.extend(["x".into(), "y".into()]);
        self.mutable_arrays.extend(is_mutable.then_some("xs"));
        if let Some(start) = self.tape.pick(&[None, Some("[]"), Some("xs")]) {
            body += &format!("let mutable ys: [Int] = {start};\n");
            self.arrays.push("ys");
            self.mutable_arrays.push("ys");
        }
        body += &self.block(0);
        body += &format!("return {};\n", self.integer());
        let mutable = if is_mutable { "mutable " } else { "" };
        let function = format!(
            "function work(a: Int, b: Int, {mutable}xs: [Int]) -> Int\nrequires a >= -3 && a <= 9 && b >= 0 && b <= 9\n{claims}{{\n{body}}}\n"
        );
        let helpers = [("capped(", PREDICATE), ("raise(", HELPER)]
            .into_iter()
            .filter(|(call, _)| function.contains(call));
        helpers.map(|(_, text)| text).collect::<String>() + &function
    }

    fn claim(&mut self, is_mutable: bool) -> String {
        let comparison = self.tape.pick(&[">=", "<=", "!=", "=="]);
        let claim = match self.tape.below(if is_mutable { 7 } else { 5 }) {
            0 => "result >= 0".to_owned(),
            1 | 2 => format!("result {comparison} {}", self.integer()),
            3 => "capped(xs, result)".to_owned(),
            4 => format!("len(xs) == 0 || xs[0] {comparison} result"),
            5 => format!("len(xs) {comparison} old(len(xs))"),
            _ => format!("len(xs) == 0 || xs[len(xs) - 1] {comparison} a"),
        };
        format!("ensures {claim}\n")
    }

    fn atom(&mut self) -> String {
        match self.tape.below(6) {
            0 => self.tape.below(4).to_string(),
            1 => format!("len({})", self.tape.pick(&self.arrays)),
            _ => self.tape.pick(&self.readable),
        }
    }

    fn integer(&mut self) -> String {
        match self.tape.below(10) {
            0..=4 => self.atom(),
            5..=7 => format!("{} {} {}", self.atom(), self.tape.pick(&["+", "-"]), self.atom()),
            8 => format!(
                "{}({}, {})",
                self.tape.pick(&["remainder", "divide_floor"]),
                self.atom(),
                2 + self.tape.below(2)
            ),
            _ => format!("{}[{}]", self.tape.pick(&self.arrays), self.atom()),
        }
    }

    fn condition(&mut self) -> String {
        format!("{} {} {}", self.integer(), self.tape.pick(&["<", "<=", "==", "!=", ">"]), self.atom())
    }

    fn block(&mut self, depth: usize) -> String {
        (0..=self.tape.below(3 - depth.min(1))).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        let variable = self.tape.pick(&["x", "y"]);
        let array = self.tape.pick_if_any(&self.mutable_arrays);
        match (self.tape.below(if depth < MOST_DEPTH { 13 } else { 7 }), array) {
            (2, Some(array)) if self.loops == 0 || array == "ys" => {
                format!("push({array}, {});", self.integer())
            }
            (3 | 4, Some(array)) => {
                let index = self.atom();
                format!(
                    "if {index} >= 0 && {index} < len({array}) {{ {array}[{index}] = {}; }}",
                    self.integer()
                )
            }
            (5, Some(array)) if self.tape.chance(60) => {
                format!("{variable} = raise({array}, {});", self.atom())
            }
            (5, Some(array)) => format!("if len({array}) > 1 {{ truncate({array}, 1); }}"),
            (6, _) => {
                let exits = [format!("return {};", self.atom()), "break;".into(), "continue;".into()];
                let exit = self.tape.pick(&exits[..if self.loops > 0 { 3 } else { 1 }]);
                format!("if {} {{ {exit} }}", self.condition())
            }
            (7, _) => format!(
                "if {} {{\n{}}} else {{\n{}}}",
                self.condition(),
                self.block(depth + 1),
                self.block(depth + 1)
            ),
            (8.., _) => self.repetition(depth),
            _ => format!("{variable} {} {};", self.tape.pick(&["+=", "=", "-="]), self.integer()),
        }
    }

    fn repetition(&mut self, depth: usize) -> String {
        self.counters += 1;
        let name = format!("i{}", self.counters);
        let limit = self.tape.pick(&["b", "len(xs)", "a", "3"]);
        let [head, step] = match self.tape.below(4) {
            0 => [format!("for {name} in {}..{limit} {{", self.tape.below(2)), String::new()],
            1 => [format!("for {name} in xs {{"), String::new()],
            2 => {
                [format!("let mutable {name}: Int = 0;\nwhile {name} < {limit} {{"), format!("{name} += 1;")]
            }
            _ => [
                format!("let mutable {name}: Int = {limit};\nwhile {name} > 0 {{\n{name} -= 1;"),
                String::new(),
            ],
        };
        self.readable.push(name);
        self.loops += 1;
        let body = self.block(depth + 1);
        self.loops -= 1;
        self.readable.pop();
        format!("{head}\n{body}{step}}}")
    }
}
