//! Two pieces of work at once, where the snapshot is large enough to repay a thread.

use std::sync::Mutex;
use std::thread;

const LARGE_SNAPSHOT: usize = 1 << 20;

/// Both run, whether or not a thread can be had.
pub fn alongside<A: Send, B>(
    snapshot_size: usize,
    background: impl FnOnce() -> A + Send,
    foreground: impl FnOnce() -> B,
) -> (A, B) {
    if snapshot_size < LARGE_SNAPSHOT {
        return (background(), foreground());
    }
    // A failed spawn drops its closure, so the work stays here for whoever comes first.
    let waiting = Mutex::new(Some(background));
    let run = || waiting.lock().ok().and_then(|mut waiting| waiting.take()).map(|work| work());
    thread::scope(|scope| {
        let other = thread::Builder::new().spawn_scoped(scope, run);
        let own = foreground();
        let joined =
            other.ok().and_then(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        (joined.or_else(run).expect("one of the two threads took the work"), own)
    })
}
