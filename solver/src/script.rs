//! Terms as SMT-LIB text.

use std::fmt::{self, Display, Formatter};

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use crate::Query;
use crate::term::{Head, Node, Op, Sort, Tables, Term, Terms};

impl Terms {
    /// Asks whether `assertions` can all hold, and for the values of `probes` if they can.
    pub fn query(&self, assertions: &[Term], probes: &[Term], budget: u32) -> Query {
        let tables = &*self.tables.borrow();
        let assertions = &[assertions, &tables.facts].concat();
        let script = Script::new(tables, assertions, probes);
        let restraint = tables.restraint(assertions, |index| script.uses[index] > 0);
        let finite = script.nodes().all(|(_, node)| {
            let is_function = matches!(node.head, Head::Symbol(_)) && !node.args.is_empty();
            matches!(node.sort, Sort::Bool | Sort::Bits(_) | Sort::Float64) && !is_function
        });
        Query {
            script: script.to_string(),
            probes: probes.len(),
            finite,
            is_horn: false,
            may_substitute: restraint.may_substitute,
            budget: budget.min(restraint.budget),
        }
    }
}

/// A term is named if it would otherwise be nested deeper than this.
const MAX_NESTING: u8 = 24;

struct Script<'a> {
    tables: &'a Tables,
    /// How many times each term is used.
    uses: Vec<u32>,
    /// Whether each term is bound by a `let`, and so printed once.
    is_named: Vec<bool>,
    assertions: &'a [Term],
    probes: &'a [Term],
}

impl<'a> Script<'a> {
    fn new(tables: &'a Tables, assertions: &'a [Term], probes: &'a [Term]) -> Self {
        let mut uses = vec![0; tables.nodes.len()];
        assertions.iter().chain(probes).for_each(|root| uses[root.0 as usize] += 1);
        // Arguments are older than their terms, so one backward pass reaches them all.
        for (index, node) in tables.nodes.iter().enumerate().rev() {
            if uses[index] > 0 {
                node.args.iter().for_each(|arg| uses[arg.0 as usize] += 1);
            }
        }
        let (mut nesting, mut is_named) = (Vec::<u8>::new(), Vec::new());
        for (node, uses) in tables.nodes.iter().zip(&uses) {
            let depth = node.args.iter().map(|arg| nesting[arg.0 as usize] + 1).max().unwrap_or(0);
            let named = (*uses > 1 && !is_short(node)) || depth > MAX_NESTING;
            is_named.push(named);
            nesting.push(if named { 0 } else { depth });
        }
        Self { tables, uses, is_named, assertions, probes }
    }

    fn nodes(&self) -> impl Iterator<Item = (usize, &'a Node)> + '_ {
        self.tables.nodes.iter().enumerate().filter(|(index, _)| self.uses[*index] > 0)
    }

    /// Preceded by a space.
    fn write_term(&self, term: Term, f: &mut Formatter<'_>) -> fmt::Result {
        let index = term.0 as usize;
        if self.is_named[index] {
            write!(f, " t{index}")
        } else {
            self.write_node(&self.tables.nodes[index], f)
        }
    }

    fn write_node(&self, node: &Node, f: &mut Formatter<'_>) -> fmt::Result {
        if node.args.is_empty() {
            return write!(f, " {}", node.head);
        }
        write!(f, " ({}", node.head)?;
        node.args.iter().try_for_each(|arg| self.write_term(*arg, f))?;
        f.write_str(")")
    }

    fn write_sorts(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (mut names, mut bodies) = (String::new(), String::new());
        for (sort, constructors) in self.tables.sorts.iter().enumerate() {
            if constructors.is_empty() {
                writeln!(f, "(declare-sort S{sort} 0)")?;
                continue;
            }
            names += &format!("(S{sort} 0)");
            bodies += "(";
            for (constructor, fields) in constructors.iter().enumerate() {
                bodies += &format!("(c{sort}_{constructor}");
                for (field, field_sort) in fields.iter().enumerate() {
                    bodies += &format!(" (s{sort}_{constructor}_{field} {field_sort})");
                }
                bodies += ")";
            }
            bodies += ")";
        }
        if names.is_empty() { Ok(()) } else { writeln!(f, "(declare-datatypes ({names}) ({bodies}))") }
    }
}

/// A numeral of hundreds of digits is worth naming, so that it is printed and parsed once.
fn is_short(node: &Node) -> bool {
    match &node.head {
        Head::Int(value) => value.bit_len() <= 64,
        Head::Real(value) => value.numerator().bit_len() + value.denominator().bit_len() <= 64,
        _ => node.args.is_empty(),
    }
}

impl Display for Script<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_sorts(f)?;
        for (symbol, (params, result)) in self.tables.symbols.iter().enumerate() {
            let params: Vec<_> = params.iter().map(Sort::to_string).collect();
            writeln!(f, "(declare-fun f{symbol} ({}) {result})", params.join(" "))?;
        }
        for (index, probe) in self.probes.iter().enumerate() {
            writeln!(f, "(declare-const p{index} {})", self.tables.nodes[probe.0 as usize].sort)?;
        }
        // One assertion under `let`s: Z3 reads that several times faster than `define-fun`s.
        writeln!(f, "(assert")?;
        let mut open = 1;
        for (index, node) in self.nodes().filter(|(index, _)| self.is_named[*index]) {
            write!(f, "(let ((t{index}")?;
            self.write_node(node, f)?;
            writeln!(f, "))")?;
            open += 1;
        }
        writeln!(f, "(and true true")?;
        for assertion in self.assertions {
            self.write_term(*assertion, f)?;
            writeln!(f)?;
        }
        for (index, probe) in self.probes.iter().enumerate() {
            write!(f, " (= p{index}")?;
            self.write_term(*probe, f)?;
            writeln!(f, ")")?;
        }
        writeln!(f, "{}", ")".repeat(open + 1))
    }
}

