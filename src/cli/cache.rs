//! The cache of verdicts on disk: one file an entry, in 256 directories that each keep within a size.
//!
//! A file appears by a rename, so concurrent and killed runs leave whole entries or none. Any failure is
//! a miss, since the cache only saves time.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};
use std::{env, process};

use clap::Args;
use flang_prover::{Key, Store};

use super::settings::variable;

/// Nothing outside this subdirectory is ever written or removed.
const FORMAT: &str = "verdicts-1";
/// For each directory, which makes 256 MiB in all.
const SHELF_BYTES: u64 = 1 << 20;
const ENTRY_BYTES: u64 = SHELF_BYTES / 4;
/// What the smallest file takes on disk.
const BLOCK_BYTES: u64 = 4096;
/// An entry that is read is marked as used, but no more often than this.
const FRESH: Duration = Duration::from_secs(3600);
/// Tells backup programs to pass the directory over.
const TAG: (&str, &str) = ("CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n");

#[derive(Args)]
#[command(next_help_heading = "Cache of verdicts")]
pub struct CacheFlags {
    /// Where to keep it [default: flang-verify in the user's cache directory]
    #[arg(long, global = true, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
    /// Neither read nor write it
    #[arg(long, global = true)]
    no_cache: bool,
}

impl CacheFlags {
    pub fn store(&self) -> Option<Arc<dyn Store>> {
        let is_off = self.no_cache || (self.cache_dir.is_none() && variable("FLANG_NO_CACHE").is_some());
        let chosen = self.cache_dir.clone().or_else(|| variable("FLANG_CACHE_DIR").map(PathBuf::from));
        let directory = chosen.or_else(|| Some(user_caches()?.join("flang-verify"))).filter(|_| !is_off)?;
        Some(Arc::new(Shelves::new(&directory, SHELF_BYTES)))
    }
}

fn user_caches() -> Option<PathBuf> {
    let usual = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    let chosen = variable("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    chosen.or_else(|| Some(env::home_dir().filter(|home| home.is_dir())?.join(usual)))
}

struct Shelves {
    directory: PathBuf,
    shelf_bytes: u64,
    drafts: AtomicU64,
}

impl Shelves {
    fn new(directory: &Path, shelf_bytes: u64) -> Self {
        Self { directory: directory.join(FORMAT), shelf_bytes, drafts: AtomicU64::new(0) }
    }

    /// The directory and the file.
    fn place(&self, key: &Key) -> (PathBuf, PathBuf) {
        let digits: String = key.0.iter().map(|byte| format!("{byte:02x}")).collect();
        let shelf = self.directory.join(&digits[..2]);
        (shelf.clone(), shelf.join(&digits[2..]))
    }

    fn put(&self, key: &Key, entry: &[u8]) -> io::Result<()> {
        let (shelf, path) = self.place(key);
        if !self.directory.is_dir() {
            fs::create_dir_all(&self.directory)?;
            fs::write(self.directory.join(TAG.0), TAG.1)?;
        }
        fs::create_dir_all(&shelf)?;
        self.make_room(&shelf, entry.len() as u64)?;
        let draft =
            path.with_extension(format!("{}-{}", process::id(), self.drafts.fetch_add(1, Ordering::Relaxed)));
        let written = fs::write(&draft, entry).and_then(|()| fs::rename(&draft, &path));
        written.inspect_err(|_| drop(fs::remove_file(&draft)))
    }

    /// Removes what was used longest ago, abandoned drafts included.
    fn make_room(&self, shelf: &Path, needed: u64) -> io::Result<()> {
        let on_disk = |bytes: u64| bytes.max(1).next_multiple_of(BLOCK_BYTES);
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, on_disk(metadata.len()), entry.path()))
        };
        let mut files: Vec<_> = fs::read_dir(shelf)?.flatten().filter_map(describe).collect();
        files.sort();
        let mut used = on_disk(needed);
        for (_, bytes, path) in files.into_iter().rev() {
            used += bytes;
            if used > self.shelf_bytes {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

impl Store for Shelves {
    fn build(&self) -> &str {
        crate::BUILD
    }

    fn read(&self, key: &Key) -> Option<Vec<u8>> {
        let (_, path) = self.place(key);
        // Opening a pipe would wait for ever.
        let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        let (file, mut entry) = (File::open(path).ok()?, Vec::new());
        (&file).take(ENTRY_BYTES).read_to_end(&mut entry).ok()?;
        if metadata.modified().ok().and_then(|used| used.elapsed().ok()).is_none_or(|age| age > FRESH) {
            let _ = file.set_modified(SystemTime::now());
        }
        Some(entry)
    }

    fn write(&self, key: &Key, entry: &[u8]) {
        if entry.len() as u64 <= ENTRY_BYTES {
            let _ = self.put(key, entry);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_shelf_loses_what_was_used_longest_ago() {
        let directory = tempfile::tempdir().unwrap();
        let shelves = Shelves::new(directory.path(), 3 * BLOCK_BYTES);
        let key = |number| Key(std::array::from_fn(|at| if at == 1 { number } else { 0 }));
        for number in 0..3 {
            shelves.write(&key(number), &[number]);
            let written = SystemTime::now() - FRESH * (10 - u32::from(number));
            File::open(shelves.place(&key(number)).1).unwrap().set_modified(written).unwrap();
        }
        assert_eq!(shelves.read(&key(0)), Some(vec![0]));
        shelves.write(&key(3), &[3]);
        let kept: Vec<_> = (0..4).filter(|number| shelves.read(&key(*number)).is_some()).collect();
        assert_eq!(kept, [0, 2, 3]);
    }
}
