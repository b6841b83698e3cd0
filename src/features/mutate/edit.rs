//! The small changes to a body. Each keeps every base type.

use dashu_int::IBig;
use dashu_ratio::RBig;
use flang_lang::ir::{
    Arithmetic, BigDecimal, Bitwise, Comparison, Connective, EachKind, Expr, ExprId, ExprKind, FunctionId,
    Literal, Pattern, Prim, Program, Rounding, Scope, Shift, Slot, Type, with_stack,
};

/// How many other variables, fields or variants are tried in the place of one.
const MOST_ALTERNATIVES: usize = 2;

/// It names things by position, and so means the same in a slice.
#[derive(Clone, Debug)]
pub enum Edit {
    Operator(Prim),
    Connective(Connective),
    Constant(Literal),
    Negate,
    /// Two children change places.
    Swap(usize, usize),
    /// This child takes the place of its parent.
    Keep(usize),
    Variable(Slot),
    Field(usize),
    /// Among the constructors of the type. Neither has fields.
    Variant(usize),
}

impl Edit {
    pub fn apply(&self, program: &mut Program, site: ExprId) {
        let mut kind = program[site].kind.clone();
        let children = kind.children();
        match (self, &mut kind) {
            (Edit::Operator(new), ExprKind::Prim { op, .. }) => *op = *new,
            (Edit::Connective(new), ExprKind::Logic { connective, .. }) => *connective = *new,
            (Edit::Field(new), ExprKind::Field { position, .. }) => *position = *new,
            (Edit::Variant(new), ExprKind::Construct { constructor, .. }) => {
                *constructor = program[program[*constructor].data].constructors[*new];
            }
            (Edit::Constant(literal), _) => kind = ExprKind::Literal(literal.clone()),
            (Edit::Variable(slot), _) => kind = ExprKind::Local(*slot),
            (Edit::Keep(child), _) => kind = program[children[*child]].kind.clone(),
            (Edit::Swap(first, second), _) => {
                let mut places = kind.children_mut();
                (*places[*first], *places[*second]) = (children[*second], children[*first]);
            }
            (Edit::Negate, _) => {
                kind = ExprKind::Prim { op: Prim::Not, args: vec![push(program, program[site].clone())] };
            }
            _ => unreachable!("an edit is made where it was proposed"),
        }
        program.exprs[site.index()].kind = kind;
    }
}

pub fn push(program: &mut Program, expr: Expr) -> ExprId {
    program.exprs.push(expr);
    ExprId(program.exprs.len() as u32 - 1)
}

/// The edits of all that is written in the body of `function`.
pub fn edits_of(program: &Program, function: FunctionId) -> Vec<(ExprId, Edit)> {
    let scope = &program[function].scope;
    let visible = (0..scope.arity as u32).map(Slot).collect();
    let mut walk = Walk { program, scope, visible, edits: Vec::new() };
    walk.visit(program[function].body, None);
    walk.edits
}

struct Walk<'p> {
    program: &'p Program,
    scope: &'p Scope,
    /// The innermost last.
    visible: Vec<Slot>,
    edits: Vec<(ExprId, Edit)>,
}

