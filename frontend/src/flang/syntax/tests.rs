use flang_lang::diagnostic::{Diagnostic, FileId, Lang, Localize, Sources};

use super::*;
use crate::flang::syntax::tree::{
    Expr, ExprKind, Init, Literal, MAX_DEPTH, Module, Pattern, PatternKind, Type, TypeKind,
};

fn sources(text: &str) -> Sources {
    let mut sources = Sources::default();
    sources.add("m.flang", text);
    sources
}

/// The module, and each diagnostic as `line:column CODE` with its suggestion.
fn parsed(text: &str) -> (Module, Vec<String>) {
    let sources = sources(text);
    let (module, diagnostics) = parse(&sources, FileId::ROOT);
    let show = |diagnostic: &Diagnostic| {
        let at = sources.position(diagnostic.span.unwrap());
        let suggestion = diagnostic.suggestion.as_ref().map(|name| format!(" ?{name}")).unwrap_or_default();
        format!("{}:{} {}{suggestion}", at.line, at.column, diagnostic.code()).replace("FLANG_", "")
    };
    (module, diagnostics.iter().map(show).collect())
}

/// The body starts on line 2, in column 3.
fn function_with(body: &str) -> String {
    format!("функция «Ф» возвращает число\n  {}\n", body.replace('\n', "\n  "))
}

fn spaced<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(|item| format!(" {}", show(item))).collect()
}

fn show_literal(literal: &Literal) -> String {
    match literal {
        Literal::Number(digits) => digits.to_string(),
        Literal::NonFinite(number) => number.to_string(),
        Literal::Text(text) => format!("{text:?}"),
        Literal::Bool(flag) => flag.to_string(),
        Literal::Nothing => "null".to_owned(),
    }
}

fn show_pattern(pattern: &Pattern) -> String {
    match &pattern.kind {
        PatternKind::Empty => "[]".to_owned(),
        PatternKind::Cons { head, tail } => format!("{}:{}", head.text, tail.text),
        PatternKind::Literal(literal) => show_literal(literal),
        PatternKind::Variant { name, binds } => {
            format!("<{}{}>", name.text, spaced(binds, |(field, to)| format!("{}={}", field.text, to.text)))
        }
        PatternKind::Any(name) => format!("_{}", name.as_ref().map_or("", |name| &name.text)),
    }
}

fn show(expr: &Expr) -> String {
    let fields = |inits| spaced(inits, |Init { name, value }| format!("{}={}", name.text, show(value)));
    match &expr.kind {
        ExprKind::Literal(literal) => show_literal(literal),
        ExprKind::Name(name) => name.text.to_string(),
        ExprKind::Parens(inner) => show(inner),
        ExprKind::List(items) => format!("[{}]", spaced(items, show).trim_start()),
        ExprKind::Assert { name, condition, body } => {
            format!("(assert {} {} {})", name.text, show(condition), show(body))
        }
        ExprKind::Let { name, value, body } => format!("(let {} {} {})", name.text, show(value), show(body)),
        ExprKind::If { condition, then, otherwise } => {
            format!("(if {} {} {})", show(condition), show(then), show(otherwise))
        }
        ExprKind::Match { scrutinee, cases } => {
            let cases = spaced(cases, |case| format!("{}→{}", show_pattern(&case.pattern), show(&case.body)));
            format!("(match {}{cases})", show(scrutinee))
        }
        ExprKind::Each { kind, list, item, body } => {
            format!("({kind:?} {} {} {})", show(list), item.text, show(body))
        }
        ExprKind::Fold { list, start, accumulator, item, body } => {
            format!("(fold {} {} {} {} {})", show(list), show(start), accumulator.text, item.text, show(body))
        }
        ExprKind::AnyItem { list, item, body } => {
            format!("(any {} {} {})", item.text, show(list), show(body))
        }
        ExprKind::InMonad { monad, binds, body } => format!("(monad {} {binds} {})", monad.text, show(body)),
        ExprKind::Exists { name, witness, body } => {
            format!("(exists {}{} {})", name.text, spaced(witness.as_slice(), |it| show(it)), show(body))
        }
        ExprKind::Call { callee, args } => format!("{}({})", show(callee), spaced(args, show).trim_start()),
        ExprKind::Build { kind, name, inits } => format!("({kind:?} {}{})", name.text, fields(inits)),
        ExprKind::Round { value, scale, rounding } => format!("(round {} {scale} {rounding:?})", show(value)),
        ExprKind::Update { record, inits } => format!("(update {}{})", show(record), fields(inits)),
        ExprKind::Field { record, field } => format!("{}.{}", show(record), field.text),
        ExprKind::Is { value, variant } => format!("(is {} {})", show(value), variant.text),
        ExprKind::Binary { operator, modifier, left, right } => {
            let modifier = spaced(modifier.as_slice(), |it| format!("{it:?}"));
            format!("({} {}{modifier} {})", show(left), operator.localize(Lang::En), show(right))
        }
        ExprKind::Builtin { form, args } => format!("({}{})", form.localize(Lang::En), spaced(args, show)),
    }
}

