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
        NoProgram => Unsupported,
            "в файле нет операторов вне функций: назовите функцию в --function",
            "the file has no statements outside functions: name a function with --function";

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
            "до этого оператора дело не доходит: перед ним `return`, `break` или `continue`",
            "this statement is never reached: it follows a `return`, `break` or `continue`";
        Misplaced { written: &'static str } => Type,
            "`{written}` здесь не имеет смысла", "`{written}` has no meaning here";
        Immutable { name: String } => Type,
            "«{name}» нельзя изменить: это имя объявлено без `mutable`",
            "«{name}» cannot be changed: it is not declared `mutable`";
        NotAVariable => Type,
            "здесь нужна переменная или её поле", "a variable, or a field of one, is needed here";
        MutableScalar { name: String } => Type,
            "параметр «{name}» передаётся по значению и не может быть `mutable`",
            "the parameter «{name}» is passed by value, and cannot be `mutable`";
        NotPure { written: String } => Type,
            "`{written}` недопустимо в функции с пометкой `pure` и в условии контракта",
            "`{written}` is not allowed in a `pure` function or in a clause";
        UndeclaredEffect { name: String, effect: String } => Type,
            "у «{name}» есть эффект {effect}: добавьте вызывающей функции `touches {effect}`",
            "«{name}» touches {effect}: add `touches {effect}` to its caller";
        UnknownEffect { effect: String } => Type,
            "эффекта «{effect}» в Burxt нет", "Burxt has no effect «{effect}»";
        Reserved { name: String } => DuplicateName,
            "имя «{name}» занято самим языком", "the name «{name}» belongs to the language";
        BadOperand { operation: String, ty: String } => Type,
            "`{operation}` не применяется к {ty}", "`{operation}` does not apply to {ty}";
        Unbounded { ty: String, bound: String } => Type,
            "тип {ty} не удовлетворяет {bound}", "the type {ty} does not implement {bound}";
        LacksMethod { ty: String, name: String } => Type,
            "у {ty} нет метода «{name}» с той сигнатурой, какую задаёт интерфейс",
            "{ty} has no method «{name}» with the signature that the interface gives it";
        OutOfRange { value: String, least: i64, greatest: i64 } => Type,
            "здесь нужно число от {least} до {greatest}, а стоит {value}",
            "a number from {least} to {greatest} is needed here, not {value}";
        Endless { ty: String } => Type,
            "{ty} содержит сам себя не через массив, и размер его бесконечен",
            "{ty} holds itself other than through an array, and so has no finite size";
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
        UseFirst => "объявление (все `use` пишут в начале файла)", "a declaration (every `use` goes at the top)";
        End => "конец значения", "the end of the value";
    }
}

phrases! {
    /// Why a part of a Burxt program is not judged.
    pub enum Unsupported {
        Aliased =>
            "одна переменная может прийти в вызов двумя путями и быть изменена",
            "one variable may reach a call by two ways and be changed there";
        Writes { name: String } =>
            "«{name}» изменяет массив или читает такой, который может быть общим",
            "«{name}» writes to an array, or reads one that may be shared";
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
    }
}
