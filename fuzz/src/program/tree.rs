//! A generated program and its source text. It shares no code with the parser that it tests.

use std::fmt::{self, Display, Formatter};

use super::ty::Ty;

/// A form of the language, in which `$0`, `$1`, … stand for the operands.
#[derive(Clone, Debug)]
pub struct Expr {
    pub ty: Ty,
    pub form: String,
    pub operands: Vec<Expr>,
}

impl Expr {
    pub fn new(ty: &Ty, form: impl Into<String>, operands: &[&Expr]) -> Expr {
        Expr { ty: ty.clone(), form: form.into(), operands: operands.iter().map(|&it| it.clone()).collect() }
    }

    pub fn atom(ty: &Ty, text: impl Into<String>) -> Expr {
        Expr::new(ty, text, &[])
    }

    pub fn test(form: impl Into<String>, operands: &[&Expr]) -> Expr {
        Expr::new(&Ty::Bool, form, operands)
    }
}

impl Display for Expr {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if self.operands.is_empty() {
            return out.write_str(&self.form);
        }
        let mut pieces = self.form.split('$');
        write!(out, "({}", pieces.next().unwrap_or_default())?;
        for piece in pieces {
            let (slot, rest) = piece.split_at(1);
            write!(out, "{}{rest}", self.operands[slot.parse::<usize>().map_err(|_| fmt::Error)?])?;
        }
        out.write_str(")")
    }
}

/// What may stand only outside brackets.
#[derive(Clone, Debug)]
pub enum Body {
    Value(Expr),
    Let { variable: Expr, value: Expr, rest: Expr },
    Match { subject: Expr, cases: Vec<(String, Expr)> },
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub total: bool,
    pub params: Vec<Expr>,
    pub returns: Ty,
    pub requires: Option<Expr>,
    pub ensures: Vec<Expr>,
    pub body: Body,
}

impl Function {
    pub fn new(name: String, params: &[&Expr], returns: &Ty, body: Body) -> Function {
        let params = params.iter().map(|&it| it.clone()).collect();
        let returns = returns.clone();
        Function { name, total: true, params, returns, requires: None, ensures: Vec::new(), body }
    }

    pub fn result(&self) -> Expr {
        Expr::atom(&self.returns, "result")
    }

    pub fn call(&self, args: &[&Expr]) -> Expr {
        call(&self.name, &self.returns, args)
    }
}

pub fn call(name: &str, returns: &Ty, args: &[&Expr]) -> Expr {
    let slots: Vec<_> = (0..args.len()).map(|at| format!("${at}")).collect();
    Expr::new(returns, format!("«{name}» of {}", slots.join(" and ")), args)
}

fn declared(variables: &[Expr], separator: &str) -> String {
    variables.iter().map(|it| format!("{it}: {}", it.ty)).collect::<Vec<_>>().join(separator)
}

impl Display for Function {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let name = &self.name;
        writeln!(out, "{}function «{name}»", if self.total { "total " } else { "" })?;
        writeln!(out, "  accepts {}\n  returns {}", declared(&self.params, ", "), self.returns)?;
        if let Some(condition) = &self.requires {
            writeln!(out, "  requires «{name} needs» {condition}")?;
        }
        for (at, claim) in self.ensures.iter().enumerate() {
            writeln!(out, "  ensures «{name} promise {at}» {claim}")?;
        }
        match &self.body {
            Body::Value(value) => writeln!(out, "  {value}"),
            Body::Let { variable, value, rest } => writeln!(out, "  let {variable} equals {value}\n  {rest}"),
            Body::Match { subject, cases } => {
                writeln!(out, "  match {subject}")?;
                cases.iter().try_for_each(|(pattern, value)| writeln!(out, "    case {pattern} then {value}"))
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Proposition {
    pub name: String,
    pub binders: Vec<Expr>,
    pub guard: Option<Expr>,
    pub claim: Expr,
}

impl Display for Proposition {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "proposition «{}»\n  for all {}", self.name, declared(&self.binders, " and "))?;
        if let Some(guard) = &self.guard {
            write!(out, " such that {guard}")?;
        }
        writeln!(out, "\n  claim {}", self.claim)
    }
}

/// Declarations that a program gets if it names them. Each names only later ones.
const SHARED: [(&str, &str); 7] = [
    (
        "«Or else»",
        "total function «Or else» of «A»
  accepts option: «Maybe» of «A», fallback: «A»
  returns «A»
  match option
    case variant «None» then fallback
    case variant «Some» with value as value then value",
    ),
    (
        "«First»",
        "total function «First» of «A»
  accepts items: list of «A»
  returns «Maybe» of «A»
  match items
    case empty then variant «None»
    case head h and tail t then variant «Some» with value equal to h",
    ),
    (
        "«Twice»",
        "total function «Twice»
  accepts step: (number -> number), x: number
  returns number
  step of (step of x)",
    ),
    (
        "«Shift»",
        "total function «Shift»
  accepts offset: number, x: number
  returns number
  x plus offset",
    ),
    ("«Negate»", "total function «Negate»\n  accepts x: number\n  returns number\n  x times -1"),
    ("«Item»", "object «Item»\n  count: nat\n  label: string\n  bonus may be integer\n  void may be nothing"),
    ("«Maybe»", "type «Maybe» of «A»\n  variant «None»\n  variant «Some» contains value: «A»"),
];

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub functions: Vec<Function>,
    pub propositions: Vec<Proposition>,
    /// Declarations that are source text already.
    pub written: Vec<String>,
}

impl Display for Program {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let functions = self.functions.iter().map(Function::to_string);
        let mut parts: Vec<_> =
            functions.chain(self.propositions.iter().map(Proposition::to_string)).collect();
        parts.extend(self.written.iter().cloned());
        for (name, declaration) in SHARED {
            let names: &[&str] = if name == "«Maybe»" { &[name, "«Some»", "«None»"] } else { &[name] };
            if parts.iter().any(|part| names.iter().any(|name| part.contains(name))) {
                parts.push(format!("{declaration}\n"));
            }
        }
        write!(out, "module «Generated»\n\n{}", parts.join("\n"))
    }
}
