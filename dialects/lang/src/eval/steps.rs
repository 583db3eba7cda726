//! Runs steps on a frame.

use super::operators::{equal, integer_binary};
use super::{EvalError, Evaluated, Evaluator, integer};
use crate::code::{Action, Code, Input, Step};
use crate::syntax::{Binder, Operator};
use relane_ir::Term;

impl<'a> Evaluator<'a> {
    /// The frame must have room for it.
    #[inline(always)]
    pub(super) fn value_of(&mut self, code: &'a Code, frame: &mut [Term]) -> Evaluated {
        match code.result {
            Input::Slot(slot) if !code.steps.is_empty() => {
                self.execute(&code.steps, frame).map(|()| take(&mut frame[slot as usize]))
            }
            ref plain => Ok(plain.get(frame).clone()),
        }
    }

    pub(super) fn execute(&mut self, mut steps: &'a [Step], frame: &mut [Term]) -> Evaluated<()> {
        self.nested(|evaluator| {
            if let Some(tracer) = evaluator.tracer {
                return evaluator.execute_traced(tracer, steps, frame);
            }
            let mut taken = 0;
            while let Some(step) = steps.split_off_first() {
                taken += 1;
                evaluator.step(step, &mut steps, frame).map_err(|error| error.at(step.span))?;
            }
            evaluator.spend(taken)
        })
    }

    /// Does the commonest cases itself.
    #[inline(always)]
    pub(super) fn step(&mut self, step: &'a Step, rest: &mut &'a [Step], frame: &mut [Term]) -> Evaluated<()> {
        let to = step.to as usize;
        let mut skip = |count: u32| *rest = &rest[count as usize..];
        match &step.action {
            Action::Copy(input) => copy(input.get(frame).clone(), &mut frame[to]),
            Action::Binary(operator, left, right) => match (left.get(frame), right.get(frame)) {
                (&Term::Int(a), &Term::Int(b)) if *operator != Operator::Range => {
                    copy(integer_binary(*operator, a, b)?, &mut frame[to])
                }
                (Term::Bool(_), &Term::Bool(last)) if matches!(operator, Operator::AndThen | Operator::OrElse) => {
                    copy(Term::Bool(last), &mut frame[to])
                }
                (left, right) => copy(self.binary(*operator, left, right)?, &mut frame[to]),
            },
            Action::Not(input) if let &Term::Bool(holds) = input.get(frame) => copy(Term::Bool(!holds), &mut frame[to]),
            Action::Bits(start, None) => {
                let bit = integer(start.get(frame))?;
                copy(Term::Bool(self.instruction_field(bit, bit.saturating_add(1))? != 0), &mut frame[to])
            }
            Action::Bits(start, Some(end)) => {
                let field = self.instruction_field(integer(start.get(frame))?, integer(end.get(frame))?)?;
                copy(Term::Int(field), &mut frame[to])
            }
            Action::Call(target, arguments) => {
                let result = self.call(*target, &mut frame[arguments.first as usize..], arguments.count as usize);
                copy(result.map_err(|error| error.through(step.span))?, &mut frame[to])
            }
            &Action::Method { name, otherwise, arguments } => {
                let room = &mut frame[arguments.first as usize..];
                let result = self.call_method(name, otherwise, room, arguments.count as usize);
                copy(result.map_err(|error| error.through(step.span))?, &mut frame[to])
            }
            Action::Skip(count) => skip(*count),
            Action::Decides(left, value, count) => {
                if matches!(left.get(frame), Term::Bool(found) if found == value) {
                    copy(Term::Bool(*value), &mut frame[to]);
                    skip(*count);
                }
            }
            Action::If(condition, first_length, sides) => match *condition.get(frame) {
                Term::Bool(true) => {}
                Term::Bool(false) => skip(*first_length),
                _ => {
                    let (first, second) = rest.split_at(*first_length as usize);
                    let (second, after) = second.split_at(sides.second_length as usize);
                    *rest = after;
                    self.both_sides(condition, [&first[..first.len() - 1], second], sides, to, frame)?
                }
            },
            Action::UnlessEqual(subject, case, count) => {
                let case = case.get(frame);
                self.weigh(case)?;
                if !equal(case, matched(subject.get(frame))?) {
                    skip(*count)
                }
            }
            Action::UnlessWithin(parts, count) => {
                let [subject, start, end] = parts.each_ref().map(|part| part.get(frame));
                if !(integer(start)?..integer(end)?).contains(&integer(matched(subject)?)?) {
                    skip(*count)
                }
            }
            Action::UnlessList(subject, window, count) => match matched(subject.get(frame))?.clone() {
                Term::List(items) if items.len() == window.count as usize => {
                    frame[window.range()].clone_from_slice(&items)
                }
                _ => skip(*count),
            },
            Action::Bind(binder, value) => bind(binder, value.get(frame).clone(), frame)?,
            _ => copy(self.compute(step, frame)?, &mut frame[to]),
        }
        Ok(())
    }

