//! Writes a module as text.

use super::kernel::print_kernel;
use super::syntax::quoted;
use super::term::print_term;
use super::types::{print_constant, print_type};
use super::{CONDITION, IF, KERNEL, SIZE, VALUE, WHILE, YIELD, commas, spelled};
use crate::{Function, Module, Op, OpRef, ParamKind, Primitive, RegionRef, Registry, Term, Traits, Value};
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// The module in MLIR's generic syntax. [`parse`](crate::parse) gives it back, with its values renumbered.
pub fn print(registry: &Registry, module: &Module) -> String {
    print_with_notes(registry, module, &[])
}

/// The same, with a comment after each op that has notes.
pub fn print_with_notes(registry: &Registry, module: &Module, notes: &[(OpRef, String)]) -> String {
    let mut comments = FxHashMap::<_, String>::default();
    notes
        .iter()
        .for_each(|(op, note)| *comments.entry(*op).or_default() += &format!("  // {}", note.replace('\n', " ")));
    let function = &module.function;
    let attributes = print_kernel(registry, &module.kernel);
    let one_line = commas(&attributes);
    let attributes = if one_line.len() <= 90 { one_line } else { format!("\n  {}\n", attributes.join(",\n  ")) };
    let text = format!("func.func @kernel() attributes {{{KERNEL} = {{{attributes}}}}} {{\n");
    let numbers = vec![None; function.value_count()];
    let mut printer = Printer { registry, function, comments, text, numbers, defined: 0 };
    function[function.body].ops.iter().for_each(|&op| printer.op(op, 2, YIELD));
    printer.text + "  return\n}\n"
}

struct Printer<'a> {
    registry: &'a Registry,
    function: &'a Function,
    comments: FxHashMap<OpRef, String>,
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

    fn region(&mut self, region: RegionRef, indent: usize, terminator: &str) {
        let function = self.function;
        self.text += "{\n";
        if !function[region].arguments.is_empty() {
            let arguments = function[region].arguments.iter();
            let arguments = commas(arguments.map(|&value| self.define(value) + ": " + &print_type(function[value])));
            _ = writeln!(self.text, "{:indent$}^bb0({arguments}):", "");
        }
        for &op in &function[region].ops {
            self.op(op, indent + 2, terminator);
        }
        _ = write!(self.text, "{:indent$}}}", "");
    }

    /// The second region of a loop, which only passes its arguments on.
    fn passing_region(&mut self, values: &[Value]) {
        let names = || (0..values.len()).map(|index| format!("%next{index}"));
        let arguments =
            commas(names().zip(values).map(|(name, &value)| name + ": " + &print_type(self.function[value])));
        let (names, types) = (commas(names()), self.types(values));
        _ = write!(self.text, ", {{ ^bb0({arguments}): \"{YIELD}\"({names}) : ({types}) -> () }}");
    }

    fn op(&mut self, id: OpRef, indent: usize, terminator: &str) {
        let op = &self.function[id];
        let definition = &self.registry[op.id];
        let is_loop = definition.primitive == Some(Primitive::Repeat);
        let name = match definition.primitive {
            Some(Primitive::Branch) => IF.into(),
            Some(Primitive::Repeat) => WHILE.into(),
            Some(Primitive::Yield) => terminator.into(),
            _ => spelled(&definition.name),
        };
        let operands = commas(op.operands.iter().map(|&value| self.name(value)));
        let results = commas(op.results.iter().map(|&value| self.define(value)));
        let equals = if results.is_empty() { "" } else { " = " };
        _ = write!(self.text, "{:indent$}{results}{equals}\"{name}\"({operands})", "");

        for (index, &region) in op.regions.iter().enumerate() {
            self.text += if index == 0 { " (" } else { ", " };
            self.region(region, indent, if is_loop { CONDITION } else { YIELD });
        }
        if is_loop {
            self.passing_region(&op.results);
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
        _ = writeln!(self.text, "{}", self.comments.get(&id).map_or("", String::as_str));
    }

    fn attributes(&self, op: &Op) -> Vec<(&str, String)> {
        let registry = self.registry;
        let definition = &registry[op.id];
        if let (Some(Primitive::Constant), &[result]) = (definition.primitive, op.results.as_slice()) {
            return vec![(VALUE, print_constant(self.function[result], op.attributes))];
        }
        if definition.traits.has(Traits::INSTRUCTION) {
            let instruction = &self.function.instructions[op.attributes as usize];
            let names = definition.params.iter().map(|param| &*param.name);
            let fields = names.zip(instruction.fields().map(|field| print_term(registry, &field)));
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
            Some((&*param.name, value))
        });
        attributes.collect()
    }
}
