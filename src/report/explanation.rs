//! The words for where the proof of an open claim stops.

use flang_kernel::verdict::{Explanation, Step, Turn};
use flang_lang::diagnostic::{Bilingual, Lang, Localize, inline_source};
use flang_lang::ir::{ExprId, ExprKind, Pattern};

use super::wording::in_both;
use crate::driver::Typed;

/// A longer quotation is cut.
const MAX_QUOTED_CHARS: usize = 100;

pub(super) fn lines(typed: Typed, explanation: &Explanation) -> Vec<Bilingual> {
    in_both(|lang| Wording { typed, lang }.lines(explanation))
}

struct Wording<'w> {
    typed: Typed<'w>,
    lang: Lang,
}

impl Wording<'_> {
    fn lines(&self, explanation: &Explanation) -> Vec<String> {
        let Explanation { part, path, wanted, state, invariant, unknowns, repairs: _ } = explanation;
        let Self { typed: Typed { program, .. }, lang } = *self;
        let part = part.map(|it| self.quote(it));
        let part = part.map(|it| say!(lang, "не доказана часть {it}", "the part that is not proved is {it}"));
        let turns: Vec<_> =
            path.iter().filter(|turn| self.is_written(**turn)).map(|turn| self.turn(*turn)).collect();
        let place = Some(turns.join(", ")).filter(|it| !it.is_empty());
        let place = place.map(|it| say!(lang, "доказательство останавливается {it}", "the proof stops {it}"));
        let wanted = wanted.as_ref().map(|it| it.localize(lang));
        let wanted =
            wanted.map(|it| say!(lang, "виток должен сохранять `{it}`", "a round has to keep `{it}`"));
        let state = state.as_ref().map(|it| it.localize(lang)).map(|it| {
            say!(
                lang,
                "он этого не делает из состояния, до которого программа, возможно, не доходит: {it}",
                "it does not from a state that the program may never reach: {it}"
            )
        });
        let invariant = invariant.as_ref().map(|it| it.localize(lang)).map(|it| {
            say!(
                lang,
                "такие состояния исключает `{it}`, верное во всех пробных прогонах",
                "such states are ruled out by `{it}`, which held in every tested run"
            )
        });
        let names: Vec<_> =
            unknowns.iter().map(|it| format!("«{}»", program.name_in(program[*it].name, lang))).collect();
        let unknowns = Some(names.join(", ")).filter(|it| !it.is_empty() && state.is_none());
        let unknowns = unknowns
            .map(|it| say!(lang, "там нужно знать больше о {it}", "there it needs to know more about {it}"));
        [part, place, wanted, state, invariant, unknowns].into_iter().flatten().collect()
    }

    fn turn(&self, turn: Turn) -> String {
        let Self { typed: Typed { program, .. }, lang } = *self;
        match turn {
            Turn::Branch { condition, truth } => {
                let (text, line) = (self.quote(condition), self.line(condition));
                match truth {
                    true => {
                        say!(lang, "где {text} верно (строка {line})", "where {text} is true (line {line})")
                    }
                    false => {
                        say!(lang, "где {text} ложно (строка {line})", "where {text} is false (line {line})")
                    }
                }
            }
            Turn::Arm { of, position } => self.arm(of, position),
            Turn::Call(function) => {
                let name = program.name_in(program[function].name, lang);
                say!(lang, "в «{name}»", "in «{name}»")
            }
            Turn::Recursion => say!(lang, "на шаге рекурсии", "at the step of the recursion"),
            Turn::Step(step, site) => {
                let line = self.line(site);
                let what = match program[site].kind.function() {
                    Some(function) => format!("«{}»", program.name_in(program[function].name, lang)),
                    None if program.dialect.conventions().is_imperative => {
                        say!(lang, "цикла в строке {line}", "the loop on line {line}")
                    }
                    None => say!(lang, "свёртки в строке {line}", "the fold on line {line}"),
                };
                match step {
                    Step::Start => say!(lang, "в начале {what}", "at the start of {what}"),
                    Step::Round => say!(lang, "на одном витке {what}", "in one round of {what}"),
                    Step::End => say!(
                        lang,
                        "в конце {what}: не найден инвариант, из которого оно следует",
                        "at the end of {what}: no invariant was found from which it follows"
                    ),
                }
            }
        }
    }

    /// A front end makes up choices too, and gives them no text.
    fn is_written(&self, turn: Turn) -> bool {
        let (Turn::Arm { of: choice, .. } | Turn::Branch { condition: choice, .. }) = turn else {
            return true;
        };
        let Typed { program, sources, .. } = self.typed;
        !program.dialect.conventions().is_imperative || !sources.snippet(program[choice].span).is_empty()
    }

    fn arm(&self, of: ExprId, position: usize) -> String {
        let Self { typed: Typed { program, .. }, lang } = *self;
        let ExprKind::Match { scrutinee, arms } = &program[of].kind else { return String::new() };
        let subject = self.quote(*scrutinee);
        let line = self.line(arms[position].body);
        let case = match &arms[position].pattern {
            Pattern::Empty => say!(lang, "пусто", "is empty"),
            Pattern::Cons { .. } => say!(lang, "не пусто", "is not empty"),
            Pattern::Variant { constructor, .. } => {
                let name = program.name_in(program[*constructor].name, lang);
                say!(lang, "— «{name}»", "is «{name}»")
            }
            Pattern::Literal(_) | Pattern::Any(_) => {
                let number = position + 1;
                say!(lang, "попадает в случай {number}", "takes case {number}")
            }
        };
        say!(lang, "где {subject} {case} (строка {line})", "where {subject} {case} (line {line})")
    }

    fn quote(&self, expr: ExprId) -> String {
        let text = inline_source(self.typed.sources.snippet(self.typed.program[expr].span));
        format!("`{}`", flang_lang::eval::json::shorten(text, MAX_QUOTED_CHARS))
    }

    fn line(&self, expr: ExprId) -> usize {
        self.typed.sources.position(self.typed.program[expr].span).line
    }
}
