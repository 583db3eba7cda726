//! A guest passes a matrix round a loop as its fragments. This passes the matrix itself, so that the moves to and from
//! fragments leave the loop, or meet the load that feeds them.

use crate::definitions::Definitions;
use crate::edit::{Edit, edit};
use crate::{Context, Outcome, dead_code, require_ssa};
use relane_ir::{Module, Op, OpId, OpRef, RegionRef, Type, Value, Values};
use relane_lang::{Builder, Relaxations};
use relane_specs::gpu;
use rustc_hash::FxHashMap;

struct Keeper<'a> {
    builder: Builder<'a>,
    definitions: Definitions,
    replaced: FxHashMap<Value, Value>,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    if !module.function.ops().any(|op| op.id == gpu::FROM_FRAGMENTS) {
        return Ok(Relaxations::NONE);
    }
    require_ssa(context, module, "keep-matrices")?;
    let (body, definitions) = (module.function.body, Definitions::of(&module.function));
    let builder = Builder::new(context.spec, &mut module.function);
    let mut keeper = Keeper { builder, definitions, replaced: FxHashMap::default() };
    keeper.region(body);
    let replaced = keeper.replaced;
    edit(context.spec, &mut module.function, |builder, op| {
        builder.function[op].operands.iter_mut().for_each(|operand| *operand = latest(&replaced, *operand));
        Edit::Keep
    });
    dead_code::run(context, module)
}

fn latest(replaced: &FxHashMap<Value, Value>, value: Value) -> Value {
    std::iter::successors(Some(value), |value| replaced.get(value).copied()).last().unwrap_or(value)
}

impl Keeper<'_> {
    /// Inner loops come first, since the moves that leave them may leave this one too.
    fn region(&mut self, region: RegionRef) {
        for id in std::mem::take(&mut self.builder.function[region].ops) {
            let op = self.builder.function[id].clone();
            op.regions.iter().for_each(|&nested| self.region(nested));
            self.builder.address = op.address;
            // A move that every turn makes shows that all lanes take every turn.
            let turn = op.regions.first().filter(|_| op.id == gpu::REPEAT);
            let moves = turn.map(|&body| self.builder.function[body].ops.clone()).unwrap_or_default();
            let kept: Vec<_> = moves.into_iter().filter_map(|each| self.carry(id, each, region)).collect();
            self.builder.function[region].ops.push(id);
            self.builder.region = region;
            for (positions, matrix) in kept {
                self.replace_results(id, &positions, matrix);
            }
        }
    }

    /// If `candidate` makes a matrix of the loop's arguments, adds that as one. Gives their positions and the loop's
    /// new result, if they too come from a matrix.
    fn carry(&mut self, repeat: OpRef, candidate: OpRef, outer: RegionRef) -> Option<(Vec<usize>, Value)> {
        let function = &*self.builder.function;
        let (body, op) =
            (function[repeat].regions[0], Some(&function[candidate]).filter(|op| op.id == gpu::FROM_FRAGMENTS)?);
        let position = |word: &Value| function[body].arguments.iter().position(|argument| argument == word);
        let positions: Vec<_> = self.words(op.operands[0]).iter().map(position).collect::<Option<_>>()?;
        let (moved, ty) = (op.results[0], function[op.results[0]]);
        let chosen = |values: &[Value]| Values::from_iter(positions.iter().map(|&position| values[position]));
        let (first, next) = (chosen(&function[repeat].operands), chosen(&function.yielded(body)[1..]));

        let (is_chain, first) = (self.matrix_behind(&next, ty).is_some(), self.matrix(&first, ty, outer));
        let end = self.builder.function[body].ops.pop()?;
        let next = self.matrix(&next, ty, body);
        let function = &mut *self.builder.function;
        let (argument, result) = (function.new_value(ty), function.new_value(ty));
        function[body].ops.push(end);
        function[body].arguments.push(argument);
        function[end].operands.push(next);
        function[repeat].operands.push(first);
        function[repeat].results.push(result);
        self.replaced.insert(moved, argument);
        is_chain.then_some((positions, result))
    }

    fn replace_results(&mut self, repeat: OpRef, positions: &[usize], matrix: Value) {
        let ty = Type::vector(Type::U32.scalar(), positions.len() as u8);
        let words = self.append(gpu::TO_FRAGMENTS, ty, ty.to_bits(), &[matrix]);
        for (&position, index) in positions.iter().zip(0..) {
            let word = if ty.is_scalar() { words } else { self.append(gpu::EXTRACT, Type::U32, index, &[words]) };
            self.replaced.insert(self.builder.function[repeat].results[position], word);
        }
    }

    /// Appends a move to `region`, unless the words are a matrix's.
    fn matrix(&mut self, words: &[Value], ty: Type, region: RegionRef) -> Value {
        self.matrix_behind(words, ty).unwrap_or_else(|| {
            self.builder.region = region;
            let vector = Type::vector(Type::U32.scalar(), words.len() as u8);
            let packed = if let &[word] = words { word } else { self.append(gpu::PACK, vector, 0, words) };
            self.append(gpu::FROM_FRAGMENTS, ty, ty.to_bits(), &[packed])
        })
    }

    fn matrix_behind(&self, words: &[Value], ty: Type) -> Option<Value> {
        let source = |(&word, index)| match self.definition(word, gpu::EXTRACT) {
            Some(extract) => (extract.attributes == index).then(|| extract.operands[0]),
            None => Some(word).filter(|_| words.len() == 1),
        };
        let sources: Values = words.iter().zip(0..).map(source).collect::<Option<_>>()?;
        let matrix = self.definition(sources[0], gpu::TO_FRAGMENTS)?.operands[0];
        (sources.iter().all(|&source| source == sources[0]) && self.builder.function[matrix] == ty).then_some(matrix)
    }

    fn words(&self, fragment: Value) -> Values {
        self.definition(fragment, gpu::PACK).map_or(Values::from_slice(&[fragment]), |pack| pack.operands.clone())
    }

    fn definition(&self, value: Value, wanted: OpId) -> Option<&Op> {
        self.definitions.by(self.builder.function, latest(&self.replaced, value), wanted)
    }

    fn append(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Value]) -> Value {
        let value = self.builder.value(op, ty, attributes, operands);
        let function = &*self.builder.function;
        function[self.builder.region].ops.last().into_iter().for_each(|&op| self.definitions.add(function, op));
        value
    }
}
