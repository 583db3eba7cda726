//! Builds a module from the tree of its text.

use super::kernel::read_kernel;
use super::syntax::{self, Attribute, Block, Dictionary, Name, Operation};
use super::term::{read_member, read_op, read_term};
use super::types::{print_type, read_type};
use super::{CONDITION, Fault, IF, KERNEL, Result, SIZE, VALUE, WHILE, YIELD, fault};
use crate::{
    AttributeKind, Function, Instruction, Module, Op, OpDef, ParamKind, Primitive, RegionRef, Registry, Traits, Type,
    Value, Values, suggestion, verify,
};
use rustc_hash::FxHashMap;

/// Why a text is no module. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct ParseError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// Reads what [`print`](crate::print) writes, and verifies it.
pub fn parse(registry: &Registry, text: &str) -> std::result::Result<Module, ParseError> {
    syntax::read(text).and_then(|tree| module(registry, tree)).map_err(|Fault { at, message }| {
        let before = text[..at].split('\n');
        let column = before.clone().next_back().map_or(0, |line| line.chars().count()) + 1;
        ParseError { line: before.count(), column, message }
    })
}

fn module(registry: &Registry, mut tree: Operation) -> Result<Module> {
    let at = tree.name.at;
    let has_values = !(tree.results.is_empty() && tree.operands.is_empty());
    let body = tree.regions.pop().filter(|_| tree.name.text == KERNEL && tree.regions.is_empty() && !has_values);
    let Some(body) = body else {
        return fault(at, format!("expected `func.func`, or `\"{KERNEL}\"()` with one region"));
    };
    let kernel = read_kernel(registry, tree.attributes, at)?;
    let mut builder =
        Builder { registry, function: Function::default(), visible: FxHashMap::default(), places: Vec::new() };
    builder.fill(builder.function.body, body)?;
    let module = Module { kernel, function: builder.function };
    match verify(registry, &module) {
        Ok(()) => Ok(module),
        Err(error) => fault(error.op.map_or(at, |op| builder.places[op.index()]), error.reason),
    }
}

struct Builder<'a> {
    registry: &'a Registry,
    function: Function,
    visible: FxHashMap<&'a str, Value>,
    /// Where each op is in the text.
    places: Vec<usize>,
}

impl<'a> Builder<'a> {
    fn fill(&mut self, region: RegionRef, block: Block<'a>) -> Result<()> {
        let mut names = Vec::new();
        for (name, ty) in &block.arguments {
            let argument = self.define(*name, ty)?;
            self.function[region].arguments.push(argument);
            names.push(name.text);
        }
        for operation in block.operations {
            let at = operation.name.at;
            names.extend(operation.results.iter().map(|name| name.text));
            let op = self.op(operation)?;
            self.function.append(region, op);
            self.places.push(at);
        }
        for name in names {
            self.visible.remove(name);
        }
        Ok(())
    }

    fn define(&mut self, name: Name<'a>, ty: &Attribute) -> Result<Value> {
        let value = self.function.new_value(read_type(ty)?);
        match self.visible.insert(name.text, value) {
            Some(_) => fault(name.at, format!("`{}` is defined twice", name.text)),
            None => Ok(value),
        }
    }

    fn operand(&self, Name { at, text }: Name, stated: &Attribute) -> Result<Value> {
        let Some(&value) = self.visible.get(text) else {
            let named = self.visible.keys().copied().filter(|name| name[1..].parse::<u32>().is_err());
            return fault(at, format!("`{text}` is not defined here{}", suggestion(text, named)));
        };
        let ty = self.function[value];
        if read_type(stated)? != ty {
            return stated.expected(&format!("`{}`, the type of `{text}`", print_type(ty)));
        }
        Ok(value)
    }

