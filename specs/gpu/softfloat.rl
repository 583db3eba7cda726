// Float arithmetic in integers, for any format and rounding: the lowering of last resort.
//
// A finite number is `(negative, exponent, significand)`. The exponent is signed, and is that of the significand's
// top bit, set or not. The significand is a list of one or two words, high one first. Its lowest bit is sticky: it
// stands for all that was lost below it.
dialect gpu;

// Significands.

/// `word`, then zeros up to the length of `like`.
fn padded(word, like) = if count(like) == 1 { [word] } else { [word, zero(type_of(word))] };
fn is_empty(s) = fold(s, or) == 0;
fn first_one(s) = if count(s) == 1 || s[0] != 0 { leading_zeros(s[0]) } else { leading_zeros(s[count(s) - 1]) + 64 };

fn shifted_up(s, n) =
    if count(s) == 1 { [s[0] << n] } else { [s[0] << n | s[1] >> (64 - n) | s[1] << (n - 64), s[1] << n] };

fn shifted_down(s, n) {
    if count(s) == 1 {
        [sticky_shift(s[0], n)]
    } else {
        let kept = [s[0] >> n, s[1] >> n | s[0] << (64 - n) | s[0] >> (n - 64)];
        let back = shifted_up(kept, n);
        [kept[0], kept[1] | u64(back[0] != s[0] || back[1] != s[1])]
    }
}

fn sticky_shift(word, n) = sticky(word >> n, word >> n << n != word);
fn sticky(word, lost) = word | type_of(word)(lost);

fn long_sum(a, b) = if count(a) == 1 { [a[0] + b[0]] } else { [a[0] + b[0] + u64(a[1] + b[1] < a[1]), a[1] + b[1]] };

fn negated_if(condition, s) {
    let negated = if count(s) == 1 { [0 - s[0]] } else { [0 - s[0] - u64(s[1] != 0), 0 - s[1]] };
    for i in 0..count(s) { select(condition, negated[i], s[i]) }
}

/// The whole product of two words whose top `precision` bits alone may be set.
fn long_product(a, b, precision) {
    let split = width(a) / 2;
    let (a1, b1) = (a >> split, b >> split);
    if precision <= split {
        [a1 * b1]
    } else {
        let (a0, b0) = (a & low_mask(split), b & low_mask(split));
        let first = a1 * b0 + (a0 * b0 >> split);
        let second = a0 * b1 + (first & low_mask(split));
        [a1 * b1 + (first >> split) + (second >> split), a * b]
    }
}

// Between floats and numbers.

/// Below the exponent of any product, so that a zero never decides how a sum is aligned.
const ZERO_EXPONENT = 0xffff0000;

fn precision(t) = fraction_bits(t) + 1;
/// A word with room for so many bits, and for a carry, a sign and rounding.
fn word_for(bits) = if bits <= 24 { u32 } else { u64 };

/// A finite float, with its leading one at the top of a `word`.
fn to_number(x, word) {
    let field = u32(magnitude(x) >> fraction_bits(x));
    let digits = word(bits(x) & low_mask(fraction_bits(x))) | word(field != 0) << fraction_bits(x);
    let shift = leading_zeros(digits);
    let exponent = umax(field, 1) + (width(word) - precision(x)) - exponent_bias(x) - shift;
    (is_negative(x), select(digits == 0, u32(ZERO_EXPONENT), exponent), [digits << shift])
}

/// Whether a directed rounding takes an inexact number away from zero.
fn rounds_away(negative, round) = match round { .up => !negative, .down => negative, .toward_zero => false };

/// `word` without its `dropped` low bits, rounded. It must leave room for a carry.
fn round_off(word, dropped, negative, round) {
    let t = type_of(word);
    let bias = match round {
        .nearest => (word >> dropped & 1) + low_mask(dropped - 1),
        _ => t(rounds_away(negative, round)) * low_mask(dropped),
    };
    word + bias >> dropped
}

