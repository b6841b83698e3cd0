//! Another SMT solver, as a command that is given one file a run.

use std::io::{self, Read, Seek, Write};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use flang_lang::diagnostic::problem::CallProblem;

use crate::features::record::Reply;

const DRIVER: &str = include_str!("ask_cvc5.py");
const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// Starting a solver may take long on a busy machine, whatever a query is allowed.
const TRIAL_PATIENCE: Duration = Duration::from_secs(30);
const MOST_OUTPUT_BYTES: u64 = 1 << 16;
const MOST_SHOWN_CHARS: usize = 200;

/// A false formula with the operators on sequences and bit vectors that old releases of cvc5 lack.
const RECENT_OPERATORS: &str = "(let ((s (seq.++ (seq.unit x) (as seq.empty (Seq Int))))) (and (= x 7) (or \
    (distinct x (ubv_to_int ((_ int_to_bv 8) x))) (distinct x (seq.nth (seq.extract s 0 (seq.len s)) 0)) \
    (distinct 0 (seq.indexof s s 0)) (not (seq.prefixof s s)) (not (seq.contains s s)))))";

pub struct SecondSolver {
    /// A program and its first arguments.
    words: Vec<String>,
}

impl SecondSolver {
    /// By default cvc5, as an executable or as a Python package: the first that reads all our
    /// operators, or else the first that works at all.
    pub fn find(command: Option<&str>) -> Result<Self, CallProblem> {
        let by_shell = command.map(|command| format!("exec {command} \"$1\""));
        let candidates = match &by_shell {
            Some(line) => vec![vec!["sh", "-c", line, "sh"]],
            // `-P` keeps a `cvc5.py` in the directory under review from being taken for the package.
            None => vec![vec!["cvc5"], vec!["python3", "-P", "-c", DRIVER]],
        };
        let mut detail = String::new();
        let mut outdated = None;
        for words in candidates {
            let solver = Self { words: words.into_iter().map(str::to_owned).collect() };
            match ["(< x x)", "(< x 0)"].map(|formula| solver.try_on(formula)) {
                [Reply::Unsatisfiable, Reply::Satisfiable] => {
                    if command.is_some() || solver.try_on(RECENT_OPERATORS) == Reply::Unsatisfiable {
                        return Ok(solver);
                    }
                    outdated.get_or_insert(solver);
                }
                [Reply::Other(said), _] | [_, Reply::Other(said)] => detail = said,
                _ => detail = "unsat, sat".to_owned(),
            }
        }
        outdated.ok_or(CallProblem::NoSecondSolver { command: command.unwrap_or("cvc5").to_owned(), detail })
    }

    fn try_on(&self, formula: &str) -> Reply {
        let script = format!("(set-logic ALL)\n(declare-const x Int)\n(assert {formula})\n(check-sat)\n");
        self.ask(&script, TRIAL_PATIENCE)
    }

    pub fn ask(&self, script: &str, patience: Duration) -> Reply {
        self.run(script, patience).unwrap_or_else(|error| Reply::Other(error.to_string()))
    }

    fn run(&self, script: &str, patience: Duration) -> io::Result<Reply> {
        let mut query = tempfile::Builder::new().suffix(".smt2").tempfile()?;
        query.write_all(script.as_bytes())?;
        let (output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).arg(query.path()).stdin(Stdio::null());
        let mut child = command.stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn()?;
        let started = Instant::now();
        let status = loop {
            match child.try_wait()? {
                Some(status) => break status,
                None if started.elapsed() < patience => thread::sleep(POLL_INTERVAL),
                None => {
                    child.kill()?;
                    return child.wait().map(|_| Reply::Other("timeout".to_owned()));
                }
            }
        };
        let [output, errors] = [output, errors].map(|mut file| {
            let mut bytes = Vec::new();
            let _ = file.rewind().and_then(|()| file.take(MOST_OUTPUT_BYTES).read_to_end(&mut bytes));
            String::from_utf8_lossy(&bytes).trim().to_owned()
        });
        // A solver may report an error in a part of the script and still answer the rest.
        Ok(match output.as_str() {
            "unsat" if status.success() => Reply::Unsatisfiable,
            "sat" if status.success() => Reply::Satisfiable,
            _ => {
                let line = output.lines().next().or(errors.lines().last());
                let said = line.map_or_else(|| status.to_string(), str::to_owned);
                Reply::Other(said.chars().take(MOST_SHOWN_CHARS).collect())
            }
        })
    }
}
