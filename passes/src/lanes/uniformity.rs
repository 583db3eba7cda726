//! Which values may differ between the lanes of a wave that compute them together.

use crate::{Context, space_of};
use relane_ir::{Function, Op, Traits, Value};
use relane_specs::gpu::{self, Coherence, Space};

pub(crate) struct Uniformity {
    varies: Vec<bool>,
}

impl Uniformity {
    pub fn of(context: &Context, function: &Function) -> Self {
        Self::spreading_from(function, |op| is_per_lane(context, op))
    }

    /// Among all the invocations of a workgroup. A coherent load may see another's store, or not yet.
    pub fn in_workgroup(context: &Context, function: &Function) -> Self {
        Self::spreading_from(function, |op| {
            let def = &context.spec.registry[op.id];
            let polls =
                op.id == gpu::LOAD && def.attribute_fields(op.attributes).last() >= Some(Coherence::Workgroup as u64);
            is_per_lane(context, op) || op.id == gpu::WAVE_ID || def.traits.has(Traits::CONVERGENT) || polls
        })
    }

    /// Optimistic: a value is uniform unless a chain of dependences leads to it from one that is not.
    fn spreading_from(function: &Function, is_source: impl Fn(&Op) -> bool) -> Self {
        let mut dependents = vec![Vec::new(); function.value_count()];
        let mut pending: Vec<Value> = Vec::new();
        for op in function.ops() {
            let mut depend = |on: Value, values: &[Value]| dependents[on.index()].extend_from_slice(values);
            match op.id {
                _ if is_source(op) => pending.extend(&op.results),
                gpu::BALLOT | gpu::ANY_LANE => {}
                gpu::BRANCH => {
                    depend(op.operands[0], &op.results);
                    for &side in &op.regions {
                        function
                            .yielded(side)
                            .iter()
                            .zip(&op.results)
                            .for_each(|(&value, &result)| depend(value, &[result]));
                    }
                }
                gpu::REPEAT => {
                    let (arguments, yielded) = (&function[op.regions[0]].arguments, function.yielded(op.regions[0]));
                    depend(yielded[0], arguments);
                    for (index, &argument) in arguments.iter().enumerate() {
                        depend(op.operands[index], &[argument]);
                        depend(yielded[index + 1], &[argument]);
                        depend(argument, &[op.results[index]]);
                    }
                }
                _ => op.operands.iter().for_each(|&operand| depend(operand, &op.results)),
            }
        }
        let mut varies = vec![false; function.value_count()];
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut varies[value.index()], true) {
                pending.append(&mut dependents[value.index()]);
            }
        }
        Self { varies }
    }

    pub fn varies(&self, value: Value) -> bool {
        self.varies[value.index()]
    }
}

/// Whether each lane must run the op for itself, even with uniform operands.
pub(super) fn is_per_lane(context: &Context, op: &Op) -> bool {
    let def = &context.spec.registry[op.id];
    def.traits.has(Traits::VARYING) || def.is_effect() && space_of(context, op) == Some(Space::Local)
}
