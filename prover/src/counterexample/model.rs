//! Solver models as inputs. A model is only a suggestion, so gaps in it are filled with small values.

use flang_kernel::logic::{Head, Logic, Sort, Term};
use flang_kernel::smt::NumberEncoding;
use flang_lang::ir::{Decimal, Program, Type, Value, Word, from_bytes, to_bytes, with_stack};
use flang_solver::Datum;
use rustc_hash::FxHashMap;

use crate::inputs::{Distribution, Shape, SmallSampler};

/// The inputs that a model suggests: with letters for the solver's control characters, and as it is.
pub fn candidates(
    logic: &Logic,
    encoding: NumberEncoding,
    inputs: &[Term],
    model: &[Datum],
) -> Vec<Vec<Value>> {
    let read = |letters| {
        let sampler = SmallSampler::new(logic.program, Vec::new());
        Reader { logic, encoding, sampler, letters, stand_ins: Vec::new() }.inputs(inputs, model)
    };
    let mut candidates: Vec<_> = [true, false].into_iter().filter_map(read).collect();
    candidates.dedup();
    candidates
}

struct Reader<'a, 'p> {
    logic: &'a Logic<'p>,
    encoding: NumberEncoding,
    sampler: SmallSampler<'p>,
    letters: bool,
    /// The codes that were given a letter, in alphabetical order.
    stand_ins: Vec<Datum>,
}

impl Reader<'_, '_> {
    fn inputs(&mut self, inputs: &[Term], model: &[Datum]) -> Option<Vec<Value>> {
        let mut data = model.iter().cloned();
        let mut values = FxHashMap::default();
        for term in self.logic.subterms(inputs) {
            let node = self.logic.node(term);
            let value = match (&node.head, &node.sort) {
                (Head::Construct(ctor), _) => {
                    Shape::Built(*ctor, node.args.iter().map(|arg| values.get(arg).cloned()).collect())
                        .into_value()?
                }
                (_, Sort::Number) => Value::Number(self.encoding.read_variable(&mut data)),
                (_, sort) => self.value(sort, &data.next()?)?,
            };
            values.insert(term, value);
        }
        let types = self.logic.input_types.borrow();
        let typed = |input| match types.get(input) {
            Some(ty) => Some(with_decimals(self.logic.program, values.get(input)?, ty)),
            None => values.get(input).cloned(),
        };
        inputs.iter().map(typed).collect()
    }

    fn value(&mut self, sort: &Sort, datum: &Datum) -> Option<Value> {
        let program = self.logic.program;
        Some(match (sort, datum) {
            (Sort::Bool, _) => Value::Bool(*datum == Datum::Bool(true)),
            (Sort::Number, _) => Value::Number(self.encoding.read_stored(datum)),
            (Sort::Integer, _) => Value::Integer(datum.integer().unwrap_or_default()),
            (Sort::Rational, _) => Value::fraction(datum.rational().unwrap_or_default()),
            (Sort::Word(word), _) => {
                let bits = datum.integer().and_then(|bits| i128::try_from(bits).ok()).unwrap_or_default();
                Value::Word(Word::new(*word, word.wrap(bits)))
            }
            (Sort::Text, Datum::Sequence(codes)) => {
                let text: String = codes.iter().map(|code| self.character(code)).collect();
                // The characters of an imperative program are bytes.
                let decoded = program.dialect.conventions().is_imperative.then(|| from_bytes(text.chars()));
                Value::text(&decoded.filter(|decoded| to_bytes(decoded) == text).unwrap_or(text))
            }
            (Sort::Opaque(_), Datum::Element(index)) => Value::Number((*index).into()),
            (Sort::List(_) | Sort::Optional(_) | Sort::Data(..), Datum::Constructor(position, data)) => {
                let ctor = *sort.constructors(program).get(*position)?;
                let fields = sort.fields(program, ctor).into_iter().zip(data);
                Shape::Built(ctor, fields.map(|(sort, datum)| self.value(&sort, datum)).collect())
                    .into_value()?
            }
            _ => self.sampler.sample(sort, Distribution::SMALLEST, 0, &mut Shape::into_value)?,
        })
    }

    fn character(&mut self, code: &Datum) -> char {
        let written = code.integer().and_then(|code| char::from_u32(u32::try_from(code).ok()?));
        written.filter(|character| !(self.letters && character.is_control())).unwrap_or_else(|| {
            if !self.stand_ins.contains(code) {
                self.stand_ins.push(code.clone());
            }
            let position = self.stand_ins.iter().position(|known| known == code).unwrap_or_default();
            ('a'..='z').chain('а'..).nth(position).unwrap_or('a')
        })
    }
}

/// The solver knows a decimal only as its count. The declared type gives it back its scale.
pub fn with_decimals(program: &Program, value: &Value, ty: &Type) -> Value {
    let typed = |part, ty: &Type| with_stack(|| with_decimals(program, part, ty));
    match (value, ty) {
        (Value::Integer(count), Type::Decimal(scale)) => {
            // A count that the query says nothing about may be anything.
            Value::Decimal(Decimal { count: count.try_into().unwrap_or(0), scale: *scale })
        }
        (Value::Integer(count), Type::BigDecimal(scale)) => Value::big_decimal(count.clone(), *scale),
        (Value::List(list), Type::List(item)) => Value::list(list.iter().map(|each| typed(each, item))),
        (Value::Data(data), Type::Data(_, arguments)) => {
            let fields = data.fields().iter().zip(&program[data.constructor].fields);
            let fields = fields.map(|(held, field)| typed(held, &field.ty.instantiate(arguments)));
            Value::data(data.constructor, fields.collect())
        }
        _ => value.clone(),
    }
}
