//! `flang fix`.

use std::path::{Path, PathBuf};

use clap::Args;
use flang_kernel::verdict::Remedy;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Bilingual, Diagnostic, Sources};
use similar::TextDiff;

use super::arguments::Budget;
use super::solver::Solvers;
use super::{Context, Outcome, console, refuse};
use crate::baseline::{Finder, Listing};
use crate::driver::Examination;
use crate::features::fix::{Draft, FileFix, Fixer, Imports, Selection};
use crate::files::{self, Disk};
use crate::report::{Criteria, Findings, Status, find_claims, one_line, unquoted};

#[derive(Args)]
pub struct Fix {
    /// Files, or directories to search
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Write nothing; print the changes as a patch, and exit 1 if there are any
    #[arg(long)]
    diff: bool,
    /// Repair only the claims of this name, even if an ordinary input breaks them; may be repeated
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    claim: Vec<String>,
    /// The function whose postcondition it is, if the name repeats
    #[arg(long, value_name = "FUNCTION", allow_hyphen_values = true, requires = "claim")]
    of: Option<String>,
    /// Apply only repairs of this kind: type, precondition or claim [default: the first that passes]
    #[arg(long, value_name = "KIND", value_parser = parse_kind)]
    kind: Option<Remedy>,
    #[command(flatten)]
    budget: Budget,
}

fn parse_kind(text: &str) -> Result<Remedy, &'static str> {
    match text {
        "type" => Ok(Remedy::NarrowerType),
        "precondition" => Ok(Remedy::Precondition),
        "claim" => Ok(Remedy::Qualification),
        _ => Err("type, precondition, claim"),
    }
}

/// A file that may be edited.
struct File {
    path: PathBuf,
    /// As it is on the disk.
    bytes: Vec<u8>,
    text: String,
}

impl File {
    fn read(path: &Path) -> Result<File, CallProblem> {
        let unreadable = |reason| CallProblem::Unreadable { path: path.display().to_string(), reason };
        let bytes = files::read_bytes(path).map_err(unreadable)?;
        let text = files::decode(&bytes).map_err(unreadable)?.into_owned();
        Ok(File { path: path.to_owned(), bytes, text })
    }

    fn write(&mut self, text: &str) -> Result<(), CallProblem> {
        // Proving takes a while, and someone may have saved it meanwhile.
        if File::read(&self.path)?.bytes != self.bytes {
            let reason = Bilingual::new("файл изменился во время работы fix", "it has changed while fix ran");
            return Err(CallProblem::Unreadable { path: self.path.display().to_string(), reason });
        }
        let bytes = files::encode_like(&self.bytes, text);
        files::rewrite(&self.path, &bytes)?;
        self.bytes = bytes;
        self.text = text.to_owned();
        Ok(())
    }

    fn patch(&self, text: &str) -> String {
        let name = one_line(&self.path.display().to_string());
        let bom = if self.bytes.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
        let [old, new] = [&self.text, text].map(|it| format!("{bom}{it}"));
        TextDiff::from_lines(&old, &new).unified_diff().header(&name, &name).to_string()
    }
}

/// Goes on after a file that fails, and exits as the worst one does.
pub fn execute(command: &Fix, context: &Context) -> Outcome {
    let solvers = Solvers::within(&command.budget, context).required()?;
    let names = command.claim.iter().map(|name| unquoted(name)).collect();
    let selection = Selection { names, of: command.of.as_deref().map(unquoted), kind: command.kind };
    let mut status = Status::Done;
    let mut draft = Draft::new(context.lang);
    let mut files = Vec::new();
    for path in files::expand_all(&command.paths)? {
        match File::read(&path) {
            Ok(_) if draft.text(&path).is_some() => {}
            Ok(file) => {
                draft.insert(&path, &file.text);
                files.push(file);
            }
            Err(problem) => status = status.max(refuse(problem, context.lang)),
        }
    }
    let given: Vec<_> = files.iter().map(|file| file.path.clone()).collect();
    if let Some(unknown) = unknown_claim(&selection, &draft, &given) {
        console::diagnostics([&unknown], &Sources::default(), context.lang_without_module());
        return Ok(Status::NotJudged);
    }
    let imports = Imports::around(&given, &draft)?;
    files.sort_by_cached_key(|file| imports.position(&file.path));

    let mut run = Run { command, context, solvers, selection, draft, files, imports };
    for position in 0..run.files.len() {
        status = status.max(run.fix_file(position).unwrap_or_else(|problem| refuse(problem, context.lang)));
    }
    for file in &run.files {
        if let Some(text) = run.draft.text(&file.path).filter(|text| *text != file.text) {
            console::bytes(file.patch(text));
            status = status.max(Status::Rejected);
        }
    }
    Ok(status)
}

