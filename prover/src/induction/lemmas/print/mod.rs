//! Statements in source syntax, for the reader of a report.

mod imperative;

use flang_kernel::encode::Statement;
use flang_kernel::logic::{
    Callee, Constant, Ctor, Def, Head, ListFunction, Logic, Loop, LoopKind, Op, Sort, Term,
};
use flang_kernel::rules::{InductionScheme, Measure, Order};
use flang_lang::diagnostic::{Bilingual, Lang, Localize};
use flang_lang::ir::print::{name_source, type_source, value_source};
use flang_lang::ir::slice::Numbering;
use flang_lang::ir::{Arithmetic, EachKind, Name, Type};
use rustc_hash::FxHashMap;

use crate::induction::cases::View;
use crate::inputs::Shape;

/// A larger term is written as `…`.
const MAX_SIZE: usize = 200;

/// What `statement` supposes of types, and that its calls return, is left out.
pub fn statement(view: &View, statement: &Statement) -> Bilingual {
    let logic = view.logic;
    let normal = view.normalise_statement(statement);
    let premises = logic.and(normal.premises.iter().copied().filter(|it| view.is_informative(*it)));
    implication(view, premises, normal.conclusion, &Names::default())
}

/// What to write for a term in place of its parts.
pub type Names = FxHashMap<Term, Bilingual>;

/// With no call inlined.
pub fn named(view: &View, formula: Term, names: &Names) -> Bilingual {
    implication(view, view.logic.bool(true), formula, names)
}

pub fn implication(view: &View, premises: Term, conclusion: Term, given: &Names) -> Bilingual {
    let logic = view.logic;
    Bilingual::from_fn(|lang| {
        let mut printer = Printer { view, logic, lang, given, names: Numbering::default() };
        let conclusion = printer.expression(conclusion);
        let is_open_ended = matches!(logic.node(premises).head, Head::Call(_) | Head::Op(Op::Ite));
        let premises = match logic.as_bool(premises) {
            Some(true) => return conclusion,
            _ if is_open_ended && !given.is_empty() => printer.operand(premises),
            _ => printer.expression(premises),
        };
        format!("{premises} {} {conclusion}", lang.pick("влечёт", "implies"))
    })
}

/// The type of what descends in `scheme`.
pub fn induction_subject(logic: &Logic, scheme: &InductionScheme) -> Option<Bilingual> {
    let sort = match scheme.order() {
        Order::FromEnd(position) => scheme.statement().params[*position].clone(),
        Order::Descending(measures) => match *measures.first()? {
            Measure::Part(position) => scheme.statement().params[position].clone(),
            Measure::Falling(term) | Measure::Rising(term) => logic.sort(*logic.subterms(&[term]).first()?),
        },
    };
    Some(match sort {
        Sort::Data(id, _) => {
            Bilingual::from_fn(|lang| logic.program.name_in(logic.program[id].name, lang).to_owned())
        }
        Sort::List(_) => Bilingual::new("список", "list"),
        Sort::Text => Bilingual::new("строка", "string"),
        _ => Bilingual::new("число", "number"),
    })
}

struct Printer<'s, 'p> {
    view: &'s View<'s, 'p>,
    logic: &'s Logic<'p>,
    lang: Lang,
    given: &'s Names,
    /// The other variables met so far.
    names: Numbering<Term>,
}

impl Printer<'_, '_> {
    fn is_imperative(&self) -> bool {
        self.logic.program.dialect.conventions().is_imperative
    }

    /// Fills each `_` of the template with the next of `args`.
    fn form(&mut self, russian: &str, english: &str, args: &[Term]) -> String {
        let mut pieces = self.lang.pick(russian, english).split('_');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.zip(args).fold(first, |text, (piece, arg)| text + &self.operand(*arg) + piece)
    }

    fn joined(&mut self, russian: &str, english: &str, args: &[Term]) -> String {
        let operands: Vec<_> = args.iter().map(|arg| self.operand(*arg)).collect();
        operands.join(self.lang.pick(russian, english))
    }

