// Registers and constants as operands. Each has a type: a scalar, or a vector of `u32`.
// All have `read()` and `words()`, and registers have `write(value)` and `write_words(words)`. Those that are the same
// in every lane can be masks, with `bit()` and `write_bit(bit)`. A 16-bit operand's `words()` has both of its halves.
dialect amd;

fn range_text(prefix, first, t) =
    if word_count(t) == 1 { "{prefix}{first}" } else { "{prefix}[{first}:{first + word_count(t) - 1}]" };
fn pair_text(name, index, t) = if width(t) == 64 { name } else { name ++ ["_lo", "_hi"][index & 1] };

/// The low (0) or high (1) half of a word, as a 16-bit type.
fn half_of(word, index, t) = if t == f16 { half(word, index) } else { u16(word >> 16 * index) };
fn value_of(words, t) = if t == f16 { half(words[0], 0) } else { from_words(words, t) };

operand vgpr(index, t) {
    fn text() = range_text("v", index, t);
    fn words() = for i in 0..word_count(t) { V[index + i] };
    fn read() = match t { u32 => V[index], f32 => V[index] as f32, _ => value_of(self.words(), t) };
    fn write_words(words) { for i in 0..count(words) { V[index + i] = words[i]; } }
    fn write(value) { if width(t) == 32 { V[index] = value as u32; } else { self.write_words(to_words(value)); } }
}

const FLAT_SCRATCH = 104;

operand sgpr(index, t) {
    fn text() =
        if index == M0 { "m0" }
        else if index >= VCC { pair_text("vcc", index, t) }
        else if index >= FLAT_SCRATCH && !rdna() { pair_text("flat_scratch", index, t) }
        else { range_text("s", index, t) };
    fn words() = for i in 0..word_count(t) { S[index + i] };
    fn read() = match t { u32 => S[index], f32 => S[index] as f32, _ => value_of(self.words(), t) };
    fn write_words(words) { for i in 0..count(words) { S[index + i] = words[i]; } }
    fn write(value) { if width(t) == 32 { S[index] = value as u32; } else { self.write_words(to_words(value)); } }
    fn bit() = lane_bit(S[index], S[index + word_count(t) - 1]);
    fn write_bit(bit) = self.write_words(mask_words(bit));
}

fn vcc() = sgpr(VCC, mask_type());

/// A wave of 32 lanes has no use for `exec_hi`, which only holds what was put there.
registers SPARE_EXEC: u32[1] per_wave;

fn exec_word(word) = if 32 * word < kernel.wave_size { ballot(active(), word) } else { SPARE_EXEC[0] };

/// EXEC from its word `first`.
operand exec(first, t) {
    fn text() = pair_text("exec", first, t);
    fn words() = for i in first..first + word_count(t) { exec_word(i) };
    fn read() = value_of(self.words(), t);
    fn write_words(words) {
        let written = first..first + count(words);
        if kernel.wave_size == 64 {
            EXEC[0] = own_bit(for i in 0..2 { if i in written { words[i - first] } else { exec_word(i) } });
        } else {
            if 0 in written { EXEC[0] = own_bit([words[0]]); }
            if 1 in written { SPARE_EXEC[0] = words[1 - first]; }
        }
    }
    fn write(value) = self.write_words(to_words(value));
    fn bit() = if first == 0 { active() } else { own_bit(self.words()) };
    fn write_bit(bit) { if first == 0 { EXEC[0] = bit; } else { self.write_words(mask_words(bit)); } }
}

/// Reads as zero and drops what is written: `null`, and the registers of the trap handler as a program sees them.
operand discarding(code, t) {
    fn text() =
        if code == NULL { "null" }
        else if rdna() { range_text("ttmp", code - 108, t) }
        else if code >= 112 { range_text("ttmp", code - 112, t) }
        else { pair_text(if code < 110 { "tba" } else { "tma" }, code, t) };
    fn words() = for _ in 0..word_count(t) { u32(0) };
    fn read() = zero(t);
    fn write_words(_words) = ();
    fn write(_value) = ();
    fn bit() = false;
    fn write_bit(_bit) = ();
}

fn null(t) = discarding(NULL, t);

/// A register of seven bits. Several must be aligned, and lie within one kind of register.
fn scalar_register(code, t) =
    if code < VCC + 2 && width(t) <= 32 { sgpr(code, t) }
    else if code == NULL { if rdna() { null(t) } else { fail("gfx700 has no register {code}") } }
    else {
        let words = word_count(t);
        if code & (if words > 2 { 3 } else { words - 1 }) != 0 || code + words > end_of_kind(code) {
            fail("{words} scalar registers cannot start at {code}")
        }
        if code < VCC + 2 || code == M0 { sgpr(code, t) }
        else if code >= EXEC_LO { exec(code - EXEC_LO, t) }
        else { discarding(code, t) }
    };

fn end_of_kind(code) = match code {
    0..FLAT_SCRATCH => if rdna() { VCC } else { FLAT_SCRATCH },
    108..M0 => if rdna() || code >= 112 { M0 } else { (code | 1) + 1 },
    M0 => M0 + 1,
    _ => (code | 1) + 1,
};

