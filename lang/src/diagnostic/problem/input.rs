//! What editors, keyboards and habits do to a text.

phrases! {
    /// The likely cause of an error, where that is easy to overlook.
    pub enum Typo {
        LatinLetter { word: String, letter: char, repaired: String } =>
            "в слове «{word}» буква '{letter}' латинская: наберите его кириллицей, «{repaired}»",
            "the letter '{letter}' in «{word}» is Latin: type the word in Cyrillic, «{repaired}»";
        CyrillicLetter { word: String, letter: char, repaired: String } =>
            "в слове «{word}» буква '{letter}' кириллическая: наберите его латиницей, «{repaired}»",
            "the letter '{letter}' in «{word}» is Cyrillic: type the word in Latin letters, «{repaired}»";
        DecimalComma { whole: String, fraction: String } =>
            "дробная часть отделяется точкой, а не запятой: напишите {whole}.{fraction}",
            "a fraction follows a point, not a comma: write {whole}.{fraction}";
        AngleQuotes =>
            "имя заключают в ёлочки « и » (U+00AB, U+00BB), а не в << и >>",
            "a name stands between the guillemets « and » (U+00AB, U+00BB), not between << and >>";
        CurlyQuote { quote: char } =>
            "типографская кавычка {quote} не годится: имя заключают в ёлочки «…», строку — в прямые кавычки \"…\"",
            "the curly quote {quote} will not do: put a name in guillemets «…», and a string in straight quotes \"…\"";
        JsonQuote { quote: char } =>
            "кавычка {quote} не годится: ключи и строки JSON заключают в прямые кавычки \"…\"",
            "the quote {quote} will not do: JSON keys and strings take straight quotes \"…\"";
        JsonInFence =>
            "он заключён в блок кода Markdown: уберите строки с ``` и всё, что снаружи",
            "it is inside a Markdown code fence: remove the ``` lines and whatever is outside them";
        EmptyJson => "он пуст", "it is empty";
        JsonComment =>
            "в JSON не бывает комментариев: уберите их",
            "JSON has no comments: remove them";
        BareNonFinite { word: &'static str } =>
            "в JSON нет числа {word}: напишите строку \"{word}\"",
            "JSON has no number {word}: write the string \"{word}\"";
        LoneSurrogate { escape: String } =>
            "{escape} — половина суррогатной пары, а не символ: скорее всего, строку обрезали посреди эмодзи",
            "{escape} is half of a surrogate pair, and no character: most likely a string was cut inside an emoji";
    }
}

phrases! {
    /// How flang says what another language says otherwise.
    pub enum Habit {
        Operator { written: &'static str, form: crate::diagnostic::Bilingual } =>
            "вместо `{written}` во flang пишут `{form}`",
            "for `{written}`, flang has `{form}`";
        Header =>
            "функцию объявляют так: `тотальная функция «Имя» принимает а: нат, б: строка возвращает признак`, а её условия и тело идут ниже с отступом",
            "a function is declared as `total function «Name» accepts a: nat, b: string returns boolean`, with its clauses and its body on indented lines below";
        Call =>
            "функцию вызывают так: `«Имя» от а и б`",
            "a function is called as `«Name» of a and b`";
        Braces =>
            "фигурных скобок нет: блоки задаёт отступ, а запись строят так: `запись «Имя» с а равным 1 и б равным 2`",
            "there are no braces: indentation makes blocks, and a record is built as `record «Name» with a equal to 1 and b equal to 2`";
        Fence =>
            "программа заключена в блок кода Markdown: уберите строки с ```",
            "the program is inside a Markdown code fence: remove the ``` lines";
        BuiltinTypes =>
            "встроенные типы: `нат`, `целое`, `i64`, `число`, `строка`, `признак`, `список нат`",
            "the built-in types include `nat`, `big integer`, `i64`, `decimal 2`, `number`, `string`, `boolean` and `list nat`";
        Semicolon => "строки не кончаются точкой с запятой", "lines do not end in a semicolon";
        Return =>
            "слова `return` нет: тело — одно выражение, и оно же результат",
            "there is no `return`: the body is one expression, which is the result";
        Binding =>
            "имя значению дают так: `пусть х равно 1`, а сравнивают словом `равен`; значения не меняются",
            "a value is named as `let x equals 1`, and compared with `equals`; nothing is ever reassigned";
        Condition =>
            "условие пишут так: `если а то б иначе если в то г иначе д`, и `иначе` обязательно",
            "a condition is `if a then b else if c then d else e`, and the `else` is required";
        Record =>
            "запись объявляют так: `объект «Имя»`, и ниже с отступом по строке `поле: нат`",
            "a record is declared as `object «Name»`, with an indented line `field: nat` for each field";
        Sum =>
            "варианты объявляют так: `тип «Имя»`, и ниже с отступом строки `вариант «А»` или `вариант «Б» содержит поле: нат`",
            "alternatives are declared as `type «Name»`, with indented lines `variant «A»` or `variant «B» contains field: nat`";
        Match =>
            "по вариантам ветвятся так: `разбор х`, и ниже с отступом строки `случай вариант «А» то …`",
            "variants are told apart by `match x`, with indented lines `case variant «A» then …`";
        Loop =>
            "по списку идут так: `свёртка список начиная с 0 как сумма и х -> сумма плюс х`; есть и `отобразить`, `отфильтровать`, `для всех х из список: …`",
            "a list is walked by `fold items starting with 0 as sum and x -> sum plus x`, or by `map`, `filter` and `for all x from items: …`";
        Clause =>
            "у условия есть имя: `требует «имя» условие`, `обеспечивает «имя» условие`",
            "a clause has a name: `requires «name» condition`, `ensures «name» condition`";
    }
}
