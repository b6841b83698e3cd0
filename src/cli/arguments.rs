//! The flags of commands.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::eval::Limits;

use super::settings::{Settings, Unproven, parse_unproven};
use crate::report::Shard;

#[derive(Args)]
#[command(next_help_heading = "Limits of one evaluation")]
pub struct LimitFlags {
    /// Steps [default: 40000000]
    #[arg(long, global = true, value_name = "N", aliases = ["предел-шагов", "max-steps"])]
    step_limit: Option<u64>,
    /// Calls in progress [default: 20000]
    #[arg(long, global = true, value_name = "N", aliases = ["предел-глубины", "max-depth"])]
    depth_limit: Option<usize>,
    /// Memory kept alive, with K, M, G or T; 0 for no limit [default: 1G]
    #[arg(long, global = true, value_name = "BYTES", alias = "предел-памяти", value_parser = bytes)]
    memory_limit: Option<usize>,
}

impl LimitFlags {
    pub fn to_limits(&self, default: Limits) -> Limits {
        Limits {
            steps: self.step_limit.unwrap_or(default.steps),
            depth: self.depth_limit.unwrap_or(default.depth),
            memory: self.memory_limit.unwrap_or(default.memory),
        }
    }
}

#[derive(Args)]
pub struct Check {
    /// Files, or directories to search
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    /// Skip the prover and the examples; exits 4 on success
    #[arg(long, alias = "быстро", conflicts_with_all = ["proof", "deny_faults"])]
    pub fast: bool,
    /// Print the proof report; exits 3 unless every claim is proved, and every function is shown to return
    #[arg(long, group = "has_json")]
    pub proof: bool,
    /// List the small changes to functions that no claim or example notices; exits 3 if there is one
    #[arg(long, group = "has_json")]
    #[arg(conflicts_with_all = ["fast", "strict", "deny_faults", "claim", "shard", "watch"])]
    #[arg(conflicts_with_all = ["of", "record", "html", "sarif", "markdown"])]
    pub mutate: bool,
    /// Print the report as JSON, one line a file
    #[arg(long, requires = "has_json")]
    pub json: bool,
    /// Indent the JSON
    #[arg(long, requires = "json")]
    pub pretty: bool,
    /// Ignore flang.baseline, and count a module without claims as unproved
    #[arg(long, alias = "строго", requires = "proof")]
    pub strict: bool,
    /// Exit 1 if a function can stop with an error, and 3 if that is not ruled out
    #[arg(long)]
    pub deny_faults: bool,
    /// Prove only the claims of this name, and what they need
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, conflicts_with = "fast")]
    pub claim: Option<String>,
    /// The function whose postcondition it is, if the name repeats
    #[arg(long, value_name = "FUNCTION", allow_hyphen_values = true, requires = "claim")]
    pub of: Option<String>,
    /// Do the Ith of N shares of the work; all N together report what one run would
    #[arg(long, value_name = "I/N", conflicts_with_all = ["fast", "claim"])]
    pub shard: Option<Shard>,
    /// Write the proofs to this directory, for flang recheck
    #[arg(long, value_name = "DIR", requires = "proof", conflicts_with_all = ["claim", "shard", "watch"])]
    pub record: Option<PathBuf>,
    /// Show each claim's time, queries and winning method, on standard error or in the JSON
    #[arg(long, conflicts_with_all = ["fast", "mutate"])]
    pub profile: bool,
    /// Write each query to this directory as SMT-LIB, with an index; the cache is not used
    #[arg(long, value_name = "DIR", conflicts_with_all = ["fast", "mutate"])]
    pub log_queries: Option<PathBuf>,
    /// Check again whenever a file changes, until interrupted
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub reports: super::reports::ReportFlags,
    #[command(flatten)]
    pub budget: Budget,
}

#[derive(Args, Default)]
pub struct Budget {
    /// Multiplies the budgets of the search; 0 leaves only the first pass [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = effort)]
    pub effort: Option<f64>,
    /// Threads, each with a solver [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Stop proving after this long, and report the rest as unproved
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
}

#[derive(Args)]
pub struct Replay {
    pub file: PathBuf,
    /// The name of a postcondition or a proposition
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pub claim: String,
    /// The function whose postcondition it is, if the name repeats
    #[arg(long, value_name = "FUNCTION", allow_hyphen_values = true)]
    pub of: Option<String>,
    /// Which of the claims so named, from 1: the file's own in order, then those of its imports
    #[arg(long, value_name = "N")]
    pub nth: Option<std::num::NonZeroUsize>,
    /// An object from parameter names to flang expressions, such as '{"x": "[1, 2]"}'
    #[arg(long, value_name = "JSON", default_value = "{}")]
    pub input: String,
}

#[derive(Args)]
pub struct Test {
    /// A file, a directory, or a mask with * and ?
    pub target: PathBuf,
    /// Skip the prover and termination; the program must still type-check
    #[arg(long)]
    pub no_check: bool,
    /// Print the results as JSON
    #[arg(long, conflicts_with = "ledger")]
    pub json: bool,
    /// Indent the JSON
    #[arg(long, requires = "json")]
    pub pretty: bool,
    /// Print for each file: examples, passed, failed, own
    #[arg(long)]
    pub ledger: bool,
}

