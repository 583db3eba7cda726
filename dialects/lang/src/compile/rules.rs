//! Parses rules and their patterns.

use super::names::Item;
use super::parser::Parser;
use super::{Fault, Parsed};
use crate::syntax::Target;
use crate::{Pattern, Rule, RuleKind, Span};
use relane_ir::{Callee, OpId, Primitive, Term};

impl Parser<'_, '_> {
    pub fn rule(&mut self, kind: RuleKind) -> Parsed<()> {
        let name = self.word()?;
        self.expect(":")?;
        let start = self.peek().span;
        let Pattern::Op(root, patterns) = self.pattern(0)? else {
            return Err(Fault::new("a rule's pattern must be an op", self.span_from(start)));
        };
        let bindings = self.locals.len() as u16;
        let variables = Vec::from_iter(self.locals.iter().map(|local| local.name.to_string())).into();
        let (mut guard, mut relaxed) = (None, Vec::new());
        while !self.eat("=>") {
            if guard.is_none() && self.eat("when") {
                guard = Some(self.body()?);
            } else if self.eat("relaxes") || !relaxed.is_empty() && self.eat(",") {
                relaxed.push(self.word().map(|word| (word.text.to_owned(), word.span))?);
            } else {
                return Err(self.expected("`when`, `relaxes` or `=>`"));
            }
        }
        let result = self.body()?;
        let (span, dialect) = (name.span, self.dialect.to_owned());
        let name = if self.is_copy { format!("{dialect}_{}", name.text) } else { name.text.to_owned() };
        // These need every item.
        let (relaxes, operand_ops, target) = Default::default();
        let rule = Rule {
            name,
            dialect,
            kind,
            root,
            patterns: patterns.into(),
            operand_ops,
            target,
            bindings,
            variables,
            guard,
            relaxes,
            result,
            span,
        };
        self.deferred.rules.push((rule, relaxed));
        self.expect(";")
    }

    pub fn pattern(&mut self, above: u8) -> Parsed<Pattern> {
        self.subtree(|parser| parser.pattern_chain(above))
    }

    fn pattern_chain(&mut self, above: u8) -> Parsed<Pattern> {
        let mut left = self.deeper(Self::simple_pattern)?;
        loop {
            let span = self.peek().span;
            let Some(operator) = self.operator(above) else { return Ok(left) };
            let unusable = || Fault::new("this operator is not an op, so a pattern cannot use it", span);
            let (primitive, swapped, negated) = operator.on_values().ok_or_else(unusable)?;
            let mut operands = vec![left, self.pattern(operator.precedence())?];
            self.link()?;
            if swapped {
                operands.reverse();
            }
            left = self.primitive_pattern(primitive, operands)?;
            if negated {
                left = self.primitive_pattern(Primitive::Not, vec![left])?;
            }
        }
    }

    fn primitive_pattern(&self, primitive: Primitive, operands: Vec<Pattern>) -> Parsed<Pattern> {
        match self.names.exact("gpu", primitive.name()) {
            Some(Item::Op(op)) => Ok(Pattern::Op(op, operands)),
            _ => Err(Fault::new(format!("`gpu.{}` is not declared", primitive.name()), self.peek().span)),
        }
    }

    fn simple_pattern(&mut self) -> Parsed<Pattern> {
        if let Some(term) = self.literal()? {
            return Ok(Pattern::Literal(term));
        }
        let before = self.at;
        let token = self.advance();
        if let Some(argument) = self.parameter_pattern(token)? {
            return Ok(argument);
        }
        match token.text {
            "_" => Ok(Pattern::Any),
            "(" => self.pattern(0).and_then(|inner| self.expect(")").map(|()| inner)),
            "[" => self.separated("]", |parser| parser.pattern(0)).map(Pattern::List),
            "!" => {
                self.deeper(Self::simple_pattern).and_then(|inner| self.primitive_pattern(Primitive::Not, vec![inner]))
            }
            "-" => match self.deeper(Self::simple_pattern)? {
                Pattern::Literal(Term::Int(value)) => Ok(Pattern::Literal(Term::Int(value.wrapping_neg()))),
                Pattern::Literal(Term::Float(value)) => Ok(Pattern::Literal(Term::Float(-value))),
                inner => self.primitive_pattern(Primitive::Sub, vec![Pattern::Literal(Term::Int(0)), inner]),
            },
            "const" => self.variable(true),
            name if self.peek().text == "("
                && let Some(start) = self.find_pattern(name) =>
            {
                self.expand_pattern(start)
            }
            _ if matches!(self.peek().text, "(" | "::") => {
                let Item::Op(op) = self.item(token)? else {
                    return Err(Fault::new("a pattern can hold only ops", self.span_from(token.span)));
                };
                self.applied(op, token.span)
            }
            _ => {
                self.at = before;
                self.variable(false)
            }
        }
    }

    pub fn applied(&mut self, op: OpId, span: Span) -> Parsed<Pattern> {
        self.expect("(")?;
        let patterns = self.separated(")", |parser| parser.pattern(0))?;
        self.deferred.calls.push((Target::Callee(Callee::Op(op)), patterns.len(), span));
        Ok(Pattern::Op(op, patterns))
    }

    fn variable(&mut self, constant: bool) -> Parsed<Pattern> {
        let name = self.word()?;
        if matches!(self.names.visible(self.dialect, name.text), Some(Item::Const(_))) {
            return Err(Fault::new(
                "this would hide a `const`; bind another name and compare it after `when`",
                name.span,
            ));
        }
        let slot = self.local(name.text).filter(|_| name.text != "_").unwrap_or_else(|| self.bind(name.text, false));
        let constraint = self.eat(":").then(|| self.constraint(&[])).transpose()?;
        Ok(Pattern::Bind { slot, constraint, constant })
    }
}
