//! The commonest `f32` arithmetic on the processor, which is many times faster than soft floats.

use relane_ir::{Arithmetic, Primitive, Type};

/// As `Arithmetic::evaluate`. It takes the processor's result only where flushing denormals could not change it.
#[inline]
pub(super) fn evaluate(op: &Arithmetic, operands: [u64; 3]) -> u64 {
    natively(op, operands).unwrap_or_else(|| op.evaluate(operands))
}

#[inline]
fn natively(op: &Arithmetic, operands: [u64; 3]) -> Option<u64> {
    // A first attribute of 0 rounds to nearest.
    if op.operand != Type::F32 || op.fields[0] != 0 {
        return None;
    }
    let operand = |index: usize| Some(f32::from_bits(operands[index] as u32)).filter(|x| !x.is_subnormal());
    let (a, b) = (operand(0)?, operand(1)?);
    let (result, zero_is_exact) = match op.primitive {
        Primitive::FEq => return Some((a == b).into()),
        Primitive::FLt => return Some((a < b).into()),
        Primitive::FLe => return Some((a <= b).into()),
        Primitive::FAdd => (a + b, a == -b),
        Primitive::FMul => (a * b, a == 0.0 || b == 0.0),
        Primitive::Fma => (a.mul_add(b, operand(2)?), a == 0.0 || b == 0.0),
        _ => return None,
    };
    (result.is_normal() || result == 0.0 && zero_is_exact).then_some(result.to_bits().into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use Primitive::*;

    #[test]
    fn the_processor_agrees_with_soft_floats() {
        let mut random = fastrand::Rng::with_seed(1);
        let edges = [0, 1, 0x7f_ffff, 0x80_0000, 0x3f80_0000, 0x3f80_0001, 0x7f7f_ffff, 0x7f80_0000, 0x7fc0_0001];
        let mut operand = || {
            let size = if random.bool() { edges[random.usize(..edges.len())] } else { random.u64(..1 << 31) };
            size | random.u64(..2) << 31
        };
        let mut native = 0;
        for (primitive, rounding) in [FEq, FLt, FLe, FAdd, FMul, Fma].into_iter().flat_map(|op| [(op, 0), (op, 1)]) {
            let result = if matches!(primitive, FEq | FLt | FLe) { Type::BOOL } else { Type::F32 };
            let op = Arithmetic::new(primitive, Type::F32, result, [rounding].into_iter());
            for operands in (0..20_000).map(|_| [(); 3].map(|()| operand())) {
                assert_eq!(evaluate(&op, operands), op.evaluate(operands), "{primitive:?} of {operands:x?}");
                native += usize::from(natively(&op, operands).is_some());
            }
        }
        assert!(native > 20_000);
    }
}
