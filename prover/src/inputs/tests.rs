use flang_frontend::testing::program;
use flang_kernel::logic::Sort;
use flang_lang::diagnostic::{Lang, Localize};
use flang_lang::eval::constant;
use flang_lang::ir::print::{type_source, value_source};
use flang_lang::ir::{FunctionId, PropositionId, Type};
use flang_lang::termination::analyse;
use proptest::prelude::*;

use super::*;

const DECLARATIONS: &str = r#"
объект «Анкета \»с кавычкой\»»
  «и»: строка
  возраст иногда является нат

тип «Дерево» от «А»
  вариант «Узел» содержит левое: («Дерево» от «А»), ключ: «А», правое: («Дерево» от «А»)
  вариант «Лист»

тип «Вложенное» от «А»
  вариант «Глубже» содержит внутри: («Вложенное» от (список «А»))
  вариант «Дно» содержит значение: «А»

объект «Коробка» от «А»
  внутри: «А»

тип «Никогда»
  вариант «Снова» содержит коробка: («Коробка» от «Никогда»)

тип «Поток»
  вариант «Дальше» содержит остаток: (нат → «Поток»)

функция «Сумма»
  принимает а: число, б: число
  возвращает число
  а плюс б

функция «Вечная»
  принимает а: число
  возвращает число
  «Вечная» от а

функция «Ломкая»
  принимает а: число
  возвращает число
  элемент а в [1]

функция «Строгая»
  принимает а: число
  возвращает число
  требует «положительно» а больше 0
  а
"#;

/// A program whose last function has these parameters.
struct Fixture {
    program: Program,
    types: Vec<Type>,
}

impl Fixture {
    fn new(params: &str) -> Fixture {
        let probe =
            format!("функция «Проба» от «Т»\n  принимает {params}\n  возвращает список числа\n  [365]");
        let program = program(&format!("{DECLARATIONS}\n{probe}"));
        let types =
            program.functions.last().unwrap().scope.params().iter().map(|param| param.ty.clone()).collect();
        Fixture { program, types }
    }

    fn inputs(&self, seed: u64) -> Inputs {
        let probe = FunctionId(self.program.functions.len() as u32 - 1);
        Inputs::new(&self.program, &analyse(&self.program), DeclarationId::Function(probe), seed)
    }

    fn show(&self, values: &[Value]) -> String {
        values.iter().map(|value| value_source(&self.program, value, Lang::Ru)).collect::<Vec<_>>().join("; ")
    }

    fn first(&self, count: usize) -> Vec<String> {
        self.inputs(0).take(count).map(|input| self.show(&input)).collect()
    }

    fn shrunk(&self, start: Vec<Value>, fails: impl Fn(&[Value]) -> bool) -> String {
        assert!(fails(&start));
        self.show(&shrink(&self.program, &self.types, start, fails))
    }
}

const TYPES: [&str; 16] = [
    "число",
    "целое",
    "вес",
    "большое целое",
    "точное целое",
    "точное дробное",
    "i8",
    "u64",
    "строка",
    "список (список признак)",
    "список точное дробное",
    "«Анкета \\»с кавычкой\\»»",
    "«Дерево» от («Коробка» от i16)",
    "«Вложенное» от сотых",
    "число → число",
    "список (функция из число и нат в число)",
];

