// What the cases share.
dialect frame;

op row() -> u64 varying early means join(argument(0), argument(4)) + u64(32 * flat_thread_id());

/// Stores values of any types as the row's four words of results. Any further words are mixed in.
fn record(row, values) {
    let words = flatten(for value in values { lane_words(value) });
    for slot in 0..4 {
        let mut mixed = u32(0);
        for i in 0..count(words) { if i % 4 == slot { mixed = mixed * 0x9e3779b1 + words[i]; } }
        store(row + u64(16 + 4 * slot), mixed, .global);
    }
}
