//! Turns registers into SSA values. Control flow is structured, so a register that a region changes simply becomes
//! one of its op's results. What follows from the launch alone is shared at once, since every access repeats it.

use crate::edit::Replacements;
use crate::{Context, Outcome, PassError};
use relane_ir::{Function, Module, Op, OpId, OpRef, RegionRef, Registry, Traits, Type, Value, Values};
use relane_lang::Relaxations;
use relane_specs::gpu;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

struct Promoter<'a> {
    registry: &'a Registry,
    function: &'a mut Function,
    /// What each register holds, unless it is still as at entry.
    current: Vec<Option<Value>>,
    /// Every write so far, with what the register held before.
    undo: Vec<(u16, Option<Value>)>,
    replacements: Replacements,
    /// Constants are shared and go first in the function, so that equal ones are the same value.
    constants: FxHashMap<(Type, u64), Value>,
    prologue: Vec<OpRef>,
    /// For each value so far, whether it follows from the launch alone.
    is_invariant: Vec<bool>,
    /// The last op to give each such value, with its region.
    invariants: FxHashMap<(OpId, u64, Values), (Value, RegionRef)>,
    /// The regions that are being promoted.
    open: Vec<RegionRef>,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    let function = &mut module.function;
    let current = vec![None; count_registers(function)?];
    let (undo, replacements, constants, prologue, invariants, open) = Default::default();
    let (registry, body, is_invariant) = (&context.spec.registry, function.body, vec![false; function.value_count()]);
    let mut promoter = Promoter {
        registry,
        function,
        current,
        undo,
        replacements,
        constants,
        prologue,
        is_invariant,
        invariants,
        open,
    };
    promoter.region(body);
    promoter.function[body].ops.splice(..0, promoter.prologue);
    Ok(Relaxations::NONE)
}

/// A bound on the registers' indices. Each must be used with one scalar type.
fn count_registers(function: &Function) -> Result<usize, PassError> {
    let mut types = Vec::new();
    for op in function.ops().filter(|op| matches!(op.id, gpu::READ_REGISTER | gpu::WRITE_REGISTER)) {
        let (index, ty) = (register(op) as usize, function[*op.results.first().unwrap_or_else(|| &op.operands[0])]);
        types.resize(types.len().max(index + 1), None);
        if *types[index].get_or_insert(ty) != ty || !ty.is_scalar() || op.operands.len() + op.results.len() > 1 {
            let cause = format!("register {index} must be used with one scalar type, and without a predicate");
            return Err(PassError::At { address: op.address, cause });
        }
    }
    Ok(types.len())
}

fn register(op: &Op) -> u16 {
    op.attributes as u16
}

