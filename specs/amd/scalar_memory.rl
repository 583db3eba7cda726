// Scalar memory: SMRD on GCN, and SMEM on RDNA. The two low bits of each part of an address are ignored.
dialect amd;

/// `register` is a list of one or none. GCN spells its constant in words.
operand scalar_offset(register, bytes) {
    fn text() =
        if register == [] { hex(if rdna() { bytes } else { bytes / 4 }) }
        else if bytes == 0 { register[0].text() }
        else { "{register} offset:{hex(bytes)}" };
    fn read(t) = if register == [] { (bytes & -4) as t } else { t(register[0].read() & -4) + (bytes & -4) };
}

fn scalar_offset_operand() =
    if rdna() {
        scalar_offset(if inst[57..64] == NULL { [] } else { [scalar_register(inst[57..64], u32)] }, signed(inst[32..53], 21))
    }
    else if inst[8] { scalar_offset([], 4 * inst[0..8]) }
    else if inst[0..8] == 255 { scalar_offset([], 4 * inst[32..64]) }
    else { scalar_offset([scalar_register(inst[0..7], u32)], 0) };

fn scalar_opcode() = if rdna() { inst[18..26] } else { inst[22..27] };
fn scalar_data(t) = scalar_register(if rdna() { inst[6..13] } else { inst[15..22] }, t);
fn scalar_base(t) = scalar_register(2 * if rdna() { inst[0..6] } else { inst[9..15] }, t);
fn scalar_policy() = cache_policy(rdna() && inst[16], false, rdna() && inst[14]);

format scalar_transfer(
    base_type, words, data = scalar_data(words_type(words)), base = scalar_base(base_type),
    offset = scalar_offset_operand(), policy = scalar_policy(),
)
    syntax "{mnemonic()}_dword" ++ (if words > 1 { "x{words}" } else { "" }) ++ " {data}, {base}, {offset}{policy}";

fn scalar_coherence(policy) = if policy.returns() { .device } else { .constant };

fn scalar_address(base, offset, bytes) {
    let (pointer, distance) = (base.read() & -4, offset.read(u64));
    (if kernel.guest_addresses { host_address(pointer, distance + bytes) } else { pointer }) + distance
}

instruction s_load: scalar_transfer(u64, 1 << scalar_opcode()) encoding SMEM..SMEM + 5 means {
    let first = scalar_address(base, offset, 4 * words);
    data.write_words(for i in 0..words { load(first + 4 * i, .global, u32, scalar_coherence(policy)) });
};
