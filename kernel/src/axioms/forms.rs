//! Facts about the built-in forms that SMT has no operator for, or that Z3 is slow to find.

use dashu_int::IBig;
use flang_lang::ir::print::number_text;
use flang_lang::ir::{Arithmetic, NumberKind, Prim};

use super::text;
use crate::logic::{Callee, Constant, Head, ListFunction, Logic, Op, Sort, Term};

/// Of each kind of term that facts are made for, so that pairs of them stay few.
const MAX_TERMS_OF_A_KIND: usize = 10;
/// `-0.0000012345678901234567` is this long, and no double is longer.
const MAX_NUMERAL_LENGTH: i64 = 25;
/// Enough for every word.
const COUNTED_DIGITS: usize = 20;
const DIGEST_LENGTH: i64 = 64;

/// What is true of `terms`, the subterms of a formula.
pub fn facts(logic: &Logic, terms: &[Term]) -> Vec<Term> {
    let forms = Forms { logic, terms };
    let mut facts = Vec::new();
    let has_facts = |head: &Head| match head {
        Head::Op(Op::Uninterpreted(form) | Op::UninterpretedReturns(form)) => {
            !matches!(form, Prim::Imperative(_))
        }
        Head::Call(def) => matches!(logic.callee(*def), Callee::List(ListFunction::NonDecreasing, _)),
        _ => false,
    };
    for term in forms.select(|head, _| has_facts(head)) {
        let node = logic.node(term);
        let operand = node.args[0];
        match node.head {
            Head::Op(Op::Uninterpreted(Prim::ToText)) => facts.extend(forms.of_numeral(operand, term)),
            Head::Op(Op::Uninterpreted(Prim::Sha256)) => facts.extend(forms.of_digest(term)),
            Head::Op(Op::UninterpretedReturns(form @ (Prim::ToNumber | Prim::ToWord(_)))) => {
                facts.push(logic.implies(term, forms.of_parsed(form, operand)));
            }
            Head::Call(_) => facts.push(logic.implies(term, logic.and(forms.of_sorted(operand)))),
            _ => {}
        }
        if let Head::Op(op) = node.head {
            facts.extend(forms.at_constants(op, operand, term));
        }
    }
    let ranges = forms.select(|head, _| *head == Head::Op(Op::Range));
    facts.extend(ranges.into_iter().map(|range| super::lists::of_range(logic, range)));
    let cuts_join = |head: &Head, args: &[Term]| {
        *head == Head::Op(Op::Slice) && logic.operands(Op::Concat, args[0]).is_some()
    };
    facts.extend(forms.select(cuts_join).into_iter().flat_map(|slice| forms.of_slice(slice)));
    let equates_joins = |head: &Head, args: &[Term]| {
        *head == Head::Op(Op::Equal) && args.iter().all(|arg| logic.operands(Op::Concat, *arg).is_some())
    };
    facts.extend(forms.select(equates_joins).into_iter().filter_map(|it| forms.of_equal_joins(it)));
    facts
}

struct Forms<'a, 'p> {
    logic: &'a Logic<'p>,
    terms: &'a [Term],
}

impl Forms<'_, '_> {
    fn select(&self, is_wanted: impl Fn(&Head, &[Term]) -> bool) -> Vec<Term> {
        let is_wanted = |term: &Term| {
            let node = self.logic.node(*term);
            is_wanted(&node.head, &node.args)
        };
        self.terms.iter().copied().filter(is_wanted).take(MAX_TERMS_OF_A_KIND).collect()
    }

    fn texts(&self) -> Vec<std::rc::Rc<str>> {
        let constants = self.select(|head, _| matches!(head, Head::Constant(Constant::Text(_))));
        constants.into_iter().filter_map(|term| text::as_text(self.logic, term)).collect()
    }

    /// The characters that the formula names, each with the test that `text` has it.
    fn characters_in(&self, text: Term) -> Vec<(char, Term)> {
        let mut named: Vec<char> = Vec::new();
        for character in self.texts().iter().flat_map(|text| text.chars()) {
            if named.len() < MAX_TERMS_OF_A_KIND && !named.contains(&character) {
                named.push(character);
            }
        }
        let test = |it: char| self.logic.text_contains(text, self.logic.text(&it.to_string()));
        named.into_iter().map(|character| (character, test(character))).collect()
    }

    /// That `text` has none of the named characters, except those that `is_allowed`.
    fn has_only(&self, text: Term, is_allowed: impl Fn(char) -> bool) -> Vec<Term> {
        let foreign = self.characters_in(text).into_iter().filter(|(it, _)| !is_allowed(*it));
        foreign.map(|(_, occurs)| self.logic.not(occurs)).collect()
    }

    /// A form on a constant is folded away, so the solver could not tie it to one on an equal operand.
    /// So we say that where `operand` equals a constant of the formula, `result` is what the evaluator gives.
    fn at_constants(&self, op: Op, operand: Term, result: Term) -> Vec<Term> {
        let logic = self.logic;
        let is_alike =
            |term: &Term| logic.as_constant(*term).is_some() && logic.sort(*term) == logic.sort(operand);
        let fact = |constant| {
            let value = logic.op(op, &[constant], logic.sort(result));
            logic.as_constant(value)?;
            Some(logic.implies(logic.equal(operand, constant), logic.equal(result, value)))
        };
        self.terms.iter().copied().filter(is_alike).take(MAX_TERMS_OF_A_KIND).filter_map(fact).collect()
    }

