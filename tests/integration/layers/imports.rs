//! Which module of a crate names something of which, read from the tokens of its sources.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The segments of a path. That of a module starts with `crate`.
pub type Segments = Vec<String>;

const DEFINING_WORDS: [&str; 7] = ["struct", "enum", "trait", "type", "fn", "const", "static"];

#[derive(Default)]
struct Module {
    /// It has no file of its own.
    is_inline: bool,
    defined: BTreeSet<String>,
    /// Each name that a `use` binds, or `*`, with its path as written.
    bound: Vec<(String, Segments)>,
    /// The paths that it mentions, as written.
    mentioned: BTreeSet<Segments>,
}

#[derive(Default)]
pub struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    /// Leaves out what is compiled only for tests.
    pub fn read(root: &Path) -> Crate {
        let mut source = Crate::default();
        source.scan(&["crate".to_owned()], root.parent().unwrap(), tokens_of(root));
        source
    }

    pub fn is_folder(&self, module: &[String]) -> bool {
        self.0
            .iter()
            .any(|(other, it)| other.len() > module.len() && other.starts_with(module) && !it.is_inline)
    }

    /// Pairs of a module and another that defines something which it mentions.
    pub fn imports(&self) -> BTreeSet<(Segments, Segments)> {
        let of_module = |(from, module): (&Segments, &Module)| {
            let targets = module.mentioned.iter().filter_map(|path| self.resolve(from, path));
            targets.filter(|to| to != from).map(|to| (from.clone(), to)).collect::<Vec<_>>()
        };
        self.0.iter().flat_map(of_module).collect()
    }

    /// The module that defines what `path` means in `module`. `None` if that is not of this crate.
    fn resolve(&self, module: &[String], path: &[String]) -> Option<Segments> {
        let [first, rest @ ..] = path else { return Some(module.to_vec()) };
        let child = [module, &path[..1]].concat();
        let here = &self.0[module];
        match first.as_str() {
            "crate" => self.resolve(&module[..1], rest),
            "super" => self.resolve(&module[..module.len() - 1], rest),
            "self" => self.resolve(module, rest),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest),
            _ => match here.bound.iter().find(|(name, target)| name == first && target[0] != *first) {
                Some((_, target)) => self.resolve(module, &[target, rest].concat()),
                None if here.defined.contains(first) => Some(module.to_vec()),
                None => {
                    // A glob of an enum's variants brings no item, and its head would be sought among the globs again.
                    let is_of_module = |glob: &Segments| {
                        ["crate", "super"].contains(&glob[0].as_str())
                            || self.0.contains_key(&[module, &glob[..1]].concat())
                    };
                    let globs = here.bound.iter().filter(|(name, glob)| name == "*" && is_of_module(glob));
                    let mut sources = globs.filter_map(|(_, glob)| self.resolve(module, glob));
                    sources.find(|source| self.0[source].defined.contains(first))
                }
            },
        }
    }

    /// `directory` is where the files of the children of `module` are.
    fn scan(&mut self, module: &[String], directory: &Path, stream: TokenStream) {
        self.0.entry(module.to_vec()).or_default();
        let tokens = Vec::from_iter(stream);
        let word = |at: usize| tokens.get(at).map(TokenTree::to_string).unwrap_or_default();
        let words: Vec<_> = (0..tokens.len())
            .map(|at| if is_group(&tokens[at]) { String::new() } else { word(at) })
            .collect();
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let previous = words[..at].last().map_or("", String::as_str);
            let here = self.0.get_mut(module).unwrap();
            at += match token {
                TokenTree::Group(_) if previous == "#" && is_for_tests(&word(at)) => {
                    item_length(&tokens[at..])
                }
                // The path in `pub(super)` names nothing.
                TokenTree::Group(_) if previous == "pub" => 1,
                TokenTree::Group(group) => {
                    self.scan(module, directory, group.stream());
                    1
                }
                TokenTree::Ident(ident) if ident == "mod" => {
                    self.scan_child(module, directory, &words[at + 1], &tokens[at + 2]);
                    3
                }
                TokenTree::Ident(ident) if ident == "use" && words[at + 1] != "<" => {
                    let length = words[at..].iter().position(|it| it == ";").unwrap();
                    let is_public =
                        previous == "pub" || words[..at].ends_with(&["pub".to_owned(), String::new()]);
                    for (name, path) in use_tree(&[], &tokens[at + 1..at + length]) {
                        // To pass on what a child defines is not yet to use it.
                        if !is_public || ["crate", "super"].contains(&path[0].as_str()) {
                            here.mentioned.insert(path.clone());
                        }
                        here.bound.push((name, path));
                    }
                    length
                }
                TokenTree::Ident(_) if DEFINING_WORDS.contains(&previous) => {
                    here.defined.insert(words[at].clone());
                    1
                }
                TokenTree::Ident(_)
                    if previous != "." || words[..at].ends_with(&[".", "."].map(String::from)) =>
                {
                    let mut path = vec![words[at].clone()];
                    while let [one, two, next, ..] = &words[at + 3 * path.len() - 2..]
                        && [one, two] == [":", ":"]
                    {
                        path.push(next.clone());
                    }
                    let length = 3 * path.len() - 2;
                    // A lone name in lower case is most often a variable, and may be spelt like a module.
                    let is_call = tokens.get(at + 1).is_some_and(is_group);
                    let is_bound = here.bound.iter().any(|(name, _)| *name == path[0]);
                    if path.len() > 1 || path[0].starts_with(char::is_uppercase) || (is_call && is_bound) {
                        here.mentioned.insert(path);
                    }
                    length
                }
                _ => 1,
            };
        }
    }

    fn scan_child(&mut self, parent: &[String], directory: &Path, name: &str, body: &TokenTree) {
        let child = [parent, &[name.to_owned()]].concat();
        let directory = directory.join(name);
        let files = [directory.with_extension("rs"), directory.join("mod.rs")];
        let stream = match body {
            TokenTree::Group(group) => group.stream(),
            _ => tokens_of(files.iter().find(|file| file.exists()).unwrap()),
        };
        self.0.entry(child.clone()).or_default().is_inline = is_group(body);
        self.scan(&child, &directory, stream);
    }
}