/// The error for the first name that none of `paths` has. A file that does not type-check may have any.
fn unknown_claim(selection: &Selection, draft: &Draft, paths: &[PathBuf]) -> Option<Diagnostic> {
    let mut missing: Vec<_> = selection.names.iter().map(|name| (name, None)).collect();
    for path in paths.iter().take_while(|_| !selection.names.is_empty()) {
        let module = draft.load(path).ok()?;
        let typed = module.typed()?;
        let program = typed.program;
        let named: Vec<_> = typed.claims().filter(|claim| selection.is_named(program, *claim)).collect();
        missing.retain(|(name, _)| named.iter().all(|it| !program.is_called(program.claim(*it).name, name)));
        for (name, error) in &mut missing {
            *error = find_claims(program, name, selection.of.as_deref()).err();
        }
    }
    let (name, error) = missing.into_iter().next()?;
    let detail = Bilingual::from_fn(|lang| {
        say!(
            lang,
            "утверждения «{name}» нет в названных файлах: назовите файл, в котором оно записано",
            "the claim «{name}» is not in the files that are named: name the file that declares it"
        )
    });
    Some(error.unwrap_or_else(|| Diagnostic::error(CallProblem::Usage { detail }, None)))
}

struct Run<'r> {
    command: &'r Fix,
    context: &'r Context,
    solvers: Solvers,
    selection: Selection,
    draft: Draft,
    /// An importer comes after what it imports.
    files: Vec<File>,
    imports: Imports,
}

impl Run<'_> {
    fn fix_file(&mut self, position: usize) -> Outcome {
        let path = &self.files[position].path.clone();
        let baseline = Listing::find(&mut Finder::new(&Disk), &self.draft.load(path)?.linked.sources)?;
        let importers = &self.imports.importers_of(path);
        let limits = self.context.limits;
        let Run { selection, draft, solvers, .. } = self;
        let fix = solvers
            .with_prover(|prover| Fixer { prover, selection, limits, draft, path, importers }.fix())??;
        let lang = self.context.lang.unwrap_or(fix.module.linked.lang);
        let lines = fix.lines(lang);
        if self.command.diff {
            lines.iter().for_each(console::err);
        } else {
            self.save()?;
            console::lines(lines);
        }

        let FileFix { module, verdicts, falls_short, .. } = fix;
        let examination = Examination::after_proving(&module, verdicts, limits, baseline.as_ref());
        let findings = Findings::new(examination, Criteria::default());
        // Under `--diff` the positions may be those of a text that nobody has.
        if self.files.iter().all(|file| self.draft.text(&file.path) == Some(&file.text)) {
            console::diagnostics(&findings.diagnostics, &module.linked.sources, lang);
        }
        if !self.command.diff {
            console::out(findings.closing_line(lang, true));
        }
        Ok(findings.status().max(if falls_short { Status::Unproved } else { Status::Done }))
    }

    /// Importers first, since a caller that asks more of its own inputs is accepted without its callee's change.
    /// After a failure the draft is again what is on the disk.
    fn save(&mut self) -> Result<(), CallProblem> {
        let draft = &self.draft;
        let saved = self.files.iter_mut().rev().try_for_each(|file| {
            draft.text(&file.path).filter(|text| *text != file.text).map_or(Ok(()), |text| file.write(text))
        });
        self.files.iter().for_each(|file| self.draft.insert(&file.path, &file.text));
        saved
    }
}
