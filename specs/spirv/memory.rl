// Memory, atomics and barriers, under the Vulkan memory model.
dialect spv;

// Storage classes.
const WORKGROUP = 4;
const PRIVATE = 6;
const PUSH_CONSTANT = 9;
const BUFFER = 5349;

// Memory operands.
const VOLATILE = 0x1;
const ALIGNED = 0x2;
const POINTER_AVAILABLE = 0x8;
const POINTER_VISIBLE = 0x10;
const NON_PRIVATE = 0x20;

const RELAXED = u32(0);

/// One queue runs the launch, so its family is wide enough, and needs no feature. Only compute has workgroups.
fn scope_id(scope) = u32(match scope { .device => 5, .workgroup => if kernel.stage == 0 { 2 } else { 5 }, .wave => 3 });
/// Acquire and release, making writes available and visible, in shared memory; and in buffers and images.
fn shared_ordering() = u32(0x6108 | if kernel.shared_spills { 0x40 } else { 0 });
fn ordering() =
    shared_ordering() | (if kernel.writes_global { 0x40 } else { 0 }) | if kernel.writes_images { 0x800 } else { 0 };

// Pointers.

op buffer_pointer(address: u64, const t: type) -> t cost 0 prints "ConvertUToPtr" means pointer_to(address, t)
    forbidden !has_pointer(.global, pointee(t));
/// Shared memory is an array of words; or, if the host lets them alias, a block with an array for each type.
op shared_pointer(index: u32, const t: type) -> t cost 0
    prints ["AccessChain", ("@shared", pointee(t))] ++ if host.shared_aliasing { [u32(0), index] } else { [index] }
    means pointer_to(u64(index * size_of(pointee(t))), t)
    forbidden !has_pointer(.scratch, pointee(t));
op local_pointer(index: u32, const t: type) -> t cost 0
    prints ("AccessChain", ("@local",), index) means pointer_to(u64(index * 4), t)
    forbidden !has_pointer(.local, pointee(t));

fn size_of(t) = width(t) / 8;
fn space_of(p) = match storage(p) { BUFFER => .global, WORKGROUP => .scratch, PRIVATE => .local };
fn place_of(p) = if storage(p) == BUFFER { address_of(p) } else { low(address_of(p)) };

/// Whether a space can be accessed as `t` in one instruction.
fn has_pointer(space, t) = t == u32 || has_type(t)
    && if in_buffer(space) { width(t) >= 32 || host.narrow_storage } else { space != .local && host.shared_aliasing };

fn pointer_into(space, address, t) =
    if space == .global { buffer_pointer(address, pointer(t, BUFFER)) }
    else if spilled(space) { buffer_pointer(spill_address(address), pointer(t, BUFFER)) }
    else if space == .local { local_pointer(address / 4, pointer(t, PRIVATE)) }
    else { shared_pointer(address / size_of(t), pointer(t, WORKGROUP)) };

// Loads and stores.

/// `publish` is the flag that makes a coherent access available or visible.
fn access(p, coherence, publish) {
    let (aligned, alignment) = if storage(p) == BUFFER { (ALIGNED, [size_of(pointee(p))]) } else { (0, []) };
    if storage(p) == PRIVATE || coherence == .constant { [aligned] ++ alignment }
    else if coherence == .plain { [aligned | NON_PRIVATE] ++ alignment }
    else { [aligned | NON_PRIVATE | VOLATILE | publish] ++ alignment ++ [scope_id(coherence)] }
}

op fetch<P: pointer>(p: P, const coherence: Coherence = .plain) -> pointee(P) reads cost 4
    prints ["Load", p] ++ access(p, coherence, POINTER_VISIBLE)
    means load(place_of(p), space_of(p), pointee(P), coherence);
op put(p: pointer, value: any, const coherence: Coherence = .plain) writes cost 4
    prints ["Store", p, value] ++ access(p, coherence, POINTER_AVAILABLE)
    means store(place_of(p), value, space_of(p), coherence);

lower load: load(address, space, t, coherence) when has_pointer(space, t)
    => fetch(pointer_into(space, address, t), coherence);
