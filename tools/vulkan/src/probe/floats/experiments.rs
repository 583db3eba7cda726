//! The operands that tell float behaviours apart, and the results that each setting promises.

use super::SAMPLES;
use half::f16;
use relane_ir::Type;
use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use std::f64::consts::PI;

/// A setting holds if every case of all its experiments does.
pub struct Experiment {
    pub setting: &'static str,
    pub operation: Operation,
    pub from: Type,
    pub to: Type,
    pub cases: Vec<Case>,
}

/// An instruction, with the number of its operands.
#[derive(Clone, Copy)]
pub enum Operation {
    Core(Op, u32),
    Glsl(Glsl, u32),
    Reciprocal,
    /// The third operand if the first is less than the second, and otherwise the first.
    IfLess,
    /// The operand twice, as the halves of a word.
    PackHalves,
}

pub struct Case {
    pub operands: [u64; 3],
    expected: Expected,
}

enum Expected {
    Bits(u64),
    /// Any NaN of `f32`.
    Nan,
    /// An `f32` that is at most `error` from `value`.
    Near {
        value: f64,
        error: f64,
    },
}

const ADD: Operation = Operation::Core(Op::FAdd, 2);
const MULTIPLY: Operation = Operation::Core(Op::FMul, 2);
const CONVERT: Operation = Operation::Core(Op::FConvert, 1);
const FMA: Operation = Operation::Glsl(Glsl::Fma, 3);

impl Operation {
    pub fn operands(self) -> u32 {
        match self {
            Self::Core(_, count) | Self::Glsl(_, count) => count,
            Self::Reciprocal | Self::PackHalves => 1,
            Self::IfLess => 3,
        }
    }
}

impl Case {
    pub fn accepts(&self, bits: u64) -> bool {
        match self.expected {
            Expected::Bits(expected) => bits == expected,
            Expected::Nan => f32::from_bits(bits as u32).is_nan(),
            Expected::Near { value, error } => (f64::from(f32::from_bits(bits as u32)) - value).abs() <= error,
        }
    }
}

pub fn all() -> Vec<Experiment> {
    let mut all = Vec::new();
    all.extend(denormal_arithmetic("f16_denormals", Type::F16, 10));
    all.extend(denormal_arithmetic("f32_denormals", Type::F32, 23));
    all.extend(denormal_arithmetic("f64_denormals", Type::F64, 52));
    all.extend(round_trip("f16_denormals", (Type::F16, 3), (Type::F32, f16::from_bits(3).to_f32().to_bits().into())));
    all.extend(round_trip("f32_denormals", (Type::F32, 3), (Type::F64, f64::from(f32::from_bits(3)).to_bits())));
    all.extend(fused());
    all.push(nearest_halves());
    all.push(truncated_halves());
    all.extend(ordered_zeros());
    all.extend(functions());
    all
}

fn exact(setting: &'static str, operation: Operation, ty: Type, cases: &[([u64; 3], u64)]) -> Experiment {
    let cases = cases.iter().map(|&(operands, bits)| Case { operands, expected: Expected::Bits(bits) }).collect();
    Experiment { setting, operation, from: ty, to: ty, cases }
}

/// The bits of a denormal count units of the least one, so the arithmetic is that of integers.
fn denormal_arithmetic(setting: &'static str, ty: Type, fraction_bits: u32) -> [Experiment; 8] {
    let (normal, two) = (1 << fraction_bits, 1 << (ty.width() - 2));
    let (one, half, minus) = (two - normal, two - 2 * normal, 2 * two);
    [
        exact(setting, ADD, ty, &[([3, 5, 0], 8)]),
        exact(setting, MULTIPLY, ty, &[([normal / 2, two, 0], normal), ([normal, half, 0], normal / 2)]),
        exact(setting, FMA, ty, &[([4, two, 1], 9)]),
        exact(setting, Operation::IfLess, ty, &[([3, 5, one], one)]),
        exact(setting, Operation::Glsl(Glsl::NMin, 2), ty, &[([5, 3, 0], 3)]),
        exact(setting, Operation::Glsl(Glsl::NMax, 2), ty, &[([3, 5, 0], 5)]),
        exact(setting, Operation::Glsl(Glsl::Floor, 1), ty, &[([minus | 3, 0, 0], minus | one)]),
        exact(setting, Operation::Glsl(Glsl::Ceil, 1), ty, &[([3, 0, 0], one)]),
    ]
}

