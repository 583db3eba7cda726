// Integer sums, products and comparisons.
dialect sass;

/// A source of a sum. Negating flips its bits and carries 1 in; in an extended sum (`.X`) it only flips them, since
/// the lower word has carried.
operand summand(source, negated, extended, signed_literal) {
    fn text() =
        (if !negated { "" } else if extended { "~" } else { "-" }) ++
        if signed_literal { source.signed_text() } else { "{source}" };
    /// `(value, subtracted)`, for a value made from the source.
    fn term_of(value) = if negated && extended { (!value, false) } else { (value, negated) };
    fn term(t = u32) = summand(source, negated, extended, signed_literal).term_of(source.read(t));
}

fn is_extended() = inst[74];
/// The wide slot's top bit negates it, unless an immediate fills the slot.
fn wide_is_negated() = !wide_is_immediate() && inst[63];
fn third_is_negated() = if wide_is_third() { wide_is_negated() } else { inst[75] };

fn without_nothing(list) = flatten(for x in list { if is_nothing(x) { [] } else { [x] } });

/// The sum of terms, each `(value, subtracted)`, and of carries.
fn total(terms, carries) {
    let t = type_of(terms[0][0]);
    let added = without_nothing(flatten(for (value, subtracted) in terms { if subtracted { [] } else { [value] } }));
    let all = added ++ for carry_in in without_nothing(carries) { t(carry_in) };
    let mut sum = if all == [] { t(0) } else { fold(all, add) };
    for (value, subtracted) in terms { if subtracted { sum = sum - value; } }
    sum
}

fn carry_out(a, b, carry_in) =
    if width(a) == 32 { carry(a, b, carry_in) } else { carry(high(a), high(b), carry(low(a), low(b), carry_in)) };

/// The carry out of each of the two-operand additions that make up such a sum.
fn carries_out(terms, carries) {
    let t = type_of(terms[0][0]);
    let values = without_nothing(for (value, subtracted) in terms { if subtracted { !value } else { value } });
    let carries_in = without_nothing((for (_, subtracted) in terms { subtracted }) ++ carries);
    let value = (values ++ [t(0), t(0), t(0)])[0..3];
    let carry_in = (carries_in ++ [false, false])[0..2];
    let first = carry_out(value[0], value[1], carry_in[0]);
    if count(values) <= 2 && count(carries_in) <= 1 { [first] }
    else { [first, carry_out(value[0] + value[1] + t(carry_in[0]), value[2], carry_in[1])] }
}

/// Writes a sum of two terms and its carry.
fn write_sum(d, carry_dest, terms, carries) {
    let sum = total(terms, carries);
    if !carry_dest.is_true() { carry_dest.write(carries_out(terms, carries)[0]); }
    d.write(sum);
}

fn carries_in(extended, predicates) = if extended { for p in predicates { p.read() } } else { [] };

fn first_summand(signed_literal) =
    if inst[72] && wide_is_negated() && !wide_is_third() { fail("the first two sources cannot both be negated") }
    else { summand(twin_a(), inst[72], is_extended(), signed_literal) };
fn second_summand(signed_literal) =
    summand(twin_b(), !wide_is_third() && wide_is_negated(), is_extended(), signed_literal);
fn third_summand() = summand(twin_c(), third_is_negated(), is_extended(), true);

/// A sum of three can carry twice: `once` says that it carried, and `twice` that it did so twice.
instruction iadd3: twinned(
    d = twin_dest(), once = twin_pred_dest_at(81), twice = twin_pred_dest_at(84),
    a = first_summand(true), b = second_summand(true), c = third_summand(),
    extended = is_extended(), p = twin_pred_at(87), q = twin_pred_at(77),
)
    encoding twin_forms(0x010, 0x090, WIDE_SECOND)
    syntax "IADD3{extended:.X} {d}, {once.with_comma()}{twice.with_comma()}{a}, {b}, {c}" ++
        if extended { ", {p}, {q}" } else { "" }
    means {
        let terms = [a.term(), b.term(), c.term()];
        let carries = carries_in(extended, [p, q]);
        d.write(total(terms, carries));
        if !once.is_true() || !twice.is_true() {
            let out = carries_out(terms, carries);
            write_both(once, fold(out, or), twice, count(out) == 2 && out[0] & out[1]);
        }
    };

