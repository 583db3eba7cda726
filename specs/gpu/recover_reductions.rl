// Five shuffles give a wave's total. A sum of floats is not among these, since it depends on the order.
dialect gpu;

fn reduces_waves() = direct() && kernel.wave_size == 32 && has_scan(.whole, 0);

// A butterfly leaves the total in every lane.

pattern step(f, x, bit) = f(x, shuffle(x, lane_id() ^ bit));
pattern steps(f, x, first, second) = step(op f, step(op f, x, first), second);
pattern inwards(f) = step(op f, steps(op f, steps(op f, x, 16, 8), 4, 2), 1);
pattern outwards(f) = step(op f, steps(op f, steps(op f, x, 1, 2), 4, 8), 16);

simplify add_inwards: inwards(op add) when reduces_waves() => scan(x, .add);
simplify and_inwards: inwards(op and) when reduces_waves() => scan(x, .and);
simplify or_inwards: inwards(op or) when reduces_waves() => scan(x, .or);
simplify xor_inwards: inwards(op xor) when reduces_waves() => scan(x, .xor);
simplify umin_inwards: inwards(op umin) when reduces_waves() => scan(x, .umin);
simplify umax_inwards: inwards(op umax) when reduces_waves() => scan(x, .umax);
simplify smin_inwards: inwards(op smin) when reduces_waves() => scan(x, .smin);
simplify smax_inwards: inwards(op smax) when reduces_waves() => scan(x, .smax);

simplify add_outwards: outwards(op add) when reduces_waves() => scan(x, .add);
simplify and_outwards: outwards(op and) when reduces_waves() => scan(x, .and);
simplify or_outwards: outwards(op or) when reduces_waves() => scan(x, .or);
simplify xor_outwards: outwards(op xor) when reduces_waves() => scan(x, .xor);
simplify umin_outwards: outwards(op umin) when reduces_waves() => scan(x, .umin);
simplify umax_outwards: outwards(op umax) when reduces_waves() => scan(x, .umax);
simplify smin_outwards: outwards(op smin) when reduces_waves() => scan(x, .smin);
simplify smax_outwards: outwards(op smax) when reduces_waves() => scan(x, .smax);

// Floats pass between lanes as words. The first is either computed as a float, or loaded as a word.

/// The least or greatest of the wave's floats, by their ranks. A NaN has the rank that changes nothing.
fn extreme(x, reduction) = rank(scan(select(is_nan(x), neutral(reduction), rank(x)), reduction)) as f32;

pattern float_step(f, x, bit) = f(x, bitcast(shuffle(bitcast(x, u32), lane_id() ^ bit), f32));
pattern word_step(f, bit) = f(bitcast(word, f32), bitcast(shuffle(word, lane_id() ^ bit), f32));
pattern float_steps(f, x, first, second) = float_step(op f, float_step(op f, x, first), second);
pattern on_inwards(f, x) = float_steps(op f, float_steps(op f, x, 8, 4), 2, 1);
pattern on_outwards(f, x) = float_steps(op f, float_steps(op f, x, 2, 4), 8, 16);

simplify fmin_inwards: on_inwards(op fmin, float_step(op fmin, x: f32, 16))
    when reduces_waves() relaxes nan_payloads => extreme(x, .smin);
simplify fmin_words_inwards: on_inwards(op fmin, word_step(op fmin, 16))
    when reduces_waves() relaxes nan_payloads => extreme(word as f32, .smin);
simplify fmax_inwards: on_inwards(op fmax, float_step(op fmax, x: f32, 16))
    when reduces_waves() relaxes nan_payloads => extreme(x, .smax);
simplify fmax_words_inwards: on_inwards(op fmax, word_step(op fmax, 16))
    when reduces_waves() relaxes nan_payloads => extreme(word as f32, .smax);

simplify fmin_outwards: on_outwards(op fmin, float_step(op fmin, x: f32, 1))
    when reduces_waves() relaxes nan_payloads => extreme(x, .smin);
simplify fmin_words_outwards: on_outwards(op fmin, word_step(op fmin, 1))
    when reduces_waves() relaxes nan_payloads => extreme(word as f32, .smin);
simplify fmax_outwards: on_outwards(op fmax, float_step(op fmax, x: f32, 1))
    when reduces_waves() relaxes nan_payloads => extreme(x, .smax);
simplify fmax_words_outwards: on_outwards(op fmax, word_step(op fmax, 1))
    when reduces_waves() relaxes nan_payloads => extreme(word as f32, .smax);

// Shuffles downwards leave it in the first lane alone.

/// `x`, where no other lane reads it.
op for_first_lane<T: scalar>(x: T) -> T early means x undefined lane_id() != 0;

pattern from_above(own, distance) = select(31 < lane_id() + distance, own, shuffle(own, lane_id() + distance & 31));
pattern fall(f, x, distance) = f(x, from_above(x, distance));
pattern falls(f, x, first, second) = fall(op f, fall(op f, x, first), second);
pattern downwards(f) = for_first_lane(fall(op f, falls(op f, falls(op f, x, 16, 8), 4, 2), 1));

simplify add_downwards: downwards(op add) when reduces_waves() => scan(x, .add);
simplify and_downwards: downwards(op and) when reduces_waves() => scan(x, .and);
simplify or_downwards: downwards(op or) when reduces_waves() => scan(x, .or);
simplify xor_downwards: downwards(op xor) when reduces_waves() => scan(x, .xor);
simplify umin_downwards: downwards(op umin) when reduces_waves() => scan(x, .umin);
simplify umax_downwards: downwards(op umax) when reduces_waves() => scan(x, .umax);
simplify smin_downwards: downwards(op smin) when reduces_waves() => scan(x, .smin);
simplify smax_downwards: downwards(op smax) when reduces_waves() => scan(x, .smax);

pattern float_fall(f, x, distance) =
    f(x, select(31 < lane_id() + distance, x, bitcast(shuffle(bitcast(x, u32), lane_id() + distance & 31), f32)));
pattern word_fall(f) = f(bitcast(word, f32), bitcast(from_above(word, 16), f32));
pattern float_falls(f, x, first, second) = float_fall(op f, float_fall(op f, x, first), second);
pattern on_downwards(f, x) = for_first_lane(float_falls(op f, float_falls(op f, x, 8, 4), 2, 1));

simplify fmin_downwards: on_downwards(op fmin, float_fall(op fmin, x: f32, 16))
    when reduces_waves() relaxes nan_payloads => extreme(x, .smin);
simplify fmin_words_downwards: on_downwards(op fmin, word_fall(op fmin))
    when reduces_waves() relaxes nan_payloads => extreme(word as f32, .smin);
simplify fmax_downwards: on_downwards(op fmax, float_fall(op fmax, x: f32, 16))
    when reduces_waves() relaxes nan_payloads => extreme(x, .smax);
simplify fmax_words_downwards: on_downwards(op fmax, word_fall(op fmax))
    when reduces_waves() relaxes nan_payloads => extreme(word as f32, .smax);
