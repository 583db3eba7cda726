// MUBUF: memory by a descriptor, with an index and an offset in each lane.
dialect amd;

/// `first` is the register with the index, the offset after it, or a pointer (`addr64`).
operand buffer_address(first, indexed, has_offset, has_pointer, resource, scalar, offset) {
    fn per_lane() = vgpr(first, if indexed && has_offset || has_pointer { u64 } else { u32 });
    fn text() = (if indexed || has_offset || has_pointer { self.per_lane().text() } else { "off" })
        ++ ", {resource}, {scalar}{indexed: idxen}{has_offset: offen}{has_pointer: addr64}{offset_text(offset)}";

    fn has_pointer() = has_pointer;
    /// No range is checked for these.
    fn pointer() {
        refuse_guest_pointers();
        read_descriptor(resource, vector_reach).fields()[0] + self.per_lane().read() + u64(scalar.read()) + offset
    }

    fn operands() = read_descriptor(resource, vector_reach).fields() ++ [
        if indexed { V[first] } else { u32(0) },
        if has_offset { self.per_lane().words()[if indexed { 1 } else { 0 }] + offset } else { u32(offset) },
        scalar.read(),
    ];

    fn load(t, coherence) = if has_pointer { load_unaligned(self.pointer(), .global, t, coherence) } else {
        let (base, records, shape, flags, index, start, uniform) = self.operands();
        packed(for i in 0..count(t) {
            read_buffer(base, records, shape, flags, index, start + 4 * i, uniform, indexed, element(t), coherence)
        })
    };

    fn store(value, coherence) = if has_pointer { store_unaligned(self.pointer(), value, .global, coherence); } else {
        let (base, records, shape, flags, index, start, uniform) = self.operands();
        let pieces = parts(value);
        for i in 0..count(pieces) {
            write_buffer(base, records, shape, flags, index, start + 4 * i, uniform, pieces[i], indexed, coherence);
        }
    };

    fn update(operation, value, other) {
        let flushes = atomic_flushes(value);
        if has_pointer { apply_atomic(self.pointer(), .global, operation, value, other, flushes) } else {
            let (base, records, shape, flags, index, start, uniform) = self.operands();
            update_buffer(base, records, shape, flags, index, start, uniform, value, other, indexed, operation, flushes)
        }
    }
}

fn buffer_operand() {
    let (has_offset, indexed, has_pointer) = (inst[12], inst[13], !rdna() && inst[15]);
    if has_pointer && (has_offset || indexed) { fail("addr64 excludes an index and an offset"); }
    if inst[56..64] == 255 { fail("a buffer's scalar offset cannot be a literal"); }
    buffer_address(
        inst[32..40], indexed, has_offset, has_pointer, scalar_register(4 * inst[48..53], vector(u32, 4)),
        source(inst[56..64], u32), inst[0..12])
}

fn buffer_policy() = cache_policy(inst[14], inst[54], rdna() && inst[15]);

instruction buffer_load: single(
    size = Load(inst[18..25]), d = data_registers(inst[40..48], size), at = buffer_operand(), policy = buffer_policy(),
)
    encoding load_opcodes(MUBUF)
    syntax "buffer_load_{size} {d}, {at}{policy}"
    means if active() { write_loaded(d, size, at.load(moved_type(size), policy.coherence())); };

instruction buffer_store: single(
    size = Store(inst[18..25]), data = data_registers(inst[40..48], size), at = buffer_operand(),
    policy = buffer_policy(),
)
    encoding store_opcodes(MUBUF)
    syntax "buffer_store_{size} {data}, {at}{policy}"
    means {
        begin_write(policy.returns());
        if active() { at.store(stored_value(data, size), policy.coherence()); }
    };

instruction buffer_atomic: single(
    operation = atomic_of(inst[18..25]), t = atomic_type(inst[18..25]),
    data = vgpr(inst[40..48], atomic_data_type(operation, t)), at = buffer_operand(), policy = buffer_policy(),
)
    encoding atomic_opcodes(MUBUF)
    syntax "buffer_{atomic_name(operation, t)} {data}, {at}{policy}"
    means {
        begin_write(true);
        let (value, other) = atomic_operands(data, t);
        if active() {
            let old = at.update(operation, value, other);
            if policy.returns() { data.write_words(to_words(old)); }
        }
    };
