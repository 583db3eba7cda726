// The local data share: its range, and the instructions that read and write it.
dialect amd;

fn lds_size() = shared_size() + 3 & -4;
/// On GCN, M0 may lower the limit.
fn lds_limit() = if rdna() { lds_size() } else { umin(lds_size(), S[M0] & 0x1ffff) };
fn in_lds(address, bytes, limit) = address < lessened(limit, u32(bytes - 1));

// Each word out of range reads as zero, and is not written.

op load_lds(address: u32, limit: u32, const t: type, const coherence: Coherence = .plain) -> t reads early
    samples [(u32, u32, MOVED_TYPES)]
    means packed(for i in 0..count(t) {
        if in_lds(address + 4 * i, piece_size(t), limit) {
            load_unaligned(address + 4 * i, .shared, element(t), coherence)
        } else { zero(element(t)) }
    });
op store_lds(address: u32, limit: u32, value: any, const coherence: Coherence = .plain) writes early
    samples [(u32, u32, MOVED_TYPES)] means {
    for i in 0..count(value) {
        if in_lds(address + 4 * i, piece_size(value), limit) {
            store_unaligned(address + 4 * i, parts(value)[i], .shared, coherence);
        }
    }
};

fn known_within(address, limit, t) = u64(at_most(address)) + byte_size(t) <= u64(at_least(limit));
fn cannot_straddle(address, limit, t) =
    count(t) != 3 && known_aligned(address, byte_size(t)) && known_aligned(limit, byte_size(t));

simplify load_within_lds: load_lds(address, limit, t, coherence) when known_within(address, limit, t)
    => load_unaligned(address, .shared, t, coherence);
simplify store_within_lds: store_lds(address, limit, value, coherence) when known_within(address, limit, value)
    => store_unaligned(address, value, .shared, coherence);
simplify load_whole_lds: load_lds(address, limit, t, coherence) when cannot_straddle(address, limit, t)
    => if address < limit { load(address, .shared, t, coherence) } else { zero(t) };
simplify store_whole_lds: store_lds(address, limit, value, coherence) when cannot_straddle(address, limit, value)
    => if address < limit { store(address, value, .shared, coherence) };

/// GCN ignores the address bits below an access's size, and takes three words for four.
fn lds_address(address, t) = if rdna() { address } else { address & if count(t) == 3 { -16 } else { -byte_size(t) } };

fn refuse_gds(gds) = if gds { fail("the global data share (GDS) is not supported") };

format data_share(offset = inst[0..16], gds = inst[17])
    syntax "{body}{offset_text(offset)}{gds: gds}"
    means { refuse_gds(gds); body };

fn lds_pointer() = vgpr(inst[32..40], u32);

/// The name of each read, and the `Load` that it is like.
fn lds_read(code) = match code {
    0x36 => ("b32", .dword), 0x39 => ("i8", .sbyte), 0x3a => ("u8", .ubyte), 0x3b => ("i16", .sshort),
    0x3c => ("u16", .ushort), 0x76 => ("b64", .dwordx2), 0xfe => ("b96", .dwordx3), 0xff => ("b128", .dwordx4),
    0xa2 => ("u8_d16", .ubyte_d16), 0xa3 => ("u8_d16_hi", .ubyte_d16_hi), 0xa4 => ("i8_d16", .sbyte_d16),
    0xa5 => ("i8_d16_hi", .sbyte_d16_hi), 0xa6 => ("u16_d16", .short_d16), 0xa7 => ("u16_d16_hi", .short_d16_hi),
};

fn lds_write(code) = match code {
    0x0d => ("b32", .dword), 0x1e => ("b8", .byte), 0x1f => ("b16", .short), 0x4d => ("b64", .dwordx2),
    0xde => ("b96", .dwordx3), 0xdf => ("b128", .dwordx4),
    0xa0 => ("b8_d16_hi", .byte_d16_hi), 0xa1 => ("b16_d16_hi", .short_d16_hi),
};

instruction ds_read: data_share(
    form = lds_read(inst[18..26]), d = data_registers(inst[56..64], form[1]), at = lds_pointer(),
)
    encoding opcodes(DS, [0x36, 0x39, 0x3a, 0x3b, 0x3c, 0x76, 0xfe, 0xff] ++ if rdna() { 0xa2..0xa8 } else { [] })
    syntax "ds_read_{form[0]} {d}, {at}"
    means {
        let t = moved_type(form[1]);
        if active() { write_loaded(d, form[1], load_lds(lds_address(at.read() + offset, t), lds_limit(), t)); }
    };

instruction ds_write: data_share(
    form = lds_write(inst[18..26]), data = data_registers(inst[40..48], form[1]), at = lds_pointer(),
)
    encoding opcodes(DS, [0x0d, 0x1e, 0x1f, 0x4d, 0xde, 0xdf] ++ if rdna() { [0xa0, 0xa1] } else { [] })
    syntax "ds_write_{form[0]} {at}, {data}"
    means {
        let value = stored_value(data, form[1]);
        if active() { store_lds(lds_address(at.read() + offset, value), lds_limit(), value); }
    };

/// The lanes take consecutive words, from M0 and the offset on.
fn lds_word_of_lane(offset) = (S[M0] & 0xffff) + offset + 4 * lane_id();

instruction ds_read_addtid_b32: data_share(d = vgpr(inst[56..64], u32)) encoding on_rdna(DS + 0xb1)
    syntax "ds_read_addtid_b32 {d}"
    means if active() { d.write(load_lds(lds_word_of_lane(offset), lds_size(), u32)); };
instruction ds_write_addtid_b32: data_share(data = vgpr(inst[40..48], u32)) encoding on_rdna(DS + 0xb0)
    syntax "ds_write_addtid_b32 {data}"
    means if active() { store_lds(lds_word_of_lane(offset), lds_size(), data.read()); };

/// Two accesses of `t`, whose offsets count in its size or in 64 times that.
format data_share_pair(
    spread, t = if inst[24] { vector(u32, 2) } else { u32 }, at = lds_pointer(), offsets = [inst[0..8], inst[8..16]],
    gds = inst[17],
)
    syntax "{body}" ++ (if offsets[0] != 0 { " offset0:{offsets[0]}" } else { "" })
        ++ (if offsets[1] != 0 { " offset1:{offsets[1]}" } else { "" }) ++ "{gds: gds}"
    means {
        refuse_gds(gds);
        let step = byte_size(t) * if spread { 64 } else { 1 };
        let addresses = for offset in offsets { lds_address(at.read() + step * offset, t) };
        if active() { body([addresses, lds_limit()]); }
    };

fn pair_dest(t) = vgpr(inst[56..64], vector(u32, 2 * count(t)));
fn pair_data(t) = [vgpr(inst[40..48], t), vgpr(inst[48..56], t)];

instruction ds_read2: data_share_pair(!inst[18], d = pair_dest(t))
    encoding opcodes(DS, [0x37, 0x38, 0x77, 0x78])
    syntax "ds_read2{spread:st64}_b{width(t)} {d}, {at}"
    means |addresses, limit| d.write_words(flatten(for address in addresses { parts(load_lds(address, limit, t)) }));

instruction ds_write2: data_share_pair(inst[18], data = pair_data(t))
    encoding opcodes(DS, [0x0e, 0x0f, 0x4e, 0x4f])
    syntax "ds_write2{spread:st64}_b{width(t)} {at}, {data[0]}, {data[1]}"
    means |addresses, limit| for i in 0..2 { store_lds(addresses[i], limit, packed(data[i].words())); };

instruction ds_nop: program() encoding DS + 0x14 means ();
