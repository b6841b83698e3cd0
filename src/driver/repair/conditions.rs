//! What a repair may ask of the inputs: narrower types, and conditions as source text.

use flang_frontend::flang::syntax::variable_source;
use flang_lang::callgraph;
use flang_lang::diagnostic::Lang;
use flang_lang::ir::print::{name_source, number_text};
use flang_lang::ir::{
    BigDecimal, ClaimId, Decimal, DeclarationId, ExprId, ExprKind, INT, Literal, NumberKind, Prim, Program,
    Scope, Type,
};
use flang_prover::inputs::is_recursive;

use super::edit::Editor;
use super::imperative;

const MOST_OPERANDS: usize = 10;
const MOST_LITERALS: usize = 6;
const MOST_CONDITIONS: usize = 400;
const DEEPEST_FIELD: usize = 2;
/// Sums and products of a few numbers within these stay exact.
const ROUND_BOUNDS: [f64; 3] = [1e15, 1e9, 1e6];

/// Each with the position of its parameter.
pub fn narrower_types(scope: &Scope) -> Vec<(usize, Type)> {
    fn narrower(ty: &Type) -> Vec<Type> {
        use NumberKind::{Any, Integer, Nat, Weight};
        match ty {
            Type::Number(Any) => [Integer, Weight, Nat].map(Type::Number).into(),
            Type::Number(Integer | Weight) => vec![Type::Number(Nat)],
            Type::List(item) if matches!(**item, Type::Number(_)) => {
                narrower(item).into_iter().map(Type::list_of).collect()
            }
            _ => Vec::new(),
        }
    }
    let params = scope.params().iter().enumerate();
    params.flat_map(|(at, param)| narrower(&param.ty).into_iter().map(move |ty| (at, ty))).collect()
}

/// A parameter, a field of one, or a length.
pub struct Operand {
    pub source: String,
    pub ty: Type,
}

/// The plainest come first. Any may be joined to another by «and also».
pub fn guess(editor: &Editor, program: &Program, claim: ClaimId, failing_part: ExprId) -> Vec<String> {
    let operands = operands(editor, program, claim.declaration());
    let literals = literals(program, claim.declaration());
    let mut conditions = match editor.is_imperative() {
        true => imperative::guess(&operands, &literals),
        false => in_flang(editor, &operands, &literals),
    };
    conditions.truncate(MOST_CONDITIONS);
    if !editor.is_imperative() {
        conditions.extend(tests_of_body(editor, program, claim.declaration()));
    }
    // To require the very claim would be no advice.
    let bare = |source: &str| source.replace(['(', ')'], "");
    let claimed =
        [program.claim(claim).condition, failing_part].map(|part| bare(editor.snippet(program[part].span)));
    conditions.retain(|condition| !claimed.contains(&bare(condition)));
    conditions
}

fn in_flang(editor: &Editor, operands: &[Operand], literals: &[f64]) -> Vec<String> {
    let lang = editor.lang();
    let mut conditions: Vec<_> = operands.iter().flat_map(|operand| of_shape(operand, editor)).collect();
    for (at, a) in operands.iter().enumerate() {
        conditions
            .extend(operands[..at].iter().flat_map(|b| [between(b, a, lang), between(a, b, lang)]).flatten());
    }
    conditions.extend(operands.iter().flat_map(|operand| bounds(operand, literals, lang)));
    conditions
}

fn operands(editor: &Editor, program: &Program, declaration: DeclarationId) -> Vec<Operand> {
    let params = program.scope(declaration).params().iter().enumerate();
    let mut found: Vec<_> = params
        .map(|(at, param)| (Operand { source: editor.param_name(at), ty: param.ty.clone() }, 0))
        .collect();
    let mut next = 0;
    while let Some((Operand { source, ty }, depth)) =
        found.get(next).filter(|_| found.len() < 4 * MOST_OPERANDS)
    {
        let inner: Vec<_> = match ty {
            Type::Data(data, arguments) if program[*data].is_record && *depth < DEEPEST_FIELD => {
                let fields =
                    program[program[*data].constructors[0]].fields.iter().filter(|field| !field.optional);
                let field_of = |field: &flang_lang::ir::Field| {
                    let name = editor.name(field.name);
                    let name = if editor.is_imperative() { name.to_owned() } else { variable_source(name) };
                    Operand { source: format!("{source}.{name}"), ty: field.ty.instantiate(arguments) }
                };
                fields.map(field_of).collect()
            }
            Type::List(_) | Type::Text if editor.is_imperative() => {
                vec![Operand { source: format!("len({source})"), ty: Type::Word(INT) }]
            }
            Type::List(_) | Type::Text => {
                let source = say!(editor.lang(), "(длина {source})", "(length {source})");
                vec![Operand { source, ty: Type::Number(NumberKind::Nat) }]
            }
            _ => Vec::new(),
        };
        let depth = depth + 1;
        found.extend(inner.into_iter().map(|operand| (operand, depth)));
        next += 1;
    }
    found.retain(|(operand, _)| !matches!(operand.ty, Type::Data(data, _) if program[data].is_record));
    found.into_iter().map(|(operand, _)| operand).take(MOST_OPERANDS).collect()
}

