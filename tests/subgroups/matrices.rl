// Multiplies whose sums are exact in any order.
dialect multiplies;

fn noise(x, n) = for i in 0..n { (x ^ x >> 15) * (0x9e3779b1 + 0x20002 * i) };
/// Pairs of halves, each ±0.5 or ±1.
fn halves(x, n) = packed(for word in noise(x, n) { word & 0x84008400 | 0x38003800 });
fn singles(x, n) = packed(for word in noise(x, n) { word & 0x80800000 | 0x3f000000 });

fn multiply(a, b, c, sum) = multiply_float_fragments(a, b, c, .half, sum, 8, 24);

op m16n8k16_in_singles(row: u64, x: u32, y: u32, u: u32) writes early
    means frame::record(row, [multiply(halves(x, 4), halves(!x, 2), singles(x + u, 4), f32)]);
op m16n8k8_in_singles(row: u64, x: u32, y: u32, u: u32) writes early
    means frame::record(row, [multiply(halves(x, 2), halves(!x, 1), singles(x + u, 4), f32)]);
op m16n8k16_in_halves(row: u64, x: u32, y: u32, u: u32) writes early
    means frame::record(row, [multiply(halves(x, 4), halves(!x, 2), halves(x + u, 2), f16)]);
op chained(row: u64, x: u32, y: u32, u: u32) writes early means {
    let first = multiply(halves(x, 4), halves(!x, 2), singles(x + u, 4), f32);
    frame::record(row, [multiply(halves(x + y, 4), halves(x ^ u, 2), first, f32)])
};
