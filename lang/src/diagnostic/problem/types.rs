//! Problems of names, types and theorem headers.

use crate::diagnostic::Bilingual;

problems! {
    pub enum TypeProblem {
        UnknownName { name: String } => UnknownName,
            "неизвестное имя «{name}»",
            "unknown name «{name}»";
        UnknownFunction { name: String } => UnknownName,
            "неизвестная функция «{name}»",
            "unknown function «{name}»";
        UnknownType { name: String } => UnknownName,
            "неизвестный тип «{name}»",
            "unknown type «{name}»";
        UnknownRecord { name: String } => UnknownName,
            "нет записи «{name}»: «запись» строит только то, что объявлено как «объект»",
            "there is no record «{name}»: «record» builds only what is declared as an «object»";
        UnknownVariant { name: String } => UnknownName,
            "неизвестный вариант «{name}»",
            "unknown variant «{name}»";
        UnknownField { owner: String, name: String } => UnknownName,
            "у «{owner}» нет поля «{name}»",
            "«{owner}» has no field «{name}»";
        UnknownParameter { declaration: String, name: String } => UnknownName,
            "у «{declaration}» нет параметра «{name}»",
            "«{declaration}» has no parameter «{name}»";
        ResultOutsideClaim => UnknownName,
            "«результат» есть только в «обеспечивает» и в теореме о нём",
            "«result» exists only in «ensures» and in a theorem about it";
        AmbiguousName { name: String, candidates: String } => AmbiguousName,
            "«{name}» может быть формой нескольких имён ({candidates}): напишите нужное без склонения",
            "«{name}» could be a case form of several names ({candidates}): write the one meant as declared";
        DeclaredTwice { kind: Kind, name: String, line: usize } => Type,
            "{kind} «{name}» уже есть в строке {line}: дайте другое имя",
            "{kind} «{name}» is already declared on line {line}: choose another name";
        NamedTwice { kind: Kind, name: String } => Type,
            "{kind} «{name}» встречается дважды: оставьте одно",
            "{kind} «{name}» appears twice: keep one";

        TypeParamTwice { name: String } => TypeParam,
            "параметр типа «{name}» объявлен дважды",
            "the type parameter «{name}» is declared twice";
        TypeArity { name: String, expected: usize, found: usize } => TypeArgs,
            "у типа «{name}» параметров {expected}, а после «от» указано {found}",
            "the number of parameters of type «{name}» is {expected}, but {found} follow «of»";
        RecursiveAlias { name: String } => Type,
            "синоним «{name}» определён через самого себя: рекурсивный тип объявляют вариантами или объектом",
            "the alias «{name}» is defined by itself: declare a recursive type with variants or as an object";
        TypeTooLarge { limit: usize } => Type,
            "в типе больше {limit} частей: объявите для него объект или тип с вариантами",
            "the type has more than {limit} parts: declare an object or a type with variants for it";

        Mismatch { place: Place, expected: Bilingual, found: Bilingual } => Type,
            "{place}: ожидался {expected}, получен {found}",
            "{place}: expected {expected}, found {found}";
        OperandMismatch { place: Place, expected: Bilingual, found: Bilingual } => BuiltinArgs,
            "{place}: ожидался {expected}, получен {found}",
            "{place}: expected {expected}, found {found}";
        AppliedMismatch { place: Place, expected: Bilingual, found: Bilingual } => Apply,
            "{place}: ожидался {expected}, получен {found}",
            "{place}: expected {expected}, found {found}";
        ResultMismatch { function: String, expected: Bilingual, found: Bilingual } => Type,
            "функция «{function}» объявлена как {expected}, а тело даёт {found}",
            "function «{function}» is declared to return {expected}, but its body gives {found}";
        OutOfRange { place: Place, value: String, ty: Bilingual } => Type,
            "{place}: значение {value} не входит в тип {ty}",
            "{place}: the value {value} is outside the type {ty}";
        WrongScale { place: Place, expected: Bilingual, found: Bilingual } => Type,
            "{place}: ожидался {expected}, получен {found}, у которого другой масштаб; переведите значение \
             функцией, которая возвращает {expected}",
            "{place}: expected {expected}, found {found}, which has another scale; convert it with a \
             function that returns {expected}";
        Unrepresentable { value: String, ty: Bilingual } => Type,
            "число {value} нельзя записать в типе {ty} без потерь",
            "the type {ty} cannot hold the number {value} without loss";
        WordOverflow { value: String, ty: String, least: String, greatest: String } => Overflow,
            "число {value} не помещается в {ty}: допустимо от {least} до {greatest}",
            "the number {value} does not fit {ty}, which runs from {least} to {greatest}";
        BadDigits => Type,
            "цифры точного целого — целые от 0 до 4194303, от младшей к старшей, без нуля в конце (ноль — \
             это []); можно написать и обычное число",
            "the digits of an exact integer are whole numbers from 0 to 4194303, lowest first, with no zero \
             at the end (zero is []); a plain number will do too";
        BadFraction => Type,
            "точное дробное — это несократимая пара [числитель, знаменатель] точных целых, например \
             [[2], [7]]; можно написать и «2 делить на 7»",
            "an exact fraction is a pair [numerator, denominator] of exact integers in lowest terms, such \
             as [[2], [7]]; «2 divided by 7» will do too";

        OperandsDiffer { operator: Bilingual, left: Bilingual, right: Bilingual } => Type,
            "операнды «{operator}» должны быть одного типа, а слева {left}, справа {right}",
            "the operands of «{operator}» must have one type, but the left is {left} and the right is {right}";
        NoSuchOperator { operator: Bilingual, ty: Bilingual } => Type,
            "у типа {ty} нет операции «{operator}»",
            "the type {ty} has no operator «{operator}»";
        TooManyPlaces { places: usize, limit: usize } => Type,
            "знаков после точки у произведения {places}, а бывает не больше {limit}: округлите его",
            "the product has {places} places, and a decimal at most {limit}: round it";
        BadFactor { found: Bilingual } => Type,
            "десятичное умножается и делится на десятичное или целое, а здесь {found}",
            "a factor or divisor of a decimal must be a decimal or an integer, but this is {found}";
        MayNotFit { place: Place, scale: usize } => Type,
            "{place}: большое десятичное {scale} может не поместиться в десятичное {scale}; сузьте его: \
             «округлить … до {scale} к чётному»",
            "{place}: a big decimal {scale} may not fit decimal {scale}; narrow it with «round … to {scale} half \
             even»";
        UnroundedQuotient => Type,
            "десятичные делятся только с округлением: «округлить а делить на б до 2 к чётному»",
            "decimals divide only with rounding: «round a divided by b to 2 half even»";
        UnscaledProduct { ty: Bilingual } => Type,
            "произведение должно иметь тип {ty}, а сколько знаков у множителей, здесь неизвестно: поставьте его под «округлить»",
            "the product must have the type {ty}, but the scales of its factors are not known here: put it under «round»";
        CannotWrap { operator: Bilingual, ty: Bilingual } => Type,
            "«с переполнением» бывает только у машинных слов, а здесь «{operator}» над типом {ty}",
            "«with wrapping» is only for machine words, but this is «{operator}» on {ty}";
        CannotWiden { operator: Bilingual, ty: Bilingual } => Type,
            "«с двойной разрядностью» бывает только у произведения двух беззнаковых слов, а здесь \
             «{operator}» над типом {ty}",
            "«with double width» is only for a product of two unsigned words, but this is «{operator}» on {ty}";
        ComparesFunctions => Type,
            "функции нельзя сравнивать при вычислении: сравните их результаты",
            "a running program cannot compare functions: compare their results";
        ConcatOfLists => BuiltinArgs,
            "«соединить» соединяет строки, а не списки: списки сцепляют свёрткой с «добавить»",
            "«join» joins strings, not lists: to concatenate lists, fold with «add»";
        QuantifierInCode => Type,
            "в теле нужен список, в котором искать: «есть такой х из СПИСОК, что …»",
            "a body needs a list to look in: «there is x from LIST such that …»";
        BadMeasure { found: Bilingual } => Type,
            "мера в «убывает» должна быть числом или точным целым, а это {found}",
            "the measure of «decreases» must be a number or an exact integer, but this is {found}";

        Arity { name: String, expected: usize, found: usize } => Type,
            "функция «{name}» принимает аргументов: {expected}, а передано {found}; вызов забирает все \
             следующие «и», поэтому вложенный вызов ставят в скобки",
            "function «{name}» takes {expected} argument(s) but is given {found}; a call takes every «and» \
             that follows it, so put an inner call in parentheses";
        Uncalled { name: String } => Type,
            "у функции «{name}» есть параметры: вызовите её через «от» или возьмите как значение — \
             «функция «{name}»»",
            "function «{name}» has parameters: call it with «of», or take it as a value with \
             «function «{name}»»";
        NotAFunction { found: Bilingual } => Apply,
            "слева от «от» нужна функция, а это {found}",
            "what stands before «of» must be a function, but this is {found}";
        AppliedArity { expected: usize, found: usize } => Apply,
            "значение-функция принимает аргументов: {expected}, а передано {found}",
            "the function value takes {expected} argument(s) but is given {found}";
        CaptureOrder { function: String } => Apply,
            "параметры функции «{function}» захватывают по одному разу и в том порядке, в каком они объявлены",
            "capture the parameters of «{function}» once each, in the order in which they are declared";
        ExampleLacks { name: String, param: String } => Type,
            "в примере «{name}» нет значения параметра: добавьте «дано {param} равно …»",
            "example «{name}» gives no value to a parameter: add «given {param} equals …»";
        InputLacks { param: String } => Type,
            "во входе нет значения для «{param}»",
            "the input gives no value to «{param}»";

        MissingFields { name: String, fields: String } => Type,
            "для «{name}» не заданы поля: {fields}",
            "«{name}» lacks values for its fields: {fields}";
        FieldOfSum { name: String, ty: Bilingual } => Type,
            "у типа {ty} несколько вариантов: поле «{name}» достают через «разбор» или после проверки «это \
             вариант …», которая оставляет только варианты с этим полем",
            "the type {ty} has several variants: get at the field «{name}» with «match», or after a test «is \
             variant …» that leaves only variants with that field";
        FieldOfNonRecord { name: String, ty: Bilingual } => Type,
            "поле «{name}» бывает у записи, а это {ty}",
            "the field «{name}» needs a record, but this is {ty}";
        FieldOfUnknown { name: String } => Type,
            "не удаётся понять, у какой записи берётся поле «{name}»: передайте значение в функцию с \
             объявленным типом",
            "cannot tell which record the field «{name}» is read from: pass the value to a function that \
             declares its type";
        ForeignVariant { name: String, ty: Bilingual } => Type,
            "у типа {ty} нет варианта «{name}»",
            "the type {ty} has no variant «{name}»";
        MissingCases { cases: Bilingual } => MatchNotExhaustive,
            "разбор неполон, добавьте случаи: {cases}",
            "the match is not exhaustive; add the cases: {cases}";
        UnreachableCase => MatchUnreachable,
            "до этого случая дело не дойдёт: его значения забирает случай выше",
            "this case is never reached: one above takes all of its values";

        NoGoal { name: String } => ProofNoGoal,
            "теореме «{name}» нечего доказывать: нет постусловия или утверждения с таким именем",
            "theorem «{name}» has nothing to prove: no postcondition or proposition has this name";
        AmbiguousGoal { name: String } => ProofAmbiguous,
            "имя «{name}» носят несколько обещаний: переименуйте то, которое доказывает теорема",
            "several claims are named «{name}»: rename the one that the theorem proves";
        SecondTheorem { name: String } => ProofDuplicate,
            "у обещания «{name}» уже есть теорема: оставьте одну",
            "the claim «{name}» already has a theorem: keep one";
        ClaimMismatch { name: String, promised: String } => ProofClaimMismatch,
            "теорема «{name}» должна повторить своё обещание: утверждаем {promised}",
            "theorem «{name}» must repeat its goal: claim {promised}";
        UnknownProofVariable { declaration: String, name: String } => ProofUnknownVar,
            "теорема говорит о «{name}», но у «{declaration}» нет такой переменной",
            "the theorem speaks of «{name}», but «{declaration}» has no such variable";
        VariableType { name: String, declared: Bilingual, written: Bilingual } => ProofVarType,
            "«{name}» объявлено как {declared}, а в теореме — {written}",
            "«{name}» is declared as {declared}, but the theorem says {written}";
        Unfinished { name: String } => ProofUnfinished,
            "теорема «{name}» не закончена: добавьте строку «следовательно доказано»",
            "theorem «{name}» is not finished: add the line «therefore proved»";
    }
}