lower store: store(address, value, space, coherence) when has_pointer(space, type_of(value))
    => put(pointer_into(space, address, type_of(value)), value, coherence);

// Atomics.

fn atomic_scope(p) = scope_id(if storage(p) == BUFFER { .device } else { .workgroup });

fn atomic_name(update) = match update {
    .add => "AtomicIAdd", .and => "AtomicAnd", .or => "AtomicOr", .xor => "AtomicXor",
    .umin => "AtomicUMin", .umax => "AtomicUMax", .smin => "AtomicSMin", .smax => "AtomicSMax",
    .exchange => "AtomicExchange", .fadd => "AtomicFAddEXT",
};

/// No mode covers an atomic sum, so it may flush.
op update_atomically<T: scalar>(p: pointer, value: T, const update: Update) -> T writes varying cost 8
    prints (atomic_name(update), p, atomic_scope(p), RELAXED, value)
    needs [if T == u64 { "Int64Atomics" }, if T == f32 { ["AtomicFloat32AddEXT", "SPV_EXT_shader_atomic_float_add"] }]
    means atomic(place_of(p), if update == .fadd { flush(value) } else { value }, space_of(p), update)
    forbidden !has_atomics(space_of(p), T);

op swap_if_equal<T: int>(p: pointer, expected: T, value: T) -> T writes varying cost 8
    prints ("AtomicCompareExchange", p, atomic_scope(p), RELAXED, RELAXED, value, expected)
    needs if T == u64 { "Int64Atomics" }
    means compare_swap(place_of(p), expected, value, space_of(p))
    forbidden !has_atomics(space_of(p), T);

fn has_atomics(space, t) = space != .local && has_pointer(space, t) && match t {
    u32 => true,
    u64 => if in_buffer(space) { host.atomic_int64 } else { host.shared_atomic_int64 },
    f32 => if in_buffer(space) { host.atomic_f32_add } else { host.shared_atomic_f32_add },
    _ => false,
};

/// NVIDIA's driver makes a loop of swaps for these, and then may never leave a loop of the kernel's around it.
fn hangs_driver(space, value, update) = !in_buffer(space) && width(value) == 64 && update != .exchange;

lower atomic: atomic(address, value: int, space, update)
    when has_atomics(space, type_of(value)) && !hangs_driver(space, value, update)
    => update_atomically(pointer_into(space, address, type_of(value)), for_atomic(value), update);
lower atomic_fadd: atomic(address, value: f32, space, .fadd) when has_atomics(space, f32)
    relaxes nan_payloads, f32_denormals
    => update_atomically(pointer_into(space, address, f32), value, .fadd);
lower accumulate: accumulate(address, value, space) when has_atomics(space, u64) => {
    atomic(address, value, space, .add);
};
lower compare_swap: compare_swap(address, expected, value, space) when has_atomics(space, type_of(value))
    => swap_if_equal(pointer_into(space, address, type_of(value)), for_atomic(expected), for_atomic(value));

// Barriers.

op memory_barrier(const scope: Scope) writes
    prints ("MemoryBarrier", scope_id(scope), ordering()) means fence(scope);
op control_barrier(const scope: Scope) writes
    prints ("ControlBarrier", scope_id(scope), scope_id(scope), ordering())
    means if scope == .wave { wave_barrier() } else { barrier() };
op shared_control_barrier() writes
    prints ("ControlBarrier", scope_id(.workgroup), scope_id(.workgroup), shared_ordering()) means shared_barrier();

lower fence: fence(scope) => memory_barrier(scope);
lower barrier: barrier() => control_barrier(.workgroup);
lower shared_barrier: shared_barrier() => shared_control_barrier();
/// Without subgroups one invocation holds the whole wave, and its accesses are in order. lavapipe needs the
/// lockstep form: it takes every control barrier for the workgroup's.
lower wave_barrier: wave_barrier()
    => if kernel.uses_subgroups { if host.lockstep { memory_barrier(.wave) } else { control_barrier(.wave) } };
