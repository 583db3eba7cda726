//! What the simulated host reports.

use crate::RunError;
use std::fmt;

pub(super) const NOT_SSA: &str = "a host has no jumps and no registers";

#[derive(Debug, thiserror::Error)]
pub enum SimulationError {
    /// The module cannot run at all.
    #[error(transparent)]
    Module(#[from] RunError),
    #[error(transparent)]
    Fault(#[from] Box<Fault>),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at {address:#06x}, in invocation {invocation} of workgroup {group:?}: {cause}")]
pub struct Fault {
    /// Of the guest's instruction.
    pub address: u32,
    pub invocation: u32,
    pub group: [u32; 3],
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("an undefined value {used}; it comes from {origin}")]
    Undefined { used: Use, origin: Origin },
    #[error("the behaviour of `{op}` is undefined for these operands")]
    Forbidden { op: String },
    #[error("an access of {size} bytes at {space} address {address:#x} is out of bounds")]
    OutOfBounds { space: &'static str, address: u64, size: usize },
    #[error("an access of {size} bytes at {space} address {address:#x} is not aligned")]
    Misaligned { space: &'static str, address: u64, size: usize },
    #[error("it waits at a workgroup barrier, but invocation {other} has ended")]
    BarrierAfterExit { other: u32 },
    #[error("it waits at a workgroup barrier, but invocation {other} does not reach it at the same time")]
    DivergentBarrier { other: u32 },
    #[error("a race on shared address {offset:#x}: no barrier lies between this access and {earlier}")]
    Race { offset: usize, earlier: Touch },
    #[error("the workgroup has not ended within the limit on loops")]
    LoopLimit,
    #[error("{NOT_SSA}")]
    MachineCode,
}

/// What an undefined value may not do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Branch,
    Address,
    Atomic,
    GlobalStore,
}

/// Where a value became undefined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub address: u32,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// An op's `undefined` clause, or `gpu.unspecified`.
    Op(String),
    InactiveLane,
    /// Memory that was never written, or a load that its predicate turned off.
    Load,
}

/// One side of a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    pub address: u32,
    pub invocation: u32,
    pub writes: bool,
}

impl fmt::Display for Use {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Branch => "decides a branch",
            Self::Address => "is used as an address",
            Self::Atomic => "decides an atomic",
            Self::GlobalStore => "is stored to global memory",
        })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Source::Op(name) => write!(f, "`{name}`"),
            Source::InactiveLane => write!(f, "a read of an inactive lane"),
            Source::Load => write!(f, "a load that is skipped or of memory that was never written"),
        }?;
        write!(f, ", at {:#06x}", self.address)
    }
}

impl fmt::Display for Touch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let access = if self.writes { "write" } else { "read" };
        write!(f, "the {access} by invocation {} at {:#06x}", self.invocation, self.address)
    }
}
