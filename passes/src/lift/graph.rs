//! The control-flow graph. Its blocks hold their ops in regions that are not yet part of the function.

use crate::PassError;
use relane_ir::{RegionRef, Type, Value};
use relane_lang::{Builder, Spec};
use relane_specs::gpu;
use smallvec::{SmallVec, smallvec};

pub(super) type BlockId = usize;

/// Block 0 is the entry, and nothing jumps to it.
pub(super) struct Graph<'a> {
    pub builder: Builder<'a>,
    pub blocks: Vec<Block>,
    next_register: usize,
}

pub(super) struct Block {
    pub ops: RegionRef,
    /// With two successors, the first is taken where this holds. With none, lanes exit.
    pub condition: Option<Value>,
    pub successors: SmallVec<[BlockId; 2]>,
    pub address: u32,
    pub does: Behaviour,
}

/// What decides whether a block may run later than it does on the guest.
#[derive(Clone, Copy, Default)]
pub(super) struct Behaviour {
    /// It starts by waiting for other lanes, or holds a barrier.
    pub converges: bool,
    /// It can tell which lanes run it.
    pub sees_lanes: bool,
    /// It reads what another thread may be about to write.
    pub polls: bool,
    pub writes: bool,
}

impl<'a> Graph<'a> {
    pub fn new(spec: &Spec, builder: Builder<'a>) -> Self {
        Self { builder, blocks: Vec::new(), next_register: spec.registry.registers.len() }
    }

    /// Adds a block, and points the builder at it.
    pub fn add(&mut self, address: u32, successors: &[BlockId]) -> BlockId {
        let ops = self.builder.function.new_region();
        (self.builder.region, self.builder.address) = (ops, address);
        self.blocks.push(Block {
            ops,
            condition: None,
            successors: successors.into(),
            address,
            does: Behaviour::default(),
        });
        self.blocks.len() - 1
    }

    /// A register that no guest has. It starts at zero.
    pub fn new_register(&mut self) -> Result<u16, PassError> {
        self.next_register += 1;
        (self.next_register - 1)
            .try_into()
            .map_err(|_| PassError::Limit("the kernel's control flow is too tangled".to_owned()))
    }

    /// Gives a block that goes to the case whose number is in the register, or else to the last case.
    pub fn dispatch(&mut self, address: u32, register: u16, cases: &[(u32, BlockId)]) -> BlockId {
        let (&(_, otherwise), tested) = cases.split_last().expect("there is a case");
        tested.iter().rev().fold(otherwise, |otherwise, &(number, target)| {
            let block = self.add(address, &[]);
            let selector = self.builder.read_register(register, Type::U32);
            self.blocks[block].condition = Some(self.builder.apply_with(gpu::EQ, selector, number));
            self.blocks[block].successors = smallvec![target, otherwise];
            block
        })
    }
}
