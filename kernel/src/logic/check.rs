//! The sort checker. No term and no definition comes to exist unless it passes here.

use flang_lang::ir::{Arithmetic, EachKind, INT, Imperative, Prim, Type};

use super::definition::Signature;
use super::{Auxiliary, Callee, Ctor, Head, ListFunction, Logic, Loop, LoopKind, Op, Outcome, Sort, Term};

impl Logic<'_> {
    /// The sort of `head` applied to `args`, or `None` if it does not take them. A parameter, a constructor
    /// and an uninterpreted form need their sort `declared`. Variables are refused, which keeps new ones fresh.
    pub(super) fn sort_of(&self, head: &Head, args: &[Term], declared: Option<&Sort>) -> Option<Sort> {
        let program = self.program;
        let operands: Vec<_> = args.iter().map(|arg| self.sort(*arg)).collect();
        let has = |sort: &Sort, ctor: &Ctor| sort.has(program, *ctor);
        let signature = |def| Some(self.signature(def)).filter(|it| it.params == operands);
        let sort = match (head, operands.as_slice()) {
            (Head::Constant(constant), []) if constant.is_valid() => constant.sort(),
            (Head::Param(_), []) => declared?.clone(),
            (Head::Construct(ctor), _) => {
                declared.filter(|sort| has(sort, ctor) && sort.fields(program, *ctor) == operands)?.clone()
            }
            (Head::Is(ctor), [whole]) if has(whole, ctor) => Sort::Bool,
            (Head::Select(ctor, position), [whole]) => whole.field(program, *ctor, *position)?,
            (Head::Call(def), _) => signature(*def)?.result.clone(),
            (Head::Returns(def), _) => signature(*def).map(|_| Sort::Bool)?,
            (Head::Closure(def, captured), _) => closure_sort(&self.signature(*def), captured, &operands)?,
            (Head::FitsFunction(ty @ Type::Function(..)), [value]) if Sort::of(ty) == *value => Sort::Bool,
            (Head::Op(Op::Exists(body)), _) => self.bound_sort(*body, &operands).map(|_| Sort::Bool)?,
            (Head::Op(Op::Chosen(body)), _) => self.bound_sort(*body, &operands)?,
            (Head::Op(Op::Uninterpreted(form)), [operand]) => form_result(*form, operand, declared)?,
            (Head::Op(op), _) => result_of(*op, &operands)?,
            _ => return None,
        };
        declared.is_none_or(|declared| *declared == sort).then_some(sort)
    }

    /// `None` if there is no such thing to call.
    pub(super) fn signature_of(&self, callee: Callee) -> Option<Signature> {
        let (params, result) = match &callee {
            Callee::Function(function, type_args) => {
                let function = &self.program[*function];
                (type_args.len() == function.scope.type_params.len()).then_some(())?;
                let sort = |ty: &Type| Sort::of(&ty.instantiate(type_args));
                let params = function.scope.params().iter().map(|param| sort(&param.ty));
                (params.collect(), sort(&function.returns))
            }
            Callee::Loop(each) => (each.params.clone(), self.loop_result(each)?),
            Callee::List(function, first) => list_signature(*function, first.clone())?,
            Callee::Fits { ty: ty @ Type::Data(..), .. } => (vec![Sort::of(ty)], Sort::Bool),
            Callee::Fits { .. } => return None,
            Callee::Auxiliary(it) if self.is_well_founded(it) => (it.params.clone(), it.result.clone()),
            Callee::Auxiliary(_) => return None,
        };
        Some(Signature { callee, params, result })
    }

    /// Whether there is one case for each constructor, in which the function occurs only applied to a field of that
    /// constructor.
    fn is_well_founded(&self, auxiliary: &Auxiliary) -> bool {
        let Some(first) = auxiliary.params.first() else { return false };
        let whole = self.param(0, first.clone());
        let itself = auxiliary.itself(self);
        let scope = [auxiliary.params.as_slice(), &[self.sort(itself)]].concat();
        let is_field = |ctor, term| {
            let node = self.node(term);
            matches!(node.head, Head::Select(of, _) if of == ctor) && node.args[0] == whole
        };
        let is_case = |(ctor, case): (&Ctor, &Term)| {
            let mut uses = self.nodes(&[*case]).filter(|node| node.args.contains(&itself));
            self.sort(*case) == auxiliary.result
                && self.is_template(*case, &scope)
                && uses.all(|node| {
                    node.head == Head::Op(Op::Apply)
                        && !node.args[1..].contains(&itself)
                        && is_field(*ctor, node.args[1])
                })
        };
        let constructors = first.constructors(self.program);
        !constructors.is_empty()
            && constructors.len() == auxiliary.cases.len()
            && constructors.iter().zip(&auxiliary.cases).all(is_case)
    }

    /// Whether each parameter in `term` is one of `sorts`.
    pub fn has_only_params(&self, term: Term, sorts: &[Sort]) -> bool {
        self.nodes(&[term]).all(|node| match node.head {
            Head::Param(position) => sorts.get(position) == Some(&node.sort),
            _ => true,
        })
    }

    /// Whether `term` depends on nothing but parameters of these sorts.
    pub fn is_template(&self, term: Term, params: &[Sort]) -> bool {
        self.has_only_params(term, params) && self.variables(&[term]).is_empty()
    }

    /// The sort of the value of `body`, whose first parameter is of sort `bound` and the rest of sorts `others`.
    /// Substitution does not look into a body, so a variable in one would escape it.
    fn body_sort(&self, body: Outcome, bound: &Sort, others: &[Sort]) -> Option<Sort> {
        let params = [std::slice::from_ref(bound), others].concat();
        let is_closed = self.is_template(body.value, &params) && self.is_template(body.returns, &params);
        (is_closed && self.sort(body.returns) == Sort::Bool).then(|| self.sort(body.value))
    }

    /// The sort of what an existential with this `body` seeks.
    fn bound_sort(&self, body: Outcome, captured: &[Sort]) -> Option<Sort> {
        let bound = self.nodes(&[body.value, body.returns]).find(|part| part.head == Head::Param(0));
        let bound = bound.map_or(Sort::Nothing, |it| it.sort.clone());
        (self.body_sort(body, &bound, captured)? == Sort::Bool).then_some(bound)
    }

    fn loop_result(&self, each: &Loop) -> Option<Sort> {
        let (list, others) = each.params.split_first()?;
        match (each.kind, self.body_sort(each.step, list.item()?, others)?) {
            (LoopKind::Each(EachKind::Map), item) => Some(item.list()),
            (LoopKind::Each(EachKind::Filter), Sort::Bool) => Some(list.clone()),
            (LoopKind::Each(EachKind::ForAll), Sort::Bool) => Some(Sort::Bool),
            (LoopKind::Fold, next) if others.first() == Some(&next) => Some(next),
            _ => None,
        }
    }
}