fn show_type(ty: &Type) -> String {
    match &ty.kind {
        TypeKind::Scalar(scalar) => scalar.localize(Lang::En),
        TypeKind::List(item) => format!("[{}]", show_type(item)),
        TypeKind::Function { params, result } => {
            format!("(fn{} → {})", spaced(params, show_type), show_type(result))
        }
        TypeKind::Named { name, args } if args.is_empty() => name.text.to_string(),
        TypeKind::Named { name, args } => format!("({}{})", name.text, spaced(args, show_type)),
    }
}

#[track_caller]
fn bodies(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let (module, errors) = parsed(&function_with(source));
        let found =
            module.functions.first().map_or_else(|| errors.join("; "), |function| show(&function.body));
        assert_eq!(found, *expected, "{source}");
    }
}

#[test]
fn operators_bind_by_level() {
    bodies(&[
        ("а плюс б умножить на г минус 1", "((а plus (б times г)) minus 1)"),
        ("не а больше 0 и притом б или г", "(((not (а is greater than 0)) and also б) or г)"),
        ("а или б влечёт г влечет д", "((а or б) implies (г implies д))"),
        ("a is not equal to b implies not c", "((a is not equal to b) implies (not c))"),
        ("10 процентов от поле цена плюс 1", "((10 percent цена) plus 1)"),
        ("а плюс б минус г с переполнением", "((а plus Wrapping б) minus Wrapping г)"),
        ("а плюс б умножить на г с переполнением", "(а plus (б times Wrapping г))"),
        ("a times b with double width", "(a times DoubleWidth b)"),
        (
            "bitwise not a exclusive or b rotated left by 3",
            "(((bitwise not a) exclusive or b) rotated left by 3)",
        ),
        ("ряд не убывает или xs is nondecreasing", "((is nondecreasing ряд) or (is nondecreasing xs))"),
        ("ф это вариант «Круг» и притом f is variant Dot", "((is ф Круг) and also (is f Dot))"),
        ("а меньше б меньше г", "2:14 PARSE"),
        ("минус а", "2:3 PARSE"),
        ("а + б", "2:5 PARSE ?плюс"),
        ("если а и б то 1 иначе 2", "2:10 PARSE ?и притом"),
    ]);
}

#[test]
fn and_goes_to_the_innermost_construct_that_takes_it() {
    bodies(&[
        ("«Г» от а и б плюс 1", "(Г(а б) plus 1)"),
        ("«Г» от «Д» от а и б", "Г(Д(а б))"),
        ("«Г» от длина а.хвост и б", "Г((length а.хвост) б)"),
        ("«Г» от вариант «В» с х равным 1 и б", "Г((Variant В х=1) б)"),
        ("запись «Т» с х равным а и у равным 2 больше 0", "((Record Т х=а у=2) is greater than 0)"),
        ("[«В» с х равным 1, 2 и 3]", "[(Variant В х=1) 2 3]"),
        ("список из 1 плюс 1, 2 и 3", "[(1 plus 1) 2 3]"),
        ("соединить а с б равен г", "((join а б) equals г)"),
        ("\"Г\" от (функция «Д» с а равным 1) и поле х у т", "Г((Function Д а=1) т.х)"),
        ("изменить «Счёт» с а равным 1 и б равным 2", "(update Счёт а=1 б=2)"),
    ]);
}

