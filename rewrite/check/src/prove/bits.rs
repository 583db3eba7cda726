//! A scalar in a formula, with the bits of it that nothing promises.

use super::formula::{Formula, Node};
use super::terms::format_of;
use relane_ir::{Arithmetic, Primitive, Type};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub struct Bits {
    pub value: Node,
    pub undefined: Node,
    /// The sign and payload of a NaN that arithmetic made, as far as they are only moved and masked.
    pub free: Node,
}

impl Formula {
    pub fn defined(&mut self, value: Node) -> Bits {
        let none = self.constant(self.ty(value), 0);
        Bits { value, undefined: none, free: none }
    }

    pub fn compute(&mut self, op: Arithmetic, operands: &[Bits]) -> Bits {
        let nodes = |pick: fn(&Bits) -> Node| operands.iter().map(pick).collect::<SmallVec<[Node; 3]>>();
        let (values, undefined) = (nodes(|bits| bits.value), nodes(|bits| bits.undefined));
        let value = self.apply(op, &values);
        let mut result = self.defined(value);
        let moved = self.moved(op, &values, &undefined);
        // An undefined condition or count spoils every bit, and so does any undefined bit of other arithmetic.
        let spoilers = match op.primitive {
            _ if moved.is_none() => &undefined[..],
            Primitive::Select => &undefined[..1],
            Primitive::Shl | Primitive::Shr | Primitive::Sar => &undefined[1..],
            _ => &[],
        };
        result.undefined = moved.unwrap_or(result.undefined);
        for &spoiler in spoilers {
            let is_spoilt = self.is_nonzero(spoiler);
            result = self.undefined_where(is_spoilt, result);
        }
        if let Some(free) = self.moved(op, &values, &nodes(|bits| bits.free)) {
            result.free = free;
        } else if op.result.is_float() {
            let is_nan = self.is_nan(op.result, value);
            let free = self.constant(op.result, !infinity(op.result));
            result.free = self.select(is_nan, free, result.free);
        }
        result
    }

    pub fn undefined_where(&mut self, condition: Node, bits: Bits) -> Bits {
        let all = self.mask(condition, self.ty(bits.value));
        Bits { undefined: self.or(bits.undefined, all), ..bits }
    }

    /// Where the marked bits of the operands end up, if the op only moves and masks bits.
    fn moved(&mut self, op: Arithmetic, values: &[Node], marks: &[Node]) -> Option<Node> {
        use Primitive::*;
        Some(match op.primitive {
            Select => self.select(values[0], marks[1], marks[2]),
            Shl | Shr | Sar if self.bits(marks[0]) != Some(0) => self.apply(op, &[marks[0], values[1]]),
            Shl | Shr | Sar | Not | Bitcast => marks[0],
            ZExt | SExt | Trunc | ReverseBits => self.apply(op, marks),
            Xor => self.or(marks[0], marks[1]),
            And | Or => {
                let [first, second] = [(0, 1), (1, 0)].map(|(own, other)| {
                    let passes = if op.primitive == And { values[other] } else { self.not(values[other]) };
                    let passes = self.or(passes, marks[other]);
                    self.and(marks[own], passes)
                });
                self.or(first, second)
            }
            _ => return None,
        })
    }

    pub fn magnitude_below(&mut self, ty: Type, x: Node, limit: u64) -> Node {
        let magnitude = self.op_with(Primitive::And, x, ty.mask() >> 1);
        self.op_with(Primitive::ULt, magnitude, limit)
    }

    pub fn is_nan(&mut self, ty: Type, x: Node) -> Node {
        let is_number = self.magnitude_below(ty, x, infinity(ty) + 1);
        self.not(is_number)
    }

    /// Whether `tiny` is at most the least normal number, which rounding may have reached, and `zero` has its sign.
    pub fn is_flushed(&mut self, ty: Type, tiny: Node, zero: Node) -> Node {
        let (is_tiny, own_zero) = (self.magnitude_below(ty, tiny, least_normal(ty) + 1), self.signed_zero(ty, tiny));
        let is_zero = self.equal(own_zero, zero);
        self.and(is_tiny, is_zero)
    }

    pub fn signed_zero(&mut self, ty: Type, x: Node) -> Node {
        self.op_with(Primitive::And, x, !(ty.mask() >> 1))
    }
}

pub fn least_normal(ty: Type) -> u64 {
    1 << (format_of(ty).1 - 1)
}

pub fn infinity(ty: Type) -> u64 {
    (ty.mask() >> 1) + 1 - least_normal(ty)
}
