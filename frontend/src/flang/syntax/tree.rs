//! A module as it was written: names are unresolved, numbers keep their digits, and parentheses stay.

use flang_lang::diagnostic::{Lang, Span};
use flang_lang::ir::{
    Arithmetic, Bitwise, Comparison, Connective, EachKind, NumberKind, Rounding, Shift, WordType,
};

/// No expression or type is nested deeper, so a tree can be dropped or cloned on any stack.
pub const MAX_DEPTH: u32 = 2500;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: Box<str>,
    pub quoted: bool,
    pub span: Span,
}

impl Name {
    pub fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }
}

/// The span of a declaration is that of its header line.
#[derive(Debug, Default)]
pub struct Module {
    pub name: Option<Name>,
    /// The language of the first keyword.
    pub lang: Lang,
    /// Empty when everything is exported.
    pub exports: Vec<Name>,
    pub imports: Vec<Import>,
    pub types: Vec<TypeDeclaration>,
    pub functions: Vec<Function>,
    pub propositions: Vec<Proposition>,
    pub theorems: Vec<Theorem>,
    pub plans: Vec<Plan>,
    pub monads: Vec<Monad>,
    /// Each `«first» / «second»`, in written order. The declaration itself has the first.
    pub second_names: Vec<(Name, Name)>,
    /// What the declarations with syntax errors would have declared.
    pub broken: Skipped,
    /// What the declarations outside the core language declare.
    pub unjudged: Skipped,
    /// An error has hidden declarations whose names are not known.
    pub incomplete: bool,
}

impl Module {
    /// Sugar makes names up at the places of written ones, and those have no second.
    pub fn second_name(&self, first: &Name) -> Option<&Name> {
        let at = self.second_names.binary_search_by_key(&first.span, |(it, _)| it.span).ok()?;
        let (written, second) = &self.second_names[at];
        (written.text == first.text).then_some(second)
    }
}

#[derive(Debug, Default)]
pub struct Skipped {
    /// Functions, types and variants.
    pub items: Vec<Box<str>>,
    pub claims: Vec<Box<str>>,
}

#[derive(Debug)]
pub struct Import {
    pub module: Name,
    pub path: Option<Box<str>>,
    pub only: Option<Vec<Name>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct TypeDeclaration {
    pub name: Name,
    pub params: Vec<Name>,
    pub definition: Definition,
    /// Of a class.
    pub invariants: Vec<Invariant>,
    pub span: Span,
}

/// `всегда`, as a condition on the variable `object`.
#[derive(Debug)]
pub struct Invariant {
    pub object: Param,
    pub clause: Clause,
}

impl TypeDeclaration {
    pub fn new(name: Name, params: Vec<Name>, definition: Definition, span: Span) -> Self {
        Self { name, params, definition, invariants: Vec::new(), span }
    }

    pub fn variants(&self) -> &[Variant] {
        if let Definition::Sum(variants) = &self.definition { variants } else { &[] }
    }
}

#[derive(Debug)]
pub enum Definition {
    Record(Vec<Field>),
    Sum(Vec<Variant>),
    Alias(Type),
}

#[derive(Debug)]
pub struct Variant {
    pub name: Name,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub ty: Type,
    pub optional: bool,
}

/// When the type is left out it is the name itself, and the two share a span.
#[derive(Clone, Debug)]
pub struct Param {
    pub name: Name,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

impl Type {
    /// This type and those inside it, in an order that depends on its shape alone.
    pub fn walk(&self) -> impl Iterator<Item = &Type> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            match &next.kind {
                TypeKind::Scalar(_) => {}
                TypeKind::List(item) => pending.push(item),
                TypeKind::Function { params, result } => pending.extend(params.iter().chain([&**result])),
                TypeKind::Named { args, .. } => pending.extend(args),
            }
            Some(next)
        })
    }
}

