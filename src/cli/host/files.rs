//! The orders about files and directories.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flang_lang::ir::Value;

use super::{Failure, MAX_INPUT_MIB};
use crate::features::plan::Answer;

/// How many random characters follow the pattern of a temporary directory.
const RANDOM_CHARACTERS: usize = 6;

#[derive(Clone, Copy)]
pub struct Files<'f> {
    pub directory: &'f Path,
    pub is_confined: bool,
}

impl Files<'_> {
    pub fn read(self, path: &str) -> Result<Vec<u8>, Failure> {
        let limit = MAX_INPUT_MIB << 20;
        let mut bytes = Vec::new();
        let read = File::open(self.locate(path)?)
            .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
        match read {
            Ok(length) if length > limit => {
                Err(Failure::TooLong { path: path.to_owned(), limit: MAX_INPUT_MIB })
            }
            Ok(_) => Ok(bytes),
            Err(error) => Err(Failure::Read { path: path.to_owned(), reason: error.to_string() }),
        }
    }

    pub fn read_text(self, path: &str) -> Result<Answer, Failure> {
        let text =
            String::from_utf8(self.read(path)?).map_err(|_| Failure::NotText { subject: path.to_owned() })?;
        Ok(Answer::new("Read", [Value::text(&text)]))
    }

    pub fn write(self, path: &str, bytes: &[u8], count: usize) -> Result<Answer, Failure> {
        fs::write(self.locate(path)?, bytes)
            .map_err(|error| Failure::Write { path: path.to_owned(), reason: error.to_string() })?;
        Ok(Answer::new("Written", [Value::Number(count as f64)]))
    }

    pub fn list(self, path: &str) -> Result<Answer, Failure> {
        let failure = |error: io::Error| Failure::List { path: path.to_owned(), reason: error.to_string() };
        let names = fs::read_dir(self.locate(path)?).map_err(failure)?.map(|entry| {
            let name = entry.map_err(failure)?.file_name().into_string();
            name.map_err(|name| Failure::NotText { subject: name.display().to_string() })
        });
        let mut names = names.collect::<Result<Vec<_>, _>>()?;
        names.sort();
        Ok(Answer::new("Listed", [Value::list(names.iter().map(|name| Value::text(name)))]))
    }

    /// A link is removed, and not what it leads to.
    pub fn remove(self, path: &str) -> Result<Answer, Failure> {
        let full = self.full(path)?;
        self.confine(full.parent().filter(|_| full.file_name().is_some()).unwrap_or(&full), path)?;
        let remove =
            |kind: fs::Metadata| if kind.is_dir() { fs::remove_dir(&full) } else { fs::remove_file(&full) };
        // Without its last slash, the name of a link does not stand for the directory behind it.
        let removed = fs::symlink_metadata(full.components().as_path()).and_then(remove);
        removed.map_err(|error| Failure::Remove { path: path.to_owned(), reason: error.to_string() })?;
        Ok(Answer::bare("Removed"))
    }

    pub fn make_temporary(self, pattern: &str) -> Result<Answer, Failure> {
        self.full(pattern)?;
        let (parent, prefix) = pattern.split_at(pattern.rfind('/').map_or(0, |slash| slash + 1));
        let inside = self.directory.join(parent);
        self.confine(&inside, pattern)?;
        let made = tempfile::Builder::new().prefix(prefix).rand_bytes(RANDOM_CHARACTERS).tempdir_in(inside);
        let made = made
            .map_err(|error| Failure::Temporary { pattern: pattern.to_owned(), reason: error.to_string() })?
            .keep();
        let name = made.file_name().unwrap_or_default().display();
        Ok(Answer::new("Made", [Value::text(&format!("{parent}{name}"))]))
    }

    fn full(self, path: &str) -> Result<PathBuf, Failure> {
        if path.is_empty() { Err(Failure::EmptyPath) } else { Ok(self.directory.join(path)) }
    }

    fn locate(self, path: &str) -> Result<PathBuf, Failure> {
        let full = self.full(path)?;
        self.confine(&full, path).map(|()| full)
    }

    /// The system resolves the part that exists. What follows it is at most one new name, or else the order fails. A
    /// link that leads nowhere is refused, since writing to it would make a file wherever it points.
    fn confine(self, full: &Path, path: &str) -> Result<(), Failure> {
        let existing = || full.ancestors().find(|it| it.symlink_metadata().is_ok());
        let is_inside = || {
            existing().and_then(|it| it.canonicalize().ok()).is_some_and(|it| it.starts_with(self.directory))
        };
        if !self.is_confined || is_inside() {
            Ok(())
        } else {
            Err(Failure::Outside { path: path.to_owned() })
        }
    }
}
