//! Parses expressions, resolving their names.

use super::lexer::{self, Kind, Token};
use super::names::Item;
use super::parser::Parser;
use super::{Fault, Parsed};
use crate::Span;
use crate::syntax::{Binder, Case, Expr, ExprKind, Operator, Target};
use relane_ir::{Callee, Scalar, Term, Type, suggestion};

const OPERATORS: [(&str, Operator); 22] = {
    use Operator::*;
    [
        ("as", As),
        ("*", Mul),
        ("/", Div),
        ("%", Rem),
        ("+", Add),
        ("-", Sub),
        ("++", Concat),
        ("<<", Shl),
        (">>", Shr),
        ("&", And),
        ("^", Xor),
        ("|", Or),
        ("..", Range),
        ("==", Eq),
        ("!=", Ne),
        ("<", Lt),
        ("<=", Le),
        (">", Gt),
        (">=", Ge),
        ("in", In),
        ("&&", AndThen),
        ("||", OrElse),
    ]
};

fn literal(term: Term, span: Span) -> Expr {
    Expr { kind: ExprKind::Literal(term), span }
}

/// A list of literals is built once.
fn list(items: Vec<Expr>) -> ExprKind {
    let data = |item: &Expr| match &item.kind {
        ExprKind::Literal(term) if !matches!(term, Term::Function(_)) => Some(term.clone()),
        _ => None,
    };
    let terms: Option<Vec<_>> = items.iter().map(data).collect();
    terms.map_or(ExprKind::List(items), |terms| ExprKind::Literal(Term::list(terms)))
}

