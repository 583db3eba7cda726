// Cooperative matrices.
dialect spv;

op cooperative_fill(x: scalar, const t: type) -> t cost 0 prints "CompositeConstruct" means filled_matrix(x, t);
lower filled_matrix: filled_matrix(x, t) => cooperative_fill(x, t);

/// Sums are signed if either factor is.
fn signed_operands(a_signed, b_signed) =
    if a_signed || b_signed { [0xc | (if a_signed { 1 } else { 0 }) | (if b_signed { 2 } else { 0 })] } else { [] };

op cooperative_multiply<T: matrix>(a: matrix, b: matrix, c: T, const a_signed: bool, const b_signed: bool) -> T
    convergent cost 8
    prints ["CooperativeMatrixMulAddKHR", a, b, c] ++ signed_operands(a_signed, b_signed)
    means matrix_multiply_add(a, b, c, a_signed, b_signed);

lower matrix_multiply_add: matrix_multiply_add(a, b, c, a_signed, b_signed)
    => cooperative_multiply(a, b, c, a_signed, b_signed);

// A lane's own elements. Which they are is the driver's choice, so rules use these only in a measured layout.

/// `(lanes, elements)`, as in `host.matrix_layouts`. Where none is measured, it is unlike any guest's: row after row,
/// an element to each lane in turn.
fn host_layout(t) {
    let mut layout = (
        for bit in 0..5 { ((1 << bit) / columns(t), (1 << bit) % columns(t)) },
        for i in 0..rows(t) * columns(t) / 32 { (32 * i / columns(t), 32 * i % columns(t)) },
    );
    for (measured, lanes, elements) in host.matrix_layouts { if measured == t { layout = (lanes, elements); } }
    layout
}

op cooperative_element<T: matrix>(m: T, const index: u8) -> element(T) cost 0
    prints ("CompositeExtract", m, index)
    means host_element(m, index);

op cooperative_insert<T: matrix>(m: T, x: scalar, const index: u8) -> T cost 0
    prints ("CompositeInsert", x, m, index)
    means with_host_element(m, x, index);

lower from_fragments_in_place: from_fragments(words, t) when host_order(t) != [] => {
    let (elements, order) = (unpack_elements(parts(words), element(t)), host_order(t));
    let mut m = cooperative_fill(zero(element(t)), t);
    for index in 0..count(order) { m = cooperative_insert(m, elements[order[index]], index); }
    m
};

lower to_fragments_in_place: to_fragments(m, t) when host_order(type_of(m)) != [] => {
    let order = host_order(type_of(m));
    let elements = for place in 0..count(order) { cooperative_element(m, indices_of(place, order)[0]) };
    first_words(pack_elements(elements), t)
};

// Loads and stores of whole matrices.

/// The order (0 for rows, 1 for columns), the stride in words, and the memory operand.
fn matrix_access(t) = [u32(role(t) == .b), u32(line_bytes(t) / 4), NON_PRIVATE];

op cooperative_load(p: pointer, const t: type) -> t reads convergent cost 8
    prints ["CooperativeMatrixLoadKHR", p] ++ matrix_access(t)
    means load_matrix(place_of(p), t);
op cooperative_store(p: pointer, m: matrix) writes convergent cost 8
    prints ["CooperativeMatrixStoreKHR", p, m] ++ matrix_access(type_of(m))
    means store_matrix(place_of(p), m);

lower load_matrix: load_matrix(start, t) => cooperative_load(pointer_into(.scratch, start, u32), t);
lower store_matrix: store_matrix(start, m) => cooperative_store(pointer_into(.scratch, start, u32), m);

// Blocks of tiles. A driver can load these with the instruction that the guest had.

/// Whether the second word of a matrix comes from beside the first, in memory.
fn runs_across(m, transposed) = transposed != (role(m) == .b);

/// The types whose fragment is a block's words in order.
fn block_matrices(across, transposed, t) = flatten(for m in fragment_matrices() {
    let is_block = rows(m) <= 16 && columns(m) <= rows(m) && fragment_words(m) == count(t);
    if is_block && (count(t) == 1 || runs_across(m, transposed) == across) { [m] } else { [] }
});
fn can_load_block(space, across, transposed, t) =
    space == .shared && !kernel.shared_spills && block_matrices(across, transposed, t) != [];

/// `stride` counts the elements of the array that `p` points into.
op cooperative_block(p: pointer, const stride: u16, const transposed: bool, const t: type) -> t reads convergent cost 8
    prints ["CooperativeMatrixLoadKHR", p, u32(runs_across(t, transposed)), u32(stride), NON_PRIVATE]
    means {
        let (bytes, across) = (stride * size_of(pointee(p)), runs_across(t, transposed));
        from_fragments(words_of_block(place_of(p), .scratch, bytes, across, transposed, fragment_words(t)), t)
    };

/// `row` counts units of 16 bytes.
fn block_from(row, stride, across, transposed, t) {
    let unit = if host.shared_aliasing { vector(u32, 4) } else { u32 };
    let p = shared_pointer(row * (16 / size_of(unit)), pointer(unit, WORKGROUP));
    to_fragments(cooperative_block(p, stride / size_of(unit), transposed, block_matrices(across, transposed, t)[0]), t)
}

lower load_block: load_block(start, space, stride, across, transposed, t)
    when can_load_block(space, across, transposed, t) => block_from(start >> 4, stride, across, transposed, t);
