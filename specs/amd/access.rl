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
