//! The interpreter. It runs a module at any stage, with a program counter for each lane.
//!
//! Every op is first expanded through its `means` until only primitives remain, so no rule and no pass has a part in
//! the result.

mod access;
mod compile;
mod memory;
mod step;
mod wave;
mod workgroup;

pub use memory::Memory;

use relane_ir::{Module, argument_block};
use relane_lang::{Settings, Spec};

pub struct Dispatch<'a> {
    pub grid: [u32; 3],
    pub arguments: &'a [u8],
}

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("the interpreter needs a launch, and a wave of 1 to 128 lanes")]
    Shape,
    #[error("cannot interpret the op at {address:#06x}: {cause}")]
    Op { address: u32, cause: String },
    #[error("at {address:#06x}, in thread {thread} of workgroup {group:?}: {cause}")]
    Fault { address: u32, thread: u32, group: [u32; 3], cause: String },
}

/// Runs the workgroups one after another. The module's kernel must have a `shape`.
pub fn run(spec: &Spec, module: &Module, dispatch: &Dispatch, memory: &mut Memory) -> Result<(), RunError> {
    run_on(spec, &Settings::new(spec), module, dispatch, memory)
}

/// As [`run`], for a module whose ops depend on a host's settings.
pub fn run_on(
    spec: &Spec,
    host: &Settings,
    module: &Module,
    dispatch: &Dispatch,
    memory: &mut Memory,
) -> Result<(), RunError> {
    let kernel = &module.kernel;
    let shape = kernel.shape.filter(|_| (1..=wave::Lanes::BITS).contains(&kernel.wave_size)).ok_or(RunError::Shape)?;
    let code = compile::compile(spec, &host.with_kernel(spec, kernel), module)?;
    let addresses = workgroup::Addresses {
        data: memory.allocate(kernel.data.relocated(memory.next_address())),
        arguments: memory.allocate(argument_block(
            dispatch.arguments,
            &kernel.implicit_arguments,
            dispatch.grid,
            shape,
        )),
    };
    let mut workgroup = workgroup::Workgroup::new(&code, kernel, shape, dispatch, addresses, memory);
    let [width, height, depth] = dispatch.grid;
    let mut groups = (0..depth).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])));
    let outcome = groups.try_for_each(|group| workgroup.run(group));
    memory.free(addresses.data);
    memory.free(addresses.arguments);
    outcome
}
