//! Decodes, prints and expands a guest's instructions.

use super::calls::with_room;
use super::steps::{copy, take};
use super::{EvalError, Evaluated, Evaluator, Sink};
use crate::tables::Instruction as Definition;
use crate::{Body, Guest};
use relane_ir::{Instruction, OpId, Term};

/// Up to 20 bytes of code, and which of their bits have been read.
#[derive(Clone, Copy, Debug)]
pub struct InstructionBits {
    bits: u128,
    read: u128,
    /// Those that the sink chooses when they are first read. This is how the decoder serves as an encoder.
    open: u128,
    /// A fifth word, which is read whole or not at all.
    last_word: u32,
    has_last_word: bool,
}

/// Slots enough for an instruction's fields and the calls that work on them.
const USUAL_ROOM: usize = 48;
const LAST_WORD: (i64, i64) = (128, 160);

/// An instruction, and its own part of the clause.
#[derive(Clone, Copy)]
pub(super) struct Current<'a> {
    op: OpId,
    decoded: &'a Instruction,
    inner: Option<&'a Body>,
    inputs: usize,
}

impl InstructionBits {
    /// The bytes at the start of `code`, padded with zeros.
    pub fn new(code: &[u8]) -> Self {
        let bytes = code.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 20];
            padded[..code.len()].copy_from_slice(code);
            padded
        });
        let [first @ .., a, b, c, d] = bytes;
        Self { last_word: u32::from_le_bytes([a, b, c, d]), ..Self::partly_open(u128::from_le_bytes(first), 0) }
    }

    pub fn partly_open(bits: u128, open: u128) -> Self {
        Self { bits: bits & !open, read: 0, open, last_word: 0, has_last_word: false }
    }

    pub(super) fn word(&self) -> u128 {
        self.bits
    }

    pub fn read(&self) -> u128 {
        self.read
    }

    #[inline]
    fn field(&mut self, start: i64, end: i64, sink: &mut dyn Sink) -> Evaluated<i64> {
        if (start, end) == LAST_WORD {
            self.has_last_word = true;
            return Ok(self.last_word.into());
        }
        if start < 0 || end > 128 || !(1..=64).contains(&(end - start)) {
            return Err(EvalError::new(format!("an instruction has no field {start}..{end}")));
        }
        let mask = (1u128 << (end - start)) - 1;
        self.read |= mask << start;
        let open = self.open & mask << start;
        if open != 0 {
            self.bits |= sink.choose_bits(start as u32..end as u32, open) & open;
            self.open &= !open;
        }
        Ok((self.bits >> start & mask) as i64)
    }

    /// The bytes of the words that were read.
    fn extent(&self) -> u32 {
        if self.has_last_word { 20 } else { (u128::BITS - self.read.leading_zeros()).div_ceil(32) * 4 }
    }

    /// The bits among the first `size` bytes that were never read.
    fn unread(&self, size: u32) -> u128 {
        !self.read & !u128::MAX.unbounded_shl(8 * size)
    }

    /// The lowest of those that is set.
    fn unexplained(&self, size: u32) -> Option<u32> {
        Some(self.bits & self.unread(size)).filter(|&bits| bits != 0).map(u128::trailing_zeros)
    }
}

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(super) fn instruction_field(&mut self, start: i64, end: i64) -> Evaluated<i64> {
        let bits = self.bits.as_mut().ok_or_else(|| EvalError::new("`inst` can be read only while decoding"))?;
        bits.field(start, end, self.sink)
    }

    /// The least size in bytes and the opcode of the instruction in `bits`.
    pub fn size_and_opcode(&mut self, guest: &'a Guest, bits: &mut InstructionBits) -> Evaluated<(u32, i64)> {
        self.bits = Some(*bits);
        let numbers = self.number(&guest.size, &[]).and_then(|size| Ok((size, self.number(&guest.opcode, &[])?)));
        *bits = self.bits.take().unwrap_or(*bits);
        let (size, opcode) = numbers?;
        match size {
            1..=16 => Ok((size as u32, opcode)),
            _ => Err(EvalError::new("an instruction has 1 to 16 bytes").at(guest.size.span())),
        }
    }

    /// The fields and the size of `bits` as an instruction `op`, or none if its `when` says that it is another.
    pub fn decode(&mut self, op: OpId, bits: InstructionBits, least_size: u32) -> Evaluated<Option<Instruction>> {
        let (spec, instruction) = (self.spec, self.instruction(op));
        self.bits = Some(bits);
        with_room::<USUAL_ROOM, _>(instruction.field_count(spec), |frame| {
            if !self.read_fields(instruction, frame)? {
                return Ok(None);
            }
            let bits = self.bits.take().unwrap_or(bits);
            let size = least_size.max(bits.extent());
            self.tracer.inspect(|tracer| tracer.fix_bits(bits.unread(size)));
            if let Some(bit) = bits.unexplained(size) {
                return Err(EvalError::refusal(format!(
                    "bit {bit} has no known meaning in {}",
                    spec.registry[op].name
                )));
            }
            let kept = instruction.kept.iter().map(|&slot| take(&mut frame[slot as usize]));
            Ok(Some(Instruction::new(size, kept.collect())))
        })
    }

    /// Leaves them at the start of the frame, and gives whether this is the right instruction.
    fn read_fields(&mut self, instruction: &'a Definition, frame: &mut [Term]) -> Evaluated<bool> {
        for (slot, field) in instruction.fields(self.spec).into_iter().flatten().enumerate() {
            match self.beside_fields(field, frame) {
                Ok(value) => copy(value, &mut frame[slot]),
                // A field of the wrong instruction may well be invalid, and `when` seldom needs it.
                Err(error) => {
                    frame[slot..].fill(Term::Unit);
                    return if matches!(self.is_instance(instruction, frame), Ok(false)) {
                        Ok(false)
                    } else {
                        Err(error)
                    };
                }
            }
        }
        self.is_instance(instruction, frame)
    }

    fn is_instance(&mut self, instruction: &'a Definition, frame: &mut [Term]) -> Evaluated<bool> {
        let Some(when) = &instruction.when else { return Ok(true) };
        match self.beside_fields(when, frame)? {
            Term::Bool(holds) => Ok(holds),
            other => Err(EvalError::expected("a static boolean", &other).at(when.span())),
        }
    }

    /// Runs a body that sees the fields at the start of the frame, and leaves them there.
    #[inline(always)]
    fn beside_fields(&mut self, body: &'a Body, frame: &mut [Term]) -> Evaluated {
        let code = body.code(self.spec);
        if code.frame_size <= frame.len() { self.value_of(code, frame) } else { self.run(body, frame) }
    }

    /// The instruction in its vendor's syntax.
    pub fn syntax(&mut self, op: OpId, decoded: &'a Instruction) -> Evaluated<String> {
        let instruction = self.instruction(op);
        let outer = self.spec.formats[instruction.format as usize].syntax.as_ref();
        let text =
            self.through_format(Current { op, decoded, inner: instruction.syntax.as_ref(), inputs: 0 }, outer)?;
        self.text(&text)
    }

    /// Emits what the instruction means.
    pub fn expand_instruction(&mut self, op: OpId, decoded: &'a Instruction) -> Evaluated<()> {
        let (instruction, inner) = (self.instruction(op), self.spec.semantics(op).means.as_ref());
        let outer = self.spec.formats[instruction.format as usize].means.as_ref();
        self.through_format(Current { op, decoded, inner, inputs: instruction.inputs }, outer).map(drop)
    }

    fn through_format(&mut self, current: Current<'a>, outer: Option<&'a Body>) -> Evaluated {
        self.instruction = Some(current);
        match outer {
            Some(outer) => self.on_fields::<USUAL_ROOM>(current, outer, &[]),
            None => self.inner(None),
        }
    }

    /// A format's `body`.
    pub(super) fn inner(&mut self, inputs: Option<&Term>) -> Evaluated {
        let current = self.instruction.expect("only a format has a `body`");
        let Some(inner) = current.inner else { return Ok(Term::Unit) };
        let inputs = match inputs {
            Some(Term::List(items)) => &items[..],
            Some(other) => std::slice::from_ref(other),
            None => &[],
        };
        if inputs.len() != current.inputs {
            let message = format!("the format gives {} inputs, and this takes {}", inputs.len(), current.inputs);
            return Err(EvalError::new(message).at(inner.span()));
        }
        self.on_fields::<{ USUAL_ROOM / 2 }>(current, inner, inputs)
    }

    /// Runs a body that sees an instruction's fields, and then `inputs`.
    #[inline(never)]
    fn on_fields<const ROOM: usize>(&mut self, current: Current<'a>, body: &'a Body, inputs: &[Term]) -> Evaluated {
        let (instruction, code) = (self.instruction(current.op), body.code(self.spec));
        let count = instruction.field_count(self.spec);
        with_room::<ROOM, _>(code.frame_size.max(count + inputs.len()), |frame| {
            let kept = instruction.kept.iter().map(|&slot| usize::from(slot)).zip(&*current.decoded.form);
            let read = kept.filter(|&(slot, _)| code.reads(slot));
            read.for_each(|(slot, field)| copy(current.decoded.filled(field), &mut frame[slot]));
            inputs.iter().zip(&mut frame[count..]).for_each(|(input, slot)| copy(input.clone(), slot));
            self.deeper(|evaluator| evaluator.value_of(code, frame))
        })
    }

    pub(super) fn mnemonic(&self) -> Evaluated {
        let current = self.instruction.ok_or_else(|| EvalError::new("only `syntax` and `means` have a mnemonic"))?;
        let def = &self.spec.registry[current.op];
        Ok(Term::Text(def.name[def.dialect().len() + 1..].into()))
    }

    fn instruction(&self, op: OpId) -> &'a Definition {
        self.spec.semantics(op).instruction.as_ref().expect("the op is an instruction")
    }
}
