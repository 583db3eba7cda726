//! Checks the rules that this crate's front page states.

use crate::{
    AttributeKind, Callee, Function, ImplicitArgument, Kernel, MAX_NESTING, MAX_THREADS, Module, Op, OpDef, OpRef,
    ParamKind, Primitive, RegionRef, Registry, Term, Traits, Type, Value,
};
use std::fmt;

/// The widest wave or subgroup of any guest or host.
const MAX_WAVE_SIZE: u32 = 128;

/// A rule of the IR that a module breaks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct VerifyError {
    /// The op at fault, unless it is the kernel's interface.
    pub op: Option<OpRef>,
    /// That op's guest address.
    pub address: Option<u32>,
    pub reason: String,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.address.map_or(Ok(()), |address| write!(f, "at {address:#x}: "))?;
        f.write_str(&self.reason)
    }
}

/// Returns the reason unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($reason:tt)*) => {
        if !$condition {
            return Err(format!($($reason)*));
        }
    };
}

/// Checks dominance, types, attributes and regions, and gives the first fault in the order of the text.
pub fn verify(registry: &Registry, module: &Module) -> Result<(), VerifyError> {
    let function = &module.function;
    interface(module).map_err(|reason| VerifyError { op: None, address: None, reason })?;
    let values = vec![Visibility::Before; function.value_count()];
    Verifier { registry, function, values, placed: vec![false; function.op_count()] }.region(function.body, 0)
}

fn interface(Module { kernel, function }: &Module) -> Result<(), String> {
    let Kernel { wave_size, shape, mapping, data, .. } = kernel;
    ensure!(function[function.body].arguments.is_empty(), "the kernel's body has arguments");
    ensure!(
        wave_size.is_power_of_two() && *wave_size <= MAX_WAVE_SIZE,
        "the wave size is {wave_size}, not a power of two up to {MAX_WAVE_SIZE}"
    );
    let threads = shape.map_or(kernel.most_threads(), |shape| shape.threads());
    ensure!((1..=MAX_THREADS).contains(&threads), "a workgroup has {threads} threads, not 1 to {MAX_THREADS}");
    let mut counts = mapping.iter().flat_map(|mapping| [mapping.threads, mapping.invocations]);
    ensure!(counts.all(|count| (1..=MAX_THREADS).contains(&count)), "the lane mapping is out of range");
    let inside = |&pointer: &u32| pointer as usize + size_of::<u64>() <= data.bytes.len();
    ensure!(data.pointers.iter().all(inside), "a pointer lies outside the kernel's data");
    let near = |argument: &ImplicitArgument| argument.offset < 1 << 24;
    ensure!(kernel.implicit_arguments.iter().all(near), "an implicit argument lies beyond 16 MiB");
    Ok(())
}

/// Where the walk is, in relation to a value's scope.
#[derive(Clone, Copy, PartialEq)]
enum Visibility {
    Before,
    Inside,
    After,
}

struct Verifier<'a> {
    registry: &'a Registry,
    function: &'a Function,
    values: Vec<Visibility>,
    /// The ops that the walk has met.
    placed: Vec<bool>,
}

