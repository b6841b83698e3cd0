//! The two ways in which texts are shown to the solver. Each is sound alone.

use flang_solver::{Answer, Datum, GaveUp, Solver};

use super::NumberEncoding;
use crate::axioms::forms;
use crate::axioms::positions::{self, Positions};
use crate::encode::Encoded;
use crate::logic::{Head, Logic, Op, Sort, Term};

/// How far positions are followed at first, and if that spends the budget.
const CROSSINGS: [usize; 2] = [450, 140];
/// By how much the budget shrinks for a formula that has a model by positions.
const SECOND_LOOK: u32 = 16;
/// But it stays at least this where texts are joined, since sequences regroup joins at no cost.
const LEAST_FOR_JOINS: u32 = 25_000;
const MAX_MODEL_LENGTH: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextEncoding {
    /// Values of an unknown sort, with facts about their lengths and the codes at some positions.
    Positions,
    /// Sequences of integers. These are exact, but the solver is slow on them.
    Sequences,
}

/// A formula with the facts about its texts by position.
struct ByPositions {
    formula: Vec<Term>,
    /// Nothing about texts is left out.
    is_complete: bool,
    crossings: usize,
}

impl ByPositions {
    /// `None` if `formula` has no texts, or is too large.
    fn new(logic: &Logic, formula: &[Term], most_crossings: usize) -> Option<Self> {
        let terms = logic.subterms(formula);
        terms.iter().find(|term| logic.sort(**term) == Sort::Text)?;
        super::size::ensure_small(logic, &terms).ok()?;
        let mut formula = [formula, &forms::facts(logic, &terms)].concat();
        let Positions { facts, is_complete, crossings } =
            positions::facts(logic, &formula, &logic.subterms(&formula), most_crossings);
        formula.extend(facts);
        Some(Self { formula, is_complete, crossings })
    }

    /// The integers that spell a text: its length, and each position that is read with its code.
    fn spelling(&self, logic: &Logic, text: Term) -> Vec<Term> {
        let read = |code| logic.operands(Op::CodeAt, code).filter(|it| it[0] == text).map(|it| [it[1], code]);
        let reads = logic.subterms(&self.formula).into_iter().filter_map(read).flatten();
        [logic.text_length(text)].into_iter().chain(reads).collect()
    }
}

impl NumberEncoding {
    /// Whether all of `formula` can hold, and the values of `variables` if so.
    ///
    /// Texts are tried by their positions first. If that has a model, sequences seldom have none, so they get a
    /// smaller budget. They give the better model, and the first one serves if they give up.
    pub fn solve(
        self,
        logic: &Logic,
        formula: &[Term],
        variables: &[Term],
        budget: u32,
        solver: &mut dyn Solver,
        interrupted: &dyn Fn() -> bool,
    ) -> Encoded<Answer> {
        let mut model = None;
        let mut is_second_look = false;
        for most_crossings in CROSSINGS.into_iter().filter(|_| self != NumberEncoding::Floats) {
            let Some(it) = ByPositions::new(logic, formula, most_crossings) else { break };
            let spell = |term: &Term| (logic.sort(*term) == Sort::Text).then(|| it.spelling(logic, *term));
            let spellings: Vec<_> = variables.iter().map(spell).collect();
            let probes =
                spellings.iter().zip(variables).flat_map(|(it, term)| it.clone().unwrap_or(vec![*term]));
            let query =
                self.lower(logic, TextEncoding::Positions, &it.formula, &probes.collect::<Vec<_>>(), budget);
            match query.map(|query| solver.solve(&query, interrupted)) {
                Ok(Answer::Unsatisfiable) => return Ok(Answer::Unsatisfiable),
                Ok(answer @ Answer::Satisfiable(_))
                    if it.is_complete && variables.iter().all(|it| logic.sort(*it) == Sort::Bool) =>
                {
                    return Ok(answer);
                }
                Ok(Answer::Satisfiable(_)) if most_crossings < CROSSINGS[0] => {}
                Ok(Answer::Satisfiable(values)) => {
                    model = Some(self.respell(logic, variables, &spellings, values))
                }
                Ok(failure @ Answer::Unknown(GaveUp::Failed(_))) => return Ok(failure),
                _ if it.crossings > CROSSINGS[1] => continue,
                _ => {}
            }
            is_second_look = model.is_some() && !it.is_complete;
            break;
        }
        let has_joins = || logic.nodes(formula).any(|node| node.head == Head::Op(Op::Concat));
        let budget = match is_second_look {
            true if has_joins() => (budget / SECOND_LOOK).max(budget.min(LEAST_FOR_JOINS)),
            true => budget / SECOND_LOOK,
            false => budget,
        };
        Ok(match (solver.solve(&self.query(logic, formula, variables, budget)?, interrupted), model) {
            (Answer::Unknown(GaveUp::Budget), Some(model)) => Answer::Satisfiable(model),
            (answer, _) => answer,
        })
    }

    /// `values` with one sequence in place of the spelling of each text. It has 0 where nothing is read.
    fn respell(
        self,
        logic: &Logic,
        variables: &[Term],
        spellings: &[Option<Vec<Term>>],
        values: Vec<Datum>,
    ) -> Vec<Datum> {
        let mut values = values.into_iter();
        let mut model = Vec::new();
        let small = |value: &Datum| usize::try_from(value.integer()?).ok();
        for (variable, spelling) in variables.iter().zip(spellings) {
            if let Some(spelling) = spelling {
                let length = values.next().as_ref().and_then(small).unwrap_or(0).min(MAX_MODEL_LENGTH);
                let mut codes = vec![Datum::Numeral("0".to_owned()); length];
                for read in values.by_ref().take(spelling.len() - 1).collect::<Vec<_>>().chunks_exact(2) {
                    if let Some(code) = small(&read[0]).and_then(|at| codes.get_mut(at)) {
                        *code = read[1].clone();
                    }
                }
                model.push(Datum::Sequence(codes));
            } else if logic.sort(*variable) == Sort::Number {
                self.read_variable(&mut values.by_ref().inspect(|value| model.push(value.clone())));
            } else {
                model.extend(values.next());
            }
        }
        model
    }
}
