// Boolean functions, shifts, and operations on bits and bytes.
dialect sass;

/// The predicate says whether the result has a bit set, joined with `p`.
instruction lop3: twinned(
    any = twin_pred_dest_at(81), d = twin_dest(), a = twin_a(), b = twin_b(), c = twin_c(), table = inst[72..80],
    p = twin_pred_at(87), conjoins = inst[80],
)
    encoding twin_forms(0x012, 0x092, WIDE_SECOND)
    syntax "LOP3.LUT{conjoins:.PAND} {any.with_comma()}{d}, {a}, {b}, {c}, {hex(table)}, {p}"
    means {
        let result = truth_table(table, a.read(), b.read(), c.read());
        if !any.is_true() { any.write(joined(if conjoins { .both } else { .either }, result != 0, p.read())); }
        d.write(result);
    };

/// A word read as a predicate.
operand sign_source(source) {
    fn text() = "{source}.SIGN";
    fn read() = slt(source.read(), u32(0));
}

/// How many of the three sources are signs. The second is the first to become one, then the third.
fn sign_sources() = inst[0..2];

/// Two boolean functions of the same three sources.
instruction plop3: twinned(
    first = twin_pred_dest_at(81), second = twin_pred_dest_at(84),
    a = if sign_sources() == 3 { sign_source(twin_a()) } else { twin_pred_at(87) },
    b = if sign_sources() >= 1 { sign_source(twin_b()) } else { twin_pred_at(77) },
    c = if sign_sources() >= 2 { sign_source(twin_c()) }
        else { pred_at(68, is_twin() || sign_sources() == 0 && inst[67]) },
    first_table = if sign_sources() == 0 { inst[64..67] | inst[72..77] << 3 } else { inst[72..80] },
    second_table = inst[16..24],
)
    encoding [0x81c, 0x89c] ++ flatten(for signs in 1..4 { twin_forms(0x01c + signs, 0x09c + signs, [1, 5, 6]) })
    syntax "PLOP3.LUT {first}, {second}, {a}, {b}, {c}, {hex(first_table)}, {hex(second_table)}"
    means {
        let (x, y, z) = (a.read(), b.read(), c.read());
        if !second.is_true() { second.write(truth_table(second_table, x, y, z)); }
        first.write(truth_table(first_table, x, y, z));
    };

enum ShiftType { signed_pair ".S64", pair ".U64", signed_word ".S32", word ".U32" }

/// One word of `c:a`, shifted. The type sets the largest count, at which the count stops or, with `.W`, wraps.
instruction shf: twinned(
    d = twin_dest(), a = twin_a(), b = twin_b(), c = twin_c(),
    t = ShiftType(inst[73..75]), wraps = inst[75], right = inst[76], upper = inst[80],
)
    encoding twin_forms(0x019, 0x099, ALL_FORMS)
    syntax (if right { "SHF.R" } else { "SHF.L" }) ++ "{wraps:.W}{t}{upper:.HI} {d}, {a}, {b}, {c}"
    means {
        let is_pair = t in [.signed_pair, .pair];
        let shift = if wraps { b.read() & if is_pair { 63 } else { 31 } } else { b.read() };
        let shift_right = if t in [.signed_pair, .signed_word] { sar } else { shr };
        d.write(match (right, upper, is_pair) {
            (false, false, _) => a.read() << shift,
            (true, true, _) => shift_right(c.read(), shift),
            (false, true, true) => shifted_high(a.read(), c.read(), shift),
            (true, false, true) => low(shift_right(join(a.read(), c.read()), shift)),
            _ => {
                let within = if wraps { shift } else { umin(shift, u32(32)) };
                funnel_left(a.read(), c.read(), if right { 32 - within } else { within })
            },
        })
    };

// Each 4 bits of a selector pick one of the 8 bytes of two words. Their top bit picks only that byte's sign.

/// `count` bytes from the one that `pick` names on, or as many copies of its sign, at byte `place` of a word.
fn byte_run(words, pick, count, place) {
    let word = words[pick >> 2 & 1];
    let (from, to, bits) = (8 * (pick & 3), 8 * place, 8 * count);
    let mask = low_mask(bits) << to;
    if pick >= 8 { sar(word << 24 - from, 31) & mask }
    else if from == 0 && to + bits == 32 { word << to }
    else if to == 0 && from + bits == 32 { word >> from }
    else if to >= from { word << to - from & mask }
    else { word >> from - to & mask }
}

