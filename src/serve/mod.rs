//! Services that speak to other programs over a pair of streams.

mod functions;
pub mod lsp;
pub mod mcp;
mod reviewer;
mod verifier;

pub use functions::{Functions, Proofs};
pub use verifier::Verifier;
