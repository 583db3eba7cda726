//! Runs the waves of a workgroup in turns, from barrier to barrier.

use crate::step::Code;
use crate::wave::{Fault, State, Wave};
use crate::{Dispatch, Memory, RunError};
use relane_ir::{Kernel, LaunchShape, Primitive};

pub(crate) struct Workgroup<'a> {
    waves: Vec<Wave<'a>>,
    environment: Environment<'a>,
}

/// What the waves share.
pub(crate) struct Environment<'a> {
    pub memory: &'a mut Memory,
    /// The guest's shared memory, and then scratch memory.
    pub shared: Vec<u8>,
    pub scratch_start: usize,
    /// Each thread's private memory.
    pub local: Vec<Vec<u8>>,
    dispatch: &'a Dispatch<'a>,
    shape: LaunchShape,
    shared_size: u32,
    group: [u32; 3],
    addresses: Addresses,
}

/// Where the kernel's own blocks of global memory lie.
#[derive(Clone, Copy)]
pub(crate) struct Addresses {
    pub data: u64,
    pub arguments: u64,
}

impl<'a> Workgroup<'a> {
    pub fn new(
        code: &'a Code,
        kernel: &Kernel,
        shape: LaunchShape,
        dispatch: &'a Dispatch,
        addresses: Addresses,
        memory: &'a mut Memory,
    ) -> Self {
        let (threads, size) = (kernel.most_invocations(), kernel.wave_size);
        let waves: Vec<_> = (0..threads)
            .step_by(size as usize)
            .map(|first| Wave::new(code, size, first, size.min(threads - first)))
            .collect();
        let shared_size = kernel.shared_bytes.saturating_add(shape.dynamic_shared_bytes);
        let scratch_start = (shared_size as usize).next_multiple_of(16);
        let shared =
            vec![0; scratch_start + code.scratch_bytes_per_wave.map_or(0, |bytes| 16 + bytes as usize * waves.len())];
        let local = vec![vec![0; kernel.local_bytes as usize]; threads as usize];
        let environment = Environment {
            memory,
            shared,
            scratch_start,
            local,
            dispatch,
            shape,
            shared_size,
            group: [0; 3],
            addresses,
        };
        Self { waves, environment }
    }

    pub fn run(&mut self, group: [u32; 3]) -> Result<(), RunError> {
        self.environment.group = group;
        self.waves.iter_mut().for_each(Wave::restart);
        loop {
            let (mut running, mut at_barrier) = (false, false);
            for wave in &mut self.waves {
                match wave.take_turn(&mut self.environment) {
                    Ok(State::Running) => running = true,
                    Ok(State::AtBarrier) => at_barrier = true,
                    Ok(State::Finished) => {}
                    Err(Fault { address, thread, cause }) => {
                        return Err(RunError::Fault { address, thread, group, cause });
                    }
                }
            }
            match (running, at_barrier) {
                (true, _) => {}
                (false, true) => self.waves.iter_mut().for_each(Wave::pass_barrier),
                (false, false) => return Ok(()),
            }
        }
    }
}

impl Environment<'_> {
    /// The result of a primitive that is the same in the whole workgroup.
    pub fn query(&self, what: Primitive, axis: u64) -> u64 {
        let along = |sizes: [u32; 3]| sizes.get(axis as usize).map_or(0, |&size| size.into());
        match what {
            Primitive::GroupId => along(self.group),
            Primitive::GridSize => along(self.dispatch.grid),
            Primitive::BlockSize => along(self.shape.block),
            Primitive::SharedSize => self.shared_size.into(),
            Primitive::Scratch => self.scratch_start as u64,
            Primitive::DataAddress => self.addresses.data,
            Primitive::ArgumentAddress => self.addresses.arguments,
            _ => unreachable!("`{}` is not a query", what.name()),
        }
    }

    pub fn argument(&self, offset: u64) -> u64 {
        let bytes = self.dispatch.arguments.iter().skip(offset as usize).take(4);
        bytes.rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
    }
}
