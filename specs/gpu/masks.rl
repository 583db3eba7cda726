// Masks: words that are the same in every lane, and have a bit for each. A wave of 32 lanes gives its one word twice.
// The pass `recover-masks` turns them into a boolean in each lane.
dialect gpu;

op lane_bit(low: u32, high: u32) -> bool varying early
    means (if lane_id() < 32 { low } else { high })[lane_id() & 31];
op any_bit(low: u32, high: u32) -> bool early means low | high != 0;
/// Whether `condition` holds in any lane that runs this. A guest that knows the answer is `certain`, and asks only so
/// that `recover-branches` tries the condition.
op any_lane(condition: bool, const certain: bool = false) -> bool convergent early
    means fold(mask_words(condition), or) != 0
    undefined certain && no_lanes(mask_words(condition));

fn mask_words(condition) = for word in 0..(kernel.wave_size + 31) / 32 { ballot(condition, word) };

simplify no_lane_bit: lane_bit(0, 0) => false;
simplify every_lane_bit: lane_bit(-1, -1) => true;
simplify any_of_constant: any_lane(const condition) => condition;
simplify ballot_of_none: ballot(false, _) => 0;
simplify certain_lane: any_lane(_, true) => true;
