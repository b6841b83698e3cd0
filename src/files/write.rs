//! Writing a file all at once, so that nobody ever reads half of it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use flang_lang::diagnostic::problem::CallProblem;

/// Has `fill` write a draft beside `path`, and renames it. The draft has the permissions of any new file.
pub fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let directory = path.parent().ok_or(ErrorKind::IsADirectory)?;
    let mut draft =
        tempfile::Builder::new().prefix(".flang-draft-").make_in(directory, |it| File::create_new(it))?;
    fill(draft.as_file_mut())?;
    Ok(draft.persist(path).map(drop)?)
}

/// For a file of our own making. Its directory is created if need be.
pub fn write_whole(path: &Path, text: &str) -> Result<(), CallProblem> {
    let write = || {
        // Renaming would replace a link or a device, where writing through it is meant.
        if fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return fs::write(path, text);
        }
        path.parent().map(fs::create_dir_all).transpose()?;
        replace(path, |draft| draft.write_all(text.as_bytes()))
    };
    write().map_err(|error| unwritable(path, &error))
}

/// For a file that someone has written. A link to it stays a link, and the file keeps its permissions.
pub fn rewrite(path: &Path, bytes: &[u8]) -> Result<(), CallProblem> {
    let write = || {
        let target = fs::canonicalize(path)?;
        let metadata = fs::metadata(&target)?;
        if !metadata.is_file() {
            return Err(ErrorKind::Unsupported.into());
        }
        // Renaming asks only for the directory's permission.
        if metadata.permissions().readonly() {
            return Err(ErrorKind::PermissionDenied.into());
        }
        replace(&target, |draft| {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only the superuser can give a file away, but a member of its group can keep that.
                _ = fchown(&*draft, Some(metadata.uid()), Some(metadata.gid()))
                    .or_else(|_| fchown(&*draft, None, Some(metadata.gid())));
            }
            draft.set_permissions(metadata.permissions())?;
            draft.write_all(bytes)?;
            draft.sync_all()
        })
    };
    write().map_err(|error| unwritable(path, &error))
}

pub fn unwritable(path: &Path, error: &io::Error) -> CallProblem {
    CallProblem::Unwritable { path: path.display().to_string(), detail: error.to_string() }
}
