//! A summary of some ops, for ruling patterns out quickly.

use relane_ir::OpId;
use serde::{Deserialize, Serialize};
use std::ops::BitOr;

/// Several ops share each bit, so it may seem to have ops that it lacks, but never the reverse.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct OpSet(u64);

impl OpSet {
    #[inline]
    pub const fn of(op: OpId) -> Self {
        Self(1 << (op.0 % 61))
    }

    #[inline]
    pub const fn may_include(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }
}

impl BitOr for OpSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
