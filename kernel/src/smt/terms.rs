//! Terms as SMT terms, over any representation of numbers.

use flang_lang::ir::{Arithmetic, MAX_SAFE_INTEGER, WordType};
use flang_solver::{self as smt, Op as Smt, Query, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Analysis;
use super::sorts::Sorts;
use super::texts::TextEncoding;
use super::word_integers::{WordIntegers, WordUse};
use super::words::Words;
use crate::axioms::bits::Bits;
use crate::axioms::numbers::{AbstractNumber, NumberEncoder, Range};
use crate::axioms::{division, products, quotients, scalars};
use crate::encode::Encoded;
use crate::logic::{Constant, Ctor, Head, Logic, Node, Op, Sort, Term};

/// The relations between more shares than this only distract Z3's own arithmetic.
const FEW_SHARES: usize = 2;

#[derive(Clone)]
enum Lowered<N> {
    Plain(smt::Term),
    Number(N),
}

pub struct Lowering<'a, N: NumberEncoder> {
    logic: &'a Logic<'a>,
    smt: &'a Terms,
    numbers: N,
    bits: Bits<'a>,
    sorts: Sorts<'a>,
    analysis: Analysis,
    done: FxHashMap<Term, Lowered<N::Number>>,
    /// Keyed by our sorts, since SMT's do not tell a signed word from an unsigned one.
    functions: FxHashMap<(Head, Vec<Sort>, Sort), smt::Symbol>,
    /// The function that numbers literals.
    serial: Option<smt::Symbol>,
    facts: Vec<smt::Term>,
    is_linear: bool,
}

impl<'a, N: NumberEncoder> Lowering<'a, N> {
    pub fn new(logic: &'a Logic<'a>, smt: &'a Terms, texts: TextEncoding, numbers: N) -> Self {
        Self {
            logic,
            smt,
            numbers,
            bits: Bits::new(smt),
            sorts: Sorts::new(logic.program, smt, texts),
            analysis: Analysis::default(),
            done: FxHashMap::default(),
            functions: FxHashMap::default(),
            serial: None,
            facts: Vec::new(),
            is_linear: false,
        }
    }

    pub fn linear(self) -> Self {
        Self { is_linear: true, ..self }
    }

    pub fn with_words_as_integers(mut self) -> Self {
        self.sorts.words_are_integers = true;
        self
    }

    pub fn query(mut self, formula: &[Term], variables: &[Term], budget: u32) -> Encoded<Query> {
        let terms = self.logic.subterms(&[variables, formula].concat());
        super::size::ensure_small(self.logic, &terms)?;
        self.analysis = Analysis::new(self.logic, formula, &terms);
        let words = WordUse::of(self.logic, &terms);
        self.sorts.words_are_integers |= words.calculates && !words.works_on_bits;
        let users = terms.iter().map(|term| self.logic.node(*term));
        let unfloored: FxHashSet<_> = users
            .filter(|node| node.head != Head::Op(Op::Floor))
            .flat_map(|node| node.args.clone())
            .collect();
        for term in terms {
            let node = self.logic.node(term);
            // A quotient of which only the floor is taken may as well be that floor.
            if !unfloored.contains(&term)
                && let Some(floor) = self.floor_of_quotient(&node)
            {
                self.done.insert(term, Lowered::Number(floor));
                continue;
            }
            let lowered = match self.lower(&node)? {
                Lowered::Number(number) => {
                    Lowered::Number(self.numbers.narrow(number, self.analysis.abstraction(term)))
                }
                Lowered::Plain(product) if self.analysis.multiplies_unknowns(&node) => {
                    self.bound(product, self.analysis.abstraction(term).range);
                    Lowered::Plain(product)
                }
                plain => plain,
            };
            self.done.insert(term, lowered);
        }
        let mut probes = Vec::new();
        for variable in variables {
            match self.done[variable].clone() {
                Lowered::Plain(term) => probes.push(term),
                Lowered::Number(number) => probes.extend(self.numbers.probes(&number)),
            }
        }
        let mut assertions = self.stored(formula);
        assertions.extend(self.facts.into_iter().chain(self.numbers.into_facts()));
        if self.is_linear || quotients::count_shares(self.smt) <= FEW_SHARES {
            let relations = [products::order, quotients::shares, quotients::order, quotients::multiples];
            assertions.extend(relations.iter().flat_map(|facts| facts(self.smt)));
        }
        assertions.extend(self.bits.into_facts().into_iter().chain(division::facts(self.smt)));
        if self.is_linear {
            assertions.extend(products::signs(self.smt).into_iter().chain(quotients::ranges(self.smt)));
            assertions = self.smt.linearise(&assertions);
        }
        assertions.retain(|assertion| self.smt.as_bool(*assertion) != Some(true));
        Ok(self.smt.query(&assertions, &probes, budget))
    }

