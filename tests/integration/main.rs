//! The tests of the `flang` binary, and of the shape of its source. They are one program, so that they are linked once.

#![allow(clippy::disallowed_methods, clippy::unwrap_used)]

mod attention;
mod baseline;
mod burxt;
mod cache;
mod cli;
mod common;
mod docs;
mod explain;
mod explanations;
mod facts;
mod fix;
mod format;
mod fuzz;
mod green;
mod init;
mod input;
mod language;
mod layers;
mod library;
mod limits;
mod lsp;
mod mcp;
mod mutate;
mod names;
mod profile;
mod records;
mod repairs;
mod reports;
mod review;
mod search;
mod tools;
mod types;
mod verdicts;
