// Constant banks.
dialect sass;

/// The word at a static offset in a bank.
fn constant_word(bank, offset) = argument(u32(offset - 0x160));
