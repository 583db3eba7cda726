//! Gives each lane its own branches, and uses what a region knows of its lanes.

use super::analysis::{Findings, OwnWay};
use super::logic::{FALSE, Formula, TRUE};
use crate::edit::Replacements;
use relane_ir::{Function, OpRef, RegionRef, Type, Value};
use relane_lang::{Builder, Spec};
use relane_specs::gpu;

struct Rebuilder<'a> {
    builder: Builder<'a>,
    found: &'a mut Findings,
    replacements: Replacements,
    /// `false` and `true`.
    constants: [Value; 2],
}

pub(super) fn apply(spec: &Spec, function: &mut Function, found: &mut Findings) {
    let body = function.body;
    let ops = std::mem::take(&mut function[body].ops);
    let mut builder = Builder::new(spec, function);
    let constants = [0, 1].map(|bits| builder.constant(Type::BOOL, bits));
    found.formulas.resize(builder.function.value_count(), None);
    [FALSE, TRUE].into_iter().zip(constants).for_each(|(formula, value)| found.formulas[value.index()] = Some(formula));
    builder.function[body].ops.extend(ops);
    let mut rebuilder = Rebuilder { builder, found, replacements: Replacements::default(), constants };
    rebuilder.region(body, TRUE);
}

impl Rebuilder<'_> {
    /// `lanes` holds for every lane that runs the region.
    fn region(&mut self, region: RegionRef, lanes: Formula) {
        let room = Vec::with_capacity(self.builder.function[region].ops.len());
        for id in std::mem::replace(&mut self.builder.function[region].ops, room) {
            self.decide_alone(id);
            let mut operands = std::mem::take(&mut self.builder.function[id].operands);
            let condition = operands.first().copied();
            operands.iter_mut().for_each(|operand| *operand = self.simplest(*operand, lanes));
            self.builder.function[id].operands = operands;
            let op = &self.builder.function[id];
            match op.id {
                gpu::SELECT if let Some(holds) = self.constants.iter().position(|&known| known == op.operands[0]) => {
                    self.replacements.insert(op.results[0], op.operands[2 - holds]);
                    continue;
                }
                gpu::BRANCH if let Some(condition) = condition => {
                    let holds = self.found.formula(condition);
                    let conditions = [holds, self.found.logic.not(holds)];
                    for (side, condition) in op.regions.clone().into_iter().zip(conditions) {
                        self.narrowed(side, lanes, condition);
                    }
                }
                gpu::REPEAT => {
                    self.repeat(id, region, lanes);
                    continue;
                }
                _ => {}
            }
            self.builder.function[region].ops.push(id);
        }
    }

    fn narrowed(&mut self, region: RegionRef, lanes: Formula, condition: Formula) {
        let both = self.found.logic.and(lanes, condition);
        self.region(region, self.found.logic.if_small(both).unwrap_or(condition));
    }

    fn simplest(&mut self, value: Value, lanes: Formula) -> Value {
        let first = match self.found.formulas[value.index()] {
            Some(formula) if let Some(holds) = self.found.logic.decided(formula, lanes) => {
                return self.constants[usize::from(holds)];
            }
            Some(_) => self.found.equals[&value],
            None => value,
        };
        self.replacements.get(first).unwrap_or(first)
    }

    fn decide_alone(&mut self, id: OpRef) {
        let function = &mut *self.builder.function;
        if function[id].regions.is_empty() {
            return;
        }
        match self.found.own_ways.get(&id) {
            Some(&OwnWay::Branch { mask, busy }) => {
                function[id].operands[0] = mask;
                function[id].regions.swap(0, busy);
            }
            Some(&OwnWay::Loop { mask }) => {
                let terminator = function.terminator(function[id].regions[0]);
                function[terminator].operands[0] = function[terminator].operands[mask + 1];
            }
            None => {}
        }
    }

    /// A loop that lanes leave by themselves goes in a branch, so that all the lanes within it have its mask.
    fn repeat(&mut self, id: OpRef, region: RegionRef, lanes: Formula) {
        let op = self.builder.function[id].clone();
        let Some(&OwnWay::Loop { mask }) = self.found.own_ways.get(&id) else {
            self.region(op.regions[0], lanes);
            return self.builder.function[region].ops.push(id);
        };
        let running = self.found.formula(self.builder.function[op.regions[0]].arguments[mask]);
        let running = self.found.logic.and(running, self.found.formula(op.operands[mask]));
        self.narrowed(op.regions[0], lanes, running);

        let builder = &mut self.builder;
        (builder.region, builder.address) = (region, op.address);
        builder.open(std::iter::empty());
        let last = builder.repeat(&op.operands, op.regions[0]);
        let entered = builder.close(&last);
        builder.open(std::iter::empty());
        let skipped = builder.close(&op.operands);
        builder.branch(op.operands[mask], [entered, skipped]);
        let branch = *builder.function[region].ops.last().expect("the branch was just appended");
        builder.function[branch].results = op.results;
    }
}
