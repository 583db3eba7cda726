//! Parts of a spec as text, for messages and the reference.

use crate::syntax::{ExprKind, Operator};
use crate::{Body, Pattern, Rule, Span, Spec, SpecError};
use relane_ir::{Constraint, Term};

impl Spec {
    /// The source of a span, on one line.
    pub fn excerpt(&self, span: Span) -> String {
        let text = &self.sources[span.file as usize].text[span.start as usize..span.end as usize];
        Vec::from_iter(text.split_whitespace()).join(" ")
    }

    /// The file and line of a span.
    pub fn place(&self, span: Span) -> String {
        let source = &self.sources[span.file as usize];
        format!("{}:{}", source.name, source.text[..span.start as usize].matches('\n').count() + 1)
    }

    /// A message with the lines that it concerns.
    pub fn diagnostic(&self, message: &str, span: Span) -> SpecError {
        SpecError::new(&self.sources, message, &[span])
    }

    /// A static term as a spec writes it.
    pub fn literal(&self, term: &Term) -> String {
        match *term {
            Term::Bool(value) => value.to_string(),
            Term::Int(value) => value.to_string(),
            Term::Float(value) => format!("{value:?}"),
            Term::Type(ty) => ty.to_string(),
            Term::Symbol(symbol) => format!(".{}", self.registry.symbol_name(symbol)),
            _ => crate::eval::describe(term),
        }
    }

    /// The `///` comment above the item with this name, and the item from its name on, each on one line.
    pub fn declaration(&self, name: Span) -> (String, String) {
        let text = &self.sources[name.file as usize].text;
        let above = text[..name.start as usize].rsplit('\n').skip(1);
        let mut comment = Vec::from_iter(above.map_while(|line| line.trim().strip_prefix("///")).map(str::trim));
        comment.reverse();
        (comment.join(" "), crate::compile::rest_of_item(&text[name.start as usize..]))
    }
}

impl Body {
    /// The operands of its outermost `&&`s, in order.
    pub fn conjuncts(&self) -> Vec<Self> {
        let whole = self.expr();
        let (mut found, mut rest) = (Vec::new(), &whole);
        while let ExprKind::Binary(Operator::AndThen, sides) = &rest.kind {
            found.push(&sides[1]);
            rest = &sides[0];
        }
        found.into_iter().chain([rest]).rev().map(|expr| Self::new(expr, self.variables)).collect()
    }
}

impl Pattern {
    /// With ops in place of operators.
    pub fn text(&self, spec: &Spec, rule: &Rule) -> String {
        let all = |patterns: &[Self]| Vec::from_iter(patterns.iter().map(|inner| inner.text(spec, rule))).join(", ");
        match self {
            Self::Any => "_".to_owned(),
            Self::Bind { slot, constraint, constant } => {
                let kind = match constraint {
                    Some(Constraint::Exact(ty)) => format!(": {ty}"),
                    Some(Constraint::Class(class)) => format!(": {}", class.name()),
                    _ => String::new(),
                };
                format!("{}{}{kind}", if *constant { "const " } else { "" }, rule.variables[*slot as usize])
            }
            Self::Literal(term) => spec.literal(term),
            Self::Op(op, patterns) => {
                format!("{}({})", spec.registry[*op].name.rsplit('.').next().unwrap_or_default(), all(patterns))
            }
            Self::List(patterns) => format!("[{}]", all(patterns)),
        }
    }
}
