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
