//! A subgroup's values, and which of their bits are undefined.

use super::singles;
use super::undefined::spread;
use crate::step::{Code, Slot};
use crate::wave::Lanes;
use relane_ir::{Arithmetic, Primitive};

/// What an undefined bit holds, unless an op computed something.
pub(super) const JUNK: u64 = 0xdead_beef_dead_beef;

#[derive(Clone, Copy, Default)]
pub(super) struct Value {
    pub bits: u64,
    pub undefined: u64,
    /// The step that made it undefined.
    pub origin: u32,
}

pub(super) struct Values {
    width: usize,
    all: Lanes,
    bits: Vec<u64>,
    /// For each slot, the lanes with undefined bits. Only their part of `shadows` means anything.
    tainted: Vec<Lanes>,
    shadows: Vec<(u64, u32)>,
}

pub(super) fn each(mut lanes: Lanes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize);
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

pub(super) fn first_lanes(count: usize) -> Lanes {
    Lanes::MAX >> (Lanes::BITS as usize - count)
}

impl Value {
    pub fn defined(bits: u64) -> Self {
        Self { bits, ..Self::default() }
    }

    /// Undefined in the bits of `mask`.
    pub fn junk(mask: u64, origin: u32) -> Self {
        Self { bits: JUNK & mask, undefined: mask, origin }
    }

    pub fn apply(op: &Arithmetic, operands: [Self; 3]) -> Self {
        let bits = operands.map(|operand| operand.bits);
        let unchosen = match op.primitive {
            Primitive::Select if operands[0].undefined == 0 => Some(if bits[0] != 0 { 2 } else { 1 }),
            _ => None,
        };
        let culprit = (0..3).find(|&index| operands[index].undefined != 0 && Some(index) != unchosen);
        let undefined = spread(op, bits, operands.map(|operand| operand.undefined));
        Self { bits: singles::evaluate(op, bits), undefined, origin: culprit.map_or(0, |index| operands[index].origin) }
    }
}

impl Values {
    pub fn new(code: &Code, width: usize) -> Self {
        let slots = code.slots as usize;
        let mut bits = vec![0; slots * width];
        code.initial.iter().for_each(|&(slot, value)| bits[slot as usize * width..][..width].fill(value));
        Self { width, all: first_lanes(width), bits, tainted: vec![0; slots], shadows: vec![(0, 0); slots * width] }
    }

    #[inline]
    pub fn get(&self, slot: Slot, lane: usize) -> Value {
        let index = slot as usize * self.width + lane;
        let is_tainted = self.tainted[slot as usize] >> lane & 1 != 0;
        let (undefined, origin) = if is_tainted { self.shadows[index] } else { (0, 0) };
        Value { bits: self.bits[index], undefined, origin }
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, lane: usize, value: Value) {
        let index = slot as usize * self.width + lane;
        self.bits[index] = value.bits;
        if value.undefined == 0 {
            self.tainted[slot as usize] &= !(1 << lane);
        } else {
            self.tainted[slot as usize] |= 1 << lane;
            self.shadows[index] = (value.undefined, value.origin);
        }
    }

    #[inline]
    pub fn set_each(&mut self, slot: Slot, lanes: Lanes, value: impl Fn(&Self, usize) -> Value) {
        each(lanes).for_each(|lane| self.set(slot, lane, value(self, lane)));
    }

    pub fn undefined_among(&self, slot: Slot, lanes: Lanes) -> Lanes {
        self.tainted[slot as usize] & lanes
    }

    pub fn where_true(&self, slot: Slot, lanes: Lanes) -> Lanes {
        let bits = &self.bits[slot as usize * self.width..][..self.width];
        bits.iter().rev().fold(0, |mask: Lanes, &bits| mask << 1 | Lanes::from(bits != 0)) & lanes
    }

    pub fn copy(&mut self, from: Slot, to: Slot, lanes: Lanes) {
        let tainted = self.undefined_among(from, lanes);
        self.tainted[to as usize] &= !lanes | tainted;
        self.map([from; 3], to, lanes & !tainted, |[bits, ..]| bits);
        self.set_each(to, tainted, |values, lane| values.get(from, lane));
    }

    #[inline]
    pub fn compute(&mut self, op: &Arithmetic, operands: [Slot; 3], result: Slot, lanes: Lanes) {
        // The result stands in for the operands that an op lacks.
        self.tainted[result as usize] &= !lanes;
        let tainted = operands.iter().fold(0, |tainted, &slot| tainted | self.undefined_among(slot, lanes));
        // A loop for each common primitive keeps the choice among them out of the loop.
        macro_rules! specialised {
            ($($primitive:ident)*) => {
                match op.primitive {
                    $(Primitive::$primitive => self.map(operands, result, lanes & !tainted, |bits| {
                        Arithmetic { primitive: Primitive::$primitive, ..*op }.evaluate(bits)
                    }),)*
                    _ => self.map(operands, result, lanes & !tainted, |bits| singles::evaluate(op, bits)),
                }
            };
        }
        specialised!(Select Bitcast ZExt Trunc Add Sub Mul And Or Xor Not Shl Shr Sar Eq ULt SLt);
        if tainted != 0 {
            self.compute_undefined(op, operands, result, tainted);
        }
    }

    #[inline(never)]
    fn compute_undefined(&mut self, op: &Arithmetic, operands: [Slot; 3], result: Slot, lanes: Lanes) {
        self.set_each(result, lanes, |values, lane| Value::apply(op, operands.map(|slot| values.get(slot, lane))));
    }

    /// For lanes whose operands are all defined.
    #[inline(always)]
    fn map(&mut self, operands: [Slot; 3], result: Slot, lanes: Lanes, function: impl Fn([u64; 3]) -> u64) {
        let start = |slot: Slot| slot as usize * self.width;
        let (a, b, c, to) = (start(operands[0]), start(operands[1]), start(operands[2]), start(result));
        let bits = &mut self.bits[..];
        if lanes == self.all {
            for lane in 0..self.width {
                bits[to + lane] = function([bits[a + lane], bits[b + lane], bits[c + lane]]);
            }
        } else {
            for lane in each(lanes) {
                bits[to + lane] = function([bits[a + lane], bits[b + lane], bits[c + lane]]);
            }
        }
    }
}
