//! `разбор`: patterns, and whether they cover every value exactly once.

use flang_lang::diagnostic::problem::{Class, Kind, TypeProblem};
use flang_lang::diagnostic::{Bilingual, Lang, Span};
use flang_lang::ir::{Arm, ConstructorId, ExprId, ExprKind, Literal, Pattern};
use rustc_hash::FxHashSet;

use super::flow::worded;
use super::{Body, Cause, Expected};
use crate::flang::check::ty::Ty;
use crate::flang::syntax::tree::{self, Case, Expr, Name, PatternKind};

/// The values that a pattern takes. Patterns do not nest, so two such sets are equal or disjoint,
/// unless one is `Everything`.
#[derive(PartialEq, Eq, Hash)]
enum Covered {
    Everything,
    Empty,
    Cons,
    Variant(ConstructorId),
    Bool(bool),
    Nothing,
    Constant(String),
}

impl Covered {
    fn by(pattern: &Pattern) -> Self {
        match pattern {
            Pattern::Any(_) => Self::Everything,
            Pattern::Empty => Self::Empty,
            Pattern::Cons { .. } => Self::Cons,
            Pattern::Variant { constructor, .. } => Self::Variant(*constructor),
            Pattern::Literal(Literal::Bool(flag)) => Self::Bool(*flag),
            Pattern::Literal(Literal::Nothing) => Self::Nothing,
            Pattern::Literal(constant) => Self::Constant(format!("{constant:?}")),
        }
    }
}

