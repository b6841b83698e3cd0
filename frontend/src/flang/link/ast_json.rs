//! The linked trees as the JSON of the `ast` command.

use std::cell::Cell;
use std::collections::BTreeSet;

use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Code, Lang, Localize, Position, Sources, Span};
use flang_lang::ir::{Arithmetic, Comparison, Connective, EachKind, Rounding, with_stack};
use serde_json::{Map, Value, json};

use crate::flang::syntax::tree::{
    BuildKind, Clause, Definition, Expr, ExprKind, Field, Function, Init, Literal, Modifier, Name, Operator,
    Param, Pattern, PatternKind, Postcondition, Premise, Proposition, Reason, Scalar, Step, Theorem, Type,
    TypeDeclaration, TypeKind,
};
use crate::language::Linked;

/// Each takes about a kilobyte until the whole is written.
const MAX_EXPRESSIONS: usize = 500_000;

/// Like `json!` for one object, but moves its values in where that would copy them.
macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {
        Value::Object(Map::from_iter([$(($key.to_owned(), Value::from($value))),*]))
    };
}

/// Adds `key` unless there is nothing to say.
fn with(mut object: Value, key: &str, value: impl Into<Value>) -> Value {
    let value = value.into();
    if !(value.is_null() || value.as_array().is_some_and(Vec::is_empty)) {
        object[key] = value;
    }
    object
}

fn each<'a, T: 'a>(items: impl IntoIterator<Item = &'a T>, write: impl Fn(&'a T) -> Value) -> Value {
    items.into_iter().map(write).collect()
}

impl From<&Name> for Value {
    fn from(name: &Name) -> Self {
        Value::from(&*name.text)
    }
}

impl Linked {
    /// The program as it was parsed and linked: no name is resolved and no type checked.
    pub fn ast_json(&self) -> Result<Value, CallProblem> {
        let writer = Writer { sources: &self.sources, expressions: Cell::new(0) };
        let linked = self.flang_modules().ok_or(CallProblem::OnlyFlang { language: self.language.name() })?;
        let modules = || linked.trees.iter();
        let program = object! {
            "flang": 1,
            "module": self.module_name.as_str(),
            "types": each(modules().flat_map(|it| &it.types), |it| writer.declaration(it)),
            "functions": each(modules().flat_map(|it| &it.functions), |it| writer.function(it)),
        };
        let propositions = each(modules().flat_map(|it| &it.propositions), |it| writer.proposition(it));
        let theorems = each(modules().flat_map(|it| &it.theorems), |it| writer.theorem(it));
        let program = with(with(program, "statements", propositions), "theorems", theorems);
        let plans = each(modules().flat_map(|it| &it.plans), |it| {
            let node = object! { "name": &it.name, "state": ty(&it.state), "start": &it.start, "handler": &it.handler };
            writer.placed(node, it.span)
        });
        let monads = each(modules().flat_map(|it| &it.monads), |it| {
            let node =
                object! { "name": &it.name, "param": &it.param, "unit": &it.unit, "flatten": &it.flatten };
            writer.placed(node, it.span)
        });
        let program = with(with(program, "plans", plans), "monads", monads);
        let pairs =
            modules().flat_map(|it| &it.second_names).map(|(first, second)| [&*first.text, &*second.text]);
        let program = with(program, "secondNames", json!(pairs.collect::<BTreeSet<_>>()));
        match writer.expressions.get() > MAX_EXPRESSIONS {
            true => Err(CallProblem::TreeTooLarge { limit: MAX_EXPRESSIONS }),
            false => Ok(program),
        }
    }
}

struct Writer<'a> {
    sources: &'a Sources,
    expressions: Cell<usize>,
}

