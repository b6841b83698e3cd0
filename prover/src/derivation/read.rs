//! Written terms as terms of the logic. It refuses what the kernel would not build.

use flang_lang::ir::{ConstructorId, Decimal, EachKind, Prim, Type, WordType, with_stack};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::notation::{CONSTRUCTORS, FORMS, LIST_FUNCTIONS, LOOPS, OPERATORS, SCALARS};
use super::{Derivation, Terms};
use flang_kernel::logic::{
    Callee, Constant, Ctor, Def, Head, ListFunction, Logic, Loop, LoopKind, Op, Outcome, Sort, Term,
};

pub struct Reader<'r, 'p> {
    logic: &'r Logic<'p>,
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
        let (logic, term) = (self.logic, self.term(position)?);
        let is_variable = |part: &Term| matches!(logic.node(*part).head, Head::Variable { .. });
        (logic.has_only_params(term, params) && !logic.subterms(&[term]).iter().any(is_variable))
            .then_some(term)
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
        let sorts: Vec<_> = args.iter().map(|arg| logic.sort(*arg)).collect();
        let has = |sort: &Sort, ctor| sort.constructors(logic.program).contains(&ctor);
        let (word, details) = tagged(head)?;
        let (head, sort) = match (word, details, sorts.as_slice()) {
            ("input", [position], []) => return self.inputs.get(index(position)?).copied(),
            ("constant", [sort, text], []) => {
                return Some(logic.constant(constant(&self.sort(sort)?, text.as_str()?)?));
            }
            ("variable", [sort], []) => {
                return Some(match self.ty(sort) {
                    Some(Type::Number(kind)) => logic.number_variable(kind),
                    _ => logic.variable(self.sort(sort)?),
                });
            }
            ("parameter", [position, sort], []) => {
                return Some(logic.param(index(position)?, self.sort(sort)?));
            }
            ("construct", [ctor, sort], _) => {
                let (ctor, sort) = (self.ctor(ctor)?, self.sort(sort)?);
                (has(&sort, ctor) && sort.fields(logic.program, ctor) == sorts)
                    .then_some((Head::Construct(ctor), sort))?
            }
            ("is", [ctor], [whole]) => {
                (Head::Is(self.ctor(ctor).filter(|ctor| has(whole, *ctor))?), Sort::Bool)
            }
            ("select", [ctor, position], [whole]) => {
                let (ctor, position) = (self.ctor(ctor).filter(|ctor| has(whole, *ctor))?, index(position)?);
                (Head::Select(ctor, position), whole.fields(logic.program, ctor).get(position)?.clone())
            }
            ("call" | "returns", [def], _) => {
                let (def, _) = self.def(def).filter(|(_, params)| *params == sorts)?;
                let call = logic.call(def, &args);
                return Some(if word == "call" { call.value } else { call.returns });
            }
            ("closure", [def, captured], _) => {
                let (def, params) =
                    self.def(def).filter(|(def, _)| matches!(logic.callee(*def), Callee::Function(..)))?;
                let captured: Vec<_> = captured.as_array()?.iter().map(index).collect::<Option<_>>()?;
                let is_fitting = captured.iter().map(|at| params.get(*at)).eq(sorts.iter().map(Some));
                (is_fitting && captured.is_sorted_by(|earlier, later| earlier < later)).then_some(())?;
                let open = params.iter().enumerate().filter(|(at, _)| !captured.contains(at));
                let sort = Sort::Function(
                    open.map(|(_, sort)| sort.clone()).collect(),
                    logic.result_sort(def).into(),
                );
                (Head::Closure(def, captured.into()), sort)
            }
            ("fits", [ty], [sort]) => match self.ty(ty).filter(|ty| Sort::of(ty) == *sort)? {
                Type::Number(kind) => (Head::Op(Op::FitsKind(kind)), Sort::Bool),
                ty @ Type::Function(..) => (Head::FitsFunction(ty), Sort::Bool),
                _ => return None,
            },
            ("word-of", [ty], [Sort::Integer | Sort::Word(_)]) => {
                self.word(ty).map(|word| (Head::Op(Op::WordOf(word)), Sort::Word(word)))?
            }
            ("form", [form, sort], [operand]) => {
                let (form, sort) = (self.form(form, operand)?, self.sort(sort)?);
                gives(form, &sort).then_some((Head::Op(Op::Uninterpreted(form)), sort))?
            }
            ("form-returns", [form], [operand]) => {
                (Head::Op(Op::UninterpretedReturns(self.form(form, operand)?)), Sort::Bool)
            }
            ("exists" | "chosen", [body], _) => {
                let [value, returns] = body.as_array()?.as_slice() else { return None };
                let parts = logic.subterms(&[self.term(index(value)?)?, self.term(index(returns)?)?]);
                let bound = parts.into_iter().find(|part| logic.node(*part).head == Head::Param(0));
                let bound = bound.map_or(Sort::Nothing, |bound| logic.sort(bound));
                let body = self.outcome(body, &[std::slice::from_ref(&bound), &sorts].concat())?;
                (logic.sort(body.value) == Sort::Bool).then_some(())?;
                if word == "exists" {
                    (Head::Op(Op::Exists(body)), Sort::Bool)
                } else {
                    (Head::Op(Op::Chosen(body)), bound)
                }
            }
            ("witness", [def], [list, ..]) => (Head::Op(Op::Witness(self.def(def)?.0)), list.item()?.clone()),
            (_, [], _) => OPERATORS.item(word).and_then(|op| Some((Head::Op(op), result_of(op, &sorts)?)))?,
            _ => return None,
        };
        Some(logic.make(head, args, sort))
    }

    fn outcome(&mut self, written: &Value, params: &[Sort]) -> Option<Outcome> {
        let [value, returns] = written.as_array()?.as_slice() else { return None };
        let (value, returns) =
            (self.template(index(value)?, params)?, self.template(index(returns)?, params)?);
        (self.logic.sort(returns) == Sort::Bool).then_some(Outcome { value, returns })
    }

    /// With the sorts of its parameters.
    fn def(&mut self, written: &Value) -> Option<(Def, Vec<Sort>)> {
        let logic = self.logic;
        Some(match tagged(written)? {
            ("function", [function, types]) => {
                let (function, types) =
                    (*self.derivation.functions.get(index(function)?)?, self.types(types.as_array()?)?);
                let scope =
                    Some(&logic.program[function].scope).filter(|it| it.type_params.len() == types.len())?;
                let params = scope.params().iter().map(|param| Sort::of(&param.ty.instantiate(&types)));
                (logic.function(function, &types), params.collect())
            }
            ("loop", [kind, params, step]) => {
                let (kind, params) = (LOOPS.item(kind.as_str()?)?, self.sorts(params.as_array()?)?);
                let (list, others) = params.split_first()?;
                let step = self.outcome(step, &[std::slice::from_ref(list.item()?), others].concat())?;
                let result = match (kind, logic.sort(step.value)) {
                    (LoopKind::Each(EachKind::Map), item) => item.list(),
                    (LoopKind::Each(EachKind::Filter), Sort::Bool) => list.clone(),
                    (LoopKind::Each(EachKind::ForAll), Sort::Bool) => Sort::Bool,
                    (LoopKind::Fold, next) if others.first() == Some(&next) => next,
                    _ => return None,
                };
                (logic.define(Callee::Loop(Loop { kind, params: params.clone(), step }), result), params)
            }
            ("list", [function, first]) => {
                let (function, first) = (LIST_FUNCTIONS.item(function.as_str()?)?, self.sort(first)?);
                let second = match (function, first.item()) {
                    (ListFunction::Length, Some(_)) => None,
                    (ListFunction::NonDecreasing, Some(item)) if is_numeric(item) => None,
                    (ListFunction::Append | ListFunction::Contains, Some(item)) => Some(item.clone()),
                    (ListFunction::Item, Some(_)) => Some(Sort::Integer),
                    (ListFunction::Join, Some(Sort::Text)) => Some(Sort::Text),
                    (ListFunction::Characters, _) if first == Sort::Text => None,
                    (ListFunction::Split, _) if first == Sort::Text => Some(Sort::Text),
                    _ => return None,
                };
                let params: Vec<_> = [first].into_iter().chain(second).collect();
                let call = logic.node(logic.list_call(function, &logic.params(params.clone())));
                let Head::Call(def) = call.head else { return None };
                (def, params)
            }
            ("fits", [ty, bounded]) => {
                let (ty, bounded) =
                    (self.ty(ty).filter(|ty| matches!(ty, Type::Data(..)))?, bounded.as_bool()?);
                (logic.define(Callee::Fits { ty: ty.clone(), bounded }, Sort::Bool), vec![Sort::of(&ty)])
            }
            _ => return None,
        })
    }

    fn form(&self, written: &Value, operand: &Sort) -> Option<Prim> {
        let form = match tagged(written)? {
            ("to-word", [ty]) => Prim::ToWord(self.word(ty)?),
            ("failure-message", [parsed, failed]) => {
                Prim::TryToNumber { parsed: self.constructor(parsed)?, failed: self.constructor(failed)? }
            }
            (name, []) => FORMS.item(name)?,
            _ => return None,
        };
        let is_taken = match form {
            Prim::ToText => !matches!(operand, Sort::Text | Sort::Bool | Sort::Nothing),
            Prim::FromDigits => operand.item().is_some(),
            _ => *operand == Sort::Text,
        };
        is_taken.then_some(form)
    }

    fn ctor(&self, written: &Value) -> Option<Ctor> {
        written
            .as_str()
            .map_or_else(|| self.constructor(written).map(Ctor::Declared), |name| CONSTRUCTORS.item(name))
    }

    fn constructor(&self, written: &Value) -> Option<ConstructorId> {
        let [data, position] = written.as_array()?.as_slice() else { return None };
        self.logic.program[*self.derivation.data.get(index(data)?)?]
            .constructors
            .get(index(position)?)
            .copied()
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
        Some(match tagged(written)? {
            ("decimal", [scale]) => {
                Type::Decimal(index(scale)?.try_into().ok().filter(|it| *it <= Decimal::MAX_SCALE)?)
            }
            ("list", [item]) => Type::list_of(self.ty(item)?),
            ("data", [data, arguments]) => Type::Data(
                *self.derivation.data.get(index(data)?)?,
                self.types(arguments.as_array()?)?.into(),
            ),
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
        Sort::Word(word) => Constant::Word(*word, text.parse().ok().filter(|value| word.admits(*value))?),
        Sort::Text => Constant::Text(text.into()),
        _ => return None,
    })
}