impl Promoter<'_> {
    fn region(&mut self, region: RegionRef) {
        let mut ops = std::mem::take(&mut self.function[region].ops);
        self.open.push(region);
        ops.retain(|&op| self.keeps(op, region));
        self.open.pop();
        self.function[region].ops = ops;
    }

    fn keeps(&mut self, op: OpRef, region: RegionRef) -> bool {
        self.replacements.apply(&mut self.function[op].operands);
        let Op { id, attributes, .. } = self.function[op];
        let result = self.function[op].results.first().map(|&result| (result, self.function[result]));
        match (id, result) {
            (gpu::CONSTANT, Some((result, ty))) => {
                let shared = self.constant(ty, attributes);
                self.replacements.insert(result, shared);
            }
            (gpu::READ_REGISTER, Some((result, ty))) => {
                let value = self.read(register(&self.function[op]), ty);
                self.replacements.insert(result, value);
            }
            (gpu::WRITE_REGISTER, _) => self.write(register(&self.function[op]), self.function[op].operands[0]),
            (gpu::BRANCH, _) => self.branch(op),
            (gpu::REPEAT, _) => self.repeat(op),
            (_, Some((result, _))) if self.follows_from_launch(op) => return self.is_first(op, result, region),
            _ => {}
        }
        !matches!(id, gpu::CONSTANT | gpu::READ_REGISTER | gpu::WRITE_REGISTER)
    }

    fn follows_from_launch(&self, op: OpRef) -> bool {
        let (op, def) = (&self.function[op], &self.registry[self.function[op].id]);
        op.operands.iter().all(|operand| self.is_invariant.get(operand.index()) == Some(&true))
            && !def.is_effect()
            && !def.traits.has(Traits::VARYING | Traits::CONVERGENT | Traits::INSTRUCTION)
    }

    /// If not, the earlier result takes this one's place.
    fn is_first(&mut self, op: OpRef, result: Value, region: RegionRef) -> bool {
        let Op { id, attributes, ref operands, .. } = self.function[op];
        match self.invariants.entry((id, attributes, relane_ir::copied(operands))) {
            Entry::Occupied(known) if self.open.contains(&known.get().1) => {
                self.replacements.insert(result, known.get().0);
                return false;
            }
            entry => _ = entry.insert_entry((result, region)),
        }
        self.is_invariant[result.index()] = true;
        true
    }

    fn constant(&mut self, ty: Type, bits: u64) -> Value {
        *self.constants.entry((ty, bits)).or_insert_with(|| {
            let value = self.function.new_value(ty);
            self.is_invariant.resize(value.index(), false);
            self.is_invariant.push(true);
            self.prologue.push(
                self.function
                    .new_op(Op { results: [value].into_iter().collect(), ..Op::new(gpu::CONSTANT, bits, &[], 0) }),
            );
            value
        })
    }

    fn read(&mut self, index: u16, ty: Type) -> Value {
        let initial = self.registry.registers.get(index as usize).map_or(0, |register| register.initial & ty.mask());
        self.current[index as usize].unwrap_or_else(|| self.constant(ty, initial))
    }

    fn write(&mut self, index: u16, value: Value) {
        self.undo.push((index, self.current[index as usize].replace(value)));
    }

    /// Promotes a region, gives the last value of each register that it wrote, and takes those writes back.
    fn isolated(&mut self, region: RegionRef) -> Vec<(u16, Value)> {
        let start = self.undo.len();
        self.region(region);
        let mut written: Vec<_> =
            self.undo[start..].iter().filter_map(|&(index, _)| Some((index, self.current[index as usize]?))).collect();
        written.sort_unstable();
        written.dedup();
        self.undo.drain(start..).rev().for_each(|(index, before)| self.current[index as usize] = before);
        written
    }

    fn branch(&mut self, op: OpRef) {
        let sides = [0, 1].map(|side| self.function[op].regions[side]);
        let written = sides.map(|side| self.isolated(side));
        let mut changed = written.concat();
        changed.sort_unstable();
        changed.dedup_by_key(|&mut (index, _)| index);
        for (index, some_value) in changed {
            let ty = self.function[some_value];
            let last = |written: &Vec<(u16, Value)>| {
                written.binary_search_by_key(&index, |entry| entry.0).ok().map(|at| written[at].1)
            };
            let values = written.each_ref().map(last).map(|value| value.unwrap_or_else(|| self.read(index, ty)));
            if values[0] == values[1] {
                self.write(index, values[0]);
                continue;
            }
            sides.into_iter().zip(values).for_each(|(side, value)| self.add_yielded(side, value));
            self.add_result(op, index, ty);
        }
    }

    fn repeat(&mut self, op: OpRef) {
        let body = self.function[op].regions[0];
        let writes = self.function.walk(body).map(|op| &self.function[op]).filter(|op| op.id == gpu::WRITE_REGISTER);
        let mut changed: Vec<_> = writes.map(|op| (register(op), self.function[op.operands[0]])).collect();
        changed.sort_unstable();
        changed.dedup();
        for &(index, ty) in &changed {
            let (first, argument) = (self.read(index, ty), self.function.new_value(ty));
            self.function[op].operands.push(first);
            self.function[body].arguments.push(argument);
            self.write(index, argument);
        }
        self.region(body);
        for (index, ty) in changed {
            let next = self.read(index, ty);
            self.add_yielded(body, next);
            self.add_result(op, index, ty);
        }
    }

    fn add_yielded(&mut self, region: RegionRef, value: Value) {
        let terminator = self.function.terminator(region);
        self.function[terminator].operands.push(value);
    }

    fn add_result(&mut self, op: OpRef, index: u16, ty: Type) {
        let result = self.function.new_value(ty);
        self.function[op].results.push(result);
        self.write(index, result);
    }
}
