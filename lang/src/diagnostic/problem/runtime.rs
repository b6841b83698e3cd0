//! Why an evaluation stops, an example fails, or an input is refused.

use crate::diagnostic::Bilingual;

problems! {
    pub enum RuntimeProblem {
        NoFirstItem => BuiltinArgs,
            "у пустого списка нет ни головы, ни хвоста",
            "an empty list has neither a head nor a tail";
        NoFirstCharacter => BuiltinArgs,
            "у пустой строки нет первого символа",
            "an empty string has no first character";
        BadIndex { index: String, length: usize } => BuiltinArgs,
            "номера {index} нет: длина равна {length}, а счёт идёт целыми числами с 1",
            "there is no position {index}: the length is {length}, and positions are whole numbers from 1";
        BadRange { from: String, to: String, length: usize } => BuiltinArgs,
            "в строке длины {length} нет подстроки с {from} по {to}",
            "a string of length {length} has no substring from {from} to {to}";
        EmptySeparator => BuiltinArgs,
            "нельзя разделить строку по пустому разделителю",
            "a string cannot be split by an empty separator";
        BadCharacterCode { code: String } => BuiltinArgs,
            "символа с кодом {code} нет",
            "no character has the code {code}";
        /// `к числу или беда` hands the Russian wording of these two to programs, which compare it.
        NotANumber { quoted: String } => BuiltinArgs,
            "«к числу»: строка {quoted} не является числом",
            "«to number»: the string {quoted} is not a number";
        NotAFiniteNumber { quoted: String } => BuiltinArgs,
            "«к числу»: строка {quoted} не является конечным числом",
            "«to number»: the string {quoted} is not a finite number";
        NotAScalar => BuiltinArgs,
            "«к строке» принимает только число, строку, признак или «ничто»",
            "«to text» takes only a number, a string, a boolean or null";
        BadShift { count: String, ty: String } => BuiltinArgs,
            "слово {ty} нельзя сдвинуть на {count}",
            "a word of type {ty} cannot be shifted by {count}";
        BadDigits => BuiltinArgs,
            "разряды точного целого должны быть натуральными числами, а дробь — парой списков разрядов",
            "the digits of an exact integer must be natural numbers, and a fraction a pair of digit lists";
        WordOverflow { value: String, ty: String } => Overflow,
            "значение {value} не помещается в {ty}",
            "the value {value} does not fit in {ty}";
        WordBeyondNumbers { value: String } => Overflow,
            "слово {value} слишком велико по модулю, чтобы стать числом без потерь",
            "the word {value} is too large in magnitude to become a number without loss";
        WordDivisionByZero => Overflow,
            "деление машинного слова на ноль",
            "a machine word is divided by zero";
        DecimalOverflow { value: String, scale: usize } => Overflow,
            "значение {value} не помещается в десятичное {scale}",
            "the value {value} does not fit in decimal {scale}";
        DecimalDivisionByZero => Overflow,
            "деление десятичного числа на ноль",
            "a decimal is divided by zero";
        FactorNotInteger { value: String } => Type,
            "рядом с десятичным числом нужно целое, а {value} в этот тип не входит",
            "a decimal needs an integer beside it, and {value} is outside that type";
        ExactDivisionByZero => Property,
            "деление точного числа на ноль",
            "an exact number is divided by zero";
        ExactBelowZero => Property,
            "разность меньше нуля, а точные целые и дробные отрицательными не бывают",
            "the difference is below zero, and exact integers and fractions are never negative";
        NullValue => Type,
            "здесь нужно значение, а в необязательном поле — «ничто»",
            "a value is needed here, but the optional field holds null";
        WrongOperand => Type,
            "операция получила значение другого типа",
            "the operation got a value of another type";

        StepDoesNotDescend { function: String, param: String, before: String, after: String } => Measure,
            "шаг в функции «{function}» не уменьшил «{param}»: было {before}, стало {after}",
            "a step in function «{function}» did not lower «{param}»: it was {before} and became {after}";
        MeasureDoesNotDescend { function: String, before: String, after: String } => Measure,
            "мера функции «{function}» должна убывать, оставаясь целой и неотрицательной: было {before}, стало {after}",
            "the measure of function «{function}» must fall, and stay whole and at least 0: it was {before} and became {after}";

        OutOfSteps { limit: u64 } => RecursionLimit,
            "исчерпан предел шагов ({limit})",
            "the step limit ({limit}) is used up";
        TooDeep { limit: usize } => RecursionLimit,
            "превышен предел глубины вызовов ({limit})",
            "the call depth limit ({limit}) is exceeded";
        MemoryDenied { bytes: usize } => Memory,
            "система не даёт памяти для значения в {bytes} байт",
            "the system grants no memory for a value of {bytes} bytes";
        OutOfMemory { limit: usize } => Memory,
            "превышен предел памяти (байтов: {limit})",
            "the memory limit ({limit} bytes) is exceeded";
        RuleBroken { rule: String } => BuiltinArgs, "не выполнено условие `{rule}`", "`{rule}` does not hold";
        OutOfBounds { index: String, length: usize } => BuiltinArgs,
            "индекса {index} нет: длина равна {length}",
            "the index {index} is out of bounds: the length is {length}";
        HandleReplaced => BuiltinArgs,
            "место этого Handle уже отдано другому значению",
            "the place of this handle has been given to another value";
        External { name: String } => Unsupported,
            "«{name}» выходит за пределы программы, а такие вызовы не выполняются",
            "«{name}» leaves the program, and no such call is ever made";
        NoReferent => Unsupported,
            "значение типа dynamic или Handle нельзя передать программе извне",
            "a dynamic value or a handle cannot be given to a program from outside";
        Exited { status: u8 } => Unsupported,
            "программа завершилась вызовом exit({status})", "the program ended with exit({status})";
        AssertionBroken { name: String } => Property,
            "не выполнена проверка «{name}»", "assertion «{name}» does not hold";
        BodyNotJudged { function: String } => Unsupported,
            "тело «{function}» не проверяется, и выполнить его нельзя",
            "the body of «{function}» is not judged, and cannot be run";
        PostconditionNotJudged { clause: String, function: String } => Undetermined,
            "постусловие «{clause}» функции «{function}» не судится, и проверить его нельзя",
            "postcondition «{clause}» of function «{function}» is not judged, and cannot be checked";
        NoWitness => Undetermined,
            "«есть такой» без свидетеля вычислить нельзя: назовите его после «а именно»",
            "«there is» cannot be evaluated without a witness: give one after «namely»";

        Postcondition { claim: String, function: String } => Property,
            "нарушено свойство «{claim}» функции «{function}»",
            "property «{claim}» of function «{function}» is violated";
        Precondition { clause: String, function: String } => Precondition,
            "не выполнено предусловие «{clause}» функции «{function}»",
            "precondition «{clause}» of function «{function}» is not met";
        PropositionGuard { clause: String, proposition: String } => Precondition,
            "не выполнено условие «{clause}» утверждения «{proposition}»",
            "condition «{clause}» of proposition «{proposition}» is not met";
        OutsideType { value: Bilingual, ty: Bilingual } => Type,
            "значение {value} не входит в тип {ty}",
            "the value {value} is outside the type {ty}";
        BadArgument { param: String, cause: Box<RuntimeProblem> } => Type,
            "аргумент «{param}»: {cause}",
            "argument «{param}»: {cause}";
        ArgumentCount { expected: usize, given: usize } => Type,
            "нужно аргументов: {expected}, передано: {given}",
            "arguments needed: {expected}, given: {given}";

        BadInput { path: String, cause: Box<InputProblem> } => Type,
            "{path}: {cause}",
            "{path}: {cause}";
        UnbuiltFunction { path: String, function: String } => Apply,
            "{path}: программа нигде не строит такое значение функции «{function}»",
            "{path}: the program never builds such a value of function «{function}»";

        WrongValue { expected: Bilingual, actual: Bilingual } => Example,
            "значение не совпало с ожидаемым: ожидалось {expected}, получено {actual}",
            "the value is not the expected one: expected {expected}, got {actual}";
        ExampleFailed { example: String, function: String, cause: Box<RuntimeProblem> } => Example,
            "пример «{example}» функции «{function}»: {cause}",
            "example «{example}» of function «{function}»: {cause}";
        ExampleTooLong { example: String, function: String, cause: Box<RuntimeProblem> } => StepLimit,
            "пример «{example}» функции «{function}»: {cause}",
            "example «{example}» of function «{function}»: {cause}";
        ExampleTooLarge { example: String, function: String, cause: Box<RuntimeProblem> } => Memory,
            "пример «{example}» функции «{function}»: {cause}",
            "example «{example}» of function «{function}»: {cause}";
    }
}

