//! From the text of a flang or Burxt program to the ir of `flang_lang`.

pub mod check;
pub mod syntax;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
