//! The kinds of work that a profile tells apart.

use flang_lang::diagnostic::Lang;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Method {
    /// For JSON.
    pub key: &'static str,
    russian: &'static str,
    english: &'static str,
}

const fn method(key: &'static str, russian: &'static str, english: &'static str) -> Method {
    Method { key, russian, english }
}

impl Method {
    pub const FIRST_PASS: Method = method("first-pass", "первый проход", "first pass");
    pub const TESTS: Method = method("tests", "тесты", "tests");
    pub const CONSISTENCY: Method = method("consistency", "непротиворечивость", "consistency");
    pub const UNFOLDING: Method = method("unfolding", "раскрытие вызовов", "unfolding");
    pub const TABLES: Method = method("tables", "таблицы", "tables");
    pub const SAFETY: Method = method("safety", "безопасность", "safety");
    pub const RETRY: Method = method("retry", "повтор с леммами", "retry with lemmas");
    pub const INVARIANTS: Method = method("invariants", "инварианты", "invariants");
    pub const COLLECTIONS: Method = method("collections", "коллекции", "collections");
    pub const INDUCTION: Method = method("induction", "индукция", "induction");
    pub const CONDITION: Method = method("condition", "поиск условия", "search for a condition");

    pub const FALSIFICATION: Method = method("falsification", "поиск контрпримера", "falsification");
    pub const ENUMERATION: Method = method("enumeration", "перебор", "enumeration");
    pub const GUIDED: Method = method("guided-testing", "направленные тесты", "guided testing");
    pub const STEERING: Method = method("steering", "тесты по сравнениям", "steering by comparisons");
    pub const PROGRESSIONS: Method = method("progressions", "цепочки", "progressions");
    pub const ROWS: Method = method("rows", "тесты по строкам", "testing by rows");
    pub const RANDOM: Method = method("random-testing", "случайные тесты", "random testing");
    pub const UNROLLING: Method = method("unrolling", "развёртка", "unrolling");
    pub const BOUNDED: Method = method("bounded", "ограниченная проверка", "bounded model checking");
    pub const SHRINKING: Method = method("shrinking", "упрощение входа", "shrinking");

    pub const LOADING: Method = method("loading", "чтение и типы", "reading and types");
    pub const TERMINATION: Method = method("termination", "завершаемость", "termination");
    pub const CLASS: Method = method("class", "класс нарушения", "class of a violation");
    pub const REPAIRS: Method = method("repairs", "исправления", "repairs");
    pub const EXPLANATION: Method = method("explanation", "объяснение", "explanation");
    pub const RECORD: Method = method("record", "запись доказательств", "proof record");
    pub const EXAMPLES: Method = method("examples", "примеры", "examples");
    pub const OTHER: Method = method("other", "прочее", "other");

    pub fn name(self, lang: Lang) -> &'static str {
        lang.pick(self.russian, self.english)
    }
}
