//! Why an evaluation stops.

problems! {
    pub enum RuntimeProblem {
        Postcondition { claim: String, function: String } => Property,
            "нарушено свойство «{claim}» функции «{function}»",
            "property «{claim}» of function «{function}» is violated";
    }
}
