//! Targets have no predicates, so each run of effects under one predicate becomes a branch.

use crate::edit::{Edit, edit};
use crate::{Context, Outcome};
use relane_ir::{Module, OpRef, Value, Values};
use relane_lang::{Builder, Relaxations};
use relane_specs::gpu;

/// Effects that were taken out of their region, and go back in a branch.
struct Run {
    predicate: Value,
    ops: Vec<OpRef>,
    results: Values,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    let mut open: Option<Run> = None;
    edit(context.spec, &mut module.function, |builder, id| {
        let op = &builder.function[id];
        let def = &context.spec.registry[op.id];
        let predicate = def.split_predicate(&op.operands).1.copied();
        // A pure op that needs nothing of the run can go before it.
        let passes = |run: &Run| {
            let in_order = if def.is_effect() {
                predicate == Some(run.predicate)
            } else {
                op.regions.is_empty() && op.id != gpu::YIELD
            };
            in_order && !op.operands.iter().any(|operand| run.results.contains(operand))
        };
        open.take_if(|run| !passes(run)).into_iter().for_each(|run| run.close(builder));
        let Some(predicate) = predicate else { return Edit::Keep };
        builder.function[id].operands.pop();
        let run = open.get_or_insert_with(|| Run { predicate, ops: Vec::new(), results: Values::new() });
        run.ops.push(id);
        run.results.extend_from_slice(&builder.function[id].results);
        Edit::Remove
    });
    // Only the function's body has no yield to end its last run.
    open.into_iter().for_each(|run| run.close(&mut Builder::new(context.spec, &mut module.function)));
    Ok(Relaxations::NONE)
}

impl Run {
    /// The branch takes over the effects' results, so their users need no change.
    fn close(self, builder: &mut Builder) {
        let address = std::mem::replace(&mut builder.address, builder.function[self.ops[0]].address);
        builder.open(std::iter::empty());
        let mut inner = Values::new();
        for op in self.ops {
            let results: Values = builder.function[op]
                .results
                .clone()
                .iter()
                .map(|&old| builder.function.new_value(builder.function[old]))
                .collect();
            inner.extend_from_slice(&results);
            builder.function[op].results = results;
            builder.function[builder.region].ops.push(op);
        }
        let taken = builder.close(&inner);
        let types: Vec<_> = inner.iter().map(|&value| builder.function[value]).collect();
        let unused: Values =
            types.into_iter().map(|ty| builder.value(gpu::UNSPECIFIED, ty, ty.to_bits(), &[])).collect();
        builder.open(std::iter::empty());
        let skipped = builder.close(&unused);
        builder.branch(self.predicate, [taken, skipped]);
        let branch = *builder.function[builder.region].ops.last().expect("the branch was just appended");
        builder.function[branch].results = self.results;
        builder.address = address;
    }
}
