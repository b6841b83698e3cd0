use flang_lang::diagnostic::{Code, Localize};

use super::*;
use crate::flang::syntax::keyword;

fn attempt(text: &str, keywords: Option<Lang>) -> Result<String, Vec<Diagnostic>> {
    format(text, &FormatOptions { keywords, ..FormatOptions::default() }).map(|formatted| formatted.text)
}

/// Formats, and checks that doing so again changes nothing.
fn formatted(text: &str, keywords: Option<Lang>) -> String {
    let once = attempt(text, keywords).unwrap_or_else(|errors| {
        panic!("{}\n{text}", errors[0].problem.localize(Lang::En));
    });
    assert_eq!(attempt(&once, keywords).as_ref(), Ok(&once), "not idempotent:\n{once}");
    assert_eq!(attempt(&once, None).as_ref(), Ok(&once), "translated out of layout:\n{once}");
    once
}

fn in_function(header: &str, body: &str) -> String {
    format!("{header}\n{}", body.lines().map(|line| format!("  {line}\n")).collect::<String>())
}

fn russian(body: &str) -> String {
    in_function("функция «Ф» возвращает число", body)
}

fn english(body: &str) -> String {
    in_function("function «Ф» returns number", body)
}

#[test]
fn spaces_are_single_and_signs_cling() {
    for (written, expected) in [
        ("а   плюс\tб  ", "а плюс б"),
        ("«Г»от( а )и[ 1 ,2 ]", "«Г» от (а) и [1, 2]"),
        ("а . б . «в г»", "а.б.«в г»"),
        ("отобразить а как х->х", "отобразить а как х -> х"),
        ("для всех х из а :х", "для всех х из а: х"),
        ("пусть х=1\nх", "пусть х = 1\nх"),
        ("（［1，2］）．а", "([1, 2]).а"),
        ("а\u{A0}не\u{3000}\u{200B}больше б", "а не больше б"),
        ("[ \"а  б\" , 'в\\t' , «г  д» , 1.50 , -0 , Да ]", "[\"а  б\", 'в\\t', «г  д», 1.50, -0, Да]"),
        ("( /* а */ 1/* б */ )", "(/* а */ 1 /* б */)"),
        ("[1,// а  б  \n2]//в", "[1, // а  б\n  2] //в"),
    ] {
        assert_eq!(formatted(&russian(written), None), russian(expected));
    }
}

#[test]
fn a_level_is_two_spaces() {
    for (written, expected) in [
        (
            "разбор а\n\t\tслучай 1\n\t\t то 2\n    случай б то 3",
            "разбор а\n  случай 1\n    то 2\n  случай б то 3",
        ),
        ("[\n1,\n        [2,\n 3],\n     ]", "[\n  1,\n  [2,\n    3],\n]"),
        ("[\n   1\n  20\n   300\n]", "[\n  1\n  20\n  300\n]"),
        (
            "(если а\n    то если б\n         то 1\n         иначе 2\n    иначе 3)",
            "(если а\n  то если б\n    то 1\n    иначе 2\n  иначе 3)",
        ),
        ("(а\nплюс б) плюс (ц\nплюс г)", "(а\n  плюс б) плюс (ц\n  плюс г)"),
        ("если (а\nили б)\n      то 1\n      иначе 2", "если (а\n  или б)\n  то 1\n  иначе 2"),
    ] {
        assert_eq!(formatted(&russian(written), None), russian(expected));
    }
}

#[test]
fn comments_stay_with_their_lines() {
    let written = "\n   // шапка\nфункция «Ф» возвращает число // заголовок\n// о разборе\n    разбор а\n        \
                   случай б то 1\n        // конец разбора\n    // конец функции\n// о типе\n/* и ещё */ тип «Т» это число\n \
                   // последний";
    let expected = "// шапка\nфункция «Ф» возвращает число // заголовок\n  // о разборе\n  разбор а\n    \
                    случай б то 1\n    // конец разбора\n  // конец функции\n\n// о типе\n/* и ещё */ тип «Т» это число\n\
                    // последний\n";
    assert_eq!(formatted(written, None), expected);
    for (written, expected) in [
        ("    /* а  \n     * б\n     */\n    1", "/* а\n * б\n */\n1"),
        ("1 /* а\nб */   плюс 2", "1 /* а\nб */ плюс 2"),
        ("[\n// а\n1\n// б\n]", "[\n  // а\n  1\n  // б\n]"),
        ("\"// а\"   // \"б\" /* в", "\"// а\" // \"б\" /* в"),
    ] {
        assert_eq!(formatted(&russian(written), None), russian(expected));
    }
}

