//! Ops, regions and values.

use crate::{Instruction, Kernel, OpId, Type};
use id_arena::{Arena, ArenaBehavior};
use smallvec::SmallVec;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// A kernel at any stage.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub kernel: Kernel,
    pub function: Function,
}

#[derive(Clone, Debug)]
pub struct Function {
    ops: Arena<Op, OpRef>,
    regions: Arena<Region, RegionRef>,
    values: Arena<Type, Value>,
    pub body: RegionRef,
    /// The decoded fields of guest instructions.
    pub instructions: Vec<Instruction>,
    /// The machine code that they came from, for messages. Text does not keep it.
    pub code: Arc<[u8]>,
}

#[derive(Debug)]
pub struct Op {
    pub id: OpId,
    /// The attributes, packed as the op's definition says. A constant keeps its bits here.
    pub attributes: u64,
    pub operands: Values,
    pub results: Values,
    pub regions: SmallVec<[RegionRef; 2]>,
    /// The guest instruction that this came from.
    pub address: u32,
}

/// One block with its arguments. Control flow is structured, so a region never needs a second.
/// Every region but the function's body ends with `gpu.yield`.
#[derive(Clone, Debug, Default)]
pub struct Region {
    pub arguments: Values,
    pub ops: Vec<OpRef>,
}

pub type Values = SmallVec<[Value; 4]>;

/// Four-byte ids, without id-arena's global counter.
macro_rules! arena_id {
    ($name:ident, $field:ident, $item:ty) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl ArenaBehavior for $name {
            type Id = Self;

            #[inline]
            fn new_id(_arena: u32, index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(id: Self) -> usize {
                id.index()
            }

            #[inline]
            fn arena_id(_: Self) -> u32 {
                0
            }

            fn new_arena_id() -> u32 {
                0
            }
        }

        impl Index<$name> for Function {
            type Output = $item;

            #[inline]
            fn index(&self, id: $name) -> &$item {
                &self.$field[id]
            }
        }

        impl IndexMut<$name> for Function {
            #[inline]
            fn index_mut(&mut self, id: $name) -> &mut $item {
                &mut self.$field[id]
            }
        }
    };
}

arena_id!(OpRef, ops, Op);
arena_id!(RegionRef, regions, Region);
arena_id!(Value, values, Type);

/// How deeply regions may nest. Passes recurse over regions, so whatever builds them checks this.
pub const MAX_NESTING: usize = 200;

impl Op {
    /// An op without results or regions.
    #[inline]
    pub fn new(id: OpId, attributes: u64, operands: &[Value], address: u32) -> Self {
        let operands = copied(operands);
        Self { id, attributes, operands, results: Values::new(), regions: SmallVec::new(), address }
    }
}

impl Clone for Op {
    #[inline]
    fn clone(&self) -> Self {
        let regions = if self.regions.is_empty() { SmallVec::new() } else { SmallVec::from_slice(&self.regions) };
        Self { operands: copied(&self.operands), results: copied(&self.results), regions, ..*self }
    }
}

/// `SmallVec` clones one item at a time, or calls `memcpy`. Both are slow for the few that most ops have.
#[inline]
pub fn copied<T: Copy>(items: &[T]) -> SmallVec<[T; 4]> {
    match *items {
        [] => SmallVec::new(),
        [a] => SmallVec::from_buf_and_len([a; 4], 1),
        [a, b] => SmallVec::from_buf_and_len([a, b, b, b], 2),
        [a, b, c] => SmallVec::from_buf_and_len([a, b, c, c], 3),
        _ => SmallVec::from_slice(items),
    }
}

impl Default for Function {
    fn default() -> Self {
        Self::with_room(0)
    }
}

impl Function {
    /// An empty function, with memory for so many ops.
    pub fn with_room(ops: usize) -> Self {
        let (values, ops, mut regions) = (Arena::with_capacity(ops), Arena::with_capacity(ops), Arena::new());
        let body = regions.alloc(Region::default());
        Self { ops, regions, values, body, instructions: Vec::new(), code: Arc::default() }
    }

    #[inline]
    pub fn new_value(&mut self, ty: Type) -> Value {
        self.values.alloc(ty)
    }

    pub fn new_region(&mut self) -> RegionRef {
        self.regions.alloc(Region::default())
    }

    /// Makes an op that is in no region yet.
    #[inline]
    pub fn new_op(&mut self, op: Op) -> OpRef {
        self.ops.alloc(op)
    }

    #[inline]
    pub fn append(&mut self, region: RegionRef, op: Op) -> OpRef {
        let op = self.new_op(op);
        self[region].ops.push(op);
        op
    }

    /// A bound on `Value::index`.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// A bound on `OpRef::index`.
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    /// The `gpu.yield` that ends a nested region.
    #[inline]
    pub fn terminator(&self, region: RegionRef) -> OpRef {
        *self[region].ops.last().expect("a nested region ends with a yield")
    }

    /// What a nested region yields.
    #[inline]
    pub fn yielded(&self, region: RegionRef) -> &[Value] {
        &self[self.terminator(region)].operands
    }

    /// Every op in a region and those nested in it, in the order of the text.
    #[inline]
    pub fn walk(&self, region: RegionRef) -> impl Iterator<Item = OpRef> {
        Walk { function: self, rest: &self[region].ops, waiting: Vec::new() }.map(|(id, _)| id)
    }

    /// Every op of the function, in the order of the text.
    #[inline]
    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        Walk { function: self, rest: &self[self.body].ops, waiting: Vec::new() }.map(|(_, op)| op)
    }
}

struct Walk<'a> {
    function: &'a Function,
    rest: &'a [OpRef],
    /// What comes after that, last first.
    waiting: Vec<&'a [OpRef]>,
}

impl<'a> Iterator for Walk<'a> {
    type Item = (OpRef, &'a Op);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.rest.is_empty() {
            self.rest = self.waiting.pop()?;
        }
        let &id = self.rest.split_off_first()?;
        let op = &self.function[id];
        if !op.regions.is_empty() {
            enter(self.function, op, std::mem::take(&mut self.rest), &mut self.waiting);
        }
        Some((id, op))
    }
}

fn enter<'a>(function: &'a Function, op: &Op, rest: &'a [OpRef], waiting: &mut Vec<&'a [OpRef]>) {
    waiting.push(rest);
    op.regions.iter().rev().for_each(|&nested| waiting.push(&function[nested].ops));
}
