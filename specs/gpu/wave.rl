// Ops between the lanes of a wave. The lanes that take part are those that run the op's region.
// Lane mapping knows only `ballot` and `shuffle`: any other convergent op is `early`, or is made by a rule
// whose guard is `direct()`.
dialect gpu;

/// Whether a guest wave is exactly one subgroup of the host.
fn direct() = host.subgroup_size == kernel.wave_size
    && (kernel.block == [] || kernel.most_threads <= host.workgroup_invocations);

/// A bit for each of the 32 lanes from `32 * word` that runs this and where `condition` holds.
op ballot(condition: bool, const word: u8 = 0) -> u32 primitive convergent cost 2;
/// `value` in another lane. Unspecified if that lane does not run this; `lane` must be within the wave.
op shuffle(value: u32, lane: u32) -> u32 primitive convergent cost 2;

// A set of lanes is an integer with a bit for each, of at least 32 bits.

fn lane_set() = if kernel.wave_size > 32 { u64 } else { u32 };
fn all_lanes() = if kernel.wave_size == 64 { !u64(0) } else { u32(low_mask(kernel.wave_size)) };
fn lanes_where(condition) =
    if kernel.wave_size > 32 { join(ballot(condition), ballot(condition, 1)) } else { ballot(condition) };
/// The lowest lane of a set that is not empty.
fn lowest_lane(lanes) = width(lanes) - 1 - leading_zeros(lanes & 0 - lanes) & kernel.wave_size - 1;

/// A shuffle of 32 or 64 bits.
fn from_lane(value, lane) =
    if width(value) == 64 { join(shuffle(low(bits(value)), lane), shuffle(high(bits(value)), lane)) as type_of(value) }
    else { shuffle(bits(value), lane) as type_of(value) };

/// The lanes that run this and hold the same value as this one.
op matching_lanes(value: int, const t: type) -> t convergent early means {
    let matches = for lane in 0..kernel.wave_size { t(from_lane(value, u32(lane)) == value) << lane };
    fold(matches, or) & lanes_where(true)
};

enum Reduction { add, and, or, xor, umin, umax, smin, smax }

fn reducer(reduction) = match reduction {
    .add => add, .and => and, .or => or, .xor => xor, .umin => umin, .umax => umax, .smin => smin, .smax => smax,
};

/// The value that leaves a reduction unchanged.
fn neutral(reduction) = u32(match reduction {
    .and | .umin => 0xffffffff,
    .smin => 0x7fffffff,
    .smax => 0x80000000,
    _ => 0,
});

/// A butterfly that tolerates absent lanes. After each step all of `lanes` within an aligned block hold the block's
/// total, so any one of them can speak for it.
fn reduce_by_shuffles(value, lanes, reduction) {
    let mut total = value;
    for size in [1, 2, 4, 8, 16, 32] {
        if size < kernel.wave_size {
            let other_block = (lane_id() ^ size) & -size;
            let present = lanes >> other_block & low_mask(size);
            let theirs = shuffle(total, other_block | lowest_lane(present) & size - 1);
            if present != 0 { total = reducer(reduction)(total, theirs); }
        }
    }
    total
}

/// Combines `value` over the lanes of `group` that run this. Groups must be equal or disjoint, and hold their lane.
op reduce(value: u32, group: int, const reduction: Reduction) -> u32 convergent early
    means reduce_by_shuffles(value, group & lanes_where(true), reduction);

/// Combines `value` over the lanes that run this, as one instruction of the host.
op subgroup_reduce(value: u32, const reduction: Reduction) -> u32 convergent cost 4
    means reduce_by_shuffles(value, lanes_where(true), reduction);

lower native_reduce: reduce(value, const group, reduction)
    when direct() && host.subgroup_arithmetic && group == all_lanes()
    => subgroup_reduce(value, reduction);
