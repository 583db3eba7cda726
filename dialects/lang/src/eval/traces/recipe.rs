//! The ops that an evaluation emitted, to be emitted again for other inputs.

use super::{Blank, LARGEST, Tracer};
use crate::Spec;
use crate::eval::calls::with_room;
use crate::eval::steps::copy;
use crate::eval::{Evaluated, Evaluator, Question, Sink};
use relane_ir::{OpId, Primitive, Term, Type};

/// A value in it is a position among its inputs, and then among its ops.
pub struct Recipe {
    ops: Vec<Emitted>,
    result: Term,
    most_operands: usize,
    suits_constants: bool,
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
    /// The evaluation was told that its result is no constant. No effect comes before it.
    must_vary: bool,
}

/// The sink that makes a recipe.
pub struct Recorder<'a> {
    spec: &'a Spec,
    pub(super) tracer: Option<&'a Tracer>,
    inputs: usize,
    ops: Vec<Emitted>,
    has_effects: bool,
    was_asked: bool,
    is_spoilt: bool,
}

impl Recipe {
    /// Whether it holds for any inputs. If not, none of them may be a constant.
    pub fn suits_constants(&self) -> bool {
        self.suits_constants
    }

    /// Whether it gives one of its inputs, a constant, or one op that has no effect.
    pub fn is_one_step(&self, spec: &Spec) -> bool {
        match &self.ops[..] {
            [only] => !spec.registry[only.op].is_effect(),
            ops => ops.is_empty(),
        }
    }
}

impl Evaluator<'_> {
    /// Emits a recipe's ops for these inputs, with `numbers` in its blanks. Gives nothing, and has had no effect, if a
    /// value turns out to be a constant where that would have made a difference.
    pub fn follow(&mut self, recipe: &Recipe, inputs: &[Term], numbers: &[i64]) -> Evaluated<Option<Term>> {
        if let ([only], &Term::Value(_, result)) = (&recipe.ops[..], &recipe.result)
            && only.takes_inputs
            && !only.must_vary
            && result as usize == inputs.len()
        {
            return self.emit_again(only, only.attributes, inputs).map(Some);
        }
        with_room::<12, _>(recipe.ops.len() + recipe.most_operands, |room| {
            let (results, operands) = room.split_at_mut(recipe.ops.len());
            let actual = |term: &Term, results: &[Term]| match *term {
                Term::Value(_, at) if let Some(input) = inputs.get(at as usize) => input.clone(),
                Term::Value(_, at) => results[at as usize - inputs.len()].clone(),
                _ => term.clone(),
            };
            for (position, emitted) in recipe.ops.iter().enumerate() {
                let operands = &mut operands[..emitted.operands.len()];
                emitted.operands.iter().zip(&mut *operands).for_each(|(term, slot)| copy(actual(term, results), slot));
                let number = emitted.blank.map_or(0, |blank| numbers[blank.input] + blank.offset);
                let result = self.emit_again(emitted, emitted.attributes.wrapping_add_signed(number), operands)?;
                if emitted.must_vary && result.bits().is_some() {
                    return Ok(None);
                }
                copy(result, &mut results[position]);
            }
            Ok(Some(actual(&recipe.result, results)))
        })
    }

    /// Some operands may be constants now that were values before.
    #[inline(always)]
    fn emit_again(&mut self, &Emitted { op, ty, .. }: &Emitted, attributes: u64, operands: &[Term]) -> Evaluated {
        let def = &self.spec.registry[op];
        match operands.last() {
            _ if def.primitive == Some(Primitive::Constant) => Ok(Term::constant(ty, attributes)),
            _ if !def.is_effect() => self.build(op, ty, attributes, operands),
            Some(&Term::Bool(holds)) if let (own, Some(_)) = def.split_predicate(operands) => match holds {
                false if ty == Type::UNIT => Ok(Term::Unit),
                _ => self.sink.emit(op, ty, attributes, if holds { own } else { operands }),
            },
            _ => self.sink.emit(op, ty, attributes, operands),
        }
    }
}

impl<'a> Recorder<'a> {
    /// The evaluation's own values must be `0..inputs`.
    pub fn new(spec: &'a Spec, inputs: usize) -> Self {
        Self { spec, tracer: None, inputs, ops: Vec::new(), has_effects: false, was_asked: false, is_spoilt: false }
    }

    /// Gives nothing if the evaluation failed, as it does at a `loop`, or if it asked for facts.
    pub fn finish(self, result: Evaluated) -> Option<Recipe> {
        let most_operands = self.ops.iter().map(|op| op.operands.len()).max().unwrap_or(0);
        let result = result.ok().filter(|_| !self.is_spoilt)?;
        Some(Recipe { ops: self.ops, result, most_operands, suits_constants: !self.was_asked })
    }

    /// For a constant that was made of a blank. Its number is that blank, as long as that fits the type as it is.
    fn answer_for_blank(&self, question: Question, ty: Type, value: u32) -> Option<Term> {
        let emitted = &self.ops[(value as usize).checked_sub(self.inputs)?];
        let is_constant = self.spec.registry[emitted.op].primitive == Some(Primitive::Constant);
        let (tracer, blank) = self.tracer.zip(emitted.blank).filter(|_| is_constant)?;
        match question {
            Question::IsConst => Some(Term::Bool(true)),
            Question::Number => {
                let (number, end) = (tracer.term(blank), ty.mask().min(LARGEST as u64) as i64);
                let index = number.as_blank()?;
                [0, end + 1].into_iter().for_each(|bound| tracer.cut(index, bound));
                (0..=end).contains(&tracer.value(index)).then_some(number)
            }
            _ => None,
        }
    }
}

impl Sink for Recorder<'_> {
    fn emit(&mut self, op: OpId, ty: Type, mut attributes: u64, mut operands: &[Term]) -> Evaluated {
        let def = &self.spec.registry[op];
        let blank = self.tracer.and_then(|tracer| {
            let index = match def.primitive? {
                Primitive::Constant => std::mem::take(&mut operands).first()?.as_blank(),
                Primitive::ReadRegister | Primitive::WriteRegister => {
                    tracer.register.get().inspect(|&index| attributes -= tracer.value(index) as u64)
                }
                _ => None,
            };
            Some(tracer.blank(index?))
        });
        self.has_effects |= def.is_effect() && def.primitive != Some(Primitive::ReadRegister);
        let is_input = |(operand, at): (&Term, u32)| matches!(*operand, Term::Value(_, value) if value == at);
        let takes_inputs = blank.is_none() && operands.len() == self.inputs && operands.iter().zip(0..).all(is_input);
        self.ops.push(Emitted { op, ty, attributes, blank, operands: operands.into(), takes_inputs, must_vary: false });
        Ok(if ty == Type::UNIT { Term::Unit } else { Term::Value(ty, (self.inputs + self.ops.len() - 1) as u32) })
    }

    fn answer(&mut self, question: Question, ty: Type, value: u32) -> Option<Evaluated> {
        if let Some(answer) = self.answer_for_blank(question, ty, value) {
            return Some(Ok(answer));
        }
        self.was_asked = true;
        self.is_spoilt |= question != Question::IsConst;
        if let Some(position) = (value as usize).checked_sub(self.inputs) {
            let emitted = &mut self.ops[position];
            emitted.must_vary = true;
            self.is_spoilt |= self.has_effects || self.spec.registry[emitted.op].primitive == Some(Primitive::Constant);
        }
        None
    }
}
