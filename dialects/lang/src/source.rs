//! Source files, places in them, and errors that show those places.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    #[serde(borrow)]
    pub text: Cow<'static, str>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub file: u16,
    pub start: u32,
    pub end: u32,
}

/// A fault in a spec, rendered with the lines that it concerns.
#[derive(Clone)]
pub struct SpecError(String);

impl Source {
    pub fn new(name: impl ToString, text: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.to_string(), text: text.into() }
    }
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

impl SpecError {
    /// The first span is the fault's own. The others are the calls that led there, innermost first.
    pub(crate) fn new(sources: &[Source], message: &str, spans: &[Span]) -> Self {
        const MOST_CALLS_SHOWN: usize = 6;
        let snippets = spans.iter().take(1 + MOST_CALLS_SHOWN).enumerate().map(|(index, span)| {
            let source = &sources[span.file as usize];
            let range = span.start as usize..span.end as usize;
            let annotation = match index {
                0 => AnnotationKind::Primary.span(range),
                _ => AnnotationKind::Context.span(range).label("expanded from here"),
            };
            Snippet::source(&*source.text).path(source.name.as_str()).annotation(annotation)
        });
        let report =
            Renderer::plain().render(&[Group::with_title(Level::ERROR.primary_title(message)).elements(snippets)]);
        Self(report.strip_prefix("error: ").unwrap_or(&report).to_owned())
    }
}

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SpecError {}
