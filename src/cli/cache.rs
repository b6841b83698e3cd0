//! The cache of verdicts on disk: one file an entry, in 256 buckets, which are directories that each keep within a size.
//!
//! A file appears by a rename, so concurrent and killed runs leave whole entries or none. Any failure is
//! a miss, since the cache only saves time.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use clap::Args;
use flang_prover::{Key, Store};

use super::settings::variable;
use crate::files;

/// Nothing outside this subdirectory is ever written or removed.
const FORMAT: &str = "verdicts-1";
/// For each bucket, which makes 256 MiB in all.
const BUCKET_BYTES: u64 = 1 << 20;
const ENTRY_BYTES: u64 = BUCKET_BYTES / 4;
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
        Some(Arc::new(DiskCache::new(&directory, BUCKET_BYTES)))
    }
}

fn user_caches() -> Option<PathBuf> {
    let usual = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    let chosen = variable("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    chosen.or_else(|| Some(env::home_dir().filter(|home| home.is_dir())?.join(usual)))
}

struct DiskCache {
    directory: PathBuf,
    bucket_bytes: u64,
}

impl DiskCache {
    fn new(directory: &Path, bucket_bytes: u64) -> Self {
        Self { directory: directory.join(FORMAT), bucket_bytes }
    }

    /// The bucket and the file.
    fn place(&self, key: &Key) -> (PathBuf, PathBuf) {
        let digits = data_encoding::HEXLOWER.encode(&key.0);
        let bucket = self.directory.join(&digits[..2]);
        (bucket.clone(), bucket.join(&digits[2..]))
    }

    fn put(&self, key: &Key, entry: &[u8]) -> io::Result<()> {
        let (bucket, path) = self.place(key);
        if !self.directory.is_dir() {
            fs::create_dir_all(&self.directory)?;
            fs::write(self.directory.join(TAG.0), TAG.1)?;
        }
        fs::create_dir_all(&bucket)?;
        self.make_room(&bucket, entry.len() as u64)?;
        files::replace(&path, |draft| draft.write_all(entry))
    }

    /// Removes what was used longest ago, abandoned drafts included.
    fn make_room(&self, bucket: &Path, needed: u64) -> io::Result<()> {
        let on_disk = |bytes: u64| bytes.max(1).next_multiple_of(BLOCK_BYTES);
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, on_disk(metadata.len()), entry.path()))
        };
        let mut entries: Vec<_> = fs::read_dir(bucket)?.flatten().filter_map(describe).collect();
        entries.sort();
        let mut used = on_disk(needed);
        for (_, bytes, path) in entries.into_iter().rev() {
            used += bytes;
            if used > self.bucket_bytes {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

impl Store for DiskCache {
    fn build(&self) -> &str {
        crate::BUILD
    }

    fn read(&self, key: &Key) -> Option<Vec<u8>> {
        let (_, path) = self.place(key);
        // Opening a pipe would wait for ever.
        let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        let file = File::open(path).ok()?;
        let mut entry = Vec::new();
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
    fn a_full_bucket_loses_what_was_used_longest_ago() {
        let directory = tempfile::tempdir().unwrap();
        let cache = DiskCache::new(directory.path(), 3 * BLOCK_BYTES);
        let key = |number| Key(std::array::from_fn(|at| if at == 1 { number } else { 0 }));
        for number in 0..3 {
            cache.write(&key(number), &[number]);
            let written = SystemTime::now() - FRESH * (10 - u32::from(number));
            File::open(cache.place(&key(number)).1).unwrap().set_modified(written).unwrap();
        }
        assert_eq!(cache.read(&key(0)), Some(vec![0]));
        cache.write(&key(3), &[3]);
        let kept: Vec<_> = (0..4).filter(|number| cache.read(&key(*number)).is_some()).collect();
        assert_eq!(kept, [0, 2, 3]);
    }
}
