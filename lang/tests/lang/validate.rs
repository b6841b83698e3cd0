use flang_frontend::testing::program;
use flang_lang::ir::{ClaimId, ConstructorId, DataId, Expr, ExprId, ExprKind, FunctionId, Literal, Prim};
use flang_lang::ir::{Program, Slot, Type};

const SOURCE: &str = "\
object «Point»
  x is number
  label is string

total function «Twice» of «A»
  accepts one: «A», count: number
  returns list «A»
  [one, one]

total function «Place»
  accepts n: number, name: string
  returns «Point»
  requires «positive» n is greater than 0
  ensures «kept» result.label equals name
  let size equals length («Twice» of name and n)
  record «Point» with x equal to (size plus 1) and label equal to name
";

const PLACE: usize = 1;

fn node(program: &mut Program, is_sought: fn(&ExprKind) -> bool) -> &mut Expr {
    let body = program.functions[PLACE].body;
    let found = program.walk(body).find(|expr| is_sought(&program[*expr].kind)).unwrap();
    &mut program.exprs[found.index()]
}

fn call(program: &mut Program) -> (&mut FunctionId, &mut Vec<Type>, &mut Vec<ExprId>) {
    match &mut node(program, |kind| kind.function().is_some()).kind {
        ExprKind::Call { function, type_args, args } => (function, type_args, args),
        _ => unreachable!(),
    }
}

fn record(program: &mut Program) -> (&mut ConstructorId, &mut Vec<(usize, ExprId)>) {
    match &mut node(program, |kind| matches!(kind, ExprKind::Construct { .. })).kind {
        ExprKind::Construct { constructor, fields } => (constructor, fields),
        _ => unreachable!(),
    }
}

fn literal(program: &mut Program) -> &mut Expr {
    node(program, |kind| matches!(kind, ExprKind::Literal(_)))
}

fn assert_refused(fault: &str, damage: fn(&mut Program)) {
    let mut program = program(SOURCE);
    assert_eq!(program.validate(), Ok(()));
    damage(&mut program);
    let said = program.validate().expect_err(fault);
    assert!(said.contains(fault), "{said}, and not {fault}");
}

#[test]
fn an_id_must_be_in_its_table() {
    assert_refused("no expression 999", |it| it.functions[PLACE].body = ExprId(999));
    assert_refused("no function 9", |it| *call(it).0 = FunctionId(9));
    assert_refused("no constructor 9", |it| *record(it).0 = ConstructorId(9));
    assert_refused("no field 2", |it| record(it).1[0].0 = 2);
    assert_refused("no type 9", |it| it.constructors[0].fields[0].ty = Type::Data(DataId(9), [].into()));
    assert_refused("no variable 9", |it| it.functions[PLACE].result = Slot(9));
    assert_refused("type parameter is unbound", |it| it.functions[0].scope.type_params.clear());
    assert_refused("about no claim", |it| {
        let (steps, scope, facts, measures) = Default::default();
        let goal = ClaimId::Postcondition(FunctionId(0), 0);
        it.hints.push(flang_lang::ir::ProofHint {
            goal,
            steps,
            scope,
            facts,
            measures,
            citations: Vec::new(),
        });
    });
}

#[test]
fn a_variable_is_read_only_where_it_is_bound() {
    assert_refused("not in scope", |it| literal(it).kind = ExprKind::Local(it.functions[PLACE].result));
    assert_refused("not in scope", |it| {
        let ExprKind::Let { slot, value, .. } = it[it.functions[PLACE].body].kind else { unreachable!() };
        it.exprs[value.index()].kind = ExprKind::Local(slot);
    });
    assert_refused("bound twice", |it| it.functions[PLACE].result = Slot(0));
    assert_refused("two parents", |it| {
        let requires = &mut it.functions[PLACE].scope.requires;
        requires.push(requires[0].clone());
    });
}

#[test]
fn calls_and_records_get_all_that_they_take() {
    assert_refused("number of arguments", |it| call(it).2.truncate(1));
    assert_refused("number of type arguments", |it| call(it).1.clear());
    assert_refused("field is left out", |it| record(it).1.truncate(1));
}

#[test]
fn operands_arguments_and_clauses_have_their_types() {
    assert_refused("stands for Text", |it| call(it).2.swap(0, 1));
    assert_refused("stands for Bool", |it| call(it).1[0] = Type::Bool);
    assert_refused("literal has another type", |it| literal(it).kind = ExprKind::Literal(Literal::Nothing));
    assert_refused("Arithmetic(Add) does not make", |it| {
        *literal(it) = Expr { kind: ExprKind::Literal(Literal::Bool(true)), ty: Type::Bool, ..*literal(it) };
    });
    assert_refused("Length does not make", |it| {
        let length = node(it, |kind| matches!(kind, ExprKind::Prim { op: Prim::Length, .. }));
        length.kind = ExprKind::Prim { op: Prim::Length, args: Vec::new() };
    });
    assert_refused("stands for Text", |it| it.functions[PLACE].returns = Type::Text);
    assert_refused("stands for Bool", |it| {
        let claim = it.functions[PLACE].ensures[0].clause.condition;
        it.functions[PLACE].ensures[0].clause.condition = it[claim].kind.children()[0];
    });
}
