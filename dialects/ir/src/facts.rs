//! What is known of an integer without running the program: some of its bits, and its unsigned range.

use crate::{Primitive, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facts {
    /// The bits that are certainly 0. Those beyond the type's width are among them.
    pub zeros: u64,
    pub ones: u64,
    pub least: u64,
    pub most: u64,
}

impl Facts {
    pub fn unknown(ty: Type) -> Self {
        Self { zeros: !ty.mask(), ones: 0, least: 0, most: ty.mask() }
    }

    pub fn constant(ty: Type, bits: u64) -> Self {
        Self::between(bits & ty.mask(), bits & ty.mask())
    }

    pub fn between(least: u64, most: u64) -> Self {
        // The bits above the first difference are common to the whole range.
        let common = !u64::MAX.checked_shr((least ^ most).leading_zeros()).unwrap_or(0);
        Self { zeros: !least & common, ones: least & common, least, most }
    }

    /// A multiple of two to the power of `low_zeros`.
    pub fn aligned(ty: Type, low_zeros: u32) -> Self {
        Self::of_bits(!(ty.mask() & u64::MAX.checked_shl(low_zeros).unwrap_or(0)), 0)
    }

    fn of_bits(zeros: u64, ones: u64) -> Self {
        Self { zeros, ones, least: ones, most: !zeros }
    }

    pub fn as_constant(self) -> Option<u64> {
        (self.least == self.most).then_some(self.least)
    }

    /// What holds if both hold.
    pub fn and(self, other: Self) -> Self {
        let (zeros, ones) = (self.zeros | other.zeros, self.ones | other.ones);
        let alignment = u64::MAX.checked_shl(zeros.trailing_ones()).unwrap_or(0);
        let (least, most) = (self.least.max(other.least).max(ones), self.most.min(other.most).min(!zeros) & alignment);
        let range = Self::between(least, most.max(least));
        Self { zeros: zeros | range.zeros, ones: ones | range.ones, ..range }
    }

    /// What holds if either holds.
    pub fn or(self, other: Self) -> Self {
        let (least, most) = (self.least.min(other.least), self.most.max(other.most));
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones, least, most }
    }

    /// The facts of a primitive's result, from those of its operands. `operand` is the first one's type.
    pub fn of(primitive: Primitive, operand: Type, result: Type, operands: &[Self]) -> Self {
        let unknown = Self::unknown(result);
        let derived = match (primitive, operands) {
            (Primitive::Select, &[_, yes, no]) => Some(yes.or(no)),
            (Primitive::ArgumentAddress, _) => Some(Self::of_bits(15, 0)),
            (_, &[a]) if operand.is_int() => a.unary(primitive, operand, result),
            (_, &[a, b]) if operand.is_int() => a.binary(primitive, b, operand),
            _ => None,
        };
        derived.unwrap_or(unknown)
    }

    fn unary(self, primitive: Primitive, from: Type, to: Type) -> Option<Self> {
        let mask = to.mask();
        match primitive {
            Primitive::ZExt => Some(self),
            Primitive::SExt => (self.most <= from.mask() >> 1).then_some(self),
            Primitive::Trunc if self.most <= mask => Some(self),
            Primitive::Trunc => Some(Self::of_bits(self.zeros | !mask, self.ones & mask)),
            Primitive::Not => Some(Self {
                zeros: self.ones | !mask,
                ones: self.zeros & mask,
                least: mask - self.most,
                most: mask - self.least,
            }),
            _ => None,
        }
    }

    fn binary(self, primitive: Primitive, other: Self, ty: Type) -> Option<Self> {
        let (a, b, mask) = (self, other, ty.mask());
        let bits = |zeros: u64, ones: u64| Self::of_bits(zeros | !mask, ones & mask);
        // A range survives wrapping if both of its ends wrap equally often.
        let wrapped = |least: u128, most: u128| match least >> ty.width() == most >> ty.width() {
            true => Self::between(least as u64 & mask, most as u64 & mask),
            false => Self::unknown(ty),
        };
        let [a_least, a_most, b_least, b_most] = [a.least, a.most, b.least, b.most].map(u128::from);
        let decided = |always: bool, never: bool| (always || never).then(|| Self::constant(Type::BOOL, always.into()));
        let count = b.as_constant().filter(|&count| count < ty.width().into());
        match primitive {
            Primitive::And => Some(bits(a.zeros | b.zeros, a.ones & b.ones).and(Self::between(0, a.most.min(b.most)))),
            Primitive::Or => {
                Some(bits(a.zeros & b.zeros, a.ones | b.ones).and(Self::between(a.least.max(b.least), mask)))
            }
            Primitive::Xor => Some(bits(a.zeros & b.zeros | a.ones & b.ones, a.zeros & b.ones | a.ones & b.zeros)),
            Primitive::Add => Some(a.sum_bits(b, 0, mask).and(wrapped(a_least + b_least, a_most + b_most))),
            Primitive::Sub => {
                let modulus = u128::from(mask) + 1;
                let inverted = bits(b.ones, b.zeros);
                Some(a.sum_bits(inverted, 1, mask).and(wrapped(modulus + a_least - b_most, modulus + a_most - b_least)))
            }
            Primitive::Mul => {
                let low_zeros = !u64::MAX.checked_shl(a.zeros.trailing_ones() + b.zeros.trailing_ones()).unwrap_or(0);
                Some(bits(low_zeros, 0).and(wrapped(a_least * b_least, a_most * b_most)))
            }
            Primitive::UDiv => (b.least > 0).then(|| Self::between(a.least / b.most, a.most / b.least)),
            Primitive::URem => Some(Self::between(0, if b.least > 0 { a.most.min(b.most - 1) } else { a.most })),
            Primitive::Shl => {
                count.map(|n| bits(!(!a.zeros << n), a.ones << n).and(wrapped(a_least << n, a_most << n)))
            }
            Primitive::Sar if a.most > mask >> 1 => None,
            Primitive::Shr | Primitive::Sar => Some(match count {
                Some(n) => bits(!(!a.zeros >> n), a.ones >> n).and(Self::between(a.least >> n, a.most >> n)),
                None => Self::between(0, a.most.checked_shr(b.least.min(64) as u32).unwrap_or(0)),
            }),
            Primitive::Eq => {
                decided(false, a.most < b.least || b.most < a.least || a.zeros & b.ones | a.ones & b.zeros != 0)
            }
            Primitive::SLt if a.most.max(b.most) > mask >> 1 => None,
            Primitive::ULt | Primitive::SLt => decided(a.most < b.least, a.least >= b.most),
            _ => None,
        }
    }

    /// The bits of a sum are known where both addends' are, and the least and the greatest sum carry alike.
    fn sum_bits(self, other: Self, carry: u64, mask: u64) -> Self {
        let greatest = (!self.zeros).wrapping_add(!other.zeros).wrapping_add(carry);
        let smallest = self.ones.wrapping_add(other.ones).wrapping_add(carry);
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & !(greatest ^ smallest);
        Self::of_bits(!smallest & known | !mask, smallest & known & mask)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Arithmetic;

    fn admits(facts: Facts, value: u64) -> bool {
        value & facts.zeros == 0 && value & facts.ones == facts.ones && (facts.least..=facts.most).contains(&value)
    }

    #[test]
    fn facts_hold_for_every_value_they_describe() {
        use Primitive::*;
        let sets: [&[u64]; 10] =
            [&[0], &[3], &[255], &[0, 1], &[4, 8, 12], &[5, 7], &[100, 130], &[16, 48, 240], &[250, 255], &[0, 9, 128]];
        let describe =
            |set: &[u64]| set.iter().map(|&value| Facts::constant(Type::U8, value)).reduce(Facts::or).unwrap();
        for primitive in [And, Or, Xor, Add, Sub, Mul, UDiv, URem, Shl, Shr, Sar, Eq, ULt, SLt] {
            let result = if matches!(primitive, Eq | ULt | SLt) { Type::BOOL } else { Type::U8 };
            let op = Arithmetic::new(primitive, Type::U8, result, std::iter::empty());
            for (a, b) in sets.iter().flat_map(|a| sets.iter().map(move |b| (describe(a), describe(b)))) {
                let facts = Facts::of(primitive, Type::U8, result, &[a, b]);
                for x in (0..256).filter(|&x| admits(a, x)) {
                    for y in (0..256).filter(|&y| admits(b, y)) {
                        assert!(admits(facts, op.evaluate([x, y, 0])), "{primitive:?} of {x} and {y}: {facts:?}");
                    }
                }
            }
        }
    }
}