    fn operand(&mut self, term: Term) -> String {
        let term = self.with_one_offset(term);
        let node = self.logic.node(term);
        match &node.head {
            _ if self.given.contains_key(&term) || self.is_imperative() && self.is_closed(term) => {
                self.expression(term)
            }
            Head::Op(Op::NumberOf | Op::IntegerOf)
            | Head::Construct(Ctor::Present)
            | Head::Select(Ctor::Present, _) => self.operand(node.args[0]),
            Head::Construct(Ctor::Declared(_)) | Head::Call(_) | Head::Closure(..) => {
                format!("({})", self.expression(term))
            }
            Head::Select(Ctor::Declared(_), _) => self.expression(term),
            _ if node.args.is_empty() || self.items(term).is_some() => self.expression(term),
            _ => format!("({})", self.expression(term)),
        }
    }

    fn name(&self, name: Name) -> String {
        name_source(self.logic.program, self.logic.program.name_in(name, self.lang))
    }

    fn variable(&mut self, term: Term) -> String {
        let position = self.names.number(term) as usize;
        // No letter here is a keyword.
        let mut letters: Vec<_> = self.lang.pick("хбгджзлмнпрт", "xyzuvwpqrstk").chars().collect();
        let is_given =
            |letter: &char| self.given.values().any(|it| it.localize(self.lang) == letter.to_string());
        letters.retain(|letter| !is_given(letter));
        letters.extend(letters.is_empty().then_some('q'));
        let round = position / letters.len();
        let suffix = if round == 0 { String::new() } else { round.to_string() };
        format!("{}{suffix}", letters[position % letters.len()])
    }

    fn items(&self, list: Term) -> Option<Vec<Term>> {
        match self.logic.as_construction(list)? {
            (Ctor::Nil, _) => Some(Vec::new()),
            (Ctor::Cons, parts) => Some([vec![parts[0]], self.items(parts[1])?].concat()),
            _ => None,
        }
    }

    fn expression(&mut self, term: Term) -> String {
        let program = self.logic.program;
        let node = self.logic.node(term);
        let args = node.args.as_slice();
        if let Some(name) = self.given.get(&term) {
            return name.localize(self.lang);
        }
        if self.view.size(term) > MAX_SIZE {
            return "…".to_owned();
        }
        if let Some(items) = self.items(term) {
            return format!("[{}]", self.joined(", ", ", ", &items));
        }
        if let Some(text) = self.is_imperative().then(|| self.imperative(term)).flatten() {
            return text;
        }
        match node.head {
            Head::Variable { .. } | Head::Param(_) => self.variable(term),
            Head::Constant(ref constant) => self.constant(constant),
            Head::Op(op) => self.operator(op, args),
            Head::Call(def) => self.call(def, args),
            Head::Returns(def) => {
                let returns = self.lang.pick("вычисляется без ошибки", "evaluates without an error");
                format!("({}) {returns}", self.call(def, args))
            }
            Head::Closure(def, _) => {
                format!("{} {}", self.lang.pick("функция", "function"), self.call(def, args))
            }
            Head::FitsFunction(_) => self.form("_ подходит по типу", "_ fits its type", args),
            Head::Construct(Ctor::Cons) => self.form("приписать _ к _", "prepend _ to _", args),
            Head::Construct(Ctor::Declared(constructor)) => {
                let constructor = &program[constructor];
                let is_record = program[constructor.data].is_record;
                let (russian, english) =
                    if is_record { ("запись", "record") } else { ("вариант", "variant") };
                let mut text =
                    format!("{} {}", self.lang.pick(russian, english), self.name(constructor.name));
                let mut link = self.lang.pick("с", "with");
                for (field, arg) in constructor.fields.iter().zip(args) {
                    let value = self.form("равным _", "equal to _", &[*arg]);
                    text += &format!(" {link} {} {value}", self.name(field.name));
                    link = self.lang.pick("и", "and");
                }
                text
            }
            Head::Construct(Ctor::Present) | Head::Select(Ctor::Present, _) => self.expression(args[0]),
            Head::Construct(_) => self.form("ничто", "null", &[]),
            Head::Is(Ctor::Nil) => self.form("пусто _", "empty _", args),
            Head::Is(Ctor::Declared(constructor)) => {
                self.form("_ это вариант ", "_ is variant ", args) + &self.name(program[constructor].name)
            }
            Head::Is(Ctor::Present) => self.form("_ не равен ничто", "_ is not equal to null", args),
            Head::Is(_) => self.form("_ равен ничто", "_ equals null", args),
            Head::Select(Ctor::Declared(constructor), position) => {
                let field = program[constructor].fields[position].name;
                let plain = program.name_in(field, self.lang);
                let is_bare = !self.given.is_empty() && plain.chars().all(char::is_lowercase);
                format!(
                    "{}.{}",
                    self.operand(args[0]),
                    if is_bare { plain.to_owned() } else { self.name(field) }
                )
            }
            Head::Select(_, 0) => self.form("голова _", "head _", args),
            Head::Select(..) => self.form("хвост _", "tail _", args),
        }
    }

