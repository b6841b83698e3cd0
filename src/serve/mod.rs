//! Services that speak to other programs over a pair of streams.

pub mod mcp;
mod verifier;

pub use verifier::Verifier;