/// `operands` are captured for the parameters at the positions `captured`.
fn closure_sort(signature: &Signature, captured: &[usize], operands: &[Sort]) -> Option<Sort> {
    let is_well_formed = matches!(signature.callee, Callee::Function(..))
        && captured.is_sorted_by(|earlier, later| earlier < later)
        && captured.iter().map(|at| signature.params.get(*at)).eq(operands.iter().map(Some));
    let open = signature.params.iter().enumerate().filter(|(at, _)| !captured.contains(at));
    let params = open.map(|(_, sort)| sort.clone());
    is_well_formed.then(|| Sort::Function(params.collect(), signature.result.clone().into()))
}

fn list_signature(function: ListFunction, first: Sort) -> Option<(Vec<Sort>, Sort)> {
    let (second, result) = match (function, first.item()) {
        (ListFunction::Length, Some(_)) => (None, Sort::Integer),
        (ListFunction::NonDecreasing, Some(item)) if is_numeric(item) => (None, Sort::Bool),
        (ListFunction::Append, Some(item)) => (Some(item.clone()), first.clone()),
        (ListFunction::Contains, Some(item)) => (Some(item.clone()), Sort::Bool),
        (ListFunction::Item, Some(item)) => (Some(Sort::Integer), item.clone()),
        (ListFunction::Prefix, Some(_)) => (Some(Sort::Integer), first.clone()),
        (ListFunction::Store, Some(item)) => {
            return Some((vec![first.clone(), Sort::Integer, item.clone()], first));
        }
        (ListFunction::Join, Some(Sort::Text)) => (Some(Sort::Text), Sort::Text),
        (ListFunction::Characters, _) if first == Sort::Text => (None, Sort::Text.list()),
        (ListFunction::Split, _) if first == Sort::Text => (Some(Sort::Text), Sort::Text.list()),
        _ => return None,
    };
    Some(([first].into_iter().chain(second).collect(), result))
}

