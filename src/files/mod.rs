//! Where sources come from. With `cli` and `serve`, this is all the I/O that there is.

#![allow(clippy::disallowed_methods)]

mod confined;
mod disk;
mod encoding;
mod lines;
mod search;
mod snapshot;
#[cfg(not(target_family = "wasm"))]
mod write;

pub use confined::{Confined, Sandbox, path_between, without_dots};
pub use disk::{
    Disk, has_program_extension, is_source_in, listing, project_root, read_bounded, read_bytes, read_from,
    read_source, reason, unreadable,
};
pub use encoding::{decode, encode_like, has_utf16_bom};
pub use lines::{Line, Lines};
pub use search::{expand, expand_all, is_mask};
pub use snapshot::{Buffers, Snapshot, identity};
#[cfg(not(target_family = "wasm"))]
pub use write::{replace, rewrite, unwritable, write_whole};
