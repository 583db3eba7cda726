//! Finds the loads of rows that are evenly spaced. Their tiles form blocks, which a host can load as matrices.

use crate::affine::Analysis;
use crate::definitions::{Definitions, is_pure};
use crate::edit::{Edit, edit};
use crate::lanes::Uniformity;
use crate::tiles::spreads;
use crate::{Context, Outcome, dead_code, require_ssa};
use relane_ir::{Module, Op, OpRef, Scalar, Traits, Type, Value, Values};
use relane_lang::{Builder, Relaxations};
use relane_specs::gpu;
use rustc_hash::FxHashMap;
use std::ops::Range;

const ROWS_IN_TILE: usize = 8;
const ROW_BYTES: u32 = 16;
/// How many ops of an address are done again for the first lane.
const MOST_REDONE: u32 = 48;

/// Where the tiles of one load lie.
struct Layout {
    stride: u32,
    /// Each tile's first row, from that of the first tile.
    corners: Vec<u32>,
}

/// As `gpu.load_block` describes one.
struct Block {
    /// Which of the load's tiles it has.
    tiles: Range<usize>,
    runs_across: bool,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    if module.kernel.mapping.is_none() || !module.function.ops().any(|op| op.id == gpu::LOAD_ROWS) {
        return Ok(Relaxations::NONE);
    }
    require_ssa(context, module, "find-blocks")?;
    let uniformity = Uniformity::of(context, &module.function);
    let layouts = find(context, module, &uniformity);
    if layouts.is_empty() {
        return Ok(Relaxations::NONE);
    }
    let first_lane = FirstLane { context, uniformity, definitions: Definitions::of(&module.function) };
    edit(context.spec, &mut module.function, |builder, id| {
        let Some(layout) = layouts.get(&id) else { return Edit::Keep };
        let op = builder.function[id].clone();
        let row = first_lane.of(builder, op.operands[0], &mut { MOST_REDONE });
        let start = builder.apply(gpu::ADD, &[row, op.operands[1]]);
        Edit::Replace(layout.load(context, builder, &op, start))
    });
    dead_code::run(context, module)
}

fn find(context: &Context, module: &Module, uniformity: &Uniformity) -> FxHashMap<OpRef, Layout> {
    let (function, settings) = (&module.function, context.host.with_kernel(context.spec, &module.kernel));
    let analysis = spreads(context, &settings, module);
    let layout = |id: OpRef| match (function[id].id, &function[id].operands[..]) {
        // A third operand would be a predicate.
        (gpu::LOAD_ROWS, &[row, offset]) if !uniformity.varies(offset) => {
            Some((id, Layout::of(&analysis, row, function[function[id].results[0]].count() as usize)?))
        }
        _ => None,
    };
    function.walk(function.body).filter_map(layout).collect()
}

/// Gives every lane the word that the first one has. Arithmetic is done again for that lane, since a host can move
/// arithmetic out of loops and see its constants, and can do neither with a broadcast.
struct FirstLane<'a> {
    context: &'a Context<'a>,
    uniformity: Uniformity,
    definitions: Definitions,
}

impl FirstLane<'_> {
    fn of(&self, builder: &mut Builder, word: Value, budget: &mut u32) -> Value {
        let is_arithmetic = |op: &Op| {
            let def = &self.context.spec.registry[op.id];
            let on_words = op.operands.iter().all(|&operand| builder.function[operand] == Type::U32);
            on_words && is_pure(self.context.spec, op) && !def.traits.has(Traits::VARYING | Traits::CONVERGENT)
        };
        match self.definitions.get(builder.function, word).cloned() {
            _ if !self.uniformity.varies(word) => word,
            Some(op) if op.id == gpu::LANE_ID => builder.constant(Type::U32, 0),
            Some(op) if *budget > 0 && is_arithmetic(&op) => {
                *budget -= 1;
                let operands: Values = op.operands.iter().map(|&operand| self.of(builder, operand, budget)).collect();
                builder.value(op.id, Type::U32, op.attributes, &operands)
            }
            _ => builder.apply_with(gpu::SHUFFLE, word, 0),
        }
    }
}

impl Layout {
    fn of(analysis: &Analysis, row: Value, tiles: usize) -> Option<Self> {
        let offsets = &analysis.spread(row).filter(|spread| spread.is_certain)?.offsets;
        let rows = Vec::from_iter(offsets.iter().map(|offset| offset.wrapping_sub(offsets[0]) as u32));
        let tiles = rows.get(..tiles * ROWS_IN_TILE)?.chunks(ROWS_IN_TILE);
        let stride = u32::from(u16::try_from(rows[1]).ok()?);
        let is_even = |tile: &[u32]| tile.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == stride);
        (stride >= ROW_BYTES && stride.is_multiple_of(ROW_BYTES) && tiles.clone().all(is_even))
            .then(|| Self { stride, corners: tiles.map(|tile| tile[0]).collect() })
    }

    /// Every tile is in one of them, and they keep the order of the tiles.
    fn blocks(&self) -> Vec<Block> {
        let (mut blocks, mut first) = (Vec::new(), 0);
        while first < self.corners.len() {
            let mut shapes = [4, 2].into_iter().flat_map(|size| [false, true].map(|runs_across| (size, runs_across)));
            let (size, runs_across) = shapes.find(|&shape| self.has_block(first, shape)).unwrap_or((1, false));
            blocks.push(Block { tiles: first..first + size, runs_across });
            first += size;
        }
        blocks
    }

    fn has_block(&self, first: usize, (size, runs_across): (usize, bool)) -> bool {
        let below = ROWS_IN_TILE as u32 * self.stride;
        let [second, third] = if runs_across { [ROW_BYTES, below] } else { [below, ROW_BYTES] };
        let wanted = [0, second, third, second + third].map(|distance| self.corners[first].wrapping_add(distance));
        // The rows of a matrix must not overlap.
        let has_room = self.stride > ROW_BYTES || size == 2 && !runs_across;
        has_room && self.corners[first..].starts_with(&wanted[..size])
    }

    /// What `op` gives, if its first row is at `start`.
    fn load(&self, context: &Context, builder: &mut Builder, op: &Op, start: Value) -> Value {
        let registry = &context.spec.registry;
        let given = Vec::from_iter(registry[op.id].attribute_fields(op.attributes));
        let (space, transposed, mut words) = (given[0], given[1], Values::new());
        for Block { tiles, runs_across } in self.blocks() {
            let ty = Type::vector(Scalar::U32, tiles.len() as u8);
            let fields = [space, self.stride.into(), runs_across.into(), transposed, ty.to_bits()];
            let corner = builder.apply_with(gpu::ADD, start, self.corners[tiles.start]);
            let block =
                builder.value(gpu::LOAD_BLOCK, ty, registry[gpu::LOAD_BLOCK].attribute_word(&fields), &[corner]);
            words.extend((0..ty.count()).map(|index| match ty.is_scalar() {
                true => block,
                false => builder.value(gpu::EXTRACT, Type::U32, index.into(), &[block]),
            }));
        }
        if let [word] = words[..] { word } else { builder.apply(gpu::PACK, &words) }
    }
}