/// `Named` is a type parameter, a declared type, or a built-in type whose name is not a keyword.
#[derive(Clone, Debug)]
pub enum TypeKind {
    Scalar(Scalar),
    List(Box<Type>),
    Function { params: Vec<Type>, result: Box<Type> },
    Named { name: Name, args: Vec<Type> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Number(NumberKind),
    ExactNatural,
    BigInteger,
    SignedExact,
    Fraction,
    Decimal(u8),
    BigDecimal(u8),
    Word(WordType),
    Text,
    Bool,
    Nothing,
}

#[derive(Debug)]
pub struct Function {
    pub name: Name,
    pub total: bool,
    pub opaque: bool,
    pub type_params: Vec<Name>,
    pub params: Vec<Param>,
    pub returns: Type,
    pub requires: Vec<Clause>,
    pub ensures: Vec<Postcondition>,
    pub measure: Option<Expr>,
    pub examples: Vec<Example>,
    pub body: Expr,
    pub span: Span,
}

impl Function {
    /// Its contract, measure, body and the values of its examples.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let examples = self
            .examples
            .iter()
            .flat_map(|it| it.given.iter().map(|given| &given.value).chain([&it.expected]));
        (self.requires.iter().map(|clause| &clause.condition))
            .chain(self.ensures.iter().flat_map(|it| it.guard.iter().chain([&it.clause.condition])))
            .chain(self.measure.iter().chain([&self.body]))
            .chain(examples)
    }
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub name: Name,
    pub condition: Expr,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Postcondition {
    pub clause: Clause,
    pub induction_hint: Option<Name>,
    /// `для всех п таких что …`: nothing is claimed where this is false.
    pub guard: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Example {
    pub name: Name,
    pub given: Vec<Init>,
    pub expected: Expr,
    pub span: Span,
}

#[derive(Debug)]
pub struct Proposition {
    pub name: Name,
    pub type_params: Vec<Name>,
    pub binders: Vec<Param>,
    pub guards: Vec<Guard>,
    pub claim: Expr,
    pub span: Span,
}

#[derive(Debug)]
pub struct Plan {
    pub name: Name,
    pub state: Type,
    pub start: Name,
    pub handler: Name,
    pub span: Span,
}

/// `name` is that of a type, and `param` one of that type's parameters.
#[derive(Debug)]
pub struct Monad {
    pub name: Name,
    pub param: Name,
    pub unit: Name,
    pub flatten: Name,
    /// Nobody writes these.
    pub laws: Vec<Proposition>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Guard {
    pub condition: Expr,
    pub span: Span,
}

#[derive(Debug)]
pub struct Theorem {
    pub name: Name,
    pub variables: Vec<Param>,
    pub hypotheses: Vec<Expr>,
    pub claim: Expr,
    pub proof: Vec<Step>,
    pub concluded: bool,
    pub span: Span,
}

impl Theorem {
    /// Every step, those inside inductions too, in written order.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        let mut pending: Vec<&Step> = self.proof.iter().rev().collect();
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            if let Step::Induction { cases, .. } = next {
                pending.extend(cases.iter().flat_map(|(_, steps)| steps).rev());
            }
            Some(next)
        })
    }
}

#[derive(Debug)]
pub enum Step {
    Induction { variable: Name, measure: Option<Expr>, cases: Vec<(Pattern, Vec<Step>)> },
    Inference { fact: Option<Expr>, reason: Option<Reason> },
}

#[derive(Debug)]
pub enum Reason {
    Hypothesis,
    Example(Name),
    /// With arguments, it names the instance that is meant.
    Property(Name, Vec<Expr>),
    Law {
        name: Name,
        premises: Vec<Premise>,
    },
}

#[derive(Debug)]
pub enum Premise {
    Step(Box<str>),
    Line(Box<str>),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    height: u32,
}

/// - A `Name` is a variable, a function without parameters or a variant without fields.
/// - A `Call` whose `callee` is not the name of a function applies a function value.
/// - `AnyItem` is `есть такой х из Л`.
/// - The `body` of `InMonad` is as many `Let` as it `binds`, around what it returns.
/// - A modifier is written once, after a chain, and stored on each `Binary` of the chain.
#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Literal),
    Name(Name),
    Parens(Box<Expr>),
    List(Vec<Expr>),
    Let { name: Name, value: Box<Expr>, body: Box<Expr> },
    Assert { name: Name, condition: Box<Expr>, body: Box<Expr> },
    If { condition: Box<Expr>, then: Box<Expr>, otherwise: Box<Expr> },
    Match { scrutinee: Box<Expr>, cases: Vec<Case> },
    Each { kind: EachKind, list: Box<Expr>, item: Name, body: Box<Expr> },
    Fold { list: Box<Expr>, start: Box<Expr>, accumulator: Name, item: Name, body: Box<Expr> },
    Exists { name: Name, witness: Option<Box<Expr>>, body: Box<Expr> },
    AnyItem { list: Box<Expr>, item: Name, body: Box<Expr> },
    InMonad { monad: Name, binds: usize, body: Box<Expr> },
    Call { callee: Box<Expr>, args: Vec<Expr> },
    Build { kind: BuildKind, name: Name, inits: Vec<Init> },
    Update { record: Box<Expr>, inits: Vec<Init> },
    Field { record: Box<Expr>, field: Name },
    Is { value: Box<Expr>, variant: Name },
    Binary { operator: Operator, modifier: Option<Modifier>, left: Box<Expr>, right: Box<Expr> },
    Round { value: Box<Expr>, scale: u8, rounding: Rounding },
    Builtin { form: Builtin, args: Vec<Expr> },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// Digit for digit, since its type is not known yet.
    Number(Box<str>),
    /// NaN or an infinity, which only values can spell.
    NonFinite(f64),
    Text(Box<str>),
    Bool(bool),
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildKind {
    Record,
    Variant,
    Function,
}

