//! Why a claim is neither proved nor refuted.

use flang_lang::diagnostic::problem::{OutcomeProblem, phrases};
use flang_lang::diagnostic::{Bilingual, Diagnostic, Localize};
use flang_solver::GaveUp;

phrases! {
    /// Why something was neither proved nor refuted.
    #[derive(serde::Serialize, serde::Deserialize)]
    pub enum UnknownReason {
        Budget => "решатель исчерпал бюджет", "the solver spent its budget";
        TooLarge =>
            "формула слишком велика для решателя",
            "the formula is too large for the solver";
        Interrupted => "вышло время, отведённое на проверку", "the time allowed for the check ran out";
        SolverFailed { detail: String } => "решатель дал сбой ({detail})", "the solver failed ({detail})";
        NeedsInduction { functions: String } =>
            "нужна лемма или индукция о рекурсии в {functions}",
            "it needs a lemma or an induction about the recursion in {functions}";
        Opaque { functions: String } =>
            "доказанного о непрозрачной {functions} недостаточно",
            "what is proved of the opaque {functions} is not enough";
        NeedsListInduction =>
            "нужна индукция по списку или инвариант свёртки",
            "it needs an induction over a list, or an invariant of a fold";
        Dispatch =>
            "какой метод будет вызван, известно только во время выполнения",
            "which method is called is known only as the program runs";
        Sharing =>
            "читается то, что могло быть изменено через другое имя: копии массива делят элементы, а два параметра могут быть одной переменной",
            "it reads what may have been changed through another name: copies of an array share their items, and two parameters may be one variable";
        UnknownResult =>
            "о результате вызова с эффектами или общими массивами известен только его контракт",
            "of a call with effects or with shared arrays, only its contract is known";
        Uninterpreted { form: Bilingual } =>
            "решателю неизвестен смысл формы «{form}»",
            "the solver does not know the meaning of «{form}»";
        NoReplay =>
            "решатель нашёл только входы, на которых вычисление опровержения не даёт",
            "the solver found only inputs that refute nothing when they are evaluated";
        BodyNotJudged => "тело функции не проверяется", "the body of the function is not judged";
        ComparesFunctions => "в нём сравниваются функции", "it compares functions";
        ExistsWithoutWitness =>
            "для «есть такой» не найден свидетель: назовите его через «а именно»",
            "no witness was found for «there is»: name one with «namely»";
        FieldMayBeNothing =>
            "значение параметра типа само может быть «ничто», и его не отличить от пустого необязательного поля",
            "a value of a type parameter may itself be «null», and cannot be told from an empty optional field";
        EmptyType => "в нём участвует тип без значений", "it involves a type that has no values";
        EndlessTypes =>
            "тип или функция повторяют себя со всё большими аргументами типа",
            "a type or a function repeats itself at ever larger type arguments";
        Measure =>
            "меры убывания в одном цикле вызовов имеют разные типы",
            "the measures of one cycle of calls have different types";
        Contradiction => "допустимых входов нет", "no input is admissible";
        NeverReturns =>
            "функция не возвращает значения ни на одном входе",
            "the function returns on no input";
    }
}

impl From<GaveUp> for UnknownReason {
    fn from(reason: GaveUp) -> UnknownReason {
        match reason {
            GaveUp::Budget => UnknownReason::Budget,
            GaveUp::Interrupted => UnknownReason::Interrupted,
            GaveUp::Failed(detail) => UnknownReason::SolverFailed { detail },
        }
    }
}

impl UnknownReason {
    /// The error of a run that this kept from finishing.
    pub fn cut_short(&self) -> Diagnostic {
        let reason = Bilingual::from_fn(|lang| self.localize(lang));
        Diagnostic::error(OutcomeProblem::CutShort { reason }, None)
    }
}
