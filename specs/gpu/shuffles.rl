// Values from other lanes, of any scalar or vector type. A result is unspecified if its source does not run the op.
// Most of these become a `shuffle` of each word, and a target recognises the pattern of its lanes.
dialect gpu;

/// A value as words, and back. A boolean or a narrow number takes a whole one.
fn lane_words(value) = flatten(for part in parts(value) {
    if type_of(part) == bool { [u32(part)] } else { to_words(part) }
});
fn from_lane_words(words, t) {
    let n = count(words) / count(t);
    packed(for i in 0..count(t) {
        if element(t) == bool { words[i] != 0 } else { from_words(words[i * n..i * n + n], element(t)) }
    })
}

fn from_lane(value, lane) = from_lane_words(for word in lane_words(value) { shuffle(word, lane) }, type_of(value));
/// As `from_lane`, but a lane keeps its own value where the source lies outside the wave.
fn from_lane_unless(is_outside, value, lane) = from_lane_words(for word in lane_words(value) {
    select(is_outside, word, shuffle(word, lane & kernel.wave_size - 1))
}, type_of(value));

/// `lane` must be within the wave.
op shuffle_indexed<T: any>(value: T, lane: u32) -> T convergent early means from_lane(value, lane);
op shuffle_xor<T: any>(value: T, mask: u32) -> T convergent early
    means from_lane(value, lane_id() ^ mask & kernel.wave_size - 1);
/// From `distance` lanes below, and above. A lane with no such neighbour keeps its own value.
op shuffle_up<T: any>(value: T, distance: u32) -> T convergent early
    means from_lane_unless(lane_id() < distance, value, lane_id() - distance);
op shuffle_down<T: any>(value: T, distance: u32) -> T convergent early means {
    let source = lane_id() + umin(distance, kernel.wave_size);
    from_lane_unless(source > kernel.wave_size - 1, value, source)
};
/// From `distance` lanes above, round the cluster.
op rotate_lanes<T: any>(value: T, distance: u32, const cluster: u8 = 0) -> T convergent early means {
    let size = cluster_size(cluster);
    from_lane(value, lane_id() & kernel.wave_size - size | lane_id() + distance & size - 1)
};

/// From one of the four lanes of this lane's quad.
op quad_broadcast<T: any>(value: T, index: u32) -> T convergent early
    means from_lane(value, lane_id() & kernel.wave_size - cluster_size(4) | index & cluster_size(4) - 1);

enum QuadSwap { horizontal = 1, vertical = 2, diagonal = 3 }

op quad_swap<T: any>(value: T, const direction: QuadSwap) -> T convergent early
    means shuffle_xor(value, number(direction));

/// `lane` must be within the wave, and the same in every lane.
op read_lane<T: any>(value: T, lane: u32) -> T convergent means from_lane(value, lane)
    forbidden !is_uniform_value(lane);
/// From the lowest lane that runs this.
op read_first<T: any>(value: T) -> T convergent means read_lane(value, first_running());

simplify read_constant_lane: read_lane(value, const lane) => from_lane(value, lane);
simplify read_lane_in_words: read_lane(value, lane) when type_of(value) != u32
    => from_lane_words(for word in lane_words(value) { read_lane(word, lane) }, type_of(value));
simplify read_first_in_words: read_first(value) when type_of(value) != u32
    => from_lane_words(for word in lane_words(value) { read_first(word) }, type_of(value));
simplify read_lane_before_mapping: read_lane(value: u32, lane) when !direct() => shuffle(value, lane);
simplify read_first_before_mapping: read_first(value: u32) when !direct() => shuffle(value, first_running());
/// Only the lane that meets the condition adds anything.
fallback read_lane_by_condition: read_lane(value: u32, lane) when host.subgroup_arithmetic && !host.subgroup_shuffle
    => scan(select(lane_id() == lane, value, 0), .or);

// Lane mapping wraps a source in the arithmetic of its slot or its partition. These bring its pattern back out.
simplify flip_within_subgroup: shuffle(value, (lane ^ const flipped) & const kept)
    => shuffle(value, lane & kept ^ flipped & kept);
simplify flip_within_partition: shuffle(value, lane_id() & const outer | lane_id() & const inner ^ const flipped)
    when outer & (inner | flipped) == 0 => shuffle(value, lane_id() & (outer | inner) ^ flipped);
simplify index_within_partition: shuffle(value, lane_id() & const outer | (lane_id() & const inner | index))
    => shuffle(value, lane_id() & (outer | inner) | index);
simplify own_lane: shuffle(value, lane_id()) => value;