#[test]
fn keywords_are_split_or_read_as_names_where_they_cannot_stand() {
    bodies(&[
        ("«Г» от голова и хвост", "Г(голова хвост)"),
        ("хвост хвост", "(tail хвост)"),
        ("добавить голова к строке", "(add голова строке)"),
        ("add к строке х to number", "(add (to text х) number)"),
        (
            "свёртка строки начиная с пусто как голова и хвост → пусто хвост",
            "(fold строки [] голова хвост (empty хвост))",
        ),
        ("хвост влечёт длина влечёт", "(хвост implies (length влечёт))"),
        ("update plus implies plus u8 plus u8 7", "(((update plus implies) plus u8) plus (u8 7))"),
        ("цикл плюс бесконечность плюс правило", "((цикл plus бесконечность) plus правило)"),
        ("Да или «да» или т.тип", "((true or да) or т.тип)"),
        ("1 плюс элемент плюс 2", "2:10 PARSE"),
        ("запись плюс 1", "2:3 PARSE"),
        ("(а не\nбольше б)", "2:6 PARSE"),
    ]);
}

#[test]
fn conditionals_take_every_layout() {
    let tree = "(if а 1 (if б 2 3))";
    bodies(&[
        ("если а то 1 иначе если б то 2 иначе 3", tree),
        ("если а то 1\nиначе если б то 2\nиначе 3", tree),
        ("если а то 1\n  иначе если б то 2\n  иначе 3", tree),
        ("если а\n  то 1\n  иначе если б\n    то 2\n    иначе 3", tree),
        ("если а\n  то 1\n  иначе если б\n  то 2\n  иначе 3", tree),
        ("если а то\n  1\nиначе\n  если б\n    то 2\n  иначе 3", tree),
        ("(если а\nто 1\n      иначе если б то 2 иначе 3)", tree),
        ("если а\n  то если б\n    то 1\n    иначе 2\n  иначе 3", "(if а (if б 1 2) 3)"),
        ("пусть х равно если а\n  то 1\n  иначе 2\n(х)", "(let х (if а 1 2) х)"),
        ("если а то 1", "2:14 PARSE"),
        ("пусть х = 1", "2:14 PARSE"),
    ]);
}

#[test]
fn forms_with_binders() {
    bodies(&[
        (
            "разбор л\n  случай пустой список то 0\n  случай голова г и хвост х\n    то\n      пусть а = г\n      а",
            "(match л []→0 г:х→(let а г а))",
        ),
        (
            "match v\n  case head and tail then 1\n  case a and b then 2\n  case Some with x as y, z as w\n    3\n  \
             case -1 then 4\n  case any then 5\n  case other then 6",
            "(match v head:tail→1 a:b→2 <Some x=y z=w>→3 -1→4 _→5 _other→6)",
        ),
        ("отобразить отфильтровать л где х: х как э ->\n  [\n э\n  1,\n]", "(Map (Filter л х х) э [э 1])"),
        ("(для всех список из л: есть такой н, а именно 2, что н)", "(ForAll л список (exists н 2 н))"),
        ("there is n such that n", "(exists n n)"),
        ("(разбор л\n  случай пусто то 0)", "3:5 PARSE"),
    ]);
}

