//! Decisions on JSON facts. No solver is involved: every contract is checked as the functions run.

mod alongside;
mod answer;
mod callee;
mod claim;
mod compare;
mod evaluation;
mod refusal;
mod typing;
mod typo;

use std::fmt::Write;

use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Bilingual, Localize};
use flang_lang::eval::Machine;
use flang_lang::eval::json::{Json, Object, parse_object, with_plain_spaces};

use super::call::{Runner, sha256};
use crate::files::decode;
use alongside::alongside;
use answer::object;
use claim::{Claim, Term, Unparsed};
use evaluation::{Callee, Evaluation};
use refusal::Refusal;

/// What messages call the snapshot.
pub const SNAPSHOT: &str = "--facts";
pub const MAX_SNAPSHOT_MIB: usize = 256;

/// Claims that are ready to be decided on any number of snapshots.
pub struct Question<'p> {
    runner: &'p Runner<'p>,
    /// Each as it was written, and as it was understood.
    claims: Vec<(String, Result<Prepared, Refusal>)>,
}

struct Prepared {
    claim: Claim,
    callees: [Callee; 2],
}

/// The answer for one snapshot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    allowed: bool,
    json: String,
}

impl Decision {
    /// Whether the snapshot was read and every claim holds on it.
    pub fn is_allowed(&self) -> bool {
        self.allowed
    }

    /// The whole answer on one line, as `flang facts` prints it: the reason and the steps for each
    /// claim, and the SHA-256 of the program and of the snapshot.
    pub fn json(&self) -> &str {
        &self.json
    }

    pub(crate) fn into_json(self) -> String {
        self.json
    }

    /// With its line end, so that standard output need not search a large answer for one.
    pub(crate) fn into_line(self) -> String {
        self.json + "\n"
    }
}

impl<'p> Question<'p> {
    pub(crate) fn new(runner: &'p Runner<'p>, claims: impl IntoIterator<Item = String>) -> Self {
        let callee = |term: &Term| {
            let Term::Call { function, .. } = term else { return None };
            Some(callee::find(runner.typed, function))
        };
        let prepare = |text: String| {
            let claim = claim::parse(&text).map_err(|unparsed| match unparsed {
                Unparsed::NoOperator => Refusal::NoOperator,
                Unparsed::Term(text) => Refusal::BadTerm { text },
            });
            (text, claim.map(|claim| Prepared { callees: [&claim.left, &claim.right].map(callee), claim }))
        };
        let mut claims: Vec<_> = claims.into_iter().map(prepare).collect();
        if claims.is_empty() {
            claims.push((String::new(), Err(Refusal::NoClaims)));
        }
        Self { runner, claims }
    }

    /// Decides on `snapshot`, the bytes of one JSON object from fact names to values. This never
    /// fails: whatever is wrong with the snapshot or a claim makes a decision that does not allow.
    pub fn decide(&self, snapshot: &[u8]) -> Decision {
        self.try_decide(snapshot).unwrap_or_else(|problem| self.refuse(&problem, Some(snapshot)))
    }

    /// The hash is that of the facts as one line of JSON.
    pub(crate) fn decide_object(&self, facts: Object) -> Decision {
        let facts = Json::Object(facts);
        let (text, object) = (facts.to_text(), facts.as_object().expect("it was made of one"));
        self.sign(self.answer(Ok(object), text.len()), Some(sha256(&text)))
    }

    /// The error is for a snapshot that is not a JSON object.
    pub(crate) fn try_decide(&self, snapshot: &[u8]) -> Result<Decision, CallProblem> {
        if snapshot.len() > MAX_SNAPSHOT_MIB << 20 {
            return Err(CallProblem::TooLong { flag: SNAPSHOT, limit: MAX_SNAPSHOT_MIB });
        }
        let (hash, draft) = alongside(snapshot.len(), || sha256(snapshot), || self.read_and_answer(snapshot));
        Ok(self.sign(draft?, Some(hash)))
    }

    fn read_and_answer(&self, snapshot: &[u8]) -> Result<Decision, CallProblem> {
        let text = decode(snapshot)
            .map_err(|reason| CallProblem::Unreadable { path: SNAPSHOT.to_owned(), reason })?;
        let respaced;
        let parsed = match parse_object(SNAPSHOT, &text) {
            // Only now, so that clean snapshots are read once.
            Err(CallProblem::BadJson { .. } | CallProblem::JsonTypo { .. }) => {
                respaced = with_plain_spaces(&text);
                parse_object(SNAPSHOT, &respaced)
            }
            parsed => parsed,
        };
        match parsed {
            Ok(facts) => Ok(self.answer(Ok(&facts), snapshot.len())),
            Err(problem @ CallProblem::RepeatedKey { .. }) => Ok(self.refusal(&problem)),
            Err(problem) => Err(problem),
        }
    }

    pub(crate) fn refuse(&self, problem: &CallProblem, snapshot: Option<&[u8]>) -> Decision {
        self.sign(self.refusal(problem), snapshot.map(sha256))
    }

    fn refusal(&self, problem: &CallProblem) -> Decision {
        let problem = Bilingual::from_fn(|lang| format!("{} [{}]", problem.localize(lang), problem.code()));
        self.answer(Err(Refusal::BadSnapshot { problem }), 0)
    }

    fn answer(&self, facts: Result<&Object, Refusal>, size: usize) -> Decision {
        self.runner.with_machine(|machine| self.answer_on(machine, facts, size))
    }

    fn answer_on<'a>(
        &'a self,
        machine: &mut Machine<'a>,
        facts: Result<&'a Object, Refusal>,
        size: usize,
    ) -> Decision {
        let (lang, decoder, sources) = (self.runner.lang, self.runner.decoder(), self.runner.typed.sources);
        // The steps can be large and come late in the text, so what precedes them is inserted afterwards.
        let mut json = String::with_capacity(2048 + 2 * size);
        let mut allowed = facts.is_ok();
        let mut first_head = String::new();
        for (text, prepared) in &self.claims {
            json.extend((!json.is_empty()).then_some(','));
            let start = json.len();
            let outcome = facts.clone().and_then(|facts| {
                let Prepared { claim, callees } = prepared.as_ref().map_err(Refusal::clone)?;
                Evaluation { machine, decoder, sources, facts, size, lang, steps: &mut json }
                    .judge(claim, callees)
            });
            let (holds, status, why) = match outcome {
                Ok((holds, why)) => (holds, if holds { "verified" } else { "refuted" }, why),
                Err(refusal) => {
                    (false, "refused", typo::explain(&refusal, text, facts.as_ref().ok().copied(), lang))
                }
            };
            allowed &= holds;
            let mut head = String::new();
            object(&mut head, |result| _ = result.text("claim", text).flag("holds", holds).text("why", &why));
            let head = format!(r#"{},"steps":["#, &head[..head.len() - 1]);
            if start == 0 {
                first_head = head
            } else {
                json.insert_str(start, &head)
            }
            _ = write!(json, r#"],"status":"{status}"}}"#);
        }
        json.insert_str(0, &format!(r#"{{"ok":{allowed},"results":[{first_head}"#));
        Decision { allowed, json }
    }

    /// Completes a decision with its hashes.
    fn sign(&self, Decision { allowed, mut json }: Decision, hash: Option<String>) -> Decision {
        let facts_hash = hash.map_or("null".to_owned(), |hash| format!(r#""{hash}""#));
        _ = write!(
            json,
            r#"],"programSha256":"{}","factsSha256":{facts_hash}}}"#,
            self.runner.program_hash()
        );
        Decision { allowed, json }
    }
}
