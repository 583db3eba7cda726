//! Every float op in every type and mode, and operands that lean toward the edges.

use fastrand::Rng;
use relane_ir::{Scalar, Type};

const FLOATS: [Type; 4] = [Type::F16, Type::of(Scalar::BF16), Type::F32, Type::F64];
const INTEGERS: [Type; 4] = [Type::U8, Type::U16, Type::U32, Type::U64];
const ROUNDINGS: [&str; 4] = ["nearest", "down", "up", "toward_zero"];

/// An op applied to the first operands of each row.
#[derive(Clone, Debug)]
pub struct Case {
    pub op: &'static str,
    pub arity: usize,
    /// The bits of one more operand, the same in every row.
    pub constant: Option<u64>,
    pub attributes: String,
    pub result: Type,
}

/// The cases that read one kind of operand.
pub struct Group {
    pub operand: Type,
    /// The floats in an operand and in a result of the same type: that type, or the halves of a word.
    pub lane: Type,
    pub cases: Vec<Case>,
}

fn case(op: &'static str, arity: usize, result: Type, attributes: String) -> Case {
    Case { op, arity, constant: None, attributes, result }
}

/// As the IR's text spells a type.
pub fn spelling(ty: Type) -> String {
    if ty.is_float() { ty.to_string() } else { format!("i{}", ty.width()) }
}

pub fn groups() -> Vec<Group> {
    FLOATS.map(of_floats).into_iter().chain(INTEGERS.map(of_integers)).chain([of_pairs()]).collect()
}

fn of_floats(ty: Type) -> Group {
    let plain = |op, arity, result| case(op, arity, result, String::new());
    let mut cases = Vec::new();
    for round in ROUNDINGS {
        let arithmetic = [("fadd", 2), ("fmul", 2), ("fma", 3), ("fdiv", 2), ("round_to_integer", 1)];
        cases.extend(arithmetic.map(|(op, arity)| case(op, arity, ty, format!("round = {round:?}"))));
        cases.extend(FLOATS.map(|to| case("convert", 1, to, format!("t = {}, round = {round:?}", spelling(to)))));
    }
    for signed in [false, true] {
        cases.extend(INTEGERS.map(|to| case("to_int", 1, to, format!("t = {}, signed = {signed}", spelling(to)))));
    }
    cases.extend([("feq", 2), ("flt", 2), ("fle", 2), ("is_nan", 1)].map(|(op, arity)| plain(op, arity, Type::BOOL)));
    let moves = [("fneg", 1), ("fabs", 1), ("fmin", 2), ("fmax", 2)];
    cases.extend(moves.into_iter().chain([("flushed_mul", 2), ("flushed_fma", 3)]).map(|(op, n)| plain(op, n, ty)));

    // Rules treat these constants specially.
    let one = relane_ir::softfloat::from_f64(ty, 1.0);
    for constant in [0, 1 << (ty.width() - 1), one].map(Some) {
        let ops = [("fmin", 1), ("fmax", 1), ("fadd", 1), ("fmul", 1), ("fma", 2)];
        cases.extend(ops.map(|(op, arity)| Case { constant, ..plain(op, arity, ty) }));
    }

    let functions = ["reciprocal", "sqrt", "rsqrt", "exp2", "log2", "tanh", "sin_turns", "cos_turns"];
    cases.extend(functions.into_iter().take(if ty == Type::F64 { 3 } else { 8 }).map(|op| plain(op, 1, ty)));
    Group { operand: ty, lane: ty, cases }
}

fn of_integers(ty: Type) -> Group {
    let mut cases = Vec::new();
    for (round, signed) in ROUNDINGS.into_iter().flat_map(|round| [(round, false), (round, true)]) {
        let attributes = |to| format!("t = {}, signed = {signed}, round = {round:?}", spelling(to));
        cases.extend(FLOATS.map(|to| case("from_int", 1, to, attributes(to))));
    }
    Group { operand: ty, lane: ty, cases }
}

fn of_pairs() -> Group {
    let pair = |op, arity| case(op, arity, Type::U32, String::new());
    let mut cases = vec![pair("negate_halves", 1), pair("add_halves", 2), pair("mul_halves", 2), pair("fma_halves", 3)];
    for op in ["min_halves", "max_halves"] {
        cases.push(pair(op, 2));
        cases.extend([0, 0xc600_3c00].map(|constant| Case { constant: Some(constant), ..pair(op, 1) }));
    }
    Group { operand: Type::U32, lane: Type::F16, cases }
}

pub fn fraction_bits(ty: Type) -> u32 {
    match ty.scalar() {
        Scalar::F16 => 10,
        Scalar::BF16 => 7,
        Scalar::F32 => 23,
        _ => 52,
    }
}

impl Group {
    pub fn row(&self, rng: &mut Rng) -> [u64; 3] {
        let mut row = [0; 3];
        for shift in (0..self.operand.width()).step_by(self.lane.width() as usize) {
            let lanes = if self.lane.is_float() { floats(self.lane, rng) } else { [integer(self.lane, rng); 3] };
            row.iter_mut().zip(lanes).for_each(|(operand, lane)| *operand |= lane << shift);
        }
        row
    }
}

/// Runs of equal bits bring about ties and long carries.
fn digits(width: u32, rng: &mut Rng) -> u64 {
    let (ones, random, cut) = (u64::MAX >> (64 - width), rng.u64(..), rng.u32(..width));
    let patterns = [0, 0, 1, ones, 1 << cut, ones << cut, (random | 1) << cut, random << cut | 1, random, random];
    patterns[rng.usize(..patterns.len())] & ones
}

fn integer(ty: Type, rng: &mut Rng) -> u64 {
    let size = digits(ty.width(), rng) >> if rng.bool() { 0 } else { rng.u32(..ty.width()) };
    (if rng.bool() { size } else { size.wrapping_neg() }) & ty.mask()
}

fn float(ty: Type, rng: &mut Rng) -> u64 {
    let fraction = fraction_bits(ty);
    let top = (1i64 << (ty.width() - 1 - fraction)) - 1;
    // The ends of the ranges of every float and integer type.
    let powers = [-150, -149, -134, -127, -126, -25, -24, -15, -14, 7, 8, 15, 16, 31, 32, 63, 64, 127, 128];
    let field = match rng.u32(..8) {
        0 | 1 => [0, 0, 1, 2, top - 1, top][rng.usize(..6)],
        2 => top / 2 + powers[rng.usize(..powers.len())],
        3 => rng.i64(0..=top),
        4 => top / 2 + rng.i64(0..=fraction.into()),
        _ => top / 2 + rng.i64(-3..=3),
    };
    u64::from(rng.bool()) << (ty.width() - 1) | (field.clamp(0, top) as u64) << fraction | digits(fraction, rng)
}

/// Some rows cancel, in their sum or their fused sum.
fn floats(ty: Type, rng: &mut Rng) -> [u64; 3] {
    use relane_ir::softfloat::{from_f64, to_f64};
    let [a, b, c] = [(); 3].map(|()| float(ty, rng));
    let nudge = rng.u64(..2);
    match rng.u32(..8) {
        0 => [a, from_f64(ty, -to_f64(ty, a)) ^ nudge, c],
        1 => [a, b, from_f64(ty, -to_f64(ty, a) * to_f64(ty, b)) ^ nudge],
        _ => [a, b, c],
    }
}
