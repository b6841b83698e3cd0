//! Every keyword with all of its spellings.

use std::sync::LazyLock;

use flang_lang::diagnostic::Lang;
use rustc_hash::FxHashMap;

macro_rules! keywords {
    (reserved { $($reserved:ident: $ru:literal / $en:literal,)* }
     contextual { $($contextual:ident: $soft_ru:literal / $soft_en:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Keyword {
            $($reserved,)*
            $($contextual,)*
        }

        const RESERVED: &[Keyword] = &[$(Keyword::$reserved),*];
        const CONTEXTUAL: &[Keyword] = &[$(Keyword::$contextual),*];

        impl Keyword {
            /// The usual spelling comes first.
            pub fn spellings(self, lang: Lang) -> impl Iterator<Item = &'static str> {
                let all = match self {
                    $(Keyword::$reserved => lang.pick($ru, $en),)*
                    $(Keyword::$contextual => lang.pick($soft_ru, $soft_en),)*
                };
                all.split_terminator(", ")
            }
        }
    };
}

keywords! {
    reserved {
        Module: "модуль" / "module",
        Exports: "экспортирует" / "exports",
        Uses: "использует" / "uses",
        Only: "только" / "only",
        Note: "примечание" / "note",
        Object: "объект, структура" / "object, structure",
        Record: "запись" / "record",
        Field: "поле, поля" / "field",
        Type: "тип" / "type",
        Variant: "вариант" / "variant",
        Is: "является" / "is",
        MayBe: "иногда является" / "may be",
        ItIs: "это" / "",
        Total: "тотальная" / "total",
        Function: "функция" / "function",
        Accepts: "принимает" / "accepts",
        Returns: "возвращает" / "returns",
        Requires: "требует" / "requires",
        Ensures: "обеспечивает" / "ensures",
        Decreases: "убывает" / "decreases",
        Result: "результат" / "result",
        Example: "пример" / "example",
        Given: "дано" / "given",
        Expected: "ожидается" / "expected",
        Let: "пусть" / "let",
        If: "если" / "if",
        Then: "то" / "then",
        Else: "иначе" / "else",
        Match: "разбор" / "match",
        Case: "случай" / "case",
        Any: "любое" / "any",
        AndAlso: "и притом" / "and also",
        Or: "или" / "or",
        Not: "не" / "not",
        Of: "от" / "of",
        And: "и" / "and",
        With: "с" / "with",
        From: "из" / "from",
        By: "по" / "by",
        At: "у" / "at",
        As: "как" / "as",
        Where: "где" / "where",
        To: "в, к" / "to, into, in, onto",
        Map: "отобразить" / "map",
        Filter: "отфильтровать" / "filter",
        Fold: "свёртка, свертка" / "fold",
        StartingWith: "начиная с" / "starting with",
        Plus: "плюс" / "plus",
        Minus: "минус" / "minus",
        Times: "умножить на" / "times, multiplied by",
        DividedBy: "делить на" / "divided by",
        Modulo: "остаток от" / "modulo",
        Percent: "процентов, процента, процент" / "percent, percents",
        Equals: "равен, равна, равно, равным, равной, равное" / "equals, equal to",
        NotEquals: "не равен, не равна, не равно" / "is not equal to, not equals",
        Greater: "больше" / "is greater than, greater than",
        Less: "меньше" / "is less than, less than",
        AtMost: "не больше" / "is at most, at most",
        AtLeast: "не меньше" / "is at least, at least",
        True: "да" / "true, yes",
        False: "нет" / "false, no",
        Null: "ничто" / "null",
        Number: "число, числа, числом, числу" / "number",
        String: "строка, строки, строкой, строку, текстом" / "string",
        Boolean: "признак, признака, признаком" / "boolean, flag",
        Money: "деньги, деньгами" / "money",
        Date: "дата, даты, дату, датой" / "date",
        List: "список" / "list",
        ListOf: "список из" / "list of",
        EmptyList: "пустой список" / "empty list",
        Empty: "пусто" / "empty",
        Head: "голова" / "head",
        Tail: "хвост" / "tail",
        HeadAndTail: "голова и хвост" / "head and tail",
        Item: "элемент" / "item",
        Length: "длина" / "length",
        Add: "добавить" / "add",
        Prepend: "приписать" / "prepend",
        Char: "символ" / "char",
        Substring: "подстрока" / "substring",
        Join: "соединить" / "join",
        Split: "разделить" / "split",
        Contains: "содержит" / "contains",
        BeginsWith: "начинается с" / "begins with",
        Decompose: "разложить" / "decompose",
        IntoCharacters: "на символы" / "into characters",
        CharacterCode: "код символа" / "character code",
        CharacterByCode: "символ по коду" / "character by code",
        ToNumber: "к числу" / "to number",
        ToNumberOrFailure: "к числу или беда" / "to number or failure",
        ToText: "к строке" / "to text",
        Hash256: "хеш256" / "hash256",
        ExactInteger: "точное целое, точного целого, точным целым" / "exact integer",
        SignedExact: "точное целое со знаком, точного целого со знаком, точным целым со знаком"
            / "signed exact integer, exact signed integer",
        ExactFraction: "точное дробное, точного дробного, точным дробным" / "exact fraction",
        IntegerPart: "целая часть" / "integer part",
        Proposition: "утверждение" / "proposition",
        Theorem: "теорема" / "theorem",
        Follows: "следует" / "follows",
        Claim: "утверждаем" / "claim",
        ForAll: "для всех" / "for all",
        SuchThat: "таких что" / "such that",
        ThereIs: "есть такой" / "there is",
        Namely: "а именно" / "namely",
        InductionOn: "индукция по" / "induction on",
        Next: "затем" / "next",
        ThereforeProved: "следовательно доказано" / "therefore proved",
        ByProperty: "по свойству" / "by property",
        ByExample: "по примеру" / "by example",
        ByHypothesis: "по предположению" / "by hypothesis",
        UnderLaw: "по закону" / "under law",
    }
    // These mean something only where no name could stand, so they remain free as names.
    contextual {
        Implies: "влечёт, влечет" / "implies",
        BitwiseAnd: "побитовое и" / "bitwise and",
        BitwiseOr: "побитовое или" / "bitwise or",
        ExclusiveOr: "исключающее или" / "exclusive or",
        BitwiseNot: "побитовое не" / "bitwise not",
        ShiftLeft: "сдвиг влево на" / "shifted left by",
        ShiftRight: "сдвиг вправо на" / "shifted right by",
        RotateLeft: "поворот влево на" / "rotated left by",
        RotateRight: "поворот вправо на" / "rotated right by",
        Wrapping: "с переполнением" / "with wrapping",
        DoubleWidth: "с двойной разрядностью" / "with double width",
        NonDecreasing: "не убывает" / "is nondecreasing, not decreases",
        Update: "изменить" / "update",
        That: "что" / "that",
        BigInteger: "большое целое, большого целого, большим целым" / "big integer",
        Decimal: "десятичное, десятичного, десятичным" / "decimal",
        BigDecimal: "большое десятичное, большого десятичного, большим десятичным" / "big decimal",
        Round: "округлить" / "round",
        UpTo: "до" / "",
        HalfEven: "к чётному, к четному" / "half even",
        HalfUp: "от нуля" / "half up",
        OfList: "списка, списком, списков" / "",
        Nested: "вложен объект, вложена структура" / "nested object, nested structure",
        NotANumber: "не число" / "nan",
        Infinity: "бесконечность" / "infinity",
        MinusInfinity: "минус бесконечность" / "minus infinity",
        Plan: "план" / "plan",
        State: "состояние" / "state",
        StartsWith: "начинает с" / "starts with",
        Handles: "обрабатывает" / "handles",
        Monad: "монада" / "monad",
        Return: "возврат" / "return",
        Flatten: "соединение" / "flatten",
        InMonad: "в монаде" / "in monad",
        Loop: "цикл" / "loop",
        ForEach: "для каждого" / "for each",
        While: "пока" / "while",
        StepsAtMost: "шагов не больше" / "steps at most",
        Keep: "храним" / "keep",
        AtTheEnd: "в конце" / "at the end",
        Continue: "дальше" / "continue",
        Becomes: "станет" / "becomes",
        Class: "класс" / "class",
        Implements: "есть" / "implements",
        Interface: "интерфейс" / "interface",
        Method: "метод" / "method",
        Always: "всегда" / "always",
        Assert: "проверим" / "assert",
        Opaque: "непрозрачная" / "opaque",
        Unjudged: "категория, морфизм, цепочка, единица, изоморфизм, вложение, пересечение, функтор, \
                   бифунктор, моноид, свойство, процесс, надзор, прогон, утилита"
            / "category, morphism, chain, identity, isomorphism, embedding, intersection, functor, \
               bifunctor, monoid, property, process, supervision, run, utility",
    }
}

impl Keyword {
    pub const DECLARATIONS: &[Keyword] = &[
        Self::Module,
        Self::Exports,
        Self::Uses,
        Self::Note,
        Self::Object,
        Self::Record,
        Self::Type,
        Self::Total,
        Self::Function,
        Self::Proposition,
        Self::Theorem,
        Self::Follows,
    ];

    pub fn all() -> impl Iterator<Item = Keyword> {
        RESERVED.iter().chain(CONTEXTUAL).copied()
    }

    pub fn spelling(self, lang: Lang) -> &'static str {
        self.spellings(lang).chain(self.spellings(Lang::Ru)).next().unwrap_or_default()
    }

    /// The name that tools see, the same for every spelling: `module`, `startingWith`.
    pub fn id(self) -> String {
        let irregular = match self {
            Self::ItIs => "alias",
            Self::MayBe => "maybeIs",
            Self::CharacterCode => "charCode",
            Self::ToNumberOrFailure => "toNumberOrFail",
            Self::HeadAndTail => "headTail",
            Self::Plus => "opAdd",
            Self::Minus => "opSub",
            Self::Times => "opMul",
            Self::DividedBy => "opDiv",
            Self::Modulo => "opMod",
            Self::Percent => "opPercent",
            Self::Equals => "cmpEq",
            Self::NotEquals => "cmpNeq",
            Self::Greater => "cmpGt",
            Self::Less => "cmpLt",
            Self::AtMost => "cmpLte",
            Self::AtLeast => "cmpGte",
            Self::True => "litTrue",
            Self::False => "litFalse",
            Self::Null => "litNull",
            Self::Number => "tNumber",
            Self::String => "tString",
            Self::Boolean => "tFlag",
            Self::Money => "tMoney",
            Self::Date => "tDate",
            Self::ForAll => "forall",
            Self::InductionOn => "induction",
            Self::UnderLaw => "law",
            Self::ThereforeProved => "qed",
            Self::Next => "nextStep",
            _ => {
                let mut id = format!("{self:?}");
                id[..1].make_ascii_lowercase();
                return id;
            }
        };
        irregular.to_owned()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phrase {
    pub keyword: Keyword,
    pub words: u8,
}

/// The keywords that can begin at one word. Each word has its own, even inside a longer phrase, so
/// the parser can split a phrase that cannot stand where it is: `добавить х к строке`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Readings {
    pub reserved: Option<Phrase>,
    pub contextual: Option<Phrase>,
    /// The reserved keyword that this word is by itself.
    pub alone: Option<Keyword>,
}

struct Spelling {
    keyword: Keyword,
    reserved: bool,
    rest: Vec<&'static str>,
}

/// Spellings by their first word, shortest first.
static SPELLINGS: LazyLock<FxHashMap<&'static str, Vec<Spelling>>> = LazyLock::new(|| {
    let mut table = FxHashMap::<_, Vec<Spelling>>::default();
    for (keywords, reserved) in [(RESERVED, true), (CONTEXTUAL, false)] {
        for &keyword in keywords {
            for spelling in keyword.spellings(Lang::Ru).chain(keyword.spellings(Lang::En)) {
                let mut words = spelling.split(' ');
                let entry = table.entry(words.next().unwrap_or_default()).or_default();
                entry.push(Spelling { keyword, reserved, rest: words.collect() });
            }
        }
    }
    table.values_mut().for_each(|spellings| spellings.sort_by_key(|spelling| spelling.rest.len()));
    table
});

