//! What can be called: the program's functions, its loops, and the built-in forms on lists.

use flang_lang::ir::{EachKind, FunctionId, Type};

use super::{Head, Logic, Op, Sort, Term};

/// What an expression evaluates to. `value` means nothing unless `returns` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome {
    pub value: Term,
    pub returns: Term,
}

impl Outcome {
    pub fn map(self, mut change: impl FnMut(Term) -> Term) -> Outcome {
        Outcome { value: change(self.value), returns: change(self.returns) }
    }
}

/// An interned [`Callee`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Def(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    /// At these base types.
    Function(FunctionId, Vec<Type>),
    Loop(Loop),
    /// Over a first argument of this sort.
    List(ListFunction, Sort),
    /// Whether a value of a declared type meets the refinements inside it.
    Fits {
        ty: Type,
        bounded: bool,
    },
}

/// A map, filter, fold or quantifier. It is called with the list, for a fold the start value, and
/// then what the body captures. Loops that differ only in names or captured values are one loop.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Loop {
    pub kind: LoopKind,
    /// The sorts of the arguments.
    pub params: Vec<Sort>,
    /// One round, over the same parameters with the item in place of the list.
    pub step: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LoopKind {
    Each(EachKind),
    Fold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ListFunction {
    /// An integer.
    Length,
    /// List, item.
    Append,
    /// List, item.
    Contains,
    /// List, integer index from 0.
    Item,
    NonDecreasing,
    /// List, separator.
    Join,
    /// Of a text.
    Characters,
    /// Text, separator. An empty separator splits nothing.
    Split,
}

impl Logic<'_> {
    pub fn define(&self, callee: Callee, result: Sort) -> Def {
        *self.callee_index.borrow_mut().entry(callee).or_insert_with_key(|callee| {
            let mut callees = self.callees.borrow_mut();
            callees.push((callee.clone(), result));
            Def(callees.len() as u32 - 1)
        })
    }

    pub fn callee(&self, def: Def) -> Callee {
        self.callees.borrow()[def.0 as usize].0.clone()
    }

    pub fn result_sort(&self, def: Def) -> Sort {
        self.callees.borrow()[def.0 as usize].1.clone()
    }

    pub fn function(&self, function: FunctionId, type_args: &[Type]) -> Def {
        let type_args: Vec<_> = type_args.iter().map(Type::erase).collect();
        let result = Sort::of(&self.program[function].returns.instantiate(&type_args));
        self.define(Callee::Function(function, type_args), result)
    }

    pub fn call(&self, def: Def, args: &[Term]) -> Outcome {
        let (callee, result) = self.callees.borrow()[def.0 as usize].clone();
        let always_returns = match callee {
            Callee::Function(..) => false,
            Callee::Loop(each) => self.as_bool(each.step.returns) == Some(true),
            Callee::List(..) | Callee::Fits { .. } => true,
        };
        Outcome {
            value: self.make(Head::Call(def), args.to_vec(), result),
            returns: if always_returns {
                self.bool(true)
            } else {
                self.make(Head::Returns(def), args.to_vec(), Sort::Bool)
            },
        }
    }

    pub fn list_call(&self, function: ListFunction, args: &[Term]) -> Term {
        let list = self.sort(args[0]);
        let result = match function {
            ListFunction::Length => Sort::Integer,
            ListFunction::Append => list.clone(),
            ListFunction::Contains | ListFunction::NonDecreasing => Sort::Bool,
            ListFunction::Item => self.sort(self.head(args[0])),
            ListFunction::Join => Sort::Text,
            ListFunction::Characters | ListFunction::Split => Sort::Text.list(),
        };
        self.call(self.define(Callee::List(function, list), result), args).value
    }

    /// Of a list or a text, as an integer.
    pub fn length(&self, sequence: Term) -> Term {
        match self.sort(sequence) {
            Sort::Text => self.text_length(sequence),
            _ => self.list_call(ListFunction::Length, &[sequence]),
        }
    }

    pub fn contains(&self, list: Term, item: Term) -> Term {
        self.list_call(ListFunction::Contains, &[list, item])
    }

    /// A variable for one item of `list`.
    pub fn item_variable(&self, list: Term) -> Term {
        self.variable(self.sort(self.head(list)))
    }

    /// The loop whose round is `step`, and the arguments to call it with. `bound` holds the variables
    /// for the item and, in a fold, the accumulator; `operands` the list and the start value.
    pub fn close_loop(
        &self,
        kind: LoopKind,
        operands: &[Term],
        bound: &[Term],
        step: Outcome,
    ) -> (Def, Vec<Term>) {
        let (step, captured) = self.abstract_over(bound, step);
        let args = [operands, &captured].concat();
        let result = match kind {
            LoopKind::Each(EachKind::Map) => self.sort(step.value).list(),
            LoopKind::Each(EachKind::Filter) => self.sort(operands[0]),
            LoopKind::Each(EachKind::ForAll) => Sort::Bool,
            LoopKind::Fold => self.sort(operands[1]),
        };
        let params = args.iter().map(|arg| self.sort(*arg)).collect();
        (self.define(Callee::Loop(Loop { kind, params, step }), result), args)
    }

    /// Whether `condition` holds of every item of `list`, which it mentions as `item`.
    pub fn for_all(&self, list: Term, item: Term, condition: Term) -> Term {
        if self.as_bool(condition) == Some(true) {
            return condition;
        }
        let step = Outcome { value: condition, returns: self.bool(true) };
        let (def, args) = self.close_loop(LoopKind::Each(EachKind::ForAll), &[list], &[item], step);
        self.call(def, &args).value
    }

    /// That `body` holds for some value of the variable `witness`.
    pub fn exists(&self, witness: Term, body: Outcome) -> Term {
        let (template, captured) = self.abstract_over(&[witness], body);
        self.test(Op::Exists(template), &captured)
    }

    /// One round of `each`, called with `args`, on `item`.
    pub fn round(&self, each: &Loop, args: &[Term], item: Term) -> Outcome {
        let args = [&[item], &args[1..]].concat();
        each.step.map(|term| self.instantiate(term, &args))
    }

    /// That the outcome is `да`.
    pub fn holds(&self, outcome: Outcome) -> Term {
        self.and([outcome.returns, outcome.value])
    }
}
