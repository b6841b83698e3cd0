//! Evaluation on symbolic values: every branch is taken, and the results are merged.

use flang_lang::ir::{DeclarationId, FunctionId, Prim, with_stack};
use rustc_hash::{FxHashMap, FxHashSet};

use super::circuit::Bit;
use super::heap::{Case, Heap, Sym};
use crate::ProgramContext;
use crate::counterexample::oracle::Oracle;

const MOST_NESTED_CALLS: usize = 3000;
/// How many consequences of one branch condition are remembered.
const MOST_CONSEQUENCES: usize = 100;
const WORK_BETWEEN_POLLS: u64 = 20_000;

/// The work allowed was spent, or the search was interrupted.
pub struct Spent;

pub type Outcome<T = Sym> = Result<T, Spent>;

/// When a computation does not give its value.
#[derive(Clone, Copy)]
pub struct Failure {
    /// The program stops with an error.
    pub fault: Bit,
    /// We did not follow the program to its end.
    pub cut: Bit,
}

impl Failure {
    pub const NEVER: Failure = Failure { fault: Bit::FALSE, cut: Bit::FALSE };
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Routine {
    Function(FunctionId),
    /// A built-in form that walks a list.
    Primitive(Prim),
}

/// One call. It knows nothing of its caller's branches, so its result serves every caller.
#[derive(Default)]
pub struct Frame {
    pub locals: Vec<Sym>,
    /// What holds in the current branch.
    known: FxHashSet<Bit>,
}

pub struct Runner<'a> {
    pub context: ProgramContext<'a>,
    pub heap: Heap<'a>,
    pub frame: Frame,
    /// Of the current branch, so far.
    pub failure: Failure,
    pub equalities: FxHashMap<(Sym, Sym), Bit>,
    results: FxHashMap<(Routine, Vec<Sym>), (Sym, Failure)>,
    /// For each function, its calls in progress that were made under an undecided condition.
    speculative_calls: Vec<usize>,
    nesting: usize,
    most_work: u64,
    next_poll: u64,
    interrupted: &'a dyn Fn() -> bool,
}

impl<'a> Runner<'a> {
    pub fn new<'o: 'a>(oracle: &Oracle<'o>, heap: Heap<'a>, most_work: u64) -> Self {
        let Oracle { context, interrupted, .. } = *oracle;
        Runner {
            context,
            heap,
            frame: Frame::default(),
            failure: Failure::NEVER,
            equalities: FxHashMap::default(),
            results: FxHashMap::default(),
            speculative_calls: vec![0; context.program.functions.len()],
            nesting: 0,
            most_work,
            next_poll: 0,
            interrupted,
        }
    }

    pub fn tick(&mut self) -> Outcome<()> {
        self.heap.work += 1;
        if self.heap.work >= self.next_poll {
            if self.heap.work >= self.most_work || (self.interrupted)() {
                return Err(Spent);
            }
            self.next_poll = self.most_work.min(self.heap.work + WORK_BETWEEN_POLLS);
        }
        Ok(())
    }

    pub fn fault(&mut self) -> Sym {
        self.failure.fault = Bit::TRUE;
        Sym::NONE
    }

    pub fn cut(&mut self) -> Sym {
        self.failure.cut = Bit::TRUE;
        Sym::NONE
    }

    pub fn fail_if(&mut self, guard: Bit, failure: Failure) {
        let circuit = &mut self.heap.circuit;
        let fault = circuit.and(guard, failure.fault);
        let cut = circuit.and(guard, failure.cut);
        self.failure.fault = circuit.or(self.failure.fault, fault);
        self.failure.cut = circuit.or(self.failure.cut, cut);
    }

    /// Gives the frame the variables of `declaration`.
    pub fn bind(&mut self, declaration: DeclarationId, args: &[Sym]) {
        self.frame.locals = args.to_vec();
        self.frame.locals.resize(self.context.program.scope(declaration).locals.len(), Sym::NONE);
    }

    pub fn call(&mut self, function: FunctionId, args: &[Sym]) -> Outcome {
        let is_speculative =
            !self.frame.known.is_empty() && !self.context.termination.descends_structurally(function);
        let is_known = || self.results.contains_key(&(Routine::Function(function), args.to_vec()));
        // A branch that no input takes can recurse for ever.
        if is_speculative
            && self.speculative_calls[function.index()] > self.heap.bounds.depth + 2
            && !is_known()
        {
            return Ok(self.cut());
        }
        self.speculative_calls[function.index()] += usize::from(is_speculative);
        let result = self.once(Routine::Function(function), args, |runner| {
            runner.bind(DeclarationId::Function(function), args);
            runner.evaluate(runner.context.program[function].body)
        });
        self.speculative_calls[function.index()] -= usize::from(is_speculative);
        result
    }

