//! Each arithmetic primitive in SMT-LIB. Every value is a bit vector; a boolean has one bit.

use relane_ir::{Arithmetic, Primitive, Scalar, Type, softfloat};

pub enum Meaning {
    Bits(String),
    /// SMT-LIB cannot give the bits of a float, so `has_bits` relates the two.
    Float(String),
    /// An approximate function has none.
    Unknown,
}

pub fn literal(ty: Type, bits: u64) -> String {
    format!("(_ bv{bits} {})", ty.width())
}

/// The bits of the exponent and of the significand.
pub fn format_of(ty: Type) -> (u32, u32) {
    match ty.scalar() {
        Scalar::F16 => (5, 11),
        Scalar::BF16 => (8, 8),
        Scalar::F32 => (8, 24),
        _ => (11, 53),
    }
}

fn converter(name: &str, ty: Type) -> String {
    let (exponent, significand) = format_of(ty);
    format!("(_ {name} {exponent} {significand})")
}

fn float(ty: Type, bits: &str) -> String {
    format!("({} {bits})", converter("to_fp", ty))
}

/// The one NaN that arithmetic gives.
pub fn nan(ty: Type) -> String {
    literal(ty, softfloat::from_f64(ty, f64::NAN))
}

pub fn has_bits(ty: Type, value: &str, bits: &str) -> String {
    format!("(let ((r {value})) (ite (fp.isNaN r) (= {bits} {}) (= {} r)))", nan(ty), float(ty, bits))
}

pub fn meaning(op: &Arithmetic, operands: &[&str]) -> Meaning {
    use Primitive::*;
    let [a, b, c] = std::array::from_fn(|index| operands.get(index).copied().unwrap_or_default());
    let (from, to) = (op.operand.width(), op.result.width());
    let [x, y, z] = [a, b, c].map(|bits| float(op.operand, bits));
    let round = |field: usize| ["RNE", "RTN", "RTP", "RTZ"][op.fields[field] as usize & 3];
    let binary = |name: &str| Meaning::Bits(format!("({name} {a} {b})"));
    let test = |name: &str, a: &str, b: &str| Meaning::Bits(format!("(ite ({name} {a} {b}) #b1 #b0)"));
    let bit = |index: u32| format!("((_ extract {index} {index}) {a})");
    // A count has 32 bits, whatever it shifts.
    let shift = |name: &str, extension: &str| {
        let wide = from.max(32);
        let (value, count) = (extend(extension, wide - from, a), extend("zero", wide - 32, b));
        Meaning::Bits(format!("((_ extract {} 0) ({name} {value} {count}))", from - 1))
    };
    match op.primitive {
        Select => Meaning::Bits(format!("(ite (= {a} #b1) {b} {c})")),
        Bitcast => Meaning::Bits(a.to_owned()),
        Add => binary("bvadd"),
        Sub => binary("bvsub"),
        Mul => binary("bvmul"),
        UDiv => binary("bvudiv"),
        URem => binary("bvurem"),
        And => binary("bvand"),
        Or => binary("bvor"),
        Xor => binary("bvxor"),
        Not => Meaning::Bits(format!("(bvnot {a})")),
        Shl => shift("bvshl", "zero"),
        Shr => shift("bvlshr", "zero"),
        Sar => shift("bvashr", "sign"),
        Eq => test("=", a, b),
        ULt => test("bvult", a, b),
        SLt => test("bvslt", a, b),
        ZExt => Meaning::Bits(extend("zero", to - from, a)),
        SExt => Meaning::Bits(extend("sign", to - from, a)),
        Trunc => Meaning::Bits(format!("((_ extract {} 0) {a})", to - 1)),
        CountOnes => {
            let term = |index| extend("zero", 5, &bit(index));
            Meaning::Bits(extend("zero", 26, &(1..32).fold(term(0), |sum, i| format!("(bvadd {sum} {})", term(i)))))
        }
        LeadingZeros => Meaning::Bits((0..from).fold(literal(op.result, from.into()), |lower, index| {
            format!("(ite (= {} #b1) {} {lower})", bit(index), literal(op.result, (from - 1 - index).into()))
        })),
        ReverseBits => Meaning::Bits((1..32).fold(bit(0), |upper, index| format!("(concat {upper} {})", bit(index)))),
        FEq => test("fp.eq", &x, &y),
        FLt => test("fp.lt", &x, &y),
        FLe => test("fp.leq", &x, &y),
        FAdd => Meaning::Float(format!("(fp.add {} {x} {y})", round(0))),
        FMul => Meaning::Float(format!("(fp.mul {} {x} {y})", round(0))),
        Fma => Meaning::Float(format!("(fp.fma {} {x} {y} {z})", round(0))),
        FDiv => Meaning::Float(format!("(fp.div {} {x} {y})", round(0))),
        // z3 4.8 cannot round this format. Both conversions are exact.
        RoundToInteger if op.operand.scalar() == Scalar::BF16 => {
            let [wide, narrow] = [Type::F32, op.result].map(|ty| converter("to_fp", ty));
            Meaning::Float(format!("({narrow} RNE (fp.roundToIntegral {} ({wide} RNE {x})))", round(0)))
        }
        RoundToInteger => Meaning::Float(format!("(fp.roundToIntegral {} {x})", round(0))),
        Convert => Meaning::Float(format!("({} {} {x})", converter("to_fp", op.result), round(1))),
        FromInt => {
            let name = if op.fields[1] != 0 { "to_fp" } else { "to_fp_unsigned" };
            Meaning::Float(format!("({} {} {a})", converter(name, op.result), round(2)))
        }
        ToInt => Meaning::Bits(saturated(op, &x)),
        _ => Meaning::Unknown,
    }
}

