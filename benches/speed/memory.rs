//! The peak memory of a command together with its child processes, read from Linux's `/proc`.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, io, thread};

use crate::measure::printed;

const INTERVAL: Duration = Duration::from_millis(20);

/// In bytes, and the output of the command, which must exit 0. The kernel's high-water marks of the
/// processes that are alive together are added up, so a peak between two looks is counted too.
pub fn peak(command: &mut Command) -> io::Result<(u64, String)> {
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let root = child.id().into();
    let waiter = thread::spawn(|| child.wait_with_output());
    let mut peak = 0;
    while !waiter.is_finished() {
        peak = peak.max(family_bytes(root, &processes()));
        thread::sleep(INTERVAL);
    }
    let output = waiter.join().map_err(|_| io::Error::other("the waiting thread panicked"))??;
    let text = printed(command, &output, 0)?;
    if peak == 0 { Err(io::Error::other("/proc does not show the process")) } else { Ok((peak, text)) }
}

struct Process {
    id: u64,
    parent: u64,
    peak_bytes: u64,
}

fn processes() -> Vec<Process> {
    let read = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let status = fs::read_to_string(entry.path().join("status")).ok()?;
        let number = |key| status.split_once(key)?.1.split_whitespace().next()?.parse::<u64>().ok();
        Some(Process { id, parent: number("\nPPid:")?, peak_bytes: number("\nVmHWM:")? * 1024 })
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

fn family_bytes(root: u64, all: &[Process]) -> u64 {
    let own = all.iter().filter(|process| process.id == root).map(|process| process.peak_bytes);
    let children = all.iter().filter(|process| process.parent == root);
    own.chain(children.map(|child| family_bytes(child.id, all))).sum()
}
