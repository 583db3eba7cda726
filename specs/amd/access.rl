// What all vector memory instructions share: sizes, the halves of registers, and alignment.
dialect amd;

/// FLAT and MUBUF number their loads and stores alike.
enum Load {
    ubyte = 0x08 "ubyte", sbyte "sbyte", ushort "ushort", sshort "sshort", dword "dword", dwordx2 "dwordx2",
    dwordx4 "dwordx4", dwordx3 "dwordx3",
    ubyte_d16 = 0x20 "ubyte_d16", ubyte_d16_hi "ubyte_d16_hi", sbyte_d16 "sbyte_d16", sbyte_d16_hi "sbyte_d16_hi",
    short_d16 "short_d16", short_d16_hi "short_d16_hi",
}
enum Store {
    byte = 0x18 "byte", byte_d16_hi "byte_d16_hi", short "short", short_d16_hi "short_d16_hi", dword "dword",
    dwordx2 "dwordx2", dwordx4 "dwordx4", dwordx3 "dwordx3",
}

fn opcodes(base, numbers) = for n in numbers { base + n };
fn load_opcodes(base) = opcodes(base, (0x08..0x10) ++ if rdna() { 0x20..0x26 } else { [] });
fn store_opcodes(base) = opcodes(base, if rdna() { 0x18..0x20 } else { [0x18, 0x1a] ++ (0x1c..0x20) });

fn words_type(words) = if words == 1 { u32 } else { vector(u32, words) };

/// The type in memory.
fn moved_type(size) = match size {
    .dword => u32,
    .dwordx2 => vector(u32, 2),
    .dwordx4 => vector(u32, 4),
    .dwordx3 => vector(u32, 3),
    .ushort | .sshort | .short | .short_d16 | .short_d16_hi => u16,
    _ => u8,
};

fn data_registers(first, size) = vgpr(first, words_type(word_count(moved_type(size))));

fn widened(value, size) =
    if size in [.sbyte, .sshort, .sbyte_d16, .sbyte_d16_hi] { sext(value, u32) } else { u32(value) };

fn write_loaded(d, size, value) =
    if width(value) >= 32 { d.write_words(parts(value)) }
    else {
        d.write(match size {
            .ubyte_d16 | .sbyte_d16 | .short_d16 => d.read() & 0xffff0000 | widened(value, size) & 0xffff,
            .ubyte_d16_hi | .sbyte_d16_hi | .short_d16_hi => d.read() & 0xffff | widened(value, size) << 16,
            _ => widened(value, size),
        })
    };

fn stored_value(data, size) = match size {
    .byte | .short => moved_type(size)(data.read()),
    .byte_d16_hi | .short_d16_hi => moved_type(size)(data.read() >> 16),
    _ => packed(data.words()),
};

/// Loads of at most a word can go to LDS instead, a word for each lane.
fn load_into_lds(offset, size, value) {
    if size in [.sbyte, .sshort] { fail("how a signed load is extended in LDS is not known"); }
    store_lds(lds_word_of_lane(offset), lds_size(), u32(value));
}

/// The bits that say how caches treat an access. Only `glc` changes what a program can see.
operand cache_policy(glc, slc, dlc) {
    fn text() = "{glc: glc}{slc: slc}{dlc: dlc}";
    fn is_coherent() = glc;
    fn coherence() = if glc { .device } else { .plain };
    /// On an atomic, `glc` asks for the old value.
    fn returns() = glc;
}

fn displaced(address, offset) = if offset == 0 { address } else { address + offset };
fn offset_text(offset) = if offset != 0 { " offset:{offset}" };

// A gpu access is aligned to its size. The guest's need not be, so these split it as far as the address requires.

fn byte_size(t) = width(t) / 8;
fn known_aligned(address, bytes) = maybe_ones(address) & bytes - 1 == 0;
/// The size of the pieces that an access is made of.
fn piece_size(t) = if width(t) < 32 { byte_size(t) } else { 4 };

/// An access of words at a multiple of 4, or of less at a multiple of its size.
op load_pieces(address: int, const space: Space, const t: type, const coherence: Coherence) -> t reads early
    means if is_whole_pair(address, t, coherence) { load(address, space, t, coherence) }
        else { packed(for i in 0..count(t) { load(address + 4 * i, space, element(t), coherence) }) };
op store_pieces(address: int, value: any, const space: Space, const coherence: Coherence) writes early
    means if is_whole_pair(address, value, coherence) { store(address, value, space, coherence); }
        else { for i in 0..count(value) { store(address + 4 * i, parts(value)[i], space, coherence); } };

/// A coherent pair of words may be an atomic load or store, which must not tear.
fn is_whole_pair(address, t, coherence) = count(t) == 2 && coherence == .device && u32(address) & 7 == 0;

op load_unaligned(address: int, const space: Space, const t: type, const coherence: Coherence) -> t reads early means {
    let size = piece_size(t);
    let skew = u32(address) & size - 1;
    let first = address & -size;
    let pieces = parts(load_pieces(first, space, t, coherence))
        ++ [if skew != 0 { load(first + byte_size(t), space, element(t), coherence) } else { zero(element(t)) }];
    packed(for i in 0..count(t) { element(t)(adjoined(pieces[i], pieces[i + 1]) >> 8 * skew) })
};

fn adjoined(lower, upper) =
    if width(lower) == 32 { join(lower, upper) } else { u32(lower) | u32(upper) << width(lower) };

op store_unaligned(address: int, value: any, const space: Space, const coherence: Coherence) writes early means {
    let size = piece_size(value);
    if u32(address) & size - 1 == 0 { store_pieces(address, value, space, coherence); }
    else {
        loop counter = u32(0) {
            let byte = counter & size - 1;
            for i in 0..count(value) {
                store(address + type_of(address)(byte) + 4 * i, u8(parts(value)[i] >> 8 * byte), space, coherence);
            }
            (byte + 1 < size, byte + 1)
        };
    }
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
