//! Parses what describes an instruction set: the guest, its registers, operands, formats and instructions.

use super::lexer::Kind;
use super::names::push;
use super::parser::Parser;
use super::{Fault, Parsed};
use crate::tables::{Format, Function, Instruction};
use crate::{Architecture, Body, Guest, Semantics};
use relane_ir::{OpDef, Param, ParamKind, RegisterDef, Term, Traits, Type, suggestion};

impl Parser<'_, '_> {
    fn required(&mut self, keyword: &str) -> Parsed<Body> {
        self.expect(keyword)?;
        self.body()
    }

    pub fn guest(&mut self) -> Parsed<()> {
        self.expect("architectures")?;
        self.expect("[")?;
        let architectures = self.separated("]", |parser| {
            let name = parser.word()?.text.to_owned();
            parser.expect("=")?;
            Ok(Architecture { name, number: parser.integer()?, opcodes: Vec::new() })
        })?;
        self.expect("wave")?;
        let wave_size = self.integer_within(1..=128)?;
        let (size, opcode) = (self.required("size")?, self.required("opcode")?);
        let (dialect, entry) = (self.dialect.to_owned(), self.clause("entry")?);
        self.spec.guests.push(Guest { dialect, architectures, wave_size, size, opcode, entry });
        self.expect(";")
    }

    pub fn registers(&mut self, index: u16) -> Parsed<()> {
        const MOST_REGISTERS: usize = 1 << 14;
        self.expect(":")?;
        let ty = Type::of(self.scalar()?);
        self.expect("[")?;
        let (span, count) = (self.peek().span, self.integer()? as usize);
        self.expect("]")?;
        let per_wave = self.eat("per_wave");
        let initial = match self.eat("=").then(|| self.literal()).transpose()? {
            None => 0,
            Some(Some(Term::Int(bits))) => bits as u64 & ty.mask(),
            Some(Some(Term::Bool(value))) => value.into(),
            Some(_) => return Err(self.expected("an integer or a boolean")),
        };
        let first = self.spec.registry.registers.len();
        if count > MOST_REGISTERS - first {
            return Err(Fault::new(format!("all guests together may have {MOST_REGISTERS} registers"), span));
        }
        self.spec.registry.registers.resize(first + count, RegisterDef { ty, initial, per_wave });
        let file = &mut self.spec.register_files[index as usize];
        (file.first, file.count) = (first as u16, count as u16);
        self.expect(";")
    }

    /// A method is a function whose first parameters are `self` and the operand's fields.
    pub fn operand(&mut self, index: u16) -> Parsed<()> {
        self.expect("(")?;
        let fields = self.separated(")", Self::word)?;
        self.spec.registry.records[index as usize].fields = fields.len();
        self.expect("{")?;
        while !self.eat("}") {
            self.expect("fn")?;
            let name = self.word()?.text;
            self.reset();
            self.bind("self", false);
            fields.iter().for_each(|field| _ = self.bind(field.text, false));
            let qualified = format!("{}.{name}", self.spec.registry.records[index as usize].name);
            let function = push(&mut self.spec.functions, Function { name: qualified, ..Function::default() }.into());
            let symbol = self.intern(name);
            self.spec.methods[index as usize].push((symbol, function));
            self.function(function)?;
            self.eat(";");
        }
        Ok(())
    }

    /// The rest of a list of parameters, each with its value.
    fn fields(&mut self) -> Parsed<Vec<Body>> {
        self.separated(")", |parser| {
            let name = parser.word()?;
            if parser.local(name.text).is_some() && !name.text.starts_with('_') {
                return Err(Fault::new(format!("there is already a parameter `{}`", name.text), name.span));
            }
            parser.expect("=")?;
            parser.field(name.text)
        })
    }

    fn field(&mut self, name: &str) -> Parsed<Body> {
        let decoder = self.body()?;
        self.bind(name, false);
        Ok(decoder)
    }

    pub fn format(&mut self) -> Parsed<()> {
        let word = self.word()?;
        let name = format!("{}.{}", self.dialect, word.text);
        let index = *self.names.formats.get(&name).ok_or_else(|| Fault::new("an item cannot start here", word.span))?;
        self.expect("(")?;
        let mut given = Vec::new();
        while self.peek().kind == Kind::Word && self.ahead(1).text != "=" {
            let name = self.advance().text;
            self.bind(name, false);
            given.push(name.to_owned());
            self.eat(",");
        }
        let fields = self.fields()?;
        let names = self.locals[given.len()..].iter().map(|local| local.name.clone()).collect();
        self.in_format = true;
        let (syntax, means) = (self.clause("syntax")?, self.clause("means")?);
        self.in_format = false;
        self.spec.formats[index as usize] = Format { name, given, names, fields, syntax, means };
        self.expect(";")
    }

    pub fn instruction(&mut self) -> Parsed<()> {
        let word = self.word()?;
        let name = format!("{}.{}", self.dialect, word.text);
        let op =
            *self.names.instructions.get(&name).ok_or_else(|| Fault::new("an item cannot start here", word.span))?;
        self.expect(":")?;
        let format = self.format_name()?;
        let shared = self.spec.formats[format as usize].clone();
        self.expect("(")?;
        let mut given = Vec::new();
        for name in &shared.given {
            if self.peek().text == ")" || self.ahead(1).text == "=" {
                return Err(self.expected(&format!("the format's `{name}`")));
            }
            given.push(self.field(name)?);
            self.eat(",");
        }
        shared.names.iter().for_each(|name| _ = self.bind(name, false));
        let own = self.fields()?;
        let kept = (0..).zip(&self.locals).filter(|(_, field)| !field.name.starts_with('_'));
        let (kept, params) =
            kept.map(|(at, field)| (at, Param { name: field.name.clone().into(), kind: ParamKind::Field })).unzip();
        let (encoding, when) = (self.required("encoding")?, self.clause("when")?);
        let syntax = if shared.syntax.is_some() { self.clause("syntax")? } else { Some(self.required("syntax")?) };
        self.expect("means")?;
        let inputs = if self.eat("|") { self.separated("|", Self::word)? } else { Vec::new() };
        inputs.iter().for_each(|input| _ = self.bind(input.text, false));
        let (inputs, means) = (inputs.len(), self.body()?);

        self.spec.registry.ops[op.0 as usize] = OpDef { name, params, traits: Traits::INSTRUCTION, ..OpDef::default() };
        let instruction = Some(Box::new(Instruction { format, given, own, kept, inputs, encoding, when, syntax }));
        *self.spec.semantics[op.0 as usize] =
            Semantics { span: word.span, means: Some(means), instruction, ..Semantics::default() };
        self.expect(";")
    }

    fn format_name(&mut self) -> Parsed<u16> {
        let word = self.word()?;
        let name = format!("{}.{}", self.dialect, word.text);
        self.names.formats.get(&name).copied().ok_or_else(|| {
            let known = self.names.formats.keys().filter_map(|known| Some(known.split_once('.')?.1));
            Fault::new(format!("unknown format `{}`{}", word.text, suggestion(word.text, known)), word.span)
        })
    }
}
