//! A summary of the ops at the top two levels of some expressions, for ruling patterns out quickly.

use serde::{Deserialize, Serialize};
use std::ops::BitOr;

/// Several ops may share a bit, so it may seem to have ops that it lacks, but never the reverse. An op that no pattern
/// looks for has none.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct OpSet {
    own: u64,
    /// Those that give the operands.
    beneath: u64,
}

impl OpSet {
    /// Any constant.
    pub const CONSTANT: Self = Self { own: 1, beneath: 0 };

    /// For the op with this number among those that patterns look for.
    pub(crate) const fn numbered(number: usize) -> Self {
        Self { own: 2 << (number % 63), beneath: 0 }
    }

    /// What an operand adds to the set of its user.
    #[inline]
    pub const fn as_operand(self) -> Self {
        Self { own: 0, beneath: self.own }
    }

    #[inline]
    pub const fn may_include(self, other: Self) -> bool {
        other.own & !self.own | other.beneath & !self.beneath == 0
    }
}

impl BitOr for OpSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self { own: self.own | other.own, beneath: self.beneath | other.beneath }
    }
}
