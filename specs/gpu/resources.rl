// What must be known before a launch. The operands of these ops are traced back to the kernel's arguments and to guest
// memory, and the caller of the translator works them out. Each gives its first operand.
dialect gpu;

/// The kernel's pointers are addresses in a guest's memory, which mean nothing to the host.
setting kernel.guest_addresses = false;

/// Where the host has `bytes` of guest memory.
op host_address(address: u64, bytes: u64) -> u64 primitive;
/// A value that the caller passes with each launch.
op resolved(x: u32) -> u32 primitive;
/// A value that the module is specialised for.
op specialised(x: u32) -> u32 primitive;
