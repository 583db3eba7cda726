//! Fits the guest's waves to the host's subgroups.
//!
//! Afterwards the module describes one subgroup of the host: `lane_id`, `wave_id`, `ballot` and `shuffle` are the
//! host's, and its workgroups have one dimension.

mod fold;
mod spread;
mod uniformity;

pub(crate) use uniformity::Uniformity;

use crate::{Context, Outcome, PassError, require_ssa};
use relane_ir::{Kernel, LaneMapping, Module, Traits, Type, Value};
use relane_lang::{Builder, Relaxations};
use relane_specs::gpu;

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    if module.kernel.mapping.is_some() {
        return Ok(Relaxations::NONE);
    }
    require_ssa(context, module, "map-lanes")?;
    let (spec, wave) = (context.spec, module.kernel.wave_size);
    let offers = |name| context.host.flag(spec, name);
    let usable = offers("host.subgroup_ballot") && offers("host.subgroup_shuffle");
    let width = if usable { context.host.number(spec, "host.subgroup_size") } else { 1 };
    if [wave, width].iter().any(|lanes| !lanes.is_power_of_two() || *lanes > 128) {
        return Err(PassError::Limit(format!("a wave of {wave} lanes cannot be mapped to a subgroup of {width}")));
    }

    let crosses = |op: &&relane_ir::Op| spec.registry[op.id].traits.has(Traits::CONVERGENT);
    let is_known =
        |op: &relane_ir::Op| matches!(op.id, gpu::BALLOT | gpu::SHUFFLE | gpu::WAVE_BARRIER) || width == wave;
    let early = |op: &&relane_ir::Op| spec.registry[op.id].traits.has(Traits::EARLY) || crosses(op) && !is_known(op);
    if let Some(op) = module.function.ops().find(early) {
        let cause = format!("`{}` must be lowered before lanes are mapped", spec.registry[op.id].name);
        return Err(PassError::At { address: op.address, cause });
    }

    let mapping = if !module.function.ops().any(|op| crosses(&op)) {
        spread::independent(spec, module);
        let unit = if module.kernel.lockstep { wave } else { 1 };
        LaneMapping { threads: unit, invocations: unit, uses_subgroups: false }
    } else if width >= wave {
        spread::side_by_side(spec, module, width);
        LaneMapping { threads: width, invocations: width, uses_subgroups: true }
    } else {
        fold::fold(context, module, width);
        LaneMapping { threads: wave, invocations: width, uses_subgroups: width > 1 }
    };
    module.kernel.wave_size = if mapping.uses_subgroups { width } else { 1 };
    (module.kernel.mapping, module.kernel.lockstep) = (Some(mapping), false);

    let (needed, offered) = (module.kernel.most_invocations(), context.host.number(spec, "host.workgroup_invocations"));
    if module.kernel.shape.is_some() && needed > offered {
        return Err(PassError::Limit(format!("a workgroup needs {needed} invocations, and the host allows {offered}")));
    }
    Ok(Relaxations::NONE)
}

/// Subgroups are full, so the last of a workgroup may have lanes without a thread. Gives the number of threads if so.
fn threads_if_padded(builder: &mut Builder, kernel: &Kernel, threads_in_subgroup: u32) -> Option<Value> {
    let unit = if kernel.lockstep { kernel.wave_size } else { 1 };
    if kernel.shape.map_or(unit, |_| kernel.most_threads()).is_multiple_of(threads_in_subgroup) {
        return None;
    }
    let sizes = [0, 1, 2].map(|axis| builder.value(gpu::BLOCK_SIZE, Type::U32, axis, &[]));
    let threads = sizes.into_iter().reduce(|product, size| builder.apply(gpu::MUL, &[product, size]))?;
    if unit == 1 {
        return Some(threads);
    }
    let beyond = builder.apply_with(gpu::ADD, threads, unit - 1);
    Some(builder.apply_with(gpu::AND, beyond, !(unit - 1)))
}

/// `wave * size | lane`
fn thread_in_workgroup(builder: &mut Builder, wave: Value, size: u32, lane: Value) -> Value {
    let first = builder.apply_with(gpu::SHL, wave, size.ilog2());
    builder.apply(gpu::OR, &[first, lane])
}
