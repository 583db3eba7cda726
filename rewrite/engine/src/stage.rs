//! Which ops may remain after a run of the engine, and which rules it may use.

use relane_ir::{OpDef, OpId, Traits};
use relane_specs::gpu;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage<'a> {
    /// Every op may remain.
    Simplify,
    /// Ops that are `early` must go, so that lanes can be mapped.
    Wave,
    /// Only the ops of this dialect may remain.
    Target(&'a str),
}

/// What every target prints by itself: constants, and those that wait for the launch.
const COMMON: [OpId; 5] = [gpu::CONSTANT, gpu::UNSPECIFIED, gpu::BLOCK_SIZE, gpu::SHARED_SIZE, gpu::SCRATCH];

impl Stage<'_> {
    /// The name of the pass that runs it.
    pub fn pass(self) -> String {
        match self {
            Self::Simplify => "simplify".to_owned(),
            Self::Wave => "lower-wave".to_owned(),
            Self::Target(dialect) => format!("lower-{dialect}"),
        }
    }

    pub(crate) fn admits(self, id: OpId, op: &OpDef) -> bool {
        match self {
            _ if op.traits.has(Traits::INSTRUCTION) => false,
            Self::Simplify => true,
            Self::Wave => !op.traits.has(Traits::EARLY),
            Self::Target(dialect) => op.dialect() == dialect || COMMON.contains(&id),
        }
    }
}
