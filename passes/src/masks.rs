//! Gives each mask whose bits are read a twin: the boolean that is this lane's bit. The twin is computed as the mask
//! is, so the words themselves, and the ballots that made them, are usually left unused.

use crate::edit::Replacements;
use crate::origins::Origins;
use crate::{Context, Outcome};
use relane_ir::{Function, Module, Op, OpId, OpRef, RegionRef, Type, Value};
use relane_lang::Relaxations;
use relane_specs::gpu;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// The word for lanes 0 to 31, and that for the rest.
type Mask = [Value; 2];

struct Twins<'a> {
    function: &'a mut Function,
    origins: Origins,
    is_wide: bool,
    known: FxHashMap<Mask, Value>,
    /// The twins that are used and not yet defined.
    pending: Vec<(Mask, Value)>,
    /// New ops, by the value after whose definition they go.
    added: FxHashMap<Value, SmallVec<[OpRef; 1]>>,
    /// Indexed by value: whether it is among those.
    is_followed: Vec<bool>,
    /// The values that turned out to be others.
    aliases: Replacements,
}

pub(crate) fn run(_: &Context, module: &mut Module) -> Outcome {
    let function = &mut module.function;
    let is_reader = |&op: &OpRef| matches!(function[op].id, gpu::LANE_BIT | gpu::ANY_BIT);
    let readers: Vec<_> = function.walk(function.body).filter(is_reader).collect();
    if readers.is_empty() || !module.kernel.lockstep {
        return Ok(Relaxations::NONE);
    }
    let (origins, from_ballots) = (Origins::of(function), made_from_ballots(function));
    let (known, pending, added, aliases) = Default::default();
    let (is_wide, is_followed) = (module.kernel.wave_size > 32, vec![false; function.value_count()]);
    let mut twins = Twins { function, origins, is_wide, known, pending, added, is_followed, aliases };
    for reader in readers {
        let op = &twins.function[reader];
        let (mask, result) = ([op.operands[0], op.operands[1]], op.results[0]);
        if op.id == gpu::LANE_BIT {
            let twin = twins.twin(mask);
            twins.aliases.insert(result, twin);
        } else if from_ballots[mask[0].index()] && (twins.is_wide || mask[0] == mask[1]) {
            // A wave of 32 has no lanes for a second word.
            let twin = twins.twin(mask);
            let op = &mut twins.function[reader];
            (op.id, op.operands) = (gpu::ANY_LANE, smallvec![twin]);
        }
    }
    while let Some((mask, twin)) = twins.pending.pop() {
        twins.define(mask, twin);
    }
    twins.insert_ops(twins.function.body);
    Ok(Relaxations::NONE)
}

/// The words that are likely to be masks. Testing any other word for zero needs no other lane.
fn made_from_ballots(function: &Function) -> Vec<bool> {
    let mut from_ballots = vec![false; function.value_count()];
    for op in function.ops() {
        let is_logic = matches!(op.id, gpu::AND | gpu::OR | gpu::XOR | gpu::NOT | gpu::WHOLE_QUADS);
        if op.id == gpu::BALLOT || is_logic && op.operands.iter().any(|operand| from_ballots[operand.index()]) {
            from_ballots[op.results[0].index()] = true;
        }
    }
    from_ballots
}

