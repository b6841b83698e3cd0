//! Points the binary at the pinned Z3 that `solver/build.rs` provides.

#![allow(clippy::disallowed_methods)]

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let Ok(directory) = env::var("DEP_FLANG_Z3_LIB_DIR") else { return };
    // A package's own search path comes before its dependencies', so a system Z3 cannot win.
    println!("cargo::rustc-link-search=native={directory}");
    // The benchmarks compare with the `z3` executable that comes with the library.
    println!("cargo::rustc-env=Z3_LIB_DIR={directory}");
    let is_apple = env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple");
    let beside_binary = if is_apple { "@executable_path/../lib" } else { "$ORIGIN/../lib" };
    for path in [&directory, beside_binary] {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{path}");
    }
}
