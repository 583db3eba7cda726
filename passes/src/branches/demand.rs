//! A masked write keeps the old value in the other lanes. This finds which lanes read each value, and drops what
//! selections, branches and loops carry for none.

use super::analysis::Findings;
use super::logic::{FALSE, Formula, TRUE};
use crate::edit::{Edit, edit};
use crate::retype::Casts;
use relane_ir::{Function, Op, OpRef, RegionRef, Registry, Traits, Type, Value};
use relane_lang::Spec;
use relane_specs::gpu;

struct Demand<'a> {
    registry: &'a Registry,
    function: &'a Function,
    found: &'a mut Findings,
    /// For each value, at least the lanes that read it, in terms of what is known where it is defined.
    readers: Vec<Formula>,
    /// The operand that each needless selection stands for.
    chosen: Vec<Option<u8>>,
    /// The operands that no lane needs passed on.
    idle: Vec<(OpRef, usize)>,
}

pub(super) fn drop_unseen_sides(spec: &Spec, function: &mut Function, found: &mut Findings) {
    let (readers, chosen) = (vec![FALSE; function.value_count()], vec![None; function.value_count()]);
    let mut demand = Demand { registry: &spec.registry, function, found, readers, chosen, idle: Vec::new() };
    demand.region(function.body, TRUE);
    let Demand { chosen, mut idle, .. } = demand;
    idle.sort_unstable();
    let mut casts = Casts::new(function);
    edit(spec, function, |builder, id| {
        let first = idle.partition_point(|&(op, _)| op < id);
        for &(_, position) in idle[first..].iter().take_while(|&&(op, _)| op == id) {
            let ty = builder.function[builder.function[id].operands[position]];
            builder.function[id].operands[position] = builder.value(gpu::UNSPECIFIED, ty, ty.to_bits(), &[]);
        }
        let op = &builder.function[id];
        let side = op.results.first().and_then(|result| chosen[result.index()]);
        side.map_or_else(|| casts.cancel(builder.function, op), |side| Edit::Replace(op.operands[usize::from(side)]))
    });
}

