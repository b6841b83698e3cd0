//! What a review finds, as plain data.

use flang_kernel::verdict::Input;
use flang_lang::diagnostic::Bilingual;
use flang_lang::diagnostic::problem::phrases;

use super::question::Answer;

/// In the order of the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Weakened,
    Undecided,
    /// Something that used to pass `check` no longer does.
    Breaks,
    Changed,
    Removed,
    Stricter,
    Added,
    Equivalent,
    /// It changes no claim, and matters only to the version number.
    Silent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bump {
    Patch,
    Minor,
    Major,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub class: Class,
    /// What it means to a caller; a patch if the declaration is not public.
    pub bump: Bump,
    /// Set when several files are reviewed.
    pub file: Option<String>,
    pub name: String,
    pub change: Change,
    /// Values on which the evaluator has seen the difference.
    pub witness: Option<Input>,
}

phrases! {
    pub enum Change {
        LostRequires { clause: String } => "потеряно `требует {clause}`", "lost `requires {clause}`";
        LostEnsures { clause: String } => "потеряно `обеспечивает {clause}`", "lost `ensures {clause}`";
        GainedRequires { clause: String } => "добавлено `требует {clause}`", "gained `requires {clause}`";
        GainedEnsures { clause: String } => "добавлено `обеспечивает {clause}`", "gained `ensures {clause}`";
        WiderParam { param: String, old: Bilingual } =>
            "параметр {param} принимает то, чего не принимал тип `{old}`",
            "parameter {param} admits what its type `{old}` did not";
        NarrowerParam { param: String, new: Bilingual } =>
            "параметр {param} сужен до `{new}`",
            "parameter {param} is narrowed to `{new}`";
        WiderResult { old: Bilingual } =>
            "результат может выйти за прежний тип `{old}`",
            "the result may be outside its old type `{old}`";
        NarrowerResult { new: Bilingual } => "результат сужен до `{new}`", "the result is narrowed to `{new}`";
        Perhaps { change: Box<Change>, reason: Bilingual } =>
            "не удалось выяснить, так ли это: {change} ({reason})",
            "cannot tell whether: {change} ({reason})";
        Excludes { change: Box<Change>, result: Bilingual } =>
            "{change}, что исключает результат {result}",
            "{change}, which excludes the result {result}";
        Swapped { old: String, new: String } =>
            "параметры поменялись местами, и вызов по порядку или по именам теперь значит другое: `({old}) -> ({new})`",
            "parameters changed places, so a call by position or by name now means something else: `({old}) -> ({new})`";
        Shifted { old: String, new: String } =>
            "прежнее имя параметра теперь стоит на другом месте: `({old}) -> ({new})`",
            "an old parameter name now means another position: `({old}) -> ({new})`";
        RenamedField { old: String, new: String } =>
            "поле {old} переименовано в {new}",
            "field {old} is renamed to {new}";
        RenamedVariant { old: String, new: String } =>
            "вариант «{old}» переименован в «{new}»",
            "variant «{old}» is renamed to «{new}»";
        IgnoredField { field: String } =>
            "поля {field} больше нет: вызов с ним принимается, а его значение не учитывается",
            "field {field} is gone: a call that sends it is accepted, and its value is ignored";
        GoneField { field: String } => "поле {field} больше не возвращается", "field {field} is no longer returned";
        OtherUnit { old: Bilingual, new: Bilingual } =>
            "число теперь считает другие единицы: `{old} -> {new}`",
            "a number now counts another unit: `{old} -> {new}`";
        UnwitnessedRequires =>
            "в предусловии появилось `существует` без свидетеля, и вызов останавливается на нём с ошибкой",
            "a precondition gained a `there is` with no witness, and a call stops there with an error";
        WiderTypes => "его типы допускают больше прежнего", "its types admit more than they did";
        LostInvariant { clause: String } => "потеряно `всегда {clause}`", "lost `always {clause}`";
        GainedInvariant { clause: String } => "добавлено `всегда {clause}`", "gained `always {clause}`";
        NarrowerProposition => "утверждение говорит не о всех прежних значениях", "the proposition no longer covers all that it did";
        FailsWithOld { function: String } =>
            "изменены несколько его функций, и с прежней «{function}» утверждение неверно",
            "several of its functions changed, and the proposition fails with the old «{function}»";
        WeakerProposition { claim: String } =>
            "из нового утверждения не следует прежнее `{claim}`",
            "the proposition no longer says `{claim}`";
        StrongerProposition => "утверждение говорит больше прежнего", "the proposition says more than it did";
        Gone { kind: Bilingual } => "удалено: {kind}", "{kind} is gone";
        GoneWithContracts { kind: Bilingual } =>
            "удалено вместе с обещаниями: {kind}",
            "{kind} is gone, and its promises with it";
        New { kind: Bilingual } => "добавлено: {kind}", "new {kind}";
        NewPrivate { kind: Bilingual } => "добавлено: {kind}, private", "new {kind}, private";
        Renamed { to: String } => "переименовано в {to}", "renamed to {to}";
        LostName { name: String } => "больше не носит имя «{name}»", "no longer has the name «{name}»";
        MovedName { name: String } =>
            "имя «{name}» перешло к другому объявлению",
            "the name «{name}» has moved to another declaration";
        Shape { old: Bilingual, new: Bilingual } => "{old} -> {new}", "{old} -> {new}";
        OtherSteps => "план начинает с другой функции или обрабатывает другой", "the plan starts with, or is handled by, another function";
        LostTotal => "больше не `тотальная`: может не завершиться", "no longer `total` — it may never return";
        NowTotal => "теперь `тотальная`", "now `total`";
        LostPure => "больше не `pure`: может иметь побочные действия", "no longer `pure` — it may now have effects";
        NowPure => "теперь `pure`", "now `pure`";
        LostPrivate => "больше не `private`: читать может кто угодно", "no longer `private` — anything may now read it";
        NowPrivate => "теперь `private`", "now `private`";
        LostPublic => "больше не видно снаружи", "no longer public";
        NowPublic => "теперь видно снаружи", "now public";
        GainedEffect { effect: String } =>
            "теперь касается {effect}, а раньше не могла",
            "now touches {effect} — it could not before";
        LostEffect { effect: String } => "больше не касается {effect}", "no longer touches {effect}";
        Rounding => "изменён способ округления", "a rounding mode changed";
        ExampleGone { example: String } => "удалён пример «{example}»", "example «{example}» is gone";
        ExampleChanged { example: String, old: Bilingual, new: Bilingual } =>
            "пример «{example}» ожидал {old}, а теперь ожидает {new}",
            "example «{example}» expected {old}, and now expects {new}";
        NowViolated { claim: String } =>
            "«{claim}» было доказано, а теперь нарушено",
            "«{claim}» was proved, and is now violated";
        NowUnproved { claim: String } =>
            "«{claim}» было доказано, а теперь не доказано",
            "«{claim}» was proved, and no longer is";
        Restated { claim: String, successor: String } =>
            "«{claim}» было доказано, а заменившее его «{successor}» не доказано",
            "«{claim}» was proved, and «{successor}», which takes its place, is not";
        NowFails { claim: String } =>
            "«{claim}» теперь нарушено там, где выполнялось",
            "«{claim}» now fails where it held";
        NowFaults =>
            "тело теперь останавливается с ошибкой там, где возвращало значение",
            "the body now stops with an error where it returned";
        Silenced { claim: String } =>
            "«{claim}» было нарушено; тело не исправлено, а новое условие отсекает эти входы",
            "«{claim}» was violated; the body is not mended, and a new precondition shuts those inputs out";
        Violated { claim: String } => "«{claim}» нарушено", "«{claim}» is violated";
        Rejected { error: Bilingual } => "{error}", "{error}";
        SameBehaviour => "тело изменено и доказанно делает то же", "the body changed, and is proved to do the same";
        OtherResult { was: Bilingual } =>
            "тело делает другое: раньше оно давало {was}",
            "the body does something else: it used to give {was}";
        NewResult { is: Bilingual } =>
            "тело делает другое: раньше оно давало ошибку, а теперь {is}",
            "the body does something else: it used to fail, and now gives {is}";
        OtherBehaviour => "тело делает другое", "the body does something else";
        NowAccepted { entry: Bilingual } => "добавлена запись: {entry}", "new entry: {entry}";
        NoLongerAccepted { entry: Bilingual } => "удалена запись: {entry}", "entry removed: {entry}";
        CutShort { reason: Bilingual } => "{reason}", "{reason}";
        UnjudgedChanged =>
            "файл изменён, а часть его объявлений не судится",
            "the file changed, and some of its declarations are not judged";
    }
}

