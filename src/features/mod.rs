//! What is built on checked programs and their verdicts.

pub mod call;
pub mod commands;
#[cfg(not(target_family = "wasm"))]
pub mod crosscheck;
pub mod facts;
#[cfg(not(target_family = "wasm"))]
pub mod fix;
#[cfg(not(target_family = "wasm"))]
pub mod mutate;
#[cfg(not(target_family = "wasm"))]
pub mod plan;
#[cfg(feature = "wasm")]
pub mod probe;
#[cfg(not(target_family = "wasm"))]
pub mod record;
#[cfg(not(target_family = "wasm"))]
pub mod review;
#[cfg(not(target_family = "wasm"))]
pub mod schema;
#[cfg(not(target_family = "wasm"))]
pub mod wrappers;
