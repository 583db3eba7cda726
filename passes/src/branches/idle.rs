//! Proves that some lanes leave no trace in a region.

use super::analysis::{Analysis, OwnWay};
use super::logic::{FALSE, Formula};
use relane_ir::{Op, OpRef, RegionRef, Traits, Type, Value};
use relane_specs::gpu;

impl Analysis<'_> {
    /// Whether it is harmless to run an op that the guest would not.
    pub fn is_trivial(&self, op: OpRef) -> bool {
        let op = &self.function[op];
        let def = &self.registry[op.id];
        op.regions.is_empty() && !def.is_effect() && !def.traits.has(Traits::CONVERGENT)
    }

    /// Whether `lanes` write nothing in the region, and no other lane can tell that they are there.
    pub fn is_idle(&mut self, region: RegionRef, lanes: Formula) -> bool {
        let function = self.function;
        function[region].ops.iter().all(|&id| {
            let (op, def) = (&function[id], &self.registry[function[id].id]);
            match op.id {
                gpu::BRANCH => match self.side_taken(id, lanes) {
                    Some(side) => self.is_idle(op.regions[side], lanes),
                    None => op.regions.iter().all(|&side| self.is_idle(side, lanes)),
                },
                gpu::REPEAT => self.skips_loop(id, lanes) || self.is_idle(op.regions[0], lanes),
                gpu::BALLOT | gpu::ANY_LANE => self.found.decided(op.operands[0], lanes) == Some(false),
                gpu::FENCE => true,
                gpu::BARRIER => self.lanes_end,
                _ if def.traits.has(Traits::CONVERGENT) => false,
                _ if def.traits.has(Traits::WRITES) => {
                    let predicate = def.split_predicate(&op.operands).1;
                    predicate.is_some_and(|&predicate| self.found.decided(predicate, lanes) == Some(false))
                }
                _ => true,
            }
        })
    }

    fn side_taken(&mut self, branch: OpRef, lanes: Formula) -> Option<usize> {
        let (condition, side_if_true) = match self.found.own_ways.get(&branch) {
            Some(&OwnWay::Branch { mask, busy }) => (mask, busy),
            _ => (self.function[branch].operands[0], 0),
        };
        self.found.decided(condition, lanes).map(|holds| if holds { side_if_true } else { 1 - side_if_true })
    }

    fn skips_loop(&mut self, repeat: OpRef, lanes: Formula) -> bool {
        let Some(&OwnWay::Loop { mask }) = self.found.own_ways.get(&repeat) else { return false };
        self.found.decided(self.function[repeat].operands[mask], lanes) == Some(false)
    }

    /// Whether `lanes` get the same result from either side of a branch.
    pub fn sides_agree(&mut self, branch: &Op, position: usize, lanes: Formula) -> bool {
        let [yes, no] = [0, 1].map(|side| self.function.yielded(branch.regions[side])[position]);
        let no = self.source(no, branch.regions[1], lanes);
        self.keeps(yes, no, branch.regions[0], lanes)
    }

    /// Whether a value of a region is just `old` in `lanes`.
    pub fn keeps(&mut self, value: Value, old: Value, region: RegionRef, lanes: Formula) -> bool {
        if self.function[value] != Type::BOOL {
            return self.source(value, region, lanes) == old;
        }
        let differs = self.found.logic.xor(self.found.formula(value), self.found.formula(old));
        self.found.logic.and(differs, lanes) == FALSE
    }

    /// The value that `value` is a copy of in `lanes`, as far as the ops of `region` tell.
    fn source(&mut self, mut value: Value, region: RegionRef, lanes: Formula) -> Value {
        while self.origins[value].region == region && !self.origins[value].is_argument {
            let Some(copied) = self.copied(value, lanes) else { break };
            value = copied;
        }
        value
    }

    fn copied(&mut self, value: Value, lanes: Formula) -> Option<Value> {
        let (function, origin) = (self.function, self.origins[value]);
        let op = &function[origin.op];
        let from = |analysis: &mut Self, index: usize, position: usize| {
            let region = op.regions[index];
            let source = analysis.source(function.yielded(region)[position], region, lanes);
            Some(source)
                .filter(|&source| analysis.origins[source].region != region || analysis.origins[source].is_argument)
        };
        match op.id {
            gpu::SELECT => Some(op.operands[if self.found.decided(op.operands[0], lanes)? { 1 } else { 2 }]),
            gpu::BRANCH => match self.side_taken(origin.op, lanes) {
                Some(side) => from(self, side, origin.position),
                None => from(self, 0, origin.position).filter(|&yes| Some(yes) == from(self, 1, origin.position)),
            },
            gpu::REPEAT => {
                let argument = function[op.regions[0]].arguments[origin.position];
                let unchanged =
                    self.skips_loop(origin.op, lanes) || from(self, 0, origin.position + 1) == Some(argument);
                unchanged.then_some(op.operands[origin.position])
            }
            _ => None,
        }
    }
}