phrases! {
    /// What a name names.
    #[derive(Copy)]
    pub enum Kind {
        Module => "модуль", "module";
        Function => "функция", "function";
        Type => "тип", "type";
        Variant => "вариант", "variant";
        Claim => "утверждение", "claim";
        Field => "поле", "field";
        Parameter => "параметр", "parameter";
    }
}

phrases! {
    /// A position that wants a type.
    pub enum Place {
        Result { function: String } => "результат функции «{function}»", "the result of «{function}»";
        Argument { function: String, param: String } =>
            "аргумент «{param}» для «{function}»", "argument «{param}» of «{function}»";
        Applied { position: usize } => "аргумент {position} значения-функции", "argument {position} of a function value";
        Field { name: String } => "поле «{name}»", "field «{name}»";
        Example { name: String } => "результат в примере «{name}»", "the result in example «{name}»";
        Start => "начальное значение свёртки", "the start value of a fold";
        Bound => "значение после «пусть» в монаде", "the value after «let» in a monad";
        Returned => "значение после «возврат»", "the value after «return»";
        Rounded => "операнд формы «округлить»", "an operand of «round»";
        Item => "элемент списка", "an item of the list";
        Branch => "ветви должны быть одного типа", "the branches must have one type";
        Condition => "условие «если»", "the condition of «if»";
        Claim => "утверждение", "a claim";
        Pattern => "образец", "the pattern";
        Left { operator: Bilingual } => "левый операнд «{operator}»", "the left operand of «{operator}»";
        Right { operator: Bilingual } => "правый операнд «{operator}»", "the right operand of «{operator}»";
        Operand { form: Bilingual, position: usize } => "операнд {position} формы «{form}»", "operand {position} of «{form}»";
        Source { form: Bilingual } => "то, что перебирает «{form}»", "what «{form}» runs over";
        Step { form: Bilingual } => "тело формы «{form}»", "the body of «{form}»";
    }
}

phrases! {
    /// The types that an overloaded form takes.
    #[derive(Copy)]
    pub enum Class {
        Sequence => "список или строка", "a list or a string";
        Scalar => "скаляр (число, строка, признак или ничто)", "a scalar (a number, a string, a boolean or null)";
        Word => "тип машинного слова (u8 … i64)", "a machine word (u8 … i64)";
        TextOrWord => "текст или машинное слово", "a string or a machine word";
        Convertible => "число, строка цифр или машинное слово", "a number, a string of digits or a machine word";
        Count => "число или машинное слово", "a number or a machine word";
        Whole => "значение целого типа или литерал из цифр", "a value of an integer type or a literal of digits";
        Fractional => "число или точное дробное", "a number or an exact fraction";
    }
}