impl Twins<'_> {
    fn twin(&mut self, mask: Mask) -> Value {
        *self.known.entry(mask).or_insert_with(|| {
            let twin = self.function.new_value(Type::BOOL);
            self.pending.push((mask, twin));
            twin
        })
    }

    fn define(&mut self, mask: Mask, twin: Value) {
        let origins = mask.map(|word| self.origins[word]);
        let positions = origins.map(|origin| origin.position);
        if origins[0].rank == origins[1].rank && !self.function[origins[0].op].regions.is_empty() {
            return self.carry(origins[0].op, positions, origins[0].is_argument, twin);
        }
        let [low, high] = origins.map(|origin| &self.function[origin.op]);
        let operands = |index: usize| [low.operands[index], high.operands[index]];
        let (id, attributes, condition, masks): (OpId, u64, _, SmallVec<[Mask; 2]>) = match low.id {
            _ if low.id != high.id => return self.add(mask, twin, gpu::LANE_BIT, 0, &mask),
            gpu::BALLOT
                if low.operands == high.operands && (low.attributes, high.attributes) == (0, self.is_wide.into()) =>
            {
                self.aliases.insert(twin, low.operands[0]);
                return;
            }
            gpu::CONSTANT if low.attributes == high.attributes && matches!(low.attributes as u32, 0 | u32::MAX) => {
                (gpu::CONSTANT, low.attributes & 1, None, smallvec![])
            }
            gpu::AND | gpu::OR | gpu::XOR | gpu::NOT => {
                (low.id, 0, None, (0..low.operands.len()).map(operands).collect())
            }
            gpu::WHOLE_QUADS => (gpu::ANY_IN_QUAD, 0, None, smallvec![operands(0)]),
            gpu::SELECT if low.operands[0] == high.operands[0] => {
                (gpu::SELECT, 0, Some(low.operands[0]), smallvec![operands(1), operands(2)])
            }
            _ => return self.add(mask, twin, gpu::LANE_BIT, 0, &mask),
        };
        let operands: relane_ir::Values =
            condition.into_iter().chain(masks.into_iter().map(|mask| self.twin(mask))).collect();
        self.add(mask, twin, id, attributes, &operands);
    }

    fn add(&mut self, mask: Mask, twin: Value, id: OpId, attributes: u64, operands: &[Value]) {
        let later = std::cmp::max_by_key(mask[0], mask[1], |&word| self.origins[word].rank);
        let address = self.function[self.origins[later].op].address;
        let op = self.function.new_op(Op { results: smallvec![twin], ..Op::new(id, attributes, operands, address) });
        self.is_followed[later.index()] = true;
        self.added.entry(later).or_default().push(op);
    }

    /// Adds a result to a branch or a loop that has the mask's words at these positions.
    fn carry(&mut self, op: OpRef, positions: [usize; 2], is_argument: bool, twin: Value) {
        let pick = |values: &[Value]| positions.map(|position| values[position]);
        let (is_loop, regions) = (self.function[op].id == gpu::REPEAT, self.function[op].regions.clone());
        // A loop's argument and its result come together, whichever is asked for first.
        if is_argument {
            self.twin(pick(&self.function[op].results));
            return;
        }
        self.function[op].results.push(twin);
        if is_loop {
            let first = self.twin(pick(&self.function[op].operands));
            let argument = self.twin(pick(&self.function[regions[0]].arguments));
            self.function[op].operands.push(first);
            self.function[regions[0]].arguments.push(argument);
        }
        for region in regions {
            let yielded = self.twin(pick(&self.function.yielded(region)[usize::from(is_loop)..]));
            let terminator = self.function.terminator(region);
            self.function[terminator].operands.push(yielded);
        }
    }

    fn insert_ops(&mut self, region: RegionRef) {
        let mut ops = Vec::with_capacity(self.function[region].ops.len() + 4);
        let mut add_after = |value: &Value, ops: &mut Vec<OpRef>| {
            if self.is_followed.get(value.index()) == Some(&true) {
                ops.extend(self.added.remove(value).into_iter().flatten());
            }
        };
        self.function[region].arguments.iter().for_each(|argument| add_after(argument, &mut ops));
        for &op in &self.function[region].ops {
            ops.push(op);
            self.function[op].results.iter().for_each(|result| add_after(result, &mut ops));
        }
        for &op in &ops {
            for operand in &mut self.function[op].operands {
                let original = *operand;
                while let Some(alias) = self.aliases.get(*operand) {
                    *operand = alias;
                }
                if original != *operand {
                    self.aliases.insert(original, *operand);
                }
            }
            (0..self.function[op].regions.len()).for_each(|index| self.insert_ops(self.function[op].regions[index]));
        }
        self.function[region].ops = ops;
    }
}