/// Conversions both ways between two forms of one number.
fn round_trip(setting: &'static str, narrow: (Type, u64), wide: (Type, u64)) -> [Experiment; 2] {
    [(narrow, wide), (wide, narrow)].map(|((from, operand), (to, bits))| Experiment {
        to,
        ..exact(setting, CONVERT, from, &[([operand, 0, 0], bits)])
    })
}

/// Squares less their own rounding, which leaves zero unless the product is kept whole.
fn fused() -> [Experiment; 3] {
    // This one goes wrong where the sum is rounded to `f32` first.
    let rounds_once = ([0x4100, 0x7522, 0x04ea], 0x7a6b);
    let above_one = 0x3ff0_0000_0000_0001;
    [
        exact("f16_fused", FMA, Type::F16, &[([0x4c01, 0x4c01, 0xdc02], 0x0c00), rounds_once]),
        exact("f32_fused", FMA, Type::F32, &[([0x3f80_0800, 0x3f80_0800, 0xbf80_1000], 0x3380_0000)]),
        exact("f64_fused", FMA, Type::F64, &[([above_one, above_one, 0xbff0_0000_0000_0002], 0x3970_0000_0000_0000)]),
    ]
}

/// Ties and their neighbours, in both signs, from the least normal half up to overflow.
fn nearest_halves() -> Experiment {
    let halves = (0x0400..0x7c00).step_by(101).chain([0x7bff]).flat_map(|bits| [bits, bits | 0x8000]);
    let ties = halves.map(|bits| f16::from_bits(bits).to_f32().to_bits() + 0x1000);
    let cases = ties.flat_map(|tie| [tie - 1, tie, tie + 1]).map(|bits| {
        let nearest = f16::from_f32(f32::from_bits(bits)).to_bits();
        ([bits.into(), 0, 0], nearest.into())
    });
    Experiment { to: Type::F16, ..exact("f16_converts_nearest", CONVERT, Type::F32, &cases.collect::<Vec<_>>()) }
}

/// Numbers just short of a half, in both signs.
fn truncated_halves() -> Experiment {
    let halves = (0..0x7c00).step_by(101).chain([1, 0x7bff]).flat_map(|bits| [bits, bits | 0x8000]);
    let cases = halves
        .map(|bits| (f16::from_bits(bits + 1).to_f32().to_bits() - 1, bits))
        .chain([(f32::INFINITY.to_bits(), 0x7c00)]);
    let cases: Vec<_> = cases.map(|(operand, bits)| ([operand.into(), 0, 0], u64::from(bits) * 0x10001)).collect();
    Experiment { to: Type::U32, ..exact("packs_toward_zero", Operation::PackHalves, Type::F32, &cases) }
}

fn ordered_zeros() -> [Experiment; 2] {
    const MINUS: u64 = 1 << 31;
    [(Glsl::NMin, MINUS), (Glsl::NMax, 0)].map(|(op, bits)| {
        exact("f32_orders_zeros", Operation::Glsl(op, 2), Type::F32, &[([0, MINUS, 0], bits), ([MINUS, 0, 0], bits)])
    })
}

fn functions() -> [Experiment; 9] {
    let glsl = |op| Operation::Glsl(op, 1);
    // Operands and results stay normal: what happens to denormals is another setting.
    let any_size = |t: f64| (250.0 * t - 125.0).exp2();
    let near_one = |t: f64| 0.5 + 1.5 * t;
    let one_turn = |t: f64| (2.0 * t - 1.0) * PI;
    let log_error = |value: f64| if value.abs() <= 1.0 { 2f64.powi(-22) } else { 2.0 * ulp(value) };
    [
        approximate("accurate_reciprocal", Operation::Reciprocal, any_size, f64::recip, ulp),
        approximate("accurate_sqrt", glsl(Glsl::Sqrt), any_size, f64::sqrt, ulp),
        approximate(
            "accurate_rsqrt",
            glsl(Glsl::InverseSqrt),
            any_size,
            |x| x.sqrt().recip(),
            |value| 2.0 * ulp(value),
        ),
        approximate("accurate_exp_log", glsl(Glsl::Exp2), |t| 250.0 * t - 125.0, f64::exp2, |value| 2.0 * ulp(value)),
        approximate("accurate_exp_log", glsl(Glsl::Exp2), |t| 2.0 * t - 1.0, f64::exp2, |value| 2.0 * ulp(value)),
        approximate("accurate_exp_log", glsl(Glsl::Log2), any_size, f64::log2, log_error),
        approximate("accurate_exp_log", glsl(Glsl::Log2), near_one, f64::log2, log_error),
        approximate("accurate_sin_cos", glsl(Glsl::Sin), one_turn, f64::sin, |_| 2f64.powi(-21)),
        approximate("accurate_sin_cos", glsl(Glsl::Cos), one_turn, f64::cos, |_| 2f64.powi(-21)),
    ]
}