/// A change, with what it means if it is found.
pub type Effect = (Class, Bump, Change);

/// Collects the findings about one declaration.
pub struct Notes<'n> {
    pub findings: &'n mut Vec<Finding>,
    pub name: String,
    pub is_public: bool,
}

impl<'n> Notes<'n> {
    pub fn public(findings: &'n mut Vec<Finding>, name: &str) -> Self {
        Self { findings, name: name.to_owned(), is_public: true }
    }

    pub fn add(&mut self, class: Class, bump: Bump, change: Change) {
        self.show(class, bump, change, None);
    }

    pub fn show(&mut self, class: Class, bump: Bump, change: Change, witness: Option<Input>) {
        let bump = if self.is_public { bump } else { Bump::Patch };
        let witness = witness.filter(|witness| !witness.0.is_empty());
        self.findings.push(Finding { class, bump, file: None, name: self.name.clone(), change, witness });
    }

    /// Notes the change unless the answer rules it out, and says whether it did.
    pub fn unless_yes(&mut self, (class, bump, change): Effect, answer: Answer) -> bool {
        match answer {
            Answer::Yes => return false,
            Answer::No(counterexample) => self.show(class, bump, change, Some(counterexample.input)),
            Answer::Unknown(reason) if class == Class::Weakened => self.doubt(change, reason),
            // Stricter or the same, it weakens nothing.
            Answer::Unknown(reason) => {
                self.add(Class::Changed, bump, Change::Perhaps { change: Box::new(change), reason })
            }
        }
        true
    }

    /// As [`Notes::unless_yes`], for a weakening that may break callers.
    pub fn weakened_unless(&mut self, change: Change, answer: Answer) -> bool {
        self.unless_yes((Class::Weakened, Bump::Major, change), answer)
    }

    /// Whatever is undecided may be the worst.
    pub fn doubt(&mut self, change: Change, reason: Bilingual) {
        self.add(Class::Undecided, Bump::Major, Change::Perhaps { change: Box::new(change), reason });
    }
}