fn permute_known(words, selector) = match selector {
    0x8880 => sign_extend(words[0], 8),
    0x9910 => sign_extend(words[0], 16),
    0xbb32 => sar(words[0], 16),
    _ => {
        let mut runs = [];
        let mut first = 0;
        for last in 0..4 {
            let (pick, next) = (selector >> 4 * last & 15, selector >> 4 * last + 4 & 15);
            let continues = last < 3 && if pick >= 8 { next == pick } else { next == pick + 1 && next & 3 != 0 };
            if !continues {
                runs = runs ++ [byte_run(words, selector >> 4 * first & 15, last + 1 - first, first)];
                first = last + 1;
            }
        }
        fold(runs, or)
    },
};

fn permute_bytes(words, selector) =
    if is_const(selector) { permute_known(words, number(selector) & 0xffff) } else {
        from_fields(for i in 0..4 {
            let pick = selector >> 4 * i;
            let byte = select(pick[2], words[1], words[0]) >> 8 * (pick & 3);
            select(pick[3], sar(byte << 24, 31), byte)
        })
    };

enum PermuteMode {
    indexed "", forward ".F4E", backward ".B4E", replicate_byte ".RC8",
    clamp_left ".ECL", clamp_right ".ECR", replicate_half ".RC16",
}

/// The four selectors among which a mode chooses, the first lowest.
fn mode_selectors(mode) = match mode {
    .forward => 0x6543543243213210,
    .backward => 0x0123701267015670,
    .replicate_byte => 0x3333222211110000,
    .clamp_left => 0x3333322232113210,
    .clamp_right => 0x3210221011100000,
    .replicate_half => 0x3232101032321010,
};

instruction prmt: twinned(
    d = twin_dest(), a = twin_a(), b = twin_b(), c = twin_c(),
    mode = PermuteMode(if is_twin() { 0 } else { inst[72..75] }),
)
    encoding forms(0x016, ALL_FORMS) ++ forms(0x096, [1, 4])
    syntax "PRMT{mode} {d}, {a}, {b}, {c}"
    means {
        let selector = if mode == .indexed { b.read() } else { low(u64(mode_selectors(mode)) >> 16 * (b.read() & 3)) };
        d.write(permute_bytes([a.read(), c.read()], selector))
    };

fn bit_count(source, wraps) = if wraps { source.read() & 31 } else { source.read() };
fn ones_below(count) = (u32(1) << count) - 1;

/// `b` ones from bit `a` up.
instruction bmsk: twinned(d = twin_dest(), a = twin_a(), b = twin_b(), wraps = inst[75])
    encoding twin_forms(0x01b, 0x09b, WIDE_SECOND)
    syntax "BMSK{wraps:.W} {d}, {a}, {b}"
    means d.write(ones_below(bit_count(b, wraps)) << bit_count(a, wraps));

/// Extends the low `b` bits of `a`.
instruction sgxt: twinned(d = twin_dest(), a = twin_a(), b = twin_b(), unsigned = !inst[73], wraps = inst[75])
    encoding twin_forms(0x01a, 0x09a, WIDE_SECOND)
    syntax "SGXT{wraps:.W}{unsigned:.U32} {d}, {a}, {b}"
    means {
        let bits = bit_count(b, wraps);
        d.write(if unsigned { a.read() & ones_below(bits) } else { sign_extend(a.read(), umin(bits, u32(32))) })
    };

instruction brev: twinned(d = twin_dest(), b = twin_sole())
    encoding twin_forms(0x101, 0x0be, WIDE_SECOND)
    syntax "BREV {d}, {b}"
    means d.write(reverse_bits(b.read()));

operand invertible(source, inverted) {
    fn text() = "{inverted:~}{source}";
    fn read() = if inverted { !source.read() } else { source.read() };
}

instruction popc: twinned(d = twin_dest(), b = invertible(twin_sole(), wide_is_negated()))
    encoding twin_forms(0x109, 0x0bf, WIDE_SECOND)
    syntax "POPC {d}, {b}"
    means d.write(count_ones(b.read()));

/// The highest bit that is set or, in a negative number, clear; -1 if there is none. `.SH` counts from the top.
instruction flo: twinned(
    d = twin_dest(), found = twin_pred_dest_at(81), b = invertible(twin_sole(), wide_is_negated()),
    unsigned = !inst[73], from_top = inst[74],
)
    encoding twin_forms(0x100, 0x0bd, WIDE_SECOND)
    syntax "FLO{unsigned:.U32}{from_top:.SH} {d}, {found.with_comma()}{b}"
    means {
        let word = b.read();
        let significant = if unsigned { word } else { word ^ sar(word, 31) };
        let zeros = leading_zeros(significant);
        d.write(if from_top { select(significant == 0, u32(0xffffffff), zeros) } else { 31 - zeros });
        if !found.is_true() { found.write(significant != 0); }
    };
