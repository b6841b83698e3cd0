//! Every fact that we assert without proof. **Trusted**, and a second solver cannot catch a wrong one, so
//! each is stated in words beside its code and tested against the evaluator.
//!
//! | Module | Facts about | Stated in | Added by |
//! |---|---|---|---|
//! | `lists` | items and lengths, after each list form, map, filter and quantifier | the logic | `encode` |
//! | `text` | splitting, characters and the length in bytes | the logic | `encode` |
//! | `pieces` | the characters and lengths of texts that are joined from a list or split into one | the logic | `encode` |
//! | `existence` | `есть такой` without a witness | the logic | `encode` |
//! | `functions` | function values that fit their type | the logic | `encode` |
//! | `forms` | numerals, digests, sorted lists and joined texts | the logic | `smt` |
//! | `positions` | each operator on texts, by lengths and the codes at positions | the logic | `smt` |
//! | `numbers` | binary64, as integers, as reals and as floats | SMT | `smt` |
//! | `division` | remainders by an unknown divisor | SMT | `smt` |
//! | `quotients` | the order of quotients, and shares of a whole | SMT | `smt` |
//! | `products` | the order of products, and the sign of one of too high a degree | SMT | `smt` |
//! | `bits` | masks and powers of two, on words that are seen as integers | SMT | `smt` |
//! | `scalars` | code points, floors and the range of a word | SMT | `smt` |
//!
//! Each fact is true for all values of its variables, whatever value a call has where it does not return.
//! So which facts are added, and how many, affects only what can be proved.

pub mod bits;
pub mod division;
pub mod existence;
pub mod forms;
pub mod functions;
pub mod lists;
pub mod numbers;
pub mod pieces;
mod polarity;
pub mod positions;
pub mod products;
pub mod quotients;
mod range;
pub mod scalars;
#[cfg(test)]
mod tests;
pub mod text;
