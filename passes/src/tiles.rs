//! Finds the fragments that are loaded from evenly spaced rows of shared memory, and loads each as a matrix.

use crate::affine::{Analysis, Kind};
use crate::definitions::Definitions;
use crate::edit::{Edit, edit};
use crate::{Context, Outcome, dead_code, require_ssa, space_of};
use relane_ir::{Function, Module, Op, OpRef, Traits, Type, Value};
use relane_lang::{Builder, Relaxations, Settings};
use relane_specs::gpu::{self, Coherence, Space};
use rustc_hash::FxHashMap;

/// A fragment has a word of each line in so many lanes.
const PLACES: u32 = 4;
const LINE_BYTES: u64 = 16;

/// A move to a matrix, of what a load gave.
struct Tile {
    moved: Value,
    /// The address is their sum. Tiles that share the base share its broadcast.
    base: Value,
    offset: u32,
    stride: u32,
    is_transposed: bool,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    if module.kernel.mapping.is_none() || !module.function.ops().any(|op| op.id == gpu::FROM_FRAGMENTS) {
        return Ok(Relaxations::NONE);
    }
    require_ssa(context, module, "find-tiles")?;
    let (tiles, mut matrices) = (find(context, module), FxHashMap::default());
    // A matrix is loaded where its fragment was, since a store may follow.
    edit(context.spec, &mut module.function, |builder, op| {
        for tile in tiles.get(&op).into_iter().flatten() {
            matrices.insert(tile.moved, tile.load(context, builder));
        }
        let matrix = builder.function[op].results.first().and_then(|result| matrices.get(result));
        matrix.map_or(Edit::Keep, |&matrix| Edit::Replace(matrix))
    });
    dead_code::run(context, module)
}

/// By their loads.
fn find(context: &Context, module: &Module) -> FxHashMap<OpRef, Vec<Tile>> {
    let Module { kernel, function } = module;
    let (spec, settings) = (context.spec, context.host.with_kernel(context.spec, kernel));
    let analysis = spreads(context, &settings, module);
    let (definitions, regions) = (Definitions::of(function), region_numbers(function));
    let plain =
        spec.registry[gpu::LOAD].attribute_word(&[Space::Shared as u64, Type::U32.to_bits(), Coherence::Plain as u64]);

    let tile = |id: OpRef| {
        let op = Some(&function[id]).filter(|op| op.id == gpu::FROM_FRAGMENTS)?;
        let source = definitions.id(op.operands[0])?;
        let is_transposed = function[source].id == gpu::TRANSPOSED_TILE;
        let load = if is_transposed { definitions.id(function[source].operands[0])? } else { source };
        // All lanes make the move, and so all load, if the two share a region and the load has no predicate.
        let (gpu::LOAD, &[address]) = (function[load].id, &function[load].operands[..]) else { return None };
        let offsets = &analysis.spread(address).filter(|spread| spread.is_certain)?.offsets;
        let distance = |lane: u32| offsets[lane as usize].wrapping_sub(offsets[0]) as u32;
        let stride = u16::try_from(distance(PLACES)).ok().filter(|&stride| u64::from(stride) >= LINE_BYTES)?.into();
        let is_even = (0..kernel.wave_size).all(|lane| distance(lane) == lane / PLACES * stride + lane % PLACES * 4);
        let is_whole = function[load].attributes == plain && regions[load.index()] == regions[id.index()];
        let (base, offset) = split(function, &definitions, address);
        (is_even && is_whole && function[op.results[0]].scalar().width() == 16)
            .then_some((load, Tile { moved: op.results[0], base, offset, stride, is_transposed }))
    };
    let mut tiles = FxHashMap::<_, Vec<_>>::default();
    function.walk(function.body).filter_map(tile).for_each(|(load, tile)| tiles.entry(load).or_default().push(tile));
    tiles
}

/// Of a module whose lanes are mapped.
pub(crate) fn spreads<'a>(context: &'a Context, settings: &'a Settings, module: &'a Module) -> Analysis<'a> {
    let Module { kernel, function } = module;
    let sizes = [kernel.wave_size, kernel.most_invocations().div_ceil(kernel.wave_size)];
    Analysis::new(context.spec, settings, function, |op| kind(context, &function[op]), sizes)
}

/// A value and a constant whose sum is `address`.
fn split(function: &Function, definitions: &Definitions, address: Value) -> (Value, u32) {
    let defined_by = |value, id| definitions.by(function, value, id);
    let terms = defined_by(address, gpu::ADD)
        .into_iter()
        .flat_map(|sum| [0, 1].map(|side| (sum.operands[side], sum.operands[1 - side])));
    terms
        .filter_map(|(base, other)| Some((base, defined_by(other, gpu::CONSTANT)?.attributes as u32)))
        .next()
        .unwrap_or((address, 0))
}

/// For each op, its region's.
fn region_numbers(function: &Function) -> Vec<usize> {
    let mut numbers = vec![function.body.index(); function.op_count()];
    for &region in function.ops().flat_map(|op| &op.regions) {
        function[region].ops.iter().for_each(|op| numbers[op.index()] = region.index());
    }
    numbers
}

fn kind(context: &Context, op: &Op) -> Kind {
    let def = &context.spec.registry[op.id];
    match op.id {
        gpu::LANE_ID => Kind::Lane,
        gpu::WAVE_ID => Kind::Wave,
        gpu::SHUFFLE => Kind::Shuffle,
        gpu::BALLOT => Kind::Uniform,
        gpu::LOAD if space_of(context, op) != Some(Space::Local) => Kind::Repeatable,
        _ if def.is_effect() || def.traits.has(Traits::VARYING | Traits::CONVERGENT) => Kind::Varying,
        _ if op.operands.is_empty() => Kind::Uniform,
        _ => match def.primitive {
            Some(primitive) if !primitive.is_arithmetic() => Kind::Repeatable,
            primitive => Kind::EachLane(primitive),
        },
    }
}

impl Tile {
    fn load(&self, context: &Context, builder: &mut Builder) -> Value {
        let first_lane = builder.constant(Type::U32, 0);
        let base = builder.apply(gpu::SHUFFLE, &[self.base, first_lane]);
        let (start, ty) = (builder.apply_with(gpu::ADD, base, self.offset), builder.function[self.moved]);
        let fields = [self.stride.into(), self.is_transposed.into(), ty.to_bits()];
        builder.value(gpu::LOAD_TILE, ty, context.spec.registry[gpu::LOAD_TILE].attribute_word(&fields), &[start])
    }
}
