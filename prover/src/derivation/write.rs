//! Setting a proof down. What cannot be written gives no derivation, and a mistake gives one that fails.

use flang_lang::ir::slice::Numbering;
use flang_lang::ir::{ConstructorId, DataId, FunctionId, NumberKind, Prim, Type, with_stack};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::notation::{CONSTRUCTORS, FORMS, LIST_FUNCTIONS, LOOPS, OPERATORS, SCALARS};
use super::{Argued, Case, Derivation, Fact, Lemma, Method, Terms, map_terms};
use flang_kernel::Assertion;
use flang_kernel::encode::{Property, Statement};
use flang_kernel::logic::{Callee, Constant, Ctor, Def, Head, Logic, Op, Outcome, Sort, Term};
use flang_kernel::rules::{
    self, Basis, InductionChecker, InductionProof, LemmaId, Support, Valid, VerificationCondition,
};

impl Derivation {
    pub fn by_unfolding(
        logic: &Logic,
        property: Property,
        condition: &VerificationCondition,
        proof: &Valid,
    ) -> Option<Derivation> {
        let mut writer = Writer { inputs: logic.variables(&condition.goal().inputs), ..Writer::new(logic) };
        let trace = proof.trace.as_ref()?.try_map(&mut |term| writer.term(term))?;
        let method = Method::Unfolding { trace, terms: std::mem::take(&mut writer.terms) };
        let derivation = writer.finish(Assertion::Property(property), proof.lemmas().to_vec(), method);
        Some(Derivation { hypotheses: condition.hypotheses().to_vec(), ..derivation })
    }

    /// `proofs` has an entry for each goal that the rule of descent asked about.
    pub fn by_descent(logic: &Logic, first: FunctionId, proofs: &[Option<Valid>]) -> Derivation {
        let mut lemmas: Vec<_> = proofs.iter().flatten().flat_map(Valid::lemmas).copied().collect();
        lemmas.sort();
        lemmas.dedup();
        let traces = proofs.iter().map(|proof| proof.as_ref()?.trace.as_ref()?.try_map(&mut |_| None));
        Writer::new(logic).finish(Assertion::Termination(first), lemmas, Method::Descent(traces.collect()))
    }

    pub fn by_induction(
        logic: &Logic,
        property: Property,
        checker: &InductionChecker,
        support: &Support,
        print: &dyn Fn(&Statement) -> String,
    ) -> Option<Derivation> {
        let mut given = support.given.clone();
        given.sort();
        given.dedup();
        let mut writer = Writer::new(logic);
        let mut lemmas = Vec::new();
        let mut numbers = Numbering::default();
        for id in &support.argued {
            let Basis::Argued(proof) = checker.basis(*id) else { return None };
            for cited in proof.citations() {
                if let Basis::Given(property, types) = checker.basis(cited)
                    && numbers.number(cited) as usize == lemmas.len()
                {
                    let lemma = given.iter().position(|known| known == property)?;
                    lemmas.push(Lemma::Given { lemma, types: writer.types(types)? });
                }
            }
            lemmas.push(Lemma::Argued(Box::new(writer.proof(proof, &numbers, print)?)));
            numbers.number(*id);
        }
        Some(writer.finish(Assertion::Property(property), given, Method::Induction(lemmas)))
    }
}

struct Writer<'w, 'p> {
    logic: &'w Logic<'p>,
    functions: Numbering<FunctionId>,
    data: Numbering<DataId>,
    /// The variables that the rules make for themselves.
    inputs: Vec<Term>,
    terms: Terms,
    positions: FxHashMap<Term, usize>,
}

impl<'w, 'p> Writer<'w, 'p> {
    fn new(logic: &'w Logic<'p>) -> Self {
        Self {
            logic,
            functions: Numbering::default(),
            data: Numbering::default(),
            inputs: Vec::new(),
            terms: Vec::new(),
            positions: FxHashMap::default(),
        }
    }

    fn finish(self, assertion: Assertion, lemmas: Vec<Property>, method: Method) -> Derivation {
        let functions = self.functions.items().to_vec();
        let data = self.data.items().to_vec();
        Derivation { assertion, hypotheses: Vec::new(), lemmas, functions, data, method }
    }

