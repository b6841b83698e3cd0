//! Problems of the lexer and the parser.

use super::Typo;
use crate::diagnostic::Bilingual;

problems! {
    pub enum SyntaxProblem {
        UnclosedComment => Lex,
            "комментарий не закрыт: нет «*/»",
            "the comment is not closed: «*/» is missing";
        UnclosedText => Lex,
            "строка не закрыта: нет закрывающей кавычки",
            "the string is not closed: its closing quote is missing";
        UnclosedName => Lex,
            "имя не закрыто: нет закрывающей ёлочки »",
            "the name is not closed: its closing » is missing";
        BadEscape => Lex,
            "после «\\u» нужны ровно четыре шестнадцатеричные цифры",
            "«\\u» takes exactly four hexadecimal digits";
        LoneSurrogate => Lex,
            "половина суррогатной пары без второй половины: напишите обе или сам символ",
            "half of a surrogate pair without the other half: write both, or the character itself";
        TextAfterBlockOpener => Lex,
            "после открывающих \"\"\" строка должна кончиться: начните текст со следующей",
            "the line must end after the opening \"\"\": start the text on the next one";
        BadNumber { written: String } => Lex,
            "«{written}» — не число: числа пишутся как 7, -0.5 или 1e9, без нулей впереди и без букв",
            "«{written}» is not a number: write 7, -0.5 or 1e9, with no leading zeros and no letters";
        StrayCharacter { letter: String, code: String } => Lex,
            "недопустимый символ '{letter}' ({code})",
            "the character '{letter}' ({code}) is not allowed here";
        Mistyped { typo: Typo } => Lex, "{typo}", "{typo}";
        TooLong { limit: usize } => Lex,
            "файл длиннее предела в {limit} МиБ",
            "the file is longer than the limit of {limit} MiB";
        TooManyTokens { limit: usize } => Lex,
            "в объявлении больше {limit} слов и знаков: разбейте его или передавайте данные в JSON",
            "the declaration has more than {limit} tokens: split it, or pass the data as JSON";
        LoneMinus => Lex,
            "знак '-' бывает только в числе или в имени: вычитание пишется словом «минус»",
            "the sign '-' belongs to a number or a name: subtraction is the word «minus»";
        UnevenIndentation => Lex,
            "отступ не совпадает ни с одним из открытых блоков: выровняйте строку по одному из них",
            "the indentation matches no open block: align the line with one of them";

        UnclosedBracket { opener: char } => Parse,
            "скобка '{opener}' не закрыта",
            "the bracket '{opener}' is not closed";
        Unexpected { wanted: Wanted, found: Found } => Parse,
            "не разобрана конструкция: здесь {wanted}, а {found}",
            "cannot parse this: expected {wanted}, found {found}";
        ReservedWord { word: String } => Parse,
            "не разобрана конструкция: неожиданное '{word}' — это слово занято языком, именем оно быть не \
             может: напишите имя в ёлочках («{word}») или переименуйте; а если слово попало в форму лишним — \
             уберите его",
            "cannot parse this: unexpected '{word}', which is a keyword and cannot stand for a name: write \
             the name in guillemets («{word}») or rename it; if the word is here by mistake, remove it";
        SecondNameInSameLanguage => Parse,
            "из двух имён одно должно быть русским, а другое английским, без кириллицы",
            "of two names, one must be Russian, and the other English, with no Cyrillic letter";
        BadScale { limit: usize } => Parse,
            "знаков после точки может быть от 0 до {limit}",
            "the number of places must be a whole number from 0 to {limit}";
        NoUnaryMinus => Parse,
            "у «минус» нет левого операнда: чтобы сменить знак, напишите «0 минус х»",
            "«minus» has no left operand: to change a sign, write «0 minus x»";
        ChainedComparison => Parse,
            "сравнения не выстраиваются в цепочку: соедините их через «и притом» или поставьте скобки",
            "comparisons do not chain: connect them with «and also», or add parentheses";
        UnknownDeclaration { word: String } => Parse,
            "объявление не может начинаться со слова '{word}'",
            "no declaration starts with the word '{word}'";
        SecondHeader => Parse,
            "у файла уже есть строка «модуль»: один файл — один модуль",
            "the file already has a «module» line: one file is one module";
        RepeatedLine { word: Bilingual } => Parse,
            "строка «{word}» здесь уже есть: оставьте одну",
            "there already is a «{word}» line: keep one";
        NoBody { function: String } => Parse,
            "у функции «{function}» нет тела: напишите выражение с отступом под заголовком",
            "function «{function}» has no body: write an expression, indented under its header";
        SecondBody => Parse,
            "у функции уже есть тело: промежуточное значение называют через «пусть», а длинное выражение \
             переносят внутри скобок",
            "the function already has a body: name an intermediate value with «let», and break a long \
             expression inside parentheses";
        NoResultType { function: String } => Parse,
            "у функции «{function}» не указан тип результата: добавьте строку «возвращает …»",
            "function «{function}» has no result type: add a line «returns …»";
        NoExpectation { example: String } => Parse,
            "в примере «{example}» нет строки «ожидается …»",
            "example «{example}» has no line «expected …»";
        NoClaim { name: String } => Parse,
            "в «{name}» нет строки «утверждаем …»",
            "«{name}» has no line «claim …»";
        MissingLine { name: String, word: Bilingual } => Parse,
            "в «{name}» нет строки «{word} …»",
            "«{name}» has no line «{word} …»";
        Unformattable => Parse,
            "после форматирования программа читалась бы иначе, поэтому текст оставлен как есть",
            "once formatted, the program would be read differently, so the text is left as it is";
        TooLongOnceFormatted { limit: usize } => Lex,
            "после форматирования файл стал бы длиннее предела в {limit} МиБ, поэтому он оставлен как есть",
            "once formatted, the file would be longer than the limit of {limit} MiB, so it is left as it is";
        TooManyErrors { limit: usize } => Parse,
            "после {limit} ошибок разбора остаток файла не читается",
            "after {limit} syntax errors, the rest of the file is not read";
        TooDeep { limit: u32 } => Parse,
            "вложенность или цепочка операций глубже {limit}: вынесите часть в отдельную функцию",
            "nesting or a chain of operators is deeper than {limit}: move a part into a function of its own";

        UnjudgedDeclaration { word: String, name: String } => Unsupported,
            "{word} «{name}»: такие объявления вне ядра языка и не проверяются",
            "{word} «{name}»: such declarations are outside the core language and are not judged";
        UnjudgedTheorem { name: String } => Unsupported,
            "теорема «{name}» без строки «утверждаем» — вне ядра языка и не проверяется",
            "theorem «{name}» has no «claim» line, so it is outside the core language and is not judged";
    }
}

