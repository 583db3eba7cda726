// The local data share.
dialect amd;

fn load_lds(address, t, limit, coherence) = load_unaligned(address, .shared, t, coherence);
fn store_lds(address, value, limit, coherence) = store_unaligned(address, value, .shared, coherence);
fn update_lds(address, limit, operation, value, other) =
    apply_atomic(address, .shared, operation, value, other, atomic_flushes(value));
