// One lane of a wave whose lanes all run.
dialect gpu;

/// `old`, but `value` in one lane. Both `value` and `lane` must be the same in every lane.
op with_lane(old: u32, value: u32, lane: u32) -> u32 varying early means select(lane_id() == lane, value, old)
    undefined !is_uniform_value(value) || !is_uniform_value(lane);

/// `value` in the first lane where `condition` holds, or in lane 0 if there is none.
op first_where(value: u32, condition: bool) -> u32 convergent early means {
    let first = first_in(mask_words(condition));
    read_lane(value, smax(first, 0) & kernel.wave_size - 1)
} undefined lanes_in(mask_words(true)) != kernel.wave_size;

simplify shuffle_constant: shuffle(const value, _) => value;
simplify first_of_constant: first_where(const value, _) => value;
simplify first_of_all: first_where(value, const _condition) => shuffle(value, 0);

// Compilers spill scalars to the lanes of one register. Passing two at a step keeps 64 within the depth of rules.
simplify written_lane: shuffle(with_lane(_, value, lane), lane) => value;
simplify written_then_read: read_lane(with_lane(_, value, lane), lane) => value;
simplify past_two_lanes: shuffle(with_lane(with_lane(old, _, const a), _, const b), const lane)
    when a != lane && b != lane => shuffle(old, lane);
simplify past_one_lane: shuffle(with_lane(old, _, const a), const lane) when a != lane => shuffle(old, lane);