    fn op(&mut self, mut tree: Operation<'a>) -> Result<Op> {
        let at = tree.name.at;
        let name = match tree.name.text {
            IF => "gpu.branch",
            WHILE if tree.regions.pop().is_some_and(|last| passes_on(&last)) => "gpu.repeat",
            WHILE => return fault(at, format!("the last region of `{WHILE}` must only yield its arguments")),
            YIELD | CONDITION => "gpu.yield",
            other => other,
        };
        let id = read_op(self.registry, name, at)?;
        let operands = typed(&tree.operands, &tree.operand_types, "operands", at)?;
        let operands: Values = operands.map(|(name, ty)| self.operand(name, ty)).collect::<Result<_>>()?;
        let mut op = Op::new(id, 0, &operands, tree.location.as_ref().map_or(Ok(0), address)?);
        for block in tree.regions {
            let region = self.function.new_region();
            self.fill(region, block)?;
            op.regions.push(region);
        }
        for (name, ty) in typed(&tree.results, &tree.result_types, "results", at)? {
            op.results.push(self.define(name, ty)?);
        }

        let definition = &self.registry[id];
        let mut given = Given { registry: self.registry, definition, entries: &mut tree.attributes, at };
        let attributes = if definition.primitive == Some(Primitive::Constant) {
            given.constant(op.results.first().map(|&result| self.function[result]))
        } else if definition.traits.has(Traits::INSTRUCTION) {
            let instructions = &mut self.function.instructions;
            given
                .instruction()
                .map(|instruction| instructions.push(instruction))
                .map(|()| instructions.len() as u64 - 1)
        } else {
            given.word()
        };
        // A misspelt name is the better complaint than the attribute that it leaves out.
        tree.attributes.finish(&definition.name)?;
        op.attributes = attributes?;
        Ok(op)
    }
}

fn passes_on(block: &Block) -> bool {
    let arguments = || block.arguments.iter().map(|(name, _)| name.text);
    let [only] = &block.operations[..] else { return false };
    only.name.text == YIELD && only.operands.iter().map(|name| name.text).eq(arguments())
}

fn typed<'a, 'b>(
    names: &'b [Name<'a>],
    types: &'b [Attribute<'a>],
    what: &str,
    at: usize,
) -> Result<impl Iterator<Item = (Name<'a>, &'b Attribute<'a>)> + use<'a, 'b>> {
    if names.len() != types.len() {
        return fault(at, format!("the number of {what} is {}, but {} in the type", names.len(), types.len()));
    }
    Ok(names.iter().copied().zip(types))
}

fn address(location: &Attribute) -> Result<u32> {
    let address = location.text().ok().and_then(syntax::integer).and_then(|address| address.try_into().ok());
    address.map_or_else(|| location.expected("a guest address, such as \"0x40\""), Ok)
}

/// The attributes that the text gives an op. Each method takes all that the op has before it fails on any.
struct Given<'a, 'b> {
    registry: &'b Registry,
    definition: &'b OpDef,
    entries: &'b mut Dictionary<'a>,
    at: usize,
}

impl<'a> Given<'a, '_> {
    fn lacks<T>(&self, name: &str) -> Result<T> {
        fault(self.at, format!("`{}` lacks its attribute `{name}`", self.definition.name))
    }

    fn required(&mut self, name: &str) -> Result<Attribute<'a>> {
        self.entries.take(name).map_or_else(|| self.lacks(name), Ok)
    }

    fn constant(&mut self, result: Option<Type>) -> Result<u64> {
        let value = self.required(VALUE)?;
        let term = read_term(self.registry, &value)?;
        let bits = term.bits().filter(|_| term.ty() == result);
        bits.map_or_else(|| value.expected("a constant of the result's type, such as `1 : i32` or `true`"), Ok)
    }

    fn instruction(&mut self) -> Result<Instruction> {
        let fields: Vec<_> = self.definition.params.iter().map(|param| self.required(&param.name)).collect();
        let size = self.required(SIZE)?.integer()?;
        let fields = fields.into_iter().map(|field| read_term(self.registry, &field?)).collect::<Result<_>>()?;
        Ok(Instruction::new(size, fields))
    }

    fn word(&mut self) -> Result<u64> {
        let fields = self.definition.params.iter().filter_map(|param| {
            let ParamKind::Attribute { kind, ref default, .. } = param.kind else { return None };
            let default = default.as_ref().and_then(|default| self.registry.attribute_field(kind, default));
            Some(match self.entries.take(&param.name) {
                Some(value) => self.field(kind, &value),
                None => default.map_or_else(|| self.lacks(&param.name), Ok),
            })
        });
        let fields: Vec<_> = fields.collect();
        Ok(self.definition.attribute_word(&fields.into_iter().collect::<Result<Vec<_>>>()?))
    }

    fn field(&self, kind: AttributeKind, value: &Attribute) -> Result<u64> {
        let (term, wanted) = match kind {
            AttributeKind::Enum(owner) => (read_member(self.registry, owner, value)?, "a member".to_owned()),
            AttributeKind::Bool => (read_term(self.registry, value)?, "`true` or `false`".to_owned()),
            AttributeKind::Type => (read_term(self.registry, value)?, "a type".to_owned()),
            AttributeKind::Int { width } => {
                (read_term(self.registry, value)?, format!("an unsigned {width}-bit integer"))
            }
        };
        self.registry.attribute_field(kind, &term).map_or_else(|| value.expected(&wanted), Ok)
    }
}