impl<'a> Body<'_, 'a> {
    pub(super) fn matching(
        &mut self,
        scrutinee: &'a Expr,
        cases: &'a [Case],
        expected: Option<&Expected<'a>>,
        span: Span,
    ) -> ExprId {
        let header = Span { end: scrutinee.span.end, ..span };
        let mut scrutinee = self.infer(scrutinee);
        if cases.iter().any(|case| !matches!(case.pattern.kind, PatternKind::Any(_))) {
            scrutinee = self.unwrapped(scrutinee);
        }
        let subject = self.ty(scrutinee);
        let mut patterns = Vec::with_capacity(cases.len());
        let mut bodies = Vec::with_capacity(cases.len());
        for case in cases {
            self.scoped(|body| {
                let pattern = body.pattern(&case.pattern, &subject);
                body.assume_case(scrutinee, pattern.as_ref(), &patterns);
                patterns.push(pattern);
                bodies.push(body.expr(&case.body, expected));
            });
        }
        let ty = self.join(&mut bodies, Cause::Branch);
        let Some(patterns) = patterns.into_iter().collect::<Option<Vec<Pattern>>>() else {
            return self.failed(span);
        };

        let mut covered = FxHashSet::default();
        for (pattern, case) in patterns.iter().zip(cases) {
            if covered.contains(&Covered::Everything) || !covered.insert(Covered::by(pattern)) {
                self.report(TypeProblem::UnreachableCase, case.pattern.span);
            }
        }
        if let Some(cases) = self.missing_cases(&subject, &covered) {
            self.report(TypeProblem::MissingCases { cases }, header);
        }
        let arms = patterns.into_iter().zip(bodies).map(|(pattern, body)| Arm { pattern, body }).collect();
        self.add(ExprKind::Match { scrutinee, arms }, ty, span)
    }

    /// `fact` if `scrutinee` matches `pattern`, and otherwise true.
    pub fn in_case(&mut self, scrutinee: ExprId, pattern: Pattern, fact: ExprId) -> ExprId {
        let span = self.node(fact).span;
        let otherwise = self.add(ExprKind::Literal(Literal::Bool(true)), Ty::Bool, span);
        let arms = [Arm { pattern, body: fact }, Arm { pattern: Pattern::Any(None), body: otherwise }];
        self.add(ExprKind::Match { scrutinee, arms: arms.into() }, Ty::Bool, span)
    }

    fn missing_cases(&self, subject: &Ty, covered: &FxHashSet<Covered>) -> Option<Bilingual> {
        let program = &self.checker.program;
        let has_shapes = covered.contains(&Covered::Empty) || covered.contains(&Covered::Cons);
        let mut needed = match self.unifier.head(subject) {
            Ty::Error => return None,
            _ if covered.contains(&Covered::Everything) => return None,
            Ty::List(_) => vec![Covered::Empty, Covered::Cons],
            Ty::Text if has_shapes => vec![Covered::Empty, Covered::Cons],
            Ty::Bool => vec![Covered::Bool(true), Covered::Bool(false)],
            Ty::Nothing => vec![Covered::Nothing],
            Ty::Data(data, _) if !program[data].is_record => {
                program[data].constructors.iter().map(|&variant| Covered::Variant(variant)).collect()
            }
            _ => vec![Covered::Everything],
        };
        needed.retain(|case| !covered.contains(case));
        let print = |case: &Covered, lang: Lang| match case {
            Covered::Variant(variant) => program.name_in(program[*variant].name, lang),
            Covered::Empty => lang.pick("пусто", "empty"),
            Covered::Cons => lang.pick("голова и хвост", "head and tail"),
            Covered::Bool(true) => lang.pick("да", "true"),
            Covered::Bool(false) => lang.pick("нет", "false"),
            Covered::Nothing => lang.pick("ничто", "null"),
            Covered::Everything | Covered::Constant(_) => lang.pick("любое", "any"),
        };
        let listed = |lang| {
            needed.iter().map(|case| format!("«{}»", print(case, lang))).collect::<Vec<_>>().join(", ")
        };
        (!needed.is_empty()).then(|| Bilingual::from_fn(listed))
    }

    /// Binds the pattern's variables in the current scope, even if it has an error.
    pub fn pattern(&mut self, pattern: &'a tree::Pattern, subject: &Ty) -> Option<Pattern> {
        match &pattern.kind {
            PatternKind::Any(name) => {
                Some(Pattern::Any(name.as_ref().map(|name| self.bind(name, subject.clone()))))
            }
            PatternKind::Literal(literal) => {
                self.constant(literal, subject, pattern.span).map(Pattern::Literal)
            }
            PatternKind::Variant { name, binds } => self.variant_pattern(name, binds, subject),
            PatternKind::Empty => self.element_of(subject, pattern.span).map(|_| Pattern::Empty),
            PatternKind::Cons { head, tail } => {
                let element = self.element_of(subject, pattern.span);
                let rest = if element.is_some() { subject.clone() } else { Ty::Error };
                let head = self.bind(head, element.clone().unwrap_or(Ty::Error));
                let tail = self.bind(tail, rest);
                element.map(|_| Pattern::Cons { head, tail })
            }
        }
    }

    fn element_of(&mut self, subject: &Ty, span: Span) -> Option<Ty> {
        match self.unifier.head(subject) {
            Ty::List(item) => Some(Ty::clone(&item)),
            Ty::Text => Some(Ty::Text),
            Ty::Error => None,
            Ty::Var(_) => {
                let item = self.unifier.fresh();
                self.unifier.unify(subject, &Ty::list_of(item.clone())).then_some(item)
            }
            _ => {
                self.report(Cause::Pattern.mismatch(self.print(subject), worded(Class::Sequence)), span);
                None
            }
        }
    }

    fn constant(&mut self, written: &tree::Literal, subject: &Ty, span: Span) -> Option<Literal> {
        let (literal, ty) = self.provisional(written);
        // Any value may have come from an optional field, and so may be `ничто`.
        if ty != Ty::Nothing && !self.unifier.unify(subject, &ty) {
            self.report(Cause::Pattern.mismatch(self.print(subject), self.print(&ty)), span);
            return None;
        }
        let tree::Literal::Number(digits) = written else { return Some(literal) };
        // Repeated cases are found by value, so the type cannot wait.
        if matches!(self.unifier.head(&ty), Ty::Numeral(..)) {
            self.unifier.unify(&ty, &Ty::NUMBER);
        }
        self.numeral_as(digits, &self.unifier.head(&ty), span)
    }

    fn variant_pattern(&mut self, name: &Name, binds: &'a [(Name, Name)], subject: &Ty) -> Option<Pattern> {
        let constructor = self.variant_of(subject, name);
        let mut bound = Vec::new();
        for (field, variable) in binds {
            let found = constructor.and_then(|it| Some((it, self.field_position(it, field)?)));
            let ty = found
                .map_or(Ty::Error, |(constructor, position)| self.field_type(constructor, position, subject));
            let slot = self.bind(variable, ty);
            bound.extend(found.map(|(_, position)| (field, (position, slot))));
        }
        self.checker
            .check_distinct_positions(Kind::Field, bound.iter().map(|(field, (at, _))| (*field, *at)));
        Some(Pattern::Variant {
            constructor: constructor?,
            binds: bound.into_iter().map(|(_, bind)| bind).collect(),
        })
    }
}