#[test]
fn inputs_fit_their_types_and_depend_only_on_the_seed() {
    for ty in TYPES {
        let fixture = Fixture::new(&format!("х: ({ty}), ряд: список «Т»"));
        let inputs = |seed| fixture.inputs(seed).take(700).collect::<Vec<_>>();
        let first = inputs(1);
        assert_eq!(first.len(), 700);
        assert!(first.iter().all(|input| input[0].fits(&fixture.program, &fixture.types[0])), "{ty}");
        assert!(first == inputs(1) && first != inputs(2), "{ty}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]

    #[test]
    fn values_and_types_read_back_from_their_source(ty in 0..TYPES.len(), english: bool, seed: u64, skip in 0..500usize) {
        let lang = if english { Lang::En } else { Lang::Ru };
        let fixture = Fixture::new(&format!("х: ({})", TYPES[ty]));
        let values: Vec<Value> = fixture.inputs(seed).skip(skip).step_by(7).take(12).flatten().collect();
        let ty = type_source(&fixture.program, &fixture.types[0], &[], lang);
        for value in values {
            let source = value_source(&fixture.program, &value, lang);
            let read = program(&format!("{DECLARATIONS}\nфункция «Копия»\n  возвращает {ty}\n  {source}"));
            let copy = read.functions.last().unwrap();
            prop_assert_eq!(&copy.returns, &fixture.types[0]);
            prop_assert_eq!(constant(&read, copy.body), value, "{}", source);
        }
    }
}

#[test]
fn the_smallest_inputs_and_the_edges_come_first() {
    let pairs = Fixture::new("а: нат, б: число").first(EDGE_INPUTS);
    assert_eq!(pairs[0], "0; 0");
    for expected in ["-0; 0", "1; (0 делить на 0)", "366; 0", "0; 364", "9007199254740991; 1", "2; 2"]
    {
        assert!(pairs.iter().any(|pair| pair == expected), "{expected}");
    }
    assert_eq!(Fixture::new("д: «Дерево» от нат").first(1), ["вариант «Лист»"]);

    let forms = Fixture::new("анкета: «Анкета \\»с кавычкой\\»»").first(12);
    for ending in ["равным \"\"", "равным 0", "равным ничто"] {
        assert!(forms.iter().any(|form| form.ends_with(ending)), "{ending}");
    }
}

#[test]
fn only_functions_that_always_return_are_offered() {
    let functions = Fixture::new("ф: (нат → число)").first(600);
    assert_eq!(functions.len(), 600);
    assert!(functions.iter().all(|function| function.starts_with("функция «Сумма» с")));
    assert!(Fixture::new("ф: (число → нат)").first(1).is_empty());
}

#[test]
fn a_type_without_values_has_no_inputs() {
    assert!(Fixture::new("н: нат, х: «Никогда»").first(1).is_empty());
    assert!(Fixture::new("х: список «Никогда»").first(50).iter().all(|list| list == "[]"));
    for (ty, expected) in [
        ("«Никогда»", false),
        ("«Коробка» от («Коробка» от «Никогда»)", false),
        ("нат → «Никогда»", false),
        ("«Никогда» → «Никогда»", true),
        ("«Дерево» от «Никогда»", true),
        ("«Вложенное» от «Никогда»", true),
        ("«Поток»", true),
    ] {
        let fixture = Fixture::new(&format!("х: ({ty})"));
        assert_eq!(inhabited(&fixture.program, &fixture.types[0]), expected, "{ty}");
    }
}

#[test]
fn numbers_shrink_to_the_boundary_or_to_something_round() {
    let fixture = Fixture::new("х: число");
    let shrunk = |start, fails: fn(f64) -> bool| {
        fixture.shrunk(vec![Value::Number(start)], |values| matches!(values[0], Value::Number(x) if fails(x)))
    };
    assert_eq!(shrunk(4.5e15, |x| x > 365.0), "366");
    assert_eq!(shrunk(-1234.567, |x| x < -40.0), "-41");
    assert_eq!(shrunk(f64::NAN, |x| x.is_nan() || x > 20.0), "21");
    assert_eq!(shrunk(f64::NAN, f64::is_nan), "(0 делить на 0)");
    assert_eq!(shrunk(-0.0, |x| x == 0.0 && x.is_sign_negative()), "-0");
    assert_eq!(shrunk(17.123456, |x| x.fract() != 0.0), "0.5");
    assert_eq!(shrunk(3.23456, |x| x > 3.22 && x < 3.24), "3.23");
    assert_eq!(shrunk(1.2345e300, |x| x + 1.0 == x), "10000000000000000");
    assert_eq!(shrunk(1.7e308, |x| x.is_finite() && (x + x).is_infinite()), "9e307");
}

#[test]
fn shrinking_stays_within_the_types_and_keeps_coincidences() {
    let fixture = Fixture::new("х: нат, ряд: список нат, слово: строка");
    let numbers = [9.0, 70123.0, 55.0, 3.0].map(Value::Number);
    let start = vec![numbers[1].clone(), Value::list(numbers), Value::text("ёж🦔 и уж")];
    let shrunk = fixture.shrunk(start, |values| {
        let [Value::Number(x), Value::List(list), Value::Text(word)] = values else { panic!() };
        assert!(*x >= 0.0);
        *x > 11.0
            && list.iter().any(|item| *item == values[0])
            && word.chars().iter().any(|char| char.len_utf16() == 2)
    });
    assert_eq!(shrunk, "12; [12]; \"🙂\"");
}

#[test]
fn a_tree_shrinks_to_the_part_that_matters() {
    fn holds_large_key(tree: &Value) -> bool {
        match tree {
            Value::Data(node) => node.fields().iter().any(holds_large_key),
            key => matches!(key, Value::Number(key) if *key > 500.0),
        }
    }
    let fixture = Fixture::new("д: «Дерево» от нат");
    let large = fixture
        .inputs(0)
        .find(|input| holds_large_key(&input[0]) && fixture.show(input).len() > 2000)
        .unwrap();
    assert_eq!(
        fixture.shrunk(large, |values| holds_large_key(&values[0])),
        "вариант «Узел» с «левое» равным (вариант «Лист») и «ключ» равным 501 и «правое» равным (вариант «Лист»)"
    );
}

const PAIRS_OF_TREES: &str = "type «Tree»\n  variant «Leaf»\n  variant «Fork» contains a: «Tree», b: «Tree»
object «Tag»\n  level: nat\n  word: u8\n  count: exact integer\n  note may be string
proposition «trees»\n  for all tree: «Tree»\n  claim true
proposition «tags»\n  for all tags: list of «Tag» and tree: «Tree»\n  claim true
";

fn grammar_of(program: &Program, proposition: u32) -> Grammar {
    let declaration = DeclarationId::Proposition(PropositionId(proposition));
    Grammar::new(program, &analyse(program), declaration).unwrap()
}

#[test]
fn enumeration_gives_each_tree_once_and_the_smaller_first() {
    let program = program(PAIRS_OF_TREES);
    let mut trees = Vec::new();
    enumerate(&grammar_of(&program, 0), 100_000, &mut |input| {
        trees.push(value_source(&program, &input[0], Lang::En));
        if trees.len() < 65 { std::ops::ControlFlow::Continue(()) } else { std::ops::ControlFlow::Break(()) }
    });
    let forks: Vec<_> = trees.iter().map(|tree| tree.matches("Fork").count()).collect();
    assert!(forks.is_sorted());
    // The Catalan numbers.
    assert_eq!(forks.chunk_by(|a, b| a == b).map(<[_]>::len).collect::<Vec<_>>(), [1, 1, 2, 5, 14, 42]);
    assert_eq!(trees.iter().collect::<rustc_hash::FxHashSet<_>>().len(), 65);
}

#[test]
fn samples_and_their_mutants_fit_their_types() {
    let program = program(PAIRS_OF_TREES);
    let grammar = grammar_of(&program, 1);
    let mut sampler = Sampler::new(&grammar, 7);
    let mut most_nodes = 0;
    for size in (0..40).cycle().take(400) {
        let fresh = sampler.fresh(size);
        for sample in [sampler.mutated(&fresh), fresh] {
            for (tree, param) in sample.iter().zip(program.propositions[1].scope.params()) {
                assert!(tree.value.fits(&program, &param.ty), "{:?}", tree.value);
                most_nodes = most_nodes.max(tree.nodes);
            }
        }
    }
    assert!(most_nodes > 40, "{most_nodes}");
}

#[test]
fn every_helper_is_printed_as_a_function_that_checks() {
    for lang in [Lang::Ru, Lang::En] {
        let sources: Vec<_> = helpers::Helper::all().map(|helper| helper.localize(lang)).collect();
        assert_eq!(program(&sources.join("\n\n")).functions.len(), sources.len());
    }
}

#[test]
fn a_type_whose_smallest_value_is_astronomical_has_no_grammar() {
    let level = |at: usize| format!("object «R{at}»\n  a: «R{0}»\n  b: «R{0}»\n", at + 1);
    let types: String = (0..40).map(level).collect();
    let program = program(&format!(
        "{types}object «R40»\n  a: nat\nproposition «p»\n  for all r: «R0»\n  claim true\n"
    ));
    let declaration = DeclarationId::Proposition(PropositionId(0));
    assert!(Grammar::new(&program, &analyse(&program), declaration).is_none());
}

fn small_values(sort: &Sort, program: &Program, distribution: Distribution) -> Vec<Option<Value>> {
    let mut sampler = SmallSampler::new(program, Vec::new());
    (0..200).map(|seed| sampler.sample(sort, distribution, seed, &mut Shape::into_value)).collect()
}

#[test]
fn small_values_fit_their_types_and_often_coincide() {
    let Fixture { program, types } = Fixture::new("д: «Дерево» от (список i8), н: «Никогда»");
    let trees = small_values(&Sort::of(&types[0]), &program, Distribution::SMALL);
    assert!(trees.iter().all(|tree| tree.as_ref().is_some_and(|tree| tree.fits(&program, &types[0]))));
    let coincidences = trees.windows(2).filter(|pair| pair[0] == pair[1]).count();
    assert!((10..100).contains(&coincidences), "{coincidences}");
    let smallest = small_values(&Sort::of(&types[0]), &program, Distribution::SMALLEST);
    assert!(smallest.iter().all(|tree| matches!(tree, Some(Value::Data(leaf)) if leaf.fields().is_empty())));
    assert!(small_values(&Sort::of(&types[1]), &program, Distribution::SMALL).iter().all(Option::is_none));
}