    fn proof(
        &mut self,
        InductionProof { scheme, cases, facts }: &InductionProof,
        numbers: &Numbering<LemmaId>,
        print: &dyn Fn(&Statement) -> String,
    ) -> Option<Argued> {
        self.inputs = scheme.all_variables(self.logic);
        self.positions.clear();
        let order = map_terms(scheme.order(), |term| self.term(term))?;
        let mut case = |case: &rules::Case| {
            Some(Case { conditions: self.each(&case.conditions)?, facts: self.facts(&case.facts, numbers)? })
        };
        Some(Argued {
            cases: cases.iter().map(&mut case).collect::<Option<_>>()?,
            message: print(scheme.statement()),
            params: self.sorts(&scheme.statement().params)?,
            premises: self.each(&scheme.statement().premises)?,
            conclusion: self.term(scheme.statement().conclusion)?,
            order,
            facts: self.facts(facts, numbers)?,
            terms: std::mem::take(&mut self.terms),
        })
    }

    fn facts(&mut self, facts: &[rules::Fact], numbers: &Numbering<LemmaId>) -> Option<Vec<Fact>> {
        let logic = self.logic;
        let mut fact = |fact: &rules::Fact| {
            Some(match fact {
                rules::Fact::Equation(def, args) => Fact::Equation(self.term(logic.call(*def, args).value)?),
                rules::Fact::Membership(def, args, item) => Fact::Membership {
                    call: self.term(logic.call(*def, args).value)?,
                    item: self.each(item.as_slice())?.pop(),
                },
                rules::Fact::Instance(lemma, args) => {
                    Fact::Instance { lemma: numbers.get(*lemma)? as usize, args: self.each(args)? }
                }
                rules::Fact::Hypothesis(args) => Fact::Hypothesis(self.each(args)?),
                rules::Fact::NothingElse(inlining) => Fact::NothingElse(*inlining),
                rules::Fact::Opaque(term) => Fact::Opaque(self.term(*term)?),
            })
        };
        facts.iter().map(&mut fact).collect()
    }

    fn each(&mut self, terms: &[Term]) -> Option<Vec<usize>> {
        terms.iter().map(|term| self.term(*term)).collect()
    }

    fn term(&mut self, term: Term) -> Option<usize> {
        if let Some(position) = self.positions.get(&term) {
            return Some(*position);
        }
        let node = self.logic.node(term);
        let head = match self.inputs.iter().position(|input| *input == term) {
            Some(position) => json!(["input", position]),
            None => with_stack(|| self.head(&node.head, &node.sort))?,
        };
        let operands = with_stack(|| self.each(&node.args))?;
        self.terms.push(std::iter::once(head).chain(operands.into_iter().map(Value::from)).collect());
        self.positions.insert(term, self.terms.len() - 1);
        Some(self.terms.len() - 1)
    }

    fn head(&mut self, head: &Head, sort: &Sort) -> Option<Value> {
        Some(match head {
            Head::Constant(constant) => {
                let text = match constant {
                    Constant::Bool(flag) => flag.to_string(),
                    Constant::Nothing => String::new(),
                    Constant::Number(bits) => format!("{:?}", f64::from_bits(*bits)),
                    Constant::Integer(integer) => integer.to_string(),
                    Constant::Rational(fraction) => fraction.to_string(),
                    Constant::Word(_, value) => value.to_string(),
                    Constant::Text(text) => text.to_string(),
                };
                json!(["constant", self.sort(sort)?, text])
            }
            Head::Variable { kind: NumberKind::Any, .. } => json!(["variable", self.sort(sort)?]),
            Head::Variable { kind, .. } => json!(["variable", self.ty(&Type::Number(*kind))?]),
            Head::Param(position) => json!(["parameter", position, self.sort(sort)?]),
            Head::Op(op) => self.operator(*op, sort)?,
            Head::Construct(ctor) => json!(["construct", self.ctor(*ctor), self.sort(sort)?]),
            Head::Is(ctor) => json!(["is", self.ctor(*ctor)]),
            Head::Select(ctor, position) => json!(["select", self.ctor(*ctor), position]),
            Head::Call(def) => json!(["call", self.def(*def)?]),
            Head::Returns(def) => json!(["returns", self.def(*def)?]),
            Head::Closure(def, captured) => json!(["closure", self.def(*def)?, **captured]),
            Head::FitsFunction(ty) => json!(["fits", self.ty(ty)?]),
        })
    }

