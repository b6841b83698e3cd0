//! The stable codes that scripts branch on.

macro_rules! codes {
    ($($variant:ident = $text:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code {
            $($variant,)*
        }

        impl std::fmt::Display for Code {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(match self {
                    $(Code::$variant => concat!("FLANG_", $text),)*
                })
            }
        }
    };
}

codes! {
    Lex = "LEX",
    Parse = "PARSE",
    SugarLoop = "SUGAR_LOOP",
    SugarClass = "SUGAR_CLASS",
    SugarInterface = "SUGAR_INTERFACE",
    Plan = "PLAN",
    Monad = "MONAD",
    Unsupported = "UNSUPPORTED",
    UnknownName = "UNKNOWN_NAME",
    DuplicateName = "DUPLICATE_NAME",
    AmbiguousName = "AMBIGUOUS_NAME",
    ImportNotFound = "IMPORT_NOT_FOUND",
    ImportCycle = "IMPORT_CYCLE",
    ImportAmbiguous = "IMPORT_AMBIGUOUS",
    ImportName = "IMPORT_NAME",
    Type = "TYPE",
    TypeArgs = "TYPE_ARGS",
    TypeParam = "TYPE_PARAM",
    Apply = "APPLY",
    BuiltinArgs = "BUILTIN_ARGS",
    Overflow = "OVERFLOW",
    MatchNotExhaustive = "MATCH_NOT_EXHAUSTIVE",
    MatchUnreachable = "MATCH_UNREACHABLE",
    NotTotal = "NOT_TOTAL",
    Measure = "MEASURE",
    RecursionLimit = "RECURSION_LIMIT",
    StepLimit = "STEP_LIMIT",
    Example = "EXAMPLE",
    Property = "PROPERTY",
    Precondition = "PRECONDITION",
    PreconditionCall = "PRECONDITION_CALL",
    BoundOnNan = "BOUND_ON_NAN",
    Contradiction = "CONTRADICTION",
    Undetermined = "UNDETERMINED",
    ProofNoGoal = "PROOF_NO_GOAL",
    ProofAmbiguous = "PROOF_AMBIGUOUS",
    ProofDuplicate = "PROOF_DUPLICATE",
    ProofClaimMismatch = "PROOF_CLAIM_MISMATCH",
    ProofUnknownVar = "PROOF_UNKNOWN_VAR",
    ProofVarType = "PROOF_VAR_TYPE",
    ProofUnfinished = "PROOF_UNFINISHED",
    SolverMismatch = "SOLVER_MISMATCH",
    Fault = "FAULT",
    CutShort = "CUT_SHORT",
    UnknownPlan = "UNKNOWN_PLAN",
    IoLimit = "IO_LIMIT",
    Baseline = "BASELINE",
    Cli = "CLI",
    Memory = "MEMORY",
}
