//! `record.json`, and the way between its names and a program's ids.

use std::collections::BTreeMap;

use flang_kernel::derivation::{Aim, Derivation, Method};
use flang_kernel::encode::Property;
use flang_lang::ir::{ClaimId, DataId, DeclarationId, FunctionId, Program, PropositionId};
use serde::{Deserialize, Serialize};

pub const FORMAT: u64 = 2;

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
    pub proves: Assertion,
    hypotheses: Vec<Assertion>,
    lemmas: Vec<Assertion>,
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
pub enum Assertion {
    Postcondition { of: Named, name: Named },
    Proposition(Named),
    Returns(Named),
    ResultFits(Named),
    Terminates(Named),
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
            functions: Names(program.functions.iter().map(|it| program.name(it.name)).collect()),
            propositions: Names(program.propositions.iter().map(|it| program.name(it.claim.name)).collect()),
            types: Names(program.data.iter().map(|it| program.name(it.name)).collect()),
        }
    }

    fn postconditions(&self, function: FunctionId) -> Names<'p> {
        Names(self.program[function].ensures.iter().map(|it| self.program.name(it.clause.name)).collect())
    }

    fn assertion(&self, aim: Aim) -> Option<Assertion> {
        let named = |function: FunctionId| self.functions.named(function.index());
        Some(match aim {
            Aim::Termination(function) => Assertion::Terminates(named(function)),
            Aim::Property(Property::Returns(function)) => Assertion::Returns(named(function)),
            Aim::Property(Property::ResultFits(function)) => Assertion::ResultFits(named(function)),
            Aim::Property(Property::Claim(ClaimId::Postcondition(function, position))) => {
                Assertion::Postcondition {
                    of: named(function),
                    name: self.postconditions(function).named(position),
                }
            }
            Aim::Property(Property::Claim(ClaimId::Proposition(proposition))) => {
                Assertion::Proposition(self.propositions.named(proposition.index()))
            }
            Aim::Property(Property::Vacuous(_)) => return None,
        })
    }

    pub fn aim(&self, assertion: &Assertion) -> Option<Aim> {
        let function = |named| self.functions.find(named).map(FunctionId);
        let claim = |declaration: DeclarationId, position| {
            Aim::Property(Property::Claim(declaration.claim(position)))
        };
        Some(match assertion {
            Assertion::Terminates(named) => Aim::Termination(function(named)?),
            Assertion::Returns(named) => Aim::Property(Property::Returns(function(named)?)),
            Assertion::ResultFits(named) => Aim::Property(Property::ResultFits(function(named)?)),
            Assertion::Postcondition { of, name } => claim(
                DeclarationId::Function(function(of)?),
                self.postconditions(function(of)?).find(name)? as usize,
            ),
            Assertion::Proposition(named) => {
                claim(DeclarationId::Proposition(PropositionId(self.propositions.find(named)?)), 0)
            }
        })
    }

    pub fn step(&self, derivation: &Derivation, queries: Vec<String>) -> Option<Step> {
        let all = |properties: &[Property]| {
            properties.iter().map(|it| self.assertion(Aim::Property(*it))).collect::<Option<_>>()
        };
        Some(Step {
            proves: self.assertion(derivation.aim)?,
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
        let property = |assertion| if let Aim::Property(it) = self.aim(assertion)? { Some(it) } else { None };
        Some(Derivation {
            aim: self.aim(&step.proves)?,
            hypotheses: step.hypotheses.iter().map(property).collect::<Option<_>>()?,
            lemmas: step.lemmas.iter().map(property).collect::<Option<_>>()?,
            functions: step
                .functions
                .iter()
                .map(|it| self.functions.find(it).map(FunctionId))
                .collect::<Option<_>>()?,
            data: step.types.iter().map(|it| self.types.find(it).map(DataId)).collect::<Option<_>>()?,
            method: step.method.clone(),
        })
    }
}