impl Writer<'_> {
    fn placed(&self, node: Value, span: Span) -> Value {
        let Position { line, column } = self.sources.position(span);
        with(node, "span", json!({ "line": line, "column": column }))
    }

    fn generic(&self, node: Value, type_params: &[Name], span: Span) -> Value {
        self.placed(with(node, "typeParams", each(type_params, Value::from)), span)
    }

    fn declaration(&self, declaration: &TypeDeclaration) -> Value {
        let field = |field: &Field| {
            let node = object! { "name": &field.name, "type": ty(&field.ty) };
            with(node, "optional", field.optional.then_some(true))
        };
        let name = &declaration.name;
        let node = match &declaration.definition {
            Definition::Record(fields) => {
                object! { "kind": "record", "name": name, "fields": each(fields, field) }
            }
            Definition::Alias(aliased) => object! { "kind": "alias", "name": name, "of": ty(aliased) },
            Definition::Sum(variants) => object! {
                "kind": "sum",
                "name": name,
                "variants": each(variants, |it| object! { "name": &it.name, "fields": each(&it.fields, field) }),
            },
        };
        self.generic(node, &declaration.params, declaration.span)
    }

    fn function(&self, function: &Function) -> Value {
        let node = object! {
            "name": &function.name,
            "total": function.total,
            "params": each(&function.params, param),
            "returns": ty(&function.returns),
            "body": self.expr(&function.body),
            "examples": each(&function.examples, |example| object! {
                "name": &example.name,
                "args": named(&example.given, |value| self.value(value)),
                "expected": self.value(&example.expected),
            }),
        };
        let node = with(node, "opaque", function.opaque.then_some(true));
        let ensures = each(&function.ensures, |it| self.postcondition(it, &function.name));
        let node = with(node, "postconditions", ensures);
        let node = with(node, "preconditions", each(&function.requires, |it| self.clause(it)));
        let node = with(node, "decreases", self.optional(&function.measure));
        self.generic(node, &function.type_params, function.span)
    }

    fn clause(&self, clause: &Clause) -> Value {
        object! { "name": &clause.name, "expr": self.expr(&clause.condition) }
    }

    fn postcondition(&self, claim: &Postcondition, function: &Name) -> Value {
        let message = format!("нарушено свойство «{}» функции «{}»", claim.clause.name.text, function.text);
        let node = with(self.clause(&claim.clause), "bind", "результат");
        let node = with(with(node, "code", Code::Property.to_string()), "message", message);
        with(with(node, "forall", claim.induction_hint.as_ref()), "guard", self.optional(&claim.guard))
    }

    fn proposition(&self, proposition: &Proposition) -> Value {
        let node = object! {
            "name": &proposition.name,
            "params": each(&proposition.binders, param),
            "guards": each(&proposition.guards, |guard| self.expr(&guard.condition)),
            "claim": self.expr(&proposition.claim),
        };
        self.generic(node, &proposition.type_params, proposition.span)
    }

    fn theorem(&self, theorem: &Theorem) -> Value {
        let node = object! {
            "name": &theorem.name,
            "params": each(&theorem.variables, param),
            "hypotheses": self.exprs(&theorem.hypotheses),
            "claim": self.expr(&theorem.claim),
            "steps": each(&theorem.proof, |step| self.step(step)),
        };
        self.placed(node, theorem.span)
    }

    fn step(&self, step: &Step) -> Value {
        with_stack(|| match step {
            Step::Inference { fact, reason: why } => {
                let node = with(object! { "kind": "step" }, "fact", self.optional(fact));
                with(node, "by", why.as_ref().map(reason))
            }
            Step::Induction { variable, measure, cases } => {
                let cases = each(cases, |(case, steps)| {
                    object! { "pattern": pattern(case), "steps": each(steps, |step| self.step(step)) }
                });
                let node = object! { "kind": "induction", "on": variable, "cases": cases };
                with(node, "decreases", self.optional(measure))
            }
        })
    }

    /// Plain JSON for plain data, and the expression for anything else.
    fn value(&self, value: &Expr) -> Value {
        let fields = |inits| named(inits, |value| self.value(value));
        with_stack(|| match &value.without_parens().kind {
            ExprKind::Literal(written) => literal(written),
            ExprKind::List(items) => each(items, |item| self.value(item)),
            ExprKind::Build { kind: BuildKind::Record, inits, .. } => fields(inits),
            ExprKind::Build { name, inits, .. } => object! { "variant": name, "fields": fields(inits) },
            _ => self.expr(value),
        })
    }

    fn optional(&self, expr: &Option<Expr>) -> Option<Value> {
        expr.as_ref().map(|expr| self.expr(expr))
    }

    fn exprs(&self, exprs: &[Expr]) -> Value {
        each(exprs, |expr| self.expr(expr))
    }

    fn expr(&self, expr: &Expr) -> Value {
        if self.expressions.replace(self.expressions.get() + 1) >= MAX_EXPRESSIONS {
            return Value::Null;
        }
        with_stack(|| self.placed(self.node(expr), expr.without_parens().span))
    }

    fn node(&self, expr: &Expr) -> Value {
        let sub = |expr: &Expr| self.expr(expr);
        match &expr.kind {
            ExprKind::Parens(_) => self.node(expr.without_parens()),
            ExprKind::Literal(written) => object! { "kind": "literal", "value": literal(written) },
            ExprKind::Name(name) => object! { "kind": "var", "name": name },
            ExprKind::List(items) => object! { "kind": "list", "items": self.exprs(items) },
            ExprKind::Let { name, value, body } => {
                object! { "kind": "let", "name": name, "value": sub(value), "in": sub(body) }
            }
            ExprKind::Assert { name, condition, body } => {
                object! { "kind": "assert", "name": name, "cond": sub(condition), "in": sub(body) }
            }
            ExprKind::If { condition, then, otherwise } => {
                object! { "kind": "if", "cond": sub(condition), "then": sub(then), "else": sub(otherwise) }
            }
            ExprKind::Match { scrutinee, cases } => object! {
                "kind": "match",
                "target": sub(scrutinee),
                "cases": each(cases, |case| object! { "pattern": pattern(&case.pattern), "body": sub(&case.body) }),
            },
            ExprKind::Each { kind, list, item, body } => {
                let kind = match kind {
                    EachKind::Map => "map",
                    EachKind::Filter => "filter",
                    EachKind::ForAll => "forall",
                };
                object! { "kind": kind, "over": sub(list), "item": item, "body": sub(body) }
            }
            ExprKind::Fold { list, start, accumulator, item, body } => object! {
                "kind": "fold", "over": sub(list), "init": sub(start), "acc": accumulator, "item": item, "body": sub(body),
            },
            ExprKind::AnyItem { list, item, body } => {
                object! { "kind": "any", "over": sub(list), "item": item, "body": sub(body) }
            }
            ExprKind::InMonad { monad, binds, body } => {
                object! { "kind": "inMonad", "monad": monad, "binds": *binds, "body": sub(body) }
            }
            ExprKind::Exists { name, witness, body } => {
                let node = object! { "kind": "exists", "name": name, "body": sub(body) };
                with(node, "witness", witness.as_deref().map(sub))
            }
            ExprKind::Call { callee, args } => match &callee.kind {
                ExprKind::Name(name) => object! { "kind": "call", "name": name, "args": self.exprs(args) },
                _ => object! { "kind": "apply", "fn": sub(callee), "args": self.exprs(args) },
            },
            ExprKind::Build { kind, name, inits } => match kind {
                BuildKind::Record => object! { "kind": "record", "type": name, "fields": named(inits, sub) },
                BuildKind::Variant => {
                    object! { "kind": "construct", "variant": name, "fields": named(inits, sub) }
                }
                BuildKind::Function => {
                    let captures = (!inits.is_empty()).then(|| named(inits, sub));
                    with(object! { "kind": "fnref", "name": name }, "captures", captures)
                }
            },
            ExprKind::Update { record, inits } => {
                object! { "kind": "update", "target": sub(record), "fields": named(inits, sub) }
            }
            ExprKind::Field { record, field } => {
                object! { "kind": "field", "target": sub(record), "field": field }
            }
            ExprKind::Is { value, variant } => {
                object! { "kind": "is", "target": sub(value), "variant": variant }
            }
            ExprKind::Round { value, scale, rounding } => {
                let mode = if *rounding == Rounding::HalfEven { "halfEven" } else { "halfUp" };
                object! { "kind": "round", "value": sub(value), "scale": usize::from(*scale), "mode": mode }
            }
            ExprKind::Builtin { form, args } => {
                object! { "kind": "builtin", "name": form.localize(Lang::Ru), "args": self.exprs(args) }
            }
            ExprKind::Binary { operator, modifier, left, right } => {
                let node = match operator_id(*operator) {
                    Some(op) => {
                        object! { "kind": "binary", "op": op, "left": sub(left), "right": sub(right) }
                    }
                    None => {
                        object! { "kind": "builtin", "name": operator.localize(Lang::Ru), "args": vec![sub(left), sub(right)] }
                    }
                };
                let id = |modifier| if modifier == Modifier::Wrapping { "wrapping" } else { "doubleWidth" };
                with(node, "modifier", modifier.map(id))
            }
        }
    }
}

