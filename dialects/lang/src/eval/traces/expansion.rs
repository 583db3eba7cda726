//! What each form of instruction means, as a list of ops to replay.

use super::{Blank, LARGEST, Tracer};
use crate::eval::{Evaluated, Evaluator, Sink, Terms};
use crate::{Settings, Spec};
use relane_ir::{Function, Instruction, OpId, Primitive, Term, Traits, Type};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// Tracing a form that has fewer instructions would not pay.
const FEWEST_INSTANCES: u32 = 3;
/// For each form. A form that needs more fixes numbers that are seldom the same.
const MOST_TRACES: usize = 6;

/// It serves the instructions of one function.
pub struct Expansions {
    /// By its op and its address. The function keeps it alive.
    forms: FxHashMap<(OpId, *const Term), Form>,
    /// The result of each op in the replay so far.
    results: Vec<Term>,
}

#[derive(Default)]
struct Form {
    instances: u32,
    traces: Vec<Trace>,
}

struct Trace {
    mode: u32,
    /// For each of the instruction's numbers.
    ranges: Vec<RangeInclusive<i64>>,
    /// There are none for a form that must be evaluated each time.
    ops: Option<Vec<Emitted>>,
}

struct Emitted {
    op: OpId,
    ty: Type,
    attributes: u64,
    /// A number to add to those: a register's index, or all of a constant.
    blank: Option<Blank>,
    /// A value is the position of the op that gave it.
    operands: Terms,
}

struct Recorder<'a> {
    spec: &'a Spec,
    tracer: &'a Tracer,
    ops: Vec<Emitted>,
}

impl Expansions {
    pub fn of(function: &Function) -> Self {
        let mut forms = FxHashMap::<_, Form>::default();
        for op in function.ops() {
            let form = function.instructions.get(op.attributes as usize).map(|instruction| instruction.form.as_ptr());
            form.into_iter().for_each(|form| forms.entry((op.id, form)).or_default().instances += 1);
        }
        Self { forms, results: Vec::new() }
    }

    /// Emits what [`Evaluator::expand_instruction`] would, and perhaps more that nothing uses.
    pub fn expand<'a>(&mut self, evaluator: &mut Evaluator<'a>, op: OpId, instruction: &'a Instruction) -> Evaluated<()> {
        let is_plain = !evaluator.spec.registry[op].traits.has(Traits::CONTROL);
        let form = self.forms.get_mut(&(op, instruction.form.as_ptr()));
        let trace = form.filter(|form| is_plain && form.instances >= FEWEST_INSTANCES).and_then(|form| {
            let known = form.traces.iter().position(|trace| trace.fits(evaluator.mode, &instruction.numbers));
            let position = known.unwrap_or(form.traces.len());
            if known.is_none() && position < MOST_TRACES {
                form.traces.push(Trace::of(evaluator.spec, evaluator.settings, evaluator.mode, op, instruction));
            }
            form.traces.get(position)
        });
        let Some(ops) = trace.and_then(|trace| trace.ops.as_ref()) else {
            return evaluator.expand_instruction(op, instruction);
        };
        self.results.clear();
        let mut operands = Terms::new();
        for emitted in ops {
            operands.clear();
            for operand in &emitted.operands {
                operands.push(if let Term::Value(_, at) = *operand { &self.results[at as usize] } else { operand }.clone());
            }
            let number = emitted.blank.map_or(0, |blank| instruction.numbers[blank.input] + blank.offset);
            self.results.push(evaluator.replay(emitted, emitted.attributes.wrapping_add_signed(number), &operands)?);
        }
        Ok(())
    }
}

impl Trace {
    fn of(spec: &Spec, settings: &Settings, mode: u32, op: OpId, instruction: &Instruction) -> Self {
        let tracer = Tracer::default();
        instruction.numbers.iter().for_each(|&number| _ = tracer.input(0, number, -2 * LARGEST..=2 * LARGEST));
        let open = Instruction::new(instruction.size, instruction.form.clone());
        let mut recorder = Recorder { spec, tracer: &tracer, ops: Vec::new() };
        let mut evaluator = Evaluator::new(spec, settings, &mut recorder);
        (evaluator.tracer, evaluator.mode) = (Some(&tracer), mode);
        let holds = evaluator.expand_instruction(op, &open).is_ok() && !tracer.is_spoilt.get();
        drop(evaluator);
        let ranges = tracer.inputs.borrow().iter().map(|input| input.range.clone()).collect();
        Self { mode, ranges, ops: holds.then_some(recorder.ops) }
    }

    fn fits(&self, mode: u32, numbers: &[i64]) -> bool {
        self.mode == mode && self.ranges.iter().zip(numbers).all(|(range, number)| range.contains(number))
    }
}

impl Evaluator<'_> {
    /// Some operands may be constants now that were values in the trace.
    #[inline]
    fn replay(&mut self, &Emitted { op, ty, .. }: &Emitted, attributes: u64, operands: &[Term]) -> Evaluated {
        let def = &self.spec.registry[op];
        if !def.is_effect() {
            let is_constant = def.primitive == Some(Primitive::Constant);
            return if is_constant { Ok(Term::constant(ty, attributes)) } else { self.build(op, ty, attributes, operands) };
        }
        match operands.last() {
            Some(&Term::Bool(holds)) if let (own, Some(_)) = def.split_predicate(operands) => match holds {
                false if ty == Type::UNIT => Ok(Term::Unit),
                _ => self.sink.emit(op, ty, attributes, if holds { own } else { operands }),
            },
            _ => self.sink.emit(op, ty, attributes, operands),
        }
    }
}

impl Sink for Recorder<'_> {
    fn emit(&mut self, op: OpId, ty: Type, mut attributes: u64, mut operands: &[Term]) -> Evaluated {
        let blank = match self.spec.registry[op].primitive {
            Some(Primitive::Constant) => std::mem::take(&mut operands).first().and_then(Term::as_blank),
            Some(Primitive::ReadRegister | Primitive::WriteRegister) => {
                self.tracer.register.get().inspect(|&index| attributes -= self.tracer.value(index) as u64)
            }
            _ => None,
        };
        let blank = blank.map(|index| self.tracer.blank(index));
        self.ops.push(Emitted { op, ty, attributes, blank, operands: operands.into() });
        Ok(if ty == Type::UNIT { Term::Unit } else { Term::Value(ty, self.ops.len() as u32 - 1) })
    }
}
