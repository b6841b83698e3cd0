//! The host of `flang io`: the only code that carries out an order.

mod failure;
mod files;
mod group;
mod process;

use std::env::{self, VarError};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use clap::Args;
use flang_lang::diagnostic::{Lang, Localize};
use flang_lang::ir::Value;
use flang_lang::ir::print::number_text;

use crate::features::plan::{Answer, Host, Variant};
use failure::Failure;
use files::Files;
use process::Child;

/// Of a file that is read, and of what one child prints.
const MAX_INPUT_MIB: usize = 64;
const MAX_RANDOM_OCTETS: u32 = 65_536;

#[derive(Args)]
#[command(next_help_heading = "What the plan may do")]
pub struct Powers {
    /// Refuse paths that lead outside the directory of the file; children are not confined
    #[arg(long)]
    in_dir: bool,
    /// Refuse to read files and directories
    #[arg(long)]
    no_read: bool,
    /// Refuse to write, make or remove them
    #[arg(long)]
    no_write: bool,
    /// Refuse to run processes
    #[arg(long)]
    no_spawn: bool,
    /// Refuse to read environment variables; children still get them
    #[arg(long)]
    no_env: bool,
    /// Refuse to read the arguments
    #[arg(long)]
    no_args: bool,
    /// Refuse to read the clock
    #[arg(long)]
    no_clock: bool,
    /// Refuse to draw random numbers
    #[arg(long)]
    no_random: bool,
    /// Refuse network orders, which this host lacks anyway
    #[arg(long)]
    no_net: bool,
    /// Refuse screen orders, which this host lacks anyway
    #[arg(long)]
    no_screen: bool,
}

pub struct System<'s> {
    pub powers: &'s Powers,
    /// Of the plan's file, with no link in it. Relative paths and children start here.
    pub directory: PathBuf,
    pub arguments: &'s [String],
    /// How long a child may print nothing.
    pub silence: Duration,
    /// The state of mulberry32, if the run is to be repeatable.
    pub seed: Option<u32>,
    pub lang: Lang,
}

impl Host for System<'_> {
    fn perform(&mut self, order: Variant) -> Answer {
        self.attempt(order).unwrap_or_else(|failure| {
            Answer::new(
                "Order failed",
                [Value::text(&failure.code()), Value::text(&failure.localize(self.lang))],
            )
        })
    }
}

impl System<'_> {
    fn attempt(&mut self, order: Variant) -> Result<Answer, Failure> {
        let powers = self.powers;
        let name = || order.shown_name().to_owned();
        let unless = |is_forbidden, flag| {
            if is_forbidden { Err(Failure::Denied { order: name(), flag }) } else { Ok(()) }
        };
        let files = Files { directory: &self.directory, is_confined: powers.in_dir };
        let reading = || unless(powers.no_read, "--no-read").map(|()| files);
        let writing = || unless(powers.no_write, "--no-write").map(|()| files);
        let child = || {
            unless(powers.no_spawn, "--no-spawn")?;
            Ok(Child::new(&self.directory, order.text("program"), order.texts("arguments"), self.silence))
        };
        match order.name() {
            "Read file" => reading()?.read_text(&order.text("path")),
            "Read octets from file" => Ok(Answer::octets(&reading()?.read(&order.text("path"))?)),
            "List directory" => reading()?.list(&order.text("path")),
            "Write file" => {
                let content = order.text("content");
                writing()?.write(&order.text("path"), content.as_bytes(), content.chars().count())
            }
            "Write octets to file" => {
                let files = writing()?;
                let bytes =
                    order.octets("octets").map_err(|it| Failure::NotAnOctet { number: number_text(it) })?;
                files.write(&order.text("path"), &bytes, bytes.len())
            }
            "Remove file" => writing()?.remove(&order.text("path")),
            "Make temporary directory" => writing()?.make_temporary(&order.text("pattern")),
            "Run process" => child()?.run(),
            "Run process with input" => child()?.with_input(order.text("input")).run(),
            "Run process with limits" => {
                child()?.with_limits(order.number("memory"), order.number("timeout"))?.run()
            }
            "Read environment variable" => {
                unless(powers.no_env, "--no-env").and_then(|()| variable(order.text("name")))
            }
            "Read arguments" => {
                unless(powers.no_args, "--no-args")?;
                Ok(Answer::new("Arguments", [Value::list(self.arguments.iter().map(|it| Value::text(it)))]))
            }
            "Current time" => {
                unless(powers.no_clock, "--no-clock")?;
                let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
                Ok(Answer::new("Clock reading", [Value::Number(since_epoch.as_millis() as f64)]))
            }
            "Random number" => unless(powers.no_random, "--no-random").and_then(|()| self.draw()),
            "Random octets" => {
                unless(powers.no_random, "--no-random").and_then(|()| self.draw_octets(order.number("count")))
            }
            "Show" | "Wait for event" | "Screen size" | "Show page" => {
                unless(powers.no_screen, "--no-screen").and(Err(Failure::NoScreen { order: name() }))
            }
            _ => unless(powers.no_net, "--no-net").and(Err(Failure::NoNetwork { order: name() })),
        }
    }

    fn draw(&mut self) -> Result<Answer, Failure> {
        let (bits, width) = match &mut self.seed {
            Some(state) => (mulberry32(state).into(), 32),
            None => (getrandom::u64().map_err(no_entropy)? >> 11, 53),
        };
        Ok(Answer::new("Drawn", [Value::Number(bits as f64 / (1u64 << width) as f64)]))
    }

    /// They may become keys, so they never come from a seed.
    fn draw_octets(&self, count: f64) -> Result<Answer, Failure> {
        if self.seed.is_some() {
            return Err(Failure::Seeded);
        }
        if count.fract() != 0.0 || !(0.0..=MAX_RANDOM_OCTETS.into()).contains(&count) {
            return Err(Failure::BadCount { count: number_text(count), limit: MAX_RANDOM_OCTETS.into() });
        }
        let mut bytes = vec![0; count as usize];
        getrandom::fill(&mut bytes).map_err(no_entropy)?;
        Ok(Answer::octets(&bytes))
    }
}

fn no_entropy(error: getrandom::Error) -> Failure {
    Failure::NoEntropy { reason: error.to_string() }
}

fn mulberry32(state: &mut u32) -> u32 {
    *state = state.wrapping_add(0x6D2B_79F5);
    let mut bits = (*state ^ *state >> 15).wrapping_mul(*state | 1);
    bits ^= bits.wrapping_add((bits ^ bits >> 7).wrapping_mul(bits | 61));
    bits ^ bits >> 14
}

fn variable(name: String) -> Result<Answer, Failure> {
    if name.is_empty() || name.contains(['=', '\0']) {
        return Err(Failure::BadVariable { name });
    }
    match env::var(&name) {
        Ok(value) => Ok(Answer::new("Environment value", [Value::text(&value)])),
        Err(VarError::NotPresent) => Ok(Answer::bare("No environment variable")),
        Err(VarError::NotUnicode(_)) => Err(Failure::NotText { subject: name }),
    }
}
