//! A masked write keeps the old value in the other lanes. This drops the selections whose other lanes nobody reads.

use super::analysis::Findings;
use super::logic::{FALSE, Formula, TRUE};
use crate::edit::{Edit, edit};
use relane_ir::{Function, Op, RegionRef, Registry, Traits, Type, Value};
use relane_lang::Spec;
use relane_specs::gpu;
use rustc_hash::FxHashMap;

struct Demand<'a> {
    registry: &'a Registry,
    function: &'a Function,
    found: &'a mut Findings,
    /// For each value, at least the lanes that read it.
    readers: Vec<Formula>,
    /// The operand that each needless selection stands for.
    chosen: FxHashMap<Value, usize>,
}

pub(super) fn drop_unseen_sides(spec: &Spec, function: &mut Function, found: &mut Findings) {
    let readers = vec![FALSE; function.value_count()];
    let mut demand = Demand { registry: &spec.registry, function, found, readers, chosen: FxHashMap::default() };
    demand.region(function.body);
    let chosen = demand.chosen;
    if !chosen.is_empty() {
        edit(spec, function, |builder, op| {
            let op = &builder.function[op];
            op.results
                .first()
                .and_then(|result| chosen.get(result))
                .map_or(Edit::Keep, |&side| Edit::Replace(op.operands[side]))
        });
    }
}

impl Demand<'_> {
    fn region(&mut self, region: RegionRef) {
        let function = self.function;
        for op in function[region].ops.iter().rev().map(|&op| &function[op]) {
            let def = &self.registry[op.id];
            op.regions.iter().for_each(|&nested| self.region(nested));
            match (def.split_predicate(&op.operands), op.results.first()) {
                _ if def.traits.has(Traits::CONVERGENT) || !op.regions.is_empty() => self.read_all(&op.operands, TRUE),
                ((own, Some(&predicate)), _) => {
                    self.read_all(own, self.where_true(predicate));
                    self.read(predicate, TRUE);
                }
                (_, Some(result)) if !def.is_effect() => self.pure(op, self.readers[result.index()]),
                _ => self.read_all(&op.operands, TRUE),
            }
        }
    }

    fn pure(&mut self, op: &Op, lanes: Formula) {
        match (op.id, &op.operands[..]) {
            _ if lanes == FALSE => {}
            // A boolean's formula says what it is in every lane, so that must stay true.
            (gpu::SELECT, &[condition, yes, no]) if self.function[yes] != Type::BOOL => {
                let holds = self.where_true(condition);
                if holds != TRUE && self.found.logic.decided(holds, lanes) == Some(true) {
                    self.chosen.insert(op.results[0], 1);
                    return self.read(yes, lanes);
                }
                self.read_all(&[condition, no], lanes);
                self.read(yes, if lanes == TRUE { holds } else { lanes });
            }
            (gpu::AND, &[a, b]) if lanes == TRUE && self.function[a] == Type::BOOL => {
                // The mask is the one that was there first.
                let age = |operand| self.found.logic.newest_atom(self.where_true(operand));
                let (mask, test) = if age(a) <= age(b) { (a, b) } else { (b, a) };
                self.read(mask, TRUE);
                self.read(test, self.where_true(mask));
            }
            _ => self.read_all(&op.operands, lanes),
        }
    }

    fn where_true(&self, boolean: Value) -> Formula {
        self.found.formulas.get(boolean.index()).copied().flatten().unwrap_or(TRUE)
    }

    fn read_all(&mut self, values: &[Value], lanes: Formula) {
        values.iter().for_each(|&value| self.read(value, lanes));
    }

    fn read(&mut self, value: Value, lanes: Formula) {
        let known = self.readers[value.index()];
        let either = self.found.logic.or(known, lanes);
        self.readers[value.index()] = if either == known || either == lanes { either } else { TRUE };
    }
}
