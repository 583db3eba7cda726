//! Decodes, prints and expands a guest's instructions.

use super::{EvalError, Evaluated, Evaluator};
use crate::syntax::Expr;
use crate::tables::{Field, Format, Instruction};
use crate::{Body, Guest};
use relane_ir::{OpId, Term};

/// Up to 16 bytes of code, and which of their bits have been read.
#[derive(Clone, Copy, Debug)]
pub struct InstructionBits {
    bits: u128,
    read: u128,
}

impl InstructionBits {
    /// The bytes at the start of `code`, padded with zeros.
    pub fn new(code: &[u8]) -> Self {
        let mut bytes = [0; 16];
        bytes.iter_mut().zip(code).for_each(|(byte, code)| *byte = *code);
        Self { bits: u128::from_le_bytes(bytes), read: 0 }
    }

    fn field(&mut self, start: i64, end: i64) -> Evaluated<i64> {
        if start < 0 || end > 128 || !(1..=64).contains(&(end - start)) {
            return Err(EvalError::new(format!("an instruction has no field {start}..{end}")));
        }
        let mask = (1u128 << (end - start)) - 1;
        self.read |= mask << start;
        Ok((self.bits >> start & mask) as i64)
    }

    /// The lowest bit among the first `size` bytes that is set and was never read.
    fn unexplained(&self, size: u32) -> Option<u32> {
        Some((self.bits & !self.read).trailing_zeros()).filter(|&bit| bit < (8 * size).min(u128::BITS))
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn instruction_bits(&mut self, index: &'a Expr) -> Evaluated {
        let range = self.eval_range(index)?;
        let (start, end) =
            range.map_or_else(|| self.eval_integer(index).map(|bit| (bit, bit.saturating_add(1))), Ok)?;
        let bits = self.bits.as_mut().ok_or_else(|| EvalError::new("`inst` can be read only while decoding"))?;
        let field = bits.field(start, end)?;
        Ok(if range.is_some() { Term::Int(field) } else { Term::Bool(field != 0) })
    }

    /// The size in bytes and the opcode of the instruction in `bits`.
    pub fn size_and_opcode(&mut self, guest: &'a Guest, bits: &mut InstructionBits) -> Evaluated<(u32, i64)> {
        self.bits = Some(*bits);
        let (size, opcode) = (self.number(&guest.size, &[])?, self.number(&guest.opcode, &[])?);
        *bits = self.bits.take().unwrap_or(*bits);
        match size {
            1..=16 => Ok((size as u32, opcode)),
            _ => Err(EvalError::new("an instruction has 1 to 16 bytes").at(guest.size.span())),
        }
    }

    /// The fields of `bits` as an instruction `op`, or none if its `when` says that it is another.
    pub fn decode(&mut self, op: OpId, bits: InstructionBits, size: u32) -> Evaluated<Option<Vec<Term>>> {
        let (format, instruction) = self.instruction(op);
        self.bits = Some(bits);
        let mut values = Vec::with_capacity(format.fields.len() + instruction.fields.len());
        for field in fields(format, instruction) {
            match self.run(&field.decoder, &values) {
                Ok(value) => values.push(value),
                // A field of the wrong instruction may well be invalid, and `when` seldom needs it.
                Err(_)
                    if instruction.when.as_ref().is_some_and(|when| matches!(self.holds(when, &values), Ok(false))) =>
                {
                    return Ok(None);
                }
                Err(error) => return Err(error),
            }
        }
        if let Some(when) = &instruction.when
            && !self.holds(when, &values)?
        {
            return Ok(None);
        }
        if let Some(bit) = self.bits.take().and_then(|bits| bits.unexplained(size)) {
            return Err(EvalError::refusal(format!(
                "bit {bit} has no known meaning in {}",
                self.spec.registry[op].name
            )));
        }
        let mut kept = fields(format, instruction).map(Field::is_kept);
        values.retain(|_| kept.next() == Some(true));
        Ok(Some(values))
    }

    /// The instruction in its vendor's syntax.
    pub fn syntax(&mut self, op: OpId, values: &[Term]) -> Evaluated<String> {
        let (format, instruction) = self.instruction(op);
        let text = self.through_format(op, format.syntax.as_ref(), &instruction.syntax, values)?;
        self.text(&text)
    }

    /// Emits what the instruction means.
    pub fn expand_instruction(&mut self, op: OpId, values: &[Term]) -> Evaluated<()> {
        let means = self.spec.semantics(op).means.as_ref().expect("an instruction has a `means`");
        self.through_format(op, self.instruction(op).0.means.as_ref(), means, values).map(drop)
    }

    fn through_format(&mut self, op: OpId, outer: Option<&'a Body>, inner: &'a Body, values: &[Term]) -> Evaluated {
        let (format, instruction) = self.instruction(op);
        let mut kept = values.iter().cloned();
        let slot = |field: &Field| field.is_kept().then(|| kept.next()).flatten().unwrap_or(Term::Unit);
        let slots: Vec<Term> = fields(format, instruction).map(slot).collect();
        let Some(outer) = outer else { return self.run(inner, &slots) };
        let shared: super::Terms = slots[..format.fields.len()].iter().cloned().collect();
        self.inner = Some((inner, slots));
        self.run(outer, &shared)
    }

    fn instruction(&self, op: OpId) -> (&'a Format, &'a Instruction) {
        let instruction = self.spec.semantics(op).instruction.as_ref().expect("the op is an instruction");
        (&self.spec.formats[instruction.format as usize], instruction)
    }
}

fn fields<'a>(format: &'a Format, instruction: &'a Instruction) -> impl Iterator<Item = &'a Field> {
    format.fields.iter().chain(&instruction.fields)
}