/// A function of `f32`. `domain` maps [0, 1) to its operands, and `error` a true value to how far off a result may be.
fn approximate(
    setting: &'static str,
    operation: Operation,
    domain: fn(f64) -> f64,
    function: fn(f64) -> f64,
    error: fn(f64) -> f64,
) -> Experiment {
    // Multiples of the golden ratio spread evenly, and fall on no grid that a table could be exact on.
    let golden = (5f64.sqrt() - 1.0) / 2.0;
    let ordinary = (1..).map(|index| domain((f64::from(index) * golden).fract()) as f32);
    let special = [0.0, -0.0, -1.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    let cases = special.into_iter().chain(ordinary).take(SAMPLES as usize).map(|operand| {
        let expected = match function(operand.into()) {
            value if value.is_nan() => Expected::Nan,
            value if value.is_normal() => Expected::Near { value, error: error(value) },
            value => Expected::Bits((value as f32).to_bits().into()),
        };
        Case { operands: [operand.to_bits().into(), 0, 0], expected }
    });
    Experiment { setting, operation, from: Type::F32, to: Type::F32, cases: cases.collect() }
}

/// The spacing of `f32` numbers around a normal value.
fn ulp(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & f64::INFINITY.to_bits()) * f64::from(f32::EPSILON)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The correctly rounded result, from this CPU.
    fn ideal(experiment: &Experiment, operands: [u64; 3]) -> u64 {
        let [a, b, c] = operands.map(|bits| match experiment.from {
            Type::F16 => f16::from_bits(bits as u16).to_f64(),
            Type::F32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        });
        let value = match experiment.operation {
            Operation::Core(Op::FAdd, _) => a + b,
            Operation::Core(Op::FMul, _) => a * b,
            Operation::Core(..) | Operation::PackHalves => a,
            Operation::Reciprocal => a.recip(),
            Operation::IfLess if a < b => c,
            Operation::IfLess => a,
            Operation::Glsl(Glsl::NMin, _) => std::cmp::min_by(a, b, f64::total_cmp),
            Operation::Glsl(Glsl::NMax, _) => std::cmp::max_by(a, b, f64::total_cmp),
            Operation::Glsl(Glsl::Floor, _) => a.floor(),
            Operation::Glsl(Glsl::Ceil, _) => a.ceil(),
            Operation::Glsl(Glsl::Fma, _) => a.mul_add(b, c),
            Operation::Glsl(Glsl::Sqrt, _) => a.sqrt(),
            Operation::Glsl(Glsl::InverseSqrt, _) => a.sqrt().recip(),
            Operation::Glsl(Glsl::Exp2, _) => a.exp2(),
            Operation::Glsl(Glsl::Log2, _) => a.log2(),
            Operation::Glsl(Glsl::Sin, _) => a.sin(),
            Operation::Glsl(..) => a.cos(),
        };
        match experiment.to {
            Type::F16 => nearest_half(value).into(),
            Type::F32 => (value as f32).to_bits().into(),
            Type::U32 => {
                let nearest = nearest_half(value);
                u64::from(nearest - u16::from(f16::from_bits(nearest).to_f64().abs() > value.abs())) * 0x10001
            }
            _ => value.to_bits(),
        }
    }

    /// Rounds once, by the spacing of halves at `value`.
    fn nearest_half(value: f64) -> u16 {
        let spacing = (ulp(value) * 8192.0).clamp(2f64.powi(-24), 32.0);
        f16::from_f64((value / spacing).round_ties_even() * spacing).to_bits()
    }

    #[test]
    fn an_ideal_device_passes_and_one_that_is_further_off_fails() {
        for experiment in all() {
            assert!(experiment.cases.len() <= SAMPLES as usize);
            let passes =
                |offset| experiment.cases.iter().all(|case| case.accepts(ideal(&experiment, case.operands) + offset));
            assert!(passes(0), "{}", experiment.setting);
            assert!(!passes(16), "{}", experiment.setting);
        }
    }
}
