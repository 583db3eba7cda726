//! The parser's state: its place in the tokens, and the variables in scope.

use super::lexer::{Kind, Token};
use super::named_patterns::Expansion;
use super::names::{Item, Names, push};
use super::{Fault, Parsed};
use crate::syntax::{Expr, Target};
use crate::{Body, Rule, Span, Spec};
use relane_ir::Symbol;
use std::ops::RangeInclusive;

pub(super) struct Parser<'a, 's> {
    pub spec: &'a mut Spec,
    pub names: &'a Names,
    pub deferred: &'a mut Deferred,
    pub dialect: &'a str,
    pub tokens: Vec<Token<'s>>,
    pub at: usize,
    /// A variable's slot is its position here.
    pub locals: Vec<Local>,
    /// The most slots that the current body has needed.
    slots: usize,
    /// The slots assigned so far in the current body.
    pub assigned: Vec<u16>,
    pub in_format: bool,
    /// The file has several dialects, and this is not the first.
    pub is_copy: bool,
    pub expansion: Expansion,
    depth: usize,
    /// The most operators and suffixes that lie above one another in the current subtree.
    links: usize,
}

pub(super) struct Local {
    pub name: String,
    pub mutable: bool,
}

/// What can be checked only once every item is parsed.
#[derive(Default)]
pub(super) struct Deferred {
    /// Each call, with its number of arguments.
    pub calls: Vec<(Target, usize, Span)>,
    pub defaults: Vec<(u16, Body)>,
    /// Each rule, with the names of what it relaxes.
    pub rules: Vec<(Rule, Vec<(String, Span)>)>,
    /// Symbols written as literals, which must belong to some enum.
    pub symbols: Vec<(Symbol, Span)>,
    /// The most variables in any body.
    pub most_slots: usize,
}

impl<'a, 's> Parser<'a, 's> {
    pub fn new(
        spec: &'a mut Spec,
        names: &'a Names,
        deferred: &'a mut Deferred,
        dialect: &'a str,
        tokens: Vec<Token<'s>>,
    ) -> Self {
        let (locals, assigned) = (Vec::new(), Vec::new());
        Self {
            spec,
            names,
            deferred,
            dialect,
            tokens,
            at: 0,
            locals,
            slots: 0,
            assigned,
            in_format: false,
            is_copy: false,
            expansion: Expansion::default(),
            depth: 0,
            links: 0,
        }
    }

