//! A guest's barrier waits only for the threads that have not ended. A host's must be reached by every invocation.
//!
//! So where only some invocations would enter a region with a barrier, all do if any wants to, and the rest are
//! masked. They still compute what is the same in the whole workgroup, so that they take the same way through it.

use super::uniformity::Uniformity;
use crate::Context;
use crate::edit::Replacements;
use relane_ir::{Function, Module, OpRef, RegionRef, Registry, Shape, Traits, Type, Value, Values};
use relane_lang::Builder;
use relane_specs::gpu;
use rustc_hash::FxHashSet;

struct Gatherer<'a> {
    registry: &'a Registry,
    builder: Builder<'a>,
    uniformity: Uniformity,
    /// The branches and loops that hold a barrier.
    waiting: FxHashSet<OpRef>,
    replacements: Replacements,
}

pub(super) fn gather(context: &Context, module: &mut Module) {
    let (function, mut waiting) = (&mut module.function, FxHashSet::default());
    let body = function.body;
    if note_barriers(function, body, &mut waiting) {
        let uniformity = Uniformity::in_workgroup(context, function);
        let (registry, builder) = (&context.spec.registry, Builder::new(context.spec, function));
        Gatherer { registry, builder, uniformity, waiting, replacements: Replacements::default() }.region(body, None);
    }
}

fn note_barriers(function: &Function, region: RegionRef, waiting: &mut FxHashSet<OpRef>) -> bool {
    let mut found = false;
    for &op in &function[region].ops {
        for &nested in &function[op].regions {
            if note_barriers(function, nested, waiting) {
                waiting.insert(op);
            }
        }
        found |= function[op].id == gpu::BARRIER || waiting.contains(&op);
    }
    found
}