#[test]
fn blank_lines_are_single_and_set_declarations_apart() {
    for (written, expected) in [
        ("", ""),
        (" \n\t\n", ""),
        (
            "\n\nмодуль «М»\nиспользует «А»\n\n\n\nтип «Т» это число\n\n",
            "модуль «М»\nиспользует «А»\n\nтип «Т» это число\n",
        ),
        (
            "модуль «М»\nобъект «А»\n\n  а: число\n\n\n  б: число\nтип «Т» это число",
            "модуль «М»\n\nобъект «А»\n  а: число\n\n  б: число\n\nтип «Т» это число\n",
        ),
    ] {
        assert_eq!(formatted(written, None), expected);
    }
}

#[test]
fn no_line_moves_if_a_proof_cites_one() {
    let text = "\n\nмодуль «М»\nтеорема «Т»\n\n\n  утверждаем да\n  по закону «З» из строки 7\n";
    assert_eq!(formatted(&text.replace("  ", "\t\t"), None), text);
}

#[test]
fn a_text_block_moves_and_keeps_its_value() {
    let header = "функция «Ф» возвращает строка\n";
    for (written, expected) in [
        ("\t\t\"\"\"  \nа  \n \n  б\n\"\"\"", "  \"\"\"\n    а  \n\n      б\n    \"\"\"\n"),
        (" \"\"\"\n          а\n        \"\"\"", "  \"\"\"\n      а\n    \"\"\"\n"),
        (" \"\"\"\n\tа\n\t\t\"\"\"", "  \"\"\"\n    а\n    \"\"\"\n"),
        (" \"\"\"\n а\n \u{A0}\n  б\\\"\"\"\"", "  \"\"\"\n    а\n    \u{A0}\n     б\\\"\"\"\"\n"),
        ("    \"а \n\n\n       б\"", "  \"а \n\n\n       б\"\n"),
    ] {
        assert_eq!(formatted(&format!("{header}{written}"), None), format!("{header}{expected}"));
    }
}

#[test]
fn line_ends_and_a_bom_are_kept() {
    let (written, expected) = ("объект «А»\n\tа:число\n", "объект «А»\n  а: число\n");
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(formatted(&windows(written), None), windows(expected));
    assert_eq!(formatted(&written.replace('\n', "\r"), None), expected);
}

#[test]
fn what_is_not_judged_is_left_as_it_is() {
    let unjudged = "категория  «К»\n\t  а -  б ∘ в   \n\n\n     // внутри\n// о типе";
    let text = |rest: &str| format!("{unjudged}\n{rest}\n");
    assert_eq!(formatted(&text("тип  «Т» это число"), Some(Lang::En)), text("type «Т» is number"));
    assert_eq!(format(unjudged, &FormatOptions::default()).unwrap().unjudged.len(), 1);
}

#[test]
fn a_syntax_error_is_reported_in_place_of_a_result() {
    let errors = attempt("тип  «Т» это число\nфункция «Ф» возвращает число\n  (1", None).unwrap_err();
    assert_eq!(errors.iter().map(Diagnostic::code).collect::<Vec<_>>(), [Code::Parse]);
}

#[test]
fn indentation_cannot_grow_a_file_past_the_limit() {
    let (opened, closed) = ("[\n".repeat(1000), "]".repeat(1000));
    for inside in ["1\n".repeat(10_000), format!("\"\"\"\n{}\"\"\"", "а\n".repeat(10_000))] {
        let errors = attempt(&russian(&format!("{opened}{inside}{closed}")), None).unwrap_err();
        assert_eq!(errors[0].problem, SyntaxProblem::TooLongOnceFormatted { limit: MAX_SOURCE_MIB }.into());
    }
}

fn assert_twins(russian: &str, english: &str) {
    assert_eq!(formatted(russian, Some(Lang::En)), english);
    assert_eq!(formatted(english, Some(Lang::Ru)), russian);
}