impl Demand<'_> {
    /// `present` holds for every lane that runs the region.
    fn region(&mut self, region: RegionRef, present: Formula) {
        let function = self.function;
        for &id in function[region].ops.iter().rev() {
            let (op, def) = (&function[id], &self.registry[function[id].id]);
            match (op.id, def.split_predicate(&op.operands), op.results.first()) {
                (gpu::YIELD, ..) => {}
                (gpu::BRANCH, ..) => self.branch(op, present),
                (gpu::REPEAT, ..) => self.repeat(id, present),
                _ if def.traits.has(Traits::CONVERGENT) => self.read_all(&op.operands, present),
                (_, (own, Some(&predicate)), _) => {
                    let lanes = self.within(present, predicate, true);
                    self.read_all(own, lanes);
                    self.read(predicate, present);
                }
                (.., Some(result)) if !def.is_effect() => self.pure(op, self.readers[result.index()]),
                _ => self.read_all(&op.operands, present),
            }
        }
    }

    fn branch(&mut self, op: &Op, present: Formula) {
        self.read(op.operands[0], present);
        for (&side, holds) in op.regions.iter().zip([true, false]) {
            let present = self.within(present, op.operands[0], holds);
            for (position, result) in op.results.iter().enumerate() {
                let lanes = self.both(self.readers[result.index()], present);
                self.pass(self.function.terminator(side), position, lanes);
            }
            self.region(side, present);
        }
    }

    fn repeat(&mut self, id: OpRef, outside: Formula) {
        let (function, op) = (self.function, &self.function[id]);
        let (body, end) = (op.regions[0], function.terminator(op.regions[0]));
        let (again, next) = (function[end].operands[0], &function[end].operands[1..]);
        let (present, known_idle) = (self.with_shrinking_masks(op, outside), self.idle.len());
        let [stays, leaves] = [true, false].map(|holds| self.within(present, again, holds));
        let mut assumed = self.carried(body, next);
        loop {
            self.idle.truncate(known_idle);
            self.read(again, present);
            for (position, result) in op.results.iter().enumerate() {
                let (last, other) =
                    (self.both(self.readers[result.index()], leaves), self.both(assumed[position], stays));
                let lanes = self.either(last, other);
                self.pass(end, position + 1, lanes);
            }
            self.region(body, present);
            if std::mem::replace(&mut assumed, self.carried(body, next)) == assumed {
                break;
            }
        }
        for (position, lanes) in self.carried(body, &op.operands).into_iter().enumerate() {
            self.pass(id, position, lanes);
        }
    }

    /// Which lanes read each of a loop's arguments, in terms of the values that a turn is `given`.
    fn carried(&mut self, body: RegionRef, given: &[Value]) -> Vec<Formula> {
        let (arguments, start) = (&self.function[body].arguments, self.found.starts[&body]);
        let pairs = arguments.iter().zip(given).filter_map(|(&own, &given)| self.formula(own).zip(self.formula(given)));
        let known = Vec::from_iter(pairs);
        let lanes = |argument: &Value| self.found.logic.substituted(start, self.readers[argument.index()], &known);
        arguments.iter().map(lanes).collect()
    }

    /// A mask that no turn adds a lane to holds only where it first did.
    fn with_shrinking_masks(&mut self, op: &Op, mut present: Formula) -> Formula {
        let (function, body) = (self.function, op.regions[0]);
        let next = &function.yielded(body)[1..];
        for ((&first, &argument), &next) in op.operands.iter().zip(&function[body].arguments).zip(next) {
            if let [Some(first), Some(argument), Some(next)] = [first, argument, next].map(|value| self.formula(value))
                && self.found.logic.and(next, argument) == next
            {
                let implied = self.found.logic.select(argument, first, TRUE);
                present = self.both(present, implied);
            }
        }
        present
    }

    /// A boolean's formula says what it is in every lane, so no boolean is dropped.
    fn pass(&mut self, op: OpRef, position: usize, lanes: Formula) {
        let value = self.function[op].operands[position];
        if lanes == FALSE && self.function[value] != Type::BOOL {
            self.idle.push((op, position));
        }
        self.read(value, lanes);
    }

    fn pure(&mut self, op: &Op, lanes: Formula) {
        match (op.id, &op.operands[..]) {
            _ if lanes == FALSE => {}
            (gpu::SELECT, &[condition, yes, no]) if self.function[yes] != Type::BOOL => {
                let [taken, left] = [true, false].map(|holds| self.within(lanes, condition, holds));
                let only = if left == FALSE { Some(1) } else { (taken == FALSE).then_some(2) };
                self.chosen[op.results[0].index()] = only;
                self.read(condition, if only.is_some() { FALSE } else { lanes });
                self.read(yes, taken);
                self.read(no, left);
            }
            (gpu::AND, &[a, b]) if self.function[a] == Type::BOOL => {
                // The mask is the one that was there first.
                let age = |operand| self.found.logic.newest_atom(self.formula(operand).unwrap_or(TRUE));
                let (mask, test) = if age(a) <= age(b) { (a, b) } else { (b, a) };
                let masked = self.within(lanes, mask, true);
                self.read(mask, lanes);
                self.read(test, masked);
            }
            _ => self.read_all(&op.operands, lanes),
        }
    }

    fn formula(&self, boolean: Value) -> Option<Formula> {
        self.found.formulas.get(boolean.index()).copied().flatten()
    }

    /// At least those of `lanes` where a boolean has this value.
    fn within(&mut self, lanes: Formula, boolean: Value, holds: bool) -> Formula {
        let Some(formula) = self.formula(boolean) else { return lanes };
        let (yes, no) = if holds { (lanes, FALSE) } else { (FALSE, lanes) };
        let narrowed = self.found.logic.select(formula, yes, no);
        self.found.logic.if_small(narrowed).unwrap_or(lanes)
    }

    fn both(&mut self, lanes: Formula, others: Formula) -> Formula {
        let both = self.found.logic.and(lanes, others);
        self.found.logic.if_small(both).unwrap_or(lanes)
    }

    fn either(&mut self, lanes: Formula, others: Formula) -> Formula {
        let either = self.found.logic.or(lanes, others);
        self.found.logic.if_small(either).unwrap_or(TRUE)
    }

    fn read_all(&mut self, values: &[Value], lanes: Formula) {
        values.iter().for_each(|&value| self.read(value, lanes));
    }

    fn read(&mut self, value: Value, lanes: Formula) {
        let known = self.readers[value.index()];
        if known != lanes && known != TRUE {
            let horizon = self.found.horizons.get(value.index()).copied().unwrap_or(u32::MAX);
            let lanes = self.found.logic.before(horizon, lanes);
            self.readers[value.index()] = self.either(known, lanes);
        }
    }
}
