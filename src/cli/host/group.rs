//! A child leads a session of its own, so that whatever it has started can be stopped with it.

// Sessions and signal handlers have no safe interface.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Once;
use std::sync::atomic::{AtomicI32, Ordering};

use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, killpg, raise, sigaction};
use nix::unistd::{Pid, setsid};

/// That of the child that is running, or 0.
static GROUP: AtomicI32 = AtomicI32::new(0);

pub fn spawn(command: &mut Command) -> io::Result<Child> {
    static HANDLERS: Once = Once::new();
    HANDLERS.call_once(pass_signals_on);
    // SAFETY: between fork and exec this makes one system call, and allocates nothing.
    unsafe { command.pre_exec(|| Ok(setsid().map(drop)?)) };
    command.spawn().inspect(|child| GROUP.store(child.id().cast_signed(), Ordering::SeqCst))
}

/// What a child that has ended by itself left running is left alone.
pub fn finish(mut child: Child, has_ended: bool) {
    if !has_ended {
        send(Signal::SIGKILL);
    }
    GROUP.store(0, Ordering::SeqCst);
    _ = child.wait();
}

fn send(signal: Signal) {
    if let group @ 1.. = GROUP.load(Ordering::SeqCst) {
        _ = killpg(Pid::from_raw(group), signal);
    }
}

/// The terminal no longer reaches the child, so what ends us must.
fn pass_signals_on() {
    extern "C" fn pass_on(number: c_int) {
        if let Ok(signal) = Signal::try_from(number) {
            send(signal);
            _ = raise(signal);
        }
    }
    let action = SigAction::new(SigHandler::Handler(pass_on), SaFlags::SA_RESETHAND, SigSet::empty());
    for signal in [Signal::SIGINT, Signal::SIGQUIT, Signal::SIGTERM, Signal::SIGHUP] {
        // SAFETY: the handler reads an atomic and makes system calls that are safe in one.
        unsafe {
            // What is ignored, as under `nohup`, stays so.
            if let Ok(old) = sigaction(signal, &action)
                && matches!(old.handler(), SigHandler::SigIgn)
            {
                _ = sigaction(signal, &old);
            }
        }
    }
}