impl Display for Sort {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Sort::Bool => f.write_str("Bool"),
            Sort::Int => f.write_str("Int"),
            Sort::Real => f.write_str("Real"),
            Sort::Bits(width) => write!(f, "(_ BitVec {width})"),
            Sort::Float64 => f.write_str("(_ FloatingPoint 11 53)"),
            Sort::Sequence => f.write_str("(Seq Int)"),
            Sort::Declared(index) => write!(f, "S{index}"),
        }
    }
}

/// SMT-LIB has no negative numerals.
fn numeral(value: &IBig, suffix: &str) -> String {
    let magnitude = format!("{}{suffix}", value.unsigned_abs());
    if *value < IBig::ZERO { format!("(- {magnitude})") } else { magnitude }
}

impl Display for Head {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Head::Bool(value) => write!(f, "{value}"),
            Head::Int(value) => f.write_str(&numeral(value, "")),
            Head::Real(value) if value.is_int() => f.write_str(&numeral(value.numerator(), ".0")),
            Head::Real(value) => {
                write!(f, "(/ {} {}.0)", numeral(value.numerator(), ".0"), value.denominator())
            }
            Head::Bits { width, value } => write!(f, "(_ bv{value} {width})"),
            Head::Float(bits) => {
                write!(f, "(fp #b{} #b{:011b} #x{:013x})", bits >> 63, (bits >> 52) & 0x7ff, bits << 12 >> 12)
            }
            Head::Op(op) => write!(f, "{op}"),
            Head::Symbol(symbol) => write!(f, "f{}", symbol.0),
            Head::Construct { sort, constructor } => write!(f, "c{sort}_{constructor}"),
            Head::Is { sort, constructor } => write!(f, "(_ is c{sort}_{constructor})"),
            Head::Select { sort, constructor, field } => write!(f, "s{sort}_{constructor}_{field}"),
        }
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Op::Not => "not",
            Op::And => "and",
            Op::Or => "or",
            Op::Ite => "ite",
            Op::Equal => "=",
            Op::Add => "+",
            Op::Negate => "-",
            Op::Multiply => "*",
            Op::Divide => "/",
            Op::EuclideanDivide => "div",
            Op::EuclideanModulo => "mod",
            Op::Less => "<",
            Op::AtMost => "<=",
            Op::ToReal => "to_real",
            Op::BitsAdd => "bvadd",
            Op::BitsSubtract => "bvsub",
            Op::BitsMultiply => "bvmul",
            Op::BitsDivide { signed: true } => "bvsdiv",
            Op::BitsDivide { signed: false } => "bvudiv",
            Op::BitsRemainder { signed: true } => "bvsrem",
            Op::BitsRemainder { signed: false } => "bvurem",
            Op::BitsLess { signed: true } => "bvslt",
            Op::BitsLess { signed: false } => "bvult",
            Op::BitsAnd => "bvand",
            Op::BitsOr => "bvor",
            Op::BitsXor => "bvxor",
            Op::BitsNot => "bvnot",
            Op::ShiftLeft => "bvshl",
            Op::ShiftRight { signed: true } => "bvashr",
            Op::ShiftRight { signed: false } => "bvlshr",
            Op::Extend { signed: true, by } => return write!(f, "(_ sign_extend {by})"),
            Op::Extend { signed: false, by } => return write!(f, "(_ zero_extend {by})"),
            Op::Extract { high, low } => return write!(f, "(_ extract {high} {low})"),
            Op::BitsToNatural => "ubv_to_int",
            Op::IntToBits(width) => return write!(f, "(_ int_to_bv {width})"),
            Op::FloatAdd => "fp.add RNE",
            Op::FloatSubtract => "fp.sub RNE",
            Op::FloatMultiply => "fp.mul RNE",
            Op::FloatDivide => "fp.div RNE",
            Op::FloatFloor => "fp.roundToIntegral RTN",
            Op::FloatAbs => "fp.abs",
            Op::FloatLess => "fp.lt",
            Op::FloatAtMost => "fp.leq",
            Op::FloatIsNan => "fp.isNaN",
            Op::FloatIsNegative => "fp.isNegative",
            Op::SequenceEmpty => "(as seq.empty (Seq Int))",
            Op::SequenceUnit => "seq.unit",
            Op::SequenceConcat => "seq.++",
            Op::SequenceLength => "seq.len",
            Op::SequenceNth => "seq.nth",
            Op::SequenceExtract => "seq.extract",
            Op::SequenceContains => "seq.contains",
            Op::SequenceIndexOf => "seq.indexof",
            Op::SequencePrefixOf => "seq.prefixof",
        })
    }
}
