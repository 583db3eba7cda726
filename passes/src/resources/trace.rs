//! Traces what a kernel asks for back to its arguments and to guest memory.

use super::plan::{Plan, Request, Step, StepId};
use crate::edit::{Edit, edit};
use crate::origins::Origins;
use crate::{Context, PassError};
use relane_ir::{Arithmetic, Function, Module, Op, OpId, Primitive, RegionRef, Term, Traits, Type};
use relane_lang::{EvalError, Evaluator, Settings, Sink, Spec, Terms};
use relane_specs::gpu::{self, Coherence, Space};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

/// A step for each element.
type Steps = SmallVec<[StepId; 4]>;

struct Tracer<'a> {
    spec: &'a Spec,
    settings: &'a Settings,
    plan: Plan,
    known: FxHashMap<Step, StepId>,
    /// What each `Term::Value` stands for. Equal steps are the same value.
    values: Vec<Steps>,
    numbers: FxHashMap<Steps, u32>,
    /// The results of ops that were traced before. Each access to a buffer repeats those of the last.
    results: FxHashMap<Application, Option<Term>>,
    depth: u32,
}

/// An op with its attributes and operands.
type Application = (OpId, u64, SmallVec<[Operand; 3]>);
/// A constant's bits, or a value's number.
type Operand = (Option<Type>, Result<u64, u32>);

fn is_request(op: &Op) -> bool {
    matches!(op.id, gpu::HOST_ADDRESS | gpu::RESOLVED | gpu::SPECIALISED)
}

pub(crate) fn plan(context: &Context, module: &mut Module) -> Result<Plan, PassError> {
    let plan = Plan { argument_bytes: module.kernel.argument_bytes(), ..Plan::default() };
    if !module.function.ops().any(is_request) {
        return Ok(plan);
    }
    let (spec, settings) = (context.spec, &context.host.with_kernel(context.spec, &module.kernel));
    keep_host_pointers(spec, &mut module.function);
    let function = &module.function;
    let (known, values, numbers, results) = Default::default();
    let mut tracer = Tracer { spec, settings, plan, known, values, numbers, results, depth: 0 };
    tracer.region(function, function.body, &needed(function), &mut vec![None; function.value_count()])?;
    Ok(tracer.plan)
}

/// An address that is relative to the code is the host's already.
fn keep_host_pointers(spec: &Spec, function: &mut Function) {
    if !function.ops().any(|op| op.id == gpu::DATA_ADDRESS) {
        return;
    }
    let mut relative = FxHashSet::default();
    edit(spec, function, |builder, op| {
        let op = &builder.function[op];
        let follows = !spec.registry[op.id].is_effect()
            && op.regions.is_empty()
            && op.operands.iter().any(|operand| relative.contains(operand));
        if op.id == gpu::DATA_ADDRESS || follows {
            relative.extend(op.results.iter().copied());
        }
        if op.id == gpu::HOST_ADDRESS && relative.contains(&op.operands[0]) {
            Edit::Replace(op.operands[0])
        } else {
            Edit::Keep
        }
    });
}

/// The values that some request depends on.
fn needed(function: &Function) -> Vec<bool> {
    let (origins, mut needed) = (Origins::of(function), vec![false; function.value_count()]);
    let mut pending: Vec<_> = function.ops().filter(|op| is_request(op)).map(|op| op.results[0]).collect();
    while let Some(value) = pending.pop() {
        let op = &function[origins[value].op];
        match op.id {
            _ if std::mem::replace(&mut needed[value.index()], true) => {}
            gpu::BRANCH => {
                pending.extend(op.regions.iter().map(|&side| function.yielded(side)[origins[value].position]))
            }
            gpu::REPEAT if origins[value].is_argument => {}
            gpu::REPEAT => pending.push(function.yielded(op.regions[0])[origins[value].position + 1]),
            _ => pending.extend(&op.operands),
        }
    }
    needed
}

fn index_in(list: &mut Vec<StepId>, step: StepId) -> usize {
    list.iter().position(|&known| known == step).unwrap_or_else(|| {
        list.push(step);
        list.len() - 1
    })
}

