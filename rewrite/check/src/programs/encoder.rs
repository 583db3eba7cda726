//! Random instructions. The decoder is run on a word whose fields are chosen as it reads them.

use super::frame::{Frame, Words};
use super::probe::Admitted;
use crate::instance::numbers::{edge, pick};
use fastrand::Rng;
use relane_ir::{OpId, Term, Type};
use relane_lang::{Architecture, EvalError, Evaluator, Guest, InstructionBits, NoValues, Sink};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::OnceLock;

/// Attempts at a new instruction, and then changes to a known one.
const ATTEMPTS: u32 = 6;
/// The search for the first instructions of a form.
const SEARCH: u32 = 4000;
const KNOWN: usize = 3;
const MOST_IDLE: usize = 24;

#[derive(Clone, Debug)]
pub struct Sample {
    pub op: OpId,
    pub words: Words,
    pub admitted: Admitted,
}

/// An instruction, and one value of the bits that give its opcode.
struct Form {
    op: OpId,
    stem: u128,
    stem_mask: u128,
    /// Some that the widest frame admits. Few random words do, for some forms.
    known: OnceLock<Vec<u128>>,
}

pub(super) struct Encoder<'a> {
    guest: &'a Guest,
    /// The frame that admits the most.
    widest: Frame<'a>,
    /// The frame's own instructions, whose fields name the right registers and offsets.
    models: Vec<u128>,
    forms: Vec<Form>,
    forms_by_op: BTreeMap<OpId, Vec<usize>>,
}

struct Chooser<'a> {
    random: &'a mut Rng,
    word: u128,
    model: u128,
    /// How many fields in 16 are the model's.
    likeness: u8,
}

impl<'a> Encoder<'a> {
    pub fn new(guest: &'a Guest, architecture: &Architecture, widest: Frame<'a>, models: Vec<u128>) -> Self {
        let (mut forms, mut forms_by_op) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (stem, stem_mask, opcode) in stems(guest, &widest) {
            for op in architecture.instructions(opcode) {
                forms_by_op.entry(op).or_default().push(forms.len());
                forms.push(Form { op, stem, stem_mask, known: OnceLock::new() });
            }
        }
        Self { guest, widest, models, forms, forms_by_op }
    }

    pub fn ops(&self) -> impl ExactSizeIterator<Item = OpId> {
        self.forms_by_op.keys().copied()
    }

    /// Any instruction. Half of the draws weigh an op by its opcodes, since one may stand for a whole family.
    pub fn any(&self, frame: &Frame, most_cost: u32, random: &mut Rng) -> Option<Sample> {
        match random.bool() {
            true => self.of_op(random.choice(self.ops())?, frame, most_cost, random),
            false => self.of_form(random.choice(&self.forms)?, frame, most_cost, random),
        }
    }

    pub fn of_op(&self, op: OpId, frame: &Frame, most_cost: u32, random: &mut Rng) -> Option<Sample> {
        self.of_form(&self.forms[*random.choice(self.forms_by_op.get(&op)?)?], frame, most_cost, random)
    }

    fn of_form(&self, form: &Form, frame: &Frame, most_cost: u32, random: &mut Rng) -> Option<Sample> {
        let word = *random.choice(self.known(form))?;
        let attempt = |word, open, random: &mut Rng| self.attempt(form, frame, most_cost, word, open, random);
        if let Some(fresh) =
            (0..ATTEMPTS).filter_map(|_| attempt(form.stem, u128::MAX, random)).find(Sample::has_effect)
        {
            return Some(fresh);
        }
        self.changed(attempt(word, 0, random)?, frame, most_cost, random)
    }

    /// The instruction after a few changes to its fields.
    pub fn changed(&self, mut sample: Sample, frame: &Frame, most_cost: u32, random: &mut Rng) -> Option<Sample> {
        let mut forms = self.forms_by_op.get(&sample.op)?.iter().map(|&index| &self.forms[index]);
        let form = forms.find(|form| joined(&sample.words) & form.stem_mask == form.stem)?;
        for _ in 0..ATTEMPTS {
            let open = (u128::MAX >> random.u32(116..128)) << random.usize(..32 * sample.words.len());
            let changed = self.attempt(form, frame, most_cost, joined(&sample.words), open, random);
            sample = changed.filter(|changed| changed.has_effect() >= sample.has_effect()).unwrap_or(sample);
        }
        Some(sample)
    }

