// Registers and constants as operands. Each has a type: a scalar, or a vector of `u32`.
// All have `read()` and `words()`, and registers have `write(value)` and `write_words(words)`.
dialect amd;

fn range_text(prefix, first, t) =
    if word_count(t) == 1 { "{prefix}{first}" } else { "{prefix}[{first}:{first + word_count(t) - 1}]" };

operand vgpr(index, t) {
    fn text() = range_text("v", index, t);
    fn words() = for i in 0..word_count(t) { V[index + i] };
    fn read() = if width(t) == 32 { V[index] as t } else { from_words(self.words(), t) };
    fn write_words(words) { for i in 0..count(words) { V[index + i] = words[i]; } }
    fn write(value) { if width(t) == 32 { V[index] = value as u32; } else { self.write_words(to_words(value)); } }
}

operand sgpr(index, t) {
    fn text() = match index {
        VCC..108 => pair_text("vcc", index, t),
        M0 => "m0",
        _ => range_text("s", index, t),
    };
    fn words() = for i in 0..word_count(t) { S[index + i] };
    fn read() = from_words(self.words(), t);
    fn write_words(words) { for i in 0..count(words) { S[index + i] = words[i]; } }
    fn write(value) = self.write_words(to_words(value));
    /// As a mask.
    fn bit() = own_bit(self.words());
    fn write_bit(bit) = self.write_words(mask_words(bit));
}

fn pair_text(name, index, t) = if width(t) == 64 { name } else { name ++ ["_lo", "_hi"][index & 1] };

operand exec(first, t) {
    fn text() = pair_text("exec", first, t);
    fn words() = for i in first..first + word_count(t) { if 32 * i < kernel.wave_size { ballot(active(), i) } else { u32(0) } };
    fn read() = from_words(self.words(), t);
    fn write_words(words) {
        let all = for i in 0..kernel.wave_size / 32 {
            if i in first..first + count(words) { words[i - first] } else { ballot(active(), i) }
        };
        EXEC[0] = own_bit(all);
    }
    fn write(value) = self.write_words(to_words(value));
    fn bit() = own_bit(self.words());
    fn write_bit(bit) = self.write_words(mask_words(bit));
}

operand null(t) {
    fn text() = "null";
    fn words() = for _ in 0..word_count(t) { u32(0) };
    fn read() = zero(t);
    fn write_words(_words) = ();
    fn write(_value) = ();
    fn bit() = false;
    fn write_bit(_bit) = ();
}

/// An inline constant or a literal.
operand immediate(value, spelling) {
    fn text() = spelling;
    fn words() = to_words(value);
    fn read() = value;
    fn bit() = own_bit(self.words());
}

/// A register of seven bits.
fn scalar_register(code, t) =
    if code <= M0 { sgpr(code, t) }
    else if code >= EXEC_LO { exec(code - EXEC_LO, t) }
    else if rdna() { null(t) }
    else { fail("{code} is not a register") };

const INLINE_FLOATS = [0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0];

fn float_of_width(t) = match width(t) { 16 => f16, 32 => f32, 64 => f64 };

/// A source of eight or nine bits. `literal_at` is the bit where the instruction's literal would start.
fn source(code, t, literal_at = 32) = match code {
    256..512 => vgpr(code - 256, t),
    0..128 => scalar_register(code, t),
    128..193 => immediate((code - 128) as t, "{code - 128}"),
    193..209 => immediate((192 - code) as t, "{192 - code}"),
    240..248 => immediate(float_of_width(t)(INLINE_FLOATS[code - 240]) as t, ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0"][code - 240]),
    255 => {
        let word = inst[literal_at..literal_at + 32];
        immediate((if t == f64 { word << 32 } else { word }) as t, hex(word))
    }
    _ => fail("{code} is not a known source"),
};
