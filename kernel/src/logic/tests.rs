//! What the sort checker refuses.

use flang_frontend::testing::{function, program};
use flang_lang::ir::{Arithmetic, ConstructorId, EachKind, NumberKind, Prim, Type, WordType};

use super::{
    Auxiliary, Callee, Constant, Ctor, Head, ListFunction, Logic, Loop, LoopKind, Op, Outcome, Sort, Term,
};

const BYTE: WordType = WordType { signed: false, bits: 8 };
const SOURCE: &str = "
object «Point»
  x: number

object «Label»
  name: string

function «Repeat»
  accepts word: string, count: number
  returns string
  word
";

fn with_logic(test: impl FnOnce(&Logic)) {
    test(&Logic::new(&program(SOURCE)));
}

fn total(logic: &Logic, value: Term) -> Outcome {
    Outcome { value, returns: logic.bool(true) }
}

#[test]
fn a_head_takes_only_operands_of_its_sorts() {
    with_logic(|logic| {
        let [flag, number, integer, text, byte, list] =
            [Sort::Bool, Sort::Number, Sort::Integer, Sort::Text, Sort::Word(BYTE), Sort::Number.list()]
                .map(|sort| logic.variable(sort));
        let repeat = logic.function(function(logic.program, "Repeat"), &[]);
        let applied = logic.variable(Sort::Function([Sort::Number].into(), Sort::Text.into()));
        let function_type = Type::Function([Type::NUMBER].into(), Type::Text.into());
        for (head, right, wrong) in [
            (Head::Op(Op::Not), vec![flag], vec![flag, flag]),
            (Head::Op(Op::And), vec![flag, flag], vec![logic.bool(false), number]),
            (Head::Op(Op::Ite), vec![flag, text, text], vec![logic.bool(true), text, number]),
            (Head::Op(Op::Equal), vec![number, number], vec![logic.number(1.0), logic.integer(1)]),
            (Head::Op(Op::Less), vec![byte, byte], vec![text, text]),
            (Head::Op(Op::Arithmetic(Arithmetic::Add)), vec![integer, integer], vec![integer, number]),
            (Head::Op(Op::Overflows(Arithmetic::Add)), vec![byte, byte], vec![integer, integer]),
            (Head::Op(Op::FitsKind(NumberKind::Any)), vec![number], vec![integer]),
            (Head::Op(Op::Concat), vec![text, text], vec![logic.text(""), list]),
            (Head::Op(Op::Apply), vec![applied, number], vec![applied, text]),
            (Head::Op(Op::UninterpretedReturns(Prim::ToNumber)), vec![text], vec![number]),
            (Head::Is(Ctor::Nil), vec![list], vec![text]),
            (Head::Select(Ctor::Cons, 1), vec![list], vec![]),
            (Head::Call(repeat), vec![text, number], vec![number, text]),
            (Head::Returns(repeat), vec![text, number], vec![text]),
            (Head::Closure(repeat, [1].into()), vec![number], vec![text]),
            (Head::FitsFunction(function_type), vec![applied], vec![number]),
        ] {
            assert!(logic.try_make(head.clone(), right.clone(), None).is_some(), "{head:?}");
            assert_eq!(logic.try_make(head.clone(), wrong, None), None, "{head:?}");
            assert_eq!(logic.try_make(head.clone(), right, Some(&Sort::Rational)), None, "{head:?}");
        }
        assert_eq!(logic.try_make(Head::Closure(repeat, [1, 0].into()), vec![number, text], None), None);
        assert_eq!(logic.try_make(Head::Op(Op::Overflows(Arithmetic::Divide)), vec![byte, byte], None), None);
        let digest =
            |sort| logic.try_make(Head::Op(Op::Uninterpreted(Prim::Sha256)), vec![text], Some(&sort));
        assert_eq!([Sort::Text, Sort::Number].map(|sort| digest(sort).is_some()), [true, false]);
    });
}

#[test]
fn a_constructor_belongs_to_one_sort() {
    with_logic(|logic| {
        let of = |name| {
            let ids = (0..logic.program.constructors.len() as u32).map(ConstructorId);
            let id = ids.into_iter().find(|id| logic.program.name(logic.program[*id].name) == name).unwrap();
            (Ctor::Declared(id), Sort::Data(logic.program[id].data, [].into()))
        };
        let (point, of_points) = of("Point");
        let (label, _) = of("Label");
        let build = |ctor, field| logic.try_make(Head::Construct(ctor), vec![field], Some(&of_points));
        let origin = build(point, logic.number(0.0)).unwrap();
        assert_eq!([build(point, logic.text("")), build(label, logic.text(""))], [None; 2]);
        for head in [Head::Is(label), Head::Is(Ctor::Nil), Head::Select(label, 0), Head::Select(point, 1)] {
            assert_eq!(logic.try_make(head, vec![origin], None), None);
        }
    });
}

#[test]
fn a_variable_cannot_be_forged_nor_a_constant_lie_outside_its_sort() {
    with_logic(|logic| {
        let other_nan = Constant::Number(f64::NAN.to_bits() + 1);
        for (head, sort) in [
            (Head::Variable { id: 7, kind: NumberKind::Nat }, Sort::Number),
            (Head::Constant(Constant::Word(BYTE, 256)), Sort::Word(BYTE)),
            (Head::Constant(other_nan), Sort::Number),
            (Head::Constant(Constant::Bool(true)), Sort::Number),
        ] {
            assert_eq!(logic.try_make(head, Vec::new(), Some(&sort)), None);
        }
    });
}

