//! The modules of a program: shared types, two that declare namesakes, and the importer of them all.

use super::ty::{Holder, NAT, Range, Ty};
use super::{Builder, FILE_MARK, Signature};

const BASE: &str = "\
object «Crate» of «T»
  load: «T»
type «Maybe» of «T»
  variant «None»
  variant «Some» contains held: «T»
object «Form»
  count may be nat
  urgent may be boolean
total function «Same» of «T» accepts it: «T» returns «T»
  it
total function «Pack» of «T» accepts it: «T» returns «Crate» of «T»
  record «Crate» with load equal to it
total function «Or else» of «T» accepts maybe: («Maybe» of «T»), spare: «T» returns «T»
  match maybe
    case «None» then spare
    case variant «Some» with held as held then held
total function «First» of «T» accepts items: (list «T»), spare: «T» returns «T»
  match items
    case empty then spare
    case head it and tail others then it
total function «Call» of «A» and «B» accepts f: («A» -> «B»), it: «A» returns «B»
  f of it
total function «Each» of «A» and «B» accepts items: (list «A»), f: («A» -> «B») returns list «B»
  map items as it -> f of it
total function «Always» of «T» accepts answer: «T», n: integer returns «T»
  answer
total function «Keep» accepts n: nat returns nat
  n
total function «Less» accepts cut: nat, n: nat returns integer
  n minus cut
total function «Size» accepts n: integer returns integer
  if n is less than 0 then 0 minus n else n
interface «Device»
  method «Read» returns integer
class «Meter» implements «Device»
  level: integer
  always «charged» level is at least 0
  method «Read» returns integer
    level
  method «Set» accepts n: nat
    level becomes n
";

const USES_BASE: &str = "uses «Base» from \"base.flang\"\n";

/// A function of the library's module «Numbers». «Rates» may have one of that name.
const SIGN: &str = "Знак";

fn listed(functions: &[Signature]) -> String {
    functions.iter().map(|it| format!("«{}»", it.name)).collect::<Vec<_>>().join(", ")
}

fn file(name: &str, text: &str) -> String {
    format!("{FILE_MARK}{}.flang\nmodule «{name}»\n{text}", name.to_lowercase())
}

impl Builder {
    pub(super) fn program(mut self) -> String {
        let defects = self.tape.pick(&[0, 0, 1, 1, 2, 3]);
        let has_sign = self.tape.chance(10);
        // The defects start in one of the three modules.
        let first_defect = self.tape.pick(&[2, 2, 1, 0]);
        let defects_from = |module| if module == first_defect { defects } else { 0 };

        self.defects_left += defects_from(0);
        let (mut rates, of_rates) = self.functions(true, 1);
        if has_sign {
            rates += &format!("total function «{SIGN}» accepts n: number returns number\n  0\n");
        }
        let takes_only = format!("uses «Rates» from \"rates.flang\" only {}\n", listed(&of_rates));

        self.defects_left += defects_from(1);
        self.functions = of_rates.clone();
        let (mut stock, of_stock) = self.functions(true, 1);
        if has_sign {
            let most = self.tape.pick(&[1, 0]);
            stock += &format!(
                "total function «Signed» accepts n: nat returns number\n  \
                 ensures «small» result is at most {most}\n  «{SIGN}» of n\n"
            );
        }
        let library = if has_sign { "uses «Numbers»\n" } else { "" };
        let stock = format!("exports {}\n{USES_BASE}{library}{takes_only}{stock}", listed(&of_stock));

        self.defects_left += defects_from(2);
        self.functions = [of_rates, of_stock].concat();
        // A module that sees the «Rate» of another cannot have its own.
        let takes_all = self.tape.chance(50);
        let uses_rates = if takes_all { "uses «Rates» from \"rates.flang\"\n" } else { &takes_only };
        let count = self.tape.pick(&[1, 2]);
        let (main, _) = self.functions(!takes_all, count);
        [
            file("Main", &format!("{USES_BASE}uses «Stock» from \"stock.flang\"\n{uses_rates}{main}")),
            file("Stock", &stock),
            file("Rates", &format!("{USES_BASE}{rates}")),
            file("Base", BASE),
        ]
        .concat()
    }

    /// The text of a module's functions, and those that others may call.
    fn functions(&mut self, has_rate: bool, count: usize) -> (String, Vec<Signature>) {
        let mut text = String::new();
        let mut public = Vec::new();
        if has_rate {
            let rate = self.tape.below(50);
            let name = self.name("Quote");
            text += &format!("total function «Rate» returns nat\n  {rate}\n");
            text += &format!(
                "total function «{name}» returns nat\n  ensures «its own rate» result equals {rate}\n  «Rate»\n"
            );
            let quote = Signature { name, params: Vec::new(), returns: NAT, is_bounded: false };
            self.functions.extend([quote.clone(), Signature { name: "Rate".to_owned(), ..quote.clone() }]);
            public.push(quote);
        }
        for _ in 0..count {
            let (written, signature) = self.function();
            text += &written;
            self.functions.push(signature.clone());
            public.push(signature);
        }
        (text, public)
    }

    fn function(&mut self) -> (String, Signature) {
        let name = self.name("F");
        let count = self.tape.pick(&[1, 2, 2]);
        let params: Vec<_> = (0..count).map(|_| (self.name("p"), Ty::random(&mut self.tape, 1))).collect();
        let returns = Ty::random(&mut self.tape, 2);
        let is_bounded = params[0].1 == NAT && self.tape.chance(25);
        let declared: Vec<_> = params.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        let mut lines = vec![format!("accepts {}", declared.join(", ")), format!("returns {returns}")];
        lines.extend(is_bounded.then(|| format!("requires «small» {} is less than 100", params[0].0)));
        lines.extend(self.claim(&returns).map(|claim| format!("ensures «as declared» {claim}")));

        self.variables.clone_from(&params);
        if self.tape.chance(35) {
            let variable = self.name("x");
            let other = Ty::random(&mut self.tape, 1);
            let ty = self.tape.pick(&[other, returns.clone()]);
            lines.push(format!("let {variable} equals {}", self.expr(&ty, 2)));
            self.variables.push((variable, ty));
        }
        let is_endless = self.adds_defect(3);
        let body = self.expr(&returns, 2);
        lines.push(if is_endless {
            let args: Vec<_> = params.iter().map(|(name, _)| name.as_str()).collect();
            format!("if {} then («{name}» of {}) else {body}", self.expr(&Ty::Bool, 1), args.join(" and "))
        } else {
            body
        });
        let total = if is_endless { "" } else { "total " };
        (
            format!("{total}function «{name}»\n  {}\n", lines.join("\n  ")),
            Signature { name, params, returns, is_bounded },
        )
    }

    /// What the type says already, so that a value which leaves it breaks a claim too.
    fn claim(&mut self, returns: &Ty) -> Option<&'static str> {
        let claim = match returns {
            Ty::Number(Range::Nat) if self.adds_defect(5) => "result is at most 50",
            Ty::Number(Range::Nat) => "result is at least 0",
            Ty::Holder(Holder::List, item) if **item == NAT => "for all it from result: it is at least 0",
            Ty::Holder(Holder::Crate, load) if **load == NAT => "result.load is at least 0",
            _ => return None,
        };
        self.tape.chance(50).then_some(claim)
    }
}
