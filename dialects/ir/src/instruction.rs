//! The decoded fields of a guest's instruction.

use crate::{Term, Type};
use smallvec::SmallVec;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Instruction {
    /// The size in bytes.
    pub size: u32,
    /// A term for each `ParamKind::Field` of the op, with blanks for `numbers`. Instructions that differ only in those,
    /// as in their registers, may share it.
    pub form: Arc<[Term]>,
    pub numbers: SmallVec<[i64; 4]>,
}

impl Instruction {
    pub fn new(size: u32, fields: Arc<[Term]>) -> Self {
        Self { size, form: fields, numbers: SmallVec::new() }
    }

    pub fn fields(&self) -> impl ExactSizeIterator<Item = Term> {
        self.form.iter().map(|field| self.filled(field))
    }

    /// A part of the form, with its blanks filled in.
    #[inline]
    pub fn filled(&self, term: &Term) -> Term {
        if self.numbers.is_empty() { term.clone() } else { term.with_blanks(&mut |at| Term::Int(self.numbers[at])) }
    }
}

impl PartialEq for Instruction {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.fields().eq(other.fields())
    }
}

impl Term {
    /// Stands for a static integer that is given elsewhere. No real value has its type.
    pub const fn blank(index: usize) -> Self {
        Self::Value(Type::UNIT, index as u32)
    }

    #[inline]
    pub fn as_blank(&self) -> Option<usize> {
        if let Self::Value(Type::UNIT, index) = *self { Some(index as usize) } else { None }
    }

    pub fn has_blanks(&self) -> bool {
        match self {
            Self::List(items) | Self::Record(_, items) => items.iter().any(Self::has_blanks),
            _ => self.as_blank().is_some(),
        }
    }

    /// With each blank, at any depth, replaced.
    pub fn with_blanks(&self, replace: &mut dyn FnMut(usize) -> Self) -> Self {
        let mut all = |items: &[Self]| items.iter().map(|item| item.with_blanks(replace)).collect();
        match self {
            Self::List(items) if self.has_blanks() => Self::List(all(items)),
            Self::Record(record, fields) if self.has_blanks() => Self::Record(*record, all(fields)),
            _ => self.as_blank().map_or_else(|| self.clone(), replace),
        }
    }
}