    fn operator(&mut self, op: Op, sort: &Sort) -> Option<Value> {
        Some(match op {
            Op::FitsKind(kind) => json!(["fits", self.ty(&Type::Number(kind))?]),
            Op::WordOf(word) => json!(["word-of", self.ty(&Type::Word(word))?]),
            Op::Uninterpreted(form) => json!(["form", self.form(form)?, self.sort(sort)?]),
            Op::UninterpretedReturns(form) => json!(["form-returns", self.form(form)?]),
            Op::Exists(body) => json!(["exists", self.outcome(body)?]),
            Op::Chosen(body) => json!(["chosen", self.outcome(body)?]),
            Op::Rounds(def) => json!(["rounds", self.def(def)?]),
            Op::Witness(def) => json!(["witness", self.def(def)?]),
            _ => OPERATORS.name(&op)?.into(),
        })
    }

    fn outcome(&mut self, outcome: Outcome) -> Option<Vec<usize>> {
        self.each(&[outcome.value, outcome.returns])
    }

    fn form(&mut self, form: Prim) -> Option<Value> {
        Some(match form {
            Prim::ToWord(word) => json!(["to-word", self.ty(&Type::Word(word))?]),
            Prim::TryToNumber { parsed, failed } => {
                json!(["failure-message", self.constructor(parsed), self.constructor(failed)])
            }
            _ => FORMS.name(&form)?.into(),
        })
    }

    fn def(&mut self, def: Def) -> Option<Value> {
        Some(match self.logic.callee(def) {
            Callee::Function(id, types) => {
                json!(["function", self.functions.number(id), self.types(&types)?])
            }
            Callee::Loop(each) => {
                json!(["loop", LOOPS.name(&each.kind)?, self.sorts(&each.params)?, self.outcome(each.step)?])
            }
            Callee::List(form, list) => json!(["list", LIST_FUNCTIONS.name(&form)?, self.sort(&list)?]),
            Callee::Fits { ty, bounded } => json!(["fits", self.ty(&ty)?, bounded]),
            Callee::Auxiliary(it) => {
                json!(["auxiliary", self.sorts(&it.params)?, self.sort(&it.result)?, self.each(&it.cases)?])
            }
        })
    }

    fn ctor(&mut self, ctor: Ctor) -> Value {
        match ctor {
            Ctor::Declared(constructor) => self.constructor(constructor),
            _ => CONSTRUCTORS.name(&ctor).into(),
        }
    }

    fn constructor(&mut self, constructor: ConstructorId) -> Value {
        let program = self.logic.program;
        let data = program[constructor].data;
        json!([self.data.number(data), program[data].constructors.iter().position(|it| *it == constructor)])
    }

    fn sorts(&mut self, sorts: &[Sort]) -> Option<Vec<Value>> {
        sorts.iter().map(|sort| self.sort(sort)).collect()
    }

    /// A sort is written as a type that has it.
    fn sort(&mut self, sort: &Sort) -> Option<Value> {
        let ty = match sort {
            Sort::Optional(value) => return Some(json!(["optional", self.sort(value)?])),
            Sort::List(item) => return Some(json!(["list", self.sort(item)?])),
            Sort::Function(params, result) => {
                return Some(json!(["function", self.sorts(params)?, self.sort(result)?]));
            }
            Sort::Bool => Type::Bool,
            Sort::Nothing => Type::Nothing,
            Sort::Number => Type::NUMBER,
            Sort::Integer => Type::BigInteger,
            Sort::Rational => Type::Fraction,
            Sort::Word(word) => Type::Word(*word),
            Sort::Text => Type::Text,
            Sort::Data(data, arguments) => Type::Data(*data, (**arguments).into()),
            Sort::Opaque(position) => Type::Param(*position),
        };
        self.ty(&ty)
    }

    fn types(&mut self, types: &[Type]) -> Option<Vec<Value>> {
        types.iter().map(|ty| self.ty(ty)).collect()
    }

    fn ty(&mut self, ty: &Type) -> Option<Value> {
        Some(match ty {
            Type::Decimal(scale) => json!(["decimal", scale]),
            Type::BigDecimal(scale) => json!(["big decimal", scale]),
            Type::List(item) => json!(["list", self.ty(item)?]),
            Type::Data(data, arguments) => json!(["data", self.data.number(*data), self.types(arguments)?]),
            Type::Function(params, result) => json!(["function", self.types(params)?, self.ty(result)?]),
            Type::Param(position) => json!(["parameter", position]),
            _ => SCALARS.name(ty)?.into(),
        })
    }
}
