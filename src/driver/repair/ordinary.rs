//! "The input holds no NaN, ±∞ or −0", as source text.
//!
//! It is a list of tests, so that a repair can keep only those that its claim needs. Each is true of every ordinary
//! input. Lists and records are tested in place, and a sum or a recursive record by a helper function.

use flang_frontend::Linked;
use flang_frontend::flang::syntax::{quoted_name, variable_source};
use flang_kernel::verdict::{Remedy, Repair, SpecialNumber};
use flang_lang::diagnostic::Lang;
use flang_lang::ir::print::type_for_edit;
use flang_lang::ir::{ClaimId, ConstructorId, Name, NumberKind, Program, Type, Value};
use flang_prover::counterexample::special_numbers;
use flang_prover::inputs::is_recursive;

use super::edit::Editor;

/// A record inside this many lists and records is left to a helper, so that no type is written out too often.
const DEEPEST_RECORD: usize = 3;
/// A type that holds itself at ever larger arguments would need endlessly many.
const MOST_HELPERS: usize = 64;
/// How many sets of names are tried for them.
const MOST_EDITIONS: usize = 9;

/// How to say that a number is finite.
#[derive(Clone, Copy)]
pub enum Finiteness {
    /// `(x minus x) equals 0`.
    ByDifference,
    /// Between the least and the greatest number, which is longer and tells the solver more.
    ByBounds,
}

/// In the order in which a repair would rather do without them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ban {
    Everything,
    NegativeZero,
    NotFinite,
    Nan,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Field(usize),
    Item,
}

/// Where a value is found among the inputs.
#[derive(Clone, Default)]
struct Place {
    param: usize,
    path: Vec<Step>,
    source: String,
    /// The quantifiers and the tests for `null` that lead there. Each opens a parenthesis.
    context: Vec<String>,
}

pub struct Test {
    place: Place,
    ban: Ban,
    source: String,
}

impl Test {
    pub fn allows(&self, input: &[Value]) -> bool {
        let mut values = vec![input[self.place.param].clone()];
        for step in &self.place.path {
            let parts = |value: &Value| match (step, value) {
                (Step::Item, Value::List(list)) => list.iter().cloned().collect(),
                (Step::Field(at), Value::Data(data)) => vec![data.fields()[*at].clone()],
                _ => Vec::new(),
            };
            values = values.iter().flat_map(parts).collect();
        }
        special_numbers(&values).into_iter().all(|special| match self.ban {
            Ban::Everything => false,
            Ban::NegativeZero => special != SpecialNumber::NegativeZero,
            Ban::NotFinite => special == SpecialNumber::NegativeZero,
            Ban::Nan => special != SpecialNumber::Nan,
        })
    }
}

pub struct Premise {
    /// Sorted by what they ban.
    pub tests: Vec<Test>,
    /// The declarations that the tests call and the program lacks.
    helpers: String,
}

impl Premise {
    /// Of the declaration that `editor` edits.
    pub fn of(editor: &Editor, finiteness: Finiteness) -> Option<Premise> {
        (1..=MOST_EDITIONS).find_map(|edition| Self::with_names_of(edition, editor, finiteness))
    }

    /// `None` if the name of a helper is taken by something other than that very helper.
    fn with_names_of(edition: usize, editor: &Editor, finiteness: Finiteness) -> Option<Premise> {
        let program = editor.program;
        let scope = program.scope(editor.declaration);
        let type_params = &scope.type_params;
        let mut writer = Writer { editor, type_params, finiteness, edition, helpers: Vec::new() };
        let mut tests = Vec::new();
        for (param, local) in scope.params().iter().enumerate() {
            let place = Place { param, source: editor.param_name(param), ..Place::default() };
            tests.extend(writer.tests(place, &local.ty));
        }
        tests.sort_by_key(|test| test.ban);
        let mut helpers = String::new();
        let mut written = 0;
        while let Some(ty) = writer.helpers.get(written).cloned() {
            if written == MOST_HELPERS || ty.is_overgrown() {
                return None;
            }
            let text = writer.helper(&ty);
            match program.function_in_scope(&writer.helper_name(&ty)) {
                None => helpers += &format!("\n{text}"),
                Some(known) if editor.text_of(program[known].span.file).contains(&text) => {}
                Some(_) => return None,
            }
            written += 1;
        }
        Some(Premise { tests, helpers })
    }