impl<'s> Parser<'_, 's> {
    pub fn expression(&mut self) -> Parsed<Expr> {
        self.subtree(|parser| parser.binary(0))
    }

    /// Takes the next token if it is an operator that binds more tightly than `above`.
    pub fn operator(&mut self, above: u8) -> Option<Operator> {
        let text = self.peek().text;
        let &(_, operator) =
            OPERATORS.iter().find(|&&(mark, operator)| mark == text && operator.precedence() > above)?;
        self.advance();
        Some(operator)
    }

    fn binary(&mut self, above: u8) -> Parsed<Expr> {
        let mut left = self.unary()?;
        while let Some(operator) = self.operator(above) {
            let right = self.subtree(|parser| parser.binary(operator.precedence()))?;
            self.link()?;
            left = Expr { span: left.span.to(right.span), kind: ExprKind::Binary(operator, Box::new([left, right])) };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        self.deeper(|parser| {
            let kind = if parser.eat("!") {
                ExprKind::Not(Box::new(parser.unary()?))
            } else if parser.eat("-") {
                ExprKind::Negate(Box::new(parser.unary()?))
            } else {
                return parser.postfix();
            };
            Ok(Expr { kind, span: parser.span_from(start) })
        })
    }

    fn postfix(&mut self) -> Parsed<Expr> {
        let mut expr = self.primary()?;
        loop {
            let start = expr.span;
            let kind = if self.eat("(") {
                ExprKind::Apply(self.arguments_after(expr)?)
            } else if self.peek().text == "[" {
                ExprKind::Index(Box::new([expr, self.subscript()?]))
            } else if self.peek().text == "." && self.ahead(2).text == "(" {
                self.method(expr)?
            } else {
                return Ok(expr);
            };
            self.link()?;
            expr = Expr { kind, span: self.span_from(start) };
        }
    }

    fn arguments_after(&mut self, first: Expr) -> Parsed<Vec<Expr>> {
        let mut arguments = self.separated(")", Self::expression)?;
        arguments.insert(0, first);
        Ok(arguments)
    }

    fn subscript(&mut self) -> Parsed<Expr> {
        self.expect("[")?;
        let index = self.expression()?;
        self.expect("]").map(|()| index)
    }

    fn method(&mut self, receiver: Expr) -> Parsed<ExprKind> {
        self.expect(".")?;
        let name = self.word()?;
        if !self.names.methods.contains(name.text) {
            let target = callable(self.item(name)?, name)?;
            self.expect("(")?;
            let arguments = self.arguments_after(receiver)?;
            return Ok(self.call(target, arguments, name.span));
        }
        self.expect("(")?;
        let otherwise = self.names.visible(self.dialect, name.text).and_then(|item| callable(item, name).ok());
        Ok(ExprKind::Method { name: self.intern(name.text), otherwise, arguments: self.arguments_after(receiver)? })
    }

    fn call(&mut self, target: Target, arguments: Vec<Expr>, span: Span) -> ExprKind {
        self.deferred.calls.push((target, arguments.len(), span));
        ExprKind::Call(target, arguments)
    }

    /// A number, boolean, symbol or scalar type, if one comes next.
    pub fn literal(&mut self) -> Parsed<Option<Term>> {
        let token = self.peek();
        let term = match (token.kind, token.text) {
            (Kind::Int, _) => return Ok(Some(Term::Int(self.integer()?))),
            (Kind::Mark, ".") => {
                self.advance();
                return Ok(Some(Term::Symbol(self.symbol()?)));
            }
            (Kind::Float, text) => text.parse().ok().map(Term::Float),
            (Kind::Word, "true" | "false") => Some(Term::Bool(token.text == "true")),
            (Kind::Word, text) => Scalar::named(text).map(|scalar| Term::Type(Type::of(scalar))),
            _ => None,
        };
        self.at += usize::from(term.is_some());
        Ok(term)
    }

    fn primary(&mut self) -> Parsed<Expr> {
        let token = self.peek();
        if let Some(term) = self.literal()? {
            return Ok(literal(term, self.span_from(token.span)));
        }
        if token.kind != Kind::Word && token.kind != Kind::Text && !matches!(token.text, "(" | "[" | "{") {
            return Err(self.expected("an expression"));
        }
        let kind = match self.advance().text {
            "(" => {
                let mut items = self.separated(")", Self::expression)?;
                match items.len() {
                    0 => ExprKind::Literal(Term::Unit),
                    1 if self.tokens[self.at - 2].text != "," => items.remove(0).kind,
                    _ => list(items),
                }
            }
            "[" => list(self.separated("]", Self::expression)?),
            "{" => self.scoped(Self::statements)?,
            "if" => self.conditional()?,
            "match" => self.choice()?,
            "for" => self.binding_form("in", |binder, parts| ExprKind::For { binder, parts, collects: true })?,
            "loop" => self.dynamic_loop(token.span)?,
            _ if token.kind == Kind::Text => self.text(token)?,
            _ => self.name(token)?,
        };
        Ok(Expr { kind, span: self.span_from(token.span) })
    }

    fn name(&mut self, word: Token<'s>) -> Parsed<ExprKind> {
        if let Some(slot) = self.local(word.text).filter(|_| self.peek().text != "::") {
            return Ok(ExprKind::Local(slot));
        }
        match word.text {
            "inst" => return self.subscript().map(|index| ExprKind::Bits(Box::new(index))),
            "body" if self.in_format => {
                let inputs = (self.peek().text == "(").then(|| self.deeper(Self::primary)).transpose()?;
                return Ok(ExprKind::Inner(inputs.map(Box::new)));
            }
            "host" | "kernel" if self.peek().text == "." => return self.setting(word).map(ExprKind::Setting),
            _ => {}
        }
        Ok(match self.item(word)? {
            Item::Const(index) => ExprKind::Const(index),
            Item::Registers(file) => ExprKind::ReadRegister(file, Box::new(self.subscript()?)),
            item if self.eat("(") => {
                let arguments = self.separated(")", Self::expression)?;
                self.call(callable(item, word)?, arguments, word.span)
            }
            item => match callable(item, word)? {
                Target::Callee(callee) => ExprKind::Literal(Term::Function(callee)),
                _ => return Err(self.expected("`(`")),
            },
        })
    }

    /// The rest of a setting's name, after its prefix.
    pub fn setting(&mut self, prefix: Token<'s>) -> Parsed<u16> {
        self.expect(".")?;
        let name = format!("{}.{}", prefix.text, self.word()?.text);
        let known = || self.spec.settings.iter().map(|setting| setting.name.as_str());
        let unknown = || {
            Fault::new(format!("unknown setting `{name}`{}", suggestion(&name, known())), self.span_from(prefix.span))
        };
        known().position(|known| known == name).map(|index| index as u16).ok_or_else(unknown)
    }

    pub fn block(&mut self) -> Parsed<Expr> {
        if self.peek().text == "{" { self.deeper(Self::primary) } else { Err(self.expected("`{`")) }
    }

    /// A block, after its opening brace.
    fn statements(&mut self) -> Parsed<ExprKind> {
        let mut statements = Vec::new();
        while !self.eat("}") {
            let braced = matches!(self.peek().text, "if" | "match" | "for" | "loop" | "{");
            let mut statement = if braced { self.deeper(Self::primary)? } else { self.statement()? };
            if self.eat("}") {
                if statements.is_empty() && !matches!(statement.kind, ExprKind::Let(..)) {
                    return Ok(statement.kind);
                }
                statements.push(statement);
                return Ok(ExprKind::Block(statements));
            }
            if !self.eat(";") && !braced {
                return Err(self.expected("`;` or `}`"));
            }
            if let ExprKind::For { collects, .. } = &mut statement.kind {
                *collects = false;
            }
            statements.push(statement);
        }
        statements.push(literal(Term::Unit, self.tokens[self.at - 1].span));
        Ok(ExprKind::Block(statements))
    }

    fn statement(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        let kind = if self.eat("let") {
            let (binder, value) = self.binding("=")?;
            ExprKind::Let(binder, Box::new(value))
        } else {
            let left = self.expression()?;
            if !self.eat("=") {
                return Ok(left);
            }
            let value = self.expression()?;
            match left.kind {
                ExprKind::Local(slot) if self.locals[slot as usize].mutable => {
                    self.assigned.push(slot);
                    ExprKind::Assign(slot, Box::new(value))
                }
                ExprKind::ReadRegister(file, index) => ExprKind::WriteRegister(file, Box::new([*index, value])),
                _ => return Err(Fault::new("only a `let mut` variable or a register can be assigned", left.span)),
            }
        };
        Ok(Expr { kind, span: self.span_from(start) })
    }

    /// `binder <separator> expression`. The names come into scope only after the expression.
    fn binding(&mut self, separator: &str) -> Parsed<(Binder, Expr)> {
        let start = self.at;
        self.scoped(Self::binder)?;
        self.expect(separator)?;
        let value = self.expression()?;
        let end = std::mem::replace(&mut self.at, start);
        let binder = self.binder()?;
        self.at = end;
        Ok((binder, value))
    }

    fn binder(&mut self) -> Parsed<Binder> {
        for (open, close) in [("(", ")"), ("[", "]")] {
            if self.eat(open) {
                return self.deeper(|parser| parser.separated(close, Self::binder)).map(Binder::List);
            }
        }
        let mutable = self.eat("mut");
        let name = self.word()?;
        Ok(Binder::Slot(self.bind(name.text, mutable)))
    }

    fn binding_form(&mut self, separator: &str, make: fn(Binder, Box<[Expr; 2]>) -> ExprKind) -> Parsed<ExprKind> {
        self.scoped(|parser| {
            let (binder, value) = parser.binding(separator)?;
            Ok(make(binder, Box::new([value, parser.block()?])))
        })
    }

    /// The variables now in scope that were assigned since `assigned` had this length.
    fn assigned_since(&self, length: usize) -> Vec<u16> {
        let mut slots = self.assigned[length..].to_vec();
        slots.retain(|&slot| (slot as usize) < self.locals.len());
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    fn dynamic_loop(&mut self, span: Span) -> Parsed<ExprKind> {
        let before = self.assigned.len();
        let kind = self.binding_form("=", ExprKind::Loop)?;
        if self.assigned_since(before).is_empty() {
            return Ok(kind);
        }
        Err(Fault::new("a `loop` cannot assign outer variables; carry them in its own", span))
    }

    fn conditional(&mut self) -> Parsed<ExprKind> {
        let condition = self.expression()?;
        let before = self.assigned.len();
        let yes = self.block()?;
        let no = match self.eat("else") {
            true if self.peek().text == "if" => self.deeper(Self::primary)?,
            true => self.block()?,
            false => literal(Term::Unit, yes.span),
        };
        Ok(ExprKind::If(Box::new([condition, yes, no]), self.assigned_since(before)))
    }

    fn choice(&mut self) -> Parsed<ExprKind> {
        let subject = self.expression()?;
        self.expect("{")?;
        let mut arms = Vec::new();
        while !self.eat("}") {
            let case = self.case()?;
            self.expect("=>")?;
            let braced = self.peek().text == "{";
            arms.push((case, if braced { self.block()? } else { self.scoped(Self::statement)? }));
            if !self.eat(",") && !braced && self.peek().text != "}" {
                return Err(self.expected("`,` or `}`"));
            }
        }
        Ok(ExprKind::Match(Box::new(subject), arms))
    }

    fn case(&mut self) -> Parsed<Case> {
        let mut cases = Vec::new();
        loop {
            cases.push(if self.eat("_") {
                Case::Any
            } else if self.eat("(") {
                Case::List(self.deeper(|parser| parser.separated(")", Self::case))?)
            } else {
                let value = self.unary()?;
                if self.eat("..") { Case::Within(value, self.unary()?) } else { Case::Equal(value) }
            });
            if !self.eat("|") {
                return Ok(if cases.len() == 1 { cases.remove(0) } else { Case::Either(cases) });
            }
        }
    }

    fn text(&mut self, token: Token<'s>) -> Parsed<ExprKind> {
        let text = |text: &str| literal(Term::Text(text.into()), token.span);
        let mut parts = Vec::new();
        let mut plain = String::new();
        let mut rest = &token.text[1..token.text.len() - 1];
        while let Some(first) = rest.chars().next() {
            rest = &rest[first.len_utf8()..];
            let next = rest.chars().next();
            match (first, next) {
                ('\\', Some(escaped)) | ('{', Some(escaped @ '{')) | ('}', Some(escaped @ '}')) => {
                    plain.push(if escaped == 'n' { '\n' } else { escaped });
                    rest = &rest[escaped.len_utf8()..];
                }
                ('{', _) => {
                    let end = lexer::closing(rest.as_bytes(), b'}').unwrap_or(rest.len());
                    parts.extend((!plain.is_empty()).then(|| text(&std::mem::take(&mut plain))));
                    let offset = token.span.end - 1 - rest.len() as u32;
                    parts.push(
                        self.interpolation(
                            &rest[..end],
                            Span { start: offset, end: offset + end as u32, ..token.span },
                        )?,
                    );
                    rest = rest.get(end + 1..).unwrap_or("");
                }
                _ => plain.push(first),
            }
        }
        if parts.is_empty() {
            return Ok(text(&plain).kind);
        }
        parts.extend((!plain.is_empty()).then(|| text(&plain)));
        Ok(ExprKind::Text(parts))
    }

    /// `expression` or `condition:text`, between braces in a text.
    fn interpolation(&mut self, source: &'s str, span: Span) -> Parsed<Expr> {
        let colon = lexer::lone_colon(source);
        let tokens = lexer::tokens(&source[..colon.unwrap_or(source.len())], span.file, span.start)?;
        let outer = (std::mem::replace(&mut self.tokens, tokens), std::mem::take(&mut self.at));
        let expr = self.expression()?;
        if self.peek().kind != Kind::End {
            return Err(self.expected("`}`"));
        }
        (self.tokens, self.at) = outer;
        let Some(colon) = colon else { return Ok(expr) };
        let [yes, no] = [&source[colon + 1..], ""].map(|text| literal(Term::Text(text.into()), span));
        Ok(Expr { kind: ExprKind::If(Box::new([expr, yes, no]), Vec::new()), span })
    }
}

fn callable(item: Item, name: Token) -> Parsed<Target> {
    match item {
        Item::Op(op) => Ok(Target::Callee(Callee::Op(op))),
        Item::Function(function) => Ok(Target::Callee(Callee::Function(function))),
        Item::Builtin(builtin) => Ok(Target::Builtin(builtin)),
        Item::Record(record) => Ok(Target::Record(record)),
        Item::Enum(owner) => Ok(Target::Enum(owner)),
        Item::Const(_) | Item::Registers(_) => Err(Fault::new(format!("`{}` cannot be called", name.text), name.span)),
    }
}