    fn constant(&self, constant: &Constant) -> String {
        let value = Shape::Scalar(constant.clone()).into_value();
        value.map(|value| value_source(self.logic.program, &value, self.lang)).unwrap_or_default()
    }

    fn is_negative(&self, term: Term) -> bool {
        matches!(self.logic.as_constant(term), Some(Constant::Integer(it)) if it < 0.into())
    }

    /// `term` with the constants that are added to an integer one after another added up.
    fn with_one_offset(&self, term: Term) -> Term {
        let logic = self.logic;
        let sum = logic.operands(Op::Arithmetic(Arithmetic::Add), term);
        if let Some(sum) = sum.filter(|it| it[1] == logic.integer(0)) {
            return sum[0];
        }
        let split = |sum| {
            logic
                .operands(Op::Arithmetic(Arithmetic::Add), sum)
                .filter(|it| matches!(logic.as_constant(it[1]), Some(Constant::Integer(_))))
        };
        let Some((outer, inner)) = split(term).and_then(|outer| Some((outer[1], split(outer[0])?))) else {
            return term;
        };
        match logic.arithmetic(Arithmetic::Add, inner[1], outer) {
            zero if zero == logic.integer(0) => self.with_one_offset(inner[0]),
            offset => self.with_one_offset(logic.arithmetic(Arithmetic::Add, inner[0], offset)),
        }
    }

    fn operator(&mut self, op: Op, args: &[Term]) -> String {
        let logic = self.logic;
        let (russian, english) = match op {
            Op::And => return self.joined(" и притом ", " and also ", args),
            Op::Or => return self.joined(" или ", " or ", args),
            Op::NumberOf | Op::IntegerOf => return self.expression(args[0]),
            Op::Apply => return self.form("_ от ", "_ of ", args) + &self.joined(" и ", " and ", &args[1..]),
            Op::FitsKind(kind) => {
                let ty = type_source(logic.program, &Type::Number(kind), &[], self.lang);
                return self.form("_ входит в тип ", "_ fits the type ", args) + &ty;
            }
            Op::Slice => {
                let ends =
                    [args[0], logic.offset(args[1], 1), logic.arithmetic(Arithmetic::Add, args[1], args[2])];
                let whole = logic.op(op, args, Sort::Text);
                return match args[0] {
                    text if whole == logic.head(text) => self.form("голова _", "head _", args),
                    text if whole == logic.tail(text) => self.form("хвост _", "tail _", args),
                    _ => self.form("подстрока _ с _ по _", "substring _ from _ to _", &ends),
                };
            }
            Op::Arithmetic(Arithmetic::Add)
                if !self.given.contains_key(&args[1]) && self.is_negative(args[1]) =>
            {
                let opposite = logic.arithmetic(Arithmetic::Subtract, logic.integer(0), args[1]);
                return self.form("_ минус _", "_ minus _", &[args[0], opposite]);
            }
            Op::Not => ("не _", "not _"),
            Op::Ite => ("если _ то _ иначе _", "if _ then _ else _"),
            Op::Equal => ("_ равен _", "_ equals _"),
            Op::Less => ("_ меньше _", "_ is less than _"),
            Op::AtMost => ("_ не больше _", "_ is at most _"),
            Op::Arithmetic(Arithmetic::Add) => ("_ плюс _", "_ plus _"),
            Op::Arithmetic(Arithmetic::Subtract) => ("_ минус _", "_ minus _"),
            Op::Arithmetic(Arithmetic::Multiply) => ("_ умножить на _", "_ times _"),
            Op::Arithmetic(Arithmetic::Divide) => ("_ делить на _", "_ divided by _"),
            Op::Arithmetic(Arithmetic::Remainder) => ("_ остаток от _", "_ modulo _"),
            Op::Floor => ("целая часть _", "integer part _"),
            Op::TextLength => ("длина _", "length _"),
            Op::Concat => ("соединить _ с _", "join _ with _"),
            Op::TextContains => ("_ содержит _", "_ contains _"),
            Op::StartsWith => ("_ начинается с _", "_ begins with _"),
            Op::Code => ("код символа _", "character code _"),
            Op::FromCode => ("символ по коду _", "character by code _"),
            _ => return format!("… {}", self.joined(" … ", " … ", args)),
        };
        self.form(russian, english, args)
    }

