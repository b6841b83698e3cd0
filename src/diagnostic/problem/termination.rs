//! Why a function is not accepted as total.

problems! {
    pub enum TerminationProblem {
        CallsOrdinary { function: String, callee: String } => NotTotal,
            "тотальная функция «{function}» вызывает обычную «{callee}»",
            "total function «{function}» calls «{callee}», which is not total";
    }
}
