//! What a spec expression evaluates to. The static kinds are also the attributes of guest instructions.

use crate::{OpId, Type};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

// With a tag of one byte, every move of a term is several loads that straddle the stores before them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[repr(u32)]
pub enum Term {
    /// No result.
    Unit,
    /// Both the static boolean and the constant of type `bool`.
    Bool(bool),
    Int(i64),
    Float(f64),
    Type(Type),
    Symbol(Symbol),
    Text(Arc<str>),
    List(Arc<[Term]>),
    /// An operand of a guest instruction: an index into `Registry::records`, and its fields.
    Record(u16, Arc<[Term]>),
    Function(Callee),
    /// A scalar of the translated program whose bits are known.
    Const(Type, u64),
    /// A value of the translated program, numbered by whatever is building it.
    Value(Type, u32),
}

/// An enum's member. Symbols of one name are equal whatever their enum.
#[derive(Clone, Copy, Debug, Eq, Serialize, Deserialize)]
pub struct Symbol {
    /// An index into `Registry::symbols`.
    pub name: u16,
    /// An index into `Registry::enums`; a literal has none.
    pub owner: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Callee {
    Op(OpId),
    Function(u16),
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Term {
    #[inline]
    pub fn constant(ty: Type, bits: u64) -> Self {
        if ty == Type::BOOL { Self::Bool(bits & 1 != 0) } else { Self::Const(ty, bits & ty.mask()) }
    }

    pub fn list(items: impl IntoIterator<Item = Term>) -> Self {
        Self::List(items.into_iter().collect())
    }

    /// Whether it has parts, which it shares with its copies.
    #[inline(always)]
    pub fn is_compound(&self) -> bool {
        matches!(self, Self::Text(_) | Self::List(_) | Self::Record(..))
    }

    /// The type of a value or constant.
    #[inline]
    pub fn ty(&self) -> Option<Type> {
        match *self {
            Self::Bool(_) => Some(Type::BOOL),
            Self::Const(ty, _) | Self::Value(ty, _) => Some(ty),
            _ => None,
        }
    }

    /// The bits of a constant.
    #[inline]
    pub fn bits(&self) -> Option<u64> {
        match *self {
            Self::Bool(value) => Some(value.into()),
            Self::Const(_, bits) => Some(bits),
            _ => None,
        }
    }
}

impl From<u32> for Term {
    fn from(value: u32) -> Self {
        Self::Int(value.into())
    }
}

impl From<bool> for Term {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}