instruction uiadd3_64: uniform(
    d = ureg_at(16), a = first_summand(true), b = second_summand(true), c = third_summand(),
    literal = wide_is_immediate(), _carries_in = inst[77..81] | inst[87..91],
)
    encoding forms(0x097, [1, 4]) when !is_extended() && inst[81..87] == 0x3f
    syntax "UIADD3.64 {d}, {a}, {b}, {c}"
    means {
        let second = if literal { (sext(b.term()[0], u64), false) } else { b.term(u64) };
        d.write(total([a.term(u64), second, c.term(u64)], []))
    };

/// The top word of `high:low << shift`.
fn funnel_left(low, high, shift) =
    if is_nothing(high) { low >> 32 - shift } else if is_nothing(low) { high << shift }
    else { high << shift | low >> 32 - shift };

/// Adds `b` to one word of `c:a << shift`. With `.SX32` the sign of `a` stands in for `c`.
instruction lea: twinned(
    d = twin_dest(), carry_dest = twin_pred_dest_at(81), a = twin_a(), scaled = first_summand(false),
    b = second_summand(false), c = twin_c(), shift = inst[75..80],
    upper = inst[80], sign_extends = upper && !wide_is_third() && inst[73],
    extended = is_extended(), p = twin_pred_at(87), _no_upper = if !upper || sign_extends { unused(c) },
)
    encoding twin_forms(0x011, 0x091, [1, 2, 4, 5, 6]) when upper || !wide_is_third()
    syntax "LEA{upper:.HI}{extended:.X}{sign_extends:.SX32} {d}, {carry_dest.with_comma()}{scaled}, {b}, " ++
        (if upper && !sign_extends { "{c}, " } else { "" }) ++ hex(shift) ++ if extended { ", {p}" } else { "" }
    means {
        let word = if !upper { a.read() << shift }
            // The upper half of a 64-bit sum, in the shape from which rules recover that sum.
            else if extended && sign_extends { high(sext(a.read(), u64) << shift) }
            else if extended { shifted_high(a.read(), c.read(), shift) }
            else if sign_extends { sar(a.read(), 32 - shift) }
            else { funnel_left(a.read(), c.read(), shift) };
        write_sum(d, carry_dest, [scaled.term_of(word), b.term()], carries_in(extended, [p]))
    };

/// The vendor's syntax names the multiplies that compilers use as moves, additions and shifts.
fn multiply_alias() {
    let literal = if form() == 4 { inst[32..64] } else { -1 };
    let by_zero = inst[24..32] == 255 || match form() {
        1 => inst[32..40] == 255,
        2 | 3 => inst[64..72] == 255,
        _ => literal == 0,
    };
    let adds_nothing = form() == 4 && inst[64..72] == 255;
    if is_twin() || is_extended() || form() >= 6 { "" }
    else if by_zero || literal == 1 && adds_nothing { ".MOV" }
    else if literal == 1 { ".IADD" }
    else if adds_nothing && literal & literal - 1 == 0 && !(literal in [1 << 16, 1 << 31]) { ".SHL" }
    else { "" }
}

fn product(a, b) =
    if is_nothing(a) || is_nothing(b) { zero(type_of(a)) } else if is_const(b) && number(b) == 1 { a } else { a * b };

instruction imad: twinned(
    d = twin_dest(), a = twin_a(), b = twin_b(), c = third_summand(), unsigned = !inst[73],
    extended = is_extended(), p = twin_pred_at(87), alias = multiply_alias(), _no_carry = no_predicate_at(81),
)
    encoding twin_forms(0x024, 0x0a4, ALL_FORMS)
    syntax "IMAD{alias}{unsigned:.U32}{extended:.X} {d}, {a}, {b.signed_text()}, {c}" ++
        if extended { ", {p}" } else { "" }
    means d.write(total([(product(a.read(), b.read()), false), c.term()], carries_in(extended, [p])));

fn widen(x, unsigned) = if unsigned { u64(x) } else { sext(x, u64) };

