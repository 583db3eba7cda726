// Questions that the lanes of a wave answer together. `any_lane` is in masks.rl.
dialect gpu;

/// Whether `condition` holds in every lane that runs this.
op every_lane(condition: bool) -> bool convergent early means !any_lane(!condition);

/// The same for the four lanes of a quad.
op quad_any(condition: bool) -> bool convergent varying early means scan(condition, .or, .whole, 4);
op quad_every(condition: bool) -> bool convergent varying early means scan(condition, .and, .whole, 4);

fn first_running() = first_in(mask_words(true)) & kernel.wave_size - 1;

/// True in the lowest lane that runs this, and in no other.
op elect() -> bool convergent varying means lane_id() == first_running();

simplify elect_before_mapping: elect() when !direct() => lane_id() == first_running();
lower elect_by_ballot: elect() => lane_id() == first_running();
/// From the highest bit of the index down, lanes that have the bit set give way to any that have not.
lower elect_by_votes: elect() when host.subgroup_vote => {
    let mut stands = true;
    for distance in distances_within(kernel.wave_size) {
        let is_lower = lane_id() & kernel.wave_size / 2 / distance == 0;
        stands = stands & (is_lower | !any_lane(stands & is_lower));
    }
    stands
};

/// Floats compare as numbers: zeros of either sign are equal, and a NaN is equal to nothing.
fn same_value(a, b) = fold(for i in 0..count(a) {
    let (x, y) = (parts(a)[i], parts(b)[i]);
    if is_float(x) { feq(x, y) } else { x == y }
}, and);

fn is_uniform_value(value) = every_lane(same_value(value, from_lane(value, first_running())));

/// Whether every lane that runs this holds the same value.
op all_equal(value: any) -> bool convergent means equals_first(value);
fn equals_first(value) = every_lane(same_value(value, read_first(value)));

simplify equal_by_votes: all_equal(value: bool) when !(direct() && host.subgroup_vote)
    => !any_lane(value) | every_lane(value);
simplify equal_before_mapping: all_equal(value) when !direct() => equals_first(value);
lower equal_in_words: all_equal(value)
    when host.subgroup_vote && !is_float(value) && (count(value) > 1 || width(value) == 64)
    => fold(for part in if count(value) > 1 { parts(value) } else { to_words(value) } { all_equal(part) }, and);

/// The lanes that run this and hold the same value as this one.
op matching_lanes(value: int, const t: type) -> t convergent varying means set_of(peer_words(value), t);

simplify match_before_mapping: matching_lanes(value, t) when !direct() => set_of(peer_words(value), t);

/// Each turn settles the lanes of one value.
fn peer_words(value) {
    let found = loop state = [true] ++ for _ in wave_words() { u32(0) } {
        let is_next = value == read_lane(value, first_in(mask_words(state[0])) & kernel.wave_size - 1);
        let (waits, peers) = (state[0] & !is_next, mask_words(is_next));
        (any_lane(waits), [waits] ++ for i in wave_words() { select(is_next, peers[i], state[i + 1]) })
    };
    found[1..count(found)]
}