impl Verifier<'_> {
    fn region(&mut self, region: RegionRef, depth: usize) -> Result<(), VerifyError> {
        let function = self.function;
        let ops = &function[region].ops;
        for (position, &id) in ops.iter().enumerate() {
            let op = &function[id];
            let blame = |reason| VerifyError { op: Some(id), address: Some(op.address), reason };
            self.place(id, depth, position + 1 == ops.len()).map_err(blame)?;
            for &nested in &op.regions {
                self.define(&function[nested].arguments).map_err(blame)?;
                self.region(nested, depth + 1)?;
            }
            self.define(&op.results).and_then(|()| self.signature(op)).map_err(blame)?;
        }
        for value in ops.iter().flat_map(|&op| &function[op].results).chain(&function[region].arguments) {
            self.values[value.index()] = Visibility::After;
        }
        Ok(())
    }

    /// Checks that an op may stand where it does.
    fn place(&mut self, id: OpRef, depth: usize, is_last: bool) -> Result<(), String> {
        let op = &self.function[id];
        let OpDef { name, primitive, .. } = self.registry.ops.get(op.id.0 as usize).ok_or("the op is unknown")?;
        ensure!(!std::mem::replace(&mut self.placed[id.index()], true), "one `{name}` is in two places");
        for (position, operand) in op.operands.iter().enumerate() {
            let visible = self.values.get(operand.index()) == Some(&Visibility::Inside);
            ensure!(visible, "operand {position} of `{name}` is not defined where it is used");
        }
        let ends_region = is_last && depth > 0;
        ensure!(ends_region || *primitive != Some(Primitive::Yield), "`{name}` does not end a nested region");
        ensure!(!ends_region || *primitive == Some(Primitive::Yield), "a region ends with `{name}`, not `gpu.yield`");
        let regions = match primitive {
            Some(Primitive::Branch) => 2,
            Some(Primitive::Repeat) => 1,
            _ => 0,
        };
        ensure!(
            op.regions.len() == regions,
            "the number of regions of `{name}` must be {regions}, not {}",
            op.regions.len()
        );
        ensure!(regions == 0 || depth < MAX_NESTING, "regions nest more than {MAX_NESTING} deep");
        let filled = op.regions.iter().all(|&region| !self.function[region].ops.is_empty());
        ensure!(filled, "a region of `{name}` lacks its `gpu.yield`");
        Ok(())
    }

    fn define(&mut self, values: &[Value]) -> Result<(), String> {
        for &value in values {
            ensure!(self.values.get(value.index()) == Some(&Visibility::Before), "a value is defined twice");
            ensure!(self.function[value] != Type::UNIT, "a value has no type");
            self.values[value.index()] = Visibility::Inside;
        }
        Ok(())
    }

    fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.function[value]).collect()
    }

    fn signature(&self, op: &Op) -> Result<(), String> {
        let definition = &self.registry[op.id];
        let name = &definition.name;
        let (operands, results) = (self.types(&op.operands), self.types(&op.results));
        let same = |what: &str, found: &[Type], wanted: &[Type]| {
            ensure!(found == wanted, "the {what} of `{name}` must be {wanted:?}, not {found:?}");
            Ok(())
        };
        let arguments = |region: RegionRef| self.types(&self.function[region].arguments);
        let yielded = |region| self.types(self.function.yielded(region));

        if definition.traits.has(Traits::INSTRUCTION) {
            same("operands", &operands, &[])?;
            same("results", &results, &[])?;
            return self.instruction(definition, op.attributes);
        }
        if definition.primitive == Some(Primitive::Constant) {
            ensure!(matches!(results[..], [ty] if ty.is_scalar()), "`{name}` must have one scalar result");
            ensure!(op.attributes & !results[0].mask() == 0, "{:#x} does not fit {}", op.attributes, results[0]);
            return same("operands", &operands, &[]);
        }
        self.attributes(definition, op.attributes)?;
        match definition.primitive {
            Some(Primitive::Yield) => same("results", &results, &[]),
            Some(Primitive::Branch) => {
                same("operands", &operands, &[Type::BOOL])?;
                op.regions.iter().try_for_each(|&region| {
                    same("arguments", &arguments(region), &[])?;
                    same("yields", &yielded(region), &results)
                })
            }
            Some(Primitive::Repeat) => {
                same("arguments", &arguments(op.regions[0]), &operands)?;
                same("yields", &yielded(op.regions[0]), &[&[Type::BOOL], &operands[..]].concat())?;
                same("results", &results, &operands)
            }
            _ => {
                let (own, predicate) = definition.split_predicate(&operands);
                let predicate = predicate.copied().unwrap_or(Type::BOOL);
                ensure!(predicate == Type::BOOL, "the predicate of `{name}` must be bool, not {predicate}");
                let result = Some(definition.check(own, op.attributes)?).filter(|&result| result != Type::UNIT);
                same("results", &results, result.as_slice())
            }
        }
    }

    fn attributes(&self, definition: &OpDef, word: u64) -> Result<(), String> {
        let name = &definition.name;
        let fields: Vec<_> = definition.attribute_fields(word).collect();
        ensure!(definition.attribute_word(&fields) == word, "`{name}` has attribute bits that mean nothing");
        for param in &definition.params {
            let ParamKind::Attribute { kind, shift, .. } = param.kind else { continue };
            let field = kind.field(word, shift);
            let valid = match kind {
                AttributeKind::Enum(owner) => field < self.registry.enums[owner as usize].members.len() as u64,
                AttributeKind::Type => Type::from_bits(field).is_valid(),
                AttributeKind::Bool | AttributeKind::Int { .. } => true,
            };
            ensure!(valid, "`{}` of `{name}` is out of range", param.name);
        }
        Ok(())
    }

    fn instruction(&self, OpDef { name, params, .. }: &OpDef, index: u64) -> Result<(), String> {
        let instruction = self.function.instructions.get(index as usize).filter(|instruction| instruction.size > 0);
        let fields = &Vec::from_iter(instruction.ok_or_else(|| format!("`{name}` has no size"))?.fields());
        ensure!(fields.len() == params.len(), "`{name}` has {} fields, not {}", fields.len(), params.len());
        for (param, field) in params.iter().zip(fields.iter()) {
            ensure!(self.is_field(field), "`{}` of `{name}` is nothing that decoding can give", param.name);
        }
        Ok(())
    }

    fn is_field(&self, term: &Term) -> bool {
        let all = |terms: &[Term]| terms.iter().all(|term| self.is_field(term));
        match term {
            Term::Value(..) | Term::Function(Callee::Function(_)) => false,
            Term::List(items) => all(items),
            Term::Record(record, fields) => {
                self.registry.records.get(*record as usize).is_some_and(|record| record.fields == fields.len())
                    && all(fields)
            }
            _ => true,
        }
    }
}
