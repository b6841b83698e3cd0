//! Problems of modules and imports.

problems! {
    pub enum LinkProblem {
        ImportCycle { chain: String } => ImportCycle,
            "модули используют друг друга по кругу: {chain}",
            "modules use each other in a circle: {chain}";
    }
}
