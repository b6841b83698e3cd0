//! The findings of a run, each with a name that outlasts moved lines, a new layout and translated keywords.

use std::collections::BTreeMap;
use std::path::Path;

use flang_kernel::verdict::{ClaimStatus, Fault, FaultStatus, Verdicts};
use flang_lang::diagnostic::{Sources, Span};
use flang_lang::ir::print::number_text;
use flang_lang::ir::{Arithmetic, ClaimId, ExprId, ExprKind, FunctionId, Imperative, Literal, Prim, Program};
use flang_stdlib::LibraryModule;
use rustc_hash::FxHashSet;

use super::{Baseline, Kind};

/// How many of the names and numbers in its operands tell one fault from another.
const NAMED_OPERANDS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Subject {
    Claim(ClaimId),
    /// By its place in the source, since lowering may copy an expression.
    Fault {
        span: Span,
        /// An operation and the check of its result's type have one place.
        is_of_type: bool,
        function: FunctionId,
    },
    Termination(FunctionId),
}

impl Subject {
    pub fn of_fault(program: &Program, fault: &Fault) -> Subject {
        let site = &program[fault.site];
        Subject::Fault {
            span: site.span,
            is_of_type: matches!(site.kind, ExprKind::Refine { .. }),
            function: fault.function,
        }
    }
}

/// Something that keeps `check --proof` from being green, and that a baseline may accept.
pub struct Finding {
    pub subject: Subject,
    pub kind: Kind,
    pub span: Span,
    pub(super) of: Option<String>,
    pub(super) name: Option<String>,
}

impl Finding {
    pub fn of_claim(program: &Program, claim: ClaimId, is_violated: bool) -> Finding {
        let clause = program.claim(claim);
        let function = claim.declaration().as_function();
        Finding {
            subject: Subject::Claim(claim),
            kind: if is_violated { Kind::Violated } else { Kind::Open },
            span: clause.span,
            of: function.map(|id| program.stored_name(program[id].name).to_owned()),
            name: Some(program.stored_name(clause.name).to_owned()),
        }
    }
}

pub fn findings(program: &Program, verdicts: &Verdicts) -> Vec<Finding> {
    let name_of = |function: FunctionId| program.stored_name(program[function].name).to_owned();
    let unproved = verdicts.claims.iter().filter(|verdict| !verdict.is_proved());
    let claims = unproved
        .map(|it| Finding::of_claim(program, it.claim, matches!(it.status, ClaimStatus::Violated(_))));
    let mut faults = BTreeMap::new();
    for fault in &verdicts.faults {
        let kind = match fault.status {
            FaultStatus::Impossible(_) => continue,
            FaultStatus::Reachable { .. } => Kind::Fault,
            FaultStatus::Unknown => Kind::PossibleFault,
        };
        let subject = Subject::of_fault(program, fault);
        let finding = faults.entry(subject).or_insert_with(|| Finding {
            subject,
            kind,
            span: program[fault.site].span,
            of: Some(name_of(fault.function)),
            name: Some(site_name(program, fault.function, fault.site)),
        });
        finding.kind = finding.kind.min(kind);
    }
    let cycles = verdicts.nonterminating.iter().map(|function| Finding {
        subject: Subject::Termination(*function),
        kind: Kind::MayNotEnd,
        span: program[*function].span,
        of: Some(name_of(*function)),
        name: None,
    });
    claims.chain(faults.into_values()).chain(cycles).collect()
}

/// Such as `times: price, count`.
fn site_name(program: &Program, function: FunctionId, site: ExprId) -> String {
    if let ExprKind::Prim { op: Prim::Assert, args } = &program[site].kind
        && let ExprKind::Literal(Literal::Text(name)) = &program[args[1]].kind
    {
        return format!("assert: {name}");
    }
    let named = |name| Some(program.stored_name(name).to_owned());
    let word = |expr: ExprId| match &program[expr].kind {
        ExprKind::Local(slot) => named(program[function].scope.locals[slot.index()].name),
        ExprKind::Field { constructor, position, .. } => named(program[*constructor].fields[*position].name),
        ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. } => {
            named(program[*function].name)
        }
        ExprKind::Literal(Literal::Number(number)) => Some(number_text(*number)),
        ExprKind::Literal(Literal::Integer(integer)) => Some(integer.to_string()),
        ExprKind::Literal(Literal::Word(_, value)) => Some(value.to_string()),
        _ => None,
    };
    let operation = match program[site].kind {
        ExprKind::Prim { op, .. } => operation_name(op),
        ExprKind::Call { .. } | ExprKind::FunctionValue { .. } => "call",
        ExprKind::Exists { .. } => "there is",
        ExprKind::While { .. } => "while",
        _ => "type",
    };
    let words: Vec<_> = program.walk(site).filter_map(word).take(NAMED_OPERANDS).collect();
    if words.is_empty() { operation.to_owned() } else { format!("{operation}: {}", words.join(", ")) }
}

/// These words are stored in users' baselines, and must not change.
fn operation_name(op: Prim) -> &'static str {
    match op {
        Prim::Arithmetic(Arithmetic::Add) => "plus",
        Prim::Arithmetic(Arithmetic::Subtract) => "minus",
        Prim::Arithmetic(Arithmetic::Multiply) => "times",
        Prim::Arithmetic(Arithmetic::Divide) => "divided by",
        Prim::Arithmetic(Arithmetic::Remainder) => "modulo",
        Prim::Round(_) | Prim::RoundQuotient(_) => "round",
        Prim::Shift(_) => "shift",
        Prim::Head => "head",
        Prim::Tail => "tail",
        Prim::Item | Prim::Imperative(Imperative::Item | Imperative::Store | Imperative::Byte) => "item",
        Prim::Character => "char",
        Prim::Substring => "substring",
        Prim::Split => "split",
        Prim::CharacterCode => "character code",
        Prim::CharacterByCode => "character by code",
        Prim::ToNumber | Prim::ToWord(_) | Prim::FromDigits => "conversion",
        _ => "condition",
    }
}

/// The library functions in whose own bodies a fault is not ruled out. The tests hold the library to its
/// baseline, so no other has one.
pub fn library_faults(program: &Program, sources: &Sources) -> FxHashSet<FunctionId> {
    if program.library.is_empty() {
        return FxHashSet::default();
    }
    let Ok(baseline) = Baseline::parse(Path::new("/"), flang_stdlib::BASELINE) else {
        unreachable!("the tests read the library's baseline")
    };
    let is_listed = |function: &FunctionId| {
        let name = program.stored_name(program[*function].name);
        let module = || LibraryModule::with_text(sources.text(program[*function].span.file));
        let mut namesakes = baseline.entries.iter().filter(|entry| entry.of.as_deref() == Some(name));
        namesakes.any(|entry| module().is_some_and(|module| module.file == entry.file))
    };
    program.library.iter().filter_map(|declaration| declaration.as_function()).filter(is_listed).collect()
}
