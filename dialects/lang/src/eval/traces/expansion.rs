//! What each form of instruction means, as a recipe.

use super::{Input, LARGEST, Recipe, Recorder, Tracer};
use crate::eval::{Evaluated, Evaluator};
use crate::{Settings, Spec};
use relane_ir::{Function, Instruction, OpId, Term, Traits};
use rustc_hash::FxHashMap;

/// Tracing a form that has fewer instructions would not pay.
const FEWEST_INSTANCES: u32 = 3;
/// For each form. A form that needs more fixes numbers that are seldom the same.
const MOST_TRACES: usize = 6;

/// It serves the instructions of one function.
pub struct Expansions {
    /// By its op and its address. The function keeps it alive.
    forms: FxHashMap<(OpId, *const Term), Form>,
}

#[derive(Default)]
struct Form {
    instances: u32,
    traces: Vec<Trace>,
}

struct Trace {
    mode: u32,
    /// For each of the instruction's numbers.
    inputs: Vec<Input>,
    /// There is none for a form that must be evaluated each time.
    recipe: Option<Recipe>,
}

impl Expansions {
    pub fn of(function: &Function) -> Self {
        let mut forms = FxHashMap::<_, Form>::default();
        for op in function.ops() {
            let form = function.instructions.get(op.attributes as usize).map(|instruction| instruction.form.as_ptr());
            form.into_iter().for_each(|form| forms.entry((op.id, form)).or_default().instances += 1);
        }
        Self { forms }
    }

    /// Emits what [`Evaluator::expand_instruction`] would, and perhaps more that nothing uses.
    pub fn expand<'a>(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        op: OpId,
        instruction: &'a Instruction,
    ) -> Evaluated<()> {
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
        match trace.and_then(|trace| trace.recipe.as_ref()) {
            Some(recipe) if evaluator.follow(recipe, &[], &instruction.numbers)?.is_some() => Ok(()),
            _ => evaluator.expand_instruction(op, instruction),
        }
    }
}

impl Trace {
    fn of(spec: &Spec, settings: &Settings, mode: u32, op: OpId, instruction: &Instruction) -> Self {
        let tracer = Tracer::default();
        instruction.numbers.iter().for_each(|&number| _ = tracer.input(0, number, -2 * LARGEST..=2 * LARGEST));
        let open = Instruction::new(instruction.size, instruction.form.clone());
        let mut recorder = Recorder::new(spec, 0);
        recorder.tracer = Some(&tracer);
        let mut evaluator = Evaluator::new(spec, settings, &mut recorder);
        (evaluator.tracer, evaluator.mode) = (Some(&tracer), mode);
        let result = evaluator.expand_instruction(op, &open).map(|()| Term::Unit);
        drop(evaluator);
        let recipe = recorder.finish(result).filter(|_| !tracer.is_spoilt.get());
        Self { mode, inputs: tracer.inputs.take(), recipe }
    }

    fn fits(&self, mode: u32, numbers: &[i64]) -> bool {
        self.mode == mode && self.inputs.iter().zip(numbers).all(|(input, &number)| input.admits(number))
    }
}
