//! Makes a plan, and leaves a `gpu.planned` in the place of each request.

use super::elements::Exports;
use super::plan::{Array, Kind, Plan, Request};
use super::steps::{Choices, Graph, MOST_ELEMENTS, StepId, closure};
use super::trace::{Tracer, code_offset};
use crate::definitions::is_pure;
use crate::edit::{Edit, edit};
use crate::{Context, PassError, dead_code};
use relane_ir::{Function, Module, Op, OpRef, Type};
use relane_lang::{Spec, position_or_push};
use relane_specs::gpu;
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::{Discriminant, discriminant};

/// A handle has a byte for the number.
const MOST_RESOURCES: usize = 256;

#[derive(Default)]
struct Requests {
    all: Vec<Request>,
    /// The choices of each array.
    arrays: Vec<Choices>,
    known: FxHashMap<(Discriminant<Kind>, usize, Vec<StepId>), usize>,
}

fn kind(op: &Op) -> Option<Kind> {
    match op.id {
        gpu::SPECIALISED => Some(Kind::Key),
        gpu::RESOLVED => Some(Kind::Word),
        gpu::HOST_ADDRESS | gpu::REACH => Some(Kind::Buffer),
        gpu::BOUND_IMAGE => Some(Kind::Image(op.attributes as u8)),
        gpu::BOUND_SAMPLER => Some(Kind::Sampler { whole: op.attributes != 0 }),
        _ => None,
    }
}

pub(crate) fn plan(context: &Context, module: &mut Module) -> Result<Plan, PassError> {
    let argument_bytes = module.kernel.argument_bytes();
    let plan = Plan { argument_bytes, most_entries: MOST_ELEMENTS, ..Plan::default() };
    if !module.function.ops().any(|op| kind(op).is_some() || op.id == gpu::PAGED) {
        return Ok(plan);
    }
    let (spec, settings) = (context.spec, &context.host.with_kernel(context.spec, &module.kernel));
    keep_host_pointers(spec, &mut module.function);
    let function = &module.function;
    let asking: Vec<_> = function.walk(function.body).filter_map(|op| Some((op, kind(&function[op])?))).collect();
    let wanted = asking.iter().flat_map(|&(op, _)| &function[op].operands).copied().collect();
    let mut tracer = Tracer::new(spec, settings, module, wanted);
    let mut requests = Requests { arrays: vec![Choices::new()], ..Requests::default() };
    let mut numbers = FxHashMap::<OpRef, usize>::default();
    for (op, kind) in asking {
        numbers.extend(requests.add(&mut tracer, &function[op], kind)?.map(|number| (op, number)));
    }

    let Tracer { graph, choosers, origins, .. } = tracer;
    let mut exports = Exports::new(spec, &graph, &choosers, origins);
    let choices_of = |op| numbers.get(&op).map(|&number| &requests.arrays[requests.all[number].array][..]);
    exports.prepare(&mut module.function, choices_of);
    edit(spec, &mut module.function, |builder, op| {
        let Op { id, ref operands, ref results, .. } = builder.function[op];
        if kind(&builder.function[op]).is_none() || id != gpu::REACH && !numbers.contains_key(&op) {
            return Edit::Keep;
        }
        let (operands, ty) = (operands.clone(), builder.function[results[0]]);
        let Some(&number) = numbers.get(&op) else {
            let (address, wanted) = (builder.apply(gpu::ADD, &operands[..2]), builder.constant(Type::BOOL, 1));
            return Edit::Replace(builder.value(gpu::PAGED, ty, builder.function[op].attributes, &[address, wanted]));
        };
        let element = exports.element(builder, op);
        let attributes = spec.registry[gpu::PLANNED].attribute_word(&[number as u64, ty.to_bits()]);
        let planned = builder.value(gpu::PLANNED, ty, attributes, &[element]);
        Edit::Replace(if id == gpu::REACH { builder.apply(gpu::ADD, &[planned, operands[1]]) } else { planned })
    });
    // The kernel need not load what only its requests were made of.
    dead_code::run(context, module)?;
    requests.finish(graph, &module.function, plan)
}