#[test]
fn lexical_rules() {
    bodies(&[
        ("[1.50, -0, 12345678901234567890e+3]", "[1.50 -0 12345678901234567890e+3]"),
        ("а-1 /* вставка\nв две строки */ плюс б // и ещё", "(а-1 plus б)"),
        ("отобразить л как х->х", "(Map л х х)"),
        ("（［1，2］）", "[1 2]"),
        (r#"['\t\"\q', "\u0416\ud83d\ude42"]"#, r#"["\t\"q" "Ж🙂"]"#),
        ("«и\u{306}\\»»", "й»"),
        ("[мои\u{306}, ёж_2, _х, ґа, аґ, café, х$]", "[мой ёж_2 _х ґа аґ café х$]"),
        ("а\u{a0}ПЛЮС б Умножить НА г", "(а plus (б times г))"),
        ("\"\"\"\n  раз\n\n    два\\t\n  \"\"\"", r#""раз\n\n  два\t\n""#),
        ("\"\"\" раз\n\"\"\"", "2:3 LEX"),
        (r#""\ud83d""#, "2:3 LEX"),
        (r#""\u12""#, "2:3 LEX"),
        ("007", "2:3 LEX"),
        ("0x1F", "2:3 LEX"),
        ("а - б", "2:5 LEX"),
        ("а # б", "2:5 LEX"),
        ("1 /* без конца", "2:5 LEX"),
        ("если а\n    то 1\n  иначе 2", "4:5 LEX"),
    ]);
}

#[test]
fn types_and_parameters() {
    let cases = [
        ("а: список список числа, б является строкой", "а:[[number]] б:string"),
        ("ф: список число → признак", "ф:[(fn number → boolean)]"),
        ("f: function from number and big integer to number", "f:(fn number big integer → number)"),
        ("п: «Пара» от нат и (список списка дат) и н: точное целое", "п:(Пара нат [[дат]]) н:exact integer"),
        ("«Заказ», число", "Заказ:Заказ число:number"),
    ];
    for (params, expected) in cases {
        let (module, errors) = parsed(&function_with(&format!("принимает {params}\n1")));
        assert_eq!(errors, [""; 0], "{params}");
        let found = spaced(&module.functions[0].params, |param| {
            format!("{}:{}", param.name.text, show_type(&param.ty))
        });
        assert_eq!(found.trim_start(), expected);
    }
}

#[test]
fn examples_spell_special_numbers_and_compute() {
    let example =
        |value: &str| parsed(&function_with(&format!("пример «п»\n  ожидается результат равен {value}\n1")));
    let (module, _) = example("[не число, бесконечность, minus infinity, u8 7, «нан»]");
    assert_eq!(show(&module.functions[0].examples[0].expected), "[NaN inf -inf (u8 7) нан]");
    assert!(example("[1, 1 плюс 1]").1.is_empty());
}

#[test]
fn an_error_costs_one_declaration() {
    let cases = [
        ("функция «А» возвращает число\n  1 плюс\n", "2:9 PARSE"),
        ("функция «А» возвращает число\n  (1 плюс (2)\n", "2:3 PARSE"),
        ("функция «А» возвращает число\n  [(1]\n", "2:4 PARSE"),
        ("функция «А» возвращает число\n  («Б от 1)\n", "2:4 LEX"),
        ("функция «А» возвращает строка\n  \"без конца\n", "2:3 LEX"),
        ("функция «А»\nвозвращает число\n1\n", "1:1 PARSE"),
        ("функция «А»\n  1\n", "1:1 PARSE"),
        ("функция «А» возвращает число\n  1\n  2\n", "3:3 PARSE"),
        ("функция «А»\n  возврощает число\n  1\n", "2:3 PARSE ?возвращает"),
        ("функцыя «А» возвращает число\n  1\n", "1:1 PARSE ?функция"),
        ("тотальня функция «А» возвращает число\n  1\n", "1:1 PARSE ?тотальная"),
        ("тотальная функцыя «А» возвращает число\n  1\n", "1:11 PARSE ?функция"),
        ("тип «Т»\n  вариант «Б» содержит х\n  вариант «А»\n", "2:25 PARSE"),
    ];
    for (broken, expected) in cases {
        let (module, errors) = parsed(&format!("{broken}\n{}", function_with("длина \"целая\"")));
        assert_eq!(errors, [expected], "{broken}");
        assert_eq!(module.functions.len(), 1, "{broken}");
        assert!(module.broken.items.contains(&"А".into()), "{broken}");
    }
}

#[test]
fn what_is_outside_the_core_is_named_and_skipped() {
    let cases = [
        ("процесс «А»\n  состояние # не лексится\n", "1:1"),
        ("категория К {\nобъект А\n}\n", "1:1"),
        ("сопряжение «А» из «Б»\n", "1:1"),
    ];
    for (skipped, position) in cases {
        let (module, errors) = parsed(&format!("{skipped}{}", function_with("1")));
        assert_eq!(errors, [format!("{position} UNSUPPORTED")], "{skipped}");
        assert_eq!(module.functions.len(), 1, "{skipped}");
        assert!(module.unjudged.items.contains(&"А".into()), "{skipped}");
    }
    assert_eq!(parsed("теорема «Т»\n  дано «А» имеет «Б»\n").1, ["1:1 UNSUPPORTED"]);
}

#[test]
fn depth_is_bounded() {
    let shapes: [fn(usize) -> String; 7] = [
        |n| format!("{}1{}", "(".repeat(n), ")".repeat(n)),
        |n| format!("1{}", " плюс 1".repeat(n)),
        |n| format!("{}да", "не ".repeat(n)),
        |n| format!("да{}", " влечёт да".repeat(n)),
        |n| format!("т{}", ".п".repeat(n)),
        |n| format!("{}х", "пусть х равно 1\n".repeat(n)),
        |n| format!("принимает л: {}число\n1", "список ".repeat(n)),
    ];
    for shape in shapes {
        assert_eq!(parsed(&function_with(&shape(MAX_DEPTH as usize - 1))).1, [""; 0]);
        let (_, errors) = parsed(&function_with(&shape(50_000)));
        assert!(errors.len() == 1 && errors[0].ends_with("PARSE"), "{errors:?}");
    }
}

#[test]
fn errors_are_bounded() {
    let (module, errors) = parsed(&function_with("(1").repeat(500));
    assert_eq!((errors.len(), module.incomplete), (101, true));
}

#[test]
fn case_forms_share_a_stem() {
    for (a, b, same) in [
        ("заказами", "Заказ", true),
        ("элементов", "элементы", true),
        ("цели", "цель", false),
        ("оси", "ось", false),
    ] {
        assert_eq!(stem(a) == stem(b), same, "{a} {b}");
    }
    assert_eq!(builtin_type("неотрицательным"), builtin_type("nat"));
    assert_eq!(builtin_type("Nat"), None);
}

#[test]
fn tokens_are_listed_with_keywords_joined() {
    let sources = sources("модуль «Привет»\n  х не больше 1.");
    let tokens = list_tokens(&sources, FileId::ROOT).unwrap();
    let lines: Vec<String> = tokens.iter().map(|token| token.to_line()).collect();
    assert_eq!(
        lines.join("|").replace('\t', " "),
        "1:1 слово module|1:8 ёлочка Привет|1:16 /|2:3 отступ|2:3 имя х|2:5 слово cmpLte|2:15 число 1|\
         2:16 знак .|2:17 /|2:17 выступ|2:17 конец"
    );
    assert_eq!(serde_json::json!(tokens[5])["text"], "не больше");
    assert_eq!(keyword_id("Начиная с").as_deref(), Some("startingWith"));
    assert_eq!(keyword_id("пусть х"), None);
}

#[test]
fn the_first_keyword_sets_the_language() {
    assert_eq!(parsed("// модуль\nmodule «М»\nтип «Т» это число").0.lang, Lang::En);
    assert_eq!(parsed("process «Касса»").0.lang, Lang::En);
    assert_eq!(module_name("\u{feff}примечание \"до\"\r\nмодуль «М»\r\n???").as_deref(), Some("М"));
}

#[test]
fn a_given_line_with_is_may_be_a_hypothesis() {
    let (module, problems) = parsed(
        "theorem «T»\n  given xs is list of number\n  given xs is nondecreasing\n  given s is variant «V»\n  claim true\n",
    );
    assert_eq!(problems, [""; 0]);
    let [theorem] = &module.theorems[..] else { panic!("one theorem was written") };
    assert_eq!((theorem.variables.len(), theorem.hypotheses.len()), (1, 2));
}

#[test]
fn rounding_is_contextual() {
    bodies(&[
        ("округлить а умножить на б до 2 к чётному плюс ц", "((round (а times б) 2 HalfEven) plus ц)"),
        ("округлить голова до 0 от нуля", "(round голова 0 HalfUp)"),
        ("округлить до до 2 от нуля", "(round до 2 HalfUp)"),
        ("round «F» of a and b to 18 half up", "(round F(a b) 18 HalfUp)"),
        ("round round to 2 half even", "(round round 2 HalfEven)"),
        ("round plus half plus decimal", "((round plus half) plus decimal)"),
        ("длина до", "(length до)"),
        ("округлить от нуля", "округлить(нуля)"),
        ("добавить округлить к чётному", "(add округлить чётному)"),
    ]);
}
