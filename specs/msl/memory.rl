// Memory, atomics and barriers. A global address is a buffer's `gpuAddress`.
dialect msl;

/// The kernel has a fence for the whole device. MSL 3.1 has none, and shows other threadgroups only what is atomic.
setting kernel.fences_device = false;

const DEVICE_AT = (
    "helper",
    "template <typename T>",
    "static device T& at(ulong address) {{",
    "    return *reinterpret_cast<device T*>(address);",
    "}",
);

fn offset_at(space) = (
    "helper",
    "template <typename T>",
    "static {space} T& at({space} uint4* memory, uint offset) {{",
    "    return *reinterpret_cast<{space} T*>(reinterpret_cast<{space} uchar*>(memory) + offset);",
    "}",
);

fn place(address, space, t) = match space {
    .global => "at<{t}>({address})",
    .local => "at<{t}>(stack, {address})",
    _ => "at<{t}>(shared, {address})",
};

fn place_needs(space) = match space {
    .global => DEVICE_AT,
    .local => [offset_at("thread"), ("variable", "uint4 stack[{kernel.local_bytes / 16 + 1}];")],
    _ => [offset_at("threadgroup"), ("parameter", "threadgroup uint4*", "shared", "threadgroup(0)")],
};

/// An address and its space, as the host has them.
fn located(address, space) = if spilled(space) { (spill_address(address), .global) } else { (address, space) };

// Loads and stores.

/// C++ takes accesses to scalars of different types for unrelated. Bytes and vectors may alias anything.
fn carrier(t) = match width(t) { 8 => u8, 16 => vector(u8, 2), 32 => u32, _ => vector(u32, width(t) / 32) };

fn is_coherent(space, coherence) = space != .local && coherence in [.workgroup, .device];
/// Only a word can be atomic. A coherent access of another size is volatile.
fn is_atomic(space, t, coherence) = is_coherent(space, coherence) && width(t) == 32;
fn plain_place(address, space, t, coherence) =
    place(address, space, "{is_coherent(space, coherence):volatile }{carrier(t)}");
fn atomically(name, address, space, t, values) =
    call("atomic_{name}_explicit", ["&" ++ place(address, space, "atomic_{t}")] ++ values ++ ["memory_order_relaxed"]);

op fetch(address: int, const space: Space, const t: type, const coherence: Coherence) -> t reads cost 4
    prints retyped(
        if is_atomic(space, t, coherence) { atomically("load", address, space, u32, []) }
        else { plain_place(address, space, t, coherence) },
        carrier(t), t)
    needs place_needs(space)
    means load(address, space, t, coherence);

op put(address: int, value: any, const space: Space, const coherence: Coherence) writes cost 4
    prints {
        let carried = retyped(value, type_of(value), carrier(value));
        if is_atomic(space, value, coherence) { atomically("store", address, space, u32, [carried]) }
        else { "{plain_place(address, space, value, coherence)} = {carried}" }
    }
    needs place_needs(space)
    means store(address, value, space, coherence);

/// What a fence may publish is made coherent, word by word.
fn is_published(space, coherence) = kernel.fences_device && space == .global && coherence == .plain;
fn is_one_access(space, t, coherence) = width(t) <= 32 || !is_published(space, coherence);
fn strength(space, coherence) = if is_published(space, coherence) { .device } else { coherence };

lower msl_load: load(address, space, t, coherence) when is_one_access(space, t, coherence) => {
    let (at, within) = located(address, space);
    fetch(at, within, t, strength(space, coherence))
};
lower msl_store: store(address, value, space, coherence) when is_one_access(space, value, coherence) => {
    let (at, within) = located(address, space);
    put(at, value, within, strength(space, coherence))
};

// Atomics. Those of 64 bits take a lock, in `specs/shader/wide_atomics.rl`.

fn has_atomics(space, t) = space != .local && (t == u32 || t == f32 && in_buffer(space) && host.atomic_f32_add);