    /// Calls `run` in a frame of its own, unless `callee` has had these arguments before.
    pub fn once(&mut self, callee: Routine, args: &[Sym], run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.tick()?;
        let key = (callee, args.to_vec());
        let (result, failure) = match self.results.get(&key) {
            Some(known) => *known,
            None if args.contains(&Sym::NONE) => return Ok(Sym::NONE),
            None if self.nesting > MOST_NESTED_CALLS => return Ok(self.cut()),
            None => {
                // A call that leads back to itself does not return.
                self.results.insert(key.clone(), (Sym::NONE, Failure { cut: Bit::TRUE, ..Failure::NEVER }));
                let caller = std::mem::take(&mut self.frame);
                self.nesting += 1;
                let outcome = self.apart(run)?;
                self.nesting -= 1;
                self.frame = caller;
                self.results.insert(key, outcome);
                outcome
            }
        };
        self.fail_if(Bit::TRUE, failure);
        Ok(result)
    }

    /// The result of `body`, and how it alone can fail.
    pub fn apart(&mut self, body: impl FnOnce(&mut Self) -> Outcome) -> Outcome<(Sym, Failure)> {
        let outer = std::mem::replace(&mut self.failure, Failure::NEVER);
        let result = with_stack(|| body(self))?;
        Ok((result, std::mem::replace(&mut self.failure, outer)))
    }

    /// The cases of `value` that the current branch leaves possible.
    pub fn possible(&mut self, value: Sym) -> Vec<Case> {
        let cases = self.heap.cases(value);
        let known = &self.frame.known;
        self.heap.work += cases.len() as u64;
        match cases.iter().find(|case| known.contains(&case.guard)) {
            Some(case) => vec![case.clone()],
            None => cases.iter().filter(|case| !known.contains(&!case.guard)).cloned().collect(),
        }
    }

    /// A scalar without the cases that the current branch rules out. This is what ends a recursion on
    /// a number. Other values stay whole, so that calls on them are shared.
    pub fn narrowed(&mut self, value: Sym) -> Sym {
        let is_open_scalar = |cases: &[Case]| cases.len() > 1 && cases.iter().all(|it| it.parts.is_empty());
        let count = match self.heap.ready_cases(value) {
            Some(cases) if !self.frame.known.is_empty() && is_open_scalar(cases) => cases.len(),
            _ => return value,
        };
        let possible = self.possible(value);
        if possible.len() == count { value } else { self.heap.union(possible) }
    }

    /// Runs `body` for each case of `value`.
    pub fn split(&mut self, value: Sym, mut body: impl FnMut(&mut Self, &Case) -> Outcome) -> Outcome {
        let cases = self.possible(value);
        let guards: Vec<_> = cases.iter().map(|case| case.guard).collect();
        self.branch(&guards, |runner, at| body(runner, &cases[at]))
    }

    /// Runs `body` for the position of each of `guards`, exactly one of which holds.
    pub fn branch(&mut self, guards: &[Bit], mut body: impl FnMut(&mut Self, usize) -> Outcome) -> Outcome {
        self.tick()?;
        if guards.len() == 1 {
            return with_stack(|| body(self, 0));
        }
        let mut options = Vec::new();
        for (at, guard) in guards.iter().enumerate() {
            let others = guards.iter().filter(|other| *other != guard).map(|other| !*other);
            let (learnt, is_possible) = self.assume(others.take(MOST_CONSEQUENCES).chain([*guard]).collect());
            if is_possible {
                let (result, failure) = self.apart(|runner| body(runner, at))?;
                self.fail_if(*guard, failure);
                options.push((*guard, result));
            }
            learnt.iter().for_each(|bit| _ = self.frame.known.remove(bit));
        }
        Ok(self.heap.merge(options))
    }

    /// Gives the bits that are news, and whether they agree with what was known.
    fn assume(&mut self, mut pending: Vec<Bit>) -> (Vec<Bit>, bool) {
        let mut learnt = Vec::new();
        while let Some(bit) = pending.pop() {
            self.heap.work += 1;
            if bit == Bit::FALSE || self.frame.known.contains(&!bit) {
                return (learnt, false);
            }
            if self.frame.known.insert(bit) {
                learnt.push(bit);
                if learnt.len() < MOST_CONSEQUENCES {
                    pending.extend(self.heap.circuit.implied_by(bit));
                }
            }
        }
        (learnt, true)
    }
}