/// The exponent and fraction fields of a number in any format. After an overflow they are too large, but do not wrap.
fn rounded_fields(number, exponent_width, fraction_width, round) {
    let (negative, exponent, s) = number;
    let shift = first_one(s);
    let top = shifted_up(s, shift);
    let word = if count(s) == 1 { top[0] } else { sticky(top[0], top[1] != 0) };
    let t = type_of(word);
    let biased = exponent + low_mask(exponent_width - 1) - shift;
    let field = smax(biased, 1);
    let digits = sticky_shift(word, field - biased + (width(t) - fraction_width - 3));
    // The leading one adds itself to the exponent, and so does a carry out of the rounding.
    let fields = (t(umin(field, 1 << exponent_width) - 1) << fraction_width) + round_off(digits, 2, negative, round);
    select(word == 0, zero(t), fields)
}

fn from_number(number, t, round) {
    let negative = number[0];
    let fields = rounded_fields(number, exponent_bits(t), fraction_bits(t), round);
    let overflows = round == .nearest || rounds_away(negative, round);
    let limit = type_of(fields)(overflows) + (infinity_bits(t) - 1);
    with_sign(uint(width(t))(umin(fields, limit)), negative, t)
}

fn with_sign(magnitude, negative, t) = (uint(width(t))(negative) << (width(t) - 1) | magnitude) as t;

// Arithmetic on finite numbers.

fn number_sum(x, y, round) {
    let exponent = smax(x[1], y[1]) + 2;
    let terms = for (negative, own, s) in [x, y] { negated_if(negative, shifted_down(s, exponent - own)) };
    let sum = long_sum(terms[0], terms[1]);
    let below_zero = sum[0][width(sum[0]) - 1];
    let zero_is_negative = if round == .down { x[0] || y[0] } else { x[0] && y[0] };
    (select(is_empty(sum), zero_is_negative, below_zero), exponent, negated_if(below_zero, sum))
}

fn number_product(a, b) {
    let word = word_for(2 * precision(a));
    let (x, y) = (to_number(a, word), to_number(b, word));
    (x[0] != y[0], x[1] + y[1] + 1, long_product(x[2][0], y[2][0], precision(a)))
}

fn number_fma(a, b, c, round) {
    let product = number_product(a, b);
    let (negative, exponent, s) = to_number(c, type_of(product[2][0]));
    number_sum(product, (negative, exponent, padded(s[0], product[2])), round)
}

/// Long division, with as many bits in each step as the remainder leaves room for.
fn number_quotient(a, b) {
    let (x, y) = (to_number(a, u64), to_number(b, u64));
    let step = 64 - precision(a);
    let steps = (precision(a) + 1 + step) / step;
    let divisor = y[2][0] >> step;
    let mut remainder = x[2][0] >> step;
    let mut quotient = u64(0);
    for _ in 0..steps {
        let digit = (remainder << step) / divisor;
        remainder = (remainder << step) - digit * divisor;
        quotient = quotient << step | digit;
    }
    (x[0] != y[0], x[1] - y[1] + (63 - steps * step), [sticky(quotient, remainder != 0)])
}

/// One bit of the root for each two bits of the radicand.
fn number_root(a) {
    let (_, exponent, s) = to_number(a, u64);
    let steps = precision(a) + 2;
    let mut radicand = s[0] >> (!exponent & 1);
    let mut remainder = u64(0);
    let mut root = u64(0);
    for _ in 0..steps {
        let (next, trial) = (remainder << 2 | radicand >> 62, root << 2 | 1);
        remainder = select(next < trial, next, next - trial);
        root = root << 1 | u64(next >= trial);
        radicand = radicand << 2;
    }
    (false, sar(exponent, 1) + (64 - steps), [sticky(root, remainder != 0)])
}

// Arithmetic where an operand is not finite.

fn non_finite_sum(a, b) =
    if is_nan(b) || bits(a) ^ bits(b) == sign_bit(a) { some_nan(a) } else if is_finite(a) { b } else { a };

fn non_finite_product(a, b) =
    if is_nan(a) || is_nan(b) || is_zero(a) || is_zero(b) { some_nan(a) }
    else { (sign_of(a) ^ sign_of(b) | infinity_bits(a)) as type_of(a) };

// The ops.