/// Reads the longest keywords that begin with `first` and go on through the `following` words.
pub fn read<'a>(first: &str, following: impl Iterator<Item = &'a str> + Clone) -> Readings {
    let spellings = SPELLINGS.get(first).or_else(|| {
        has_capitals(first).then(|| SPELLINGS.get(first.chars().map(lower).collect::<String>().as_str()))?
    });
    let mut readings = Readings::default();
    for Spelling { keyword, reserved, rest } in spellings.into_iter().flatten() {
        let mut written = following.clone();
        if !rest.iter().all(|word| written.next().is_some_and(|next| spells(next, word))) {
            continue;
        }
        let longest = if *reserved { &mut readings.reserved } else { &mut readings.contextual };
        *longest = Some(Phrase { keyword: *keyword, words: rest.len() as u8 + 1 });
        if *reserved && rest.is_empty() {
            readings.alone = Some(*keyword);
        }
    }
    readings
}

/// Whether any keyword has `word` among its words.
pub fn has_word(word: &str) -> bool {
    let word: String = word.chars().map(lower).collect();
    SPELLINGS.contains_key(word.as_str())
        || SPELLINGS.values().flatten().any(|spelling| spelling.rest.contains(&word.as_str()))
}

/// Every word of every keyword.
#[cfg(test)]
pub fn all_words() -> std::collections::BTreeSet<&'static str> {
    let further = SPELLINGS.values().flatten().flat_map(|spelling| &spelling.rest);
    SPELLINGS.keys().chain(further).copied().collect()
}

/// Whether `written` is the lower-case `word`, in either case. Lowering keeps the length in bytes.
fn spells(written: &str, word: &str) -> bool {
    written.len() == word.len() && (written == word || written.chars().map(lower).eq(word.chars()))
}

fn has_capitals(word: &str) -> bool {
    word.chars().any(|letter| lower(letter) != letter)
}

/// Lowers the two alphabets of the keywords, without Unicode's tables.
fn lower(letter: char) -> char {
    match letter {
        'A'..='Z' | 'А'..='Я' => char::from_u32(letter as u32 + 0x20).unwrap_or(letter),
        'Ё' => 'ё',
        _ => letter,
    }
}
