// The sequences that compilers for AMD build a correctly rounded square root from, each as one root. They scale a small
// operand up, correct an approximate result, and scale that back.
dialect gpu;

// From the square root and its two neighbours.

pattern root_bits(x) = bitcast(sqrt(x), u32);
pattern residual(x, step) = fma(fneg(bitcast(root_bits(x) + step, f32)), sqrt(x), x);
pattern root_or_below(x) = select(fle(residual(x, -1), 0.0), root_bits(x) + -1, root_bits(x));
pattern best_neighbour(x) = select(flt(0.0, residual(x, 1)), root_bits(x) + 1, root_or_below(x));

// From the inverse square root, by Goldschmidt's method.

pattern rough(x) = fmul(x, rsqrt(x));
pattern refined(x, estimate) = fma(estimate, fma(fneg(fmul(rsqrt(x), 0.5)), rough(x), 0.5), estimate);
pattern corrected(x, root) = fma(fma(fneg(root), root, x), refined(x, fmul(rsqrt(x), 0.5)), root);
pattern converged(x) = corrected(x, refined(x, rough(x)));

// Singles. Zeros and the positive infinity are passed on. The operand is used as a float and as a word, and how those
// two are related depends on where it came from.

pattern is_small(size) = flt(size, 1.2621774483536189e-29);
pattern enlarged(size) = fmul(size, 4294967296.0);
pattern radicand(size, plain) = select(is_small(size), enlarged(size), plain);
pattern radicand_word(size, plain) = select(is_small(size), bitcast(enlarged(size), u32), plain);
pattern shrunk(size, root, root_word) = select(is_small(size), bitcast(fmul(root, 0.0000152587890625), u32), root_word);
pattern is_own_root(word, size) = !(0x7f800000 < size)
    & select(size == 0x7f800000, word >> 31 == 0, (size < 0x800000) & (size == 0));
pattern unless_special(word, root) = select(is_own_root(word, word & 0x7fffffff), word, root);

pattern by_neighbours(size, x, word) =
    unless_special(word, shrunk(size, bitcast(best_neighbour(x), f32), best_neighbour(x)));
pattern by_inverse(size, x, word) = unless_special(word, shrunk(size, converged(x), bitcast(converged(x), u32)));

pattern neighbours_of(size, word) = by_neighbours(size, radicand(size, bitcast(word, f32)), radicand_word(size, word));
pattern inverse_of(size, word) = by_inverse(size, radicand(size, bitcast(word, f32)), radicand_word(size, word));

simplify root_from_neighbours: neighbours_of(bitcast(word, f32), word)
    relaxes nan_payloads => bits(nearest_root(word as f32));
simplify root_from_inverse: inverse_of(bitcast(word, f32), word)
    relaxes nan_payloads => bits(nearest_root(word as f32));
simplify root_of_size_from_neighbours: neighbours_of(fabs(bitcast(word, f32)), word & 0x7fffffff)
    relaxes nan_payloads => bits(nearest_root(fabs(word as f32)));
simplify root_of_size_from_inverse: inverse_of(fabs(bitcast(word, f32)), word & 0x7fffffff)
    relaxes nan_payloads => bits(nearest_root(fabs(word as f32)));
simplify root_of_result_from_neighbours: by_neighbours(x: f32, radicand(x, x), radicand_word(x, bitcast(x, u32)))
    relaxes nan_payloads => bits(nearest_root(x));
simplify root_of_result_from_inverse: by_inverse(x: f32, radicand(x, x), radicand_word(x, bitcast(x, u32)))
    relaxes nan_payloads => bits(nearest_root(x));

// Doubles, scaled by their exponent or by a product. Zeros and the infinity are passed on afterwards, word by word.

pattern if_small(yes, no) = select(flt(x: f64, 1.2882297539194267e-231), yes, no);
pattern factor(high_word) = bitcast(join(0, if_small(high_word, 0x3ff00000)), f64);
pattern settled(x) = corrected(x, converged(x));

fn root_of_ordinary(x) = if is_zero(x) || is_infinite(x) { some_nan(x) } else { nearest_root(x) };

simplify double_root_by_exponent: scale(settled(scale(x, if_small(256, 0))), if_small(-128, 0)) => root_of_ordinary(x);
simplify double_root_by_product: fmul(settled(fmul(x, factor(0x4ff00000))), factor(0x37f00000)) => root_of_ordinary(x);
