//! The records of `.nv.info` sections, in which the compiler tells the driver about a function.

use super::{Cubin, Result, corrupt};
use relane_ir::Parameter;
use std::collections::BTreeMap;

/// The attributes that matter here. cuobjdump shows each under the name in its comment, after `EIATTR_`.
#[derive(Clone, Copy)]
pub(super) enum Attribute {
    /// `MAX_THREADS`: a bound on each axis.
    MaxThreads = 0x05,
    /// `PARAM_CBANK`: a symbol, then the arguments' offset in bank 0 and their size, in 16 bits each.
    ArgumentRange = 0x0a,
    /// `EXTERNS`: the symbols of the undefined functions that are called.
    Externals = 0x0f,
    /// `REQNTID`: the size on each axis.
    RequiredThreads = 0x10,
    /// `MIN_STACK_SIZE`: a kernel's symbol, and the bytes for its whole call tree.
    StackSize = 0x12,
    /// `KPARAM_INFO`
    Parameter = 0x17,
    /// `COOP_GROUP_INSTR_OFFSETS`: the instructions that stand for an operation of a whole warp.
    CooperativeOffsets = 0x28,
    /// `INDIRECT_BRANCH_TARGETS`
    IndirectTargets = 0x34,
    /// `CTA_PER_CLUSTER`: the workgroups of a cluster on each axis.
    ClusterSize = 0x3d,
    /// `KPARAM_INFO_V2`, for more than 4 KiB of arguments.
    LargeParameter = 0x45,
    /// `SYSCALL_OFFSETS`: the calls to functions that the driver supplies.
    ExternalCallOffsets = 0x46,
}

/// The format of a record whose header gives the size of what follows. Others are only a header.
const SIZED: u8 = 4;

pub(super) struct Attributes<'a> {
    records: Vec<(u8, &'a [u8])>,
}

impl<'a> Attributes<'a> {
    /// Those of a section of code, or of the whole file.
    pub fn of(cubin: &Cubin<'a>, owner: Option<usize>) -> Result<Self> {
        let mut records = Vec::new();
        let Some(section) = cubin.section(".nv.info", owner) else { return Ok(Self { records }) };
        let mut rest = section.bytes;
        while let Some((&[format, attribute, low, high], after)) = rest.split_first_chunk() {
            let size = if format == SIZED { u16::from_le_bytes([low, high]).into() } else { 0 };
            let cut_short = || corrupt(format!("a record of `{}` runs past its end", section.name));
            let (payload, after) = after.split_at_checked(size).ok_or_else(cut_short)?;
            records.push((attribute, payload));
            rest = after;
        }
        Ok(Self { records })
    }

    /// The words of every record of an attribute.
    pub fn words(&self, attribute: Attribute) -> Vec<u32> {
        let payloads = self.records.iter().filter(|record| record.0 == attribute as u8).map(|record| record.1);
        payloads.flat_map(|payload| payload.as_chunks().0).map(|&word| u32::from_le_bytes(word)).collect()
    }

    /// The same, for an attribute whose records have `N` words.
    pub fn records<const N: usize>(&self, attribute: Attribute) -> Result<Vec<[u32; N]>> {
        match self.words(attribute).as_chunks() {
            (records, []) => Ok(records.to_vec()),
            _ => Err(corrupt(format!("attribute {:#x} has the wrong size", attribute as u8))),
        }
    }

    /// The parameters, in the kernel's order.
    pub fn parameters(&self) -> Result<Vec<Parameter>> {
        let mut by_ordinal = BTreeMap::new();
        for (attribute, shift) in [(Attribute::Parameter, 18), (Attribute::LargeParameter, 0)] {
            for [_, place, size] in self.records(attribute)? {
                by_ordinal.insert(place & 0xffff, Parameter { offset: place >> 16, size: size >> shift & 0xffff });
            }
        }
        Ok(by_ordinal.into_values().collect())
    }

    /// The offset of each indirect branch, with those of its targets.
    pub fn indirect_targets(&self) -> Result<Vec<(u32, Vec<u32>)>> {
        let words = self.words(Attribute::IndirectTargets);
        let mut rest = words.as_slice();
        let mut branches = Vec::new();
        while let Some((&[branch, _, count], after)) = rest.split_first_chunk() {
            let cut_short = || corrupt(format!("the branch at {branch:#x} lacks some of its targets"));
            let (targets, after) = after.split_at_checked(count as usize).ok_or_else(cut_short)?;
            branches.push((branch, targets.to_vec()));
            rest = after;
        }
        Ok(branches)
    }
}
