// Comparisons of floats, and the test of their class.
dialect amd;

/// The second eight are the opposites of the first, in reverse order.
const FLOAT_TESTS =
    ["f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"];

fn float_test(test, a, b) = match test {
    1 => flt(a, b),
    2 => feq(a, b),
    3 => fle(a, b),
    4 => flt(b, a),
    5 => flt(a, b) | flt(b, a),
    6 => fle(b, a),
    7 => !(is_nan(a) | is_nan(b)),
    0 => false,
    _ => !float_test(15 - test, a, b),
};

fn half_test(code) = code[0..3] | code[5..6] << 3;

// gfx700's `v_cmps` differs only in the exceptions that it raises.

instruction v_cmp_f32: compare([f32, f32]) encoding [VOPC..VOPC + 0x20, on_gcn(VOPC + 0x40..VOPC + 0x60)]
    syntax "{FLOAT_TESTS[code & 15]}_f32"
    means |a, b| float_test(code & 15, float_input(a), float_input(b));
instruction v_cmp_f64: compare([f64, f64]) encoding [VOPC + 0x20..VOPC + 0x40, on_gcn(VOPC + 0x60..VOPC + 0x80)]
    syntax "{FLOAT_TESTS[code & 15]}_f64"
    means |a, b| float_test(code & 15, float_input(a), float_input(b));
instruction v_cmp_f16: compare([f16, f16])
    encoding on_rdna(for first in [0xc8, 0xd8, 0xe8, 0xf8] { VOPC + first..VOPC + first + 8 })
    syntax "{FLOAT_TESTS[half_test(code)]}_f16"
    means |a, b| float_test(half_test(code), float_input(a), float_input(b));

/// Bits 2 to 9 of `classes` run from minus infinity to plus infinity. Denormals are never flushed.
fn in_class(x, classes) {
    let (size, negative) = (magnitude(x), is_negative(x));
    let chosen = for i in 0..4 { select(negative, classes[2 + i], classes[9 - i]) };
    if size > infinity_bits(x) { select(size >= bits(some_nan(x)), classes[1], classes[0]) }
    else if size == infinity_bits(x) { chosen[0] }
    else if size >= bits(least_normal(x)) { chosen[1] }
    else if size != 0 { chosen[2] }
    else { chosen[3] }
}

instruction v_cmp_class_f32: compare([f32, u32]) encoding [VOPC + 0x88, VOPC + 0x98]
    syntax "class_f32" means |x, classes| in_class(x, classes);
instruction v_cmp_class_f64: compare([f64, u32]) encoding [VOPC + 0xa8, VOPC + 0xb8]
    syntax "class_f64" means |x, classes| in_class(x, classes);
instruction v_cmp_class_f16: compare([f16, u32]) encoding on_rdna([VOPC + 0x8f, VOPC + 0x9f])
    syntax "class_f16" means |x, classes| in_class(x, classes);
