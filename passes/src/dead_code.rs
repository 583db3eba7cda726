//! Removes the ops, results and loop arguments that no write needs.

use crate::{Context, Outcome};
use relane_ir::{Function, Module, OpRef, RegionRef, Registry, Traits, Value, Values};
use relane_lang::Relaxations;
use relane_specs::gpu;

struct Liveness<'a> {
    function: &'a Function,
    /// The op that each value is a result or an argument of, and its position there.
    origins: Vec<(OpRef, u32)>,
    parents: Vec<Option<OpRef>>,
    ops: Vec<bool>,
    values: Vec<bool>,
    pending: Vec<Value>,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    let function = &mut module.function;
    let (ops, values) = Liveness::of(&context.spec.registry, function);
    sweep(function, function.body, &ops, &values);
    Ok(Relaxations::NONE)
}

impl<'a> Liveness<'a> {
    /// Which ops and which values are needed.
    fn of(registry: &Registry, function: &'a Function) -> (Vec<bool>, Vec<bool>) {
        let (ops, values) = (function.op_count(), function.value_count());
        let (origins, parents) = (vec![(OpRef(0), 0); values], vec![None; ops]);
        let mut liveness = Self {
            function,
            origins,
            parents,
            ops: vec![false; ops],
            values: vec![false; values],
            pending: Vec::new(),
        };
        liveness.find_roots(registry, function.body, None, None);
        while let Some(value) = liveness.pending.pop() {
            liveness.need_value(value);
        }
        (liveness.ops, liveness.values)
    }

    fn find_roots(
        &mut self,
        registry: &Registry,
        region: RegionRef,
        parent: Option<OpRef>,
        innermost_loop: Option<OpRef>,
    ) {
        let function = self.function;
        for &id in &function[region].ops {
            let op = &function[id];
            self.parents[id.index()] = parent;
            for defined in
                std::iter::once(&op.results).chain(op.regions.iter().map(|&nested| &function[nested].arguments))
            {
                defined.iter().zip(0..).for_each(|(value, position)| self.origins[value.index()] = (id, position));
            }
            let innermost_loop = if op.id == gpu::REPEAT { Some(id) } else { innermost_loop };
            op.regions.iter().for_each(|&nested| self.find_roots(registry, nested, Some(id), innermost_loop));
            match registry[op.id].traits {
                traits if traits.has(Traits::WRITES | Traits::CONTROL | Traits::INSTRUCTION) => self.need_op(Some(id)),
                // A loop that only reads may be waiting for another thread.
                traits if traits.has(Traits::READS) => self.need_op(innermost_loop),
                _ => {}
            }
        }
    }

    fn need_op(&mut self, mut next: Option<OpRef>) {
        while let Some(id) = next.filter(|id| !std::mem::replace(&mut self.ops[id.index()], true)) {
            let op = &self.function[id];
            match op.id {
                gpu::REPEAT => self.pending.push(self.function.yielded(op.regions[0])[0]),
                _ => self.pending.extend(&op.operands),
            }
            next = self.parents[id.index()];
        }
    }

    fn need_value(&mut self, value: Value) {
        if std::mem::replace(&mut self.values[value.index()], true) {
            return;
        }
        let (id, position) = self.origins[value.index()];
        let (function, op, position) = (self.function, &self.function[id], position as usize);
        self.need_op(Some(id));
        match op.id {
            gpu::BRANCH => self.pending.extend(op.regions.iter().map(|&side| function.yielded(side)[position])),
            gpu::REPEAT => {
                self.values[op.results[position].index()] = true;
                self.values[function[op.regions[0]].arguments[position].index()] = true;
                self.pending.extend([op.operands[position], function.yielded(op.regions[0])[position + 1]]);
            }
            _ => {}
        }
    }
}

fn sweep(function: &mut Function, region: RegionRef, live_ops: &[bool], live_values: &[bool]) {
    let mut ops = std::mem::take(&mut function[region].ops);
    ops.retain(|&op| live_ops[op.index()] || function[op].id == gpu::YIELD);
    for &op in ops.iter().filter(|&&op| !function[op].regions.is_empty()).collect::<Vec<_>>() {
        let kept: Vec<bool> = function[op].results.iter().map(|result| live_values[result.index()]).collect();
        // Drops from the end, since a loop's yield has its condition first.
        let prune = |values: &mut Values| {
            let mut kept = std::iter::repeat_n(&true, values.len().saturating_sub(kept.len())).chain(&kept);
            values.retain(|_| kept.next() == Some(&true));
        };
        for nested in function[op].regions.clone() {
            let terminator = function.terminator(nested);
            prune(&mut function[terminator].operands);
            prune(&mut function[nested].arguments);
            sweep(function, nested, live_ops, live_values);
        }
        prune(&mut function[op].results);
        if function[op].id == gpu::REPEAT {
            prune(&mut function[op].operands);
        }
    }
    function[region].ops = ops;
}
