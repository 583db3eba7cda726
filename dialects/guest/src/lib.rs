//! Containers, the decoder and the disassembler of relane.

mod program;

pub use program::Program;
