//! A guest's barrier orders all memory at no cost, and a host's may flush for global memory. Only the first barrier
//! after a global access has anything there to order, so this narrows the others to shared memory.

use crate::definitions::is_pure;
use crate::edit::{Edit, edit};
use crate::lanes::Uniformity;
use crate::{Context, Outcome, space_of};
use relane_ir::{Function, Module, Op, OpRef, RegionRef, Type};
use relane_lang::Relaxations;
use relane_specs::gpu::{self, Coherence, Scope, Space};
use rustc_hash::FxHashSet;

struct Planner<'a> {
    context: &'a Context<'a>,
    function: &'a Function,
    narrowed: FxHashSet<OpRef>,
    /// Fences that add nothing to the barrier before them.
    idle: FxHashSet<OpRef>,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    let function = &module.function;
    if module.kernel.mapping.is_none() || !has_barrier(function, function.body) {
        return Ok(Relaxations::NONE);
    }
    let mut planner = Planner { context, function, narrowed: FxHashSet::default(), idle: FxHashSet::default() };
    if planner.keeps_in_step(&Uniformity::in_workgroup(context, function), function.body, true) {
        planner.plan(function.body, false);
    }
    let Planner { narrowed, idle, .. } = planner;
    if narrowed.is_empty() && idle.is_empty() {
        return Ok(Relaxations::NONE);
    }
    edit(context.spec, &mut module.function, |builder, op| {
        if narrowed.contains(&op) {
            builder.op(gpu::SHARED_BARRIER, Type::UNIT, 0, &[]);
        }
        if narrowed.contains(&op) || idle.contains(&op) { Edit::Remove } else { Edit::Keep }
    });
    Ok(Relaxations::NONE)
}

fn has_barrier(function: &Function, region: RegionRef) -> bool {
    function.walk(region).any(|op| function[op].id == gpu::BARRIER)
}

impl Planner<'_> {
    /// Whether threads that meet do so at one instruction, and those that skip a barrier do nothing more.
    fn keeps_in_step(&self, uniformity: &Uniformity, region: RegionRef, ends_kernel: bool) -> bool {
        let (function, ops) = (self.function, &self.function[region].ops);
        let last = ops.iter().rfind(|&&op| !self.is_pure(&function[op]));
        ops.iter().all(|id| {
            let op = &function[*id];
            if !op.regions.iter().any(|&nested| has_barrier(function, nested)) {
                return op.id != gpu::BARRIER || op.operands.is_empty();
            }
            let is_last = ends_kernel && op.id == gpu::BRANCH && Some(id) == last;
            let condition = if op.id == gpu::BRANCH { op.operands[0] } else { function.yielded(op.regions[0])[0] };
            let does_nothing = |&side: &RegionRef| function[side].ops.iter().all(|&op| self.is_pure(&function[op]));
            (!uniformity.varies(condition) || is_last && op.regions.iter().any(does_nothing))
                && op.regions.iter().all(|&nested| self.keeps_in_step(uniformity, nested, is_last))
        })
    }

    /// `is_pending` says whether a global access may have come since the last barrier. Gives the same for its end.
    fn plan(&mut self, region: RegionRef, mut is_pending: bool) -> bool {
        let (function, mut follows_barrier) = (self.function, false);
        for &id in &function[region].ops {
            let op = &function[id];
            match op.id {
                gpu::BARRIER if !is_pending => _ = self.narrowed.insert(id),
                gpu::FENCE if follows_barrier && op.attributes == Scope::Workgroup as u64 => _ = self.idle.insert(id),
                _ => {}
            }
            follows_barrier = op.id == gpu::BARRIER || follows_barrier && self.is_pure(op);
            is_pending = match op.id {
                gpu::BARRIER => false,
                gpu::BRANCH => self.plan(op.regions[0], is_pending) | self.plan(op.regions[1], is_pending),
                gpu::REPEAT => self.plan(op.regions[0], is_pending || self.leaves_pending(op, false)),
                _ => is_pending || self.may_be_global(op),
            };
        }
        is_pending
    }

    /// As `plan`, but it plans nothing. A loop's next turn starts as the last one ended.
    fn leaves_pending(&self, op: &Op, is_pending: bool) -> bool {
        let function = self.function;
        let through = |&region: &RegionRef| {
            function[region].ops.iter().fold(is_pending, |before, &op| self.leaves_pending(&function[op], before))
        };
        match op.id {
            gpu::BARRIER => false,
            gpu::BRANCH | gpu::REPEAT => op.regions.iter().any(through),
            _ => is_pending || self.may_be_global(op),
        }
    }

    fn may_be_global(&self, op: &Op) -> bool {
        let fields = self.context.spec.registry[op.id].attribute_fields(op.attributes);
        match op.id {
            gpu::WAVE_BARRIER | gpu::STORE_LATER | gpu::AWAIT_STORES => false,
            gpu::FENCE => op.attributes == Scope::Device as u64,
            gpu::LOAD if fields.last() == Some(Coherence::Constant as u64) => false,
            _ => !self.is_pure(op) && space_of(self.context, op).is_none_or(|space| space == Space::Global),
        }
    }

    fn is_pure(&self, op: &Op) -> bool {
        is_pure(self.context.spec, op)
    }
}
