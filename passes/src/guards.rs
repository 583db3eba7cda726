//! A predicated instruction selects between its result and the register's old value. The next one under the same
//! predicate can only see the result, so this gives it that. Rules then find the sequence that was predicated.

use crate::{Context, Outcome, dead_code, require_ssa};
use relane_ir::{Function, Module, Op, OpId, OpRef, Traits, Value};
use relane_lang::{Relaxations, Spec};
use relane_specs::gpu;

/// The lanes that read a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Readers {
    None,
    /// Only lanes in which a boolean is so.
    Where(Value, bool),
    Any,
}

struct Guards<'a> {
    spec: &'a Spec,
    function: &'a mut Function,
    definitions: Vec<Option<OpRef>>,
    readers: Vec<Readers>,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    // `recover-branches` has done this for masks.
    if module.kernel.lockstep {
        return Ok(Relaxations::NONE);
    }
    require_ssa(context, module, "drop-guards")?;
    let function = &mut module.function;
    let (ops, mut definitions) = (Vec::from_iter(function.walk(function.body)), vec![None; function.value_count()]);
    for &op in &ops {
        function[op].results.iter().for_each(|result| definitions[result.index()] = Some(op));
    }
    let readers = vec![Readers::None; function.value_count()];
    let mut guards = Guards { spec: context.spec, function, definitions, readers };
    ops.into_iter().rev().for_each(|op| guards.visit(op));
    dead_code::run(context, module)
}

impl Guards<'_> {
    /// Every user of the op has been visited.
    fn visit(&mut self, id: OpRef) {
        for position in 0..self.function[id].operands.len() {
            let readers = self.readers_of(&self.function[id], position);
            let mut value = self.function[id].operands[position];
            while let Some(side) = self.side_seen(value, readers) {
                value = side;
            }
            self.function[id].operands[position] = value;
            let known = &mut self.readers[value.index()];
            *known = match (*known, readers) {
                (Readers::None, only) | (only, Readers::None) => only,
                (before, _) if before == readers => before,
                _ => Readers::Any,
            };
        }
    }

    /// The lanes in which an operand matters.
    fn readers_of(&self, op: &Op, position: usize) -> Readers {
        let (def, semantics) = (&self.spec.registry[op.id], self.spec.semantics(op.id));
        // An op that must have good operands even where nothing uses it needs them in every lane.
        let is_total = def.primitive.is_some_and(|primitive| primitive.is_arithmetic())
            || semantics.folds && semantics.forbidden.is_none() && op.id != gpu::CONSTANT_DATA
            || matches!(op.id, gpu::PACK | gpu::EXTRACT);
        match (def.split_predicate(&op.operands), &op.results[..]) {
            _ if def.traits.has(Traits::CONVERGENT) => Readers::Any,
            ((own, Some(&predicate)), _) if position < own.len() => self.lanes_where(predicate, true),
            (_, [result]) if is_total && !def.is_effect() => match self.readers[result.index()] {
                Readers::None => Readers::None,
                _ if op.id == gpu::SELECT && position > 0 => self.lanes_where(op.operands[0], position == 1),
                readers => readers,
            },
            _ => Readers::Any,
        }
    }

    fn lanes_where(&self, condition: Value, holds: bool) -> Readers {
        let negation = self.defined_by(condition, gpu::NOT);
        negation.map_or(Readers::Where(condition, holds), |op| self.lanes_where(op.operands[0], !holds))
    }

    /// The operand of a selection that all of `readers` get.
    fn side_seen(&self, value: Value, readers: Readers) -> Option<Value> {
        let select = self.defined_by(value, gpu::SELECT)?;
        let is_seen = |side: &usize| self.lanes_where(select.operands[0], *side == 1) == readers;
        (1..=2).find(is_seen).map(|side| select.operands[side])
    }

    fn defined_by(&self, value: Value, wanted: OpId) -> Option<&Op> {
        self.definitions[value.index()].map(|op| &self.function[op]).filter(|op| op.id == wanted)
    }
}
