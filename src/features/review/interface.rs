//! What a caller relies on beyond the values of a type: the names that it writes and reads, and units.

use flang_lang::diagnostic::Bilingual;
use flang_lang::ir::print::type_source;
use flang_lang::ir::{ConstructorId, DataId, Name, NumberKind, Type, with_stack};
use rustc_hash::FxHashSet;

use super::correspondence::{Pair, Side};
use super::finding::{Bump, Change, Class, Notes};
use super::signature::Signature;

struct Walk<'w, 'n> {
    pair: Pair<'w>,
    notes: &'w mut Notes<'n>,
    visited: FxHashSet<(DataId, DataId, bool)>,
    /// A type may be both sent and returned.
    noted: Vec<(&'w str, &'w str)>,
}

impl Signature<'_> {
    pub fn compare_interface(&self, notes: &mut Notes) {
        let [old, new] = [Side::Old, Side::New].map(|side| self.param_names(side));
        let has_shifted = old.iter().zip(&new).any(|(was, is)| was != is && new.contains(was));
        // The same names in another order are compared by what the function does.
        if has_shifted && old.len() == new.len() && !old.iter().all(|name| new.contains(name)) {
            let change = Change::Shifted { old: old.join(", "), new: new.join(", ") };
            notes.add(Class::Changed, Bump::Major, change);
        }
        let mut walk = Walk { pair: self.pair, notes, visited: FxHashSet::default(), noted: Vec::new() };
        for (position, variable) in self.variables.iter().enumerate() {
            if let Some(((_, old), (_, new))) = variable.old.zip(variable.new) {
                walk.types(old, new, position < self.params().len());
            }
        }
    }
}

/// The name that JSON no longer has, or that no longer answers, with the one in its place.
fn renaming<'p>(pair: Pair<'p>, old: Name, new: Name) -> Option<(&'p str, &'p str)> {
    let written = pair.new.json_name(new);
    let lost = pair.old.spellings(old).find(|name| !pair.new.is_called(new, name));
    Some(pair.old.json_name(old)).filter(|name| *name != written).or(lost).map(|name| (name, written))
}

impl<'w> Walk<'w, '_> {
    /// `is_sent` says that the caller writes such values, and does not read them.
    fn types(&mut self, old: &Type, new: &Type, is_sent: bool) {
        let is_unit =
            |ty: &Type| matches!(ty, Type::Number(NumberKind::Hundredths | NumberKind::Thousandths));
        with_stack(|| match (old, new) {
            (Type::List(old), Type::List(new)) => self.types(old, new, is_sent),
            (Type::Function(old_params, old), Type::Function(new_params, new)) => {
                let params = old_params.iter().zip(new_params.iter());
                params.for_each(|(old, new)| self.types(old, new, !is_sent));
                self.types(old, new, is_sent);
            }
            (Type::Data(old, old_args), Type::Data(new, new_args)) => {
                old_args.iter().zip(new_args.iter()).for_each(|(old, new)| self.types(old, new, is_sent));
                if !self.pair.old[*old].is_wildcard && self.visited.insert((*old, *new, is_sent)) {
                    self.data(*old, *new, is_sent);
                }
            }
            (Type::Param(_), _) | (_, Type::Param(_)) => {}
            (Type::List(_) | Type::Data(..) | Type::Function(..), _) => {}
            (_, Type::List(_) | Type::Data(..) | Type::Function(..)) => {}
            _ if old != new && (is_unit(old) || is_unit(new)) => {
                let [old, new] =
                    [old, new].map(|ty| Bilingual::from_fn(|lang| type_source(self.pair.new, ty, &[], lang)));
                self.notes.add(Class::Changed, Bump::Major, Change::OtherUnit { old, new });
            }
            _ => {}
        })
    }

    fn data(&mut self, old: DataId, new: DataId, is_sent: bool) {
        let pair = self.pair;
        for was in pair.old[old].constructors.iter().copied() {
            let Some(is) = pair.constructor_in(was, new) else { continue };
            if let Some(names) =
                renaming(pair, pair.old[was].name, pair.new[is].name).filter(|_| !pair.old[old].is_record)
            {
                let change = Change::RenamedVariant { old: names.0.to_owned(), new: names.1.to_owned() };
                self.note(Class::Changed, ("", names.0), change);
            }
            self.fields(was, is, is_sent);
        }
    }

    fn fields(&mut self, old: ConstructorId, new: ConstructorId, is_sent: bool) {
        let pair = self.pair;
        for (position, was) in pair.old[old].fields.iter().enumerate() {
            let name = pair.old.json_name(was.name);
            let key = (pair.old.name(pair.old[old].name), name);
            let is = pair.field_in(old, position, new).map(|at| &pair.new[new].fields[at]);
            let field = name.to_owned();
            match is {
                Some(is) if renaming(pair, was.name, is.name).is_none() => {}
                // The loss of a required field makes the type wider, and has its finding.
                None if !was.optional => {}
                Some(is) if !(is_sent && is.optional) => {
                    let (old, new) = renaming(pair, was.name, is.name).unwrap_or_default();
                    self.note(
                        Class::Changed,
                        key,
                        Change::RenamedField { old: old.to_owned(), new: new.to_owned() },
                    );
                }
                _ if is_sent => self.note(Class::Weakened, key, Change::IgnoredField { field }),
                _ => self.note(Class::Changed, key, Change::GoneField { field }),
            }
            if let Some(is) = is {
                self.types(&was.ty, &is.ty, is_sent);
            }
        }
    }

    /// Only callers outside the module can be left with an old name.
    fn note(&mut self, class: Class, key: (&'w str, &'w str), change: Change) {
        if self.notes.is_public && (class == Class::Weakened || !self.noted.contains(&key)) {
            self.noted.push(key);
            self.notes.add(class, Bump::Major, change);
        }
    }
}