/// The whole product plus a pair of registers. `.HI` keeps the upper word of that.
instruction imad_wide: twinned(
    d = twin_dest(), carry_dest = twin_pred_dest_at(81), a = twin_a(), b = twin_b(), c = third_summand(),
    unsigned = !inst[73], upper = inst[1], extended = is_extended(), p = twin_pred_at(87),
)
    encoding twin_forms(0x025, 0x0a5, [1, 3, 4, 5, 6, 7]) ++ forms(0x027, [1, 3, 4, 5, 6, 7])
    syntax "IMAD" ++ (if upper { ".HI" } else { ".WIDE" }) ++
        "{unsigned:.U32}{extended:.X} {d}, {carry_dest.with_comma()}{a}, {b.signed_text()}, {c}" ++
        if extended { ", {p}" } else { "" }
    means {
        let terms = [(product(widen(a.read(), unsigned), widen(b.read(), unsigned)), false), c.term(u64)];
        let carries = carries_in(extended, [p]);
        let sum = total(terms, carries);
        if !carry_dest.is_true() { carry_dest.write(carries_out(terms, carries)[0]); }
        d.write(if upper { high(sum) } else { sum });
    };

enum Ordering {
    never ".F", less ".LT", equal ".EQ", at_most ".LE", greater ".GT", unequal ".NE", at_least ".GE", always ".T",
}
enum Joining { both ".AND", either ".OR", one_of ".XOR" }

fn is_less(a, b, unsigned) = if unsigned { a < b } else { slt(a, b) };

fn is_ordered(ordering, a, b, unsigned) = match ordering {
    .never => false,
    .less => is_less(a, b, unsigned),
    .equal => a == b,
    .at_most => !is_less(b, a, unsigned),
    .greater => is_less(b, a, unsigned),
    .unequal => a != b,
    .at_least => !is_less(a, b, unsigned),
    .always => true,
};

fn joined(joining, x, p) = match joining {
    .both => if is_const(p) { p && x } else { x & p },
    .either => x | p,
    .one_of => x ^ p,
};

/// With `.EX` these are the upper words of two numbers, and `lower` is the outcome for the words below.
instruction isetp: twinned(
    yes = twin_pred_dest_at(81), no = twin_pred_dest_at(84), a = twin_a(), b = twin_b(), p = twin_pred_at(87),
    ordering = Ordering(inst[76..79]), unsigned = !inst[73], joining = Joining(inst[74..76]),
    extended = inst[72], lower = twin_pred_at(68),
)
    encoding twin_forms(0x00c, 0x08c, WIDE_SECOND)
    syntax "ISETP{ordering}{unsigned:.U32}{joining}{extended:.EX} {yes}, {no}, {a}, {b.signed_text()}, {p}" ++
        if extended { ", {lower}" } else { "" }
    means {
        let (x, y, other) = (a.read(), b.read(), p.read());
        let alone = is_ordered(ordering, x, y, unsigned);
        let chained = extended && !(ordering in [.never, .always]);
        let outcome = if chained { select(x == y, lower.read(), alone) } else { alone };
        if !no.is_true() { no.write(joined(joining, !outcome, other)); }
        yes.write(joined(joining, outcome, other));
    };

fn integer_abs(x) = smax(x, 0 - x);

instruction iabs: guarded(d = dest(), b = source_b())
    encoding forms(0x013, WIDE_SECOND)
    syntax "IABS {d}, {b.signed_text()}"
    means d.write(integer_abs(b.read()));

/// The minimum where `smaller` holds, and the maximum elsewhere.
fn extreme(a, b, smaller, unsigned) =
    if smaller { if unsigned { umin(a, b) } else { smin(a, b) } } else if unsigned { umax(a, b) } else { smax(a, b) };

instruction imnmx: guarded(d = dest(), a = source_a(), b = source_b(), smaller = pred_at(87), unsigned = !inst[73])
    encoding forms(0x017, WIDE_SECOND)
    syntax "IMNMX{unsigned:.U32} {d}, {a}, {b.signed_text()}, {smaller}"
    means d.write(extreme(a.read(), b.read(), smaller.read(), unsigned));
