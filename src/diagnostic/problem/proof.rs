//! Problems that the prover finds.

problems! {
    pub enum ProofProblem {
        EmptyType { name: String } => Contradiction,
            "у типа «{name}» нет значений",
            "type «{name}» has no values";
    }
}
