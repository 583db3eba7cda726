// The instruction that stands for a directive of these tests. It touches one register, and ignores EXEC.
dialect amd;

/// The test's buffers are its arguments at these offsets.
const TEST_MEMORY = 0;
const TEST_TABLE = 16;

fn test_buffer(offset) = join(argument(offset), argument(offset + 4));

/// A row of the table has 8 bytes for each thread.
fn table_entry(row, thread) {
    let table = test_buffer(TEST_TABLE);
    let start = if kernel.guest_addresses { host_address(table, u64(row + 8 * kernel.most_threads)) } else { table };
    start + row + u64(8 * thread)
}

instruction probe: single(
    code = inst[0..9], words = if inst[9] { 2 } else { 1 }, as_mask = inst[10], is_input = inst[11],
    is_pointer = inst[12], row = inst[32..64],
)
    encoding SOPP + 0x7f
    syntax "probe"
    means {
        let register = source(code, uint(32 * words));
        if is_input {
            let thread = if as_mask || code >= 256 { flat_thread_id() } else { u32(0) };
            let given = load(table_entry(row, thread), .global, u64, .constant);
            let value = if is_pointer { test_buffer(TEST_MEMORY) + given } else { given };
            if as_mask { register.write_bit(value[0]); }
            else if code == 253 { SCC[0] = value[0]; }
            else { register.write_words(to_words(value)[0..words]); }
        } else {
            let value = if as_mask { u64(register.bit()) } else { u64(register.read()) };
            store(table_entry(row, flat_thread_id()), value, .global);
        }
    };
