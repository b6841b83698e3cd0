//! Bytes in, bytes out. The host adds the parts of a request, calls [`flang_execute`], and reads the two
//! parts of the answer. Every buffer stays owned here, so no pointer is ever taken from the host.
//!
//! After a trap the instance is in no known state, and must be dropped.

// Only for `no_mangle`: there is no unsafe block.
#![allow(unsafe_code)]

use std::cell::RefCell;

use flang_verify::{Rule, wasm};

thread_local! {
    static REQUEST: RefCell<Vec<Vec<u8>>> = RefCell::default();
    static ANSWER: RefCell<[String; 2]> = RefCell::default();
    static RULE: RefCell<Option<Rule>> = RefCell::default();
}

/// The first part of the answer is the error, and is empty if there is none.
fn answer_with(work: impl FnOnce(&[Vec<u8>]) -> Result<String, String>) {
    drop(ANSWER.take());
    ANSWER
        .set(work(&REQUEST.take()).map_or_else(|error| [error, String::new()], |text| [String::new(), text]));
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
    ANSWER.set(wasm::answer(&REQUEST.take()));
}

/// Makes the program of the request the one rule of this instance.
#[unsafe(no_mangle)]
pub extern "C" fn flang_load_rule() {
    answer_with(|parts| {
        RULE.set(Some(wasm::load(parts)?));
        Ok(String::new())
    });
}

/// Traps unless a rule is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn flang_ask_rule() {
    answer_with(|parts| RULE.with_borrow(|rule| wasm::ask(rule.as_ref().expect("a rule is loaded"), parts)));
}

/// Valid until the next request is answered.
#[unsafe(no_mangle)]
pub extern "C" fn flang_answer_start(part: usize) -> *const u8 {
    ANSWER.with_borrow(|answer| answer[part].as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn flang_answer_length(part: usize) -> usize {
    ANSWER.with_borrow(|answer| answer[part].len())
}
