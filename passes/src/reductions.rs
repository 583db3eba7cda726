//! Readies reductions for the rules that recover them, which see only within one region and know nothing of users.
//!
//! A compiler moves the last step into the branch that uses the total, and this moves it back. Shuffles downwards
//! leave the total in the first lane alone, so this also marks the steps that no other lane reads.

use crate::definitions::{Definitions, is_total};
use crate::edit::{Edit, edit};
use crate::{Context, Outcome, Stage, require_ssa, rewrite};
use relane_ir::{Function, Module, Op, OpId, OpRef, RegionRef, Traits, Value};
use relane_lang::{Relaxations, Spec};
use relane_specs::gpu;
use rustc_hash::{FxHashMap, FxHashSet};

struct Finder<'a> {
    spec: &'a Spec,
    function: &'a Function,
    definitions: Definitions,
    lane_bits: u64,
    /// For each value, whether it matters in a lane other than the first.
    is_widely_read: Vec<bool>,
    last_steps: FxHashSet<OpRef>,
    /// The ops that must leave a side, by their branch.
    sunk: FxHashMap<OpRef, Vec<OpRef>>,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    let (spec, function, lanes) = (context.spec, &module.function, module.kernel.wave_size.max(2));
    let shuffles = function.ops().filter(|op| op.id == gpu::SHUFFLE).count();
    if module.kernel.mapping.is_some() || shuffles < lanes.ilog2() as usize {
        return Ok(Relaxations::NONE);
    }
    require_ssa(context, module, "find-reductions")?;
    let (definitions, is_widely_read) = (Definitions::of(function), vec![false; function.value_count()]);
    let (lane_bits, (last_steps, sunk)) = ((lanes - 1).into(), Default::default());
    let mut finder = Finder { spec, function, definitions, lane_bits, is_widely_read, last_steps, sunk };
    finder.region(function.body, false);
    let Finder { last_steps, sunk, .. } = finder;
    if last_steps.is_empty() && sunk.is_empty() {
        return Ok(Relaxations::NONE);
    }
    edit(spec, &mut module.function, |builder, id| {
        if let Some(moved) = sunk.get(&id) {
            for side in builder.function[id].regions.clone() {
                builder.function[side].ops.retain(|op| !moved.contains(op));
            }
            builder.function[builder.region].ops.extend(moved);
        }
        Edit::Keep
    });
    edit(spec, &mut module.function, |builder, id| {
        if !last_steps.contains(&id) {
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
                let moved = if op.id == gpu::BRANCH { self.sunk_steps(nested) } else { Vec::new() };
                if !moved.is_empty() {
                    self.sunk.entry(id).or_default().extend(moved);
                }
            }
            for (position, operand) in op.operands.iter().enumerate() {
                self.is_widely_read[operand.index()] |= !is_alone && self.reads_widely(op, position);
            }
            let is_downward = |&other: &Value| self.by(other, gpu::SELECT).is_some();
            if self.is_step(op) && op.operands.iter().any(is_downward) && !self.is_widely_read[op.results[0].index()] {
                self.last_steps.insert(id);
            }
        }
    }

    /// The steps in a side that could come before its branch, with what they need of it.
    fn sunk_steps(&self, side: RegionRef) -> Vec<OpRef> {
        let (function, mut pinned, mut needed) = (self.function, FxHashSet::default(), FxHashSet::default());
        let mut movable = function[side].ops.clone();
        movable.retain(|&id| {
            let op = &function[id];
            let can_move = is_total(self.spec, op) && !op.operands.iter().any(|operand| pinned.contains(operand));
            pinned.extend(op.results.iter().filter(|_| !can_move).copied());
            can_move
        });
        let is_needed = |&id: &OpRef| {
            let is_needed = self.is_step(&function[id]) || needed.contains(&function[id].results[0]);
            needed.extend(function[id].operands.iter().filter(|_| is_needed).copied());
            is_needed
        };
        let mut moved = Vec::from_iter(movable.into_iter().rev().filter(is_needed));
        moved.reverse();
        moved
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
                let is_joined = |id| self.by(each, id).is_some();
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

    /// Whether it combines a value with another lane's copy, in a way that may not depend on the order.
    fn is_step(&self, op: &Op) -> bool {
        let word = |value| self.by(value, gpu::BITCAST).map_or(value, |cast| cast.operands[0]);
        let takes_in = |own, other| {
            let other = self.by(other, gpu::SELECT).map_or(other, |select| select.operands[2]);
            let source = self.by(word(other), gpu::SHUFFLE).map(|shuffle| shuffle.operands[0]);
            source.is_some_and(|source| [source, word(source)].contains(&own))
        };
        matches!(op.operands[..], [a, b] if takes_in(a, b) || takes_in(b, a))
            && self.spec.registry[op.id].traits.has(Traits::COMMUTATIVE)
            && (self.function[op.results[0]].is_int() || matches!(op.id, gpu::FMIN | gpu::FMAX))
    }

    fn by(&self, value: Value, wanted: OpId) -> Option<&Op> {
        self.definitions.by(self.function, value, wanted)
    }

    fn constant(&self, value: Value) -> Option<u64> {
        self.definitions.constant(self.function, value)
    }
}