    /// What is true if `form` reads `text`: the text is not empty, and a number read from it is finite.
    fn of_parsed(&self, form: Prim, text: Term) -> Term {
        let logic = self.logic;
        let number = || logic.op(Op::Uninterpreted(form), &[text], Sort::Number);
        match logic.sort(text) {
            Sort::Text if form == Prim::ToNumber => {
                logic.and([logic.not(logic.is_empty(text)), logic.is_finite(number())])
            }
            Sort::Text => logic.not(logic.is_empty(text)),
            _ => logic.bool(true),
        }
    }

    /// A digest is 64 lower-case hexadecimal digits.
    fn of_digest(&self, digest: Term) -> Vec<Term> {
        let logic = self.logic;
        let mut facts = self.has_only(digest, |it| matches!(it, '0'..='9' | 'a'..='f'));
        facts.push(logic.equal(logic.text_length(digest), logic.integer(DIGEST_LENGTH)));
        facts
    }

    /// `text` is `к строке` of `value`. It is not empty, has only digits and the signs of its kind of numeral,
    /// and is the text of no other value of its sort, except that the two zeros are written alike.
    fn of_numeral(&self, value: Term, text: Term) -> Vec<Term> {
        let logic = self.logic;
        let sort = self.logic.sort(value);
        let signs = match sort {
            Sort::Number => "-+.eNaInfity",
            Sort::Integer | Sort::Word(_) => "-",
            Sort::Rational => "-/",
            _ => return Vec::new(),
        };
        let mut facts = vec![logic.at_most(logic.integer(1), logic.text_length(text))];
        facts.extend(self.has_only(text, |it| it.is_ascii_digit() || signs.contains(it)));

        let as_read = |value| match sort {
            Sort::Number => logic.ite(logic.equal(value, logic.number(-0.0)), logic.number(0.0), value),
            _ => value,
        };
        let is_alike = |head: &Head, args: &[Term]| {
            *head == Head::Op(Op::Uninterpreted(Prim::ToText)) && logic.sort(args[0]) == sort
        };
        for other in self.select(is_alike).into_iter().take_while(|other| *other != text) {
            let same = logic.equal(as_read(value), as_read(logic.node(other).args[0]));
            facts.push(logic.equal(logic.equal(text, other), same));
        }
        let integer = || logic.op(Op::IntegerOf, &[value], Sort::Integer);
        match sort {
            Sort::Number => {
                facts.extend(self.of_double(as_read(value), text));
                let is_safe = logic.test(Op::FitsKind(NumberKind::Integer), &[value]);
                facts.push(logic.implies(is_safe, logic.and(self.of_digits(integer(), text))));
            }
            Sort::Word(_) => facts.extend(self.of_digits(integer(), text)),
            Sort::Integer => facts.extend(self.of_digits(value, text)),
            _ => {}
        }
        facts
    }

    /// The forms that read a text, each with that text and the test that it succeeds.
    fn readers(&self) -> Vec<(Prim, Term, Term)> {
        let reader = |returns| {
            let node = self.logic.node(returns);
            let Head::Op(Op::UninterpretedReturns(form)) = node.head else { return None };
            (self.logic.sort(node.args[0]) == Sort::Text).then(|| (form, node.args[0], returns))
        };
        self.terms.iter().copied().filter_map(reader).take(MAX_TERMS_OF_A_KIND).collect()
    }

    /// `text` is written from `number`, which is not −0:
    ///
    /// - It has at most 25 characters.
    /// - `к числу` reads a finite number back from it, and fails on any other.
    /// - It equals a constant just when the evaluator writes `number` so.
    fn of_double(&self, number: Term, text: Term) -> Vec<Term> {
        let logic = self.logic;
        let mut facts = vec![logic.at_most(logic.text_length(text), logic.integer(MAX_NUMERAL_LENGTH))];
        for (form, read, returns) in self.readers().into_iter().filter(|(form, ..)| *form == Prim::ToNumber) {
            let is_restored = logic.equal(logic.op(Op::Uninterpreted(form), &[read], Sort::Number), number);
            let reads_back =
                logic.ite(logic.is_finite(number), logic.and([returns, is_restored]), logic.not(returns));
            facts.push(logic.implies(logic.equal(read, text), reads_back));
        }
        for constant in self.texts() {
            let written = constant.parse::<f64>().ok().filter(|it| number_text(*it) == *constant);
            let is_source = written.map_or(logic.bool(false), |it| logic.equal(number, logic.number(it)));
            facts.push(logic.equal(logic.equal(text, logic.text(&constant)), is_source));
        }
        facts
    }

