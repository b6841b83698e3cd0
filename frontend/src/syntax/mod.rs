//! Text to trees. Parsing never fails as a whole: it returns what it could read, and diagnostics.

pub mod burxt;
pub mod flang;
pub mod tree;
