//! A kernel's machine code, as a container holds it.

use relane_ir::Kernel;

/// A kernel with the functions that it may call, relocated. Its entry is at address 0.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub kernel: Kernel,
    /// An address is an offset in these bytes.
    pub code: Vec<u8>,
    /// How much of `code` is the kernel's own section, which is what a disassembly shows.
    pub own_bytes: usize,
}