    pub fn peek(&self) -> Token<'s> {
        self.ahead(0)
    }

    pub fn ahead(&self, distance: usize) -> Token<'s> {
        self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    pub fn advance(&mut self) -> Token<'s> {
        let token = self.peek();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        token
    }

    /// From `start` to the last token that was read.
    pub fn span_from(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expected(&self, what: &str) -> Fault {
        let token = self.peek();
        let found = if token.kind == Kind::End { "the end".to_owned() } else { format!("`{}`", token.text) };
        Fault::new(format!("expected {what}, found {found}"), token.span)
    }

    pub fn word(&mut self) -> Parsed<Token<'s>> {
        if self.peek().kind == Kind::Word { Ok(self.advance()) } else { Err(self.expected("a name")) }
    }

    pub fn integer(&mut self) -> Parsed<i64> {
        let token = self.peek();
        if token.kind != Kind::Int {
            return Err(self.expected("an integer"));
        }
        let digits = self.advance().text.replace('_', "");
        let parsed = match digits.split_at_checked(2) {
            Some(("0x", digits)) => u64::from_str_radix(digits, 16),
            Some(("0b", digits)) => u64::from_str_radix(digits, 2),
            _ => digits.parse(),
        };
        parsed.map(|value| value as i64).map_err(|_| Fault::new("this integer does not fit 64 bits", token.span))
    }

    pub fn integer_within(&mut self, range: RangeInclusive<u32>) -> Parsed<u32> {
        let span = self.peek().span;
        let outside = || Fault::new(format!("this must be from {} to {}", range.start(), range.end()), span);
        u32::try_from(self.integer()?).ok().filter(|number| range.contains(number)).ok_or_else(outside)
    }

    /// Items separated by commas, up to and including `close`.
    pub fn separated<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if self.peek().text != close && !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    /// Guards the stack against deeply nested input.
    pub fn deeper<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        const MAX_DEPTH: usize = 100;
        if self.depth == MAX_DEPTH {
            return Err(Fault::new("this is nested too deeply", self.peek().span));
        }
        self.depth += 1;
        let parsed = self.subtree(parse);
        self.depth -= 1;
        parsed
    }

    /// Parses something whose links do not add to those of its siblings.
    pub fn subtree<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let siblings = std::mem::take(&mut self.links);
        let parsed = parse(self);
        self.links = self.links.max(siblings);
        parsed
    }

    /// Counts a node that goes above what was parsed. A chain is read in a loop, but its tree is walked by recursion.
    pub fn link(&mut self) -> Parsed<()> {
        const MAX_LINKS: usize = 256;
        self.links += 1;
        if self.links > MAX_LINKS { Err(Fault::new("this chain is too long", self.peek().span)) } else { Ok(()) }
    }

    /// Forgets all variables, at the start of an item.
    pub fn reset(&mut self) {
        self.locals.clear();
        self.assigned.clear();
        (self.slots, self.expansion) = Default::default();
    }

    pub fn bind(&mut self, name: &str, mutable: bool) -> u16 {
        self.slots = self.slots.max(self.locals.len() + 1);
        self.deferred.most_slots = self.deferred.most_slots.max(self.slots);
        push(&mut self.locals, Local { name: name.to_owned(), mutable })
    }

    pub fn local(&self, name: &str) -> Option<u16> {
        self.locals.iter().rposition(|local| local.name == name).map(|slot| slot as u16)
    }

    /// Runs `parse`, and forgets the variables that it binds.
    pub fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.locals.len();
        let parsed = parse(self);
        self.locals.truncate(outer);
        parsed
    }

    pub fn body(&mut self) -> Parsed<Body> {
        let expr = self.expression()?;
        Ok(self.as_body(expr))
    }

    pub fn as_body(&self, expr: Expr) -> Body {
        Body::new(&expr, self.slots as u16)
    }

    /// The body after `keyword`, if that comes next.
    pub fn clause(&mut self, keyword: &str) -> Parsed<Option<Body>> {
        self.eat(keyword).then(|| self.body()).transpose()
    }

    pub fn intern(&mut self, name: &str) -> u16 {
        let known = self.spec.registry.symbol_named(name);
        known.map_or_else(|| push(&mut self.spec.registry.symbols, name.to_owned()), |symbol| symbol.name)
    }

    /// A symbol, after its dot.
    pub fn symbol(&mut self) -> Parsed<Symbol> {
        let word = self.word()?;
        let symbol = Symbol { name: self.intern(word.text), owner: None };
        self.deferred.symbols.push((symbol, word.span));
        Ok(symbol)
    }

    /// The item that `first` names, with `::` and a second name if they follow.
    pub fn item(&mut self, first: Token<'s>) -> Parsed<Item> {
        let (dialect, name, item) = if self.eat("::") {
            let name = self.word()?;
            (first.text, name, self.names.exact(first.text, name.text))
        } else {
            (self.dialect, first, self.names.visible(self.dialect, first.text))
        };
        item.ok_or_else(|| {
            let hint = self.names.suggest(dialect, name.text, self.locals.iter().map(|local| local.name.as_str()));
            Fault::new(format!("unknown name `{}`{hint}", name.text), name.span)
        })
    }

    /// The item that is being defined, which was declared beforehand.
    pub fn own_item(&mut self) -> Parsed<Item> {
        let name = self.word()?;
        self.names.exact(self.dialect, name.text).ok_or_else(|| Fault::new("an item cannot start here", name.span))
    }
}
