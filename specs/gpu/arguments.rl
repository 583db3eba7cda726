// Arguments that a kernel reads from memory. A load at a known offset needs no memory, and if all are such the launch
// needs no buffer.
dialect gpu;

/// What the driver adds to the kernel's own arguments, each `(offset, quantity, parameter)`.
setting kernel.implicit_arguments = [];
/// The target passes the address of the arguments in place of them, so `argument` becomes a load.
setting kernel.arguments_in_buffer = false;

/// Where the arguments lie in global memory, aligned to 16. Zeros and the implicit arguments follow them.
op argument_address() -> u64 primitive;

fn implicit_value(quantity, parameter) = match quantity {
    "constant" => u32(parameter),
    "grid_size" => grid_size(parameter),
    "block_size" => block_size(parameter),
    "grid_threads" => grid_size(parameter) * block_size(parameter),
    "shared_bytes" => shared_size() - kernel.shared_bytes + parameter,
};

fn argument_word(offset) {
    let mut word = if offset < kernel.argument_bytes { argument(u32(offset)) } else { u32(0) };
    for (place, quantity, parameter) in kernel.implicit_arguments {
        if place & -4 == offset { word = word | implicit_value(quantity, parameter) << 8 * (place & 3); }
    }
    word
}

fn loaded_argument(offset, t) {
    let words = for i in 0..word_count(t) { argument_word((offset & -4) + 4 * i) };
    from_words(if width(t) < 32 { [words[0] >> 8 * (offset & 3)] } else { words }, t)
}

simplify load_first_argument: load(argument_address(), .global, t, _) when !kernel.arguments_in_buffer
    => loaded_argument(0, t);
simplify load_argument: load(argument_address() + const offset, .global, t, _)
    when !kernel.arguments_in_buffer && offset <= 0xffffffff
    => loaded_argument(number(offset), t);
