// The host's cooperative matrices, and how multiplies of fragments come to use them.
// The interpreter holds a matrix as each lane's elements, in the order of its fragment.
dialect gpu;

fn fragment_words(t) = rows(t) * columns(t) * width(element(t)) / 1024;
fn fragment_type(t) = vector(u32, fragment_words(t));
fn matrix_elements(m) = for i in 0..rows(m) * columns(m) / 32 { matrix_element(m, i) };

/// The types of `a`, `b` and `c` in each multiply of the host that rules use, and whether its factors are signed.
fn host_multiplies() = flatten(for (m, n, k, factor, sum, a_signed, b_signed) in host.matrix_multiplies {
    if (m / 8, n / 8, k * width(factor) / 128) in usable_sizes((factor, sum, a_signed, b_signed)) {
        [(matrix(factor, m, k, .a), matrix(factor, k, n, .b), matrix(sum, m, n, .sum), a_signed, b_signed)]
    } else { [] }
});
fn host_matrices() = flatten(for multiply in host_multiplies() { multiply[0..3] });

op from_fragments(words: any, const t: type) -> t convergent
    means matrix_of(unpack_elements(parts(words), element(t)), t)
    samples for shape in host_matrices() { (fragment_type(shape), shape) };
/// The first words of the fragment, as many as `t` has. A target's vectors may be too short for all of them.
op to_fragments(m: matrix, const t: type) -> t convergent means first_words(pack_elements(matrix_elements(m)), t)
    samples for shape in host_matrices() {
        (shape, [fragment_type(shape), words_type((fragment_words(shape) + 1) / 2)])
    };
fn first_words(words, t) = packed(words[0..count(t)]);
/// A matrix whose elements are all `x`, which is the same in every lane.
op filled_matrix(x: scalar, const t: type) -> t means matrix_of(for _ in 0..rows(t) * columns(t) / 32 { x }, t)
    samples for shape in host_matrices() { (element(shape), shape) };

simplify fragments_cancel: from_fragments(to_fragments(m, _), t) when type_of(m) == t => m;

fn fragment_of(m) = parts(to_fragments(m, fragment_type(m)));

fn matrix_from(words, t) {
    let zeros = for word in words { is_const(word) && number(word) == 0 };
    if false in zeros { from_fragments(packed(words), t) } else { filled_matrix(zero(element(t)), t) }
}

/// `a * b + c`. The order and rounding of float sums are the host's; integer sums wrap.
op matrix_multiply_add<T: matrix>(a: matrix, b: matrix, c: T, const a_signed: bool, const b_signed: bool) -> T
    convergent cost 8 samples host_multiplies() means {
    let (left, right, sums) = (packed(fragment_of(a)), fragment_of(b), fragment_of(c));
    let (strips, factor) = (columns(c) / 8, if element(a) == bf16 { .bfloat } else { .half });
    matrix_from(flatten(for strip in 0..strips {
        let (y, z) = (packed(nth_share(right, strip, strips)), packed(nth_share(sums, strip, strips)));
        parts(if is_float(element(c)) { multiply_in_singles(left, y, z, factor, element(c)) }
            else { multiply_in_words(left, y, z, 8, a_signed, b_signed) })
    }), T)
};

fn nth_share(list, index, shares) = list[index * count(list) / shares..(index + 1) * count(list) / shares];

// Tiling. A `form` is `(factor type, sum type, a is signed, b is signed)`, and a size counts tiles: `(height, breadth,
// depth)`, where the depth runs along the sums.

/// The bytes of scratch memory that any matrix in use fits in. See `usable_sizes`.
fn matrix_scratch_bytes() = 16 * narrowest_multiply() * 4;
fn narrowest_multiply() = if 8 in for multiply in host.matrix_multiplies { multiply[1] } { 8 } else { 16 };

/// The sizes of the host's multiplies in a form. Wider ones than needed would only multiply more padding.
fn usable_sizes(form) = flatten(for multiply in host.matrix_multiplies {
    let (m, n, k) = multiply[0..3];
    let line_bits = k * width(multiply[3]);
    let usable = direct() && kernel.wave_size == 32 && multiply[3..7] == form
        && m in [8, 16] && n == narrowest_multiply() && line_bits in [128, 256];
    if usable { [(m / 8, n / 8, line_bits / 128)] } else { [] }
});

fn steps(length, step) = for i in 0..(length + step - 1) / step { i * step };

/// The size that multiplies the fewest tiles, and then takes the fewest steps.
fn best_size(form, height, depth) {
    let mut best = [];
    let mut least = 1 << 62;
    for size in usable_sizes(form) {
        let multiplies = count(steps(height, size[0])) * count(steps(depth, size[2]));
        let work = multiplies * (size[0] * size[1] * size[2] + 1);
        if work < least { best = size; least = work; }
    }
    best
}

/// A window of `down` by `across` tiles at `(top, left)` in a fragment that is `height` tiles high, and has `each`
/// words in a tile. What lies outside the fragment is zero.
fn window(words, each, height, top, left, down, across) = flatten(for tile in 0..down * across {
    let (row, column) = (top + tile % down, left + tile / down);
    let first = (column * height + row) * each;
    for word in first..first + each { if row < height && word < count(words) { words[word] } else { u32(0) } }
});

fn multiply_on_host(a, b, c, form) {
    let (factor, sum, a_signed, b_signed) = form;
    let (depth, height, each) = (count(b), count(a) / count(b), width(sum) / 16);
    let (down, across, deep) = best_size(form, height, depth);
    let (m, n, k) = (8 * down, 8 * across, deep * 128 / width(factor));
    packed(flatten(for top in steps(height, down) {
        let mut sums = matrix_from(window(parts(c), each, height, top, 0, down, across), matrix(sum, m, n, .sum));
        for front in steps(depth, deep) {
            let left = matrix_from(window(parts(a), 1, height, top, front, down, deep), matrix(factor, m, k, .a));
            let right = matrix_from(window(parts(b), 1, depth, front, 0, deep, across), matrix(factor, k, n, .b));
            sums = matrix_multiply_add(left, right, sums, a_signed, b_signed);
        }
        parts(to_fragments(sums, vector(u32, each * if down < height { down } else { height })))
    }))
}

lower multiply_floats_on_host: multiply_float_fragments(a, b, c, factor, sum, _, _)
    when factor != .tensor_float && usable_sizes((storage_type(factor), sum, false, false)) != []
    relaxes matrix_sums, nan_payloads
    => multiply_on_host(a, b, c, (storage_type(factor), sum, false, false));

lower multiply_bytes_on_host: multiply_integer_fragments(a, b, c, 8, a_signed, b_signed)
    when usable_sizes((u8, u32, a_signed, b_signed)) != []
    => multiply_on_host(a, b, c, (u8, u32, a_signed, b_signed));
