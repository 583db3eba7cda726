//! `PLACE := VALUES` and `PLACE == VALUES`.

use super::setup::{MEMORY_BYTES, Setup};
use super::values::{self, Value};
use anyhow::{Context, Result, ensure};

/// The instruction of `probe.rl`, and its flags.
const PROBE: u32 = 0xbfff_0000;
const PAIR: u32 = 1 << 9;
const AS_MASK: u32 = 1 << 10;
const INPUT: u32 = 1 << 11;
const POINTER: u32 = 1 << 12;
const FIRST_VECTOR: u32 = 256;

pub struct Directive {
    pub line: usize,
    name: String,
    pub place: Place,
    pub is_input: bool,
    /// One for each lane.
    pub values: Vec<Value>,
}

pub enum Place {
    /// Its number as a source operand, with the probe's flags.
    Register(u32),
    /// The offset of a word for each lane.
    Memory(Vec<usize>),
}

impl Directive {
    pub fn parse(text: &str, line: usize, setup: &Setup) -> Result<Self> {
        let is_input = text.contains(":=");
        let (name, list) = text.split_once(if is_input { ":=" } else { "==" }).context("it has no `:=` or `==`")?;
        let (name, mut list) = (name.trim(), list.trim());
        let (mut place, width) = match name.strip_prefix("memory[").and_then(|rest| rest.strip_suffix(']')) {
            Some(offsets) => {
                let offsets: Vec<_> = values::parse(offsets, 32, setup)?.iter().map(|at| at.bits as usize).collect();
                ensure!(offsets.iter().all(|at| at + 4 <= MEMORY_BYTES), "the memory has {MEMORY_BYTES} bytes");
                (Place::Memory(offsets), 32)
            }
            None => {
                let flags = register(name, setup.wave).with_context(|| format!("`{name}` is not a register"))?;
                (Place::Register(flags), if flags & PAIR != 0 || matches!(name, "vcc" | "exec") { 64 } else { 32 })
            }
        };
        if let (Some(offsets), Place::Register(flags), true) = (list.strip_prefix("memory"), &mut place, is_input) {
            *flags |= POINTER;
            list = if offsets.is_empty() { "0" } else { offsets.trim_start_matches([' ', '+']) };
        }
        let mut values = values::parse(list, width, setup)?;
        if let Place::Register(flags) = place {
            let is_uniform = flags & (AS_MASK | FIRST_VECTOR) == 0;
            let differs = values.iter().any(|value| value.bits != values[0].bits);
            ensure!(!(is_input && is_uniform && differs), "a scalar register takes one value");
        }
        if matches!(name, "vcc" | "exec") {
            values.iter_mut().for_each(|value| value.bits &= u64::MAX >> (64 - setup.wave));
        }
        Ok(Self { line, name: name.to_owned(), place, is_input, values })
    }

    /// The first word of its instruction, if it needs one.
    pub fn probe(&self) -> Option<u32> {
        let Place::Register(flags) = self.place else { return None };
        Some(PROBE | flags | if self.is_input { INPUT } else { 0 })
    }

    /// How the threads' results differ from what is expected, if they do.
    pub fn difference(&self, found: impl Iterator<Item = u64>) -> Option<String> {
        let pairs = found.zip(&self.values).enumerate();
        let mut wrong = pairs.filter(|(_, (found, wanted))| !wanted.accepts(*found));
        let (lane, (found, wanted)) = wrong.next()?;
        let hint = if found == !wanted.bits { "; is the line reached?" } else { "" };
        Some(format!(
            "{} is {found:#x} in lane {lane}, not {wanted} ({} lanes differ){hint}",
            self.name,
            1 + wrong.count()
        ))
    }
}

fn register(name: &str, wave: usize) -> Option<u32> {
    let mask_size = if wave == 64 { PAIR } else { 0 };
    if let Some(mask) = name.strip_suffix(".bit") {
        return register(mask, wave)
            .filter(|flags| flags & FIRST_VECTOR == 0)
            .map(|flags| flags & !PAIR | mask_size | AS_MASK);
    }
    Some(match name {
        "vcc" => 106 | mask_size,
        "vcc_lo" => 106,
        "vcc_hi" => 107,
        "m0" => 124,
        "exec" => 126 | mask_size,
        "exec_lo" => 126,
        "exec_hi" => 127,
        "scc" => 253,
        _ => {
            let (file, range) = name.split_at_checked(1)?;
            let (base, count) = [("s", (0, 106)), ("v", (FIRST_VECTOR, 256))].into_iter().find(|(n, _)| *n == file)?.1;
            let (first, last) = range.trim_matches(['[', ']']).split_once(':').unwrap_or((range, range));
            let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
            let size = *[0, PAIR].get(last.checked_sub(first)? as usize)?;
            (last < count).then_some((base + first) | size)?
        }
    })
}