#[test]
fn expressions_read_naturally_in_both_languages() {
    for (ru, en) in [
        ("пусть х равно 1\nх равен 2 и притом не да", "let х equals 1\nх equals 2 and also not true"),
        (
            "запись «З» с а равным б плюс 1 и ц равным (г равен д)",
            "record «З» with а equal to б plus 1 and ц equal to (г equals д)",
        ),
        ("«Г» от а и б равен ц", "«Г» of а and б equals ц"),
        ("добавить элемент 1 в а к б", "add item 1 in а to б"),
        ("подстрока соединить а с б с 1 по 2", "substring join а with б from 1 to 2"),
        ("соединить разделить а по б по г", "join split а by б by г"),
        ("округлить а умножить на б до 2 от нуля", "round а times б to 2 half up"),
        ("а это вариант «В» влечёт б не убывает", "а is variant «В» implies б is nondecreasing"),
        ("есть такой х, а именно 1, что х больше 0", "there is х, namely 1, such that х is greater than 0"),
        ("u8 а сдвиг влево на 1 с переполнением", "u8 а shifted left by 1 with wrapping"),
        ("список из ничто, пустой список", "list of null, empty list"),
        ("разбор а\n  случай голова г и хвост х то г", "match а\n  case head г and tail х then г"),
    ] {
        assert_twins(&russian(ru), &english(en));
    }
}

#[test]
fn loops_and_classes_are_translated_as_they_were_written() {
    assert_twins(
        &russian(
            "цикл «Ц»\n  для каждого х: нат из а\n  храним б: список числа равно [], пока: нат равно 0\n  \
             пока пока меньше 9\n  шагов не больше 5, иначе 0\n  в конце пока\n  дальше: пока станет х",
        ),
        &english(
            "loop «Ц»\n  for each х: nat from а\n  keep б: list of number equals [], пока: nat equals 0\n  \
             while пока is less than 9\n  steps at most 5, else 0\n  at the end пока\n  continue: пока becomes х",
        ),
    );
    assert_twins(
        "интерфейс «И»\n  метод «М» возвращает нат\n\nкласс «К» есть «И»\n  а: нат\n  всегда «мало» а меньше 9\n  \
         метод «М» возвращает нат\n    этот.а\n  метод «Сброс»\n    обеспечивает «о» результат.а равен 0\n    а станет 0\n",
        "interface «И»\n  method «М» returns nat\n\nclass «К» implements «И»\n  а: nat\n  always «мало» а is less than 9\n  \
         method «М» returns nat\n    этот.а\n  method «Сброс»\n    ensures «о» result.а equals 0\n    а becomes 0\n",
    );
    // This one keyword decides between `this` and `этот`.
    assert_twins("class «C»\n  a: нат\n", "class «C»\n  a: nat\n");
}

#[test]
fn types_take_their_case() {
    for (ru, en) in [
        ("тип «Т» это список список числа", "type «Т» is list of list of number"),
        (
            "тип «Т» это функция из строки и признака в дату",
            "type «Т» is function from string and boolean to date",
        ),
        ("тип «Т» это «Пара» от нат и большого целого", "type «Т» is «Пара» of nat and big integer"),
        ("тип «Т» это (целое → вес) → ничто", "type «Т» is (integer → weight) → nothing"),
        (
            "объект «А»\n  а является строкой\n  б иногда является десятичным 2",
            "object «А»\n  а is string\n  б may be decimal 2",
        ),
        (
            "тип «Т»\n  вариант «В» содержит нат: сотых, а является числом",
            "type «Т»\n  variant «В» contains нат: hundredths, а is number",
        ),
    ] {
        assert_twins(&format!("{ru}\n"), &format!("{en}\n"));
    }
    assert_eq!(
        formatted("тип «Т» это список списка «Деньги»", Some(Lang::En)),
        "type «Т» is list of list of money\n"
    );
    assert_eq!(formatted("type «Т» is list bool", Some(Lang::Ru)), "тип «Т» это список признака\n");
}

#[test]
fn a_declared_type_is_not_the_built_in_one() {
    let translated = |text| formatted(text, Some(Lang::En));
    assert_eq!(translated("тип вес это нат\nтип «Т» это вес"), "type вес is nat\ntype «Т» is вес\n");
    assert_eq!(translated("тип nat это число\nтип «Т» это нат"), "type nat is number\ntype «Т» is нат\n");
    assert_eq!(translated("тип «Т» от целое это целое"), "type «Т» of целое is целое\n");
}

#[test]
fn names_that_are_spelt_like_keywords_stay() {
    for (ru, en) in [
        ("принимает число: число, строка\nчисло", "accepts число: number, строка\nчисло"),
        ("хвост хвост", "tail хвост"),
        ("голова.длина плюс длина голова", "голова.длина plus length голова"),
        ("добавить х к строке", "add х to строке"),
        ("разбор а\n  случай голова и хвост то голова", "match а\n  case голова and хвост then голова"),
        ("свёртка а начиная с 0 как head и tail → head", "fold а starting with 0 as head and tail → head"),
        ("округлить плюс изменить", "округлить plus изменить"),
    ] {
        assert_twins(&russian(ru), &english(en));
    }
}

