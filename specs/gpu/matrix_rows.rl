// Loads of fragments from rows of 16 bytes, in tiles of 8 rows. All lanes of a wave of 32 take part.
dialect gpu;

fn oriented_tile(word, transposed) = if transposed { transposed_tile(word) } else { word };
fn tile_types() = if kernel.wave_size == 32 { [u32, vector(u32, 2), vector(u32, 4)] } else { [] };

/// Lanes 8i to 8i + 7 give the rows of tile i. Only the lane's own part of the address is shuffled, so that accesses
/// which differ in their offset share the shuffle.
fn tile_word(row, offset, tile) = shuffle(row, 8 * tile | fragment_line()) + 4 * fragment_place() + offset;

fn gathered_rows(row, offset, space, transposed, t) =
    packed(for tile in 0..count(t) { oriented_tile(load(tile_word(row, offset, tile), space, u32), transposed) });

/// A word of each tile. A row starts at `row + offset`, a multiple of 16. All lanes give one `offset`.
op load_rows(row: u32, offset: u32, const space: Space, const transposed: bool, const t: type) -> t
    reads convergent cost 16 samples for t in tile_types() { (u32, u32, .shared, (), t) }
    means gathered_rows(row, offset, space, transposed, t);

/// The host's factors of 16-bit elements that hold a fragment in the guest's own lanes.
fn fragment_matrices() = flatten(for (t, _, _) in host.matrix_layouts {
    if element(t) == f16 && role(t) != .sum && host_order(t) != [] { [t] } else { [] }
});

simplify rows_before_mapping: load_rows(row, offset, space, transposed, t) when !direct() || fragment_matrices() == []
    => gathered_rows(row, offset, space, transposed, t);

fn words_of_block(start, space, stride, across, transposed, tiles) = packed(for tile in 0..tiles {
    let (down, along) = if across { (tile / 2, tile % 2) } else { (tile % 2, tile / 2) };
    let own = start + fragment_line() * stride + 4 * fragment_place();
    oriented_tile(load(own + (8 * down * stride + 16 * along), space, u32), transposed)
});

/// As `load_rows`, for up to two by two tiles whose rows are `stride` bytes apart. The second tile lies below the
/// first, or `across` from it. All lanes give one `start`.
op load_block(
    start: u32, const space: Space, const stride: u16, const across: bool, const transposed: bool, const t: type,
) -> t reads convergent cost 8 forbidden (start | stride) & 15 != 0
    samples for t in tile_types() { (u32, .shared, [32, 48], (), (), t) }
    means words_of_block(start, space, stride, across, transposed, count(t));
