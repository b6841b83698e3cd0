//! Problems that the prover finds.

use crate::diagnostic::Bilingual;

problems! {
    pub enum ProofProblem {
        EmptyType { param: String, ty: Bilingual } => Contradiction,
            "обещание пусто: у типа {ty} входа «{param}» нет ни одного значения",
            "the promise is empty: type {ty} of input «{param}» has no values";
        ConflictingPreconditions { function: String, clauses: String } => Contradiction,
            "функцию «{function}» нельзя вызвать: ни один вход её типов не выполняет {clauses}",
            "function «{function}» cannot be called: no input of its types meets {clauses}";
        ConflictingPostconditions { function: String, clauses: String } => Contradiction,
            "функция «{function}» обещает невозможное: ни один результат её типа не выполняет сразу {clauses}",
            "function «{function}» promises the impossible: no result of its type meets all of {clauses}";
        EmptyGuard { proposition: String, clauses: String } => Contradiction,
            "утверждение «{proposition}» пусто: ни один вход его типов не выполняет {clauses}",
            "proposition «{proposition}» is empty: no input of its types meets {clauses}";
        PreconditionOfCall { clause: String, function: String, grounds: Grounds } => PreconditionCall,
            "вызов «{function}» не устанавливает её предусловие «{clause}»: {grounds}",
            "the call of «{function}» does not establish its precondition «{clause}»: {grounds}";
        PreconditionOfValue { clause: String, function: String, grounds: Grounds } => PreconditionCall,
            "«{function}» взята значением, поэтому её предусловие «{clause}» должно выполняться при любых аргументах: {grounds}",
            "«{function}» is taken as a value, so its precondition «{clause}» must hold for every argument: {grounds}";
        PreconditionOfPlan { clause: String, function: String, grounds: Grounds } => PreconditionCall,
            "план вызывает «{function}», не устанавливая её предусловие «{clause}»: {grounds}",
            "the plan calls «{function}» without establishing its precondition «{clause}»: {grounds}";
        StateOutsideType { ty: Bilingual, grounds: Grounds } => Type,
            "следующее состояние плана должно входить в тип {ty}: {grounds}",
            "the next state of the plan must be of type {ty}: {grounds}";
        OutsideType { ty: Bilingual, grounds: Grounds } => Type,
            "значение должно входить в тип {ty}: {grounds}",
            "the value must be of type {ty}: {grounds}";
        MayBeNull { grounds: Grounds } => Type,
            "здесь нужно значение, поэтому в необязательном поле не должно быть «ничто»: {grounds}",
            "a value is needed here, so the optional field must not hold null: {grounds}";
        Violated { claim: Bilingual, counterexample: Bilingual } => Property,
            "{claim} нарушено на входе {counterexample}",
            "{claim} is violated on input {counterexample}";
        BoundOnNan { claim: Bilingual, counterexample: Bilingual } => BoundOnNan,
            "{claim} ЛОЖНО, и контрпример назван: {counterexample}",
            "{claim} is FALSE, and here is a counterexample: {counterexample}";
        Mismatch { subject: Bilingual, input: Bilingual, discrepancy: Discrepancy } => SolverMismatch,
            "решатель и вычислитель расходятся — {subject}, вход {input}: {discrepancy}. Это ошибка в самом flang",
            "the solver and the evaluator disagree on {subject}, input {input}: {discrepancy}. This is a bug in flang itself";
        ReachableFault { function: String, input: Bilingual, error: Bilingual } => Fault,
            "функция «{function}» останавливается с ошибкой на входе {input}: {error}",
            "function «{function}» stops with an error on input {input}: {error}";
        OpenAssertion { function: String } => Fault,
            "эта проверка в функции «{function}» не доказана, и выполняется при каждом вызове",
            "this assertion in function «{function}» is not proved, and is checked on each call";
        OpenLoop { function: String } => Fault,
            "не удалось доказать, что этот цикл в функции «{function}» завершается",
            "it could not be proved that this loop in function «{function}» ends";
        UnknownFault { function: String } => Fault,
            "не удалось доказать, что функция «{function}» здесь не остановится с ошибкой",
            "it could not be proved that function «{function}» never stops here with an error";
    }
}

phrases! {
    /// Why an obligation at one place was not met.
    pub enum Grounds {
        FailsOn { input: Bilingual } => "это не так на входе {input}", "it fails on input {input}";
        FailsAtStart => "это не так в самом начале", "it fails at the very start";
        FailsWhenApplied { input: Bilingual, args: Bilingual } =>
            "это не так на входе {input}, если применить функцию к ({args})",
            "it fails on input {input}, when the function is applied to ({args})";
        NotProved { reason: Bilingual } => "это не доказано — {reason}", "that is not proved: {reason}";
    }
}

phrases! {
    pub enum Discrepancy {
        ProvedButViolated => "оно доказано, а вычисление его нарушает", "it is proved, and evaluation violates it";
        DoesNotReplay => "контрпример не повторяется", "the counterexample does not replay";
        ImpossibleFault => "случилась ошибка, которая доказана невозможной", "an error that is proved impossible has happened";
        ResultExcluded { layer: &'static str } =>
            "кодировка ({layer}) исключает вычисленный результат",
            "the encoding ({layer}) rules out the evaluator's result";
        OtherResultAdmitted { layer: &'static str } =>
            "точная кодировка ({layer}) допускает и другой результат",
            "the exact encoding ({layer}) admits another result too";
    }
}
