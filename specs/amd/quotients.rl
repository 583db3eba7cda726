// The sequences that compilers build a correctly rounded quotient from, each as one division.
dialect amd;

pattern denominator() = scaled_for_division(b, b, a, modes);
pattern numerator() = scaled_for_division(a, b, a, modes);
pattern newton(inverse) = fma(fma(fneg(denominator()), inverse, 1.0), inverse, inverse);
pattern residual(quotient) = fma(fneg(denominator()), quotient, numerator());
pattern corrected(quotient, inverse) = fma(residual(quotient), inverse, quotient);
pattern last_step(quotient, inverse) =
    last_quotient_step(residual(quotient), inverse, quotient, scaling_changes_quotient(b, a), .nearest, flushes);

pattern single_inverse() = newton(reciprocal(denominator()));
pattern double_inverse() = newton(single_inverse());

simplify single_quotient: settled_quotient(
        last_step(corrected(fmul(numerator(), single_inverse()), single_inverse()), single_inverse()), b, a: f32, modes)
    when rounding(f32, modes) == .nearest relaxes nan_payloads, f32_denormals => fdiv(a, b);

simplify double_quotient: settled_quotient(
        last_step(fmul(numerator(), double_inverse()), double_inverse()), b, a: f64, modes)
    when rounding(f64, modes) == .nearest && keeps_output_denormals(f64, modes) && !flushes
        && keeps_input_denormals(f64, modes)
    relaxes nan_payloads => fdiv(a, b);