    fn floor_of_quotient(&mut self, node: &Node) -> Option<N::Number> {
        (node.head == Head::Op(Op::Arithmetic(Arithmetic::Divide))).then_some(())?;
        match [0, 1].map(|at| &self.done[&node.args[at]]) {
            [Lowered::Number(dividend), Lowered::Number(divisor)] => {
                self.numbers.floor_of_quotient(dividend, divisor)
            }
            _ => None,
        }
    }

    /// States the finite ends of `range`, which are whole.
    fn bound(&mut self, integer: smt::Term, range: Range) {
        let smt = self.smt;
        let end = |end: f64| end.is_finite().then(|| smt.int(end as i64));
        self.facts.extend(end(range.low).map(|low| smt.at_most(low, integer)));
        self.facts.extend(end(range.high).map(|high| smt.at_most(integer, high)));
    }

    /// Terms that are already lowered, with numbers in their stored form.
    fn stored(&mut self, terms: &[Term]) -> Vec<smt::Term> {
        let store = |term| match &self.done[term] {
            Lowered::Plain(term) => *term,
            Lowered::Number(number) => self.numbers.store(number),
        };
        terms.iter().map(store).collect()
    }

    fn sort(&mut self, sort: &Sort) -> Encoded<smt::Sort> {
        self.sorts.lower(sort, &mut self.numbers)
    }

    fn position(&self, sort: &Sort, ctor: Ctor) -> usize {
        let constructors = sort.constructors(self.logic.program);
        constructors.iter().position(|other| *other == ctor).expect("a constructor belongs to its sort")
    }

    /// The arguments of `node` are already lowered.
    fn lower(&mut self, node: &Node) -> Encoded<Lowered<N::Number>> {
        if node.head == Head::Op(Op::Ite)
            && node.sort != Sort::Bool
            && let Some(truth) = self.analysis.truth(node.args[0])
        {
            return Ok(self.done[&node.args[if truth { 1 } else { 2 }]].clone());
        }
        if let Some(lowered) = self.numeric(node) {
            return Ok(lowered);
        }
        let smt = self.smt;
        let args = self.stored(&node.args);
        let sort = self.sort(&node.sort)?;
        let operand = node.args.first().map_or(Sort::Bool, |arg| self.logic.sort(*arg));
        let by_positions = self.sorts.texts == TextEncoding::Positions;
        let interpreted = match &node.head {
            Head::Constant(Constant::Text(text)) if by_positions => Some(self.literal(text, sort)),
            Head::Op(Op::FromCode) if by_positions => None,
            Head::Op(op) if by_positions && operand == Sort::Text && *op != Op::Equal => None,
            Head::Constant(constant) => Some(self.constant(constant, sort)),
            Head::Construct(ctor) => {
                Some(smt.construct(sort, self.position(&node.sort, *ctor), args.clone()))
            }
            Head::Is(ctor) => Some(smt.is(self.position(&operand, *ctor), args[0])),
            Head::Select(ctor, field) => Some(smt.select(self.position(&operand, *ctor), *field, args[0])),
            Head::Op(Op::WordOf(word)) if self.sorts.words_are_integers => {
                Some(WordIntegers { smt, word: *word }.wrap(args[0]))
            }
            Head::Op(op) => match operand {
                Sort::Word(word) if self.sorts.words_are_integers => {
                    WordIntegers { smt, word }.operator(*op, &args, &mut self.bits)
                }
                Sort::Word(word) => self.on_words(*op, word, &args),
                _ => None,
            }
            .or_else(|| self.operator(*op, &operand, self.range(node), &args)),
            _ => None,
        };
        let term = interpreted.unwrap_or_else(|| self.uninterpreted(node, args, sort));
        if let Sort::Word(word) = &node.sort
            && self.sorts.words_are_integers
        {
            self.facts.push(scalars::is_word(smt, *word, term));
        }
        let is_number = node.sort == Sort::Number;
        Ok(if is_number { Lowered::Number(self.numbers.load(term)) } else { Lowered::Plain(term) })
    }

    /// Of the first operand.
    fn range(&self, node: &Node) -> Range {
        node.args.first().map_or(Range::ALL, |arg| self.analysis.abstraction(*arg).range)
    }

