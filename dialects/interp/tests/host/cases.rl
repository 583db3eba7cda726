// Kernels of one op each, for 64 threads in waves of 32. The only argument is a buffer with a word for each thread.
dialect case;

fn thread() = flat_thread_id();
fn own_word() = join(argument(0), argument(4)) + u64(4 * thread());
fn give(x) = store(own_word(), x, .global);
/// Undefined in lane 31, which shifts by 32.
fn shifted() = spv::shift_left(u32(1), lane_id() + 1);

op gives(x: u32) writes means give(x);
op stores_wide_shift() writes means give(shifted());
op selects_away() writes means give(if lane_id() < 31 { shifted() } else { u32(7) });
op masks_away() writes means give((shifted() << 8 | 0xffff0000) & 0xffff00ff);
op masks_too_little() writes means give((shifted() << 8 | 0xffff0000) & 0xffff01ff);
op guards_a_branch() writes means if lane_id() < 31 && shifted() != 0 { give(u32(1)) };
op branches_on_it() writes means if shifted() != 0 { give(u32(1)) };
op addresses_with_it() writes means store(shifted() & 4, u32(0), .local);
op adds_it_atomically() writes means { atomic(own_word(), shifted(), .global, .add); };
op votes_with_it() writes means give(ballot(shifted() != 0));
op drops_its_vote() writes means give(ballot(shifted() != 0) & 0x7fffffff);
op passes_it_through_memory() writes means { store(u32(0), shifted(), .local); give(load(u32(0), .local, u32)) };
op stores_unspecified() writes means give(unspecified(u32));
op reads_past_the_wave() writes means give(shuffle(thread(), lane_id() + 1));
op reads_fresh_shared() writes means give(load(u32(0), .shared, u32));
op reads_a_fresh_byte() writes means { store(u32(0), u16(1), .local); give(load(u32(0), .local, u32) & 0xffffff) };
op reads_written_bytes() writes means { store(u32(0), u16(1), .local); give(load(u32(0), .local, u32) & 0xffff) };
op counts_in_fresh_memory() writes means give(atomic(u32(0), u32(1), .shared, .add));
op divides_by_zero() writes means { spv::divide(u32(1), lane_id()); };
op strays() writes means store(u32(1024), u32(0), .shared);
op never_ends() writes means { loop x = u32(1) { (x != 0, x) }; };

// Barriers.

op half_wait() writes means if thread() < 32 { barrier() };
op wait_apart() writes means if lane_id() < 16 { barrier() } else { barrier() };
op wait_in_different_turns() writes means {
    loop turn = u32(0) { if turn == wave_id() { barrier(); }; (turn < 1, turn + 1) };
};

// Races. A thread writes its own word of shared memory, and reads that of a partner.

fn exchange(distance, between) {
    store(4 * thread(), thread(), .shared);
    between();
    give(load(4 * (thread() ^ distance), .shared, u32));
}

fn nothing() = ();
fn wave_fence() = fence(.wave);
fn low_lanes_meet() = if lane_id() < 16 { wave_barrier() };

op own_words() writes means exchange(0, nothing);
op lanes_unordered() writes means exchange(1, nothing);
op lanes_ordered() writes means exchange(1, wave_barrier);
op lanes_fenced() writes means exchange(1, wave_fence);
op some_lanes_ordered() writes means exchange(1, low_lanes_meet);
op waves_unordered() writes means exchange(32, wave_barrier);
op waves_ordered() writes means exchange(32, barrier);
op overwrites_what_is_read() writes means { exchange(32, barrier); store(4 * thread(), u32(0), .shared) };
op own_bytes() writes means store(thread(), u8(thread()), .shared);
op equal_stores() writes means store(u32(0), u32(1), .shared);
op unequal_stores() writes means store(u32(0), thread(), .shared);
op coherent_stores() writes means store(u32(0), thread(), .shared, .workgroup);

/// The last thread passes a word to the first, which spins until a flag is set.
fn message(publish) {
    if thread() == 0 { store(u32(4), u32(0), .shared); }
    barrier();
    if thread() == 63 { store(u32(0), u32(9), .shared); publish(); store(u32(4), u32(1), .shared, .workgroup); }
    if thread() == 0 {
        loop _flag = u32(0) { let seen = load(u32(4), .shared, u32, .workgroup); (seen == 0, seen) };
        fence(.workgroup);
        give(load(u32(0), .shared, u32));
    }
}

fn workgroup_fence() = fence(.workgroup);

op fenced_message() writes means message(workgroup_fence);
op unfenced_message() writes means message(nothing);

// Orders.

op takes_a_ticket() writes means give(atomic(join(argument(0), argument(4)) + 256, u32(1), .global, .add));
op gives_its_lane() writes means give(lane_id());

// Matrices.

const SUMS = matrix(f32, 16, 8, .sum);

/// Each element is its index, counted row after row.
fn numbered() = matrix_of(for position in fragment_positions(SUMS) {
    spv::own_cell(fragment_lanes(SUMS), position, SUMS) as f32
}, SUMS);

op extracts() writes means give(bits(spv::cooperative_element(numbered(), 2)));
op inserts() writes means {
    let m = spv::cooperative_insert(numbered(), (1000 + lane_id()) as f32, 2);
    give(bits(spv::cooperative_element(m, 2)) + bits(spv::cooperative_element(m, 1)))
};
