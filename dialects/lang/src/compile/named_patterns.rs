//! `pattern NAME(parameters) = …;` names a part of the patterns in its file. It is read again wherever it is used.

use super::lexer::Token;
use super::names::{Item, item_starts};
use super::parser::Parser;
use super::{Fault, Parsed};
use crate::Pattern;
use relane_ir::OpId;

/// Each use is a copy, so patterns that are built from each other grow quickly.
const MAX_NODES: usize = 20_000;

#[derive(Clone)]
enum Argument {
    Pattern(Pattern),
    /// Written `op add`. The parameter is applied in its place.
    Op(OpId),
}

/// The parser's state within one rule.
#[derive(Default)]
pub(super) struct Expansion {
    /// What the parameters of the innermost named pattern stand for.
    arguments: Vec<(String, Argument)>,
    nodes: usize,
}

impl Parser<'_, '_> {
    /// Where the parameters of the file's pattern of this name start.
    pub fn find_pattern(&self, name: &str) -> Option<usize> {
        let declares = |&(at, depth): &(usize, usize)| {
            depth == 0 && self.tokens[at].text == "pattern" && self.tokens[at + 1].text == name
        };
        item_starts(&self.tokens).find(declares).map(|(at, _)| at + 2)
    }

    pub fn expand_pattern(&mut self, start: usize) -> Parsed<Pattern> {
        let span = self.peek().span;
        self.expect("(")?;
        let given = self.separated(")", Self::pattern_argument)?;
        let resume = std::mem::replace(&mut self.at, start);
        self.expect("(")?;
        let names = self.separated(")", |parser| parser.word().map(|name| name.text.to_owned()))?;
        if names.len() != given.len() {
            return Err(Fault::new(format!("this pattern takes {} arguments, not {}", names.len(), given.len()), span));
        }
        self.expect("=")?;
        let outer = std::mem::replace(&mut self.expansion.arguments, names.into_iter().zip(given).collect());
        let pattern = self.pattern(0)?;
        self.expect(";")?;
        (self.at, self.expansion.arguments) = (resume, outer);
        self.counted(pattern)
    }

    fn pattern_argument(&mut self) -> Parsed<Argument> {
        if !self.eat("op") {
            return self.pattern(0).map(Argument::Pattern);
        }
        let name = self.word()?;
        match self.given_for(name.text) {
            Some(passed_on @ Argument::Op(_)) => Ok(passed_on),
            _ if let Item::Op(op) = self.item(name)? => Ok(Argument::Op(op)),
            _ => Err(Fault::new("this is not an op", name.span)),
        }
    }

    fn given_for(&self, name: &str) -> Option<Argument> {
        self.expansion.arguments.iter().find(|(parameter, _)| parameter == name).map(|(_, given)| given.clone())
    }

    /// What a parameter stands for, if `name` is one.
    pub fn parameter_pattern(&mut self, name: Token) -> Parsed<Option<Pattern>> {
        let given = self.given_for(name.text);
        let read = |given| match given {
            Argument::Pattern(pattern) => self.counted(pattern),
            Argument::Op(op) => self.applied(op, name.span),
        };
        given.map(read).transpose()
    }

    fn counted(&mut self, pattern: Pattern) -> Parsed<Pattern> {
        const MAX_HEIGHT: usize = 100;
        let mut pending = vec![(&pattern, 0)];
        while let Some((node, depth)) = pending.pop() {
            self.expansion.nodes += 1;
            if self.expansion.nodes > MAX_NODES || depth > MAX_HEIGHT {
                return Err(Fault::new("this pattern is too large", self.peek().span));
            }
            if let Pattern::Op(_, parts) | Pattern::List(parts) = node {
                pending.extend(parts.iter().map(|part| (part, depth + 1)));
            }
        }
        Ok(pattern)
    }
}
