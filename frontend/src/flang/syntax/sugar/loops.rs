//! A loop becomes a fold over a record of what it keeps, or else a function that calls itself.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::SugarProblem;
use flang_lang::ir::{Arithmetic, Comparison, NumberKind, with_stack};

use super::body::{Body, Variable, is_same};
use super::build::{self, node, variable};
use super::forms::{Budget, Each, Kept, Lines, Loop, is_mark, is_next_round};
use super::parts::{Part, Place, parts, results};
use super::{Lowered, fail};
use crate::flang::syntax::tree::{
    Definition, Expr, ExprKind, Field, Function, Init, Name, Operator, Param, PatternKind, Scalar, Type,
    TypeDeclaration, TypeKind,
};

const STATE: [&str; 2] = ["состояние", "state"];
const ITEM: [&str; 2] = ["элемент", "item"];
const STEP: [&str; 2] = ["шаг", "step"];
const OUTCOME: [&str; 2] = ["итог", "outcome"];
const REST: [&str; 2] = ["остаток", "rest"];
const TAIL: [&str; 2] = ["дальше", "tail"];
const STEPS_LEFT: [&str; 2] = ["запас", "steps left"];

impl Body<'_> {
    pub(super) fn lower_loop(&mut self, mut written: Loop, place: Place) -> Lowered<Expr> {
        let Lines { each, budget, kept, .. } = &mut written.lines;
        let sources = each.iter_mut().map(|it| &mut it.list).chain(budget.iter_mut().map(|it| &mut it.steps));
        for start in sources.chain(kept.iter_mut().map(|it| &mut it.start)) {
            self.value(start)?;
        }
        let outer = self.scope.len();
        let first_use = self.uses.len();
        let outer_returns = written.returns.clone().map(|own| std::mem::replace(&mut self.returns, own));
        self.lower_inside(&mut written, place)?;
        let own = [STEP, OUTCOME, REST, TAIL, STEPS_LEFT].map(|part| written.part(part, written.header));
        if let Some(name) = self.like_parts.iter().find(|name| own.iter().any(|own| is_same(own, name))) {
            return fail(SugarProblem::NameOfLoop { name: name.text.to_string() }, name.span);
        }
        if let Some(outer) = outer_returns {
            self.returns = outer;
        }
        self.scope.truncate(outer);
        let mut captured = self.uses.split_off(first_use);
        captured.retain(|(position, _)| *position < outer);
        captured.sort();
        captured.dedup_by_key(|(position, _)| *position);
        self.uses.extend(&captured);

        let rounds = results(&written.body).into_iter().filter(|expr| is_next_round(expr)).count();
        if rounds == 0 {
            return fail(SugarProblem::NoNext { name: written.name.text.into() }, written.header);
        }
        let copies = (rounds + 1) * (captured.len() + written.lines.kept.len());
        self.lowering.count_copies(copies, written.header)?;
        match is_fold(&written).then(|| written.lines.each.take()).flatten() {
            Some(each) => self.fold(written, each),
            None => self.recursion(written, &captured),
        }
    }

    /// Lowers what is evaluated once the loop has started, and leaves its variables in scope.
    fn lower_inside(&mut self, written: &mut Loop, place: Place) -> Lowered<()> {
        let Lines { each, condition, measure, budget, kept, invariants, ensures } = &mut written.lines;
        kept.iter().for_each(|kept| self.bind(Variable::from(&kept.variable)));
        self.contract(invariants, ensures)?;
        measure.iter_mut().try_for_each(|measure| self.value(measure))?;
        let item: Vec<_> =
            each.iter().map(|it| Variable { name: it.item.clone(), ty: it.ty.clone() }).collect();
        // The end of an inner loop may go on to the next round of an outer one.
        let place = if place == Place::Result { place } else { Place::Operand };
        let taken = self.moved(&item, |body| body.lower(&mut written.end, place))?;
        // A false condition gives the end where the item is bound.
        if let Some(name) = taken.filter(|_| condition.is_some()) {
            return fail(SugarProblem::ItemAtEnd { name: name.text.into() }, name.span);
        }
        item.into_iter().for_each(|item| self.bind(item));
        let otherwise = budget.as_mut().map(|budget| &mut budget.otherwise);
        condition.iter_mut().chain(otherwise).try_for_each(|expr| self.value(expr))?;
        self.lower(&mut written.body, Place::Result)
    }

    fn fold(&mut self, written: Loop, each: Each) -> Lowered<Expr> {
        let header = written.header;
        let [state, holder, step, outcome] = [STATE, ITEM, STEP, OUTCOME].map(|it| written.part(it, header));
        let Loop { name, lines, end, mut body, .. } = written;
        let (variables, starts): (Vec<_>, Vec<_>) =
            lines.kept.into_iter().map(|it| (it.variable, it.start)).unzip();
        self.declare_record(&state, &variables);
        let state_of = |values: Vec<Expr>, span| {
            let init = |(kept, value): (&Param, Expr)| Init { name: kept.name.clone(), value };
            build::record(&state, variables.iter().zip(values).map(init).collect(), span)
        };
        let unpack = |record: &Name, rest: Expr| {
            variables.iter().rev().try_fold(rest, |rest, Param { name, .. }| {
                build::binding(name, build::field(variable(record, name.span)?, name)?, rest)
            })
        };
        Rounds { name: &name, kept: &variables, captured: &[], make: &state_of }.close(&mut body, None)?;
        if let Some(ty) = each.ty {
            // Only a declaration can hold a value to a type, so the item passes through a record.
            let item = &each.item;
            let span = each.item.span;
            self.declare_record(&holder, &[Param { name: item.clone(), ty }]);
            let held =
                build::record(&holder, vec![Init { name: item.clone(), value: variable(item, span)? }], span);
            body = build::binding(item, build::field(held?, item)?, body)?;
        }
        let [list, start, body] = [each.list, state_of(starts, header)?, unpack(&step, body)?].map(Box::new);
        let fold = node(ExprKind::Fold { list, start, accumulator: step, item: each.item, body }, header)?;
        let mut lowered = build::binding(&outcome, fold, unpack(&outcome, end)?)?;
        lowered.span = header;
        Ok(lowered)
    }

    fn declare_record(&mut self, name: &Name, fields: &[Param]) {
        let params = self.type_params_in(fields.iter().map(|field| &field.ty));
        let fields = fields.iter().cloned().map(|Param { name, ty }| Field { name, ty, optional: false });
        let definition = Definition::Record(fields.collect());
        self.lowering.types.push(TypeDeclaration::new(name.clone(), params, definition, name.span));
    }

    fn type_params_in<'t>(&self, types: impl Iterator<Item = &'t Type> + Clone) -> Vec<Name> {
        let is_mentioned = |param: &&Name| {
            let mut all = types.clone().flat_map(Type::walk);
            all.any(|ty| matches!(&ty.kind, TypeKind::Named { name, .. } if name.text == param.text))
        };
        self.type_params.iter().filter(is_mentioned).cloned().collect()
    }

    /// The parameters are the captured variables, the rest of the list, the steps left, and what is kept.
    fn recursion(&mut self, written: Loop, captured: &[(usize, Span)]) -> Lowered<Expr> {
        let header = written.header;
        if let Some(next) = results(&written.end).into_iter().find(|expr| is_next_round(expr)) {
            return fail(SugarProblem::MisplacedNext, next.span);
        }
        let captured = captured.iter().map(|it| self.captured(&written, *it)).collect::<Lowered<Vec<_>>>()?;
        let each_line = written.lines.each.as_ref().map_or(header, |each| each.span);
        let [rest, tail] = [REST, TAIL].map(|part| written.part(part, each_line));
        let steps_left = written.part(STEPS_LEFT, written.lines.budget.as_ref().map_or(header, |it| it.span));
        let Loop { name, returns, lines, end, mut body, .. } = written;
        let Lines { each, condition, measure, budget, kept, invariants, ensures } = lines;

        let pass_on = |span| captured.iter().map(|it| variable(&it.name, span)).collect::<Lowered<Vec<_>>>();
        let mut params = captured.clone();
        let mut first_args = pass_on(header)?;
        let mut counters = Vec::new();
        let mut item = None;
        if let Some(each) = each {
            let Some(ty) = each.ty else {
                return fail(SugarProblem::UntypedItem { name: each.item.text.into() }, each.item.span);
            };
            let ty = Type { kind: TypeKind::List(ty.into()), span: rest.span };
            params.push(Param { name: rest.clone(), ty });
            first_args.push(each.list);
            counters.push(variable(&tail, tail.span)?);
            item = Some(each.item);
        }
        let mut out_of_steps = None;
        if let Some(Budget { steps, otherwise, span }) = budget {
            let ty = Type { kind: TypeKind::Scalar(Scalar::Number(NumberKind::Nat)), span };
            params.push(Param { name: steps_left.clone(), ty });
            first_args.push(steps);
            counters.push(build::with_number(&steps_left, Operator::Arithmetic(Arithmetic::Subtract), "1")?);
            out_of_steps = Some(otherwise);
        }
        let first_kept = params.len();
        for Kept { variable, start } in kept {
            params.push(variable);
            first_args.push(start);
        }

        let again =
            |values, span| build::call(&name, [pass_on(span)?, counters.clone(), values].concat(), span);
        let hider = item.as_ref().filter(|item| captured.iter().any(|it| is_same(&it.name, item)));
        Rounds { name: &name, kept: &params[first_kept..], captured: &captured, make: &again }
            .close(&mut body, hider)?;
        if let Some(condition) = condition {
            body = build::conditional(condition, body, end.clone(), header)?;
        }
        if let Some(otherwise) = out_of_steps {
            let is_spent = build::with_number(&steps_left, Operator::Compare(Comparison::AtMost), "0")?;
            body = build::conditional(is_spent, otherwise, body, header)?;
        }
        if let Some(head) = item {
            let cases = vec![(PatternKind::Empty, end), (PatternKind::Cons { head, tail }, body)];
            body = build::matching(&rest, cases, header)?;
        }
        let returns = returns.unwrap_or_else(|| self.returns.clone());
        let type_params = self.type_params_in(params.iter().map(|param| &param.ty).chain([&returns]));
        let start = build::call(&name, first_args, header);
        self.lowering.functions.push(Function {
            name,
            total: true,
            opaque: false,
            type_params,
            params,
            returns,
            requires: invariants,
            ensures,
            measure,
            examples: Vec::new(),
            body,
            span: header,
        });
        start
    }

    fn captured(&self, written: &Loop, (position, used): (usize, Span)) -> Lowered<Param> {
        let Variable { name, ty } = &self.scope[position];
        let Some(ty) = ty else {
            let (name, variable) = (written.name.text.to_string(), name.text.to_string());
            return fail(SugarProblem::UntypedCapture { name, variable }, used);
        };
        Ok(Param { name: name.clone(), ty: ty.clone() })
    }
}

