//! Containers, the decoder and the disassembler of relane.

mod container;
mod cubin;
mod program;

pub use container::{Container, ContainerError};
pub use program::Program;
