//! The ops that an evaluation emitted, to be emitted again for other inputs.

use super::{Blank, Tracer};
use crate::eval::calls::with_room;
use crate::eval::steps::copy;
use crate::eval::{Evaluated, Evaluator, Question, Sink};
use crate::{Settings, Spec};
use relane_ir::{OpId, Primitive, Term, Type};

/// A value in it is a position among its inputs, and then among its ops.
pub struct Recipe {
    ops: Vec<Emitted>,
    result: Term,
    most_operands: usize,
}

struct Emitted {
    op: OpId,
    ty: Type,
    attributes: u64,
    /// A number to add to those: a register's index, or all of a constant.
    blank: Option<Blank>,
    operands: Vec<Term>,
    /// Those are the inputs, in their order.
    takes_inputs: bool,
}

struct Recorder<'a> {
    spec: &'a Spec,
    tracer: &'a Tracer,
    inputs: usize,
    ops: Vec<Emitted>,
}

impl Recipe {
    /// Records a body whose arguments have the values `0..inputs`. Gives nothing if it fails, loops, or asks about a
    /// value, which may be a constant another time.
    pub fn of(
        spec: &Spec,
        settings: &Settings,
        body: &crate::Body,
        arguments: &[Term],
        inputs: usize,
        ty: Type,
    ) -> Option<Self> {
        let tracer = Tracer::default();
        let mut recorder = Recorder { spec, tracer: &tracer, inputs, ops: Vec::new() };
        let result = Evaluator::new(spec, settings, &mut recorder).rewrite(body, arguments, ty);
        recorder.finish(result)
    }

    pub(super) fn of_instruction(
        (spec, settings, tracer): (&Spec, &Settings, &Tracer),
        mode: u32,
        op: OpId,
        instruction: &relane_ir::Instruction,
    ) -> Option<Self> {
        let mut recorder = Recorder { spec, tracer, inputs: 0, ops: Vec::new() };
        let mut evaluator = Evaluator::new(spec, settings, &mut recorder);
        (evaluator.tracer, evaluator.mode) = (Some(tracer), mode);
        let result = evaluator.expand_instruction(op, instruction).map(|()| Term::Unit);
        drop(evaluator);
        recorder.finish(result)
    }
}

impl Evaluator<'_> {
    /// Emits a recipe's ops for these inputs, with `numbers` in its blanks.
    pub fn follow(&mut self, recipe: &Recipe, inputs: &[Term], numbers: &[i64]) -> Evaluated {
        if let ([only], &Term::Value(_, result)) = (&recipe.ops[..], &recipe.result)
            && only.takes_inputs
            && result as usize == inputs.len()
        {
            return self.emit_again(only, only.attributes, inputs);
        }
        with_room::<12, _>(recipe.ops.len() + recipe.most_operands, |room| {
            let (results, operands) = room.split_at_mut(recipe.ops.len());
            let actual = |term: &Term, results: &[Term]| match *term {
                Term::Value(_, at) => {
                    inputs.get(at as usize).unwrap_or_else(|| &results[at as usize - inputs.len()]).clone()
                }
                _ => term.clone(),
            };
            for (position, emitted) in recipe.ops.iter().enumerate() {
                let operands = &mut operands[..emitted.operands.len()];
                emitted.operands.iter().zip(&mut *operands).for_each(|(term, slot)| copy(actual(term, results), slot));
                let number = emitted.blank.map_or(0, |blank| numbers[blank.input] + blank.offset);
                let result = self.emit_again(emitted, emitted.attributes.wrapping_add_signed(number), operands)?;
                copy(result, &mut results[position]);
            }
            Ok(actual(&recipe.result, results))
        })
    }

    /// Some operands may be constants now that were values before.
    #[inline(always)]
    fn emit_again(&mut self, &Emitted { op, ty, .. }: &Emitted, attributes: u64, operands: &[Term]) -> Evaluated {
        let def = &self.spec.registry[op];
        if !def.is_effect() {
            let is_constant = def.primitive == Some(Primitive::Constant);
            return if is_constant {
                Ok(Term::constant(ty, attributes))
            } else {
                self.build(op, ty, attributes, operands)
            };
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

impl Recorder<'_> {
    fn finish(self, result: Evaluated) -> Option<Recipe> {
        let most_operands = self.ops.iter().map(|op| op.operands.len()).max().unwrap_or(0);
        result.ok().filter(|_| !self.tracer.is_spoilt.get()).map(|result| Recipe {
            ops: self.ops,
            result,
            most_operands,
        })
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
        let is_input = |(operand, at): (&Term, u32)| matches!(*operand, Term::Value(_, value) if value == at);
        let takes_inputs = blank.is_none() && operands.len() == self.inputs && operands.iter().zip(0..).all(is_input);
        self.ops.push(Emitted { op, ty, attributes, blank, operands: operands.into(), takes_inputs });
        Ok(if ty == Type::UNIT { Term::Unit } else { Term::Value(ty, (self.inputs + self.ops.len() - 1) as u32) })
    }

    fn answer(&mut self, _: Question, _: Type, _: u32) -> Option<Evaluated> {
        self.tracer.spoil();
        None
    }
}
