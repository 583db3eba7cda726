//! What a kernel's pointers into the launch show. One block holds the kernarg segment, with the hidden arguments at
//! its end, then the dispatch packet, and then the queue. What is not listed here is zero.

use super::metadata::{Argument, KernelMetadata};
use crate::container::{Result, corrupt};
use relane_ir::Quantity::{BlockSize, Constant, GridSize, GridThreads, SharedBytes};
use relane_ir::{ImplicitArgument, Kernel, Parameter, Quantity};

/// As `specs/amd/entry.rl` declares them.
const SHARED_APERTURE: u32 = 0x7fff_0000;
const PRIVATE_APERTURE: u32 = 0x7ffe_0000;
/// HIP launches every grid with three axes.
const DIMENSIONS: u32 = 3;
const PACKET_BYTES: u32 = 64;
/// The header of a packet that dispatches a kernel.
const KERNEL_DISPATCH: u32 = 2;
/// No runtime allows as many.
const MOST_ARGUMENT_BYTES: u32 = 1 << 20;

/// Gives a kernel, whose memory sizes must be known, its parameters and its implicit arguments.
pub(super) fn describe(metadata: &KernelMetadata, kernel: &mut Kernel) -> Result<()> {
    let ends = metadata.arguments.iter().map(|argument| argument.offset.saturating_add(argument.size));
    let size = ends.fold(metadata.argument_bytes, u32::max);
    if size > MOST_ARGUMENT_BYTES {
        return Err(corrupt(format!("the kernel declares {size} bytes of arguments")));
    }
    let mut implicit = Vec::new();
    for &Argument { offset, size, kind } in &metadata.arguments {
        match kind.strip_prefix("hidden_") {
            Some(name) => implicit.extend(hidden(name).map(|(quantity, parameter)| (offset, quantity, parameter))),
            None => kernel.parameters.push(Parameter { offset, size }),
        }
    }
    let packet = size.next_multiple_of(PACKET_BYTES);
    let queue = packet + PACKET_BYTES;
    implicit.extend((0..3).map(|axis| (packet + 4 + 2 * axis, BlockSize, axis)));
    implicit.extend((0..3).map(|axis| (packet + 12 + 4 * axis, GridThreads, axis)));
    implicit.extend([
        (packet, Constant, KERNEL_DISPATCH | DIMENSIONS << 16),
        (packet + 24, Constant, kernel.local_bytes),
        (packet + 28, SharedBytes, kernel.shared_bytes),
        (queue + 64, Constant, SHARED_APERTURE),
        (queue + 68, Constant, PRIVATE_APERTURE),
    ]);
    let implicit =
        implicit.into_iter().map(|(offset, quantity, parameter)| ImplicitArgument { offset, quantity, parameter });
    kernel.implicit_arguments = implicit.collect();
    kernel.properties.extend([("packet_offset".to_owned(), packet.into()), ("queue_offset".to_owned(), queue.into())]);
    Ok(())
}

pub(super) fn has_apertures(metadata: &KernelMetadata) -> bool {
    metadata.arguments.iter().any(|argument| matches!(argument.kind, "hidden_shared_base" | "hidden_private_base"))
}

/// Workgroups are whole and the grid starts at 0, so remainders and offsets are among those that stay zero.
fn hidden(name: &str) -> Option<(Quantity, u32)> {
    Some(match name {
        "block_count_x" => (GridSize, 0),
        "block_count_y" => (GridSize, 1),
        "block_count_z" => (GridSize, 2),
        "group_size_x" => (BlockSize, 0),
        "group_size_y" => (BlockSize, 1),
        "group_size_z" => (BlockSize, 2),
        "grid_dims" => (Constant, DIMENSIONS),
        "dynamic_lds_size" => (SharedBytes, 0),
        "shared_base" => (Constant, SHARED_APERTURE),
        "private_base" => (Constant, PRIVATE_APERTURE),
        _ => return None,
    })
}