#[test]
fn a_body_mentions_nothing_but_its_own_parameters() {
    with_logic(|logic| {
        let item = logic.param(0, Sort::Number);
        let below = |bound| total(logic, logic.less(item, bound));
        let is_accepted = |step| {
            let params = vec![Sort::Number.list(), Sort::Number];
            let filter = Callee::Loop(Loop { kind: LoopKind::Each(EachKind::Filter), params, step });
            let exists = logic.try_make(Head::Op(Op::Exists(step)), vec![logic.number(1.0)], None);
            [logic.try_define(filter).is_some(), exists.is_some()]
        };
        assert_eq!(is_accepted(below(logic.param(1, Sort::Number))), [true; 2]);
        for step in [
            below(logic.variable(Sort::Number)),
            below(logic.param(2, Sort::Number)),
            total(logic, logic.param(1, Sort::Bool)),
            total(logic, item),
            Outcome { value: logic.bool(true), returns: item },
            Outcome { value: logic.bool(true), returns: logic.variable(Sort::Bool) },
        ] {
            assert_eq!(is_accepted(step), [false; 2], "{step:?}");
        }
    });
}

#[test]
fn a_definition_must_have_a_signature() {
    with_logic(|logic| {
        let fold =
            |params, value| Callee::Loop(Loop { kind: LoopKind::Fold, params, step: total(logic, value) });
        assert!(logic.try_define(fold(vec![Sort::Number.list(), Sort::Text], logic.text(""))).is_some());
        for callee in [
            fold(vec![Sort::Number.list(), Sort::Text], logic.number(0.0)),
            fold(vec![Sort::Number.list()], logic.text("")),
            fold(vec![Sort::Text, Sort::Text], logic.text("")),
            Callee::Function(function(logic.program, "Repeat"), vec![Type::Text]),
            Callee::List(ListFunction::Length, Sort::Text),
            Callee::List(ListFunction::Join, Sort::Number.list()),
            Callee::List(ListFunction::NonDecreasing, Sort::Text.list()),
            Callee::Fits { ty: Type::Text, bounded: false },
        ] {
            assert_eq!(logic.try_define(callee.clone()), None, "{callee:?}");
        }
    });
}

#[test]
#[should_panic(expected = "ill-sorted term")]
fn an_operand_that_simplification_would_drop_is_checked() {
    with_logic(|logic| _ = logic.or([logic.bool(true), logic.number(1.0)]));
}

#[test]
#[should_panic(expected = "ill-sorted term")]
fn a_known_term_cannot_be_given_another_sort() {
    with_logic(|logic| {
        let text = logic.variable(Sort::Text);
        logic.text_length(text);
        logic.op(Op::TextLength, &[text], Sort::Number);
    });
}

#[test]
#[should_panic(expected = "ill-sorted replacement")]
fn a_parameter_is_filled_only_at_its_sort() {
    with_logic(|logic| {
        let template = logic.equal(logic.param(0, Sort::Number), logic.param(1, Sort::Number));
        logic.instantiate(template, &[logic.text("a"), logic.text("b")]);
    });
}

#[test]
#[should_panic(expected = "ill-sorted definition")]
fn a_quantifier_needs_a_condition() {
    with_logic(|logic| {
        let list = logic.variable(Sort::Number.list());
        let item = logic.item_variable(list);
        logic.for_all(list, item, item);
    });
}

#[test]
fn an_auxiliary_function_recurses_only_on_the_fields_of_each_case() {
    with_logic(|logic| {
        let list = Sort::Integer.list();
        let header =
            Auxiliary { params: vec![list.clone(), list.clone()], result: Sort::Integer, cases: Vec::new() };
        let itself = header.itself(logic);
        let [first, second] = [0, 1].map(|position| logic.param(position, list.clone()));
        let on =
            |first, second| logic.offset(logic.op(Op::Apply, &[itself, first, second], Sort::Integer), 1);
        let is_defined = |cases: &[Term]| {
            logic
                .try_define(Callee::Auxiliary(Auxiliary { cases: cases.to_vec(), ..header.clone() }))
                .is_some()
        };
        let zero = logic.integer(0);
        let step = on(logic.tail(first), first);
        assert!(is_defined(&[zero, step]));

        let item = logic.item_variable(second);
        let in_loop = logic.for_all(second, item, logic.less(zero, on(logic.cons(item, first), second)));
        let wrong_cases = [
            on(first, second),
            on(logic.tail(second), first),
            on(logic.tail(logic.tail(first)), second),
            on(logic.tail(first), logic.cons(on(first, second), second)),
            logic.ite(in_loop, zero, step),
            logic.variable(Sort::Integer),
            logic.param(3, Sort::Integer),
            logic.bool(true),
        ];
        assert!(!wrong_cases.into_iter().any(|case| is_defined(&[zero, case])));
        assert!(!is_defined(&[step, step]) && !is_defined(&[zero]) && !is_defined(&[zero, step, step]));
        let on_integers = Auxiliary { params: vec![Sort::Integer], ..header.clone() };
        assert_eq!(logic.try_define(Callee::Auxiliary(on_integers)), None);
    });
}
