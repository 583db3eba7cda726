//! Memory that starts out undefined: a workgroup's, and its invocations'.

use super::values::{JUNK, Value};

/// The origin of what was never written. The load that reads it takes the blame.
const UNWRITTEN: u32 = u32::MAX;

pub(super) struct Storage {
    bytes: Vec<Byte>,
}

#[derive(Clone, Copy)]
pub(super) struct Byte {
    pub bits: u8,
    pub undefined: u8,
    pub origin: u32,
}

const FRESH: Byte = Byte { bits: JUNK as u8, undefined: u8::MAX, origin: UNWRITTEN };

impl Storage {
    pub fn new(size: usize) -> Self {
        Self { bytes: vec![FRESH; size] }
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn forget(&mut self) {
        self.bytes.fill(FRESH);
    }

    pub fn read(&self, offset: usize, size: usize, step: u32) -> Value {
        let value = join(self.bytes[offset..][..size].iter().copied());
        Value { origin: if value.origin == UNWRITTEN { step } else { value.origin }, ..value }
    }

    pub fn write(&mut self, offset: usize, size: usize, value: Value) {
        self.bytes[offset..][..size].iter_mut().zip(split(value)).for_each(|(place, byte)| *place = byte);
    }
}

pub(super) fn join(bytes: impl DoubleEndedIterator<Item = Byte>) -> Value {
    bytes.rev().fold(Value::default(), |value, byte| Value {
        bits: value.bits << 8 | u64::from(byte.bits),
        undefined: value.undefined << 8 | u64::from(byte.undefined),
        origin: if byte.undefined != 0 { byte.origin } else { value.origin },
    })
}

pub(super) fn split(Value { bits, undefined, origin }: Value) -> impl Iterator<Item = Byte> {
    (0..64).step_by(8).map(move |at| Byte { bits: (bits >> at) as u8, undefined: (undefined >> at) as u8, origin })
}
