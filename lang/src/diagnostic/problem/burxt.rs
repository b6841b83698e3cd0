//! Problems of Burxt programs, and what in them is not judged.

use crate::diagnostic::Bilingual;

problems! {
    pub enum BurxtProblem {
        ForeignWord { word: &'static str, instead: &'static str } => Lex,
            "слова `{word}` в Burxt нет: напишите `{instead}`",
            "Burxt has no `{word}`: write `{instead}`";
        BadNumber { written: String } => Lex,
            "`{written}` — не число: пишут 7, 0xFF, 0.5, 7.5% или $7.50, в 64 битах и не более чем с 18 \
             знаками после точки (с двумя после $)",
            "`{written}` is not a number: write 7, 0xFF, 0.5, 7.5% or $7.50, within 64 bits and with at \
             most 18 places (2 after $)";
        BadEscape => Lex,
            "после `\\` в строке бывает только \\ \" n t r 0 {{ или }}",
            "a `\\` in a string takes only \\ \" n t r 0 {{ or }}";
        BareBrace => Lex,
            "`}}` в строке ничего не закрывает: напишите `\\}}`",
            "a `}}` in the string closes nothing: write `\\}}`";
        UnclosedInterpolation => Lex,
            "`{{` в строке не закрыта до кавычки или конца строки: саму скобку пишут как `\\{{`",
            "a `{{` in the string is not closed before a quote or the line's end: the brace itself is `\\{{`";
        Unexpected { wanted: Expectation, found: String } => Parse,
            "не разобрана конструкция: ожидается {wanted}, а стоит `{found}`",
            "cannot parse this: expected {wanted}, found `{found}`";
        EndsEarly { wanted: Expectation } => Parse,
            "не разобрана конструкция: ожидается {wanted}, а текст кончился",
            "cannot parse this: expected {wanted}, but the text ends";

        UseNotRead { path: String, reason: Bilingual } => ImportNotFound,
            "файл \"{path}\" не прочитан ({reason}), и то, что на него опирается, не проверяется",
            "\"{path}\" is not read ({reason}), so what depends on it is not judged";
        NotJudged { name: String, reason: Unsupported } => Unsupported,
            "«{name}» не проверяется: {reason}",
            "«{name}» is not judged: {reason}";
        BodyNotJudged { name: String, reason: Unsupported } => Unsupported,
            "тело «{name}» не проверяется: {reason}",
            "the body of «{name}» is not judged: {reason}";
        ClauseNotJudged { clause: String, name: String, reason: Unsupported } => Unsupported,
            "условие `{clause}` функции «{name}» не проверяется: {reason}",
            "the clause `{clause}` of «{name}» is not judged: {reason}";
        StatementsNotJudged => Unsupported,
            "операторы вне функций не проверяются",
            "statements outside functions are not judged";

        Duplicate { name: String } => DuplicateName,
            "имя «{name}» уже занято", "the name «{name}» is already taken";
        Mismatch { wanted: String, found: String } => Type,
            "здесь нужен тип {wanted}, а дан {found}", "expected {wanted}, found {found}";
        BadOperands { sign: &'static str, left: String, right: String } => Type,
            "`{sign}` не применяется к {left} и {right}", "`{sign}` does not apply to {left} and {right}";
        IntDivision => Type,
            "целые не делят знаком `/`: вызовите divide_floor или divide_toward_zero",
            "`/` does not divide Int: call divide_floor or divide_toward_zero";
        NeedsRounding { ty: String } => Type,
            "результат не выражается точно типом {ty}: укажите в типе RoundHalfEven или RoundHalfUp",
            "the result is not exactly a {ty}: name RoundHalfEven or RoundHalfUp in the type";
        LosesDigits { ty: String } => Type,
            "число не помещается в {ty} без потери цифр", "the number does not fit {ty} without losing digits";
        ArgumentCount { name: String, wanted: usize, found: usize } => Type,
            "«{name}»: нужно значений {wanted}, а дано {found}",
            "«{name}» takes {wanted} value(s), not {found}";
        NoMember { ty: String, name: String } => Type,
            "в {ty} нет «{name}»", "{ty} has no «{name}»";
        MissingField { ty: String, name: String } => Type,
            "не задано поле «{name}» класса {ty}", "the field «{name}» of {ty} is not given";
        Private { ty: String, name: String } => Type,
            "«{name}» доступно только внутри класса {ty}", "«{name}» is private to {ty}";
        MissingReturn => Type,
            "не каждый путь кончается оператором `return`", "not every path ends in `return`";
        AfterReturn => Type,
            "до этого оператора дело не доходит: перед ним `return`",
            "this statement is never reached: it follows a `return`";
        MissingArm { pattern: String } => MatchNotExhaustive,
            "в `match` нет ветви `{pattern}`", "the `match` has no arm for `{pattern}`";
        BadArm { ty: String } => MatchUnreachable,
            "эта ветвь повторяет прежнюю или не подходит к типу {ty}",
            "this arm repeats an earlier one, or does not suit {ty}";
    }
}

phrases! {
    /// What the Burxt parser was looking for.
    pub enum Expectation {
        Sign { sign: &'static str } => "`{sign}`", "`{sign}`";
        CommaOr { closer: &'static str } => "`,` или `{closer}`", "`,` or `{closer}`";
        Name => "имя", "a name";
        Type => "тип", "a type";
        Scale => "число знаков от 0 до 18", "a scale from 0 to 18";
        Length => "длина массива", "the length of the array";
        Rounding => "RoundHalfEven или RoundHalfUp", "RoundHalfEven or RoundHalfUp";
        Expression => "выражение", "an expression";
        Statement => "оператор", "a statement";
        Declaration => "объявление или оператор", "a declaration or a statement";
        UseFirst => "объявление (все `use` пишут в начале файла)", "a declaration (every `use` goes at the top)";
        End => "конец значения", "the end of the value";
    }
}

phrases! {
    /// Why a part of a Burxt program is not judged.
    pub enum Unsupported {
        Construct { written: String } =>
            "`{written}` не входит в чистое подмножество", "`{written}` is outside the pure subset";
        Action =>
            "присваивание и вызов ради действия не входят в чистое подмножество",
            "an assignment, or a call made for its effect, is outside the pure subset";
        Effects { effects: String } => "у функции есть эффекты ({effects})", "it touches {effects}";
        External => "функция внешняя", "it is external";
        Type { ty: String } => "тип {ty} неизвестен или не поддерживается", "the type {ty} is unknown or not supported";
        Name { name: String } => "имя «{name}» неизвестно или не поддерживается", "«{name}» is unknown or not supported";
        Operation { operation: String, ty: String } =>
            "`{operation}` не поддерживается для {ty}", "`{operation}` is not supported on {ty}";
        TypeArguments { name: String } =>
            "не выведены аргументы типа для «{name}»", "the type arguments of «{name}» are not inferred";
        DependsOn { name: String } =>
            "есть опора на непроверяемое «{name}»", "it depends on «{name}», which is not judged";
        Clause { clause: String } =>
            "не проверяется условие `{clause}`", "its clause `{clause}` is not judged";
        NotConstant =>
            "значение не вычисляется как константа своего типа", "its value is not a constant of its type";
        TooLarge => "слишком много ветвлений или вложенности", "it branches or nests too much";
        IllTyped { problem: Box<BurxtProblem> } => "{problem}", "{problem}";
    }
}
