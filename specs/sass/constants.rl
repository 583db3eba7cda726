// Constant banks.
dialect sass;

/// The word at a static offset in a bank.
fn constant_word(bank, offset) = argument(u32(offset - 0x160));

/// The high words of generic addresses that lie in shared and in local memory. The low word is the offset there.
const SHARED_WINDOW = 0x7fff0001;
const LOCAL_WINDOW = 0x7fff0002;

/// Where the arguments start in bank 0. The driver's header lies before them.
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
