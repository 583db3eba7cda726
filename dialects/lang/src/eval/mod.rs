//! The two-stage evaluator.

mod builtins;
mod calls;
mod control;
mod error;
mod instructions;
mod limits;
mod operators;
mod ops;
mod steps;
mod traces;

pub use error::EvalError;
pub(crate) use error::describe;
pub use instructions::InstructionBits;
pub(crate) use operators::integer_binary;
pub use traces::{Decodings, Expansions, Recipe, Recorder};

use crate::{Body, Settings, Spec};
use relane_ir::{Facts, OpId, Term, Type};
use smallvec::SmallVec;
use std::ops::Range;

pub type Terms = SmallVec<[Term; 4]>;
type Evaluated<T = Term> = Result<T, EvalError>;

/// Receives the ops that an evaluation emits. Every operand is a value or a constant.
pub trait Sink {
    /// Gives the result, as a constant if it is known to be one.
    fn emit(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Evaluated;

    /// Starts the body of a loop, and gives its arguments.
    fn begin_loop(&mut self, _first: &[Term]) -> Evaluated<Terms> {
        Err(EvalError::new("a `loop` is not allowed here"))
    }

    /// Ends that body, which yields a condition and the next arguments, and gives the loop's results.
    fn end_loop(&mut self, _first: &[Term], _yielded: &[Term]) -> Evaluated<Terms> {
        Err(EvalError::new("a `loop` is not allowed here"))
    }

    fn facts(&self, ty: Type, _value: u32) -> Facts {
        Facts::unknown(ty)
    }

    /// Lets a sink whose values may stand for constants answer in the evaluator's place, perhaps with another value.
    fn answer(&mut self, _question: Question, _ty: Type, _value: u32) -> Option<Evaluated> {
        None
    }

    /// Whether a value may stand for a static integer: as a `u32` attribute, or as an index into a list.
    fn is_number(&self, _value: u32) -> bool {
        false
    }

    /// As `emit`, for an op with such attributes. Each comes with its position among the op's parameters.
    fn emit_open(&mut self, _op: OpId, _ty: Type, _attributes: u64, _: &[Term], _open: &[(usize, Term)]) -> Evaluated {
        Err(EvalError::new("an attribute must be static"))
    }

    /// The value of a setting that `Settings::open` leaves to the sink, by its index in `Spec::settings`.
    fn setting(&mut self, _index: u16) -> Evaluated {
        Err(EvalError::new("a `const` or a default cannot use a setting"))
    }

    /// How a value, a constant or a type reads within a text, for a target that prints source code.
    fn spelling(&self, _term: &Term) -> Option<String> {
        None
    }

    /// Gives the `open` bits of an instruction's field, in their places.
    fn choose_bits(&mut self, _field: Range<u32>, _open: u128) -> u128 {
        0
    }
}

/// The built-in functions that ask about a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    IsConst,
    Number,
    KnownZeros,
    KnownOnes,
    AtLeast,
    AtMost,
}

/// The sink of an evaluation that must be static.
pub struct NoValues;

impl Sink for NoValues {
    fn emit(&mut self, _: OpId, _: Type, _: u64, _: &[Term]) -> Evaluated {
        Err(EvalError::new("this must be static, but it needs an op"))
    }
}

pub struct Evaluator<'a> {
    spec: &'a Spec,
    settings: &'a Settings,
    sink: &'a mut dyn Sink,
    /// How many calls are in progress.
    depth: u32,
    effort: limits::Effort,
    /// The dynamic `if`s that enclose the expression: each condition, and the value that it has there.
    conditions: SmallVec<[(Term, bool); 2]>,
    /// What `address()` gives.
    pub address: u32,
    /// What `mode()` gives.
    pub mode: u32,
    /// The instruction that is being decoded.
    bits: Option<InstructionBits>,
    /// The instruction whose clause is being evaluated.
    instruction: Option<instructions::Current<'a>>,
    tracer: Option<&'a traces::Tracer>,
}

/// The longest range that may be unrolled.
const MAX_RANGE: i64 = 1 << 16;

impl<'a> Evaluator<'a> {
    #[inline]
    pub fn new(spec: &'a Spec, settings: &'a Settings, sink: &'a mut dyn Sink) -> Self {
        let (effort, conditions) = Default::default();
        Self {
            spec,
            settings,
            sink,
            depth: 0,
            effort,
            conditions,
            address: 0,
            mode: 0,
            bits: None,
            instruction: None,
            tracer: None,
        }
    }

    /// Confines effects to the lanes where `predicate` holds.
    #[inline]
    pub fn under(&mut self, predicate: Option<&Term>) -> &mut Self {
        predicate.into_iter().for_each(|predicate| self.conditions.push((predicate.clone(), true)));
        self
    }

    /// Runs a body that must give a static boolean.
    pub fn holds(&mut self, body: &'a Body, arguments: &[Term]) -> Evaluated<bool> {
        match self.run(body, arguments)? {
            Term::Bool(holds) => Ok(holds),
            other => Err(EvalError::expected("a static boolean", &other).at(body.span())),
        }
    }

    /// Runs a body that must give a static integer.
    pub fn number(&mut self, body: &'a Body, arguments: &[Term]) -> Evaluated<i64> {
        let number = self.run(body, arguments)?;
        integer(&self.tracer.map_or(number.clone(), |tracer| tracer.fixed(&number)))
            .map_err(|error| error.at(body.span()))
    }
}

/// A static integer, or an integer constant's bits.
#[inline(always)]
fn integer(term: &Term) -> Evaluated<i64> {
    match *term {
        Term::Int(value) => Ok(value),
        Term::Const(ty, bits) if ty.is_int() => Ok(bits as i64),
        _ => Err(EvalError::expected("a static integer", term)),
    }
}

fn range(start: i64, end: i64) -> Evaluated<(i64, i64)> {
    if end.saturating_sub(start) > MAX_RANGE {
        return Err(EvalError::new(format!("a range may have at most {MAX_RANGE} members")));
    }
    Ok((start, end.max(start)))
}
