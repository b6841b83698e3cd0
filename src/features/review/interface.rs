//! What a caller relies on beyond the values of a type: the names that it writes and reads, and units.

use flang_lang::diagnostic::{Bilingual, Lang};
use flang_lang::eval::json::tag;
use flang_lang::ir::print::type_source;
use flang_lang::ir::{ConstructorId, DataId, Name, NumberKind, Type, with_stack};
use rustc_hash::FxHashSet;

use super::correspondence::{Pair, Side, field_names, type_names, variant_names};
use super::finding::{Bump, Change, Class, Notes};
use super::names::Names;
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
        // The same names in another order are compared by what the function does.
        if self.has_shifted() {
            let [old, new] = [Side::Old, Side::New].map(|side| self.params_text(side));
            notes.add(Class::Changed, Bump::Major, Change::Shifted { old, new });
        }
        let mut walk = Walk { pair: self.pair, notes, visited: FxHashSet::default(), noted: Vec::new() };
        for (position, variable) in self.variables.iter().enumerate() {
            if let Some(((_, old), (_, new))) = variable.old.zip(variable.new) {
                walk.types(old, new, position < self.params().len());
            }
        }
    }
}

/// The name that no longer answers, or that JSON no longer gives, with the one in its place.
fn renaming<'p>(pair: Pair<'p>, old: Name, new: Name, is_sent: bool) -> Option<(&'p str, &'p str)> {
    let written = pair.new.json_name(new);
    let lost = pair.old.spellings(old).find(|name| !pair.new.is_called(new, name));
    let unwritten = Some(pair.old.json_name(old)).filter(|name| !is_sent && *name != written);
    let old = unwritten.or(lost)?;
    let successor = pair.new.name_in(new, Lang::of_name(old));
    Some((old, if successor == old { written } else { successor }))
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
        self.note_if_moved("", pair.old[old].name, pair.new[new].name, &type_names(pair.new));
        let [old_tag, new_tag] = [pair.old, pair.new].map(tag);
        if !is_sent && !pair.old[old].is_record && old_tag != new_tag {
            let change = Change::RenamedField { old: old_tag.to_owned(), new: new_tag.to_owned() };
            self.note(Class::Changed, ("", old_tag), change);
        }
        let variants = variant_names(pair.new, new);
        for was in pair.old[old].constructors.iter().copied() {
            let Some(is) = pair.constructor_in(was, new) else { continue };
            let [old_name, new_name] = [pair.old[was].name, pair.new[is].name];
            if !pair.old[old].is_record
                && !self.note_if_moved("", old_name, new_name, &variants)
                && let Some((old, new)) = renaming(pair, old_name, new_name, is_sent)
            {
                let change = Change::RenamedVariant { old: old.to_owned(), new: new.to_owned() };
                self.note(Class::Changed, ("", old), change);
            }
            self.fields(was, is, is_sent);
        }
    }

    fn fields(&mut self, old: ConstructorId, new: ConstructorId, is_sent: bool) {
        let pair = self.pair;
        let owner = pair.old.name(pair.old[old].name);
        let siblings = field_names(pair.new, new);
        for (position, was) in pair.old[old].fields.iter().enumerate() {
            let is = pair.field_in(old, position, new).map(|at| &pair.new[new].fields[at]);
            let renamed = is.and_then(|is| renaming(pair, was.name, is.name, is_sent));
            let name = renamed.map_or(pair.old.json_name(was.name), |(old, _)| old);
            let key = (owner, name);
            let field = name.to_owned();
            match (is, renamed) {
                (Some(_), None) => {}
                (Some(is), _) if self.note_if_moved(owner, was.name, is.name, &siblings) => {}
                // The loss of a required field makes the type wider, and has its finding.
                (None, _) if !was.optional => {}
                (Some(is), Some((_, new))) if !(is_sent && is.optional) => {
                    self.note(Class::Changed, key, Change::RenamedField { old: field, new: new.to_owned() });
                }
                _ if is_sent => self.note(Class::Weakened, key, Change::IgnoredField { field }),
                _ => self.note(Class::Changed, key, Change::GoneField { field }),
            }
            if let Some(is) = is {
                self.types(&was.ty, &is.ty, is_sent);
            }
        }
    }

    /// Versions are matched by one name, so nothing is compared for the callers who write the other. Says
    /// whether that one now means one of the `siblings`.
    fn note_if_moved(&mut self, owner: &'w str, old: Name, new: Name, siblings: &[Names]) -> bool {
        let moved = Names::of(self.pair.old, old).moved_from(Names::of(self.pair.new, new), siblings);
        if let Some(name) = moved.filter(|name| !self.noted.contains(&(owner, *name))) {
            self.note(Class::Weakened, (owner, name), Change::MovedName { name: name.to_owned() });
        }
        moved.is_some()
    }

    /// Only callers outside the module can be left with an old name.
    fn note(&mut self, class: Class, key: (&'w str, &'w str), change: Change) {
        if self.notes.is_public && (class == Class::Weakened || !self.noted.contains(&key)) {
            self.noted.push(key);
            self.notes.add(class, Bump::Major, change);
        }
    }
}
