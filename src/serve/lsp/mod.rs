//! The Language Server Protocol.
//!
//! One thread reads messages, one at a time proves, and the caller's does all the rest. That one owns the
//! documents, so an answer always belongs to the text that the editor had when it asked.

mod client;
mod completion;
mod declarations;
mod diagnostics;
mod edits;
mod hints;
mod hover;
mod library;
mod mentions;
mod position;
mod proof;
mod references;
mod requests;
mod server;
#[cfg(test)]
mod tests;
mod transport;
mod typing;
mod uri;
mod workspace;

use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::thread;

use flang_kernel::verdict::Verdicts;
use flang_lang::diagnostic::Lang;
use flang_lang::eval::Limits;
use flang_prover::Observer;

use crate::driver::Module;
use server::{Event, Server};

/// What the server needs of the machine that it runs on.
pub trait Host: Sync {
    /// Finds measures and proves, giving up soon after `cancelled` is set. It leaves no process behind.
    fn prove(&self, module: &mut Module, cancelled: Arc<AtomicBool>, observer: Arc<dyn Observer>)
    -> Verdicts;

    /// A file that an editor can open, with this name and the text of an embedded module.
    fn library_file(&self, name: &Path, text: &str) -> Option<PathBuf>;
}

#[derive(Clone, Copy)]
pub struct Options {
    /// If none was chosen, each document is answered in its own language.
    pub lang: Option<Lang>,
    pub limits: Limits,
}

/// Serves until `exit` or the end of either stream, and says whether `shutdown` came first.
pub fn serve(
    host: &dyn Host,
    options: Options,
    mut input: impl BufRead + Send + 'static,
    mut output: impl Write,
) -> bool {
    let (events, inbox) = mpsc::channel();
    let received = events.clone();
    // Nobody waits for it: after `exit` the input may stay open.
    thread::spawn(move || {
        while let Some(message) = transport::read(&mut input) {
            _ = received.send(Event::Received(message));
        }
        _ = received.send(Event::End);
    });
    thread::scope(|scope| Server::new(host, options, &mut output, events).run(&inbox, scope))
}