fn atomic_name(update) = match update {
    .add | .fadd => "fetch_add", .and => "fetch_and", .or => "fetch_or", .xor => "fetch_xor",
    .umin | .smin => "fetch_min", .umax | .smax => "fetch_max", .exchange => "exchange",
};
fn is_signed_update(update) = update in [.smin, .smax];

op update_atomically<T: scalar>(address: int, value: T, const space: Space, const update: Update) -> T
    writes varying cost 8
    prints if is_signed_update(update) {
        call("uint", [atomically(atomic_name(update), address, space, "int", [as_signed(value)])])
    } else { atomically(atomic_name(update), address, space, T, [value]) }
    needs place_needs(space)
    means atomic(address, if update == .fadd { flush(value) } else { value }, space, update)
    forbidden !has_atomics(space, T);

const COMPARE_SWAP = (
    "helper",
    "// Metal's own may fail for no reason.",
    "template <typename Pointer>",
    "static uint compare_swap(Pointer word, uint expected, uint value) {{",
    "    uint found = expected;",
    "    while (!atomic_compare_exchange_weak_explicit(word, &found, value,",
    "        memory_order_relaxed, memory_order_relaxed) && found == expected) {{}",
    "    return found;",
    "}",
);

op swap_if_equal(address: int, expected: u32, value: u32, const space: Space) -> u32 writes varying cost 8
    prints call("compare_swap", ["&" ++ place(address, space, "atomic_uint"), expected, value])
    needs [place_needs(space), COMPARE_SWAP]
    means compare_swap(address, expected, value, space)
    forbidden !has_atomics(space, u32);

fn updated_at(address, value, space, update) {
    let (at, within) = located(address, space);
    update_atomically(at, value, within, update)
}

lower msl_atomic: atomic(address, value: u32, space, update) when has_atomics(space, u32)
    => updated_at(address, value, space, update);
lower msl_atomic_fadd: atomic(address, value: f32, space, .fadd) when has_atomics(space, f32)
    relaxes nan_payloads, f32_denormals
    => updated_at(address, value, space, .fadd);
lower msl_compare_swap: compare_swap(address, expected, value: u32, space) when has_atomics(space, u32) => {
    let (at, within) = located(address, space);
    swap_if_equal(at, expected, value, within)
};

// Barriers.

fn ordered_memory() = (if kernel.stage == 0 { "mem_flags::mem_threadgroup" } else { "mem_flags::mem_none" })
    ++ (if kernel.writes_global || kernel.shared_spills { " | mem_flags::mem_device" } else { "" })
    ++ if kernel.writes_images { " | mem_flags::mem_texture" } else { "" };

op group_barrier() writes prints "threadgroup_barrier({ordered_memory()})" means barrier();
op shared_group_barrier() writes prints "threadgroup_barrier(mem_flags::mem_threadgroup)" means shared_barrier()
    forbidden kernel.shared_spills;
op lanes_barrier() writes prints "simdgroup_barrier({ordered_memory()})" means wave_barrier();

/// Before MSL 3.2 the nearest thing is the barrier of a SIMD-group, which a vertex function lacks.
op memory_fence(const scope: Scope) writes
    prints "{fence_name(scope)}()"
    needs [
        "helper",
        "static void {fence_name(scope)}() {{",
        "#if __METAL_VERSION__ >= 320",
        "    atomic_thread_fence({ordered_memory()}, memory_order_seq_cst, thread_scope_{scope_name(scope)});",
    ] ++ (if in_vertex_stage() { [] } else { ["#else", "    simdgroup_barrier({ordered_memory()});"] })
        ++ ["#endif", "}"]
    means fence(scope);

fn scope_name(scope) = match scope { .wave => "simdgroup", .workgroup => "threadgroup", .device => "device" };
fn fence_name(scope) = "{scope_name(scope)}_fence";

lower msl_fence: fence(scope) => memory_fence(scope);
lower msl_barrier: barrier() => group_barrier();
lower msl_shared_barrier: shared_barrier() when !kernel.shared_spills => shared_group_barrier();
/// Without SIMD-groups one thread holds the whole wave, and its accesses are in order.
lower msl_wave_barrier: wave_barrier() => if kernel.uses_subgroups { lanes_barrier() };