fn is_ordered(ty: &Type) -> bool {
    use Type::{BigInteger, ExactNatural, Fraction, Number, SignedExact, Word};
    ty.places().is_some()
        || matches!(ty, Number(_) | ExactNatural | BigInteger | SignedExact | Fraction | Word(_))
}

fn of_shape(Operand { source: a, ty }: &Operand, editor: &Editor) -> Vec<String> {
    let program = editor.program;
    let lang = editor.lang();
    let not_empty = say!(lang, "(не (пусто {a}))", "(not (empty {a}))");
    match ty {
        Type::Bool => vec![a.clone(), say!(lang, "(не {a})", "(not {a})")],
        Type::List(item) if is_ordered(item) => {
            let x = editor.item_name(0);
            vec![
                not_empty,
                say!(lang, "({a} не убывает)", "({a} is nondecreasing)"),
                say!(
                    lang,
                    "(для всех {x} из {a}: {x} не меньше 0)",
                    "(for all {x} from {a}: {x} is at least 0)"
                ),
                say!(
                    lang,
                    "(для всех {x} из {a}: {x} больше 0)",
                    "(for all {x} from {a}: {x} is greater than 0)"
                ),
            ]
        }
        Type::List(_) | Type::Text => vec![not_empty],
        // To rule out a variant of a tree is to rule out nearly every tree.
        Type::Data(data, _) if !is_recursive(program, *data) => {
            (program[*data].constructors.iter().take(MOST_OPERANDS))
                .map(|constructor| name_source(program, editor.name(program[*constructor].name)))
                .flat_map(|name| {
                    let is = say!(lang, "({a} это вариант {name})", "({a} is variant {name})");
                    [say!(lang, "(не {is})", "(not {is})"), is]
                })
                .collect()
        }
        Type::Number(kind) => {
            let not_nan = say!(lang, "{a} не равно (0 делить на 0)", "{a} is not equal to (0 divided by 0)");
            let finite = say!(lang, "({a} минус {a}) равно 0", "({a} minus {a}) equals 0");
            let conditions = [not_nan, finite, say!(lang, "{a} не равно -0", "{a} is not equal to -0")];
            let already_met = if *kind == NumberKind::Any { 0 } else { 1 + usize::from(kind.is_integral()) };
            conditions.into_iter().skip(already_met).collect()
        }
        _ => Vec::new(),
    }
}

fn between(Operand { source: a, ty }: &Operand, other: &Operand, lang: Lang) -> Vec<String> {
    let Operand { source: b, ty: other } = other;
    let differs = say!(lang, "{a} не равно {b}", "{a} is not equal to {b}");
    match ty.erase() {
        ty if ty == other.erase() && is_ordered(&ty) => {
            let at_most = say!(lang, "{a} не больше {b}", "{a} is at most {b}");
            vec![at_most, say!(lang, "{a} меньше {b}", "{a} is less than {b}"), differs]
        }
        ty if ty == other.erase() && !matches!(ty, Type::Function(..)) => vec![differs],
        Type::List(item) if *item == other.erase() => {
            let contains = say!(lang, "({a} содержит {b})", "({a} contains {b})");
            vec![say!(lang, "(не {contains})", "(not {contains})"), contains]
        }
        _ => Vec::new(),
    }
}

