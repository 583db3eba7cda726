// Each op is a case. `x` is random, `y` is below 4, and `u` is random but the same in every lane of a wave.
dialect cases;

fn record(row, values) = frame::record(row, values);
fn last() = kernel.wave_size - 1;
fn set_types() = [u32, u64, vector(u32, 4)];
fn wide(x) = join(x, x * x);
fn any_set(x) = pack([x, x * 3, x * 5, x * 7]);
/// A set that is often empty, or has lanes only in a later word.
fn sparse_set(x, y) = pack(for i in 0..4 { select(x[i] && y != 0, x * (2 * i + 1), 0) });
/// One value of each kind that a move splits differently.
fn kinds(x) = [x, wide(x), x[9], u16(x), x as f32, pack([x, !x])];

/// Zero if `value` is unspecified, because its source does not run the case.
fn from(source, value) = select(holds_lane(mask_words(true), source & last()), value, zero(type_of(value)));
fn or_own(is_outside, source) = select(is_outside, lane_id(), source);
fn rotated(distance, size) = lane_id() & -size | lane_id() + distance & size - 1;

fn scans(value, reductions, extent, cluster = 0) =
    for reduction in reductions { scan(value, reduction, extent, cluster) };
const BITWISE = [.and, .or, .xor];
const EVERY = [.add, .and, .or, .xor, .umin, .umax, .smin, .smax];
/// Words that a chain of `and` or `or` does not soon saturate.
fn few_bits(x) = select(x[8], u32(1) << (x & 31), 0);

/// The lanes below this one, as SASS and AMD count them.
fn sass_below() = (u32(1) << lane_id()) - 1;
fn amd_below(count) = !(!u32(0) << count);
fn sass_first(lanes) = select(reverse_bits(lanes) == 0, !u32(0), leading_zeros(reverse_bits(lanes)));

// Sets.

op ballots(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for t in set_types() { wave_ballot(x[0], t) });
op masks(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for relation in [.equal, .below, .up_to, .above, .from] { lane_mask(relation, vector(u32, 4)) });
op narrow_masks(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [lane_mask(.equal, u32), lane_mask(.from, u64), lane_mask(.below, u32)]);
op inverse_ballots(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [inverse_ballot(u), inverse_ballot(wide(u)), inverse_ballot(any_set(u))]);
op ballots_undone(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for t in set_types() { inverse_ballot(wave_ballot(x[0], t)) });
op members(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [has_lane(any_set(x), x >> 8 & last()), has_lane(wide(x), u & last())]);
op counts(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for extent in [.whole, .inclusive, .exclusive] { count_lanes(any_set(x), extent) });
op finds(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [first_lane(sparse_set(x, y)), last_lane(sparse_set(x, y)), first_lane(y), last_lane(wide(x))]);

// Votes.

op elections(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [elect()]);
op votes(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [any_lane(y == 1), every_lane(y[0]), !any_lane(y[1]), every_lane(y != 2)]);
op quad_votes(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [quad_any(x[0]), quad_every(x[1])]);
op equal_integers(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [all_equal(y), all_equal(y[0]), all_equal(join(u, y)), all_equal(pack([u, y])), all_equal(u16(y))]);
op equal_floats(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [all_equal((y << 30) as f32), all_equal((x & 1 << 31) as f32), all_equal((0x7f7fffff + y) as f32)]);
op equal_nans(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [all_equal((u | 0x7fc00000) as f32)]);
op matches(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [matching_lanes(y, vector(u32, 4)), matching_lanes(join(x & 1, y), u64)]);

// Moves.

op first_reads(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for value in kinds(x) { read_first(value) });
op lane_reads(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for value in kinds(x) { from(u, read_lane(value, u & last())) });
op constant_lane_reads(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [from(u32(2), read_lane(wide(x), 2)), from(u32(last()), read_lane(x, last()))]);
op conditional_reads(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [select(any_lane(y == 1), first_where(x, y == 1), 0)]);
op indexed_shuffles(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for value in kinds(x)[1..4] { from(x >> 4, shuffle_indexed(value, x >> 4 & last())) });
op xor_shuffles(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for mask in [u32(1), u32(last()), y] { from(lane_id() ^ mask, shuffle_xor(x, mask)) });
op shuffles_up(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for n in [u32(1), u32(3), y] { from(or_own(lane_id() < n, lane_id() - n), shuffle_up(x, n)) });
op shuffles_down(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for n in [u32(1), y] { from(or_own(lane_id() + n > last(), lane_id() + n), shuffle_down(x, n)) });
op shuffles_past_the_end(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [shuffle_up(x, 200), shuffle_down(x, 0xffffffff), shuffle_xor(x, 0)]);
op rotations(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for n in [u32(3), u] { from(rotated(n, kernel.wave_size), rotate_lanes(x, n)) });
op cluster_rotations(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for size in [2, 4] { from(rotated(3, size), rotate_lanes(x, 3, size)) });
op quad_broadcasts(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for i in [u32(0), u32(3), y] { from(lane_id() & !3 | i, quad_broadcast(x, i)) });
op quad_swaps(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for way in 1..4 { from(lane_id() ^ way, quad_swap(x, QuadSwap(way))) });

// Scans.

op reductions(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    scans(x, EVERY, .whole));
op bitwise_reductions(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [scan(few_bits(x), .or), scan(!few_bits(x), .and)]);
op inclusive_scans(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    scans(x, [.add, .and, .smin], .inclusive));
op exclusive_scans(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    scans(x, EVERY, .exclusive));
op cluster_reductions(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for cluster in [1, 2, 4, 32, 64] { scan(x, .add, .whole, cluster) });
op cluster_scans(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [scan(x, .add, .inclusive, 4), scan(x, .umax, .exclusive, 32)]);
op wide_scans(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    scans(wide(x), [.add, .smin, .xor], .exclusive) ++ [scan(wide(x), .add, .whole, 4)]);
op other_scans(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [scan(pack([x, y]), .add), scan(u16(x), .smax, .inclusive)]);
op boolean_scans(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    flatten(for extent in [.whole, .inclusive, .exclusive] { scans(y[0], BITWISE, extent) }));
op boolean_clusters(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    flatten(for cluster in [2, 32, 64] { scans(y[0], BITWISE, .whole, cluster) }));
op group_reductions(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    if kernel.wave_size > 64 { [] } else { [reduce(x, !u64(0), .add), reduce(x, matching_lanes(y, u64), .umin)] });

// Guests' idioms. They know at most 64 lanes, and mostly 32.

op ranks(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [count_ones(ballot(x[0]) & sass_below()), count_ones(ballot(x[1]) & amd_below(lane_id()))]);
op wide_ranks(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    for (active, votes) in [(y == 1, x[0]), (y != 2, x[1])] {
        let first = select(active, count_ones(ballot(votes) & amd_below(umin(lane_id(), 32))), x);
        select(active, first + count_ones(ballot(votes, 1) & amd_below(umax(lane_id(), 32) - 32)), x)
    });
op leaders_by_rank(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [count_ones(ballot(true) & sass_below()) == 0]);
op leaders_by_index(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [lane_id() == lowest_lane(ballot(true))]);
op reads_of_leaders(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [select(ballot(true) != 0, shuffle(x, lowest_lane(ballot(true))), 0)]);
op reads_of_voters(row: u64, x: u32, y: u32, u: u32) writes early means record(row,
    [select(ballot(x[0]) != 0, shuffle(x, sass_first(ballot(x[0])) & last()), 0)]);