/// The other operators are shown as built-in forms.
fn operator_id(operator: Operator) -> Option<&'static str> {
    Some(match operator {
        Operator::Arithmetic(Arithmetic::Add) => "add",
        Operator::Arithmetic(Arithmetic::Subtract) => "sub",
        Operator::Arithmetic(Arithmetic::Multiply) => "mul",
        Operator::Arithmetic(Arithmetic::Divide) => "div",
        Operator::Arithmetic(Arithmetic::Remainder) => "mod",
        Operator::Percent => "percent",
        Operator::Equal => "eq",
        Operator::NotEqual => "neq",
        Operator::Compare(Comparison::Less) => "lt",
        Operator::Compare(Comparison::AtMost) => "lte",
        Operator::Compare(Comparison::Greater) => "gt",
        Operator::Compare(Comparison::AtLeast) => "gte",
        Operator::Logic(Connective::And) => "and",
        Operator::Logic(Connective::Or) => "or",
        Operator::Logic(Connective::Implies) => "implies",
        Operator::Contains | Operator::StartsWith | Operator::Bitwise(_) | Operator::Shift(_) => return None,
    })
}

fn named(inits: &[Init], write: impl Fn(&Expr) -> Value) -> Value {
    inits.iter().map(|init| (&*init.name.text, write(&init.value))).collect()
}

