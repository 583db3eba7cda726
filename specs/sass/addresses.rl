// The operands and modifiers that memory instructions share.
dialect sass;

// An address is a register, plus a uniform register if bit 91 is set, plus an offset. The uniform register may
// instead be a descriptor, which only sets a cache policy. An operand that may be absent is a list of one or none.

fn has_uniform() = inst[91];
/// Many instructions have a second opcode for addresses with a uniform register.
fn opcode_matches_address() = inst[11] == has_uniform();
fn optional_ureg_at(at, present) = if present { [ureg_at(at)] } else { [] };
/// As `signed`, but by a comparison, so that instructions which differ in their offset are decoded as one.
fn offset_at(from, to) = inst[from..to] - if inst[from..to] >= 1 << (to - from - 1) { 1 << (to - from) } else { 0 };
/// With no register to add it to, an offset is an address, and has no sign.
fn sole_offset_at(from) = if reg_at(24) == reg(255) { inst[from..64] } else { offset_at(from, 64) };

/// Before Hopper, listings leave out the usual descriptor.
fn listed_descriptor(descriptor) = if descriptor != [] && (inst[101] || hopper()) { descriptor } else { [] };

fn plus_text(left, right) = "{left}+{right}";
fn address_text(descriptor, base, uniform, offset) {
    let registers = base ++ for register in uniform { "{register}" };
    let terms = registers ++ if offset != 0 { [hex(offset)] } else if registers == [] { ["RZ"] } else { [] };
    let prefix = if descriptor == [] { "" } else { "desc[{descriptor[0]}]" };
    "{prefix}[{fold(terms, plus_text)}]"
}

enum Stride { x1 "", x4 ".X4", x8 ".X8", x16 ".X16" }

/// An address in shared or local memory.
operand near_address(base, stride, uniform, offset, descriptor) {
    fn text() {
        let listed = base != reg(255) || descriptor != [] || uniform != [] && stride != .x1;
        address_text(descriptor, if listed { ["{base}{stride}"] } else { [] }, uniform, offset)
    }
    /// The part that differs between lanes, and the rest.
    fn lane_part() = base.read() << [0, 2, 3, 4][number(stride)];
    fn wave_part() = if uniform == [] { u32(offset) } else { uniform[0].read() + u32(offset) };
}

fn near(at) = at.lane_part() + at.wave_part();

fn near_at(stride, uniform, descriptor = []) {
    let offset = if uniform ++ descriptor == [] { sole_offset_at(40) } else { offset_at(40, 64) };
    near_address(reg_at(24), stride, uniform, offset, descriptor)
}

fn shared_at(uniform_at) = near_at(Stride(inst[78..80]), optional_ureg_at(uniform_at, has_uniform()));
fn unscaled_at(uniform_at) = near_at(Stride(0), optional_ureg_at(uniform_at, has_uniform()));
fn local_at(uniform_at) =
    if has_uniform() && inst[76] { near_at(Stride(0), [], listed_descriptor([ureg_at(uniform_at)])) }
    else { unscaled_at(uniform_at) };

/// How a register is read in a 64-bit address. Listings leave out the width where `.E` implies it.
enum Width { narrow ".U32", wide ".64", implied_narrow "", implied_wide "" }

/// A global or generic address. `extended` says that the uniform register, if there is one, has 64 bits.
operand far_address(base, base_width, uniform, extended, offset, descriptor) {
    fn modifier() = "{extended:.E}";
    fn text() {
        let implied = base_width in [.implied_narrow, .implied_wide] || uniform != [] && !hopper();
        let listed = base != reg(255) || !implied;
        address_text(descriptor, if listed { ["{base}{base_width}"] } else { [] }, uniform, offset)
    }
    fn read() {
        let mut sum = if base_width in [.wide, .implied_wide] { base.read(u64) } else { u64(base.read()) };
        for register in uniform { sum = sum + if extended { register.read(u64) } else { u64(register.read()) }; }
        sum + offset
    }
}

fn register_address(offset_start) =
    far_address(reg_at(24), Width(2 + inst[72..73]), [], inst[72], sole_offset_at(offset_start), []);

fn paired_address(uniform, is_descriptor, wide, offset, extended = inst[72]) {
    let base_width = Width(if wide { 1 } else { 0 });
    if !is_descriptor { far_address(reg_at(24), base_width, [uniform], extended, offset, []) }
    else if wide && extended { far_address(reg_at(24), base_width, [], true, offset, listed_descriptor([uniform])) }
    else { fail("a descriptor needs a 64-bit address") }
}

/// The bits that say whether the register is wide, and the uniform one a descriptor, differ between instructions.
fn far_at(uniform_at, wide_bit = 90, descriptor_bit = 76) =
    if has_uniform() { paired_address(ureg_at(uniform_at), inst[descriptor_bit], inst[wide_bit], offset_at(40, 64)) }
    else { register_address(40) };

/// Without a uniform register, a generic load or store has a 32-bit offset.
fn generic_at(uniform_at) = if has_uniform() { far_at(uniform_at) } else { register_address(32) };

// A window that the kernel has no memory behind holds no valid address, so its test is left out.
fn in_shared(generic) = (kernel.shared_bytes > 0 || kernel.dynamic_shared_bytes != 0) && high(generic) == SHARED_WINDOW;
fn in_local(generic) = kernel.local_bytes > 0 && high(generic) == LOCAL_WINDOW;

enum AccessSize {
    byte ".U8", signed_byte ".S8", short ".U16", signed_short ".S16", word "", pair ".64", quad ".128",
}

fn access_size() = AccessSize(inst[73..76]);
fn access_type(size) = match size {
    .byte | .signed_byte => u8,
    .short | .signed_short => u16,
    .word => u32,
    .pair => vector(u32, 2),
    .quad => vector(u32, 4),
};

// Hints to the caches.
enum Eviction { first ".EF", normal "", last ".EL", last_use ".LU", unchanged ".EU", no_allocate ".NA" }
enum Prefetch { none "", bytes64 ".LTC64B", bytes128 ".LTC128B", bytes256 ".LTC256B" }

fn eviction() = Eviction(inst[84..87]);

enum MemoryOrder {
    weak "", constant_private ".CONSTANT.PRIVATE", constant_cta ".CONSTANT.CTA",
    constant_cta_private ".CONSTANT.CTA.PRIVATE", constant ".CONSTANT", strong_sm ".STRONG.SM",
    strong_gpu_private ".STRONG.GPU.PRIVATE", strong_gpu ".STRONG.GPU", mmio_gpu ".MMIO.GPU",
    constant_sm ".CONSTANT.SM", strong_system ".STRONG.SYS", constant_sm_private ".CONSTANT.SM.PRIVATE",
    mmio_system ".MMIO.SYS", constant_vc ".CONSTANT.VC", constant_vc_private ".CONSTANT.VC.PRIVATE",
    constant_gpu ".CONSTANT.GPU", strong_sm_private ".STRONG.SM.PRIVATE",
}

fn load_order() = MemoryOrder(inst[77..81]);
fn store_order() = if load_order() == .constant { MemoryOrder(16) } else { load_order() };

/// The orders that are constant only within some scope are read as weak.
fn coherence_of(order) = match order {
    .constant => .constant,
    .strong_sm | .strong_sm_private => .workgroup,
    .strong_gpu | .strong_gpu_private | .strong_system | .mmio_gpu | .mmio_system => .device,
    _ => .plain,
};