    fn each(&mut self, each: &Loop, args: &[Term]) -> String {
        let logic = self.logic;
        let item = logic.item_variable(args[0]);
        let so_far = logic.variable(logic.sort(each.step.value));
        let mut bound = args.to_vec();
        if each.kind == LoopKind::Fold {
            bound[1] = so_far;
        }
        let body = self.view.normalise(logic.round(each, &bound, item).value);
        let list = args[0];
        match each.kind {
            LoopKind::Fold => self.form(
                "свёртка _ начиная с _ как _ и _ → _",
                "fold _ starting with _ as _ and _ -> _",
                &[list, args[1], so_far, item, body],
            ),
            LoopKind::Each(EachKind::Map) => {
                self.form("отобразить _ как _ → _", "map _ as _ -> _", &[list, item, body])
            }
            LoopKind::Each(EachKind::Filter) => {
                self.form("отфильтровать _ где _ → _", "filter _ where _ -> _", &[list, item, body])
            }
            LoopKind::Each(EachKind::ForAll) => {
                self.form("для всех _ из _: _", "for all _ from _: _", &[item, list, body])
            }
        }
    }

    fn call(&mut self, def: Def, args: &[Term]) -> String {
        let logic = self.logic;
        let (russian, english) = match logic.callee(def) {
            Callee::Function(function, _) => {
                let of = if args.is_empty() { "" } else { self.lang.pick(" от ", " of ") };
                return self.name(logic.program[function].name) + of + &self.joined(" и ", " and ", args);
            }
            Callee::Loop(each) => return self.each(&each, args),
            Callee::Auxiliary(_) => {
                // Only the size of a tree comes with a lemma, and so without the search that words it.
                let Some(wording) = self.view.wordings.borrow().get(&def).cloned() else {
                    return self.form("размер _", "the size of _", args);
                };
                let operands: Vec<_> =
                    wording.operands.iter().map(|it| logic.instantiate(*it, args)).collect();
                return self.form(wording.russian, wording.english, &operands);
            }
            Callee::List(ListFunction::Append, _) => {
                return self.form("добавить _ к _", "add _ to _", &[args[1], args[0]]);
            }
            Callee::List(ListFunction::Item, _) => {
                return self.form("элемент _ в _", "item _ in _", &[logic.offset(args[1], 1), args[0]]);
            }
            Callee::List(ListFunction::Prefix, _) => {
                return self.form("первые _ из _", "the first _ of _", &[args[1], args[0]]);
            }
            Callee::List(ListFunction::Store, _) => ("_, где [_] = _", "_ with [_] = _"),
            Callee::List(ListFunction::Length, _) => ("длина _", "length _"),
            Callee::List(ListFunction::Contains, _) => ("_ содержит _", "_ contains _"),
            Callee::List(ListFunction::NonDecreasing, _) => ("_ не убывает", "_ is nondecreasing"),
            Callee::List(ListFunction::Join, _) => ("соединить _ по _", "join _ by _"),
            Callee::List(ListFunction::Split, _) => ("разделить _ по _", "split _ by _"),
            Callee::List(ListFunction::Characters, _) => {
                ("разложить _ на символы", "decompose _ into characters")
            }
            Callee::Fits { .. } => ("_ подходит по типу", "_ fits its type"),
        };
        self.form(russian, english, args)
    }
}
