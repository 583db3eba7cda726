//! The mappings that give each guest lane an invocation of its own.

use super::thread_in_workgroup;
use crate::edit::{Edit, edit};
use relane_ir::{Kernel, Module, Op, Type, Value};
use relane_lang::{Builder, Spec};
use relane_specs::gpu;

/// No lane sees another, so the host's subgroups do not matter.
pub(super) fn independent(spec: &Spec, module: &mut Module) {
    let wave = module.kernel.wave_size;
    if !module.function.ops().any(|op| matches!(op.id, gpu::LANE_ID | gpu::WAVE_ID)) {
        return;
    }
    edit(spec, &mut module.function, |builder, op| match builder.function[op].id {
        id @ (gpu::LANE_ID | gpu::WAVE_ID) => {
            let thread = builder.apply(gpu::FLAT_THREAD_ID, &[]);
            Edit::Replace(builder.apply_with(if id == gpu::LANE_ID { gpu::UREM } else { gpu::UDIV }, thread, wave))
        }
        _ => Edit::Keep,
    });
}

/// A subgroup holds one wave, or several that each keep to their own lanes.
/// `if_padded` gives the number of invocations that have work, unless all do.
pub(super) fn side_by_side(
    spec: &Spec,
    module: &mut Module,
    wave: u32,
    width: u32,
    if_padded: impl FnOnce(&mut Builder, &Kernel) -> Option<Value>,
) {
    edit(spec, &mut module.function, |builder, op| {
        let Op { id, attributes, operands, .. } = builder.function[op].clone();
        Edit::Replace(match id {
            gpu::FLAT_THREAD_ID => thread(builder, width),
            _ if width == wave => return Edit::Keep,
            gpu::LANE_ID => {
                let lane = builder.apply(gpu::LANE_ID, &[]);
                builder.apply_with(gpu::UREM, lane, wave)
            }
            gpu::WAVE_ID => {
                let thread = thread(builder, width);
                builder.apply_with(gpu::UDIV, thread, wave)
            }
            gpu::SHUFFLE => {
                let first = first_lane(builder, wave);
                let lane = builder.apply(gpu::OR, &[first, operands[1]]);
                builder.apply(gpu::SHUFFLE, &[operands[0], lane])
            }
            gpu::BALLOT => own_ballot(builder, operands[0], attributes as u32, wave, width),
            _ => return Edit::Keep,
        })
    });

    let body = module.function.body;
    let ops = std::mem::take(&mut module.function[body].ops);
    let mut builder = Builder::new(spec, &mut module.function);
    let Some(threads) = if_padded(&mut builder, &module.kernel) else {
        module.function[body].ops = ops;
        return;
    };
    let thread = thread(&mut builder, width);
    let is_thread = builder.apply(gpu::ULT, &[thread, threads]);
    builder.open(std::iter::empty());
    builder.function[builder.region].ops = ops;
    let sides = [builder.close(&[]), builder.empty_region()];
    builder.branch(is_thread, sides);
}

/// Vulkan does not tie an invocation's index to its place in a subgroup, so the thread follows from that place.
fn thread(builder: &mut Builder, width: u32) -> Value {
    let (subgroup, lane) = (builder.apply(gpu::WAVE_ID, &[]), builder.apply(gpu::LANE_ID, &[]));
    thread_in_workgroup(builder, subgroup, width, lane)
}

/// The host's lane where this wave starts.
fn first_lane(builder: &mut Builder, wave: u32) -> Value {
    let lane = builder.apply(gpu::LANE_ID, &[]);
    builder.apply_with(gpu::AND, lane, !(wave - 1))
}

/// One word of the wave's own ballot, picked from the host's.
fn own_ballot(builder: &mut Builder, condition: Value, word: u32, wave: u32, width: u32) -> Value {
    let first = first_lane(builder, wave);
    let mut result = builder.constant(Type::U32, 0);
    for start in (0..width).step_by(wave as usize).filter(|_| 32 * word < wave) {
        let bits = builder.value(gpu::BALLOT, Type::U32, (start / 32 + word).into(), &[condition]);
        let shifted = builder.apply_with(gpu::SHR, bits, start % 32);
        let own = builder.apply_with(gpu::AND, shifted, u32::MAX >> 32u32.saturating_sub(wave));
        let is_own = builder.apply_with(gpu::EQ, first, start);
        result = builder.apply(gpu::SELECT, &[is_own, own, result]);
    }
    result
}
