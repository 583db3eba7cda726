//! Loads, stores and atomics.

use crate::step::{Access, AccessKind};
use crate::wave::Registers;
use crate::workgroup::Environment;
use relane_ir::{Arithmetic, Primitive, Type};
use relane_specs::gpu::{Space, Update};

impl Access {
    /// Performs the access for one lane.
    pub fn perform(
        &self,
        lane: usize,
        thread: u32,
        registers: &mut Registers,
        environment: &mut Environment,
    ) -> Result<(), String> {
        let address = registers.get(self.address, lane);
        let size = self.ty.width().div_ceil(8) as usize;
        let fault = |problem: &str| {
            let space = format!("{:?}", self.space).to_lowercase();
            format!("an access of {size} bytes at {space} address {address:#x} is {problem}")
        };
        if !address.is_multiple_of(size as u64) {
            return Err(fault("not aligned"));
        }
        let tail = match self.space {
            Space::Global => environment.memory.tail(address),
            Space::Shared => environment.shared[..environment.launch.scratch_start].get_mut(address as usize..),
            Space::Scratch => environment.shared.get_mut(address as usize..),
            Space::Local => environment.local[thread as usize].get_mut(address as usize..),
        };
        let bytes = tail.and_then(|tail| tail.get_mut(..size)).ok_or_else(|| fault("out of bounds"))?;

        let value = |registers: &Registers, index: usize| registers.get(self.values[index], lane);
        for (index, bytes) in bytes.chunks_exact_mut(size / self.ty.count() as usize).enumerate() {
            let mut word = [0; 8];
            word[..bytes.len()].copy_from_slice(bytes);
            let old = u64::from_le_bytes(word);
            let new = match self.kind {
                AccessKind::Load => old,
                AccessKind::Store => value(registers, index),
                AccessKind::Update(update) => updated(update, self.ty, old, value(registers, 0)),
                AccessKind::CompareSwap if old == value(registers, 0) => value(registers, 1),
                AccessKind::CompareSwap => old,
            };
            bytes.copy_from_slice(&new.to_le_bytes()[..bytes.len()]);
            if !matches!(self.kind, AccessKind::Store) {
                registers.set(self.results[index], lane, old);
            }
        }
        Ok(())
    }
}

pub(crate) fn updated(update: Update, ty: Type, old: u64, value: u64) -> u64 {
    let by = |primitive| Arithmetic::new(primitive, ty, ty, std::iter::empty()).evaluate([old, value, 0]);
    match update {
        Update::Add => by(Primitive::Add),
        Update::And => by(Primitive::And),
        Update::Or => by(Primitive::Or),
        Update::Xor => by(Primitive::Xor),
        Update::Fadd => by(if ty.is_float() { Primitive::FAdd } else { Primitive::Add }),
        Update::Umin => old.min(value),
        Update::Umax => old.max(value),
        Update::Smin => ty.signed(old).min(ty.signed(value)) as u64 & ty.mask(),
        Update::Smax => ty.signed(old).max(ty.signed(value)) as u64 & ty.mask(),
        Update::Exchange => value,
    }
}
