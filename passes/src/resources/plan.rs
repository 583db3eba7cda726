//! A small program over the kernel's arguments and guest memory, and what it gives.

use crate::edit::{Edit, edit};
use relane_ir::{Arithmetic, Module, Parameter, Type, Value};
use relane_lang::Spec;
use relane_specs::gpu;
use rustc_hash::FxHashMap;

/// An index into `Plan::steps`.
pub(super) type StepId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Constant(u64),
    /// The word at a byte offset in the arguments.
    Argument(StepId),
    /// A word of guest memory, or zero unless `enabled`.
    Load {
        address: StepId,
        offset: u64,
        enabled: StepId,
    },
    Compute(Arithmetic, [StepId; 3]),
}

/// What a value of the kernel is to be replaced with, as an index into one of the plan's lists.
#[derive(Clone, Copy, Debug)]
pub(super) enum Request {
    Key(usize),
    Word(usize),
    Buffer(usize),
}

/// Where each of a kernel's descriptors comes from. It is made once for a kernel, and resolved for each launch.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(super) steps: Vec<Step>,
    pub(super) key: Vec<StepId>,
    pub(super) words: Vec<StepId>,
    /// Each buffer's address, and the sizes that the kernel may reach from there.
    pub(super) buffers: Vec<(StepId, Vec<StepId>)>,
    pub(super) requests: FxHashMap<Value, Request>,
    /// The size of the kernel's own arguments.
    pub(super) argument_bytes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GuestRange {
    pub address: u64,
    pub bytes: u64,
}

/// What a plan gives for one launch. Reusing one spares `Plan::resolve` any allocation.
#[derive(Clone, Debug, Default)]
pub struct Resolution {
    /// Launches with equal keys can use the same module.
    pub key: Vec<u32>,
    /// The guest memory that the host must provide.
    pub buffers: Vec<GuestRange>,
    values: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a descriptor comes from guest address {0:#x}, which cannot be read")]
pub struct UnreadableMemory(pub u64);

impl Plan {
    /// `read` gives the word at a guest address.
    pub fn resolve(
        &self,
        arguments: &[u8],
        mut read: impl FnMut(u64) -> Option<u32>,
        into: &mut Resolution,
    ) -> Result<(), UnreadableMemory> {
        let Resolution { key, buffers, values } = into;
        values.clear();
        for step in &self.steps {
            values.push(match *step {
                Step::Constant(bits) => bits,
                Step::Argument(offset) => {
                    let word = arguments.get(values[offset] as usize..).and_then(<[u8]>::first_chunk);
                    word.map_or(0, |&word| u32::from_le_bytes(word).into())
                }
                Step::Load { enabled, .. } if values[enabled] == 0 => 0,
                Step::Load { address, offset, .. } => {
                    let address = values[address].wrapping_add(offset);
                    read(address).ok_or(UnreadableMemory(address))?.into()
                }
                Step::Compute(op, operands) => op.evaluate(operands.map(|operand| values[operand])),
            });
        }
        key.clear();
        key.extend(self.key.iter().map(|&step| values[step] as u32));
        buffers.clear();
        buffers.extend(self.buffers.iter().map(|(address, sizes)| GuestRange {
            address: values[*address],
            bytes: sizes.iter().map(|&size| values[size]).max().unwrap_or(0),
        }));
        Ok(())
    }

    /// The arguments of the specialised kernel: its own, then the resolved words, then the host's address of each
    /// of the resolution's buffers.
    pub fn arguments(&self, own: &[u8], resolution: &Resolution, host_addresses: &[u64]) -> Vec<u8> {
        let mut bytes = own.to_vec();
        bytes.resize(self.argument_bytes as usize, 0);
        bytes.extend(self.words.iter().flat_map(|&step| (resolution.values[step] as u32).to_le_bytes()));
        bytes.extend(host_addresses.iter().flat_map(|address| address.to_le_bytes()));
        bytes
    }

    /// Makes the module that was analysed into the one for a key.
    pub fn specialise(&self, spec: &Spec, module: &mut Module, key: &[u32]) {
        if self.requests.is_empty() {
            return;
        }
        let (start, words) = (self.argument_bytes, self.words.len());
        let size = 4 * (words + 2 * self.buffers.len()) as u32;
        module.kernel.parameters.push(Parameter { offset: start, size });
        edit(spec, &mut module.function, |builder, op| {
            let op = &builder.function[op];
            let asks = matches!(op.id, gpu::HOST_ADDRESS | gpu::RESOLVED | gpu::SPECIALISED);
            let Some(&request) = asks.then(|| self.requests.get(&op.results[0])).flatten() else { return Edit::Keep };
            let mut word = |index: usize| {
                let offset = builder.constant(Type::U32, u64::from(start) + 4 * index as u64);
                builder.apply(gpu::ARGUMENT, &[offset])
            };
            Edit::Replace(match request {
                Request::Key(index) => builder.constant(Type::U32, key[index].into()),
                Request::Word(index) => word(index),
                Request::Buffer(index) => {
                    let halves = [0, 1].map(|half| word(words + 2 * index + half));
                    builder.apply(gpu::JOIN, &halves)
                }
            })
        });
    }
}