/// A loop that branches and types its item is a function, which claims may call by name.
fn is_fold(written: &Loop) -> bool {
    let Lines { each: Some(each), condition: None, measure: None, budget: None, .. } = &written.lines else {
        return false;
    };
    let results = results(&written.body);
    written.returns.is_none()
        && written.lines.invariants.is_empty()
        && written.lines.ensures.is_empty()
        && results.iter().all(|expr| is_next_round(expr))
        && (results.len() == 1 || each.ty.is_none())
}

/// Puts, in the place of each `дальше`, what `make` makes of the next values of the kept variables.
struct Rounds<'a> {
    name: &'a Name,
    kept: &'a [Param],
    captured: &'a [Param],
    make: &'a dyn Fn(Vec<Expr>, Span) -> Lowered<Expr>,
}

impl Rounds<'_> {
    /// `hider` is a variable in scope that has the name of a captured one.
    fn close(&self, expr: &mut Expr, hider: Option<&Name>) -> Lowered<()> {
        *expr = with_stack(|| match build::take(expr) {
            ExprKind::Build { name: word, inits, .. } if is_mark(&word) => match hider {
                Some(hider) => fail(SugarProblem::HiddenCapture { name: hider.text.to_string() }, hider.span),
                None => (self.make)(self.next_values(inits, word.span)?, expr.span),
            },
            mut kind => {
                let results = parts(&mut kind).into_iter().filter(|it| it.place == Place::Result);
                for Part { expr, binds, .. } in results {
                    let hides = |bound: &&Name| self.captured.iter().any(|it| is_same(&it.name, bound));
                    self.close(expr, hider.or(binds.into_iter().find(hides)))?;
                }
                node(kind, expr.span)
            }
        })?;
        Ok(())
    }

    fn next_values(&self, updates: Vec<Init>, word: Span) -> Lowered<Vec<Expr>> {
        let mut values = vec![None; self.kept.len()];
        for Init { name: updated, value } in updates {
            let Some(position) = self.kept.iter().position(|kept| is_same(&kept.name, &updated)) else {
                let (name, variable) = (self.name.text.to_string(), updated.text.into());
                return fail(SugarProblem::NotKept { name, variable }, updated.span);
            };
            if values[position].replace(value).is_some() {
                return fail(SugarProblem::UpdatedTwice { name: updated.text.into() }, updated.span);
            }
        }
        let or_as_it_is =
            |(value, kept): (Option<Expr>, &Param)| value.map_or_else(|| variable(&kept.name, word), Ok);
        values.into_iter().zip(self.kept).map(or_as_it_is).collect()
    }
}
