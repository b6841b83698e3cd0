//! What a program declares, with its types resolved and its constants folded. No body is looked at here.

mod constant;
pub mod declarations;
pub mod failure;
pub mod ty;

pub use declarations::Declarations;
pub use failure::Lowered;
pub use ty::Ty;

/// The function that the statements outside all others become.
pub const MAIN: &str = "main";
pub const EFFECTS: [&str; 6] = ["files", "commands", "clock", "input", "network", "model"];
