//! `record.json`, and the way between its names and a program's ids.

use std::collections::BTreeMap;

use flang_kernel::Assertion;
use flang_kernel::encode::Property;
use flang_lang::ir::{ClaimId, DataId, FunctionId, Program, PropositionId};
use flang_prover::derivation::{Derivation, Method};
use serde::{Deserialize, Serialize};

pub const FORMAT: u64 = 4;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub record: u64,
    /// The build that wrote it.
    pub flang: String,
    pub z3: String,
    pub programs: Vec<RecordedProgram>,
    /// Format 1 lacks it.
    pub check: Option<RecordedCheck>,
}

/// The run of `check` that wrote the record. Its paths start from the record's directory.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecordedCheck {
    /// The files, directories and masks that it was given.
    pub targets: Vec<String>,
    /// Its exit code for each file that it found.
    pub exits: BTreeMap<String, u8>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecordedProgram {
    /// From the record's directory.
    pub path: String,
    /// The file and its imports, as they are linked, but for the embedded library.
    pub sources: Vec<Source>,
    pub steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// For the reader only.
    pub name: String,
    pub sha256: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub proves: NamedAssertion,
    hypotheses: Vec<NamedAssertion>,
    lemmas: Vec<NamedAssertion>,
    functions: Vec<Named>,
    types: Vec<Named>,
    method: Method,
    pub queries: Vec<String>,
}

/// A name, and how many declarations of its kind have that name before this one.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Named(String, usize);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum NamedAssertion {
    Postcondition {
        of: Named,
        name: Named,
    },
    Proposition(Named),
    Returns(Named),
    ResultFits(Named),
    Terminates(Named),
    /// A claim, of inputs that fit in memory.
    Bounded(Box<NamedAssertion>),
}

/// The names of one kind of declaration, by id.
struct Names<'p>(Vec<&'p str>);

impl Names<'_> {
    fn named(&self, position: usize) -> Named {
        let name = self.0[position];
        Named(name.to_owned(), self.0[..position].iter().filter(|earlier| **earlier == name).count())
    }

    fn find(&self, Named(name, namesakes): &Named) -> Option<u32> {
        (0..).zip(&self.0).filter(|(_, known)| *known == name).nth(*namesakes).map(|(position, _)| position)
    }
}

pub struct Directory<'p> {
    program: &'p Program,
    functions: Names<'p>,
    propositions: Names<'p>,
    types: Names<'p>,
}

impl<'p> Directory<'p> {
    pub fn of(program: &'p Program) -> Self {
        Self {
            program,
            functions: Names(program.functions.iter().map(|it| program.stored_name(it.name)).collect()),
            propositions: Names(
                program.propositions.iter().map(|it| program.stored_name(it.claim.name)).collect(),
            ),
            types: Names(program.data.iter().map(|it| program.stored_name(it.name)).collect()),
        }
    }

    fn postconditions(&self, function: FunctionId) -> Names<'p> {
        Names(
            self.program[function]
                .ensures
                .iter()
                .map(|it| self.program.stored_name(it.clause.name))
                .collect(),
        )
    }

    fn named(&self, assertion: Assertion) -> Option<NamedAssertion> {
        let named = |function: FunctionId| self.functions.named(function.index());
        Some(match assertion {
            Assertion::Termination(function) => NamedAssertion::Terminates(named(function)),
            Assertion::Property(Property::Returns(function)) => NamedAssertion::Returns(named(function)),
            Assertion::Property(Property::ResultFits(id)) => NamedAssertion::ResultFits(named(id)),
            Assertion::Property(Property::Claim(ClaimId::Postcondition(id, at))) => {
                NamedAssertion::Postcondition { of: named(id), name: self.postconditions(id).named(at) }
            }
            Assertion::Property(Property::Claim(ClaimId::Proposition(proposition))) => {
                NamedAssertion::Proposition(self.propositions.named(proposition.index()))
            }
            Assertion::Property(Property::Bounded(claim)) => {
                NamedAssertion::Bounded(self.named(Assertion::claim(claim))?.into())
            }
            Assertion::Property(Property::Vacuous(_)) | Assertion::NoFault(..) => return None,
        })
    }

    pub fn assertion(&self, assertion: &NamedAssertion) -> Option<Assertion> {
        let function = |named| self.functions.find(named).map(FunctionId);
        Some(match assertion {
            NamedAssertion::Terminates(named) => Assertion::Termination(function(named)?),
            NamedAssertion::Returns(named) => Assertion::Property(Property::Returns(function(named)?)),
            NamedAssertion::ResultFits(named) => Assertion::Property(Property::ResultFits(function(named)?)),
            NamedAssertion::Postcondition { of, name } => {
                let position = self.postconditions(function(of)?).find(name)?;
                Assertion::claim(ClaimId::Postcondition(function(of)?, position as usize))
            }
            NamedAssertion::Bounded(claim) => {
                Assertion::Property(Property::Bounded(self.assertion(claim)?.property()?.claim()?))
            }
            NamedAssertion::Proposition(named) => {
                Assertion::claim(ClaimId::Proposition(PropositionId(self.propositions.find(named)?)))
            }
        })
    }

    pub fn step(&self, derivation: &Derivation, queries: Vec<String>) -> Option<Step> {
        let all = |properties: &[Property]| {
            properties.iter().map(|it| self.named(Assertion::Property(*it))).collect::<Option<_>>()
        };
        Some(Step {
            proves: self.named(derivation.assertion)?,
            hypotheses: all(&derivation.hypotheses)?,
            lemmas: all(&derivation.lemmas)?,
            functions: derivation.functions.iter().map(|it| self.functions.named(it.index())).collect(),
            types: derivation.data.iter().map(|it| self.types.named(it.index())).collect(),
            method: derivation.method.clone(),
            queries,
        })
    }

    /// `None` if it names something that the program lacks.
    pub fn derivation(&self, step: &Step) -> Option<Derivation> {
        let property = |named| self.assertion(named)?.property();
        let function = |named| self.functions.find(named).map(FunctionId);
        Some(Derivation {
            assertion: self.assertion(&step.proves)?,
            hypotheses: step.hypotheses.iter().map(property).collect::<Option<_>>()?,
            lemmas: step.lemmas.iter().map(property).collect::<Option<_>>()?,
            functions: step.functions.iter().map(function).collect::<Option<_>>()?,
            data: step.types.iter().map(|it| self.types.find(it).map(DataId)).collect::<Option<_>>()?,
            method: step.method.clone(),
        })
    }
}
