//! Whether a lowering's result is one that the op allows.

use crate::cases::{Case, Group, fraction_bits};
use relane_ir::Type;
use relane_ir::softfloat::to_f64;
use relane_specs::Accuracy;

pub fn accepts(group: &Group, case: &Case, accuracy: Accuracy, row: [u64; 3], got: u64, wanted: u64) -> bool {
    if got == wanted {
        return true;
    }
    let result = if case.result == group.operand { group.lane } else { case.result };
    if accuracy == Accuracy::Exact && matches!(case.op, "fneg" | "fabs" | "negate_halves") {
        return false;
    }
    let flushable = |ty: Type, bits| {
        let size = if ty.is_float() && ty.width() - fraction_bits(ty) == 9 { to_f64(ty, bits).abs() } else { 0.0 };
        // The error of a directed rounding is denormal long before the result is.
        let least = if case.attributes.contains("nearest") || case.attributes.is_empty() { -126 } else { -78 };
        size > 0.0 && size <= 2f64.powi(least)
    };
    let operands = row[..case.arity].iter().map(|&operand| (group.operand, operand));
    if accuracy != Accuracy::Exact
        && operands.chain([(result, got), (result, wanted)]).any(|(ty, bits)| flushable(ty, bits))
    {
        return true;
    }
    result.is_float()
        && (0..case.result.width()).step_by(result.width() as usize).all(|shift| {
            let [got, wanted] = [got, wanted].map(|bits| to_f64(result, bits >> shift & result.mask()));
            got.to_bits() == wanted.to_bits() || got.is_nan() && wanted.is_nan() || is_near(case, row[0], got)
        })
}

/// The bounds of the approximate functions. Their special cases must be exact.
fn is_near(case: &Case, operand: u64, got: f64) -> bool {
    let (ty, turn) = (case.result, std::f64::consts::TAU);
    if !ty.is_float() {
        return false;
    }
    let x = to_f64(ty, operand);
    let ulp = |value: f64| {
        let power = f64::from_bits(value.to_bits() & f64::INFINITY.to_bits());
        (power * 0.5f64.powi(fraction_bits(ty) as i32)).max(to_f64(ty, 1))
    };
    let (truth, bound) = match case.op {
        "reciprocal" => (x.recip(), ulp(x.recip())),
        "sqrt" => (x.sqrt(), ulp(x.sqrt())),
        "rsqrt" => (x.sqrt().recip(), 2.0 * ulp(x.sqrt().recip())),
        "exp2" => (x.exp2(), 2.0 * ulp(x.exp2())),
        "log2" if (0.5..=2.0).contains(&x) => (x.log2(), 2f64.powi(-22)),
        "log2" => (x.log2(), 2.0 * ulp(x.log2())),
        "tanh" => (x.tanh(), x.tanh().abs() * 2f64.powi(-11)),
        "sin_turns" if (4.0 * x).fract() != 0.0 => ((x.fract() * turn).sin(), 2f64.powi(-21)),
        "cos_turns" if (4.0 * x).fract() != 0.0 => ((x.fract() * turn).cos(), 2f64.powi(-21)),
        _ => return false,
    };
    let rounding = if ty.width() == 16 { ulp(truth) / 2.0 } else { 0.0 };
    x != 0.0 && x.is_finite() && truth.is_finite() && (got - truth).abs() <= bound + rounding
}
