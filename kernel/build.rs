//! Points the tests of this crate at the pinned Z3.

#![allow(clippy::disallowed_methods)]

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if let Ok(directory) = std::env::var("DEP_FLANG_Z3_LIB_DIR") {
        println!("cargo::rustc-link-search=native={directory}");
        println!("cargo::rustc-link-arg=-Wl,-rpath,{directory}");
    }
}
