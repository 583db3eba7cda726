//! The SPIR-V target of relane.

mod reflection;

pub use reflection::{Reflection, Spill};