phrases! {
    /// What the grammar allows next.
    pub enum Wanted {
        Word { word: Bilingual } => "нужно слово «{word}»", "«{word}»";
        Sign { sign: char } => "нужен знак '{sign}'", "'{sign}'";
        Name => "нужно имя", "a name";
        Text => "нужна строка в кавычках", "a string in quotes";
        Type => "нужен тип", "a type";
        Expression => "нужно выражение", "an expression";
        Scale => "нужно число знаков после точки", "the number of places";
        Rounding => "нужно «к чётному» или «от нуля»", "«half even» or «half up»";
        Pattern => "нужен образец", "a pattern";
        LetBody => "после «пусть» нужно выражение-результат", "the resulting expression after «let»";
        ListSeparator => "нужна ',' или ']'", "',' or ']'";
        LineEnd => "должна кончиться строка", "the end of the line";
        BlockEnd => "должен кончиться блок", "the end of the block";
        InputEnd => "должно кончиться значение", "the end of the value";
        Declaration =>
            "нужно объявление без отступа («функция», «тип», «объект», «утверждение», …)",
            "a declaration without indentation («function», «type», «object», «proposition», …)";
        ModuleLine => "нужно «использует» или «экспортирует»", "«uses» or «exports»";
        Variants =>
            "нужно «это» с типом или строки «вариант …» с отступом",
            "«is» and a type, or indented «variant …» lines";
        Clause =>
            "нужно тело функции или строка «принимает», «возвращает», «требует», «обеспечивает», «пример»",
            "the function's body, or a line «accepts», «returns», «requires», «ensures» or «example»";
        LoopLine =>
            "нужна строка цикла с отступом («для каждого», «пока», «храним», «в конце», …) или одно его тело",
            "an indented line of the loop («for each», «while», «keep», «at the end», …), or its one body";
        ClauseName => "перед условием нужно его имя в ёлочках", "a name in guillemets before the condition";
        Cases =>
            "нужны строки «случай …» с отступом (внутри скобок их не бывает)",
            "indented «case …» lines (which cannot be inside brackets)";
        ExampleLines => "нужны строки «дано …» и «ожидается …» с отступом", "indented «given …» and «expected …» lines";
        PlanLines => "строка «состояние», «начинает с» или «обрабатывает»", "a line «state», «starts with» or «handles»";
        MonadLines => "строка «возврат» или «соединение»", "a line «return» or «flatten»";
        MonadBlock => "строки «пусть» с отступом, а за ними «возврат»", "indented «let» lines and then «return»";
        PropositionLines =>
            "нужны строки «для всех …» и «утверждаем …» с отступом",
            "indented «for all …» and «claim …» lines";
        ProofLine =>
            "нужен шаг доказательства («затем», «по свойству», «индукция по», …)",
            "a proof step («next», «by property», «induction on», …)";
        StepNumber => "нужен номер шага или строки", "the number of a step or a line";
    }
}

phrases! {
    /// What stands there instead.
    pub enum Found {
        Token { text: String } => "стоит '{text}'", "'{text}'";
        Text => "стоит строка в кавычках", "a string";
        LineEnd => "строка кончилась", "the end of the line";
        Indent => "стоит лишний отступ", "a deeper indentation";
        BlockEnd => "блок кончился", "the end of the block";
    }
}
