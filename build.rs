//! Points the binary at the pinned Z3 that `solver/build.rs` provides, digests the sources that
//! verdicts depend on, and records where they came from.

#![allow(clippy::disallowed_methods)]

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// What can change a verdict. Two builds that differ in any of these must not share cached ones. A packaged
/// crate has only the lock file, which pins the others.
const SOURCES: [&str; 7] =
    ["solver/src", "stdlib", "lang/src", "frontend/src", "kernel/src", "prover/src", "Cargo.lock"];
/// Set for a binary that is shipped with its Z3, and must not look for it on the builder's paths.
const RELOCATABLE: &str = "FLANG_RELOCATABLE";

fn digest(path: &Path, state: &mut DefaultHasher) {
    (path, fs::read(path).ok()).hash(state);
    let mut inside: Vec<_> =
        fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    inside.sort();
    inside.iter().for_each(|path| digest(path, state));
}

/// For the workflow that `flang init` writes. A build for development records neither, or every commit would outdate it.
fn record_origin() {
    let git = |args: &[&str]| {
        let output = Command::new("git").args(args).output().ok().filter(|it| it.status.success())?;
        Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
    };
    if env::var("PROFILE").is_ok_and(|it| it == "debug") || !Path::new(".git").exists() {
        return;
    }
    let log = git(&["rev-parse", "--git-path", "logs/HEAD"]).filter(|it| Path::new(it).exists());
    log.iter().for_each(|path| println!("cargo::rerun-if-changed={path}"));
    git(&["rev-parse", "HEAD"]).iter().for_each(|commit| println!("cargo::rustc-env=FLANG_COMMIT={commit}"));
    // A runner can reach only a public address, and a name or a token before the host must not get into the binary.
    let origin = git(&["remote", "get-url", "origin"]).unwrap_or_default();
    let address = origin
        .strip_prefix("https://")
        .map(str::to_owned)
        .or_else(|| Some(origin.strip_prefix("git@")?.replacen(':', "/", 1)));
    if let Some(address) = address.as_deref().and_then(|it| it.rsplit('@').next()) {
        println!("cargo::rustc-env=FLANG_ORIGIN=https://{address}");
    }
}

fn main() {
    record_origin();
    println!("cargo::rerun-if-changed=build.rs");
    let mut state = DefaultHasher::new();
    for source in SOURCES.into_iter().filter(|source| Path::new(source).exists()) {
        println!("cargo::rerun-if-changed={source}");
        digest(Path::new(source), &mut state);
    }
    println!("cargo::rustc-env=FLANG_SOURCE_DIGEST={:016x}", state.finish());

    let Ok(directory) = env::var("DEP_FLANG_Z3_LIB_DIR") else { return };
    // A package's own search path comes before its dependencies', so a system Z3 cannot win.
    println!("cargo::rustc-link-search=native={directory}");
    // The benchmarks compare with the `z3` executable that comes with the library.
    println!("cargo::rustc-env=Z3_LIB_DIR={directory}");
    let is_apple = env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple");
    let origin = if is_apple { "@executable_path" } else { "$ORIGIN" };
    // As in an archive, and as in a wheel that is installed beside z3-solver.
    let beside_binary = ["../lib", "../../z3/lib"].map(|path| format!("{origin}/{path}"));
    // The pinned copy comes first, so that no other Z3 in the prefix that we are installed into can win.
    println!("cargo::rerun-if-env-changed={RELOCATABLE}");
    let pinned = env::var_os(RELOCATABLE).is_none_or(|value| value.is_empty()).then_some(directory);
    for path in pinned.into_iter().chain(beside_binary) {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{path}");
    }
}
