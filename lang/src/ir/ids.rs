//! Indices into a program's tables.

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    DataId,
    ConstructorId,
    FunctionId,
    PropositionId,
    ExprId,
    /// A local variable of one [`Scope`](super::Scope). Each binder has a slot of its own.
    Slot,
}

/// What has inputs and claims about them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DeclarationId {
    Function(FunctionId),
    Proposition(PropositionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ClaimId {
    /// The function, and the position among its postconditions.
    Postcondition(FunctionId, usize),
    Proposition(PropositionId),
}

impl ClaimId {
    pub fn declaration(self) -> DeclarationId {
        match self {
            ClaimId::Postcondition(function, _) => DeclarationId::Function(function),
            ClaimId::Proposition(proposition) => DeclarationId::Proposition(proposition),
        }
    }

    /// Among the claims of its declaration.
    pub fn position(self) -> usize {
        if let ClaimId::Postcondition(_, position) = self { position } else { 0 }
    }
}

impl DeclarationId {
    pub fn claim(self, position: usize) -> ClaimId {
        match self {
            DeclarationId::Function(function) => ClaimId::Postcondition(function, position),
            DeclarationId::Proposition(proposition) => ClaimId::Proposition(proposition),
        }
    }

    pub fn as_function(self) -> Option<FunctionId> {
        if let DeclarationId::Function(function) = self { Some(function) } else { None }
    }
}
