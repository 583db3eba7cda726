//! From source to tables: find every name, parse with the names known, then check what needs the whole.

mod expressions;
mod finish;
mod guests;
mod items;
mod jumps;
mod lexer;
mod named_patterns;
mod names;
mod op_sets;
mod parser;
mod rules;

pub(crate) use lexer::rest_of_item;

use crate::{Source, Span, Spec, SpecError};
use items::Round;
use names::Names;
use parser::{Deferred, Parser};

/// An error before it is rendered.
struct Fault {
    message: String,
    spans: Vec<Span>,
}

type Parsed<T> = Result<T, Fault>;

impl Fault {
    fn new(message: impl Into<String>, span: Span) -> Self {
        Self { message: message.into(), spans: vec![span] }
    }
}

/// How many things of one kind a `u16` can count.
const MAX_ITEMS: usize = u16::MAX as usize - 1;

fn check_size(what: &str, size: usize, most: usize) -> Parsed<()> {
    let fault = || Fault { message: format!("specs may have {most} {what}, and these have {size}"), spans: Vec::new() };
    if size <= most { Ok(()) } else { Err(fault()) }
}

impl Spec {
    /// Compiles a whole set of specs. The ops named in `pinned` get the first ids, in that order.
    pub fn compile(sources: Vec<Source>, pinned: &[&str]) -> Result<Self, SpecError> {
        Self::default().add(sources, pinned)
    }

    /// Adds dialects or rules. Ids do not change.
    pub fn extend(self, sources: Vec<Source>) -> Result<Self, SpecError> {
        self.add(sources, &[])
    }

    fn add(mut self, sources: Vec<Source>, pinned: &[&str]) -> Result<Self, SpecError> {
        let first_file = self.sources.len();
        self.sources.extend_from_slice(&sources);
        match self.parse(&sources, first_file, pinned) {
            Ok(()) => Ok(self),
            Err(fault) => Err(SpecError::new(&self.sources, &fault.message, &fault.spans)),
        }
    }

    fn parse(&mut self, sources: &[Source], first_file: usize, pinned: &[&str]) -> Parsed<()> {
        check_size("files", self.sources.len(), MAX_ITEMS)?;
        let numbered = sources.iter().zip(first_file as u16..);
        let files = numbered.map(|(source, file)| lexer::tokens(&source.text, file, 0)).collect::<Parsed<Vec<_>>>()?;
        let mut names = Names::of(self, pinned);
        let dialects = files.iter().map(|tokens| names.declare_file(self, tokens)).collect::<Parsed<Vec<_>>>()?;
        let mut deferred = Deferred::default();
        for round in [Round::Formats, Round::Items, Round::Spellings] {
            for (tokens, dialects) in files.iter().zip(&dialects) {
                for (position, dialect) in dialects.iter().enumerate() {
                    let mut parser = Parser::new(self, &names, &mut deferred, dialect, tokens.clone());
                    parser.is_copy = position > 0;
                    parser.file(round)?;
                }
            }
        }
        self.finish(deferred)
    }
}