#[test]
fn the_result_is_translated_unless_the_name_is_the_authors() {
    for (ru, en) in [
        ("обеспечивает «результат» результат.результат\n1", "ensures «результат» result.результат\n1"),
        ("обеспечивает «о» пусто результата\n1", "ensures «о» empty result\n1"),
        ("пусть результат равно 1\nрезультат", "let результат equals 1\nрезультат"),
        ("принимает результаты: число\nрезультатов", "accepts результаты: number\nрезультатов"),
    ] {
        assert_eq!(formatted(&russian(ru), Some(Lang::En)), english(en));
    }
    assert_eq!(
        formatted(&english("ensures «о» result\n1"), Some(Lang::Ru)),
        russian("обеспечивает «о» результат\n1")
    );
}

#[test]
fn words_that_would_run_together_are_kept_apart() {
    for (ru, en) in [
        ("добавить equal к а", "add «equal» to а"),
        ("«Г» от а и also", "«Г» of а and «also»"),
        ("пусто список из 1", "пусто list of 1"),
        ("а не /* ! */ больше б", "а is at most /* ! */ б"),
    ] {
        assert_eq!(formatted(&russian(ru), Some(Lang::En)), english(en));
    }
    assert_eq!(formatted(&english("остаток of а"), Some(Lang::Ru)), russian("«остаток» от а"));
}

#[test]
fn more_collisions_than_the_parser_reports_are_all_mended() {
    let translated = formatted(&russian("добавить equal к а").repeat(250), Some(Lang::En));
    assert_eq!(translated.matches("add «equal» to а").count(), 250);
}

#[test]
fn any_word_of_a_keyword_may_be_a_name_anywhere() {
    let places = [
        "_ от _ и _",
        "добавить _ к _",
        "элемент _ в _",
        "подстрока _ с _ по _",
        "соединить _ по _",
        "пусто _ или не _",
        "_ равен _ влечёт _ не больше _",
        "_ плюс _ побитовое и _ с переполнением",
        "длина _ это вариант _",
        "округлить _ до 2 к чётному",
        "изменить _ с _ равным _ и _ равным _",
        "свёртка _ начиная с _ как _ и _ → _",
        "для всех _ из _: есть такой _ что _",
        "поле _ у _",
        "цикл «Ц»\n  для каждого _: нат из _\n  храним а: нат равно _\n  пока _\n  в конце а\n  дальше: а станет _",
        "цикл «Ц»\n  для каждого б: нат из а\n  пока да\n  в конце _\n  дальше",
        "разбор _\n  случай голова _ и хвост _ то _\n  случай «В» с _ как _ то 1",
        "принимает _ является _ и _: функция из _ в список _\nтребует _ _\n1",
    ];
    let words = keyword::all_words();
    let mut tried = 0;
    for place in places {
        let in_english = formatted(&russian(place), Some(Lang::En));
        for (template, lang) in [(russian(place), Lang::En), (in_english, Lang::Ru)] {
            for (at, _) in template.match_indices('_') {
                for word in &words {
                    let text = format!("{}{word}{}", &template[..at], &template[at + 1..]);
                    if let Err(errors) = attempt(&text, Some(lang)) {
                        assert_ne!(errors[0].problem, SyntaxProblem::Unformattable.into(), "{text}");
                    } else {
                        tried += 1;
                    }
                }
            }
        }
    }
    assert!(tried > 10_000, "{tried}");
}

#[test]
fn the_comparison_tells_other_programs_apart() {
    let text =
        russian("принимает а: нат // о параметре\nобеспечивает «о» результат\n\"т\"") + "процесс «П»\n  а\n";
    let sources = sources_of(&text);
    let imported = FxHashSet::default();
    let before = Document::read(&sources);
    let translator = Translator::new(&before, Lang::En, &imported);
    let is_same = |from, to, translator| {
        compare::is_same_program(&before, &Document::read(&sources_of(&text.replace(from, to))), translator)
    };
    for (from, to) in [("нат", "nat"), ("результат", "result"), (" а:", " «а»:")] {
        assert!(is_same(from, to, Some(&translator)) && !is_same(from, to, None), "{to}");
    }
    for (from, to) in [
        ("нат", "integer"),
        ("результат", "а"),
        ("\"т\"", "\"т \""),
        (" // о параметре", ""),
        ("  а\n", " а\n"),
        ("«о»", "«п»"),
    ] {
        assert!(!is_same(from, to, Some(&translator)), "{to}");
    }
}
