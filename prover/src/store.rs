//! Keys, and entries that show whether they are whole and whose they are.

use std::hash::{Hash, Hasher};
use std::sync::Mutex;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

/// Keeps bytes by key. It may lose or damage any of them, and need not say so.
pub trait Store: Send + Sync {
    /// Tells apart the builds whose verdicts may differ.
    fn build(&self) -> &str;

    fn read(&self, key: &Key) -> Option<Vec<u8>>;

    fn write(&self, key: &Key, entry: &[u8]);

    /// Whether an entry may be from an earlier run, and is then taken on trust.
    fn outlives_run(&self) -> bool {
        true
    }
}

/// Lasts for one run.
#[derive(Default)]
pub struct MemoryStore(Mutex<FxHashMap<Key, Vec<u8>>>);

impl Store for MemoryStore {
    fn build(&self) -> &str {
        ""
    }

    fn read(&self, key: &Key) -> Option<Vec<u8>> {
        self.0.lock().ok()?.get(key).cloned()
    }

    fn write(&self, key: &Key, entry: &[u8]) {
        self.0.lock().into_iter().for_each(|mut entries| _ = entries.insert(*key, entry.to_vec()));
    }

    fn outlives_run(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub [u8; 32]);

/// Collects what [`Hash`] writes, which tells unequal values apart.
pub struct Transcript(Vec<u8>);

impl Hasher for Transcript {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        Sha256::digest(&self.0).iter().take(8).fold(0, |word, byte| word << 8 | u64::from(*byte))
    }
}

impl Key {
    pub fn of(describe: impl FnOnce(&mut Transcript)) -> Key {
        let mut transcript = Transcript(Vec::new());
        describe(&mut transcript);
        Key(Sha256::digest(&transcript.0).into())
    }

    /// Entries are shared only between runs of one build with one solver.
    fn within(&self, store: &dyn Store) -> Key {
        Key::of(|state| (self, store.build(), flang_solver::version()).hash(state))
    }

    fn seal(&self, content: &[u8]) -> [u8; 32] {
        Sha256::new().chain_update(self.0).chain_update(content).finalize().into()
    }
}

pub fn put(store: &dyn Store, key: &Key, value: &impl Serialize) {
    let key = &key.within(store);
    if let Ok(content) = serde_json::to_vec(value) {
        store.write(key, &[&key.seal(&content), content.as_slice()].concat());
    }
}

/// Nothing for an entry that is cut short, altered, or meant for another key.
pub fn get<T: DeserializeOwned>(store: &dyn Store, key: &Key) -> Option<T> {
    let key = &key.within(store);
    let entry = store.read(key)?;
    let (_, content) = entry.split_first_chunk().filter(|(seal, content)| **seal == key.seal(content))?;
    serde_json::from_slice(content).ok()
}
