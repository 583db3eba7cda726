// Atomics that a host has only in a looser form.
dialect gpu;

fn flushed_sum(old, change) {
    let (value, nan) = change;
    bits(with_nan(flush(fadd(flush(old as f32), flush(value))), nan as f32))
}

/// Adds with denormals flushed, and stores the bits `nan` for any NaN. Gives the old value.
op atomic_flushed_add(address: int, value: f32, const space: Space, const nan: u32) -> f32 writes varying early
    means atomic_update(address, space, u32, flushed_sum, (value, nan)) as f32
    samples [((), f32, (), [0x7fffffff, 0xffc00000])];

lower native_flushed_add: atomic_flushed_add(address, value, space, _)
    relaxes f32_denormals, nan_payloads
    => atomic(address, value, space, .fadd);

/// An atomic add to memory that no other kind of 64-bit atomic reaches, so only the final sum can be seen.
op accumulate(address: int, value: u64, const space: Space) writes cost 8 means {
    atomic(address, value, space, .add);
};
