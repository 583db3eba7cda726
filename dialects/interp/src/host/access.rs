//! Loads, stores and atomics on the simulated host.

use super::fault::{Cause, Touch, Use};
use super::races::{Event, Kind};
use super::storage::{Byte, join, split};
use super::values::{Value, Values};
use super::workgroup::Environment;
use crate::access::updated;
use crate::step::{Access, AccessKind};
use relane_ir::{Arithmetic, Primitive, Type};
use relane_specs::gpu::{Space, Update};

/// Where an element lies. Spilled shared memory follows the host's own.
#[derive(Clone, Copy)]
enum Location {
    Global(u64),
    Shared(usize),
    Private(usize),
}

impl Environment<'_> {
    /// Performs the access of a step for one lane. `first` is the place of the subgroup's lane 0.
    pub fn access(
        &mut self,
        access: &Access,
        step: u32,
        first: usize,
        lane: usize,
        values: &mut Values,
    ) -> Result<(), Cause> {
        let (place, size) = (first + lane, access.ty.element().width().div_ceil(8) as usize);
        let address = self.require(values.get(access.address, lane), Use::Address)?;
        let (reads, writes) = (!matches!(access.kind, AccessKind::Store), !matches!(access.kind, AccessKind::Load));
        let kind = Kind { writes, coherent: access.coherent };
        let start = self.locate(access.space, address, size * access.ty.count() as usize, place)?;
        for index in 0..access.ty.count() as usize {
            let location = start.plus(index * size);
            let mut old = self.read(location, size, step);
            let operand = |index: usize| values.get(access.values[index], lane);
            let new = match access.kind {
                // It gives what the memory really holds, so a loop that swaps part of a fresh word can end.
                AccessKind::Load if access.coherent && old.undefined != 0 => {
                    old.undefined = 0;
                    Some(old)
                }
                AccessKind::Load => None,
                AccessKind::Store => Some(operand(index)),
                AccessKind::Update(update) => {
                    Some(update_value(update, access.ty, old, self.require(operand(0), Use::Atomic)?))
                }
                AccessKind::CompareSwap => {
                    let [old, expected, new] =
                        [old, operand(0), operand(1)].map(|value| self.require(value, Use::Atomic));
                    (old? == expected?).then_some(Value::defined(new?))
                }
            };
            if let Location::Shared(offset) = location {
                let repeats = !reads && new.is_some_and(|new| new.bits == old.bits && new.undefined == old.undefined);
                let event = Event { place, address: self.code.steps[step as usize].address, kind };
                self.note(event, offset, size, repeats)?;
            }
            new.map(|new| self.write(location, size, new)).transpose()?;
            if reads {
                values.set(access.results[index], lane, old);
            }
        }
        if access.coherent {
            self.races.message(place, reads, writes);
        }
        Ok(())
    }

    fn locate(&mut self, space: Space, address: u64, size: usize, place: usize) -> Result<Location, Cause> {
        let within =
            |offset: u64, room: usize| (offset.checked_add(size as u64)? <= room as u64).then_some(offset as usize);
        let (space, location) = match space {
            Space::Global => {
                let offset = address.wrapping_sub(self.spill_address);
                let spilled = within(offset, self.shared.len() - self.spill_start);
                let is_in_buffer = self.memory.tail(address).is_some_and(|tail| tail.len() >= size);
                let spilled = spilled.map(|offset| Location::Shared(self.spill_start + offset));
                ("global", spilled.or(is_in_buffer.then_some(Location::Global(address))))
            }
            Space::Shared => ("shared", within(address, self.launch.scratch_start).map(Location::Shared)),
            Space::Scratch => ("shared", within(address, self.spill_start).map(Location::Shared)),
            Space::Local => {
                let offset = within(address, self.private_bytes);
                ("private", offset.map(|offset| Location::Private(place * self.private_bytes + offset)))
            }
        };
        if !address.is_multiple_of(size as u64) {
            return Err(Cause::Misaligned { space, address, size });
        }
        location.ok_or(Cause::OutOfBounds { space, address, size })
    }

    fn note(&mut self, event: Event, offset: usize, size: usize, repeats: bool) -> Result<(), Cause> {
        for offset in (offset..offset + size).step_by(4) {
            self.races.access(event, offset, size.min(4), repeats).map_err(|Event { place, address, kind }| {
                let earlier = Touch { address, invocation: self.invocations[place], writes: kind.writes };
                Cause::Race { offset: offset.checked_sub(self.spill_start).unwrap_or(offset), earlier }
            })?;
        }
        Ok(())
    }

    fn global(&mut self, address: u64, size: usize) -> &mut [u8] {
        &mut self.memory.tail(address).expect("the access was located")[..size]
    }

    fn read(&mut self, location: Location, size: usize, step: u32) -> Value {
        match location {
            Location::Shared(offset) => self.shared.read(offset, size, step),
            Location::Private(offset) => self.private.read(offset, size, step),
            Location::Global(address) => {
                let bits = self.global(address, size).iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
                if self.undefined_globals.is_empty() {
                    return Value::defined(bits);
                }
                let defined = Byte { bits: 0, undefined: 0, origin: 0 };
                let shadow = |index| *self.undefined_globals.get(&(address + index as u64)).unwrap_or(&defined);
                Value { bits, ..join((0..size).map(shadow)) }
            }
        }
    }

    fn write(&mut self, location: Location, size: usize, value: Value) -> Result<(), Cause> {
        match location {
            Location::Shared(offset) => self.shared.write(offset, size, value),
            Location::Private(offset) => self.private.write(offset, size, value),
            Location::Global(address) => {
                if self.options.stores_undefined {
                    for (index, byte) in (0..size as u64).zip(split(value)) {
                        match byte.undefined {
                            0 => self.undefined_globals.remove(&(address + index)),
                            _ => self.undefined_globals.insert(address + index, byte),
                        };
                    }
                } else {
                    self.require(value, Use::GlobalStore)?;
                }
                self.global(address, size).copy_from_slice(&value.bits.to_le_bytes()[..size]);
            }
        }
        Ok(())
    }
}

impl Location {
    fn plus(self, bytes: usize) -> Self {
        match self {
            Self::Global(address) => Self::Global(address + bytes as u64),
            Self::Shared(offset) => Self::Shared(offset + bytes),
            Self::Private(offset) => Self::Private(offset + bytes),
        }
    }
}

fn update_value(update: Update, ty: Type, old: Value, operand: u64) -> Value {
    let by = |primitive| {
        let op = Arithmetic::new(primitive, ty, ty, std::iter::empty());
        Value::apply(&op, [old, Value::defined(operand), Value::default()]).undefined
    };
    let undefined = match update {
        _ if old.undefined == 0 => 0,
        Update::Exchange => 0,
        Update::And => by(Primitive::And),
        Update::Or => by(Primitive::Or),
        Update::Xor => by(Primitive::Xor),
        _ => ty.mask(),
    };
    Value { bits: updated(update, ty, old.bits, operand), undefined, origin: old.origin }
}
