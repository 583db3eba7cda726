// What the container says of a kernel, beyond what every guest's does.
dialect sass;

/// Where the arguments start in constant bank 0.
setting kernel.argument_base = 0x10000;
/// The other banks, each `(number, start in the data, size, words)`. Only a bank of literals lists its words.
setting kernel.banks = [];
/// The instructions whose immediate is an offset in the data, and stands for the low or high word of that address.
setting kernel.data_lows = [];
setting kernel.data_highs = [];
/// The instructions that stand for an operation of a whole warp.
setting kernel.cooperative = [];
/// Calls to functions that the container does not define, each `(address, name)`.
setting kernel.external_calls = [];
/// The compiler's own routines, each `(address, name)`.
setting kernel.routines = [];