fn extend(kind: &str, bits: u32, x: &str) -> String {
    if bits == 0 { x.to_owned() } else { format!("((_ {kind}_extend {bits}) {x})") }
}

/// SMT-LIB leaves a conversion unspecified outside the integer's range.
fn saturated(op: &Arithmetic, x: &str) -> String {
    let (width, signed) = (op.result.width(), op.fields[1] != 0);
    let most = op.result.mask() >> u32::from(signed);
    let above = (u128::from(most) + 1) as f64;
    let (name, below, least) = if signed { ("to_sbv", -above, most + 1) } else { ("to_ubv", 0.0, 0) };
    // A bound that the format cannot hold becomes its infinity, which is right too.
    let [above, below] = [above, below].map(|bound| softfloat::from_f64(op.operand, bound));
    let [above, below] = [above, below].map(|bits| float(op.operand, &literal(op.operand, bits)));
    let [zero, most, least] = [0, most, least].map(|bits| literal(op.result, bits));
    format!(
        "(ite (fp.isNaN {x}) {zero} (ite (fp.geq {x} {above}) {most} (ite (fp.leq {x} {below}) {least} \
         ((_ fp.{name} {width}) RTZ {x}))))"
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prove::Solver;
    use crate::prove::solver::Answer;
    use relane_ir::{AttributeKind, ParamKind};
    use std::time::Duration;

    fn edges(ty: Type) -> Vec<u64> {
        let top = 1 << (ty.width() - 1);
        let mut edges = vec![0, 1, 3, 7, 8, 31, 32, 64, top - 1, top, top + 1, u64::MAX, 0x9e37_79b9_7f4a_7c15];
        if ty.is_float() {
            let numbers = [0.5, 1.0, -1.5, 2.5, 0.1, -128.0, 255.5, 65520.0, 4294967296.0, -1e19, f64::INFINITY];
            let least_normal = 1 << (format_of(ty).1 - 1);
            edges = vec![0, 1, top, top + 3, u64::MAX, least_normal, least_normal - 1, top - 1 - least_normal];
            edges.extend(numbers.map(|number| softfloat::from_f64(ty, number)));
        }
        edges.iter_mut().for_each(|bits| *bits &= ty.mask());
        edges.sort_unstable();
        edges.dedup();
        edges
    }

    fn product<T: Copy>(lists: impl Iterator<Item = Vec<T>>) -> Vec<Vec<T>> {
        lists.fold(vec![Vec::new()], |rows, list| {
            rows.iter().flat_map(|row| list.iter().map(move |&item| [&row[..], &[item]].concat())).collect()
        })
    }

    /// Every well-typed use of a primitive, with the types of its operands.
    fn uses(spec: &relane_lang::Spec, primitive: Primitive) -> Vec<(Arithmetic, Vec<Type>)> {
        let (def, scalars) = (&spec.registry[spec.primitive(primitive)], Scalar::ALL.map(Type::of));
        let operands = def.params.iter().filter(|param| matches!(param.kind, ParamKind::Operand(_)));
        let attributes = product(def.params.iter().filter_map(|param| match param.kind {
            ParamKind::Attribute { kind: AttributeKind::Type, .. } => Some(scalars.map(Type::to_bits).to_vec()),
            ParamKind::Attribute { kind: AttributeKind::Bool, .. } => Some(vec![0, 1]),
            ParamKind::Attribute { .. } => Some(vec![0, 1, 2, 3]),
            _ => None,
        }));
        let mut uses = Vec::new();
        for types in product(operands.map(|_| scalars.to_vec())) {
            for fields in &attributes {
                if let Ok(result) = def.check(&types, def.attribute_word(fields)) {
                    uses.push((Arithmetic::new(primitive, types[0], result, fields.iter().copied()), types.clone()));
                }
            }
        }
        uses
    }

    #[test]
    fn every_term_agrees_with_the_interpreter_on_edge_values() {
        const MOST_CASES: usize = 120;
        let (spec, solver) = (relane_specs::builtin(), Solver::new("z3".into(), None).unwrap());
        let (mut without_meaning, mut disagreements) = (Vec::new(), Vec::new());
        for &primitive in Primitive::ALL.iter().filter(|primitive| primitive.is_arithmetic()) {
            let (mut script, mut cases) = (String::new(), Vec::new());
            for (op, types) in uses(&spec, primitive) {
                let mut rows = product(types.iter().map(|&ty| edges(ty)));
                fastrand::Rng::with_seed(cases.len() as u64).shuffle(&mut rows);
                for row in rows.iter().take(MOST_CASES) {
                    let bits = op.evaluate(std::array::from_fn(|index| row.get(index).copied().unwrap_or(0)));
                    let operands: Vec<_> = types.iter().zip(row).map(|(&ty, &bits)| literal(ty, bits)).collect();
                    let expected = literal(op.result, bits);
                    let agrees = match meaning(&op, &operands.iter().map(String::as_str).collect::<Vec<_>>()) {
                        Meaning::Bits(term) => format!("(= {term} {expected})"),
                        Meaning::Float(term) => has_bits(op.result, &term, &expected),
                        Meaning::Unknown => continue,
                    };
                    script += &format!(" (ite {agrees} #b1 #b0)");
                    cases.push(format!("{op:?} of {row:x?} is {bits:#x}"));
                }
            }
            if cases.is_empty() {
                without_meaning.push(primitive.name());
                continue;
            }
            let script = format!("(check-sat)\n(get-value ({script}))\n");
            let Answer::Sat(agreements) = solver.ask(&script, Duration::from_secs(600)).unwrap() else {
                panic!("no answer for `{}`", primitive.name())
            };
            assert_eq!(agreements.len(), cases.len());
            disagreements.extend(cases.into_iter().zip(agreements).filter(|case| case.1 == 0).map(|case| case.0));
        }
        assert_eq!(disagreements, [""; 0]);
        assert_eq!(without_meaning.join(" "), "reciprocal sqrt rsqrt exp2 log2 tanh sin_turns cos_turns");
    }
}