    fn uninterpreted(&mut self, node: &Node, args: Vec<smt::Term>, result: smt::Sort) -> smt::Term {
        let params: Vec<_> = args.iter().map(|arg| self.smt.sort(*arg)).collect();
        let operands = node.args.iter().map(|arg| self.logic.sort(*arg)).collect();
        let key = (node.head.clone(), operands, node.sort.clone());
        self.smt.call(*self.functions.entry(key).or_insert_with(|| self.smt.declare(params, result)), args)
    }

    /// A text of an unknown sort. It has its length, and a serial number that tells it from every other literal.
    fn literal(&mut self, text: &str, sort: smt::Sort) -> smt::Term {
        let smt = self.smt;
        let literal = smt.fresh(sort);
        let key = (Head::Op(Op::TextLength), vec![Sort::Text], Sort::Integer);
        let length = *self.functions.entry(key).or_insert_with(|| smt.declare(vec![sort], smt::Sort::Int));
        let serial = *self.serial.get_or_insert_with(|| smt.declare(vec![sort], smt::Sort::Int));
        for (function, value) in [(length, text.chars().count()), (serial, self.done.len())] {
            self.facts.push(smt.equal(smt.call(function, vec![literal]), smt.int(value)));
        }
        literal
    }

    /// The operations that the number encoding interprets.
    fn numeric(&mut self, node: &Node) -> Option<Lowered<N::Number>> {
        use Lowered::{Number, Plain};
        let args: Vec<_> = node.args.iter().map(|arg| &self.done[arg]).collect();
        let is_safe = self.range(node).is_safe();
        let is_finite =
            node.head == Head::Op(Op::IntegerOf) && self.analysis.abstraction(node.args[0]).is_finite();
        let numbers = &mut self.numbers;
        if let Some(step) = self.analysis.whole_step(self.logic, node)
            && let (Number(number), Number(step)) = (args[0], &self.done[&step])
            && let abstraction @ AbstractNumber { may_be_fraction: true, .. } =
                self.analysis.abstraction(node.args[0])
        {
            return Some(Number(numbers.multiple_toward_zero(number, abstraction, step)));
        }
        Some(match (&node.head, args.as_slice()) {
            (Head::Constant(Constant::Number(bits)), _) => Number(numbers.constant(f64::from_bits(*bits))),
            (Head::Variable { kind, .. }, _) if node.sort == Sort::Number => Number(numbers.variable(*kind)),
            (Head::Op(Op::Ite), [Plain(condition), Number(a), Number(b)]) => {
                Number(numbers.choose(*condition, a, b))
            }
            (Head::Op(Op::Arithmetic(op)), [Number(a), Number(b)]) => Number(numbers.arithmetic(*op, a, b)),
            (Head::Op(Op::Floor), [Number(a)]) => Number(numbers.floor(a)),
            (Head::Op(Op::NumberOf), [Plain(integer)]) if is_safe => Number(numbers.of_integer(*integer)),
            (Head::Op(Op::NumberOf), [Plain(integer)]) => {
                let smt = self.smt;
                let limit = self.smt.int(MAX_SAFE_INTEGER as i64);
                let capped = smt.ite(smt.less(limit, *integer), limit, *integer);
                let is_below = smt.less(*integer, smt.negate(limit));
                Number(numbers.of_integer(smt.ite(is_below, smt.negate(limit), capped)))
            }
            (Head::Op(Op::IntegerOf), [Number(a)]) if is_finite => Plain(numbers.integer_of(a)),
            (Head::Op(Op::IntegerOf), [Number(a)]) => {
                // A lemma proved in one encoding is used in others, so all must agree on what is not finite too.
                let ends = [f64::NEG_INFINITY, f64::INFINITY].map(|end| numbers.constant(end));
                let is_inside = self.smt.and([numbers.less(&ends[0], a), numbers.less(a, &ends[1])]);
                Plain(self.smt.ite(is_inside, numbers.integer_of(a), self.smt.int(0)))
            }
            (Head::Op(Op::Equal), [Number(a), Number(b)]) => Plain(numbers.same(a, b)),
            (Head::Op(Op::Less), [Number(a), Number(b)]) => Plain(numbers.less(a, b)),
            (Head::Op(Op::AtMost), [Number(a), Number(b)]) => Plain(numbers.at_most(a, b)),
            (Head::Op(Op::IsWhole), [Number(a)]) => Plain(numbers.is_whole(a)),
            (Head::Op(Op::FitsKind(kind)), [Number(a)]) => Plain(self.smt.and(numbers.fits(a, *kind))),
            _ => return None,
        })
    }

