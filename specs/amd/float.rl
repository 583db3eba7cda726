// Float arithmetic.
dialect amd;

fn float_output(value, omod, clamp) = if omod != 0 || clamp { fail("output modifiers are not supported") } else { value };
