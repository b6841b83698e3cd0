//! What only a Burxt program has: privacy, purity, effects, and clauses that the core cannot express.

use std::collections::BTreeMap;

use flang_lang::diagnostic::Bilingual;
use flang_lang::ir::outline::{Declaration, DeclarationKind, Outline, WrittenClause};

use super::contracts::Kind;
use super::correspondence::Side;
use super::finding::{Bump, Change, Class, Notes};
use super::question::Answer;

const ROUNDING_MODES: [&str; 2] = ["RoundHalfEven", "RoundHalfUp"];

pub fn kind_name(kind: DeclarationKind) -> Bilingual {
    match kind {
        DeclarationKind::Function => Bilingual::new("функция", "function"),
        DeclarationKind::Constructor => Bilingual::new("конструктор", "constructor"),
        DeclarationKind::Method => Bilingual::new("метод", "method"),
        DeclarationKind::External => Bilingual::new("внешняя функция", "external function"),
        DeclarationKind::Field => Bilingual::new("поле", "field"),
        DeclarationKind::Class => Bilingual::new("класс", "class"),
        DeclarationKind::Enum => Bilingual::new("перечисление", "enum"),
        DeclarationKind::Interface => Bilingual::new("интерфейс", "interface"),
        DeclarationKind::Const => Bilingual::new("константа", "const"),
    }
}

/// Equal on both sides only if no declaration that these names lead to has changed.
pub fn closure_text(outline: &Outline, names: &[String]) -> String {
    let mut found = BTreeMap::new();
    let mut pending = names.iter().collect::<Vec<_>>();
    while let Some(name) = pending.pop() {
        for (rank, declaration) in outline.declarations.iter().filter(|it| it.name == *name).enumerate() {
            if found.insert((declaration.name.as_str(), rank), declaration).is_none() {
                pending.extend(&declaration.mentions);
            }
        }
    }
    found.values().map(|it| format!("{:?}", (&it.name, &it.shape, &it.body))).collect()
}

pub fn compare_marks(old: &Declaration, new: &Declaration, notes: &mut Notes) {
    match (old.is_pure, new.is_pure) {
        (true, false) => notes.add(Class::Weakened, Bump::Major, Change::LostPure),
        (false, true) => notes.add(Class::Stricter, Bump::Minor, Change::NowPure),
        _ => {}
    }
    match (old.is_private, new.is_private) {
        (true, false) => notes.add(Class::Weakened, Bump::Minor, Change::LostPrivate),
        (false, true) => notes.add(Class::Stricter, Bump::Major, Change::NowPrivate),
        _ => {}
    }
    for effect in new.effects.iter().filter(|effect| !old.effects.contains(effect)).cloned() {
        notes.add(Class::Weakened, Bump::Major, Change::GainedEffect { effect });
    }
    for effect in old.effects.iter().filter(|effect| !new.effects.contains(effect)).cloned() {
        notes.add(Class::Stricter, Bump::Minor, Change::LostEffect { effect });
    }
}

/// The rounding modes of `declaration`, in written order.
pub fn rounding_modes(declaration: &Declaration) -> Vec<&'static str> {
    let texts = [&declaration.shape, &declaration.body];
    let words = texts.into_iter().flat_map(|text| text.split(|it: char| !it.is_alphanumeric()));
    words.filter_map(|word| ROUNDING_MODES.into_iter().find(|mode| *mode == word)).collect()
}

/// The written clauses of two versions of a declaration. A flang function has none.
pub struct Wording<'w> {
    pub versions: Option<[(&'w Outline, &'w Declaration); 2]>,
    /// Both versions are in the core.
    pub is_in_core: bool,
}

impl<'w> Wording<'w> {
    fn version(&self, side: Side) -> Option<(&'w Outline, &'w Declaration)> {
        Some(self.versions?[usize::from(side == Side::New)])
    }

