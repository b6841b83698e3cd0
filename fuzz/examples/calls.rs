//! Prints generated programs with calls of their functions, a line of JSON each. `python/tests/test_agreement.py`
//! puts them to the binary, to Python and to WebAssembly.

use clap::Parser;
use flang_fuzz::{draw, imperative, program, whole};
use flang_verify::testbed::sample_calls;
use proptest::strategy::ValueTree;
use serde_json::{Value, json};

const CALLS_PER_FUNCTION: usize = 8;

#[derive(Parser)]
struct Arguments {
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = 150)]
    programs: u64,
}

fn main() {
    let Arguments { seed, programs } = Arguments::parse();
    for index in 0..programs {
        let (path, text) = match index % 3 {
            0 => (Some("main.flang"), draw(&program::programs(), seed, index).current()),
            1 => (Some("main.bx"), draw(&imperative::programs(), seed, index).current()),
            _ => (None, draw(&whole::programs(), seed, index).current()),
        };
        let files = path.map_or_else(|| whole::files(&text), |path| vec![(path, &*text)]);
        let calls = sample_calls(&files, CALLS_PER_FUNCTION, seed + index);
        let by_path: Value = files.iter().copied().collect();
        println!("{}", json!({ "path": files[0].0, "files": by_path, "calls": calls }));
    }
}
