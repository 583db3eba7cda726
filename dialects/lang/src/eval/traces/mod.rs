//! Evaluates once for all the instructions that differ only in registers and offsets.
//!
//! A traced evaluation has blanks in place of its integer inputs. A blank may be passed around, have a known number
//! added, and name a register. Comparing it narrows the range of its input to that for which the comparison comes out
//! the same, masking it keeps its low bits as they are, and any other use narrows it to the one value that it has now.
//! So the outcome holds, with other numbers in its blanks, for all inputs that keep to those bounds.

mod decoding;
mod expansion;
mod recipe;
mod steps;

pub use decoding::Decodings;
pub use expansion::Expansions;
pub use recipe::{Recipe, Recorder};

use crate::position_or_push;
use relane_ir::Term;
use std::cell::{Cell, RefCell};
use std::ops::RangeInclusive;

/// Numbers within this add up without overflow.
const LARGEST: i64 = 1 << 40;

#[derive(Default)]
pub(super) struct Tracer {
    inputs: RefCell<Vec<Input>>,
    blanks: RefCell<Vec<Blank>>,
    /// The bits of the instruction that must be as they are now.
    fixed_bits: Cell<u128>,
    /// The index of the register that the step in progress reads or writes, if it is a blank.
    register: Cell<Option<usize>>,
    /// It depends on something that is no input, so the outcome holds for no other instruction.
    is_spoilt: Cell<bool>,
}

struct Input {
    /// The bits of the instruction that it was read from, if any.
    field: u128,
    value: i64,
    range: RangeInclusive<i64>,
    /// A mask of the low bits that must be those of `value`.
    kept_bits: i64,
}

/// An input plus a known number.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Blank {
    input: usize,
    offset: i64,
}

impl Input {
    #[inline]
    fn admits(&self, number: i64) -> bool {
        self.range.contains(&number) && (number ^ self.value) & self.kept_bits == 0
    }

    fn is_fixed(&self) -> bool {
        self.range.start() == self.range.end()
    }
}

impl Tracer {
    fn input(&self, field: u128, value: i64, range: RangeInclusive<i64>) -> Term {
        let is_same = |input: &Input| field != 0 && input.field == field;
        let input =
            position_or_push(&mut *self.inputs.borrow_mut(), is_same, || Input { field, value, range, kept_bits: 0 });
        self.term(Blank { input, offset: 0 })
    }

    fn term(&self, blank: Blank) -> Term {
        let mut blanks = self.blanks.borrow_mut();
        blanks.push(blank);
        Term::blank(blanks.len() - 1)
    }

    fn blank(&self, index: usize) -> Blank {
        self.blanks.borrow()[index]
    }

    /// What a blank stands for now. Whoever asks must narrow it accordingly.
    fn value(&self, index: usize) -> i64 {
        let Blank { input, offset } = self.blank(index);
        self.inputs.borrow()[input].value + offset
    }

    fn sum(&self, index: usize, addend: i64) -> Option<Term> {
        let Blank { input, offset } = self.blank(index);
        let offset = offset.checked_add(addend).filter(|offset| (-LARGEST..LARGEST).contains(offset))?;
        Some(self.term(Blank { input, offset }))
    }

    /// Keeps a blank below `bound` if it is now, and else from going below it.
    fn cut(&self, index: usize, bound: i64) {
        let Blank { input, offset } = self.blank(index);
        let (Input { value, range, .. }, bound) = (&mut self.inputs.borrow_mut()[input], bound.saturating_sub(offset));
        *range = match *value < bound {
            true => *range.start()..=(bound - 1).min(*range.end()),
            false => bound.max(*range.start())..=*range.end(),
        };
    }

    /// Keeps the bits of a blank that a mask of low bits has.
    fn keep_bits(&self, index: usize, mask: i64) {
        self.inputs.borrow_mut()[self.blank(index).input].kept_bits |= mask;
    }

    /// Keeps a blank equal to `other`, or unequal.
    fn isolate(&self, index: usize, other: i64) {
        [other, other.saturating_add(1)].into_iter().for_each(|bound| self.cut(index, bound));
    }

    /// The term as it is now, which it must then stay.
    pub fn fixed(&self, term: &Term) -> Term {
        term.with_blanks(&mut |index| {
            self.isolate(index, self.value(index));
            Term::Int(self.value(index))
        })
    }

    pub fn fix_bits(&self, bits: u128) {
        self.fixed_bits.update(|fixed| fixed | bits);
    }

    pub fn spoil(&self) {
        self.is_spoilt.set(true);
    }
}