/// A value given to a field or a parameter by name.
#[derive(Clone, Debug)]
pub struct Init {
    pub name: Name,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub pattern: Pattern,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

/// `binds` pairs a field with the variable that receives it.
#[derive(Clone, Debug)]
pub enum PatternKind {
    Empty,
    Cons { head: Name, tail: Name },
    Literal(Literal),
    Variant { name: Name, binds: Vec<(Name, Name)> },
    Any(Option<Name>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Logic(Connective),
    Equal,
    NotEqual,
    Compare(Comparison),
    Contains,
    StartsWith,
    Arithmetic(Arithmetic),
    Percent,
    Bitwise(Bitwise),
    Shift(Shift),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    Wrapping,
    DoubleWidth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Not,
    BitNot,
    Length,
    IsEmpty,
    Head,
    Tail,
    Item,
    Character,
    Substring,
    Append,
    Prepend,
    Concat,
    Join,
    Split,
    Characters,
    NonDecreasing,
    CharacterCode,
    CharacterByCode,
    ToNumber,
    TryToNumber,
    ToText,
    Sha256,
    Floor,
    ToWord(WordType),
    ToBigInteger,
    ToSignedExact,
    ToBigDecimal,
}

impl Expr {
    /// `None` if the tree would be deeper than [`MAX_DEPTH`].
    pub fn new(kind: ExprKind, span: Span) -> Option<Self> {
        let mut height = 1;
        kind.for_each_child(|child| height = height.max(child.height + 1));
        (height <= MAX_DEPTH).then_some(Self { kind, span, height })
    }

    pub fn without_parens(&self) -> &Expr {
        let mut expr = self;
        while let ExprKind::Parens(inner) = &expr.kind {
            expr = inner;
        }
        expr
    }

    /// This expression and everything below it, parents first, in written order.
    pub fn walk(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            let first_child = pending.len();
            next.kind.for_each_child(|child| pending.push(child));
            pending[first_child..].reverse();
            Some(next)
        })
    }
}

impl ExprKind {
    fn for_each_child<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        match self {
            Self::Literal(_) | Self::Name(_) => {}
            Self::Parens(only)
            | Self::Round { value: only, .. }
            | Self::InMonad { body: only, .. }
            | Self::Field { record: only, .. }
            | Self::Is { value: only, .. } => visit(only),
            Self::List(items) | Self::Builtin { args: items, .. } => items.iter().for_each(visit),
            Self::Let { value: first, body: second, .. }
            | Self::Assert { condition: first, body: second, .. }
            | Self::Each { list: first, body: second, .. }
            | Self::AnyItem { list: first, body: second, .. }
            | Self::Binary { left: first, right: second, .. } => {
                visit(first);
                visit(second);
            }
            Self::If { condition: first, then: second, otherwise: third }
            | Self::Fold { list: first, start: second, body: third, .. } => {
                visit(first);
                visit(second);
                visit(third);
            }
            Self::Match { scrutinee, cases } => {
                visit(scrutinee);
                cases.iter().for_each(|case| visit(&case.body));
            }
            Self::Exists { witness, body, .. } => witness.iter().chain([body]).for_each(|part| visit(part)),
            Self::Call { callee, args } => {
                visit(callee);
                args.iter().for_each(visit);
            }
            Self::Build { inits, .. } => inits.iter().for_each(|init| visit(&init.value)),
            Self::Update { record, inits } => {
                visit(record);
                inits.iter().for_each(|init| visit(&init.value));
            }
        }
    }
}