    /// The positions of the tests of these parameters.
    pub fn tests_of(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.tests.len()).filter(|at| is_wanted(self.tests[*at].place.param)).collect()
    }

    /// The ways to assume the `chosen` tests in `claim`, the better first.
    pub fn repairs(&self, editor: &Editor, claim: ClaimId, chosen: &[usize]) -> Vec<Repair> {
        let mut repairs = editor.assume(claim, &self.condition(editor, chosen));
        let walks = |test: &Test| test.ban == Ban::Everything || test.place.path.contains(&Step::Item);
        // Every call evaluates a precondition, and none evaluates a claim that is proved.
        if chosen.iter().any(|at| walks(&self.tests[*at])) {
            repairs.sort_by_key(|repair| repair.remedy != Remedy::Qualification);
        }
        repairs.into_iter().map(|repair| self.with_helpers(editor, repair, chosen)).collect()
    }

    pub fn condition(&self, editor: &Editor, chosen: &[usize]) -> String {
        conjunction(editor, chosen.iter().map(|at| &self.tests[*at]).collect())
    }

    pub fn with_helpers(&self, editor: &Editor, mut repair: Repair, chosen: &[usize]) -> Repair {
        if !self.helpers.is_empty() && chosen.iter().any(|at| self.tests[*at].ban == Ban::Everything) {
            repair.edits.push(editor.append(&self.helpers));
        }
        repair
    }
}

/// The repairs that ask every number among the inputs of `claim` to be ordinary.
pub fn for_ordinary_inputs(
    linked: &Linked,
    program: &Program,
    claim: ClaimId,
    finiteness: Finiteness,
) -> Vec<Repair> {
    let repairs = |editor: Editor| {
        let premise = Premise::of(&editor, finiteness)?;
        Some(premise.repairs(&editor, claim, &premise.tests_of(|_| true)))
    };
    Editor::new(linked, program, claim.declaration()).and_then(repairs).unwrap_or_default()
}

/// In the order of the inputs, with each quantifier written once for the tests that follow each other under it.
fn conjunction(editor: &Editor, mut tests: Vec<&Test>) -> String {
    let place = |test: &Test| (test.place.param, test.place.path.clone());
    tests.sort_by_key(|test| (place(test), test.ban == Ban::NegativeZero, test.ban));
    // What is finite is not NaN.
    tests.dedup_by(|later, earlier| place(later) == place(earlier) && later.ban == Ban::Nan);
    let groups = tests.chunk_by(|one, other| one.place.context == other.place.context).map(|group| {
        let context = &group[0].place.context;
        let inside = editor.conjunction(group.iter().map(|test| test.source.as_str()));
        format!("{}{inside}{}", context.concat(), ")".repeat(context.len()))
    });
    let mut groups: Vec<_> = groups.collect();
    groups.extend(groups.is_empty().then(|| editor.lang().pick("да", "true").to_owned()));
    editor.conjunction(groups.iter().map(String::as_str))
}

struct Writer<'w> {
    editor: &'w Editor<'w>,
    type_params: &'w [Name],
    finiteness: Finiteness,
    /// From 1. A later one adds its number to the names of the helpers.
    edition: usize,
    /// The type that each helper tests.
    helpers: Vec<Type>,
}