    /// `text` is `integer` in decimal:
    ///
    /// - It has a digit, and at most n of them just when the magnitude is below 10^n.
    /// - It has a minus just when the integer is negative, and no other character but digits.
    /// - It starts with that minus, or with its only digit, or with a digit other than 0.
    /// - A word type reads it back if the integer is in its range, and fails if not. `к числу` reads a safe
    ///   integer back.
    fn of_digits(&self, integer: Term, text: Term) -> Vec<Term> {
        let logic = self.logic;
        let zero = logic.integer(0);
        let length = logic.text_length(text);
        let is_negative = logic.less(integer, zero);
        let magnitude = logic.magnitude(integer);
        let digits = logic.ite(is_negative, logic.offset(length, -1), length);
        let mut facts = vec![logic.at_most(logic.integer(1), digits)];
        facts.extend((1..=COUNTED_DIGITS).map(|count| {
            let is_below = logic.less(magnitude, logic.integer(IBig::from(10).pow(count)));
            logic.equal(is_below, logic.at_most(digits, logic.integer(count)))
        }));
        for (character, occurs) in self.characters_in(text).into_iter().filter(|(it, _)| !it.is_ascii_digit())
        {
            facts.push(logic.equal(occurs, if character == '-' { is_negative } else { logic.bool(false) }));
        }
        let first = logic.op(Op::Code, &[text], Sort::Integer);
        let code = |it: char| logic.integer(u32::from(it));
        let leads = logic.ite(
            logic.less(integer, logic.integer(10)),
            logic.equal(first, logic.arithmetic(Arithmetic::Add, integer, code('0'))),
            logic.between(code('1'), first, code('9')),
        );
        facts.push(logic.ite(is_negative, logic.equal(first, code('-')), leads));

        for (form, read, returns) in self.readers() {
            let value = |sort| logic.op(Op::Uninterpreted(form), &[read], sort);
            let within =
                |low: i128, high: i128| logic.between(logic.integer(low), integer, logic.integer(high));
            let reads_back = match form {
                Prim::ToWord(word) => {
                    let held = logic.op(Op::IntegerOf, &[value(Sort::Word(word))], Sort::Integer);
                    let is_restored = logic.and([returns, logic.equal(held, integer)]);
                    logic.ite(within(word.least(), word.greatest()), is_restored, logic.not(returns))
                }
                Prim::ToNumber => {
                    let limit = (1 << 53) - 1;
                    let number = logic.op(Op::NumberOf, &[integer], Sort::Number);
                    let is_restored = logic.and([returns, logic.equal(value(Sort::Number), number)]);
                    logic.implies(within(-limit, limit), is_restored)
                }
                _ => continue,
            };
            facts.push(logic.implies(logic.equal(read, text), reads_back));
        }
        facts
    }

    /// If `list` does not decrease, its head is least, and an earlier item is at most a later one. A lone NaN
    /// is equal to itself but not at most itself.
    fn of_sorted(&self, list: Term) -> Vec<Term> {
        let logic = self.logic;
        let calls = |wanted: ListFunction| {
            let calls = self.select(|head, args| {
                matches!(head, Head::Call(def) if matches!(logic.callee(*def), Callee::List(it, _) if it == wanted))
                    && args[0] == list
            });
            calls.into_iter().map(|call| (call, logic.node(call).args[1])).collect::<Vec<_>>()
        };
        let head = logic.head(list);
        let items = calls(ListFunction::Item);
        let mut facts = Vec::new();
        for (contains, item) in calls(ListFunction::Contains) {
            let head_is_least = logic.or([logic.equal(head, item), logic.at_most(head, item)]);
            facts.push(logic.implies(contains, head_is_least));
        }
        for ((earlier, i), (later, j)) in items.iter().flat_map(|a| items.iter().map(move |b| (*a, *b))) {
            let inside =
                [logic.at_most(logic.integer(0), i), logic.less(i, j), logic.less(j, logic.length(list))];
            facts.push(logic.implies(logic.and(inside), logic.at_most(earlier, later)));
        }
        facts
    }

    /// Equal texts are equal before and after the first separator in them.
    fn of_equal_joins(&self, equation: Term) -> Option<Term> {
        let logic = self.logic;
        let sides = &self.logic.node(equation).args;
        let separator =
            text::parts(logic, sides[0]).into_iter().skip(1).find_map(|part| text::as_text(logic, part))?;
        let (a, b) = (text::cut(logic, sides[0], &separator)?, text::cut(logic, sides[1], &separator)?);
        let halves = logic.and([logic.equal(a.before, b.before), logic.equal(a.after, b.after)]);
        Some(logic.implies(logic.and([equation, a.is_first, b.is_first]), halves))
    }

    /// A slice of two joined texts that covers just one of them is that one.
    fn of_slice(&self, slice: Term) -> Vec<Term> {
        let logic = self.logic;
        let node = self.logic.node(slice);
        let parts = &logic.node(node.args[0]).args;
        let starts = [logic.integer(0), logic.text_length(parts[0])];
        let fact = |(part, start): (&Term, Term)| {
            let covers =
                [logic.equal(node.args[1], start), logic.equal(node.args[2], logic.text_length(*part))];
            logic.implies(logic.and(covers), logic.equal(slice, *part))
        };
        parts.iter().zip(starts).map(fact).collect()
    }
}
