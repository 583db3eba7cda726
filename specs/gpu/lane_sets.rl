// Sets of lanes. As an operand or a result, a set is a `u32`, a `u64` or a vector of `u32` with a bit for each lane;
// bits past the wave are ignored. Definitions work on a list of words, one for every 32 lanes.
dialect gpu;

fn wave_words() = 0..(kernel.wave_size + 31) / 32;
/// The bits of a word that stand for lanes.
fn full_word() = u32(low_mask(if kernel.wave_size < 32 { kernel.wave_size } else { 32 }));

fn padded_words(words, n) = for i in 0..n { if i < count(words) { words[i] } else { u32(0) } };
fn set_of(words, t) = from_words(padded_words(words, word_count(t)), t);
fn words_of(set) =
    if element(set) != u32 && type_of(set) != u64 { fail("a set of lanes is a u32, a u64 or a vector of u32") }
    else { for word in padded_words(to_words(set), count(wave_words())) { word & full_word() } };

fn shared_words(a, b) = for i in wave_words() { a[i] & b[i] };
fn no_lanes(words) = fold(words, or) == 0;
fn lanes_in(words) = fold(for word in words { count_ones(word) }, add);

/// The word that has a lane's bit.
fn word_with(words, lane) {
    let mut found = words[0];
    for i in 1..count(words) { found = select(lane >> 5 == i, words[i], found); }
    found
}
fn holds_lane(words, lane) = word_with(words, lane)[lane & 31];

/// The index of the lowest bit that is set. All ones for zero.
op lowest_one(x: u32) -> u32 means 31 - leading_zeros(x & 0 - x);

/// SASS reverses the word and finds its leading one.
simplify lowest_by_reversal: select(reverse_bits(x) == 0, -1, leading_zeros(reverse_bits(x))) => lowest_one(x);
/// AMD counts the two words of a mask in two masked instructions.
simplify masked_counts: select(c, select(c, count_ones(a), _) + count_ones(b), old)
    => select(c, count_ones(a) + count_ones(b), old);
simplify counts_masked_off: select(c, old, select(c, _, count_ones(a)) + count_ones(b))
    => select(c, old, count_ones(a) + count_ones(b));

// All ones, for a word without lanes, survives the `|` and loses the comparison.
fn first_in(words) = fold(for i in 0..count(words) { lowest_one(words[i]) | 32 * i }, umin);
fn last_in(words) = fold(for i in 0..count(words) { 31 - leading_zeros(words[i]) | 32 * i }, smax);
/// The lowest lane of a set that is not empty.
fn lowest_lane(lanes) = first_in(to_words(lanes)) & kernel.wave_size - 1;

/// The lanes under `end`, which is at most the wave's size.
fn words_under(end) = for i in wave_words() { (u32(1) << umax(end, 32 * i) - 32 * i) - 1 };

/// The lanes of this one's cluster.
fn cluster_words(size) = for i in wave_words() {
    let first = lane_id() & -size;
    if size == kernel.wave_size { full_word() }
    else if size >= 32 { select(first == 32 * i & -size, !u32(0), 0) }
    else { u32(low_mask(size)) << first - 32 * i }
};

/// The lanes that run this and where `condition` holds.
op wave_ballot(condition: bool, const t: type) -> t convergent early means set_of(mask_words(condition), t);

/// How other lanes' indices compare with this one's.
enum LaneRelation { equal, below, up_to, above, from }

fn related_words(relation) = match relation {
    .equal => for i in wave_words() { u32(1) << lane_id() - 32 * i },
    .below => words_under(lane_id()),
    .up_to => words_under(lane_id() + 1),
    .above => for word in related_words(.up_to) { !word & full_word() },
    .from => for word in related_words(.below) { !word & full_word() },
};

/// The lanes of the wave, whether they run or not, that are so related to this one.
op lane_mask(const relation: LaneRelation, const t: type) -> t convergent varying
    means set_of(related_words(relation), t);

/// Whether this lane is in a set, which must be the same in every lane.
op inverse_ballot(set: any) -> bool convergent varying means holds_lane(words_of(set), lane_id())
    forbidden !is_uniform_value(set);
/// Whether a set has a lane, which must be within the wave.
op has_lane(set: any, lane: u32) -> bool convergent means holds_lane(words_of(set), lane)
    undefined lane >= kernel.wave_size;

/// The lanes that a count or a scan covers: all of them, those up to this one, or those below it.
enum Extent { whole, inclusive, exclusive }

fn within_extent(words, extent) = match extent {
    .whole => words,
    .inclusive => shared_words(words, related_words(.up_to)),
    .exclusive => shared_words(words, related_words(.below)),
};

op count_lanes(set: any, const extent: Extent = .whole) -> u32 convergent varying
    means lanes_in(within_extent(words_of(set), extent));

/// The lowest and the highest lane of a set. All ones if it is empty.
op first_lane(set: any) -> u32 convergent means first_in(words_of(set));
op last_lane(set: any) -> u32 convergent means last_in(words_of(set));

// A `means` is a last resort. As rules, these compete with the host's instructions on cost.
lower mask_by_shifts: lane_mask(relation, t) => set_of(related_words(relation), t);
lower inverse_ballot_by_index: inverse_ballot(set) => has_lane(set, lane_id());
lower first_by_words: first_lane(set) => first_in(words_of(set));
lower last_by_words: last_lane(set) => last_in(words_of(set));
lower count_by_words: count_lanes(set, extent) => lanes_in(within_extent(words_of(set), extent));

// A ballot is undone by its inverse, in whichever type holds the whole wave.
simplify inverse_of_ballot: inverse_ballot(wave_ballot(condition, t)) when width(t) >= kernel.wave_size => condition;

simplify mask_before_mapping: lane_mask(relation, t) when !direct() => set_of(related_words(relation), t);
simplify inverse_before_mapping: inverse_ballot(set) when !direct() => has_lane(set, lane_id());
simplify has_lane_before_mapping: has_lane(set, lane) when !direct() => holds_lane(words_of(set), lane);
simplify first_before_mapping: first_lane(set) when !direct() => first_in(words_of(set));
simplify last_before_mapping: last_lane(set) when !direct() => last_in(words_of(set));
simplify count_before_mapping: count_lanes(set, extent) when !direct()
    => lanes_in(within_extent(words_of(set), extent));