impl Walk<'_> {
    fn visit(&mut self, site: ExprId, parent: Option<ExprId>) {
        let program = self.program;
        let kind = &program[site].kind;
        // The check of a contract is no part of what the body computes.
        if matches!(kind, ExprKind::Prim { op: Prim::Require | Prim::Assert, .. }) {
            return;
        }
        if self.is_written(site, parent) {
            let mut edits = self.edits_at(site);
            if parent.is_some_and(|parent| condition_of(&program[parent].kind) == Some(site)) {
                edits.extend([true, false].map(|flag| Edit::Constant(Literal::Bool(flag))));
                edits.push(Edit::Negate);
            }
            self.edits.extend(edits.into_iter().map(|edit| (site, edit)));
        }
        let parent = if is_wrapper(kind) { parent } else { Some(site) };
        for (position, child) in kind.children().into_iter().enumerate() {
            let outer = self.visible.len();
            self.visible.extend(bound_in(kind, position));
            with_stack(|| self.visit(child, parent));
            self.visible.truncate(outer);
        }
    }

    /// Lowering gives the nodes that it makes up the span of a neighbour, or an empty one.
    fn is_written(&self, site: ExprId, parent: Option<ExprId>) -> bool {
        let program = self.program;
        let Expr { kind, span, .. } = &self.program[site];
        let shares_span = |other: &ExprId| *other != site && program[*other].span == *span;
        let is_inside = |child: &ExprId| {
            let inner = program[*child].span;
            inner != *span && inner.file == span.file && span.start <= inner.start && inner.end <= span.end
        };
        let is_alone = |parent: ExprId| match &program[parent].kind {
            ExprKind::Let { .. } => true,
            kind => {
                let siblings = kind.children();
                !shares_span(&parent)
                    && !siblings.iter().filter(|it| !is_wrapper(&program[**it].kind)).any(shares_span)
            }
        };
        span.start < span.end && kind.children().iter().all(is_inside) && parent.is_none_or(is_alone)
    }

    fn edits_at(&self, site: ExprId) -> Vec<Edit> {
        let program = self.program;
        let Expr { kind, ty, .. } = &self.program[site];
        let children = kind.children();
        let types: Vec<_> = children.iter().map(|child| program[*child].ty.erase()).collect();
        let all = 0..children.len();
        let ty = ty.erase();
        let keep = |among: std::ops::Range<usize>| among.filter(|at| types[*at] == ty).map(Edit::Keep);
        let partner = |at: usize| (at + 1..types.len()).find(|other| types[*other] == types[at]);
        let swaps = (0..types.len()).filter_map(|at| Some(Edit::Swap(at, partner(at)?)));
        match kind {
            ExprKind::Literal(literal) => neighbours(literal, &ty).into_iter().map(Edit::Constant).collect(),
            ExprKind::Local(slot) => self.other_variables(*slot),
            ExprKind::Logic { connective, .. } => {
                let other = if *connective == Connective::And { Connective::Or } else { Connective::And };
                keep(all).chain([Edit::Connective(other)]).collect()
            }
            ExprKind::Prim { op, .. } => {
                let is_uniform = types.iter().all(|operand| *operand == ty);
                let operators = rivals(*op, &ty, is_uniform).into_iter().map(Edit::Operator);
                operators.chain(keep(all)).chain(swaps.take_while(|_| is_worth_swapping(*op))).collect()
            }
            ExprKind::Call { .. } | ExprKind::Apply { .. } => keep(all).chain(swaps).collect(),
            ExprKind::Construct { constructor, .. } if program[*constructor].fields.is_empty() => {
                let variants = program[program[*constructor].data].constructors.iter().enumerate();
                let others = variants.filter(|(_, it)| *it != constructor && program[**it].fields.is_empty());
                others.map(|(at, _)| Edit::Variant(at)).take(MOST_ALTERNATIVES).collect()
            }
            ExprKind::Construct { constructor, .. }
                if program[*constructor].fields.iter().any(|it| it.optional) =>
            {
                Vec::new()
            }
            ExprKind::Construct { .. } | ExprKind::FunctionValue { .. } | ExprKind::List(_) => {
                swaps.collect()
            }
            ExprKind::Update { .. } | ExprKind::Each { .. } => keep(0..1).collect(),
            ExprKind::Fold { .. } => keep(1..2).collect(),
            ExprKind::Field { constructor, position, .. } => {
                let fields = &program[*constructor].fields;
                let shape = |at: usize| (fields[at].ty.erase(), fields[at].optional);
                let others = (0..fields.len()).filter(|at| at != position && shape(*at) == shape(*position));
                others.map(Edit::Field).take(MOST_ALTERNATIVES).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The innermost ones of its type that no other hides.
    fn other_variables(&self, slot: Slot) -> Vec<Edit> {
        let local = |slot: Slot| &self.scope.locals[slot.index()];
        let ty = local(slot).ty.erase();
        let fits = |(at, other): &(usize, &Slot)| {
            let is_hidden = self.visible[at + 1..].iter().any(|it| local(*it).name == local(**other).name);
            **other != slot
                && self.program.name(local(**other).name) != "_"
                && local(**other).ty.erase() == ty
                && !is_hidden
        };
        let others = self.visible.iter().enumerate().rev().filter(fits);
        others.map(|(_, other)| Edit::Variable(*other)).take(MOST_ALTERNATIVES).collect()
    }
}

/// What the checker puts around a value.
fn is_wrapper(kind: &ExprKind) -> bool {
    matches!(kind, ExprKind::Refine { .. } | ExprKind::Prim { op: Prim::Widen, .. })
}

fn condition_of(kind: &ExprKind) -> Option<ExprId> {
    match *kind {
        ExprKind::If { condition, .. } => Some(condition),
        ExprKind::Each { kind: EachKind::Filter, body, .. } => Some(body),
        _ => None,
    }
}

/// The variables that `kind` binds for its child at `position`.
fn bound_in(kind: &ExprKind, position: usize) -> Vec<Slot> {
    match (kind, position) {
        (ExprKind::Let { slot, .. } | ExprKind::Each { item: slot, .. }, 1) => vec![*slot],
        (ExprKind::While { state, .. }, 1..) => vec![*state],
        (ExprKind::Fold { accumulator, item, .. }, 2) => vec![*accumulator, *item],
        (ExprKind::Match { arms, .. }, 1..) => match &arms[position - 1].pattern {
            Pattern::Cons { head, tail } => vec![*head, *tail],
            Pattern::Variant { binds, .. } => binds.iter().map(|(_, slot)| *slot).collect(),
            Pattern::Any(slot) => Vec::from_iter(*slot),
            Pattern::Empty | Pattern::Literal(_) => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// `is_uniform`: the operands are of the type `ty` of the result.
fn rivals(op: Prim, ty: &Type, is_uniform: bool) -> Vec<Prim> {
    use {Arithmetic::*, Comparison::*};
    let compare = |others: [Comparison; 2]| others.map(Prim::Compare).to_vec();
    let other_mode = |mode| if mode == Rounding::HalfUp { Rounding::HalfEven } else { Rounding::HalfUp };
    let other_arithmetic = |op| match op {
        Add | Remainder => Subtract,
        Subtract | Multiply => Add,
        Divide => Multiply,
    };
    match op {
        Prim::Arithmetic(Divide) if ty.places().is_some() => Vec::new(),
        Prim::Arithmetic(op) if is_uniform => vec![Prim::Arithmetic(other_arithmetic(op))],
        Prim::Wrapping(op) => vec![Prim::Wrapping(other_arithmetic(op))],
        Prim::Compare(Less) => compare([AtMost, Greater]),
        Prim::Compare(AtMost) => compare([Less, AtLeast]),
        Prim::Compare(Greater) => compare([AtLeast, Less]),
        Prim::Compare(AtLeast) => compare([Greater, AtMost]),
        Prim::Equal => vec![Prim::NotEqual],
        Prim::NotEqual => vec![Prim::Equal],
        Prim::Bitwise(Bitwise::And | Bitwise::Xor) => vec![Prim::Bitwise(Bitwise::Or)],
        Prim::Bitwise(Bitwise::Or) => vec![Prim::Bitwise(Bitwise::And)],
        Prim::Shift(Shift::Left) => vec![Prim::Shift(Shift::Right)],
        Prim::Shift(Shift::Right | Shift::RotateLeft) => vec![Prim::Shift(Shift::Left)],
        Prim::Shift(Shift::RotateRight) => vec![Prim::Shift(Shift::Right)],
        Prim::Round(mode) => vec![Prim::Round(other_mode(mode))],
        Prim::RoundQuotient(mode) => vec![Prim::RoundQuotient(other_mode(mode))],
        Prim::Append => vec![Prim::Prepend],
        Prim::Prepend => vec![Prim::Append],
        Prim::StartsWith => vec![Prim::Contains],
        _ => Vec::new(),
    }
}

/// Not where the order is of no account, or where a rival operator does the same.
fn is_worth_swapping(op: Prim) -> bool {
    use Arithmetic::{Divide, Remainder, Subtract};
    matches!(op, Prim::Arithmetic(Subtract | Divide | Remainder) | Prim::Wrapping(Subtract) | Prim::Shift(_))
        || matches!(op, Prim::Substring | Prim::Concat | Prim::Split | Prim::Contains | Prim::StartsWith)
}

fn neighbours(literal: &Literal, ty: &Type) -> Vec<Literal> {
    let moved = |step: i8| match literal {
        Literal::Number(number) => Some(Literal::Number(number + f64::from(step))),
        Literal::Integer(integer) => {
            let moved = integer + IBig::from(step);
            (*ty != Type::ExactNatural || moved >= IBig::ZERO).then_some(Literal::Integer(moved))
        }
        Literal::Fraction(fraction) => {
            Some(fraction + RBig::from(step)).filter(|it| *it >= RBig::ZERO).map(Literal::Fraction)
        }
        Literal::Decimal { count, scale } => {
            Some(Literal::Decimal { count: count.checked_add(step.into())?, scale: *scale })
        }
        Literal::BigDecimal(it) => Some(Literal::BigDecimal(BigDecimal { count: &it.count + step, ..*it })),
        Literal::Word(word, value) => {
            Some(value + i128::from(step)).filter(|it| word.admits(*it)).map(|it| Literal::Word(*word, it))
        }
        Literal::Text(_) | Literal::Bool(_) | Literal::Nothing => None,
    };
    match literal {
        Literal::Text(text) => vec![Literal::Text(if text.is_empty() { "?" } else { "" }.into())],
        Literal::Bool(flag) => vec![Literal::Bool(!flag)],
        Literal::Number(number) if !number.is_finite() => Vec::new(),
        _ => [1, -1].into_iter().filter_map(moved).filter(|other| other != literal).collect(),
    }
}
