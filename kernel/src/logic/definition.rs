//! What can be called: the program's functions, its loops, the built-in forms on lists, and the auxiliary
//! functions of a proof.

use std::rc::Rc;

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
    Auxiliary(Auxiliary),
}

/// A function that a proof defines for its own use, by recursion on the fields of its first argument. Such
/// equations have exactly one solution, so they assume nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Auxiliary {
    pub params: Vec<Sort>,
    pub result: Sort,
    /// The value for each constructor of the first parameter. It may apply [`itself`](Self::itself) to the
    /// fields of that constructor, with any other arguments.
    pub cases: Vec<Term>,
}

impl Auxiliary {
    /// One more parameter, which stands for the function that is being defined.
    pub fn itself(&self, logic: &Logic) -> Term {
        logic.param(
            self.params.len(),
            Sort::Function(self.params.as_slice().into(), self.result.clone().into()),
        )
    }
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
    /// List, integer count: the first so many items, or all if there are fewer.
    Prefix,
    /// List, integer index from 0, item: the list with that item there, or as it is if it has no such index.
    Store,
    NonDecreasing,
    /// List, separator.
    Join,
    /// Of a text.
    Characters,
    /// Text, separator. An empty separator splits nothing.
    Split,
}

pub(super) struct Signature {
    pub callee: Callee,
    pub params: Vec<Sort>,
    pub result: Sort,
}

impl Logic<'_> {
    /// `None` if `callee` is ill sorted.
    pub fn try_define(&self, callee: Callee) -> Option<Def> {
        if let Some(known) = self.callee_index.borrow().get(&callee) {
            return Some(*known);
        }
        let signature = self.signature_of(callee.clone())?;
        let def = Def(self.callees.borrow().len() as u32);
        self.callees.borrow_mut().push(Rc::new(signature));
        self.callee_index.borrow_mut().insert(callee, def);
        Some(def)
    }

    pub fn define(&self, callee: Callee) -> Def {
        self.try_define(callee).expect("ill-sorted definition")
    }

    pub(super) fn signature(&self, def: Def) -> Rc<Signature> {
        self.callees.borrow()[def.0 as usize].clone()
    }

    pub fn callee(&self, def: Def) -> Callee {
        self.signature(def).callee.clone()
    }

    pub fn function(&self, function: FunctionId, type_args: &[Type]) -> Def {
        self.define(Callee::Function(function, type_args.iter().map(Type::erase).collect()))
    }

    pub fn call(&self, def: Def, args: &[Term]) -> Outcome {
        let signature = self.signature(def);
        let always_returns = match &signature.callee {
            Callee::Function(..) => false,
            Callee::Loop(each) => self.as_bool(each.step.returns) == Some(true),
            Callee::List(..) | Callee::Fits { .. } | Callee::Auxiliary(_) => true,
        };
        let value = self.make(Head::Call(def), args.to_vec(), signature.result.clone());
        if always_returns {
            return self.total(value);
        }
        Outcome { value, returns: self.make(Head::Returns(def), args.to_vec(), Sort::Bool) }
    }

    /// What always returns `value`.
    pub fn total(&self, value: Term) -> Outcome {
        Outcome { value, returns: self.bool(true) }
    }

    pub fn list_call(&self, function: ListFunction, args: &[Term]) -> Term {
        self.call(self.define(Callee::List(function, self.sort(args[0]))), args).value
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
        let params = args.iter().map(|arg| self.sort(*arg)).collect();
        (self.define(Callee::Loop(Loop { kind, params, step })), args)
    }

    /// Whether `condition` holds of every item of `list`, which it mentions as `item`.
    pub fn for_all(&self, list: Term, item: Term, condition: Term) -> Term {
        if self.as_bool(condition) == Some(true) {
            return condition;
        }
        let step = self.total(condition);
        let (def, args) = self.close_loop(LoopKind::Each(EachKind::ForAll), &[list], &[item], step);
        self.call(def, &args).value
    }

    /// That `body` holds for some value of the variable `witness`.
    pub fn exists(&self, witness: Term, body: Outcome) -> Term {
        let (template, captured) = self.abstract_over(&[witness], body);
        self.test(Op::Exists(template), &captured)
    }

    /// A value of the variable `witness` for which `body` holds, if there is one.
    pub fn chosen(&self, witness: Term, body: Outcome) -> Term {
        let (template, captured) = self.abstract_over(&[witness], body);
        // If the body ignores the witness, any value will do.
        let is_used = self.subterms(&[body.value, body.returns]).contains(&witness);
        if is_used { self.op(Op::Chosen(template), &captured, self.sort(witness)) } else { witness }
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
