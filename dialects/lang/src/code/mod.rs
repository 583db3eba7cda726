//! The form in which an expression runs: a flat list of steps over the slots of a frame.
//!
//! A frame starts with a body's parameters and variables. Intermediate results lie above them, and the arguments of a
//! call, which lie at the top, become the start of the callee's frame.

mod lower;

use crate::Span;
use crate::syntax::{Binder, Operator, Target};
use relane_ir::Term;
use std::ops::Range;

pub(crate) type Slot = u32;

#[derive(Clone, Debug)]
pub(crate) struct Code {
    pub steps: Box<[Step]>,
    /// Where the value is once the steps have run. If there are any, nothing else needs that slot.
    pub result: Input,
    pub frame_size: usize,
    /// A bit for each of the first 64 slots that no step reads as a variable.
    unread: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub action: Action,
    /// Where its value goes, if it has one.
    pub to: Slot,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Input {
    Slot(Slot),
    Literal(Term),
}

/// Consecutive slots at the top of the frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub first: Slot,
    pub count: u32,
}

/// A `u32` without a name is a number of steps to skip.
#[derive(Clone, Debug)]
#[repr(u8)]
pub(crate) enum Action {
    Copy(Input),
    Setting(u16),
    Text(Window),
    List(Window),
    Not(Input),
    Negate(Input),
    Binary(Operator, Input, Input),
    Element(Input, Input),
    /// A subject, and the ends of a range.
    Slice(Box<[Input; 3]>),
    /// Of the instruction: one bit, or a range.
    Bits(Input, Option<Input>),
    Call(Target, Window),
    Apply(Input, Window),
    Method {
        name: u16,
        otherwise: Option<Target>,
        arguments: Window,
    },
    Bind(Binder, Input),
    ReadRegister(u16, Input),
    WriteRegister(u16, Input, Input),
    Inner(Option<Input>),
    Skip(u32),
    /// If the left side of `&&` or `||` is this boolean, so is the whole.
    Decides(Input, bool, u32),
    /// The first side follows, and ends by skipping the second.
    If(Input, u32, Box<Sides>),
    /// These skip unless the subject of a `match` fits a case. A list's items go to the window.
    UnlessEqual(Input, Input, u32),
    UnlessWithin(Box<[Input; 3]>, u32),
    UnlessList(Input, Window, u32),
    NoArm(Input),
    /// Over a list, or from a start to an end.
    For(Input, Option<Input>, Box<Turn>),
    Loop(Input, Box<Turn>),
}

/// What an `if` needs when its condition is not static.
#[derive(Clone, Debug)]
pub(crate) struct Sides {
    pub condition: Span,
    pub second_length: u32,
    pub assigned: Vec<u16>,
}

/// The body of a `for` or a `loop`.
#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub binder: Binder,
    pub steps: Box<[Step]>,
    /// Its value, unless nothing collects that.
    pub result: Option<Input>,
    pub span: Span,
}

impl Code {
    /// Whether a caller must fill this slot.
    #[inline]
    pub fn reads(&self, slot: usize) -> bool {
        slot >= 64 || self.unread >> slot & 1 == 0
    }
}

impl Action {
    pub fn has_value(&self) -> bool {
        !matches!(
            self,
            Self::UnlessEqual(..) | Self::UnlessWithin(..) | Self::UnlessList(..) | Self::Skip(_) | Self::Bind(..)
        )
    }
}

impl Input {
    #[inline(always)]
    pub fn get<'t>(&'t self, frame: &'t [Term]) -> &'t Term {
        match self {
            Self::Slot(slot) => &frame[*slot as usize],
            Self::Literal(term) => term,
        }
    }
}

impl Window {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}
