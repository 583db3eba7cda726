// A gpu access is aligned to its size. The guest's need not be, so these ops split it as far as the address requires.
dialect amd;

const MOVED_TYPES = [u8, u16, u32, vector(u32, 2), vector(u32, 3), vector(u32, 4)];

fn byte_size(t) = width(t) / 8;
fn known_aligned(address, bytes) = maybe_ones(address) & bytes - 1 == 0;
/// The size of the pieces that an access is made of.
fn piece_size(t) = if width(t) < 32 { byte_size(t) } else { 4 };

/// An access of words at a multiple of 4, or of less at a multiple of its size.
op load_pieces(address: int, const space: Space, const t: type, const coherence: Coherence) -> t reads early
    samples [((), (), MOVED_TYPES)]
    means if is_whole_pair(address, t, coherence) { load(address, space, t, coherence) }
        else { packed(for i in 0..count(t) { load(address + 4 * i, space, element(t), coherence) }) };
op store_pieces(address: int, value: any, const space: Space, const coherence: Coherence) writes early
    samples [((), MOVED_TYPES)]
    means if is_whole_pair(address, value, coherence) { store(address, value, space, coherence); }
        else { for i in 0..count(value) { store(address + 4 * i, parts(value)[i], space, coherence); } };

/// A coherent pair of words may be an atomic load or store, which must not tear.
fn is_whole_pair(address, t, coherence) = count(t) == 2 && coherence == .device && u32(address) & 7 == 0;

/// How far an address lies past the start of a piece.
fn skew_of(address, t) = u32(address) & piece_size(t) - 1;

op load_unaligned(address: int, const space: Space, const t: type, const coherence: Coherence) -> t reads early
    samples [((), (), MOVED_TYPES)]
    means if skew_of(address, t) == 0 { load_pieces(address, space, t, coherence) } else {
        packed(for i in 0..count(t) {
            fold(for j in 0..piece_size(t) { element(t)(load(address + 4 * i + j, space, u8, coherence)) << 8 * j }, or)
        })
    };

op store_unaligned(address: int, value: any, const space: Space, const coherence: Coherence) writes early
    samples [((), MOVED_TYPES)]
    means if skew_of(address, value) == 0 { store_pieces(address, value, space, coherence); } else {
        for i in 0..byte_size(value) { store(address + i, u8(parts(value)[i / 4] >> 8 * (i % 4)), space, coherence); }
    };

simplify aligned_load: load_unaligned(address, space, t, coherence) when known_aligned(address, piece_size(t))
    => load_pieces(address, space, t, coherence);
simplify aligned_store: store_unaligned(address, value, space, coherence) when known_aligned(address, piece_size(value))
    => store_pieces(address, value, space, coherence);
simplify whole_load: load_pieces(address, space, t, coherence)
    when count(t) != 3 && known_aligned(address, byte_size(t))
    => load(address, space, t, coherence);
simplify whole_store: store_pieces(address, value, space, coherence)
    when count(value) != 3 && known_aligned(address, byte_size(value))
    => store(address, value, space, coherence);

// Where nothing is known, the aligned case stays fast and the other one short.

/// The piece that starts `bytes` into the lower of two.
fn piece_between(lower, upper, bytes) =
    if width(lower) == 32 { low(join(lower, upper) >> 8 * bytes) }
    else { type_of(lower)((u32(lower) | u32(upper) << width(lower)) >> 8 * bytes) };

fallback load_and_shift: load_unaligned(address, space, t, coherence) => {
    let (skew, first) = (skew_of(address, t), address & -piece_size(t));
    let pieces = parts(load_pieces(first, space, t, coherence))
        ++ [if skew != 0 { load(first + byte_size(t), space, element(t), coherence) } else { zero(element(t)) }];
    packed(for i in 0..count(t) { piece_between(pieces[i], pieces[i + 1], skew) })
};

/// Only the words at the two ends are shared with other data. Together they take four bytes.
fallback shift_and_store: store_unaligned(address, value, space, coherence) when width(value) >= 32 => {
    let (skew, first, words) = (skew_of(address, value), address & -4, parts(value));
    if skew == 0 { store_pieces(address, value, space, coherence); } else {
        for i in 1..count(words) {
            store(first + 4 * i, piece_between(words[i - 1], words[i], 4 - skew), space, coherence);
        }
        let (last, ends) = (first + byte_size(value), piece_between(words[count(words) - 1], words[0], 4 - skew));
        if space == .global && host.int8 && host.narrow_storage {
            for j in 0..4 { store(select(u32(j) < skew, last, first) + j, u8(ends >> 8 * j), space, coherence); }
        } else {
            let upper = u32(0xffffffff) << 8 * skew;
            merge_words([(first, upper), (last, !upper)], ends, space);
        }
    }
};

/// Puts the bits of `word` under each mask at its address, while other lanes may be writing the rest.
fn merge_words(places, word, space) {
    loop seen = for (address, _mask) in places { load(address, space, u32, coherence_in(space, .device)) } {
        let mut again = false;
        let next = for i in 0..count(places) {
            let (address, mask) = places[i];
            let wanted = seen[i] & !mask | word & mask;
            let found = compare_swap(address, seen[i], wanted, space);
            again = again | (found != seen[i]);
            select(found == seen[i], wanted, found)
        };
        (again, next)
    };
}