    fn constant(&self, constant: &Constant, sort: smt::Sort) -> smt::Term {
        let smt = self.smt;
        match constant {
            Constant::Bool(value) => smt.bool(*value),
            Constant::Nothing => smt.construct(sort, 0, Vec::new()),
            Constant::Number(bits) => smt.float(f64::from_bits(*bits)),
            Constant::Integer(value) => smt.int(value.clone()),
            Constant::Rational(value) => smt.real(value.clone()),
            Constant::Word(_, value) if self.sorts.words_are_integers => smt.int(*value),
            Constant::Word(word, value) => smt.bits(word.bits.into(), *value),
            Constant::Text(text) => {
                let unit = |character| smt.apply(Smt::SequenceUnit, &[smt.int(u32::from(character))]);
                match text.chars().map(unit).collect::<Vec<_>>()[..] {
                    [] => smt.apply(Smt::SequenceEmpty, &[]),
                    [only] => only,
                    ref units => smt.apply(Smt::SequenceConcat, units),
                }
            }
        }
    }

    fn on_words(&self, op: Op, word: WordType, args: &[smt::Term]) -> Option<smt::Term> {
        let words = Words { smt: self.smt, word };
        Some(match (op, args) {
            (Op::Less, &[a, b]) => words.less(a, b),
            (Op::AtMost, &[a, b]) => self.smt.not(words.less(b, a)),
            (Op::Arithmetic(op), &[a, b]) => words.wrapping(op, a, b),
            (Op::Overflows(op), &[a, b]) => words.overflows(op, a, b),
            (Op::MultiplyHigh, &[a, b]) => words.multiply_high(a, b),
            (Op::Bitwise(op), &[a, b]) => words.bitwise(op, a, b),
            (Op::BitNot, _) => self.smt.apply(Smt::BitsNot, args),
            (Op::Shift(direction), &[a, b]) => words.shift(direction, a, b),
            (Op::WordOf(target), &[a]) => words.convert(a, target),
            (Op::IntegerOf, &[a]) => words.integer_of(a),
            _ => return None,
        })
    }

    /// `operand` and `range` are of the first one. `None` leaves the operator uninterpreted.
    fn operator(&mut self, op: Op, operand: &Sort, range: Range, args: &[smt::Term]) -> Option<smt::Term> {
        let smt = self.smt;
        Some(match (op, args) {
            (Op::Not, &[a]) => smt.not(a),
            (Op::And, _) => smt.and(args.iter().copied()),
            (Op::Or, _) => smt.or(args.iter().copied()),
            (Op::Ite, &[condition, a, b]) => smt.ite(condition, a, b),
            (Op::Equal, &[a, b]) => smt.equal(a, b),
            (Op::Less, &[a, b]) => smt.less(a, b),
            (Op::AtMost, &[a, b]) => smt.at_most(a, b),
            (Op::Arithmetic(op), &[a, b]) => match (op, operand) {
                (Arithmetic::Add, _) => smt.add(a, b),
                (Arithmetic::Subtract, _) => smt.subtract(a, b),
                (Arithmetic::Multiply, _) => smt.multiply(a, b),
                (Arithmetic::Divide, Sort::Integer) => division::quotient(smt, a, range, b),
                (Arithmetic::Divide, _) => smt.apply(Smt::Divide, args),
                (Arithmetic::Remainder, Sort::Integer) => division::remainder(smt, a, range, b),
                (Arithmetic::Remainder, _) => return None,
            },
            (Op::Floor, &[a]) => {
                let floor = smt.fresh(smt::Sort::Int);
                self.facts.extend(scalars::of_floor(smt, a, floor));
                floor
            }
            (Op::WordOf(word), _) => smt.apply(Smt::IntToBits(word.bits.into()), args),
            (Op::TextLength, _) => smt.apply(Smt::SequenceLength, args),
            (Op::Concat, _) => smt.apply(Smt::SequenceConcat, args),
            (Op::Slice, _) => smt.apply(Smt::SequenceExtract, args),
            (Op::TextContains, _) => smt.apply(Smt::SequenceContains, args),
            (Op::IndexOf, &[text, part]) => smt.apply(Smt::SequenceIndexOf, &[text, part, smt.int(0)]),
            (Op::StartsWith, &[text, prefix]) => smt.apply(Smt::SequencePrefixOf, &[prefix, text]),
            (Op::Code, &[text]) => {
                let code = smt.apply(Smt::SequenceNth, &[text, smt.int(0)]);
                self.facts.push(scalars::of_first_code(smt, text, code));
                code
            }
            (Op::FromCode, &[code]) => smt.ite(
                scalars::is_code_point(smt, code),
                smt.apply(Smt::SequenceUnit, args),
                smt.apply(Smt::SequenceEmpty, &[]),
            ),
            _ => return None,
        })
    }
}
