//! The flat form that the interpreter runs.

use relane_ir::{Arithmetic, OpId, Primitive, Type};
use relane_specs::gpu::{Scope, Space, Update};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A scalar in each lane. A vector or a matrix takes a slot for each element.
pub(crate) type Slot = u32;
pub(crate) type Slots = SmallVec<[Slot; 4]>;

#[derive(Default)]
pub(crate) struct Code {
    pub steps: Vec<Step>,
    pub slots: u32,
    /// The slots that have a value at entry: constants and registers.
    pub initial: Vec<(Slot, u64)>,
    /// The first step of the instruction at each address, in each mode. Only machine code has any.
    pub entries: FxHashMap<(u32, u32), usize>,
    pub scratch_bytes_per_wave: Option<u32>,
}

pub(crate) struct Step {
    pub action: Action,
    /// The lanes that skip it are those where this is false.
    pub predicate: Option<Slot>,
    pub address: u32,
}

pub(crate) enum Action {
    Compute {
        op: Arithmetic,
        operands: [Slot; 3],
        result: Slot,
    },
    Copy {
        from: Slot,
        to: Slot,
    },
    /// Copies from the first lane that runs it to every lane of the wave.
    Broadcast {
        from: Slot,
        to: Slot,
    },
    /// A primitive that tells where the lane is in the launch.
    Query {
        what: Primitive,
        attribute: u64,
        result: Slot,
    },
    Argument {
        offset: Slot,
        result: Slot,
    },
    Ballot {
        condition: Slot,
        word: u32,
        result: Slot,
    },
    Shuffle {
        value: Slot,
        lane: Slot,
        result: Slot,
    },
    Diverged {
        lanes: Slot,
        result: Slot,
    },
    Access(Box<Access>),
    Leave(Leave),
    Check(Check),
}

/// A step that matters only to the simulated host.
#[derive(Clone, Copy)]
pub(crate) enum Check {
    Forbid {
        condition: Slot,
        op: OpId,
    },
    /// Copies a value, but where `condition` holds the `bits` of the result are undefined.
    Undefine {
        condition: Slot,
        value: Slot,
        result: Slot,
        bits: u64,
        op: OpId,
    },
    WaveBarrier,
    Fence(Scope),
}

/// A step after which its lanes do not simply run the next.
pub(crate) enum Leave {
    Goto(usize),
    /// To the instruction at an address.
    Jump {
        target: Slot,
        mode: Slot,
    },
    /// `retry` is the start of the instruction: other lanes may change the mask while these wait.
    Converge {
        lanes: Slot,
        retry: usize,
    },
    Barrier,
    Exit,
    Fault(String),
}

pub(crate) struct Access {
    pub kind: AccessKind,
    pub space: Space,
    /// Other lanes see it without a barrier. So it is with every atomic.
    pub coherent: bool,
    pub ty: Type,
    pub address: Slot,
    /// What is stored, or an atomic's operands.
    pub values: Slots,
    pub results: Slots,
}

#[derive(Clone, Copy)]
pub(crate) enum AccessKind {
    Load,
    Store,
    Update(Update),
    CompareSwap,
}
