//! Random numbers that favour the places where arithmetic goes wrong.

use fastrand::Rng;
use relane_ir::{Facts, Scalar, Type};

pub fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

fn ones(count: u32) -> u64 {
    !u64::MAX.checked_shl(count).unwrap_or(0)
}

/// The fields of a float type.
#[derive(Clone, Copy)]
pub struct Format {
    pub ty: Type,
    pub fraction_bits: u32,
    pub sign: u64,
    pub infinity: u64,
    pub least_normal: u64,
}

impl Format {
    pub fn of(ty: Type) -> Self {
        let fraction_bits = match ty.scalar() {
            Scalar::F16 => 10,
            Scalar::BF16 => 7,
            Scalar::F32 => 23,
            _ => 52,
        };
        let (ty, least_normal) = (ty.element(), 1 << fraction_bits);
        let sign = 1 << (ty.width() - 1);
        Self { ty, fraction_bits, sign, infinity: sign - least_normal, least_normal }
    }

    pub fn magnitude(self, bits: u64) -> u64 {
        bits & (self.sign - 1)
    }

    pub fn is_nan(self, bits: u64) -> bool {
        self.magnitude(bits) > self.infinity
    }

    pub fn is_finite(self, bits: u64) -> bool {
        self.magnitude(bits) < self.infinity
    }

    pub fn bias(self) -> i64 {
        (self.infinity >> self.fraction_bits >> 1) as i64
    }

    fn edge(self, random: &mut Rng) -> u64 {
        // Where integers and the narrower formats end.
        const LIMITS: [i64; 14] = [7, 10, 15, 23, 31, 52, 63, 127, -14, -24, -64, -103, -126, -149];
        let (bias, top) = (self.bias(), 2 * self.bias() + 1);
        let exponent = match random.u8(..12) {
            0 | 1 => 0,
            2 => top,
            3 => pick(random, &[1, 1, 2, top - 1, top - 1, top - 2]),
            4..7 => bias + random.i64(-3..4),
            7 | 8 => bias + pick(random, &LIMITS) + random.i64(-1..2),
            9 => bias + random.i64(-26..10),
            _ => random.i64(0..top),
        };
        let cut = random.u32(..=self.fraction_bits);
        let fraction = match random.u8(..10) {
            0..3 => 0,
            3 => pick(random, &[1, u64::MAX, u64::MAX, !1]),
            4 => 1 << cut,
            5 => random.u64(..) << cut,
            6 => ((random.u64(..) | 1) << cut).wrapping_add_signed(random.i64(-1..2)),
            _ => random.u64(..),
        };
        let sign = if random.bool() { self.sign } else { 0 };
        sign | (exponent.clamp(0, top) as u64) << self.fraction_bits | fraction & (self.least_normal - 1)
    }
}

/// An element of a type.
pub fn edge(random: &mut Rng, ty: Type) -> u64 {
    let ty = ty.element();
    if ty.is_float() {
        return Format::of(ty).edge(random);
    }
    let width = ty.width();
    let near = |random: &mut Rng, bits: u64| bits.wrapping_add_signed(random.i64(-1..2));
    let (bit, byte) = (random.u32(..width), 8 << random.u8(..4));
    let bits = match random.u8(..16) {
        _ if ty == Type::BOOL => random.u64(..),
        0 => pick(random, &[0, u64::MAX]),
        1 => random.i64(-4..5) as u64,
        2 => random.u64(..=u64::from(width) + 2),
        3 => random.i64(-300..300) as u64,
        4 => near(random, 1 << bit),
        5 => near(random, 1 << (byte - 1)),
        6 => near(random, ones(byte)),
        7 => near(random, byte.into()),
        8 => near(random, !ones(bit)),
        9 => random.u64(..) >> (63 - bit),
        10 => random.u64(..) << bit,
        11 if width >= 32 => Format::of(Type::F32).edge(random) | Format::of(Type::F32).edge(random) << 32,
        12 | 13 if width == 32 => Format::of(Type::F16).edge(random) | Format::of(Type::F16).edge(random) << 16,
        12 | 13 if width == 64 => edge(random, Type::U32) | edge(random, Type::U32) << 32,
        _ => random.u64(..),
    };
    bits & ty.mask()
}

/// A number that cancels, complements or nearly equals another.
pub fn relative(random: &mut Rng, ty: Type, other: u64) -> u64 {
    let negated = if ty.scalar().is_float() { other ^ Format::of(ty).sign } else { other.wrapping_neg() };
    let step = pick(random, &[0, 0, 0, 1, -1]);
    pick(random, &[other, negated]).wrapping_add_signed(step) & ty.mask()
}

/// A constant such as guards ask for: a count, a mask of lanes or of bits, or one that fits an `earlier` constant.
pub fn constant(random: &mut Rng, ty: Type, wave: u32, earlier: &[u64]) -> u64 {
    if ty.is_float() {
        let format = Format::of(ty);
        let one = (format.bias() as u64) << format.fraction_bits;
        return if random.bool() { edge(random, ty) } else { pick(random, &[0, format.sign, one]) };
    }
    let (last, bit) = (u64::from(wave) - 1, random.u32(..=ty.width()));
    let within_wave = ones(random.u32(..=wave.ilog2()));
    let bits = match random.u8(..14) {
        0..4 if !earlier.is_empty() => {
            let other = pick(random, earlier);
            pick(random, &[other, !other, other.wrapping_neg(), other ^ last, other.count_ones().into()])
        }
        4 => last,
        5 => pick(random, &[within_wave, last ^ within_wave, last & !3]),
        6 => random.u64(..=last),
        7 => pick(random, &[ones(bit), !ones(bit), ones(bit).wrapping_add(1)]),
        8 => bit.into(),
        9 => random.u64(..4),
        10 => 4 * random.u64(..12),
        _ => edge(random, ty),
    };
    bits & ty.mask()
}

/// Facts whose least and greatest numbers are both among those that they admit.
pub fn facts(random: &mut Rng, ty: Type, wave: u32, earlier: &[u64]) -> Facts {
    let [a, b] = [(); 2].map(|()| constant(random, ty, wave, earlier));
    let of_bits = |may: u64, must: u64| Facts { zeros: !may, ones: must, least: must, most: may };
    let alignment = !ones(random.u32(1..5));
    let facts = match random.u8(..7) {
        0 | 1 => Facts::between(0, a),
        2 => Facts::between(a.min(b), a.max(b)),
        3 => of_bits(pick(random, &[ty.mask(), ty.mask() & 0x3ff]) & alignment, 0),
        4 => of_bits(a, 0),
        5 => of_bits(a | b, a),
        _ => Facts::between(a, ty.mask()),
    };
    // The engine makes a constant of a value with one possibility.
    if facts.as_constant().is_some() { Facts::unknown(ty) } else { facts }
}

pub fn admits(facts: Facts, bits: u64) -> bool {
    bits & facts.zeros == 0 && bits & facts.ones == facts.ones && (facts.least..=facts.most).contains(&bits)
}

/// `bits` if the facts admit them, and otherwise something that they do.
pub fn fitted(random: &mut Rng, facts: Facts, bits: u64) -> u64 {
    let masked = |bits: u64| bits & !facts.zeros | facts.ones;
    if admits(facts, masked(bits)) {
        return masked(bits);
    }
    let within = masked(random.u64(facts.least..=facts.most));
    let chosen = pick(random, &[facts.least, facts.most, within, within]);
    if admits(facts, chosen) { chosen } else { facts.least }
}
