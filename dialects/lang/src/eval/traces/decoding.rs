//! The instructions that have been decoded, each for all the words of its form.

use super::{Blank, Tracer};
use crate::eval::{Evaluator, InstructionBits, NoValues};
use crate::{Architecture, Guest, Settings, Spec, position_or_push};
use relane_ir::{Instruction, OpId, Term};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Code in which this many more words miss than hit is too varied to repay tracing.
const PATIENCE: i32 = 192;

/// It serves one architecture with one set of settings.
#[derive(Default)]
pub struct Decodings {
    /// By the bits that a trace fixes, and then by what those are.
    groups: Vec<(u128, FxHashMap<u128, Vec<Trace>>)>,
    misses_over_hits: i32,
}

struct Trace {
    ranges: Vec<(Field, RangeInclusive<i64>)>,
    /// There is none for a form that must be decoded each time.
    outcome: Option<Outcome>,
}

struct Outcome {
    op: OpId,
    size: u32,
    form: Arc<[Term]>,
    /// Each is a field plus an offset.
    numbers: Vec<(Field, i64)>,
}

#[derive(Clone, Copy)]
struct Field {
    start: u32,
    mask: u64,
}

impl Field {
    fn of(bits: u128) -> Self {
        Self { start: bits.trailing_zeros(), mask: (bits >> bits.trailing_zeros()) as u64 }
    }

    #[inline]
    fn read(self, word: u128) -> i64 {
        ((word >> self.start) as u64 & self.mask) as i64
    }
}

impl Decodings {
    /// The instruction in `bits`, if all words of its form are alike. If not, or if anything is amiss with it, the caller
    /// must decode it with an evaluator.
    pub fn of(
        &mut self,
        spec: &Spec,
        settings: &Settings,
        (guest, architecture): (&Guest, &Architecture),
        mut bits: InstructionBits,
    ) -> Option<(OpId, Instruction)> {
        let word = bits.word();
        let fits = |trace: &&Trace| trace.ranges.iter().all(|(field, range)| range.contains(&field.read(word)));
        let known = self.groups.iter().find_map(|(fixed, traces)| traces.get(&(word & fixed))?.iter().find(fits));
        if let Some(trace) = known {
            self.misses_over_hits -= 1;
            return trace.instance(word);
        }
        if self.misses_over_hits >= PATIENCE {
            return None;
        }
        self.misses_over_hits += 1;
        let (tracer, mut sink) = (Tracer::default(), NoValues);
        let mut evaluator = Evaluator::new(spec, settings, &mut sink);
        evaluator.tracer = Some(&tracer);
        let mut decode = || {
            let (size, opcode) = evaluator.size_and_opcode(guest, &mut bits).ok()?;
            let attempt = |op| evaluator.decode(op, bits, size).map(|found| Some(op).zip(found)).transpose();
            architecture.instructions(opcode).find_map(attempt)?.ok()
        };
        let decoded = decode().filter(|_| !tracer.is_spoilt.get());
        let (fixed, trace) = Trace::of(&tracer, decoded);
        let instance = trace.instance(word);
        self.group(fixed)?.entry(word & fixed).or_default().push(trace);
        instance
    }

    /// Each group costs every later word a lookup, so their number is limited.
    fn group(&mut self, fixed: u128) -> Option<&mut FxHashMap<u128, Vec<Trace>>> {
        const MOST_GROUPS: usize = 96;
        let position = self.groups.iter().position(|group| group.0 == fixed).unwrap_or(self.groups.len());
        if position == self.groups.len() && position < MOST_GROUPS {
            self.groups.push((fixed, FxHashMap::default()));
        }
        self.groups.get_mut(position).map(|group| &mut group.1)
    }
}

impl Trace {
    /// With the bits that it fixes.
    fn of(tracer: &Tracer, decoded: Option<(OpId, Instruction)>) -> (u128, Self) {
        let (inputs, mut fixed, mut ranges) = (tracer.inputs.borrow(), tracer.fixed_bits.get(), Vec::new());
        for input in inputs.iter() {
            let field = Field::of(input.field);
            fixed |= (input.kept_bits as u128) << field.start & input.field;
            match input.is_fixed() {
                true => fixed |= input.field,
                false => ranges.extend((input.range != (0..=field.mask as i64)).then(|| (field, input.range.clone()))),
            }
        }
        let outcome = decoded.map(|(op, Instruction { size, form, .. })| {
            let mut blanks = SmallVec::<[Blank; 8]>::new();
            let mut renumber = |index| match tracer.blank(index) {
                blank if inputs[blank.input].is_fixed() => Term::Int(tracer.value(index)),
                blank => Term::blank(position_or_push(&mut blanks, |&known| known == blank, || blank)),
            };
            let form = form.iter().map(|field| field.with_blanks(&mut renumber)).collect();
            let numbers = blanks.iter().map(|blank| (Field::of(inputs[blank.input].field), blank.offset)).collect();
            Outcome { op, size, form, numbers }
        });
        (fixed, Self { ranges, outcome })
    }

    fn instance(&self, word: u128) -> Option<(OpId, Instruction)> {
        let Outcome { op, size, form, numbers } = self.outcome.as_ref()?;
        let mut instruction = Instruction::new(*size, form.clone());
        numbers.iter().for_each(|(field, offset)| instruction.numbers.push(field.read(word) + offset));
        Some((*op, instruction))
    }
}