    fn clauses(&self, side: Side, kind: Kind) -> &'w [WrittenClause] {
        self.version(side)
            .map_or(&[], |(_, it)| if kind == Kind::Requires { &it.requires } else { &it.ensures })
    }

    fn is_for_solver(&self, clause: &WrittenClause) -> bool {
        self.is_in_core && clause.position.is_some()
    }

    fn has_moved_name(&self) -> bool {
        self.versions.is_some_and(|[(_, old), (_, new)]| {
            let place = |name| new.params.iter().position(|(other, _)| other == name);
            old.params.iter().enumerate().any(|(at, (name, _))| place(name).is_some_and(|place| place != at))
        })
    }

    /// Whether the other side has the same words, about the same things.
    fn is_kept(&self, side: Side, kind: Kind, clause: &WrittenClause) -> bool {
        let meaning = |side| self.version(side).map(|(outline, _)| closure_text(outline, &clause.mentions));
        let types =
            |side| self.version(side).map(|(_, it)| it.params.iter().map(|(_, ty)| ty).collect::<Vec<_>>());
        // Parameters go by position, so more may be added only at the end.
        let has_same_params =
            types(Side::New).zip(types(Side::Old)).is_some_and(|(new, old)| new.starts_with(&old));
        self.clauses(side.other(), kind).iter().any(|other| other.normal == clause.normal)
            && has_same_params
            && !self.has_moved_name()
            && meaning(side) == meaning(side.other())
    }

    /// The text of a clause of the core, unless it needs no comparing.
    pub fn text(
        &self,
        side: Side,
        kind: Kind,
        position: usize,
        source: impl FnOnce() -> String,
    ) -> Option<String> {
        match self.clauses(side, kind).iter().find(|clause| clause.position == Some(position)) {
            Some(clause) => (!self.is_kept(side, kind, clause)).then(|| clause.text.clone()),
            None => Some(source()),
        }
    }

    /// The solver has not seen the clauses outside the core, which may rule its witness out.
    pub fn qualify(&self, side: Side, kind: Kind, answer: Answer) -> Answer {
        let is_unseen = |kind| self.clauses(side.other(), kind).iter().any(|it| !self.is_for_solver(it));
        let is_new = |it: &WrittenClause| !self.is_for_solver(it) && !self.is_kept(side.other(), kind, it);
        match answer {
            Answer::No(_) if self.clauses(side.other(), kind).iter().any(is_new) => {
                Answer::Unknown(outside_subset())
            }
            Answer::No(mut counterexample) if is_unseen(kind) || is_unseen(Kind::Requires) => {
                counterexample.input = Default::default();
                Answer::No(counterexample)
            }
            answer => answer,
        }
    }

    /// Compares by their words the types that the core does not have.
    pub fn compare_types(&self, notes: &mut Notes) {
        let Some([old, new]) = self.versions else { return };
        let meaning = |(outline, declaration): (&Outline, &Declaration)| {
            let words = declaration.shape.split(|it: char| !it.is_alphanumeric() && it != '_');
            (declaration.shape.clone(), closure_text(outline, &words.map(str::to_owned).collect::<Vec<_>>()))
        };
        let length = |declaration: &Declaration| Some(declaration.returns.rsplit_once(';')?.1.to_owned());
        if length(old.1).is_some_and(|fixed| Some(fixed) != length(new.1)) {
            let old = Bilingual::from_fn(|_| old.1.returns.clone());
            notes.add(Class::Weakened, Bump::Major, Change::WiderResult { old });
        } else if !self.is_in_core
            && !old.1.returns.is_empty()
            && (meaning(old) != meaning(new) || self.has_moved_name())
        {
            notes.doubt(Change::WiderTypes, outside_subset());
        }
    }

    /// Compares by their words the clauses that the solver cannot be asked about.
    pub fn compare_clauses(&self, notes: &mut Notes) {
        for side in [Side::Old, Side::New] {
            for kind in [Kind::Requires, Kind::Ensures] {
                let is_replaced =
                    self.clauses(side.other(), kind).iter().any(|it| !self.is_kept(side.other(), kind, it));
                let is_left = |it: &&WrittenClause| !self.is_for_solver(it) && !self.is_kept(side, kind, it);
                for clause in self.clauses(side, kind).iter().filter(is_left) {
                    match kind.change(side, clause.text.clone()) {
                        (class, bump, change) if !is_replaced => notes.add(class, bump, change),
                        (Class::Weakened, _, change) => notes.doubt(change, outside_subset()),
                        (_, bump, change) => notes.add(Class::Changed, bump, change),
                    }
                }
            }
        }
    }
}

pub fn opaque() -> Bilingual {
    Bilingual::new(
        "действия и записи в общие массивы не сравниваются",
        "effects and writes to shared arrays are not compared",
    )
}

pub fn outside_subset() -> Bilingual {
    Bilingual::new(
        "это вне подмножества Burxt, которое судится",
        "it is outside the subset of Burxt that is judged",
    )
}