/// An address that is relative to the code is the host's already.
fn keep_host_pointers(spec: &Spec, function: &mut Function) {
    if !function.ops().any(|op| op.id == gpu::DATA_ADDRESS) {
        return;
    }
    let mut relative = FxHashSet::default();
    edit(spec, function, |builder, op| {
        let op = builder.function[op].clone();
        let follows = is_pure(spec, &op) && op.operands.iter().any(|operand| relative.contains(operand));
        if op.id == gpu::DATA_ADDRESS || follows {
            relative.extend(op.results.iter().copied());
        }
        match op.id {
            gpu::HOST_ADDRESS | gpu::PAGED if relative.contains(&op.operands[0]) => Edit::Replace(op.operands[0]),
            gpu::REACH if relative.contains(&op.operands[0]) => {
                Edit::Replace(builder.apply(gpu::ADD, &op.operands[..2]))
            }
            _ => Edit::Keep,
        }
    });
}

impl Requests {
    /// Gives the request's number, or nothing for a pointer that must go through the page table.
    fn add(&mut self, tracer: &mut Tracer, op: &Op, kind: Kind) -> Result<Option<usize>, PassError> {
        let steps = op.operands.iter().map(|&operand| tracer.listed(operand)).collect::<Option<Vec<_>>>();
        let (graph, mut steps) = (&tracer.graph, steps.map(|steps| steps.concat()));
        let choices = steps.as_ref().and_then(|steps| graph.choices(steps.iter().copied()));
        if op.id == gpu::REACH {
            // Nothing tells where a table of plain pointers ends.
            if choices.as_ref().is_none_or(|choices| choices.iter().any(|&choice| graph.count(choice).is_none())) {
                return Ok(None);
            }
            steps.as_mut().map(|steps| steps.remove(1));
        }
        // The caller cannot provide the code's own memory.
        let is_in_code = |step| graph.as_constant(step).and_then(code_offset).is_some();
        let steps = steps.filter(|steps| kind != Kind::Buffer || !is_in_code(steps[0]));
        let (Some(steps), Some(choices)) = (steps, choices) else {
            let what = match kind {
                Kind::Image(_) => "image's descriptor",
                Kind::Sampler { .. } => "sampler's descriptor",
                _ => "descriptor",
            };
            let cause = format!("its {what} cannot be traced to the kernel's arguments, or to a table in guest memory");
            return Err(PassError::At { address: op.address, cause });
        };
        let array = position_or_push(&mut self.arrays, |known| *known == choices, || choices.clone());
        let identity = steps[..if kind == Kind::Buffer { 1 } else { steps.len() }].to_vec();
        let number = *self.known.entry((discriminant(&kind), array, identity)).or_insert_with_key(|(.., identity)| {
            self.all.push(Request { kind, array, steps: identity.clone(), origin: String::new(), is_pooled: false });
            self.all.len() - 1
        });
        let request = &mut self.all[number];
        request.kind = request.kind.max(kind);
        if kind == Kind::Buffer && !request.steps[1..].contains(&steps[1]) {
            request.steps.push(steps[1]);
        }
        Ok(Some(number))
    }

    /// Keeps what the function still needs.
    fn finish(self, graph: Graph, function: &Function, plan: Plan) -> Result<Plan, PassError> {
        let mut requests = vec![None; self.all.len()];
        for number in function.ops().filter(|op| op.id == gpu::PLANNED).map(|op| op.attributes as u32 as usize) {
            requests[number].get_or_insert_with(|| {
                let Request { kind, array, ref steps, .. } = self.all[number];
                let is_resource = matches!(kind, Kind::Image(_) | Kind::Sampler { .. });
                let origin = if is_resource { graph.origin(steps[0]) } else { String::new() };
                Request { kind, array, steps: steps.clone(), origin, is_pooled: graph.is_pooled(steps[0]) }
            });
        }
        let resources = requests.iter().flatten().filter(|request| !request.origin.is_empty()).count();
        if resources > MOST_RESOURCES {
            return Err(PassError::Limit(format!(
                "the kernel has {resources} images and samplers, of at most {MOST_RESOURCES}"
            )));
        }
        let arrays = self.arrays.iter().enumerate().map(|(array, choices)| {
            let asked = requests.iter().flatten().filter(|request| array == 0 || request.array == array);
            let needed = closure(&graph.steps, asked.flat_map(|request| &request.steps).copied().collect());
            let is_own = |&step: &StepId| needed[step] && graph.dependences[step].choices.is_empty() == (array == 0);
            Array {
                choices: choices.iter().map(|&choice| (choice, graph.count(choice))).collect(),
                steps: (0..graph.steps.len()).filter(is_own).collect(),
            }
        });
        let (arrays, uses_pages) = (arrays.collect(), function.ops().any(|op| op.id == gpu::PAGED));
        Ok(Plan { steps: graph.steps, arrays, requests, uses_pages, ..plan })
    }
}