    #[inline(never)]
    fn compute(&mut self, step: &'a Step, frame: &mut [Term]) -> Evaluated {
        match &step.action {
            Action::Setting(index) => {
                self.settings.0.get(*index as usize).cloned().map_or_else(|| self.sink.setting(*index), Ok)
            }
            Action::Text(parts) => self.interpolate(&frame[parts.range()]),
            Action::List(items) => self.weighed(Term::list(frame[items.range()].iter_mut().map(take))),
            Action::Not(operand) => self.not(operand.get(frame)),
            Action::Negate(operand) => self.negate(operand.get(frame)),
            Action::Element(subject, index) => self.element(subject.get(frame), index.get(frame)),
            Action::Slice(parts) => {
                let [subject, start, end] = parts.each_ref().map(|part| part.get(frame));
                self.slice(subject, super::range(integer(start)?, integer(end)?)?)
            }
            Action::Apply(callee, arguments) => {
                let (callee, room) = (callee.get(frame).clone(), &mut frame[arguments.first as usize..]);
                self.apply(callee, room, arguments.count as usize).map_err(|error| error.through(step.span))
            }
            Action::ReadRegister(file, index) => self.read_register(self.register(*file, index.get(frame))?),
            Action::WriteRegister(file, index, value) => {
                self.write_register(self.register(*file, index.get(frame))?, value.get(frame))
            }
            Action::Inner(inputs) => self.inner(inputs.as_ref().map(|inputs| inputs.get(frame))),
            Action::NoArm(subject) => Err(self.no_arm(subject.get(frame))),
            Action::For(items, end, turn) => self.unroll(items, end.as_ref(), turn, frame),
            Action::Loop(first, turn) => self.dynamic_loop(first, turn, frame),
            _ => unreachable!("`step` takes the others"),
        }
    }
}

/// An assignment. Few terms own anything, and testing for that here spares a call of their destructor.
#[inline(always)]
pub(super) fn copy(value: Term, slot: &mut Term) {
    if slot.is_compound() {
        release(slot);
    }
    std::mem::forget(std::mem::replace(slot, value));
}

#[inline(never)]
fn release(slot: &mut Term) {
    *slot = Term::Unit;
}

#[inline(always)]
pub(super) fn take(slot: &mut Term) -> Term {
    std::mem::replace(slot, Term::Unit)
}

pub(super) fn bind(binder: &Binder, value: Term, frame: &mut [Term]) -> Evaluated<()> {
    match (binder, &value) {
        (Binder::Slot(slot), _) => copy(value, &mut frame[*slot as usize]),
        (Binder::List(binders), Term::List(items)) if items.len() == binders.len() => {
            binders.iter().zip(items.iter()).try_for_each(|(binder, item)| bind(binder, item.clone(), frame))?
        }
        (Binder::List(binders), _) => return Err(EvalError::expected(&format!("a list of {}", binders.len()), &value)),
    }
    Ok(())
}

#[inline(always)]
fn matched(subject: &Term) -> Evaluated<&Term> {
    match subject {
        Term::Value(..) => Err(EvalError::expected("something static to match on", subject)),
        _ => Ok(subject),
    }
}