impl Tracer<'_> {
    fn region(
        &mut self,
        function: &Function,
        region: RegionRef,
        needed: &[bool],
        terms: &mut [Option<Term>],
    ) -> Result<(), PassError> {
        for op in function[region].ops.iter().map(|&op| &function[op]) {
            op.regions.iter().try_for_each(|&nested| self.region(function, nested, needed, terms))?;
            for (position, &result) in op.results.iter().enumerate().filter(|(_, result)| needed[result.index()]) {
                let yielded = |side: usize, at: usize| terms[function.yielded(op.regions[side])[at].index()].clone();
                terms[result.index()] = match op.id {
                    gpu::CONSTANT => Some(Term::constant(function[result], op.attributes)),
                    gpu::BRANCH => yielded(0, position).filter(|yes| yielded(1, position).as_ref() == Some(yes)),
                    gpu::REPEAT => yielded(0, position + 1),
                    _ => {
                        let operands: Option<Terms> =
                            op.operands.iter().map(|operand| terms[operand.index()].clone()).collect();
                        if is_request(op) {
                            self.request(op, operands.as_deref())?;
                        }
                        operands.and_then(|operands| self.traced(op, function[result], &operands))
                    }
                };
            }
        }
        Ok(())
    }

    fn request(&mut self, op: &Op, operands: Option<&[Term]>) -> Result<(), PassError> {
        let cause =
            "its descriptor or pointer cannot be traced to user data, or to guest memory that user data points to";
        let operands = operands.ok_or_else(|| PassError::At { address: op.address, cause: cause.to_owned() })?;
        let step = self.steps(&operands[0])[0];
        let request = match op.id {
            gpu::SPECIALISED => Request::Key(index_in(&mut self.plan.key, step)),
            gpu::RESOLVED => Request::Word(index_in(&mut self.plan.words, step)),
            _ => {
                let (size, buffers) = (self.steps(&operands[1])[0], &mut self.plan.buffers);
                let index = buffers.iter().position(|buffer| buffer.0 == step).unwrap_or(buffers.len());
                buffers.extend((index == buffers.len()).then(|| (step, Vec::new())));
                index_in(&mut buffers[index].1, size);
                Request::Buffer(index)
            }
        };
        self.plan.requests.insert(op.results[0], request);
        Ok(())
    }

    fn traced(&mut self, op: &Op, ty: Type, operands: &[Term]) -> Option<Term> {
        let operand = |term: &Term| {
            (term.ty(), if let Term::Value(_, number) = *term { Err(number) } else { Ok(term.bits().unwrap_or(0)) })
        };
        let key = (op.id, op.attributes, operands.iter().map(operand).collect());
        if let Some(known) = self.results.get(&key) {
            return known.clone();
        }
        let result = self.emit(op.id, ty, op.attributes, operands).ok();
        self.results.insert(key, result.clone());
        result
    }

    fn step(&mut self, step: Step) -> StepId {
        *self.known.entry(step).or_insert_with(|| {
            self.plan.steps.push(step);
            self.plan.steps.len() - 1
        })
    }

    fn steps(&mut self, term: &Term) -> Steps {
        match *term {
            Term::Value(_, number) => self.values[number as usize].clone(),
            _ => smallvec![self.step(Step::Constant(term.bits().unwrap_or(0)))],
        }
    }

    fn primitive(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Option<Steps> {
        let def = &self.spec.registry[op];
        let steps: SmallVec<[Steps; 3]> = operands.iter().map(|operand| self.steps(operand)).collect();
        let field = |index| def.attribute_fields(attributes).nth(index).unwrap_or(0) as usize;
        Some(match def.primitive? {
            Primitive::HostAddress | Primitive::Resolved | Primitive::Specialised => steps[0].clone(),
            Primitive::Pack => steps.concat().into(),
            Primitive::Extract => smallvec![steps[0][attributes as usize]],
            Primitive::Argument => smallvec![self.step(Step::Argument(steps[0][0]))],
            Primitive::Load
                if ty.element() == Type::U32
                    && (Space::ALL[field(0)], Coherence::ALL[field(2)]) == (Space::Global, Coherence::Constant) =>
            {
                let enabled = steps.get(1).map_or_else(|| self.step(Step::Constant(1)), |predicate| predicate[0]);
                (0..ty.count().into())
                    .map(|word: u64| self.step(Step::Load { address: steps[0][0], offset: 4 * word, enabled }))
                    .collect()
            }
            primitive if primitive.is_arithmetic() => {
                let op = Arithmetic::new(primitive, operands[0].ty()?, ty.element(), def.attribute_fields(attributes));
                let operands = |element: usize| {
                    [0, 1, 2].map(|index| steps.get(index).map_or(0, |steps| steps[element.min(steps.len() - 1)]))
                };
                (0..ty.count() as usize).map(|element| self.step(Step::Compute(op, operands(element)))).collect()
            }
            _ => return None,
        })
    }
}

impl Sink for Tracer<'_> {
    fn emit(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Result<Term, EvalError> {
        const MAX_DEPTH: u32 = 32;
        let (spec, settings, def) = (self.spec, self.settings, &self.spec.registry[op]);
        let untraceable = || EvalError::refusal("it is known only at run time");
        if def.traits.has(Traits::WRITES | Traits::VARYING | Traits::CONVERGENT) || self.depth == MAX_DEPTH {
            return Err(untraceable());
        }
        if def.primitive.is_none() {
            let (operands, predicate) = def.split_predicate(operands);
            self.depth += 1;
            let result = Evaluator::new(spec, settings, self).under(predicate).expand(op, ty, attributes, operands);
            self.depth -= 1;
            return result;
        }
        let steps = self.primitive(op, ty, attributes, operands).ok_or_else(untraceable)?;
        let number = *self.numbers.entry(steps).or_insert_with_key(|steps| {
            self.values.push(steps.clone());
            self.values.len() as u32 - 1
        });
        Ok(Term::Value(ty, number))
    }
}
