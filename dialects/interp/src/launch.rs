//! What every lane of a workgroup knows of the launch.

use crate::{Dispatch, Memory};
use relane_ir::{Kernel, LaunchShape, Primitive, argument_block};

pub(crate) struct Launch<'a> {
    pub group: [u32; 3],
    /// Scratch memory follows the guest's shared memory.
    pub scratch_start: usize,
    shared_size: u32,
    dispatch: &'a Dispatch<'a>,
    shape: LaunchShape,
    /// Where the kernel's own blocks of global memory lie.
    data: u64,
    arguments: u64,
}

impl<'a> Launch<'a> {
    /// Adds the kernel's data and its arguments to `memory`, until `end`.
    pub fn begin(kernel: &Kernel, shape: LaunchShape, dispatch: &'a Dispatch, memory: &mut Memory) -> Self {
        let data = memory.allocate_data(&kernel.data);
        let arguments =
            memory.allocate(argument_block(dispatch.arguments, &kernel.implicit_arguments, dispatch.grid, shape));
        let shared_size = kernel.shared_bytes.saturating_add(shape.dynamic_shared_bytes);
        let scratch_start = (shared_size as usize).next_multiple_of(16);
        Self { group: [0; 3], scratch_start, shared_size, dispatch, shape, data, arguments }
    }

    pub fn end(&self, memory: &mut Memory) {
        memory.free(self.data);
        memory.free(self.arguments);
    }

    /// Every workgroup, with x varying fastest.
    pub fn groups(&self) -> impl Iterator<Item = [u32; 3]> + use<> {
        let [width, height, depth] = self.dispatch.grid;
        (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
    }

    /// The result of a primitive that is the same in the whole workgroup.
    pub fn query(&self, what: Primitive, axis: u64) -> u64 {
        let along = |sizes: [u32; 3]| sizes.get(axis as usize).map_or(0, |&size| size.into());
        match what {
            Primitive::GroupId => along(self.group),
            Primitive::GridSize => along(self.dispatch.grid),
            Primitive::BlockSize => along(self.shape.block),
            Primitive::SharedSize => self.shared_size.into(),
            Primitive::Scratch => self.scratch_start as u64,
            Primitive::DataAddress => self.data,
            Primitive::ArgumentAddress => self.arguments,
            _ => unreachable!("`{}` is not a query", what.name()),
        }
    }

    pub fn argument(&self, offset: u64) -> u64 {
        let bytes = self.dispatch.arguments.iter().skip(offset as usize).take(4);
        bytes.rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
    }
}
