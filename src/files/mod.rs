//! Where sources come from. With `cli` and `serve`, this is all the I/O that there is.

#![allow(clippy::disallowed_methods)]

mod confined;
mod disk;
mod encoding;
mod lines;
mod search;

pub use confined::{Confined, Sandbox, path_between, without_dots};
pub use disk::{
    Disk, has_program_extension, has_source_extension, project_root, read_bounded, read_bytes, read_from,
    read_source, reason, rewrite, unreadable, write_whole,
};
pub use encoding::{decode, encode_like, is_utf16};
pub use lines::{Line, Lines};
pub use search::{expand, expand_all, is_mask};
