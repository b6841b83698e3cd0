//! The shape of the source: which crate may depend on which, and that imports form no cycle.

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use serde_json::Value;

use crate::common::{Output, Project, ROOT};
use imports::Crate;

/// Each of our crates, with those of them that it may depend on.
const LAYERS: [(&str, &[&str]); 10] = [
    ("solver", &[]),
    ("stdlib", &[]),
    ("lang", &[]),
    ("frontend", &["lang", "stdlib"]),
    ("kernel", &["lang", "solver"]),
    ("prover", &["kernel", "lang", "solver"]),
    ("verify", &["frontend", "kernel", "lang", "prover", "solver", "stdlib"]),
    ("fuzz", &["solver", "verify"]),
    ("wasm", &["verify"]),
    ("python", &["verify"]),
];

/// The crates of the workspace, as Cargo reads their manifests.
fn packages() -> Vec<Value> {
    let metadata = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Output::of(Command::new(env!("CARGO")).args(metadata).current_dir(ROOT));
    output.json()["packages"].as_array().unwrap().clone()
}

fn short_name(package: &Value) -> Option<&str> {
    package["name"].as_str()?.strip_prefix("flang-")
}

/// The cycles among the children of any one module, each as the imports that form it. A child stands for all that is
/// below it. The files of one folder may import each other, except at the top of the crate.
fn cycles(root: &Path) -> Vec<Vec<String>> {
    let source = Crate::read(root);
    let imports = source.imports();
    let mut graphs = BTreeMap::<_, DiGraphMap<&[String], BTreeSet<String>>>::new();
    for (from, to) in &imports {
        let shared = from.iter().zip(to).take_while(|(one, other)| one == other).count();
        // A module's own file is a node beside its children.
        let [one, other] = [from, to].map(|module| &module[..module.len().min(shared + 1)]);
        let graph = graphs.entry(&from[..shared]).or_default();
        let mut reasons = graph.remove_edge(one, other).unwrap_or_default();
        reasons.insert(format!("{} -> {}", from.join("::"), to.join("::")));
        graph.add_edge(one, other, reasons);
    }
    let mut found = Vec::new();
    for (parent, graph) in graphs {
        for members in tarjan_scc(&graph) {
            let has_folder = members.iter().any(|member| *member != parent && source.is_folder(member));
            if members.len() > 1 && (parent.len() == 1 || has_folder) {
                let edges = graph
                    .all_edges()
                    .filter(|(one, other, _)| [one, other].iter().all(|it| members.contains(it)));
                found.push(edges.flat_map(|(_, _, reasons)| reasons.first().cloned()).collect());
            }
        }
    }
    found
}

#[test]
fn each_crate_depends_only_on_those_below_it() {
    let packages = packages();
    assert_eq!(packages.len(), LAYERS.len());
    for package in &packages {
        let name = short_name(package).unwrap();
        let (_, allowed) = LAYERS.iter().find(|(layer, _)| *layer == name).unwrap();
        let dependencies =
            package["dependencies"].as_array().unwrap().iter().filter(|it| it["kind"] != "dev");
        for dependency in dependencies {
            let Some(other) = short_name(dependency) else { continue };
            assert!(allowed.contains(&other), "{name} depends on {other}");
        }
    }
}

#[test]
fn no_import_cycle_joins_two_folders_or_two_top_level_modules() {
    let mut found = BTreeMap::new();
    for package in packages() {
        let targets = package["targets"].as_array().unwrap();
        let library = targets.iter().find(|it| it["kind"][0].as_str().unwrap().ends_with("lib")).unwrap();
        found.insert(package["name"].to_string(), cycles(Path::new(library["src_path"].as_str().unwrap())));
    }
    found.retain(|_, cycles| !cycles.is_empty());
    assert!(found.is_empty(), "{found:#?}");
}

