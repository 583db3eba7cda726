//! Writes a module as text.

use super::kernel::print_kernel;
use super::syntax::quoted;
use super::term::print_term;
use super::types::{print_constant, print_type};
use super::{KERNEL, SIZE, VALUE, commas, spelled};
use crate::{Function, Module, Op, ParamKind, Primitive, RegionRef, Registry, Term, Traits, Value};
use std::fmt::Write;

/// The module in MLIR's generic syntax. [`parse`](crate::parse) gives it back, with its values renumbered.
pub fn print(registry: &Registry, module: &Module) -> String {
    let function = &module.function;
    let attributes = print_kernel(registry, &module.kernel);
    let one_line = commas(&attributes);
    let attributes = if one_line.len() <= 90 { one_line } else { format!("\n  {}\n", attributes.join(",\n  ")) };
    let text = format!("\"{KERNEL}\"() <{{{attributes}}}> (");
    let mut printer = Printer { registry, function, text, numbers: vec![None; function.value_count()], defined: 0 };
    printer.region(function.body, 0);
    printer.text + ") : () -> ()\n"
}

struct Printer<'a> {
    registry: &'a Registry,
    function: &'a Function,
    text: String,
    /// The number of each value that the text has defined.
    numbers: Vec<Option<u32>>,
    defined: u32,
}

impl Printer<'_> {
    fn define(&mut self, value: Value) -> String {
        self.numbers[value.index()] = Some(self.defined);
        self.defined += 1;
        self.name(value)
    }

    /// A module that does not verify is printed too, since that is when one wants to read it.
    fn name(&self, value: Value) -> String {
        self.numbers[value.index()].map_or_else(|| format!("%undefined{}", value.0), |number| format!("%{number}"))
    }

    fn types(&self, values: &[Value]) -> String {
        commas(values.iter().map(|&value| print_type(self.function[value])))
    }

    fn region(&mut self, region: RegionRef, indent: usize) {
        let function = self.function;
        self.text += "{\n";
        if !function[region].arguments.is_empty() {
            let arguments = function[region].arguments.iter();
            let arguments = commas(arguments.map(|&value| self.define(value) + ": " + &print_type(function[value])));
            _ = writeln!(self.text, "{:indent$}^bb0({arguments}):", "");
        }
        for &op in &function[region].ops {
            self.op(&function[op], indent + 2);
        }
        _ = write!(self.text, "{:indent$}}}", "");
    }

    fn op(&mut self, op: &Op, indent: usize) {
        let definition = &self.registry[op.id];
        let operands = commas(op.operands.iter().map(|&value| self.name(value)));
        let results = commas(op.results.iter().map(|&value| self.define(value)));
        let equals = if results.is_empty() { "" } else { " = " };
        _ = write!(self.text, "{:indent$}{results}{equals}\"{}\"({operands})", "", spelled(&definition.name));

        for (index, &region) in op.regions.iter().enumerate() {
            self.text += if index == 0 { " (" } else { ", " };
            self.region(region, indent);
        }
        if !op.regions.is_empty() {
            self.text += ")";
        }

        let attributes = commas(self.attributes(op).into_iter().map(|(name, value)| format!("{name} = {value}")));
        if !attributes.is_empty() {
            _ = write!(self.text, " {{{attributes}}}");
        }
        let (from, to) = (self.types(&op.operands), self.types(&op.results));
        let to = if op.results.len() == 1 { to } else { format!("({to})") };
        _ = write!(self.text, " : ({from}) -> {to}");
        if op.address != 0 || definition.traits.has(Traits::INSTRUCTION) {
            _ = write!(self.text, " loc(\"{:#x}\")", op.address);
        }
        self.text += "\n";
    }

    fn attributes(&self, op: &Op) -> Vec<(&str, String)> {
        let registry = self.registry;
        let definition = &registry[op.id];
        if let (Some(Primitive::Constant), &[result]) = (definition.primitive, op.results.as_slice()) {
            return vec![(VALUE, print_constant(self.function[result], op.attributes))];
        }
        if definition.traits.has(Traits::INSTRUCTION) {
            let instruction = &self.function.instructions[op.attributes as usize];
            let names = definition.params.iter().map(|param| param.name.as_str());
            let fields = names.zip(instruction.fields.iter().map(|field| print_term(registry, field)));
            return fields.chain([(SIZE, instruction.size.to_string())]).collect();
        }
        let attributes = definition.params.iter().filter_map(|param| {
            let ParamKind::Attribute { kind, shift, ref default } = param.kind else { return None };
            let field = kind.field(op.attributes, shift);
            if default.as_ref().and_then(|default| registry.attribute_field(kind, default)) == Some(field) {
                return None;
            }
            let value = match registry.attribute(kind, field) {
                // The op's definition says which enum it is.
                Term::Symbol(symbol) => quoted(registry.symbol_name(symbol)),
                term => print_term(registry, &term),
            };
            Some((param.name.as_str(), value))
        });
        attributes.collect()
    }
}
