//! Finds the memories whose only 64-bit atomics are adds with unused results. A host can do those word by word.

use crate::{Context, Outcome, space_of};
use relane_ir::{Function, Module, Op, OpRef};
use relane_lang::Relaxations;
use relane_specs::gpu::{self, Space, Update};
use rustc_hash::FxHashSet;

pub fn is_wide_atomic(function: &Function, op: &Op) -> bool {
    matches!(op.id, gpu::ATOMIC | gpu::COMPARE_SWAP) && function[op.results[0]].width() == 64
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    let (registry, function) = (&context.spec.registry, &mut module.function);
    let atomics: Vec<OpRef> =
        function.walk(function.body).filter(|&op| is_wide_atomic(function, &function[op])).collect();
    if atomics.is_empty() {
        return Ok(Relaxations::NONE);
    }
    let used: FxHashSet<_> = function.ops().flat_map(|op| op.operands.iter().copied()).collect();
    for space in [Space::Global, Space::Shared] {
        let here: Vec<_> = atomics.iter().filter(|&&op| space_of(context, &function[op]) == Some(space)).collect();
        let adds = registry[gpu::ATOMIC].attribute_word(&[space as u64, Update::Add as u64]);
        let is_sum = |op: &Op| op.id == gpu::ATOMIC && op.attributes == adds && !used.contains(&op.results[0]);
        if here.iter().all(|&&op| is_sum(&function[op])) {
            for &op in here {
                let op = &mut function[op];
                (op.id, op.attributes) = (gpu::ACCUMULATE, registry[gpu::ACCUMULATE].attribute_word(&[space as u64]));
                op.results.clear();
            }
        }
    }
    Ok(Relaxations::NONE)
}
