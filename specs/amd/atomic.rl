// Atomic operations, in whichever memory.
dialect amd;

/// Numbered as FLAT and MUBUF do on 32 bits. Only LDS has those from `rsub` on.
enum Atomic {
    swap = 0x30 "swap", cmpswap "cmpswap", add "add", sub "sub", csub "csub", smin "smin", umin "umin", smax "smax",
    umax "umax", and "and", or "or", xor "xor", inc "inc", dec "dec", fcmpswap "fcmpswap", fmin "fmin", fmax "fmax",
    rsub, mskor, wrap, fadd,
}

/// The 64-bit forms lie 0x20 later.
fn atomic_opcodes(base) {
    let common = (0x30..0x34) ++ (0x35..0x41);
    opcodes(base, common ++ opcodes(0x20, common) ++ if rdna2() { [0x34] } else { [] })
}
fn atomic_of(code) = Atomic(if code >= 0x50 { code - 0x20 } else { code });
fn atomic_type(code) = if code >= 0x50 { u64 } else { u32 };
fn atomic_name(operation, t) = "atomic_{operation}{width(t) == 64:_x2}";

fn compares(operation) = operation in [.cmpswap, .fcmpswap];
/// A comparison has the new value, and then the expected one.
fn atomic_data_type(operation, t) = words_type(word_count(t) * if compares(operation) { 2 } else { 1 });
fn atomic_operands(data, t) {
    let (words, n) = (data.words(), word_count(t));
    (from_words(words[0..n], t), from_words(words[count(words) - n..count(words)], t))
}

/// The field of MODE for floats of this size. Bit 0 keeps denormal inputs, and bit 1 denormal results.
fn atomic_denormals(t) = if width(t) == 64 { mode()[6..8] } else { mode()[4..6] };

/// The float that an atomic compares or adds.
fn atomic_float(word, denormals) {
    let x = word as if width(word) == 64 { f64 } else { f32 };
    if denormals[0] { x } else { flush(x) }
}

/// A signalling NaN wins and is made quiet, a quiet one loses, and -0 is below +0. The result is never flushed.
fn atomic_extreme(old, value, larger, denormals) {
    let (x, y) = (atomic_float(old, denormals), atomic_float(value, denormals));
    let better = if larger { slt(rank(x), rank(y)) } else { slt(rank(y), rank(x)) };
    if is_signalling(x) { old | quiet_bit(x) }
    else if is_signalling(y) { value | quiet_bit(x) }
    else if !is_nan(y) && (is_nan(x) || better) { value }
    else { old }
}

fn atomic_float_sum(old, value, denormals) {
    let (x, y) = (atomic_float(old, denormals), atomic_float(value, denormals));
    let nan = if is_nan(x) { old | quiet_bit(x) } else if is_nan(y) { value | quiet_bit(y) } else { u32(0xffc00000) };
    bits(with_nan(if denormals[1] { fadd(x, y) } else { flush(fadd(x, y)) }, nan as f32))
}

fn after_atomic(old, change) {
    let (operation, value, other, denormals) = change;
    match operation {
        .inc => if old >= value { zero(type_of(old)) } else { old + 1 },
        .dec => if old == 0 || old > value { value } else { old - 1 },
        .csub => old - umin(old, value),
        .rsub => value - old,
        .mskor => old & !value | other,
        .wrap => if old >= value { old - value } else { old + other },
        .fcmpswap => if feq(atomic_float(old, denormals), atomic_float(other, denormals)) { value } else { old },
        .fmin | .fmax => atomic_extreme(old, value, operation == .fmax, denormals),
        .fadd => atomic_float_sum(old, value, denormals),
    }
}

/// An atomic that hosts do not have.
op atomic_loop<T: int>(
    address: int, value: T, other: T, const space: Space, const operation: Atomic, const denormals: u8,
) -> T writes varying early means atomic_update(address, space, T, after_atomic, (operation, value, other, denormals));

simplify native_float_add: atomic_loop(address, value, _, space, .fadd, _) relaxes f32_denormals, nan_payloads
    => bits(atomic(address, value as f32, space, .fadd));

/// Gives the old value. `other` is the expected value of a comparison, or the second operand of `mskor` and `wrap`.
fn apply_atomic(address, space, operation, value, other, denormals) = match operation {
    .add | .and | .or | .xor | .smin | .umin | .smax | .umax => atomic(address, value, space, operation),
    .sub => atomic(address, 0 - value, space, .add),
    .swap => atomic(address, value, space, .exchange),
    .cmpswap => compare_swap(address, other, value, space),
    _ => atomic_loop(address, value, other, space, operation, denormals),
};
