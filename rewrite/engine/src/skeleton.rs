//! Effects and control flow, in order, with the places where pure values may be computed.

use crate::graph::{Ids, Scope};
use egg::Id;
use relane_ir::OpId;

#[derive(Default)]
pub(crate) struct Block {
    pub scope: Scope,
    pub arguments: Ids,
    pub items: Vec<Item>,
    pub yielded: Ids,
}

pub(crate) struct Item {
    pub kind: ItemKind,
    pub address: u32,
}

pub(crate) enum ItemKind {
    /// A pure value is computed here if anything needs it.
    Value(Id),
    Op(Box<Placed>),
    /// An op of an alternative that was not chosen.
    Withdrawn,
}

/// An op with effects or regions. Its results are leaves.
pub(crate) struct Placed {
    pub op: OpId,
    pub attributes: u64,
    pub operands: Ids,
    pub results: Ids,
    pub regions: Vec<Block>,
}

/// The blocks that are being built, outermost first.
pub(crate) struct Skeleton {
    blocks: Vec<Block>,
    /// Indexed by scope.
    is_open: Vec<bool>,
}

impl Skeleton {
    /// A scope that is never open.
    pub const NOWHERE: Scope = Scope(u32::MAX);

    pub fn new() -> Self {
        Self { blocks: vec![Block::default()], is_open: vec![true] }
    }

    pub fn current(&mut self) -> &mut Block {
        self.blocks.last_mut().expect("the function's own block is open")
    }

    pub fn scope(&self) -> Scope {
        self.blocks.last().map_or(Self::NOWHERE, |block| block.scope)
    }

    pub fn depth(&self) -> usize {
        self.blocks.len()
    }

    pub fn is_open(&self, scope: Scope) -> bool {
        self.is_open.get(scope.0 as usize) == Some(&true)
    }

    pub fn open(&mut self) {
        self.blocks.push(Block { scope: Scope(self.is_open.len() as u32), ..Block::default() });
        self.is_open.push(true);
    }

    pub fn close(&mut self, yielded: Ids) -> Block {
        let block = self.blocks.pop().expect("a block is open");
        self.is_open[block.scope.0 as usize] = false;
        Block { yielded, ..block }
    }
}

/// Every op among `items` and in their regions, each with the classes that it needs and its results.
/// The end of a region counts as one.
pub(crate) fn for_each_op(items: &[Item], visit: &mut impl FnMut(OpId, &[Id], &[Id])) {
    for item in items {
        if let ItemKind::Op(placed) = &item.kind {
            let Placed { op, operands, results, regions, .. } = &**placed;
            visit(*op, operands, results);
            for region in regions {
                for_each_op(&region.items, visit);
                visit(relane_specs::gpu::YIELD, &region.yielded, &[]);
            }
        }
    }
}
