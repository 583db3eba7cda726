// A butterfly of shuffles leaves the whole wave's total in every lane. Only integers have one total in any order.
dialect gpu;

pattern step(f, x, bit) = f(x, shuffle(x, lane_id() ^ bit));
pattern steps(f, x, first, second) = step(op f, step(op f, x, first), second);
pattern inwards(f) = step(op f, steps(op f, steps(op f, x, 16, 8), 4, 2), 1);
pattern outwards(f) = step(op f, steps(op f, steps(op f, x, 1, 2), 4, 8), 16);

fn reduces_waves() = direct() && kernel.wave_size == 32 && has_scan(.whole, 0);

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
