//! Problems of the lexer and the parser.

problems! {
    pub enum SyntaxProblem {
        UnclosedComment => Lex,
            "комментарий не закрыт: нет «*/»",
            "the comment is not closed: «*/» is missing";
    }
}