fn soft_add(a, b, round) {
    let word = word_for(precision(a));
    let sum = number_sum(to_number(a, word), to_number(b, word), round);
    if is_finite(a) && is_finite(b) { from_number(sum, type_of(a), round) } else { non_finite_sum(a, b) }
}

fn soft_mul(a, b, round) =
    if is_finite(a) && is_finite(b) { from_number(number_product(a, b), type_of(a), round) }
    else { non_finite_product(a, b) };

fn soft_fma(a, b, c, round) {
    let sum = number_fma(a, b, c, round);
    if !is_finite(a) || !is_finite(b) { non_finite_sum(non_finite_product(a, b), c) }
    else if is_finite(c) { from_number(sum, type_of(a), round) }
    else { c }
}

fn soft_div(a, b, round, quotient = number_quotient) {
    let (t, sign) = (type_of(a), sign_of(a) ^ sign_of(b));
    if is_nan(a) || is_nan(b) || is_zero(a) && is_zero(b) || !is_finite(a) && !is_finite(b) { some_nan(t) }
    else if !is_finite(a) || is_zero(b) { (sign | infinity_bits(t)) as t }
    else if !is_finite(b) { sign as t }
    else { from_number(quotient(a, b), t, round) }
}

fn root_unless_special(x, root) =
    if is_negative(x) && !is_zero(x) { some_nan(x) } else if is_zero(x) || !is_finite(x) { x } else { root };
fn soft_sqrt(x) = root_unless_special(x, from_number(number_root(x), type_of(x), .nearest));

fn soft_equal(a, b) = bits(a) == bits(b) && !is_nan(a) || both_zero(a, b);
fn soft_less(a, b) = slt(rank(a), rank(b)) && !both_zero(a, b) && !is_nan(a) && !is_nan(b);
fn both_zero(a, b) = magnitude(a) | magnitude(b) == 0;

fn soft_convert(x, t, round) {
    let word = word_for(if precision(x) > precision(t) { precision(x) } else { precision(t) });
    if is_finite(x) { from_number(to_number(x, word), t, round) }
    else if is_nan(x) { some_nan(t) }
    else { with_sign(bits(infinity(t)), is_negative(x), t) }
}

fn soft_from_int(x, t, signed, round) {
    let word = if width(x) == 64 || t == f64 { u64 } else { u32 };
    let negative = signed && x[width(x) - 1];
    from_number((negative, u32(width(word) - 1), [word(if negative { 0 - x } else { x })]), t, round)
}

fn soft_to_int(x, t, signed) {
    let word = if width(x) == 64 || width(t) == 64 { u64 } else { u32 };
    let (negative, exponent, s) = to_number(x, word);
    let whole = t(s[0] >> (width(word) - 1 - exponent));
    let fits = is_finite(x) && slt(exponent, if signed { width(t) - 1 } else { width(t) });
    if is_nan(x) || negative && !signed { t(0) }
    else if !fits { integer_limit(t, signed, negative) }
    else if negative { 0 - whole }
    else { whole }
}

/// Where a number too large for `t` saturates. It may be negative only if `t` is signed.
fn integer_limit(t, signed, negative) = if signed { (!t(0) >> 1) + t(negative) } else { !t(0) };

fn soft_round_to_integer(x, round) {
    let (t, size) = (uint(width(x)), magnitude(x));
    let unit = t(1) << (exponent_bias(x) + fraction_bits(x) - u32(size >> fraction_bits(x)));
    let (bias, small_rounds_up) = match round {
        // At 1, the exponent's low bit stands in for the leading one.
        .nearest => ((unit >> 1) - t(size & unit == 0), size > bits(power_of_two(x, -1))),
        _ => (t(rounds_away(is_negative(x), round)) * (unit - 1), size != 0 && rounds_away(is_negative(x), round)),
    };
    let one = bits(power_of_two(x, 0));
    let whole = if size < one { t(small_rounds_up) * one }
        else if size < bits(power_of_two(x, fraction_bits(x))) { size + bias & 0 - unit }
        else { size };
    (whole | sign_of(x)) as type_of(x)
}
