//! Provides the pinned Z3. Verdicts must not depend on what a distribution happens to ship, so pip
//! fetches Z3's own wheel into a per-user directory that outlives `target/`.

#![allow(clippy::disallowed_methods)]

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

/// Must agree with `z3-requirements.txt`; a test compares it with the library that is loaded.
const Z3_VERSION: &str = "5.5.0.0";
/// A directory that already holds the library, for packagers and offline builds.
const LIBRARY_OVERRIDE: &str = "FLANG_Z3_LIB_DIR";

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=z3-requirements.txt");
    if env::var_os("CARGO_FEATURE_Z3").is_none() {
        return ExitCode::SUCCESS;
    }
    println!("cargo::rerun-if-env-changed={LIBRARY_OVERRIDE}");
    println!("cargo::rustc-env=PINNED_Z3_VERSION={Z3_VERSION}");
    match library_directory() {
        Ok(directory) => {
            let directory = directory.display();
            // Fetches the library again if somebody deletes it.
            println!("cargo::rerun-if-changed={directory}");
            println!("cargo::rustc-link-search=native={directory}");
            println!("cargo::rustc-link-arg=-Wl,-rpath,{directory}");
            println!("cargo::metadata=lib_dir={directory}");
            ExitCode::SUCCESS
        }
        Err(problem) => {
            eprintln!("Z3 {Z3_VERSION} is needed, but {problem}");
            eprintln!("To use a copy that you already have, set {LIBRARY_OVERRIDE} to its directory.");
            ExitCode::FAILURE
        }
    }
}

fn library_directory() -> Result<PathBuf, String> {
    if let Some(directory) = env::var_os(LIBRARY_OVERRIDE).map(PathBuf::from) {
        return if directory.is_absolute() && holds_library(&directory) {
            Ok(directory)
        } else {
            Err(format!("{} is not an absolute path to a directory with libz3.", directory.display()))
        };
    }
    let home = data_home()?.join("flang-verify");
    let installed = home.join(format!("z3-{Z3_VERSION}-{}", env::consts::ARCH));
    let directory = installed.join("z3").join("lib");
    if !holds_library(&directory) {
        // Unpacking beside the target and renaming keeps concurrent and interrupted builds safe.
        let staging = home.join(format!("unpacking-{}", std::process::id()));
        let outcome = fetch(&staging).and_then(|()| match fs::rename(&staging, &installed) {
            Err(error) if !holds_library(&directory) => {
                Err(format!("it could not be moved to {} ({error}); remove that.", installed.display()))
            }
            _ => Ok(()),
        });
        let _ = fs::remove_dir_all(&staging);
        outcome?;
    }
    Ok(directory)
}

fn holds_library(directory: &Path) -> bool {
    ["libz3.so", "libz3.dylib"].iter().any(|name| directory.join(name).is_file())
}

/// Not the cache directory: an installed `flang` loads the library from here.
fn data_home() -> Result<PathBuf, String> {
    let absolute = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    absolute("XDG_DATA_HOME")
        .or_else(|| Some(absolute("HOME")?.join(".local/share")))
        .ok_or_else(|| "neither HOME nor XDG_DATA_HOME says where to keep it.".to_owned())
}

fn fetch(target: &Path) -> Result<(), String> {
    let launchers: [&[&str]; 4] = [&["python3", "-m", "pip"], &["python", "-m", "pip"], &["pip3"], &["pip"]];
    let command = |launcher: &[&str]| {
        let mut command = Command::new(launcher[0]);
        command.args(&launcher[1..]);
        command
    };
    let pip = launchers
        .into_iter()
        .find(|launcher| command(launcher).arg("--version").output().is_ok_and(|out| out.status.success()))
        .ok_or("Python's pip, which fetches it, was not found. Install pip (Debian: python3-pip).")?;
    let run = |command: &mut Command| match command.output() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(format!("pip could not fetch it:\n{}", String::from_utf8_lossy(&output.stderr))),
        Err(error) => Err(format!("pip did not start: {error}")),
    };
    let wheel = [
        "--quiet",
        "--no-deps",
        "--only-binary",
        ":all:",
        "--require-hashes",
        "--requirement",
        "z3-requirements.txt",
    ];
    let wheels = target.join("wheels");
    // The user's settings say where packages come from, and must not say where this one goes.
    run(command(pip)
        .arg("download")
        .args(wheel)
        .arg("--dest")
        .arg(&wheels)
        .env("PIP_REQUIRE_VIRTUALENV", "0"))?;
    let mut install = command(pip);
    install
        .args(["--isolated", "install", "--no-compile", "--no-index"])
        .args(wheel)
        .env("PIP_CONFIG_FILE", "/dev/null");
    run(install.arg("--find-links").arg(&wheels).arg("--target").arg(target))?;
    fs::remove_dir_all(&wheels).map_err(|error| format!("{} could not be removed: {error}", wheels.display()))
}
