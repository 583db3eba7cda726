//! A kernel's machine code, as a container holds it.

use relane_ir::Kernel;
use std::sync::Arc;

/// A kernel with the functions that it may call, relocated.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub kernel: Kernel,
    /// An address is an offset in these bytes.
    pub code: Arc<[u8]>,
    /// How much of `code`, from the entry on, is the kernel's own, which is what a disassembly shows.
    pub own_bytes: usize,
}
