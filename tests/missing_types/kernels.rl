// Each op is a kernel. Its one argument is a buffer of 64-bit slots.
dialect test;

fn slot(index) = join(argument(u32(0)), argument(u32(4))) + u64(index * 8);
fn thread() = group_id(0) * block_size(0) + flat_thread_id();

fn narrow_results(a, b, n) {
    let functions = [add, sub, mul, udiv, urem, and, or, xor, eq, ult, slt, umin, umax, smin, smax];
    let other = if width(a) == 8 { u16 } else { u8 };
    let floats = if width(a) == 16 { [bits(fneg(a as f16)), bits(fmax(a as f16, f16(1.0)) as bf16)] } else { [] };
    (for function in functions { function(a, b) }) ++ floats
        ++ [!a, a << n, a >> n, sar(a, n), a << 3, sar(a, 3), leading_zeros(a), a != b, a >= b, !slt(a, b)]
        ++ [sext(a, u32), sext(a, u64), other(a), if width(a) == 8 { sext(a, u16) } else { a }]
}

/// Each thread has 32 slots, and its operands in the first.
op narrow(const t: type) writes early means {
    let (place, size) = (slot(thread() * 32), width(t) / 8);
    let results = narrow_results(load(place, .global, t), t(load(place, .global, u64) >> 16), thread() % 40);
    store(place + size, results[0], .global);
    for i in 0..count(results) { store(place + 8 * (i + 1), u64(results[i]), .global); }
};

/// Its low word wraps at every other sum.
const STEP = 0x380000001;

fn next(old, step) = old * 3 + step;

/// Whatever the order of the threads, the eight slots from `start` end up the same.
fn contend(start, space) {
    let own = u64(thread() * 0x9e3779b9) * 0x10001000100;
    atomic(start + 8, atomic(start, u64(STEP), space, .add), space, .add);
    atomic(start + 16, own, space, .umax);
    atomic(start + 24, own, space, .smin);
    if thread()[0] { atomic(start + 40, atomic(start + 32, u64(STEP), space, .exchange), space, .add); }
    if thread() % 16 == 0 { atomic_update(start + 48, space, u64, next, u64(STEP)); }
    atomic(start + 56, f64(1.5), space, .fadd);
}

fn add_only(start, space) { atomic(start, u64(thread()) * STEP, space, .add); }

fn in_both_spaces(work) {
    let (own, copies) = (flat_thread_id() * 8, flat_thread_id() < 8);
    if copies { store(own, u64(0), .shared); }
    barrier();
    work(slot(u32(0)), .global);
    work(u32(0), .shared);
    barrier();
    if copies { store(slot(8 + thread()), load(own, .shared, u64), .global); }
}

op atomics() writes early means in_both_spaces(contend);
op sums() writes early means in_both_spaces(add_only);