    /// They depend on no program's seed, so that a program follows from its own.
    fn known<'f>(&self, form: &'f Form) -> &'f [u128] {
        form.known.get_or_init(|| {
            let mut random = Rng::with_seed(form.stem as u64);
            let found = (0..SEARCH)
                .filter_map(|_| self.attempt(form, &self.widest, u32::MAX, form.stem, u128::MAX, &mut random));
            let mut effective = 0;
            let found = found.take(MOST_IDLE).take_while(|sample| {
                effective += usize::from(sample.has_effect());
                effective <= KNOWN
            });
            let (effective, idle): (Vec<_>, Vec<_>) = found.partition(Sample::has_effect);
            if effective.is_empty() { idle } else { effective }.iter().map(|sample| joined(&sample.words)).collect()
        })
    }

    /// Chooses the `open` bits of a word anew.
    fn attempt(
        &self,
        form: &Form,
        frame: &Frame,
        most_cost: u32,
        word: u128,
        open: u128,
        random: &mut Rng,
    ) -> Option<Sample> {
        let (model, likeness) = (pick(random, &self.models), pick(random, &[0, 0, 0, 2, 8, 14]));
        let open = open & !form.stem_mask;
        let mut bits = InstructionBits::partly_open(word, open);
        let mut chooser = Chooser { random, word: word & !open, model, likeness };
        let mut evaluator = Evaluator::new(frame.spec, &frame.settings, &mut chooser);
        let (size, _) = evaluator.size_and_opcode(self.guest, &mut bits).ok()?;
        // Only the first 128 bits are drawn.
        let instruction =
            evaluator.decode(form.op, bits, size).ok()?.filter(|decoded| decoded.size <= u128::BITS / 8)?;
        let admitted = frame.admits(form.op, &instruction, most_cost)?;
        let words: Words = (0..instruction.size / 4).map(|index| (chooser.word >> (32 * index)) as u32).collect();
        // An earlier instruction with this opcode may claim the word.
        let is_this = frame.decode(&words).is_ok_and(|decoded| decoded == [(form.op, instruction)]);
        is_this.then_some(Sample { op: form.op, words, admitted })
    }
}

impl Sample {
    pub fn has_effect(&self) -> bool {
        self.admitted.writes_register || self.admitted.accesses_memory
    }
}

pub fn joined(words: &[u32]) -> u128 {
    words.iter().rev().fold(0, |joined, &word| joined << 32 | u128::from(word))
}

/// Every way through the guest's `size` and `opcode`: the bits, which of them are read, and the opcode.
fn stems(guest: &Guest, frame: &Frame) -> Vec<(u128, u128, i64)> {
    let (mut seen, mut pending, mut found) = (BTreeSet::new(), vec![0], Vec::new());
    while let Some(word) = pending.pop() {
        let mut bits = InstructionBits::partly_open(word, 0);
        let outcome = Evaluator::new(frame.spec, &frame.settings, &mut NoValues).size_and_opcode(guest, &mut bits);
        let (stem, read) = (word & bits.read(), bits.read());
        if seen.insert(stem) {
            found.extend(outcome.ok().map(|(_, opcode)| (stem, read, opcode)));
            pending.extend((0..u128::BITS).filter(|bit| read >> bit & 1 != 0).map(|bit| stem ^ 1 << bit));
        }
    }
    found.sort_unstable();
    found
}

impl Sink for Chooser<'_> {
    fn emit(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Result<Term, EvalError> {
        NoValues.emit(op, ty, attributes, operands)
    }

    fn choose_bits(&mut self, field: Range<u32>, open: u128) -> u128 {
        let (random, width) = (&mut *self.random, field.end - field.start);
        let top = 1u64 << (width - 1);
        let modelled = (self.model >> field.start) as u64 & (top | (top - 1));
        // Most of a model's fields are zero, and would make every operand the first register.
        let is_idle_register = modelled == 0 && (6..=9).contains(&width);
        let value = match (width, random.u8(..16)) {
            _ if random.u8(..16) < self.likeness && (!is_idle_register || random.u8(..4) == 0) => modelled,
            (..=4, ..4) => 0,
            (..=4, _) => random.u64(..),
            (16.., ..8) => edge(random, Type::U32),
            // Registers that hold data, alone and in aligned groups.
            (_, ..7) => random.u64(..8),
            (_, 7 | 8) => 4 * random.u64(..3),
            (_, 9..12) => top + random.u64(..8),
            (_, 12 | 13) => u64::MAX,
            _ => random.u64(..),
        };
        self.word |= u128::from(value) << field.start & open;
        self.word
    }
}
