//! Solver models as inputs. A model is only a suggestion, so gaps in it are filled with anything.

use flang_kernel::logic::{Ctor, Head, Logic, Sort, Term};
use flang_kernel::smt::Layer;
use flang_lang::ir::{Value, Word};
use flang_solver::Datum;
use rustc_hash::FxHashMap;

use super::counts::as_decimals;

/// How deep a default value may nest before we give up on the sort.
const MAX_DEFAULT_DEPTH: usize = 6;

/// The inputs that a model suggests: with letters for the solver's control characters, and as it is.
pub fn candidates(logic: &Logic, layer: Layer, inputs: &[Term], model: &[Datum]) -> Vec<Vec<Value>> {
    let read = |letters| Reader { logic, layer, letters, stand_ins: Vec::new() }.inputs(inputs, model);
    let mut candidates: Vec<_> = [true, false].into_iter().filter_map(read).collect();
    candidates.dedup();
    candidates
}

struct Reader<'a, 'p> {
    logic: &'a Logic<'p>,
    layer: Layer,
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
                (Head::Construct(ctor), _) => build(
                    *ctor,
                    node.args.iter().map(|arg| values.get(arg).cloned()).collect::<Option<_>>()?,
                )?,
                (_, Sort::Number) => Value::Number(self.layer.read_variable(&mut data)),
                (_, sort) => self.value(sort, &data.next()?, MAX_DEFAULT_DEPTH)?,
            };
            values.insert(term, value);
        }
        let types = self.logic.input_types.borrow();
        let typed = |input| {
            let value = values.get(input)?;
            Some(
                types
                    .get(input)
                    .map_or_else(|| value.clone(), |ty| as_decimals(self.logic.program, value, ty)),
            )
        };
        inputs.iter().map(typed).collect()
    }

    fn value(&mut self, sort: &Sort, datum: &Datum, depth: usize) -> Option<Value> {
        let program = self.logic.program;
        Some(match (sort, datum) {
            (Sort::Bool, _) => Value::Bool(*datum == Datum::Bool(true)),
            (Sort::Nothing, _) => Value::Nothing,
            (Sort::Number, _) => Value::Number(self.layer.read_stored(datum)),
            (Sort::Integer, _) => Value::Integer(datum.integer().unwrap_or_default()),
            (Sort::Rational, _) => Value::fraction(datum.rational().unwrap_or_default()),
            (Sort::Word(word), _) => {
                let bits = datum.integer().and_then(|bits| i128::try_from(bits).ok()).unwrap_or_default();
                Value::Word(Word::new(*word, word.wrap(bits)))
            }
            (Sort::Text, Datum::Sequence(codes)) => {
                Value::text(&codes.iter().map(|code| self.character(code)).collect::<String>())
            }
            (Sort::Text, _) => Value::text(""),
            (Sort::Opaque(_), Datum::Element(index)) => Value::Number((*index).into()),
            (Sort::Opaque(_), _) => Value::Number(0.0),
            (Sort::Function(..), _) => return None,
            (_, Datum::Constructor(position, data)) => {
                let ctor = *sort.constructors(program).get(*position)?;
                let fields = sort.fields(program, ctor).into_iter().zip(data);
                build(
                    ctor,
                    fields.map(|(sort, datum)| self.value(&sort, datum, depth)).collect::<Option<_>>()?,
                )?
            }
            _ => {
                let depth = depth.checked_sub(1)?;
                let mut constructors = sort.constructors(program);
                constructors.sort_by_key(|ctor| sort.fields(program, *ctor).len());
                constructors.into_iter().find_map(|ctor| {
                    let fields = sort.fields(program, ctor).into_iter();
                    build(
                        ctor,
                        fields
                            .map(|sort| self.value(&sort, &Datum::Missing, depth))
                            .collect::<Option<_>>()?,
                    )
                })?
            }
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

fn build(ctor: Ctor, mut fields: Vec<Value>) -> Option<Value> {
    Some(match ctor {
        Ctor::Nil => Value::list([]),
        Ctor::Cons => {
            let Value::List(mut list) = fields.pop()? else { return None };
            list.prepend(fields.pop()?);
            Value::List(list)
        }
        Ctor::Null => Value::Nothing,
        Ctor::Present => fields.pop()?,
        Ctor::Declared(constructor) => Value::data(constructor, fields),
    })
}
