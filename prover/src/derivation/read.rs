//! Written terms as terms of the logic. It refuses what the kernel would not build.

use flang_lang::ir::{ConstructorId, DataId, Decimal, Prim, Type, WordType, with_stack};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::notation::{CONSTRUCTORS, FORMS, LIST_FUNCTIONS, LOOPS, OPERATORS, SCALARS};
use super::{Derivation, Terms};
use flang_kernel::logic::{
    Auxiliary, Callee, Constant, Ctor, Def, Head, Logic, Loop, Op, Outcome, Sort, Term,
};

pub struct Reader<'r, 'p> {
    pub logic: &'r Logic<'p>,
    derivation: &'r Derivation,
    terms: &'r Terms,
    /// What `input` may refer to.
    pub inputs: Vec<Term>,
    read: FxHashMap<usize, Term>,
    /// The position of the term that is being read. It may refer only to earlier ones.
    limit: usize,
}

/// A word, and what follows it in its list.
fn tagged(value: &Value) -> Option<(&str, &[Value])> {
    match value {
        Value::String(word) => Some((word, &[])),
        _ => value.as_array()?.split_first().and_then(|(word, rest)| Some((word.as_str()?, rest))),
    }
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

impl<'r, 'p> Reader<'r, 'p> {
    pub fn new(logic: &'r Logic<'p>, derivation: &'r Derivation, terms: &'r Terms) -> Self {
        Self { logic, derivation, terms, inputs: Vec::new(), read: FxHashMap::default(), limit: terms.len() }
    }

    /// A term with no parameters.
    pub fn value(&mut self, position: usize) -> Option<Term> {
        self.term(position).filter(|term| self.logic.has_only_params(*term, &[]))
    }

    /// A term with no variables, over parameters of these sorts.
    pub fn template(&mut self, position: usize, params: &[Sort]) -> Option<Term> {
        self.term(position).filter(|term| self.logic.is_template(*term, params))
    }

    pub fn term(&mut self, position: usize) -> Option<Term> {
        let (head, operands) = self.terms[..self.limit].get(position)?.as_array()?.split_first()?;
        if let Some(term) = self.read.get(&position) {
            return Some(*term);
        }
        let outer = std::mem::replace(&mut self.limit, position);
        let term = with_stack(|| {
            let args = operands.iter().map(|operand| self.term(index(operand)?)).collect::<Option<_>>()?;
            self.node(head, args)
        });
        self.limit = outer;
        Some(*self.read.entry(position).or_insert(term?))
    }

    fn node(&mut self, head: &Value, args: Vec<Term>) -> Option<Term> {
        let logic = self.logic;
        let (head, sort) = match tagged(head)? {
            ("input", [position]) if args.is_empty() => return self.inputs.get(index(position)?).copied(),
            ("variable", [sort]) if args.is_empty() => {
                return Some(match self.ty(sort) {
                    Some(Type::Number(kind)) => logic.number_variable(kind),
                    _ => logic.variable(self.sort(sort)?),
                });
            }
            ("returns", [def]) => {
                let def = self.def(def)?;
                logic.try_make(Head::Call(def), args.clone(), None)?;
                return Some(logic.call(def, &args).returns);
            }
            ("parameter", [position, sort]) => (Head::Param(index(position)?), Some(self.sort(sort)?)),
            ("construct", [ctor, sort]) => (Head::Construct(self.ctor(ctor)?), Some(self.sort(sort)?)),
            ("form", [form, sort]) => (Head::Op(Op::Uninterpreted(self.form(form)?)), Some(self.sort(sort)?)),
            (word, details) => (self.head(word, details)?, None),
        };
        logic.try_make(head, args, sort.as_ref())
    }

    /// A head whose sort follows from its operands.
    fn head(&mut self, word: &str, details: &[Value]) -> Option<Head> {
        Some(match (word, details) {
            ("constant", [sort, text]) => Head::Constant(constant(&self.sort(sort)?, text.as_str()?)?),
            ("is", [ctor]) => Head::Is(self.ctor(ctor)?),
            ("select", [ctor, position]) => Head::Select(self.ctor(ctor)?, index(position)?),
            ("call", [def]) => Head::Call(self.def(def)?),
            ("closure", [def, captured]) => {
                Head::Closure(self.def(def)?, captured.as_array()?.iter().map(index).collect::<Option<_>>()?)
            }
            ("fits", [ty]) => match self.ty(ty)? {
                Type::Number(kind) => Head::Op(Op::FitsKind(kind)),
                ty => Head::FitsFunction(ty),
            },
            ("word-of", [ty]) => Head::Op(Op::WordOf(self.word(ty)?)),
            ("form-returns", [form]) => Head::Op(Op::UninterpretedReturns(self.form(form)?)),
            ("exists", [body]) => Head::Op(Op::Exists(self.outcome(body)?)),
            ("chosen", [body]) => Head::Op(Op::Chosen(self.outcome(body)?)),
            ("rounds", [def]) => Head::Op(Op::Rounds(self.def(def)?)),
            ("witness", [def]) => Head::Op(Op::Witness(self.def(def)?)),
            (_, []) => Head::Op(OPERATORS.item(word)?),
            _ => return None,
        })
    }

    fn outcome(&mut self, written: &Value) -> Option<Outcome> {
        let [value, returns] = written.as_array()?.as_slice() else { return None };
        Some(Outcome { value: self.term(index(value)?)?, returns: self.term(index(returns)?)? })
    }

    fn def(&mut self, written: &Value) -> Option<Def> {
        let callee = match tagged(written)? {
            ("function", [function, types]) => Callee::Function(
                *self.derivation.functions.get(index(function)?)?,
                self.types(types.as_array()?)?.iter().map(Type::erase).collect(),
            ),
            ("loop", [kind, params, step]) => Callee::Loop(Loop {
                kind: LOOPS.item(kind.as_str()?)?,
                params: self.sorts(params.as_array()?)?,
                step: self.outcome(step)?,
            }),
            ("list", [function, first]) => {
                Callee::List(LIST_FUNCTIONS.item(function.as_str()?)?, self.sort(first)?)
            }
            ("fits", [ty, bounded]) => Callee::Fits { ty: self.ty(ty)?, bounded: bounded.as_bool()? },
            ("auxiliary", [params, result, cases]) => Callee::Auxiliary(Auxiliary {
                params: self.sorts(params.as_array()?)?,
                result: self.sort(result)?,
                cases: cases.as_array()?.iter().map(|case| self.term(index(case)?)).collect::<Option<_>>()?,
            }),
            _ => return None,
        };
        self.logic.try_define(callee)
    }

    fn form(&self, written: &Value) -> Option<Prim> {
        match tagged(written)? {
            ("to-word", [ty]) => self.word(ty).map(Prim::ToWord),
            ("failure-message", [parsed, failed]) => Some(Prim::TryToNumber {
                parsed: self.constructor(parsed)?,
                failed: self.constructor(failed)?,
            }),
            (name, []) => FORMS.item(name),
            _ => None,
        }
    }

    fn ctor(&self, written: &Value) -> Option<Ctor> {
        let Some(name) = written.as_str() else { return self.constructor(written).map(Ctor::Declared) };
        CONSTRUCTORS.item(name)
    }

    fn constructor(&self, written: &Value) -> Option<ConstructorId> {
        let [data, position] = written.as_array()?.as_slice() else { return None };
        self.logic.program[self.data(data)?].constructors.get(index(position)?).copied()
    }

    fn data(&self, written: &Value) -> Option<DataId> {
        self.derivation.data.get(index(written)?).copied()
    }

    fn word(&self, written: &Value) -> Option<WordType> {
        if let Type::Word(word) = self.ty(written)? { Some(word) } else { None }
    }

    pub fn sorts(&self, written: &[Value]) -> Option<Vec<Sort>> {
        written.iter().map(|sort| self.sort(sort)).collect()
    }

    fn sort(&self, written: &Value) -> Option<Sort> {
        match tagged(written)? {
            ("optional", [value]) => Some(Sort::Optional(Sort::of(&self.ty(value)?).into())),
            _ => Some(Sort::of(&self.ty(written)?)),
        }
    }

    pub fn types(&self, written: &[Value]) -> Option<Vec<Type>> {
        written.iter().map(|ty| self.ty(ty)).collect()
    }

    fn ty(&self, written: &Value) -> Option<Type> {
        let scale = |written| index(written)?.try_into().ok().filter(|it| *it <= Decimal::MAX_SCALE);
        Some(match tagged(written)? {
            ("decimal", [written]) => Type::Decimal(scale(written)?),
            ("big decimal", [written]) => Type::BigDecimal(scale(written)?),
            ("list", [item]) => Type::list_of(self.ty(item)?),
            ("data", [data, arguments]) => {
                Type::Data(self.data(data)?, self.types(arguments.as_array()?)?.into())
            }
            ("function", [params, result]) => {
                Type::Function(self.types(params.as_array()?)?.into(), self.ty(result)?.into())
            }
            ("parameter", [position]) => Type::Param(index(position)?.try_into().ok()?),
            (name, []) => SCALARS.item(name)?,
            _ => return None,
        })
    }
}

fn constant(sort: &Sort, text: &str) -> Option<Constant> {
    Some(match sort {
        Sort::Bool => Constant::Bool(text.parse().ok()?),
        Sort::Nothing => Constant::Nothing,
        Sort::Number => Constant::number(text.parse().ok()?),
        Sort::Integer => Constant::Integer(text.parse().ok()?),
        Sort::Rational => {
            let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
            let denominator = denominator.parse().ok().filter(|it| *it != dashu_int::UBig::ZERO)?;
            Constant::Rational(dashu_ratio::RBig::from_parts(numerator.parse().ok()?, denominator))
        }
        Sort::Word(word) => Constant::Word(*word, text.parse().ok()?),
        Sort::Text => Constant::Text(text.into()),
        _ => return None,
    })
}