phrases! {
    /// Why a piece of JSON is not a value of the type that is expected there.
    pub enum InputProblem {
        Expected { ty: Bilingual, found: String } =>
            "ожидалось значение типа {ty}, получено {found}",
            "expected a value of type {ty}, got {found}";
        Missing =>
            "значение не передано",
            "no value is given";
        LosesDigits { number: String } =>
            "там, где годится любой тип, число читается как binary64, и {number} потеряло бы цифры: передайте его строкой",
            "where any type will do, a number is read as a binary64, and {number} would lose digits: send it as a string";
        BothNames { first: String, second: String } =>
            "значение передано дважды, под именами «{first}» и «{second}»: оставьте одно",
            "the value is given twice, as «{first}» and as «{second}»: keep one";
        LookAlikeKey { key: String } =>
            "ключ «{key}» только похож на это поле: в нём перепутаны латинские и русские буквы; наберите его заново",
            "the key «{key}» only looks like this field: it mixes up Latin and Cyrillic letters; type it again";
        MisspeltKey { key: String, field: String } =>
            "поля «{field}» нет, а ключ «{key}» похож на его опечатку: исправьте ключ или передайте и само поле",
            "the field «{field}» is missing, and the key «{key}» looks like a misspelling of it: correct the key, or give the field too";
        UnknownVariant { variant: String, ty: String } =>
            "у типа «{ty}» нет варианта «{variant}»",
            "type «{ty}» has no variant «{variant}»";
        VariantHasFields { variant: String, tag: &'static str } =>
            "у варианта «{variant}» есть поля: передайте объект с ними и с ключом «{tag}»",
            "variant «{variant}» has fields: give an object with them, and with the key «{tag}»";
        NotADate { text: String } =>
            "«{text}» — не дата: нужен существующий день в виде 2026-01-31",
            "«{text}» is not a date: a day that exists is needed, written as 2026-01-31";
        BadJsonInString { cause: Box<super::CallProblem> } =>
            "значение передано строкой, и она не читается: {cause}",
            "the value is sent as a string, which cannot be read: {cause}";
        UnknownKey { key: String } =>
            "неизвестный ключ «{key}»",
            "the key «{key}» is unknown";
        MixedTypes =>
            "одному параметру типа достались значения разных типов",
            "one type parameter is given values of different types";
        UnknownShape =>
            "по этому объекту нельзя понять, какого он типа",
            "the type of this object cannot be told from its keys";
    }
}
