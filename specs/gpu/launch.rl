// Where a lane lies in the launch, and what is known of the kernel.
dialect gpu;

/// The number that the guest gives its architecture.
setting kernel.architecture = 0;
/// The lanes in a wave: the guest's before lanes are mapped, the host's after.
setting kernel.wave_size = 32;
/// Every lane of a wave runs, with a thread or without, and all of them take the same jumps.
setting kernel.lockstep = false;
/// The guest's workgroup size on each axis, or an empty list if no launch says.
setting kernel.block = [];
/// At least the number of threads in a workgroup; after lanes are mapped, of the host's invocations.
setting kernel.most_threads = 1024;
/// Shared memory that the binary declares. `shared_size` adds the launch's.
setting kernel.shared_bytes = 0;
/// Shared memory that the launch adds, or -1 if no launch says.
setting kernel.dynamic_shared_bytes = -1;
setting kernel.local_bytes = 0;
setting kernel.argument_bytes = 0;
/// The offsets of the arguments that the launch gives as buffers, whose addresses are multiples of 256.
setting kernel.aligned_arguments = [];
/// Whether lanes are mapped onto full subgroups.
setting kernel.uses_subgroups = false;

/// The thread's index in its workgroup, with x varying fastest. Waves take consecutive threads.
op flat_thread_id() -> u32 primitive varying below kernel.most_threads;
op lane_id() -> u32 primitive varying below kernel.wave_size;
op wave_id() -> u32 primitive below (kernel.most_threads + kernel.wave_size - 1) / kernel.wave_size;
op group_id(const axis: u8) -> u32 primitive below 0x7fffffff samples [[0..3]];
op grid_size(const axis: u8) -> u32 primitive below 0x80000000 samples [[0..3]];
op block_size(const axis: u8) -> u32 primitive cost 0 below 1025 samples [[0..3]];
/// The bytes of shared memory, the launch's included.
op shared_size() -> u32 primitive cost 0;

op thread_id(const axis: u8) -> u32 varying early means match axis {
    0 => flat_thread_id() % block_size(0),
    1 => flat_thread_id() / block_size(0) % block_size(1),
    2 => flat_thread_id() / (block_size(0) * block_size(1)),
};

simplify known_block_size: block_size(axis) when kernel.block != [] => u32(kernel.block[axis]);
simplify known_shared_size: shared_size() when kernel.dynamic_shared_bytes >= 0
    => u32(kernel.shared_bytes + kernel.dynamic_shared_bytes);
