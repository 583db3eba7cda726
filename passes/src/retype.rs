//! Registers hold bits, so what passes through a branch, a loop or a selection does so as bits. This passes floats as
//! floats, where that spares casts. It adds casts around each such value, and cancels those that meet.

use crate::edit::{Edit, edit};
use crate::{Context, Outcome, dead_code};
use relane_ir::{Function, Module, Op, OpRef, RegionRef, Type, Value};
use relane_lang::{Builder, Relaxations};
use relane_specs::gpu;
use rustc_hash::FxHashMap;

struct Retyper<'a> {
    builder: Builder<'a>,
    /// For each value, 1 if its users want only a float, and -1 if they want only bits.
    float_uses: Vec<i32>,
    /// The float that each word is the bits of.
    floats: FxHashMap<Value, Value>,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    let function = &mut module.function;
    let mut float_uses = vec![0; function.value_count()];
    for op in function.ops().filter(|op| !matches!(op.id, gpu::YIELD | gpu::REPEAT | gpu::SELECT)) {
        // A cast serves all the users that want a float, and those that want bits would share one too.
        let wants_float = op.id == gpu::BITCAST && function[op.results[0]] == Type::F32;
        op.operands.iter().for_each(|operand| float_uses[operand.index()] |= if wants_float { 1 } else { 2 });
    }
    let float_uses = float_uses.into_iter().map(|kinds: i32| (kinds & 1) - (kinds >> 1)).collect();
    let body = function.body;
    let known_values = function.value_count();
    Retyper { builder: Builder::new(context.spec, function), float_uses, floats: FxHashMap::default() }.region(body);
    if function.value_count() == known_values {
        return Ok(Relaxations::NONE);
    }
    let mut casts = Casts::new(function);
    edit(context.spec, function, |builder, op| casts.cancel(builder.function, &builder.function[op]));
    dead_code::run(context, module)
}

/// Finds the casts that undo others. Rules would do this too, but at more cost, and casts are most of the ops that
/// selections leave behind.
pub(crate) struct Casts {
    /// What each cast so far was made of.
    sources: Vec<Option<Value>>,
}

impl Casts {
    pub fn new(function: &Function) -> Self {
        Self { sources: vec![None; function.value_count()] }
    }

    /// For each op of an [`edit`].
    #[inline]
    pub fn cancel(&mut self, function: &Function, op: &Op) -> Edit {
        if op.id != gpu::BITCAST {
            return Edit::Keep;
        }
        self.sources[op.results[0].index()] = Some(op.operands[0]);
        self.sources[op.operands[0].index()]
            .filter(|&source| function[source] == function[op.results[0]])
            .map_or(Edit::Keep, Edit::Replace)
    }
}

impl Retyper<'_> {
    fn region(&mut self, region: RegionRef) {
        let rest = std::mem::take(&mut self.builder.function[region].ops);
        self.append(region, rest);
    }

    fn append(&mut self, region: RegionRef, ops: Vec<OpRef>) {
        for id in ops {
            if !matches!(self.builder.function[id].id, gpu::BITCAST | gpu::SELECT | gpu::BRANCH | gpu::REPEAT) {
                self.builder.function[region].ops.push(id);
                continue;
            }
            let op = self.builder.function[id].clone();
            let casts = match op.id {
                gpu::BITCAST if self.builder.function[op.operands[0]] == Type::F32 => {
                    self.floats.insert(op.results[0], op.operands[0]);
                    Vec::new()
                }
                gpu::SELECT if self.prefers_float(op.results[0], &op.operands[1..]) => {
                    (1..3).for_each(|index| {
                        self.builder.function[id].operands[index] = self.float(op.operands[index], region)
                    });
                    vec![self.retype_result(id, 0)]
                }
                gpu::BRANCH => self.branch(id, &op),
                gpu::REPEAT => self.repeat(id, &op, region),
                _ => Vec::new(),
            };
            self.builder.function[region].ops.push(id);
            self.builder.function[region].ops.extend(casts);
        }
    }

    fn prefers_float(&self, word: Value, sources: &[Value]) -> bool {
        let vote = |source| if self.floats.contains_key(source) { 1 } else { -1 };
        self.builder.function[word] == Type::U32
            && self.float_uses[word.index()] + sources.iter().map(vote).sum::<i32>() > 0
    }

    /// Appends to `region` if a cast is needed.
    fn float(&mut self, word: Value, region: RegionRef) -> Value {
        self.builder.region = region;
        self.floats
            .get(&word)
            .copied()
            .unwrap_or_else(|| self.builder.value(gpu::BITCAST, Type::F32, Type::F32.to_bits(), &[word]))
    }

    /// A new float, and an op that defines `word` as its bits.
    fn float_behind(&mut self, word: Value, address: u32) -> (Value, OpRef) {
        let function: &mut Function = self.builder.function;
        let float = function.new_value(Type::F32);
        self.floats.insert(word, float);
        (
            float,
            function.new_op(Op {
                results: [word].into_iter().collect(),
                ..Op::new(gpu::BITCAST, Type::U32.to_bits(), &[float], address)
            }),
        )
    }

    fn retype_result(&mut self, id: OpRef, position: usize) -> OpRef {
        let (float, cast) =
            self.float_behind(self.builder.function[id].results[position], self.builder.function[id].address);
        self.builder.function[id].results[position] = float;
        cast
    }

    fn retype_yielded(&mut self, region: RegionRef, position: usize) {
        let terminator = self.builder.function[region].ops.pop().expect("a nested region ends with a yield");
        self.builder.function[terminator].operands[position] =
            self.float(self.builder.function[terminator].operands[position], region);
        self.builder.function[region].ops.push(terminator);
    }

    fn branch(&mut self, id: OpRef, op: &Op) -> Vec<OpRef> {
        op.regions.iter().for_each(|&side| self.region(side));
        let mut casts = Vec::new();
        for (position, &result) in op.results.iter().enumerate() {
            if self.prefers_float(result, &[0, 1].map(|side| self.builder.function.yielded(op.regions[side])[position]))
            {
                op.regions.iter().for_each(|&side| self.retype_yielded(side, position));
                casts.push(self.retype_result(id, position));
            }
        }
        casts
    }

    /// A loop's argument is a float if that is all that the loop takes it for.
    fn repeat(&mut self, id: OpRef, op: &Op, outer: RegionRef) -> Vec<OpRef> {
        let (body, arguments) = (op.regions[0], self.builder.function[op.regions[0]].arguments.clone());
        let is_float = |&position: &usize| {
            self.builder.function[arguments[position]] == Type::U32 && self.float_uses[arguments[position].index()] > 0
        };
        let positions: Vec<usize> = (0..arguments.len()).filter(is_float).collect();
        let ops = std::mem::take(&mut self.builder.function[body].ops);
        for &position in &positions {
            self.builder.function[id].operands[position] = self.float(op.operands[position], outer);
            let (float, cast) = self.float_behind(arguments[position], op.address);
            self.builder.function[body].arguments[position] = float;
            self.builder.function[body].ops.push(cast);
        }
        self.append(body, ops);
        positions.iter().for_each(|&position| self.retype_yielded(body, position + 1));
        positions.into_iter().map(|position| self.retype_result(id, position)).collect()
    }
}
