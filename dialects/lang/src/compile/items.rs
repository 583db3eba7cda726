//! Parses functions, enums, settings, ops and their spellings.

use super::lexer::Kind;
use super::names::{Item, item_starts};
use super::parser::Parser;
use super::{Fault, Parsed};
use crate::{Body, RuleKind, Semantics};
use relane_ir::{
    AttributeKind, Class, Constraint, Member, OpDef, Param, ParamKind, Primitive, ResultType, Scalar, Traits, Type,
    suggestion,
};

/// Costs are summed in 32 bits.
const MAX_COST: u32 = 1_000_000;

const ITEMS: &str =
    "fn const enum op operand registers setting spell guest format instruction pattern simplify rule lower fallback";
const CLAUSES: &str = "means below multiple_of prints needs undefined forbidden samples cost primitive";

const TRAITS: [(&str, Traits); 7] = [
    ("commutative", Traits::COMMUTATIVE),
    ("reads", Traits::READS),
    ("writes", Traits::WRITES),
    ("control", Traits::CONTROL),
    ("convergent", Traits::CONVERGENT),
    ("varying", Traits::VARYING),
    ("early", Traits::EARLY),
];

/// Instructions see their format's parameters, and a spelling its op's, so files are read in rounds.
#[derive(Clone, Copy)]
pub(super) enum Round {
    Formats,
    Items,
    Spellings,
}

