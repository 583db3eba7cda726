// Both have IEEE 754's `f32` and `f64`, rounded to nearest, and convert to and from `f16`. The fallbacks of `gpu`
// cover the rest.
dialect llvm, mlir;

fn native(t) = width(t) >= 32;

op float_add<T: float>(a: T, b: T) -> T commutative means fadd(a, b) forbidden !native(T);
op float_mul<T: float>(a: T, b: T) -> T commutative means fmul(a, b) forbidden !native(T);
op float_fma<T: float>(a: T, b: T, c: T) -> T commutative means fma(a, b, c) forbidden !native(T);
op float_div<T: float>(a: T, b: T) -> T cost 4 means fdiv(a, b) forbidden !native(T);
op root<T: float>(x: T) -> T cost 4 means sqrt(x) forbidden !native(T);
op rounded_root<T: float>(x: T) -> T cost 4 means nearest_root(x) forbidden !native(T);

lower direct_host_add: host_add(a, b) when native(a) && ieee(a) => float_add(a, b);
lower direct_host_mul: host_mul(a, b) when native(a) && ieee(a) => float_mul(a, b);
lower direct_fadd: fadd(a, b) when native(a) => float_add(a, b);
lower direct_fmul: fmul(a, b) when native(a) => float_mul(a, b);
lower direct_fma: fma(a, b, c) when native(a) => float_fma(a, b, c);
lower direct_fdiv: fdiv(a, b) when native(a) => float_div(a, b);
lower direct_sqrt: sqrt(x) when native(x) => root(x);
lower direct_nearest_root: nearest_root(x) when native(x) => rounded_root(x);

// These two change only the sign bit, also of a NaN.
op float_negate<T: float>(x: T) -> T cost 0 means fneg(x) forbidden !native(T);
op float_abs<T: float>(x: T) -> T means fabs(x) forbidden !native(T);

lower direct_fneg: fneg(x) when native(x) => float_negate(x);
lower direct_fabs: fabs(x) when native(x) => float_abs(x);

op float_equal<T: float>(a: T, b: T) -> bool commutative means feq(a, b) forbidden !native(T);
op float_less<T: float>(a: T, b: T) -> bool means flt(a, b) forbidden !native(T);
op float_at_most<T: float>(a: T, b: T) -> bool means fle(a, b) forbidden !native(T);

lower direct_feq: feq(a, b) when native(a) => float_equal(a, b);
lower direct_flt: flt(a, b) when native(a) => float_less(a, b);
lower direct_fle: fle(a, b) when native(a) => float_at_most(a, b);
lower direct_is_nan: is_nan(x) when native(x) => !float_equal(x, x);

/// Equal numbers differ at most in the sign of zero, which `merge` settles.
fn extreme(a, b, takes_b, merge) =
    if is_nan(a) { b } else if feq(a, b) { merge(bits(a), bits(b)) as type_of(a) } else { select(takes_b, b, a) };

lower direct_fmin: fmin(a, b) when native(a) => extreme(a, b, flt(b, a), or);
lower direct_fmax: fmax(a, b) when native(a) => extreme(a, b, flt(a, b), and);

op float_widen(x: float, const t: type) -> t means convert(x, t) forbidden !doubles(type_of(x), t);
op float_narrow(x: float, const t: type) -> t means convert(x, t) forbidden !doubles(t, type_of(x));

fn doubles(narrow, wide) = (narrow, wide) in [(f16, f32), (f32, f64)];

lower direct_widening: convert(x, t) when doubles(type_of(x), t) => float_widen(x, t);
lower direct_narrowing: convert(x, t) when doubles(t, type_of(x)) => float_narrow(x, t);

op from_signed(x: int, const t: type) -> t means from_int(x, t, true) forbidden !native(t);
op from_unsigned(x: int, const t: type) -> t means from_int(x, t, false) forbidden !native(t);

lower direct_from_int: from_int(x, t, signed) when native(t)
    => if signed { from_signed(x, t) } else { from_unsigned(x, t) };

op to_signed(x: float, const t: type) -> t means to_int(x, t, true)
    forbidden !native(x) || !flt(fabs(x), power_of_two(x, width(t) - 1));
op to_unsigned(x: float, const t: type) -> t means to_int(x, t, false)
    forbidden !native(x) || !(fle(zero(type_of(x)), x) && flt(x, power_of_two(x, width(t))));

/// The intrinsic that saturates would take the lanes one by one.
lower direct_to_int: to_int(x, t, signed) when native(x) && width(t) >= 32 => {
    let (nought, limit) = (zero(type_of(x)), power_of_two(x, if signed { width(t) - 1 } else { width(t) }));
    let size = if signed { float_abs(x) } else { x };
    let safe = choose(float_less(size, limit) && (signed || float_less(nought, x)), x, nought);
    let whole = if signed { to_signed(safe, t) } else { to_unsigned(safe, t) };
    select(float_at_most(limit, size), integer_limit(t, signed, is_negative(x)), whole)
};

op whole_number<T: float>(x: T, const round: Rounding) -> T means round_to_integer(x, round)
    forbidden !native(T);

lower direct_round_to_integer: round_to_integer(x, round) when native(x) => whole_number(x, round);
