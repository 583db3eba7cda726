// Buffer descriptors (V#): where an access lands, and whether it is in range.
dialect amd;

/// The high half of the base that marks the scratch descriptor of a code object.
const SCRATCH_BASE = 0xffff;

/// `shape` is the top half of word 1, with the stride and the swizzle bits, and `flags` is word 3.
operand descriptor(base, records, shape, flags) {
    fn fields() = (base, records, shape, flags);
    fn start() = base;
    fn stride() = shape[0..14];
    fn swizzled() = shape[15];
    fn adds_lane() = flags[23];
    fn range_rule() = flags[28..30];
    /// A descriptor without a format is unbound, unless it adds the lane.
    fn bound() = (if rdna() { flags[12..19] } else { flags[15..19] }) != 0 || self.adds_lane();
    fn size() = u64(records) * u64(umax(self.stride(), 1));
    fn is_raw() = rdna() && self.range_rule() == 3 && !(self.swizzled() && self.stride() != 0);
    fn reach() = if self.is_raw() { u64(records) } else { self.size() };
    fn is_scratch() = !kernel.guest_addresses && kernel.local_bytes != 0 && high(base) == SCRATCH_BASE;

    fn record(index) = index + select(self.adds_lane(), lane_id(), 0);

    /// Swizzling interleaves the elements of a group of records.
    fn position(index, offset) {
        let record = self.record(index);
        let plain = record * self.stride() + offset;
        if self.swizzled() {
            let (element_bits, group_bits) = (if rdna() { u32(2) } else { flags[19..21] + 1 }, flags[21..23] + 3);
            let (within, member) = (offset & (u32(1) << element_bits) - 1, record & (u32(1) << group_bits) - 1);
            ((record >> group_bits) * self.stride() + offset - within << group_bits) + (member << element_bits) + within
        } else { plain }
    }

    /// Whether `offset + scalar + last < records`, without overflow. All but the comparison is the same in each lane.
    fn holds_byte(offset, scalar, last) = offset < lessened(lessened(records, scalar), u32(last));

    fn holds(index, offset, scalar, bytes, indexed) {
        let has_record = self.record(index) < records;
        self.bound() && if !rdna() {
            if self.stride() == 0 { self.holds_byte(self.position(index, offset), scalar, 0) }
            else { has_record && (offset < self.stride() || !(indexed || self.adds_lane())) }
        } else if self.is_raw() { self.holds_byte(offset, scalar, bytes - 1) }
        else if self.range_rule() == 2 { records != 0 }
        else { has_record && (self.range_rule() == 1 || offset < lessened(self.stride(), u32(bytes - 1))) }
    }
}

fn lessened(a, b) = a - umin(a, b);

/// `reach` gives the bytes that the descriptor covers, for a caller who must find them in a guest's memory.
fn read_descriptor(register, reach) {
    let (first, second, records, flags) = register.words();
    let (base, shape) = (join(first, second & 0xffff), second >> 16);
    if kernel.guest_addresses {
        let bytes = reach(descriptor(base, records, shape, flags));
        descriptor(host_address(base, bytes), resolved(records), specialised(shape), specialised(flags))
    } else { descriptor(base, records, shape, flags) }
}

fn vector_reach(buffer) = buffer.reach();
fn scalar_reach(buffer) = buffer.size();

/// A sum without its bits below `bytes`.
op aligned_sum(base: u64, offset: u32, const bytes: u8) -> u64 early means base + u64(offset) & -bytes;
/// Accesses near each other share a sum, and the constant can go into the host's instruction.
simplify aligned_displacement: aligned_sum(base, offset + const step, bytes)
    when known_aligned(step, bytes) && at_most(offset) <= !step => aligned_sum(base, offset, bytes) + u64(step);
/// The base is rounded once for all accesses.
simplify aligned_offset: aligned_sum(base, offset, bytes) when known_aligned(offset, bytes)
    => (base & -bytes) + u64(offset);

/// The runtime of code objects asks for unaligned accesses. Otherwise the chip ignores the low bits of an address.
fn buffers_align() = kernel.guest_addresses;

/// Gives `access(address, space, details)`, or `otherwise` out of range.
fn visit_buffer(buffer, place, bytes, otherwise, access, details) {
    let (index, offset, scalar, indexed) = place;
    let base = buffer.start();
    if buffer.is_scratch() { access(lane_offset(low(base) + scalar) + offset, .local, details) }
    else {
        let (start, position) = (base + u64(scalar), buffer.position(index, offset));
        let address = if buffers_align() { aligned_sum(start, position, bytes) } else { start + u64(position) };
        if buffer.holds(index, offset, scalar, bytes, indexed) { access(address, .global, details) } else { otherwise }
    }
}

fn load_aligned(address, space, details) = load(address, space, details[0], details[1]);
fn store_aligned(address, space, details) = store(address, details[0], space, details[1]);
fn update_buffer_word(address, space, details) =
    apply_atomic(address, space, details[0], details[1], details[2], details[3]);

// These wait until after SSA, when the layout is usually constant and leaves one comparison. Each moves at most a
// word, or one atomic's operand, because each word of a wider access is checked by itself.

op read_buffer(
    base: u64, records: u32, shape: u32, flags: u32, index: u32, offset: u32, scalar: u32,
    const indexed: bool, const t: type, const coherence: Coherence,
) -> t reads varying early means visit_buffer(
    descriptor(base, records, shape, flags), (index, offset, scalar, indexed), byte_size(t), zero(t),
    if buffers_align() { load_aligned } else { load_flat }, (t, coherence));

op write_buffer(
    base: u64, records: u32, shape: u32, flags: u32, index: u32, offset: u32, scalar: u32, value: int,
    const indexed: bool, const coherence: Coherence,
) writes early means visit_buffer(
    descriptor(base, records, shape, flags), (index, offset, scalar, indexed), byte_size(value), (),
    if buffers_align() { store_aligned } else { store_flat }, (value, coherence));

op update_buffer<T: int>(
    base: u64, records: u32, shape: u32, flags: u32, index: u32, offset: u32, scalar: u32, value: T, other: T,
    const indexed: bool, const operation: Atomic, const denormals: u8,
) -> T writes varying early means visit_buffer(
    descriptor(base, records, shape, flags), (index, offset, scalar, indexed), byte_size(T), zero(T),
    update_buffer_word, (operation, value, other, denormals));
