//! Why an evaluation stopped.

use crate::{Span, Spec, SpecError};
use relane_ir::Term;

#[derive(Clone, Debug)]
pub struct EvalError(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    message: String,
    is_refusal: bool,
    /// The expression at fault, then the calls that led to it.
    spans: Vec<Span>,
}

impl EvalError {
    /// A fault in a spec.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), is_refusal: false, spans: Vec::new() }))
    }

    /// Input that the specs do not accept.
    pub fn refusal(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), is_refusal: true, spans: Vec::new() }))
    }

    #[cold]
    pub(crate) fn expected(what: &str, found: &Term) -> Self {
        Self::new(format!("expected {what}, found {}", describe(found)))
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn is_refusal(&self) -> bool {
        self.0.is_refusal
    }

    pub(crate) fn spans(&self) -> &[Span] {
        &self.0.spans
    }

    /// Gives the error a place, unless it has one.
    #[cold]
    pub(crate) fn at(self, span: Span) -> Self {
        if self.0.spans.is_empty() { self.through(span) } else { self }
    }

    /// Notes a call or rule that led to the error.
    #[cold]
    pub fn through(mut self, span: Span) -> Self {
        self.0.spans.push(span);
        self
    }

    /// A refusal is just its reason. A fault in a spec shows the source too.
    pub fn render(&self, spec: &Spec) -> String {
        match self.0.is_refusal {
            true => self.0.message.clone(),
            false => SpecError::new(&spec.sources, &self.0.message, &self.0.spans).to_string(),
        }
    }
}

pub(crate) fn describe(term: &Term) -> String {
    match term {
        Term::Unit => "nothing".to_owned(),
        Term::Bool(value) => format!("`{value}`"),
        Term::Int(value) => format!("the integer {value}"),
        Term::Float(value) => format!("the number {value}"),
        Term::Type(ty) => format!("the type {ty}"),
        Term::Symbol(_) => "a symbol".to_owned(),
        Term::Text(_) => "a text".to_owned(),
        Term::List(items) => format!("a list of {}", items.len()),
        Term::Record(..) => "an operand".to_owned(),
        Term::Function(_) => "a function".to_owned(),
        Term::Const(ty, bits) => format!("the {ty} constant {bits:#x}"),
        Term::Value(ty, _) => format!("a {ty} value"),
    }
}
