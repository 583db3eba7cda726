//! Removes the ops, results and loop arguments that no write needs.

use crate::{Context, Outcome};
use relane_ir::{Function, Module, Op, OpRef, RegionRef, Registry, Traits, Value, Values};
use relane_lang::Relaxations;
use relane_specs::gpu;

/// Found by walking backwards, so only a loop needs a second look.
struct Liveness<'a> {
    registry: &'a Registry,
    function: &'a Function,
    ops: Vec<bool>,
    values: Vec<bool>,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    let function = &mut module.function;
    let (ops, values) = (vec![false; function.op_count()], vec![false; function.value_count()]);
    let mut liveness = Liveness { registry: &context.spec.registry, function, ops, values };
    liveness.region(function.body, Traits::WRITES | Traits::CONTROL | Traits::INSTRUCTION);
    let Liveness { ops, values, .. } = liveness;
    sweep(function, function.body, &ops, &values);
    Ok(Relaxations::NONE)
}

impl Liveness<'_> {
    fn is_needed(&self, value: Value) -> bool {
        self.values[value.index()]
    }

    /// Gives whether that is news.
    fn need(&mut self, value: Value) -> bool {
        !std::mem::replace(&mut self.values[value.index()], true)
    }

    /// Gives whether the region must run. Ops with the traits `roots` are always needed.
    fn region(&mut self, region: RegionRef, roots: Traits) -> bool {
        let (function, mut must_run) = (self.function, false);
        for &id in function[region].ops.iter().rev() {
            let op = &function[id];
            let is_used = op.results.iter().any(|&result| self.is_needed(result));
            let is_live = match op.id {
                gpu::BRANCH => self.branch(op, is_used, roots),
                gpu::REPEAT => self.repeat(op, is_used, roots),
                _ if is_used || self.registry[op.id].traits.has(roots) => {
                    op.operands.iter().for_each(|&operand| _ = self.need(operand));
                    true
                }
                _ => false,
            };
            self.ops[id.index()] = is_live || op.id == gpu::YIELD;
            must_run |= is_live;
        }
        must_run
    }

    fn branch(&mut self, op: &Op, mut is_live: bool, roots: Traits) -> bool {
        for &side in &op.regions {
            for (&result, &yielded) in op.results.iter().zip(self.function.yielded(side)) {
                self.values[yielded.index()] |= self.is_needed(result);
            }
            is_live |= self.region(side, roots);
        }
        self.values[op.operands[0].index()] |= is_live;
        is_live
    }

    fn repeat(&mut self, op: &Op, is_used: bool, roots: Traits) -> bool {
        let (function, body) = (self.function, op.regions[0]);
        // A loop that only reads may be waiting for another thread.
        let matters = |op: OpRef| self.registry[function[op].id].traits.has(roots | Traits::READS);
        if !is_used && !function.walk(body).any(matters) {
            return false;
        }
        let (arguments, yielded) = (&function[body].arguments, function.yielded(body));
        let mut has_grown = true;
        self.need(yielded[0]);
        loop {
            for (position, (&argument, &result)) in arguments.iter().zip(&op.results).enumerate() {
                if self.is_needed(argument) || self.is_needed(result) {
                    [argument, result, op.operands[position]].into_iter().for_each(|value| _ = self.need(value));
                    has_grown |= self.need(yielded[position + 1]);
                }
            }
            if !std::mem::take(&mut has_grown) {
                break;
            }
            self.region(body, roots);
        }
        true
    }
}

fn sweep(function: &mut Function, region: RegionRef, live_ops: &[bool], live_values: &[bool]) {
    let mut ops = std::mem::take(&mut function[region].ops);
    ops.retain(|&op| live_ops[op.index()]);
    for &op in &ops {
        if function[op].regions.is_empty() {
            continue;
        }
        let results = std::mem::take(&mut function[op].results);
        // Drops from the end, since a loop's yield has its condition first.
        let prune = |values: &mut Values| {
            let kept = results.iter().map(|result| live_values[result.index()]);
            let mut kept = std::iter::repeat_n(true, values.len().saturating_sub(results.len())).chain(kept);
            values.retain(|_| kept.next() == Some(true));
        };
        for index in 0..function[op].regions.len() {
            let nested = function[op].regions[index];
            let terminator = function.terminator(nested);
            prune(&mut function[terminator].operands);
            prune(&mut function[nested].arguments);
            sweep(function, nested, live_ops, live_values);
        }
        if function[op].id == gpu::REPEAT {
            prune(&mut function[op].operands);
        }
        function[op].results = results.into_iter().filter(|result| live_values[result.index()]).collect();
    }
    function[region].ops = ops;
}
