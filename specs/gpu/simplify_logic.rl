// Selections, booleans, comparisons, casts and vectors. The engine folds constants, puts a constant on the right
// of a commutative op, and replaces a value whose facts leave it one possibility.
dialect gpu;

simplify select_same: select(_, x, x) => x;
simplify select_negated: select(!c, yes, no) => select(c, no, yes);
// Runs of instructions under one predicate leave these.
simplify select_again_yes: select(c, select(c, yes, _), no) => select(c, yes, no);
simplify select_again_no: select(c, yes, select(c, _, no)) => select(c, yes, no);
simplify select_true: select(c, true, no) => c | no;
simplify select_false: select(c, false, no) => !c & no;
simplify select_else_true: select(c, yes, true) => !c | yes;
simplify select_else_false: select(c, yes, false) => c & yes;
/// A boolean that was stored as a number and is tested again.
simplify compare_selected: select(c, const yes, const no) == const x => select(c, yes == x, no == x);
simplify cast_selected: bitcast(select(c, bitcast(yes, _), no), t) when type_of(yes) == t => select(c, yes, no as t);
simplify cast_selected_no: bitcast(select(c, yes, bitcast(no, _)), t) when type_of(no) == t => select(c, yes as t, no);

simplify not_not: !!x => x;
simplify and_self: x & x => x;
simplify or_self: x | x => x;
simplify xor_self: x ^ x => zero(type_of(x));
simplify and_opposite: x & !x => zero(type_of(x));
simplify or_opposite: x | !x => !zero(type_of(x));
simplify and_again: (x & y) & x => x & y;
simplify and_against: ((x: bool) & _) & !x => false;
simplify or_cases: (x & y) | (x & !y) => x;
simplify xor_true: x ^ true => !x;
simplify xor_ones: (x: int) ^ -1 => !x;
simplify xor_again: (x ^ y) ^ y => x;
/// Truth tables leave this, and NVIDIA's driver may get it wrong within a selection.
simplify xor_with_part: (x: bool) ^ x & y => x & !y;
simplify equal_booleans: (x: bool) == y => !(x ^ y);

simplify equal_self: x == x => true;
simplify under_self: x < x => false;
simplify less_self: slt(x, x) => false;
simplify equal_offset: x + const a == const b => x == b - a;
simplify equal_flipped: x ^ y == 0 => x == y;

fn min_sign(x) = 1 << width(x) - 1;
simplify umin_known: umin(a, b) when at_most(a) <= at_least(b) => a;
simplify umax_known: umax(a, b) when at_most(a) <= at_least(b) => b;
simplify smin_positive: smin(a, b) when (at_most(a) | at_most(b)) & min_sign(a) == 0 => umin(a, b);
simplify smax_positive: smax(a, b) when (at_most(a) | at_most(b)) & min_sign(a) == 0 => umax(a, b);

simplify cast_twice: bitcast(bitcast(x, _), t) => x as t;
simplify widen_twice: zext(zext(x, _), t) => zext(x, t);
simplify narrow_twice: trunc(trunc(x, _), t) => trunc(x, t);
simplify narrow_widened: trunc(zext(x, _), t) => t(x);
simplify narrow_sign_extended: trunc(sext(x, _), t) => if width(t) > width(x) { sext(x, t) } else { t(x) };
simplify widen_narrowed: zext(trunc(x, narrow), t) when type_of(x) == t => x & low_mask(width(narrow));
simplify widen_positive: sext(x, t) when at_most(x) & min_sign(x) == 0 => zext(x, t);

simplify extract_packed: extract(pack(parts), index) => parts[index];
simplify repack_two: pack([extract(x, 0), extract(x, 1)]) when count(x) == 2 => x;
simplify repack_four: pack([extract(x, 0), extract(x, 1), extract(x, 2), extract(x, 3)]) when count(x) == 4 => x;