fn is_numeric(sort: &Sort) -> bool {
    matches!(sort, Sort::Number | Sort::Integer | Sort::Rational | Sort::Word(_))
}

/// `None` unless `form` stays uninterpreted on such an operand.
fn form_result(form: Prim, operand: &Sort, declared: Option<&Sort>) -> Option<Sort> {
    Some(match (form, operand) {
        (Prim::ToText, _) if is_numeric(operand) => Sort::Text,
        (Prim::TryToNumber { .. } | Prim::Sha256, Sort::Text) => Sort::Text,
        (Prim::ToNumber, Sort::Text) => Sort::Number,
        (Prim::ToWord(word), Sort::Text) => Sort::Word(word),
        (Prim::Imperative(Imperative::Key), Sort::Opaque(_)) => operand.clone(),
        (Prim::Imperative(Imperative::Order), Sort::Text | Sort::Opaque(_)) => Sort::Rational,
        (Prim::Imperative(Imperative::Hash), _) => Sort::Word(INT),
        (Prim::Imperative(Imperative::Shared | Imperative::Unknown), Sort::Integer) => {
            declared.unwrap_or(&Sort::Bool).clone()
        }
        (Prim::FromDigits, Sort::List(_)) if declared == Some(&Sort::Rational) => Sort::Rational,
        (Prim::FromDigits, Sort::List(_)) => Sort::Integer,
        _ => return None,
    })
}

fn result_of(op: Op, operands: &[Sort]) -> Option<Sort> {
    use Arithmetic::{Add, Multiply, Subtract};
    use Sort::{Bool, Function, Integer, List, Number, Rational, Text, Word};
    Some(match (op, operands) {
        (Op::Not, [Bool]) | (Op::IsWhole | Op::FitsKind(_), [Number]) => Bool,
        (Op::And | Op::Or, all) if all.iter().all(|sort| *sort == Bool) => Bool,
        (Op::Ite, [Bool, then, otherwise]) if then == otherwise => then.clone(),
        (Op::Equal, [left, right]) if left == right => Bool,
        (Op::Less | Op::AtMost, [left, right]) if left == right && is_numeric(left) => Bool,
        (Op::Arithmetic(_), [left, right]) if left == right && is_numeric(left) => left.clone(),
        (Op::Floor, [Number]) | (Op::NumberOf, [Integer]) => Number,
        (Op::Floor, [Rational]) | (Op::IntegerOf, [Number | Word(_)]) => Integer,
        (Op::WordOf(word), [Integer | Word(_)]) => Word(word),
        (Op::Overflows(Add | Subtract | Multiply), [left @ Word(_), right]) if left == right => Bool,
        (Op::MultiplyHigh | Op::Bitwise(_) | Op::Shift(_), [a @ Word(_), b]) if a == b => a.clone(),
        (Op::BitNot, [word @ Word(_)]) => word.clone(),
        (Op::TextContains | Op::StartsWith, [Text, Text]) => Bool,
        (Op::TextLength | Op::Code, [Text]) | (Op::CodeAt, [Text, Integer]) => Integer,
        (Op::IndexOf | Op::Mismatch, [Text, Text]) => Integer,
        (Op::Concat, [Text, Text]) | (Op::Slice, [Text, Integer, Integer]) => Text,
        (Op::FromCode, [Integer]) => Text,
        (Op::Apply, [Function(params, result), args @ ..]) if **params == *args => Sort::clone(result),
        (Op::ApplyReturns, [Function(params, _), args @ ..]) if **params == *args => Bool,
        (Op::UninterpretedReturns(form), [operand]) => form_result(form, operand, None).map(|_| Bool)?,
        (Op::Range, [Word(INT), Word(INT)]) => Word(INT).list(),
        (Op::Rounds(_), [_, ..]) => Bool.list(),
        (Op::Witness(_), [List(item), ..]) => Sort::clone(item),
        _ => return None,
    })
}
