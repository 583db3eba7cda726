// Memory. An access is aligned to its size, and is a scalar or a vector of two or four `u32`.
dialect gpu;

/// A global address is a `u64`, the others a `u32`. `scratch` is shared memory that lowerings use; see `scratch`.
enum Space { global, shared, local, scratch }
/// Who must see an access without a barrier. A `constant` load reads what the launch never writes.
enum Coherence { plain, constant, workgroup, device }
enum Scope { wave, workgroup, device }
enum Update { add, and, or, xor, umin, umax, smin, smax, exchange, fadd }

op load(address: int, const space: Space, const t: type, const coherence: Coherence = .plain) -> t
    primitive reads cost 4;
op store(address: int, value: any, const space: Space, const coherence: Coherence = .plain)
    primitive writes cost 4;

/// Gives the old value. Atomics are relaxed, and coherent among all that can reach the address.
op atomic<T: scalar>(address: int, value: T, const space: Space, const update: Update) -> T
    primitive writes varying cost 8 samples [
        ((), [u8, u16, u32, u64], (), [.add, .and, .or, .xor, .umin, .umax, .smin, .smax, .exchange]),
        ((), [f16, bf16, f32, f64], (), [.exchange, .fadd]),
    ];
op compare_swap<T: int>(address: int, expected: T, value: T, const space: Space) -> T
    primitive writes varying cost 8;

/// Atomically replaces the integer `old` by `update(old, operand)`, and gives `old`.
fn atomic_update(address, space, t, update, operand) {
    loop seen = load(address, space, t, .device) {
        let found = compare_swap(address, seen, update(seen, operand), space);
        (found != seen, found)
    }
}

/// A store to shared memory that need not be seen before the lane's next `await_stores`.
op store_later(address: u32, value: any) writes cost 4 means store(address, value, .shared);
op await_stores() writes means ();

/// Orders this lane's accesses as seen within the scope.
op fence(const scope: Scope) primitive writes;
/// Waits for the workgroup's live lanes, and orders their accesses.
op barrier() primitive writes;
/// A barrier with no global access between it and the one before, so that a host need order only shared memory.
op shared_barrier() writes means barrier();
/// Orders the accesses of the lanes that run it together.
op wave_barrier() primitive writes convergent;

/// A barrier that counts the lanes where `counted` holds.
op barrier_count(counted: bool) -> u32 writes early means {
    let counter = scratch(0);
    barrier();
    atomic(counter, u32(0), .scratch, .exchange);
    barrier();
    if counted { atomic(counter, u32(1), .scratch, .add); }
    barrier();
    load(counter, .scratch, u32)
};

/// Where scratch memory starts: 16 bytes for the workgroup, then `bytes_per_wave` for each wave.
op scratch(const bytes_per_wave: u16) -> u32 primitive cost 0;
/// This wave's scratch memory, aligned to 16. Every use in a kernel must ask for the same size.
fn wave_scratch(bytes) = scratch(bytes) + 16 + wave_id() * bytes;

/// The word at a byte offset in the kernel's arguments. Zero past their end.
op argument(offset: u32) -> u32 primitive undefined offset & 3 != 0
    multiple_of if is_const(offset) && number(offset) in kernel.aligned_arguments { 256 } else { 1 };
/// Where the container's data lies in global memory: its constant banks and variables.
op data_address() -> u64 primitive multiple_of 256;
/// A part of that data which the launch never writes. The offset must be in range even where it is not used.
op constant_data(offset: u32, const t: type) -> t cost 4
    means load(data_address() + u64(offset), .global, t, .constant);
