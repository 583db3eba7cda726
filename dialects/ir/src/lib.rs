//! The IR of relane, and the semantics of its primitives.
//!
//! The model is MLIR's: ops with typed SSA operands and results, attributes, and nested regions. Its rules:
//!
//! - A [`Registry`] defines every op. It is compiled from spec files; this crate knows only the [`Primitive`]s.
//! - At the guest's stage the body is a list of instructions, each with its address, and there are no values.
//! - Later, control flow is structured: `gpu.branch` has two regions and `gpu.repeat` one, each a single block that
//!   ends with `gpu.yield`. A value is visible after its definition, in its region and those nested there.
//! - Only those two ops have several results.
//! - An effect may have one operand more than it declares: a boolean, the lanes where it happens. Elsewhere its
//!   result is unspecified.

mod facts;
mod function;
mod implicit;
mod instruction;
mod kernel;
mod primitive;
mod registry;
mod resource;
pub mod softfloat;
mod term;
mod text;
mod types;
mod verify;

pub use facts::Facts;
pub use function::*;
pub use implicit::{ImplicitArgument, Quantity, argument_block};
pub use instruction::Instruction;
pub use kernel::*;
pub use primitive::{Arithmetic, Primitive};
pub use registry::*;
pub use resource::{ImageView, Pools, Resource, ResourceKind, Sampler};
pub use term::{Callee, Symbol, Term};
pub use text::{
    ParseError, constant_bits, parse, print, print_constant, print_type, print_with_notes, scalar_named, spelled,
};
pub use types::{Role, Scalar, Shape, Type};
pub use verify::{VerifyError, verify};
