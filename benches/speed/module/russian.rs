//! A generated module in Russian: keywords are translated, and all other words are spelt in Cyrillic.

/// Of two phrases that start alike, the longer comes first.
const PHRASES: &str = "module=модуль, object=объект, type=тип, total=тотальная, \
    function=функция, accepts=принимает, returns=возвращает, requires=требует, ensures=обеспечивает, \
    example=пример, given=дано, expected=ожидается, proposition=утверждение, for all=для всех, \
    such that=таких что, claim=утверждаем, result=результат, let=пусть, if=если, then=то, else=иначе, \
    match=разбор, case=случай, is variant=это вариант, variant=вариант, record=запись, update=изменить, \
    contains=содержит, begins with=начинается с, starting with=начиная с, with=с, equal to=равным, \
    equals=равно, is at most=не больше, is at least=не меньше, is less than=меньше, \
    is greater than=больше, and also=и притом, and=и, or=или, not=не, implies=влечёт, plus=плюс, \
    minus=минус, times=умножить на, divided by=делить на, modulo=остаток от, integer part=целая часть, \
    round=округлить, to 2=до 2, half even=к чётному, half up=от нуля, from 1 to=с 1 по, from=из, to=к, \
    of=от, as=как, where=где, fold=свёртка, filter=отфильтровать, map=отобразить, prepend=приписать, \
    join=соединить, substring=подстрока, length=длина, empty=пусто, head=голова, tail=хвост, true=да, \
    false=нет, list=список, nat=нат, big integer=большое целое, integer=целое, number=число, \
    decimal=десятичное, string=строка, boolean=признак, i64=i64, net=нетто";

const LETTERS: &str = "абцдефгхижклмнопщрстувшэйз";

pub fn translate(module: &str) -> String {
    let phrases: Vec<_> = PHRASES.split(", ").filter_map(|entry| entry.split_once('=')).collect();
    let (mut russian, mut rest) = (String::new(), module);
    while let Some(first) = rest.chars().next() {
        let up_to = |closer: char| rest.char_indices().skip(1).find(|it| it.1 == closer).map(|it| it.0);
        let word_length = rest.find(|letter: char| !letter.is_ascii_alphanumeric()).unwrap_or(rest.len());
        let length = match first {
            '«' => up_to('»').unwrap_or(rest.len()),
            '"' => up_to('"').map_or(rest.len(), |at| at + 1),
            _ => word_length.max(first.len_utf8()),
        };
        let stands_here = |(english, _): &&(&str, &str)| {
            rest.strip_prefix(english).is_some_and(|after| !after.starts_with(char::is_alphanumeric))
        };
        match first.is_ascii_lowercase().then(|| phrases.iter().find(stands_here)).flatten() {
            Some((english, translation)) => {
                russian += translation;
                rest = &rest[english.len()..];
            }
            None => {
                russian.extend(rest[..length].chars().map(cyrillic));
                rest = &rest[length..];
            }
        }
    }
    russian
}

fn cyrillic(letter: char) -> char {
    let small = ('a'..='z').zip(LETTERS.chars()).find(|(latin, _)| latin.eq_ignore_ascii_case(&letter));
    match small {
        Some((_, small)) if letter.is_uppercase() => small.to_uppercase().next().unwrap_or(small),
        Some((_, small)) => small,
        None => letter,
    }
}
