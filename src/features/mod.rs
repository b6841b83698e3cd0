//! What is built on checked programs and their verdicts.

pub mod crosscheck;
pub mod facts;
pub mod mutate;
pub mod record;
pub mod repair;
pub mod review;
pub mod schema;
