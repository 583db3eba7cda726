// Ops between the lanes of a wave. The lanes that take part are those that run the op's region.
// Lane mapping knows only `ballot` and `shuffle`: any other convergent op is `early`, or is made by a rule
// whose guard is `direct()`.
dialect gpu;

/// Whether a guest wave is exactly one subgroup of the host.
fn direct() = host.subgroup_size == kernel.wave_size;

/// A bit for each of the 32 lanes from `32 * word` that runs this and where `condition` holds.
op ballot(condition: bool, const word: u8 = 0) -> u32 primitive convergent cost 2;
/// `value` in another lane. Unspecified if that lane does not run this; `lane` must be within the wave.
op shuffle(value: u32, lane: u32) -> u32 primitive convergent cost 2;
