// What the registers hold when a wave starts.
dialect amd;

/// The arguments of bare code are its user data. So many workgroup ids follow them.
setting kernel.group_ids = 0;

fn start() {
    EXEC[0] = flat_thread_id() < block_size(0) * block_size(1) * block_size(2);
    let user_words = kernel.argument_bytes / 4;
    for i in 0..user_words { S[i] = argument(4 * i); }
    for axis in 0..kernel.group_ids { S[user_words + axis] = group_id(axis); }
    for axis in 0..3 { V[axis] = thread_id(axis); }
}
