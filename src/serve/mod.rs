//! Services that speak to other programs over a pair of streams.

mod functions;
pub mod lsp;
mod manual;
pub mod mcp;
mod reviewer;
mod verifier;

pub use functions::{Functions, Proofs};
pub use manual::Manual;
pub use verifier::Verifier;
