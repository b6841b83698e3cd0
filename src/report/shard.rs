//! One of several runs that share the work on the same files.

use std::fmt;
use std::str::FromStr;

use flang_lang::callgraph::CallGraph;
use flang_lang::ir::{DeclarationId, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    number: usize,
    count: usize,
}

impl Shard {
    /// A run of neighbouring declarations, since those tend to call the same functions. The runs are
    /// dealt from another shard for each `file`, so that small files spread too.
    pub fn share(self, program: &Program, file: usize) -> Vec<DeclarationId> {
        let mut declarations = CallGraph::of(program).of_root_file(&[]);
        declarations.sort_by_key(|declaration| (program.span_of(*declaration), *declaration));
        let total = declarations.len();
        let run = (self.number - 1 + file) % self.count;
        declarations[total * run / self.count..total * (run + 1) / self.count].to_vec()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.parse::<u16>().ok().map(usize::from);
        let parts = text.split_once('/').and_then(|(first, second)| number(first).zip(number(second)));
        let shard = parts.map(|(number, count)| Shard { number, count });
        let shard = shard.filter(|it| (1..=it.count).contains(&it.number));
        shard.ok_or("expected I/N with I from 1 to N, such as 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