/// `a::x` imports `a::y::inner` and `b`, and `added` goes at the end of one of the files.
fn cycles_with(file: &str, added: &str) -> Vec<Vec<String>> {
    let files = [
        ("lib.rs", "mod a; mod b; pub use a::X as Exported;"),
        ("a/mod.rs", "pub mod x; pub mod y; pub use x::X; pub use x::deep::*;"),
        ("a/x.rs", "pub mod deep; use super::y::{self, inner::Y}; pub struct X(crate::b::B);"),
        ("a/x/deep.rs", "pub fn globbed() {}"),
        ("a/y/mod.rs", "pub mod inner; mod other;"),
        ("a/y/inner.rs", "pub struct Y(super::other::Other);"),
        ("a/y/other.rs", "pub struct Other;"),
        ("b.rs", "pub struct B;"),
    ];
    let project = Project::new(&[]);
    for (name, text) in files {
        project.write(name, [text, if name == file { added } else { "" }].concat());
    }
    cycles(&project.path().join("lib.rs"))
}

#[test]
fn a_cycle_is_found_however_it_is_written() {
    for (file, added, import) in [
        ("b.rs", "use crate::a::x::X;", "crate::b -> crate::a::x"),
        ("b.rs", "use super::{a::{y::inner::Y as Z}};", "crate::b -> crate::a::y::inner"),
        ("b.rs", "fn f() { vec![crate::a::x::X::new()]; }", "crate::b -> crate::a::x"),
        ("b.rs", "use crate::Exported;", "crate::b -> crate::a::x"),
        ("b.rs", "pub use crate::a::X;", "crate::b -> crate::a::x"),
        ("b.rs", "#[cfg(not(test))] use crate::a::X;", "crate::b -> crate::a::x"),
        (
            "b.rs",
            "#[cfg(test)] mod tests {} mod inline { use super::super::a::X; }",
            "crate::b::inline -> crate::a::x",
        ),
        ("a/y/other.rs", "use crate::a::X;", "crate::a::y::other -> crate::a::x"),
        ("a/y/other.rs", "use crate::a; fn f() { a::globbed() }", "crate::a::y::other -> crate::a::x::deep"),
        ("a/y/mod.rs", "fn f(_: super::X) {}", "crate::a::y -> crate::a::x"),
    ] {
        let found = cycles_with(file, added);
        assert!(matches!(&found[..], [cycle] if cycle.iter().any(|it| it == import)), "{added}: {found:?}");
    }
}

#[test]
fn tests_comments_strings_and_the_files_of_one_folder_make_no_cycle() {
    for (file, added) in [
        ("b.rs", ""),
        ("b.rs", "#[cfg(test)] mod tests { use crate::a::X; }"),
        ("b.rs", "#[cfg(all(test, unix))] #[allow(unused)] use crate::a::{X, y};"),
        ("b.rs", "/// See [`crate::a::X`].\nconst S: &str = \"use crate::a::X;\"; // crate::a::X"),
        ("a/y/other.rs", "use super::inner::Y;"),
    ] {
        assert_eq!(cycles_with(file, added), Vec::<Vec<String>>::new(), "{added}");
    }
}

/// The compiler cannot guard these two: each must be public, and takes its argument on trust.
#[test]
fn what_the_kernel_cannot_check_has_one_caller() {
    let mentioning = |name: &str| {
        let folders =
            ["lang", "frontend", "kernel", "prover", ""].map(|it| Path::new(ROOT).join(it).join("src"));
        let files = folders.iter().flat_map(walkdir::WalkDir::new).map(|entry| entry.unwrap().into_path());
        let sources =
            files.filter(|path| path.extension() == Some("rs".as_ref()) && !path.ends_with("tests.rs"));
        let found = sources.filter(|path| std::fs::read_to_string(path).unwrap().contains(name));
        let relative = found.map(|path| path.strip_prefix(ROOT).unwrap().display().to_string());
        Vec::from_iter(relative.collect::<BTreeSet<_>>())
    };
    assert_eq!(
        mentioning("assume_cached"),
        ["kernel/src/rules/mod.rs", "kernel/src/rules/theorem.rs", "prover/src/cache/entry.rs"]
    );
    assert_eq!(mentioning("analyse_with"), ["kernel/src/rules/descent.rs", "lang/src/termination/mod.rs"]);
}
