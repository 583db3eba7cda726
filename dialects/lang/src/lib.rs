//! The spec language of relane: its compiler and its evaluator.
//!
//! [`Spec::compile`] turns source files into tables. An [`Evaluator`] runs their expressions in two stages: what is
//! static is computed, and what depends on the translated program is emitted as ops into a [`Sink`].

mod body;
mod builder;
mod code;
mod compile;
mod eval;
mod op_set;
mod packed;
mod quote;
mod settings;
mod source;
mod syntax;
mod tables;

pub use body::Body;
pub use builder::Builder;
pub use eval::{
    Decodings, EvalError, Evaluator, Expansions, InstructionBits, NoValues, Question, Recipe, Recorder, Sink, Terms,
};
pub use op_set::OpSet;
pub use packed::Packed;
pub use settings::{Relaxations, Settings};
pub use source::{Source, Span, SpecError};
pub use syntax::Pattern;
pub use tables::*;

/// Where the first item that `is_it` lies in a list, to which `new` adds one if there is none.
pub fn position_or_push<T, L>(list: &mut L, is_it: impl FnMut(&T) -> bool, new: impl FnOnce() -> T) -> usize
where
    L: AsRef<[T]> + Extend<T>,
{
    list.as_ref().iter().position(is_it).unwrap_or_else(|| {
        list.extend([new()]);
        list.as_ref().len() - 1
    })
}
