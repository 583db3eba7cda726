//! `if`, `match`, `for`, `loop` and registers.

use super::ops::coerce;
use super::steps::{bind, copy};
use super::{EvalError, Evaluated, Evaluator, Terms, integer, range};
use crate::code::{Input, Sides, Step, Turn};
use relane_ir::{Primitive, Term, Type};

impl<'a> Evaluator<'a> {
    /// An `if` whose condition is not static. Each side leaves its value in the slot `to`.
    #[inline(never)]
    pub(super) fn both_sides(
        &mut self,
        condition: &Input,
        [yes, no]: [&'a [Step]; 2],
        Sides { assigned, condition: span, .. }: &Sides,
        to: usize,
        frame: &mut [Term],
    ) -> Evaluated<()> {
        let condition = condition.get(frame).clone();
        if condition.ty() != Some(Type::BOOL) {
            return Err(EvalError::expected("a boolean", &condition).at(*span));
        }
        let mut saved = Vec::from_iter(assigned.iter().map(|&slot| frame[slot as usize].clone()));
        // Both sides may read a variable that has the slot until the value comes.
        let variable = frame[to].clone();
        self.only_where(&condition, true, yes, frame)?;
        let yes = std::mem::replace(&mut frame[to], variable);
        assigned.iter().zip(&mut saved).for_each(|(&slot, saved)| std::mem::swap(&mut frame[slot as usize], saved));
        self.only_where(&condition, false, no, frame)?;
        for (&slot, where_yes) in assigned.iter().zip(saved) {
            frame[slot as usize] = self.merge(&condition, &where_yes, &frame[slot as usize])?;
        }
        copy(self.merge(&condition, &yes, &frame[to])?, &mut frame[to]);
        Ok(())
    }

    /// Runs steps with effects confined to where `condition` is `value`.
    fn only_where(&mut self, condition: &Term, value: bool, steps: &'a [Step], frame: &mut [Term]) -> Evaluated<()> {
        self.conditions.push((condition.clone(), value));
        let result = self.execute(steps, frame);
        self.conditions.pop();
        result
    }

    /// The lanes where effects happen. It is built only when an effect needs it.
    pub(super) fn enabled(&mut self) -> Evaluated {
        let mut enabled = Term::Bool(true);
        for index in 0..self.conditions.len() {
            let (condition, value) = self.conditions[index].clone();
            let condition = if value { condition } else { self.not(&condition)? };
            enabled = if index == 0 { condition } else { self.primitive(Primitive::And, [enabled, condition])? };
        }
        Ok(enabled)
    }

    fn merge(&mut self, condition: &Term, yes: &Term, no: &Term) -> Evaluated {
        self.weigh(yes)?;
        match (yes, no) {
            (Term::Unit, _) | (_, Term::Unit) => Ok(Term::Unit),
            _ if yes == no => Ok(yes.clone()),
            (Term::List(a), Term::List(b)) if a.len() == b.len() => {
                let merged = a.iter().zip(b.iter()).map(|(a, b)| self.merge(condition, a, b));
                merged.collect::<Evaluated<Terms>>().map(Term::list)
            }
            _ => self.primitive(Primitive::Select, [condition.clone(), yes.clone(), no.clone()]),
        }
    }

    #[cold]
    pub(super) fn no_arm(&mut self, subject: &Term) -> EvalError {
        let text = self.text(subject).map_or_else(|_| super::describe(subject), |text| format!("`{text}`"));
        EvalError::new(format!("no arm matches {text}"))
    }

    #[inline(never)]
    pub(super) fn unroll(
        &mut self,
        items: &Input,
        end: Option<&Input>,
        turn: &'a Turn,
        frame: &mut [Term],
    ) -> Evaluated {
        let (list, (start, end)) = match (items.get(frame), end) {
            (start, Some(end)) => (None, range(integer(start)?, integer(end.get(frame))?)?),
            (Term::List(list), None) => (Some(list.clone()), (0, list.len() as i64)),
            (other, None) => return Err(EvalError::expected("a list", other)),
        };
        let item = |index: i64| list.as_ref().map_or(Term::Int(index), |list| list[index as usize].clone());
        let Some(result) = &turn.result else {
            return (start..end).try_for_each(|index| self.take_turn(turn, item(index), frame)).map(|()| Term::Unit);
        };
        // With its length known, the list is built in place.
        let mut outcome = Ok(());
        let results = Term::list((start..end).map(|index| {
            if outcome.is_ok() {
                outcome = self.take_turn(turn, item(index), frame);
            }
            result.get(frame).clone()
        }));
        outcome.and_then(|()| self.weighed(results))
    }

    #[inline]
    fn take_turn(&mut self, turn: &'a Turn, item: Term, frame: &mut [Term]) -> Evaluated<()> {
        bind(&turn.binder, item, frame)?;
        self.execute(&turn.steps, frame)
    }

    #[inline(never)]
    pub(super) fn dynamic_loop(&mut self, first: &Input, turn: &'a Turn, frame: &mut [Term]) -> Evaluated {
        let first = first.get(frame).clone();
        let several = matches!(first, Term::List(_));
        let spread = |term: Term| {
            if let Term::List(items) = term { items.iter().cloned().collect() } else { Terms::from_iter([term]) }
        };
        let gather = |mut terms: Terms| if several { Term::list(terms) } else { terms.remove(0) };

        let first = spread(first).iter().map(|term| coerce(term, None)).collect::<Evaluated<Terms>>()?;
        let arguments = self.sink.begin_loop(&first)?;
        self.take_turn(turn, gather(arguments), frame)?;
        let result = turn.result.as_ref().map_or(Term::Unit, |result| result.get(frame).clone());
        let Ok([again, next]) = spread(result).into_vec().try_into().map(|pair: [Term; 2]| pair) else {
            return Err(EvalError::new("a loop's body must give `(again, next)`").at(turn.span));
        };
        let enabled = self.enabled()?;
        let mut yielded = Terms::from_iter([self.primitive(Primitive::And, [enabled, again])?]);
        for (next, first) in spread(next).iter().zip(&first) {
            yielded.push(coerce(next, first.ty())?);
        }
        if !yielded[1..].iter().map(Term::ty).eq(first.iter().map(Term::ty)) {
            return Err(EvalError::new("a loop's next values must have the types of its first").at(turn.span));
        }
        self.sink.end_loop(&first, &yielded).map(gather)
    }

    /// A register's index among those of all files.
    pub(super) fn register(&self, file: u16, index: &Term) -> Evaluated<u16> {
        let (file, index) = (&self.spec.register_files[file as usize], integer(index)?);
        match u16::try_from(index) {
            Ok(index) if index < file.count => Ok(file.first + index),
            _ => Err(EvalError::refusal(format!("there is no register {}[{index}]", file.name))),
        }
    }

    pub(super) fn read_register(&mut self, index: u16) -> Evaluated {
        let (op, ty) = (self.spec.primitive(Primitive::ReadRegister), self.spec.registry.registers[index as usize].ty);
        self.sink.emit(op, ty, self.spec.registry[op].attribute_word(&[index.into(), ty.to_bits()]), &[])
    }

    pub(super) fn write_register(&mut self, index: u16, value: &Term) -> Evaluated {
        let register = self.spec.registry.registers[index as usize];
        let mut value = coerce(value, Some(register.ty))?;
        if value.ty() != Some(register.ty) {
            return Err(EvalError::expected(&format!("a {} for this register", register.ty), &value));
        }
        let op = self.spec.primitive(Primitive::WriteRegister);
        if register.per_wave {
            return self.build(op, Type::UNIT, index.into(), &[value]);
        }
        if !self.conditions.is_empty() {
            let old = self.read_register(index)?;
            for level in (0..self.conditions.len()).rev() {
                let (condition, holds) = self.conditions[level].clone();
                let (yes, no) = if holds { (&value, &old) } else { (&old, &value) };
                value = self.merge(&condition, yes, no)?;
            }
        }
        self.sink.emit(op, Type::UNIT, index.into(), &[value])
    }
}
