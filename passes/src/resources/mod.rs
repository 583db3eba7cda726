//! Descriptor tracking. A kernel in a guest's address space asks for some values before it is launched: where its
//! buffers lie, and how they are laid out. A [`Plan`] says how to work those out.

mod plan;
mod trace;

pub use plan::{GuestRange, Plan, Resolution, UnreadableMemory};
pub(crate) use trace::plan;
