// Atomic operations on the local data share.
dialect amd;

fn update_lds(address, limit, operation, value, other) {
    let (size, t) = (byte_size(value), type_of(value));
    if in_lds(address & -size, size, limit) {
        apply_atomic(address & -size, .shared, operation, value, other, atomic_denormals(t))
    } else { zero(t) }
}

/// By the low five bits of the opcode: the operation, its name, and the letter of its type.
fn lds_operation(code) = match code & 0x1f {
    0 => (.add, "add", "u"), 1 => (.sub, "sub", "u"), 2 => (.rsub, "rsub", "u"), 3 => (.inc, "inc", "u"),
    4 => (.dec, "dec", "u"), 5 => (.smin, "min", "i"), 6 => (.smax, "max", "i"), 7 => (.umin, "min", "u"),
    8 => (.umax, "max", "u"), 9 => (.and, "and", "b"), 10 => (.or, "or", "b"), 11 => (.xor, "xor", "b"),
    12 => (.mskor, "mskor", "b"), 13 => (.swap, if code < 0x80 { "wrxchg" } else { "write" }, "b"),
    16 => (.cmpswap, "cmpst", "b"), 17 => (.fcmpswap, "cmpst", "f"), 18 => (.fmin, "min", "f"),
    19 => (.fmax, "max", "f"), 20 => (.wrap, "wrap", "b"), 21 => (.fadd, "add", "f"),
};

// Bit 5 of the opcode asks for the old value, bit 6 for 64 bits, and bit 7 for an operand from memory.
const ADD_RETURNING_F32 = 0x55;

fn lds_atomic_opcodes() = opcodes(DS,
    flatten(for variant in [0, 0x20, 0x40, 0x60] { opcodes(variant, (0..13) ++ (16..20)) }) ++ [0x2d, 0x6d, 0x34]
        ++ if rdna() { [0x15, ADD_RETURNING_F32] } else { [] });

fn lds_data(operation, t) =
    if compares(operation) || operation in [.mskor, .wrap] { pair_data(t) } else { [vgpr(inst[40..48], t)] };

instruction ds_atomic: data_share(
    code = if inst[18..26] == ADD_RETURNING_F32 { 0x35 } else { inst[18..26] }, form = lds_operation(code),
    t = if code[6] { u64 } else { u32 }, d = if code[5] { [vgpr(inst[56..64], t)] } else { [] }, at = lds_pointer(),
    data = lds_data(form[0], t),
)
    encoding lds_atomic_opcodes()
    syntax "ds_{form[1]}{code[5]:_rtn}_{form[2]}{width(t)} {d}{code[5]:, }{at}, {data[0]}"
        ++ if count(data) > 1 { ", {data[1]}" } else { "" }
    means {
        let (first, last) = (data[0].read(), data[count(data) - 1].read());
        // Unlike in other memory, the expected value comes first.
        let (value, other) = if compares(form[0]) { (last, first) } else { (first, last) };
        if active() {
            let old = update_lds(at.read() + offset, lds_limit(), form[0], value, other);
            for register in d { register.write(old); }
        }
    };

/// The operand lies a signed number of words from the address. The offset has that number, or else the register has.
instruction ds_atomic_src2: data_share(
    form = lds_operation(inst[18..26]), t = if inst[24] { u64 } else { u32 }, at = lds_pointer(),
)
    encoding before_rdna2(opcodes(DS,
        flatten(for variant in [0x80, 0xc0] { opcodes(variant, (0..12) ++ [13, 18, 19]) })
            ++ if rdna() { [0x95] } else { [] }))
    syntax "ds_{form[1]}_src2_{form[2]}{width(t)} {at}"
    means {
        let address = (if offset[15] { at.read() & 0x1ffff } else { at.read() }) & -byte_size(t);
        let distance = if offset[15] { sar(at.read(), 17) } else { sign_extend(u32(offset), 15) };
        if active() {
            let words = load_lds(address + 4 * distance & -byte_size(t), lds_limit(), words_type(word_count(t)));
            let value = from_words(parts(words), t);
            update_lds(address, lds_limit(), form[0], value, value);
        }
    };

instruction ds_wrxchg2: data_share_pair(inst[18], d = pair_dest(t), data = pair_data(t))
    encoding opcodes(DS, [0x2e, 0x2f, 0x6e, 0x6f])
    syntax "ds_wrxchg2{spread:st64}_rtn_b{width(t)} {d}, {at}, {data[0]}, {data[1]}"
    means |addresses, limit| d.write_words(flatten(for i in 0..2 {
        let value = from_words(data[i].words(), uint(width(t)));
        to_words(update_lds(addresses[i], limit, .swap, value, value))
    }));

/// Exchanges each of two words whose top bit is set, and clears that bit.
instruction ds_condxchg32_rtn_b64: data_share(
    d = vgpr(inst[56..64], u64), at = lds_pointer(), data = vgpr(inst[40..48], u64),
)
    encoding DS + 0x7e
    syntax "ds_condxchg32_rtn_b64 {d}, {at}, {data}"
    means if active() {
        let (address, words) = (at.read() + offset & 0xfff8, data.words());
        d.write_words(for i in 0..2 {
            let replaced = sar(words[i], 31);
            update_lds(address + 4 * i, lds_limit(), .mskor, replaced, words[i] & replaced & 0x7fffffff)
        });
    };

/// The wave changes a counter once, by the number of its active lanes. They all get the old count.
instruction ds_count: data_share(appends = !inst[18], d = vgpr(inst[56..64], u32)) encoding [DS + 0x3d, DS + 0x3e]
    syntax (if appends { "ds_append" } else { "ds_consume" }) ++ " {d}"
    means {
        let lanes = fold(for word in mask_words(active()) { count_ones(word) }, add);
        let operation = if appends { .add } else { .sub };
        let old = if lane_id() == 0 { update_lds(u32(offset), lds_limit(), operation, lanes, lanes) } else { u32(0) };
        let shared = shuffle(old, 0);
        if active() { d.write(shared); }
    };

// These exist only in the global data share.

instruction ds_ordered_count: single(d = vgpr(inst[56..64], u32), at = lds_pointer(), offset = inst[0..16])
    encoding DS + 0x3f when inst[17]
    syntax "ds_ordered_count {d}, {at}{offset_text(offset)} gds"
    means refuse_gds(true);

enum WaveSync {
    release_all = 0x18 "sema_release_all", init "init", signal "sema_v", release "sema_br", wait "sema_p",
    barrier "barrier",
}

instruction ds_gws: single(
    action = WaveSync(inst[18..26]), data = if inst[18] { [lds_pointer()] } else { [] }, offset = inst[0..16],
)
    encoding DS + 0x18..DS + 0x1e when inst[17]
    syntax "ds_gws_{action}{data != []: }{data}{offset_text(offset)} gds"
    means fail("global wave synchronisation (GWS) is not supported");
