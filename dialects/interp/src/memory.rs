//! Global memory.

/// Buffers, far enough apart that a stray access lands in none.
#[derive(Debug, Default)]
pub struct Memory {
    buffers: Vec<Buffer>,
}

#[derive(Debug)]
struct Buffer {
    /// Padded to the widest access, as any real allocation is.
    bytes: Vec<u8>,
    size: usize,
}

const SPACING_BITS: u32 = 40;
/// Each buffer starts just below a multiple of 2^32, so that a lost carry in an address shows.
const START: u64 = 0xffff_ff00;

impl Memory {
    /// Gives the buffer's address.
    pub fn allocate(&mut self, mut bytes: Vec<u8>) -> u64 {
        let (address, size) = (self.next_address(), bytes.len());
        bytes.resize(size.next_multiple_of(16), 0);
        self.buffers.push(Buffer { bytes, size });
        address
    }

    /// The buffer that `allocate` put at an address. Any other address has an empty one.
    pub fn buffer(&self, address: u64) -> &[u8] {
        let found = locate(address).filter(|&(_, offset)| offset == 0).and_then(|(index, _)| self.buffers.get(index));
        found.map_or(&[], |buffer| &buffer.bytes[..buffer.size])
    }

    pub(crate) fn next_address(&self) -> u64 {
        (self.buffers.len() as u64 + 1) << SPACING_BITS | START
    }

    /// The bytes from an address to the end of its buffer.
    pub(crate) fn tail(&mut self, address: u64) -> Option<&mut [u8]> {
        let (index, offset) = locate(address)?;
        self.buffers.get_mut(index)?.bytes.get_mut(offset..)
    }
}

fn locate(address: u64) -> Option<(usize, usize)> {
    let index = (address >> SPACING_BITS).checked_sub(1)?;
    Some((index as usize, (address & ((1 << SPACING_BITS) - 1)).checked_sub(START)? as usize))
}
