//! The code that a machine runs.
//!
//! Each call has a frame of registers, the first of which hold its arguments. A caller puts the
//! arguments in its own last registers, and the callee's frame starts there.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    Arithmetic, Comparison, ConstructorId, ExprId, FunctionId, Imperative, Literal, Prim, Program, Type,
};

/// A program ready to run. It holds no values, so threads can share it.
pub struct Compiled<'p> {
    pub(super) program: &'p Program,
    pub(super) traced: FxHashSet<ExprId>,
    pub(super) is_observing: bool,
    pub(super) is_imperative: bool,
    /// The functions with postconditions that may write to an array, and so to what those read as it was on entry.
    pub(super) writers: FxHashSet<FunctionId>,
    pub(super) code: Vec<Op<'p>>,
    /// The expression that each instruction came from.
    pub(super) sites: Vec<ExprId>,
    pub(super) constants: Vec<Constant<'p>>,
    /// The text of a postcondition that has no expression to evaluate.
    pub(super) unjudged_postconditions: FxHashMap<FunctionId, &'p str>,
    /// By function.
    pub(super) bodies: Vec<Routine>,
    /// Of each precondition, claim, measure and computed value of an example. A postcondition takes the
    /// result as a last argument.
    pub(super) clauses: FxHashMap<ExprId, Routine>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Routine {
    pub entry: Address,
    pub registers: u32,
    /// Of the function or proposition that it belongs to.
    pub arity: u32,
    /// Its declaration has preconditions or postconditions.
    pub has_contract: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Constant<'p> {
    Absent,
    Bool(bool),
    EmptyList,
    Literal(&'p Literal),
    Written(ExprId),
}

/// Every table of constants starts with these; [`Operand`] has a name for each.
pub(super) const COMMON_CONSTANTS: [Constant<'_>; 4] =
    [Constant::Absent, Constant::Bool(false), Constant::Bool(true), Constant::EmptyList];

pub(super) type Address = u32;
pub(super) type Register = u32;

/// A register or a constant. The constants lie at the bottom of the machine's stack, so either is
/// reached without a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Operand(u32);

impl Operand {
    pub const ABSENT: Operand = Operand(0);
    pub const FALSE: Operand = Operand(1);
    pub const TRUE: Operand = Operand(2);
    pub const EMPTY_LIST: Operand = Operand(3);

    const IN_FRAME: u32 = 1 << 31;
    const LAST_USE: u32 = 1 << 30;

    pub fn constant(index: usize) -> Operand {
        Operand(index as u32)
    }

    pub fn register(register: Register) -> Operand {
        Operand(register | Self::IN_FRAME)
    }

    pub fn as_register(self) -> Option<Register> {
        (self.0 & Self::IN_FRAME != 0).then_some(self.index())
    }

    /// Nothing reads the register afterwards, so its value may be moved rather than cloned.
    #[inline(always)]
    pub fn is_last_use(self) -> bool {
        self.0 & Self::LAST_USE != 0
    }

    pub fn set_last_use(&mut self, is_last: bool) {
        self.0 = self.0 & !Self::LAST_USE | if is_last { Self::LAST_USE } else { 0 };
    }

    /// Its place on the stack, for the frame that starts at `base`.
    #[inline(always)]
    pub fn place(self, base: usize) -> usize {
        self.index() as usize + if self.0 & Self::IN_FRAME != 0 { base } else { 0 }
    }

    #[inline(always)]
    fn index(self) -> u32 {
        self.0 & (Self::LAST_USE - 1)
    }
}

/// An instruction reads its operands in the order in which they are listed, and then writes `to`.
#[derive(Debug)]
// An explicit tag is cheaper to dispatch on than one folded into a field.
#[repr(u8)]
#[rustfmt::skip]
pub(super) enum Op<'p> {
    Move { to: Register, from: Operand },
    /// `ty` is that of the first operand.
    Arithmetic { op: Arithmetic, to: Register, left: Operand, right: Operand, ty: &'p Type },
    /// Operands beyond those that `op` takes are [`Operand::ABSENT`].
    Prim { op: Prim, to: Register, args: [Operand; 3], ty: &'p Type },
    /// One that needs the machine's world.
    Effect { op: Imperative, to: Register, operand: Operand },
    /// The two rounding forms, which take any number of operands.
    Round { op: Prim, to: Register, args: Box<[Operand]>, result: &'p Type },
    /// Unlike a `Prim`, these two take over their operands, so that a list can grow in place.
    Append { to: Register, item: Operand, list: Operand },
    Prepend { to: Register, item: Operand, list: Operand },
    List { to: Register, items: Box<[Operand]> },
    Construct { to: Register, constructor: ConstructorId, fields: Box<[Operand]> },
    Update { to: Register, record: Operand, fields: Box<[(usize, Operand)]> },
    Closure { to: Register, function: FunctionId, captures: Box<[(usize, Operand)]> },
    Field { to: Register, record: Operand, position: u32 },
    Is { to: Register, value: Operand, constructor: ConstructorId },

    Jump { target: Address },
    /// These three jump if their test gives `when`.
    Branch { when: bool, condition: Operand, target: Address },
    BranchCompare { when: bool, comparison: Comparison, left: Operand, right: Operand, target: Address },
    BranchEqual { when: bool, left: Operand, right: Operand, target: Address },
    /// These three jump if the value does not match.
    MatchVariant { value: Operand, constructor: ConstructorId, target: Address },
    MatchEmpty { value: Operand, target: Address },
    MatchCons { value: Operand, head: Register, tail: Register, target: Address },
    /// Follows the last arm of a match, or the test before a variant's field is read.
    NoMatch,
    /// Moves the first item of `list`, if there is one, to `item`, and then jumps.
    Next { list: Register, item: Register, target: Address },
    /// The same for the characters of `text`, of which the last `left` are still to come.
    NextLetter { text: Operand, left: Register, item: Register, target: Address },
    /// The same for the integers from `next` to just before `end`.
    NextInteger { next: Register, end: Register, item: Register, target: Address },

    Call { function: FunctionId, call: CallSite },
    Apply { callee: Operand, call: CallSite },
    Return { value: Operand },

    StepGuard { caller: FunctionId, param: Operand, argument: Register },
    MeasureGuard { caller: FunctionId, callee: FunctionId, args: Register, params: Box<[Operand]> },
    /// `in_clause` says that it stands in a contract or a measure itself.
    Refine { value: Operand, in_clause: bool },
    /// A refinement of a value that holds functions, which replaces it.
    Cast { value: Operand, in_clause: bool },
    NotNull { value: Operand },
    /// `there is` without a witness. If it is a `sub_claim`, taking it as true hides no failure of the rest.
    NoWitness { is_sub_claim: bool },
    /// Notes that a claim now depends on this instruction's expression.
    Focus,
    /// Notes that this instruction's expression was entered.
    Trace,
    /// Notes the operands of the comparison that follows.
    Observe { left: Operand, right: Operand },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct CallSite {
    pub to: Register,
    /// The first of the registers that hold the arguments.
    pub args: Register,
    /// A `Return` of the result still follows, for when a postcondition keeps the frame in use.
    pub is_tail: bool,
}

impl Op<'_> {
    /// In the order in which they are read.
    pub fn operands_mut(&mut self) -> Vec<&mut Operand> {
        fn values(pairs: &mut [(usize, Operand)]) -> impl Iterator<Item = &mut Operand> {
            pairs.iter_mut().map(|(_, operand)| operand)
        }
        match self {
            Op::Move { from: only, .. }
            | Op::Effect { operand: only, .. }
            | Op::Field { record: only, .. }
            | Op::Is { value: only, .. }
            | Op::Branch { condition: only, .. }
            | Op::MatchVariant { value: only, .. }
            | Op::MatchEmpty { value: only, .. }
            | Op::MatchCons { value: only, .. }
            | Op::NextLetter { text: only, .. }
            | Op::Apply { callee: only, .. }
            | Op::Return { value: only }
            | Op::StepGuard { param: only, .. }
            | Op::Refine { value: only, .. }
            | Op::Cast { value: only, .. }
            | Op::NotNull { value: only } => vec![only],
            Op::Arithmetic { left, right, .. }
            | Op::BranchCompare { left, right, .. }
            | Op::Observe { left, right }
            | Op::BranchEqual { left, right, .. } => vec![left, right],
            Op::Append { item, list, .. } | Op::Prepend { item, list, .. } => vec![item, list],
            Op::Prim { args, .. } => args.iter_mut().collect(),
            Op::List { items: all, .. }
            | Op::Round { args: all, .. }
            | Op::Construct { fields: all, .. }
            | Op::MeasureGuard { params: all, .. } => all.iter_mut().collect(),
            Op::Update { record, fields, .. } => [record].into_iter().chain(values(fields)).collect(),
            Op::Closure { captures, .. } => values(captures).collect(),
            Op::Jump { .. }
            | Op::NoMatch
            | Op::Next { .. }
            | Op::NextInteger { .. }
            | Op::Call { .. }
            | Op::NoWitness { .. }
            | Op::Focus
            | Op::Trace => Vec::new(),
        }
    }

    /// The registers whose earlier values nothing reads after this instruction.
    pub fn overwritten(&self) -> [Option<Register>; 2] {
        match self {
            Op::Move { to, .. }
            | Op::Arithmetic { to, .. }
            | Op::Prim { to, .. }
            | Op::Effect { to, .. }
            | Op::Round { to, .. }
            | Op::Append { to, .. }
            | Op::Prepend { to, .. }
            | Op::List { to, .. }
            | Op::Construct { to, .. }
            | Op::Update { to, .. }
            | Op::Closure { to, .. }
            | Op::Field { to, .. }
            | Op::Is { to, .. }
            | Op::Next { item: to, .. }
            | Op::NextInteger { item: to, .. }
            | Op::NextLetter { item: to, .. } => [Some(*to), None],
            Op::Call { call, .. } | Op::Apply { call, .. } => [Some(call.to), None],
            Op::MatchCons { head, tail, .. } => [Some(*head), Some(*tail)],
            _ => [None, None],
        }
    }

    pub fn target_mut(&mut self) -> Option<&mut Address> {
        match self {
            Op::Jump { target }
            | Op::Branch { target, .. }
            | Op::BranchCompare { target, .. }
            | Op::BranchEqual { target, .. }
            | Op::MatchVariant { target, .. }
            | Op::MatchEmpty { target, .. }
            | Op::MatchCons { target, .. }
            | Op::Next { target, .. }
            | Op::NextInteger { target, .. }
            | Op::NextLetter { target, .. } => Some(target),
            _ => None,
        }
    }

    pub fn falls_through(&self) -> bool {
        !matches!(self, Op::Jump { .. } | Op::Return { .. } | Op::NoMatch)
    }
}