impl Gatherer<'_> {
    fn region(&mut self, region: RegionRef, mask: Option<Value>) {
        let outer = std::mem::replace(&mut self.builder.region, region);
        let ops = std::mem::take(&mut self.builder.function[region].ops);
        ops.into_iter().for_each(|op| self.op(op, mask));
        self.builder.region = outer;
    }

    /// Appends an op, which only the invocations of `mask` are meant to run.
    fn op(&mut self, id: OpRef, mask: Option<Value>) {
        let function = &*self.builder.function;
        let (op, def) = (function[id].clone(), &self.registry[function[id].id]);
        let condition = match op.id {
            gpu::BRANCH => op.operands.first(),
            gpu::REPEAT => function.yielded(op.regions[0]).first(),
            _ => def.split_predicate(&op.operands).1,
        };
        let diverges = condition.is_some_and(|&condition| self.uniformity.varies(condition));
        let is_matrix = |&value: &Value| matches!(function[value].shape(), Shape::Matrix { .. });
        let sees_lanes = def.traits.has(Traits::CONVERGENT)
            && op.id != gpu::SHUFFLE
            && !op.operands.iter().chain(&op.results).any(is_matrix);
        let is_common_load =
            !def.traits.has(Traits::WRITES) && !op.results.iter().any(|&result| self.uniformity.varies(result));
        self.builder.address = op.address;
        self.replacements.apply(&mut self.builder.function[id].operands);
        match (op.id, mask) {
            (gpu::BARRIER, _) => self.builder.function[id].operands.truncate(usize::from(!diverges)),
            (gpu::BRANCH, _) if diverges && self.waiting.contains(&id) => return self.branch(id, mask),
            (gpu::REPEAT, _) if diverges && self.waiting.contains(&id) => self.repeat(id, mask),
            (gpu::BRANCH | gpu::REPEAT, Some(mask)) if diverges => return self.only_within(id, mask),
            (gpu::BRANCH | gpu::REPEAT, _) => op.regions.iter().for_each(|&nested| self.region(nested, mask)),
            (_, Some(mask)) if def.is_effect() && !is_common_load => {
                let predicate = def.split_predicate(&self.builder.function[id].operands).1.copied();
                let enabled = predicate.map_or(mask, |predicate| self.builder.apply(gpu::AND, &[mask, predicate]));
                let operands = &mut self.builder.function[id].operands;
                operands.truncate(operands.len() - usize::from(predicate.is_some()));
                operands.push(enabled);
            }
            (_, Some(mask)) if sees_lanes => return self.only_within(id, mask),
            _ => {}
        }
        self.builder.function[self.builder.region].ops.push(id);
    }

    fn only_within(&mut self, id: OpRef, mask: Value) {
        let results = self.builder.function[id].results.clone();
        self.builder.open(std::iter::empty());
        self.builder.function[id].regions.clone().into_iter().for_each(|nested| self.region(nested, None));
        self.builder.function[self.builder.region].ops.push(id);
        let guarded = self.close_guarded(mask, &results);
        results.into_iter().zip(guarded).for_each(|(old, new)| self.replacements.insert(old, new));
    }

    /// Makes the open region the side of a branch that runs where `condition` holds.
    fn close_guarded(&mut self, condition: Value, yielded: &[Value]) -> Values {
        let taken = self.builder.close(yielded);
        let types: Vec<Type> = yielded.iter().map(|&value| self.builder.function[value]).collect();
        let unused: Values =
            types.into_iter().map(|ty| self.builder.value(gpu::UNSPECIFIED, ty, ty.to_bits(), &[])).collect();
        self.builder.open(std::iter::empty());
        let skipped = self.builder.close(&unused);
        self.builder.branch(condition, [taken, skipped])
    }

    fn within(&mut self, mask: Option<Value>, condition: Value) -> Value {
        mask.map_or(condition, |mask| self.builder.apply(gpu::AND, &[mask, condition]))
    }

    fn anywhere(&mut self, condition: Value) -> Value {
        let count = self.builder.apply(gpu::BARRIER_COUNT, &[condition]);
        let none = self.builder.apply_with(gpu::EQ, count, 0);
        self.builder.apply(gpu::NOT, &[none])
    }

    /// Appends the ops of a region, and gives what it yields.
    fn inline(&mut self, region: RegionRef, mask: Value) -> Values {
        let mut ops = std::mem::take(&mut self.builder.function[region].ops);
        let terminator = ops.pop().expect("a nested region ends with a yield");
        ops.into_iter().for_each(|op| self.op(op, Some(mask)));
        let mut yielded = self.builder.function[terminator].operands.clone();
        self.replacements.apply(&mut yielded);
        yielded
    }

    fn branch(&mut self, id: OpRef, mask: Option<Value>) {
        let op = self.builder.function[id].clone();
        let conditions = [op.operands[0], self.builder.apply(gpu::NOT, &op.operands)];
        let [yes, no] = [0, 1].map(|side| {
            let (region, lanes) = (op.regions[side], self.within(mask, conditions[side]));
            if self.builder.function[region].ops.len() == 1 {
                return self.inline(region, lanes);
            }
            // Loads that every invocation makes are safe only if some invocation was meant to.
            let wanted = self.anywhere(lanes);
            self.builder.open(std::iter::empty());
            let yielded = self.inline(region, lanes);
            self.close_guarded(wanted, &yielded)
        });
        for (&result, (yes, no)) in op.results.iter().zip(yes.into_iter().zip(no)) {
            let merged = self.builder.apply(gpu::SELECT, &[conditions[0], yes, no]);
            self.replacements.insert(result, merged);
        }
    }

    /// The loop also carries the mask of the invocations that are still in it. The others keep their last values.
    fn repeat(&mut self, id: OpRef, mask: Option<Value>) {
        let body = self.builder.function[id].regions[0];
        let first = mask.unwrap_or_else(|| self.builder.constant(Type::BOOL, 1));
        let arguments = self.builder.function[body].arguments.clone();
        let running = self.builder.open(std::iter::once(Type::BOOL))[0];
        let yielded = self.inline(body, running);
        let staying = self.builder.apply(gpu::AND, &[running, yielded[0]]);
        let mut next = Values::from_slice(&[self.anywhere(staying)]);
        next.extend(
            yielded[1..]
                .iter()
                .zip(&arguments)
                .map(|(&new, &old)| self.builder.apply(gpu::SELECT, &[running, new, old])),
        );
        next.push(staying);
        let body = self.builder.close(&next);

        let function = &mut *self.builder.function;
        function[body].arguments.insert_from_slice(0, &arguments);
        let unused = function.new_value(Type::BOOL);
        let op = &mut function[id];
        op.regions[0] = body;
        op.operands.push(first);
        op.results.push(unused);
    }
}
