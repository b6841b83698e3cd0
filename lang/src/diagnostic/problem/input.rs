//! What editors, keyboards and habits do to a text.

phrases! {
    /// Why bytes are not text.
    pub enum Undecodable {
        Windows1251 { line: usize } =>
            "текст, похоже, в кодировке Windows-1251 (строка {line}): сохраните его в UTF-8 или \
             перекодируйте командой iconv -f cp1251 -t utf-8",
            "the text seems to be in Windows-1251 (line {line}): save it as UTF-8, or convert it with \
             iconv -f cp1251 -t utf-8";
        NotUtf8 { line: usize } =>
            "текст не в UTF-8 (строка {line}): сохраните его в UTF-8",
            "the text is not UTF-8 (line {line}): save it as UTF-8";
        BrokenUtf16 =>
            "текст в UTF-16 повреждён или оборван: сохраните его заново, лучше в UTF-8",
            "the UTF-16 text is damaged or cut short: save it again, preferably as UTF-8";
        Utf32 => "текст в UTF-32: сохраните его в UTF-8", "the text is in UTF-32: save it as UTF-8";
    }
}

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
    }
}