fn param(param: &Param) -> Value {
    object! { "name": &param.name, "type": ty(&param.ty) }
}

fn ty(written: &Type) -> Value {
    with_stack(|| match &written.kind {
        TypeKind::Scalar(Scalar::Nothing) => object! { "kind": "null" },
        TypeKind::Scalar(Scalar::Decimal(scale)) => {
            object! { "kind": "decimal", "scale": usize::from(*scale) }
        }
        TypeKind::Scalar(Scalar::BigDecimal(scale)) => {
            object! { "kind": "big decimal", "scale": usize::from(*scale) }
        }
        TypeKind::Scalar(scalar) => object! { "kind": scalar.localize(Lang::En) },
        TypeKind::List(item) => object! { "kind": "list", "of": ty(item) },
        TypeKind::Function { params, result } => {
            object! { "kind": "fn", "params": each(params, ty), "returns": ty(result) }
        }
        TypeKind::Named { name, args } => {
            with(object! { "kind": "named", "name": name }, "args", each(args, ty))
        }
    })
}

/// A number that JSON cannot hold becomes a string.
fn literal(literal: &Literal) -> Value {
    match literal {
        Literal::Number(digits) => serde_json::from_str(digits).unwrap_or_else(|_| Value::from(&**digits)),
        Literal::NonFinite(number) => ryu_js::Buffer::new().format(*number).into(),
        Literal::Text(text) => Value::from(&**text),
        Literal::Bool(flag) => Value::from(*flag),
        Literal::Nothing => Value::Null,
    }
}

fn pattern(pattern: &Pattern) -> Value {
    match &pattern.kind {
        PatternKind::Empty => object! { "kind": "empty" },
        PatternKind::Cons { head, tail } => object! { "kind": "cons", "head": head, "tail": tail },
        PatternKind::Literal(written) => object! { "kind": "literal", "value": literal(written) },
        PatternKind::Any(name) => with(object! { "kind": "any" }, "bind", name.as_ref()),
        PatternKind::Variant { name, binds } => {
            let binds: Value = binds.iter().map(|(field, variable)| (&*field.text, variable)).collect();
            object! { "kind": "variant", "name": name, "bind": binds }
        }
    }
}

fn reason(reason: &Reason) -> Value {
    match reason {
        Reason::Hypothesis => object! { "kind": "hypothesis" },
        Reason::Example(name) => object! { "kind": "example", "name": name },
        Reason::Property(name, _) => object! { "kind": "property", "name": name },
        Reason::Law { name, premises } => {
            let premises = each(premises, |premise| match premise {
                Premise::Step(number) => object! { "step": &**number },
                Premise::Line(number) => object! { "line": &**number },
            });
            with(object! { "kind": "law", "name": name }, "from", premises)
        }
    }
}
