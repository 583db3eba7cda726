// No guest divides integers. Compilers estimate 2^32 / b in floats, improve that once, and correct the quotient twice.
// A GPU's driver has its own such sequence, with no rounding to emulate. A CPU would divide lane by lane.
dialect gpu;

/// Compilers negate either factor.
simplify negated_factor: -a * b when !is_const(b) => -(a * b);
simplify high_product_plus: high(zext(x: u32, u64) * zext(y: u32, u64) + join(0, z)) => high_product(x, y, false) + z;

// The rough quotient `a / b`, from NVIDIA's estimate and from AMD's. For a zero they are 0, and all ones.

pattern inverse(signed, round) = reciprocal(from_int(b: u32, f32, signed, round));
pattern improved(seed) = seed + high_product(seed, -(b * seed), false);

pattern lowered_seed() = to_int(bitcast(bitcast(inverse(signed, .up), u32) + 0xffffffe, f32), u32, false);
pattern rough_in_pairs() = high(zext(a: u32, u64) * zext(improved(lowered_seed()), u64));

pattern scaled_seed() = to_int(fmul(inverse(false, .nearest), 4294966784.0), u32, false);
pattern rough_in_words() = high_product(a, improved(scaled_seed()), false);

// The corrections.

pattern reduced(rest) = select(rest < b, rest, rest - b);
pattern raised(quotient, rest) = select(rest < b, quotient, quotient + 1);
pattern quotient(rough) = raised(raised(rough, a - b * rough), reduced(a - b * rough));
pattern remainder(rough) = reduced(reduced(a - b * rough));

simplify quotient_in_pairs: quotient(rough_in_pairs()) when !host.lockstep => select(b == 0, u32(2), a / b);
simplify remainder_in_pairs: remainder(rough_in_pairs()) when !host.lockstep => a % b;
simplify quotient_in_words: quotient(rough_in_words()) when !host.lockstep => select(b == 0, umax(a, 1) + 1, a / b);
simplify remainder_in_words: remainder(rough_in_words()) when !host.lockstep => a % b;