impl<'s> Parser<'_, 's> {
    pub fn file(mut self, round: Round) -> Parsed<()> {
        match round {
            Round::Formats => self.each("format", Self::top_level),
            Round::Spellings => self.each("spell", Self::spelling),
            Round::Items => {
                self.skip_item();
                while self.peek().kind != Kind::End {
                    self.top_level()?;
                }
                Ok(())
            }
        }
    }

    fn each(&mut self, keyword: &str, parse: fn(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let starts = item_starts(&self.tokens).filter(|&(at, depth)| depth == 0 && self.tokens[at].text == keyword);
        starts.collect::<Vec<_>>().into_iter().try_for_each(|(at, _)| {
            self.at = at;
            parse(self)
        })
    }

    /// To the `;` that is in no block.
    fn skip_item(&mut self) {
        let mut depth = 0usize;
        while self.peek().kind != Kind::End && (depth > 0 || self.peek().text != ";") {
            match self.advance().text {
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }

    /// `spell OP = prints needs …;` gives those two clauses to an op that is declared elsewhere.
    fn spelling(&mut self) -> Parsed<()> {
        self.reset();
        self.expect("spell")?;
        let name = self.word()?;
        let Some(Item::Op(op)) = self.names.exact(self.dialect, name.text) else {
            let hint = self.names.suggest(self.dialect, name.text, std::iter::empty());
            return Err(Fault::new(format!("`{}` has no op `{}`{hint}", self.dialect, name.text), name.span));
        };
        // The type variables keep their slots, but not their names.
        let def = self.spec.registry[op].clone();
        let names = def.params.iter().map(|param| &*param.name).chain(def.variables.iter().map(|_| ""));
        names.for_each(|name| _ = self.bind(name, false));
        self.expect("=")?;
        let prints = Some(self.body()?);
        let needs = self.eat("needs").then(|| self.body()).transpose()?;
        let semantics = &mut self.spec.semantics[op.0 as usize];
        (semantics.prints, semantics.needs, semantics.folds) = (prints, needs, false);
        self.expect(";")
    }

    fn top_level(&mut self) -> Parsed<()> {
        self.reset();
        let keyword = self.advance();
        match keyword.text {
            ";" => Ok(()),
            "fn" | "const" | "enum" | "op" | "operand" | "registers" => match self.own_item()? {
                Item::Function(index) => self.function(index),
                Item::Const(index) => self.constant(index),
                Item::Enum(index) => self.members(index),
                Item::Op(op) => {
                    let (def, semantics) = self.op(self.spec.registry[op].name.clone())?;
                    (self.spec.registry.ops[op.0 as usize], *self.spec.semantics[op.0 as usize]) = (def, semantics);
                    Ok(())
                }
                Item::Record(index) => self.operand(index),
                Item::Registers(index) => self.registers(index),
                Item::Builtin(_) => Err(Fault::new("this name is built in", keyword.span)),
            },
            "setting" => {
                let prefix = self.word()?;
                let setting = self.setting(prefix)?;
                let default = self.value()?;
                self.deferred.defaults.push((setting, default));
                Ok(())
            }
            "spell" | "pattern" if self.peek().kind == Kind::Word => {
                self.skip_item();
                Ok(())
            }
            "guest" => self.guest(),
            "format" => self.format(),
            "instruction" => self.instruction(),
            "simplify" => self.rule(RuleKind::Simplify),
            "rule" => self.rule(RuleKind::Rule),
            "lower" => self.rule(RuleKind::Lower),
            "fallback" => self.rule(RuleKind::Fallback),
            other => {
                let hint = suggestion(other, ITEMS.split(' '));
                let message = format!("expected an item, such as `fn`, `op` or `rule`, found `{other}`{hint}");
                Err(Fault::new(message, keyword.span))
            }
        }
    }

    /// `= expression;`
    fn value(&mut self) -> Parsed<Body> {
        self.expect("=")?;
        let body = self.body()?;
        self.expect(";").map(|()| body)
    }

    fn constant(&mut self, index: u16) -> Parsed<()> {
        self.spec.functions[index as usize].body = Some(self.value()?);
        Ok(())
    }

    /// A function's parameters and body. Variables that are bound already are its first parameters.
    pub fn function(&mut self, index: u16) -> Parsed<()> {
        let mut params: Vec<Option<Body>> = vec![None; self.locals.len()];
        self.expect("(")?;
        params.extend(self.separated(")", |parser| {
            let mutable = parser.eat("mut");
            let name = parser.word()?;
            let default = parser.clause("=")?;
            parser.bind(name.text, mutable);
            Ok(default)
        })?);
        let body = if self.peek().text == "{" { self.block().map(|block| self.as_body(block))? } else { self.value()? };
        let function = &mut self.spec.functions[index as usize];
        (function.params, function.body) = (params, Some(body));
        Ok(())
    }

    fn members(&mut self, index: u16) -> Parsed<()> {
        self.expect("{")?;
        let mut number = -1_i64;
        let members = self.separated("}", |parser| {
            let name = parser.word()?.text;
            number = if parser.eat("=") { parser.integer()? } else { number.wrapping_add(1) };
            let text = match parser.peek().kind {
                Kind::Text => parser.advance().text.trim_matches('"').to_owned(),
                _ => format!(".{name}"),
            };
            Ok(Member { symbol: parser.intern(name), number, text })
        })?;
        self.spec.registry.enums[index as usize].members = members;
        Ok(())
    }

    fn op(&mut self, name: String) -> Parsed<(OpDef, Semantics)> {
        let mut semantics = Semantics { span: self.tokens[self.at - 1].span, ..Semantics::default() };
        let mut def = OpDef { name, cost: 1, ..OpDef::default() };
        let variables = self.signature(&mut def)?;
        def.params.iter().map(|param| &*param.name).chain(variables).for_each(|name| _ = self.bind(name, false));
        while !self.eat(";") {
            let keyword = self.peek();
            let clause = match self.advance().text {
                "means" => &mut semantics.means,
                "below" => &mut semantics.below,
                "multiple_of" => &mut semantics.multiple_of,
                "prints" => &mut semantics.prints,
                "needs" => &mut semantics.needs,
                "undefined" => &mut semantics.undefined,
                "forbidden" => &mut semantics.forbidden,
                "samples" => &mut semantics.samples,
                "cost" => {
                    def.cost = self.integer_within(0..=MAX_COST)?;
                    continue;
                }
                "primitive" => {
                    let known = Primitive::ALL.iter().find(|known| def.name.strip_prefix("gpu.") == Some(known.name()));
                    def.primitive =
                        Some(*known.ok_or_else(|| Fault::new("there is no such primitive", semantics.span))?);
                    continue;
                }
                other => {
                    let known = TRAITS.iter().find(|(name, _)| *name == other);
                    let hint = || suggestion(other, CLAUSES.split(' ').chain(TRAITS.map(|(name, _)| name)));
                    let unknown =
                        || Fault::new(format!("expected a clause or `;`, found `{other}`{}", hint()), keyword.span);
                    def.traits = def.traits | known.ok_or_else(unknown)?.1;
                    continue;
                }
            };
            *clause = Some(self.body()?);
        }
        if def.primitive.is_none() && semantics.means.is_none() && semantics.prints.is_none() {
            return Err(Fault::new("an op needs `means`, `prints` or `primitive`", semantics.span));
        }
        let by_itself = !def.is_effect() && !def.traits.has(Traits::CONVERGENT | Traits::VARYING);
        semantics.folds = by_itself && semantics.means.is_some() && semantics.prints.is_none();
        Ok((def, semantics))
    }

    /// Gives the names of the type variables.
    fn signature(&mut self, def: &mut OpDef) -> Parsed<Vec<&'s str>> {
        let mut variables = Vec::new();
        if self.eat("<") {
            def.variables = self.separated(">", |parser| {
                variables.push(parser.word()?.text);
                parser.expect(":")?;
                match parser.constraint(&[])? {
                    Constraint::Class(class) => Ok(class),
                    _ => Err(Fault::new("expected a class, such as `int`", parser.tokens[parser.at - 1].span)),
                }
            })?;
        }
        self.expect("(")?;
        let mut shift = 0;
        def.params = self.separated(")", |parser| parser.param(&variables, &mut shift))?;
        if self.eat("->") {
            def.result = self.result_type(def, &variables)?;
        }
        Ok(variables)
    }

    fn param(&mut self, variables: &[&str], next_shift: &mut u32) -> Parsed<Param> {
        let is_attribute = self.eat("const");
        let name = self.word()?;
        self.expect(":")?;
        let kind = if is_attribute {
            let kind = self.attribute_kind()?;
            let default =
                self.eat("=").then(|| self.literal()?.ok_or_else(|| self.expected("a literal"))).transpose()?;
            let shift = *next_shift as u8;
            *next_shift += kind.width();
            if *next_shift > u64::BITS {
                return Err(Fault::new(format!("attributes must fit 64 bits; a type takes {}", Type::BITS), name.span));
            }
            ParamKind::Attribute { kind, shift, default }
        } else if self.eat("..") {
            ParamKind::Operands(self.constraint(variables)?)
        } else {
            ParamKind::Operand(self.constraint(variables)?)
        };
        Ok(Param { name: name.text.to_owned().into(), kind })
    }

    fn attribute_kind(&mut self) -> Parsed<AttributeKind> {
        let word = self.word()?;
        Ok(match (word.text, Scalar::named(word.text)) {
            ("type", _) => AttributeKind::Type,
            (_, Some(Scalar::Bool)) => AttributeKind::Bool,
            (_, Some(int @ (Scalar::U8 | Scalar::U16 | Scalar::U32))) => {
                AttributeKind::Int { width: int.width() as u8 }
            }
            _ => match self.item(word)? {
                Item::Enum(index) => AttributeKind::Enum(index),
                _ => return Err(Fault::new("expected `bool`, `u8` to `u32`, `type` or an enum", word.span)),
            },
        })
    }

    /// A scalar or vector type, a class, or one of `variables`.
    pub fn constraint(&mut self, variables: &[&str]) -> Parsed<Constraint> {
        let word = self.word()?;
        if word.text == "vector" && self.eat("(") {
            let scalar = self.scalar()?;
            self.expect(",")?;
            let count = self.integer_within(1..=u8::MAX.into())?;
            return self.expect(")").map(|()| Constraint::Exact(Type::vector(scalar, count as u8)));
        }
        let variable =
            variables.iter().position(|&name| name == word.text).map(|index| Constraint::Variable(index as u8));
        let class =
            || Class::NAMES.iter().find(|(name, _)| *name == word.text).map(|&(_, class)| Constraint::Class(class));
        let exact = || Scalar::named(word.text).map(|scalar| Constraint::Exact(Type::of(scalar)));
        variable.or_else(class).or_else(exact).ok_or_else(|| {
            let known = Class::NAMES.map(|(name, _)| name).into_iter().chain(Scalar::ALL.map(Scalar::name));
            let hint = suggestion(word.text, known.chain(variables.iter().copied()));
            Fault::new(format!("expected a type or a class{hint}"), word.span)
        })
    }

    pub fn scalar(&mut self) -> Parsed<Scalar> {
        let word = self.word()?;
        Scalar::named(word.text).ok_or_else(|| Fault::new("expected a scalar type", word.span))
    }

    fn result_type(&mut self, def: &OpDef, variables: &[&str]) -> Parsed<ResultType> {
        let first = self.peek();
        let derived: Option<fn(u8) -> ResultType> = match first.text {
            "element" => Some(ResultType::ElementOf),
            "pointee" => Some(ResultType::PointeeOf),
            "vector" => Some(ResultType::VectorOf),
            _ => None,
        };
        if let (Some(derived), Some(variable)) =
            (derived, variables.iter().position(|&name| name == self.ahead(2).text))
        {
            self.at += 3;
            return self.expect(")").map(|()| derived(variable as u8));
        }
        let named = def.params.iter().find(|param| param.name == first.text);
        if let Some(&Param { kind: ParamKind::Attribute { kind: AttributeKind::Type, shift, .. }, .. }) = named {
            self.advance();
            return Ok(ResultType::Attribute(shift));
        }
        match self.constraint(variables)? {
            Constraint::Exact(ty) => Ok(ResultType::Exact(ty)),
            Constraint::Variable(index) => Ok(ResultType::Variable(index)),
            Constraint::Class(_) => Err(Fault::new("a result needs one type, not a class", first.span)),
        }
    }
}
