//! The float primitives, in software, so that no result depends on the host's mode.

use crate::{Arithmetic, Primitive, Scalar, Type};
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round};
use std::f64::consts::TAU;

/// In the order of the `Rounding` enum of `specs/gpu`.
const ROUNDINGS: [Round; 4] =
    [Round::NearestTiesToEven, Round::TowardNegative, Round::TowardPositive, Round::TowardZero];

/// Evaluates `$body` with `$F` as the soft-float type of `$ty`.
macro_rules! with_format {
    ($ty:expr, $F:ident => $body:expr) => {
        match $ty.scalar() {
            Scalar::F16 => with_format!(@ Half, $F, $body),
            Scalar::BF16 => with_format!(@ BFloat, $F, $body),
            Scalar::F32 => with_format!(@ Single, $F, $body),
            _ => with_format!(@ Double, $F, $body),
        }
    };
    (@ $format:ty, $F:ident, $body:expr) => {{
        type $F = $format;
        $body
    }};
}

/// The value of a float's bits. Every format fits in an `f64`.
pub fn to_f64(ty: Type, bits: u64) -> f64 {
    with_format!(ty, F => {
        let wide: Double = F::from_bits(bits.into()).convert(&mut false).value;
        f64::from_bits(wide.to_bits() as u64)
    })
}

/// The bits of the nearest float of a type.
pub fn from_f64(ty: Type, value: f64) -> u64 {
    narrow(ty, value, Round::NearestTiesToEven)
}

fn narrow(ty: Type, value: f64, round: Round) -> u64 {
    with_format!(ty, F => {
        let narrow: F = Double::from_bits(value.to_bits().into()).convert_r(round, &mut false).value;
        result_bits(narrow)
    })
}

/// One NaN stands for all, so that no spec comes to lean on a payload.
fn result_bits<F: Float>(value: F) -> u64 {
    (if value.is_nan() { F::NAN } else { value }).to_bits() as u64
}

pub(crate) fn evaluate(op: &Arithmetic, operands: [u64; 3]) -> u64 {
    let round = |field: usize| ROUNDINGS[op.fields[field] as usize & 3];
    let x = || to_f64(op.operand, operands[0]);
    let approximate = |value: f64| from_f64(op.result, value);
    match op.primitive {
        Primitive::Convert => narrow(op.result, x(), round(1)),
        Primitive::FromInt => {
            let value = if op.fields[1] != 0 { op.operand.signed(operands[0]).into() } else { operands[0].into() };
            with_format!(op.result, F => result_bits(F::from_i128_r(value, round(2)).value))
        }
        Primitive::ToInt => {
            let top = i128::from(op.result.mask());
            let (least, most) = if op.fields[1] != 0 { (-(top >> 1) - 1, top >> 1) } else { (0, top) };
            (x() as i128).clamp(least, most) as u64
        }
        Primitive::Reciprocal => approximate(divide(1.0, x())),
        Primitive::Sqrt => approximate(libm::sqrt(x())),
        Primitive::RSqrt => approximate(divide(1.0, libm::sqrt(x()))),
        Primitive::Exp2 => approximate(libm::exp2(x())),
        Primitive::Log2 => approximate(libm::log2(x())),
        Primitive::Tanh => approximate(libm::tanh(x())),
        Primitive::SinTurns => approximate(sin_turns(x())),
        Primitive::CosTurns => approximate(sin_turns(0.25 - libm::fabs(x() - libm::round(x())))),
        primitive => with_format!(op.operand, F => arithmetic::<F>(primitive, operands, round(0))),
    }
}

fn divide(a: f64, b: f64) -> f64 {
    let quotient = arithmetic::<Double>(Primitive::FDiv, [a.to_bits(), b.to_bits(), 0], Round::NearestTiesToEven);
    f64::from_bits(quotient)
}

/// Exact at quarter turns, since the argument is reduced before it is scaled.
fn sin_turns(turns: f64) -> f64 {
    if turns == 0.0 {
        return turns;
    }
    let within_half = turns - libm::round(turns);
    let within_quarter =
        if within_half.abs() > 0.25 { 0.5f64.copysign(within_half) - within_half } else { within_half };
    libm::sin(within_quarter * TAU)
}

fn arithmetic<F: Float>(primitive: Primitive, operands: [u64; 3], round: Round) -> u64 {
    let [a, b, c] = operands.map(|bits| F::from_bits(bits.into()));
    let result = match primitive {
        Primitive::FEq => return (a == b).into(),
        Primitive::FLt => return (a < b).into(),
        Primitive::FLe => return (a <= b).into(),
        Primitive::FAdd => a.add_r(b, round),
        Primitive::FMul => a.mul_r(b, round),
        Primitive::Fma => a.mul_add_r(b, c, round),
        Primitive::FDiv => a.div_r(b, round),
        Primitive::RoundToInteger => a.round_to_integral(round),
        _ => unreachable!("`{}` is not arithmetic", primitive.name()),
    };
    result_bits(result.value)
}