#[derive(Args)]
pub struct Run {
    pub file: PathBuf,
    /// The function to call [default: the statements of a Burxt file]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pub function: Option<String>,
    /// An object from parameter names to JSON values
    #[arg(long, value_name = "JSON", default_value = "{}", requires = "function")]
    pub args: String,
    /// Answer each line of standard input: the arguments of --function, or else {"function": …, "args": …}
    #[arg(long, conflicts_with_all = ["args", "cost"])]
    pub batch: bool,
    /// Refuse a key that names no field
    #[arg(long)]
    pub strict_keys: bool,
    #[command(flatten)]
    pub policy: Policy,
    /// Also print how many steps the call took
    #[arg(long, alias = "цена")]
    pub cost: bool,
}

#[derive(Args)]
pub struct Policy {
    /// Run without proving the claims; they are checked as the program runs
    #[arg(long, alias = "на-веру", conflicts_with = "unproven")]
    trust: bool,
    /// What to do if a claim is unproved or violated: refuse, warn or allow [default: refuse]
    #[arg(long, alias = "недоказанное", value_name = "POLICY", value_parser = parse_unproven)]
    unproven: Option<Unproven>,
}

impl Policy {
    pub fn chosen(&self, settings: &Settings) -> Result<Unproven, CallProblem> {
        match self.trust.then_some(Unproven::Allow).or(self.unproven) {
            Some(policy) => Ok(policy),
            None => Ok(settings.unproven()?.unwrap_or(Unproven::Refuse)),
        }
    }
}

#[derive(Args)]
pub struct Facts {
    pub file: PathBuf,
    /// An array of claims, such as '["«Can ship» of order equals true"]'
    #[arg(long, value_name = "JSON")]
    pub claims: String,
    /// A file with one JSON object; - is standard input [default: no facts]
    #[arg(long, value_name = "FILE")]
    pub facts: Option<PathBuf>,
    /// Read one snapshot a line, from --facts or standard input, and answer each as it arrives
    #[arg(long, conflicts_with = "pretty")]
    pub batch: bool,
    /// Refuse a key that names no field
    #[arg(long)]
    pub strict_keys: bool,
    /// The same as --step-limit
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// Indent the JSON
    #[arg(long)]
    pub pretty: bool,
}

#[derive(Args)]
pub struct Fuzz {
    /// Files, or directories to search
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    /// Repeats an earlier run [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// New admissible inputs for each function and proposition [default: 200, or no limit with --time]
    #[arg(long, value_name = "N")]
    pub cases: Option<usize>,
    /// Stop after about this long in all
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time: Option<Duration>,
    /// Threads, each with a solver [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Take only the I-th of N parts of the work, counting from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<(u64, u64)>,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    /// Also write them as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Replay the failures saved here first, and save new ones
    #[arg(long, value_name = "DIR")]
    pub corpus: Option<PathBuf>,
}

#[derive(Args)]
pub struct Service {
    /// Serve the Model Context Protocol on standard input and output
    #[arg(long)]
    pub mcp_mode: bool,
    /// Read imports only from under this directory [default: the project's top]
    #[arg(long, value_name = "DIR", requires = "mcp_mode")]
    pub root: Option<PathBuf>,
    /// Read no imports from disk
    #[arg(long, requires = "mcp_mode", conflicts_with = "root")]
    pub no_files: bool,
    /// Also offer the tool flang_review
    #[arg(long, requires = "mcp_mode")]
    pub with_review: bool,
    /// Also offer the tool flang_docs, which searches the library and the manual
    #[arg(long, requires = "mcp_mode")]
    pub with_docs: bool,
}

#[derive(Args)]
pub struct Ast {
    pub file: PathBuf,
    /// Indent the JSON
    #[arg(long)]
    pub pretty: bool,
}

#[derive(Args)]
pub struct Tokens {
    #[arg(required_unless_present = "keyword", conflicts_with = "keyword")]
    pub file: Option<PathBuf>,
    /// Say whether this phrase is a keyword
    #[arg(long, value_name = "PHRASE")]
    pub keyword: Option<String>,
    /// Print the tokens as JSON
    #[arg(long)]
    pub json: bool,
    /// Print them as indented JSON
    #[arg(long)]
    pub pretty: bool,
}

fn effort(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|factor| (0.0..=1000.0).contains(factor)).ok_or("0 … 1000")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds < 1e9);
    seconds.map(Duration::from_secs_f64).ok_or("60, 0.5, …")
}

fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let parsed = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    parsed.filter(|(index, count)| (1..=*count).contains(index)).ok_or("I/N, 1 ≤ I ≤ N")
}

fn bytes(text: &str) -> Result<usize, &'static str> {
    let mut units = ["K", "M", "G", "T"].into_iter().zip(1..);
    let upper = text.to_uppercase();
    let scaled = units.find_map(|(unit, at)| Some((upper.strip_suffix(unit)?, 1024usize.saturating_pow(at))));
    let (digits, unit) = scaled.unwrap_or((&upper, 1));
    match digits.parse::<usize>() {
        Ok(0) => Ok(usize::MAX),
        Ok(count) => Ok(count.saturating_mul(unit)),
        Err(_) => Err("N, NK, NM, NG, NT"),
    }
}