fn tokens_of(file: &Path) -> TokenStream {
    std::fs::read_to_string(file).unwrap().parse().unwrap()
}

fn is_group(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(_))
}

fn is_for_tests(attribute: &str) -> bool {
    let attribute = attribute.replace(' ', "");
    ["[cfg(test)]", "[cfg(all(test,", "[cfg(any(test,feature=\"testing\"))]"]
        .iter()
        .any(|it| attribute.starts_with(it))
}

/// Up to its semicolon or its body.
fn item_length(tokens: &[TokenTree]) -> usize {
    let is_end = |token: &TokenTree| match token {
        TokenTree::Punct(punct) => punct.as_char() == ';',
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        _ => false,
    };
    tokens.iter().position(is_end).map_or(tokens.len(), |end| end + 1)
}

/// Each name that `tokens` bind, with its path.
fn use_tree(prefix: &[String], tokens: &[TokenTree]) -> Vec<(String, Segments)> {
    let is_comma = |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ',');
    let mut bound = Vec::new();
    for branch in tokens.split(is_comma).filter(|branch| !branch.is_empty()) {
        let names =
            branch.iter().filter(|token| matches!(token, TokenTree::Ident(_))).map(TokenTree::to_string);
        let mut path: Segments = prefix.iter().cloned().chain(names).filter(|name| name != "self").collect();
        let name = path.last().cloned().unwrap_or_default();
        path.truncate(path.iter().position(|word| word == "as").unwrap_or(path.len()));
        match branch.last().unwrap() {
            TokenTree::Group(group) => bound.extend(use_tree(&path, &Vec::from_iter(group.stream()))),
            TokenTree::Punct(_) => bound.push(("*".to_owned(), path)),
            _ => bound.push((name, path)),
        }
    }
    bound
}
