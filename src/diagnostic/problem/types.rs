//! Problems of names, types and theorem headers.

problems! {
    pub enum TypeProblem {
        UnknownFunction { name: String } => UnknownName,
            "неизвестная функция «{name}»",
            "unknown function «{name}»";
    }
}
