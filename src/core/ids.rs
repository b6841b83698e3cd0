//! Indices into a program's tables.

use serde::{Deserialize, Serialize};

/// An interned name.
pub type Name = lasso::Spur;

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
    StatementId,
    ExprId,
    /// A local variable of one [`Scope`](super::Scope). Each binder has a slot of its own.
    Slot,
}

/// What has inputs and claims about them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Owner {
    Function(FunctionId),
    Statement(StatementId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ClaimId {
    /// The function, and the position among its postconditions.
    Postcondition(FunctionId, usize),
    Statement(StatementId),
}

impl ClaimId {
    pub fn owner(self) -> Owner {
        match self {
            ClaimId::Postcondition(function, _) => Owner::Function(function),
            ClaimId::Statement(statement) => Owner::Statement(statement),
        }
    }

    /// Among the claims of its owner.
    pub fn position(self) -> usize {
        if let ClaimId::Postcondition(_, position) = self { position } else { 0 }
    }
}

impl Owner {
    pub fn claim(self, position: usize) -> ClaimId {
        match self {
            Owner::Function(function) => ClaimId::Postcondition(function, position),
            Owner::Statement(statement) => ClaimId::Statement(statement),
        }
    }

    pub fn as_function(self) -> Option<FunctionId> {
        if let Owner::Function(function) = self { Some(function) } else { None }
    }
}
