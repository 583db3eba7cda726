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
pub use settings::{Relaxations, Settings};
pub use source::{Source, Span, SpecError};
pub use syntax::Pattern;
pub use tables::*;
