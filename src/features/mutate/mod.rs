//! Mutation testing: which small changes to a function do its claims and examples let pass?
//!
//! `edit` lists the changes and makes them, and `print` words them. `slice` cuts out what one function
//! matters to, `samples` makes inputs there, and `judge` finds the fate of each mutant, with the `prover` last.

mod edit;
mod judge;
mod print;
mod prover;
pub mod report;
mod samples;
mod slice;

use flang_kernel::verdict::Input;
use flang_lang::callgraph::{CallGraph, Parts};
use flang_lang::diagnostic::{Bilingual, Lang, Span};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, FunctionId};
use flang_prover::SolverPool;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::driver::Typed;
use edit::Edit;
use judge::Judge;
use slice::FunctionSlice;

/// The mutants of one piece of work share their inputs, which cost about as much as a few mutants do.
const MUTANTS_PER_PIECE: usize = 100;

pub struct Mutant {
    pub function: FunctionId,
    pub change: Change,
    pub fate: Fate,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Change {
    pub kind: &'static str,
    pub span: Span,
    /// Both in the syntax of the file.
    pub before: String,
    pub after: String,
}

pub enum Fate {
    /// `check` would refuse it whatever the function claimed.
    Invalid,
    NoticedByExample,
    NoticedByClaim,
    Unnoticed(Difference),
    NoDifference,
    /// Time ran out first.
    NotTried,
}

/// An admissible input on which the evaluator got different outcomes.
pub struct Difference {
    pub input: Input,
    /// The declarations of the functions in `input` that the program lacks.
    pub helpers: Vec<Bilingual>,
    pub original: Bilingual,
    /// A value, or the error that stopped the run.
    pub mutant: Result<Bilingual, Bilingual>,
    /// Every claim that could notice the mutant is proved of it.
    pub is_proved: bool,
}

/// One change of the source. Burxt's propositions are copied into branches, so it may have several sites.
struct Mutation {
    change: Change,
    edits: Vec<(ExprId, Edit)>,
}

/// The mutants of the root file's functions, in source order. `lang` is that of the file's keywords.
pub fn mutate(
    typed: Typed,
    proved: &FxHashSet<ClaimId>,
    lang: Lang,
    pool: &mut dyn SolverPool,
) -> Vec<Mutant> {
    let program = typed.program;
    let is_own = |id: &FunctionId| program.is_own(DeclarationId::Function(*id)) && !program.is_stand_in(*id);
    let own = program.function_ids().filter(is_own);
    let mutations: Vec<_> = own.map(|id| (id, mutations_of(typed, id, lang))).collect();
    let pieces: Vec<_> = (mutations.iter())
        .flat_map(|(function, all)| all.chunks(MUTANTS_PER_PIECE).map(|some| (*function, some)))
        .collect();
    let call_graph = CallGraph::counting(program, Parts::All);
    let progress = flang_prover::Stage { label: "mutants", total: Some(pieces.len()) };
    let judged = flang_prover::share_out(pool, progress, &pieces, |(function, mutations), mut worker| {
        let slice = FunctionSlice::new(program, &call_graph, proved, *function);
        let original = slice.version(&[]);
        let compiled = original.compile();
        let judge = Judge::new(&slice, &original, &compiled);
        let decide = |Mutation { change, edits }: &Mutation| {
            let fate =
                if (worker.interrupted)() { Fate::NotTried } else { judge.fate_of(edits, &mut worker) };
            Mutant { function: *function, change: change.clone(), fate }
        };
        mutations.iter().map(decide).collect::<Vec<_>>()
    });
    let mut mutants: Vec<_> = judged.into_iter().flatten().collect();
    mutants.sort_by_key(|mutant| mutant.change.span.start);
    mutants
}

fn mutations_of(typed: Typed, function: FunctionId, lang: Lang) -> Vec<Mutation> {
    let printer = print::Printer { program: typed.program, sources: typed.sources, function, lang };
    let mut mutations = Vec::new();
    let mut positions = FxHashMap::default();
    let mut seen = FxHashSet::default();
    for (site, edit) in edit::edits_of(typed.program, function) {
        let Some(change) = printer.change(site, &edit) else { continue };
        let wording = (change.span, change.after.clone());
        // Two edits of one site may come to the same text, and must not be made together.
        if seen.insert((site, change.after.clone())) {
            let position = *positions.entry(wording).or_insert(mutations.len());
            if position == mutations.len() {
                mutations.push(Mutation { change, edits: Vec::new() });
            }
            mutations[position].edits.push((site, edit));
        }
    }
    mutations
}