impl Writer<'_> {
    fn tests(&mut self, place: Place, ty: &Type) -> Vec<Test> {
        let program = self.editor.program;
        let lang = self.editor.lang();
        let value = &place.source;
        match ty {
            _ if !program.contents(ty).any(|part| matches!(part, Type::Number(_))) => Vec::new(),
            Type::Number(kind) => self.of_number(&place, *kind),
            Type::List(item_type) => {
                let item = self.editor.item_name(place.context.len());
                let quantifier =
                    say!(lang, "(для всех {item} из {value}: ", "(for all {item} from {value}: ");
                self.tests(place.inner(Step::Item, item, Some(quantifier)), item_type)
            }
            Type::Data(data, _)
                if program[*data].is_record
                    && place.path.len() < DEEPEST_RECORD
                    && !is_recursive(program, *data) =>
            {
                self.of_record(&place, ty, program[*data].constructors[0])
            }
            Type::Data(..) => {
                self.helpers.extend((!self.helpers.contains(ty)).then(|| ty.clone()));
                let name = quoted_name(&self.helper_name(ty));
                let source = say!(lang, "({name} от {value})", "({name} of {value})");
                vec![Test { place, ban: Ban::Everything, source }]
            }
            _ => Vec::new(),
        }
    }

    fn of_number(&self, place: &Place, kind: NumberKind) -> Vec<Test> {
        let lang = self.editor.lang();
        let x = &place.source;
        let most = f64::MAX;
        let finite = match self.finiteness {
            Finiteness::ByDifference => say!(lang, "({x} минус {x}) равно 0", "({x} minus {x}) equals 0"),
            Finiteness::ByBounds => say!(
                lang,
                "{x} не меньше -{most:e} и притом {x} не больше {most:e}",
                "{x} is at least -{most:e} and also {x} is at most {most:e}"
            ),
        };
        let bans = [
            (Ban::NegativeZero, -0.0, say!(lang, "{x} не равно -0", "{x} is not equal to -0")),
            (Ban::NotFinite, f64::INFINITY, finite),
            (
                Ban::Nan,
                f64::NAN,
                say!(lang, "{x} не равно (0 делить на 0)", "{x} is not equal to (0 divided by 0)"),
            ),
        ];
        let needed = bans.into_iter().filter(|(_, special, _)| kind.admits(*special));
        needed.map(|(ban, _, source)| Test { place: place.clone(), ban, source }).collect()
    }

    fn of_record(&mut self, place: &Place, ty: &Type, constructor: ConstructorId) -> Vec<Test> {
        let program = self.editor.program;
        let arguments = Vec::from_iter(ty.parts().cloned());
        let mut tests = Vec::new();
        for (position, field) in program[constructor].fields.iter().enumerate() {
            let source = format!("{}.{}", place.source, variable_source(self.editor.name(field.name)));
            let unless_null =
                say!(self.editor.lang(), "({source} равно ничто или ", "({source} equals null or ");
            let place = place.inner(Step::Field(position), source, field.optional.then_some(unless_null));
            tests.extend(self.tests(place, &field.ty.instantiate(&arguments)));
        }
        tests
    }

    fn helper_name(&self, ty: &Type) -> String {
        let lang = self.editor.lang();
        let ty = type_for_edit(self.editor.program, ty, self.type_params, lang).replace(['«', '»'], "");
        let name = say!(lang, "{ty} без особых чисел", "{ty} is ordinary");
        if self.edition == 1 { name } else { format!("{name} {}", self.edition) }
    }

    /// Its declaration. The helpers that it calls are added to those that are yet to be written.
    fn helper(&mut self, ty: &Type) -> String {
        let program = self.editor.program;
        let lang = self.editor.lang();
        let Type::Data(data, _) = ty else { unreachable!("only a record or a sum gets a helper") };
        let value = lang.pick("данные", "data");
        let constructors = &program[*data].constructors;
        let body = if program[*data].is_record {
            let place = Place { source: value.to_owned(), ..Place::default() };
            conjunction(self.editor, self.of_record(&place, ty, constructors[0]).iter().collect())
        } else {
            let cases: String = constructors.iter().map(|it| self.case(ty, *it, lang)).collect();
            say!(lang, "разбор {value}{cases}", "match {value}{cases}")
        };
        let mentioned = (0..).zip(self.type_params).filter(|(at, _)| mentions(ty, &Type::Param(*at)));
        let generic = listed(
            mentioned.map(|(_, name)| quoted_name(self.editor.name(*name))),
            lang.pick(" от ", " of "),
            lang,
        );
        let name = quoted_name(&self.helper_name(ty));
        let ty = type_for_edit(program, ty, self.type_params, lang);
        say!(
            lang,
            "тотальная функция {name}{generic}\n  принимает {value}: {ty}\n  возвращает признак\n  {body}\n",
            "total function {name}{generic}\n  accepts {value}: {ty}\n  returns boolean\n  {body}\n"
        )
    }

    fn case(&mut self, ty: &Type, constructor: ConstructorId, lang: Lang) -> String {
        let program = self.editor.program;
        let arguments = Vec::from_iter(ty.parts().cloned());
        let mut tests = Vec::new();
        let mut binds = Vec::new();
        for (param, field) in program[constructor].fields.iter().enumerate() {
            let name = variable_source(self.editor.name(field.name));
            let place = Place { param, source: name.clone(), ..Place::default() };
            let own = self.tests(place, &field.ty.instantiate(&arguments));
            binds.extend((!own.is_empty()).then(|| say!(lang, "{name} как {name}", "{name} as {name}")));
            tests.extend(own);
        }
        let variant = quoted_name(self.editor.name(program[constructor].name));
        let binds = listed(binds.into_iter(), lang.pick(" с ", " with "), lang);
        let test = conjunction(self.editor, tests.iter().collect());
        say!(
            lang,
            "\n    случай вариант {variant}{binds} то {test}",
            "\n    case variant {variant}{binds} then {test}"
        )
    }
}

impl Place {
    fn inner(&self, step: Step, source: String, opening: Option<String>) -> Place {
        let context = self.context.iter().cloned().chain(opening).collect();
        Place { param: self.param, path: [&self.path[..], &[step]].concat(), source, context }
    }
}

fn mentions(ty: &Type, part: &Type) -> bool {
    ty == part || ty.parts().any(|inner| mentions(inner, part))
}

/// `items` after `lead`, or nothing if there are none.
fn listed(items: impl Iterator<Item = String>, lead: &str, lang: Lang) -> String {
    let and = lang.pick(" и ", " and ");
    items.enumerate().map(|(at, item)| format!("{}{item}", if at == 0 { lead } else { and })).collect()
}