fn is_numeric(sort: &Sort) -> bool {
    matches!(sort, Sort::Number | Sort::Integer | Sort::Rational | Sort::Word(_))
}

fn gives(form: Prim, sort: &Sort) -> bool {
    match form {
        Prim::ToNumber => *sort == Sort::Number,
        Prim::ToWord(word) => *sort == Sort::Word(word),
        Prim::ByteLength => *sort == Sort::Word(WordType { signed: true, bits: 64 }),
        Prim::FromDigits => matches!(sort, Sort::Integer | Sort::Rational),
        _ => *sort == Sort::Text,
    }
}

/// `None` if `op` does not take such operands.
fn result_of(op: Op, operands: &[Sort]) -> Option<Sort> {
    use Sort::{Bool, Function, Integer, List, Number, Rational, Text, Word};
    Some(match (op, operands) {
        (Op::Not, [Bool]) | (Op::IsWhole, [Number]) | (Op::TextContains | Op::StartsWith, [Text, Text]) => {
            Bool
        }
        (Op::And | Op::Or, all) if all.iter().all(|sort| *sort == Bool) => Bool,
        (Op::Ite, [Bool, then, otherwise]) if then == otherwise => then.clone(),
        (Op::Equal, [left, right]) if left == right => Bool,
        (Op::Less | Op::AtMost, [left, right]) if left == right && is_numeric(left) => Bool,
        (Op::Arithmetic(_), [left, right]) if left == right && is_numeric(left) => left.clone(),
        (Op::Floor, [Number]) | (Op::NumberOf, [Integer]) => Number,
        (Op::Floor, [Rational]) | (Op::IntegerOf, [Number | Word(_)]) => Integer,
        (Op::Overflows(_), [left @ Word(_), right]) if left == right => Bool,
        (Op::MultiplyHigh | Op::Bitwise(_) | Op::Shift(_), [left @ Word(_), right]) if left == right => {
            left.clone()
        }
        (Op::BitNot, [word @ Word(_)]) => word.clone(),
        (Op::TextLength | Op::Code, [Text]) | (Op::IndexOf, [Text, Text]) => Integer,
        (Op::Concat, [Text, Text]) | (Op::Slice, [Text, Integer, Integer]) | (Op::FromCode, [Integer]) => {
            Text
        }
        (Op::Apply, [Function(params, result), args @ ..]) if **params == *args => Sort::clone(result),
        (Op::ApplyReturns, [Function(params, _), args @ ..]) if **params == *args => Bool,
        (Op::Prefix, [list @ List(_), Integer]) => list.clone(),
        _ => return None,
    })
}
