// Tensor core instructions. Their registers are fragments, as `specs/gpu/matrix_fragments.rl` lays them out.
dialect sass;

fn fragment(register, words) = register.read(vector(u32, words));

/// The fragments of an m x 8 x k multiply whose factors and sums have these widths.
fn fragments(a, b, c, m, k, factor_bits, sum_bits) =
    (fragment(a, m * k * factor_bits / 1024), fragment(b, 8 * k * factor_bits / 1024), fragment(c, m * sum_bits / 128));

fn refuse_sparse(sparse) = if sparse { fail("sparse matrix multiplies are not supported") };

enum HmmaDepth { k8 ".1688", k16 ".16816", k4 ".1684" }
enum HmmaFactor { half "", bfloat ".BF16", tensor_float ".TF32" }

fn negated_fragment(words, negated, factor) {
    let signs = if factor == .tensor_float { 0x80000000 } else { 0x80008000 };
    if negated { packed(for word in parts(words) { word ^ signs }) } else { words }
}

instruction hmma: guarded(
    d = dest(), a = source_a(), b = source_b(), c = source_c(), negate_a = inst[72], negate_b = inst[63],
    depth = HmmaDepth(inst[75..76] | inst[78..79] << 1), factor = HmmaFactor(inst[82..84]), single = inst[76],
    _dense = refuse_sparse(inst[73]),
)
    encoding 0x23c
    syntax "HMMA{depth}" ++ (if single { ".F32" } else { ".F16" })
        ++ "{factor} {d}, {negate_a:-}{a}, {negate_b:-}{b}, {c}"
    means {
        let (k, sum) = ([8, 16, 4][number(depth)], if single { f32 } else { f16 });
        let factor_bits = width(storage_type(factor));
        if !(k * factor_bits in [128, 256]) || !single && factor != .half { fail("no such shape of multiply"); }
        let (x, y, z) = fragments(a, b, c, 16, k, factor_bits, width(sum));
        let (block, fraction) = if hopper() { (k, 25) } else { (128 / factor_bits, 24) };
        let (left, right) = (negated_fragment(x, negate_a, factor), negated_fragment(y, negate_b, factor));
        d.write(multiply_float_fragments(left, right, z, factor, sum, block, fraction));
    };

fn row_and_column(a, b) = "{a}.ROW, {b}.COL";

enum ImmaShape { m8k16 ".8816", m8k32 = 2 ".8832", m16k16 = 4 ".16816", m16k32 ".16832", m16k64 ".16864" }
enum ImmaFactor { byte ".U8", signed_byte ".S8", nibble ".U4", signed_nibble ".S4" }

fn imma_factor(sign_at, nibble_at) = ImmaFactor(inst[sign_at..sign_at + 1] | inst[nibble_at..nibble_at + 1] << 1);
fn imma_bits(factor) = if factor in [.byte, .signed_byte] { 8 } else { 4 };
fn imma_signed(factor) = factor in [.signed_byte, .signed_nibble];

fn saturating_sum(x, y) {
    let sum = x + y;
    if slt((sum ^ x) & (sum ^ y), 0) { sar(x, 31) ^ 0x7fffffff } else { sum }
}

instruction imma: guarded(
    d = dest(), a = source_a(), b = source_b(), c = source_c(), shape = ImmaShape(inst[75..76] | inst[85..87] << 1),
    a_factor = imma_factor(76, 83), b_factor = imma_factor(78, 84), saturate = inst[82],
    _dense = refuse_sparse(inst[72]),
)
    encoding 0x237 when inst[74]
    syntax "IMMA{shape}{a_factor}{b_factor}{saturate:.SAT} {d}, {row_and_column(a, b)}, {c}"
    means {
        let (m, k) = match shape {
            .m8k16 => (8, 16), .m8k32 => (8, 32), .m16k16 => (16, 16), .m16k32 => (16, 32), .m16k64 => (16, 64),
        };
        let size = imma_bits(a_factor);
        if size != imma_bits(b_factor) || !(k * size in [128, 16 * m]) { fail("no such shape of multiply"); }
        let (x, y, z) = fragments(a, b, c, m, k, size, 32);
        // The products alone cannot overflow, so only adding them to `c` saturates.
        let start = if saturate { zero(type_of(z)) } else { z };
        let sums = multiply_integer_fragments(x, y, start, size, imma_signed(a_factor), imma_signed(b_factor));
        d.write(if saturate { pack(for i in 0..count(z) { saturating_sum(sums[i], z[i]) }) } else { sums });
    };

