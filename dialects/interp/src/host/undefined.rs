//! How undefined bits spread through arithmetic. A bit of a result is defined only if no choice of the operands'
//! undefined bits could change it.

use relane_ir::{Arithmetic, Primitive};

/// The undefined bits of a result, given the operands' bits and which of those are undefined.
pub(super) fn spread(op: &Arithmetic, [a, b, c]: [u64; 3], [loose_a, loose_b, loose_c]: [u64; 3]) -> u64 {
    let any = loose_a | loose_b | loose_c;
    let upwards = any | any.wrapping_neg();
    let all_unless = |decided: bool| if decided { 0 } else { u64::MAX };
    let ordered = |sign: u64| {
        let (a, b) = (a ^ sign, b ^ sign);
        all_unless(a | loose_a < b & !loose_b || a & !loose_a >= b | loose_b)
    };
    let bits = match op.primitive {
        Primitive::Select if loose_a != 0 => loose_b | loose_c | (b ^ c),
        Primitive::Select => op.evaluate([a, loose_b, loose_c]),
        Primitive::Bitcast | Primitive::ZExt | Primitive::SExt | Primitive::Trunc | Primitive::ReverseBits => {
            op.evaluate([loose_a, 0, 0])
        }
        Primitive::Shl | Primitive::Shr | Primitive::Sar if loose_b == 0 => op.evaluate([loose_a, b, 0]),
        Primitive::Not | Primitive::Xor => any,
        Primitive::And => any & (a | loose_a) & (b | loose_b),
        Primitive::Or => any & (!a | loose_a) & (!b | loose_b),
        // A carry is decided if it is the same for the least and the greatest operands.
        Primitive::Add => any | ((a & !loose_a).wrapping_add(b & !loose_b) ^ (a | loose_a).wrapping_add(b | loose_b)),
        Primitive::Sub => any | ((a & !loose_a).wrapping_sub(b | loose_b) ^ (a | loose_a).wrapping_sub(b & !loose_b)),
        Primitive::Mul => upwards & all_unless(a | loose_a == 0 || b | loose_b == 0),
        Primitive::Eq => all_unless((a ^ b) & !any != 0),
        Primitive::ULt => ordered(0),
        Primitive::SLt => ordered(1 << (op.operand.width() - 1)),
        Primitive::LeadingZeros => all_unless((a & !loose_a).leading_zeros() < loose_a.leading_zeros()),
        _ => u64::MAX,
    };
    if any == 0 { 0 } else { bits & op.result.mask() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Primitive::*;
    use relane_ir::Type;

    fn on_bytes(primitive: Primitive) -> Arithmetic {
        let (operand, result) = match primitive {
            Select => (Type::BOOL, Type::U8),
            Eq | ULt | SLt => (Type::U8, Type::BOOL),
            SExt | LeadingZeros => (Type::U8, Type::U32),
            _ => (Type::U8, Type::U8),
        };
        Arithmetic::new(primitive, operand, result, std::iter::empty())
    }

    #[test]
    fn no_undefined_operand_bit_changes_a_defined_result_bit() {
        let mut random = fastrand::Rng::with_seed(1);
        for primitive in [Select, SExt, Shl, Shr, Sar, Xor, And, Or, Add, Sub, Mul, UDiv, Eq, ULt, SLt, LeadingZeros] {
            let op = on_bytes(primitive);
            let masks = [op.operand.mask(), if matches!(primitive, Shl | Shr | Sar) { 7 } else { 0xff }, 0xff];
            for _ in 0..20_000 {
                let bits = masks.map(|mask| random.u64(..) & mask);
                let loose = masks.map(|mask| random.u64(..) & random.u64(..) & random.u64(..) & mask);
                let others = std::array::from_fn(|index| bits[index] ^ (random.u64(..) & loose[index]));
                let changed = op.evaluate(bits) ^ op.evaluate(others);
                assert_eq!(changed & !spread(&op, bits, loose), 0, "{primitive:?} of {bits:x?}, {loose:x?} undefined");
            }
        }
    }

    #[test]
    fn defined_operands_mask_undefined_ones() {
        assert_eq!(spread(&on_bytes(And), [0x55, 0x0f, 0], [0xff, 0, 0]), 0x0f);
        assert_eq!(spread(&on_bytes(Or), [0x55, 0x0f, 0], [0xff, 0, 0]), 0xf0);
        assert_eq!(spread(&on_bytes(Select), [1, 2, 3], [0, 0, 0xff]), 0);
        assert_eq!(spread(&on_bytes(Shr), [0, 4, 0], [0x0f, 0, 0]), 0);
        assert_eq!(spread(&on_bytes(ULt), [0, 16, 0], [0x0f, 0, 0]), 0);
    }
}
