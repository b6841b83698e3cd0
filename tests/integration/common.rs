//! Running the real binary, cut off from the settings of whoever runs the tests.

use std::path::{Path, PathBuf};
use std::process::Command;

pub const FLANG: &str = env!("CARGO_BIN_EXE_flang");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Output {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let code = output.status.code().unwrap_or_else(|| panic!("{command:?}: {}", output.status));
        Output { code, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{self}"))
    }
}

impl std::fmt::Display for Output {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "exit {}\n--- stdout\n{}--- stderr\n{}", self.code, self.stdout, self.stderr)
    }
}

/// `program`, with `flang` on its path.
pub fn isolated(program: &str, directory: &Path) -> Command {
    let mut command = Command::new(program);
    let path = format!("{}:{}", Path::new(FLANG).parent().unwrap().display(), std::env::var("PATH").unwrap());
    command.current_dir(directory).env_clear().env("PATH", path).env("HOME", "/nonexistent");
    // What a slow machine prints meanwhile is no part of any result.
    command.env("FLANG_NO_PROGRESS", "1");
    command
}

pub fn flang_in(directory: impl AsRef<Path>, args: &[&str]) -> Output {
    Output::of(isolated(FLANG, directory.as_ref()).args(args))
}

/// A temporary directory of files.
pub struct Project(tempfile::TempDir);

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn flang(&self, args: &[&str]) -> Output {
        flang_in(self.path(), args)
    }
}

/// Runs `flang` with `input` on its standard input.
pub fn flang_fed(directory: impl AsRef<Path>, args: &[&str], input: impl AsRef<[u8]>) -> Output {
    let project = Project::new(&[]);
    project.write("input", input);
    let input = std::fs::File::open(project.path().join("input")).unwrap();
    Output::of(isolated(FLANG, directory.as_ref()).args(args).stdin(input))
}

/// A directory for `PYTHONPATH`, installed once for each version of the `requirements` file.
pub fn installed_by_pip(requirements: &str, name: &str) -> PathBuf {
    let requirements = Path::new(ROOT).join(requirements);
    let (wanted, directory) =
        (std::fs::read(&requirements).unwrap(), Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    let receipt = directory.join("installed.txt");
    if std::fs::read(&receipt).ok().as_ref() != Some(&wanted) {
        let _ = std::fs::remove_dir_all(&directory);
        let pip = ["-m", "pip", "install", "--quiet", "--target"];
        let output = Output::of(
            Command::new("python3").args(pip).arg(&directory).arg("--requirement").arg(&requirements),
        );
        assert_eq!(output.code, 0, "{output}");
        std::fs::write(receipt, wanted).unwrap();
    }
    directory
}