/// A constant, from its 64 bits or its word. `spelling` prints it.
operand immediate(pattern, t, spelling) {
    fn text() = spelling;
    fn words() = if width(t) == 64 { [u32(pattern), u32(pattern >> 32)] } else { [u32(pattern)] };
    fn read() = uint(width(t))(pattern) as t;
    fn bit() = own_bit(self.words());
}

/// By the operand's width: ±0.5, ±1, ±2, ±4, and 1/2π as the hardware rounds it.
const INLINE_F16 = [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118];
const INLINE_F32 = [
    0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000, 0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983,
];
const INLINE_F64 = [
    0x3fe << 52, 0xbfe << 52, 0x3ff << 52, 0xbff << 52, 0x400 << 52, 0xc00 << 52, 0x401 << 52, 0xc01 << 52,
    0x3fc45f306dc9c882,
];
const INLINE_SPELLINGS = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"];

/// A 16-bit integer gets a half of the `f32`.
fn inline_floats(t) = if t == f16 { INLINE_F16 } else if width(t) == 64 { INLINE_F64 } else { INLINE_F32 };

fn inline_float(index, t) =
    if index == 8 && !rdna() { fail("gfx700 has no constant 1/2π") }
    else if index == 8 && width(t) == 64 { immediate(INLINE_F64[8], t, "0.15915494309189532") }
    else { immediate(inline_floats(t)[index], t, INLINE_SPELLINGS[index]) };

/// LLVM marks a literal that could have been an inline constant.
operand literal_spelling(word, t) {
    fn text() {
        let pattern = if t == f64 { word << 32 } else { word };
        let integer =
            if width(t) == 64 { pattern } else { signed(word, if t == f16 && word <= 0xffff { 16 } else { 32 }) };
        let is_inline = integer in -16..65 || pattern in inline_floats(t)[0..if rdna() { 9 } else { 8 }];
        if is_inline { "lit({hex(word)})" } else { hex(word) }
    }
}

/// What the wave's state gives as a source: VCCZ, EXECZ, SCC, or the word of LDS that M0 names.
operand status(code, t) {
    fn text() = "src_" ++ ["vccz", "execz", "scc", "lds_direct"][code - 251];
    fn words() {
        let word = match code {
            251 => u32(!any_set(vcc().words())),
            252 => u32(!any_lane(active())),
            253 => u32(SCC[0]),
            254 => lds_direct(),
        };
        if width(t) == 64 { [word, u32(0)] } else { [word] }
    }
    fn read() = value_of(self.words(), t);
    fn bit() = own_bit(self.words());
}

/// M0 has the address, and above it the type: bit 17 for a word, or else bit 16 for 16 bits and bit 18 for a sign.
fn lds_direct() {
    let control = S[M0];
    let word = load(control & 0xfffc, .shared, u32);
    let unused = if control[16] { u32(16) } else { u32(24) };
    let at_top = word >> (control & 3) * 8 << unused;
    if control[17] { word } else if control[18] { sar(at_top, unused) } else { at_top >> unused }
}

/// The first or last flat address of LDS or of scratch.
fn aperture(index, t) {
    let (name, base) = if index < 2 { ("shared", SHARED_APERTURE) } else { ("private", PRIVATE_APERTURE) };
    if index[0] { immediate(base << 32 | 0xffffffff, t, "src_{name}_limit") }
    else { immediate(base << 32, t, "src_{name}_base") }
}

const LITERAL = 255;

fn literal_word(at) = if at == 32 { inst[32..64] } else if rdna() { inst[64..96] } else { fail("VOP3 has no literal") };

/// A source of eight or nine bits. `literal_at` is the bit where the instruction's literal would start.
fn source(code, t, literal_at = 32) =
    if code >= 256 { vgpr(code - 256, t) }
    else if code < 128 { scalar_register(code, t) }
    else if count(t) > 1 { fail("a source of {width(t)} bits must be a register") }
    else if code <= 192 { immediate(code - 128, t, code - 128) }
    else {
        match code {
            LITERAL => {
                let word = literal_word(literal_at);
                immediate(if t == f64 { word << 32 } else { word }, t, literal_spelling(word, t))
            }
            240..249 => inline_float(code - 240, t),
            193..209 => immediate(192 - code, t, 192 - code),
            251..255 => status(code, t),
            235..239 => if rdna() { aperture(code - 235, t) } else { fail("gfx700 has no source {code}") },
            239 => fail("ordered pixel shading (src_pops_exiting_wave_id) is not supported"),
            _ => fail("{code} is not a known source"),
        }
    };

/// A `u64` source that the instruction reads as signed, so that a literal keeps its sign.
fn signed_source(code, literal_at = 32) =
    if code == LITERAL {
        let word = literal_word(literal_at);
        immediate(signed(word, 32), u64, literal_spelling(word, u64))
    } else { source(code, u64, literal_at) };

fn is_constant_code(code) = code in 128..209 || code in 240..249 || code == LITERAL;
