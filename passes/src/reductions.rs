//! Shuffles downwards leave a wave's total in its first lane, and partial results in the others. This finds the last
//! steps that no other lane reads, so that rules may give the total to all.

use crate::definitions::{Definitions, is_total};
use crate::edit::{Edit, edit};
use crate::{Context, Outcome, Stage, require_ssa, rewrite};
use relane_ir::{Function, Module, Op, OpRef, RegionRef, Traits, Value};
use relane_lang::{Relaxations, Spec};
use relane_specs::gpu;

struct Finder<'a> {
    spec: &'a Spec,
    function: &'a Function,
    definitions: Definitions,
    lane_bits: u64,
    /// For each value, whether it matters in a lane other than the first.
    is_widely_read: Vec<bool>,
    last_steps: Vec<OpRef>,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    let (spec, function, lanes) = (context.spec, &module.function, module.kernel.wave_size.max(2));
    let shuffles = function.ops().filter(|op| op.id == gpu::SHUFFLE).count();
    if module.kernel.mapping.is_some() || shuffles < lanes.ilog2() as usize {
        return Ok(Relaxations::NONE);
    }
    require_ssa(context, module, "find-reductions")?;
    let (definitions, is_widely_read) = (Definitions::of(function), vec![false; function.value_count()]);
    let lane_bits = (lanes - 1).into();
    let mut finder = Finder { spec, function, definitions, lane_bits, is_widely_read, last_steps: Vec::new() };
    finder.region(function.body, false);
    let mut last_steps = finder.last_steps;
    if last_steps.is_empty() {
        return Ok(Relaxations::NONE);
    }
    last_steps.sort_unstable();
    edit(spec, &mut module.function, |builder, id| {
        if last_steps.binary_search(&id).is_err() {
            return Edit::Keep;
        }
        let op = builder.function[id].clone();
        let step = builder.value(op.id, builder.function[op.results[0]], op.attributes, &op.operands);
        Edit::Replace(builder.apply(gpu::FOR_FIRST_LANE, &[step]))
    });
    rewrite(context, module, Stage::Wave)
}

impl Finder<'_> {
    /// `is_alone` says whether only the first lane enters it.
    fn region(&mut self, region: RegionRef, is_alone: bool) {
        let function = self.function;
        for &id in function[region].ops.iter().rev() {
            let op = &function[id];
            for (side, &nested) in op.regions.iter().enumerate() {
                self.region(nested, is_alone || op.id == gpu::BRANCH && self.picks_first(op.operands[0], side == 0));
            }
            for (position, operand) in op.operands.iter().enumerate() {
                self.is_widely_read[operand.index()] |= !is_alone && self.reads_widely(op, position);
            }
            if self.is_step(op) && !self.is_widely_read[op.results[0].index()] {
                self.last_steps.push(id);
            }
        }
    }

    fn reads_widely(&self, op: &Op, position: usize) -> bool {
        let def = &self.spec.registry[op.id];
        match (def.split_predicate(&op.operands), &op.results[..]) {
            _ if op.id == gpu::SHUFFLE && position == 0 => self.constant(op.operands[1]) != Some(0),
            _ if def.traits.has(Traits::CONVERGENT) => true,
            ((own, Some(&predicate)), _) if position < own.len() => !self.picks_first(predicate, true),
            _ if op.id == gpu::SELECT && position > 0 && self.picks_first(op.operands[0], position == 1) => false,
            (_, [result]) if is_total(self.spec, op) => self.is_widely_read[result.index()],
            _ => true,
        }
    }

    /// Whether no lane but the first can find `condition` to be as `holds`.
    fn picks_first(&self, condition: Value, holds: bool) -> bool {
        let Some(op) = self.definitions.get(self.function, condition) else { return false };
        match (op.id, &op.operands[..], holds) {
            (gpu::NOT, &[inner], _) => self.picks_first(inner, !holds),
            (gpu::EQ, &[index, zero], true) => self.constant(zero) == Some(0) && self.ends_in_lane(index),
            // Further in, a shared condition would be followed again and again.
            (gpu::AND, both, true) | (gpu::OR, both, false) => both.iter().any(|&each| {
                let is_joined = |id| self.definitions.by(self.function, each, id).is_some();
                !is_joined(gpu::AND) && !is_joined(gpu::OR) && self.picks_first(each, holds)
            }),
            _ => false,
        }
    }

    /// Whether the low bits of `index` are the lane's number.
    fn ends_in_lane(&self, index: Value) -> bool {
        self.definitions.get(self.function, index).is_some_and(|op| match (op.id, &op.operands[..]) {
            (gpu::AND, &[whole, mask]) => {
                self.constant(mask).is_some_and(|mask| !mask & self.lane_bits == 0) && self.ends_in_lane(whole)
            }
            (id, _) => matches!(id, gpu::LANE_ID | gpu::FLAT_THREAD_ID),
        })
    }

    /// Whether it combines a value with another lane's, in a way that may not depend on the order.
    fn is_step(&self, op: &Op) -> bool {
        let by = |value, id| self.definitions.by(self.function, value, id);
        let is_shuffled = |value| {
            let value = by(value, gpu::BITCAST).map_or(value, |cast| cast.operands[0]);
            by(value, gpu::SHUFFLE).is_some()
        };
        self.spec.registry[op.id].traits.has(Traits::COMMUTATIVE)
            && (self.function[op.results[0]].is_int() || matches!(op.id, gpu::FMIN | gpu::FMAX))
            && op.operands.iter().any(|&other| by(other, gpu::SELECT).is_some_and(|op| is_shuffled(op.operands[2])))
    }

    fn constant(&self, value: Value) -> Option<u64> {
        self.definitions.constant(self.function, value)
    }
}