enum BmmaShape { m8k128 ".88128", m16k128 ".168128", m16k256 ".168256" }
enum BmmaOp { xor ".XOR", and = 2 ".AND" }

instruction bmma: guarded(
    d = dest(), a = source_a(), b = source_b(), c = source_c(), shape = BmmaShape(inst[75..77]),
    operation = BmmaOp(inst[77..79]),
)
    encoding 0x23d when inst[74] && inst[80]
    syntax "BMMA{shape}{operation}.POPC {d}, {row_and_column(a, b)}, {c}"
    means {
        let (m, k) = [(8, 128), (16, 128), (16, 256)][number(shape)];
        let (x, y, z) = fragments(a, b, c, m, k, 1, 32);
        d.write(pack(for (start, pairs) in terms_of_sums(parts(x), parts(y), parts(z)) {
            fold([start] ++ for (left, right) in pairs { count_ones(reducer(operation)(left, right)) }, add)
        }));
    };

operand double_fragment(source, negated, absolute) {
    fn text() = "{negated:-}{absolute:|}{source.bare()}{absolute:|}{source.hint()}";
    fn elements(n) = for i in 0..n {
        let value = from_words(fragment(source, 2 * n)[2 * i..2 * i + 2], f64);
        let magnitude = if absolute { fabs(value) } else { value };
        // A NaN is passed on without its modifiers.
        if (negated || absolute) && !is_nan(value) { if negated { fneg(magnitude) } else { magnitude } } else { value }
    };
}

enum DmmaRounding { nearest "", down ".RM", up ".RP", toward_zero ".RZ" }

/// Each sum is a chain of fused multiply-adds, in order.
instruction dmma: guarded(
    d = dest(), a = double_fragment(source_a(), inst[72], inst[73]),
    b = double_fragment(source_b(), inst[63], inst[62]), c = double_fragment(source_c(), inst[75], inst[74]),
    shape = if hopper() { inst[76..78] } else { 0 }, round = DmmaRounding(inst[78..80]),
)
    encoding 0x23f
    syntax "DMMA." ++ (if hopper() { ["8x8x4", "16x8x4", "16x8x8", "16x8x16"][shape] } else { "884" })
        ++ "{round} {d}, {a}, {b}, {c}"
    means {
        let (m, k) = [(8, 4), (16, 4), (16, 8), (16, 16)][shape];
        let sums = for (start, pairs) in terms_of_sums(a.elements(m * k / 32), b.elements(k / 4), c.elements(m / 4)) {
            let mut sum = start;
            for (left, right) in pairs { sum = passing_nan_of(fma(left, right, sum, round), [left, sum, right]); }
            to_words(sum)
        };
        d.write(pack(flatten(sums)));
    };

// Moves of 8 x 8 tiles of 16-bit elements.

enum TileCount { one "", two ".2", four ".4" }
enum TileOrder { plain ".M88", transposed ".MT88" }

instruction ldsm: guarded(
    d = dest(), at = unscaled_at(32), tiles = TileCount(inst[72..74]), order = TileOrder(inst[78..80]),
)
    encoding 0x83b
    syntax "LDSM.16{order}{tiles} {d}, {at}"
    means {
        let t = words_type(1 << number(tiles));
        d.write(load_rows(at.lane_part(), at.wave_part(), .shared, order == .transposed, t));
    };

instruction stsm: guarded(
    at = unscaled_at(64), data = reg_at(32), tiles = TileCount(inst[72..74]), order = TileOrder(inst[78..79]),
)
    encoding 0x844 when hopper()
    syntax "STSM.16{order}{tiles} {at}, {data}"
    means {
        let words = parts(fragment(data, 1 << number(tiles)));
        for tile in 0..count(words) {
            let address = tile_word(at.lane_part(), at.wave_part(), tile);
            store(address, oriented_tile(words[tile], order == .transposed), .shared);
        }
    };

instruction movm: guarded(d = dest(), tile = reg_at(24))
    encoding 0x23a
    syntax "MOVM.16.MT88 {d}, {tile}"
    means d.write(transposed_tile(tile.read()));