fn bounds(Operand { source: a, ty }: &Operand, literals: &[f64], lang: Lang) -> Vec<String> {
    let decimal = |number: &f64, scale| BigDecimal::parse(&number_text(*number), scale);
    let can_be_written = |number: &&f64| match ty {
        Type::Number(_) => true,
        Type::Decimal(scale) => decimal(number, *scale).is_some_and(|it| it.narrowed().is_some()),
        Type::BigDecimal(scale) => decimal(number, *scale).is_some(),
        Type::Word(word) => number.fract() == 0.0 && word.admits(**number as i128),
        _ => {
            is_ordered(ty)
                && number.fract() == 0.0
                && (**number >= 0.0 || matches!(ty, Type::BigInteger | Type::SignedExact))
        }
    };
    let mut conditions = Vec::new();
    let counts_from_zero = match ty {
        Type::Number(kind) => kind.is_integral() && !kind.admits(-1.0),
        Type::Word(word) => !word.signed,
        _ => *ty == Type::ExactNatural,
    };
    // A decimal is often a rate, and few rates pass 1.
    let whole = [1.0].iter().filter(|one| ty.places().is_some() && !literals.contains(one));
    for number in literals.iter().chain(whole).filter(can_be_written) {
        let b = number_text(*number);
        conditions.push(say!(lang, "{a} не меньше {b}", "{a} is at least {b}"));
        conditions.push(say!(lang, "{a} больше {b}", "{a} is greater than {b}"));
        // Leaving a count two or three values would mend any claim, and help nobody.
        if !counts_from_zero || *number > 2.0 {
            conditions.push(say!(lang, "{a} не больше {b}", "{a} is at most {b}"));
            conditions.push(say!(lang, "{a} меньше {b}", "{a} is less than {b}"));
        }
        conditions.push(say!(lang, "{a} не равно {b}", "{a} is not equal to {b}"));
    }
    if let Type::Word(word) = ty {
        let (least, greatest) = (word.least(), word.greatest());
        conditions.push(say!(lang, "{a} больше {least}", "{a} is greater than {least}"));
        conditions.push(say!(lang, "{a} меньше {greatest}", "{a} is less than {greatest}"));
    }
    for b in ROUND_BOUNDS.iter().filter(can_be_written).map(|number| number_text(*number)) {
        conditions.push(say!(lang, "{a} не больше {b}", "{a} is at most {b}"));
        if matches!(ty, Type::Number(NumberKind::Any | NumberKind::Integer) | Type::Decimal(_)) {
            conditions.push(say!(
                lang,
                "{a} не меньше -{b} и притом {a} не больше {b}",
                "{a} is at least -{b} and also {a} is at most {b}"
            ));
        }
    }
    conditions
}

/// Zero, and the numbers nearest to the claim.
fn literals(program: &Program, declaration: DeclarationId) -> Vec<f64> {
    let mut numbers = vec![0.0];
    for expr in callgraph::reachable_from(program, declaration) {
        let number = match &program[expr].kind {
            ExprKind::Literal(Literal::Number(number)) => *number,
            ExprKind::Literal(Literal::Integer(integer)) => integer.to_f64().value(),
            ExprKind::Literal(Literal::Decimal { count, scale }) => {
                Decimal { count: *count, scale: *scale }.value().to_f64().value()
            }
            ExprKind::Literal(Literal::BigDecimal(decimal)) => decimal.value().to_f64().value(),
            ExprKind::Literal(Literal::Word(_, value)) => *value as f64,
            _ => continue,
        };
        let is_plain = number.abs() < 1e16 && !number_text(number).contains('e');
        if is_plain && numbers.len() < MOST_LITERALS && !numbers.contains(&number) {
            numbers.push(number);
        }
    }
    numbers
}

/// What the body itself asks about its parameters, and the opposite.
fn tests_of_body(editor: &Editor, program: &Program, declaration: DeclarationId) -> Vec<String> {
    let DeclarationId::Function(function) = declaration else { return Vec::new() };
    let reads_only_params = |test: &ExprId| {
        program.walk(*test).all(|expr| match program[expr].kind {
            ExprKind::Local(slot) => slot.index() < program[function].scope.arity,
            ExprKind::Call { function: callee, .. } => callee != function,
            _ => true,
        })
    };
    let tests = program.walk(program[function].body).filter_map(|expr| match program[expr].kind {
        ExprKind::If { condition, .. } => match &program[condition].kind {
            negation @ ExprKind::Prim { op: Prim::Not, .. } => negation.children().pop(),
            _ => Some(condition),
        },
        _ => None,
    });
    let sources = tests.filter(reads_only_params).map(|test| editor.snippet(program[test].span));
    let both_ways = |test| [format!("({test})"), say!(editor.lang(), "(не ({test}))", "(not ({test}))")];
    sources.filter(|source| !source.contains('\n')).take(MOST_OPERANDS).flat_map(both_ways).collect()
}
