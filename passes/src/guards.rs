//! A predicated instruction selects between its result and the register's old value. The next one under the same
//! predicate can only see the result, so this gives it that. Rules then find the sequence that was predicated.

use crate::definitions::{Definitions, is_total};
use crate::{Context, Outcome, dead_code, require_ssa};
use relane_ir::{Function, Module, Op, OpRef, RegionRef, Traits, Value};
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
    definitions: Definitions,
    readers: Vec<Readers>,
    /// The lanes that take each side of a branch that is being visited, outermost first.
    sides: Vec<Readers>,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    // `recover-branches` has done this for masks.
    if module.kernel.lockstep {
        return Ok(Relaxations::NONE);
    }
    require_ssa(context, module, "drop-guards")?;
    let function = &mut module.function;
    let (body, definitions) = (function.body, Definitions::of(function));
    let readers = vec![Readers::None; function.value_count()];
    Guards { spec: context.spec, function, definitions, readers, sides: Vec::new() }.region(body);
    dead_code::run(context, module)
}

impl Guards<'_> {
    /// Goes backwards, so that every user of an op is visited before it.
    fn region(&mut self, region: RegionRef) {
        for index in (0..self.function[region].ops.len()).rev() {
            let id = self.function[region].ops[index];
            for side in 0..self.function[id].regions.len() {
                let (op, depth) = (&self.function[id], self.sides.len());
                if op.id == gpu::BRANCH {
                    self.sides.push(self.lanes_where(op.operands[0], side == 0));
                }
                self.region(op.regions[side]);
                self.sides.truncate(depth);
            }
            self.visit(id);
        }
    }

    fn visit(&mut self, id: OpRef) {
        let is_convergent = self.spec.registry[self.function[id].id].traits.has(Traits::CONVERGENT);
        for position in 0..self.function[id].operands.len() {
            let (mut value, mut readers) = (self.function[id].operands[position], Readers::Any);
            if !is_convergent {
                readers = self.readers_of(&self.function[id], position);
                while let Some(side) = self.side_seen(value, readers) {
                    value = side;
                }
                self.function[id].operands[position] = value;
            }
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
        match (self.spec.registry[op.id].split_predicate(&op.operands), &op.results[..]) {
            ((own, Some(&predicate)), _) if position < own.len() => self.lanes_where(predicate, true),
            (_, [result]) if is_total(self.spec, op) => match self.readers[result.index()] {
                Readers::None => Readers::None,
                _ if op.id == gpu::SELECT && position > 0 => self.lanes_where(op.operands[0], position == 1),
                readers => readers,
            },
            _ => self.sides.last().copied().unwrap_or(Readers::Any),
        }
    }

    fn lanes_where(&self, condition: Value, holds: bool) -> Readers {
        let negation = self.definitions.by(self.function, condition, gpu::NOT);
        negation.map_or(Readers::Where(condition, holds), |op| self.lanes_where(op.operands[0], !holds))
    }

    /// The operand of a selection that all of `readers` get, here.
    fn side_seen(&self, value: Value, readers: Readers) -> Option<Value> {
        let select = self.definitions.by(self.function, value, gpu::SELECT)?;
        let is_seen = |side: &usize| {
            let lanes = self.lanes_where(select.operands[0], *side == 1);
            lanes == readers || self.sides.contains(&lanes)
        };
        (1..=2).find(is_seen).map(|side| select.operands[side])
    }
}
