//! Bytes in, bytes out. The host adds the parts of a request, calls [`flang_execute`], and reads the two
//! parts of the answer. Every buffer stays owned here, so no pointer is ever taken from the host.
//!
//! After a trap the instance is in no known state, and must be dropped.

// Only for `no_mangle`: there is no unsafe block.
#![allow(unsafe_code)]

use std::cell::RefCell;

thread_local! {
    static REQUEST: RefCell<Vec<Vec<u8>>> = RefCell::default();
    static ANSWER: RefCell<[String; 2]> = RefCell::default();
}

/// Adds a part of `length` bytes to the request, and says where to write them.
#[unsafe(no_mangle)]
pub extern "C" fn flang_add_part(length: usize) -> *mut u8 {
    REQUEST.with_borrow_mut(|parts| {
        let position = parts.len();
        parts.push(vec![0; length]);
        parts[position].as_mut_ptr()
    })
}

/// Answers the request, and forgets it.
#[unsafe(no_mangle)]
pub extern "C" fn flang_execute() {
    drop(ANSWER.take());
    ANSWER.set(flang_verify::wasm::answer(&REQUEST.take()));
}

/// Valid until the next [`flang_execute`].
#[unsafe(no_mangle)]
pub extern "C" fn flang_answer_start(part: usize) -> *const u8 {
    ANSWER.with_borrow(|answer| answer[part].as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn flang_answer_length(part: usize) -> usize {
    ANSWER.with_borrow(|answer| answer[part].len())
}
